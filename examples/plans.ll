; ModuleID = 'plans.c'
source_filename = "plans.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @brighten(ptr noundef readonly captures(none) %v) local_unnamed_addr #0 {
entry:
  %0 = load i64, ptr %v, align 8, !tbaa !9
  %cmp5.not = icmp eq i64 %0, 0
  br i1 %cmp5.not, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:                                   ; preds = %entry
  %data = getelementptr inbounds nuw i8, ptr %v, i64 8
  br label %for.body

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void

for.body:                                         ; preds = %for.body.lr.ph, %for.body
  %i.06 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %1 = load ptr, ptr %data, align 8, !tbaa !14
  %arrayidx = getelementptr inbounds nuw i8, ptr %1, i64 %i.06
  %2 = load i8, ptr %arrayidx, align 1, !tbaa !15
  %add = add i8 %2, 16
  store i8 %add, ptr %arrayidx, align 1, !tbaa !15
  %inc = add nuw i64 %i.06, 1
  %3 = load i64, ptr %v, align 8, !tbaa !9
  %cmp = icmp ult i64 %inc, %3
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !16
}

; Function Attrs: nounwind uwtable
define dso_local i32 @sum(ptr noundef readonly captures(none) %a, i64 noundef %length, i64 noundef %from, i64 noundef %to) local_unnamed_addr #1 {
entry:
  %cmp8 = icmp ult i64 %from, %to
  br i1 %cmp8, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %if.end, %entry
  %total.0.lcssa = phi i32 [ 0, %entry ], [ %add, %if.end ]
  ret i32 %total.0.lcssa

for.body:                                         ; preds = %entry, %if.end
  %i.010 = phi i64 [ %add2, %if.end ], [ %from, %entry ]
  %total.09 = phi i32 [ %add, %if.end ], [ 0, %entry ]
  %cmp1.not = icmp ult i64 %i.010, %length
  br i1 %cmp1.not, label %if.end, label %if.then

if.then:                                          ; preds = %for.body
  tail call void @fail() #3
  unreachable

if.end:                                           ; preds = %for.body
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.010
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %add = add nsw i32 %0, %total.09
  %add2 = add i64 %i.010, 2
  %cmp = icmp ult i64 %add2, %to
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !19
}

; Function Attrs: noreturn
declare void @fail() local_unnamed_addr #2

attributes #0 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!10, !11, i64 0}
!10 = !{!"bytes", !11, i64 0, !12, i64 8}
!11 = !{!"long", !7, i64 0}
!12 = !{!"p1 omnipotent char", !13, i64 0}
!13 = !{!"any pointer", !7, i64 0}
!14 = !{!10, !12, i64 8}
!15 = !{!7, !7, i64 0}
!16 = distinct !{!16, !17, !18}
!17 = !{!"llvm.loop.mustprogress"}
!18 = !{!"llvm.loop.unroll.disable"}
!19 = distinct !{!19, !17, !18}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local void @mask_key(ptr noundef captures(none) %k, i64 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp8.not = icmp eq i64 %n, 0
  br i1 %cmp8.not, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:                                   ; preds = %entry
  %masked = getelementptr inbounds nuw i8, ptr %k, i64 1032
  %plain = getelementptr inbounds nuw i8, ptr %k, i64 8
  %0 = add i64 %n, -1025
  %.not = icmp ult i64 %0, -1024
  br label %for.body

for.cond.cleanup:                                 ; preds = %cont2, %entry
  ret void

for.body:                                         ; preds = %for.body.lr.ph, %cont2
  %i.09 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %cont2 ]
  br i1 %.not, label %trap, label %cont2, !prof !9, !nosanitize !10

trap:                                             ; preds = %for.body
  tail call void @llvm.ubsantrap(i8 18) #2, !nosanitize !10
  unreachable, !nosanitize !10

cont2:                                            ; preds = %for.body
  %arrayidx = getelementptr inbounds nuw i8, ptr %plain, i64 %i.09
  %1 = load i8, ptr %arrayidx, align 1, !tbaa !11
  %2 = xor i8 %1, -89
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %masked, i64 %i.09
  store i8 %2, ptr %arrayidx3, align 1, !tbaa !11
  %inc = add nuw nsw i64 %i.09, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !12
}

declare void @llvm.ubsantrap(i8 immarg) #1

define dso_local void @mask_key_own_length(ptr noundef captures(none) %k) local_unnamed_addr #0 {
entry:
  %0 = load i64, ptr %k, align 8, !tbaa !15
  %cmp9.not = icmp eq i64 %0, 0
  br i1 %cmp9.not, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:                                   ; preds = %entry
  %masked = getelementptr inbounds nuw i8, ptr %k, i64 1032
  %plain = getelementptr inbounds nuw i8, ptr %k, i64 8
  %1 = add i64 %0, -1025
  %.not = icmp ult i64 %1, -1024
  br label %for.body

for.cond.cleanup:                                 ; preds = %cont2, %entry
  ret void

for.body:                                         ; preds = %for.body.lr.ph, %cont2
  %i.010 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %cont2 ]
  br i1 %.not, label %trap, label %cont2, !prof !9, !nosanitize !10

trap:                                             ; preds = %for.body
  tail call void @llvm.ubsantrap(i8 18) #2, !nosanitize !10
  unreachable, !nosanitize !10

cont2:                                            ; preds = %for.body
  %arrayidx = getelementptr inbounds nuw i8, ptr %plain, i64 %i.010
  %2 = load i8, ptr %arrayidx, align 1, !tbaa !11
  %3 = xor i8 %2, -89
  %arrayidx3 = getelementptr inbounds nuw i8, ptr %masked, i64 %i.010
  store i8 %3, ptr %arrayidx3, align 1, !tbaa !11
  %inc = add nuw nsw i64 %i.010, 1
  %exitcond.not = icmp eq i64 %inc, %0
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !18
}

attributes #0 = { nounwind memory(argmem: readwrite, inaccessiblemem: write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #2 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!"branch_weights", i32 1, i32 1048575}
!10 = !{}
!11 = !{!7, !7, i64 0}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.unroll.disable"}
!15 = !{!16, !17, i64 0}
!16 = !{!"keys", !17, i64 0, !7, i64 8, !7, i64 1032, !7, i64 2056}
!17 = !{!"long", !7, i64 0}
!18 = distinct !{!18, !13, !14}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local i64 @copy_name(ptr noundef writeonly captures(none) %to, i64 noundef %room, ptr noundef readonly captures(none) %from, i64 noundef %length, i64 noundef %most) local_unnamed_addr #0 {
entry:
  %cmp19.not = icmp eq i64 %most, 0
  br i1 %cmp19.not, label %for.end, label %for.body

for.body:                                         ; preds = %entry, %if.end6
  %i.020 = phi i64 [ %inc, %if.end6 ], [ 0, %entry ]
  %exitcond.not = icmp eq i64 %i.020, %length
  br i1 %exitcond.not, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  tail call void @fail() #2
  unreachable

if.end:                                           ; preds = %for.body
  %arrayidx = getelementptr inbounds nuw i8, ptr %from, i64 %i.020
  %0 = load i8, ptr %arrayidx, align 1, !tbaa !9
  %tobool.not = icmp eq i8 %0, 0
  br i1 %tobool.not, label %for.end, label %if.end3

if.end3:                                          ; preds = %if.end
  %exitcond22.not = icmp eq i64 %i.020, %room
  br i1 %exitcond22.not, label %if.then5, label %if.end6

if.then5:                                         ; preds = %if.end3
  tail call void @fail() #2
  unreachable

if.end6:                                          ; preds = %if.end3
  %arrayidx8 = getelementptr inbounds nuw i8, ptr %to, i64 %i.020
  store i8 %0, ptr %arrayidx8, align 1, !tbaa !9
  %inc = add nuw i64 %i.020, 1
  %exitcond23.not = icmp eq i64 %inc, %most
  br i1 %exitcond23.not, label %for.end, label %for.body, !llvm.loop !10

for.end:                                          ; preds = %if.end6, %if.end, %entry
  %i.0.lcssa = phi i64 [ 0, %entry ], [ %most, %if.end6 ], [ %i.020, %if.end ]
  ret i64 %i.0.lcssa
}

declare void @fail() local_unnamed_addr #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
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
!9 = !{!7, !7, i64 0}
!10 = distinct !{!10, !11, !12}
!11 = !{!"llvm.loop.mustprogress"}
!12 = !{!"llvm.loop.unroll.disable"}

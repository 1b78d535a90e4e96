target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local i32 @byte_distance(ptr noundef readonly captures(none) %a, ptr noundef readonly captures(none) %b, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp33 = icmp sgt i32 %n, 0
  br i1 %cmp33, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:                               ; preds = %entry
  %wide.trip.count = zext nneg i32 %n to i64
  br label %for.body

for.cond.cleanup:                                 ; preds = %cont19, %entry
  %sum.0.lcssa = phi i32 [ 0, %entry ], [ %4, %cont19 ]
  ret i32 %sum.0.lcssa

for.body:                                         ; preds = %for.body.preheader, %cont19
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %cont19 ]
  %sum.034 = phi i32 [ 0, %for.body.preheader ], [ %4, %cont19 ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %indvars.iv
  %0 = load i8, ptr %arrayidx, align 1, !tbaa !9
  %conv = zext i8 %0 to i32
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %b, i64 %indvars.iv
  %1 = load i8, ptr %arrayidx2, align 1, !tbaa !9
  %conv3 = zext i8 %1 to i32
  %cmp4 = icmp ugt i8 %0, %1
  %sub = sub nsw i32 %conv, %conv3
  %sub18 = sub nsw i32 %conv3, %conv
  %cond = select i1 %cmp4, i32 %sub, i32 %sub18
  %2 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %sum.034, i32 %cond), !nosanitize !10
  %3 = extractvalue { i32, i1 } %2, 1, !nosanitize !10
  br i1 %3, label %trap, label %cont19, !prof !11, !nosanitize !10

trap:                                             ; preds = %for.body
  tail call void @llvm.ubsantrap(i8 0) #3, !nosanitize !10
  unreachable, !nosanitize !10

cont19:                                           ; preds = %for.body
  %4 = extractvalue { i32, i1 } %2, 0, !nosanitize !10
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !12
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #1

declare void @llvm.ubsantrap(i8 immarg) #2

attributes #0 = { nounwind memory(argmem: read, inaccessiblemem: write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #3 = { noreturn nounwind }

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
!10 = !{}
!11 = !{!"branch_weights", i32 1, i32 1048575}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.unroll.disable"}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local i64 @wide_sum(ptr noundef readonly captures(none) %a, ptr noundef readonly captures(none) %b, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp11 = icmp sgt i32 %n, 0
  br i1 %cmp11, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:                               ; preds = %entry
  %wide.trip.count = zext nneg i32 %n to i64
  br label %for.body

for.cond.cleanup:                                 ; preds = %cont5, %entry
  %sum.0.lcssa = phi i64 [ 0, %entry ], [ %4, %cont5 ]
  ret i64 %sum.0.lcssa

for.body:                                         ; preds = %for.body.preheader, %cont5
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %cont5 ]
  %sum.012 = phi i64 [ 0, %for.body.preheader ], [ %4, %cont5 ]
  %arrayidx = getelementptr inbounds nuw i16, ptr %a, i64 %indvars.iv
  %0 = load i16, ptr %arrayidx, align 2, !tbaa !9
  %conv = sext i16 %0 to i64
  %arrayidx2 = getelementptr inbounds nuw i16, ptr %b, i64 %indvars.iv
  %1 = load i16, ptr %arrayidx2, align 2, !tbaa !9
  %conv3 = sext i16 %1 to i64
  %mul = mul nsw i64 %conv3, %conv
  %2 = tail call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %sum.012, i64 %mul), !nosanitize !11
  %3 = extractvalue { i64, i1 } %2, 1, !nosanitize !11
  br i1 %3, label %trap, label %cont5, !prof !12, !nosanitize !11

trap:                                             ; preds = %for.body
  tail call void @llvm.ubsantrap(i8 0) #3, !nosanitize !11
  unreachable, !nosanitize !11

cont5:                                            ; preds = %for.body
  %4 = extractvalue { i64, i1 } %2, 0, !nosanitize !11
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !13
}

declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64) #1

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
!9 = !{!10, !10, i64 0}
!10 = !{!"short", !7, i64 0}
!11 = !{}
!12 = !{!"branch_weights", i32 1, i32 1048575}
!13 = distinct !{!13, !14, !15}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{!"llvm.loop.unroll.disable"}

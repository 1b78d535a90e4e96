target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local void @score_row(ptr noalias noundef writeonly captures(none) %now, ptr noundef readonly captures(none) %before, ptr noundef readonly captures(none) %stay, ptr noundef readonly captures(none) %move, i32 noundef %last) local_unnamed_addr #0 {
entry:
  %cmp.not23 = icmp slt i32 %last, 1
  br i1 %cmp.not23, label %for.end, label %for.body

for.body:                                         ; preds = %entry, %cont13
  %indvars.iv = phi i64 [ %indvars.iv.next, %cont13 ], [ 1, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %before, i64 %indvars.iv
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %stay, i64 %indvars.iv
  %1 = load i32, ptr %arrayidx2, align 4, !tbaa !5
  %2 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %0, i32 %1), !nosanitize !9
  %3 = extractvalue { i32, i1 } %2, 0, !nosanitize !9
  %4 = extractvalue { i32, i1 } %2, 1, !nosanitize !9
  br i1 %4, label %trap, label %cont4, !prof !10, !nosanitize !9

trap:                                             ; preds = %cont9, %cont4, %for.body
  tail call void @llvm.ubsantrap(i8 0) #4, !nosanitize !9
  unreachable, !nosanitize !9

cont4:                                            ; preds = %for.body
  %5 = getelementptr i32, ptr %before, i64 %indvars.iv
  %arrayidx6 = getelementptr i8, ptr %5, i64 -4
  %6 = load i32, ptr %arrayidx6, align 4, !tbaa !5
  %arrayidx8 = getelementptr inbounds nuw i32, ptr %move, i64 %indvars.iv
  %7 = load i32, ptr %arrayidx8, align 4, !tbaa !5
  %8 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %6, i32 %7), !nosanitize !9
  %9 = extractvalue { i32, i1 } %8, 1, !nosanitize !9
  br i1 %9, label %trap, label %cont9, !prof !10, !nosanitize !9

cont9:                                            ; preds = %cont4
  %10 = extractvalue { i32, i1 } %8, 0, !nosanitize !9
  %cond = tail call i32 @llvm.smax.i32(i32 %3, i32 %10)
  %arrayidx12 = getelementptr inbounds nuw i32, ptr %now, i64 %indvars.iv
  store i32 %cond, ptr %arrayidx12, align 4, !tbaa !5
  %exitcond = icmp eq i64 %indvars.iv, 2147483647
  br i1 %exitcond, label %trap, label %cont13, !prof !10, !nosanitize !9

cont13:                                           ; preds = %cont9
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %indvars = trunc i64 %indvars.iv.next to i32
  %cmp.not = icmp slt i32 %last, %indvars
  br i1 %cmp.not, label %for.end, label %for.body, !llvm.loop !11

for.end:                                          ; preds = %cont13, %entry
  ret void
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #1

declare void @llvm.ubsantrap(i8 immarg) #2

declare i32 @llvm.smax.i32(i32, i32) #3

attributes #0 = { nounwind memory(argmem: readwrite, inaccessiblemem: write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { noreturn nounwind }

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
!9 = !{}
!10 = !{!"branch_weights", i32 1, i32 1048575}
!11 = distinct !{!11, !12, !13}
!12 = !{!"llvm.loop.mustprogress"}
!13 = !{!"llvm.loop.unroll.disable"}

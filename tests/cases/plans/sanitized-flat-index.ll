target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local void @shade_tile(ptr noalias noundef writeonly captures(none) %to, ptr noundef readonly captures(none) %from, i32 noundef %pitch, i32 noundef %left, i32 noundef %w, i32 noundef %h) local_unnamed_addr #0 {
entry:
  %cmp225 = icmp sgt i32 %w, 0
  %cmp31 = icmp sgt i32 %h, 0
  br i1 %cmp31, label %for.cond1.preheader, label %for.cond.cleanup

for.cond1.preheader:                              ; preds = %entry, %cont15
  %y.032 = phi i32 [ %20, %cont15 ], [ 0, %entry ]
  br i1 %cmp225, label %for.body4.lr.ph, label %for.cond.cleanup3

for.body4.lr.ph:                                  ; preds = %for.cond1.preheader
  %0 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %y.032, i32 %pitch), !nosanitize !9
  %1 = extractvalue { i32, i1 } %0, 1, !nosanitize !9
  %2 = extractvalue { i32, i1 } %0, 0
  %3 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %2, i32 %left)
  %4 = extractvalue { i32, i1 } %3, 0
  %5 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %y.032, i32 %w)
  %6 = extractvalue { i32, i1 } %5, 1
  %7 = extractvalue { i32, i1 } %5, 0
  br i1 %1, label %trap.split, label %for.body4.lr.ph.split, !prof !10, !nosanitize !9

for.body4.lr.ph.split:                            ; preds = %for.body4.lr.ph
  %8 = extractvalue { i32, i1 } %3, 1
  br i1 %8, label %trap5, label %for.body4, !prof !10, !nosanitize !9

for.cond.cleanup:                                 ; preds = %cont15, %entry
  ret void

for.cond.cleanup3:                                ; preds = %cont10, %for.cond1.preheader
  %9 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %y.032, i32 1), !nosanitize !9
  %10 = extractvalue { i32, i1 } %9, 1, !nosanitize !9
  br i1 %10, label %trap5, label %cont15, !prof !10, !nosanitize !9

for.body4:                                        ; preds = %for.body4.lr.ph.split, %cont10
  %x.026 = phi i32 [ %19, %cont10 ], [ 0, %for.body4.lr.ph.split ]
  %11 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %4, i32 %x.026), !nosanitize !9
  %12 = extractvalue { i32, i1 } %11, 1, !nosanitize !9
  br i1 %12, label %trap5, label %cont7, !prof !10, !nosanitize !9

trap.split:                                       ; preds = %for.body4.lr.ph, %cont7
  tail call void @llvm.ubsantrap(i8 12) #3, !nosanitize !9
  unreachable, !nosanitize !9

trap5:                                            ; preds = %for.cond.cleanup3, %for.body4.lr.ph.split, %for.body4, %cont9
  tail call void @llvm.ubsantrap(i8 0) #3, !nosanitize !9
  unreachable, !nosanitize !9

cont7:                                            ; preds = %for.body4
  %13 = extractvalue { i32, i1 } %11, 0, !nosanitize !9
  %idxprom = sext i32 %13 to i64
  %arrayidx = getelementptr inbounds i8, ptr %from, i64 %idxprom
  %14 = load i8, ptr %arrayidx, align 1, !tbaa !11
  %15 = lshr i8 %14, 1
  br i1 %6, label %trap.split, label %cont9, !prof !10, !nosanitize !9

cont9:                                            ; preds = %cont7
  %16 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %7, i32 %x.026), !nosanitize !9
  %17 = extractvalue { i32, i1 } %16, 1, !nosanitize !9
  br i1 %17, label %trap5, label %cont10, !prof !10, !nosanitize !9

cont10:                                           ; preds = %cont9
  %18 = extractvalue { i32, i1 } %16, 0, !nosanitize !9
  %idxprom11 = sext i32 %18 to i64
  %arrayidx12 = getelementptr inbounds i8, ptr %to, i64 %idxprom11
  store i8 %15, ptr %arrayidx12, align 1, !tbaa !11
  %19 = add nuw nsw i32 %x.026, 1
  %exitcond.not = icmp eq i32 %19, %w
  br i1 %exitcond.not, label %for.cond.cleanup3, label %for.body4, !llvm.loop !12

cont15:                                           ; preds = %for.cond.cleanup3
  %20 = extractvalue { i32, i1 } %9, 0, !nosanitize !9
  %cmp = icmp slt i32 %20, %h
  br i1 %cmp, label %for.cond1.preheader, label %for.cond.cleanup, !llvm.loop !15
}

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32) #1

declare void @llvm.ubsantrap(i8 immarg) #2

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #1

attributes #0 = { nounwind memory(argmem: readwrite, inaccessiblemem: write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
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
!9 = !{}
!10 = !{!"branch_weights", i32 1, i32 1048575}
!11 = !{!7, !7, i64 0}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.unroll.disable"}
!15 = distinct !{!15, !13, !14}

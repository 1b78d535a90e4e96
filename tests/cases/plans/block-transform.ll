target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local void @block_transform(ptr noundef writeonly captures(none) %out, ptr noundef readonly captures(none) %in, ptr noundef readonly captures(none) %predicted) local_unnamed_addr #0 {
entry:
  %rows = alloca [64 x i32], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %rows) #4
  br label %for.cond1.preheader

for.cond1.preheader:                              ; preds = %entry, %cont46
  %indvars.iv126133 = phi i64 [ 0, %entry ], [ %indvars.iv.next127, %cont46 ]
  %0 = shl i64 %indvars.iv126133, 5
  %1 = shl i64 %indvars.iv126133, 3
  br label %for.body4

for.body4:                                        ; preds = %for.cond1.preheader, %cont31
  %indvars.iv = phi i64 [ 0, %for.cond1.preheader ], [ %indvars.iv.next, %cont31 ]
  %2 = add nuw nsw i64 %1, %indvars.iv
  %3 = icmp samesign ult i64 %2, 64
  br i1 %3, label %cont31, label %trap30, !prof !9, !nosanitize !10

trap:                                             ; preds = %cont74, %cont65, %cont57, %for.body52
  tail call void @llvm.ubsantrap(i8 12) #5, !nosanitize !10
  unreachable, !nosanitize !10

trap5:                                            ; preds = %cont78, %cont62, %cont61
  tail call void @llvm.ubsantrap(i8 0) #5, !nosanitize !10
  unreachable, !nosanitize !10

trap30:                                           ; preds = %for.body4
  tail call void @llvm.ubsantrap(i8 18) #5, !nosanitize !10
  unreachable, !nosanitize !10

cont31:                                           ; preds = %for.body4
  %4 = add nuw nsw i64 %0, %indvars.iv
  %5 = or disjoint i64 %4, 1
  %arrayidx16 = getelementptr inbounds i8, ptr %in, i64 %5
  %6 = load i8, ptr %arrayidx16, align 1, !tbaa !11
  %conv17 = zext i8 %6 to i32
  %arrayidx22 = getelementptr inbounds i8, ptr %predicted, i64 %5
  %7 = load i8, ptr %arrayidx22, align 1, !tbaa !11
  %conv23 = zext i8 %7 to i32
  %sub24 = sub nsw i32 %conv17, %conv23
  %8 = mul nsw i32 %sub24, 75
  %arrayidx = getelementptr inbounds i8, ptr %in, i64 %4
  %9 = load i8, ptr %arrayidx, align 1, !tbaa !11
  %conv = zext i8 %9 to i32
  %arrayidx10 = getelementptr inbounds i8, ptr %predicted, i64 %4
  %10 = load i8, ptr %arrayidx10, align 1, !tbaa !11
  %conv11 = zext i8 %10 to i32
  %sub = sub nsw i32 %conv, %conv11
  %11 = mul nsw i32 %sub, 181
  %12 = add nsw i32 %8, %11
  %arrayidx33 = getelementptr inbounds nuw i32, ptr %rows, i64 %2
  store i32 %12, ptr %arrayidx33, align 8, !tbaa !5
  %13 = mul nsw i32 %sub, 75
  %.neg = mul nsw i32 %sub24, -181
  %14 = add nsw i32 %.neg, %13
  %arrayidx43 = getelementptr inbounds nuw i8, ptr %arrayidx33, i64 4
  store i32 %14, ptr %arrayidx43, align 4, !tbaa !5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 2
  %cmp2 = icmp samesign ult i64 %indvars.iv, 6
  br i1 %cmp2, label %for.body4, label %cont46, !llvm.loop !12

trap36:                                           ; preds = %cont77
  tail call void @llvm.ubsantrap(i8 21) #5, !nosanitize !10
  unreachable, !nosanitize !10

cont46:                                           ; preds = %cont31
  %indvars.iv.next127 = add nuw nsw i64 %indvars.iv126133, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next127, 8
  br i1 %exitcond.not, label %for.body52, label %for.cond1.preheader, !llvm.loop !15

for.cond.cleanup51:                               ; preds = %cont83
  call void @llvm.lifetime.end.p0(ptr nonnull %rows) #4
  ret void

for.body52:                                       ; preds = %cont46, %cont83
  %indvars.iv129 = phi i64 [ %indvars.iv.next130, %cont83 ], [ 0, %cont46 ]
  %arrayidx55 = getelementptr inbounds nuw i32, ptr %rows, i64 %indvars.iv129
  %15 = load i32, ptr %arrayidx55, align 4, !tbaa !5
  %16 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %15, i32 181), !nosanitize !10
  %17 = extractvalue { i32, i1 } %16, 0, !nosanitize !10
  %18 = extractvalue { i32, i1 } %16, 1, !nosanitize !10
  br i1 %18, label %trap, label %cont57, !prof !16, !nosanitize !10

cont57:                                           ; preds = %for.body52
  %19 = or disjoint i64 %indvars.iv129, 32
  %arrayidx60 = getelementptr inbounds nuw i32, ptr %rows, i64 %19
  %20 = load i32, ptr %arrayidx60, align 4, !tbaa !5
  %21 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %20, i32 75), !nosanitize !10
  %22 = extractvalue { i32, i1 } %21, 1, !nosanitize !10
  br i1 %22, label %trap, label %cont61, !prof !16, !nosanitize !10

cont61:                                           ; preds = %cont57
  %23 = extractvalue { i32, i1 } %21, 0, !nosanitize !10
  %24 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %17, i32 %23), !nosanitize !10
  %25 = extractvalue { i32, i1 } %24, 1, !nosanitize !10
  br i1 %25, label %trap5, label %cont62, !prof !16, !nosanitize !10

cont62:                                           ; preds = %cont61
  %26 = extractvalue { i32, i1 } %24, 0, !nosanitize !10
  %27 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %26, i32 2048), !nosanitize !10
  %28 = extractvalue { i32, i1 } %27, 1, !nosanitize !10
  br i1 %28, label %trap5, label %cont65, !prof !16, !nosanitize !10

cont65:                                           ; preds = %cont62
  %29 = extractvalue { i32, i1 } %27, 0, !nosanitize !10
  %shr = lshr i32 %29, 12
  %conv66 = trunc i32 %shr to i16
  %arrayidx68 = getelementptr inbounds nuw i16, ptr %out, i64 %indvars.iv129
  store i16 %conv66, ptr %arrayidx68, align 2, !tbaa !17
  %30 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %15, i32 75), !nosanitize !10
  %31 = extractvalue { i32, i1 } %30, 0, !nosanitize !10
  %32 = extractvalue { i32, i1 } %30, 1, !nosanitize !10
  br i1 %32, label %trap, label %cont74, !prof !16, !nosanitize !10

cont74:                                           ; preds = %cont65
  %33 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %20, i32 181), !nosanitize !10
  %34 = extractvalue { i32, i1 } %33, 1, !nosanitize !10
  br i1 %34, label %trap, label %cont77, !prof !16, !nosanitize !10

cont77:                                           ; preds = %cont74
  %35 = extractvalue { i32, i1 } %33, 0, !nosanitize !10
  %36 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %31, i32 %35), !nosanitize !10
  %37 = extractvalue { i32, i1 } %36, 1, !nosanitize !10
  br i1 %37, label %trap36, label %cont78, !prof !16, !nosanitize !10

cont78:                                           ; preds = %cont77
  %38 = extractvalue { i32, i1 } %36, 0, !nosanitize !10
  %39 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %38, i32 2048), !nosanitize !10
  %40 = extractvalue { i32, i1 } %39, 1, !nosanitize !10
  br i1 %40, label %trap5, label %cont83, !prof !16, !nosanitize !10

cont83:                                           ; preds = %cont78
  %41 = extractvalue { i32, i1 } %39, 0, !nosanitize !10
  %shr81 = lshr i32 %41, 12
  %conv82 = trunc i32 %shr81 to i16
  %arrayidx85 = getelementptr inbounds nuw i16, ptr %out, i64 %19
  store i16 %conv82, ptr %arrayidx85, align 2, !tbaa !17
  %indvars.iv.next130 = add nuw nsw i64 %indvars.iv129, 1
  %exitcond132.not = icmp eq i64 %indvars.iv.next130, 32
  br i1 %exitcond132.not, label %for.cond.cleanup51, label %for.body52, !llvm.loop !19
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32) #2

declare void @llvm.ubsantrap(i8 immarg) #3

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #2

declare { i32, i1 } @llvm.ssub.with.overflow.i32(i32, i32) #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nounwind memory(argmem: readwrite, inaccessiblemem: write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #4 = { nounwind }
attributes #5 = { noreturn nounwind }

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
!9 = !{!"branch_weights", i32 1048575, i32 1}
!10 = !{}
!11 = !{!7, !7, i64 0}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.unroll.disable"}
!15 = distinct !{!15, !13, !14}
!16 = !{!"branch_weights", i32 1, i32 1048575}
!17 = !{!18, !18, i64 0}
!18 = !{!"short", !7, i64 0}
!19 = distinct !{!19, !13, !14}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local void @prediction_error(ptr noundef writeonly captures(none) %out, ptr noundef readonly captures(none) %x, ptr noundef readonly captures(none) %w, i32 noundef %shift, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp36 = icmp sgt i32 %n, 3
  br i1 %cmp36, label %for.body.lr.ph, label %for.end

for.body.lr.ph:                                   ; preds = %entry
  %arrayidx6 = getelementptr inbounds nuw i8, ptr %w, i64 4
  %arrayidx13 = getelementptr inbounds nuw i8, ptr %w, i64 8
  %0 = icmp ult i32 %shift, 32
  %wide.trip.count = zext nneg i32 %n to i64
  br label %for.body

for.body:                                         ; preds = %for.body.lr.ph, %cont21
  %indvars.iv = phi i64 [ 3, %for.body.lr.ph ], [ %indvars.iv.next, %cont21 ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %x, i64 %indvars.iv
  %1 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %2 = load i32, ptr %w, align 4, !tbaa !5
  %3 = getelementptr i32, ptr %x, i64 %indvars.iv
  %arrayidx3 = getelementptr i8, ptr %3, i64 -4
  %4 = load i32, ptr %arrayidx3, align 4, !tbaa !5
  %5 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %2, i32 %4), !nosanitize !9
  %6 = extractvalue { i32, i1 } %5, 0, !nosanitize !9
  %7 = extractvalue { i32, i1 } %5, 1, !nosanitize !9
  br i1 %7, label %trap4, label %cont7, !prof !10, !nosanitize !9

trap:                                             ; preds = %cont20
  tail call void @llvm.ubsantrap(i8 21) #3, !nosanitize !9
  unreachable, !nosanitize !9

trap4:                                            ; preds = %cont14, %cont7, %for.body
  tail call void @llvm.ubsantrap(i8 12) #3, !nosanitize !9
  unreachable, !nosanitize !9

cont7:                                            ; preds = %for.body
  %8 = load i32, ptr %arrayidx6, align 4, !tbaa !5
  %9 = getelementptr i32, ptr %x, i64 %indvars.iv
  %arrayidx9 = getelementptr i8, ptr %9, i64 -8
  %10 = load i32, ptr %arrayidx9, align 4, !tbaa !5
  %11 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %8, i32 %10), !nosanitize !9
  %12 = extractvalue { i32, i1 } %11, 1, !nosanitize !9
  br i1 %12, label %trap4, label %cont10, !prof !10, !nosanitize !9

cont10:                                           ; preds = %cont7
  %13 = extractvalue { i32, i1 } %11, 0, !nosanitize !9
  %14 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %6, i32 %13), !nosanitize !9
  %15 = extractvalue { i32, i1 } %14, 0, !nosanitize !9
  %16 = extractvalue { i32, i1 } %14, 1, !nosanitize !9
  br i1 %16, label %trap11, label %cont14, !prof !10, !nosanitize !9

trap11:                                           ; preds = %cont17, %cont10
  tail call void @llvm.ubsantrap(i8 0) #3, !nosanitize !9
  unreachable, !nosanitize !9

cont14:                                           ; preds = %cont10
  %17 = load i32, ptr %arrayidx13, align 4, !tbaa !5
  %18 = getelementptr i32, ptr %x, i64 %indvars.iv
  %arrayidx16 = getelementptr i8, ptr %18, i64 -12
  %19 = load i32, ptr %arrayidx16, align 4, !tbaa !5
  %20 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %17, i32 %19), !nosanitize !9
  %21 = extractvalue { i32, i1 } %20, 1, !nosanitize !9
  br i1 %21, label %trap4, label %cont17, !prof !10, !nosanitize !9

cont17:                                           ; preds = %cont14
  %22 = extractvalue { i32, i1 } %20, 0, !nosanitize !9
  %23 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %15, i32 %22), !nosanitize !9
  %24 = extractvalue { i32, i1 } %23, 0, !nosanitize !9
  %25 = extractvalue { i32, i1 } %23, 1, !nosanitize !9
  br i1 %25, label %trap11, label %cont18, !prof !10, !nosanitize !9

cont18:                                           ; preds = %cont17
  br i1 %0, label %cont20, label %trap19, !prof !11, !nosanitize !9

trap19:                                           ; preds = %cont18
  tail call void @llvm.ubsantrap(i8 20) #3, !nosanitize !9
  unreachable, !nosanitize !9

cont20:                                           ; preds = %cont18
  %shr = ashr i32 %24, %shift
  %26 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %1, i32 %shr), !nosanitize !9
  %27 = extractvalue { i32, i1 } %26, 1, !nosanitize !9
  br i1 %27, label %trap, label %cont21, !prof !10, !nosanitize !9

cont21:                                           ; preds = %cont20
  %28 = extractvalue { i32, i1 } %26, 0, !nosanitize !9
  %arrayidx23 = getelementptr inbounds nuw i32, ptr %out, i64 %indvars.iv
  store i32 %28, ptr %arrayidx23, align 4, !tbaa !5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.end, label %for.body, !llvm.loop !12

for.end:                                          ; preds = %cont21, %entry
  ret void
}

declare { i32, i1 } @llvm.ssub.with.overflow.i32(i32, i32) #1

declare void @llvm.ubsantrap(i8 immarg) #2

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32) #1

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
!11 = !{!"branch_weights", i32 1048575, i32 1}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.unroll.disable"}

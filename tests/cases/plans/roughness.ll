target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local i64 @roughness(ptr noundef readonly captures(none) %x, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp28 = icmp sgt i32 %n, 2
  br i1 %cmp28, label %for.body.preheader, label %for.end

for.body.preheader:                               ; preds = %entry
  %wide.trip.count = zext nneg i32 %n to i64
  br label %for.body

for.body:                                         ; preds = %for.body.preheader, %cont14
  %indvars.iv = phi i64 [ 2, %for.body.preheader ], [ %indvars.iv.next, %cont14 ]
  %total.030 = phi i64 [ 0, %for.body.preheader ], [ %add, %cont14 ]
  %0 = getelementptr i32, ptr %x, i64 %indvars.iv
  %arrayidx2 = getelementptr i8, ptr %0, i64 -4
  %1 = load i32, ptr %arrayidx2, align 4, !tbaa !5
  %2 = add i32 %1, 1073741824
  %3 = icmp sgt i32 %2, -1
  br i1 %3, label %cont4, label %trap3, !prof !9, !nosanitize !10

trap:                                             ; preds = %cont4
  tail call void @llvm.ubsantrap(i8 21) #3, !nosanitize !10
  unreachable, !nosanitize !10

trap3:                                            ; preds = %for.body
  tail call void @llvm.ubsantrap(i8 12) #3, !nosanitize !10
  unreachable, !nosanitize !10

cont4:                                            ; preds = %for.body
  %arrayidx = getelementptr inbounds nuw i32, ptr %x, i64 %indvars.iv
  %4 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %5 = shl i32 %1, 1
  %6 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %4, i32 %5), !nosanitize !10
  %7 = extractvalue { i32, i1 } %6, 1, !nosanitize !10
  br i1 %7, label %trap, label %cont6, !prof !11, !nosanitize !10

cont6:                                            ; preds = %cont4
  %8 = extractvalue { i32, i1 } %6, 0, !nosanitize !10
  %9 = getelementptr i32, ptr %x, i64 %indvars.iv
  %arrayidx8 = getelementptr i8, ptr %9, i64 -8
  %10 = load i32, ptr %arrayidx8, align 4, !tbaa !5
  %11 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %8, i32 %10), !nosanitize !10
  %12 = extractvalue { i32, i1 } %11, 0, !nosanitize !10
  %13 = extractvalue { i32, i1 } %11, 1, !nosanitize !10
  br i1 %13, label %trap9, label %cont10, !prof !11, !nosanitize !10

trap9:                                            ; preds = %cont6
  tail call void @llvm.ubsantrap(i8 0) #3, !nosanitize !10
  unreachable, !nosanitize !10

cont10:                                           ; preds = %cont6
  %cmp11 = icmp slt i32 %12, 0
  br i1 %cmp11, label %cond.true, label %cont14

cond.true:                                        ; preds = %cont10
  %14 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 0, i32 %12), !nosanitize !10
  %15 = extractvalue { i32, i1 } %14, 0, !nosanitize !10
  %16 = extractvalue { i32, i1 } %14, 1, !nosanitize !10
  br i1 %16, label %trap12, label %cont14, !prof !11, !nosanitize !10

trap12:                                           ; preds = %cond.true
  tail call void @llvm.ubsantrap(i8 13) #3, !nosanitize !10
  unreachable, !nosanitize !10

cont14:                                           ; preds = %cond.true, %cont10
  %cond = phi i32 [ %15, %cond.true ], [ %12, %cont10 ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %conv = zext i32 %cond to i64
  %add = add i64 %total.030, %conv
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.end, label %for.body, !llvm.loop !12

for.end:                                          ; preds = %cont14, %entry
  %total.0.lcssa = phi i64 [ 0, %entry ], [ %add, %cont14 ]
  ret i64 %total.0.lcssa
}

declare { i32, i1 } @llvm.ssub.with.overflow.i32(i32, i32) #1

declare void @llvm.ubsantrap(i8 immarg) #2

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #1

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
!9 = !{!"branch_weights", i32 1048575, i32 1}
!10 = !{}
!11 = !{!"branch_weights", i32 1, i32 1048575}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.unroll.disable"}

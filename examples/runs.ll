target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local i64 @copy_until_zero(ptr noalias noundef writeonly captures(none) %to, i64 noundef %room, ptr noundef readonly captures(none) %from) local_unnamed_addr #0 {
entry:
  %0 = load i8, ptr %from, align 1, !tbaa !9
  %tobool.not10 = icmp eq i8 %0, 0
  br i1 %tobool.not10, label %for.end, label %for.body

for.body:                                         ; preds = %entry, %if.end
  %1 = phi i8 [ %2, %if.end ], [ %0, %entry ]
  %i.011 = phi i64 [ %inc, %if.end ], [ 0, %entry ]
  %exitcond.not = icmp eq i64 %i.011, %room
  br i1 %exitcond.not, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  tail call void @fail() #3
  unreachable

if.end:                                           ; preds = %for.body
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %to, i64 %i.011
  store i8 %1, ptr %arrayidx2, align 1, !tbaa !9
  %inc = add i64 %i.011, 1
  %arrayidx = getelementptr inbounds nuw i8, ptr %from, i64 %inc
  %2 = load i8, ptr %arrayidx, align 1, !tbaa !9
  %tobool.not = icmp eq i8 %2, 0
  br i1 %tobool.not, label %for.end, label %for.body, !llvm.loop !10

for.end:                                          ; preds = %if.end, %entry
  %i.0.lcssa = phi i64 [ 0, %entry ], [ %inc, %if.end ]
  ret i64 %i.0.lcssa
}

declare void @fail() local_unnamed_addr #1

define dso_local i32 @total(ptr noundef readonly captures(none) %a, i64 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp5.not = icmp eq i64 %n, 0
  br i1 %cmp5.not, label %for.cond.cleanup, label %for.body

for.cond.cleanup:                                 ; preds = %for.inc, %entry
  %sum.0.lcssa = phi i32 [ 0, %entry ], [ %3, %for.inc ]
  ret i32 %sum.0.lcssa

for.body:                                         ; preds = %entry, %for.inc
  %i.07 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %sum.06 = phi i32 [ %3, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.07
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %1 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %sum.06, i32 %0)
  %2 = extractvalue { i32, i1 } %1, 1
  br i1 %2, label %if.then, label %for.inc

if.then:                                          ; preds = %for.body
  tail call void @fail() #3
  unreachable

for.inc:                                          ; preds = %for.body
  %3 = extractvalue { i32, i1 } %1, 0
  %inc = add nuw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !13
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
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
!10 = distinct !{!10, !11, !12}
!11 = !{!"llvm.loop.mustprogress"}
!12 = !{!"llvm.loop.unroll.disable"}
!13 = distinct !{!13, !11, !12}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local void @guest_double(ptr noundef readonly captures(none) %m, i32 noundef %to, i32 noundef %from, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %tobool.not8 = icmp eq i32 %n, 0
  br i1 %tobool.not8, label %for.end, label %for.body

for.body:                                         ; preds = %entry, %for.body
  %n.addr.011 = phi i32 [ %dec, %for.body ], [ %n, %entry ]
  %from.addr.010 = phi i32 [ %add1, %for.body ], [ %from, %entry ]
  %to.addr.09 = phi i32 [ %add, %for.body ], [ %to, %entry ]
  %0 = load ptr, ptr %m, align 8, !tbaa !9
  %idx.ext.i = zext i32 %from.addr.010 to i64
  %add.ptr.i = getelementptr inbounds nuw i8, ptr %0, i64 %idx.ext.i
  %word.0.copyload.i = load i32, ptr %add.ptr.i, align 1
  tail call void asm sideeffect "", "r,~{dirflag},~{fpsr},~{flags}"(i32 %word.0.copyload.i) #2, !srcloc !13
  %mul = shl i32 %word.0.copyload.i, 1
  %1 = load ptr, ptr %m, align 8, !tbaa !9
  %idx.ext.i6 = zext i32 %to.addr.09 to i64
  %add.ptr.i7 = getelementptr inbounds nuw i8, ptr %1, i64 %idx.ext.i6
  store i32 %mul, ptr %add.ptr.i7, align 1
  %dec = add i32 %n.addr.011, -1
  %add = add i32 %to.addr.09, 4
  %add1 = add i32 %from.addr.010, 4
  %tobool.not = icmp eq i32 %dec, 0
  br i1 %tobool.not, label %for.end, label %for.body, !llvm.loop !14

for.end:                                          ; preds = %for.body, %entry
  ret void
}

define dso_local void @guest_ramp(ptr noundef readonly captures(none) %m, i32 noundef %to, i32 noundef %n) local_unnamed_addr #1 {
entry:
  %tobool.not4 = icmp eq i32 %n, 0
  br i1 %tobool.not4, label %for.end, label %for.body

for.body:                                         ; preds = %entry, %for.body
  %n.addr.06 = phi i32 [ %dec, %for.body ], [ %n, %entry ]
  %to.addr.05 = phi i32 [ %add, %for.body ], [ %to, %entry ]
  %0 = load ptr, ptr %m, align 8, !tbaa !9
  %idx.ext.i = zext i32 %to.addr.05 to i64
  %add.ptr.i = getelementptr inbounds nuw i8, ptr %0, i64 %idx.ext.i
  store i32 %n.addr.06, ptr %add.ptr.i, align 1
  %dec = add i32 %n.addr.06, -1
  %add = add i32 %to.addr.05, 4
  %tobool.not = icmp eq i32 %dec, 0
  br i1 %tobool.not, label %for.end, label %for.body, !llvm.loop !17

for.end:                                          ; preds = %for.body, %entry
  ret void
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nofree norecurse nosync nounwind memory(write, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind }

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
!9 = !{!10, !11, i64 0}
!10 = !{!"instance", !11, i64 0}
!11 = !{!"p1 omnipotent char", !12, i64 0}
!12 = !{!"any pointer", !7, i64 0}
!13 = !{i64 497}
!14 = distinct !{!14, !15, !16}
!15 = !{!"llvm.loop.mustprogress"}
!16 = !{!"llvm.loop.unroll.disable"}
!17 = distinct !{!17, !15, !16}

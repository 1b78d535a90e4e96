target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_a9574464a351dcc2d8454e35d5902d09 = private unnamed_addr constant [19 x i8] c"pixel-accessors.rs\00", align 1
@alloc_f2e4bbda0c837e79c4dd9977e8abbc1a = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a9574464a351dcc2d8454e35d5902d09, [16 x i8] c"\12\00\00\00\00\00\00\00\0F\00\00\00;\00\00\00" }>, align 8

define void @darken_colour(ptr noalias noundef readonly align 8 captures(none) dereferenceable(32) %picture, i8 noundef %by) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %0 = getelementptr inbounds nuw i8, ptr %picture, i64 28
  %iter2.i = load i32, ptr %0, align 4, !alias.scope !3, !noundef !6
  %_15.i22.not = icmp eq i32 %iter2.i, 0
  br i1 %_15.i22.not, label %"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17hf3c7a8a60a1b1052E.exit", label %bb5.i.lr.ph

bb5.i.lr.ph:                                      ; preds = %start
  %1 = getelementptr inbounds nuw i8, ptr %picture, i64 24
  %iter3.i = load i32, ptr %1, align 8, !alias.scope !3, !noundef !6
  %_19.i20.not = icmp eq i32 %iter3.i, 0
  %_19.i.i = zext i32 %iter3.i to i64
  %2 = getelementptr inbounds nuw i8, ptr %picture, i64 16
  %_8.i = load i64, ptr %2, align 8
  %3 = getelementptr inbounds nuw i8, ptr %picture, i64 8
  %_9.i = load ptr, ptr %3, align 8, !nonnull !6
  br i1 %_19.i20.not, label %"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17hf3c7a8a60a1b1052E.exit", label %bb5.i.us.preheader

bb5.i.us.preheader:                               ; preds = %bb5.i.lr.ph
  %wide.trip.count = zext i32 %iter2.i to i64
  br label %bb5.i.us

bb5.i.us:                                         ; preds = %bb5.i.us.preheader, %bb2.i.bb1.i.loopexit_crit_edge.us
  %indvars.iv30 = phi i64 [ 0, %bb5.i.us.preheader ], [ %indvars.iv.next31, %bb2.i.bb1.i.loopexit_crit_edge.us ]
  %indvars.iv.next31 = add nuw nsw i64 %indvars.iv30, 1
  %_17.i.i.us = mul nuw i64 %indvars.iv30, %_19.i.i
  br label %"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h1e2af7233f794042E.exit.i.us"

"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h1e2af7233f794042E.exit.i.us": ; preds = %bb5.i.us, %"_ZN15pixel_accessors16Picture$LT$_$GT$5write17ha9f161a93459c938E.exit.us"
  %indvars.iv = phi i64 [ 0, %bb5.i.us ], [ %indvars.iv.next, %"_ZN15pixel_accessors16Picture$LT$_$GT$5write17ha9f161a93459c938E.exit.us" ]
  %_16.i.i.us = add nuw i64 %_17.i.i.us, %indvars.iv
  %start1.i.i.us = mul i64 %_16.i.i.us, 3
  %_21.i.i.us = add i64 %start1.i.i.us, 3
  %_16.i.us = icmp ugt i64 %start1.i.i.us, -4
  %_12.not.i.us = icmp ugt i64 %_21.i.i.us, %_8.i
  %or.cond.i.us = or i1 %_16.i.us, %_12.not.i.us
  br i1 %or.cond.i.us, label %bb4.i, label %"_ZN15pixel_accessors16Picture$LT$_$GT$5write17ha9f161a93459c938E.exit.us", !prof !7

"_ZN15pixel_accessors16Picture$LT$_$GT$5write17ha9f161a93459c938E.exit.us": ; preds = %"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h1e2af7233f794042E.exit.i.us"
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_19.i1.us = getelementptr inbounds nuw i8, ptr %_9.i, i64 %start1.i.i.us
  %_24.sroa.0.0.copyload.i.us = load i24, ptr %_19.i1.us, align 1, !noalias !8
  %me.sroa.0.0.extract.trunc.i.us = trunc i24 %_24.sroa.0.0.copyload.i.us to i8
  %me.sroa.4.0.extract.shift.i.us = lshr i24 %_24.sroa.0.0.copyload.i.us, 8
  %me.sroa.4.0.extract.trunc.i.us = trunc i24 %me.sroa.4.0.extract.shift.i.us to i8
  %me.sroa.5.0.extract.shift.i.us = lshr i24 %_24.sroa.0.0.copyload.i.us, 16
  %me.sroa.5.0.extract.trunc.i.us = trunc nuw i24 %me.sroa.5.0.extract.shift.i.us to i8
  %4 = tail call noundef i8 @llvm.usub.sat.i8(i8 %me.sroa.0.0.extract.trunc.i.us, i8 %by)
  %5 = tail call noundef i8 @llvm.usub.sat.i8(i8 %me.sroa.4.0.extract.trunc.i.us, i8 %by)
  %6 = tail call noundef i8 @llvm.usub.sat.i8(i8 %me.sroa.5.0.extract.trunc.i.us, i8 %by)
  %array.sroa.5.0.insert.ext.i.i.us = zext i8 %6 to i24
  %array.sroa.5.0.insert.shift.i.i.us = shl nuw i24 %array.sroa.5.0.insert.ext.i.i.us, 16
  %array.sroa.4.0.insert.ext.i.i.us = zext i8 %5 to i24
  %array.sroa.4.0.insert.shift.i.i.us = shl nuw nsw i24 %array.sroa.4.0.insert.ext.i.i.us, 8
  %array.sroa.4.0.insert.insert.i.i.us = or disjoint i24 %array.sroa.5.0.insert.shift.i.i.us, %array.sroa.4.0.insert.shift.i.i.us
  %array.sroa.0.0.insert.ext.i.i.us = zext i8 %4 to i24
  %array.sroa.0.0.insert.insert.i.i.us = or disjoint i24 %array.sroa.4.0.insert.insert.i.i.us, %array.sroa.0.0.insert.ext.i.i.us
  store i24 %array.sroa.0.0.insert.insert.i.i.us, ptr %_19.i1.us, align 1, !alias.scope !11, !noalias !15
  %lftr.wideiv = trunc i64 %indvars.iv.next to i32
  %exitcond.not = icmp eq i32 %iter3.i, %lftr.wideiv
  br i1 %exitcond.not, label %bb2.i.bb1.i.loopexit_crit_edge.us, label %"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h1e2af7233f794042E.exit.i.us"

bb2.i.bb1.i.loopexit_crit_edge.us:                ; preds = %"_ZN15pixel_accessors16Picture$LT$_$GT$5write17ha9f161a93459c938E.exit.us"
  %exitcond33.not = icmp eq i64 %indvars.iv.next31, %wide.trip.count
  br i1 %exitcond33.not, label %"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17hf3c7a8a60a1b1052E.exit", label %bb5.i.us

bb4.i:                                            ; preds = %"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h1e2af7233f794042E.exit.i.us"
; call core::slice::index::slice_index_fail
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core5slice5index16slice_index_fail(i64 noundef %start1.i.i.us, i64 noundef %_21.i.i.us, i64 noundef %_8.i, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_f2e4bbda0c837e79c4dd9977e8abbc1a) #4, !noalias !8
  unreachable

"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17hf3c7a8a60a1b1052E.exit": ; preds = %bb2.i.bb1.i.loopexit_crit_edge.us, %bb5.i.lr.ph, %start
  ret void
}

define void @darken_grey(ptr noalias noundef readonly align 8 captures(none) dereferenceable(32) %picture, i8 noundef %by) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %0 = getelementptr inbounds nuw i8, ptr %picture, i64 28
  %iter2.i = load i32, ptr %0, align 4, !alias.scope !18, !noundef !6
  %_15.i20.not = icmp eq i32 %iter2.i, 0
  br i1 %_15.i20.not, label %"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17he3ad8b04425c2d2aE.exit", label %bb5.i.lr.ph

bb5.i.lr.ph:                                      ; preds = %start
  %1 = getelementptr inbounds nuw i8, ptr %picture, i64 24
  %iter3.i = load i32, ptr %1, align 8, !alias.scope !18, !noundef !6
  %_19.i18.not = icmp eq i32 %iter3.i, 0
  %_19.i.i = zext i32 %iter3.i to i64
  %2 = getelementptr inbounds nuw i8, ptr %picture, i64 16
  %_8.i = load i64, ptr %2, align 8
  %3 = getelementptr inbounds nuw i8, ptr %picture, i64 8
  %_9.i = load ptr, ptr %3, align 8, !nonnull !6
  br i1 %_19.i18.not, label %"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17he3ad8b04425c2d2aE.exit", label %bb5.i.us.preheader

bb5.i.us.preheader:                               ; preds = %bb5.i.lr.ph
  %wide.trip.count = zext i32 %iter2.i to i64
  br label %bb5.i.us

bb5.i.us:                                         ; preds = %bb5.i.us.preheader, %bb2.i.bb1.i.loopexit_crit_edge.us
  %indvars.iv26 = phi i64 [ 0, %bb5.i.us.preheader ], [ %indvars.iv.next27, %bb2.i.bb1.i.loopexit_crit_edge.us ]
  %indvars.iv.next27 = add nuw nsw i64 %indvars.iv26, 1
  %_17.i.i.us = mul nuw i64 %indvars.iv26, %_19.i.i
  br label %"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h030fcdfec5ec3adfE.exit.i.us"

"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h030fcdfec5ec3adfE.exit.i.us": ; preds = %bb5.i.us, %"_ZN15pixel_accessors16Picture$LT$_$GT$5write17hac644dd6308d9b39E.exit.us"
  %indvars.iv = phi i64 [ 0, %bb5.i.us ], [ %indvars.iv.next, %"_ZN15pixel_accessors16Picture$LT$_$GT$5write17hac644dd6308d9b39E.exit.us" ]
  %_16.i.i.us = add nuw i64 %_17.i.i.us, %indvars.iv
  %_12.not.not.i.us = icmp ult i64 %_16.i.i.us, %_8.i
  br i1 %_12.not.not.i.us, label %"_ZN15pixel_accessors16Picture$LT$_$GT$5write17hac644dd6308d9b39E.exit.us", label %bb4.i, !prof !21

"_ZN15pixel_accessors16Picture$LT$_$GT$5write17hac644dd6308d9b39E.exit.us": ; preds = %"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h030fcdfec5ec3adfE.exit.i.us"
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %_19.i1.us = getelementptr inbounds nuw i8, ptr %_9.i, i64 %_16.i.i.us
  %_24.sroa.0.0.copyload.i.us = load i8, ptr %_19.i1.us, align 1, !noalias !22
  %4 = tail call noundef i8 @llvm.usub.sat.i8(i8 %_24.sroa.0.0.copyload.i.us, i8 %by)
  store i8 %4, ptr %_19.i1.us, align 1, !alias.scope !25, !noalias !29
  %lftr.wideiv = trunc i64 %indvars.iv.next to i32
  %exitcond.not = icmp eq i32 %iter3.i, %lftr.wideiv
  br i1 %exitcond.not, label %bb2.i.bb1.i.loopexit_crit_edge.us, label %"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h030fcdfec5ec3adfE.exit.i.us"

bb2.i.bb1.i.loopexit_crit_edge.us:                ; preds = %"_ZN15pixel_accessors16Picture$LT$_$GT$5write17hac644dd6308d9b39E.exit.us"
  %exitcond29.not = icmp eq i64 %indvars.iv.next27, %wide.trip.count
  br i1 %exitcond29.not, label %"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17he3ad8b04425c2d2aE.exit", label %bb5.i.us

bb4.i:                                            ; preds = %"_ZN15pixel_accessors16Picture$LT$_$GT$5place17h030fcdfec5ec3adfE.exit.i.us"
  %_21.i.i = add nuw i64 %_16.i.i.us, 1
; call core::slice::index::slice_index_fail
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core5slice5index16slice_index_fail(i64 noundef %_16.i.i.us, i64 noundef %_21.i.i, i64 noundef %_8.i, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_f2e4bbda0c837e79c4dd9977e8abbc1a) #4, !noalias !22
  unreachable

"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17he3ad8b04425c2d2aE.exit": ; preds = %bb2.i.bb1.i.loopexit_crit_edge.us, %bb5.i.lr.ph, %start
  ret void
}

; core::slice::index::slice_index_fail
declare void @_RNvNtNtCsgEmfK2I1SDS_4core5slice5index16slice_index_fail(i64 noundef, i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

declare i8 @llvm.usub.sat.i8(i8, i8) #2

declare i32 @rust_eh_personality(...) unnamed_addr #3

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nonlazybind "target-cpu"="x86-64" }
attributes #4 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17hf3c7a8a60a1b1052E: %self"}
!5 = distinct !{!5, !"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17hf3c7a8a60a1b1052E"}
!6 = !{}
!7 = !{!"branch_weights", i32 4001, i32 4000000}
!8 = !{!9}
!9 = distinct !{!9, !10, !"_ZN15pixel_accessors16Picture$LT$_$GT$4read17h728361e757776d06E: %self"}
!10 = distinct !{!10, !"_ZN15pixel_accessors16Picture$LT$_$GT$4read17h728361e757776d06E"}
!11 = !{!12, !14}
!12 = distinct !{!12, !13, !"_ZN4core5slice20copy_from_slice_impl17hf9a1b8fc5d01f182E: %dest.0"}
!13 = distinct !{!13, !"_ZN4core5slice20copy_from_slice_impl17hf9a1b8fc5d01f182E"}
!14 = distinct !{!14, !13, !"_ZN4core5slice20copy_from_slice_impl17hf9a1b8fc5d01f182E: %src.0"}
!15 = !{!16}
!16 = distinct !{!16, !17, !"_ZN15pixel_accessors16Picture$LT$_$GT$5write17ha9f161a93459c938E: %self"}
!17 = distinct !{!17, !"_ZN15pixel_accessors16Picture$LT$_$GT$5write17ha9f161a93459c938E"}
!18 = !{!19}
!19 = distinct !{!19, !20, !"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17he3ad8b04425c2d2aE: %self"}
!20 = distinct !{!20, !"_ZN15pixel_accessors16Picture$LT$_$GT$6darken17he3ad8b04425c2d2aE"}
!21 = !{!"branch_weights", i32 4000000, i32 4001}
!22 = !{!23}
!23 = distinct !{!23, !24, !"_ZN15pixel_accessors16Picture$LT$_$GT$4read17h67a6f0b72d2422cbE: %self"}
!24 = distinct !{!24, !"_ZN15pixel_accessors16Picture$LT$_$GT$4read17h67a6f0b72d2422cbE"}
!25 = !{!26, !28}
!26 = distinct !{!26, !27, !"_ZN4core5slice20copy_from_slice_impl17hf9a1b8fc5d01f182E: %dest.0"}
!27 = distinct !{!27, !"_ZN4core5slice20copy_from_slice_impl17hf9a1b8fc5d01f182E"}
!28 = distinct !{!28, !27, !"_ZN4core5slice20copy_from_slice_impl17hf9a1b8fc5d01f182E: %src.0"}
!29 = !{!30}
!30 = distinct !{!30, !31, !"_ZN15pixel_accessors16Picture$LT$_$GT$5write17hac644dd6308d9b39E: %self"}
!31 = distinct !{!31, !"_ZN15pixel_accessors16Picture$LT$_$GT$5write17hac644dd6308d9b39E"}

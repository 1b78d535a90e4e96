target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_3d54cb69fdf1b5e4eba41d8fd5e02d73 = private unnamed_addr constant [16 x i8] c"flat-squares.rs\00", align 1
@alloc_b21e6852701b9bf69a8d598b4d9c91a2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_3d54cb69fdf1b5e4eba41d8fd5e02d73, [16 x i8] c"\0F\00\00\00\00\00\00\00\15\00\00\004\00\00\00" }>, align 8
@alloc_31a3da7de67d080943892019fd755b6a = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_3d54cb69fdf1b5e4eba41d8fd5e02d73, [16 x i8] c"\0F\00\00\00\00\00\00\00\15\00\00\003\00\00\00" }>, align 8
@alloc_8d40d2097b0d1cca20074c0d8f857824 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_3d54cb69fdf1b5e4eba41d8fd5e02d73, [16 x i8] c"\0F\00\00\00\00\00\00\00\15\00\00\00-\00\00\00" }>, align 8
@alloc_5dfdb4e68dbf01675c4f76ac928ad1d2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_3d54cb69fdf1b5e4eba41d8fd5e02d73, [16 x i8] c"\0F\00\00\00\00\00\00\00\16\00\00\00\11\00\00\00" }>, align 8
@alloc_4cd7289e5c8f68f544ae193a0ccd61e4 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_3d54cb69fdf1b5e4eba41d8fd5e02d73, [16 x i8] c"\0F\00\00\00\00\00\00\00\19\00\00\00\11\00\00\00" }>, align 8

define noundef i32 @flat_squares(ptr noalias noundef nonnull readonly align 1 captures(none) %cells.0, i64 noundef range(i64 0, -9223372036854775808) %cells.1, i32 noundef %0) unnamed_addr #0 {
start:
  %1 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %0, i32 -1)
  %_7.0 = extractvalue { i32, i1 } %1, 0
  %_7.1 = extractvalue { i32, i1 } %1, 1
  br i1 %_7.1, label %panic, label %bb2.preheader

bb2.preheader:                                    ; preds = %start
  %_30100 = icmp sgt i32 %_7.0, 0
  br i1 %_30100, label %bb16.us, label %bb17

bb16.us:                                          ; preds = %bb2.preheader, %bb3.bb2.loopexit_crit_edge.us
  %count.sroa.0.0102.us = phi i32 [ %.us-phi99.us, %bb3.bb2.loopexit_crit_edge.us ], [ 0, %bb2.preheader ]
  %iter.sroa.0.0101.us = phi i32 [ %2, %bb3.bb2.loopexit_crit_edge.us ], [ 0, %bb2.preheader ]
  %2 = add nuw nsw i32 %iter.sroa.0.0101.us, 1
  %3 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %iter.sroa.0.0101.us, i32 %0)
  %_8.1.i.us = extractvalue { i32, i1 } %3, 1
  %_8.0.i.us = extractvalue { i32, i1 } %3, 0
  %4 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %2, i32 %0)
  %_8.0.i46.us = extractvalue { i32, i1 } %4, 0
  br i1 %_8.1.i.us, label %panic.i, label %bb21.lr.ph.split.us

bb21.us104:                                       ; preds = %bb21.lr.ph.split.us, %bb15.us122
  %count.sroa.0.197.us = phi i32 [ %count.sroa.0.2.us, %bb15.us122 ], [ %count.sroa.0.0102.us, %bb21.lr.ph.split.us ]
  %iter1.sroa.0.096.us105 = phi i32 [ %5, %bb15.us122 ], [ 0, %bb21.lr.ph.split.us ]
  %5 = add nuw nsw i32 %iter1.sroa.0.096.us105, 1
  %6 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_8.0.i.us, i32 %iter1.sroa.0.096.us105)
  %_9.1.i.us106 = extractvalue { i32, i1 } %6, 1
  br i1 %_9.1.i.us106, label %panic1.i, label %bb2.i.us107

bb2.i.us107:                                      ; preds = %bb21.us104
  %_9.0.i.us108 = extractvalue { i32, i1 } %6, 0
  %_4.i.us109 = sext i32 %_9.0.i.us108 to i64
  %_11.i.us110 = icmp ugt i64 %cells.1, %_4.i.us109
  br i1 %_11.i.us110, label %bb1.i11.us111, label %panic2.i

bb1.i11.us111:                                    ; preds = %bb2.i.us107
  %7 = getelementptr inbounds nuw i8, ptr %cells.0, i64 %_4.i.us109
  %_0.i.us112 = load i8, ptr %7, align 1, !noalias !3, !noundef !6
  %8 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_8.0.i.us, i32 %5)
  %_9.1.i13.us113 = extractvalue { i32, i1 } %8, 1
  br i1 %_9.1.i13.us113, label %panic1.i22, label %bb2.i14.us114

bb2.i14.us114:                                    ; preds = %bb1.i11.us111
  %_9.0.i15.us115 = extractvalue { i32, i1 } %8, 0
  %_4.i16.us116 = sext i32 %_9.0.i15.us115 to i64
  %_11.i18.us117 = icmp ugt i64 %cells.1, %_4.i16.us116
  br i1 %_11.i18.us117, label %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us118", label %panic2.i19

"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us118": ; preds = %bb2.i14.us114
  %9 = getelementptr inbounds nuw i8, ptr %cells.0, i64 %_4.i16.us116
  %_0.i21.us119 = load i8, ptr %9, align 1, !noalias !7, !noundef !6
  %_12.us120 = icmp eq i8 %_0.i.us112, %_0.i21.us119
  br i1 %_12.us120, label %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit41.us121", label %bb15.us122

"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit41.us121": ; preds = %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us118"
  %10 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_8.0.i46.us, i32 %iter1.sroa.0.096.us105)
  %_9.1.i47.us = extractvalue { i32, i1 } %10, 1
  br i1 %_9.1.i47.us, label %panic1.i56, label %bb2.i48.us

bb2.i48.us:                                       ; preds = %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit41.us121"
  %_9.0.i49.us = extractvalue { i32, i1 } %10, 0
  %_4.i50.us = sext i32 %_9.0.i49.us to i64
  %_11.i52.us = icmp ugt i64 %cells.1, %_4.i50.us
  br i1 %_11.i52.us, label %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit58.us", label %panic2.i53

"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit58.us": ; preds = %bb2.i48.us
  %11 = getelementptr inbounds nuw i8, ptr %cells.0, i64 %_4.i50.us
  %_0.i55.us = load i8, ptr %11, align 1, !noalias !10, !noundef !6
  %_21.us = icmp eq i8 %_0.i.us112, %_0.i55.us
  br i1 %_21.us, label %bb11.us, label %bb15.us122

bb11.us:                                          ; preds = %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit58.us"
  %_29.1.us = icmp ugt i32 %count.sroa.0.197.us, -4
  br i1 %_29.1.us, label %panic4, label %bb12.us

bb12.us:                                          ; preds = %bb11.us
  %_29.0.us = add nuw i32 %count.sroa.0.197.us, 3
  br label %bb15.us122

bb15.us122:                                       ; preds = %bb12.us, %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit58.us", %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us118"
  %count.sroa.0.2.us = phi i32 [ %_29.0.us, %bb12.us ], [ %count.sroa.0.197.us, %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit58.us" ], [ %count.sroa.0.197.us, %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us118" ]
  %exitcond.not = icmp eq i32 %5, %_7.0
  br i1 %exitcond.not, label %bb3.bb2.loopexit_crit_edge.us, label %bb21.us104

bb21.lr.ph.split.us:                              ; preds = %bb16.us
  %_8.1.i44.us = extractvalue { i32, i1 } %4, 1
  br i1 %_8.1.i44.us, label %bb21.us.us, label %bb21.us104

bb3.bb2.loopexit_crit_edge.us:                    ; preds = %bb15.us122, %bb15.us.us
  %.us-phi99.us = phi i32 [ %count.sroa.0.0102.us, %bb15.us.us ], [ %count.sroa.0.2.us, %bb15.us122 ]
  %exitcond158.not = icmp eq i32 %2, %_7.0
  br i1 %exitcond158.not, label %bb17, label %bb16.us

bb21.us.us:                                       ; preds = %bb21.lr.ph.split.us, %bb15.us.us
  %iter1.sroa.0.096.us.us = phi i32 [ %12, %bb15.us.us ], [ 0, %bb21.lr.ph.split.us ]
  %12 = add nuw nsw i32 %iter1.sroa.0.096.us.us, 1
  %13 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_8.0.i.us, i32 %iter1.sroa.0.096.us.us)
  %_9.1.i.us.us = extractvalue { i32, i1 } %13, 1
  br i1 %_9.1.i.us.us, label %panic1.i, label %bb2.i.us.us

bb2.i.us.us:                                      ; preds = %bb21.us.us
  %_9.0.i.us.us = extractvalue { i32, i1 } %13, 0
  %_4.i.us.us = sext i32 %_9.0.i.us.us to i64
  %_11.i.us.us = icmp ugt i64 %cells.1, %_4.i.us.us
  br i1 %_11.i.us.us, label %bb1.i11.us.us, label %panic2.i

bb1.i11.us.us:                                    ; preds = %bb2.i.us.us
  %14 = getelementptr inbounds nuw i8, ptr %cells.0, i64 %_4.i.us.us
  %_0.i.us.us = load i8, ptr %14, align 1, !noalias !3, !noundef !6
  %15 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %_8.0.i.us, i32 %12)
  %_9.1.i13.us.us = extractvalue { i32, i1 } %15, 1
  br i1 %_9.1.i13.us.us, label %panic1.i22, label %bb2.i14.us.us

bb2.i14.us.us:                                    ; preds = %bb1.i11.us.us
  %_9.0.i15.us.us = extractvalue { i32, i1 } %15, 0
  %_4.i16.us.us = sext i32 %_9.0.i15.us.us to i64
  %_11.i18.us.us = icmp ugt i64 %cells.1, %_4.i16.us.us
  br i1 %_11.i18.us.us, label %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us.us", label %panic2.i19

"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us.us": ; preds = %bb2.i14.us.us
  %16 = getelementptr inbounds nuw i8, ptr %cells.0, i64 %_4.i16.us.us
  %_0.i21.us.us = load i8, ptr %16, align 1, !noalias !7, !noundef !6
  %_12.us.us = icmp eq i8 %_0.i.us.us, %_0.i21.us.us
  br i1 %_12.us.us, label %panic.i57, label %bb15.us.us

bb15.us.us:                                       ; preds = %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us.us"
  %exitcond157.not = icmp eq i32 %12, %_7.0
  br i1 %exitcond157.not, label %bb3.bb2.loopexit_crit_edge.us, label %bb21.us.us

panic:                                            ; preds = %start
; call core::panicking::panic_const::panic_const_sub_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_sub_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_5dfdb4e68dbf01675c4f76ac928ad1d2) #4
  unreachable

bb17:                                             ; preds = %bb3.bb2.loopexit_crit_edge.us, %bb2.preheader
  %count.sroa.0.0.lcssa = phi i32 [ 0, %bb2.preheader ], [ %.us-phi99.us, %bb3.bb2.loopexit_crit_edge.us ]
  ret i32 %count.sroa.0.0.lcssa

panic.i:                                          ; preds = %bb16.us
; call core::panicking::panic_const::panic_const_mul_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_b21e6852701b9bf69a8d598b4d9c91a2) #4, !noalias !3
  unreachable

panic1.i:                                         ; preds = %bb21.us104, %bb21.us.us
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_31a3da7de67d080943892019fd755b6a) #4, !noalias !3
  unreachable

panic2.i:                                         ; preds = %bb2.i.us107, %bb2.i.us.us
  %.us-phi = phi i64 [ %_4.i.us.us, %bb2.i.us.us ], [ %_4.i.us109, %bb2.i.us107 ]
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %.us-phi, i64 noundef %cells.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_8d40d2097b0d1cca20074c0d8f857824) #4, !noalias !3
  unreachable

panic1.i22:                                       ; preds = %bb1.i11.us111, %bb1.i11.us.us
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_31a3da7de67d080943892019fd755b6a) #4, !noalias !7
  unreachable

panic2.i19:                                       ; preds = %bb2.i14.us114, %bb2.i14.us.us
  %.us-phi98 = phi i64 [ %_4.i16.us.us, %bb2.i14.us.us ], [ %_4.i16.us116, %bb2.i14.us114 ]
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %.us-phi98, i64 noundef %cells.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_8d40d2097b0d1cca20074c0d8f857824) #4, !noalias !7
  unreachable

panic.i57:                                        ; preds = %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit24.us.us"
; call core::panicking::panic_const::panic_const_mul_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_b21e6852701b9bf69a8d598b4d9c91a2) #4, !noalias !10
  unreachable

panic1.i56:                                       ; preds = %"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E.exit41.us121"
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_31a3da7de67d080943892019fd755b6a) #4, !noalias !10
  unreachable

panic2.i53:                                       ; preds = %bb2.i48.us
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_4.i50.us, i64 noundef %cells.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_8d40d2097b0d1cca20074c0d8f857824) #4, !noalias !10
  unreachable

panic4:                                           ; preds = %bb11.us
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_4cd7289e5c8f68f544ae193a0ccd61e4) #4
  unreachable
}

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32) #1

; core::panicking::panic_const::panic_const_mul_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #1

; core::panicking::panic_const::panic_const_add_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

; core::panicking::panic_bounds_check
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

; core::panicking::panic_const::panic_const_sub_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_sub_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{!4}
!4 = distinct !{!4, !5, !"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E: %_1"}
!5 = distinct !{!5, !"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E"}
!6 = !{}
!7 = !{!8}
!8 = distinct !{!8, !9, !"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E: %_1"}
!9 = distinct !{!9, !"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E"}
!10 = !{!11}
!11 = distinct !{!11, !12, !"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E: %_1"}
!12 = distinct !{!12, !"_ZN12flat_squares12flat_squares28_$u7b$$u7b$closure$u7d$$u7d$17h67963fc34bce00c3E"}

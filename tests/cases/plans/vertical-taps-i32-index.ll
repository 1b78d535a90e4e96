target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_270956b74017e9aca5d6a6679cb68a81 = private unnamed_addr constant [27 x i8] c"vertical-taps-i32-index.rs\00", align 1
@alloc_c94051a8463a70e99e47e1d966198fe8 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_270956b74017e9aca5d6a6679cb68a81, [16 x i8] c"\1A\00\00\00\00\00\00\00\1B\00\00\00\0D\00\00\00" }>, align 8
@alloc_8e533821f6af0b96590f65b595a96006 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_270956b74017e9aca5d6a6679cb68a81, [16 x i8] c"\1A\00\00\00\00\00\00\00\19\00\00\00\18\00\00\00" }>, align 8

define void @vertical_taps(ptr noalias noundef nonnull writeonly align 2 captures(none) %out.0, i64 noundef range(i64 0, 4611686018427387904) %out.1, ptr noalias noundef nonnull readonly align 2 captures(none) %rows.0, i64 noundef range(i64 0, 4611686018427387904) %rows.1, ptr noalias noundef readonly align 2 captures(none) dereferenceable(10) %taps, i32 noundef %w, i32 noundef %h) unnamed_addr #0 {
start:
  %_2914 = icmp sgt i32 %h, 0
  %_3612 = icmp sgt i32 %w, 0
  %or.cond = and i1 %_2914, %_3612
  br i1 %or.cond, label %bb7.us.preheader, label %bb8

bb7.us.preheader:                                 ; preds = %start
  %wide.trip.count25 = zext nneg i32 %h to i64
  %wide.trip.count = zext nneg i32 %w to i64
  %0 = getelementptr inbounds nuw i8, ptr %taps, i64 8
  %_21.us.4 = load i16, ptr %0, align 2
  %1 = getelementptr inbounds nuw i8, ptr %taps, i64 6
  %_21.us.3 = load i16, ptr %1, align 2
  %2 = getelementptr inbounds nuw i8, ptr %taps, i64 4
  %_21.us.2 = load i16, ptr %2, align 2
  %3 = getelementptr inbounds nuw i8, ptr %taps, i64 2
  %_21.us.1 = load i16, ptr %3, align 2
  %_21.us = load i16, ptr %taps, align 2
  br label %bb7.us

bb7.us:                                           ; preds = %bb7.us.preheader, %bb2.bb1.loopexit_crit_edge.us
  %indvars.iv22 = phi i64 [ 0, %bb7.us.preheader ], [ %indvars.iv.next23, %bb2.bb1.loopexit_crit_edge.us ]
  %indvars.iv.next23 = add nuw nsw i64 %indvars.iv22, 1
  %4 = trunc nuw nsw i64 %indvars.iv22 to i32
  %_26.us = mul i32 %w, %4
  %_17.us = shl i32 %4, 8
  %5 = trunc nuw i64 %indvars.iv.next23 to i32
  %_17.us.1 = shl i32 %5, 8
  %6 = trunc i64 %indvars.iv22 to i32
  %7 = shl i32 %6, 8
  %_17.us.2 = add i32 %7, 512
  %8 = trunc i64 %indvars.iv22 to i32
  %9 = shl i32 %8, 8
  %_17.us.3 = add i32 %9, 768
  %10 = trunc i64 %indvars.iv22 to i32
  %11 = shl i32 %10, 8
  %_17.us.4 = add i32 %11, 1024
  br label %bb12.us

bb12.us:                                          ; preds = %bb7.us, %bb6.us
  %indvars.iv = phi i64 [ 0, %bb7.us ], [ %indvars.iv.next, %bb6.us ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %12 = trunc nuw nsw i64 %indvars.iv to i32
  %_16.us = add i32 %_17.us, %12
  %_15.us = sext i32 %_16.us to i64
  %_20.us = icmp ugt i64 %rows.1, %_15.us
  br i1 %_20.us, label %bb5.us, label %panic3

bb6.us:                                           ; preds = %bb5.us.4
  %13 = getelementptr inbounds nuw i16, ptr %rows.0, i64 %_15.us.4
  %_14.us.4 = load i16, ptr %13, align 2, !noundef !3
  %_13.us.4 = mul i16 %_21.us.4, %_14.us.4
  %14 = getelementptr inbounds nuw i16, ptr %rows.0, i64 %_15.us.3
  %_14.us.3 = load i16, ptr %14, align 2, !noundef !3
  %_13.us.3 = mul i16 %_21.us.3, %_14.us.3
  %15 = getelementptr inbounds nuw i16, ptr %rows.0, i64 %_15.us.2
  %_14.us.2 = load i16, ptr %15, align 2, !noundef !3
  %_13.us.2 = mul i16 %_21.us.2, %_14.us.2
  %16 = getelementptr inbounds nuw i16, ptr %rows.0, i64 %_15.us.1
  %_14.us.1 = load i16, ptr %16, align 2, !noundef !3
  %_13.us.1 = mul i16 %_21.us.1, %_14.us.1
  %17 = getelementptr inbounds nuw i16, ptr %rows.0, i64 %_15.us
  %_14.us = load i16, ptr %17, align 2, !noundef !3
  %_13.us = mul i16 %_21.us, %_14.us
  %18 = add i16 %_13.us.1, %_13.us
  %19 = add i16 %_13.us.2, %18
  %20 = add i16 %_13.us.3, %19
  %21 = add i16 %_13.us.4, %20
  %22 = getelementptr inbounds nuw i16, ptr %out.0, i64 %_24.us
  %23 = ashr i16 %21, 3
  store i16 %23, ptr %22, align 2
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb2.bb1.loopexit_crit_edge.us, label %bb12.us

bb5.us:                                           ; preds = %bb12.us
  %_16.us.1 = add i32 %_17.us.1, %12
  %_15.us.1 = sext i32 %_16.us.1 to i64
  %_20.us.1 = icmp ugt i64 %rows.1, %_15.us.1
  br i1 %_20.us.1, label %bb5.us.1, label %panic3

bb5.us.1:                                         ; preds = %bb5.us
  %_16.us.2 = add i32 %_17.us.2, %12
  %_15.us.2 = sext i32 %_16.us.2 to i64
  %_20.us.2 = icmp ugt i64 %rows.1, %_15.us.2
  br i1 %_20.us.2, label %bb5.us.2, label %panic3

bb5.us.2:                                         ; preds = %bb5.us.1
  %_16.us.3 = add i32 %_17.us.3, %12
  %_15.us.3 = sext i32 %_16.us.3 to i64
  %_20.us.3 = icmp ugt i64 %rows.1, %_15.us.3
  br i1 %_20.us.3, label %bb5.us.3, label %panic3

bb5.us.3:                                         ; preds = %bb5.us.2
  %_16.us.4 = add i32 %_17.us.4, %12
  %_15.us.4 = sext i32 %_16.us.4 to i64
  %_20.us.4 = icmp ugt i64 %rows.1, %_15.us.4
  br i1 %_20.us.4, label %bb5.us.4, label %panic3

bb5.us.4:                                         ; preds = %bb5.us.3
  %_25.us = add i32 %_26.us, %12
  %_24.us = sext i32 %_25.us to i64
  %_28.us = icmp ugt i64 %out.1, %_24.us
  br i1 %_28.us, label %bb6.us, label %panic

bb2.bb1.loopexit_crit_edge.us:                    ; preds = %bb6.us
  %exitcond26.not = icmp eq i64 %indvars.iv.next23, %wide.trip.count25
  br i1 %exitcond26.not, label %bb8, label %bb7.us

bb8:                                              ; preds = %bb2.bb1.loopexit_crit_edge.us, %start
  ret void

panic:                                            ; preds = %bb5.us.4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_24.us, i64 noundef %out.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_c94051a8463a70e99e47e1d966198fe8) #2
  unreachable

panic3:                                           ; preds = %bb5.us.3, %bb5.us.2, %bb5.us.1, %bb5.us, %bb12.us
  %_15.us.lcssa = phi i64 [ %_15.us, %bb12.us ], [ %_15.us.1, %bb5.us ], [ %_15.us.2, %bb5.us.1 ], [ %_15.us.3, %bb5.us.2 ], [ %_15.us.4, %bb5.us.3 ]
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_15.us.lcssa, i64 noundef %rows.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_8e533821f6af0b96590f65b595a96006) #2
  unreachable
}

; core::panicking::panic_bounds_check
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

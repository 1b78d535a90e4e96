target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_ade967eb473d3b18540a39e93ad71afe = private unnamed_addr constant [31 x i8] c"overflow-checked-flat-index.rs\00", align 1
@alloc_9ca9ef41934bf2c97e942cdc4722804f = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_ade967eb473d3b18540a39e93ad71afe, [16 x i8] c"\1E\00\00\00\00\00\00\00\14\00\00\00\15\00\00\00" }>, align 8
@alloc_2219f1c3b6abd20ec0c1ade501a76250 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_ade967eb473d3b18540a39e93ad71afe, [16 x i8] c"\1E\00\00\00\00\00\00\00\14\00\00\00\14\00\00\00" }>, align 8
@alloc_6a18ca43b9327d5f12d234350f07b2f3 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_ade967eb473d3b18540a39e93ad71afe, [16 x i8] c"\1E\00\00\00\00\00\00\00\14\00\00\00\0D\00\00\00" }>, align 8

define void @flip_rectangle(ptr noalias noundef nonnull align 1 captures(none) %canvas.0, i64 noundef range(i64 0, -9223372036854775808) %canvas.1, i32 noundef %pitch, i32 noundef %left, i32 noundef %top, i32 noundef %w, i32 noundef %h) unnamed_addr #0 {
start:
  %_2210.not = icmp eq i32 %h, 0
  %_268.not = icmp eq i32 %w, 0
  %or.cond = or i1 %_2210.not, %_268.not
  br i1 %or.cond, label %bb9, label %bb8.us.preheader

bb8.us.preheader:                                 ; preds = %start
  %wide.trip.count = zext i32 %w to i64
  br label %bb8.us

bb8.us:                                           ; preds = %bb8.us.preheader, %bb2.bb1.loopexit_crit_edge.us
  %iter.sroa.0.011.us = phi i32 [ %0, %bb2.bb1.loopexit_crit_edge.us ], [ 0, %bb8.us.preheader ]
  %0 = add nuw i32 %iter.sroa.0.011.us, 1
  %_16.0.us = add i32 %iter.sroa.0.011.us, %top
  %_16.1.us = icmp ult i32 %_16.0.us, %top
  %1 = tail call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %_16.0.us, i32 %pitch)
  %_17.0.us = extractvalue { i32, i1 } %1, 0
  %_18.0.us = add i32 %_17.0.us, %left
  %_18.1.us = icmp ult i32 %_18.0.us, %_17.0.us
  br i1 %_16.1.us, label %panic, label %bb10.lr.ph.split.us

bb10.us:                                          ; preds = %bb10.lr.ph.split.split.us, %bb7.us
  %indvars.iv = phi i64 [ %indvars.iv.next, %bb7.us ], [ 0, %bb10.lr.ph.split.split.us ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %2 = trunc nuw i64 %indvars.iv to i32
  %_19.0.us = add i32 %_18.0.us, %2
  %_19.1.us = icmp ult i32 %_19.0.us, %_18.0.us
  br i1 %_19.1.us, label %panic4, label %bb6.us

bb6.us:                                           ; preds = %bb10.us
  %_11.us = zext i32 %_19.0.us to i64
  %_21.us = icmp samesign ugt i64 %canvas.1, %_11.us
  br i1 %_21.us, label %bb7.us, label %panic5

bb7.us:                                           ; preds = %bb6.us
  %3 = getelementptr inbounds nuw i8, ptr %canvas.0, i64 %_11.us
  %4 = load i8, ptr %3, align 1, !noundef !3
  %5 = xor i8 %4, -128
  store i8 %5, ptr %3, align 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %bb2.bb1.loopexit_crit_edge.us, label %bb10.us

bb2.bb1.loopexit_crit_edge.us:                    ; preds = %bb7.us
  %exitcond15.not = icmp eq i32 %0, %h
  br i1 %exitcond15.not, label %bb9, label %bb8.us

bb10.lr.ph.split.us:                              ; preds = %bb8.us
  %_17.1.us = extractvalue { i32, i1 } %1, 1
  br i1 %_17.1.us, label %panic2, label %bb10.lr.ph.split.split.us

bb10.lr.ph.split.split.us:                        ; preds = %bb10.lr.ph.split.us
  br i1 %_18.1.us, label %panic3, label %bb10.us

bb9:                                              ; preds = %bb2.bb1.loopexit_crit_edge.us, %start
  ret void

panic:                                            ; preds = %bb8.us
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_9ca9ef41934bf2c97e942cdc4722804f) #4
  unreachable

panic2:                                           ; preds = %bb10.lr.ph.split.us
; call core::panicking::panic_const::panic_const_mul_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_9ca9ef41934bf2c97e942cdc4722804f) #4
  unreachable

panic3:                                           ; preds = %bb10.lr.ph.split.split.us
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_9ca9ef41934bf2c97e942cdc4722804f) #4
  unreachable

panic4:                                           ; preds = %bb10.us
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_2219f1c3b6abd20ec0c1ade501a76250) #4
  unreachable

panic5:                                           ; preds = %bb6.us
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_11.us, i64 noundef %canvas.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_6a18ca43b9327d5f12d234350f07b2f3) #4
  unreachable
}

; core::panicking::panic_const::panic_const_add_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32) #2

; core::panicking::panic_const::panic_const_mul_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

; core::panicking::panic_bounds_check
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

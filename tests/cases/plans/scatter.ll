target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_44659eea96919f355ee62d34401174b7 = private unnamed_addr constant [11 x i8] c"scatter.rs\00", align 1
@alloc_c1e403e27575c7048c89651652a0b539 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_44659eea96919f355ee62d34401174b7, [16 x i8] c"\0A\00\00\00\00\00\00\00\0D\00\00\00\17\00\00\00" }>, align 8
@alloc_adfa4e5033c10b325ce38ec47a004fbc = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_44659eea96919f355ee62d34401174b7, [16 x i8] c"\0A\00\00\00\00\00\00\00\0D\00\00\00\0B\00\00\00" }>, align 8
@alloc_0aa7c3f874736350ecd7387da631a0db = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_44659eea96919f355ee62d34401174b7, [16 x i8] c"\0A\00\00\00\00\00\00\00\0D\00\00\00\09\00\00\00" }>, align 8

define void @scatter(ptr noalias noundef nonnull align 8 captures(none) %x.0, i64 noundef range(i64 0, 1152921504606846976) %x.1, ptr noalias noundef nonnull readonly align 8 captures(none) %rows.0, i64 noundef range(i64 0, 1152921504606846976) %rows.1, ptr noalias noundef nonnull readonly align 8 captures(none) %values.0, i64 noundef range(i64 0, 1152921504606846976) %values.1, i64 noundef %0, i64 noundef %to) unnamed_addr #0 {
start:
  %_167 = icmp ult i64 %0, %to
  br i1 %_167, label %bb5, label %bb6

bb6:                                              ; preds = %bb4, %start
  ret void

bb5:                                              ; preds = %start, %bb4
  %from.sroa.0.08 = phi i64 [ %1, %bb4 ], [ %0, %start ]
  %1 = add i64 %from.sroa.0.08, 1
  %_10 = icmp ult i64 %from.sroa.0.08, %values.1
  br i1 %_10, label %bb2, label %panic

bb2:                                              ; preds = %bb5
  %2 = getelementptr inbounds nuw double, ptr %values.0, i64 %from.sroa.0.08
  %_8 = load double, ptr %2, align 8, !noundef !3
  %_13 = icmp ult i64 %from.sroa.0.08, %rows.1
  br i1 %_13, label %bb3, label %panic1

panic:                                            ; preds = %bb5
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %from.sroa.0.08, i64 noundef %values.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_c1e403e27575c7048c89651652a0b539) #2
  unreachable

bb3:                                              ; preds = %bb2
  %3 = getelementptr inbounds nuw i64, ptr %rows.0, i64 %from.sroa.0.08
  %_11 = load i64, ptr %3, align 8, !noundef !3
  %_15 = icmp ult i64 %_11, %x.1
  br i1 %_15, label %bb4, label %panic2

panic1:                                           ; preds = %bb2
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %from.sroa.0.08, i64 noundef %rows.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_adfa4e5033c10b325ce38ec47a004fbc) #2
  unreachable

bb4:                                              ; preds = %bb3
  %4 = getelementptr inbounds nuw double, ptr %x.0, i64 %_11
  %5 = load double, ptr %4, align 8, !noundef !3
  %6 = fsub double %5, %_8
  store double %6, ptr %4, align 8
  %exitcond.not = icmp eq i64 %1, %to
  br i1 %exitcond.not, label %bb6, label %bb5

panic2:                                           ; preds = %bb3
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_11, i64 noundef %x.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_0aa7c3f874736350ecd7387da631a0db) #2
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

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_a701ce98f025304ad59ed6fc3ef17a05 = private unnamed_addr constant [22 x i8] c"triples-while-room.rs\00", align 1
@alloc_0bacffb6f2cdadabd870829e36728f2d = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a701ce98f025304ad59ed6fc3ef17a05, [16 x i8] c"\15\00\00\00\00\00\00\00\0C\00\00\00\09\00\00\00" }>, align 8

define void @triples(ptr noalias noundef nonnull writeonly align 4 captures(none) %out.0, i64 noundef range(i64 0, 2305843009213693952) %out.1, ptr noalias noundef nonnull readonly align 4 captures(none) %values.0, i64 noundef range(i64 0, 2305843009213693952) %values.1) unnamed_addr #0 {
start:
  %_510 = icmp samesign ugt i64 %values.1, 2
  br i1 %_510, label %bb3.preheader, label %bb7

bb3.preheader:                                    ; preds = %start
  %0 = add nsw i64 %values.1, -3
  %1 = udiv i64 %0, 3
  br label %bb3

bb7:                                              ; preds = %bb6, %start
  ret void

bb3:                                              ; preds = %bb3.preheader, %bb6
  %i.sroa.0.012 = phi i64 [ %_25, %bb6 ], [ 0, %bb3.preheader ]
  %j.sroa.0.011 = phi i64 [ %_26, %bb6 ], [ 0, %bb3.preheader ]
  %exitcond.not = icmp eq i64 %j.sroa.0.011, %out.1
  br i1 %exitcond.not, label %panic3, label %bb6

bb6:                                              ; preds = %bb3
  %2 = getelementptr inbounds nuw i32, ptr %values.0, i64 %i.sroa.0.012
  %_10 = load i32, ptr %2, align 4, !noundef !3
  %3 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %_14 = load i32, ptr %3, align 4, !noundef !3
  %_13 = shl i32 %_14, 1
  %_9 = add i32 %_13, %_10
  %4 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %_18 = load i32, ptr %4, align 4, !noundef !3
  %5 = getelementptr inbounds nuw i32, ptr %out.0, i64 %j.sroa.0.011
  %6 = add i32 %_9, %_18
  store i32 %6, ptr %5, align 4
  %_25 = add nuw nsw i64 %i.sroa.0.012, 3
  %_26 = add nuw nsw i64 %j.sroa.0.011, 1
  %exitcond15.not = icmp eq i64 %j.sroa.0.011, %1
  br i1 %exitcond15.not, label %bb7, label %bb3

panic3:                                           ; preds = %bb3
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %out.1, i64 noundef %out.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_0bacffb6f2cdadabd870829e36728f2d) #2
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

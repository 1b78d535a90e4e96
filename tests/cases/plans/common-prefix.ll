target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_91ba3b166b01d507d68b0612a8bdfad9 = private unnamed_addr constant [17 x i8] c"common-prefix.rs\00", align 1
@alloc_4adc45148fe922de5227b437787bbfaf = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_91ba3b166b01d507d68b0612a8bdfad9, [16 x i8] c"\10\00\00\00\00\00\00\00\0C\00\00\00\17\00\00\00" }>, align 8
@alloc_c34334055fe41fc006af1558bd1818c2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_91ba3b166b01d507d68b0612a8bdfad9, [16 x i8] c"\10\00\00\00\00\00\00\00\0C\00\00\00#\00\00\00" }>, align 8

define noundef i64 @common_prefix(ptr noalias noundef nonnull readonly align 1 captures(none) %a.0, i64 noundef range(i64 0, -9223372036854775808) %a.1, ptr noalias noundef nonnull readonly align 1 captures(none) %b.0, i64 noundef range(i64 0, -9223372036854775808) %b.1, i64 noundef %i, i64 noundef %j, i64 noundef %most) unnamed_addr #0 {
start:
  %_617.not = icmp eq i64 %most, 0
  br i1 %_617.not, label %bb11, label %bb3

bb11:                                             ; preds = %bb8, %bb6, %start
  %k.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %k.sroa.0.018, %bb6 ], [ %most, %bb8 ]
  ret i64 %k.sroa.0.0.lcssa

bb3:                                              ; preds = %start, %bb8
  %k.sroa.0.018 = phi i64 [ %_21.0, %bb8 ], [ 0, %start ]
  %_12.0 = add nuw nsw i64 %k.sroa.0.018, %i
  %_14 = icmp ult i64 %_12.0, %a.1
  br i1 %_14, label %bb5, label %panic1

panic1:                                           ; preds = %bb3
  %umax = call i64 @llvm.umax.i64(i64 %i, i64 %a.1)
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %umax, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_4adc45148fe922de5227b437787bbfaf) #3
  unreachable

bb5:                                              ; preds = %bb3
  %_18.0 = add nuw nsw i64 %k.sroa.0.018, %j
  %_20 = icmp ult i64 %_18.0, %b.1
  br i1 %_20, label %bb6, label %panic3

bb6:                                              ; preds = %bb5
  %0 = getelementptr inbounds nuw i8, ptr %a.0, i64 %_12.0
  %_9 = load i8, ptr %0, align 1, !noundef !3
  %1 = getelementptr inbounds nuw i8, ptr %b.0, i64 %_18.0
  %_15 = load i8, ptr %1, align 1, !noundef !3
  %_8 = icmp eq i8 %_9, %_15
  br i1 %_8, label %bb8, label %bb11

panic3:                                           ; preds = %bb5
  %umax26 = call i64 @llvm.umax.i64(i64 %j, i64 %b.1)
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %umax26, i64 noundef %b.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_c34334055fe41fc006af1558bd1818c2) #3
  unreachable

bb8:                                              ; preds = %bb6
  %_21.0 = add nuw i64 %k.sroa.0.018, 1
  %exitcond.not = icmp eq i64 %_21.0, %most
  br i1 %exitcond.not, label %bb11, label %bb3
}

; core::panicking::panic_bounds_check
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

declare i64 @llvm.umax.i64(i64, i64) #2

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

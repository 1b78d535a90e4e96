target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_a463e8258ffbcfb0764ca4df6ca4f7a2 = private unnamed_addr constant [26 x i8] c"gather-by-stored-index.rs\00", align 1
@alloc_713f9208f91d3b74d4044067ce564d81 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a463e8258ffbcfb0764ca4df6ca4f7a2, [16 x i8] c"\19\00\00\00\00\00\00\00\17\00\00\00\0F\00\00\00" }>, align 8
@alloc_f5e085ead0aeff8db7a773e508b8b9db = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a463e8258ffbcfb0764ca4df6ca4f7a2, [16 x i8] c"\19\00\00\00\00\00\00\00\0C\00\00\00\0F\00\00\00" }>, align 8

define void @take_palette(ptr noalias noundef nonnull writeonly align 4 captures(none) %out.0, i64 noundef range(i64 0, 2305843009213693952) %out.1, ptr noalias noundef nonnull readonly align 4 captures(none) %palette.0, i64 noundef range(i64 0, 2305843009213693952) %palette.1, ptr noalias noundef nonnull readonly align 1 captures(none) %picks.0, i64 noundef range(i64 0, -9223372036854775808) %picks.1) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %..i.i.i = tail call noundef i64 @llvm.umin.i64(i64 range(i64 0, -9223372036854775808) %picks.1, i64 %out.1)
  %_2.i5.not = icmp eq i64 %..i.i.i, 0
  br i1 %_2.i5.not, label %bb5, label %bb4

bb4:                                              ; preds = %start, %bb6
  %iter.sroa.8.06 = phi i64 [ %0, %bb6 ], [ 0, %start ]
  %_3.i1.i = getelementptr inbounds nuw i8, ptr %picks.0, i64 %iter.sroa.8.06
  %p = load i8, ptr %_3.i1.i, align 1, !noundef !3
  %_13 = zext i8 %p to i64
  %_15 = icmp samesign ugt i64 %palette.1, %_13
  br i1 %_15, label %bb6, label %panic

bb5:                                              ; preds = %bb6, %start
  ret void

bb6:                                              ; preds = %bb4
  %_3.i.i = getelementptr inbounds nuw i32, ptr %out.0, i64 %iter.sroa.8.06
  %0 = add nuw nsw i64 %iter.sroa.8.06, 1
  %1 = getelementptr inbounds nuw i32, ptr %palette.0, i64 %_13
  %_12 = load i32, ptr %1, align 4, !noundef !3
  store i32 %_12, ptr %_3.i.i, align 4
  %exitcond.not = icmp eq i64 %0, %..i.i.i
  br i1 %exitcond.not, label %bb5, label %bb4

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_13, i64 noundef %palette.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_713f9208f91d3b74d4044067ce564d81) #4
  unreachable
}

define void @take_words(ptr noalias noundef nonnull writeonly align 4 captures(none) %out.0, i64 noundef range(i64 0, 2305843009213693952) %out.1, ptr noalias noundef nonnull readonly align 4 captures(none) %values.0, i64 noundef range(i64 0, 2305843009213693952) %values.1, ptr noalias noundef nonnull readonly align 4 captures(none) %picks.0, i64 noundef range(i64 0, 2305843009213693952) %picks.1) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %..i.i.i = tail call noundef i64 @llvm.umin.i64(i64 range(i64 0, 2305843009213693952) %picks.1, i64 %out.1)
  %_2.i5.not = icmp eq i64 %..i.i.i, 0
  br i1 %_2.i5.not, label %bb5, label %bb4

bb4:                                              ; preds = %start, %bb6
  %iter.sroa.8.06 = phi i64 [ %0, %bb6 ], [ 0, %start ]
  %_3.i1.i = getelementptr inbounds nuw i32, ptr %picks.0, i64 %iter.sroa.8.06
  %p = load i32, ptr %_3.i1.i, align 4, !noundef !3
  %_13 = zext i32 %p to i64
  %_15 = icmp samesign ugt i64 %values.1, %_13
  br i1 %_15, label %bb6, label %panic

bb5:                                              ; preds = %bb6, %start
  ret void

bb6:                                              ; preds = %bb4
  %_3.i.i = getelementptr inbounds nuw i32, ptr %out.0, i64 %iter.sroa.8.06
  %0 = add nuw nsw i64 %iter.sroa.8.06, 1
  %1 = getelementptr inbounds nuw i32, ptr %values.0, i64 %_13
  %_12 = load i32, ptr %1, align 4, !noundef !3
  store i32 %_12, ptr %_3.i.i, align 4
  %exitcond.not = icmp eq i64 %0, %..i.i.i
  br i1 %exitcond.not, label %bb5, label %bb4

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_13, i64 noundef %values.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_f5e085ead0aeff8db7a773e508b8b9db) #4
  unreachable
}

declare i32 @rust_eh_personality(...) unnamed_addr #1

; core::panicking::panic_bounds_check
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

declare i64 @llvm.umin.i64(i64, i64) #3

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nonlazybind "target-cpu"="x86-64" }
attributes #2 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_04d60e04716146f2830a595a5d6135b8 = private unnamed_addr constant [20 x i8] c"index-only-falls.rs\00", align 1
@alloc_5c624c5bd2a14fe345b01aae35821e54 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_04d60e04716146f2830a595a5d6135b8, [16 x i8] c"\13\00\00\00\00\00\00\00\11\00\00\00 \00\00\00" }>, align 8

define void @walk_back(ptr noalias noundef nonnull writeonly align 4 captures(address) %trail.0, i64 noundef range(i64 0, 2305843009213693952) %trail.1, ptr noalias noundef nonnull readonly align 1 captures(none) %hops.0, i64 noundef range(i64 0, -9223372036854775808) %hops.1, i64 noundef %0) unnamed_addr #0 {
start:
  %_17.idx = shl nuw nsw i64 %trail.1, 2
  %_17 = getelementptr inbounds nuw i8, ptr %trail.0, i64 %_17.idx
  %_246 = icmp eq i64 %trail.1, 0
  br i1 %_246, label %bb3, label %bb4

bb4:                                              ; preds = %start, %bb2
  %at.sroa.0.08 = phi i64 [ %4, %bb2 ], [ %0, %start ]
  %iter.sroa.0.07 = phi ptr [ %_30, %bb2 ], [ %trail.0, %start ]
  %1 = trunc i64 %at.sroa.0.08 to i32
  store i32 %1, ptr %iter.sroa.0.07, align 4
  %_13 = icmp ult i64 %at.sroa.0.08, %hops.1
  br i1 %_13, label %bb2, label %panic

bb3:                                              ; preds = %bb2, %start
  ret void

bb2:                                              ; preds = %bb4
  %_30 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.07, i64 4
  %2 = getelementptr inbounds nuw i8, ptr %hops.0, i64 %at.sroa.0.08
  %_11 = load i8, ptr %2, align 1, !noundef !3
  %3 = and i8 %_11, 3
  %_9 = zext nneg i8 %3 to i64
  %4 = tail call i64 @llvm.usub.sat.i64(i64 %at.sroa.0.08, i64 %_9)
  %_24 = icmp eq ptr %_30, %_17
  br i1 %_24, label %bb3, label %bb4

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %at.sroa.0.08, i64 noundef %hops.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_5c624c5bd2a14fe345b01aae35821e54) #3
  unreachable
}

; core::panicking::panic_bounds_check
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

declare i64 @llvm.usub.sat.i64(i64, i64) #2

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_a3b3b66b37abcb4d2f961e6dd7ca5555 = private unnamed_addr constant [11 x i8] c"squares.rs\00", align 1
@alloc_c1f03a6a41d3a35c06b7373bd9104d5a = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a3b3b66b37abcb4d2f961e6dd7ca5555, [16 x i8] c"\0A\00\00\00\00\00\00\00\14\00\00\00\10\00\00\00" }>, align 8
@alloc_18dadc48f592268ccb57f1033d309a23 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a3b3b66b37abcb4d2f961e6dd7ca5555, [16 x i8] c"\0A\00\00\00\00\00\00\00\14\00\00\00\09\00\00\00" }>, align 8

define noundef i32 @squares(ptr noalias noundef nonnull readonly align 4 captures(address) %values.0, i64 noundef range(i64 0, 2305843009213693952) %values.1) unnamed_addr #0 {
start:
  %_13.idx = shl nuw nsw i64 %values.1, 2
  %_13 = getelementptr inbounds nuw i8, ptr %values.0, i64 %_13.idx
  %_205 = icmp eq i64 %values.1, 0
  br i1 %_205, label %bb4, label %bb5

bb5:                                              ; preds = %start, %bb3
  %sum.sroa.0.07 = phi i32 [ %_7.0, %bb3 ], [ 0, %start ]
  %iter.sroa.0.06 = phi ptr [ %_26, %bb3 ], [ %values.0, %start ]
  %_26 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.06, i64 4
  %value = load i32, ptr %iter.sroa.0.06, align 4, !noundef !3
  %0 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %value, i32 %value)
  %_6.1 = extractvalue { i32, i1 } %0, 1
  br i1 %_6.1, label %panic, label %bb2

bb4:                                              ; preds = %bb3, %start
  %sum.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %_7.0, %bb3 ]
  ret i32 %sum.sroa.0.0.lcssa

bb2:                                              ; preds = %bb5
  %_6.0 = extractvalue { i32, i1 } %0, 0
  %1 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %sum.sroa.0.07, i32 %_6.0)
  %_7.1 = extractvalue { i32, i1 } %1, 1
  br i1 %_7.1, label %panic1, label %bb3

panic:                                            ; preds = %bb5
; call core::panicking::panic_const::panic_const_mul_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_c1f03a6a41d3a35c06b7373bd9104d5a) #3
  unreachable

bb3:                                              ; preds = %bb2
  %_7.0 = extractvalue { i32, i1 } %1, 0
  %_20 = icmp eq ptr %_26, %_13
  br i1 %_20, label %bb4, label %bb5

panic1:                                           ; preds = %bb2
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_18dadc48f592268ccb57f1033d309a23) #3
  unreachable
}

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32) #1

; core::panicking::panic_const::panic_const_mul_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_mul_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #1

; core::panicking::panic_const::panic_const_add_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

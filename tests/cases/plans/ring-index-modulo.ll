target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_a535d7908f07b38fe382ed72153d387e = private unnamed_addr constant [21 x i8] c"ring-index-modulo.rs\00", align 1
@alloc_3b5c44a5532dcd45e553b46b0d07748e = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_a535d7908f07b38fe382ed72153d387e, [16 x i8] c"\14\00\00\00\00\00\00\00\0E\00\00\00\18\00\00\00" }>, align 8

define void @drain_ring(ptr noalias noundef nonnull writeonly align 1 captures(none) %out.0, i64 noundef range(i64 0, -9223372036854775808) %out.1, ptr noalias noundef nonnull readonly align 1 captures(none) %ring.0, i64 noundef range(i64 0, -9223372036854775808) %ring.1, i64 noundef %head) unnamed_addr #0 {
start:
  %_144.not = icmp eq i64 %out.1, 0
  br i1 %_144.not, label %bb6, label %bb5.lr.ph

bb5.lr.ph:                                        ; preds = %start
  %_11 = icmp eq i64 %ring.1, 0
  br i1 %_11, label %panic, label %bb5

bb6:                                              ; preds = %bb5, %start
  ret void

bb5:                                              ; preds = %bb5.lr.ph, %bb5
  %iter.sroa.0.05 = phi i64 [ %0, %bb5 ], [ 0, %bb5.lr.ph ]
  %0 = add nuw nsw i64 %iter.sroa.0.05, 1
  %_9 = add i64 %iter.sroa.0.05, %head
  %_8 = urem i64 %_9, %ring.1
  %1 = getelementptr inbounds nuw i8, ptr %ring.0, i64 %_8
  %_7 = load i8, ptr %1, align 1, !noundef !3
  %2 = getelementptr inbounds nuw i8, ptr %out.0, i64 %iter.sroa.0.05
  %3 = xor i8 %_7, -1
  store i8 %3, ptr %2, align 1
  %exitcond.not = icmp eq i64 %0, %out.1
  br i1 %exitcond.not, label %bb6, label %bb5

panic:                                            ; preds = %bb5.lr.ph
; call core::panicking::panic_const::panic_const_rem_by_zero
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const23panic_const_rem_by_zero(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_3b5c44a5532dcd45e553b46b0d07748e) #2
  unreachable
}

; core::panicking::panic_const::panic_const_rem_by_zero
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const23panic_const_rem_by_zero(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

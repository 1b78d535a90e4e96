target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_acc88537c861aecfb3c72a92313152fa = private unnamed_addr constant [25 x i8] c"words-at-byte-offsets.rs\00", align 1
@alloc_58d570d03c399e49cbdeeeb9c498bf26 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_acc88537c861aecfb3c72a92313152fa, [16 x i8] c"\18\00\00\00\00\00\00\00\0E\00\00\00<\00\00\00" }>, align 8

define noundef i32 @fold_words(ptr noalias noundef nonnull readonly align 1 captures(none) %bytes.0, i64 noundef range(i64 0, -9223372036854775808) %bytes.1) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %iter18 = lshr i64 %bytes.1, 2
  %_1414.not = icmp eq i64 %iter18, 0
  br i1 %_1414.not, label %bb6, label %bb5

bb6:                                              ; preds = %"_ZN4core6result19Result$LT$T$C$E$GT$6unwrap17h65f52b67cb14b570E.exit", %start
  %total.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %0, %"_ZN4core6result19Result$LT$T$C$E$GT$6unwrap17h65f52b67cb14b570E.exit" ]
  ret i32 %total.sroa.0.0.lcssa

bb5:                                              ; preds = %start, %"_ZN4core6result19Result$LT$T$C$E$GT$6unwrap17h65f52b67cb14b570E.exit"
  %total.sroa.0.017 = phi i32 [ %0, %"_ZN4core6result19Result$LT$T$C$E$GT$6unwrap17h65f52b67cb14b570E.exit" ], [ 0, %start ]
  %at.sroa.0.016 = phi i64 [ %_12.0, %"_ZN4core6result19Result$LT$T$C$E$GT$6unwrap17h65f52b67cb14b570E.exit" ], [ 0, %start ]
  %iter.sroa.0.015 = phi i64 [ %_15, %"_ZN4core6result19Result$LT$T$C$E$GT$6unwrap17h65f52b67cb14b570E.exit" ], [ 0, %start ]
  %_12.0 = add nuw nsw i64 %at.sroa.0.016, 4
  %exitcond = icmp eq i64 %iter.sroa.0.015, %iter18
  br i1 %exitcond, label %bb8, label %"_ZN4core6result19Result$LT$T$C$E$GT$6unwrap17h65f52b67cb14b570E.exit", !prof !3

bb8:                                              ; preds = %bb5
; call core::slice::index::slice_index_fail
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core5slice5index16slice_index_fail(i64 noundef %at.sroa.0.016, i64 noundef %_12.0, i64 noundef %bytes.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_58d570d03c399e49cbdeeeb9c498bf26) #3
  unreachable

"_ZN4core6result19Result$LT$T$C$E$GT$6unwrap17h65f52b67cb14b570E.exit": ; preds = %bb5
  %_15 = add nuw nsw i64 %iter.sroa.0.015, 1
  %_24 = getelementptr inbounds nuw i8, ptr %bytes.0, i64 %at.sroa.0.016
  %_28.sroa.0.0.copyload = load i32, ptr %_24, align 1
  %0 = add i32 %_28.sroa.0.0.copyload, %total.sroa.0.017
  %exitcond20.not = icmp eq i64 %_15, %iter18
  br i1 %exitcond20.not, label %bb6, label %bb5
}

declare i32 @rust_eh_personality(...) unnamed_addr #1

; core::slice::index::slice_index_fail
declare void @_RNvNtNtCsgEmfK2I1SDS_4core5slice5index16slice_index_fail(i64 noundef, i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nonlazybind "target-cpu"="x86-64" }
attributes #2 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{!"branch_weights", !"expected", i32 1, i32 2000}

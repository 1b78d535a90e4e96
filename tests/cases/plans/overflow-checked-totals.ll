target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_da062e82218204f0728dad457a87ad34 = private unnamed_addr constant [27 x i8] c"overflow-checked-totals.rs\00", align 1
@alloc_6cf798e230ec8f25a079a4374ffa6a39 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_da062e82218204f0728dad457a87ad34, [16 x i8] c"\1A\00\00\00\00\00\00\00\19\00\00\00(\00\00\00" }>, align 8
@alloc_ea9b59430655fe8c54405dd6c3fc43dd = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_da062e82218204f0728dad457a87ad34, [16 x i8] c"\1A\00\00\00\00\00\00\00\0E\00\00\00\19\00\00\00" }>, align 8
@alloc_feca86992c2e19164b0853b416b4b7ff = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_da062e82218204f0728dad457a87ad34, [16 x i8] c"\1A\00\00\00\00\00\00\00$\00\00\00\19\00\00\00" }>, align 8

define noundef i32 @count_above(ptr noalias noundef nonnull readonly align 4 captures(address) %samples.0, i64 noundef range(i64 0, 2305843009213693952) %samples.1, i32 noundef %limit) unnamed_addr #0 {
start:
  %_13.idx = shl nuw nsw i64 %samples.1, 2
  %_13 = getelementptr inbounds nuw i8, ptr %samples.0, i64 %_13.idx
  %_203 = icmp eq i64 %samples.1, 0
  br i1 %_203, label %bb5, label %bb6

bb6:                                              ; preds = %start, %bb4
  %count.sroa.0.05 = phi i32 [ %count.sroa.0.1, %bb4 ], [ 0, %start ]
  %iter.sroa.0.04 = phi ptr [ %_26, %bb4 ], [ %samples.0, %start ]
  %_26 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.04, i64 4
  %x = load i32, ptr %iter.sroa.0.04, align 4, !noundef !3
  %_6 = icmp sgt i32 %x, %limit
  br i1 %_6, label %bb2, label %bb4

bb5:                                              ; preds = %bb4, %start
  %count.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %count.sroa.0.1, %bb4 ]
  ret i32 %count.sroa.0.0.lcssa

bb4:                                              ; preds = %bb3, %bb6
  %count.sroa.0.1 = phi i32 [ %_7.0, %bb3 ], [ %count.sroa.0.05, %bb6 ]
  %_20 = icmp eq ptr %_26, %_13
  br i1 %_20, label %bb5, label %bb6

bb2:                                              ; preds = %bb6
  %_7.1 = icmp eq i32 %count.sroa.0.05, -1
  br i1 %_7.1, label %panic, label %bb3

bb3:                                              ; preds = %bb2
  %_7.0 = add nuw i32 %count.sroa.0.05, 1
  br label %bb4

panic:                                            ; preds = %bb2
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_6cf798e230ec8f25a079a4374ffa6a39) #2
  unreachable
}

define noundef i32 @total_of_halves(ptr noalias noundef nonnull readonly align 2 captures(address) %samples.0, i64 noundef range(i64 0, 4611686018427387904) %samples.1) unnamed_addr #0 {
start:
  %_12.idx = shl nuw nsw i64 %samples.1, 1
  %_12 = getelementptr inbounds nuw i8, ptr %samples.0, i64 %_12.idx
  %_193 = icmp eq i64 %samples.1, 0
  br i1 %_193, label %bb3, label %bb4

bb1:                                              ; preds = %bb4
  %_25 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.04, i64 2
  %_19 = icmp eq ptr %_25, %_12
  br i1 %_19, label %bb3, label %bb4

bb4:                                              ; preds = %start, %bb1
  %total.sroa.0.05 = phi i32 [ %_6.0, %bb1 ], [ 0, %start ]
  %iter.sroa.0.04 = phi ptr [ %_25, %bb1 ], [ %samples.0, %start ]
  %x = load i16, ptr %iter.sroa.0.04, align 2, !noundef !3
  %_5 = zext i16 %x to i32
  %_6.0 = add i32 %total.sroa.0.05, %_5
  %_6.1 = icmp ult i32 %_6.0, %total.sroa.0.05
  br i1 %_6.1, label %panic, label %bb1

bb3:                                              ; preds = %bb1, %start
  %total.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %_6.0, %bb1 ]
  ret i32 %total.sroa.0.0.lcssa

panic:                                            ; preds = %bb4
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_ea9b59430655fe8c54405dd6c3fc43dd) #2
  unreachable
}

define noundef i32 @total_of_words(ptr noalias noundef nonnull readonly align 4 captures(address) %samples.0, i64 noundef range(i64 0, 2305843009213693952) %samples.1) unnamed_addr #0 {
start:
  %_11.idx = shl nuw nsw i64 %samples.1, 2
  %_11 = getelementptr inbounds nuw i8, ptr %samples.0, i64 %_11.idx
  %_183 = icmp eq i64 %samples.1, 0
  br i1 %_183, label %bb3, label %bb4

bb1:                                              ; preds = %bb4
  %_24 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.04, i64 4
  %_18 = icmp eq ptr %_24, %_11
  br i1 %_18, label %bb3, label %bb4

bb4:                                              ; preds = %start, %bb1
  %total.sroa.0.05 = phi i32 [ %_5.0, %bb1 ], [ 0, %start ]
  %iter.sroa.0.04 = phi ptr [ %_24, %bb1 ], [ %samples.0, %start ]
  %x = load i32, ptr %iter.sroa.0.04, align 4, !noundef !3
  %_5.0 = add i32 %x, %total.sroa.0.05
  %_5.1 = icmp ult i32 %_5.0, %total.sroa.0.05
  br i1 %_5.1, label %panic, label %bb1

bb3:                                              ; preds = %bb1, %start
  %total.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %_5.0, %bb1 ]
  ret i32 %total.sroa.0.0.lcssa

panic:                                            ; preds = %bb4
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_feca86992c2e19164b0853b416b4b7ff) #2
  unreachable
}

; core::panicking::panic_const::panic_const_add_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #1

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

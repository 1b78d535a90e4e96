target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_330ab3c0fde4a963d4ea35dad506238a = private unnamed_addr constant [14 x i8] c"mismatches.rs\00", align 1
@alloc_1ebe7f0bd672c0c7b2d5a6cea00534ae = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_330ab3c0fde4a963d4ea35dad506238a, [16 x i8] c"\0D\00\00\00\00\00\00\00\15\00\00\00\15\00\00\00" }>, align 8
@alloc_01940b963d279a4f114def38a85823c1 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_330ab3c0fde4a963d4ea35dad506238a, [16 x i8] c"\0D\00\00\00\00\00\00\00\15\00\00\000\00\00\00" }>, align 8
@alloc_b1bcbbfeb8529938b00494087bd17fe2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_330ab3c0fde4a963d4ea35dad506238a, [16 x i8] c"\0D\00\00\00\00\00\00\00\15\00\00\00\09\00\00\00" }>, align 8

define void @mismatches(ptr noalias noundef nonnull readonly align 1 captures(address) %text.0, i64 noundef %text.1, ptr noalias noundef nonnull readonly align 4 captures(none) %wanted.0, i64 noundef range(i64 0, 2305843009213693952) %wanted.1, ptr noalias noundef nonnull align 1 captures(none) %seen.0, i64 noundef range(i64 0, -9223372036854775808) %seen.1, ptr noalias noundef nonnull writeonly align 1 captures(none) %misses.0, i64 noundef range(i64 0, -9223372036854775808) %misses.1) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_30 = getelementptr inbounds nuw i8, ptr %text.0, i64 %text.1
  %_6.i.i.not.i.i14 = icmp samesign eq i64 %text.1, 0
  br i1 %_6.i.i.not.i.i14, label %bb5, label %bb14.i.i.i

bb14.i.i.i:                                       ; preds = %start, %bb8
  %iter.sroa.0.016 = phi ptr [ %iter.sroa.0.127, %bb8 ], [ %text.0, %start ]
  %iter.sroa.10.015 = phi i64 [ %_9.0.i, %bb8 ], [ 0, %start ]
  %_16.i.i.i.i = getelementptr inbounds nuw i8, ptr %iter.sroa.0.016, i64 1
  %x.i.i.i = load i8, ptr %iter.sroa.0.016, align 1, !noalias !3, !noundef !10
  %_7.i.i.i = icmp sgt i8 %x.i.i.i, -1
  br i1 %_7.i.i.i, label %bb3.i.i.i, label %bb4.i.i.i

bb4.i.i.i:                                        ; preds = %bb14.i.i.i
  %_33.i.i.i = and i8 %x.i.i.i, 31
  %init.i.i.i = zext nneg i8 %_33.i.i.i to i32
  %_6.i10.i.i.i = icmp ne ptr %_16.i.i.i.i, %_30
  tail call void @llvm.assume(i1 %_6.i10.i.i.i)
  %_16.i12.i.i.i = getelementptr inbounds nuw i8, ptr %iter.sroa.0.016, i64 2
  %y.i.i.i = load i8, ptr %_16.i.i.i.i, align 1, !noalias !3, !noundef !10
  %_36.i.i.i = shl nuw nsw i32 %init.i.i.i, 6
  %_38.i.i.i = and i8 %y.i.i.i, 63
  %_37.i.i.i = zext nneg i8 %_38.i.i.i to i32
  %0 = or disjoint i32 %_36.i.i.i, %_37.i.i.i
  %_14.i.i.i = icmp samesign ugt i8 %x.i.i.i, -33
  br i1 %_14.i.i.i, label %bb6.i.i.i, label %bb4

bb3.i.i.i:                                        ; preds = %bb14.i.i.i
  %_8.i.i.i = zext nneg i8 %x.i.i.i to i32
  br label %bb4

bb6.i.i.i:                                        ; preds = %bb4.i.i.i
  %_6.i17.i.i.i = icmp ne ptr %_16.i12.i.i.i, %_30
  tail call void @llvm.assume(i1 %_6.i17.i.i.i)
  %_16.i19.i.i.i = getelementptr inbounds nuw i8, ptr %iter.sroa.0.016, i64 3
  %z.i.i.i = load i8, ptr %_16.i12.i.i.i, align 1, !noalias !3, !noundef !10
  %_41.i.i.i = shl nuw nsw i32 %_37.i.i.i, 6
  %_43.i.i.i = and i8 %z.i.i.i, 63
  %_42.i.i.i = zext nneg i8 %_43.i.i.i to i32
  %y_z.i.i.i = or disjoint i32 %_41.i.i.i, %_42.i.i.i
  %_21.i.i.i = shl nuw nsw i32 %init.i.i.i, 12
  %1 = or disjoint i32 %y_z.i.i.i, %_21.i.i.i
  %_22.i.i.i = icmp samesign ugt i8 %x.i.i.i, -17
  br i1 %_22.i.i.i, label %_RNvXNtNtCsgEmfK2I1SDS_4core3str4iterNtB2_5CharsNtNtNtNtB6_4iter6traits8iterator8Iterator4next.exit.i, label %bb4

_RNvXNtNtCsgEmfK2I1SDS_4core3str4iterNtB2_5CharsNtNtNtNtB6_4iter6traits8iterator8Iterator4next.exit.i: ; preds = %bb6.i.i.i
  %_6.i24.i.i.i = icmp ne ptr %_16.i19.i.i.i, %_30
  tail call void @llvm.assume(i1 %_6.i24.i.i.i)
  %_16.i26.i.i.i = getelementptr inbounds nuw i8, ptr %iter.sroa.0.016, i64 4
  %w.i.i.i = load i8, ptr %_16.i19.i.i.i, align 1, !noalias !3, !noundef !10
  %_27.i.i.i = shl nuw nsw i32 %init.i.i.i, 18
  %_26.i.i.i = and i32 %_27.i.i.i, 1835008
  %_46.i.i.i = shl nuw nsw i32 %y_z.i.i.i, 6
  %_48.i.i.i = and i8 %w.i.i.i, 63
  %_47.i.i.i = zext nneg i8 %_48.i.i.i to i32
  %_28.i.i.i = or disjoint i32 %_46.i.i.i, %_47.i.i.i
  %2 = or disjoint i32 %_28.i.i.i, %_26.i.i.i
  %.not.i = icmp eq i32 %2, 1114112
  br i1 %.not.i, label %bb5, label %bb4

bb4:                                              ; preds = %_RNvXNtNtCsgEmfK2I1SDS_4core3str4iterNtB2_5CharsNtNtNtNtB6_4iter6traits8iterator8Iterator4next.exit.i, %bb4.i.i.i, %bb6.i.i.i, %bb3.i.i.i
  %spec.select.i5.i28 = phi i32 [ %_8.i.i.i, %bb3.i.i.i ], [ %0, %bb4.i.i.i ], [ %1, %bb6.i.i.i ], [ %2, %_RNvXNtNtCsgEmfK2I1SDS_4core3str4iterNtB2_5CharsNtNtNtNtB6_4iter6traits8iterator8Iterator4next.exit.i ]
  %iter.sroa.0.127 = phi ptr [ %_16.i.i.i.i, %bb3.i.i.i ], [ %_16.i12.i.i.i, %bb4.i.i.i ], [ %_16.i19.i.i.i, %bb6.i.i.i ], [ %_16.i26.i.i.i, %_RNvXNtNtCsgEmfK2I1SDS_4core3str4iterNtB2_5CharsNtNtNtNtB6_4iter6traits8iterator8Iterator4next.exit.i ]
  %_9.0.i = add nuw nsw i64 %iter.sroa.10.015, 1
  %exitcond.not = icmp eq i64 %iter.sroa.10.015, %seen.1
  br i1 %exitcond.not, label %panic, label %bb6

bb5:                                              ; preds = %_RNvXNtNtCsgEmfK2I1SDS_4core3str4iterNtB2_5CharsNtNtNtNtB6_4iter6traits8iterator8Iterator4next.exit.i, %bb8, %start
  ret void

bb6:                                              ; preds = %bb4
  %3 = getelementptr inbounds nuw i8, ptr %seen.0, i64 %iter.sroa.10.015
  %exitcond21.not = icmp eq i64 %iter.sroa.10.015, %wanted.1
  br i1 %exitcond21.not, label %panic1, label %bb7

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %seen.1, i64 noundef %seen.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_1ebe7f0bd672c0c7b2d5a6cea00534ae) #4
  unreachable

bb7:                                              ; preds = %bb6
  %exitcond22.not = icmp eq i64 %iter.sroa.10.015, %misses.1
  br i1 %exitcond22.not, label %panic2, label %bb8

panic1:                                           ; preds = %bb6
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %wanted.1, i64 noundef %wanted.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_01940b963d279a4f114def38a85823c1) #4
  unreachable

bb8:                                              ; preds = %bb7
  %_14 = load i8, ptr %3, align 1, !noundef !10
  %4 = getelementptr inbounds nuw i32, ptr %wanted.0, i64 %iter.sroa.10.015
  %_19 = load i32, ptr %4, align 4, !range !11, !noundef !10
  %_18 = icmp ne i32 %spec.select.i5.i28, %_19
  %_17 = zext i1 %_18 to i8
  %_13 = add i8 %_14, %_17
  %5 = getelementptr inbounds nuw i8, ptr %misses.0, i64 %iter.sroa.10.015
  store i8 %_13, ptr %5, align 1
  %6 = icmp samesign ult i32 %spec.select.i5.i28, 1114112
  tail call void @llvm.assume(i1 %6)
  %7 = trunc i32 %spec.select.i5.i28 to i8
  store i8 %7, ptr %3, align 1
  %_6.i.i.not.i.i = icmp eq ptr %iter.sroa.0.127, %_30
  br i1 %_6.i.i.not.i.i, label %bb5, label %bb14.i.i.i

panic2:                                           ; preds = %bb7
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %misses.1, i64 noundef %misses.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_b1bcbbfeb8529938b00494087bd17fe2) #4
  unreachable
}

declare void @llvm.assume(i1 noundef) #1

declare i32 @rust_eh_personality(...) unnamed_addr #2

; core::panicking::panic_bounds_check
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #2 = { nonlazybind "target-cpu"="x86-64" }
attributes #3 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{!4, !6, !8}
!4 = distinct !{!4, !5, !"_ZN4core3str11validations15next_code_point17hf1a56d9bc48ee3a4E: %bytes"}
!5 = distinct !{!5, !"_ZN4core3str11validations15next_code_point17hf1a56d9bc48ee3a4E"}
!6 = distinct !{!6, !7, !"_RNvXNtNtCsgEmfK2I1SDS_4core3str4iterNtB2_5CharsNtNtNtNtB6_4iter6traits8iterator8Iterator4next: %self"}
!7 = distinct !{!7, !"_RNvXNtNtCsgEmfK2I1SDS_4core3str4iterNtB2_5CharsNtNtNtNtB6_4iter6traits8iterator8Iterator4next"}
!8 = distinct !{!8, !9, !"_ZN110_$LT$core..iter..adapters..enumerate..Enumerate$LT$I$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h43d5e78320e328fdE: %self"}
!9 = distinct !{!9, !"_ZN110_$LT$core..iter..adapters..enumerate..Enumerate$LT$I$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h43d5e78320e328fdE"}
!10 = !{}
!11 = !{i32 0, i32 1114112}

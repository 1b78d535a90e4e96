target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%"alloc::vec::Vec<u16>" = type { %"alloc::raw_vec::RawVec<u16>", i64 }
%"alloc::raw_vec::RawVec<u16>" = type { %"alloc::raw_vec::RawVecInner", %"core::marker::PhantomData<u16>" }
%"alloc::raw_vec::RawVecInner" = type { i64, ptr, %"alloc::alloc::Global" }
%"alloc::alloc::Global" = type {}
%"core::marker::PhantomData<u16>" = type {}

@alloc_20dcd94faa190c30cea4270bf6cf97d1 = private unnamed_addr constant [19 x i8] c"nested-vec-rows.rs\00", align 1
@alloc_d417c79f08af750536197aec98d357ee = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_20dcd94faa190c30cea4270bf6cf97d1, [16 x i8] c"\12\00\00\00\00\00\00\00\12\00\00\00\1D\00\00\00" }>, align 8
@alloc_276bedba2774e9a320364d23561766a4 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_20dcd94faa190c30cea4270bf6cf97d1, [16 x i8] c"\12\00\00\00\00\00\00\00\12\00\00\00 \00\00\00" }>, align 8
@alloc_ba1e9b5fe3dccba0d175876027875219 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_20dcd94faa190c30cea4270bf6cf97d1, [16 x i8] c"\12\00\00\00\00\00\00\00\12\00\00\00'\00\00\00" }>, align 8
@alloc_d4e6dd3f444a40ab91f14ca181c283ef = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_20dcd94faa190c30cea4270bf6cf97d1, [16 x i8] c"\12\00\00\00\00\00\00\00\12\00\00\00*\00\00\00" }>, align 8
@alloc_1efeaa77c1ea14fa6d10bed9b3f07267 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_20dcd94faa190c30cea4270bf6cf97d1, [16 x i8] c"\12\00\00\00\00\00\00\00\12\00\00\00\12\00\00\00" }>, align 8
@alloc_17d18b55c3da74268d72e147639917fe = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_20dcd94faa190c30cea4270bf6cf97d1, [16 x i8] c"\12\00\00\00\00\00\00\00\12\00\00\00\15\00\00\00" }>, align 8

define void @nested_product(ptr noalias noundef readonly align 8 captures(none) dereferenceable(24) %c, ptr noalias noundef readonly align 8 captures(none) dereferenceable(24) %a, ptr noalias noundef readonly align 8 captures(none) dereferenceable(24) %b, i64 noundef %n) unnamed_addr #0 {
start:
  %_20165.not = icmp eq i64 %n, 0
  br i1 %_20165.not, label %bb5, label %bb4.lr.ph

bb4.lr.ph:                                        ; preds = %start
  %0 = getelementptr inbounds nuw i8, ptr %a, i64 16
  %_34 = load i64, ptr %0, align 8, !noundef !3
  %1 = getelementptr inbounds nuw i8, ptr %a, i64 8
  %_35 = load ptr, ptr %1, align 8, !nonnull !3
  %2 = getelementptr inbounds nuw i8, ptr %b, i64 16
  %_44 = load i64, ptr %2, align 8
  %_44.fr = freeze i64 %_44
  %3 = getelementptr inbounds nuw i8, ptr %b, i64 8
  %_45 = load ptr, ptr %3, align 8, !nonnull !3
  %4 = getelementptr inbounds nuw i8, ptr %c, i64 16
  %_55 = load i64, ptr %4, align 8
  %5 = getelementptr inbounds nuw i8, ptr %c, i64 8
  %_56 = load ptr, ptr %5, align 8, !nonnull !3
  br label %bb4

bb5:                                              ; preds = %bb1.loopexit.split.us, %start
  ret void

bb4:                                              ; preds = %bb4.lr.ph, %bb1.loopexit.split.us
  %iter.sroa.0.0166 = phi i64 [ 0, %bb4.lr.ph ], [ %6, %bb1.loopexit.split.us ]
  %6 = add nuw i64 %iter.sroa.0.0166, 1
  %_14 = getelementptr inbounds nuw %"alloc::vec::Vec<u16>", ptr %_35, i64 %iter.sroa.0.0166
  %7 = getelementptr inbounds nuw i8, ptr %_14, i64 16
  %8 = getelementptr inbounds nuw i8, ptr %_14, i64 8
  %_19 = getelementptr inbounds nuw %"alloc::vec::Vec<u16>", ptr %_56, i64 %iter.sroa.0.0166
  %9 = getelementptr inbounds nuw i8, ptr %_19, i64 16
  %10 = getelementptr inbounds nuw i8, ptr %_19, i64 8
  %exitcond194.not = icmp eq i64 %iter.sroa.0.0166, %_34
  br i1 %exitcond194.not, label %panic, label %bb4.split

bb4.split:                                        ; preds = %bb4
  %_57 = icmp ult i64 %iter.sroa.0.0166, %_55
  %_57.fr = freeze i1 %_57
  br i1 %_57.fr, label %bb6.us, label %bb6

bb6.us:                                           ; preds = %bb4.split, %bb2.loopexit.split.us.split.us.us
  %iter1.sroa.0.0121.us = phi i64 [ %11, %bb2.loopexit.split.us.split.us.us ], [ 0, %bb4.split ]
  %11 = add nuw i64 %iter1.sroa.0.0121.us, 1
  %_17.us = getelementptr inbounds nuw %"alloc::vec::Vec<u16>", ptr %_45, i64 %iter1.sroa.0.0121.us
  %12 = getelementptr inbounds nuw i8, ptr %_17.us, i64 16
  %13 = getelementptr inbounds nuw i8, ptr %_17.us, i64 8
  %exitcond192.not = icmp eq i64 %iter1.sroa.0.0121.us, %_44.fr
  br i1 %exitcond192.not, label %bb8, label %bb8.us.us.us

bb8.us.us.us:                                     ; preds = %bb6.us, %bb15.us.us.us
  %iter2.sroa.0.044.us.us.us = phi i64 [ %14, %bb15.us.us.us ], [ 0, %bb6.us ]
  %14 = add nuw i64 %iter2.sroa.0.044.us.us.us, 1
  %_39.us.us.us = load i64, ptr %7, align 8, !noundef !3
  %_41.us.us.us = icmp ult i64 %iter1.sroa.0.0121.us, %_39.us.us.us
  br i1 %_41.us.us.us, label %bb11.us.us.us, label %panic3

bb11.us.us.us:                                    ; preds = %bb8.us.us.us
  %_49.us.us.us = load i64, ptr %12, align 8, !noundef !3
  %_51.us.us.us = icmp ult i64 %iter2.sroa.0.044.us.us.us, %_49.us.us.us
  br i1 %_51.us.us.us, label %bb13.us.us.us, label %panic5

bb13.us.us.us:                                    ; preds = %bb11.us.us.us
  %_61.us.us.us = load i64, ptr %9, align 8, !noundef !3
  %_63.us.us.us = icmp ult i64 %iter2.sroa.0.044.us.us.us, %_61.us.us.us
  br i1 %_63.us.us.us, label %bb15.us.us.us, label %panic7

bb15.us.us.us:                                    ; preds = %bb13.us.us.us
  %_50.us.us.us = load ptr, ptr %13, align 8, !nonnull !3, !noundef !3
  %_16.us.us.us = getelementptr inbounds nuw i16, ptr %_50.us.us.us, i64 %iter2.sroa.0.044.us.us.us
  %_15.us.us.us = load i16, ptr %_16.us.us.us, align 2, !noundef !3
  %_40.us.us.us = load ptr, ptr %8, align 8, !nonnull !3, !noundef !3
  %_13.us.us.us = getelementptr inbounds nuw i16, ptr %_40.us.us.us, i64 %iter1.sroa.0.0121.us
  %_12.us.us.us = load i16, ptr %_13.us.us.us, align 2, !noundef !3
  %_11.us.us.us = mul i16 %_15.us.us.us, %_12.us.us.us
  %_62.us.us.us = load ptr, ptr %10, align 8, !nonnull !3, !noundef !3
  %_18.us.us.us = getelementptr inbounds nuw i16, ptr %_62.us.us.us, i64 %iter2.sroa.0.044.us.us.us
  %15 = load i16, ptr %_18.us.us.us, align 2, !noundef !3
  %16 = add i16 %15, %_11.us.us.us
  store i16 %16, ptr %_18.us.us.us, align 2
  %exitcond.not = icmp eq i64 %14, %n
  br i1 %exitcond.not, label %bb2.loopexit.split.us.split.us.us, label %bb8.us.us.us

bb2.loopexit.split.us.split.us.us:                ; preds = %bb15.us.us.us
  %exitcond193.not = icmp eq i64 %11, %n
  br i1 %exitcond193.not, label %bb1.loopexit.split.us, label %bb6.us

bb1.loopexit.split.us:                            ; preds = %bb2.loopexit.split.us.split.us.us
  %exitcond195.not = icmp eq i64 %6, %n
  br i1 %exitcond195.not, label %bb5, label %bb4

bb6:                                              ; preds = %bb4.split
  %_46.not = icmp eq i64 %_44.fr, 0
  %17 = getelementptr inbounds nuw i8, ptr %_45, i64 16
  br i1 %_46.not, label %bb8, label %bb8.us

bb8.us:                                           ; preds = %bb6
  %_39.us = load i64, ptr %7, align 8, !noundef !3
  %_41.us.not = icmp eq i64 %_39.us, 0
  br i1 %_41.us.not, label %panic3, label %bb11.us

bb11.us:                                          ; preds = %bb8.us
  %_49.us = load i64, ptr %17, align 8, !noundef !3
  %_51.us.not = icmp eq i64 %_49.us, 0
  br i1 %_51.us.not, label %panic5, label %bb13.us

bb13.us:                                          ; preds = %bb11.us
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %iter.sroa.0.0166, i64 noundef %_55, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_1efeaa77c1ea14fa6d10bed9b3f07267) #2
  unreachable

bb8:                                              ; preds = %bb6.us, %bb6
  %_39 = load i64, ptr %7, align 8, !noundef !3
  %_41 = icmp ult i64 %_44.fr, %_39
  br i1 %_41, label %bb11, label %panic3

panic:                                            ; preds = %bb4
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_34, i64 noundef %_34, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_d417c79f08af750536197aec98d357ee) #2
  unreachable

bb11:                                             ; preds = %bb8
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_44.fr, i64 noundef %_44.fr, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_ba1e9b5fe3dccba0d175876027875219) #2
  unreachable

panic3:                                           ; preds = %bb8.us.us.us, %bb8, %bb8.us
  %.us-phi = phi i64 [ 0, %bb8.us ], [ %_44.fr, %bb8 ], [ %iter1.sroa.0.0121.us, %bb8.us.us.us ]
  %.us-phi45 = phi i64 [ 0, %bb8.us ], [ %_39, %bb8 ], [ %_39.us.us.us, %bb8.us.us.us ]
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %.us-phi, i64 noundef %.us-phi45, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_276bedba2774e9a320364d23561766a4) #2
  unreachable

panic5:                                           ; preds = %bb11.us.us.us, %bb11.us
  %.us-phi77 = phi i64 [ 0, %bb11.us ], [ %_49.us.us.us, %bb11.us.us.us ]
  %.us-phi78 = phi i64 [ 0, %bb11.us ], [ %iter2.sroa.0.044.us.us.us, %bb11.us.us.us ]
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %.us-phi78, i64 noundef %.us-phi77, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_d4e6dd3f444a40ab91f14ca181c283ef) #2
  unreachable

panic7:                                           ; preds = %bb13.us.us.us
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %iter2.sroa.0.044.us.us.us, i64 noundef %_61.us.us.us, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_17d18b55c3da74268d72e147639917fe) #2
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

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; alloc::raw_vec::RawVec<T,A>::grow_one
define void @"_ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h8b50388a8eaf53d3E"(ptr noalias noundef align 8 captures(none) dereferenceable(16) %self) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %self3.i = alloca [24 x i8], align 8
  %self1 = load i64, ptr %self, align 8, !range !3, !noundef !4
  tail call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %v16.i = shl nuw i64 %self1, 1
  %0 = tail call i64 @llvm.umax.i64(i64 %v16.i, i64 4)
  call void @llvm.lifetime.start.p0(ptr nonnull %self3.i), !noalias !5
  %1 = getelementptr inbounds nuw i8, ptr %self, i64 8
  %self.val15.i = load ptr, ptr %1, align 8, !alias.scope !5
; call alloc::raw_vec::RawVecInner<A>::finish_grow
  call fastcc void @"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$11finish_grow17h2fb48e0c97d4fb38E"(ptr noalias noundef align 8 captures(none) dereferenceable(24) %self3.i, i64 %self1, ptr %self.val15.i, i64 noundef %0) #11
  %_37.i = load i64, ptr %self3.i, align 8, !range !8, !noalias !5, !noundef !4
  %2 = trunc nuw i64 %_37.i to i1
  %3 = getelementptr inbounds nuw i8, ptr %self3.i, i64 8
  br i1 %2, label %bb18.i, label %bb3

bb18.i:                                           ; preds = %start
  %e.0.i = load i64, ptr %3, align 8, !range !9, !noalias !5, !noundef !4
  %4 = getelementptr inbounds nuw i8, ptr %self3.i, i64 16
  %e.1.i = load i64, ptr %4, align 8, !noalias !5
  call void @llvm.lifetime.end.p0(ptr nonnull %self3.i), !noalias !5
; call alloc::raw_vec::handle_error
  tail call void @_RNvNtCslNYArtu3iFV_5alloc7raw_vec12handle_error(i64 noundef %e.0.i, i64 %e.1.i) #12
  unreachable

bb3:                                              ; preds = %start
  %v.0.i = load ptr, ptr %3, align 8, !noalias !5, !nonnull !4, !noundef !4
  call void @llvm.lifetime.end.p0(ptr nonnull %self3.i), !noalias !5
  store ptr %v.0.i, ptr %1, align 8, !alias.scope !5
  %5 = icmp sgt i64 %0, -1
  tail call void @llvm.assume(i1 %5)
  store i64 %0, ptr %self, align 8, !alias.scope !5
  ret void
}

; alloc::raw_vec::RawVecInner<A>::finish_grow
define internal fastcc void @"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$11finish_grow17h2fb48e0c97d4fb38E"(ptr dead_on_unwind noalias noundef nonnull writable writeonly align 8 captures(none) dereferenceable(24) initializes((0, 8)) %_0, i64 %self.0.val, ptr %self.8.val, i64 noundef %cap) unnamed_addr #1 {
start:
  %_33.0 = shl i64 %cap, 2
  %_33.1 = icmp ult i64 %cap, 4611686018427387904
  %_38 = icmp ult i64 %_33.0, 9223372036854775805
  %or.cond = and i1 %_33.1, %_38
  br i1 %or.cond, label %bb15, label %bb11, !prof !10

bb15:                                             ; preds = %start
  %0 = icmp eq i64 %self.0.val, 0
  br i1 %0, label %bb5, label %bb3

bb3:                                              ; preds = %bb15
  %alloc_size.i = shl nuw i64 %self.0.val, 2
  %1 = icmp ne ptr %self.8.val, null
  tail call void @llvm.assume(i1 %1)
  %cond.i.i = icmp uge i64 %_33.0, %alloc_size.i
  tail call void @llvm.assume(i1 %cond.i.i)
; call __rustc::__rust_realloc
  %raw_ptr.i.i = tail call noundef align 4 ptr @_RNvCsfLfy6EI15iL_7___rustc14___rust_realloc(ptr noundef nonnull %self.8.val, i64 noundef %alloc_size.i, i64 noundef 4, i64 noundef range(i64 0, 9223372036854775805) %_33.0) #11
  br label %bb7

bb5:                                              ; preds = %bb15
  %2 = icmp eq i64 %_33.0, 0
  br i1 %2, label %bb9, label %bb4.i.i

bb4.i.i:                                          ; preds = %bb5
; call __rustc::__rust_no_alloc_shim_is_unstable_v2
  tail call void @_RNvCsfLfy6EI15iL_7___rustc35___rust_no_alloc_shim_is_unstable_v2() #11
; call __rustc::__rust_alloc
  %3 = tail call noundef align 4 ptr @_RNvCsfLfy6EI15iL_7___rustc12___rust_alloc(i64 noundef range(i64 0, 9223372036854775805) %_33.0, i64 noundef 4) #11
  br label %bb7

bb7:                                              ; preds = %bb4.i.i, %bb3
  %raw_ptr.i.i.pn = phi ptr [ %raw_ptr.i.i, %bb3 ], [ %3, %bb4.i.i ]
  %4 = icmp eq ptr %raw_ptr.i.i.pn, null
  br i1 %4, label %bb8, label %bb9

bb8:                                              ; preds = %bb7
  %5 = getelementptr inbounds nuw i8, ptr %_0, i64 8
  store i64 4, ptr %5, align 8
  br label %bb11

bb9:                                              ; preds = %bb5, %bb7
  %raw_ptr.i.i.pn8 = phi ptr [ %raw_ptr.i.i.pn, %bb7 ], [ inttoptr (i64 4 to ptr), %bb5 ]
  %6 = getelementptr inbounds nuw i8, ptr %_0, i64 8
  store ptr %raw_ptr.i.i.pn8, ptr %6, align 8
  br label %bb11

bb11:                                             ; preds = %start, %bb9, %bb8
  %.sink9 = phi i64 [ 16, %bb9 ], [ 16, %bb8 ], [ 8, %start ]
  %_33.0.sink = phi i64 [ %_33.0, %bb9 ], [ %_33.0, %bb8 ], [ 0, %start ]
  %storemerge8 = phi i64 [ 0, %bb9 ], [ 1, %bb8 ], [ 1, %start ]
  %7 = getelementptr inbounds nuw i8, ptr %_0, i64 %.sink9
  store i64 %_33.0.sink, ptr %7, align 8
  store i64 %storemerge8, ptr %_0, align 8
  ret void
}

; alloc::raw_vec::RawVecInner<A>::reserve::do_reserve_and_handle
define internal fastcc void @"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$7reserve21do_reserve_and_handle17h02ddc3ac06b29ab3E"(ptr noalias noundef nonnull align 8 captures(none) dereferenceable(16) %slf, i64 noundef %len, i64 noundef range(i64 0, 2305843009213693952) %additional) unnamed_addr #1 personality ptr @rust_eh_personality {
start:
  %self3.i = alloca [24 x i8], align 8
  tail call void @llvm.experimental.noalias.scope.decl(metadata !11)
  %_25.0.i = add i64 %additional, %len
  %_25.1.i = icmp ult i64 %_25.0.i, %len
  br i1 %_25.1.i, label %bb2, label %bb9.i

bb9.i:                                            ; preds = %start
  %self5.i = load i64, ptr %slf, align 8, !range !3, !alias.scope !11, !noundef !4
  %v16.i = shl nuw i64 %self5.i, 1
  %..i.i = tail call noundef i64 @llvm.umax.i64(i64 %_25.0.i, i64 range(i64 0, -1) %v16.i)
  %..i16.i = tail call noundef i64 @llvm.umax.i64(i64 %..i.i, i64 4)
  call void @llvm.lifetime.start.p0(ptr nonnull %self3.i), !noalias !11
  %0 = getelementptr inbounds nuw i8, ptr %slf, i64 8
  %self.val15.i = load ptr, ptr %0, align 8, !alias.scope !11
; call alloc::raw_vec::RawVecInner<A>::finish_grow
  call fastcc void @"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$11finish_grow17h2fb48e0c97d4fb38E"(ptr noalias noundef align 8 captures(none) dereferenceable(24) %self3.i, i64 %self5.i, ptr %self.val15.i, i64 noundef %..i16.i) #11
  %_37.i = load i64, ptr %self3.i, align 8, !range !8, !noalias !11, !noundef !4
  %1 = trunc nuw i64 %_37.i to i1
  %2 = getelementptr inbounds nuw i8, ptr %self3.i, i64 8
  br i1 %1, label %bb18.i, label %bb3

bb18.i:                                           ; preds = %bb9.i
  %e.0.i = load i64, ptr %2, align 8, !range !9, !noalias !11, !noundef !4
  %3 = getelementptr inbounds nuw i8, ptr %self3.i, i64 16
  %e.1.i = load i64, ptr %3, align 8, !noalias !11
  call void @llvm.lifetime.end.p0(ptr nonnull %self3.i), !noalias !11
  br label %bb2

bb2:                                              ; preds = %bb18.i, %start
  %_0.sroa.5.0.i.ph = phi i64 [ undef, %start ], [ %e.1.i, %bb18.i ]
  %_0.sroa.0.0.i.ph = phi i64 [ 0, %start ], [ %e.0.i, %bb18.i ]
; call alloc::raw_vec::handle_error
  tail call void @_RNvNtCslNYArtu3iFV_5alloc7raw_vec12handle_error(i64 noundef %_0.sroa.0.0.i.ph, i64 %_0.sroa.5.0.i.ph) #12
  unreachable

bb3:                                              ; preds = %bb9.i
  %v.0.i = load ptr, ptr %2, align 8, !noalias !11, !nonnull !4, !noundef !4
  call void @llvm.lifetime.end.p0(ptr nonnull %self3.i), !noalias !11
  store ptr %v.0.i, ptr %0, align 8, !alias.scope !11
  %4 = icmp sgt i64 %..i16.i, -1
  tail call void @llvm.assume(i1 %4)
  store i64 %..i16.i, ptr %slf, align 8, !alias.scope !11
  ret void
}

define void @push_scaled(ptr noalias noundef align 8 captures(none) dereferenceable(24) %to, ptr noalias noundef nonnull readonly align 4 captures(address) %from.0, i64 noundef range(i64 0, 2305843009213693952) %from.1) unnamed_addr #2 personality ptr @rust_eh_personality {
start:
  %0 = getelementptr inbounds nuw i8, ptr %to, i64 16
  %len.i = load i64, ptr %0, align 8, !alias.scope !14, !noundef !4
  %self2.i = load i64, ptr %to, align 8, !range !3, !alias.scope !14, !noundef !4
  %_9.i = sub i64 %self2.i, %len.i
  %_7.i = icmp ugt i64 %from.1, %_9.i
  br i1 %_7.i, label %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E.exit.thread", label %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E.exit", !prof !17

"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E.exit.thread": ; preds = %start
; call alloc::raw_vec::RawVecInner<A>::reserve::do_reserve_and_handle
  tail call fastcc void @"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$7reserve21do_reserve_and_handle17h02ddc3ac06b29ab3E"(ptr noalias noundef nonnull align 8 dereferenceable(24) %to, i64 noundef %len.i, i64 noundef range(i64 0, 2305843009213693952) %from.1) #11
  br label %bb4.lr.ph

"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E.exit": ; preds = %start
  %_203 = icmp eq i64 %from.1, 0
  br i1 %_203, label %bb3, label %bb4.lr.ph

bb4.lr.ph:                                        ; preds = %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E.exit.thread", %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E.exit"
  %_13.idx6.pn = shl nuw nsw i64 %from.1, 2
  %_139 = getelementptr inbounds nuw i8, ptr %from.0, i64 %_13.idx6.pn
  %1 = getelementptr inbounds nuw i8, ptr %to, i64 8
  %len.i1.pre = load i64, ptr %0, align 8, !alias.scope !18
  br label %bb4

bb4:                                              ; preds = %bb4.lr.ph, %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E.exit"
  %len.i1 = phi i64 [ %len.i1.pre, %bb4.lr.ph ], [ %2, %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E.exit" ]
  %iter.sroa.0.04 = phi ptr [ %from.0, %bb4.lr.ph ], [ %_26, %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E.exit" ]
  %_26 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.04, i64 4
  %x = load i32, ptr %iter.sroa.0.04, align 4, !noundef !4
  %_8 = shl i32 %x, 2
  tail call void @llvm.experimental.noalias.scope.decl(metadata !18)
  %self1.i = load i64, ptr %to, align 8, !range !3, !alias.scope !18, !noundef !4
  %_4.i = icmp eq i64 %len.i1, %self1.i
  br i1 %_4.i, label %bb1.i2, label %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E.exit"

bb1.i2:                                           ; preds = %bb4
; call alloc::raw_vec::RawVec<T,A>::grow_one
  tail call void @"_ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h8b50388a8eaf53d3E"(ptr noalias noundef nonnull align 8 dereferenceable(24) %to) #13
  br label %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E.exit"

"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E.exit": ; preds = %bb4, %bb1.i2
  %_14.i = load ptr, ptr %1, align 8, !alias.scope !18, !nonnull !4, !noundef !4
  %end.i = getelementptr inbounds nuw i32, ptr %_14.i, i64 %len.i1
  store i32 %_8, ptr %end.i, align 4, !noalias !18
  %2 = add i64 %len.i1, 1
  store i64 %2, ptr %0, align 8, !alias.scope !18
  %_20 = icmp eq ptr %_26, %_139
  br i1 %_20, label %bb3, label %bb4

bb3:                                              ; preds = %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E.exit", %"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E.exit"
  ret void
}

declare void @llvm.assume(i1 noundef) #3

declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

declare void @llvm.lifetime.end.p0(ptr captures(none)) #4

; __rustc::__rust_realloc
declare noalias noundef ptr @_RNvCsfLfy6EI15iL_7___rustc14___rust_realloc(ptr allocptr noundef, i64 noundef, i64 allocalign noundef range(i64 1, -9223372036854775807), i64 noundef) unnamed_addr #5

; __rustc::__rust_no_alloc_shim_is_unstable_v2
declare void @_RNvCsfLfy6EI15iL_7___rustc35___rust_no_alloc_shim_is_unstable_v2() unnamed_addr #2

; __rustc::__rust_alloc
declare noalias noundef ptr @_RNvCsfLfy6EI15iL_7___rustc12___rust_alloc(i64 noundef, i64 allocalign noundef range(i64 1, -9223372036854775807)) unnamed_addr #6

declare i32 @rust_eh_personality(...) unnamed_addr #7

; alloc::raw_vec::handle_error
declare void @_RNvNtCslNYArtu3iFV_5alloc7raw_vec12handle_error(i64 noundef range(i64 0, -9223372036854775807), i64) unnamed_addr #8

declare void @llvm.experimental.noalias.scope.decl(metadata) #9

declare i64 @llvm.umax.i64(i64, i64) #10

attributes #0 = { cold noinline nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { cold nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nounwind nonlazybind allockind("realloc,aligned") allocsize(3) uwtable "alloc-family"="__rust_alloc" "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #6 = { nounwind nonlazybind allockind("alloc,uninitialized,aligned") allocsize(0) uwtable "alloc-family"="__rust_alloc" "alloc-variant-zeroed"="_RNvCsfLfy6EI15iL_7___rustc19___rust_alloc_zeroed" "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #7 = { nonlazybind "target-cpu"="x86-64" }
attributes #8 = { cold minsize noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #9 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #10 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #11 = { nounwind }
attributes #12 = { noreturn nounwind }
attributes #13 = { noinline nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{i64 0, i64 -9223372036854775808}
!4 = !{}
!5 = !{!6}
!6 = distinct !{!6, !7, !"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$14grow_amortized17h57df0b6337bbe177E: %self"}
!7 = distinct !{!7, !"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$14grow_amortized17h57df0b6337bbe177E"}
!8 = !{i64 0, i64 2}
!9 = !{i64 0, i64 -9223372036854775807}
!10 = !{!"branch_weights", i32 2000, i32 2002}
!11 = !{!12}
!12 = distinct !{!12, !13, !"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$14grow_amortized17h57df0b6337bbe177E: %self"}
!13 = distinct !{!13, !"_ZN5alloc7raw_vec20RawVecInner$LT$A$GT$14grow_amortized17h57df0b6337bbe177E"}
!14 = !{!15}
!15 = distinct !{!15, !16, !"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E: %self"}
!16 = distinct !{!16, !"_ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h344f30197fb945a5E"}
!17 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!18 = !{!19}
!19 = distinct !{!19, !20, !"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E: %self"}
!20 = distinct !{!20, !"_ZN5alloc3vec16Vec$LT$T$C$A$GT$8push_mut17h662699a4eed3f959E"}

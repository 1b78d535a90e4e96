target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_81e1b3110ea8846bb29478302b3df3d1 = private unnamed_addr constant [16 x i8] c"running-sums.rs\00", align 1
@alloc_72ffc31fc9025ecda904416a6b3eed28 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_81e1b3110ea8846bb29478302b3df3d1, [16 x i8] c"\0F\00\00\00\00\00\00\00\12\00\00\00\11\00\00\00" }>, align 8
@alloc_6e9631b7f8314119bebe2c86b4d84bd9 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_81e1b3110ea8846bb29478302b3df3d1, [16 x i8] c"\0F\00\00\00\00\00\00\00\13\00\00\00\11\00\00\00" }>, align 8

define void @running_sums(ptr noalias noundef nonnull readonly align 1 captures(address) %words.0, i64 noundef range(i64 0, 2305843009213693952) %words.1, ptr noalias noundef writeonly align 4 captures(none) dereferenceable(32) %out) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %0 = icmp eq i64 %words.1, 0
  br i1 %0, label %bb5, label %bb12.preheader

bb12.preheader:                                   ; preds = %start, %bb11
  %b.sroa.0.0 = phi i32 [ %_0.i.i.i.i.i.i14, %bb11 ], [ 0, %start ]
  %b.sroa.7.0 = phi i32 [ %_0.i.i.i.1.i.i.i15, %bb11 ], [ 0, %start ]
  %b.sroa.12.0 = phi i32 [ %_0.i.i.i.2.i.i.i16, %bb11 ], [ 0, %start ]
  %b.sroa.17.0 = phi i32 [ %_0.i.i.i.3.i.i.i17, %bb11 ], [ 0, %start ]
  %a.sroa.14.0 = phi i32 [ %_0.i.i.i.3.i.i.i, %bb11 ], [ 0, %start ]
  %a.sroa.10.0 = phi i32 [ %_0.i.i.i.2.i.i.i, %bb11 ], [ 0, %start ]
  %a.sroa.6.0 = phi i32 [ %_0.i.i.i.1.i.i.i, %bb11 ], [ 0, %start ]
  %a.sroa.0.0 = phi i32 [ %_0.i.i.i.i.i.i, %bb11 ], [ 0, %start ]
  %iter.sroa.0.030 = phi ptr [ %data.i.i.i, %bb11 ], [ %words.0, %start ]
  %iter.sroa.5.029 = phi i64 [ %len.i.i.i, %bb11 ], [ %words.1, %start ]
  %..i.i = tail call noundef i64 @llvm.umin.i64(i64 %iter.sroa.5.029, i64 range(i64 1, 0) 4096)
  %data.i.i.i = getelementptr inbounds nuw [4 x i8], ptr %iter.sroa.0.030, i64 %..i.i
  %len.i.i.i = sub nuw nsw i64 %iter.sroa.5.029, %..i.i
  %_26.idx = shl nuw nsw i64 %..i.i, 2
  %_26 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.030, i64 %_26.idx
  br label %bb12

bb5:                                              ; preds = %bb11, %start
  %b.sroa.0.1 = phi i32 [ 0, %start ], [ %_0.i.i.i.i.i.i14, %bb11 ]
  %b.sroa.7.1 = phi i32 [ 0, %start ], [ %_0.i.i.i.1.i.i.i15, %bb11 ]
  %b.sroa.12.1 = phi i32 [ 0, %start ], [ %_0.i.i.i.2.i.i.i16, %bb11 ]
  %b.sroa.17.1 = phi i32 [ 0, %start ], [ %_0.i.i.i.3.i.i.i17, %bb11 ]
  %a.sroa.14.1 = phi i32 [ 0, %start ], [ %_0.i.i.i.3.i.i.i, %bb11 ]
  %a.sroa.10.1 = phi i32 [ 0, %start ], [ %_0.i.i.i.2.i.i.i, %bb11 ]
  %a.sroa.6.1 = phi i32 [ 0, %start ], [ %_0.i.i.i.1.i.i.i, %bb11 ]
  %a.sroa.0.1 = phi i32 [ 0, %start ], [ %_0.i.i.i.i.i.i, %bb11 ]
  store i32 %a.sroa.0.1, ptr %out, align 4
  %a.sroa.6.0.out.sroa_idx = getelementptr inbounds nuw i8, ptr %out, i64 4
  store i32 %a.sroa.6.1, ptr %a.sroa.6.0.out.sroa_idx, align 4
  %a.sroa.10.0.out.sroa_idx = getelementptr inbounds nuw i8, ptr %out, i64 8
  store i32 %a.sroa.10.1, ptr %a.sroa.10.0.out.sroa_idx, align 4
  %a.sroa.14.0.out.sroa_idx = getelementptr inbounds nuw i8, ptr %out, i64 12
  store i32 %a.sroa.14.1, ptr %a.sroa.14.0.out.sroa_idx, align 4
  %1 = getelementptr inbounds nuw i8, ptr %out, i64 16
  store i32 %b.sroa.0.1, ptr %1, align 4
  %b.sroa.7.0..sroa_idx = getelementptr inbounds nuw i8, ptr %out, i64 20
  store i32 %b.sroa.7.1, ptr %b.sroa.7.0..sroa_idx, align 4
  %b.sroa.12.0..sroa_idx = getelementptr inbounds nuw i8, ptr %out, i64 24
  store i32 %b.sroa.12.1, ptr %b.sroa.12.0..sroa_idx, align 4
  %b.sroa.17.0..sroa_idx = getelementptr inbounds nuw i8, ptr %out, i64 28
  store i32 %b.sroa.17.1, ptr %b.sroa.17.0..sroa_idx, align 4
  ret void

bb12:                                             ; preds = %bb12.preheader, %bb10.3
  %b.sroa.0.2 = phi i32 [ %b.sroa.0.0, %bb12.preheader ], [ %_19.0, %bb10.3 ]
  %b.sroa.7.2 = phi i32 [ %b.sroa.7.0, %bb12.preheader ], [ %_19.0.1, %bb10.3 ]
  %b.sroa.12.2 = phi i32 [ %b.sroa.12.0, %bb12.preheader ], [ %_19.0.2, %bb10.3 ]
  %b.sroa.17.2 = phi i32 [ %b.sroa.17.0, %bb12.preheader ], [ %_19.0.3, %bb10.3 ]
  %a.sroa.14.2 = phi i32 [ %a.sroa.14.0, %bb12.preheader ], [ %_17.0.3, %bb10.3 ]
  %a.sroa.10.2 = phi i32 [ %a.sroa.10.0, %bb12.preheader ], [ %_17.0.2, %bb10.3 ]
  %a.sroa.6.2 = phi i32 [ %a.sroa.6.0, %bb12.preheader ], [ %_17.0.1, %bb10.3 ]
  %a.sroa.0.2 = phi i32 [ %a.sroa.0.0, %bb12.preheader ], [ %_17.0, %bb10.3 ]
  %iter1.sroa.0.028 = phi ptr [ %iter.sroa.0.030, %bb12.preheader ], [ %_39, %bb10.3 ]
  %_39 = getelementptr inbounds nuw i8, ptr %iter1.sroa.0.028, i64 4
  %_15 = load i8, ptr %iter1.sroa.0.028, align 1, !noundef !3
  %_14 = zext i8 %_15 to i32
  %_17.0 = add i32 %a.sroa.0.2, %_14
  %_17.1 = icmp ult i32 %_17.0, %a.sroa.0.2
  br i1 %_17.1, label %panic3, label %bb9

bb11:                                             ; preds = %bb10.3
  %_0.i.i.i.i.i.i = urem i32 %_17.0, 65521
  %_0.i.i.i.1.i.i.i = urem i32 %_17.0.1, 65521
  %_0.i.i.i.2.i.i.i = urem i32 %_17.0.2, 65521
  %_0.i.i.i.3.i.i.i = urem i32 %_17.0.3, 65521
  %_0.i.i.i.i.i.i14 = urem i32 %_19.0, 65521
  %_0.i.i.i.1.i.i.i15 = urem i32 %_19.0.1, 65521
  %_0.i.i.i.2.i.i.i16 = urem i32 %_19.0.2, 65521
  %_0.i.i.i.3.i.i.i17 = urem i32 %_19.0.3, 65521
  %2 = icmp eq i64 %len.i.i.i, 0
  br i1 %2, label %bb5, label %bb12.preheader

bb9:                                              ; preds = %bb12
  %_19.0 = add i32 %b.sroa.0.2, %_17.0
  %_19.1 = icmp ult i32 %_19.0, %b.sroa.0.2
  br i1 %_19.1, label %panic4, label %bb10

panic3:                                           ; preds = %bb10.2, %bb10.1, %bb10, %bb12
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_72ffc31fc9025ecda904416a6b3eed28) #4
  unreachable

bb10:                                             ; preds = %bb9
  %3 = getelementptr inbounds nuw i8, ptr %iter1.sroa.0.028, i64 1
  %_15.1 = load i8, ptr %3, align 1, !noundef !3
  %_14.1 = zext i8 %_15.1 to i32
  %_17.0.1 = add i32 %a.sroa.6.2, %_14.1
  %_17.1.1 = icmp ult i32 %_17.0.1, %a.sroa.6.2
  br i1 %_17.1.1, label %panic3, label %bb9.1

bb9.1:                                            ; preds = %bb10
  %_19.0.1 = add i32 %b.sroa.7.2, %_17.0.1
  %_19.1.1 = icmp ult i32 %_19.0.1, %b.sroa.7.2
  br i1 %_19.1.1, label %panic4, label %bb10.1

bb10.1:                                           ; preds = %bb9.1
  %4 = getelementptr inbounds nuw i8, ptr %iter1.sroa.0.028, i64 2
  %_15.2 = load i8, ptr %4, align 1, !noundef !3
  %_14.2 = zext i8 %_15.2 to i32
  %_17.0.2 = add i32 %a.sroa.10.2, %_14.2
  %_17.1.2 = icmp ult i32 %_17.0.2, %a.sroa.10.2
  br i1 %_17.1.2, label %panic3, label %bb9.2

bb9.2:                                            ; preds = %bb10.1
  %_19.0.2 = add i32 %b.sroa.12.2, %_17.0.2
  %_19.1.2 = icmp ult i32 %_19.0.2, %b.sroa.12.2
  br i1 %_19.1.2, label %panic4, label %bb10.2

bb10.2:                                           ; preds = %bb9.2
  %5 = getelementptr inbounds nuw i8, ptr %iter1.sroa.0.028, i64 3
  %_15.3 = load i8, ptr %5, align 1, !noundef !3
  %_14.3 = zext i8 %_15.3 to i32
  %_17.0.3 = add i32 %a.sroa.14.2, %_14.3
  %_17.1.3 = icmp ult i32 %_17.0.3, %a.sroa.14.2
  br i1 %_17.1.3, label %panic3, label %bb9.3

bb9.3:                                            ; preds = %bb10.2
  %_19.0.3 = add i32 %b.sroa.17.2, %_17.0.3
  %_19.1.3 = icmp ult i32 %_19.0.3, %b.sroa.17.2
  br i1 %_19.1.3, label %panic4, label %bb10.3

bb10.3:                                           ; preds = %bb9.3
  %_33 = icmp eq ptr %_39, %_26
  br i1 %_33, label %bb11, label %bb12

panic4:                                           ; preds = %bb9.3, %bb9.2, %bb9.1, %bb9
; call core::panicking::panic_const::panic_const_add_overflow
  tail call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_6e9631b7f8314119bebe2c86b4d84bd9) #4
  unreachable
}

declare i32 @rust_eh_personality(...) unnamed_addr #1

; core::panicking::panic_const::panic_const_add_overflow
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const24panic_const_add_overflow(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2

declare i64 @llvm.umin.i64(i64, i64) #3

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nonlazybind "target-cpu"="x86-64" }
attributes #2 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!3 = !{}

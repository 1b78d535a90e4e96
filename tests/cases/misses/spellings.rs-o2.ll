source_filename = "spellings.6a6dd7e39f06fe88-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@alloc_4b4c667bff62788c28516bc3ff4b8b61 = private unnamed_addr constant [13 x i8] c"spellings.rs\00", align 1
@alloc_a52f82e40e5d1807a170bd08ef63bb6b = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00\0E\00\00\00\0C\00\00\00" }>, align 8
@alloc_da8809aea503241018c7ce9320711aae = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00+\00\00\00\0C\00\00\00" }>, align 8
@alloc_2fa852afa5282d693a6fdd9787e0fae3 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00\1D\00\00\00\0C\00\00\00" }>, align 8
@alloc_125b9cfebb61387e6247109f9ac047de = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00T\00\00\00\0D\00\00\00" }>, align 8
@alloc_9dfdd92bc3ecb7050b85d6dae8bbabdb = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00:\00\00\00\0D\00\00\00" }>, align 8
@alloc_da78cb6ca73ff4607576d9d957244cb7 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00F\00\00\00\14\00\00\00" }>, align 8
@alloc_0717120464bcdfd39153c5d67661c331 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00G\00\00\00\0D\00\00\00" }>, align 8
@alloc_ecac0f0fa9bb441e656dafc5126a084b = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00\8E\00\00\00\14\00\00\00" }>, align 8
@alloc_5911acc2e7a5761e52b9f89464317ade = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00\8E\00\00\00%\00\00\00" }>, align 8
@alloc_4aa9aaac799e5cc236884ab8ca20c62b = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00f\00\00\00\11\00\00\00" }>, align 8
@alloc_87a32f9b38caadd4a2631980d76ec6ce = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_4b4c667bff62788c28516bc3ff4b8b61, [16 x i8] c"\0C\00\00\00\00\00\00\00f\00\00\00#\00\00\00" }>, align 8
define noundef range(i64 0, 2305843009213693952) i64 @bisect_ends(ptr noalias noundef nonnull readonly align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, i32 noundef %key) unnamed_addr #0 {
start:
  %_57.not = icmp eq i64 %a.1, 0
  br i1 %_57.not, label %bb7, label %bb2
bb7:
  %low.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %low.sroa.0.1, %bb3 ]
  ret i64 %low.sroa.0.0.lcssa
bb2:
  %low.sroa.0.09 = phi i64 [ %low.sroa.0.1, %bb3 ], [ 0, %start ]
  %high.sroa.0.08 = phi i64 [ %high.sroa.0.1, %bb3 ], [ %a.1, %start ]
  %_11 = sub nuw nsw i64 %high.sroa.0.08, %low.sroa.0.09
  %_105 = lshr i64 %_11, 1
  %mid = add nuw nsw i64 %_105, %low.sroa.0.09
  %_16 = icmp ult i64 %mid, %a.1
  br i1 %_16, label %bb3, label %panic
bb3:
  %0 = getelementptr inbounds nuw i32, ptr %a.0, i64 %mid
  %_15 = load i32, ptr %0, align 4, !noundef !3
  %_14 = icmp slt i32 %_15, %key
  %1 = add nuw nsw i64 %mid, 1
  %high.sroa.0.1 = select i1 %_14, i64 %high.sroa.0.08, i64 %mid
  %low.sroa.0.1 = select i1 %_14, i64 %1, i64 %low.sroa.0.09
  %_5 = icmp ult i64 %low.sroa.0.1, %high.sroa.0.1
  br i1 %_5, label %bb2, label %bb7
panic:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %mid, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_a52f82e40e5d1807a170bd08ef63bb6b) #3
  unreachable
}
define noundef range(i64 0, -1) i64 @bisect_sum(ptr noalias noundef nonnull readonly align 1 captures(none) %a.0, i64 noundef range(i64 0, -9223372036854775808) %a.1, i8 noundef %key) unnamed_addr #0 {
start:
  %_56.not = icmp eq i64 %a.1, 0
  br i1 %_56.not, label %bb7, label %bb2
bb7:
  %low.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %low.sroa.0.1, %bb3 ]
  ret i64 %low.sroa.0.0.lcssa
bb2:
  %low.sroa.0.08 = phi i64 [ %low.sroa.0.1, %bb3 ], [ 0, %start ]
  %high.sroa.0.07 = phi i64 [ %high.sroa.0.1, %bb3 ], [ %a.1, %start ]
  %_9 = add nuw i64 %low.sroa.0.08, %high.sroa.0.07
  %mid4 = lshr i64 %_9, 1
  %_14 = icmp samesign ult i64 %mid4, %a.1
  br i1 %_14, label %bb3, label %panic
bb3:
  %0 = getelementptr inbounds nuw i8, ptr %a.0, i64 %mid4
  %_13 = load i8, ptr %0, align 1, !noundef !3
  %_12 = icmp ult i8 %_13, %key
  %1 = add nuw nsw i64 %mid4, 1
  %high.sroa.0.1 = select i1 %_12, i64 %high.sroa.0.07, i64 %mid4
  %low.sroa.0.1 = select i1 %_12, i64 %1, i64 %low.sroa.0.08
  %_5 = icmp ult i64 %low.sroa.0.1, %high.sroa.0.1
  br i1 %_5, label %bb2, label %bb7
panic:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %mid4, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_da8809aea503241018c7ce9320711aae) #3
  unreachable
}
define noundef range(i64 0, 2305843009213693951) i64 @bisect_width(ptr noalias noundef nonnull readonly align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, i32 noundef %key) unnamed_addr #0 {
start:
  %_58 = icmp samesign ugt i64 %a.1, 1
  br i1 %_58, label %bb2, label %bb7
bb7:
  %start1.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %spec.select, %bb3 ]
  ret i64 %start1.sroa.0.0.lcssa
bb2:
  %start1.sroa.0.010 = phi i64 [ %spec.select, %bb3 ], [ 0, %start ]
  %width.sroa.0.09 = phi i64 [ %1, %bb3 ], [ %a.1, %start ]
  %half6 = lshr i64 %width.sroa.0.09, 1
  %_11 = add nuw i64 %start1.sroa.0.010, %half6
  %_13 = icmp ult i64 %_11, %a.1
  br i1 %_13, label %bb3, label %panic
bb3:
  %0 = getelementptr inbounds nuw i32, ptr %a.0, i64 %_11
  %_10 = load i32, ptr %0, align 4, !noundef !3
  %_9.not = icmp sgt i32 %_10, %key
  %spec.select = select i1 %_9.not, i64 %start1.sroa.0.010, i64 %_11
  %1 = sub i64 %width.sroa.0.09, %half6
  %_5 = icmp ugt i64 %1, 1
  br i1 %_5, label %bb2, label %bb7
panic:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_11, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_2fa852afa5282d693a6fdd9787e0fae3) #3
  unreachable
}
define noundef i64 @capped(ptr noalias noundef nonnull readonly align 1 captures(address) %a.0, i64 noundef range(i64 0, -9223372036854775808) %a.1, ptr noalias noundef writeonly align 1 captures(none) dereferenceable(5) %out) unnamed_addr #0 {
start:
  %_14 = getelementptr inbounds nuw i8, ptr %a.0, i64 %a.1
  %_215 = icmp samesign eq i64 %a.1, 0
  br i1 %_215, label %bb7, label %bb9
bb9:
  %fill.sroa.0.07 = phi i64 [ %fill.sroa.0.1, %bb6 ], [ 0, %start ]
  %iter.sroa.0.06 = phi ptr [ %_27, %bb6 ], [ %a.0, %start ]
  %_27 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.06, i64 1
  %x = load i8, ptr %iter.sroa.0.06, align 1, !noundef !3
  %0 = icmp eq i8 %x, 0
  br i1 %0, label %bb6, label %bb2
bb6:
  %fill.sroa.0.1 = phi i64 [ %fill.sroa.0.07, %bb9 ], [ %2, %bb3 ]
  %_21 = icmp eq ptr %_27, %_14
  br i1 %_21, label %bb7, label %bb9
bb2:
  %_7 = icmp ult i64 %fill.sroa.0.07, 5
  br i1 %_7, label %bb3, label %panic
bb3:
  %1 = getelementptr inbounds nuw i8, ptr %out, i64 %fill.sroa.0.07
  store i8 %x, ptr %1, align 1
  %2 = add nuw nsw i64 %fill.sroa.0.07, 1
  %3 = icmp eq i64 %2, 5
  br i1 %3, label %bb7, label %bb6
panic:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %fill.sroa.0.07, i64 noundef 5, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_125b9cfebb61387e6247109f9ac047de) #3
  unreachable
bb7:
  %fill.sroa.0.2 = phi i64 [ 0, %start ], [ 5, %bb3 ], [ %fill.sroa.0.1, %bb6 ]
  ret i64 %fill.sroa.0.2
}
define noundef i64 @compact(ptr noalias noundef nonnull align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1) unnamed_addr #0 {
start:
  %_106.not = icmp eq i64 %a.1, 0
  br i1 %_106.not, label %bb8, label %bb7
bb8:
  %kept.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %kept.sroa.0.1, %bb6 ]
  ret i64 %kept.sroa.0.0.lcssa
bb7:
  %kept.sroa.0.08 = phi i64 [ %kept.sroa.0.1, %bb6 ], [ 0, %start ]
  %iter.sroa.0.07 = phi i64 [ %0, %bb6 ], [ 0, %start ]
  %0 = add nuw nsw i64 %iter.sroa.0.07, 1
  %1 = getelementptr inbounds nuw i32, ptr %a.0, i64 %iter.sroa.0.07
  %_5 = load i32, ptr %1, align 4, !noundef !3
  %2 = icmp eq i32 %_5, 0
  br i1 %2, label %bb6, label %bb3
bb3:
  %_9 = icmp ult i64 %kept.sroa.0.08, %a.1
  br i1 %_9, label %bb4, label %panic1
bb6:
  %kept.sroa.0.1 = phi i64 [ %kept.sroa.0.08, %bb7 ], [ %4, %bb4 ]
  %exitcond.not = icmp eq i64 %0, %a.1
  br i1 %exitcond.not, label %bb8, label %bb7
bb4:
  %3 = getelementptr inbounds nuw i32, ptr %a.0, i64 %kept.sroa.0.08
  store i32 %_5, ptr %3, align 4
  %4 = add nuw nsw i64 %kept.sroa.0.08, 1
  br label %bb6
panic1:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %kept.sroa.0.08, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_9dfdd92bc3ecb7050b85d6dae8bbabdb) #3
  unreachable
}
define noundef range(i64 1, 0) i64 @dedup(ptr noalias noundef nonnull align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1) unnamed_addr #0 {
start:
  %_1510 = icmp samesign ugt i64 %a.1, 1
  br i1 %_1510, label %bb8, label %bb9
bb9:
  %kept.sroa.0.0.lcssa = phi i64 [ 1, %start ], [ %kept.sroa.0.1, %bb7 ]
  ret i64 %kept.sroa.0.0.lcssa
bb8:
  %kept.sroa.0.012 = phi i64 [ %kept.sroa.0.1, %bb7 ], [ 1, %start ]
  %iter.sroa.0.011 = phi i64 [ %0, %bb7 ], [ 1, %start ]
  %0 = add nuw nsw i64 %iter.sroa.0.011, 1
  %1 = getelementptr inbounds nuw i32, ptr %a.0, i64 %iter.sroa.0.011
  %_6 = load i32, ptr %1, align 4, !noundef !3
  %_9 = add i64 %kept.sroa.0.012, -1
  %_11 = icmp ult i64 %_9, %a.1
  br i1 %_11, label %bb3, label %panic1
bb3:
  %2 = getelementptr inbounds nuw i32, ptr %a.0, i64 %_9
  %_8 = load i32, ptr %2, align 4, !noundef !3
  %_5.not = icmp eq i32 %_6, %_8
  br i1 %_5.not, label %bb7, label %bb4
panic1:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_9, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_da78cb6ca73ff4607576d9d957244cb7) #3
  unreachable
bb4:
  %_14 = icmp ult i64 %kept.sroa.0.012, %a.1
  br i1 %_14, label %bb5, label %panic2
bb7:
  %kept.sroa.0.1 = phi i64 [ %4, %bb5 ], [ %kept.sroa.0.012, %bb3 ]
  %exitcond.not = icmp eq i64 %0, %a.1
  br i1 %exitcond.not, label %bb9, label %bb8
bb5:
  %3 = getelementptr inbounds nuw i32, ptr %a.0, i64 %kept.sroa.0.012
  store i32 %_6, ptr %3, align 4
  %4 = add nuw nsw i64 %kept.sroa.0.012, 1
  br label %bb7
panic2:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %kept.sroa.0.012, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_0717120464bcdfd39153c5d67661c331) #3
  unreachable
}
define noundef range(i32 0, 33) i32 @first_set(i32 noundef %x) unnamed_addr #0 {
start:
  br label %bb6
bb6:
  %indvars.iv = phi i64 [ 0, %start ], [ %indvars.iv.next, %bb3 ]
  %0 = trunc nuw nsw i64 %indvars.iv to i32
  %_5 = shl nuw i32 1, %0
  %_4 = and i32 %_5, %x
  %1 = icmp eq i32 %_4, 0
  br i1 %1, label %bb3, label %bb5
bb5:
  %i.sroa.0.0 = phi i32 [ 32, %bb3 ], [ %0, %bb6 ]
  ret i32 %i.sroa.0.0
bb3:
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  tail call void @use(i64 noundef %indvars.iv) #4
  %exitcond.not = icmp eq i64 %indvars.iv.next, 32
  br i1 %exitcond.not, label %bb5, label %bb6
}
define void @heap_left(i32 noundef %n) unnamed_addr #0 {
start:
  %_23.not = icmp eq i32 %n, 0
  br i1 %_23.not, label %bb4, label %bb2
bb4:
  ret void
bb2:
  %i.sroa.0.04 = phi i32 [ %0, %bb2 ], [ 0, %start ]
  %_5 = zext i32 %i.sroa.0.04 to i64
  tail call void @use(i64 noundef %_5) #4
  %_8 = shl i32 %i.sroa.0.04, 1
  %0 = or disjoint i32 %_8, 1
  %_2 = icmp ult i32 %0, %n
  br i1 %_2, label %bb2, label %bb4
}
define void @heap_up(ptr noalias noundef nonnull align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, i64 noundef %0) unnamed_addr #0 {
start:
  %_3 = icmp ult i64 %0, %a.1
  %_6 = icmp ne i64 %0, 0
  %or.cond = and i1 %_3, %_6
  br i1 %or.cond, label %bb4, label %bb11
bb4:
  %i.sroa.0.0 = phi i64 [ %_1012, %bb13 ], [ %0, %start ]
  %_11 = add nsw i64 %i.sroa.0.0, -1
  %_1012 = lshr i64 %_11, 1
  %_13 = icmp samesign ult i64 %_1012, %a.1
  br i1 %_13, label %bb5, label %panic
bb5:
  %1 = getelementptr inbounds nuw i32, ptr %a.0, i64 %_1012
  %_16 = icmp ult i64 %i.sroa.0.0, %a.1
  br i1 %_16, label %bb6, label %panic1
panic:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %_1012, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_ecac0f0fa9bb441e656dafc5126a084b) #3
  unreachable
bb6:
  %_9 = load i32, ptr %1, align 4, !noundef !3
  %2 = getelementptr inbounds nuw i32, ptr %a.0, i64 %i.sroa.0.0
  %_14 = load i32, ptr %2, align 4, !noundef !3
  %_8 = icmp slt i32 %_9, %_14
  br i1 %_8, label %bb13, label %bb11
panic1:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %i.sroa.0.0, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_5911acc2e7a5761e52b9f89464317ade) #3
  unreachable
bb11:
  ret void
bb13:
  store i32 %_9, ptr %2, align 4
  store i32 %_14, ptr %1, align 4
  %_6.old.not = icmp eq i64 %_1012, 0
  br i1 %_6.old.not, label %bb11, label %bb4
}
define noundef range(i32 0, -1) i32 @last_set(i64 noundef %x) unnamed_addr #0 {
start:
  br label %bb6
bb6:
  %indvars.iv = phi i64 [ 64, %start ], [ %indvars.iv.next, %bb3 ]
  %indvars.iv.next = add nsw i64 %indvars.iv, -1
  %0 = and i64 %indvars.iv.next, 63
  %1 = shl nuw i64 1, %0
  %2 = and i64 %1, %x
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %bb3, label %bb5.split.loop.exit
bb5.split.loop.exit:
  %4 = trunc nuw nsw i64 %indvars.iv.next to i32
  br label %bb5
bb5:
  %i.sroa.0.0 = phi i32 [ %4, %bb5.split.loop.exit ], [ 64, %bb3 ]
  ret i32 %i.sroa.0.0
bb3:
  tail call void @use(i64 noundef %indvars.iv.next) #4
  %_7.not = icmp eq i64 %indvars.iv.next, 0
  br i1 %_7.not, label %bb5, label %bb6
}
define noundef i64 @one_or_two(ptr noalias noundef nonnull readonly align 1 captures(none) %t.0, i64 noundef range(i64 0, -9223372036854775808) %t.1) unnamed_addr #1 {
start:
  %_34.not = icmp eq i64 %t.1, 0
  br i1 %_34.not, label %bb7, label %bb3
bb7:
  %k.sroa.0.0.lcssa = phi i64 [ 0, %start ], [ %2, %bb3 ]
  ret i64 %k.sroa.0.0.lcssa
bb3:
  %k.sroa.0.06 = phi i64 [ %2, %bb3 ], [ 0, %start ]
  %i.sroa.0.05 = phi i64 [ %1, %bb3 ], [ 0, %start ]
  %0 = getelementptr inbounds nuw i8, ptr %t.0, i64 %i.sroa.0.05
  %_8 = load i8, ptr %0, align 1, !noundef !3
  %_7 = icmp slt i8 %_8, 0
  %. = select i1 %_7, i64 2, i64 1
  %1 = add nuw i64 %., %i.sroa.0.05
  %2 = add i64 %k.sroa.0.06, 1
  %_3 = icmp ult i64 %1, %t.1
  br i1 %_3, label %bb3, label %bb7
}
define void @range(i32 noundef %0, i32 noundef %b, i32 noundef %s) unnamed_addr #0 {
start:
  %_5 = icmp sgt i32 %s, 0
  %1 = icmp slt i32 %0, %b
  %2 = icmp sgt i32 %0, %b
  %_4.sroa.0.0.in4 = select i1 %_5, i1 %1, i1 %2
  br i1 %_4.sroa.0.0.in4, label %bb5, label %bb7
bb7:
  ret void
bb5:
  %a.sroa.0.05 = phi i32 [ %3, %bb5 ], [ %0, %start ]
  %_9 = sext i32 %a.sroa.0.05 to i64
  tail call void @use(i64 noundef %_9) #4
  %3 = add i32 %a.sroa.0.05, %s
  %4 = icmp slt i32 %3, %b
  %5 = icmp sgt i32 %3, %b
  %_4.sroa.0.0.in = select i1 %_5, i1 %4, i1 %5
  br i1 %_4.sroa.0.0.in, label %bb5, label %bb7
}
define void @retry(i64 noundef %0) unnamed_addr #0 {
start:
  %1 = icmp eq i64 %0, 0
  br i1 %1, label %bb6, label %bb1.outer.split
bb1.outer.split:
  %n.sroa.0.0.ph3 = phi i64 [ %2, %bb4 ], [ %0, %start ]
  br label %bb1
bb1:
  %_4 = tail call noundef zeroext i1 @more() #4
  br i1 %_4, label %bb1, label %bb4
bb6:
  ret void
bb4:
  %2 = add i64 %n.sroa.0.0.ph3, -1
  tail call void @use(i64 noundef %2) #4
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %bb6, label %bb1.outer.split
}
define noundef zeroext i1 @two_ends(ptr noalias noundef nonnull readonly align 4 captures(none) %a.0, i64 noundef range(i64 0, 2305843009213693952) %a.1, i32 noundef %sum) unnamed_addr #0 {
start:
  %or.cond = icmp samesign ugt i64 %a.1, 1
  br i1 %or.cond, label %bb4.preheader, label %bb13
bb4.preheader:
  %0 = add nsw i64 %a.1, -1
  br label %bb4
bb13:
  %_0.sroa.0.0 = phi i1 [ false, %start ], [ %_15, %bb6 ], [ %_15, %bb8 ]
  ret i1 %_0.sroa.0.0
bb4:
  %i.sroa.0.012 = phi i64 [ %i.sroa.0.1, %bb8 ], [ 0, %bb4.preheader ]
  %j.sroa.0.011 = phi i64 [ %j.sroa.0.1, %bb8 ], [ %0, %bb4.preheader ]
  %_11 = icmp samesign ult i64 %i.sroa.0.012, %a.1
  br i1 %_11, label %bb5, label %panic
bb5:
  %_14 = icmp ult i64 %j.sroa.0.011, %a.1
  br i1 %_14, label %bb6, label %panic1
panic:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %i.sroa.0.012, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_4aa9aaac799e5cc236884ab8ca20c62b) #3
  unreachable
bb6:
  %1 = getelementptr inbounds nuw i32, ptr %a.0, i64 %i.sroa.0.012
  %_9 = load i32, ptr %1, align 4, !noundef !3
  %2 = getelementptr inbounds nuw i32, ptr %a.0, i64 %j.sroa.0.011
  %_12 = load i32, ptr %2, align 4, !noundef !3
  %s = add i32 %_12, %_9
  %_15 = icmp eq i32 %s, %sum
  br i1 %_15, label %bb13, label %bb8
panic1:
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %j.sroa.0.011, i64 noundef %a.1, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_87a32f9b38caadd4a2631980d76ec6ce) #3
  unreachable
bb8:
  %_16 = icmp sge i32 %s, %sum
  %3 = sext i1 %_16 to i64
  %j.sroa.0.1 = add nsw i64 %j.sroa.0.011, %3
  %not._16 = xor i1 %_16, true
  %4 = zext i1 %not._16 to i64
  %i.sroa.0.1 = add nuw nsw i64 %i.sroa.0.012, %4
  %_5 = icmp ult i64 %i.sroa.0.1, %j.sroa.0.1
  br i1 %_5, label %bb4, label %bb13
}
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #2
declare void @use(i64 noundef) unnamed_addr #0
declare noundef zeroext i1 @more() unnamed_addr #0
attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nofree norecurse nosync nounwind nonlazybind memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { noinline noreturn nounwind }
attributes #4 = { nounwind }
!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}

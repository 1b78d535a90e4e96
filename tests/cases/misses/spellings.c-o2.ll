source_filename = "spellings.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
@.str = private unnamed_addr constant [2 x i8] c"a\00", align 1
@.str.1 = private unnamed_addr constant [2 x i8] c"b\00", align 1
@.str.2 = private unnamed_addr constant [2 x i8] c"c\00", align 1
@names = dso_local constant [4 x ptr] [ptr @.str, ptr @.str.1, ptr @.str.2, ptr null], align 16
@text = internal constant [12 x i8] c"eleven long\00", align 1
@codes = internal constant [6 x i16] [i16 3, i16 1, i16 4, i16 1, i16 5, i16 -1], align 2
@handlers = internal constant [3 x { ptr, i32, [4 x i8] }] [{ ptr, i32, [4 x i8] } { ptr @more, i32 1, [4 x i8] zeroinitializer }, { ptr, i32, [4 x i8] } { ptr @more, i32 2, [4 x i8] zeroinitializer }, { ptr, i32, [4 x i8] } zeroinitializer], align 16
define dso_local range(i64 0, -1) i64 @bisect_width(ptr noundef readonly captures(none) %a, i64 noundef %len, i32 noundef %key) local_unnamed_addr #0 {
entry:
  %cmp14 = icmp ugt i64 %len, 1
  br i1 %cmp14, label %while.body, label %while.end
while.body:
  %start.016 = phi i64 [ %spec.select, %do.end ], [ 0, %entry ]
  %width.015 = phi i64 [ %sub, %do.end ], [ %len, %entry ]
  %div12 = lshr i64 %width.015, 1
  %add = add i64 %start.016, %div12
  %cmp1 = icmp ult i64 %add, %len
  br i1 %cmp1, label %do.end, label %if.then
if.then:
  tail call void @fail() #4
  unreachable
do.end:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %add
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %cmp2.not = icmp sgt i32 %0, %key
  %spec.select = select i1 %cmp2.not, i64 %start.016, i64 %add
  %sub = sub i64 %width.015, %div12
  %cmp = icmp ugt i64 %sub, 1
  br i1 %cmp, label %while.body, label %while.end, !llvm.loop !9
while.end:
  %start.0.lcssa = phi i64 [ 0, %entry ], [ %spec.select, %do.end ]
  ret i64 %start.0.lcssa
}
declare void @fail() local_unnamed_addr #1
define dso_local i64 @bisect_ends(ptr noundef readonly captures(none) %a, i64 noundef %len, i32 noundef %key) local_unnamed_addr #0 {
entry:
  %cmp16.not = icmp eq i64 %len, 0
  br i1 %cmp16.not, label %while.end, label %while.body
while.body:
  %low.018 = phi i64 [ %low.1, %do.end ], [ 0, %entry ]
  %high.017 = phi i64 [ %high.1, %do.end ], [ %len, %entry ]
  %sub = sub nuw i64 %high.017, %low.018
  %div14 = lshr i64 %sub, 1
  %add = add i64 %div14, %low.018
  %cmp1 = icmp ult i64 %add, %len
  br i1 %cmp1, label %do.end, label %if.then
if.then:
  tail call void @fail() #4
  unreachable
do.end:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %add
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %cmp2 = icmp slt i32 %0, %key
  %add4 = add nuw i64 %add, 1
  %high.1 = select i1 %cmp2, i64 %high.017, i64 %add
  %low.1 = select i1 %cmp2, i64 %add4, i64 %low.018
  %cmp = icmp ult i64 %low.1, %high.1
  br i1 %cmp, label %while.body, label %while.end, !llvm.loop !12
while.end:
  %low.0.lcssa = phi i64 [ 0, %entry ], [ %low.1, %do.end ]
  ret i64 %low.0.lcssa
}
define dso_local range(i32 -1, 2147483647) i32 @bisect_signed(ptr noundef readonly captures(none) %a, i32 noundef %len, i32 noundef %key) local_unnamed_addr #0 {
entry:
  %cmp.not30 = icmp slt i32 %len, 1
  br i1 %cmp.not30, label %cleanup13, label %while.body.preheader
while.body.preheader:
  %sub = add nsw i32 %len, -1
  br label %while.body
while.body:
  %high.032 = phi i32 [ %high.1, %cleanup ], [ %sub, %while.body.preheader ]
  %low.031 = phi i32 [ %low.1, %cleanup ], [ 0, %while.body.preheader ]
  %add = add nuw nsw i32 %high.032, %low.031
  %div26 = lshr i32 %add, 1
  %cmp2 = icmp samesign ult i32 %div26, %len
  br i1 %cmp2, label %do.end, label %if.then
if.then:
  tail call void @fail() #4
  unreachable
do.end:
  %idxprom = zext nneg i32 %div26 to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %cmp3.not = icmp eq i32 %0, %key
  br i1 %cmp3.not, label %cleanup13, label %cleanup
cleanup:
  %cmp8 = icmp slt i32 %0, %key
  %add10 = add nuw nsw i32 %div26, 1
  %sub11 = add nsw i32 %div26, -1
  %low.1 = select i1 %cmp8, i32 %add10, i32 %low.031
  %high.1 = select i1 %cmp8, i32 %high.032, i32 %sub11
  %cmp.not = icmp sgt i32 %low.1, %high.1
  br i1 %cmp.not, label %cleanup13, label %while.body
cleanup13:
  %retval.2 = phi i32 [ -1, %entry ], [ %div26, %do.end ], [ -1, %cleanup ]
  ret i32 %retval.2
}
define dso_local i64 @compact(ptr noundef captures(none) %a, i64 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp16.not = icmp eq i64 %n, 0
  br i1 %cmp16.not, label %for.cond.cleanup, label %for.body
for.cond.cleanup:
  %kept.0.lcssa = phi i64 [ 0, %entry ], [ %kept.1, %for.inc ]
  ret i64 %kept.0.lcssa
for.body:
  %i.018 = phi i64 [ %inc6, %for.inc ], [ 0, %entry ]
  %kept.017 = phi i64 [ %kept.1, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.018
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %tobool.not = icmp eq i32 %0, 0
  br i1 %tobool.not, label %for.inc, label %do.body
do.body:
  %cmp1 = icmp ult i64 %kept.017, %n
  br i1 %cmp1, label %do.end, label %if.then2
if.then2:
  tail call void @fail() #4
  unreachable
do.end:
  %inc = add nuw i64 %kept.017, 1
  %arrayidx4 = getelementptr inbounds nuw i32, ptr %a, i64 %kept.017
  store i32 %0, ptr %arrayidx4, align 4, !tbaa !5
  br label %for.inc
for.inc:
  %kept.1 = phi i64 [ %inc, %do.end ], [ %kept.017, %for.body ]
  %inc6 = add nuw i64 %i.018, 1
  %exitcond.not = icmp eq i64 %inc6, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !13
}
define dso_local i32 @compact_int(ptr noundef captures(none) %a, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp18 = icmp sgt i32 %n, 0
  br i1 %cmp18, label %for.body.preheader, label %for.cond.cleanup
for.body.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %for.body
for.cond.cleanup:
  %kept.0.lcssa = phi i32 [ 0, %entry ], [ %kept.1, %for.inc ]
  ret i32 %kept.0.lcssa
for.body:
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.inc ]
  %kept.019 = phi i32 [ 0, %for.body.preheader ], [ %kept.1, %for.inc ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %indvars.iv
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %tobool.not = icmp eq i32 %0, 0
  br i1 %tobool.not, label %for.inc, label %do.body
do.body:
  %1 = sext i32 %kept.019 to i64
  %cmp1.not = icmp slt i64 %indvars.iv, %1
  br i1 %cmp1.not, label %if.then2, label %do.end
if.then2:
  tail call void @fail() #4
  unreachable
do.end:
  %inc = add nsw i32 %kept.019, 1
  %arrayidx6 = getelementptr inbounds i32, ptr %a, i64 %1
  store i32 %0, ptr %arrayidx6, align 4, !tbaa !5
  br label %for.inc
for.inc:
  %kept.1 = phi i32 [ %inc, %do.end ], [ %kept.019, %for.body ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !14
}
define dso_local i64 @capped(ptr noundef readonly captures(none) %a, i64 noundef %n, ptr noundef writeonly captures(none) %out, i64 noundef %cap) local_unnamed_addr #0 {
entry:
  %tobool.not = icmp ne i64 %cap, 0
  %cmp23 = icmp ne i64 %n, 0
  %or.cond = and i1 %tobool.not, %cmp23
  br i1 %or.cond, label %for.body, label %cleanup13
for.body:
  %i.025 = phi i64 [ %inc12, %for.inc ], [ 0, %entry ]
  %fill.024 = phi i64 [ %fill.1, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.025
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %tobool1.not = icmp eq i32 %0, 0
  br i1 %tobool1.not, label %for.inc, label %do.body
do.body:
  %cmp3 = icmp ult i64 %fill.024, %cap
  br i1 %cmp3, label %do.end, label %if.then4
if.then4:
  tail call void @fail() #4
  unreachable
do.end:
  %inc = add nuw i64 %fill.024, 1
  %arrayidx7 = getelementptr inbounds nuw i32, ptr %out, i64 %fill.024
  store i32 %0, ptr %arrayidx7, align 4, !tbaa !5
  %cmp8 = icmp eq i64 %inc, %cap
  br i1 %cmp8, label %cleanup13, label %for.inc
for.inc:
  %fill.1 = phi i64 [ %inc, %do.end ], [ %fill.024, %for.body ]
  %inc12 = add nuw i64 %i.025, 1
  %exitcond.not = icmp eq i64 %inc12, %n
  br i1 %exitcond.not, label %cleanup13, label %for.body, !llvm.loop !15
cleanup13:
  %retval.0 = phi i64 [ 0, %entry ], [ %fill.1, %for.inc ], [ %cap, %do.end ]
  ret i64 %retval.0
}
define dso_local void @flushed(ptr noundef readonly captures(none) %a, i64 noundef %n, ptr noundef writeonly captures(none) %out) local_unnamed_addr #0 {
entry:
  %cmp11.not = icmp eq i64 %n, 0
  br i1 %cmp11.not, label %for.cond.cleanup, label %do.end
for.cond.cleanup:
  ret void
do.end:
  %i.013 = phi i64 [ %inc6, %for.inc ], [ 0, %entry ]
  %fill.012 = phi i32 [ %fill.1, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.013
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %inc = add nuw nsw i32 %fill.012, 1
  %idxprom = zext nneg i32 %fill.012 to i64
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %out, i64 %idxprom
  store i32 %0, ptr %arrayidx2, align 4, !tbaa !5
  %cmp3 = icmp eq i32 %inc, 100
  br i1 %cmp3, label %if.then4, label %for.inc
if.then4:
  tail call void @use(i64 noundef 0) #5
  br label %for.inc
for.inc:
  %fill.1 = phi i32 [ 0, %if.then4 ], [ %inc, %do.end ]
  %inc6 = add nuw i64 %i.013, 1
  %exitcond.not = icmp eq i64 %inc6, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %do.end, !llvm.loop !16
}
declare void @use(i64 noundef) local_unnamed_addr #2
define dso_local void @escape(ptr noundef readonly captures(none) %a, i32 noundef %n, ptr noundef writeonly captures(none) %out) local_unnamed_addr #0 {
entry:
  %conv = zext i32 %n to i64
  %cmp23.not = icmp eq i32 %n, 0
  br i1 %cmp23.not, label %for.cond.cleanup, label %for.body.lr.ph
for.body.lr.ph:
  %mul = shl nuw nsw i64 %conv, 1
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %i.025 = phi i64 [ 0, %for.body.lr.ph ], [ %inc14, %do.end ]
  %o.024 = phi i64 [ 0, %for.body.lr.ph ], [ %inc12, %do.end ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.025
  %0 = load i8, ptr %arrayidx, align 1, !tbaa !17
  %cmp3 = icmp eq i8 %0, 92
  br i1 %cmp3, label %if.then, label %do.body
if.then:
  %inc = add i64 %o.024, 1
  %arrayidx5 = getelementptr inbounds nuw i8, ptr %out, i64 %o.024
  store i8 92, ptr %arrayidx5, align 1, !tbaa !17
  br label %do.body
do.body:
  %o.1 = phi i64 [ %inc, %if.then ], [ %o.024, %for.body ]
  %cmp7 = icmp ult i64 %o.1, %mul
  br i1 %cmp7, label %do.end, label %if.then9
if.then9:
  tail call void @fail() #4
  unreachable
do.end:
  %1 = load i8, ptr %arrayidx, align 1, !tbaa !17
  %inc12 = add nuw nsw i64 %o.1, 1
  %arrayidx13 = getelementptr inbounds nuw i8, ptr %out, i64 %o.1
  store i8 %1, ptr %arrayidx13, align 1, !tbaa !17
  %inc14 = add nuw nsw i64 %i.025, 1
  %exitcond.not = icmp eq i64 %inc14, %conv
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !18
}
define dso_local void @one_or_two(ptr noundef readonly captures(none) %t, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp7 = icmp sgt i32 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %i.08 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %conv = zext nneg i32 %i.08 to i64
  tail call void @use(i64 noundef %conv) #5
  %arrayidx = getelementptr inbounds nuw i8, ptr %t, i64 %conv
  %0 = load i8, ptr %arrayidx, align 1, !tbaa !17
  %cmp2 = icmp slt i8 %0, 0
  %cond = select i1 %cmp2, i32 2, i32 1
  %add = add nuw nsw i32 %cond, %i.08
  %cmp = icmp slt i32 %add, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !19
}
define dso_local void @one_or_two_ptr(ptr noundef readonly captures(address) %p, ptr noundef readnone captures(address) %e) local_unnamed_addr #0 {
entry:
  %cmp6 = icmp ult ptr %p, %e
  br i1 %cmp6, label %while.body, label %while.end
while.body:
  %p.addr.07 = phi ptr [ %incdec.ptr, %if.end ], [ %p, %entry ]
  %0 = load i8, ptr %p.addr.07, align 1, !tbaa !17
  %cmp1 = icmp slt i8 %0, 0
  br i1 %cmp1, label %if.then, label %if.end
if.then:
  tail call void @use(i64 noundef 1) #5
  br label %if.end
if.end:
  %.sink = phi i64 [ 2, %if.then ], [ 1, %while.body ]
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.addr.07, i64 %.sink
  %cmp = icmp ult ptr %incdec.ptr, %e
  br i1 %cmp, label %while.body, label %while.end, !llvm.loop !20
while.end:
  ret void
}
define dso_local void @records(ptr noundef readonly captures(none) %t, i16 noundef zeroext %n) local_unnamed_addr #0 {
entry:
  %conv = zext i16 %n to i32
  %cmp8.not = icmp eq i16 %n, 0
  br i1 %cmp8.not, label %for.cond.cleanup, label %for.body
for.cond.cleanup:
  ret void
for.body:
  %i.09 = phi i32 [ %add4, %for.body ], [ 0, %entry ]
  %conv2 = zext nneg i32 %i.09 to i64
  tail call void @use(i64 noundef %conv2) #5
  %arrayidx = getelementptr inbounds nuw i8, ptr %t, i64 %conv2
  %0 = load i8, ptr %arrayidx, align 1, !tbaa !17
  %conv3 = zext i8 %0 to i32
  %add = add nuw nsw i32 %i.09, 1
  %add4 = add nuw nsw i32 %add, %conv3
  %cmp = icmp samesign ult i32 %add4, %conv
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !21
}
define dso_local void @merge(ptr noundef readonly captures(none) %a, i64 noundef %n, ptr noundef readonly captures(none) %b, i64 noundef %m) local_unnamed_addr #0 {
entry:
  %cmp15 = icmp ne i64 %n, 0
  %cmp116 = icmp ne i64 %m, 0
  %0 = and i1 %cmp15, %cmp116
  br i1 %0, label %while.body, label %while.end
while.body:
  %j.018 = phi i64 [ %j.1, %while.body ], [ 0, %entry ]
  %i.017 = phi i64 [ %i.1, %while.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.017
  %1 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %b, i64 %j.018
  %2 = load i32, ptr %arrayidx2, align 4, !tbaa !5
  %cmp3 = icmp slt i32 %1, %2
  %.sink = tail call i32 @llvm.smin.i32(i32 %1, i32 %2)
  %inc = zext i1 %cmp3 to i64
  %i.1 = add nuw i64 %i.017, %inc
  %not.cmp3 = xor i1 %cmp3, true
  %inc5 = zext i1 %not.cmp3 to i64
  %j.1 = add nuw i64 %j.018, %inc5
  %conv7 = sext i32 %.sink to i64
  tail call void @use(i64 noundef %conv7) #5
  %cmp = icmp ult i64 %i.1, %n
  %cmp1 = icmp ult i64 %j.1, %m
  %3 = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %3, label %while.body, label %while.end, !llvm.loop !22
while.end:
  ret void
}
define dso_local void @heap_left(i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp3.not = icmp eq i32 %n, 0
  br i1 %cmp3.not, label %for.cond.cleanup, label %for.body
for.cond.cleanup:
  ret void
for.body:
  %i.04 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %conv = zext i32 %i.04 to i64
  tail call void @use(i64 noundef %conv) #5
  %mul = shl i32 %i.04, 1
  %add = or disjoint i32 %mul, 1
  %cmp = icmp ult i32 %add, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !23
}
define dso_local void @heap_down(ptr noundef readonly captures(none) %a, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp13 = icmp sgt i32 %n, 2
  br i1 %cmp13, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %add15 = phi i32 [ %add, %for.body ], [ 2, %entry ]
  %mul14 = phi i32 [ %mul, %for.body ], [ 0, %entry ]
  %add2 = or disjoint i32 %mul14, 1
  %idxprom = sext i32 %add2 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %idxprom4 = sext i32 %add15 to i64
  %arrayidx5 = getelementptr inbounds i32, ptr %a, i64 %idxprom4
  %1 = load i32, ptr %arrayidx5, align 4, !tbaa !5
  %cmp6 = icmp slt i32 %0, %1
  %spec.select = select i1 %cmp6, i32 %add15, i32 %add2
  %conv = sext i32 %spec.select to i64
  tail call void @use(i64 noundef %conv) #5
  %mul = shl nsw i32 %spec.select, 1
  %add = add nsw i32 %mul, 2
  %cmp = icmp slt i32 %add, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !24
}
define dso_local void @heap_up(ptr noundef readonly captures(none) %a, i64 noundef %i) local_unnamed_addr #0 {
entry:
  %cmp.not11 = icmp eq i64 %i, 0
  br i1 %cmp.not11, label %while.end, label %land.rhs
land.rhs:
  %i.addr.012 = phi i64 [ %div10, %while.body ], [ %i, %entry ]
  %sub = add i64 %i.addr.012, -1
  %div10 = lshr i64 %sub, 1
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %div10
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %a, i64 %i.addr.012
  %1 = load i32, ptr %arrayidx1, align 4, !tbaa !5
  %cmp2 = icmp slt i32 %0, %1
  br i1 %cmp2, label %while.body, label %while.end
while.body:
  tail call void @use(i64 noundef %i.addr.012) #5
  %cmp.not = icmp eq i64 %div10, 0
  br i1 %cmp.not, label %while.end, label %land.rhs, !llvm.loop !25
while.end:
  ret void
}
define dso_local void @fenwick(i32 noundef %i, i32 noundef %k) local_unnamed_addr #0 {
entry:
  %cmp4 = icmp ugt i32 %i, %k
  br i1 %cmp4, label %for.body, label %for.end
for.body:
  %i.addr.05 = phi i32 [ %and, %for.body ], [ %i, %entry ]
  %conv = zext i32 %i.addr.05 to i64
  tail call void @use(i64 noundef %conv) #5
  %sub = add i32 %i.addr.05, -1
  %and = and i32 %sub, %i.addr.05
  %cmp = icmp ugt i32 %and, %k
  br i1 %cmp, label %for.body, label %for.end, !llvm.loop !26
for.end:
  ret void
}
define dso_local void @down_by_8(i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp3 = icmp sgt i32 %n, 8
  br i1 %cmp3, label %for.body.preheader, label %for.end
for.body.preheader:
  %0 = zext nneg i32 %n to i64
  br label %for.body
for.body:
  %indvars.iv = phi i64 [ %0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nsw i64 %indvars.iv, -8
  %cmp = icmp samesign ugt i64 %indvars.iv, 16
  br i1 %cmp, label %for.body, label %for.end, !llvm.loop !27
for.end:
  ret void
}
define dso_local range(i32 0, 33) i32 @first_set(i32 noundef %x) local_unnamed_addr #0 {
entry:
  br label %for.body
for.body:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %if.end ]
  %0 = trunc nuw nsw i64 %indvars.iv to i32
  %shl = shl nuw i32 1, %0
  %and = and i32 %shl, %x
  %tobool.not = icmp eq i32 %and, 0
  br i1 %tobool.not, label %if.end, label %cleanup
if.end:
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, 32
  br i1 %exitcond.not, label %cleanup, label %for.body, !llvm.loop !28
cleanup:
  %1 = phi i32 [ %0, %for.body ], [ 32, %if.end ]
  ret i32 %1
}
define dso_local i32 @first_set_shr(i64 noundef %x) local_unnamed_addr #0 {
entry:
  br label %land.rhs
land.rhs:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %for.body ]
  %0 = shl nuw i64 1, %indvars.iv
  %1 = and i64 %0, %x
  %tobool.not = icmp eq i64 %1, 0
  br i1 %tobool.not, label %for.body, label %for.end.split.loop.exit7
for.body:
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, 64
  br i1 %exitcond.not, label %for.end, label %land.rhs, !llvm.loop !29
for.end.split.loop.exit7:
  %2 = trunc nuw nsw i64 %indvars.iv to i32
  br label %for.end
for.end:
  %i.0.lcssa = phi i32 [ %2, %for.end.split.loop.exit7 ], [ 64, %for.body ]
  ret i32 %i.0.lcssa
}
define dso_local i32 @first_set_mask(i32 noundef %x) local_unnamed_addr #0 {
entry:
  %and7 = and i32 %x, 1
  %tobool1.not8 = icmp eq i32 %and7, 0
  br i1 %tobool1.not8, label %if.end, label %cleanup
if.end:
  %indvars.iv = phi i64 [ %indvars.iv.next, %if.end ], [ 0, %entry ]
  %m.010 = phi i32 [ %shl, %if.end ], [ 1, %entry ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %shl = shl i32 %m.010, 1
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %tobool.not = icmp ne i32 %shl, 0
  %and = and i32 %shl, %x
  %tobool1.not = icmp eq i32 %and, 0
  %or.cond = and i1 %tobool.not, %tobool1.not
  br i1 %or.cond, label %if.end, label %cleanup.loopexit, !llvm.loop !30
cleanup.loopexit:
  %0 = trunc nuw nsw i64 %indvars.iv.next to i32
  br label %cleanup
cleanup:
  %i.0.lcssa = phi i32 [ 0, %entry ], [ %0, %cleanup.loopexit ]
  ret i32 %i.0.lcssa
}
define dso_local range(i32 -1, -2147483648) i32 @last_set(i32 noundef %x) local_unnamed_addr #0 {
entry:
  br label %for.body
for.body:
  %indvars.iv = phi i64 [ 31, %entry ], [ %indvars.iv.next, %if.end ]
  %0 = trunc nuw nsw i64 %indvars.iv to i32
  %1 = shl nuw i32 1, %0
  %2 = and i32 %1, %x
  %tobool.not = icmp eq i32 %2, 0
  br i1 %tobool.not, label %if.end, label %cleanup
if.end:
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nsw i64 %indvars.iv, -1
  %cmp.not = icmp eq i64 %indvars.iv, 0
  br i1 %cmp.not, label %cleanup, label %for.body, !llvm.loop !31
cleanup:
  %3 = phi i32 [ %0, %for.body ], [ -1, %if.end ]
  ret i32 %3
}
define dso_local i32 @last_clear_mask(i32 noundef %x) local_unnamed_addr #0 {
entry:
  %tobool.not4 = icmp sgt i32 %x, -1
  br i1 %tobool.not4, label %for.cond.cleanup, label %for.body
for.cond.cleanup.loopexit:
  %0 = trunc nuw i64 %indvars.iv.next to i32
  br label %for.cond.cleanup
for.cond.cleanup:
  %i.0.lcssa = phi i32 [ 0, %entry ], [ %0, %for.cond.cleanup.loopexit ]
  ret i32 %i.0.lcssa
for.body:
  %indvars.iv = phi i64 [ %indvars.iv.next, %for.body ], [ 0, %entry ]
  %m.06 = phi i32 [ %shr, %for.body ], [ -2147483648, %entry ]
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  tail call void @use(i64 noundef %indvars.iv) #5
  %shr = lshr i32 %m.06, 1
  %and = and i32 %shr, %x
  %tobool.not = icmp eq i32 %and, 0
  br i1 %tobool.not, label %for.cond.cleanup.loopexit, label %for.body, !llvm.loop !32
}
define dso_local range(i32 0, 9) i32 @first_set_byte(i8 noundef zeroext %x) local_unnamed_addr #0 {
entry:
  %conv = zext i8 %x to i32
  br label %for.body
for.body:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %if.end ]
  %0 = trunc nuw nsw i64 %indvars.iv to i32
  %shl = shl nuw nsw i32 1, %0
  %and = and i32 %shl, %conv
  %tobool.not = icmp eq i32 %and, 0
  br i1 %tobool.not, label %if.end, label %cleanup
if.end:
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, 8
  br i1 %exitcond.not, label %cleanup, label %for.body, !llvm.loop !33
cleanup:
  %1 = phi i32 [ %0, %for.body ], [ 8, %if.end ]
  ret i32 %1
}
define dso_local void @retry(i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp3 = icmp sgt i32 %n, 0
  br i1 %cmp3, label %for.cond.outer.split.preheader, label %for.cond.cleanup
for.cond.outer.split.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %for.cond.outer.split
for.cond.outer.split:
  %indvars.iv = phi i64 [ 0, %for.cond.outer.split.preheader ], [ %indvars.iv.next, %if.end ]
  br label %for.cond
for.cond:
  %call = tail call i32 @more() #5
  %tobool.not = icmp eq i32 %call, 0
  br i1 %tobool.not, label %if.end, label %for.cond, !llvm.loop !34
for.cond.cleanup:
  ret void
if.end:
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.cond.outer.split, !llvm.loop !34
}
declare i32 @more() #2
define dso_local void @retry_ne(i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp.not3 = icmp eq i32 %n, 0
  br i1 %cmp.not3, label %while.end, label %while.cond.outer.split.preheader
while.cond.outer.split.preheader:
  %0 = zext i32 %n to i64
  br label %while.cond.outer.split
while.cond.outer.split:
  %indvars.iv = phi i64 [ %0, %while.cond.outer.split.preheader ], [ %1, %if.end ]
  br label %while.cond
while.cond:
  %call = tail call i32 @more() #5
  %tobool.not = icmp eq i32 %call, 0
  br i1 %tobool.not, label %while.cond, label %if.end, !llvm.loop !35
if.end:
  %1 = add nsw i64 %indvars.iv, -1
  tail call void @use(i64 noundef %1) #5
  %cmp.not.wide = icmp eq i64 %1, 0
  br i1 %cmp.not.wide, label %while.end, label %while.cond.outer.split, !llvm.loop !35
while.end:
  ret void
}
define dso_local void @walk_text() local_unnamed_addr #0 {
entry:
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %p.03.idx = phi i64 [ 0, %entry ], [ %p.03.add, %for.body ]
  %p.03.ptr = getelementptr inbounds nuw i8, ptr @text, i64 %p.03.idx
  %0 = ptrtoint ptr %p.03.ptr to i64
  tail call void @use(i64 noundef %0) #5
  %p.03.add = add nuw nsw i64 %p.03.idx, 1
  %exitcond = icmp eq i64 %p.03.add, 11
  br i1 %exitcond, label %for.cond.cleanup, label %for.body, !llvm.loop !36
}
define dso_local void @walk_codes() local_unnamed_addr #0 {
entry:
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %p.04 = phi ptr [ @codes, %entry ], [ %incdec.ptr, %for.body ]
  %0 = ptrtoint ptr %p.04 to i64
  tail call void @use(i64 noundef %0) #5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.04, i64 2
  %1 = load i16, ptr %incdec.ptr, align 2, !tbaa !37
  %cmp = icmp sgt i16 %1, -1
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !39
}
define dso_local void @walk_names() local_unnamed_addr #0 {
entry:
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %p.03 = phi ptr [ @names, %entry ], [ %incdec.ptr, %for.body ]
  %0 = ptrtoint ptr %p.03 to i64
  tail call void @use(i64 noundef %0) #5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.03, i64 8
  %1 = load ptr, ptr %incdec.ptr, align 8, !tbaa !40
  %tobool.not = icmp eq ptr %1, null
  br i1 %tobool.not, label %for.cond.cleanup, label %for.body, !llvm.loop !43
}
define dso_local void @index_names() local_unnamed_addr #0 {
entry:
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %tobool.not = icmp eq i64 %indvars.iv.next, 3
  br i1 %tobool.not, label %for.cond.cleanup, label %for.body, !llvm.loop !44
}
define dso_local void @walk_handlers() local_unnamed_addr #0 {
entry:
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %p.03 = phi ptr [ @handlers, %entry ], [ %incdec.ptr, %for.body ]
  %0 = ptrtoint ptr %p.03 to i64
  tail call void @use(i64 noundef %0) #5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.03, i64 16
  %1 = load ptr, ptr %incdec.ptr, align 8, !tbaa !45
  %tobool.not = icmp eq ptr %1, null
  br i1 %tobool.not, label %for.cond.cleanup, label %for.body, !llvm.loop !47
}
define dso_local void @quotient(i32 noundef %a, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %div3 = sdiv i32 %a, 4
  %cmp4 = icmp slt i32 %div3, %n
  br i1 %cmp4, label %for.body.preheader, label %for.cond.cleanup
for.body.preheader:
  %0 = sext i32 %a to i64
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ %0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nsw i64 %indvars.iv, 1
  %1 = trunc nsw i64 %indvars.iv.next to i32
  %div = sdiv i32 %1, 4
  %cmp = icmp slt i32 %div, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !48
}
define dso_local void @quotient_down(i32 noundef %a, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %div3 = sdiv i32 %a, 3
  %cmp.not4 = icmp slt i32 %div3, %n
  br i1 %cmp.not4, label %for.cond.cleanup, label %for.body.preheader
for.body.preheader:
  %0 = sext i32 %a to i64
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ %0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nsw i64 %indvars.iv, -2
  %1 = trunc nsw i64 %indvars.iv.next to i32
  %div = sdiv i32 %1, 3
  %cmp.not = icmp slt i32 %div, %n
  br i1 %cmp.not, label %for.cond.cleanup, label %for.body, !llvm.loop !49
}
define dso_local void @quotient_shift(i32 noundef %a, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %shr3 = ashr i32 %a, 2
  %cmp.not4 = icmp sgt i32 %shr3, %n
  br i1 %cmp.not4, label %for.cond.cleanup, label %for.body.preheader
for.body.preheader:
  %0 = sext i32 %a to i64
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ %0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nsw i64 %indvars.iv, 1
  %1 = trunc nsw i64 %indvars.iv.next to i32
  %shr = ashr i32 %1, 2
  %cmp.not = icmp sgt i32 %shr, %n
  br i1 %cmp.not, label %for.cond.cleanup, label %for.body, !llvm.loop !50
}
define dso_local void @quotient_bound(i32 noundef %n, i32 noundef %d) local_unnamed_addr #0 {
entry:
  %div = sdiv i32 %n, %d
  %cmp3 = icmp sgt i32 %div, 0
  br i1 %cmp3, label %for.body.preheader, label %for.cond.cleanup
for.body.preheader:
  %wide.trip.count = zext nneg i32 %div to i64
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !llvm.loop !51
}
define dso_local void @square(i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp.not4 = icmp slt i32 %n, 4
  br i1 %cmp.not4, label %for.cond.cleanup, label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ %indvars.iv.next, %for.body ], [ 2, %entry ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %0 = mul nuw nsw i64 %indvars.iv.next, %indvars.iv.next
  %1 = trunc nuw i64 %0 to i32
  %cmp.not = icmp slt i32 %n, %1
  br i1 %cmp.not, label %for.cond.cleanup, label %for.body, !llvm.loop !52
}
define dso_local void @square_wide(i32 noundef %n) local_unnamed_addr #0 {
entry:
  %conv = zext i32 %n to i64
  %cmp.not5 = icmp eq i32 %n, 0
  br i1 %cmp.not5, label %for.cond.cleanup, label %for.body
for.cond.cleanup:
  ret void
for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 1, %entry ]
  tail call void @use(i64 noundef %i.06) #5
  %inc = add i64 %i.06, 1
  %mul = mul i64 %inc, %inc
  %cmp.not = icmp ugt i64 %mul, %conv
  br i1 %cmp.not, label %for.cond.cleanup, label %for.body, !llvm.loop !53
}
define dso_local void @square_byte(i8 noundef zeroext %n) local_unnamed_addr #0 {
entry:
  %0 = zext i8 %n to i64
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %1 = mul nuw nsw i64 %indvars.iv.next, %indvars.iv.next
  %cmp.not = icmp samesign ugt i64 %1, %0
  br i1 %cmp.not, label %for.cond.cleanup, label %for.body, !llvm.loop !54
}
define dso_local void @square_div(i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp.not4 = icmp eq i32 %n, 0
  br i1 %cmp.not4, label %for.cond.cleanup, label %for.body
for.cond.cleanup:
  ret void
for.body:
  %i.05 = phi i32 [ %inc, %for.body ], [ 1, %entry ]
  %conv = zext i32 %i.05 to i64
  tail call void @use(i64 noundef %conv) #5
  %inc = add i32 %i.05, 1
  %div = udiv i32 %n, %inc
  %cmp.not = icmp ugt i32 %inc, %div
  br i1 %cmp.not, label %for.cond.cleanup, label %for.body, !llvm.loop !55
}
define dso_local void @range(i32 noundef %a, i32 noundef %b, i32 noundef %s) local_unnamed_addr #0 {
entry:
  %cmp = icmp sgt i32 %s, 0
  %cmp110 = icmp slt i32 %a, %b
  %cmp211 = icmp sgt i32 %a, %b
  %cond.in12 = select i1 %cmp, i1 %cmp110, i1 %cmp211
  br i1 %cond.in12, label %for.body.preheader, label %for.cond.cleanup
for.body.preheader:
  %0 = sext i32 %a to i64
  %1 = sext i32 %s to i64
  %2 = sext i32 %b to i64
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv = phi i64 [ %0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv) #5
  %indvars.iv.next = add nsw i64 %indvars.iv, %1
  %cmp1 = icmp slt i64 %indvars.iv.next, %2
  %cmp2 = icmp sgt i64 %indvars.iv.next, %2
  %cond.in = select i1 %cmp, i1 %cmp1, i1 %cmp2
  br i1 %cond.in, label %for.body, label %for.cond.cleanup, !llvm.loop !56
}
define dso_local void @range_or(i32 noundef %a, i32 noundef %b, i32 noundef %s) local_unnamed_addr #0 {
entry:
  %cmp = icmp sgt i32 %s, 0
  %cmp2 = icmp slt i32 %s, 0
  %0 = sext i32 %s to i64
  %1 = sext i32 %b to i64
  %cmp112 = icmp slt i32 %a, %b
  %or.cond13 = and i1 %cmp, %cmp112
  %cmp314 = icmp sgt i32 %a, %b
  %2 = and i1 %cmp2, %cmp314
  %or.cond1015 = or i1 %or.cond13, %2
  br i1 %or.cond1015, label %for.body.lr.ph, label %for.cond.cleanup
for.body.lr.ph:
  %3 = sext i32 %a to i64
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %indvars.iv16 = phi i64 [ %3, %for.body.lr.ph ], [ %indvars.iv.next, %for.body ]
  tail call void @use(i64 noundef %indvars.iv16) #5
  %indvars.iv.next = add nsw i64 %indvars.iv16, %0
  %cmp1 = icmp slt i64 %indvars.iv.next, %1
  %or.cond = select i1 %cmp, i1 %cmp1, i1 false
  %cmp3 = icmp sgt i64 %indvars.iv.next, %1
  %4 = select i1 %cmp2, i1 %cmp3, i1 false
  %or.cond10 = select i1 %or.cond, i1 true, i1 %4
  br i1 %or.cond10, label %for.body, label %for.cond.cleanup, !llvm.loop !57
}
define dso_local void @takeover(i8 noundef zeroext %n, i32 noundef %m) local_unnamed_addr #0 {
entry:
  %cmp39 = icmp eq i32 %m, 0
  br i1 %cmp39, label %cleanup, label %if.end
if.end:
  %k.010 = phi i32 [ %inc, %if.end ], [ 0, %entry ]
  %inc = add nuw i32 %k.010, 1
  %indvars = trunc i32 %inc to i8
  %0 = and i32 %k.010, 255
  %conv5 = zext nneg i32 %0 to i64
  tail call void @use(i64 noundef %conv5) #5
  %cmp.not = icmp ult i8 %n, %indvars
  %cmp3 = icmp eq i32 %inc, %m
  %or.cond = or i1 %cmp.not, %cmp3
  br i1 %or.cond, label %cleanup, label %if.end, !llvm.loop !58
cleanup:
  ret void
}
define dso_local void @takeover_ne(i32 noundef %n, i32 noundef %m) local_unnamed_addr #0 {
entry:
  %cmp5 = icmp ne i32 %n, 0
  %cmp16 = icmp ne i32 %m, 0
  %0 = and i1 %cmp5, %cmp16
  br i1 %0, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %k.08 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %i.07 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %conv = zext i32 %i.07 to i64
  tail call void @use(i64 noundef %conv) #5
  %add = add i32 %i.07, 2
  %inc = add nuw i32 %k.08, 1
  %cmp = icmp ne i32 %add, %n
  %cmp1 = icmp ult i32 %inc, %m
  %1 = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %1, label %for.body, label %for.cond.cleanup, !llvm.loop !59
}
define dso_local void @takeover_down(i32 noundef %a, i32 noundef %n, i32 noundef %m) local_unnamed_addr #0 {
entry:
  %cmp5 = icmp ult i32 %a, %n
  %cmp16 = icmp ne i32 %m, 0
  %0 = and i1 %cmp5, %cmp16
  br i1 %0, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %k.08 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %i.07 = phi i32 [ %dec, %for.body ], [ %a, %entry ]
  %conv = zext i32 %i.07 to i64
  tail call void @use(i64 noundef %conv) #5
  %dec = add i32 %i.07, -1
  %inc = add nuw i32 %k.08, 1
  %cmp = icmp ult i32 %dec, %n
  %cmp1 = icmp ult i32 %inc, %m
  %1 = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %1, label %for.body, label %for.cond.cleanup, !llvm.loop !60
}
define dso_local void @takeover_stride(i32 noundef %n, i32 noundef %m) local_unnamed_addr #0 {
entry:
  %cmp5 = icmp ne i32 %n, 0
  %cmp16 = icmp ne i32 %m, 0
  %0 = and i1 %cmp5, %cmp16
  br i1 %0, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %k.08 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %i.07 = phi i32 [ %add, %for.body ], [ 0, %entry ]
  %conv = zext i32 %i.07 to i64
  tail call void @use(i64 noundef %conv) #5
  %add = add i32 %i.07, 4
  %inc = add nuw i32 %k.08, 1
  %cmp = icmp ult i32 %add, %n
  %cmp1 = icmp ult i32 %inc, %m
  %1 = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %1, label %for.body, label %for.cond.cleanup, !llvm.loop !61
}
declare i32 @llvm.smin.i32(i32, i32) #3
attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { noreturn nounwind }
attributes #5 = { nounwind }
!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = distinct !{!9, !10, !11}
!10 = !{!"llvm.loop.mustprogress"}
!11 = !{!"llvm.loop.unroll.disable"}
!12 = distinct !{!12, !10, !11}
!13 = distinct !{!13, !10, !11}
!14 = distinct !{!14, !10, !11}
!15 = distinct !{!15, !10, !11}
!16 = distinct !{!16, !10, !11}
!17 = !{!7, !7, i64 0}
!18 = distinct !{!18, !10, !11}
!19 = distinct !{!19, !10, !11}
!20 = distinct !{!20, !10, !11}
!21 = distinct !{!21, !10, !11}
!22 = distinct !{!22, !10, !11}
!23 = distinct !{!23, !10, !11}
!24 = distinct !{!24, !10, !11}
!25 = distinct !{!25, !10, !11}
!26 = distinct !{!26, !10, !11}
!27 = distinct !{!27, !10, !11}
!28 = distinct !{!28, !10, !11}
!29 = distinct !{!29, !10, !11}
!30 = distinct !{!30, !10, !11}
!31 = distinct !{!31, !10, !11}
!32 = distinct !{!32, !10, !11}
!33 = distinct !{!33, !10, !11}
!34 = distinct !{!34, !10, !11}
!35 = distinct !{!35, !10, !11}
!36 = distinct !{!36, !10, !11}
!37 = !{!38, !38, i64 0}
!38 = !{!"short", !7, i64 0}
!39 = distinct !{!39, !10, !11}
!40 = !{!41, !41, i64 0}
!41 = !{!"p1 omnipotent char", !42, i64 0}
!42 = !{!"any pointer", !7, i64 0}
!43 = distinct !{!43, !10, !11}
!44 = distinct !{!44, !10, !11}
!45 = !{!46, !42, i64 0}
!46 = !{!"", !42, i64 0, !6, i64 8}
!47 = distinct !{!47, !10, !11}
!48 = distinct !{!48, !10, !11}
!49 = distinct !{!49, !10, !11}
!50 = distinct !{!50, !10, !11}
!51 = distinct !{!51, !10, !11}
!52 = distinct !{!52, !10, !11}
!53 = distinct !{!53, !10, !11}
!54 = distinct !{!54, !10, !11}
!55 = distinct !{!55, !10, !11}
!56 = distinct !{!56, !10, !11}
!57 = distinct !{!57, !10, !11}
!58 = distinct !{!58, !10, !11}
!59 = distinct !{!59, !10, !11}
!60 = distinct !{!60, !10, !11}
!61 = distinct !{!61, !10, !11}

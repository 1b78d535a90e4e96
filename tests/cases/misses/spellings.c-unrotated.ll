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
define dso_local i64 @bisect_width(ptr noundef %a, i64 noundef %len, i32 noundef %key) #0 {
entry:
  br label %while.cond
while.cond:
  %width.0 = phi i64 [ %len, %entry ], [ %sub, %do.end ]
  %start.0 = phi i64 [ 0, %entry ], [ %spec.select, %do.end ]
  %cmp = icmp ugt i64 %width.0, 1
  br i1 %cmp, label %while.body, label %while.end
while.body:
  %div8 = lshr i64 %width.0, 1
  %add = add i64 %start.0, %div8
  %cmp1 = icmp ult i64 %add, %len
  br i1 %cmp1, label %do.end, label %if.then
if.then:
  call void @fail() #4
  unreachable
do.end:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %add
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %cmp2.not = icmp sgt i32 %0, %key
  %spec.select = select i1 %cmp2.not, i64 %start.0, i64 %add
  %sub = sub i64 %width.0, %div8
  br label %while.cond, !llvm.loop !9
while.end:
  ret i64 %start.0
}
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1
declare void @fail() #2
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1
define dso_local i64 @bisect_ends(ptr noundef %a, i64 noundef %len, i32 noundef %key) #0 {
entry:
  br label %while.cond
while.cond:
  %high.0 = phi i64 [ %len, %entry ], [ %high.1, %do.end ]
  %low.0 = phi i64 [ 0, %entry ], [ %low.1, %do.end ]
  %cmp = icmp ult i64 %low.0, %high.0
  br i1 %cmp, label %while.body, label %while.end
while.body:
  %sub = sub nuw i64 %high.0, %low.0
  %div9 = lshr i64 %sub, 1
  %add = add i64 %low.0, %div9
  %cmp1 = icmp ult i64 %add, %len
  br i1 %cmp1, label %do.end, label %if.then
if.then:
  call void @fail() #4
  unreachable
do.end:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %add
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %cmp2 = icmp slt i32 %0, %key
  %add4 = add i64 %add, 1
  %high.1 = select i1 %cmp2, i64 %high.0, i64 %add
  %low.1 = select i1 %cmp2, i64 %add4, i64 %low.0
  br label %while.cond, !llvm.loop !12
while.end:
  ret i64 %low.0
}
define dso_local i32 @bisect_signed(ptr noundef %a, i32 noundef %len, i32 noundef %key) #0 {
entry:
  %sub = add nsw i32 %len, -1
  br label %while.cond
while.cond:
  %low.0 = phi i32 [ 0, %entry ], [ %low.1, %cleanup ]
  %high.0 = phi i32 [ %sub, %entry ], [ %high.1, %cleanup ]
  %retval.0 = phi i32 [ undef, %entry ], [ %retval.1, %cleanup ]
  %cmp.not = icmp sgt i32 %low.0, %high.0
  br i1 %cmp.not, label %cleanup13, label %while.body
while.body:
  %add = add nsw i32 %low.0, %high.0
  %div = sdiv i32 %add, 2
  %cmp1 = icmp sgt i32 %add, -2
  %cmp2 = icmp slt i32 %div, %len
  %or.cond = and i1 %cmp1, %cmp2
  br i1 %or.cond, label %do.end, label %if.then
if.then:
  call void @fail() #4
  unreachable
do.end:
  %idxprom = sext i32 %div to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %cmp3.not = icmp eq i32 %0, %key
  br i1 %cmp3.not, label %cleanup, label %if.end5
if.end5:
  %idxprom6 = sext i32 %div to i64
  %arrayidx7 = getelementptr inbounds i32, ptr %a, i64 %idxprom6
  %1 = load i32, ptr %arrayidx7, align 4, !tbaa !5
  %cmp8 = icmp slt i32 %1, %key
  %add10 = add nsw i32 %div, 1
  %sub11 = add nsw i32 %div, -1
  %low.2 = select i1 %cmp8, i32 %add10, i32 %low.0
  %high.2 = select i1 %cmp8, i32 %high.0, i32 %sub11
  br label %cleanup
cleanup:
  %low.1 = phi i32 [ %low.2, %if.end5 ], [ %low.0, %do.end ]
  %high.1 = phi i32 [ %high.2, %if.end5 ], [ %high.0, %do.end ]
  %retval.1 = phi i32 [ %retval.0, %if.end5 ], [ %div, %do.end ]
  br i1 %cmp3.not, label %cleanup13, label %while.cond, !llvm.loop !13
cleanup13:
  %retval.2 = phi i32 [ %retval.1, %cleanup ], [ -1, %while.cond ]
  ret i32 %retval.2
}
define dso_local i64 @compact(ptr noundef %a, i64 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %kept.0 = phi i64 [ 0, %entry ], [ %kept.1, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc6, %for.inc ]
  %cmp = icmp ult i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.0
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %tobool.not = icmp eq i32 %0, 0
  br i1 %tobool.not, label %for.inc, label %do.body
do.body:
  %cmp1 = icmp ult i64 %kept.0, %n
  br i1 %cmp1, label %do.end, label %if.then2
if.then2:
  call void @fail() #4
  unreachable
do.end:
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %a, i64 %i.0
  %1 = load i32, ptr %arrayidx3, align 4, !tbaa !5
  %inc = add i64 %kept.0, 1
  %arrayidx4 = getelementptr inbounds nuw i32, ptr %a, i64 %kept.0
  store i32 %1, ptr %arrayidx4, align 4, !tbaa !5
  br label %for.inc
for.inc:
  %kept.1 = phi i64 [ %inc, %do.end ], [ %kept.0, %for.body ]
  %inc6 = add i64 %i.0, 1
  br label %for.cond, !llvm.loop !14
for.end:
  ret i64 %kept.0
}
define dso_local i32 @compact_int(ptr noundef %a, i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %kept.0 = phi i32 [ 0, %entry ], [ %kept.1, %for.inc ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc8, %for.inc ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = zext nneg i32 %i.0 to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %tobool.not = icmp eq i32 %0, 0
  br i1 %tobool.not, label %for.inc, label %do.body
do.body:
  %cmp1.not = icmp sgt i32 %kept.0, %i.0
  br i1 %cmp1.not, label %if.then2, label %do.end
if.then2:
  call void @fail() #4
  unreachable
do.end:
  %idxprom3 = zext nneg i32 %i.0 to i64
  %arrayidx4 = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom3
  %1 = load i32, ptr %arrayidx4, align 4, !tbaa !5
  %inc = add nsw i32 %kept.0, 1
  %idxprom5 = sext i32 %kept.0 to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %a, i64 %idxprom5
  store i32 %1, ptr %arrayidx6, align 4, !tbaa !5
  br label %for.inc
for.inc:
  %kept.1 = phi i32 [ %inc, %do.end ], [ %kept.0, %for.body ]
  %inc8 = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !15
for.end:
  ret i32 %kept.0
}
define dso_local i64 @capped(ptr noundef %a, i64 noundef %n, ptr noundef %out, i64 noundef %cap) #0 {
entry:
  %tobool.not = icmp eq i64 %cap, 0
  br i1 %tobool.not, label %cleanup13, label %for.cond.preheader
for.cond.preheader:
  br label %for.cond
for.cond:
  %fill.0 = phi i64 [ %fill.2, %for.inc ], [ 0, %for.cond.preheader ]
  %i.0 = phi i64 [ %inc12, %for.inc ], [ 0, %for.cond.preheader ]
  %cmp = icmp ult i64 %i.0, %n
  br i1 %cmp, label %for.body, label %cleanup13.loopexit
for.body:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.0
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %tobool1.not = icmp eq i32 %0, 0
  br i1 %tobool1.not, label %for.inc, label %do.body
do.body:
  %cmp3 = icmp ult i64 %fill.0, %cap
  br i1 %cmp3, label %do.end, label %if.then4
if.then4:
  call void @fail() #4
  unreachable
do.end:
  %arrayidx6 = getelementptr inbounds nuw i32, ptr %a, i64 %i.0
  %1 = load i32, ptr %arrayidx6, align 4, !tbaa !5
  %inc = add i64 %fill.0, 1
  %arrayidx7 = getelementptr inbounds nuw i32, ptr %out, i64 %fill.0
  store i32 %1, ptr %arrayidx7, align 4, !tbaa !5
  %cmp8 = icmp eq i64 %inc, %cap
  br i1 %cmp8, label %cleanup13.loopexit, label %for.inc
for.inc:
  %fill.2 = phi i64 [ %fill.0, %for.body ], [ %inc, %do.end ]
  %inc12 = add i64 %i.0, 1
  br label %for.cond, !llvm.loop !16
cleanup13.loopexit:
  %retval.0.ph = phi i64 [ %inc, %do.end ], [ %fill.0, %for.cond ]
  br label %cleanup13
cleanup13:
  %retval.0 = phi i64 [ 0, %entry ], [ %retval.0.ph, %cleanup13.loopexit ]
  ret i64 %retval.0
}
define dso_local void @flushed(ptr noundef %a, i64 noundef %n, ptr noundef %out) #0 {
entry:
  br label %for.cond
for.cond:
  %fill.0 = phi i32 [ 0, %entry ], [ %fill.1, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc6, %for.inc ]
  %cmp = icmp ult i64 %i.0, %n
  br i1 %cmp, label %do.body, label %for.end
do.body:
  %cmp1 = icmp ult i32 %fill.0, 100
  br i1 %cmp1, label %do.end, label %if.then
if.then:
  call void @fail() #4
  unreachable
do.end:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.0
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %inc = add nuw nsw i32 %fill.0, 1
  %idxprom = zext nneg i32 %fill.0 to i64
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %out, i64 %idxprom
  store i32 %0, ptr %arrayidx2, align 4, !tbaa !5
  %cmp3 = icmp eq i32 %inc, 100
  br i1 %cmp3, label %if.then4, label %for.inc
if.then4:
  call void @use(i64 noundef 0) #5
  br label %for.inc
for.inc:
  %fill.1 = phi i32 [ 0, %if.then4 ], [ %inc, %do.end ]
  %inc6 = add i64 %i.0, 1
  br label %for.cond, !llvm.loop !17
for.end:
  ret void
}
declare void @use(i64 noundef) #3
define dso_local void @escape(ptr noundef %a, i32 noundef %n, ptr noundef %out) #0 {
entry:
  br label %for.cond
for.cond:
  %o.0 = phi i64 [ 0, %entry ], [ %inc12, %do.end ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc14, %do.end ]
  %conv = zext i32 %n to i64
  %cmp = icmp ult i64 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.0
  %0 = load i8, ptr %arrayidx, align 1, !tbaa !18
  %cmp3 = icmp eq i8 %0, 92
  br i1 %cmp3, label %if.then, label %do.body
if.then:
  %inc = add i64 %o.0, 1
  %arrayidx5 = getelementptr inbounds nuw i8, ptr %out, i64 %o.0
  store i8 92, ptr %arrayidx5, align 1, !tbaa !18
  br label %do.body
do.body:
  %o.1 = phi i64 [ %inc, %if.then ], [ %o.0, %for.body ]
  %conv6 = zext i32 %n to i64
  %mul = shl nuw nsw i64 %conv6, 1
  %cmp7 = icmp ult i64 %o.1, %mul
  br i1 %cmp7, label %do.end, label %if.then9
if.then9:
  call void @fail() #4
  unreachable
do.end:
  %arrayidx11 = getelementptr inbounds nuw i8, ptr %a, i64 %i.0
  %1 = load i8, ptr %arrayidx11, align 1, !tbaa !18
  %inc12 = add i64 %o.1, 1
  %arrayidx13 = getelementptr inbounds nuw i8, ptr %out, i64 %o.1
  store i8 %1, ptr %arrayidx13, align 1, !tbaa !18
  %inc14 = add i64 %i.0, 1
  br label %for.cond, !llvm.loop !19
for.end:
  ret void
}
define dso_local void @one_or_two(ptr noundef %t, i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %idxprom = zext nneg i32 %i.0 to i64
  %arrayidx = getelementptr inbounds nuw i8, ptr %t, i64 %idxprom
  %0 = load i8, ptr %arrayidx, align 1, !tbaa !18
  %cmp2 = icmp slt i8 %0, 0
  %cond = select i1 %cmp2, i32 2, i32 1
  %add = add nuw nsw i32 %i.0, %cond
  br label %for.cond, !llvm.loop !20
for.end:
  ret void
}
define dso_local void @one_or_two_ptr(ptr noundef %p, ptr noundef %e) #0 {
entry:
  br label %while.cond
while.cond:
  %p.addr.0 = phi ptr [ %p, %entry ], [ %p.addr.1, %if.end ]
  %cmp = icmp ult ptr %p.addr.0, %e
  br i1 %cmp, label %while.body, label %while.end
while.body:
  %0 = load i8, ptr %p.addr.0, align 1, !tbaa !18
  %cmp1 = icmp slt i8 %0, 0
  br i1 %cmp1, label %if.then, label %if.else
if.then:
  call void @use(i64 noundef 1) #5
  %add.ptr = getelementptr inbounds nuw i8, ptr %p.addr.0, i64 2
  br label %if.end
if.else:
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.addr.0, i64 1
  br label %if.end
if.end:
  %p.addr.1 = phi ptr [ %add.ptr, %if.then ], [ %incdec.ptr, %if.else ]
  br label %while.cond, !llvm.loop !21
while.end:
  ret void
}
define dso_local void @records(ptr noundef %t, i16 noundef zeroext %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %add4, %for.body ]
  %conv = zext i16 %n to i32
  %cmp = icmp ult i32 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv2 = zext i32 %i.0 to i64
  call void @use(i64 noundef %conv2) #5
  %idxprom = zext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds nuw i8, ptr %t, i64 %idxprom
  %0 = load i8, ptr %arrayidx, align 1, !tbaa !18
  %conv3 = zext i8 %0 to i32
  %add = add nuw nsw i32 %conv3, 1
  %add4 = add i32 %i.0, %add
  br label %for.cond, !llvm.loop !22
for.end:
  ret void
}
define dso_local void @merge(ptr noundef %a, i64 noundef %n, ptr noundef %b, i64 noundef %m) #0 {
entry:
  br label %while.cond
while.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %i.1, %if.end ]
  %j.0 = phi i64 [ 0, %entry ], [ %j.1, %if.end ]
  %cmp = icmp ult i64 %i.0, %n
  %cmp1 = icmp ult i64 %j.0, %m
  %spec.select = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %spec.select, label %while.body, label %while.end
while.body:
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.0
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %b, i64 %j.0
  %1 = load i32, ptr %arrayidx2, align 4, !tbaa !5
  %cmp3 = icmp slt i32 %0, %1
  br i1 %cmp3, label %if.then, label %if.else
if.then:
  %inc = add i64 %i.0, 1
  %arrayidx4 = getelementptr inbounds nuw i32, ptr %a, i64 %i.0
  %2 = load i32, ptr %arrayidx4, align 4, !tbaa !5
  %conv = sext i32 %2 to i64
  call void @use(i64 noundef %conv) #5
  br label %if.end
if.else:
  %inc5 = add i64 %j.0, 1
  %arrayidx6 = getelementptr inbounds nuw i32, ptr %b, i64 %j.0
  %3 = load i32, ptr %arrayidx6, align 4, !tbaa !5
  %conv7 = sext i32 %3 to i64
  call void @use(i64 noundef %conv7) #5
  br label %if.end
if.end:
  %i.1 = phi i64 [ %inc, %if.then ], [ %i.0, %if.else ]
  %j.1 = phi i64 [ %j.0, %if.then ], [ %inc5, %if.else ]
  br label %while.cond, !llvm.loop !23
while.end:
  ret void
}
define dso_local void @heap_left(i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv = zext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %mul = shl i32 %i.0, 1
  %add = or disjoint i32 %mul, 1
  br label %for.cond, !llvm.loop !24
for.end:
  ret void
}
define dso_local void @heap_down(ptr noundef %a, i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %spec.select, %for.body ]
  %mul = shl nsw i32 %i.0, 1
  %add = add nsw i32 %mul, 2
  %cmp = icmp slt i32 %add, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul1 = shl nsw i32 %i.0, 1
  %add2 = or disjoint i32 %mul1, 1
  %idxprom = sext i32 %add2 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %1 = sext i32 %mul1 to i64
  %2 = getelementptr i32, ptr %a, i64 %1
  %arrayidx5 = getelementptr i8, ptr %2, i64 8
  %3 = load i32, ptr %arrayidx5, align 4, !tbaa !5
  %cmp6 = icmp slt i32 %0, %3
  %inc = add nsw i32 %mul1, 2
  %spec.select = select i1 %cmp6, i32 %inc, i32 %add2
  %conv = sext i32 %spec.select to i64
  call void @use(i64 noundef %conv) #5
  br label %for.cond, !llvm.loop !25
for.end:
  ret void
}
define dso_local void @heap_up(ptr noundef %a, i64 noundef %i) #0 {
entry:
  br label %while.cond
while.cond:
  %i.addr.0 = phi i64 [ %i, %entry ], [ %div47, %while.body ]
  %cmp.not = icmp eq i64 %i.addr.0, 0
  br i1 %cmp.not, label %while.end, label %land.rhs
land.rhs:
  %sub = add i64 %i.addr.0, -1
  %div6 = lshr i64 %sub, 1
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %div6
  %0 = load i32, ptr %arrayidx, align 4, !tbaa !5
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %a, i64 %i.addr.0
  %1 = load i32, ptr %arrayidx1, align 4, !tbaa !5
  %cmp2 = icmp slt i32 %0, %1
  br i1 %cmp2, label %while.body, label %while.end
while.body:
  call void @use(i64 noundef %i.addr.0) #5
  %sub3 = add i64 %i.addr.0, -1
  %div47 = lshr i64 %sub3, 1
  br label %while.cond, !llvm.loop !26
while.end:
  ret void
}
define dso_local void @fenwick(i32 noundef %i, i32 noundef %k) #0 {
entry:
  br label %for.cond
for.cond:
  %i.addr.0 = phi i32 [ %i, %entry ], [ %and, %for.body ]
  %cmp = icmp ugt i32 %i.addr.0, %k
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv = zext i32 %i.addr.0 to i64
  call void @use(i64 noundef %conv) #5
  %sub = add i32 %i.addr.0, -1
  %and = and i32 %i.addr.0, %sub
  br label %for.cond, !llvm.loop !27
for.end:
  ret void
}
define dso_local void @down_by_8(i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %n.addr.0 = phi i32 [ %n, %entry ], [ %sub, %for.body ]
  %cmp = icmp sgt i32 %n.addr.0, 8
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv = zext nneg i32 %n.addr.0 to i64
  call void @use(i64 noundef %conv) #5
  %sub = add nsw i32 %n.addr.0, -8
  br label %for.cond, !llvm.loop !28
for.end:
  ret void
}
define dso_local i32 @first_set(i32 noundef %x) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %if.end ]
  %cmp = icmp samesign ult i32 %i.0, 32
  br i1 %cmp, label %for.body, label %cleanup
for.body:
  %shl = shl nuw i32 1, %i.0
  %and = and i32 %x, %shl
  %tobool.not = icmp eq i32 %and, 0
  br i1 %tobool.not, label %if.end, label %cleanup
if.end:
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !29
cleanup:
  %cleanup.dest.slot.0 = phi i32 [ 2, %for.cond ], [ 1, %for.body ]
  switch i32 %cleanup.dest.slot.0, label %unreachable [
    i32 2, label %for.end
    i32 1, label %return
  ]
for.end:
  br label %return
return:
  %retval.1 = phi i32 [ 32, %for.end ], [ %i.0, %cleanup ]
  ret i32 %retval.1
unreachable:
  unreachable
}
define dso_local i32 @first_set_shr(i64 noundef %x) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp samesign ult i32 %i.0, 64
  %sh_prom = zext nneg i32 %i.0 to i64
  %0 = shl nuw i64 1, %sh_prom
  %1 = and i64 %x, %0
  %tobool.not = icmp eq i64 %1, 0
  %2 = select i1 %cmp, i1 %tobool.not, i1 false
  br i1 %2, label %for.body, label %for.end
for.body:
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !30
for.end:
  ret i32 %i.0
}
define dso_local i32 @first_set_mask(i32 noundef %x) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %if.end ]
  %m.0 = phi i32 [ 1, %entry ], [ %shl, %if.end ]
  %tobool = icmp eq i32 %m.0, 0
  %and = and i32 %x, %m.0
  %tobool1 = icmp ne i32 %and, 0
  %or.cond = or i1 %tobool, %tobool1
  br i1 %or.cond, label %for.end, label %if.end
if.end:
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %shl = shl i32 %m.0, 1
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !31
for.end:
  ret i32 %i.0
}
define dso_local i32 @last_set(i32 noundef %x) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 31, %entry ], [ %dec, %if.end ]
  %cmp = icmp sgt i32 %i.0, -1
  br i1 %cmp, label %for.body, label %cleanup
for.body:
  %0 = shl nuw i32 1, %i.0
  %1 = and i32 %x, %0
  %tobool.not = icmp eq i32 %1, 0
  br i1 %tobool.not, label %if.end, label %cleanup
if.end:
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %dec = add nsw i32 %i.0, -1
  br label %for.cond, !llvm.loop !32
cleanup:
  %cleanup.dest.slot.0 = phi i32 [ 2, %for.cond ], [ 1, %for.body ]
  switch i32 %cleanup.dest.slot.0, label %unreachable [
    i32 2, label %for.end
    i32 1, label %return
  ]
for.end:
  br label %return
return:
  %retval.1 = phi i32 [ -1, %for.end ], [ %i.0, %cleanup ]
  ret i32 %retval.1
unreachable:
  unreachable
}
define dso_local i32 @last_clear_mask(i32 noundef %x) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %m.0 = phi i32 [ -2147483648, %entry ], [ %shr, %for.body ]
  %and = and i32 %x, %m.0
  %tobool.not = icmp eq i32 %and, 0
  br i1 %tobool.not, label %for.end, label %for.body
for.body:
  %inc = add nuw nsw i32 %i.0, 1
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %shr = lshr i32 %m.0, 1
  br label %for.cond, !llvm.loop !33
for.end:
  ret i32 %i.0
}
define dso_local i32 @first_set_byte(i8 noundef zeroext %x) #0 {
entry:
  %conv = zext i8 %x to i32
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %if.end ]
  %cmp = icmp samesign ult i32 %i.0, 8
  br i1 %cmp, label %for.body, label %cleanup
for.body:
  %shl = shl nuw nsw i32 1, %i.0
  %and = and i32 %shl, %conv
  %tobool.not = icmp eq i32 %and, 0
  br i1 %tobool.not, label %if.end, label %cleanup
if.end:
  %conv1 = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv1) #5
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !34
cleanup:
  %cleanup.dest.slot.0 = phi i32 [ 2, %for.cond ], [ 1, %for.body ]
  switch i32 %cleanup.dest.slot.0, label %unreachable [
    i32 2, label %for.end
    i32 1, label %return
  ]
for.end:
  br label %return
return:
  %retval.1 = phi i32 [ 8, %for.end ], [ %i.0, %cleanup ]
  ret i32 %retval.1
unreachable:
  unreachable
}
define dso_local void @retry(i32 noundef %n) #0 {
entry:
  br label %for.cond.outer
for.cond.outer:
  %i.0.ph = phi i32 [ %inc, %if.end ], [ 0, %entry ]
  br label %for.cond
for.cond:
  %cmp = icmp slt i32 %i.0.ph, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %call = call i32 @more() #5
  %tobool.not = icmp eq i32 %call, 0
  br i1 %tobool.not, label %if.end, label %for.cond, !llvm.loop !35
if.end:
  %conv = sext i32 %i.0.ph to i64
  call void @use(i64 noundef %conv) #5
  %inc = add nsw i32 %i.0.ph, 1
  br label %for.cond.outer, !llvm.loop !35
for.end:
  ret void
}
declare i32 @more() #3
define dso_local void @retry_ne(i32 noundef %n) #0 {
entry:
  br label %while.cond.outer
while.cond.outer:
  %n.addr.0.ph = phi i32 [ %dec, %if.end ], [ %n, %entry ]
  br label %while.cond
while.cond:
  %cmp.not = icmp eq i32 %n.addr.0.ph, 0
  br i1 %cmp.not, label %while.end, label %while.body
while.body:
  %call = call i32 @more() #5
  %tobool.not = icmp eq i32 %call, 0
  br i1 %tobool.not, label %while.cond, label %if.end, !llvm.loop !36
if.end:
  %dec = add i32 %n.addr.0.ph, -1
  %conv = zext i32 %dec to i64
  call void @use(i64 noundef %conv) #5
  br label %while.cond.outer, !llvm.loop !36
while.end:
  ret void
}
define dso_local void @walk_text() #0 {
entry:
  br label %for.cond
for.cond:
  %p.0 = phi ptr [ @text, %entry ], [ %incdec.ptr, %for.body ]
  %0 = load i8, ptr %p.0, align 1, !tbaa !18
  %tobool.not = icmp eq i8 %0, 0
  br i1 %tobool.not, label %for.end, label %for.body
for.body:
  %1 = ptrtoint ptr %p.0 to i64
  call void @use(i64 noundef %1) #5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.0, i64 1
  br label %for.cond, !llvm.loop !37
for.end:
  ret void
}
define dso_local void @walk_codes() #0 {
entry:
  br label %for.cond
for.cond:
  %p.0 = phi ptr [ @codes, %entry ], [ %incdec.ptr, %for.body ]
  %0 = load i16, ptr %p.0, align 2, !tbaa !38
  %cmp = icmp sgt i16 %0, -1
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %1 = ptrtoint ptr %p.0 to i64
  call void @use(i64 noundef %1) #5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.0, i64 2
  br label %for.cond, !llvm.loop !40
for.end:
  ret void
}
define dso_local void @walk_names() #0 {
entry:
  br label %for.cond
for.cond:
  %p.0 = phi ptr [ @names, %entry ], [ %incdec.ptr, %for.body ]
  %0 = load ptr, ptr %p.0, align 8, !tbaa !41
  %tobool.not = icmp eq ptr %0, null
  br i1 %tobool.not, label %for.end, label %for.body
for.body:
  %1 = ptrtoint ptr %p.0 to i64
  call void @use(i64 noundef %1) #5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.0, i64 8
  br label %for.cond, !llvm.loop !44
for.end:
  ret void
}
define dso_local void @index_names() #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %tobool.not = icmp eq i32 %i.0, 3
  br i1 %tobool.not, label %for.end, label %for.body
for.body:
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !45
for.end:
  ret void
}
define dso_local void @walk_handlers() #0 {
entry:
  br label %for.cond
for.cond:
  %p.0 = phi ptr [ @handlers, %entry ], [ %incdec.ptr, %for.body ]
  %0 = load ptr, ptr %p.0, align 8, !tbaa !46
  %tobool.not = icmp eq ptr %0, null
  br i1 %tobool.not, label %for.end, label %for.body
for.body:
  %1 = ptrtoint ptr %p.0 to i64
  call void @use(i64 noundef %1) #5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %p.0, i64 16
  br label %for.cond, !llvm.loop !48
for.end:
  ret void
}
define dso_local void @quotient(i32 noundef %a, i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ %a, %entry ], [ %inc, %for.body ]
  %div = sdiv i32 %i.0, 4
  %cmp = icmp slt i32 %div, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv = sext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %inc = add nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !49
for.end:
  ret void
}
define dso_local void @quotient_down(i32 noundef %a, i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ %a, %entry ], [ %sub, %for.body ]
  %div = sdiv i32 %i.0, 3
  %cmp.not = icmp slt i32 %div, %n
  br i1 %cmp.not, label %for.end, label %for.body
for.body:
  %conv = sext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %sub = add nsw i32 %i.0, -2
  br label %for.cond, !llvm.loop !50
for.end:
  ret void
}
define dso_local void @quotient_shift(i32 noundef %a, i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ %a, %entry ], [ %inc, %for.body ]
  %shr = ashr i32 %i.0, 2
  %cmp.not = icmp sgt i32 %shr, %n
  br i1 %cmp.not, label %for.end, label %for.body
for.body:
  %conv = sext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %inc = add nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !51
for.end:
  ret void
}
define dso_local void @quotient_bound(i32 noundef %n, i32 noundef %d) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %div = sdiv i32 %n, %d
  %cmp = icmp slt i32 %i.0, %div
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !52
for.end:
  ret void
}
define dso_local void @square(i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 2, %entry ], [ %inc, %for.body ]
  %mul = mul nuw nsw i32 %i.0, %i.0
  %cmp.not = icmp sgt i32 %mul, %n
  br i1 %cmp.not, label %for.end, label %for.body
for.body:
  %conv = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !53
for.end:
  ret void
}
define dso_local void @square_wide(i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i64 [ 1, %entry ], [ %inc, %for.body ]
  %mul = mul i64 %i.0, %i.0
  %conv = zext i32 %n to i64
  %cmp.not = icmp ugt i64 %mul, %conv
  br i1 %cmp.not, label %for.end, label %for.body
for.body:
  call void @use(i64 noundef %i.0) #5
  %inc = add i64 %i.0, 1
  br label %for.cond, !llvm.loop !54
for.end:
  ret void
}
define dso_local void @square_byte(i8 noundef zeroext %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %mul = mul nuw nsw i32 %i.0, %i.0
  %conv = zext i8 %n to i32
  %cmp.not = icmp samesign ugt i32 %mul, %conv
  br i1 %cmp.not, label %for.end, label %for.body
for.body:
  %conv2 = zext nneg i32 %i.0 to i64
  call void @use(i64 noundef %conv2) #5
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond, !llvm.loop !55
for.end:
  ret void
}
define dso_local void @square_div(i32 noundef %n) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 1, %entry ], [ %inc, %for.body ]
  %div = udiv i32 %n, %i.0
  %cmp.not = icmp ugt i32 %i.0, %div
  br i1 %cmp.not, label %for.end, label %for.body
for.body:
  %conv = zext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %inc = add i32 %i.0, 1
  br label %for.cond, !llvm.loop !56
for.end:
  ret void
}
define dso_local void @range(i32 noundef %a, i32 noundef %b, i32 noundef %s) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ %a, %entry ], [ %add, %for.body ]
  %cmp = icmp sgt i32 %s, 0
  %cmp1 = icmp slt i32 %i.0, %b
  %cmp2 = icmp sgt i32 %i.0, %b
  %cond.v = select i1 %cmp, i1 %cmp1, i1 %cmp2
  br i1 %cond.v, label %for.body, label %for.end
for.body:
  %conv4 = sext i32 %i.0 to i64
  call void @use(i64 noundef %conv4) #5
  %add = add nsw i32 %i.0, %s
  br label %for.cond, !llvm.loop !57
for.end:
  ret void
}
define dso_local void @range_or(i32 noundef %a, i32 noundef %b, i32 noundef %s) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ %a, %entry ], [ %add, %for.body ]
  %cmp = icmp sgt i32 %s, 0
  %cmp1 = icmp slt i32 %i.0, %b
  %or.cond = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %or.cond, label %for.body, label %lor.rhs
lor.rhs:
  %cmp2 = icmp slt i32 %s, 0
  %cmp3 = icmp sgt i32 %i.0, %b
  %spec.select = select i1 %cmp2, i1 %cmp3, i1 false
  br i1 %spec.select, label %for.body, label %for.end
for.body:
  %conv = sext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %add = add nsw i32 %i.0, %s
  br label %for.cond, !llvm.loop !58
for.end:
  ret void
}
define dso_local void @takeover(i8 noundef zeroext %n, i32 noundef %m) #0 {
entry:
  br label %for.cond
for.cond:
  %k.0 = phi i32 [ 0, %entry ], [ %inc, %if.end ]
  %i.0 = phi i8 [ 0, %entry ], [ %inc6, %if.end ]
  %cmp.not = icmp ugt i8 %i.0, %n
  %cmp3 = icmp eq i32 %k.0, %m
  %or.cond = select i1 %cmp.not, i1 true, i1 %cmp3
  br i1 %or.cond, label %for.end, label %if.end
if.end:
  %inc = add i32 %k.0, 1
  %conv5 = zext i8 %i.0 to i64
  call void @use(i64 noundef %conv5) #5
  %inc6 = add i8 %i.0, 1
  br label %for.cond, !llvm.loop !59
for.end:
  ret void
}
define dso_local void @takeover_ne(i32 noundef %n, i32 noundef %m) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %k.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ne i32 %i.0, %n
  %cmp1 = icmp ult i32 %k.0, %m
  %spec.select = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %spec.select, label %for.body, label %for.end
for.body:
  %conv = zext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %add = add i32 %i.0, 2
  %inc = add i32 %k.0, 1
  br label %for.cond, !llvm.loop !60
for.end:
  ret void
}
define dso_local void @takeover_down(i32 noundef %a, i32 noundef %n, i32 noundef %m) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ %a, %entry ], [ %dec, %for.body ]
  %k.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  %cmp1 = icmp ult i32 %k.0, %m
  %spec.select = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %spec.select, label %for.body, label %for.end
for.body:
  %conv = zext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %dec = add i32 %i.0, -1
  %inc = add i32 %k.0, 1
  br label %for.cond, !llvm.loop !61
for.end:
  ret void
}
define dso_local void @takeover_stride(i32 noundef %n, i32 noundef %m) #0 {
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %k.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  %cmp1 = icmp ult i32 %k.0, %m
  %spec.select = select i1 %cmp, i1 %cmp1, i1 false
  br i1 %spec.select, label %for.body, label %for.end
for.body:
  %conv = zext i32 %i.0 to i64
  call void @use(i64 noundef %conv) #5
  %add = add i32 %i.0, 4
  %inc = add i32 %k.0, 1
  br label %for.cond, !llvm.loop !62
for.end:
  ret void
}
attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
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
!17 = distinct !{!17, !10, !11}
!18 = !{!7, !7, i64 0}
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
!37 = distinct !{!37, !10, !11}
!38 = !{!39, !39, i64 0}
!39 = !{!"short", !7, i64 0}
!40 = distinct !{!40, !10, !11}
!41 = !{!42, !42, i64 0}
!42 = !{!"p1 omnipotent char", !43, i64 0}
!43 = !{!"any pointer", !7, i64 0}
!44 = distinct !{!44, !10, !11}
!45 = distinct !{!45, !10, !11}
!46 = !{!47, !43, i64 0}
!47 = !{!"", !43, i64 0, !6, i64 8}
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
!62 = distinct !{!62, !10, !11}

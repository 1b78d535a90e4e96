target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define dso_local i32 @q01_power(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %s.0 = phi i32 [ 1, %entry ], [ %mul, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %mul = mul i32 %s.0, 3
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %s.0
}

define dso_local i32 @q02_double(i32 noundef %s, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %s.addr.0 = phi i32 [ %s, %entry ], [ %mul, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %mul = shl i32 %s.addr.0, 1
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %s.addr.0
}

define dso_local i32 @q03_lcg(i32 noundef %s) {
entry:
  br label %for.cond

for.cond:
  %s.addr.0 = phi i32 [ %s, %entry ], [ %add, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp samesign ult i32 %i.0, 1000
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %mul = mul i32 %s.addr.0, 1664525
  %add = add i32 %mul, 1013904223
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %s.addr.0
}

define dso_local i32 @q04_ones(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %m.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %mul = shl i32 %m.0, 1
  %add = or disjoint i32 %mul, 1
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %m.0
}

define dso_local i32 @q05_bits(i32 noundef %n) {
entry:
  %cmp = icmp ugt i32 %n, 31
  br i1 %cmp, label %cleanup, label %for.cond

for.cond:
  %m.0 = phi i32 [ %or, %for.body ], [ 0, %entry ]
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %cmp1 = icmp ult i32 %i.0, %n
  br i1 %cmp1, label %for.body, label %cleanup

for.body:
  %shl = shl nuw i32 1, %i.0
  %or = or i32 %m.0, %shl
  %inc = add i32 %i.0, 1
  br label %for.cond

cleanup:
  %retval.0 = phi i32 [ 0, %entry ], [ %m.0, %for.cond ]
  ret i32 %retval.0
}

define dso_local i32 @q06_halve(i32 noundef %x, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %x.addr.0 = phi i32 [ %x, %entry ], [ %shr, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %shr = lshr i32 %x.addr.0, 1
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %x.addr.0
}

define dso_local i32 @q07_flip(i32 noundef %f, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %f.addr.0 = phi i32 [ %f, %entry ], [ %xor, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %xor = xor i32 %f.addr.0, 1
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %f.addr.0
}

define dso_local i32 @q08_sign(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %s.0 = phi i32 [ 1, %entry ], [ %sub, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %sub = sub nsw i32 0, %s.0
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %s.0
}

define dso_local i32 @q09_swap(i32 noundef %a, i32 noundef %b, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %b.addr.0 = phi i32 [ %b, %entry ], [ %a.addr.0, %for.inc ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %a.addr.0 = phi i32 [ %a, %entry ], [ %b.addr.0, %for.inc ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.inc, label %for.end

for.inc:
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %a.addr.0
}

define dso_local i32 @q10_ring_mask(i32 noundef %h, i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %h.addr.0.in = phi i32 [ %h, %entry ], [ %add, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %h.addr.0 = and i32 %h.addr.0.in, 255
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %add = add nuw nsw i32 %h.addr.0, 1
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %h.addr.0
}

define dso_local i32 @q11_ring_mod(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %h.0 = phi i32 [ 0, %entry ], [ %rem, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %add = add i32 %h.0, 1
  %0 = icmp eq i32 %add, 10
  %rem = select i1 %0, i32 0, i32 %add
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %h.0
}

define dso_local i32 @q12_ring_reset(i32 noundef %n, i32 noundef %cap) {
entry:
  %tobool.not = icmp eq i32 %cap, 0
  br i1 %tobool.not, label %cleanup, label %for.cond

for.cond:
  %h.0 = phi i32 [ %spec.select, %for.body ], [ 0, %entry ]
  %i.0 = phi i32 [ %inc4, %for.body ], [ 0, %entry ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %cleanup

for.body:
  %inc = add i32 %h.0, 1
  %cmp1 = icmp eq i32 %inc, %cap
  %spec.select = select i1 %cmp1, i32 0, i32 %inc
  %inc4 = add i32 %i.0, 1
  br label %for.cond

cleanup:
  %retval.0 = phi i32 [ 0, %entry ], [ %h.0, %for.cond ]
  ret i32 %retval.0
}

define dso_local i32 @q13_triangle(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ 0, %entry ], [ %c.1, %for.inc6 ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end8

for.cond1:
  %c.1 = phi i32 [ %inc, %for.body4 ], [ %c.0, %for.cond ]
  %j.0 = phi i32 [ %inc5, %for.body4 ], [ 0, %for.cond ]
  %cmp2 = icmp ult i32 %j.0, %i.0
  br i1 %cmp2, label %for.body4, label %for.inc6

for.body4:
  %inc = add i32 %c.1, 1
  %inc5 = add i32 %j.0, 1
  br label %for.cond1

for.inc6:
  %inc7 = add i32 %i.0, 1
  br label %for.cond

for.end8:
  ret i32 %c.0
}

define dso_local i32 @q14_upper(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ 0, %entry ], [ %c.1, %for.inc13 ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc14, %for.inc13 ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end15

for.cond1:
  %c.1 = phi i32 [ %c.2, %for.inc10 ], [ %c.0, %for.cond ]
  %j.0 = phi i32 [ %inc11, %for.inc10 ], [ %i.0, %for.cond ]
  %cmp2 = icmp ult i32 %j.0, %n
  br i1 %cmp2, label %for.cond5, label %for.inc13

for.cond5:
  %c.2 = phi i32 [ %inc, %for.body8 ], [ %c.1, %for.cond1 ]
  %k.0 = phi i32 [ %inc9, %for.body8 ], [ %j.0, %for.cond1 ]
  %cmp6 = icmp ult i32 %k.0, %n
  br i1 %cmp6, label %for.body8, label %for.inc10

for.body8:
  %inc = add i32 %c.2, 1
  %inc9 = add i32 %k.0, 1
  br label %for.cond5

for.inc10:
  %inc11 = add i32 %j.0, 1
  br label %for.cond1

for.inc13:
  %inc14 = add i32 %i.0, 1
  br label %for.cond

for.end15:
  ret i32 %c.0
}

define dso_local i32 @q15_odd(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ 0, %entry ], [ %spec.select, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc1, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %and = and i32 %i.0, 1
  %spec.select = add i32 %c.0, %and
  %inc1 = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %c.0
}

define dso_local i32 @q16_above(i32 noundef %n, i32 noundef %k) {
entry:
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ 0, %entry ], [ %spec.select, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc2, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %cmp1.not = icmp uge i32 %i.0, %k
  %inc = zext i1 %cmp1.not to i32
  %spec.select = add i32 %c.0, %inc
  %inc2 = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %c.0
}

define dso_local i32 @q17_saturate(i32 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ 0, %entry ], [ %spec.select, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc2, %for.body ]
  %cmp = icmp ult i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %cmp1 = icmp ult i32 %c.0, 100
  %inc = zext i1 %cmp1 to i32
  %spec.select = add i32 %c.0, %inc
  %inc2 = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %c.0
}

define dso_local i32 @q18_next_pow2(i32 noundef %n) {
entry:
  %cmp = icmp ugt i32 %n, 1073741824
  br i1 %cmp, label %cleanup, label %while.cond

while.cond:
  %p.0 = phi i32 [ %shl, %while.body ], [ 1, %entry ]
  %cmp1 = icmp ult i32 %p.0, %n
  br i1 %cmp1, label %while.body, label %cleanup

while.body:
  %shl = shl i32 %p.0, 1
  br label %while.cond

cleanup:
  %retval.0 = phi i32 [ 0, %entry ], [ %p.0, %while.cond ]
  ret i32 %retval.0
}

define dso_local i64 @r01_wide_quadruple(i64 noundef %s, i8 noundef zeroext %n) {
entry:
  br label %for.cond

for.cond:
  %s.addr.0 = phi i64 [ %s, %entry ], [ %add, %for.body ]
  %i.0 = phi i8 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i8 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %mul = shl i64 %s.addr.0, 2
  %add = or disjoint i64 %mul, 3
  %inc = add i8 %i.0, 1
  br label %for.cond

for.end:
  ret i64 %s.addr.0
}

define dso_local zeroext i8 @r02_narrow_double(i8 noundef zeroext %s, i8 noundef zeroext %b, i64 noundef %n) {
entry:
  br label %for.cond

for.cond:
  %s.addr.0 = phi i8 [ %s, %entry ], [ %add, %for.body ]
  %n.addr.0 = phi i64 [ %n, %entry ], [ %dec, %for.body ]
  %tobool.not = icmp eq i64 %n.addr.0, 0
  br i1 %tobool.not, label %for.end, label %for.body

for.body:
  %shl = shl i8 %s.addr.0, 1
  %add = add i8 %shl, %b
  %dec = add i64 %n.addr.0, -1
  br label %for.cond

for.end:
  ret i8 %s.addr.0
}

define dso_local i32 @r03_sign_shift(i32 noundef %x, i8 noundef zeroext %n) {
entry:
  br label %do.body

do.body:
  %x.addr.0 = phi i32 [ %x, %entry ], [ %shr, %do.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %do.body ]
  %shr = ashr i32 %x.addr.0, 3
  %inc = add i32 %i.0, 1
  %conv = zext i8 %n to i32
  %cmp = icmp ult i32 %inc, %conv
  br i1 %cmp, label %do.body, label %do.end

do.end:
  ret i32 %shr
}

define dso_local i32 @r04_rotate(i32 noundef %a, i32 noundef %b, i32 noundef %c, i8 noundef zeroext %n) {
entry:
  br label %for.cond

for.cond:
  %c.addr.0 = phi i32 [ %c, %entry ], [ %a.addr.0, %for.inc ]
  %b.addr.0 = phi i32 [ %b, %entry ], [ %c.addr.0, %for.inc ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %a.addr.0 = phi i32 [ %a, %entry ], [ %b.addr.0, %for.inc ]
  %conv = zext i8 %n to i32
  %cmp = icmp ult i32 %i.0, %conv
  br i1 %cmp, label %for.inc, label %for.end

for.inc:
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %b.addr.0
}

define dso_local i32 @r05_mirror(i32 noundef %x, i32 noundef %c, i8 noundef zeroext %n) {
entry:
  br label %for.cond

for.cond:
  %x.addr.0 = phi i32 [ %x, %entry ], [ %sub, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %conv = zext i8 %n to i32
  %cmp = icmp ult i32 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %sub = sub i32 %c, %x.addr.0
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %x.addr.0
}

define dso_local i32 @r06_ring_stride(i32 noundef %h, i8 noundef zeroext %n) {
entry:
  %cmp = icmp ugt i32 %h, 6
  br i1 %cmp, label %return, label %for.cond

for.cond:
  %h.addr.0 = phi i32 [ %rem, %for.body ], [ %h, %entry ]
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %conv = zext i8 %n to i32
  %cmp1 = icmp ult i32 %i.0, %conv
  br i1 %cmp1, label %for.body, label %return

for.body:
  %add = add nuw nsw i32 %h.addr.0, 3
  %rem = urem i32 %add, 7
  %inc = add i32 %i.0, 1
  br label %for.cond

return:
  %retval.0 = phi i32 [ 0, %entry ], [ %h.addr.0, %for.cond ]
  ret i32 %retval.0
}

define dso_local i32 @r07_ring_at_least(i32 noundef %h, i32 noundef %cap, i8 noundef zeroext %n) {
entry:
  %cmp.not = icmp ult i32 %h, %cap
  br i1 %cmp.not, label %for.cond, label %return

for.cond:
  %h.addr.0 = phi i32 [ %spec.select, %for.body ], [ %h, %entry ]
  %i.0 = phi i32 [ %inc7, %for.body ], [ 0, %entry ]
  %conv = zext i8 %n to i32
  %cmp1 = icmp ult i32 %i.0, %conv
  br i1 %cmp1, label %for.body, label %return

for.body:
  %inc = add i32 %h.addr.0, 1
  %cmp3.not = icmp ult i32 %inc, %cap
  %spec.select = select i1 %cmp3.not, i32 %inc, i32 0
  %inc7 = add i32 %i.0, 1
  br label %for.cond

return:
  %retval.0 = phi i32 [ 0, %entry ], [ %h.addr.0, %for.cond ]
  ret i32 %retval.0
}

define dso_local i32 @r08_thirds(i8 noundef zeroext %n) {
entry:
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ 0, %entry ], [ %spec.select, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %conv = zext i8 %n to i32
  %cmp = icmp ult i32 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %rem = urem i32 %i.0, 3
  %cmp2 = icmp eq i32 %rem, 0
  %add = add i32 %c.0, 5
  %spec.select = select i1 %cmp2, i32 %add, i32 %c.0
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %c.0
}

define dso_local i32 @r09_below(i8 noundef signext %n, i8 noundef signext %k) {
entry:
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %conv = sext i8 %n to i32
  %cmp = icmp slt i32 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %conv2 = sext i8 %k to i32
  %cmp3.not = icmp sgt i32 %i.0, %conv2
  %cond = select i1 %cmp3.not, i32 7, i32 2
  %add = add nuw nsw i32 %c.0, %cond
  %inc = add nuw nsw i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %c.0
}

define dso_local i32 @r10_drain(i8 noundef zeroext %left, i8 noundef zeroext %n) {
entry:
  %conv = zext i8 %left to i32
  br label %for.cond

for.cond:
  %c.0 = phi i32 [ %conv, %entry ], [ %spec.select, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %conv1 = zext i8 %n to i32
  %cmp = icmp ult i32 %i.0, %conv1
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %cmp3 = icmp ugt i32 %c.0, 3
  %dec = sext i1 %cmp3 to i32
  %spec.select = add i32 %c.0, %dec
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %c.0
}

define dso_local i32 @r11_mask(i32 noundef %x, i32 noundef %m, i8 noundef zeroext %n) {
entry:
  br label %for.cond

for.cond:
  %x.addr.0 = phi i32 [ %x, %entry ], [ %and, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %conv = zext i8 %n to i32
  %cmp = icmp ult i32 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end

for.body:
  %and = and i32 %x, %m
  %inc = add i32 %i.0, 1
  br label %for.cond

for.end:
  ret i32 %x.addr.0
}

define dso_local i64 @r12_toggle_bits(i64 noundef %x, i8 noundef zeroext %n) {
entry:
  %conv = zext i8 %n to i32
  %cmp = icmp ugt i8 %n, 64
  br i1 %cmp, label %return, label %for.cond

for.cond:
  %x.addr.0 = phi i64 [ %xor, %for.body ], [ %x, %entry ]
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %cmp3 = icmp ult i32 %i.0, %conv
  br i1 %cmp3, label %for.body, label %return

for.body:
  %sh_prom = zext nneg i32 %i.0 to i64
  %shl = shl nuw i64 1, %sh_prom
  %xor = xor i64 %x.addr.0, %shl
  %inc = add i32 %i.0, 1
  br label %for.cond

return:
  %retval.0 = phi i64 [ 0, %entry ], [ %x.addr.0, %for.cond ]
  ret i64 %retval.0
}


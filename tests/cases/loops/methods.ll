; One loop for each row of src/analysis/count/methods.rs, which gets a worse answer without that method.

; for (i = 0; i < n; i++)
define void @decreasing_gap(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; It climbs until it wraps below the floor.
define void @increasing_gap(i8 %a) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %a, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ugt i8 %next, 5
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Read as a fall by 255, the lagging copy's step leads to the bound.
define i8 @reversed_step(i8 noundef %a4, i8 noundef %a5) mustprogress {
entry:
  %v12 = icmp uge i8 0, %a5
  br i1 %v12, label %guarded13, label %after11
guarded13:
  br label %loop1
loop1:
  %i6 = phi i8 [ 0, %guarded13 ], [ %v7, %body10 ]
  %i8 = phi i8 [ %a4, %guarded13 ], [ %v7, %body10 ]
  %v7 = add i8 %i6, 1
  %v9 = icmp uge i8 %i8, %a5
  br i1 %v9, label %body10, label %exit3
body10:
  br label %loop1
exit3:
  %r14 = phi i8 [ %i6, %loop1 ]
  br label %after11
after11:
  %r15 = phi i8 [ 0, %entry ], [ %r14, %exit3 ]
  ret i8 %r15
}

; A parabola, which takes more iterations than are unrolled.
define void @constant_inequality() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %square = mul i32 %i, %i
  %more = icmp ult i32 %square, 1000000
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Stepping over the bound would overflow in the end.
define void @exact_stride(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i8 %i, 6
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An odd step reaches every value.
define void @modular_equation(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 5
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The second test fails if the first does not.
define void @while_equal(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp eq i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The facts where a test runs make it a plainer one.
define i8 @simplified_test(i8 %a12, i8 %a23) {
entry:
  br label %loop1
loop1:
  %i4 = phi i8 [ -128, %entry ], [ %v5, %join17 ]
  %i8 = phi i8 [ 3, %entry ], [ %v9, %join17 ]
  %v5 = add i8 %i4, -4
  %v6 = icmp ugt i8 %v5, 0
  br i1 %v6, label %body7, label %exit3
body7:
  %v10 = icmp sgt i8 %i8, 0
  %v14 = icmp ult i8 %i8, %a12
  br i1 %v14, label %body11, label %fail13
fail13:
  ret i8 %i8
body11:
  %v15 = icmp slt i8 %a12, %i4
  br i1 %v15, label %then16, label %join17
then16:
  br label %join17
join17:
  %r18 = phi i8 [ %i8, %body11 ], [ 2, %then16 ]
  %v9 = add i8 %i8, -1
  br i1 %v10, label %loop1, label %exit3
exit3:
  %v28 = icmp ult i8 -3, %i4
  br i1 %v28, label %guarded29, label %after27
guarded29:
  br label %loop20
loop20:
  %i24 = phi i8 [ -3, %guarded29 ], [ %v25, %loop20 ]
  %v25 = add i8 %i24, %a23
  %v26 = icmp ult i8 %v25, %i4
  br i1 %v26, label %loop20, label %exit22
exit22:
  br label %after27
after27:
  %r30 = phi i8 [ -3, %exit3 ], [ %i24, %exit22 ]
  ret i8 %r30
}

; The step is chosen before the loop.
define void @invariant_choice(i8 noundef %n, i1 noundef %slow) {
entry:
  %step = select i1 %slow, i8 1, i8 3
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, %step
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The clamp bites only in the last iteration.
define void @equivalent_test(i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %more = icmp ugt i16 %n, %i
  %next = call i16 @llvm.uadd.sat.i16(i16 %i, i16 8)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Arbitrary operations on constants, for 100 iterations.
define void @unrolling() {
entry:
  br label %loop
loop:
  %i = phi i16 [ 3, %entry ], [ %next, %loop ]
  %mixed = xor i16 %i, 5
  %scaled = mul i16 %mixed, 5
  %next = add i16 %scaled, 1
  %more = icmp ne i16 %next, -31485
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; while (n >>= 1), with too many bits to try each.
define void @geometric_counter(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %next = lshr i64 %i, 1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; for (i = 0; (1 << i) < n; i++)
define void @growing_shift(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %power = shl i8 1, %i
  %more = icmp ult i8 %power, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The first step differs from the others.
define void @reindexing(i8 %n, i8 %first) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %step = phi i8 [ %first, %entry ], [ 1, %loop ]
  %next = add i8 %i, %step
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The facts on entry bound a quotient by an unknown step.
define i8 @bound_on_the_count(i8 %a4, i8 noundef %a5, i8 noundef %a6) mustprogress {
entry:
  br label %loop1
loop1:
  %i7 = phi i8 [ %a6, %entry ], [ %v8, %loop1 ]
  %v8 = add nuw nsw i8 %i7, %a4
  %v9 = icmp ugt i8 %a5, %v8
  br i1 %v9, label %loop1, label %exit3
exit3:
  %r11 = phi i8 [ %v8, %loop1 ]
  %v12 = mul nsw i8 %r11, 2
  ret i8 %v12
}

; The counter may not overflow, whatever is loaded.
define void @bound_at_the_latch(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, 1
  %bound = load i8, ptr %p
  %more = icmp slt i8 %next, %bound
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The scan must stay inside the array.
define void @size_of_an_object() {
entry:
  %array = alloca [10 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i8, ptr %array, i64 %i
  %byte = load i8, ptr %p
  %more = icmp ne i8 %byte, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The number of low zero bits.
define void @moving_bit(i8 %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %bit = shl i8 1, %i
  %masked = and i8 %x, %bit
  %more = icmp eq i8 %masked, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The quotient is rounded towards zero.
define void @signed_quotient(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %a, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %third = sdiv i32 %i, 3
  %more = icmp slt i32 %third, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; With a step of zero the loop could not end.
define void @chosen_test(i8 %a, i8 %n, i8 %step) mustprogress {
entry:
  %up = icmp sgt i8 %step, 0
  br label %loop
loop:
  %i = phi i8 [ %a, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, %step
  %below = icmp slt i8 %i, %n
  %above = icmp sgt i8 %i, %n
  %more = select i1 %up, i1 %below, i1 %above
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Each direction has its own test.
define void @guarded_alternatives(i8 %a, i8 %n, i8 %step) {
entry:
  %up = icmp sgt i8 %step, 0
  %down = icmp slt i8 %step, 0
  br label %loop
loop:
  %i = phi i8 [ %a, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, %step
  %below = icmp slt i8 %i, %n
  %above = icmp sgt i8 %i, %n
  %rising = select i1 %up, i1 %below, i1 false
  %falling = select i1 %down, i1 %above, i1 false
  %more = or i1 %rising, %falling
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Only 16 squares fit into a byte.
define void @thresholds(i8 %n) {
entry:
  %wide = zext i8 %n to i16
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %next = add i16 %i, 1
  %square = mul i16 %i, %i
  %more = icmp ule i16 %square, %wide
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Each step is from 1 to 4.
define void @falling_measure(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %left = phi i8 [ %n, %entry ], [ %next, %loop ]
  %byte = load i8, ptr %p
  %extra = and i8 %byte, 3
  %step = add i8 %extra, 1
  %next = sub i8 %left, %step
  %more = icmp ugt i8 %left, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Either half is kept.
define void @halving_measure(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %width = phi i8 [ %n, %entry ], [ %next, %loop ]
  %half = lshr i8 %width, 1
  %rest = sub i8 %width, %half
  %low = load i1, ptr %p
  %next = select i1 %low, i8 %half, i8 %rest
  %more = icmp ugt i8 %next, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Either child of a heap's node.
define void @doubling_measure(ptr %p, i8 %n) {
entry:
  br label %loop
loop:
  %node = phi i8 [ 1, %entry ], [ %next, %loop ]
  %left = shl nuw i8 %node, 1
  %is_right = load i1, ptr %p
  %side = zext i1 %is_right to i8
  %next = add nuw i8 %left, %side
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; No square of 2^16 or more is within the bound.
define void @failing_iteration(i32 %n) {
entry:
  %wide = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %square = mul i64 %i, %i
  %more = icmp ule i64 %square, %wide
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; From any start, the counter ends up as all ones.
define void @longest_run(i8 %a, i8 %n) {
entry:
  br label %loop
loop:
  %node = phi i8 [ %a, %entry ], [ %next, %loop ]
  %twice = shl i8 %node, 1
  %next = add i8 %twice, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i16 @llvm.uadd.sat.i16(i16, i16)

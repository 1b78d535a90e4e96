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

; The step is -106, or 150.
define void @reversed_step(i8 noundef range(i8 0, 100) %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 150
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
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

; The test is kept in a byte.
define void @simplified_test(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %below = icmp ult i8 %i, %n
  %byte = zext i1 %below to i8
  %more = icmp ne i8 %byte, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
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
define void @equivalent_test(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %clamped = call i8 @llvm.umin.i8(i8 %i, i8 %n)
  %more = icmp ult i8 %clamped, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Arbitrary operations on constants.
define void @unrolling() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 3, %entry ], [ %next, %loop ]
  %mixed = xor i8 %i, 5
  %next = mul i8 %mixed, 3
  %more = icmp ult i8 %next, 200
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; while (n >>= 1)
define void @geometric_counter(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  %next = lshr i8 %i, 1
  %more = icmp ne i8 %next, 0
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

; The facts on entry bound the solution of the congruence.
define void @bound_on_the_count(i8 %n, i8 %m) {
entry:
  %gap = sub i8 %m, %n
  %steps = mul i8 %gap, 171
  %few = icmp ult i8 %steps, 10
  call void @llvm.assume(i1 %few)
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  %next = add i8 %i, 3
  %more = icmp ne i8 %i, %m
  br i1 %more, label %loop, label %exit
exit:
  ret void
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

declare i8 @llvm.umin.i8(i8, i8)
declare void @llvm.assume(i1)

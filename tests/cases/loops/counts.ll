; Each function's comments give lines that `describe` in tests/it/loops/expected.rs must produce for it.

; Expect: %loop exact
define void @blocks_tested_first(i8 %n) {
entry:
  br label %loop
loop:
  %done = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %done, %n
  br i1 %more, label %body, label %exit
body:
  %left = sub i8 %n, %done
  %size = call i8 @llvm.umin.i8(i8 %left, i8 16)
  %next = add i8 %done, %size
  br label %loop
exit:
  ret void
}

; Expect: %loop exact
define void @blocks_tested_last(i8 %n) {
entry:
  %any = icmp ne i8 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %done = phi i8 [ 0, %entry ], [ %next, %loop ]
  %left = sub i8 %n, %done
  %size = call i8 @llvm.umin.i8(i8 %left, i8 16)
  %next = add i8 %done, %size
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Expect: %loop predicated
define void @blocks_of_any_size(i6 %n, i6 %most) {
entry:
  br label %loop
loop:
  %done = phi i6 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i6 %done, %n
  br i1 %more, label %body, label %exit
body:
  %left = sub i6 %n, %done
  %size = call i6 @llvm.umin.i6(i6 %left, i6 %most)
  %next = add i6 %done, %size
  br label %loop
exit:
  ret void
}

; Expect: %loop exact
define void @remainder_tested_first(i8 %n) {
entry:
  br label %loop
loop:
  %left = phi i8 [ %n, %entry ], [ %next, %body ]
  %more = icmp ne i8 %left, 0
  br i1 %more, label %body, label %exit
body:
  %size = call i8 @llvm.umin.i8(i8 %left, i8 10)
  %next = sub i8 %left, %size
  br label %loop
exit:
  ret void
}

; Expect: %loop exact
define void @least_power_of_two(i8 %n) {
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

; Expect: %loop exact
define void @digits_by_shifting(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %rest = lshr i8 %n, %i
  %more = icmp ne i8 %rest, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Expect: %loop exact
define void @three_way(i6 %n) {
entry:
  br label %loop
loop:
  %i = phi i6 [ 0, %entry ], [ %next, %loop ]
  %next = add i6 %i, 1
  %order = call i2 @llvm.ucmp.i2.i6(i6 %i, i6 %n)
  %more = icmp ne i2 %order, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The stride does not matter if the first test ends the loop.
; Expect: %loop assuming signed(%s) > 0 || signed(%n) <= 0
define void @stride_of_a_loop_that_may_not_start(i6 %n, i6 %s) {
entry:
  br label %loop
loop:
  %i = phi i6 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i6 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @effect()
  %next = add nsw i6 %i, %s
  br label %loop
exit:
  ret void
}

; `for i in 0..n { b[2*i + 1] }` after `assert!(n <= b.len() / 2)`.
; Expect: %loop never leaves for %panic
define void @odd_elements(i6 %length, i6 %n) {
entry:
  %half = lshr i6 %length, 1
  %fits = icmp ule i6 %n, %half
  %any = icmp ne i6 %n, 0
  %go = and i1 %fits, %any
  br i1 %go, label %loop, label %exit
loop:
  %i = phi i6 [ 0, %entry ], [ %next, %body ]
  %even = shl nuw i6 %i, 1
  %odd = or disjoint i6 %even, 1
  %inside = icmp ult i6 %odd, %length
  br i1 %inside, label %body, label %panic
body:
  %next = add nuw i6 %i, 1
  %more = icmp ne i6 %next, %n
  br i1 %more, label %loop, label %exit
panic:
  ret void
exit:
  ret void
}

; The same after vectorising: the check is left in the loop over the last one to four elements.
; Expect: %loop never leaves for %panic
define void @odd_elements_left_over(i6 %length, i6 %n) {
entry:
  %half = lshr i6 %length, 1
  %fits = icmp ule i6 %n, %half
  %any = icmp ne i6 %n, 0
  %go = and i1 %fits, %any
  br i1 %go, label %choose, label %exit
choose:
  %few = icmp ult i6 %n, 5
  br i1 %few, label %rest, label %split
split:
  %low = and i6 %n, 3
  %even.split = icmp eq i6 %low, 0
  %spare = select i1 %even.split, i6 4, i6 %low
  %bulk = sub i6 %n, %spare
  br label %vector
vector:
  %v = phi i6 [ 0, %split ], [ %v.next, %vector ]
  %v.next = add nuw i6 %v, 4
  %v.done = icmp eq i6 %v.next, %bulk
  br i1 %v.done, label %middle, label %vector
middle:
  br label %rest
rest:
  %first = phi i6 [ 0, %choose ], [ %bulk, %middle ]
  br label %loop
loop:
  %i = phi i6 [ %first, %rest ], [ %next, %body ]
  %at.end = icmp eq i6 %i, %half
  br i1 %at.end, label %panic, label %body
body:
  %next = add nuw i6 %i, 1
  %more = icmp ne i6 %next, %n
  br i1 %more, label %loop, label %exit
panic:
  ret void
exit:
  ret void
}

declare void @effect()

; A wide bit, shifted by a narrow counter.
; Expect: %loop exact
define void @wide_shift(i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %amount = zext i8 %i to i16
  %power = shl i16 1, %amount
  %more = icmp ult i16 %power, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The same, by a counter that is signed and steps by two.
; Expect: %loop exact
define void @wide_shift_by_signed(i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i6 [ 1, %entry ], [ %next, %loop ]
  %next = add i6 %i, 2
  %amount = sext i6 %i to i16
  %rest = lshr i16 %n, %amount
  %more = icmp ne i16 %rest, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; This counter wraps before its shift is too large.
; Expect: %loop unknown-or-sound
define void @wide_shift_that_wraps(i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i3 [ 0, %entry ], [ %next, %loop ]
  %next = add i3 %i, 1
  %amount = zext i3 %i to i16
  %power = shl i16 1, %amount
  %more = icmp ult i16 %power, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

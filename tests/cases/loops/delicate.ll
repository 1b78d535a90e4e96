; Loops about which it is easy to claim too much. Every claim about them is checked on every input.

target datalayout = "p:4:8-p1:8:8:8:4"

declare void @effect()
declare void @exit() noreturn

; The counter would become poison, but the call may end the run first.
define void @stopped_before_overflow(i4 %start, i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ %start, %entry ], [ %next, %loop ]
  call void @effect()
  %next = add nuw i4 %i, 3
  %more = icmp ne i4 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The twin's flag says nothing of the counter, and freezing ends what it says of the twin.
define void @frozen_twin(i4 %start, i4 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i4 [ %start, %entry ], [ %next, %loop ]
  %twin = add nuw nsw i4 %i, 3
  %frozen = freeze i4 %twin
  %wide = zext i4 %frozen to i8
  %next = add i4 %i, 3
  %more = icmp ult i4 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The counter is poison after it wraps, but then the test does not look at it.
define void @hidden_poison(i3 %start, i3 %n, i3 %m) {
entry:
  br label %loop
loop:
  %i = phi i3 [ %start, %entry ], [ %next, %loop ]
  %j = phi i3 [ 0, %entry ], [ %after, %loop ]
  %next = add nuw i3 %i, 2
  %after = add i3 %j, 1
  %early = icmp ult i3 %j, %m
  %below = icmp ult i3 %next, %n
  %more = select i1 %early, i1 true, i1 %below
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The bound is divided only in a run that gets past the first exit.
define void @late_division(i3 %n, i3 %d, i3 %m) {
entry:
  br label %loop
loop:
  %i = phi i3 [ 0, %entry ], [ %next, %latch ]
  %stop = icmp eq i3 %i, %m
  br i1 %stop, label %exit, label %latch
latch:
  %bound = udiv i3 %n, %d
  %next = add i3 %i, 1
  %more = icmp ult i3 %next, %bound
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The arm that the merge did not take would divide by zero.
define void @division_in_an_arm(i3 %n, i3 %d) {
entry:
  br label %loop
loop:
  %i = phi i3 [ 0, %entry ], [ %next, %latch ]
  %next = add i3 %i, 1
  %can = icmp ne i3 %d, 0
  br i1 %can, label %arm, label %latch
arm:
  %bound = udiv i3 %n, %d
  %below = icmp ult i3 %next, %bound
  br label %latch
latch:
  %more = phi i1 [ false, %loop ], [ %below, %arm ]
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The test runs several times in an iteration, in a cycle that is no loop.
define void @test_in_an_irreducible_cycle(i3 %n, i1 %c, i3 %m) {
entry:
  br label %loop
loop:
  %i = phi i3 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  %more = icmp ne i3 %i, %n
  br i1 %more, label %again, label %exit
again:
  %stuck = icmp eq i3 %i, %m
  br i1 %stuck, label %call, label %latch
call:
  call void @effect()
  br label %left
latch:
  %next = add nuw i3 %i, 2
  br label %loop
exit:
  ret void
}

; The loop is entered again and again, from a cycle that is no loop.
define void @loop_in_an_irreducible_cycle(i3 %n, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %x = phi i3 [ %n, %entry ], [ %less, %right ]
  br label %loop
loop:
  %i = phi i3 [ 0, %left ], [ %next, %loop ]
  %next = add i3 %i, 1
  %more = icmp ult i3 %i, %x
  br i1 %more, label %loop, label %right
right:
  %y = phi i3 [ 5, %entry ], [ %i, %loop ]
  %less = add i3 %y, -1
  %again = icmp ne i3 %y, 0
  br i1 %again, label %left, label %exit
exit:
  ret void
}

; Two entries with different starts, and a guard on one of them only.
define void @two_entries(i3 %n, i3 %a) {
entry:
  %small = icmp ult i3 %a, %n
  br i1 %small, label %loop, label %other
other:
  br label %loop
loop:
  %i = phi i3 [ %a, %entry ], [ 2, %other ], [ %next, %loop ]
  %j = phi i3 [ %a, %entry ], [ %a, %other ], [ %after, %loop ]
  %next = add i3 %i, 1
  %after = add i3 %j, 1
  %more = icmp ult i3 %after, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The inner loop is a latch of the outer one, and may leave both.
define i3 @inner_loop_as_latch(i3 %n, i3 %m) {
entry:
  br label %outer
outer:
  %i = phi i3 [ 0, %entry ], [ %after, %test ]
  %more = icmp ult i3 %i, %n
  br i1 %more, label %inner, label %exit
inner:
  %j = phi i3 [ %i, %outer ], [ %after, %test ]
  %found = icmp eq i3 %j, %m
  br i1 %found, label %exit, label %test
test:
  %after = add i3 %j, 1
  %again = icmp ult i3 %j, 3
  br i1 %again, label %inner, label %outer
exit:
  %r = phi i3 [ %i, %outer ], [ %j, %inner ]
  ret i3 %r
}

; The failed check ends the program, which is defined.
define void @exit_before_unreachable(i4 %n, i4 %length) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i4 %i, %length
  br i1 %inside, label %latch, label %fail
fail:
  call void @exit()
  unreachable
latch:
  %next = add i4 %i, 2
  %more = icmp ne i4 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An offset changes only the low bits of this pointer.
define void @narrow_offsets(ptr addrspace(1) %p, i3 %n) {
entry:
  %end = getelementptr i8, ptr addrspace(1) %p, i3 %n
  br label %loop
loop:
  %q = phi ptr addrspace(1) [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr addrspace(1) %q, i4 1
  %more = icmp ne ptr addrspace(1) %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The first value is no member of the sequence that the others form, and both ends of a switch lead out.
define void @switch_on_a_lagging_value(i3 %first, i3 %start) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i3 [ %start, %entry ], [ %next, %loop ], [ %next, %loop ]
  %previous = phi i3 [ %first, %entry ], [ %i, %loop ], [ %i, %loop ]
  %next = add nsw i3 %i, 1
  switch i3 %previous, label %exit [ i3 1, label %loop  i3 2, label %loop  i3 0, label %exit ]
exit:
  ret void
}

; Read as unsigned, the extended counter starts far from the line that it follows once it is not negative.
define void @starts_off_the_line(i3 %a) {
entry:
  %start = sext i3 %a to i4
  br label %loop
loop:
  %i = phi i4 [ %start, %entry ], [ %next, %loop ]
  %next = add i4 %i, 1
  %wide = sext i4 %i to i5
  %more = icmp uge i5 %wide, 14
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A test of a wider test's result is solved at the wider width.
define void @result_of_a_wider_test(i6 %n) {
entry:
  br label %loop
loop:
  %i = phi i6 [ 0, %entry ], [ %next, %loop ]
  %next = add i6 %i, 1
  %differs = icmp ne i6 %i, %n
  %flag = zext i1 %differs to i2
  %more = icmp ne i2 %flag, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @test_compared_with_false(i1 %unused) {
entry:
  br label %loop
loop:
  %i = phi i6 [ 0, %entry ], [ %next, %loop ]
  %next = add i6 %i, 1
  %done = icmp eq i6 %i, 20
  %more = icmp eq i1 %done, false
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @test_negated_by_adding(i6 %n) {
entry:
  br label %loop
loop:
  %i = phi i6 [ 0, %entry ], [ %next, %loop ]
  %next = add i6 %i, 1
  %done = icmp eq i6 %i, %n
  %more = add i1 %done, true
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The middle loop is solved in groups of iterations after the innermost count, which names its iteration, is known.
define i4 @inner_count_in_a_regrouped_loop(i4 %n) {
entry:
  br label %outer
outer:
  %o = phi i4 [0, %entry], [%o1, %olatch]
  %acc = phi i4 [0, %entry], [%acc1, %olatch]
  br label %mid
mid:
  %k = phi i4 [1, %outer], [%k1, %mlatch]
  %flag = phi i4 [1, %outer], [0, %mlatch]
  %km = add i4 %k, -1
  br label %in
in:
  %j = phi i4 [0, %mid], [%j1, %in]
  %m = call i4 @llvm.umin.i4(i4 %j, i4 %km)
  %j1 = add i4 %j, 1
  %c = icmp ne i4 %j, %k
  br i1 %c, label %in, label %mlatch
mlatch:
  %k1 = add i4 %k, 1
  %s = add i4 %m, %flag
  %t = icmp ne i4 %s, 5
  br i1 %t, label %mid, label %olatch
olatch:
  %acc1 = add i4 %acc, %k
  %o1 = add i4 %o, 1
  %u = icmp ne i4 %o, 2
  br i1 %u, label %outer, label %out
out:
  ret i4 %acc
}

; The shift becomes poison, but that never reaches the test.
define i8 @frozen_shift(i8 %n) {
entry:
  br label %outer
outer:
  %o = phi i8 [0, %entry], [%o1, %latch]
  %acc = phi i8 [0, %entry], [%acc1, %latch]
  br label %loop
loop:
  %i = phi i8 [0, %outer], [%i1, %b]
  %s = shl i8 1, %i
  %f = freeze i8 %s
  %m = call i8 @llvm.umax.i8(i8 %f, i8 1)
  %t = icmp ne i8 %m, 0
  br i1 %t, label %b, label %latch
b:
  %i1 = add i8 %i, 1
  %u = icmp ne i8 %i, 20
  br i1 %u, label %loop, label %latch
latch:
  %acc1 = add i8 %acc, %i
  %o1 = add i8 %o, 1
  %c = icmp ult i8 %o, 2
  br i1 %c, label %outer, label %mid
mid:
  %z = icmp eq i8 %n, 77
  br i1 %z, label %after, label %out
after:
  %q = phi i8 [0, %mid], [%q1, %after]
  %q1 = add i8 %q, 1
  %d = icmp ne i8 %q, %s
  br i1 %d, label %after, label %out
out:
  ret i8 %acc
}

; With a stride of zero the first test ends the loop, and the count's divisor has been raised to 1.
define void @zero_stride_ends_at_once(i8 noundef %n) {
entry:
  %stride = udiv i8 %n, 2
  %low = and i8 %n, 1
  %even = icmp eq i8 %low, 0
  br i1 %even, label %loop, label %exit
loop:
  %i = phi i8 [ 2, %entry ], [ %next, %loop ]
  %next = add i8 %i, %stride
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; %end may be poison in a run that takes the first exit at once, and then need not equal either arm.
define void @later_bound_is_poison(i1 noundef %up, i3 %a) {
entry:
  %low = and i3 %a, 1
  %before = add nsw i3 %low, -1
  %less = sub nsw i3 %a, 1
  %start = select i1 %up, i3 %a, i3 %before
  %end = select i1 %up, i3 %low, i3 %less
  %step = select i1 %up, i3 1, i3 -1
  %go = icmp slt i3 %a, %low
  br i1 %go, label %loop, label %exit
loop:
  %i = phi i3 [ %start, %entry ], [ %next, %body ]
  %next = add i3 %i, %step
  %inside = icmp ugt i3 %a, %next
  br i1 %inside, label %body, label %fail
body:
  %more = icmp ne i3 %end, %next
  br i1 %more, label %loop, label %exit
fail:
  ret void
exit:
  ret void
}

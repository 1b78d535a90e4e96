; Each function has a value with a range or a definition that holds only while it is not poison, and a run in which that
; poison does no harm. Every claim must hold whatever bits the poison is frozen to.

; In iteration 0, %x is a constant even if %c is poison. So %x keeps its own name.
define i8 @same(i8 range(i8 6, 7) %c, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = phi i8 [ 6, %entry ], [ %c, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %x
}

define i8 @lagging(i8 range(i8 1, 10) %c, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = phi i8 [ 0, %entry ], [ %row, %loop ]
  %at = add i8 %c, %i
  %row = lshr i8 %at, 4
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %x
}

define i4 @count(i4 range(i4 6, 7) %c, i4 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %x = phi i4 [ 6, %entry ], [ %c, %loop ]
  %next = add i4 %i, 1
  %e = add i4 %x, %n
  %more = icmp ne i4 %i, %e
  br i1 %more, label %loop, label %done
done:
  ret i4 %x
}

define i4 @range_of_a_call(i4 noundef %n, i4 %k) {
entry:
  %c = call range(i4 6, 7) i4 @llvm.umax.i4(i4 %k, i4 6)
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %x = phi i4 [ 6, %entry ], [ %c, %loop ]
  %next = add i4 %i, 1
  %end = add i4 %x, %n
  %more = icmp ne i4 %i, %end
  br i1 %more, label %loop, label %done
done:
  ret i4 %x
}

define i4 @range_from_operands(i4 noundef %n, i4 %k) {
entry:
  %low = and i4 %k, 3
  %c = lshr i4 0, %low
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %x = phi i4 [ 0, %entry ], [ %c, %loop ]
  %next = add i4 %i, 1
  %end = add i4 %x, %n
  %more = icmp ne i4 %i, %end
  br i1 %more, label %loop, label %done
done:
  ret i4 %x
}

define i4 @definition_by_cases(i4 noundef %n, i4 %k, i1 %b) {
entry:
  %big = icmp ugt i4 %k, 3
  %small = icmp ult i4 %k, 2
  %both = and i1 %big, %small
  %c = select i1 %both, i4 %k, i4 2
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %x = phi i4 [ 2, %entry ], [ %c, %loop ]
  %next = add i4 %i, 1
  %end = add i4 %x, %n
  %more = icmp ne i4 %i, %end
  br i1 %more, label %loop, label %done
done:
  ret i4 %x
}

; %c is always poison. No bits have both the range and the alignment that its operands suggest.
define i4 @always_poison(i4 noundef %n) {
entry:
  %c = shl i4 1, 4
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %x = phi i4 [ 3, %entry ], [ %c, %loop ]
  %next = add i4 %i, 1
  %end = add i4 %x, %n
  %more = icmp ne i4 %i, %end
  br i1 %more, label %loop, label %done
done:
  ret i4 %x
}

; With %a = 0 the loop is left before %n is used. A condition on %n must not take %n > 0 for granted.
define i8 @never_taken(i8 noundef %a, i8 range(i8 1, 10) %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i8 %i, %a
  br i1 %hit, label %found, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
found:
  ret i8 1
done:
  ret i8 0
}

define i8 @never_taken_power(i8 noundef %a, i3 %k) {
entry:
  %wide = zext i3 %k to i8
  %n = shl nuw i8 1, %wide
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i8 %i, %a
  br i1 %hit, label %found, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
found:
  ret i8 1
done:
  ret i8 0
}

define i8 @never_taken_odd(i8 noundef %a, i2 %k, i2 %j) {
entry:
  %x = zext i2 %k to i8
  %y = zext i2 %j to i8
  %odd = or i8 %x, 1
  %n = or i8 %odd, %y
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i8 %i, %a
  br i1 %hit, label %found, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
found:
  ret i8 1
done:
  ret i8 0
}

define i8 @never_taken_choice(i8 noundef %a, i1 %b, i3 %k) {
entry:
  %x = zext i3 %k to i8
  %y = add i8 %x, 1
  %n = select i1 %b, i8 %y, i8 4
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i8 %i, %a
  br i1 %hit, label %found, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
found:
  ret i8 1
done:
  ret i8 0
}

; The first test may end the loop before %s is used, so a count that divides by %s must allow for zero.
define i4 @stride(i4 noundef %n, i4 range(i4 1, 4) %s) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i4 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %next = add nuw i4 %i, %s
  br label %loop
done:
  ret i4 %i
}

; The call may unwind before %s is used, and the count is worked out before that.
define i4 @stride_after_call(i4 noundef range(i4 1, 9) %n, i4 range(i4 1, 4) %s) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  call void @effect()
  %next = add i4 %i, %s
  %more = icmp ult i4 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i4 %i
}

declare void @effect()

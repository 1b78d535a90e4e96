; What: A front end whose booleans are bytes.
; Expect: guarded-exit %oob
; Right answer: the exit to %oob is never taken if p + 4 * (n - 1) <= limit on true integers.

define i8 @f(i8 noundef %p, i8 noundef %n, i16 noundef range(i16 0, 253) %limit) {
entry:
  %any = icmp ne i8 %n, 0
  br i1 %any, label %loop, label %exit

loop:
  %at = phi i8 [ %p, %entry ], [ %at.next, %latch ]
  %left = phi i8 [ %n, %entry ], [ %left.next, %latch ]
  %wide = zext i8 %at to i16
  %out = icmp ugt i16 %wide, %limit
  %byte = zext i1 %out to i8
  %set = icmp ne i8 %byte, 0
  br i1 %set, label %oob, label %latch

latch:
  %at.next = add i8 %at, 4
  %left.next = add i8 %left, -1
  %more = icmp ne i8 %left.next, 0
  br i1 %more, label %loop, label %exit

oob:
  ret i8 1

exit:
  ret i8 0
}

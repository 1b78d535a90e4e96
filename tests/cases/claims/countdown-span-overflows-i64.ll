; ../reports/countdown-span-overflows.ll at 64 bits.

define void @f(i64 %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ %a, %entry ], [ %i.next, %latch ]
  %more = icmp sgt i64 %i, %n
  br i1 %more, label %latch, label %exit

latch:
  %i.next = add nsw i64 %i, -9
  br label %loop

exit:
  ret void
}

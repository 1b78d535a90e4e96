; ../reports/countdown-span-overflows.ll at 32 bits.

define void @f(i32 %a, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %a, %entry ], [ %i.next, %latch ]
  %more = icmp sgt i32 %i, %n
  br i1 %more, label %latch, label %exit

latch:
  %i.next = add nsw i32 %i, -9
  br label %loop

exit:
  ret void
}

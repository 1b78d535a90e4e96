; ../reports/falling-end-has-wrong-flag.ll at 32 bits.

define void @f(i32 %a, i32 %b) {
entry:
  br label %loop

loop:
  %lo = phi i32 [ %a, %entry ], [ %lo.next, %loop ]
  %hi = phi i32 [ %b, %entry ], [ %hi.next, %loop ]
  %lo.next = add nuw i32 %lo, 40
  %hi.next = add nsw i32 %hi, -5
  %more = icmp ult i32 %lo, %hi
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

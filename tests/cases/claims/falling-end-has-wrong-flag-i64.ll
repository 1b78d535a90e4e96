; ../reports/falling-end-has-wrong-flag.ll at 64 bits.

define void @f(i64 %a, i64 %b) {
entry:
  br label %loop

loop:
  %lo = phi i64 [ %a, %entry ], [ %lo.next, %loop ]
  %hi = phi i64 [ %b, %entry ], [ %hi.next, %loop ]
  %lo.next = add nuw i64 %lo, 40
  %hi.next = add nsw i64 %hi, -5
  %more = icmp ult i64 %lo, %hi
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

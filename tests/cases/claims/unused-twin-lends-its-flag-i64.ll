; ../reports/unused-twin-lends-its-flag.ll at 64 bits.

define void @f(i64 %a, i64 %n) {
entry:
  br label %loop

loop:
  %spare = phi i64 [ %a, %entry ], [ %spare.next, %loop ]
  %i = phi i64 [ %a, %entry ], [ %i.next, %loop ]
  %spare.next = add nuw i64 %spare, 5
  %i.next = add i64 %i, 5
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

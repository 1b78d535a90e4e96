; ../reports/unused-twin-lends-its-flag.ll at 32 bits.

define void @f(i32 %a, i32 %n) {
entry:
  br label %loop

loop:
  %spare = phi i32 [ %a, %entry ], [ %spare.next, %loop ]
  %i = phi i32 [ %a, %entry ], [ %i.next, %loop ]
  %spare.next = add nuw i32 %spare, 5
  %i.next = add i32 %i, 5
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; ../reports/half-of-an-or-proves-no-wrap.ll at 64 bits.

define void @f(i64 %a) {
entry:
  br label %loop

loop:
  %i = phi i64 [ %a, %entry ], [ %i.next, %loop ]
  %j = phi i64 [ 0, %entry ], [ %j.next, %loop ]
  %wide = zext i64 %i to i128
  %index = zext i64 %i to i256
  %i.next = add i64 %i, 3
  %j.next = add i64 %j, 1
  %small = icmp ult i128 %wide, 50
  %early = icmp ult i64 %j, 9
  %more = or i1 %small, %early
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; ../reports/half-of-an-or-proves-no-wrap.ll at 32 bits.

define void @f(i32 %a) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %a, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %wide = zext i32 %i to i64
  %index = zext i32 %i to i128
  %i.next = add i32 %i, 3
  %j.next = add i32 %j, 1
  %small = icmp ult i64 %wide, 50
  %early = icmp ult i32 %j, 9
  %more = or i1 %small, %early
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

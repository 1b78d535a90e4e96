; Two edges lead into the loop, with different starts.
declare void @fail() noreturn
define void @f(ptr noalias %a, i64 %len, i64 %n, i1 %c) {
entry:
  br i1 %c, label %other, label %loop
other:
  store i8 1, ptr %a
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %other ], [ %next, %body ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %body, label %bad
body:
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 0, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
bad:
  call void @fail()
  unreachable
exit:
  ret void
}

; LLVM 22's loop vectoriser tests that the first index does not wrap, takes the second to follow, and reads past b[63].
target triple = "x86_64-pc-linux-gnu"

define void @two_masks(ptr noalias %out, ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %first = and i64 %next, 255
  %second = and i64 %i, 63
  %p = getelementptr inbounds i8, ptr %a, i64 %first
  %q = getelementptr inbounds i8, ptr %b, i64 %second
  %r = getelementptr inbounds i8, ptr %out, i64 %i
  %x = load i8, ptr %p
  %y = load i8, ptr %q
  %sum = add i8 %x, %y
  store i8 %sum, ptr %r
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

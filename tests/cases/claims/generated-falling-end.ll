; Reduced from `random_loops 8 1618 1`. With %a = 0 and %b = 3 the loop takes 52 backedges, and LLVM 22 says 1.
define void @f(i8 %a, i8 %b) {
entry:
  br label %loop

loop:
  %lo = phi i8 [ %a, %entry ], [ %lo.next, %loop ]
  %hi = phi i8 [ %b, %entry ], [ %hi.next, %loop ]
  %hi.next = add nsw i8 %hi, -2
  %more = icmp ult i8 %lo, %hi.next
  %lo.next = add nuw i8 %lo, 3
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; The first exit has no count, so LLVM gives the second one's as the maximum, with no `umin_seq` to shield its division.
; With %size = 0, a run that is cancelled at once is defined, and (%total /u %size) divides by zero.
define void @f(i8 noundef %total, i8 noundef %size) {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %stop = call i1 @cancelled()
  br i1 %stop, label %exit, label %latch

latch:
  %chunks = udiv i8 %total, %size
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i, %chunks
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

declare i1 @cancelled() nounwind willreturn

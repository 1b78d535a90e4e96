; Found by fuzzing: the linear prover's rows grow with the width.
define i1024 @f2(i1024 noundef %a4, i1024 noundef %a6, i1024 noundef %a15) mustprogress {
entry:
  %v5 = and i1024 %a4, 4
  %v26 = and i1024 %a6, 3
  %v27 = icmp eq i1024 %v26, 0
  br i1 %v27, label %guarded28, label %after25
guarded28:
  br label %loop1
loop1:
  %i7 = phi i1024 [ 1608293908, %guarded28 ], [ %v8, %exit13 ]
  %i9 = phi i1024 [ %v5, %guarded28 ], [ %i7, %exit13 ]
  %v10 = icmp ule i1024 %i9, %a6
  br label %loop11
loop11:
  %i16 = phi i1024 [ %i9, %loop1 ], [ %v19, %loop11 ]
  %v14 = xor i1024 %i9, %i9
  %v17 = icmp slt i1024 %i16, %a15
  %v18 = zext i1 %v27 to i1024
  %v19 = sdiv i1024 %i16, %v18
  %v20 = icmp sle i1024 %v19, %a15
  %v21 = select i1 %v17, i1 %v20, i1 false
  br i1 %v21, label %loop11, label %exit13
exit13:
  %r23 = phi i1024 [ %i16, %loop11 ]
  %v24 = lshr i1024 %r23, 2
  %v8 = mul i1024 %i7, 2
  br i1 %v10, label %loop1, label %exit3
exit3:
  %r29 = phi i1024 [ %v24, %exit13 ]
  br label %after25
after25:
  %r30 = phi i1024 [ %v26, %entry ], [ %r29, %exit3 ]
  ret i1024 %r30
}

; Input: none. The module has a triple and no data layout; on x32 a pointer has 4 bytes.
; True: 8 pointers fit in 32 bytes, so 7 backedges are taken (opt-22 -O2 returns 7).
target triple = "x86_64-pc-linux-gnux32"

define i32 @f(ptr noundef %a) {
entry:
  %end = getelementptr i8, ptr %a, i32 32
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %n1, %loop ]
  %n1 = add i32 %n, 1
  %next = getelementptr ptr, ptr %p, i32 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %n
}

; Input: none. The module has a triple and no data layout; on x86-64, address space 271 has 32-bit pointers.
; True: 7 backedges are taken (lli-22 exits with 7).
target triple = "x86_64-pc-linux-gnu"

define i32 @main() {
entry:
  %a = alloca [32 x i8]
  %end = getelementptr i8, ptr %a, i32 32
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %n = phi i32 [ 0, %entry ], [ %n1, %loop ]
  %n1 = add i32 %n, 1
  %next = getelementptr ptr addrspace(271), ptr %p, i32 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %n
}

; Input: none. The layout names address space 3 "local", and its pointers have 32 bits.
; True: the pointer wraps to null after four steps, so 3 backedges are taken (opt-22 -O2 returns 3).
target datalayout = "e-p:64:64-p3(local):32:32"

define i64 @f() {
entry:
  br label %loop
loop:
  %p = phi ptr addrspace("local") [ null, %entry ], [ %next, %loop ]
  %n = phi i64 [ 0, %entry ], [ %n1, %loop ]
  %n1 = add i64 %n, 1
  %next = getelementptr i8, ptr addrspace("local") %p, i32 1073741824
  %more = icmp ne ptr addrspace("local") %next, null
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %n
}

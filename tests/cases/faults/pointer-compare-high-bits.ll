; Input: none. Pointers have 64 bits and a 32-bit index; %end differs from %p only in its high bits when %i is 4.
; True: up to LangRef 19 at least, icmp compares whole pointers: 100 backedges (lli -force-interpreter 16, 19 and 22).
target datalayout = "e-p:64:64:64:32"
define i32 @main() {
entry:
  %end = inttoptr i64 4294967300 to ptr
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = inttoptr i64 %i to ptr
  %next = add i64 %i, 1
  %differs = icmp ne ptr %p, %end
  %below = icmp ult i64 %i, 100
  %more = and i1 %differs, %below
  br i1 %more, label %loop, label %exit
exit:
  %r = trunc i64 %i to i32
  ret i32 %r
}

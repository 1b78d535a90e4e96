; Input: none. The string starts with the raw byte E9, which is not UTF-8; LLVM reads it as one byte.
; True: the letter a is at index 1, so 1 backedge is taken (lli-22 exits with 1).
@text = constant [4 x i8] c"éab\00"

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr @text, i32 %i
  %c = load i8, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i8 %c, 97
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

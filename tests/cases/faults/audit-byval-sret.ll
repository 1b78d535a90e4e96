; A tempting run picks %p = 0 in @copy and %p = 1 in @result.
; True: a byval pointer is the address of a copy and never null; an sret pointer is properly aligned. LLVM is right.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i64 @copy(ptr byval([100 x i8]) %p) {
  %x = ptrtoint ptr %p to i64
  ret i64 %x
}

define void @result(ptr sret(i64) %p) {
  %x = ptrtoint ptr %p to i64
  %low = and i64 %x, 7
  store i64 %low, ptr %p, align 8
  ret void
}

; A tempting run picks a %p that is no multiple of 16.
; True: that breaks the operand bundle, which is undefined behaviour. LLVM is right.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @llvm.assume(i1)

define i64 @f(ptr noundef %slot) {
  %p = load ptr, ptr %slot
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]
  %x = ptrtoint ptr %p to i64
  %low = and i64 %x, 15
  ret i64 %low
}

; A tempting run puts @g at the address 1.
; True: Fn32 in the AArch64 layout aligns function pointers to 4 bytes, so %low is 0. LLVM is right.
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"

declare void @g()

define i64 @f() {
  %x = ptrtoint ptr @g to i64
  %low = and i64 %x, 3
  ret i64 %low
}

; A tempting run puts @other at the address 1.
; True: an alias has the address of @array, a multiple of 16, so %low is 0 (lli-22 exits with 0). LLVM is right.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

@array = global [16 x i32] zeroinitializer, align 16
@other = alias [16 x i32], ptr @array

define i32 @main() {
  %x = ptrtoint ptr @other to i32
  %low = and i32 %x, 15
  ret i32 %low
}

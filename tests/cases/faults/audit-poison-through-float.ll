; A tempting run picks %x = 127.
; True: %strict is then poison, so is %f, and passing it as noundef is undefined behaviour. LLVM is right.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @use(float noundef) nounwind willreturn

define i8 @f(i8 noundef %x) {
  %strict = add nsw i8 %x, 1
  %plain = add i8 %x, 1
  %f = sitofp i8 %strict to float
  call void @use(float %f)
  ret i8 %plain
}

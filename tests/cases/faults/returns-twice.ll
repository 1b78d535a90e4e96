; Input: none. _setjmp is called in iteration 3, and one longjmp in iteration 7 goes back to it.
; True: compiled by clang-22 -O1, the backedge is taken 13 times (the exit status). C calls %i indeterminate then; the LangRef is silent.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@buffer = global [64 x i64] zeroinitializer, align 16
@jumped = global i32 0
@backedges = global i32 0

declare i32 @_setjmp(ptr) returns_twice nounwind
declare void @longjmp(ptr, i32) noreturn nounwind

define void @step(i32 %i) noinline {
entry:
  %done = load volatile i32, ptr @jumped
  %key = add i32 %i, %done
  %now = icmp eq i32 %key, 7
  br i1 %now, label %jump, label %out
jump:
  store volatile i32 100, ptr @jumped
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
out:
  ret void
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %third = icmp eq i32 %i, 3
  br i1 %third, label %mark, label %body
mark:
  %again = call i32 @_setjmp(ptr @buffer)
  br label %body
body:
  call void @step(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %latch, label %exit
latch:
  %old = atomicrmw volatile add ptr @backedges, i32 1 monotonic
  br label %loop
exit:
  %total = load volatile i32, ptr @backedges
  ret i32 %total
}

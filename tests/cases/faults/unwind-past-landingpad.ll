; Input: %n = 5, and @work throws a double when %i is 40. No clause matches and there is no cleanup.
; True: the exception skips %caught and leaves the function, after 20 backedges, with no undefined behaviour.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@_ZTIi = external constant ptr

declare void @work(i32) willreturn
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_begin_catch(ptr) nounwind willreturn
declare void @__cxa_end_catch() nounwind willreturn

define void @f(i32 noundef %n) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  invoke void @work(i32 %i) to label %latch unwind label %caught
caught:
  %e = landingpad { ptr, i32 } catch ptr @_ZTIi
  %thrown = extractvalue { ptr, i32 } %e, 0
  %object = call ptr @__cxa_begin_catch(ptr %thrown)
  call void @__cxa_end_catch()
  br label %latch
latch:
  %next = add nuw i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

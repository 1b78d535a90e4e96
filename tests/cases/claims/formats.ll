; Loops on which LLVM 14 to 22 print every form of line, and nothing wrong. formats.N.txt is the output of version N.

define void @nest(ptr %a, i32 %n) {
entry:
  %some = icmp sgt i32 %n, 0
  br i1 %some, label %outer, label %exit

outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ %i, %outer ], [ %j.next, %inner ]
  %index = zext i32 %j to i64
  %at = getelementptr inbounds i32, ptr %a, i64 %index
  store i32 %i, ptr %at
  %j.next = add nuw nsw i32 %j, 1
  %again = icmp slt i32 %j.next, %n
  br i1 %again, label %inner, label %latch

latch:
  %i.next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %outer, label %exit

exit:
  ret void
}

define void @"two exits"(i8 %n, i8 noundef %m) {
entry:
  br label %"the loop"

"the loop":
  %i = phi i8 [ 0, %entry ], [ %0, %latch ]
  %early = icmp eq i8 %i, %n
  br i1 %early, label %exit, label %latch

latch:
  %0 = add i8 %i, 1
  %more = icmp ult i8 %i, %m
  br i1 %more, label %"the loop", label %exit

exit:
  ret void
}

define void @widened(i32 %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %a, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %wide = zext i32 %i to i64
  %more = icmp ult i64 %wide, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @tripling() {
entry:
  br label %loop

loop:
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %x, 3
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

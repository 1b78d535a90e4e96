; for (i = 0; i <= n; i++) for (j = 0; j <= i && (x = *p) != 0; j++); with one load before the loops and one after.
define void @triangle(i32 %n, i32 %len, ptr %p) {
entry:
  %before = load i32, ptr %p
  %small = icmp ult i32 %n, 1000
  br i1 %small, label %outer, label %exit
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %row = load volatile i32, ptr %p
  %square = mul i32 %i, %i
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %body ]
  %x = load volatile i32, ptr %p
  %stop = icmp eq i32 %x, 0
  br i1 %stop, label %latch, label %body
body:
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j, %i
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i, %n
  br i1 %again, label %outer, label %exit
exit:
  %after = load i32, ptr %p
  ret void
}

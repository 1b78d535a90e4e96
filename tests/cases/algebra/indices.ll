target datalayout = "e-p:64:64"

; p[y*w + x] is a recurrence if the area fits.
define void @flat(ptr %p, i32 noundef %w, i32 noundef %h) {
entry:
  %wide = icmp ne i32 %w, 0
  %tall = icmp ne i32 %h, 0
  %go = and i1 %wide, %tall
  br i1 %go, label %rows, label %exit
rows:
  %y = phi i32 [ 0, %entry ], [ %y.next, %row.end ]
  %start = mul i32 %y, %w
  br label %loop
loop:
  %x = phi i32 [ 0, %rows ], [ %x.next, %loop ]
  %index = add i32 %start, %x
  %offset = zext i32 %index to i64
  %slot = getelementptr i8, ptr %p, i64 %offset
  store i8 0, ptr %slot
  %x.next = add i32 %x, 1
  %more = icmp ult i32 %x.next, %w
  br i1 %more, label %loop, label %row.end
row.end:
  %y.next = add i32 %y, 1
  %more.rows = icmp ult i32 %y.next, %h
  br i1 %more.rows, label %rows, label %exit
exit:
  ret void
}

; The same, behind a test of that.
define void @tested(ptr %p, i32 noundef %w, i32 noundef %h) {
entry:
  %wide = icmp ne i32 %w, 0
  %tall = icmp ne i32 %h, 0
  %area = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %w, i32 %h)
  %over = extractvalue { i32, i1 } %area, 1
  %fits = xor i1 %over, true
  %any = and i1 %wide, %tall
  %go = and i1 %any, %fits
  br i1 %go, label %rows, label %exit
rows:
  %y = phi i32 [ 0, %entry ], [ %y.next, %row.end ]
  %start = mul i32 %y, %w
  br label %loop
loop:
  %x = phi i32 [ 0, %rows ], [ %x.next, %loop ]
  %index = add i32 %start, %x
  %offset = zext i32 %index to i64
  %slot = getelementptr i8, ptr %p, i64 %offset
  store i8 0, ptr %slot
  %x.next = add i32 %x, 1
  %more = icmp ult i32 %x.next, %w
  br i1 %more, label %loop, label %row.end
row.end:
  %y.next = add i32 %y, 1
  %more.rows = icmp ult i32 %y.next, %h
  br i1 %more.rows, label %rows, label %exit
exit:
  ret void
}

; for (i = lo; i <= hi; i++) must end, so hi is not the greatest value.
define void @inclusive(ptr %p, i32 noundef %lo, i32 noundef %hi) mustprogress {
entry:
  %empty = icmp ugt i32 %lo, %hi
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i32 [ %lo, %entry ], [ %next, %loop ]
  %offset = zext i32 %i to i64
  %slot = getelementptr i32, ptr %p, i64 %offset
  store i32 0, ptr %slot
  %next = add i32 %i, 1
  %done = icmp ugt i32 %next, %hi
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; 2*a*i is never above a*a + i*i.
define void @squares(i8 noundef %narrow) {
entry:
  %a = zext i8 %narrow to i32
  %aa = mul i32 %a, %a
  br label %loop
loop:
  %j = phi i8 [ 0, %entry ], [ %next, %latch ]
  %byte = call i8 @next()
  %i = zext i8 %byte to i32
  %ii = mul i32 %i, %i
  %ai = mul i32 %a, %i
  %twice = shl i32 %ai, 1
  %sum = add i32 %aa, %ii
  %inside = icmp ule i32 %twice, %sum
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i8 %j, 1
  %more = icmp ne i8 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare noundef i8 @next()
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)

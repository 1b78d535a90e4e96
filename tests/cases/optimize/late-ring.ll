; The narrow index is poison until it has wrapped, and is not used till then.
target triple = "x86_64-pc-linux-gnu"
declare void @abort() noreturn
define void @f(ptr noalias %o, ptr noalias %a, ptr noalias %b, ptr noalias %c, i64 %n, i64 %k, i64 %len) #0 {
entry:
  %n1 = add i64 %n, -1
  %s1 = icmp ult i64 %n1, 1000
  %s2 = icmp ult i64 %k, 1000
  %nk = add i64 %n, %k
  %s3 = icmp ult i64 %nk, 250
  %s12 = and i1 %s1, %s2
  %small = and i1 %s12, %s3
  br i1 %small, label %pre, label %exit
pre:
  br label %loop
loop:
  %i = phi i64 [ 0, %pre ], [ %next, %latch ]
  %u = add i64 %i, -61
  %t = trunc nuw i64 %u to i8
  %x = zext i8 %t to i64
  %late = icmp uge i64 %i, 61
  br i1 %late, label %check, label %latch
check:
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %then, label %fail
then:
  %j = add i64 %i, 200
  %y = and i64 %j, 1023
  %pb = getelementptr inbounds i32, ptr %b, i64 %y
  %vb = load i32, ptr %pb
  %pa = getelementptr inbounds i32, ptr %a, i64 %x
  %va = load i32, ptr %pa
  %sum = add i32 %va, %vb
  br label %latch
latch:
  %v = phi i32 [ 0, %loop ], [ %sum, %then ]
  %po = getelementptr inbounds i32, ptr %o, i64 %i
  store i32 %v, ptr %po
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
fail:
  call void @abort()
  unreachable
exit:
  ret void
}
attributes #0 = { "target-features"="+avx2" }

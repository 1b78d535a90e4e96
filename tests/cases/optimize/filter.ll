; for (i = 0; i < n; i++) out[i + 2] = 3 * in[i] + 5 * in[i + 1], with checks.
target triple = "x86_64-unknown-linux-gnu"

define void @filter(ptr noalias %out, ptr noalias %in, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %store ]
  %at = getelementptr inbounds i32, ptr %in, i64 %i
  %first = load i32, ptr %at
  %thrice = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %first, i32 3)
  %thrice.wraps = extractvalue { i32, i1 } %thrice, 1
  br i1 %thrice.wraps, label %trap, label %more
more:
  %after = getelementptr inbounds i32, ptr %at, i64 1
  %second = load i32, ptr %after
  %fivefold = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %second, i32 5)
  %fivefold.wraps = extractvalue { i32, i1 } %fivefold, 1
  br i1 %fivefold.wraps, label %trap, label %add
add:
  %left = extractvalue { i32, i1 } %thrice, 0
  %right = extractvalue { i32, i1 } %fivefold, 0
  %sum = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %left, i32 %right)
  %sum.wraps = extractvalue { i32, i1 } %sum, 1
  br i1 %sum.wraps, label %trap, label %store
store:
  %result = extractvalue { i32, i1 } %sum, 0
  %row = getelementptr inbounds i32, ptr %out, i64 %i
  %to = getelementptr inbounds i32, ptr %row, i64 2
  store i32 %result, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
trap:
  call void @abort()
  unreachable
exit:
  ret void
}

declare void @abort() noreturn
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)
declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)

"""Functions that grow with a size, in ways that make a careless analysis quadratic or worse.

Each is `@f(i32 %n, i32 %c)`, and its loop `%loop` takes its backedge `%n` times unless its docstring says otherwise.
"""

import re
from collections.abc import Iterable


def function(lines: Iterable[str], result: str = "0") -> str:
    body = "\n".join(lines)
    return f"define i32 @f(i32 %n, i32 %c) {{\nentry:\n{body}\nexit:\n  ret i32 {result}\n}}\n"


def counted_loop(body: Iterable[str], tested: str, result: str = "0", latch: str = "loop") -> str:
    """A loop with the counter `%i`, that goes on until `tested` equals `%n`."""
    head = ["  br label %loop", "loop:", f"  %i = phi i32 [ 0, %entry ], [ %next, %{latch} ]"]
    tail = ["  %next = add i32 %i, 1", f"  %more = icmp ne i32 {tested}, %n", "  br i1 %more, label %loop, label %exit"]
    return function([*head, *body, *tail], result)


def deep_nest(size: int) -> str:
    """Loops inside each other, of which `%loop` is the innermost."""
    headers = [f"head{k}" for k in range(size - 1)] + ["loop"]
    lines = []
    for k, (before, header) in enumerate(zip(["entry", *headers], headers)):
        lines += [f"  br label %{header}", f"{header}:", f"  %i{k} = phi i32 [ 0, %{before} ], [ %next{k}, %latch{k} ]"]
    lines.append(f"  br label %latch{size - 1}")
    for k in reversed(range(size)):
        lines += [f"latch{k}:", f"  %next{k} = add i32 %i{k}, 1", f"  %more{k} = icmp ne i32 %i{k}, %n"]
        lines.append(f"  br i1 %more{k}, label %{headers[k]}, label %{f'latch{k - 1}' if k else 'exit'}")
    return function(lines)


def cast_chain(size: int) -> str:
    """The counter is widened, offset and truncated over and over, and the end of that chain controls the exit."""
    lines = ["  %x0 = add i32 %i, 0"]
    for k in range(size):
        lines.append(f"  %wide{k} = {'sext' if k % 2 else 'zext'} i32 %x{k} to i64")
        lines.append(f"  %moved{k} = add i64 %wide{k}, 3")
        lines.append(f"  %x{k + 1} = trunc i64 %moved{k} to i32")
    lines.append(f"  %back = sub i32 %x{size}, {3 * size}")
    return counted_loop(lines, "%back")


def lossy_cast_chain(size: int) -> str:
    """Each link drops bits that the next one needs, so no two casts cancel."""
    lines = ["  %x0 = add i32 %i, 0"]
    for k in range(size):
        lines.append(f"  %narrow{k} = trunc i32 %x{k} to i{8 + k % 16}")
        lines.append(f"  %wide{k} = {'sext' if k % 2 else 'zext'} i{8 + k % 16} %narrow{k} to i32")
        lines.append(f"  %x{k + 1} = add i32 %wide{k}, %c")
    return counted_loop(lines, "%i", f"%x{size}")


def wide_sum(size: int) -> str:
    """The sum of the counter and many unrelated values, added one at a time."""
    lines = ["  %x0 = add i32 %i, 0"]
    for k in range(size):
        lines += [f"  %part{k} = udiv i32 %c, {k + 2}", f"  %x{k + 1} = add i32 %x{k}, %part{k}"]
    return counted_loop(lines, "%i", f"%x{size}")


def many_exits(size: int) -> str:
    """Exit `k` is taken when the counter is `1000000 - k`, so the count is the least of those and `%n`."""
    lines = []
    for k in range(size):
        lines += [f"  %stop{k} = icmp eq i32 %i, {1_000_000 - k}", f"  br i1 %stop{k}, label %exit, label %on{k}", f"on{k}:"]
    return counted_loop(lines, "%i", latch=f"on{size - 1}")


def product_chain(size: int) -> str:
    """Each value is the product of the two before it."""
    lines = ["  %x0 = add i32 %i, %c", "  %x1 = add i32 %i, 1"]
    lines += [f"  %x{k + 2} = mul i32 %x{k}, %x{k + 1}" for k in range(size)]
    return counted_loop(lines, "%i", f"%x{size + 1}")


def triangular_nest(size: int) -> str:
    """A nest in which each counter starts at the one around it, and indexes an array. It has no loop `%loop`."""
    lines = ["  %p = alloca [64 x i32]", "  %x0 = add i32 %c, 0", "  br label %h0", "h0:", "  br label %h1"]
    for k in range(1, size + 1):
        lines += [f"h{k}:", f"  %x{k} = phi i32 [ %x{k - 1}, %h{k - 1} ], [ %y{k}, %l{k} ]"]
        lines += [f"  %g{k} = getelementptr i32, ptr %p, i32 %x{k}", f"  store i32 0, ptr %g{k}"]
        lines.append(f"  br label %{f'h{k + 1}' if k < size else f'l{size}'}")
    for k in range(size, 0, -1):
        lines += [f"l{k}:", f"  %y{k} = add nsw i32 %x{k}, 1", f"  %t{k} = icmp slt i32 %y{k}, %n"]
        lines.append(f"  br i1 %t{k}, label %h{k}, label %{f'l{k - 1}' if k > 1 else 'exit'}")
    return function(lines)


def returning_nest(size: int) -> str:
    """A deep nest with a way out of the function at each level."""
    text = deep_nest(size)
    leave = r"\g<0>  %out\1 = icmp eq i32 %i\1, %c\n  br i1 %out\1, label %exit, label %on\1\non\1:\n"
    return re.sub(r"\[ %next(\d+), %latch", r"[ %next\1, %on", re.sub(r"(?m)^latch(\d+):\n", leave, text))


def checked_loops(size: int, checks: int) -> str:
    """Loops in a row, each with checks of its own and a store that may change its bound."""
    lines = ["  br label %b0"]
    for k in range(size):
        lines += [f"b{k}:", f"  %p{k} = load ptr, ptr @data", f"  br label %h{k}", f"h{k}:"]
        lines.append(f"  %i{k} = phi i32 [ 0, %b{k} ], [ %next{k}, %on{k}.{checks - 1} ]")
        for j in range(checks):
            lines += [f"  %a{k}.{j} = add i32 %i{k}, {j}", f"  %in{k}.{j} = icmp ult i32 %a{k}.{j}, %c"]
            lines += [f"  br i1 %in{k}.{j}, label %on{k}.{j}, label %fail", f"on{k}.{j}:"]
        lines += [f"  %g{k} = getelementptr inbounds i8, ptr %p{k}, i32 %i{k}", f"  store i8 0, ptr %g{k}"]
        lines += [f"  %next{k} = add nsw i32 %i{k}, 1", f"  %n{k} = load i32, ptr @bound"]
        lines += [f"  %more{k} = icmp slt i32 %next{k}, %n{k}", f"  br i1 %more{k}, label %h{k}, label %b{k + 1}"]
    lines += ["fail:", "  call void @abort()", "  unreachable", f"b{size}:", "  br label %exit"]
    return "@data = external global ptr\n@bound = external global i32\ndeclare void @abort()\n" + function(lines)


def checked_source(size: int) -> str:
    """C functions that each reload a bound."""
    loop = "void f{}(struct v *v) {{ for (int i = 0; i < v->n; i++) v->data[i]++; }}\n"
    return "struct v { char *data; int n; };\n" + "".join(map(loop.format, range(size)))


def many_addresses(size: int) -> str:
    """Each load is at the counter plus an offset of its own, so each needs an assumption."""
    offsets = "".join(f"  %s{k} = load i32, ptr @data\n" for k in range(size))
    lines = []
    for k in range(size):
        lines += [f"  %a{k} = add i32 %i, %s{k}", f"  %g{k} = getelementptr i32, ptr @data, i32 %a{k}"]
        lines.append(f"  %l{k} = load i32, ptr %g{k}")
    return "@data = external global i32\n" + counted_loop(lines, "%i").replace("entry:\n", "entry:\n" + offsets)

//! Memory in the builder and the interpreter.

use scev::ir::interpret::{Event, Interpreter, Memory, Outcome, State};
use scev::ir::{Function, FunctionBuilder, MemoryFlags, Pointee};
use scev::{Analyzer, Error, Int, Predicate, Sign, Width, llvm::Module};

#[test]
fn a_built_address_gets_a_predicated_recurrence() -> Result<(), Error> {
    // i = 0; do { c[2*i + 1] = 0 } while i++ != n
    let mut b = FunctionBuilder::new("odd");
    let (c, n) = (b.pointer_argument("C", Width::I64, Pointee::new()), b.argument("N", Width::I32));
    let (header, exit, zero) = (b.block("L"), b.block("exit"), b.constant(Width::I32, 0));
    let i = b.parameter(header, "i", Width::I32)?;
    b.jump(header, &[zero])?;
    b.switch_to(header)?;
    let even = b.mul(i, 2)?;
    let odd = b.add(even, 1)?;
    let index = b.extend(Sign::Unsigned, odd, Width::I64)?;
    let address = b.address(c, &[(index, 8)])?;
    b.store(address, zero, MemoryFlags::new())?;
    let (next, more) = (b.add(i, 1)?, b.compare(Predicate::Ne, i, n)?);
    b.branch(more, (header, &[next]), (exit, &[]))?;
    b.switch_to(exit)?;
    b.ret(None)?;
    let analysis = Analyzer::new().analyze(&b.finish()?);
    let predicated = analysis.of_value(address).unwrap().predicated().unwrap();
    assert_eq!(predicated.expr().to_string(), "{(8 + %C),+,16}<%L>");
    let assumptions: Vec<_> = predicated.assumptions().iter().map(ToString::to_string).collect();
    assert_eq!(assumptions, ["2*%N + 1 < 2^32"]);
    Ok(())
}

#[test]
fn a_trap_is_an_exit_even_in_a_function_that_terminates() -> Result<(), Error> {
    // for (i = 0; i != n; i += 2) if (i >= length) trap
    let mut b = FunctionBuilder::new("odd_end");
    b.assume_terminates();
    let (n, length) = (b.argument("n", Width::I8), b.argument("length", Width::I8));
    let (header, exit, zero) = (b.block("loop"), b.block("exit"), b.constant(Width::I8, 0));
    let i = b.parameter(header, "i", Width::I8)?;
    b.jump(header, &[zero])?;
    b.switch_to(header)?;
    let outside = b.compare(Predicate::Ge(Sign::Unsigned), i, length)?;
    let trap = b.trap_if(outside)?;
    let next = b.add(i, 2)?;
    let more = b.compare(Predicate::Ne, next, n)?;
    b.branch(more, (header, &[next]), (exit, &[]))?;
    b.switch_to(exit)?;
    b.ret(None)?;
    let function = b.finish()?;
    let run =
        |n: i64| Interpreter::new(&function).run([n, 9].map(Int::from), 999, &mut |_: Event, _: &State| {});
    assert_eq!((run(4)?, run(5)?), (Outcome::Returned(None), Outcome::Stopped));
    let analysis = Analyzer::new().analyze(&function);
    let check = analysis.loops()[0].exits().iter().find(|exit| exit.to() == trap).unwrap();
    assert_eq!(check.from(), header);
    Ok(())
}

#[test]
fn pointers_and_integers_do_not_mix() -> Result<(), Error> {
    let (any, mut b) = (MemoryFlags::new(), FunctionBuilder::new("f"));
    let (p, n) = (b.pointer_argument("p", Width::I64, Pointee::new()), b.argument("n", Width::I64));
    let (narrow, next) = (b.argument("narrow", Width::I32), b.block("next"));
    b.pointer_parameter(next, "q", Width::I64)?;
    let refusals = [
        b.add(p, 1).map(drop),
        b.truncate(p, Width::I8).map(drop),
        b.compare(Predicate::Eq, p, n).map(drop),
        b.load(n, Width::I8, any).map(drop),
        b.load(p, Width::I1, any).map(drop),
        b.address(p, &[(p, 1)]).map(drop),
        b.to_pointer(p).map(drop),
        b.stack_slot("huge", Width::I8, 128).map(drop),
        b.store(p, n, any.read_only()),
        b.copy(p, n, n, any),
        b.jump(next, &[n]),
    ];
    for (index, refusal) in refusals.into_iter().enumerate() {
        assert!(matches!(refusal, Err(Error::InvalidFunction(_))), "{index}: {refusal:?}");
    }
    assert!(matches!(b.address(p, &[(narrow, 1)]), Err(Error::WidthMismatch { .. })));
    assert!(matches!(b.trap_if(n), Err(Error::WidthMismatch { .. })));
    let is_null = b.compare(Predicate::Eq, p, 0)?;
    let other = b.to_pointer(n)?;
    let chosen = b.select(is_null, other, p)?;
    b.jump(next, &[chosen])?;
    b.switch_to(next)?;
    b.ret(None)?;
    b.finish().map(drop)
}

/// Statements are separated by semicolons.
fn read(arguments: &str, body: &str) -> Function {
    let text = format!(
        "target datalayout = \"p:8:8\"\ndefine i8 @f({arguments}) {{\n{}\n}}\n{}",
        body.replace(';', "\n"),
        r#"@k = constant i8 9
           declare void @any(...)
           !0 = !{}
           !1 = !{!"root"}
           !2 = !{!"a", !1}
           !3 = !{!"b", !1}
           !4 = !{!2, !2, i64 0}
           !5 = !{!3, !3, i64 0}
           !6 = distinct !{!6}
           !7 = distinct !{!7, !6}
           !8 = !{!7}"#
    );
    let function = Module::parse(&text).and_then(|module| module.functions().next().unwrap().read());
    function.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Runs with the bytes 1, 2, 3 and 4 at 16, and another object right after them. It gives those four bytes too.
fn run(function: &Function, arguments: [i64; 2], seed: u64) -> (Outcome, Option<u64>) {
    let mut memory = Memory::new(seed);
    memory.add_object(16, &[1, 2, 3, 4]).and(memory.add_object(20, &[5])).unwrap();
    let (arguments, mut host) = (arguments.map(Int::from), |_: Event, _: &State| {});
    let outcome = Interpreter::new(function).run_in(&mut memory, arguments, 9999, &mut host).unwrap();
    (outcome, memory.load(&Int::from(16), Width::I32).and_then(|bits| bits.to_u64()))
}

#[test]
fn memory_holds_what_was_written() {
    let transfer = |call: &str| format!("call void @llvm.{call}, i1 false); ret i8 0");
    for (body, result, bytes) in [
        ("store i16 2055, ptr %p; %x = load i8, ptr %q; ret i8 %x".into(), Some(8), 0x0403_0807),
        (transfer("memset.p0.i8(ptr %q, i8 7, i8 2"), Some(0), 0x0407_0701),
        (transfer("memmove.p0.p0.i8(ptr %q, ptr %p, i8 3"), Some(0), 0x0302_0101),
        (transfer("memcpy.p0.p0.i8(ptr %p, ptr @k, i8 1"), Some(0), 0x0403_0209),
        (transfer("memset.p0.i8(ptr poison, i8 7, i8 0"), Some(0), 0x0403_0201),
        ("%a = alloca i8; %x = load i8, ptr %a; ret i8 %x".into(), None, 0x0403_0201),
        (
            "%a = alloca i8; %b = alloca ptr; store ptr %a, ptr %b; %c = load ptr, ptr %b; store i8 6, ptr %c
             %x = load i8, ptr %a; ret i8 %x"
                .into(),
            Some(6),
            0x0403_0201,
        ),
    ] {
        let found = run(&read("ptr %p, ptr %q", &body), [16, 17], 0);
        assert_eq!(found, (Outcome::Returned(result.map(Int::from)), Some(bytes)), "{body}");
    }
    let mut memory = Memory::new(0);
    memory.add_object(8, &[0; 4]).unwrap();
    assert!([5, 8, 11, u64::MAX].iter().all(|&start| memory.add_object(start, &[0; 4]).is_err()));
}

#[test]
fn a_broken_promise_is_undefined() {
    let (plain, pair) =
        ("ptr %p, ptr %q", |a: &str, b: &str| format!("store i8 0, ptr %p{a}; load i8, ptr %q{b}"));
    let declare = "call void @llvm.experimental.noalias.scope.decl(metadata !8)";
    for (arguments, body, bad, good) in [
        ("ptr noalias %p, ptr %q", pair("", ""), 16, 17),
        ("ptr %p, ptr noalias %q", pair("", ""), 16, 17),
        (plain, pair(", !tbaa !4", ", !tbaa !5"), 16, 17),
        (plain, pair("", ", !invariant.load !0"), 16, 17),
        (plain, format!("{declare}; {}", pair(", !noalias !8", ", !alias.scope !8")), 16, 17),
        (plain, "load i16, ptr %q, align 2".into(), 17, 18),
        (plain, "load i16, ptr %q, align 1".into(), 19, 18),
        (plain, "%r = getelementptr i8, ptr %q, i8 1; load i8, ptr %r".into(), 19, 18),
        ("ptr %p, ptr dereferenceable(2) %q", String::new(), 19, 18),
        (plain, "call void @llvm.memcpy.p0.p0.i8(ptr %p, ptr %q, i8 2, i1 false)".into(), 17, 16),
    ] {
        let function = read(arguments, &format!("{body}; ret i8 0"));
        assert!(matches!(run(&function, [16, bad], 0).0, Outcome::Undefined(_)), "{arguments}: {body}");
        assert!(matches!(run(&function, [16, good], 0).0, Outcome::Returned(_)), "{arguments}: {body}");
    }
    let reopened =
        read(plain, &(pair(&format!(", !noalias !8; {declare}"), ", !alias.scope !8") + "; ret i8 0"));
    assert!(matches!(run(&reopened, [16, 16], 0).0, Outcome::Returned(_)));
    for target in ["%p", "@k"] {
        let function = read("ptr readonly %p, ptr %q", &format!("store i8 0, ptr {target}; ret i8 0"));
        assert!(matches!(run(&function, [16, 16], 0).0, Outcome::Undefined(_)));
    }
}

#[test]
fn built_regions_may_not_overlap() -> Result<(), Error> {
    let mut b = FunctionBuilder::new("f");
    let [p, q] = ["p", "q"].map(|name| b.pointer_argument(name, Width::I8, Pointee::new()));
    let [seven, two] = [7, 2].map(|number| b.constant(Width::I8, number));
    b.fill(p, seven, two, MemoryFlags::new().region(0))?;
    let byte = b.load(q, Width::I8, MemoryFlags::new().region(1))?;
    b.ret(Some(byte))?;
    let function = b.finish()?;
    assert_eq!(run(&function, [16, 18], 0), (Outcome::Returned(Some(Int::from(3))), Some(0x0403_0707)));
    assert!(matches!(run(&function, [16, 17], 0).0, Outcome::Undefined(_)));
    Ok(())
}

#[test]
fn calls_do_what_they_may_and_no_more() {
    for (call, writes, frees) in [
        ("()", true, true),
        ("(ptr %p) nosync nofree argmemonly", true, false),
        ("(ptr %q) nosync argmemonly", false, false),
        ("(ptr readonly %p) nosync argmemonly", false, false),
        ("(ptr %p) readonly", false, false),
    ] {
        let function = read("ptr %p, ptr %q", &format!("call void (...) @any{call}; ret i8 0"));
        let seen: Vec<_> = (0..1000).map(|seed| run(&function, [16, 20], seed).1).collect();
        let changes = seen.iter().flatten().any(|&bytes| bytes != 0x0403_0201);
        assert_eq!((changes, seen.contains(&None)), (writes, frees), "{call}");
    }
}

#[test]
fn memory_is_a_part_of_a_loops_state() {
    let counting = |step: u8| {
        let body = format!(
            "br label %loop; loop:; %x = load i8, ptr %p; %y = add i8 %x, {step}; store i8 %y, ptr %p
             %more = icmp ult i8 %y, 50; br i1 %more, label %loop, label %exit; exit:; ret i8 %y"
        );
        read("ptr %p, ptr %q", &body)
    };
    assert_eq!(run(&counting(1), [16, 16], 0).0, Outcome::Returned(Some(Int::from(50))));
    assert!(matches!(run(&counting(0), [16, 16], 0).0, Outcome::Diverges(_)));

    let (function, mut memory, mut seen) = (counting(20), Memory::new(0), Vec::new());
    memory.add_object(16, &[1]).unwrap();
    let mut watch = |event: Event, state: &State| {
        if matches!(event, Event::Enter(block) if state.iteration(block).is_some()) {
            seen.extend(state.memory().unwrap().load(&Int::from(16), Width::I8));
        }
    };
    Interpreter::new(&function).run_in(&mut memory, [16, 0].map(Int::from), 999, &mut watch).unwrap();
    assert_eq!(seen, [1, 21, 41].map(Int::from));
}

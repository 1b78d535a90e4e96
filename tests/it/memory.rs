//! Memory in the builder and the interpreter.

use scev::ir::interpret::{Event, Interpreter, Outcome, State};
use scev::ir::{FunctionBuilder, MemoryFlags, Pointee};
use scev::{Analyzer, Error, Int, Predicate, Sign, Width};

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

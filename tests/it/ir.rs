//! The SSA form: its interpreter, its builder, and the loops that are generated to run on it.

use crate::generator::{Form, Generator};
use scev::ir::interpret::{Event, Interpreter, Outcome, State};
use scev::ir::{BinaryOp, Flags, Function, FunctionBuilder, UnaryOp, Value};
use scev::{Error, Int, Predicate, Sign, Width};

fn run(function: &Function, arguments: &[i64]) -> Outcome {
    let arguments = arguments.iter().map(|&argument| Int::from(argument));
    Interpreter::new(function).run(arguments, 10_000, &mut |_: Event<'_>, _: &State<'_>| {}).unwrap()
}

fn returned(value: i64) -> Outcome {
    Outcome::Returned(Some(Int::from(value)))
}

/// A function of two bytes that returns what `body` computes.
fn of_two_bytes(body: impl FnOnce(&mut FunctionBuilder, Value, Value) -> Result<Value, Error>) -> Function {
    let mut b = FunctionBuilder::new("f");
    let (x, y) = (b.argument("x", Width::I8), b.argument("y", Width::I8));
    let result = body(&mut b, x, y).unwrap();
    b.ret(Some(result)).unwrap();
    b.finish().unwrap()
}

#[test]
fn built_operations_always_have_a_result() {
    use {BinaryOp::*, Sign::*};
    for (op, x, y, expected) in [
        (Add, 200, 100, 44),
        (Div(Unsigned), 7, 0, 255),
        (Div(Signed), -7, 0, 1),
        (Div(Signed), -128, -1, 128),
        (Div(Signed), -7, 2, 253),
        (Rem(Unsigned), 7, 0, 7),
        (Rem(Signed), -128, -1, 0),
        (Shl, 1, 8, 0),
        (Shl, 1, 7, 128),
        (Shr(Unsigned), 255, 200, 0),
        (Shr(Signed), -2, 9, 255),
        (SaturatingShl(Unsigned), 1, 9, 255),
    ] {
        assert_eq!(run(&of_two_bytes(|b, x, y| b.binary(op, x, y)), &[x, y]), returned(expected), "{op:?}");
        assert_eq!(run(&of_two_bytes(|b, x, _| b.binary(op, x, y)), &[x, 0]), returned(expected), "{op:?}");
    }
    assert_eq!(run(&of_two_bytes(|b, x, _| b.unary(UnaryOp::Ctlz, x)), &[0, 0]), returned(8));
    assert_eq!(run(&of_two_bytes(|b, x, _| b.extend(Signed, x, Width::I16)), &[-1, 0]), returned(65535));
    assert_eq!(run(&of_two_bytes(|b, x, _| b.truncate(x, Width::I1)), &[6, 0]), returned(0));
    assert_eq!(run(&of_two_bytes(|b, x, y| b.overflows(Mul, Signed, x, y)), &[16, 8]), returned(1));
}

#[test]
fn poison_and_undefined_behaviour_are_opt_in() {
    let flagged = |b: &mut FunctionBuilder, x, y| b.binary_with(BinaryOp::Add, Flags::NUW, x, y);
    assert_eq!(run(&of_two_bytes(flagged), &[255, 1]), Outcome::Returned(None));
    let frozen = of_two_bytes(|b, x, y| flagged(b, x, y).and_then(|sum| b.freeze(sum)));
    assert!(matches!(run(&frozen, &[255, 1]), Outcome::Returned(Some(_))));
    let strict =
        of_two_bytes(|b, x, y| flagged(b, x, y).and_then(|sum| b.assume_not_poison(sum).map(|()| sum)));
    assert_eq!(run(&strict, &[254, 1]), returned(255));
    assert!(matches!(run(&strict, &[255, 1]), Outcome::Undefined(_)));
    let assumed =
        of_two_bytes(|b, x, y| b.compare(Predicate::Ne, x, y).and_then(|ne| b.assume(ne)).map(|()| x));
    assert_eq!(run(&assumed, &[1, 2]), returned(1));
    assert!(matches!(run(&assumed, &[1, 1]), Outcome::Undefined(_)));
}

#[test]
fn a_run_that_breaks_a_promised_flag_is_undefined_and_no_other() {
    use {BinaryOp::*, Sign::*};
    let exact = [Div(Unsigned), Div(Signed), Shr(Unsigned), Shr(Signed)].map(|op| (op, Flags::EXACT));
    let wrapping = [Add, Sub, Mul, Shl].into_iter().flat_map(|op| [(op, Flags::NUW), (op, Flags::NSW)]);
    for (op, flags) in wrapping.chain(exact).chain([(Or, Flags::DISJOINT)]) {
        for (right, is_constant) in
            [-1, 0, 2, 7, 9].into_iter().flat_map(|right| [(right, false), (right, true)])
        {
            let [loose, strict] = [false, true].map(|promises| {
                of_two_bytes(|b, x, y| {
                    let y = if is_constant { b.constant(Width::I8, right) } else { y };
                    let value = b.binary_with(op, flags, x, y)?;
                    if promises { b.assume_not_poison(value).map(|()| value) } else { Ok(value) }
                })
            });
            for left in 0..256 {
                match (run(&loose, &[left, right]), run(&strict, &[left, right])) {
                    (Outcome::Returned(None), Outcome::Undefined(_)) => {}
                    (loose, strict) => {
                        assert!(loose == strict && loose != Outcome::Returned(None), "{op:?} {left} {right}")
                    }
                }
            }
        }
    }
}

/// One block is the latch of both loops, and a promise about the inner one says nothing of the outer.
#[test]
fn termination_is_opt_in() -> Result<(), Error> {
    let spin = |promise: &str, inner_spins: i64| {
        let mut b = FunctionBuilder::new("spin");
        let (stay, outer, inner) = (b.argument("stay", Width::I1), b.block("outer"), b.block("inner"));
        b.jump(outer, &[])?;
        b.switch_to(outer)?;
        b.jump(inner, &[])?;
        b.switch_to(inner)?;
        b.branch(stay, (inner, &[]), (outer, &[]))?;
        match promise {
            "function" => b.assume_terminates(),
            "inner" => b.assume_progress(inner)?,
            _ => {}
        }
        Ok::<_, Error>(matches!(run(&b.finish()?, &[inner_spins]), Outcome::Diverges(_)))
    };
    assert_eq!([spin("", 0)?, spin("", 1)?], [true, true]);
    assert_eq!([spin("inner", 0)?, spin("inner", 1)?], [true, false]);
    assert_eq!([spin("function", 0)?, spin("function", 1)?], [false, false]);
    Ok(())
}

#[test]
fn each_edge_has_its_own_arguments() {
    let least = of_two_bytes(|b, x, y| {
        let (less, join) = (b.compare(Predicate::Lt(Sign::Unsigned), x, y)?, b.block("join"));
        let least = b.parameter(join, "least", Width::I8)?;
        b.branch(less, (join, &[x]), (join, &[y]))?;
        b.switch_to(join).map(|()| least)
    });
    assert_eq!([run(&least, &[3, 9]), run(&least, &[9, 4])], [returned(3), returned(4)]);
}

#[test]
fn misuse_of_the_builder_is_an_error_and_changes_nothing() -> Result<(), Error> {
    let mut other = FunctionBuilder::new("other");
    let (stranger, elsewhere) = (other.argument("x", Width::I8), other.block("b"));
    let mut b = FunctionBuilder::new("f");
    let (x, wide, next) = (b.argument("x", Width::I8), b.argument("w", Width::I16), b.block("next"));
    let p = b.parameter(next, "p", Width::I8)?;
    let mismatch = b.add(x, wide).unwrap_err();
    assert!(matches!(mismatch, Error::WidthMismatch { expected: Width::I8, found: Width::I16, .. }));
    assert_eq!(b.jump(next, &[wide]).unwrap_err(), mismatch);
    assert_eq!(b.add(x, stranger), Err(Error::OtherFunction("value")));
    assert_eq!(b.jump(elsewhere, &[]), Err(Error::OtherFunction("block")));
    assert!(matches!(b.jump(next, &[]), Err(Error::ArgumentCount { expected: 1, found: 0, .. })));
    assert!(matches!(b.branch(x, (next, &[x]), (next, &[x])), Err(Error::WidthMismatch { .. })));
    assert!(matches!(b.truncate(x, Width::I16), Err(Error::BadCast { .. })));
    assert!(matches!(b.extend(Sign::Signed, wide, Width::I8), Err(Error::BadCast { .. })));
    assert!(matches!(b.unary(UnaryOp::ByteSwap, x), Err(Error::InvalidFunction(_))));
    assert!(matches!(b.assume_not_poison(p), Err(Error::InvalidFunction(_))));
    b.jump(next, &[x])?;
    assert_eq!(b.add(x, 1), Err(Error::Terminated("%entry".into())));
    assert!(matches!(b.parameter(next, "late", Width::I8), Err(Error::ArgumentCount { .. })));
    b.switch_to(next)?;
    b.ret(Some(p))?;
    assert_eq!(run(&b.finish()?, &[7, 0]), returned(7));
    Ok(())
}

#[test]
fn a_use_must_be_dominated_by_its_definition() -> Result<(), Error> {
    let mut b = FunctionBuilder::new("f");
    let (c, arm, join) = (b.argument("c", Width::I1), b.block("arm"), b.block("join"));
    b.branch(c, (arm, &[]), (join, &[]))?;
    b.switch_to(arm)?;
    let loaded = b.unknown("loaded", Width::I8)?;
    b.jump(join, &[])?;
    b.switch_to(join)?;
    b.ret(Some(loaded))?;
    let message = "%loaded is used before its definition: a path to %join does not define it";
    assert_eq!(b.finish().unwrap_err(), Error::InvalidFunction(message.into()));
    Ok(())
}

#[test]
fn built_names_are_distinct_and_quoted() -> Result<(), Error> {
    let mut b = FunctionBuilder::new("my fn");
    let values = ["i", "%i", "i.2", "i", "", "0", "", "é\"", "entry"].map(|name| b.argument(name, Width::I8));
    b.ret(None)?;
    let function = b.finish()?;
    assert_eq!(function.name(), "@\"my fn\"");
    let names = ["%i", "%i.1", "%i.2", "%i.3", "%0", "%\"0.1\"", "%1", r#"%"\C3\A9\22""#, "%entry.1"];
    assert_eq!(values.map(|value| function.value_name(value)), names);
    Ok(())
}

#[test]
fn a_watcher_sees_iterations_values_and_exits() {
    let text = "define void @f() {
        entry: br label %outer
        outer: %i = phi i8 [ 0, %entry ], [ %i1, %latch ]  br label %inner
        inner: %j = phi i8 [ 0, %outer ], [ %j1, %inner ]  %j1 = add i8 %j, 1  %down = sub nuw i8 1, %j
               %more = icmp ult i8 %j, %i  br i1 %more, label %inner, label %latch
        latch: %i1 = add i8 %i, 1  %again = icmp ult i8 %i, 2  br i1 %again, label %outer, label %exit
        exit: ret void }";
    let function = crate::llvm::read(text).unwrap().remove(0);
    let (mut exits, mut values) = (Vec::new(), Vec::new());
    let mut watch = |event: Event<'_>, state: &State<'_>| match event {
        Event::Exit { from, backedges, .. } => exits.push((function.block_name(from), backedges)),
        Event::Define(value) if function.value_name(value) == "%down" => {
            let iterations: Vec<_> = state.iterations().map(|entry| entry.1).collect();
            values.push((iterations, state.value(value).and_then(Int::to_u64)));
        }
        _ => {}
    };
    let interpreter = Interpreter::new(&function);
    assert_eq!(interpreter.run(Vec::<Int>::new(), 1000, &mut watch), Ok(Outcome::Returned(None)));
    assert_eq!(exits, [("%inner", 0), ("%inner", 1), ("%inner", 2), ("%latch", 2)]);
    assert_eq!(values[3..], [(vec![2, 0], Some(1)), (vec![2, 1], Some(0)), (vec![2, 2], None)]);
    assert_eq!(
        interpreter.run(Vec::<Int>::new(), 5, &mut |_: Event<'_>, _: &State<'_>| {}),
        Ok(Outcome::OutOfSteps)
    );
}

#[test]
fn generated_loops_are_read_at_every_width() {
    let mut forms = std::collections::BTreeSet::new();
    for width in [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64] {
        let generator = Generator::new(width);
        for seed in 0..200 {
            let case = generator.case(seed);
            assert_eq!(case.function().arguments().len(), case.inputs.len());
            assert!(case.inputs.iter().map(|input| input.bits).sum::<u32>() <= generator.input_bits);
            assert_eq!(case.text, generator.case(seed).text);
            forms.extend(case.forms);
        }
    }
    assert_eq!(Vec::from_iter(forms), Form::ALL);
}

/// A property test learns nothing from a loop that never runs, or whose runs are all undefined.
#[test]
fn every_form_often_iterates_and_ends() {
    for &form in Form::ALL {
        let generator = Generator { form: Some(form), ..Generator::new(5) };
        let iterates = |&seed: &u64| {
            let case = generator.case(seed);
            let function = case.function();
            let interpreter = Interpreter::new(&function);
            case.every_input().any(|arguments| {
                let mut most = 0;
                let mut watch = |event: Event<'_>, _: &State<'_>| {
                    if let Event::Exit { backedges, .. } = event {
                        most = most.max(backedges);
                    }
                };
                matches!(interpreter.run(arguments, 500, &mut watch), Ok(Outcome::Returned(_))) && most >= 2
            })
        };
        let useful = (0..40).filter(iterates).count();
        assert!(useful >= 4, "only {useful} of 40 loops of the form {form:?} iterate");
    }
}

#[test]
fn rotates_and_high_products_run_and_print() {
    use scev::ir::interpret::{Event, Interpreter, Outcome, State};
    let mut b = scev::ir::FunctionBuilder::new("mix");
    let x = b.argument("x", scev::Width::I8);
    let left = b.rotate_left(x, 11).and_then(|it| b.named(it, "left")).unwrap();
    let right = b.rotate_right(x, 1).unwrap();
    let high = b.multiply_high(scev::Sign::Signed, left, right).unwrap();
    assert_eq!(b.current(), b.entry());
    b.ret(Some(high)).unwrap();
    let function = b.finish().unwrap();
    for x in 0..=255u8 {
        let expected = (i16::from(x.rotate_left(11) as i8) * i16::from(x.rotate_right(1) as i8)) >> 8;
        let outcome =
            Interpreter::new(&function).run([scev::Int::from(x)], 100, &mut |_: Event, _: &State| {});
        assert_eq!(outcome.unwrap(), Outcome::Returned(Some((expected as u8).into())));
    }
    assert!(
        function.to_string().starts_with("function @mix(%x: i8)\n%entry():\n  %left: i8 = fshl %x, %x, 11\n")
    );
    assert_eq!(scev::ScalarEvolution::new(&function).of_value(x).unwrap().expr().to_string(), "%x");
    assert_eq!(
        [u128::MAX.into(), (-1).into(), scev::Int::pow2(128)].map(|it| it.to_u128()),
        [Some(u128::MAX), None, None]
    );
}

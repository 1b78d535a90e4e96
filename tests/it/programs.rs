//! The engine of a function, and the builder's promises as the analysis sees them.

use crate::queries::strings;
use scev::ir::{BinaryOp, Flags, FunctionBuilder};
use scev::llvm::Module;
use scev::{Analyzer, Engine, Error, Precondition, Predicate, Proof, Sign, Soundness, Text, Width};

fn triangle() -> Engine {
    let module = Module::parse(include_str!("../cases/queries/triangle.ll")).unwrap();
    let function = module.functions().next().unwrap().read().unwrap();
    Analyzer::new().analyze(&function).engine(&function).unwrap()
}

fn prove(claim: &str) -> Proof {
    let mut engine = triangle();
    let parsed = engine.read(&[Text::Goal(claim)]).unwrap();
    engine.prove(parsed.goals()[0].clone()).unwrap()
}

#[test]
fn a_precondition_names_only_what_is_known_before_the_loops() -> Result<(), Error> {
    let mut engine = triangle();
    let mut checks = |text| {
        let parsed = engine.read(&[Text::Condition(text)])?;
        Ok::<_, Error>(match engine.precondition(&parsed.conditions()[0])? {
            Precondition::Under(checks) => strings(&checks).join(" and "),
            other => format!("{other:?}"),
        })
    };
    for text in [
        "%x < %len",
        "%row ne 0",
        "%x < 5 || %len == 0",
        "%len < 9 && %x + 1 ult %len",
        "{0,+,1}<%inner> ult %row",
        "{0,+,1}<%outer> ult %after",
        "%inner.count < %len",
    ] {
        assert_eq!(checks(text)?, "Unknown", "{text}");
    }
    assert_eq!(checks("{0,+,1}<%outer> ult %before")?, "%n < %before");
    assert_eq!(checks("{0,+,1}<%inner> ult %len")?, "%n < %len");
    Ok(())
}

#[test]
fn no_query_assumes_what_is_not_known_before_the_loops() -> Result<(), Error> {
    let mut engine = triangle();
    for text in ["%x + 1", "{%row,+,1}<%inner>", "%after + {0,+,1}<%outer>", "i32 {0,+,2^30}<%inner>"] {
        let narrow = engine.parse(text)?;
        assert_eq!(engine.simplify(&[narrow.zext(Width::I64)])?.assumptions(), [], "{text}");
        assert!(engine.promote(&narrow, Sign::Unsigned, Width::I64)?.is_none(), "{text}");
    }
    let both = [engine.parse("zext (%x + 1) to i64")?, engine.parse("zext {%before,+,1}<%outer> to i64")?];
    assert_eq!(strings(engine.simplify(&both)?.assumptions()), ["%before + %n < 2^32"]);
    let late = engine.parse("zext (%after + {0,+,1}<%outer>) to i64")?;
    assert_eq!(engine.check_extensions(&late)?[0].choices()[0].verdict(), Soundness::Unknown);
    // An extension's assumptions need only be known before its own loop.
    let row = engine.parse("zext {%row,+,1}<%inner> to i64")?;
    assert_eq!(engine.check_extensions(&row)?[0].choices()[0].verdict(), Soundness::Conditional);
    Ok(())
}

#[test]
fn an_inner_count_is_not_bounded_by_its_first_maximum() -> Result<(), Error> {
    for claim in ["i32 {0,+,1}<%inner> == 0", "%inner.count < 1", "%j ult 7"] {
        assert_ne!(prove(claim).verdict().to_string(), "proved", "{claim}");
    }
    let mut engine = triangle();
    let j = engine.parse("i32 {0,+,1}<%inner>")?;
    assert!(engine.range(&j, Sign::Unsigned)?.contains(&999.into()));
    Ok(())
}

#[test]
fn a_claim_about_values_is_one_about_their_evolutions() {
    for claim in
        ["%i ult %i.next", "%j ule %i", "%square == %i * %i", "%i.next - %i == 1", "%i.next ule 1000"]
    {
        assert_eq!(prove(claim).verdict().to_string(), "proved", "{claim}");
    }
    assert_eq!(prove("%n ult 1000").verdict().to_string(), "refuted");
    let proof = prove("%i.next ult 1000");
    let point = proof.verdict().counterexample().unwrap();
    assert_eq!(point.to_string(), "%i.next = 1000, %n = 999, iteration 999 of %outer");
}

#[test]
fn a_counterexample_says_what_it_left_free() {
    let cases: [(&str, &[&str]); 4] = [
        ("%len ne 3", &[]),
        ("%before ne 3", &["Free(%before)", "Branches"]),
        ("%row ult %len", &["Free(%row)", "Branches"]),
        ("%x ne 3", &["Free(%x)", "Count(%inner)", "Branches"]),
    ];
    for (claim, expected) in cases {
        let proof = prove(claim);
        assert!(proof.verdict().counterexample().is_some(), "{claim}");
        assert_eq!(proof.caveats().iter().map(|caveat| format!("{caveat:?}")).collect::<Vec<_>>(), expected);
    }
}

/// Whether `for (i = 0; i test n; i += step)` on bytes has an exact count, after
/// `n op right` was computed with `flags`.
fn is_counted(
    op: BinaryOp,
    flags: Flags,
    right: i64,
    test: Predicate,
    step: i64,
    promises: bool,
) -> Result<bool, Error> {
    let mut b = FunctionBuilder::new("f");
    let (n, header, body, exit) =
        (b.argument("n", Width::I8), b.block("loop"), b.block("body"), b.block("exit"));
    let (i, zero) = (b.parameter(header, "i", Width::I8)?, b.constant(Width::I8, 0));
    let flagged = b.binary_with(op, flags, n, right)?;
    b.jump(header, &[zero])?;
    b.switch_to(header)?;
    if promises {
        b.assume_not_poison(flagged)?;
    }
    let more = b.compare(test, i, n)?;
    b.branch(more, (body, &[]), (exit, &[]))?;
    b.switch_to(body)?;
    let next = b.add(i, step)?;
    b.jump(header, &[next])?;
    b.switch_to(exit)?;
    b.ret(None)?;
    Ok(Analyzer::new().analyze(&b.finish()?).loops()[0].exact().is_some())
}

#[test]
fn the_flags_of_a_value_that_is_not_poison_are_facts() -> Result<(), Error> {
    use {BinaryOp::*, Predicate::*, Sign::*};
    for (op, flags, right, test, step) in [
        (Add, Flags::NUW, 1, Le(Unsigned), 1),
        (Add, Flags::NSW, 1, Le(Signed), 1),
        (Mul, Flags::NSW, 3, Le(Signed), 1),
        (Shl, Flags::NUW, 1, Lt(Unsigned), 4),
        (Or, Flags::DISJOINT, 1, Le(Unsigned), 1),
        (Div(Unsigned), Flags::EXACT, 4, Lt(Unsigned), 4),
        (Shr(Signed), Flags::EXACT, 1, Le(Unsigned), 1),
    ] {
        assert!(is_counted(op, flags, right, test, step, true)?, "{op:?}");
        assert!(!is_counted(op, flags, right, test, step, false)?, "{op:?}");
    }
    Ok(())
}

#[test]
fn a_counter_that_is_not_poison_bounds_its_loop() -> Result<(), Error> {
    let mut b = FunctionBuilder::new("f");
    let (header, exit) = (b.block("loop"), b.block("exit"));
    let (i, zero) = (b.parameter(header, "i", Width::I8)?, b.constant(Width::I8, 0));
    b.jump(header, &[zero])?;
    b.switch_to(header)?;
    let (next, more) = (b.binary_with(BinaryOp::Add, Flags::NSW, i, 1)?, b.unknown("more", Width::I1)?);
    b.assume_not_poison(next)?;
    b.branch(more, (header, &[next]), (exit, &[]))?;
    b.switch_to(exit)?;
    b.ret(None)?;
    let analysis = Analyzer::new().analyze(&b.finish()?);
    assert_eq!(analysis.of_value(i).unwrap().range(Sign::Signed).start(), &0.into());
    Ok(())
}

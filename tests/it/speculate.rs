//! Folding two-entry merges.

use crate::llvm::read;
use scev::ir::interpret::{Event, Interpreter, Outcome, State};
use scev::ir::{BinaryOp, Function, FunctionBuilder};
use scev::{DEFAULT_SPECULATION_BUDGET, Error, Int, Obstacle, Sign, Speculation, Width, speculate};

fn at_join(function: &Function, budget: u64) -> Speculation {
    let mut merges = speculate(function, budget).into_iter();
    merges.find(|merge| function.block_name(merge.block()) == "%join").unwrap()
}

/// `before` ends in the block that branches on `%c`. The rest of the function is at `%out`.
fn triangle(parameters: &str, before: &str, arm: &str) -> Function {
    let text = format!(
        "declare void @effect()
         declare i8 @pure(i8 noundef) speculatable
         define void @f(i1 noundef %c, {parameters}) {{
         entry: {before}  br i1 %c, label %arm, label %join
         arm: {arm}  br label %join
         join: ret void
         out: ret void }}"
    );
    read(&text).unwrap_or_else(|error| panic!("{error}\n{text}")).remove(0)
}

#[test]
fn the_basic_merges_get_their_verdicts() {
    let functions = read(include_str!("../cases/basics/merges.ll")).unwrap();
    let verdicts: Vec<_> =
        functions.iter().map(|function| at_join(function, DEFAULT_SPECULATION_BUDGET)).collect();
    assert_eq!(
        Vec::from_iter(verdicts.iter().map(|merge| (merge.is_foldable(), merge.cost(), merge.reason()))),
        [
            (true, Some(2), None),
            (false, Some(4), Some("the divisor of %q, %d, may be zero or poison before the branch")),
            (false, Some(6), Some("the arms cost 6, and the budget is 4")),
            (true, Some(0), None),
            (false, None, Some("it is unreachable, and %step is defined by a cycle")),
        ]
    );
    assert!(at_join(&functions[2], 6).is_foldable());
}

#[test]
fn a_division_needs_facts_from_before_the_branch() {
    let guard = |test: &str| format!("%g = icmp {test}  br i1 %g, label %head, label %out  head:");
    let (udiv, sdiv) = ("%q = udiv i8 %x, %d", "%q = srem i8 %x, %d");
    let both = "%a = icmp ne i8 %d, 0  %b = icmp sgt i8 %x, %d  %g = select i1 %a, i1 %b, i1 false";
    for (attributes, before, arm, expected) in [
        ("", "", "%q = udiv i8 %x, 3", "safe"),
        ("", "", "%q = udiv i8 %x, 0", "zero"),
        ("", "", "%q = udiv i8 %x, undef", "zero"),
        ("", "", "%q = sdiv i8 %x, -1", "overflow"),
        ("", "", "%q = sdiv i8 5, -1", "safe"),
        ("noundef range(i8 1, 0)", "", udiv, "safe"),
        ("noundef range(i8 1, 0)", "", sdiv, "overflow"),
        ("range(i8 1, 0)", "", udiv, "zero"),
        ("noundef", "", "%e = or i8 %d, 1  %q = udiv i8 %x, %e", "safe"),
        ("noundef", "", "%e = or disjoint i8 %d, 1  %q = udiv i8 %x, %e", "zero"),
        ("", "", "%e = or i8 %d, 1  %q = udiv i8 %x, %e", "zero"),
        ("", "%o = or i8 %d, 1  %e = freeze i8 %o", "%q = udiv i8 %x, %e", "zero"),
        ("", "%f = freeze i8 %d  %e = or i8 %f, 1", "%q = udiv i8 %x, %e", "safe"),
        ("", &guard("ne i8 %d, 0"), udiv, "safe"),
        ("", &guard("ne i8 %d, 0"), sdiv, "overflow"),
        ("", &guard("sgt i8 %d, 0"), sdiv, "safe"),
        ("", &guard("ult i8 %x, %d"), udiv, "safe"),
        ("", &guard("ule i8 %x, %d"), udiv, "zero"),
        ("", &format!("{both}  br i1 %g, label %head, label %out  head:"), sdiv, "safe"),
        ("", &format!("{both}  br i1 %g, label %out, label %head  head:"), sdiv, "zero"),
        ("", "%g = icmp ne i8 %d, 0  call void @llvm.assume(i1 %g)", udiv, "safe"),
        ("", "switch i8 %d, label %head [ i8 0, label %out  i8 -1, label %out ]  head:", sdiv, "safe"),
        ("", "%earlier = urem i8 9, %d", udiv, "safe"),
    ] {
        let function = triangle(&format!("i8 %x, i8 {attributes} %d"), before, arm);
        let found = match at_join(&function, 100).obstacle() {
            None => "safe",
            Some(Obstacle::DivisionByZero(_)) => "zero",
            Some(Obstacle::DivisionOverflow(_)) => "overflow",
            other => panic!("{other:?}"),
        };
        assert_eq!(found, expected, "{attributes}; {before}; {arm}");
    }
}

#[test]
fn costs_and_other_obstacles() {
    for (arm, cost, reason) in [
        ("%q = udiv i8 %x, 3", Some(4), ""),
        ("%q = udiv i8 %x, 3  %r = add i8 %q, 1", Some(5), "the arms cost 5, and the budget is 1"),
        ("%a = getelementptr i32, ptr %p, i64 3  %b = getelementptr i32, ptr %a, i8 %x", Some(1), ""),
        ("%v = load i8, ptr %p", Some(1), "the load %v in %arm is not safe to run unconditionally"),
        ("store i8 0, ptr %p", Some(1), "a store in %arm is not safe to run unconditionally"),
        ("call void @effect()", Some(1), "the call to @effect in %arm is not safe to run unconditionally"),
        ("%v = call i8 @pure(i8 1)", Some(1), ""),
        (
            "%v = call i8 @pure(i8 %x)",
            Some(1),
            "the call to @pure in %arm is not safe to run unconditionally",
        ),
        ("br label %l  l: br i1 %c, label %l, label %m  m:", None, "an arm holds the loop %l"),
        (
            "br i1 %c, label %out, label %m  m:",
            None,
            "an arm has control flow at %arm that no select can replace",
        ),
    ] {
        let merge = at_join(&triangle("i8 %x, ptr %p", "", arm), 1);
        assert_eq!((merge.cost(), merge.reason().unwrap_or("")), (cost, reason));
    }
}

#[test]
fn an_inner_merge_costs_its_selects_and_lends_no_facts() {
    let arm = "%g = icmp ne i8 %d, 0  br i1 %g, label %checked, label %inner
               checked: br i1 %c, label %divide, label %innermost
               divide: %q = udiv i8 9, %d  br label %innermost
               innermost: %r = phi i8 [ %q, %divide ], [ 0, %checked ]  br label %inner
               inner: %s = phi i8 [ %r, %innermost ], [ 0, %arm ]";
    let merges = speculate(&triangle("i8 %d", "", arm), 100);
    let verdicts: Vec<_> = merges.iter().map(|merge| (merge.is_foldable(), merge.cost())).collect();
    assert_eq!(verdicts, [(true, Some(4)), (false, Some(5)), (false, Some(7))]);
}

/// Moving a foldable arm before its branch must add no undefined behaviour, on any input.
#[test]
fn foldable_arms_are_safe_to_run() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut foldable = 0;
    for _ in 0..3000 {
        let mut pick = |choices: &[&'static str]| choices[random.u32(..choices.len() as u32) as usize];
        let attributes = ["", "noundef", "noundef", "range(i3 1, 0)", "noundef range(i3 -3, -1)"];
        let parameters = format!("i3 {} %x, i3 {} %y", pick(&attributes), pick(&attributes));
        let operands = ["%x", "%x", "%y", "%y", "0", "1", "-1", "-4"];
        let mut before = String::new();
        for name in ["%a", "%b"] {
            let predicate = pick(&["eq", "ne", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
            before += &format!("{name} = icmp {predicate} i3 {}, {} ", pick(&operands[..4]), pick(&operands));
        }
        let combined = [
            "and i1 %a, %b",
            "or i1 %a, %b",
            "select i1 %a, i1 %b, i1 false",
            "select i1 %a, i1 true, i1 %b",
            "select i1 %a, i1 false, i1 %b",
            "xor i1 %a, true",
            "freeze i1 %a",
        ];
        let targets = pick(&["%head, label %out", "%out, label %head"]);
        before += &format!("%g = {}  br i1 %g, label {targets}  head:", pick(&combined));
        let opcode = pick(&["or", "or disjoint", "and", "add", "shl"]);
        let mut arm = format!("%z = {opcode} i3 {}, {}  %f = freeze i3 %z", pick(&operands), pick(&operands));
        let (division, divisor) = (pick(&["udiv", "sdiv", "srem"]), pick(&["%x", "%y", "%z", "%f", "-1"]));
        arm += &format!("  %q = {division} i3 {}, {divisor}", pick(&["%x", "%y", "%z", "-4", "1"]));

        let original = triangle(&parameters, &before, &arm);
        if !at_join(&original, 100).is_foldable() {
            continue;
        }
        foldable += 1;
        let folded = triangle(&parameters, &format!("{before} {arm}"), "");
        let interpreters = [&original, &folded].map(Interpreter::new);
        let inputs = || (0..8).map(|value| Some(Int::from(value))).chain([None]);
        for (x, y) in inputs().flat_map(|x| inputs().map(move |y| (x.clone(), y))) {
            let [was, is] = interpreters.each_ref().map(|interpreter| {
                let arguments = [Some(Int::ZERO), x.clone(), y.clone()];
                let outcome = interpreter.run(arguments, 100, &mut |_: Event<'_>, _: &State<'_>| {});
                matches!(outcome.unwrap(), Outcome::Undefined(_))
            });
            assert_eq!(was, is, "x = {x:?}, y = {y:?} in {parameters}; {before}; {arm}");
        }
    }
    assert!(foldable > 500, "{foldable}");
}

/// Anything quadratic or recursive would not finish.
#[test]
fn long_chains_and_deep_nests() -> Result<(), Error> {
    const MERGES: u64 = 100_000;
    for nested in [false, true] {
        let mut b = FunctionBuilder::new("f");
        let (c, mut x) = (b.argument("c", Width::I1), b.argument("x", Width::I32));
        let mut open = Vec::new();
        for index in 1..=MERGES {
            let (arm, join) = (b.block("arm"), b.block("join"));
            open.push((join, b.parameter(join, "", Width::I32)?));
            b.branch(c, (arm, &[]), (join, &[x]))?;
            b.switch_to(arm)?;
            x = b.binary(BinaryOp::Div(Sign::Signed), x, x)?;
            while let Some((join, merged)) = open.pop_if(|_| !nested || index == MERGES) {
                b.jump(join, &[x])?;
                b.switch_to(join)?;
                x = merged;
            }
        }
        b.ret(Some(x))?;
        let merges = speculate(&b.finish()?, 4);
        assert_eq!(merges[0].cost(), Some(if nested { 5 * MERGES - 1 } else { 4 }));
        let foldable = merges.iter().filter(|merge| merge.is_foldable()).count() as u64;
        assert_eq!((merges.len() as u64, foldable), (MERGES, if nested { 1 } else { MERGES }));
    }
    Ok(())
}

#[cfg(feature = "cli")]
#[test]
fn the_command_prints_text_and_json() {
    let run = |arguments: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_scev"));
        let output =
            command.args(["speculate", "tests/cases/basics/merges.ll"]).args(arguments).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(
        include_str!("../../docs/speculate.md")
            .contains(&format!("may_trap\n{}\n```", run(&["-f", "cheap", "-f", "may_trap"]).trim_end()))
    );
    let line: serde_json::Value =
        serde_json::from_str(&run(&["--json", "--budget", "6", "-f", "too_dear"])).unwrap();
    assert_eq!(
        line["merges"],
        serde_json::json!([{"block": "%join", "foldable": true, "cost": 6, "reason": null}])
    );
}

//! `Engine::prove`.

use crate::queries::{World, read, seeds, strings};
use scev::{Caveat, Engine, Error, Goal, Int, Proof, Quantity, Sign, Text, Verdict, Width};

fn prove(given: &[&str], claim: &str) -> Proof {
    let (engine, parsed) = read(given, &[Text::Goal(claim)]);
    engine.prove(parsed.goals()[0].clone()).unwrap()
}

#[track_caller]
fn expect(given: &[&str], claim: &str, verdict: &str) {
    let proof = prove(given, claim);
    assert_eq!(proof.verdict().to_string(), verdict, "{claim}: {proof:?}");
}

#[test]
fn a_square_is_a_quadratic_recurrence() {
    expect(&[], "{0,+,1}<%L> * {0,+,1}<%L> == {0,+,1,+,2}<%L>", "proved");
    expect(&[], "{0,+,1}<%L> * {0,+,1}<%L> == {0,+,1,+,3}<%L>", "refuted");
}

#[test]
fn an_unstated_count_covers_every_iteration() {
    let claim = "(zext i32 {0,+,2}<%L> to i64) == {0,+,2}<%L>";
    let proof = prove(&[], claim);
    assert_eq!(*proof.verdict().counterexample().unwrap().iterations().next().unwrap().1, Int::pow2(31));
    expect(&["L=2^31 - 1"], claim, "proved");
    expect(&["%L.count < 2^31"], claim, "proved");
    // An iteration number never wraps: C(256, 2) is 128 modulo 256.
    expect(&[], "i8 {0,+,1}<L> ne 0 || i8 {0,+,0,+,1}<L> eq 0", "refuted");
}

#[test]
fn a_count_is_a_value_only_where_a_variable_can_hold_it() {
    let cases: [(&[&str], &str, &str); 5] = [
        (&["L=1000", "n:i8"], "%L.count ule n", "may not fit in i8"),
        (&["L=2^70"], "%L.count ult 3", "may not fit in i64"),
        (&["L=m", "m:i32"], "(zext i8 %L.count to i32) == m", "may not fit in i8"),
        (&["n:i8"], "%L.count ule n || i64 {0,+,1}<%L> ult 256", "may not fit in i8"),
        (&["L=3", "M={0,+,1}<%L>"], "%M.count ult 4", "changes with an outer loop"),
    ];
    for (given, claim, fault) in cases {
        let (engine, parsed) = read(given, &[Text::Goal(claim)]);
        let error = engine.prove(parsed.goals()[0].clone()).unwrap_err().to_string();
        assert!(error.contains(fault), "{claim}: {error}");
    }
    expect(&["L=m", "m:i32"], "%L.count == m", "proved");
    expect(&["L=1000", "n:i8"], "%L.count >= n", "proved");
}

#[test]
fn a_counterexample_keeps_to_a_count_that_another_names() {
    let mut engine = Engine::new();
    let [a, b] = ["A", "B"].map(|name| engine.declare_loop(name));
    engine.set_count(&a, Quantity::count(&b)).unwrap();
    engine.set_count(&b, Quantity::number(10)).unwrap();
    let claim = engine.parse("{0,+,1}<%A> ule 10").unwrap();
    assert_eq!(*engine.prove(claim).unwrap().verdict(), Verdict::Proved);
    assert!(matches!(engine.set_count(&b, Quantity::count(&a) + 1), Err(Error::CircularCount(_))));
    assert_eq!(engine.count(&b), Some(&Quantity::number(10)));
}

#[test]
fn a_count_may_name_a_loop_that_is_declared_later() {
    let cases: [(&[&str], &str); 6] = [
        (&["A=%B.count", "B=10"], "10"),
        (&["A=B.count + 1", "B=C.count", "C=9"], "10"),
        (&["A=%B.count + n", "B=7", "n:i8", "n == 3"], "10"),
        (&["A=%B.count", "B=2^70"], "2^70"),
        (&["A=%B.count", "B=i8 {0,+,1}<%C>", "C=10"], "10"),
        (&["A=2 * %B.count", "B=n", "n:i8", "n <= 5"], "10"),
    ];
    for (given, last) in cases {
        for given in [given.to_vec(), given.iter().rev().copied().collect()] {
            expect(&given, &format!("i128 {{0,+,1}}<%A> ule {last}"), "proved");
            expect(&given, &format!("i128 {{0,+,1}}<%A> ult {last}"), "refuted");
        }
    }
    expect(&["A=%B.count"], "i64 {0,+,1}<%A> ule %B.count || i8 {0,+,1}<%B> ult 0", "proved");
    // A declared name is a value.
    expect(&["A=%B.count", "B=10", "B.count:i8"], "{0,+,1}<%A> ule 10", "refuted");
    let (engine, parsed) =
        read(&["A=B.count + 1", "B=n", "n:i32"], &[Text::Expr("zext (i32 {0,+,1}<A>) to i64")]);
    assert_eq!(strings(engine.simplify(parsed.exprs()).unwrap().assumptions()), ["%n + 1 < 2^32"]);
}

#[test]
fn counts_that_name_each_other_are_an_error() {
    let cycles: [&[&str]; 4] = [
        &["A=%A.count"],
        &["A=%B.count", "B=%A.count"],
        &["A=%B.count + 1", "B=%C.count /u 2", "C=%A.count"],
        &["D=%A.count", "B=2 * %A.count", "A=%B.count umin 5"],
    ];
    for counts in cycles {
        let texts: Vec<Text<'_>> = counts.iter().map(|text| Text::Count(text)).collect();
        assert!(matches!(Engine::new().read(&texts), Err(Error::CircularCount(_))), "{counts:?}");
    }
    let error = Engine::new().read(&[Text::Count("A=%B.count"), Text::Count("B={0,+,1}<%A>")]).unwrap_err();
    assert!(matches!(error, Error::NotInvariant { .. }), "{error}");
}

#[test]
fn a_proof_about_umin_seq_says_that_it_ignores_poison() {
    let cases: [(&[&str], &str); 4] = [
        (&["a:i8"], "(a umin_seq b) == (a umin b)"),
        (&["a:i8"], "(a umin_seq b) == (b umin_seq a)"),
        (&["a:i8"], "(1 + (a umin b)) eq (1 + (b umin_seq a))"),
        (&["a:i8", "c eq (a umin_seq b)"], "c ule b"),
    ];
    for (given, claim) in cases {
        let proof = prove(given, claim);
        assert!(*proof.verdict() != Verdict::Proved || proof.caveats() == [Caveat::Poison], "{claim}");
    }
    assert_eq!(prove(&[], cases[0].1).caveats(), [Caveat::Poison]);
    assert_eq!(prove(&[], "(a umin b) == (b umin a)").caveats(), []);
}

#[test]
#[cfg(feature = "z3")]
fn facts_that_only_bit_vectors_find_contradictory_are_an_error() {
    let cases: [&[&str]; 4] = [
        &["(ctpop %C) eq 1", "(trunc i32 %C to i1) eq 1", "%C > 1"],
        &["(ctpop (i16 %C)) eq 15", "(cttz %C) eq 2"],
        &["(i8 %C * %C) eq 2"],
        &["(ctlz (i64 %C)) eq 62", "(ctpop %C) ugt 2"],
    ];
    for facts in cases {
        let texts: Vec<Text<'_>> = ["%other < 5"].iter().chain(facts).map(|text| Text::Fact(text)).collect();
        let error = Engine::new().read(&texts).unwrap_err();
        let Error::Contradiction { others, .. } = error.cause() else { panic!("{error}") };
        assert_eq!(others.len() + 1, facts.len(), "{error}");

        let texts: Vec<Text<'_>> = facts.iter().map(|text| Text::Condition(text)).collect();
        let (engine, parsed) = read(&[], &texts);
        assert!(
            matches!(engine.minimise(parsed.conditions()), Err(Error::Contradiction { .. })),
            "{facts:?}"
        );
    }
}

#[test]
#[cfg(feature = "z3")]
fn every_query_refuses_flags_that_cannot_hold() {
    let cases: [(&[&str], &str); 2] = [
        (&["x:i8"], "(x + 200)<nuw> + ((-1 - x) + 200)<nuw>"),
        (&["x:i8", "(ctpop x) eq 7"], "(x + 200)<nuw>"),
    ];
    for (given, text) in cases {
        let (engine, parsed) = read(given, &[Text::Expr(text)]);
        let (expr, test) = (&parsed.exprs()[0], parsed.exprs()[0].unsigned().lt(77));
        let errors = [
            engine.prove(test.clone()).err(),
            engine.precondition(test).err(),
            engine.simplify(parsed.exprs()).err(),
            engine.range(expr, Sign::Unsigned).err(),
            engine.check_extensions(&expr.zext(Width::I16)).err(),
        ];
        assert!(
            errors.iter().all(|error| matches!(error, Some(Error::Contradiction { .. }))),
            "{text}: {errors:?}"
        );
    }
}

#[test]
fn a_flag_that_does_not_carry_over_is_refuted() {
    for bits in [8, 32, 64] {
        let claim = "(%c * {%a,+,%b}<nsw><%L>)<nsw> == {(%c * %a),+,(%c * %b)}<nsw><%L>";
        let proof = prove(&[&format!("c:i{bits}")], claim);
        assert_eq!(*proof.values(), Verdict::Proved);
        assert_eq!(strings(proof.hypotheses()), ["{%a,+,%b}<nsw><%L>", "(%c * {%a,+,%b}<nsw><%L>)<nsw>"]);
        let (point, width) = (proof.goals()[0].1.counterexample().unwrap(), Width::new(bits).unwrap());
        let signed = |value: &Int| width.read(Sign::Signed, value);
        let [a, b, c] = &point.values().map(|(_, value)| signed(value)).collect::<Vec<_>>()[..] else {
            panic!()
        };
        assert_eq!(point.counts().next().unwrap().1.to_u64(), Some(1));
        let fits = |value: Int| signed(&value) == value;
        assert!(
            fits(a + b) && fits(c * a) && fits(c * (a + b)) && !fits(c * a + signed(&(c * b))),
            "{point}"
        );
    }
}

#[test]
fn a_hypothesis_holds_on_every_iteration() {
    expect(&[], "(%c + {%a,+,%b}<nsw><%L>)<nsw> == {(%c + %a),+,%b}<nsw><%L>", "proved");
    expect(&[], "(%c + {%a,+,%b}<nsw><%L>) == {(%c + %a),+,%b}<nsw><%L>", "refuted");
    expect(&["L=n", "{0,+,1}<L> ult 10"], "n ult 10", "proved");
    // No run gets to iteration 6 without passing iteration 5, so there is no counterexample.
    assert_eq!(prove(&["{0,+,1}<L> ne 5"], "{0,+,1}<L> ne 6").verdict().counterexample(), None);
}

#[test]
fn flags_on_a_quadratic_are_goals_too() {
    let claim = "i8 {0,+,1,+,1}<L> == {0,+,1,+,1}<nuw><L>";
    expect(&["L=22"], claim, "proved");
    expect(&["L=23"], claim, "refuted");
    expect(&["L=23"], "i8 {0,+,1,+,1}<L> == {0,+,1,+,1}<nw><L>", "unknown");
}

#[test]
#[cfg(feature = "z3")]
fn bit_vectors_decide_what_inequalities_cannot() {
    expect(&["a:i16"], "ctpop a + ctlz a + cttz a ule 32", "proved");
    expect(&["a:i16"], "ctpop a ule 16 - ctlz a", "proved");
    expect(&["a:i32"], "a * a * a ne 1860867", "refuted");
    expect(&[], "ctpop (i8 {0,+,2}<L>) ult 8", "proved");
    expect(&[], "(a + b) * c == a * c + b * c", "proved");
}

#[test]
fn verdicts_agree_with_enumeration() {
    let mut verdicts = [0; 3];
    for seed in seeds(200) {
        let mut world = World::new(seed);
        let points = world.points();
        // A claim that was true at some points is likelier to be true at all.
        let candidates: Vec<_> = (0..8).map(|_| world.test(2, 2)).collect();
        let holds = |test: &scev::Expr, point| !test.evaluate(point).unwrap().is_zero();
        let is_likely = |test: &&scev::Expr| points.iter().step_by(50).all(|point| holds(test, point));
        let test = candidates.iter().find(is_likely).unwrap_or(&candidates[0]);
        match world.engine.prove(Goal::from(test.clone())).unwrap().verdict() {
            Verdict::Proved => {
                assert!(points.iter().all(|point| holds(test, point)), "seed {seed}: {test}");
                verdicts[0] += 1;
            }
            Verdict::Refuted(point) => {
                assert!(test.evaluate(point).unwrap().is_zero(), "seed {seed}: {test} at {point}");
                verdicts[1] += 1;
            }
            Verdict::Unknown(_) => verdicts[2] += 1,
        }
    }
    let [proved, refuted, unknown] = verdicts;
    assert!(
        proved > 40 && refuted > 20 && (unknown * 20 < proved + refuted || !cfg!(feature = "z3")),
        "{verdicts:?}"
    );
}

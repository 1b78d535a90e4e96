//! `Engine::simplify`, and the engine's smaller queries.

use crate::queries::{World, all_hold, longest_recurrence, read, seeds, strings};
use scev::{Engine, Error, Expr, Precondition, Sign, Simplified, SimplifyOptions, Text, Width};

const PAIR: [&str; 2] =
    ["((8 * (zext i32 {0,+,2}<%L> to i64)) + %C)", "((8 * (zext i32 {1,+,2}<%L> to i64)) + %C)"];
const WIDE_PAIR: [&str; 2] = ["{%C,+,16}<%L>", "{(8 + %C),+,16}<%L>"];

fn simplify(given: &[&str], exprs: &[&str]) -> Simplified {
    let (engine, parsed) = read(given, &exprs.iter().map(|text| Text::Expr(text)).collect::<Vec<_>>());
    engine.simplify(parsed.exprs()).unwrap()
}

#[track_caller]
fn expect(answer: &Simplified, results: &[&str], assumptions: &[&str]) {
    assert_eq!(strings(answer.results()), results);
    assert_eq!(strings(answer.assumptions()), assumptions);
}

#[test]
fn two_addresses_share_one_assumption() {
    expect(&simplify(&["N:i32", "L=%N"], &PAIR), &WIDE_PAIR, &["2*%N + 1 < 2^32"]);
    expect(&simplify(&[], &PAIR), &WIDE_PAIR, &["2*%L.count + 1 < 2^32"]);
}

#[test]
fn facts_discharge_or_refute_the_condition() {
    let answer = simplify(&["N:i32", "L=%N", "%N < 1000"], &PAIR);
    expect(&answer, &WIDE_PAIR, &[]);
    assert!(answer.discharged().iter().any(|(condition, _)| condition.to_string() == "2*%N + 1 < 2^32"));
    expect(&simplify(&["N:i32", "L=%N", "%N > 3000000000"], &PAIR), &PAIR, &[]);
}

#[test]
fn without_assumptions_the_extensions_stay() {
    let (engine, parsed) = read(&["N:i32", "L=%N"], &PAIR.map(Text::Expr));
    let answer = engine.simplify_with(parsed.exprs(), SimplifyOptions::default().assuming(false));
    expect(&answer.unwrap(), &PAIR, &[]);
}

#[test]
fn a_printed_assumption_is_discharged_in_either_form() {
    let queries = [
        PAIR[1],
        "(sext i32 {%a,+,%s}<%L> to i64)",
        "(zext i32 {%a,+,%s}<%L> to i64)",
        "(zext i16 {%a,+,-3}<%L> to i64)",
        #[cfg(feature = "z3")]
        "(zext i32 {{0,+,%k}<%O>,+,1}<%L> to i64)",
        "(sext i8 (%a + %b) to i16)",
        "(zext i32 (%a * %b) to i64)",
    ];
    for given in [&["N:i32", "L=%N"][..], &[]] {
        for query in queries {
            let first = simplify(given, &[query]);
            assert!(!first.assumptions().is_empty(), "{query}");
            let checks: Vec<Expr> = first.assumptions().iter().map(|assumption| assumption.check()).collect();
            // Only Z3 sees through the check of a symbolic step times an unstated count.
            let reads_check = cfg!(feature = "z3") || !given.is_empty() || !query.contains("%s");
            for facts in
                [strings(first.assumptions())].into_iter().chain(reads_check.then(|| strings(&checks)))
            {
                let given: Vec<&str> =
                    given.iter().copied().chain(facts.iter().map(String::as_str)).collect();
                let again = simplify(&given, &[query]);
                assert_eq!(strings(again.assumptions()), [""; 0], "{query} under {given:?}");
            }
        }
    }
}

#[test]
fn a_product_of_variables_is_discharged_without_z3() {
    let given = ["N:i32", "m:i32", "L=%N", "%s <= %m", "%m * %N < 2^32"];
    let answer = simplify(&given, &["(zext i32 {0,+,%s}<%L> to i64)"]);
    expect(&answer, &["{0,+,(zext i32 %s to i64)}<%L>"], &[]);
    assert_eq!(answer.discharged()[0].1, scev::Method::Linear);
}

#[test]
#[cfg(feature = "z3")]
fn z3_discharges_what_has_no_linear_proof() {
    let answer = simplify(&["a:i16", "b:i16", "a*a + b*b < 2^16"], &["(zext i16 (2 * a * b) to i64)"]);
    assert!(
        answer.assumptions().is_empty() && answer.discharged().iter().any(|it| it.1 == scev::Method::Z3),
        "{answer:?}"
    );
}

#[test]
fn a_signed_counter_has_half_the_range() {
    let answer = simplify(&["N:i32", "L=%N"], &["(sext i16 {1,+,1}<%L> to i32)"]);
    expect(&answer, &["{1,+,1}<%L>"], &["%N + 1 < 2^15"]);
}

#[test]
fn no_assumption_says_that_the_loop_never_repeats() {
    let query = "(zext i8 {-1,+,1}<%L> to i16)";
    let answer = simplify(&["N:i32", "L=%N", "N != 1"], &[query]);
    expect(&answer, &[query], &[]);
}

#[test]
fn a_flag_is_a_fact_in_its_own_query_alone() {
    let (engine, parsed) =
        read(&[], &["(zext i8 {0,+,2}<nuw><%L> to i16)", "(zext i8 {0,+,2}<%L> to i16)"].map(Text::Expr));
    expect(&engine.simplify(&parsed.exprs()[..1]).unwrap(), &["{0,+,2}<%L>"], &[]);
    expect(&engine.simplify(&parsed.exprs()[1..]).unwrap(), &["{0,+,2}<%L>"], &["2*%L.count < 256"]);
}

#[test]
fn products_fold_only_within_the_limit() {
    let (mut engine, parsed) = read(&[], &[Text::Expr("{%a,+,%b}<%L> * {(%a + %b),+,%b}<%L>")]);
    let product = &parsed.exprs()[0];
    let longest =
        |engine: &Engine, expr: Expr| longest_recurrence(&engine.simplify(&[expr]).unwrap().results()[0]);
    assert_eq!(longest(&engine, product.clone()), 3);
    assert_eq!(longest(&engine, product * product), 5);
    engine.limits_mut().addrec_size = 3;
    let square = engine.simplify(&[product * product]).unwrap().results()[0].clone();
    assert!(matches!(square.kind(), scev::Kind::Apply(scev::Op::Mul, _)), "{square}");
    assert_eq!(longest_recurrence(&square), 3);
}

#[test]
fn a_chain_of_products_is_never_walked_as_a_tree() {
    let mut engine = Engine::new();
    let (mut older, mut newer) = (engine.parse("{a,+,1}<L>").unwrap(), engine.parse("{b,+,2}<L>").unwrap());
    for _ in 0..200 {
        (older, newer) = (newer.clone(), older * newer);
    }
    let answer = engine.simplify(std::slice::from_ref(&newer)).unwrap();
    let (names, mut point) = (engine.declarations(), scev::Point::new());
    point
        .set_value(&names.variables()[0], 3)
        .set_value(&names.variables()[1], 5)
        .set_iteration(&names.loops()[0], 4);
    assert_eq!(answer.results()[0].evaluate(&point), newer.evaluate(&point));
    let explained = engine.simplify_with(&[newer], SimplifyOptions::default().explaining(true));
    assert!(matches!(explained, Err(Error::TooLarge { .. })));
}

#[test]
fn an_answer_does_not_depend_on_the_order_of_declarations() {
    let query = "(zext i8 {a,+,1}<A> to i64) + z * {y,+,2}<B> + x";
    let mut engine = Engine::new();
    let earlier = engine.parse("{z,+,y}<B> * x").unwrap();
    _ = engine.simplify(&[earlier]).unwrap();
    let expr = engine.parse(query).unwrap();
    assert_eq!(
        strings(engine.simplify(&[expr]).unwrap().results()),
        strings(simplify(&[], &[query]).results())
    );
}

#[test]
fn misuse_is_a_typed_error_and_changes_nothing() {
    let (mut engine, parsed) = read(
        &["L=n", "n < 5"],
        &["{0,+,1}<L>", "{{0,+,1}<L>,+,1}<L>", "{{0,+,1}<L>,+,1}<I>"].map(Text::Expr),
    );
    let ([counter, circular, nested], loops) = (parsed.exprs(), engine.declarations().loops().to_vec())
    else {
        panic!()
    };
    let [outer, inner] = ["L", "I"].map(|name| engine.declare_loop(name));
    assert_eq!(loops.len(), 2);
    let error = |engine: &Engine, expr: &Expr| engine.simplify(std::slice::from_ref(expr)).unwrap_err();
    assert!(matches!(error(&engine, circular), Error::NotInvariant { .. }));
    assert!(matches!(error(&Engine::new(), counter), Error::Foreign(_)));
    assert!(matches!(error(&engine, &Engine::new().parse("n").unwrap()), Error::Foreign(_)));
    assert!(matches!(error(&engine, &(counter + counter.trunc(Width::I8))), Error::WidthMismatch { .. }));
    assert!(matches!(engine.set_count(&outer, counter.unsigned()), Err(Error::NotInvariant { .. })));
    assert!(matches!(engine.set_count(&outer, -1), Err(Error::Contradiction { .. })));
    assert!(matches!(engine.assume(counter.unsigned().equals(7)), Err(Error::Contradiction { .. })));
    assert!(matches!(engine.nest(&inner, &inner), Err(Error::Nesting { .. })));
    assert_eq!(format!("{:?}", engine.range(counter, Sign::Unsigned).unwrap()), "0..=4");
    engine.nest(&outer, &inner).unwrap();
    assert!(matches!(error(&engine, nested), Error::NotInvariant { .. }));
}

#[test]
fn statistics_count_the_refused_products() {
    let (mut engine, parsed) = read(&[], &[Text::Expr("{0,+,1}<L> * {0,+,3}<L>")]);
    assert_eq!(engine.statistics(), None);
    engine.limits_mut().addrec_size = 2;
    engine.record_statistics();
    _ = engine.simplify(parsed.exprs()).unwrap();
    let statistics = engine.statistics().unwrap();
    let sizes = statistics.histograms().iter().find(|each| each.name() == "addrec_size").unwrap();
    assert!(sizes.refused() > 0 && sizes.largest() == 3);
}

#[test]
fn a_bounds_check_moves_before_the_loop() {
    let check = |given: &[&str], test| {
        let (engine, parsed) = read(given, &[Text::Expr(test)]);
        match engine.precondition(parsed.exprs()[0].clone()).unwrap() {
            Precondition::Under(checks) => strings(&checks).join(", "),
            other => format!("{other:?}"),
        }
    };
    assert_eq!(check(&["L=n", "n < size"], "{0,+,1}<L> ult size"), "Always");
    assert_eq!(check(&["L=n", "n < size"], "{0,+,1}<L> uge size"), "Never");
    assert_eq!(check(&["L=n"], "{1,+,1}<L> ult size"), "%n + 2 <= %size");
    assert_eq!(check(&["n:i32", "L=n"], "4 * (zext i32 {0,+,1}<L> to i64) ult size"), "4*%n < %size");
    assert_eq!(check(&["L=n"], "ctpop {0,+,1}<L> ult size"), "Unknown");
}

#[test]
fn results_equal_their_inputs_wherever_the_assumptions_hold() {
    let (mut changed, mut assumed) = (0, 0);
    for seed in seeds(400) {
        let mut world = World::new(seed);
        let points = world.points();
        for _ in 0..3 {
            let exprs = [world.subject(), world.subject()];
            let answer = world.engine.simplify(&exprs).unwrap();
            let range = world.engine.range(&exprs[0], Sign::Signed).unwrap();
            for point in &points {
                let values = exprs.each_ref().map(|expr| expr.evaluate(point).unwrap());
                let context = || format!("seed {seed}: {exprs:?} gave {answer:?} in {range:?} at {point}");
                assert!(range.contains(&exprs[0].width().read(Sign::Signed, &values[0])), "{}", context());
                assert!(
                    answer.discharged().iter().all(|proved| proved.0.evaluate(point).unwrap()),
                    "{}",
                    context()
                );
                if all_hold(answer.assumptions(), point) {
                    let results = answer.results().iter().map(|result| result.evaluate(point).unwrap());
                    assert!(results.eq(values), "{}", context());
                }
            }
            changed += usize::from(!answer.discharged().is_empty());
            assumed += usize::from(!answer.assumptions().is_empty());
        }
    }
    assert!(changed > 100 && assumed > 50, "only {changed} and {assumed} queries had conditions");
}

#[test]
fn preconditions_are_sufficient() {
    let mut found = 0;
    for seed in seeds(300) {
        let mut world = World::new(seed);
        let (points, test) = (world.points(), world.test(2, 2));
        let (checks, truth) = match world.engine.precondition(test.clone()).unwrap() {
            Precondition::Always => (vec![], true),
            Precondition::Never => (vec![], false),
            Precondition::Under(checks) => (checks, true),
            _ => continue,
        };
        found += checks.len().min(1);
        for point in points.iter().filter(|point| all_hold(&checks, point)) {
            assert_eq!(
                !test.evaluate(point).unwrap().is_zero(),
                truth,
                "seed {seed}: {test}, {checks:?}, {point}"
            );
        }
    }
    assert!(found > 20, "only {found} had a check");
}

//! Extension checks.

use crate::arbitrary::width;
use crate::queries::{all_hold, assignments, read, strings};
use scev::{Choice, Engine, Expr, Extension, Op, Point, Sign, Soundness, Text, Verdict};

fn check(given: &[&str], expr: &str) -> Vec<Extension> {
    let (engine, parsed) = read(given, &[Text::Expr(expr)]);
    engine.check_extensions(&parsed.exprs()[0]).unwrap()
}

fn summary(choice: &Choice) -> String {
    let wrong = choice.counterexample().map(Point::to_string).unwrap_or_default();
    let (verdict, stride) = (choice.verdict(), choice.stride().unwrap());
    format!("{verdict} {} by {stride} {:?} [{wrong}]", choice.widened(), strings(choice.assumptions()))
}

fn summaries(extension: &Extension) -> Vec<String> {
    extension.choices().iter().map(summary).collect()
}

const FALLING: &str = "(4 * (zext i8 {200,+,-1}<%L> to i16))";

#[test]
fn a_falling_index_needs_its_step_sign_extended() {
    assert_eq!(
        summaries(&check(&["L=100"], FALLING)[0]),
        ["sound {800,+,-4}<%L> by -4 [] []", "unsound {800,+,1020}<%L> by 1020 [] [iteration 1 of %L]"]
    );
    assert_eq!(
        summaries(&check(&["N:i32", "L=%N"], FALLING)[0]),
        [
            r#"conditional {800,+,-4}<%L> by -4 ["%N <= 200"] [%N = 201, iteration 201 of %L]"#,
            r#"conditional {800,+,1020}<%L> by 1020 ["%N == 0"] [%N = 1, iteration 1 of %L]"#,
        ]
    );
}

#[test]
fn an_index_that_wraps_cannot_be_widened() {
    let extension = &check(&["L=511"], "(zext i8 {0,+,1}<%L> to i64)")[0];
    assert_eq!(summaries(extension), ["unsound {0,+,1}<%L> by 1 [] [iteration 256 of %L]"; 2]);
    assert_eq!(extension.interchangeable().counterexample().unwrap().to_string(), "iteration 128 of %L");
    assert_eq!(*check(&["L=127"], "(zext i8 {0,+,1}<%L> to i64)")[0].interchangeable(), Verdict::Proved);
}

#[test]
fn a_plain_factor_gets_the_same_two_questions() {
    let factor = &check(&["s < 100"], "(sext i8 s to i64) * 4")[0];
    assert!(factor.choices().is_empty() && factor.high_bits_matter());
    assert_eq!(*factor.interchangeable(), Verdict::Proved);
    for (expr, matters) in [
        ("trunc i64 ((zext i8 s to i64) * 5 + t) to i8", false),
        ("trunc i64 ((zext i8 s to i64) * 4) to i10", false),
        ("trunc i64 ((zext i8 s to i64) * 4) to i11", true),
        ("trunc i64 ((zext i8 s to i64) /u 3) to i8", true),
        ("(zext i8 s to i16) * 256 + (zext i8 s to i16)", true),
    ] {
        assert_eq!(check(&[], expr)[0].high_bits_matter(), matters, "{expr}");
    }
}

#[test]
fn an_inner_loop_s_condition_may_name_the_outer_recurrence() {
    let extension = &check(&["O=9", "I=9"], "zext i8 {{0,+,k}<O>,+,1}<I> to i32")[0];
    assert_eq!(strings(extension.choices()[0].assumptions()), ["unsigned({0,+,%k}<%O>) <= 246"]);
}

/// Whether `choice` equals `extension` on iterations 0 to `last`.
fn is_right(engine: &Engine, extension: &Expr, choice: &Choice, point: &Point, last: u64) -> bool {
    let (of, mut point) = (&engine.declarations().loops()[0], point.clone());
    (0..=last).all(|i| extension.evaluate(point.set_iteration(of, i)) == choice.widened().evaluate(&point))
}

#[test]
fn assumptions_hold_exactly_when_the_widening_is_right() {
    for (bits, more, sign) in (1..=6)
        .flat_map(|bits| [(bits, 1), (bits, 9)])
        .flat_map(|(a, b)| [(a, b, Sign::Signed), (a, b, Sign::Unsigned)])
    {
        let mut engine = Engine::new();
        let [a, b] = ["a", "b"].map(|name| engine.variable(name, width(bits)).unwrap());
        let (n, of) = (engine.variable("n", width(bits + 1)).unwrap(), engine.declare_loop("L"));
        engine.set_count(&of, n.unsigned()).unwrap();
        let extend = |a, b| Expr::apply(Op::Extend(sign), width(bits + more), [Expr::addrec(&of, [a, b])]);
        let extension = extend(a.clone(), b.clone());
        let symbolic = engine.check_extensions(&extension).unwrap().remove(0);
        let variables = engine.declarations().variables();
        for mut point in assignments(&variables[..2]) {
            let [start, step] =
                [&a, &b].map(|operand| Expr::constant(width(bits), operand.evaluate(&point).unwrap()));
            let constant =
                (more == 1).then(|| engine.check_extensions(&extend(start, step)).unwrap().remove(0));
            for choice in symbolic.choices().iter().chain(constant.iter().flat_map(Extension::choices)) {
                let mut is_right = true;
                for last in 0..2u64 << bits {
                    point.set_value(&variables[2], last).set_iteration(&of, last);
                    is_right = is_right && extension.evaluate(&point) == choice.widened().evaluate(&point);
                    let claimed =
                        choice.verdict() != Soundness::Unsound && all_hold(choice.assumptions(), &point);
                    assert_eq!(claimed, is_right, "{extension} as {} at {point}", summary(choice));
                }
                assert_eq!(
                    choice.counterexample().is_none(),
                    choice.verdict() == Soundness::Sound,
                    "{choice:?}"
                );
            }
        }
    }
}

#[test]
fn with_constants_alone_a_choice_is_sound_or_unsound() {
    for (start, step, last) in (0..8).flat_map(|a| (1..8).flat_map(move |b| (0..9).map(move |n| (a, b, n)))) {
        for cast in ["zext", "sext"] {
            let text = format!("{cast} i3 {{{start},+,{step}}}<L> to i5");
            let (engine, parsed) = read(&[&format!("L={last}")], &[Text::Expr(&text)]);
            for choice in engine.check_extensions(&parsed.exprs()[0]).unwrap()[0].choices() {
                let is_right = is_right(&engine, &parsed.exprs()[0], choice, &Point::new(), last);
                assert_eq!(
                    choice.verdict(),
                    if is_right { Soundness::Sound } else { Soundness::Unsound },
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn a_counterexample_meets_facts_that_tie_its_values_together() {
    let text = "
        define void @f(ptr %p, i32 %w, i32 %h, i32 %area) {
        entry:
          %product = mul i32 %w, %h
          %padded = add i32 %product, 12345
          %agrees = icmp eq i32 %area, %padded
          %tall = icmp sgt i32 %w, 777
          %deep = icmp sgt i32 %h, 999
          %large = and i1 %tall, %deep
          %runs = and i1 %agrees, %large
          br i1 %runs, label %loop, label %exit
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %index = mul i32 %i, %w
          %wide = sext i32 %index to i64
          store i64 %wide, ptr %p
          %next = add i32 %i, 1
          %more = icmp ult i32 %i, %area
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }";
    let function = scev::llvm::Module::parse(text).unwrap().functions().next().unwrap().read().unwrap();
    let (_, extension) = scev::Analyzer::new().check_extensions(&function).remove(0);
    let point = extension.choices()[0].counterexample().unwrap();
    let values: Vec<u64> = point.values().map(|(_, value)| value.to_u64().unwrap()).collect();
    let ([area, h, w], i) =
        (values.try_into().unwrap(), point.iterations().next().unwrap().1.to_u64().unwrap());
    assert!(w as i32 > 777 && h as i32 > 999 && area == (w * h + 12345) % (1 << 32), "{point}");
    assert!(i <= area && i * w >= 1 << 31, "{point}");
}

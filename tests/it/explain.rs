//! Explanations, replayed step by step with the evaluator.

use crate::queries::{World, all_hold, read, seeds};
use scev::{Expr, Justification, SimplifyOptions, Text};

fn explaining() -> SimplifyOptions {
    SimplifyOptions::default().explaining(true)
}

#[test]
fn a_step_names_its_rule_and_how_its_condition_was_met() {
    let steps = |given: &[&str]| {
        let (engine, parsed) = read(given, &[Text::Expr("(zext i32 {1,+,2}<%L> to i64) * 8")]);
        engine.simplify_with(parsed.exprs(), explaining()).unwrap().steps()[0].clone()
    };
    let assumed = steps(&["N:i32", "L=N"]);
    assert_eq!(
        assumed.iter().map(|step| step.rule()).collect::<Vec<_>>(),
        ["fold", "zext-addrec", "addrec-times-invariant"]
    );
    let (condition, why) = &assumed[1].conditions()[0];
    assert_eq!((&*condition.to_string(), *why), ("2*%N + 1 < 2^32", Justification::Assumed));
    assert!(matches!(steps(&["N:i32", "L=N", "N < 9"])[1].conditions()[0].1, Justification::Discharged(_)));
}

#[test]
fn every_step_keeps_the_value_and_the_last_gives_the_result() {
    let mut replayed = 0;
    for seed in seeds(300) {
        let mut world = World::new(seed);
        let (points, exprs) = (world.points(), [world.subject(), world.subject()]);
        let answer = world.engine.simplify_with(&exprs, explaining()).unwrap();
        assert_eq!(answer.results(), world.engine.simplify(&exprs).unwrap().results(), "seed {seed}");
        for ((expr, steps), result) in exprs.iter().zip(answer.steps()).zip(answer.results()) {
            let mut before: &Expr = expr;
            for step in steps {
                for point in points.iter().step_by(7).filter(|point| all_hold(answer.assumptions(), point)) {
                    assert_eq!(
                        step.result().evaluate(point),
                        before.evaluate(point),
                        "seed {seed}: {step:?}"
                    );
                    let holds =
                        step.conditions().iter().all(|(condition, _)| condition.evaluate(point).unwrap());
                    assert!(holds, "seed {seed}: {step:?} under {:?} at {point}", answer.assumptions());
                }
                (before, replayed) = (step.result(), replayed + 1);
            }
            assert_eq!(before, result, "seed {seed}");
        }
    }
    assert!(replayed > 600, "only {replayed} steps");
}

#[test]
fn a_name_stays_text_in_the_drawing() {
    let (engine, parsed) = read(&[], &[Text::Expr(r#"%"a\22];x" * {0,+,1}<%L>"#)]);
    let answer = engine.simplify_with(parsed.exprs(), explaining()).unwrap();
    assert!(answer.dot().unwrap().contains(r#"[label="i64 %\"a\\22];x\""]"#), "{:?}", answer.dot());
}

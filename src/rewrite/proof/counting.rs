//! The lemma behind the counts of inequalities, which `analysis/count/inequality.rs` derives in words.

use super::Obligation;
use super::script::Script;

/// `quotient` is `dividend / divisor`, rounded down.
fn floor(quotient: &str, dividend: &str, divisor: &str) -> String {
    format!(
        "(and (> {divisor} 0) (<= (* {divisor} {quotient}) {dividend}) (< {dividend} (* {divisor} (+ {quotient} 1))))"
    )
}

/// Each step, with its premises and its conclusion.
fn steps() -> [(&'static str, Vec<String>, String); 3] {
    let is_in_range = |value| format!("(and (<= least {value}) (< {value} (+ least modulus)))");
    let count = [floor("q", "start", "fall"), "(= c (ite (< q 0) 0 (+ q 1)))".into(), "(<= 0 i c)".into()];
    let premises = [floor("m", "room", "use"), "(>= room 0)".into(), "(< start (* fall m))".into()];
    [
        (
            "A counter that is congruent to its line equals it while that is in range.",
            vec![
                "(= x (- (+ a (* s i)) (* modulus turns)))".into(),
                is_in_range("x"),
                is_in_range("(+ a (* s i))"),
            ],
            "(= x (+ a (* s i)))".into(),
        ),
        (
            "A falling line is first negative at c.",
            count.to_vec(),
            "(= (< (- start (* fall i)) 0) (= i c))".into(),
        ),
        (
            "Under the premises, an obligation holds up to c.",
            [count, premises].concat(),
            "(>= (- room (* use i)) 0)".into(),
        ),
    ]
}

fn script(comment: &str, assertions: &[String]) -> Script {
    let mut script = Script::default();
    script.comment(comment);
    let words: Vec<&str> = assertions.iter().flat_map(|text| text.split(['(', ')', ' '])).collect();
    let unknowns = "x a s least modulus turns start fall q c room use m i".split(' ');
    unknowns.filter(|name| words.contains(name)).for_each(|name| _ = script.declare(name));
    assertions.iter().for_each(|assertion| script.assert(assertion));
    script
}

pub(super) fn obligation() -> Obligation {
    let case = |(comment, premises, conclusion)| {
        script(comment, &[premises, vec![format!("(not {conclusion})")]].concat())
    };
    Obligation {
        topic: "counting".into(),
        name: "no-wrap".into(),
        claim: Some("The count of a test on a counter that does not wrap before the test fails.".into()),
        reach: "every width".into(),
        cases: steps().map(case).into(),
    }
}

#[test]
fn the_no_wrap_lemma_is_proved_from_premises_that_can_hold() {
    assert_eq!(obligation().prove(), Ok(()));
    for (comment, premises, _) in steps() {
        assert_eq!(super::solver::run(&script(comment, &premises).text()), "sat\n", "{comment}");
    }
}

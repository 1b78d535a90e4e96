//! The lemmas on true integers that the integer tier's steps rest on. Its comments name them.

use super::Obligation;
use super::script::Script;

/// `quotient` is `dividend / divisor`, rounded down.
fn floor(quotient: &str, dividend: &str, divisor: &str) -> String {
    let rest = format!("(- {dividend} (* {divisor} {quotient}))");
    format!("(and (<= 0 {rest}) (< {rest} {divisor}))")
}

/// The same, rounded towards zero.
fn truncate(quotient: &str, dividend: &str, divisor: &str) -> String {
    let mirrored = floor(&format!("(- {quotient})"), &format!("(- {dividend})"), divisor);
    format!("(ite (>= {dividend} 0) {} {mirrored})", floor(quotient, dividend, divisor))
}

/// Each lemma's name, what it says, its premises and its conclusion. The divisors `d` and `e` are positive.
fn lemmas() -> Vec<(&'static str, &'static str, Vec<String>, String)> {
    let down = floor("q", "n", "d");
    let inward = truncate("q", "n", "d");
    vec![
        (
            "fit",
            "Congruent numbers in one range of d values are equal.",
            vec!["(= n (+ m (* d q)))".into(), "(and (<= r n) (< n (+ r d)) (<= r m) (< m (+ r d)))".into()],
            "(= n m)".into(),
        ),
        (
            "floor-small",
            "A quotient is the one number that leaves a remainder below the divisor.",
            vec![down.clone(), floor("p", "n", "d")],
            "(= p q)".into(),
        ),
        (
            "floor-multiple",
            "(n + d*m) / d = n / d + m.",
            vec![down.clone()],
            floor("(+ q m)", "(+ n (* d m))", "d"),
        ),
        (
            "floor-floor",
            "(n / d) / e = n / (d*e).",
            vec![down.clone(), floor("p", "q", "e")],
            floor("p", "n", "(* d e)"),
        ),
        (
            "floor-halves",
            "(n + 1) / 2 = n - n / 2.",
            vec![floor("q", "n", "2")],
            floor("(- n q)", "(+ n 1)", "2"),
        ),
        ("floor-mirror", "-(n / d) = (d - 1 - n) / d.", vec![down.clone()], floor("(- q)", "(- d 1 n)", "d")),
        (
            "floor-negate",
            "n / -d = -n / d: what is left has the sign of -d.",
            vec![floor("q", "(- n)", "d")],
            "(and (< (- d) (+ n (* d q))) (<= (+ n (* d q)) 0))".into(),
        ),
        (
            "floor-monotonic",
            "Rounding down keeps the order.",
            vec![down.clone(), floor("p", "m", "d"), "(<= n m)".into()],
            "(<= q p)".into(),
        ),
        (
            "quotient-above",
            "r + e*(n / d) >= 0 if d*r + e*n >= (e - 1)*(d - 1), and for e = 1 only then.",
            vec![down.clone(), "(= m (- (+ (* d r) (* e n)) (* (- e 1) (- d 1))))".into()],
            "(and (=> (>= m 0) (>= (+ r (* e q)) 0)) (=> (and (= e 1) (>= (+ r q) 0)) (>= m 0)))".into(),
        ),
        (
            "quotient-below",
            "r - e*(n / d) >= 0 if d*r - e*n + d - 1 >= 0, and for e = 1 only then.",
            vec![down.clone(), "(= m (+ (- (* d r) (* e n)) (- d 1)))".into()],
            "(and (=> (>= m 0) (>= (- r (* e q)) 0)) (=> (and (= e 1) (>= (- r q) 0)) (>= m 0)))".into(),
        ),
        (
            "threshold",
            "For natural n and r, and m >= d: m*n + r >= d just if n is not 0, or r >= d.",
            vec!["(and (>= n 0) (>= r 0))".into(), "(>= m d)".into()],
            "(= (>= (+ (* m n) r) d) (or (>= n 1) (>= r d)))".into(),
        ),
        (
            "truncate-natural",
            "A natural number is rounded down.",
            vec![inward.clone(), "(>= n 0)".into()],
            down,
        ),
        (
            "truncate-negate",
            "Rounding towards zero is symmetric.",
            vec![inward.clone()],
            truncate("(- q)", "(- n)", "d"),
        ),
        (
            "truncate-truncate",
            "(n /s d) /s e = n /s (d*e).",
            vec![inward.clone(), truncate("p", "q", "e")],
            truncate("p", "n", "(* d e)"),
        ),
        (
            "truncate-remainder",
            "(n srem (d*e)) /s d = n /s d - e*(n /s (d*e)).",
            vec![inward.clone(), truncate("p", "q", "e")],
            truncate("(- q (* e p))", "(- n (* d e p))", "d"),
        ),
        (
            "truncate-monotonic",
            "Rounding towards zero keeps the order.",
            vec![inward.clone(), truncate("p", "m", "d"), "(<= n m)".into()],
            "(<= q p)".into(),
        ),
        (
            "truncate-above",
            "r + n /s d >= 0 just if d*r + n >= 0, with d - 1 to spare for a natural r.",
            vec![inward],
            "(= (>= (+ r q) 0) (>= (+ (* d r) n (ite (>= r 0) (- d 1) 0)) 0))".into(),
        ),
    ]
}

pub(super) fn obligations() -> Vec<Obligation> {
    let each = lemmas().into_iter().map(|(name, claim, premises, conclusion)| {
        let mut script = Script::default();
        for symbol in ["n", "m", "d", "e", "p", "q", "r"] {
            script.declare(symbol);
        }
        script.assert("(and (> d 0) (> e 0))");
        premises.iter().for_each(|premise| script.assert(premise));
        script.assert(format!("(not {conclusion})"));
        let (topic, reach) = ("integers".into(), "all integers".into());
        Obligation { topic, name: name.into(), claim: Some(claim.into()), reach, cases: vec![script] }
    });
    each.collect()
}

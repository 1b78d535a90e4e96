//! A [`Problem`] as SMT-LIB over the integers, with its products exact. No name of the user's appears in it.

use super::Formula;
use super::linear::{Linear, Problem, Unknown};
use crate::num::Int;

pub(super) fn script(problem: &Problem) -> String {
    let mut text = String::new();
    let mut assertions = Vec::new();
    for (unknown, [lo, hi]) in problem.bounds.iter().enumerate() {
        text += &format!("(declare-const x{unknown} Int)\n");
        assertions.extend(lo.as_ref().map(|lo| format!("(>= x{unknown} {})", number(lo))));
        assertions.extend(hi.as_ref().map(|hi| format!("(<= x{unknown} {})", number(hi))));
    }
    assertions.extend(problem.rows.iter().map(|row| format!("(>= {} 0)", sum(row))));
    assertions.extend(problem.equations.iter().map(|equation| format!("(= {} 0)", sum(equation))));
    assertions.extend(problem.choices.iter().map(|choice| list("or false", choice)));
    assertions.extend(problem.products.iter().map(|[product, x, y]| format!("(= x{product} (* x{x} x{y}))")));
    assertions.iter().fold(text, |text, assertion| text + "(assert " + assertion + ")\n")
}

fn number(value: &Int) -> String {
    if value.is_negative() { format!("(- {})", value.abs()) } else { value.to_string() }
}

fn sum(sum: &Linear) -> String {
    let start = format!("(+ 0 {}", number(&sum.constant));
    sum.terms
        .iter()
        .fold(start, |text, (unknown, factor)| text + &format!(" (* {} x{unknown})", number(factor)))
        + ")"
}

fn list(head: &str, parts: &[Formula<Unknown>]) -> String {
    let each = parts.iter().map(|part| match part {
        Formula::AtLeastZero(row) => format!(" (>= {} 0)", sum(row)),
        Formula::Zero(row) => format!(" (= {} 0)", sum(row)),
        Formula::NonZero(row) => format!(" (distinct {} 0)", sum(row)),
        Formula::All(parts) => format!(" {}", list("and true", parts)),
        Formula::Any(parts) => format!(" {}", list("or false", parts)),
    });
    format!("({head}{})", each.collect::<String>())
}

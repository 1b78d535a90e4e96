//! Formulas as SMT-LIB over integers.
//!
//! What is not spelled out becomes a constant with true bounds, so a script has every model that its formulas have.

use super::{BitOp, Cone, Node, Script, Term, Terms};
use crate::num::{Int, Sign, Width};
use rustc_hash::FxHashMap;
use std::fmt::Write;

fn number(value: &Int) -> String {
    if value.is_negative() { format!("(- {})", -value) } else { value.to_string() }
}

impl Terms {
    /// The conjunction of `roots`. If `linear`, products and quotients of unknowns are left free.
    pub(crate) fn over_integers(&self, roots: &[Term], cone: &Cone, linear: bool) -> Script {
        let mut script = Script { text: "(assert ".into(), ..Script::default() };
        let (mut names, mut sides, mut bound) = (FxHashMap::<Term, String>::default(), String::new(), 0);
        for &term in &cone.terms {
            let (node, opened) = (self.node(term), cone.opened.contains(&term));
            let name = |term: Term| names[&term].as_str();
            let known = match opened.then(|| self.spell(node, name, linear)).flatten() {
                Some(text) if !text.starts_with('(') => text,
                Some(text) => {
                    bound += 1;
                    _ = write!(script.text, "(let ((t{bound} {text}))");
                    format!("t{bound}")
                }
                None if node.is_boolean() => {
                    script.booleans.push(term);
                    format!("b{}", script.booleans.len() - 1)
                }
                None => {
                    let own = format!("i{}", script.integers.len());
                    script.integers.push(term);
                    let bounds = self.bounds(term);
                    sides.extend(bounds.low.iter().map(|low| format!("(<= {} {own})", number(low))));
                    sides.extend(bounds.high.iter().map(|high| format!("(<= {own} {})", number(high))));
                    sides.extend(opened.then(|| self.axiom(node, &own, name)).flatten());
                    own
                }
            };
            names.insert(term, known);
        }
        _ = write!(script.text, "(and true {sides}");
        roots.iter().for_each(|root| _ = write!(script.text, " {}", names[root]));
        script.text.push_str(&")".repeat(bound + 2));
        script
    }

    fn spell<'a>(&self, node: &Node, name: impl Fn(Term) -> &'a str, linear: bool) -> Option<String> {
        let list = |parts: &[Term]| parts.iter().map(|&part| name(part)).collect::<Vec<_>>().join(" ");
        Some(match *node {
            Node::Sum(ref constant, ref parts) if parts.is_empty() => number(constant),
            Node::Sum(ref constant, ref parts) => {
                let parts = parts.iter().map(|(part, factor)| match factor.is_one() {
                    true => format!(" {}", name(*part)),
                    false => format!(" (* {} {})", number(factor), name(*part)),
                });
                format!("(+ {}{})", number(constant), parts.collect::<String>())
            }
            Node::Product(ref factors) if !linear => format!("(* {})", list(factors)),
            Node::Group(a) => name(a).into(),
            Node::Wrap(a, width, sign) => self.spell_wrap(a, name(a), width, sign),
            Node::Quotient(a, b) if self.as_constant(b).is_some() => format!("(div {} {})", name(a), name(b)),
            Node::Quotient(a, b) if !linear => format!("(ite (< 0 {1}) (div {0} {1}) 0)", name(a), name(b)),
            Node::Ite(test, a, b) => format!("(ite {})", list(&[test, a, b])),
            Node::NotPositive(a) => format!("(<= {} 0)", name(a)),
            Node::Zero(a) => format!("(= {} 0)", name(a)),
            Node::Not(a) => format!("(not {})", name(a)),
            Node::All(ref parts) if parts.is_empty() => "true".into(),
            Node::All(ref parts) => format!("(and {})", list(parts)),
            _ => return None,
        })
    }

    /// A case split is much easier for Z3 than a remainder, and does if the operand is at most one period out.
    fn spell_wrap(&self, operand: Term, a: &str, width: Width, sign: Sign) -> String {
        let (bounds, modulus) = (self.bounds(operand), width.modulus());
        let (least, most) = (width.least(sign), width.greatest(sign));
        if !bounds.at_least(&(&least - &modulus)) || !bounds.at_most(&(&most + &modulus)) {
            let least = number(&least);
            return format!("(+ {least} (mod (- {a} {least}) {modulus}))");
        }
        let upper = match bounds.at_most(&most) {
            true => a.into(),
            false => format!("(ite (<= {a} {most}) {a} (- {a} {modulus}))"),
        };
        match bounds.at_least(&least) {
            true => upper,
            false => format!("(ite (< {a} {}) (+ {a} {modulus}) {upper})", number(&least)),
        }
    }

    /// What is known of an operation that is left as the constant `own`.
    fn axiom<'a>(&self, node: &Node, own: &str, name: impl Fn(Term) -> &'a str) -> Option<String> {
        Some(match *node {
            Node::Exact(a, ref divisor) => format!("(= (* {divisor} {own}) {})", name(a)),
            Node::Quotient(a, _) => format!("(=> (<= 0 {0}) (<= 0 {own} {0}))", name(a)),
            Node::Bitwise(op, a, b) => {
                let (a, b) = (name(a), name(b));
                match op {
                    BitOp::And => format!("(<= {own} {a})(<= {own} {b})"),
                    BitOp::Or => format!("(<= {a} {own} (+ {a} {b}))(<= {b} {own})"),
                    BitOp::Xor => format!("(<= (- {a} {b}) {own} (+ {a} {b}))(<= (- {b} {a}) {own})"),
                }
            }
            _ => return None,
        })
    }
}

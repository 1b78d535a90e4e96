//! Formulas as SMT-LIB over integers.
//!
//! What is not spelled out becomes a constant with true bounds, so a script has every model that its formulas have.

use super::{BitOp, Cone, Node, Script, Term, Terms};
use crate::limits::fixed::audit::{FREE_WRAPS, LONG_CHAIN};
use crate::num::{Int, Sign, Width};
use rustc_hash::FxHashMap;
use std::fmt::Write;

fn number(value: &Int) -> String {
    if value.is_negative() { format!("(- {})", -value) } else { value.to_string() }
}

/// How much of the formulas is spelled out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// No remainders: a wrap is exact only near its range. Long chains of choices are left free.
    Coarse,
    /// Products and quotients of unknowns are left free.
    Linear,
    Whole,
}

impl Terms {
    /// The conjunction of `roots`.
    pub(crate) fn over_integers(&self, roots: &[Term], cone: &Cone, detail: Detail) -> Script {
        let mut wraps = Vec::new();
        let mut script = Script { text: "(assert ".into(), ..Script::default() };
        let (mut names, mut sides, mut bound) = (FxHashMap::<Term, String>::default(), String::new(), 0);
        for &term in &cone.terms {
            let (node, opened) = (self.node(term), cone.opened.contains(&term));
            let name = |term: Term| names[&term].as_str();
            let known = match opened.then(|| self.spell(node, name, detail)).flatten() {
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
                    if matches!(node, Node::Wrap(..)) && wraps.len() < FREE_WRAPS {
                        for &other in &wraps {
                            sides.extend(self.congruence((term, &own), (other, name(other))));
                            sides.extend(self.congruence((other, name(other)), (term, &own)));
                        }
                        wraps.push(term);
                    }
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

    fn spell<'a>(&self, node: &Node, name: impl Fn(Term) -> &'a str, detail: Detail) -> Option<String> {
        let linear = detail < Detail::Whole;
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
            Node::Wrap(a, width, sign) => self.spell_wrap(a, name(a), width, sign, detail)?,
            Node::Quotient(a, b) if self.as_constant(b).is_some() => format!("(div {} {})", name(a), name(b)),
            Node::Quotient(a, b) if !linear => format!("(ite (< 0 {1}) (div {0} {1}) 0)", name(a), name(b)),
            Node::Ite(..) if detail == Detail::Coarse && self.is_long_chain(node) => return None,
            Node::Ite(test, a, b) => format!("(ite {})", list(&[test, a, b])),
            Node::NotPositive(a) => format!("(<= {} 0)", name(a)),
            Node::Zero(a) => format!("(= {} 0)", name(a)),
            Node::Not(a) => format!("(not {})", name(a)),
            Node::All(ref parts) if parts.is_empty() => "true".into(),
            Node::All(ref parts) => format!("(and {})", list(parts)),
            _ => return None,
        })
    }

    /// If the operand of the first wrap is that of the second or twice that, so is its value, but for a few periods.
    fn congruence(&self, (wrap, own): (Term, &str), (other, its): (Term, &str)) -> Option<String> {
        let (&Node::Wrap(a, width, _), &Node::Wrap(b, same, _)) = (self.node(wrap), self.node(other)) else {
            return None;
        };
        let is_multiple = |times: &i32| {
            let (constant, parts) = self.collect(Int::ZERO, &[(a, Int::ONE), (b, Int::from(-times))]);
            constant.is_zero() && parts.is_empty()
        };
        let times = [1, 2].into_iter().find(is_multiple).filter(|_| width == same)?;
        // Both values lie between minus half a period and one period, so this difference is within 2.5 periods of zero.
        let case = |periods| {
            format!("(= (- {own} (* {times} {its})) {})", number(&(width.modulus() * Int::from(periods))))
        };
        Some(format!("(or {})", (-2..=2i32).map(case).collect::<String>()))
    }

    fn is_long_chain(&self, node: &Node) -> bool {
        let next = |link: &&Node| match **link {
            Node::Ite(_, a, b) if self.as_constant(a).is_some() => Some(self.node(b)),
            Node::Ite(_, a, b) => self.as_constant(b).map(|_| self.node(a)),
            _ => None,
        };
        std::iter::successors(Some(node), next).nth(LONG_CHAIN).is_some()
    }

    /// A case split is much easier for Z3 than a remainder, and does if the operand is at most one period out.
    fn spell_wrap(&self, operand: Term, a: &str, width: Width, sign: Sign, detail: Detail) -> Option<String> {
        let (bounds, modulus) = (self.bounds(operand), width.modulus());
        let (least, most) = (width.least(sign), width.greatest(sign));
        if !bounds.at_least(&(&least - &modulus)) || !bounds.at_most(&(&most + &modulus)) {
            let least = number(&least);
            return (detail > Detail::Coarse).then(|| format!("(+ {least} (mod (- {a} {least}) {modulus}))"));
        }
        let upper = match bounds.at_most(&most) {
            true => a.into(),
            false => format!("(ite (<= {a} {most}) {a} (- {a} {modulus}))"),
        };
        Some(match bounds.at_least(&least) {
            true => upper,
            false => format!("(ite (< {a} {}) (+ {a} {modulus}) {upper})", number(&least)),
        })
    }

    /// What is known of an operation that is left as the constant `own`.
    fn axiom<'a>(&self, node: &Node, own: &str, name: impl Fn(Term) -> &'a str) -> Option<String> {
        Some(match *node {
            Node::Exact(a, ref divisor) => format!("(= (* {divisor} {own}) {})", name(a)),
            Node::Quotient(a, _) => format!("(=> (<= 0 {0}) (<= 0 {own} {0}))", name(a)),
            Node::Wrap(a, width, sign) => {
                let period = |periods: i32| {
                    let offset = width.modulus() * Int::from(periods);
                    let [least, most] =
                        [width.least(sign), width.greatest(sign)].map(|end| number(&(end + &offset)));
                    format!("(=> (<= {least} {0} {most}) (= {0} (+ {own} {1})))", name(a), number(&offset))
                };
                (-2..=2).map(period).collect()
            }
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

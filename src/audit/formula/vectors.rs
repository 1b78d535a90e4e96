//! Formulas as SMT-LIB over bit-vectors.
//!
//! Each integer is a two's-complement vector wide enough for its bounds, so nothing overflows. An operation on
//! an operand without bounds is left free, so a script has every model that its formulas have.

use super::{BitOp, Cone, Node, Script, Term, Terms};
use crate::limits::fixed::audit::WIDEST_VECTOR;
use crate::num::{Int, Sign, Width};
use rustc_hash::FxHashMap;
use std::fmt::Write;

struct Printer<'a> {
    terms: &'a Terms,
    names: FxHashMap<Term, String>,
}

fn number(value: &Int, bits: u32) -> String {
    format!("(_ bv{} {bits})", Width::of(bits).wrap(value))
}

fn resize(text: &str, from: u32, to: u32) -> String {
    match to.checked_sub(from) {
        Some(0) => text.into(),
        Some(more) => format!("((_ sign_extend {more}) {text})"),
        None => format!("((_ extract {} 0) {text})", to - 1),
    }
}

impl Terms {
    /// The bits of the vector that stands for an integer.
    pub(crate) fn vector_bits(&self, term: Term) -> Option<u32> {
        let (low, high) = self.bounds(term).ends()?;
        let bits = |end: &Int| if end.is_negative() { (-end - 1).bit_len() } else { end.bit_len() };
        Some(bits(low).max(bits(high)) + 1).filter(|&bits| bits <= WIDEST_VECTOR)
    }

    /// The conjunction of `roots`, with its declarations.
    pub(crate) fn over_vectors(&self, roots: &[Term], cone: &Cone) -> Script {
        let (mut script, mut lets, mut sides, mut bound) =
            (Script::default(), String::new(), String::new(), 0);
        let mut printer = Printer { terms: self, names: FxHashMap::default() };
        for &term in &cone.terms {
            let (node, opened) = (self.node(term), cone.opened.contains(&term));
            let own = if let Some(text) = opened.then(|| printer.spell(term)).flatten() {
                bound += 1;
                _ = write!(lets, "(let ((t{bound} {text}))");
                format!("t{bound}")
            } else if node.is_boolean() {
                _ = write!(script.text, "(declare-const b{} Bool)", script.booleans.len());
                script.booleans.push(term);
                format!("b{}", script.booleans.len() - 1)
            } else if let Some((bits, (low, high))) = self.vector_bits(term).zip(self.bounds(term).ends()) {
                let own = format!("i{}", script.integers.len());
                script.integers.push(term);
                _ = write!(script.text, "(declare-const {own} (_ BitVec {bits}))");
                _ = write!(sides, "(bvsle {} {own})(bvsle {own} {})", number(low, bits), number(high, bits));
                own
            } else {
                continue;
            };
            printer.names.insert(term, own);
        }
        _ = write!(script.text, "(assert {lets}(and true {sides}");
        roots.iter().for_each(|root| _ = write!(script.text, " {}", printer.names[root]));
        script.text.push_str(&")".repeat(bound + 2));
        script
    }
}

impl Printer<'_> {
    /// The term modulo 2^bits.
    fn at(&self, term: Term, bits: u32) -> Option<String> {
        match self.terms.node(term) {
            Node::Sum(constant, parts) => {
                parts.iter().try_fold(number(constant, bits), |sum, (part, factor)| {
                    let operator = if factor.is_negative() { "bvsub" } else { "bvadd" };
                    Some(format!(
                        "({operator} {sum} (bvmul {} {}))",
                        number(&factor.abs(), bits),
                        self.at(*part, bits)?
                    ))
                })
            }
            Node::Product(factors) if factors.iter().all(|factor| self.names.contains_key(factor)) => {
                let factors: Option<Vec<_>> = factors.iter().map(|&factor| self.at(factor, bits)).collect();
                Some(format!("(bvmul {})", factors?.join(" ")))
            }
            _ => Some(resize(self.names.get(&term)?, self.terms.vector_bits(term)?, bits)),
        }
    }

    fn spell(&self, term: Term) -> Option<String> {
        let (terms, name) = (self.terms, |term: Term| self.names.get(&term).cloned());
        let against_zero = |relation: &str, a: Term| {
            let bits = terms.vector_bits(a)?;
            Some(format!("({relation} {} (_ bv0 {bits}))", name(a)?))
        };
        match *terms.node(term) {
            Node::Integer(_) | Node::Boolean(_) => None,
            Node::NotPositive(a) => against_zero("bvsle", a),
            Node::Zero(a) => against_zero("=", a),
            Node::Not(a) => Some(format!("(not {})", name(a)?)),
            Node::All(ref parts) => {
                let parts: Option<Vec<_>> = parts.iter().map(|&part| name(part)).collect();
                Some(format!("(and true {})", parts?.join(" ")))
            }
            ref node => self.spell_integer(term, node, terms.vector_bits(term)?),
        }
    }

    fn spell_integer(&self, term: Term, node: &Node, bits: u32) -> Option<String> {
        let terms = self.terms;
        Some(match *node {
            Node::Group(a) => self.at(a, bits)?,
            Node::Wrap(a, width, Sign::Signed) => resize(&self.at(a, width.bits())?, width.bits(), bits),
            Node::Wrap(a, width, Sign::Unsigned) => {
                resize(&format!("(concat #b0 {})", self.at(a, width.bits())?), width.bits() + 1, bits)
            }
            Node::Quotient(a, b) => {
                let wide = terms.vector_bits(a)?.max(terms.vector_bits(b)?);
                let (x, y, zero) = (self.at(a, wide)?, self.at(b, wide)?, number(&Int::ZERO, wide));
                let floor = match terms.as_constant(b).and_then(Int::exact_log2) {
                    Some(shift) => format!("(bvashr {x} {})", number(&shift.into(), wide)),
                    // floor(x / y) = ~(~x / y) for a negative x.
                    None => format!(
                        "(let ((s (bvashr {x} {})))(bvxor s (bvudiv (bvxor s {x}) {y})))",
                        number(&(wide - 1).into(), wide)
                    ),
                };
                resize(&format!("(ite (bvslt {zero} {y}) {floor} {zero})"), wide, bits)
            }
            Node::Exact(a, ref divisor) => {
                let wide = terms.vector_bits(a)?.max(divisor.bit_len() + 1);
                resize(&format!("(bvsdiv {} {})", self.at(a, wide)?, number(divisor, wide)), wide, bits)
            }
            Node::Bitwise(op, a, b) => {
                let operator = match op {
                    BitOp::And => "bvand",
                    BitOp::Or => "bvor",
                    BitOp::Xor => "bvxor",
                };
                format!("({operator} {} {})", self.at(a, bits)?, self.at(b, bits)?)
            }
            Node::Ite(test, a, b) => {
                format!("(ite {} {} {})", self.names.get(&test)?, self.at(a, bits)?, self.at(b, bits)?)
            }
            _ => self.at(term, bits)?,
        })
    }
}

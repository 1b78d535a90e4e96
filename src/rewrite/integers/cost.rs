//! What the integer tier minimises.

use super::Integers;
use crate::expr::Op;
use crate::num::Int;
use crate::num::Sign::Signed;
use crate::term::Term;

/// Most important first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    /// Operators above recurrences.
    unfolded: u64,
    operations: usize,
    divisions: usize,
    /// An unsigned division is cheaper than a signed one, and either than a `select`.
    awkward: usize,
    /// So that a constant replaces a variable that equals it.
    variables: usize,
}

impl Integers<'_> {
    pub(super) fn cost(&mut self, term: Term) -> Cost {
        if let Some(&known) = self.costs.get(&term) {
            return known;
        }
        let terms = self.terms();
        let mut cost = Cost {
            unfolded: terms.cost(term).unfolded,
            operations: terms.operations(term),
            ..Cost::default()
        };
        for part in terms.distinct_parts(term) {
            let Some(op) = terms.op(part) else {
                cost.variables += usize::from(terms.value(part).is_none());
                continue;
            };
            if op.is_division() {
                let is_power = terms.value(terms.args(part)[1]).and_then(Int::exact_log2).is_some();
                let is_shift = self.spells_bits && is_power && op.quotient() != Some(Op::SDiv);
                cost.divisions += usize::from(!is_shift);
            }
            cost.awkward += usize::from(op.reading() == Signed) + 2 * usize::from(op == Op::Select);
        }
        self.costs.insert(term, cost);
        cost
    }

    /// `new` only if it gains something.
    pub(super) fn cheaper(&mut self, old: Term, new: Option<Term>) -> Term {
        match new {
            Some(new) if new != old && self.cost(new) < self.cost(old) => new,
            _ => old,
        }
    }

    /// Lowers `best` to `new`.
    pub(super) fn offer(&mut self, best: &mut Option<Term>, new: Option<Term>) {
        *best = match *best {
            Some(old) => Some(self.cheaper(old, new)),
            None => new,
        };
    }
}

//! Selects, and the parameters of blocks that head no loop, as minima, maxima and choices.

use super::instruction::Form;
use super::{Site, Values, View};
use crate::expr::Op;
use crate::ir::{Block, Value};
use crate::logic::Cond;
use crate::num::Sign::Unsigned;
use crate::num::{Int, Predicate, Width};
use crate::term::{Args, Term, Terms};

impl Values<'_> {
    pub(super) fn parameter(&mut self, view: View, value: Value, block: Block, index: usize) -> Option<Form> {
        let (function, cfg) = (self.function, self.cfg);
        if let Some(of) = cfg.loop_headed_by(block) {
            return self.header_parameter(view, value, of);
        }
        let incoming = |this: &mut Self, edge| {
            this.operand(view, function.edge(edge).arguments[index], Site::on(function, edge))
        };
        let (edges, inputs) = (cfg.predecessors(block), self.inputs(value));
        if inputs.get(..edges.len())?.iter().all(|&input| input == inputs[0]) {
            let site = if edges.len() == 1 { Site::on(function, edges[0]) } else { Site::at(block) };
            return self.operand(view, inputs[0], site).map(Form::Settled);
        }
        let Some(merge) = cfg.merge(function, block) else {
            let terms: Args = edges.iter().map(|&edge| incoming(self, edge)).collect::<Option<_>>()?;
            return (terms.iter().all(|&term| term == terms[0]) && self.is_safe_at(terms[0], block))
                .then_some(Form::Settled(terms[0]));
        };
        let (yes, no) = (incoming(self, merge.edges[0])?, incoming(self, merge.edges[1])?);
        let test = self.operand(view, merge.condition, Site::at(block))?;
        if let Some(truth) = self.prover.terms.value(test) {
            let chosen = if truth.is_zero() { no } else { yes };
            return self.is_safe_at(chosen, block).then_some(Form::Settled(chosen));
        }
        (self.is_safe_at(yes, block) && self.is_safe_at(no, block)).then(|| self.select(test, yes, no))
    }

    /// Whether an arm's term can be evaluated at the merge, whichever way led there.
    fn is_safe_at(&self, term: Term, merge: Block) -> bool {
        let (terms, mut is_safe) = (&self.prover.terms, true);
        terms.walk(term, |part| {
            is_safe &= match self.value_of(part) {
                Some(value) => self.cfg.is_available(self.function, value, merge, 0),
                None => {
                    !terms.op(part).is_some_and(Op::is_division)
                        || terms.range(Unsigned, terms.args(part)[1]).lo.is_positive()
                }
            };
        });
        is_safe
    }

    pub(super) fn select(&mut self, test: Term, yes: Term, no: Term) -> Form {
        let terms = &mut self.prover.terms;
        let difference = terms.sub(yes, no);
        if terms.value(test).is_some() || terms.value(difference).is_some() {
            return Form::Other(terms.select(test, yes, no));
        }
        match extremum(terms, test, yes, no).or_else(|| short_circuit(terms, test, yes, no)) {
            Some(term) => Form::Other(term),
            None => self.by_cases(test, yes, no),
        }
    }

    pub(super) fn by_cases(&mut self, test: Term, yes: Term, no: Term) -> Form {
        let terms = &mut self.prover.terms;
        Form::Named(
            terms.select(test, yes, no),
            Some(Box::new((Cond::of_test(terms, test, true), [yes, no]))),
        )
    }
}

/// `&&` and `||`, whose second operand may be poison if the first decides.
fn short_circuit(terms: &mut Terms, test: Term, yes: Term, no: Term) -> Option<Term> {
    let (test, open, fixed) =
        if terms.value(no).is_some() { (test, yes, no) } else { (terms.not(test), no, yes) };
    if terms.width(open) != Width::I1 {
        return None;
    }
    if terms.value(fixed)?.is_zero() {
        return Some(terms.binary(Op::UMinSeq, test, open));
    }
    let fails = terms.not(open);
    let fails = terms.binary(Op::UMinSeq, test, fails);
    Some(terms.not(fails))
}

/// `a < b ? a + d : b + d` is `min(a, b) + d`, and with the arms exchanged it is `max(a, b) + d`.
fn extremum(terms: &mut Terms, test: Term, yes: Term, no: Term) -> Option<Term> {
    let (Some(Op::Compare(predicate)), &[left, right]) = (terms.op(test), terms.args(test)) else {
        return None;
    };
    let (narrow, width) = (terms.width(left), terms.width(yes));
    let (sign, is_strict, left, right, yes, no) = match predicate {
        _ if narrow > width => return None,
        Predicate::Lt(sign) => (sign, true, left, right, yes, no),
        Predicate::Le(sign) => (sign, false, left, right, yes, no),
        _ => {
            let (equal, unequal) = if predicate == Predicate::Eq { (yes, no) } else { (no, yes) };
            let [a, b] = [left, right].map(|side| terms.cast(Unsigned, side, width));
            let gap = terms.sub(equal, unequal);
            if gap == terms.sub(a, b) || gap == terms.sub(b, a) {
                return Some(unequal);
            }
            let value = if terms.is_zero(right) { left } else { terms.is_zero(left).then_some(right)? };
            (Unsigned, false, value, terms.constant(narrow, 0), equal, unequal)
        }
    };
    // With a constant side, `<` and `<=` are the same test one step apart.
    let mut pairs = vec![[left, right]];
    for (side, step) in
        [(0, 1), (1, -1)].map(|(side, step)| (side, Int::from(if is_strict { step } else { -step })))
    {
        if let Some(moved) = terms
            .read(sign, pairs[0][side])
            .map(|value| value + step)
            .filter(|moved| narrow.holds(sign, moved))
        {
            let mut pair = pairs[0];
            pair[side] = terms.constant(narrow, moved);
            pairs.push(pair);
        }
    }
    pairs.into_iter().find_map(|pair| {
        let [a, b] = pair.map(|side| terms.cast(sign, side, width));
        [(Op::Min(sign), a, b), (Op::Max(sign), b, a)].into_iter().find_map(|(op, if_true, if_false)| {
            let offset = terms.sub(yes, if_true);
            (offset == terms.sub(no, if_false)).then(|| {
                let chosen = terms.binary(op, a, b);
                terms.add(chosen, offset)
            })
        })
    })
}

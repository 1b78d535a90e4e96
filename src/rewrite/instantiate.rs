//! A rule's right side and conditions, for the terms that its left side matched.

use super::rule::{Amount, Arithmetic, Pattern, Rule, Side, Slot};
use super::search::Bindings;
use crate::expr::Op;
use crate::limits::Limit;
use crate::logic::{Cond, Poly, Prover};
use crate::num::{Int, Width};
use crate::term::{Args, Term, Terms};

pub(super) struct Instance<'a> {
    pub rule: &'a Rule,
    pub bound: Bindings,
}

impl Instance<'_> {
    pub(super) fn condition(&self, terms: &Terms, side: &Side) -> Option<Cond> {
        Some(Cond::compare(
            side.relation,
            &self.amount(terms, &side.left)?,
            &self.amount(terms, &side.right)?,
        ))
    }

    /// What replaces `term`, if it is within the limits on recurrences.
    pub(super) fn result(&self, prover: &mut Prover, term: Term, left_over: &[Term]) -> Option<Term> {
        let width = prover.terms.width(term);
        let result = self.build(prover, &self.rule.right, width, 0)?;
        if left_over.is_empty() {
            return Some(result);
        }
        Some(prover.terms.apply(prover.terms.op(term)?, width, &[left_over, &[result]].concat()))
    }

    fn term(&self, slot: Slot) -> Option<Term> {
        Some(self.bound.slots[slot]?.0)
    }

    fn list<'t>(&self, terms: &'t Terms, slot: Slot) -> &'t [Term] {
        let list = self.bound.slots[slot].filter(|_| self.rule.names[slot].is_list);
        list.map_or(&[], |(recurrence, first)| &terms.args(recurrence)[first as usize..])
    }

    fn amount(&self, terms: &Terms, amount: &Amount) -> Option<Poly> {
        Some(match amount {
            Amount::Number(number) => Poly::number(number.clone()),
            Amount::Read(sign, slot) => Poly::read(terms, *sign, self.term(*slot)?),
            Amount::Iteration => Poly::iteration(self.bound.of?),
            Amount::Modulus(slot) => Poly::number(terms.width(self.term(*slot)?).modulus()),
            Amount::Half(slot) => Poly::number(Int::pow2(terms.width(self.term(*slot)?).bits() - 1)),
            Amount::Binary(op, parts) => {
                let (left, right) = (self.amount(terms, &parts[0])?, self.amount(terms, &parts[1])?);
                let divisor = || right.as_number().filter(|divisor| divisor.is_positive());
                match op {
                    Arithmetic::Sum => &left + &right,
                    Arithmetic::Difference => &left - &right,
                    Arithmetic::Product => left.times(&right),
                    Arithmetic::Quotient => Poly::number(left.as_number()?.div_floor(divisor()?)),
                    Arithmetic::Remainder => Poly::number(left.as_number()?.mod_floor(divisor()?)),
                }
            }
        })
    }

    /// The width that the names in `pattern` fix. A cast or a constant takes its width from where it stands.
    fn own_width(&self, terms: &Terms, pattern: &Pattern) -> Option<Width> {
        match pattern {
            Pattern::Name(slot) => Some(terms.width(self.term(*slot)?)),
            Pattern::Apply(Op::Compare(_), _) => Some(Width::I1),
            Pattern::Apply(op, _) if op.is_cast() => None,
            Pattern::Apply(Op::Select, parts) => {
                parts[1..].iter().find_map(|part| self.own_width(terms, part))
            }
            Pattern::Apply(_, parts) | Pattern::AddRec(parts, _) => {
                parts.iter().find_map(|part| self.own_width(terms, part))
            }
            _ => None,
        }
    }

    /// A list stands for its member at `index`, or for zero past its end.
    fn build(&self, prover: &mut Prover, pattern: &Pattern, width: Width, index: usize) -> Option<Term> {
        let term = match pattern {
            &Pattern::Name(slot) if self.rule.names[slot].is_list => {
                match self.list(&prover.terms, slot).get(index) {
                    Some(&member) => member,
                    None => prover.terms.constant(width, 0),
                }
            }
            Pattern::Name(slot) => self.term(*slot)?,
            Pattern::Constant(amount) => {
                let value = self.amount(&prover.terms, amount)?.as_number()?.clone();
                prover.terms.constant(width, value)
            }
            Pattern::Cast(sign, inner) => {
                let inner = self.build(prover, inner, self.own_width(&prover.terms, inner)?, index)?;
                prover.terms.cast(*sign, inner, width)
            }
            Pattern::Apply(Op::Select, parts) => {
                let typed = parts.iter().zip([Width::I1, width, width]);
                let args: Args =
                    typed.map(|(part, own)| self.build(prover, part, own, index)).collect::<Option<_>>()?;
                prover.terms.apply(Op::Select, width, &args)
            }
            Pattern::Apply(op, parts) => {
                let inner = match op {
                    Op::Extend(_) | Op::Trunc | Op::Compare(_) => {
                        parts.iter().find_map(|part| self.own_width(&prover.terms, part))?
                    }
                    _ => width,
                };
                op.check_widths(inner, width).ok()?;
                let args: Args =
                    parts.iter().map(|part| self.build(prover, part, inner, index)).collect::<Option<_>>()?;
                prover.terms.apply(*op, width, &args)
            }
            Pattern::AddRec(leading, rest) => {
                let mut args: Args =
                    leading.iter().map(|part| self.build(prover, part, width, 0)).collect::<Option<_>>()?;
                if let Some(rest) = rest {
                    let mut length = 0;
                    rest.for_each_name(&mut |slot| length = self.list(&prover.terms, slot).len().max(length));
                    for index in 0..length {
                        args.push(self.build(prover, rest, width, index)?);
                    }
                }
                prover.terms.addrec(self.bound.of?, &args)
            }
            Pattern::Product(left, right) => self.product(prover, *left, *right)?,
            Pattern::Others(_) | Pattern::Named(..) => return None,
        };
        (prover.terms.width(term) == width).then_some(term)
    }

    /// The sizes are checked first, so a product that is too large adds nothing to the e-graph.
    fn product(&self, prover: &mut Prover, left: Slot, right: Slot) -> Option<Term> {
        let Prover { terms, meter, .. } = prover;
        let [left, right] = [left, right].map(|slot| Args::from_slice(self.list(terms, slot)));
        if !meter.allows(Limit::AddRecSize, left.len() + right.len() - 1) {
            return None;
        }
        let size = |&operand: &Term| if terms.value(operand).is_some() { 0 } else { terms.size(operand) };
        let (rows, columns) = (left.iter().map(size).enumerate(), right.iter().map(size).enumerate());
        let pairs = rows.flat_map(|(p, a)| {
            columns.clone().map(move |(q, b)| a.saturating_add(b).saturating_mul(p.min(q) + 1))
        });
        // Like terms collect, so the estimate can be several times the true size.
        if !meter.allows(Limit::TermSize, pairs.fold(0, usize::saturating_add) / 4) {
            return None;
        }
        let args = terms.multiply_recurrences(&left, &right);
        Some(terms.addrec(self.bound.of?, &args))
    }
}

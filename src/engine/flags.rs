//! What a wrap flag claims, as a condition on one iteration. The flag holds exactly if that does on every iteration.

use super::import::Importer;
use crate::expr::{Condition, ConditionKind, Expr, Kind, Op, Quantity, QuantityKind, WrapFlags};
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::term::{Args, Terms};

/// Adds the parts of `expr` that carry flags, innermost first.
pub(super) fn flagged_in(expr: &Expr, found: &mut Vec<Expr>) {
    expr.visit(&mut |part| {
        if !part.flags().is_empty() && !found.contains(part) {
            found.push(part.clone());
        }
    });
}

pub(super) fn flagged_in_quantity(quantity: &Quantity, found: &mut Vec<Expr>) {
    match quantity.kind() {
        QuantityKind::Read(_, expr) => flagged_in(expr, found),
        QuantityKind::Sum(parts) | QuantityKind::Product(parts) => {
            parts.iter().for_each(|part| flagged_in_quantity(part, found));
        }
        QuantityKind::Number(_) | QuantityKind::Count(_) | QuantityKind::Iteration(_) => {}
    }
}

pub(super) fn flagged_in_condition(condition: &Condition, found: &mut Vec<Expr>) {
    match condition.kind() {
        ConditionKind::Compare(_, left, right) => {
            [left, right].into_iter().for_each(|side| flagged_in_quantity(side, found));
        }
        ConditionKind::All(parts) | ConditionKind::Any(parts) => {
            parts.iter().for_each(|part| flagged_in_condition(part, found));
        }
        ConditionKind::Holds(test) => flagged_in(test, found),
    }
}

impl Importer<'_> {
    /// The claim of each flag on the top of `expr`. `<nw>` on a recurrence that is not affine has no such form.
    pub(super) fn flags(&mut self, terms: &mut Terms, expr: &Expr) -> Vec<Option<Cond>> {
        let all = [WrapFlags::NUW, WrapFlags::NSW, WrapFlags::NW, WrapFlags::NUSW, WrapFlags::NSSW];
        all.into_iter()
            .filter(|&flag| expr.flags().contains(flag))
            .map(|flag| self.flag(terms, expr, flag))
            .collect()
    }

    fn flag(&mut self, terms: &mut Terms, expr: &Expr, flag: WrapFlags) -> Option<Cond> {
        let mut args: Args = expr.operands().iter().map(|operand| self.expr(terms, operand)).collect();
        let sign = if matches!(flag, WrapFlags::NSW | WrapFlags::NSSW) { Signed } else { Unsigned };
        let fits = |value: Poly| Cond::fits(&value, expr.width(), sign);
        let Kind::AddRec(of, _) = expr.kind() else {
            let values = args.iter().map(|&arg| Poly::read(terms, sign, arg));
            return Some(match expr.kind() {
                _ if !matches!(flag, WrapFlags::NUW | WrapFlags::NSW) => Cond::truth(true),
                Kind::Apply(Op::Mul, _) => fits(values.fold(Poly::number(1), |a, b| a.times(&b))),
                _ => fits(values.fold(Poly::number(0), |a, b| &a + &b)),
            });
        };
        let (of, step_sign) = (self.of_loop(of), if flag == WrapFlags::NUW { Unsigned } else { Signed });
        if let [start, step] = args[..] {
            let distance = Poly::read(terms, step_sign, step).times(&Poly::iteration(of));
            let turn = Poly::number(expr.width().modulus());
            return Some(match flag {
                WrapFlags::NW => {
                    Cond::All(vec![Cond::below(&distance, &turn), Cond::below(&-&turn, &distance)])
                }
                _ => fits(&Poly::read(terms, sign, start) + &distance),
            });
        }
        if flag == WrapFlags::NW {
            return None;
        }
        // The step that led to this iteration did not wrap. As a recurrence, it lags the steps by one.
        let value = terms.addrec(of, &args);
        for k in (1..args.len() - 1).rev() {
            args[k] = terms.sub(args[k], args[k + 1]);
        }
        let last_step = terms.addrec(of, &args[1..]);
        let before = &Poly::read(terms, sign, value) - &Poly::read(terms, step_sign, last_step);
        Some(Cond::Any(vec![Cond::Zero(Poly::iteration(of)), fits(before)]))
    }
}

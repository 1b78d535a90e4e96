//! What a branch tests, and what makes it go one way.

use super::atoms::Origin;
use super::{Form, Needs, Nest, Reading, Requirement, Site};
use crate::ir::{BinaryOp, Cast, EdgeId, Function, Op, Terminator, Value};
use crate::limits::fixed::affine::MOST_CLAUSES;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};

/// An `i1` value, and the truth that it is to have.
type Literal = (Value, bool);

/// What holds if an `i1` value has some truth. If that holds, the value has the truth or is poison.
#[derive(Clone, Copy)]
pub(super) enum Test {
    Compare(Predicate, [Value; 2]),
    /// The operation does not wrap.
    Fits(BinaryOp, Sign, [Value; 2]),
    Both([Literal; 2]),
    Either([Literal; 2]),
    Other(Literal),
}

impl Test {
    pub(super) fn new(function: &Function, mut value: Value, mut truth: bool) -> Test {
        let bit = |value: Value| function.constant(value).map(Int::is_one);
        for _ in 0..MOST_CLAUSES {
            let (is_conjunction, parts) = match function[value].op {
                Op::Binary(BinaryOp::Xor, [operand, mask]) if bit(mask) == Some(true) => {
                    (value, truth) = (operand, !truth);
                    continue;
                }
                Op::Compare(predicate, [left, right]) => {
                    if let Op::Cast(Cast::Extend(_), narrow) = function[left].op
                        && function.width(narrow) == Some(Width::I1)
                        && function.constant(right).is_some_and(Int::is_zero)
                        && predicate.sign().is_none()
                    {
                        (value, truth) = (narrow, truth == (predicate == Predicate::Ne));
                        continue;
                    }
                    return Test::Compare(if truth { predicate } else { predicate.negated() }, [left, right]);
                }
                Op::Overflows(op, sign, operands) if !truth => return Test::Fits(op, sign, operands),
                Op::Binary(BinaryOp::And, parts) => (true, parts),
                Op::Binary(BinaryOp::Or, parts) => (false, parts),
                Op::Select([first, second, no]) if bit(no) == Some(false) => (true, [first, second]),
                Op::Select([first, yes, second]) if bit(yes) == Some(true) => (false, [first, second]),
                _ => break,
            };
            let parts = parts.map(|part| (part, truth));
            return if is_conjunction == truth { Test::Both(parts) } else { Test::Either(parts) };
        }
        Test::Other((value, truth))
    }

    /// Tests that all hold if the value has this truth. None of them is poison then.
    pub(super) fn conjuncts(function: &Function, value: Value, truth: bool) -> Vec<Test> {
        let mut tests = vec![Test::new(function, value, truth)];
        let mut next = 0;
        while next < tests.len().min(MOST_CLAUSES) {
            if let Test::Both(parts) = tests[next] {
                tests.extend(parts.map(|(part, truth)| Test::new(function, part, truth)));
            }
            next += 1;
        }
        tests
    }
}

impl Nest<'_> {
    /// What makes a two-way branch take this edge each time that it is reached.
    pub(in crate::analysis) fn takes(&mut self, edge: EdgeId, site: Site) -> Option<Needs> {
        let Terminator::Branch { condition, .. } = self.function[edge.from].terminator else { return None };
        let mut clauses = MOST_CLAUSES;
        self.decide((condition, edge.index == 0), site, &mut clauses)
    }

    fn decide(&mut self, (value, truth): Literal, site: Site, clauses: &mut usize) -> Option<Needs> {
        *clauses = clauses.checked_sub(1)?;
        match Test::new(self.function, value, truth) {
            Test::Both([first, second]) => {
                Some(self.decide(first, site, clauses)? | self.decide(second, site, clauses)?)
            }
            Test::Either([first, second]) => match self.decide(first, site, clauses) {
                Some(needs) if needs.is_free() => Some(needs),
                first => match self.decide(second, site, clauses) {
                    Some(needs) if needs.is_free() => Some(needs),
                    second => first.or(second),
                },
            },
            Test::Fits(op, sign, operands) => {
                let result = self.true_result(op, sign, operands, site)?;
                let width = self.function.width(operands[0])?;
                Some(result.needs | self.require_fit(&result.form, width, sign, site)?)
            }
            Test::Compare(Predicate::Ne, operands) => {
                let mut signs = [Unsigned, Signed];
                if self.is_meant_signed(operands) {
                    signs.reverse();
                }
                signs.into_iter().find_map(|sign| self.differ(operands, sign, site))
            }
            Test::Compare(predicate, operands) => {
                if predicate == Predicate::Eq
                    && let Some(needs) = self.is_aligned(operands, site)
                {
                    return Some(needs);
                }
                let gap = self.gap(predicate, operands, site)?;
                let mut needs = gap.needs;
                if predicate == Predicate::Eq {
                    needs |= self.require(-&gap.form, site)?;
                }
                Some(needs | self.require(gap.form, site)?)
            }
            Test::Other((value, truth)) => {
                if let Some(needs) = self.by_cases((value, truth), site, clauses) {
                    return Some(needs);
                }
                let bit = self.exact(value, Unsigned, site)?;
                if !self.is_fixed(&bit.form) {
                    return None;
                }
                let goal = if truth { bit.form.offset(-1) } else { -&bit.form };
                Some(bit.needs | self.require_as_it_is(goal, site)?)
            }
        }
    }

    /// Settles the first operand of an exclusive or or of a `select`, and then what that leaves. A sanitizer's check of a
    /// pointer's arithmetic is made of these.
    fn by_cases(&mut self, (value, truth): Literal, site: Site, clauses: &mut usize) -> Option<Needs> {
        let (first, [if_true, if_false]) = match self.function[value].op {
            Op::Binary(BinaryOp::Xor, [first, second]) => (first, [(second, !truth), (second, truth)]),
            Op::Select([first, yes, no]) => (first, [(yes, truth), (no, truth)]),
            _ => return None,
        };
        let mut cases = [[(first, true), if_true], [(first, false), if_false]];
        // An equality is the unusual case.
        if matches!(Test::new(self.function, first, true), Test::Compare(Predicate::Eq, _)) {
            cases.reverse();
        }
        cases.into_iter().find_map(|[first, rest]| {
            Some(self.decide(first, site, clauses)? | self.decide(rest, site, clauses)?)
        })
    }

    /// What makes the low bits of a value zero, if these are the sides of such a test. A term that is a multiple of the
    /// alignment changes none of those bits, and the rest must be fixed.
    fn is_aligned(&mut self, [bits, zero]: [Value; 2], site: Site) -> Option<Needs> {
        let function = self.function;
        let Op::Binary(BinaryOp::And, [whole, mask]) = function[bits].op else { return None };
        let is_address = matches!(function[whole].op, Op::Cast(_, from) if function[from].ty.is_pointer());
        if !is_address || !function.constant(zero)?.is_zero() {
            return None;
        }
        let alignment = function.constant(mask)? + 1;
        let width = Width::new(alignment.exact_log2()?)?;
        let Reading { mut form, needs, .. } = self.reading(whole, Unsigned)?;
        form.terms.retain(|(_, factor)| !factor.mod_floor(&alignment).is_zero());
        if !self.is_fixed(&form) {
            return None;
        }
        let low = self.wrapped(form, width, Unsigned);
        Some(needs | self.require_as_it_is(-&low, site)?)
    }

    /// What an operation would give if nothing wrapped.
    pub(super) fn true_result(
        &mut self,
        op: BinaryOp,
        sign: Sign,
        [left, right]: [Value; 2],
        site: Site,
    ) -> Option<Reading> {
        let (left, right) = (self.exact(left, sign, site)?, self.exact(right, sign, site)?);
        match op {
            BinaryOp::Add => Some(left.plus(&right)),
            BinaryOp::Sub => Some(left.plus(&right.negated())),
            BinaryOp::Mul => Some(Reading { form: left.form.times(&right.form)?, ..left.plus(&right) }),
            _ => None,
        }
    }

    /// For an order, a form that is not negative just if it holds. For an equality, the difference of the sides.
    pub(super) fn gap(
        &mut self,
        predicate: Predicate,
        [left, right]: [Value; 2],
        site: Site,
    ) -> Option<Reading> {
        let sign = predicate.sign().unwrap_or(Unsigned);
        let excess = self.true_result(BinaryOp::Sub, sign, [left, right], site)?;
        let form = match predicate {
            Predicate::Lt(_) => (-&excess.form).offset(-1),
            Predicate::Le(_) => -&excess.form,
            Predicate::Gt(_) => excess.form.offset(-1),
            Predicate::Ge(_) | Predicate::Eq | Predicate::Ne => excess.form,
        };
        Some(Reading { form, is_exact: true, needs: excess.needs })
    }

    /// Whether a side is the least or the greatest signed number, as in the test before a negation or an increment.
    fn is_meant_signed(&self, operands: [Value; 2]) -> bool {
        operands.into_iter().any(|operand| {
            let Some((bits, width)) = self.function.constant(operand).zip(self.function.width(operand))
            else {
                return false;
            };
            let number = width.read(Signed, bits);
            number == width.least(Signed) || number == width.greatest(Signed)
        })
    }

    /// A counter that must not meet a value has to stay on the side that it comes from.
    fn differ(&mut self, operands: [Value; 2], sign: Sign, site: Site) -> Option<Needs> {
        let Reading { form: gap, needs, .. } = self.true_result(BinaryOp::Sub, sign, operands, site)?;
        let [above, below] = [gap.clone().offset(-1), (-&gap).offset(-1)];
        let is_fixed = self.is_fixed(&gap);
        for goal in [&above, &below] {
            if let Some(more) = self.require(goal.clone(), site.without_guard()) {
                return Some(needs | more);
            }
        }
        if is_fixed {
            if !site.may_guard || gap.is_zero() {
                return None;
            }
            return Some(needs | self.need(Requirement::NotZero(gap))?);
        }
        // Nothing is below the least number. An address that rises has started above zero.
        let width = self.function.width(operands[1])?;
        let is_least = |bits: &Int| width.read(sign, bits) == width.least(sign);
        let is_below = self.rises(&gap)? && !self.function.constant(operands[1]).is_some_and(is_least);
        let goal = if is_below { below } else { above };
        Some(needs | self.require(goal, site)?)
    }

    /// Whether the innermost changing atom makes a form grow with time.
    fn rises(&self, form: &Form) -> Option<bool> {
        let atom = form.atoms().max_by_key(|&atom| self.order(atom))?;
        let [_, slope] = form.as_line(atom)?;
        let range = &self.atoms[atom].range;
        let falls =
            !matches!(self.atoms[atom].origin, Origin::Iteration(_)) && range.lo.abs() > range.hi.abs();
        Some(self.range(&slope).hi.is_positive() != falls)
    }
}

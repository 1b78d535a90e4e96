//! The iteration in which a test ends its loop, at the latest.
//!
//! The test is made in every iteration that takes a backedge. If it fails in iteration `n`, and `n` is not negative, no
//! iteration comes after that. So only what happens in iteration `n` has to be shown, and that does not lean on the limit.

use super::atoms::{Bound, Origin, Side};
use super::branch::Test;
use super::form::Atom;
use super::{Form, Needs, Nest, Reading, Site, Slot};
use crate::ir::{Block, Cast, EdgeId, LoopId, Op, Terminator, Value};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Predicate, Sign, Width};
use std::rc::Rc;

pub(super) struct Limit {
    /// The edge that stays in the loop.
    pub staying: EdgeId,
    /// The last iteration is `form / divisor`, with no remainder.
    last: Bound,
    /// If these forms fit their types too, and nothing else decides the branch, the loop stays in all earlier iterations.
    at_first: Option<Vec<Fit>>,
}

/// A form, and the type that is to hold it.
type Fit = (Form, Width, Sign);

impl Nest<'_> {
    pub(super) fn limits(&mut self, of: LoopId) -> Rc<[Limit]> {
        match self.limits.get(&of) {
            Some(Slot::Done(known)) => return known.clone(),
            Some(&Slot::Pending(depth)) => {
                self.miss(depth);
                return Rc::new([]);
            }
            None => {}
        }
        self.limits.insert(of, Slot::Pending(self.depth));
        let (mut limits, _) = self.nested(|nest| nest.find_limits(of));
        limits.sort_by_key(|limit| !limit.last.needs.is_free());
        let iteration = self.iteration(of);
        for Limit { last, .. } in limits.iter().filter(|limit| limit.last.needs == Needs::NONE) {
            let most = self.range(&last.form).hi.div_floor(&last.divisor);
            let range = self.atoms[iteration].range.meet(&Interval::new(0, most.max(Int::ZERO)));
            self.atoms[iteration].range = range;
        }
        let limits: Rc<[Limit]> = limits.into();
        self.limits.insert(of, Slot::Done(limits.clone()));
        limits
    }

    /// A bound on the iterations of one entry that needs no guard.
    pub(in crate::analysis) fn most_iterations(&mut self, of: LoopId) -> Option<u64> {
        self.limits(of);
        let iteration = self.iteration(of);
        self.atoms[iteration].range.hi.to_u64()?.checked_add(1)
    }

    /// The bounds that come with an atom. Behind the test that limits a loop, the last iteration has not come.
    pub(super) fn own_bounds(&mut self, atom: Atom, side: Side, block: Option<Block>) -> Vec<Bound> {
        let Origin::Iteration(of) = self.atoms[atom].origin else {
            return self.atoms[atom].bounds.iter().filter(|bound| bound.side == side).cloned().collect();
        };
        if side == Side::Low {
            return Vec::new();
        }
        if let Some(length) = self.run_length() {
            return vec![Bound::whole(side, length.offset(-1), Needs::NONE)];
        }
        let limits = self.limits(of);
        let bounds = limits.iter().map(|limit| {
            let has_stayed = block.is_some_and(|block| {
                self.cfg.contains(of, block) && self.cfg.edge_dominates(self.function, limit.staying, block)
            });
            let mut bound = limit.last.clone();
            if has_stayed {
                bound.form = bound.form.offset(-&bound.divisor);
            }
            bound
        });
        bounds.collect()
    }

    /// Where what holds of a whole entry of a loop is shown.
    pub(super) fn entry_of(&self, of: LoopId) -> Option<Site> {
        let [entry] = self.cfg[of].entries[..] else { return None };
        Some(if of == self.root { Site::at(self.cfg[of].header) } else { Site::at(entry.from).along(entry) })
    }

    /// The tests that each iteration passes before a backedge, without the checks: the edge that stays, and its condition.
    pub(super) fn stay_tests(&self, of: LoopId) -> Vec<(EdgeId, Value)> {
        let cfg = self.cfg;
        let mut tests = Vec::new();
        for exit in cfg.exits(of) {
            let Terminator::Branch { condition, edges } = &self.function[exit.from].terminator else {
                continue;
            };
            let staying = EdgeId { from: exit.from, index: 1 - exit.index };
            let is_always_made = cfg.loop_of(exit.from) == Some(of)
                && cfg[of].backedges.iter().all(|back| cfg.dominates(exit.from, back.from));
            if is_always_made && cfg.contains(of, edges[staying.index].target) && !self.checks.contains(&exit)
            {
                tests.push((staying, *condition));
            }
        }
        tests
    }

    fn find_limits(&mut self, of: LoopId) -> Vec<Limit> {
        let function = self.function;
        let mut limits = Vec::new();
        let Some(site) = self.entry_of(of) else { return limits };
        for (staying, condition) in self.stay_tests(of) {
            let is_alone = matches!(Test::new(function, condition, staying.index == 0), Test::Compare(..));
            for test in Test::conjuncts(function, condition, staying.index == 0) {
                let Test::Compare(predicate, operands) = test else { continue };
                if let Some((last, at_first)) = self.limit_by(predicate, operands, of, site) {
                    limits.push(Limit { staying, last, at_first: is_alone.then_some(at_first) });
                }
            }
        }
        limits
    }

    fn limit_by(
        &mut self,
        predicate: Predicate,
        [left, right]: [Value; 2],
        of: LoopId,
        site: Site,
    ) -> Option<(Bound, Vec<Fit>)> {
        match predicate {
            Predicate::Eq => None,
            Predicate::Ne => {
                let free = site.without_guard();
                let attempts = [(Unsigned, free), (Signed, free), (Unsigned, site), (Signed, site)];
                attempts.into_iter().find_map(|(sign, site)| self.until_equal([left, right], sign, of, site))
            }
            Predicate::Lt(sign) => self.while_below([left, right], 1, sign, of, site),
            Predicate::Le(sign) => self.while_below([left, right], 0, sign, of, site),
            Predicate::Gt(sign) => self.while_below([right, left], 1, sign, of, site),
            Predicate::Ge(sign) => self.while_below([right, left], 0, sign, of, site),
        }
    }

    /// A side of a test. What must fit its type for that to be the true value is added to `fitting`.
    fn side_of_test(
        &mut self,
        value: Value,
        sign: Sign,
        of: LoopId,
        fitting: &mut Vec<Fit>,
    ) -> Option<Reading> {
        let is_changing = self.function[value].block.is_some_and(|block| self.cfg.contains(of, block));
        if !is_changing {
            return self.exact(value, sign, Site::at(self.place(value)));
        }
        // The form of an extension would ask for the very limit that is sought.
        let (value, sign) = match self.function[value].op {
            Op::Cast(Cast::Extend(by), narrow) if by == Unsigned || sign == Signed => (narrow, by),
            _ => (value, sign),
        };
        let reading = self.reading(value, sign)?;
        if !reading.is_exact {
            fitting.push((reading.form.clone(), self.function.width(value)?, sign));
        }
        Some(reading)
    }

    /// A gap as `first - pace * iteration`.
    fn closing(&mut self, gap: &Form, of: LoopId) -> Option<(Form, Int)> {
        let [first, step] = gap.as_line(self.iteration(of))?;
        let pace = -step.as_number()?;
        (!pace.is_zero() && self.is_invariant(&first, of)).then_some((first, pace))
    }

    /// Where the forms of the sides are equal, so are the sides. It does not matter whether they have wrapped.
    fn until_equal(
        &mut self,
        sides: [Value; 2],
        sign: Sign,
        of: LoopId,
        site: Site,
    ) -> Option<(Bound, Vec<Fit>)> {
        let width = self.function.width(sides[0])?;
        let gap = self.reading(sides[0], sign)?.plus(&self.reading(sides[1], sign)?.negated());
        let (mut first, mut pace) = self.closing(&gap.form, of)?;
        if pace.is_negative() {
            (first, pace) = (-&first, -pace);
        }
        let mut needs = gap.needs | self.require(first.clone(), site)?;
        let at_first = vec![(first.clone(), width, Unsigned)];
        let is_divisible = |number: &Int| number.mod_floor(&pace).is_zero();
        if first.terms.iter().all(|term| is_divisible(&term.1)) {
            if !is_divisible(&first.constant) {
                return None;
            }
            return Some((Bound::whole(Side::High, first.divided(&pace), needs), at_first));
        }
        let remainder_width = Width::new(pace.exact_log2()?)?;
        if !self.is_fixed(&first) {
            return None;
        }
        let remainder = self.wrapped(first.clone(), remainder_width, Unsigned);
        needs |= self.require_as_it_is(-&remainder, site)?;
        Some((Bound { side: Side::High, form: first, divisor: pace, needs }, at_first))
    }

    /// The loop stays while `low + margin <= high`.
    fn while_below(
        &mut self,
        [low, high]: [Value; 2],
        margin: i64,
        sign: Sign,
        of: LoopId,
        site: Site,
    ) -> Option<(Bound, Vec<Fit>)> {
        let mut fitting = Vec::new();
        let low = self.side_of_test(low, sign, of, &mut fitting)?;
        let high = self.side_of_test(high, sign, of, &mut fitting)?;
        let gap = high.plus(&low.negated());
        let (first, pace) = self.closing(&gap.form.offset(-margin), of)?;
        if pace.is_negative() {
            return None;
        }
        let reach = first.offset(pace.clone());
        let mut needs = gap.needs | self.require(reach.clone(), site)?;
        if !pace.is_one() {
            needs |= self.require_fit(&reach, Width::I64, Unsigned, site)?;
        }
        let last =
            self.quotient(Reading { form: reach, is_exact: true, needs }, &pace, Width::I64, site.block).form;
        let iteration = self.iteration(of);
        let mut at_first = Vec::new();
        for (form, width, sign) in fitting {
            let [start, step] = form.as_line(iteration)?;
            if !self.is_invariant(&start, of) || !self.is_invariant(&step, of) {
                return None;
            }
            needs |= self.require_fit(&(&start + &step.times(&last)?), width, sign, site)?;
            at_first.push((start, width, sign));
        }
        Some((Bound::whole(Side::High, last, needs), at_first))
    }

    /// The backedges that a loop takes, if this is the only exit that it can leave by. The count fits 64 bits.
    pub(in crate::analysis) fn count(&mut self, of: LoopId, exit: EdgeId) -> Option<Reading> {
        let limits = self.limits(of);
        let limit = limits.iter().find(|limit| limit.staying.from == exit.from)?;
        let site = self.entry_of(of)?;
        let Bound { form, divisor, mut needs, .. } = limit.last.clone();
        for (start, width, sign) in limit.at_first.as_ref()? {
            needs |= self.require_fit(start, *width, *sign, site)?;
        }
        needs |= self.require_fit(&form, Width::I64, Unsigned, site)?;
        Some(self.quotient(Reading { form, is_exact: true, needs }, &divisor, Width::I64, site.block))
    }
}

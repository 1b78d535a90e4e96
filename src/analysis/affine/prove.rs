//! Shows that a form is not negative at a site, or finds what a guard must test for that.
//!
//! A form that is linear or concave in an atom is least at one of the atom's bounds. So it is enough to show the goal
//! with each bound in the atom's place.

use super::atoms::{Bound, Definition, Origin, Side};
use super::facts::Fact;
use super::form::{Atom, at_fraction};
use super::{Form, Needs, Nest, Requirement};
use crate::ir::{Block, EdgeId};
use crate::limits::fixed::affine::{
    LARGE_FACTOR, LARGE_SIZE, LARGE_TABLE, LONGEST_PROOF, SMALL_SIZE, SMALL_SIZE_WITH_DATA, USUAL_MAGNITUDE,
    USUAL_RUN, WIDEST_REACH, WIDEST_REQUIREMENT,
};
use crate::num::{Int, Interval, Sign, Width};

/// Where a goal is to hold, and what may be done for it.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Site {
    pub(super) block: Block,
    /// The edge out of the block that the run takes.
    pub(super) edge: Option<EdgeId>,
    pub(super) may_guard: bool,
    iterations: Iterations,
}

#[derive(Clone, Copy, PartialEq)]
enum Iterations {
    All,
    /// The first of each loop.
    First,
    /// All but the last of a run.
    BeforeLast,
}

impl Site {
    pub(in crate::analysis) fn at(block: Block) -> Site {
        Site { block, edge: None, may_guard: true, iterations: Iterations::All }
    }

    pub(in crate::analysis) fn at_first(self) -> Site {
        Site { iterations: Iterations::First, ..self }
    }

    pub(in crate::analysis) fn before_last(self) -> Site {
        Site { iterations: Iterations::BeforeLast, ..self }
    }

    pub(in crate::analysis) fn without_guard(self) -> Site {
        Site { may_guard: false, ..self }
    }

    /// Whether a result with these needs may be used here.
    pub(in crate::analysis) fn allows(self, needs: Needs) -> bool {
        self.may_guard || needs.is_free()
    }

    pub(super) fn along(self, edge: EdgeId) -> Site {
        Site { edge: Some(edge), ..self }
    }
}

/// A proof in progress.
struct Proof {
    site: Site,
    facts: Vec<Fact>,
    /// The fixed forms that the guard must test.
    left: Vec<Form>,
    needs: Needs,
    steps: usize,
}

/// Whether a goal has had the whole range of some data put into it.
#[derive(Clone, Copy, PartialEq)]
enum Taint {
    None,
    Data,
}

impl Nest<'_> {
    pub(in crate::analysis) fn require(&mut self, goal: Form, site: Site) -> Option<Needs> {
        let (left, mut needs) = self.conditions(goal, site)?;
        for form in left {
            needs |= self.need(Requirement::NotNegative(form))?;
        }
        Some(needs)
    }

    /// The same for a fixed goal that is known to be likely.
    pub(super) fn require_as_it_is(&mut self, goal: Form, site: Site) -> Option<Needs> {
        if let Some(needs) = self.require(goal.clone(), site.without_guard()) {
            return Some(needs);
        }
        if !site.may_guard || self.range(&goal).hi.is_negative() {
            return None;
        }
        self.need(Requirement::NotNegative(goal))
    }

    pub(super) fn require_fit(&mut self, form: &Form, width: Width, sign: Sign, site: Site) -> Option<Needs> {
        let below_top = self.require((-form).offset(width.greatest(sign)), site)?;
        Some(below_top | self.require(form.clone().offset(-width.least(sign)), site)?)
    }

    /// One of two goals holds each time, and always the same. A guard with one side alone would fail half the time.
    pub(in crate::analysis) fn require_either(&mut self, goals: [Form; 2], site: Site) -> Option<Needs> {
        let mut needs = Needs::NONE;
        let mut sides = Vec::new();
        for goal in &goals {
            match self.conditions(goal.clone(), site) {
                Some((left, own)) if left.is_empty() => return Some(own),
                Some((left, own)) => {
                    needs |= own;
                    sides.push(left);
                }
                None => {}
            }
        }
        let sides: [Vec<Form>; 2] = sides.try_into().ok()?;
        // Nothing lies so far from all that an index without bounds could reach.
        let [above, below] = sides.each_ref().map(|side| side.iter().map(|form| &form.constant).min());
        if -(above? + below?) >= Int::from(WIDEST_REACH) {
            return None;
        }
        Some(needs | self.need(Requirement::Either(sides))?)
    }

    fn conditions(&mut self, goal: Form, site: Site) -> Option<(Vec<Form>, Needs)> {
        let range = self.range(&goal);
        if !range.lo.is_negative() {
            return Some((Vec::new(), Needs::NONE));
        }
        if range.hi.is_negative() {
            return None;
        }
        let facts = self.facts_at(site);
        let mut proof = Proof { site, facts, left: Vec::new(), needs: Needs::NONE, steps: 0 };
        let is_proved = self.reduce(&goal, Taint::None, &mut proof);
        (is_proved && site.allows(proof.needs)).then_some((proof.left, proof.needs))
    }

    fn reduce(&mut self, goal: &Form, taint: Taint, proof: &mut Proof) -> bool {
        let range = self.range(goal);
        if !range.lo.is_negative() {
            return true;
        }
        proof.steps += 1;
        if range.hi.is_negative() || proof.steps > LONGEST_PROOF || !self.may_go_on() {
            return false;
        }
        if let Some(needs) = self.by_fact(goal, proof) {
            proof.needs |= needs;
            return true;
        }
        let Some(atom) = goal.atoms().max_by_key(|&atom| self.order(atom)) else { return false };
        if matches!(self.atoms[atom].origin, Origin::Fixed(_)) {
            return self.settle(goal, &range, taint, proof);
        }
        let (is_proved, _) = self.nested(|nest| nest.eliminate(goal, atom, taint, proof));
        is_proved
    }

    /// A goal that is at least a fact.
    fn by_fact(&self, goal: &Form, proof: &Proof) -> Option<Needs> {
        let covers = |fact: &&Fact| {
            let Some((monomial, factor)) = fact.form.terms.last() else { return false };
            let Some(own) = goal.factor(monomial) else { return false };
            own.is_negative() == factor.is_negative()
                && proof.site.allows(fact.needs)
                && !self.range(&goal.combine(&factor.abs(), &fact.form, &-own.abs())).lo.is_negative()
        };
        proof.facts.iter().chain(&self.facts.on_entry).find(covers).map(|fact| fact.needs)
    }

    fn eliminate(&mut self, goal: &Form, atom: Atom, taint: Taint, proof: &mut Proof) -> bool {
        let Some(mut powers) = goal.by_powers(atom) else { return false };
        let curvature = self.range(&powers[2]);
        if curvature.hi.is_positive() {
            if curvature.lo.is_negative() {
                return false;
            }
            // A square only adds.
            powers[2] = Form::number(0);
        }
        let slope = self.range(&powers[1]);
        let is_line = powers[2].is_zero();
        if !self.atoms[atom].arms.is_empty() && self.at_each_arm(&powers, atom, taint, proof) {
            return true;
        }
        let data = &self.atoms[atom];
        let is_data =
            matches!(data.origin, Origin::Changing(_)) && (data.bounds.is_empty() || data.reach.is_some());
        let sides: &[Side] = if is_line && !slope.lo.is_negative() {
            &[Side::Low]
        } else if is_line && !slope.hi.is_positive() {
            &[Side::High]
        } else if is_line && is_data {
            // Both ends of each of many products would make too many tests.
            let least = self.without_product(goal, &powers, atom, Side::Low);
            return self.reduce(&least, Taint::Data, proof);
        } else {
            &Side::BOTH
        };
        sides.iter().all(|&side| self.at_some_bound(&powers, atom, side, taint, proof))
    }

    /// That is worth its many cases only where the arms have better bounds than their ranges.
    fn at_each_arm(&mut self, powers: &[Form; 3], atom: Atom, taint: Taint, proof: &mut Proof) -> bool {
        let arms = self.atoms[atom].arms.clone();
        let is_bounded = |inner: Atom| {
            let data = &self.atoms[inner];
            !matches!(data.origin, Origin::Changing(_)) || !data.bounds.is_empty() || !data.arms.is_empty()
        };
        if arms.iter().all(|arm| arm.terms.is_empty()) || !arms.iter().flat_map(Form::atoms).all(is_bounded) {
            return false;
        }
        let (left, needs) = (proof.left.len(), proof.needs);
        for arm in arms {
            if !self.at_bound(powers, &Bound::whole(Side::Low, arm, Needs::NONE), taint, proof) {
                proof.left.truncate(left);
                proof.needs = needs;
                return false;
            }
        }
        true
    }

    fn at_some_bound(
        &mut self,
        powers: &[Form; 3],
        atom: Atom,
        side: Side,
        taint: Taint,
        proof: &mut Proof,
    ) -> bool {
        let is_iteration = matches!(self.atoms[atom].origin, Origin::Iteration(_));
        let mut bounds = Vec::new();
        if is_iteration && proof.site.iterations == Iterations::First {
            bounds.push(Bound::whole(side, Form::number(0), Needs::NONE));
        } else if is_iteration && side == Side::High && proof.site.iterations == Iterations::BeforeLast {
            bounds.extend(self.run_length().map(|length| Bound::whole(side, length.offset(-2), Needs::NONE)));
        } else {
            bounds.extend(self.bounds_by_facts(atom, side, &proof.facts, proof.site));
            bounds.extend(self.own_bounds(atom, side, Some(proof.site.block)));
        }
        // The bounds of a sum rest on the ranges of its steps.
        let is_sum = matches!(self.atoms[atom].origin, Origin::Changing(block) if self.cfg.loop_headed_by(block).is_some())
            && self.run.is_none();
        let taint = if is_sum { Taint::Data } else { taint };
        for bound in &bounds {
            if self.at_bound(powers, bound, taint, proof) {
                return true;
            }
        }
        let end = Bound::whole(side, Form::number(side.of(&self.atoms[atom].range).clone()), Needs::NONE);
        let is_start = is_iteration && side == Side::Low;
        self.at_bound(powers, &end, if is_start { taint } else { Taint::Data }, proof)
    }

    fn at_bound(&mut self, powers: &[Form; 3], bound: &Bound, taint: Taint, proof: &mut Proof) -> bool {
        if !proof.site.allows(bound.needs) {
            return false;
        }
        let Some(goal) = at_fraction(powers, &bound.form, &bound.divisor) else { return false };
        let (left, needs) = (proof.left.len(), proof.needs);
        if self.reduce(&goal, taint, proof) {
            proof.needs |= bound.needs;
            return true;
        }
        proof.left.truncate(left);
        proof.needs = needs;
        false
    }

    /// A test that bounds an atom was mostly put there for that. The test that limits a loop has given a better bound.
    fn bounds_by_facts(&mut self, atom: Atom, side: Side, facts: &[Fact], site: Site) -> Vec<Bound> {
        let limits = match self.atoms[atom].origin {
            Origin::Iteration(of) if self.cfg.contains(of, site.block) => Some(self.limits(of)),
            _ => None,
        };
        let is_limit = |fact: &Fact| limits.iter().flat_map(|it| it.iter()).any(|it| it.staying == fact.edge);
        let bound = |fact: &Fact| {
            if fact.form.atoms().max_by_key(|&it| self.order(it)) != Some(atom) || is_limit(fact) {
                return None;
            }
            let [rest, slope] = fact.form.as_line(atom)?;
            let slope = slope.as_number()?;
            // A bound that is itself data says little, and would hide the atom's own.
            let is_plain = |it: Atom| !matches!(self.atoms[it].origin, Origin::Changing(_));
            if slope.is_negative() != (side == Side::High) || !rest.atoms().all(is_plain) {
                return None;
            }
            let form = if side == Side::High { rest } else { -&rest };
            Some(Bound { side, form, divisor: slope.abs(), needs: fact.needs })
        };
        facts.iter().filter_map(bound).collect()
    }

    /// A fixed goal follows from the definitions of its atoms, or is left to the guard.
    fn settle(&mut self, goal: &Form, range: &Interval, taint: Taint, proof: &mut Proof) -> bool {
        let site = proof.site;
        proof.site = site.without_guard();
        let (is_proved, _) = self.nested(|nest| nest.by_definition(goal, proof));
        proof.site = site;
        if is_proved {
            return true;
        }
        let is_narrow = range.lo.bit_len().max(range.hi.bit_len()) <= WIDEST_REQUIREMENT;
        if !site.may_guard || !is_narrow || !self.is_plausible(goal, taint) {
            return false;
        }
        proof.left.push(goal.clone().divided(&goal.content()));
        true
    }

    fn by_definition(&mut self, goal: &Form, proof: &mut Proof) -> bool {
        let Some(atom) = goal.atoms().filter(|&atom| !self.atoms[atom].bounds.is_empty()).max() else {
            return false;
        };
        let Some(powers) = goal.by_powers(atom) else { return false };
        let Some(slope) = powers[1].as_number().filter(|_| powers[2].is_zero()) else { return false };
        let side = if slope.is_negative() { Side::High } else { Side::Low };
        let bounds = self.own_bounds(atom, side, None);
        bounds.iter().any(|bound| self.at_bound(&powers, bound, Taint::None, proof))
    }

    /// Whether a test would pass on ordinary runs: if all that helps it is large, and all that hurts it is small.
    fn is_plausible(&self, goal: &Form, taint: Taint) -> bool {
        let (small, large) = match taint {
            Taint::None => (SMALL_SIZE, LARGE_SIZE),
            Taint::Data => (SMALL_SIZE_WITH_DATA, LARGE_TABLE),
        };
        // The or of some data overshoots their maximum, so it must not be held against a length.
        let is_on_data = goal.atoms().any(|atom| self.is_scan(atom));
        let mut sum = goal.constant.clone();
        for (monomial, factor) in &goal.terms {
            let is_scaled_by_data = matches!(taint, Taint::Data) && *factor >= Int::from(LARGE_FACTOR);
            let mut product = factor.clone();
            for &atom in monomial.factors() {
                let data = &self.atoms[atom];
                let is_address = matches!(data.origin, Origin::Fixed(Definition::Leaf { value, .. })
                    if self.function[value].ty.is_pointer());
                let typical = match (factor.is_negative(), is_address) {
                    (true, _) if self.is_scan(atom) => Int::from(USUAL_MAGNITUDE),
                    (true, _)
                        if is_on_data && matches!(data.origin, Origin::Fixed(Definition::Length(_))) =>
                    {
                        Int::from(USUAL_RUN)
                    }
                    (true, _) => Int::from(small),
                    (false, _) if is_on_data => Int::ZERO,
                    (false, true) => Int::pow2(40),
                    (false, false) if is_scaled_by_data => Int::ZERO,
                    (false, false) => Int::from(large),
                };
                product = product * typical.clamp(data.range.lo.clone(), data.range.hi.clone());
            }
            sum = sum + product;
        }
        !sum.is_negative()
    }
}

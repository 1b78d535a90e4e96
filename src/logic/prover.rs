//! Proves conditions and bounds quantities under the facts of a place.

use super::encode::Encoder;
use super::facts::{Fact, Leaves};
use super::linear::{Linear, Outcome, Problem, Solver, has_guessed_solution};
use super::witness::{Trials, Witnesses};
use super::{Atom, Cond, Context, Facts, Poly, smtlib};
use crate::limits::fixed::algebra::{BRIEF_DIVISOR, MOST_Z3_PRODUCTS};
use crate::limits::{Limit, Meter, Suspended, cost};
use crate::num::{Int, Interval, Sign};
use crate::smt::{Answer, Session};
use crate::term::{Leaf, LoopKey, Term, Terms};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::cell::RefCell;
use std::fmt;
use std::hash::BuildHasher;
use std::rc::Rc;

/// The prover that settled a condition. They are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Arithmetic on constants.
    Constants,
    /// Each value's range and known bits.
    Ranges,
    /// Linear inequalities among the facts.
    Linear,
    /// The Z3 solver.
    Z3,
}

impl Method {
    /// What has proved a condition that holds everywhere.
    pub(crate) fn without_facts(goal: &Cond) -> Method {
        let mut is_constant = true;
        goal.for_each_sum(&mut |poly| is_constant &= poly.terms.is_empty());
        if is_constant { Method::Constants } else { Method::Ranges }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Constants => "constants",
            Method::Ranges => "ranges",
            Method::Linear => "linear inequalities",
            Method::Z3 => "Z3",
        })
    }
}

/// The terms of one query or function, and all that is known of them.
pub(crate) struct Prover {
    pub terms: Terms,
    pub facts: Facts,
    pub meter: Rc<Meter>,
    witnesses: RefCell<Witnesses>,
    /// Whether Z3 is asked when the linear prover neither proves a condition nor finds a counterexample.
    pub uses_z3: bool,
    /// Each proof gets only the closest facts, and a share of the limits. Most conditions in IR are plain or false.
    pub is_brief: bool,
    /// Whether a client has proved a claim over bit-vectors, where more facts can contradict than these provers see.
    pub has_bit_proof: bool,
    /// What no assumption may name, because it is not known where the check would stand: counts, and the unsigned
    /// readings of variables.
    pub late: FxHashSet<Atom>,
    solver: Solver,
    z3: Session,
    z3_unknowns: usize,
    /// Hashes of the questions that the solvers could not settle within the open share of work. A collision can only
    /// lose a proof.
    failed: FxHashSet<u64>,
}

/// What a prover puts aside while another share of work is open.
#[must_use]
pub(crate) struct OuterShare {
    work: Suspended,
    failed: FxHashSet<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    facts: usize,
    witnesses: [usize; 2],
}

impl Prover {
    pub(crate) fn new(terms: Terms, meter: Rc<Meter>, uses_z3: bool) -> Prover {
        let (facts, witnesses, failed) = Default::default();
        Prover {
            terms,
            facts,
            witnesses,
            meter,
            uses_z3,
            is_brief: false,
            has_bit_proof: false,
            late: FxHashSet::default(),
            solver: Solver::default(),
            z3: Session::new(),
            z3_unknowns: 0,
            failed,
        }
    }

    /// States that the loop's iterations are 0 to at most `count`, which is known before it.
    pub(crate) fn set_count(&mut self, of: LoopKey, count: Poly) {
        if let Some(term) = count.atoms().next().and_then(Atom::term) {
            self.witnesses.get_mut().define(&self.terms, Leaf::Loop(of), term);
        }
        self.facts.set_count(of, count);
    }

    /// States that `variable` equals `term`, in the form of `definition`.
    pub(crate) fn define(&mut self, variable: Term, term: Term, definition: Cond) {
        self.facts.attach(Leaf::Variable(variable), definition);
        self.witnesses.get_mut().define(&self.terms, Leaf::Variable(variable), term);
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { facts: self.facts.len(), witnesses: self.witnesses.borrow().checkpoint() }
    }

    /// Forgets the witnesses drawn since then. They may not keep to the counts, ranges and definitions stated since.
    pub(crate) fn redraw_since(&mut self, checkpoint: Checkpoint) {
        self.facts.forget_trials(checkpoint.facts);
        self.witnesses.get_mut().forget_since(checkpoint.witnesses);
    }

    /// Charges what follows to a share of `units`. It remembers no earlier failure, which would change what it is charged.
    pub(crate) fn open_share(&mut self, units: u64) -> OuterShare {
        OuterShare { work: self.meter.work.open(units), failed: std::mem::take(&mut self.failed) }
    }

    /// Gives what is left of the share.
    pub(crate) fn close_share(&mut self, outer: OuterShare) -> u64 {
        self.failed = outer.failed;
        self.meter.work.close(outer.work)
    }

    /// How `goal` follows from the facts, if a prover can show that it does.
    pub(crate) fn prove(&mut self, context: Context, goal: &Cond) -> Option<Method> {
        if let Cond::All(parts) = goal {
            if goal.by_ranges(&self.terms) == Some(false) {
                return None;
            }
            return parts
                .iter()
                .try_fold(Method::Constants, |most, part| Some(most.max(self.prove(context, part)?)));
        }
        match goal.by_ranges(&self.terms) {
            Some(truth) => truth.then(|| Method::without_facts(goal)),
            None => self.refute(context, &goal.negated()),
        }
    }

    pub(crate) fn proves(&mut self, context: Context, goal: &Cond) -> bool {
        self.prove(context, goal).is_some()
    }

    /// Whether `goal` follows from the facts and `given`, which take up no memory afterwards.
    pub(crate) fn proves_given<'a>(
        &mut self,
        context: Context,
        given: impl IntoIterator<Item = &'a Cond>,
        goal: &Cond,
    ) -> bool {
        let before = self.facts.len();
        let context = self.facts.add_all(context, given);
        let is_proved = self.proves(context, goal);
        self.facts.truncate(before);
        is_proved
    }

    /// Whether `cond` is certain to contradict the facts.
    pub(crate) fn excludes(&mut self, context: Context, cond: &Cond) -> bool {
        cond.by_ranges(&self.terms) == Some(false) || self.refute(context, cond).is_some()
    }

    /// The facts that a proof about `cond` would use.
    pub(crate) fn relevant(&self, context: Context, cond: &Cond) -> Vec<Cond> {
        let wanted = Leaves::of(&self.terms, cond);
        self.facts
            .relevant(&self.terms, &self.meter, context, &wanted)
            .into_iter()
            .map(|fact| fact.cond.clone())
            .collect()
    }

    /// The equations among the facts that bear on `term`.
    pub(crate) fn equations(&self, context: Context, term: Term) -> Vec<Cond> {
        self.facts.equations(&self.terms, context, term)
    }

    /// The witnesses that meet the facts on `term`, if there are enough to suggest anything. Few would meet an equation,
    /// so those are left out.
    pub(crate) fn trials_for(&self, context: Context, term: Term) -> Option<Trials> {
        let leaves = Leaves::of(&self.terms, &Cond::Zero(Poly::read(&self.terms, Sign::Unsigned, term)));
        let (facts, witnesses) = (self.facts_for(context, &leaves), &mut *self.witnesses.borrow_mut());
        let others = facts.into_iter().filter(|fact| !matches!(fact.cond, Cond::Zero(_)));
        let trials = others.fold(leaves.trials(&self.terms, witnesses), |all, fact| {
            all & fact.trials(&self.terms, witnesses)
        });
        (trials.count_ones() >= Trials::BITS / 8).then_some(trials)
    }

    /// The value of `term` for each of those witnesses.
    pub(crate) fn values_in(&self, trials: Trials, term: Term) -> Option<Vec<u64>> {
        let values = self.witnesses.borrow_mut().values(&self.terms, term)?;
        Some(
            values
                .iter()
                .enumerate()
                .filter(|(trial, _)| trials >> trial & 1 == 1)
                .map(|entry| *entry.1)
                .collect(),
        )
    }

    /// Runs `work` with the full limits, and with a Z3 that has seen no other question.
    pub(crate) fn with_z3<T>(&mut self, work: impl FnOnce(&mut Prover) -> T) -> T {
        (self.z3, self.z3_unknowns) = (Session::new(), 0);
        let (used_z3, failed) =
            (std::mem::replace(&mut self.uses_z3, true), std::mem::take(&mut self.failed));
        let result = self.with_full_limits(work);
        (self.uses_z3, self.failed) = (used_z3, failed);
        result
    }

    /// Runs `work` with the full limits.
    pub(crate) fn with_full_limits<T>(&mut self, work: impl FnOnce(&mut Prover) -> T) -> T {
        let was_brief = std::mem::replace(&mut self.is_brief, false);
        let result = work(self);
        self.is_brief = was_brief;
        result
    }

    fn allowance(&self, limit: Limit) -> usize {
        self.meter.get(limit).div_ceil(if self.is_brief { BRIEF_DIVISOR } else { 1 })
    }

    fn maximize(&mut self, problem: Problem, objective: Linear) -> Outcome {
        let allowances = [Limit::SolverCases, Limit::SolverWork].map(|limit| self.allowance(limit));
        self.solver.maximize(problem, objective, &self.meter, allowances)
    }

    fn facts_for(&self, context: Context, wanted: &Leaves) -> Vec<&Fact> {
        self.meter.work.charge(cost::PROOF);
        match self.uses_z3 {
            true => self.facts.relevant(&self.terms, &self.meter, context, wanted),
            false => self.facts.closest(
                &self.terms,
                &self.meter,
                context,
                wanted,
                self.allowance(Limit::FactsUsed),
            ),
        }
    }

    /// Whether one fact and the ranges rule `cond` out.
    fn clashes(&self, cond: &Cond, fact: &Cond) -> bool {
        match (cond, fact) {
            (Cond::AtLeastZero(ours), Cond::AtLeastZero(theirs)) => {
                let cancels = |entry: &(_, Int)| {
                    theirs
                        .factor(&entry.0)
                        .is_some_and(|factor| factor.is_negative() != entry.1.is_negative())
                };
                ours.terms.iter().any(cancels)
                    && (ours + theirs).extent(&self.terms)[1].as_ref().is_some_and(Int::is_negative)
            }
            (Cond::Zero(ours), Cond::NonZero(theirs)) | (Cond::NonZero(ours), Cond::Zero(theirs)) => {
                ours == theirs
            }
            _ => false,
        }
    }

    fn refute(&mut self, context: Context, cond: &Cond) -> Option<Method> {
        if self.meter.work.is_spent() {
            return None;
        }
        let leaves = Leaves::of(&self.terms, cond);
        let facts = self.facts_for(context, &leaves);
        if facts.is_empty() && self.is_unconstrained(cond) {
            return None;
        }
        if facts.iter().any(|fact| self.clashes(cond, &fact.cond)) {
            return Some(Method::Linear);
        }
        if self.has_witness(cond, &leaves, &facts) {
            return None;
        }
        let facts: Vec<&Cond> = facts.into_iter().map(|fact| &fact.cond).collect();
        let bounds: Vec<_> = leaves.loops().map(|of| self.terms.nest.last_iteration(of)).collect();
        let question = FxBuildHasher.hash_one((cond, &facts, bounds, self.is_brief, self.uses_z3));
        if self.failed.contains(&question) {
            return None;
        }
        let mut encoder = Encoder::new(&self.terms, &self.meter, self.allowance(Limit::EncodedTerms));
        match self.is_brief {
            true => [cond].into_iter().chain(facts).for_each(|fact| encoder.assert(fact)),
            false => facts.into_iter().chain([cond]).for_each(|fact| encoder.assert(fact)),
        }
        let problem = encoder.finish();
        let for_z3 = self.uses_z3.then(|| problem.clone());
        let method = match self.maximize(problem, Linear::number(0)) {
            Outcome::Infeasible => Some(Method::Linear),
            // Z3 would be given the same constraints.
            Outcome::Open { is_solved: true, .. } => None,
            Outcome::Open { .. } => {
                for_z3.is_some_and(|problem| self.z3_refutes(&problem)).then_some(Method::Z3)
            }
        };
        self.failed.extend(method.is_none().then_some(question));
        method
    }

    /// Whether the facts make the two conditions the same.
    pub(crate) fn are_equivalent(&mut self, context: Context, a: &Cond, b: &Cond) -> bool {
        self.seem_equivalent(context, a, b)
            && self.with_full_limits(|prover| {
                differences(a, b).iter().all(|case| prover.excludes(context, case))
            })
    }

    /// Whether no witness tells them apart. That costs far less than a proof.
    pub(crate) fn seem_equivalent(&mut self, context: Context, a: &Cond, b: &Cond) -> bool {
        self.with_full_limits(|prover| {
            !differences(a, b).iter().any(|case| prover.is_witnessed(context, case))
        })
    }

    /// Whether concrete values meet `cond` and the facts that a proof would use.
    pub(crate) fn is_witnessed(&self, context: Context, cond: &Cond) -> bool {
        let leaves = Leaves::of(&self.terms, cond);
        self.has_witness(cond, &leaves, &self.facts_for(context, &leaves))
    }

    /// Values of `unknowns` that meet `cond`, from the witnesses of this draw. Each draw has its own.
    pub(crate) fn witnesses(&self, cond: &Cond, unknowns: &[Atom], draw: u32) -> Vec<Vec<Int>> {
        self.witnesses.borrow().solutions(&self.terms, cond, unknowns, draw)
    }

    fn has_witness(&self, cond: &Cond, leaves: &Leaves, facts: &[&Fact]) -> bool {
        let (terms, witnesses) = (&self.terms, &mut *self.witnesses.borrow_mut());
        let mut trials = witnesses.meeting(terms, cond) & leaves.trials(terms, witnesses);
        trials != 0
            && facts.iter().all(|fact| {
                trials &= fact.trials(terms, witnesses);
                trials != 0
            })
    }

    /// One inequality over distinct variables can be met if their ranges let it.
    fn is_unconstrained(&self, cond: &Cond) -> bool {
        let Cond::AtLeastZero(poly) = cond else { return false };
        let variable = |atom| match atom {
            Atom::Read(_, term)
                if self.terms.args(term).is_empty()
                    || self.is_brief && self.terms.size(term) <= 3 && poly.terms.len() == 1 =>
            {
                Some(term)
            }
            _ => None,
        };
        let Some(mut variables) = poly.atoms().map(variable).collect::<Option<Vec<Term>>>() else {
            return false;
        };
        variables.sort_unstable();
        variables.windows(2).all(|pair| pair[0] != pair[1])
    }

    fn z3_refutes(&mut self, problem: &Problem) -> bool {
        if problem.products.len() > MOST_Z3_PRODUCTS
            || !self.meter.allows(Limit::Z3Unknowns, self.z3_unknowns)
            || has_guessed_solution(problem)
        {
            return false;
        }
        let most = self.meter.get(Limit::Z3Work);
        self.z3.push();
        self.z3.assert_text(&smtlib::script(problem));
        let answer = self.z3.check(u32::try_from(most.saturating_mul(1000)).unwrap_or(u32::MAX));
        self.z3.pop();
        let is_spent = matches!(answer, Answer::Unknown(_));
        self.z3_unknowns += usize::from(is_spent);
        self.meter.note_work(Limit::Z3Work, || self.z3.take_work(), is_spent);
        answer == Answer::Unsat
    }

    /// The least upper bound that the facts give. `floor` is the answer if they contradict each other.
    pub(crate) fn upper_bound(&mut self, context: Context, value: &Poly, floor: Int) -> Option<Int> {
        if let Some(number) = value.as_number() {
            return Some(number.clone());
        }
        if self.meter.work.is_spent() {
            let [_, greatest] = value.extent(&self.terms);
            return greatest;
        }
        let leaves = Leaves::of(&self.terms, &Cond::Zero(value.clone()));
        let (facts, [_, greatest]) = (self.facts_for(context, &leaves), value.extent(&self.terms));
        let is_reached =
            |most: &Int| self.has_witness(&Cond::Zero(value.clone().offset(-most)), &leaves, &facts);
        if greatest.as_ref().is_some_and(is_reached) {
            return greatest;
        }
        let mut encoder = Encoder::new(&self.terms, &self.meter, self.allowance(Limit::EncodedTerms));
        let objective = encoder.poly(value);
        facts.into_iter().for_each(|fact| encoder.assert(&fact.cond));
        let problem = encoder.finish();
        match self.maximize(problem, objective) {
            Outcome::Infeasible => Some(floor),
            Outcome::Open { bound, .. } => bound,
        }
    }

    /// Bounds on `term` at a place.
    pub(crate) fn range(&mut self, context: Context, sign: Sign, term: Term) -> Interval {
        let (everywhere, value) = (self.terms.range(sign, term), Poly::read(&self.terms, sign, term));
        let hi = self.upper_bound(context, &value, everywhere.lo.clone()).unwrap_or(everywhere.hi.clone());
        let lo = self
            .upper_bound(context, &-&value, -&everywhere.lo)
            .map_or(everywhere.lo.clone(), |bound| -bound);
        everywhere.meet(&Interval { lo, hi })
    }
}

/// The two cases in which one condition holds and the other does not.
fn differences(a: &Cond, b: &Cond) -> [Cond; 2] {
    [(a, b), (b, a)].map(|(yes, no)| Cond::All(vec![yes.clone(), no.negated()]))
}

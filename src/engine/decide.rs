//! Proves a condition at a place, or finds values at which it fails.
//!
//! Whatever suggested a counterexample, it is given out only once the evaluator has confirmed it.

use super::bits::{Script, is_unbounded, name};
use super::search::{Search, Slot, Test};
use crate::expr::{Kind, Point};
use crate::limits::Limit;
use crate::limits::fixed::engine::{MOST_FIXED_UNKNOWNS, MOST_SUGGESTIONS};
use crate::logic::{Atom, Cond, Context, Poly, Prover};
use crate::num::Int;
use crate::num::Sign::{Signed, Unsigned};
use crate::smt::{Outcome, Session, solve_in};
use crate::term::{Exporter, Leaf, Names, Term, Terms};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The answer to "is this always so?".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds for all values and iterations that the facts allow.
    Proved,
    /// The evaluator found it false at this point, where the facts hold.
    Refuted(Point),
    /// Neither was shown, for this reason.
    Unknown(String),
}

impl Verdict {
    /// The point, if it was refuted.
    pub fn counterexample(&self) -> Option<&Point> {
        match self {
            Verdict::Refuted(point) => Some(point),
            _ => None,
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Verdict::Proved => "proved",
            Verdict::Refuted(_) => "refuted",
            Verdict::Unknown(_) => "unknown",
        })
    }
}

/// Decides conditions at one place.
pub(crate) struct Decider<'a, N> {
    pub prover: &'a mut Prover,
    pub context: Context,
    pub exporter: &'a mut Exporter<N>,
    /// What a counterexample must meet, besides the facts that bear on the question.
    pub also: &'a [Cond],
    /// The client's last word on a counterexample, to which it may add values.
    pub accepts: &'a dyn Fn(&mut Prover, &mut Point) -> bool,
}

impl<N: Names> Decider<'_, N> {
    /// Whether `goal` holds. `lemma` implies it, and may be easier to reason about. Without `seeks_hard`, Z3
    /// is left out unless the prover uses it for all its proofs.
    pub(crate) fn decide(&mut self, goal: &Cond, lemma: &Cond, seeks_hard: bool) -> Verdict {
        let uses_z3 = std::mem::replace(&mut self.prover.uses_z3, false);
        let quick = self.without_z3(goal, lemma);
        self.prover.uses_z3 = uses_z3;
        let (search, least) = match quick {
            Ok(verdict) => return verdict,
            Err(open) => open,
        };
        match uses_z3 || seeks_hard {
            true if uses_z3 && self.proves(lemma) => Verdict::Proved,
            true => {
                let verdict = self.over_bits(&search, &least);
                self.prover.has_bit_proof |= verdict == Verdict::Proved;
                verdict
            }
            false => Verdict::Unknown("the linear prover could not decide it".into()),
        }
    }

    /// Whether it is certain that nothing meets [`also`](Decider::also) and the facts. Z3 is asked only if no solution
    /// is at hand, and gets one part in `share` of its allowance.
    pub(super) fn has_no_solution(&mut self, share: usize) -> bool {
        let all = Cond::All(self.also.to_vec());
        if self.also.is_empty() || self.prover.is_witnessed(self.context, &all) {
            return false;
        }
        // Bit-vectors add nothing to linear conditions on variables, unless a claim has used more of them at once.
        let terms = &self.prover.terms;
        let is_variable = |atom: &Atom| atom.term().is_none_or(|term| terms.args(term).is_empty());
        let is_plain = |cond: &Cond| !cond.is_nonlinear() && cond.atoms().iter().all(is_variable);
        if !self.prover.has_bit_proof
            && is_plain(&all)
            && self.prover.relevant(self.context, &all).iter().all(is_plain)
        {
            return self.prover.excludes(self.context, &all);
        }
        let search = self.search(Cond::truth(true));
        if search.solutions(self.prover, &[]).next().is_some() {
            return false;
        }
        self.prover.excludes(self.context, &all)
            || self.solve(&search, &self.exact(&search), share) == Verdict::Proved
    }

    fn proves(&mut self, goal: &Cond) -> bool {
        self.prover.prove_from_ends(self.context, goal).is_some()
    }

    /// The verdict, or else the search and the values that its first unknowns were given.
    fn without_z3(&mut self, goal: &Cond, lemma: &Cond) -> Result<Verdict, (Search, Vec<Int>)> {
        if self.proves(lemma) {
            return Ok(Verdict::Proved);
        }
        let search = self.search(if goal == lemma {
            goal.negated()
        } else {
            Cond::Any(vec![lemma.clone(), goal.clone()]).negated()
        });
        let least = self.least(&search, lemma.negated());
        let found = (least.len() == search.unknowns.len()).then(|| self.confirmed(&search, &least)).flatten();
        let found = found.or_else(|| {
            let tried: Vec<_> = search.solutions(self.prover, &least).take(MOST_SUGGESTIONS).collect();
            tried.into_iter().find_map(|values| self.small_or_same(&search, values))
        });
        found.map(Verdict::Refuted).ok_or((search, least))
    }

    fn search(&mut self, violation: Cond) -> Search {
        let mut conds = vec![violation];
        conds.extend(self.also.iter().cloned().flat_map(Cond::conjuncts));
        for fact in self.prover.relevant(self.context, &Cond::All(conds.clone())) {
            conds.extend((!conds.contains(&fact)).then_some(fact));
        }
        let terms = &self.prover.terms;
        let all: BTreeSet<Atom> = conds.iter().flat_map(|cond| unknowns_of(terms, cond)).collect();
        let mut variables: Vec<Term> = all.iter().filter_map(|atom| atom.term()).collect();
        let atoms = all.into_iter().filter(|atom| atom.term().is_none());
        variables.sort_by(|&a, &b| terms.order(a, b));
        let (mut unknowns, mut slots) = (Vec::new(), Vec::new());
        for atom in atoms.chain(variables.into_iter().map(|term| Atom::Read(Unsigned, term))) {
            slots.push(match atom {
                Atom::Iteration(of) => Slot::Iteration(self.exporter.names.of_loop(of)),
                Atom::Count(of) => Slot::Count(self.exporter.names.of_loop(of)),
                Atom::Read(_, term) => match self.exporter.expr(terms, term).kind() {
                    Kind::Variable(variable) => Slot::Value(variable.clone()),
                    _ => continue,
                },
            });
            unknowns.push(atom);
        }
        // The provers know these bounds without being told, and the evaluator does not.
        let bounds = unknowns.iter().flat_map(|&atom| match atom {
            Atom::Read(_, term) => vec![atom, Atom::Read(Signed, term)],
            _ => vec![atom],
        });
        let bounds = bounds.flat_map(|atom| {
            let (value, [lo, hi]) = (Poly::atom(atom), Poly::atom(atom).extent(terms));
            let (lo, hi) = (lo.map(Poly::number), hi.map(Poly::number));
            [lo.map(|lo| Cond::at_most(&lo, &value)), hi.map(|hi| Cond::at_most(&value, &hi))]
        });
        let all = conds.iter().cloned().chain(bounds.flatten());
        let numbers: FxHashMap<Atom, usize> = unknowns.iter().copied().zip(0..).collect();
        let tests = all.map(|cond| Test {
            condition: cond.export(terms, self.exporter),
            reads: unknowns_of(terms, &cond).iter().filter_map(|atom| numbers.get(atom).copied()).collect(),
        });
        Search { tests: tests.collect(), conds, unknowns, slots }
    }

    /// Gives each unknown in turn the least value that the linear prover cannot rule out, for as long as there is one.
    fn least(&mut self, search: &Search, violation: Cond) -> Vec<Int> {
        // A loop's count is found from the loop alone, so it is stated again to be found from its variables too.
        let context = self.prover.facts.add_all(Context::default(), &search.conds[1..]);
        let (mut context, mut values) = (self.prover.facts.add(context, violation), Vec::new());
        for &atom in search.unknowns.iter().take(MOST_FIXED_UNKNOWNS) {
            let unknown = Poly::atom(atom);
            let found = (0..MOST_SUGGESTIONS).find_map(|_| {
                let value = -self.prover.upper_bound(context, &-&unknown, Int::ONE)?;
                let at_value = Cond::Zero(unknown.clone().offset(-&value));
                let fits = !value.is_negative() && !self.prover.excludes(context, &at_value);
                let above = Cond::below(&Poly::number(value.clone()), &unknown);
                context = self.prover.facts.add(context, if fits { at_value } else { above });
                fits.then_some(value)
            });
            let Some(value) = found else { break };
            values.push(value);
        }
        values
    }

    fn confirmed(&mut self, search: &Search, values: &[Int]) -> Option<Point> {
        let mut point = search.point(values);
        (search.is_met(values) && (self.accepts)(self.prover, &mut point)).then_some(point)
    }

    fn small_or_same(&mut self, search: &Search, values: Vec<Int>) -> Option<Point> {
        let small = search.is_met(&values).then(|| search.shrunk(values.clone()));
        small.into_iter().chain([values]).find_map(|values| self.confirmed(search, &values))
    }

    fn over_bits(&mut self, search: &Search, least: &[Int]) -> Verdict {
        // The earliest iteration that may fail is both the quickest to try and the best to show.
        let fixed = search.unknowns.iter().zip(least).filter(|(atom, _)| !matches!(atom, Atom::Read(..)));
        let earliest: Vec<Cond> =
            fixed.map(|(&atom, value)| Cond::Zero(Poly::atom(atom).offset(-value))).collect();
        let early =
            (!earliest.is_empty()).then(|| self.solve(search, &[&search.conds[..], &earliest].concat(), 4));
        if let Some(refuted @ Verdict::Refuted(_)) = early {
            return refuted;
        }
        let verdict = self.solve(search, &search.conds, 1);
        if verdict != Verdict::Proved || search.conds.iter().all(|cond| self.is_exact(cond)) {
            return verdict;
        }
        match self.solve(search, &self.exact(search), 1) {
            Verdict::Unknown(_) => {
                Verdict::Unknown("no counterexample was found, but a loop's count has no bound".into())
            }
            verdict => verdict,
        }
    }

    /// Whether bit-vectors give the unknowns of `cond` all their values.
    fn is_exact(&self, cond: &Cond) -> bool {
        !cond.atoms().into_iter().any(|atom| is_unbounded(&self.prover.terms, atom))
    }

    fn exact(&self, search: &Search) -> Vec<Cond> {
        search.conds.iter().cloned().flat_map(Cond::conjuncts).filter(|cond| self.is_exact(cond)).collect()
    }

    /// `Proved` if `conds` have no solution in bit-vectors. Z3 gets one part in `share` of its allowance.
    fn solve(&mut self, search: &Search, conds: &[Cond], share: usize) -> Verdict {
        let Some(script) = Script::of(&self.prover.terms, conds) else {
            return Verdict::Unknown("it is too wide to solve over bit-vectors".into());
        };
        let work = self.prover.meter.get(Limit::Z3GoalWork);
        let wanted: Vec<String> = search.unknowns.iter().map(|&atom| name(atom)).collect();
        let mut session = Session::new();
        let outcome = solve_in(
            &mut session,
            &script,
            u32::try_from(work.saturating_mul(1000) / share).unwrap_or(u32::MAX),
            &wanted,
        );
        let is_spent = matches!(outcome, Outcome::Unknown(_));
        self.prover.meter.note_work(Limit::Z3GoalWork, || session.take_work(), is_spent && share == 1);
        match outcome {
            Outcome::Unsat => Verdict::Proved,
            Outcome::Unknown(reason) => Verdict::Unknown(reason),
            Outcome::Sat(values) => {
                let point = self.small_or_same(search, values);
                let reason = "the values that Z3 found could not be confirmed on every iteration";
                point.map_or_else(|| Verdict::Unknown(reason.into()), Verdict::Refuted)
            }
        }
    }
}

/// The variables, iteration numbers and counts that `cond` depends on.
fn unknowns_of(terms: &Terms, cond: &Cond) -> BTreeSet<Atom> {
    let mut found = BTreeSet::new();
    for atom in cond.atoms() {
        match atom {
            Atom::Read(_, term) => terms.leaves(term, |leaf| {
                found.insert(match leaf {
                    Leaf::Variable(variable) => Atom::Read(Unsigned, variable),
                    Leaf::Loop(of) => Atom::Iteration(of),
                });
            }),
            _ => _ = found.insert(atom),
        }
    }
    found
}

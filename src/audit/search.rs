//! Looking for runs that break the claims which were not proved.
//!
//! The solver's models and the edge values are only suggestions. A claim is refuted by a replay, or not at all.

use super::facts::{Context, Reach, Role};
use super::formula::{Node, Substitution, Term, Terms};
use super::judge::Docket;
use super::leap::Leaper;
use super::prove::{Failure, Prover};
use super::replay::{Inputs, replay};
use super::solver::{Effort, Theory, Values, bounded};
use super::statement::Statement;
use super::verdict::Counterexample;
use crate::ir::interpret::Interpreter;
use crate::ir::{Op, Value};
use crate::limits::fixed::audit::{LEAPS, LONG_RUN_STEPS, RUN_STEPS, SHORT_LOOP, SMALL_CIRCUIT};
use crate::num::{Int, Sign};
use crate::smt::Answer;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

/// A slice that has the whole way to the claim, in all but large functions.
const WHOLE: Reach = Reach { rounds: 5, integers: 24, facts: 240 };

pub(super) struct Search<'a, 'p, 'f> {
    prover: &'a mut Prover<'p, 'f>,
    interpreter: Interpreter<'f>,
    docket: Docket<'a>,
    tried: BTreeSet<Inputs>,
    /// The terms in the smallest query that Z3 has given up on over bit-vectors. The search's queries have the whole way to
    /// a claim, and so are much alike.
    too_large: usize,
    pub found: BTreeMap<usize, Counterexample>,
    /// Why a run that broke a claim did not count.
    pub doubts: BTreeMap<usize, String>,
}

impl<'a, 'p, 'f> Search<'a, 'p, 'f> {
    pub(super) fn new(
        prover: &'a mut Prover<'p, 'f>,
        watched: impl Iterator<Item = (usize, &'a Statement)>,
    ) -> Self {
        let mut docket = Docket::default();
        watched.for_each(|(index, statement)| docket.add(prover.names, index, statement));
        let interpreter = Interpreter::new(prover.model.function);
        Search {
            prover,
            interpreter,
            docket,
            tried: BTreeSet::new(),
            too_large: usize::MAX,
            found: BTreeMap::new(),
            doubts: BTreeMap::new(),
        }
    }

    fn run(&mut self, inputs: &Inputs, stops: &[u64]) {
        if !self.tried.insert(inputs.clone()) && stops.is_empty() {
            return;
        }
        let names = self.prover.names;
        let mut run = |steps, leaps| {
            let leaper = Leaper::new(names, leaps, stops);
            replay(&self.interpreter, names, &self.docket, inputs, steps, leaper, &mut self.doubts)
        };
        let mut breaches = run(RUN_STEPS, LEAPS);
        let is_better = |index: &usize, new: &Counterexample| {
            self.found.get(index).is_none_or(|old| new.skipped < old.skipped)
        };
        breaches.retain(|index, new| is_better(index, new));
        if breaches.values().any(|breach| (1..u128::from(LONG_RUN_STEPS / 16)).contains(&breach.skipped)) {
            breaches.extend(run(LONG_RUN_STEPS, 0).into_iter().filter(|(index, new)| is_better(index, new)));
        }
        self.found.extend(breaches);
    }

    /// Tries inputs that are small, near the ends of their types, arbitrary, or poison.
    pub(super) fn try_edges(&mut self, runs: usize) {
        let function = self.prover.model.function;
        let values: Vec<Value> = self.prover.model.inputs.iter().map(|input| input.0).collect();
        for run in 0..runs {
            let pick = |value: Value| {
                let dice = rustc_hash::FxBuildHasher.hash_one((run, value.index(), run * run));
                let dice = rustc_hash::FxBuildHasher.hash_one(dice ^ (dice >> 29));
                let may_be_poison =
                    !function.attributes(value).noundef && !matches!(function[value].op, Op::Freeze(_));
                if run % 4 == 3 && (dice >> 4).is_multiple_of(3) && may_be_poison {
                    return Some((value, None));
                }
                let width = function.width(value).filter(|_| !function[value].ty.is_pointer())?;
                let near = Int::from((dice >> 8) % if dice & 8 == 0 { 4 } else { 48 });
                let chosen = match dice % 8 {
                    0..=2 => near,
                    3 => -near - 1,
                    4 => width.greatest(Sign::Signed) - near,
                    5 => width.least(Sign::Signed) + near,
                    _ => Int::from(dice >> 8) << width.bits().saturating_sub(56),
                };
                function.attributes(value).ranges.is_empty().then_some((value, Some(chosen)))
            };
            self.run(&values.iter().copied().filter_map(pick).collect(), &[]);
        }
    }

    /// Asks the solver for inputs that get to where a proof failed, and fail it, until it has spent `enough`.
    pub(super) fn follow(&mut self, index: usize, failure: &Failure, effort: Effort, enough: usize) {
        for (context, goal) in &failure.open {
            let ending = failure.within.and_then(|id| self.prover.model.ending(id));
            let mut foreseen = context.clone();
            foreseen.extra.extend(ending.iter().flat_map(|ending| &ending.facts));
            let roots = self.slice(&foreseen, *goal);
            let wishes = self.wishes(&roots);
            let leaves = ending.map_or(Term::TRUE, |ending| ending.leaves);
            let [defined, short] = wishes;
            let attempts = [&[defined, short, leaves][..], &[defined, leaves], &[short, leaves], &[]];
            for wishes in attempts.into_iter().take(if effort == Effort::Full { 4 } else { 3 }) {
                if self.found.contains_key(&index) || self.prover.solver.spent >= enough {
                    return;
                }
                self.suggest(&[&roots[..], wishes].concat(), effort);
            }
        }
    }

    fn slice(&mut self, context: &Context, goal: Term) -> Vec<Term> {
        let model = &mut self.prover.model;
        let mut seeds = vec![model.terms.not(goal)];
        let above = context
            .spots
            .iter()
            .flat_map(|spot| std::iter::successors(Some(spot.block), |&it| model.cfg.dominator(it)));
        let tests = above.flat_map(|block| model.facts.of(block)).filter(|it| it.role == Role::Condition);
        let tests: Vec<Term> = tests.map(|fact| fact.term).take(WHOLE.facts / 4).collect();
        seeds.extend(tests);
        let mut roots = model.facts.slice(&model.terms, context, &seeds, WHOLE);
        roots.push(seeds[0]);
        roots
    }

    /// That no input is poison, and that every loop is short.
    fn wishes(&mut self, roots: &[Term]) -> [Term; 2] {
        let model = &mut self.prover.model;
        let used: BTreeSet<Term> =
            roots.iter().flat_map(|&root| model.terms.variables(root)).copied().collect();
        let flags = model.inputs.iter().flat_map(|input| model.terms.conjuncts(input.1.defined));
        let flags: Vec<Term> = flags.filter(|flag| used.contains(flag)).collect();
        let most = model.terms.constant(SHORT_LOOP);
        let is_count = |term: &Term| {
            matches!(model.terms.node(*term), Node::Integer(_)) && model.terms.bounds(*term).high.is_none()
        };
        let counts: Vec<Term> = used.iter().copied().filter(is_count).collect();
        let short: Vec<Term> = counts.into_iter().map(|count| model.terms.at_most(count, most)).collect();
        [model.terms.all(flags), model.terms.all(short)]
    }

    fn suggest(&mut self, roots: &[Term], effort: Effort) {
        let Prover { model, solver, .. } = &mut *self.prover;
        let mut values = Values::default();
        let answer = solver.solve(&model.terms, roots, Theory::Nonlinear, effort, Some(&mut values));
        let cone = model.terms.cone(roots, usize::MAX);
        let has_bits = model.terms.has_bits(&cone);
        let size = cone.terms().len();
        if effort == Effort::Full
            && (size <= SMALL_CIRCUIT || size < self.too_large / 2)
            && (matches!(answer, Answer::Unknown(_)) || answer == Answer::Sat && has_bits)
        {
            let counts = cone.terms().iter().filter(|&&term| model.terms.node(term).is_variable());
            let counts = counts.filter(|&&term| model.terms.bounds(term).high.is_none());
            let ceilings: Vec<_> = counts.map(|&count| (count, Int::from(1023))).collect();
            let roots = bounded(model, roots, ceilings);
            let answer = solver.solve(&model.terms, &roots, Theory::Vectors, Effort::Firm, Some(&mut values));
            if matches!(answer, Answer::Unknown(_)) {
                self.too_large = self.too_large.min(size);
            }
        }
        if values.is_empty() {
            return;
        }
        let mut substitution = Substitution::partial();
        for (&term, value) in &values {
            match model.terms.node(term) {
                Node::Integer(_) => substitution.set(term, model.terms.constant(value.clone())),
                Node::Boolean(_) => substitution.set(term, Terms::truth(value.is_one())),
                _ => {}
            }
        }
        let mut inputs = Inputs::new();
        for (value, word) in model.inputs.clone() {
            let word = word.map(|term| substitution.apply(&mut model.terms, term));
            if word.defined == Term::FALSE {
                inputs.insert(value, None);
            } else if let Some(bits) = model.terms.as_constant(word.bits) {
                inputs.insert(value, Some(bits.clone()));
            }
        }
        let stops = model.loops.values().filter_map(|own| values.get(&own.iteration)?.to_u64());
        let stops: Vec<u64> = stops.filter(|&stop| stop > SHORT_LOOP).collect();
        self.run(&inputs, &stops);
        // The solver likes null, through which the rest of the function may not load.
        let function = self.prover.model.function;
        inputs.retain(|&value, bits| !function[value].ty.is_pointer() || *bits != Some(Int::ZERO));
        self.run(&inputs, &[]);
        // Nor does it know that accesses must be aligned and apart.
        inputs.retain(|&value, _| !function[value].ty.is_pointer());
        self.run(&inputs, &[]);
    }
}

//! Putting a goal and a slice of the facts to Z3, in ever more costly forms.
//!
//! Every script has all the models that its formulas have, so `unsat` is a proof. `sat` proves nothing: it is at
//! best a hint for the search.

use super::facts::{Context, Reach};
use super::formula::{Bounds, Cone, Detail, Script, Substitution, Term, Terms};
use super::model::Model;
use crate::limits::fixed::audit::{SHORT_LOOP, SOLVER_DEGREE, SOLVER_PRODUCTS};
use crate::limits::{Limit, Meter};
use crate::num::{Int, Sign, Width};
use crate::smt::{self, Answer, Outcome, Session};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Effort {
    Light,
    Firm,
    Full,
}

const NEAR: Reach = Reach { rounds: 0, integers: 0, facts: 32 };
const WIDER: Reach = Reach { rounds: 2, integers: 6, facts: 48 };
const WIDEST: Reach = Reach { rounds: 4, integers: 12, facts: 160 };

/// The values that a model gives to variables; a truth value is 0 or 1.
pub(super) type Values = FxHashMap<Term, Int>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Theory {
    /// Integers, with products of unknowns left free.
    Linear,
    /// The same without remainders, on which Z3 spends most of its work.
    Coarse,
    Nonlinear,
    Vectors,
}

/// Z3's older arithmetic is the quicker on these queries, and keeps closer to its work limit. The newer one decides
/// some more. Gröbner bases and real algebra, which Z3 also turns to when it gives up, heed no limit.
const ARITHMETICS: [&[(&str, &str)]; 2] = [
    &[("arith.solver", "2"), ("arith.nl.grobner", "false"), ("solver2_unknown", "0")],
    &[("arith.nl.nra", "false"), ("arith.nl.grobner", "false"), ("solver2_unknown", "0")],
];

struct IntegerSession {
    session: Session,
    /// How many integer and Boolean constants it has.
    declared: [usize; 2],
}

pub(super) struct Solver {
    /// With the quick arithmetic, and with the thorough one.
    sessions: [IntegerSession; 2],
    answers: FxHashMap<(Vec<Term>, Theory, Effort), Answer>,
    /// Z3's work limit for a light query.
    work: u32,
    meter: Rc<Meter>,
    /// The work that went into queries which were left undecided, in light queries.
    pub spent: usize,
}

impl Solver {
    pub(super) fn new(meter: Rc<Meter>) -> Solver {
        let work = u32::try_from(meter.get(Limit::AuditWork).saturating_mul(1000)).unwrap_or(u32::MAX);
        let sessions = ARITHMETICS
            .map(|options| IntegerSession { session: Session::with_options(options), declared: [0; 2] });
        Solver { sessions, spent: 0, answers: FxHashMap::default(), work, meter }
    }

    /// Proves the goal, or says why not. `ceiling` is an iteration and a bound on it that the context implies.
    pub(super) fn prove(
        &mut self,
        model: &mut Model<'_>,
        context: &Context,
        goal: Term,
        effort: Effort,
        ceiling: Option<(Term, Int)>,
    ) -> Result<(), String> {
        let knows = |term| model.facts.knows(&model.terms, context, term);
        let open: Vec<Term> = model.terms.conjuncts(goal).into_iter().filter(|&part| !knows(part)).collect();
        if open.is_empty() || knows(Term::FALSE) {
            return Ok(());
        }
        let goal = model.terms.all(open);
        let denial = model.terms.not(goal);
        let mut seeds = vec![denial];
        seeds.extend(ceiling.iter().map(|ceiling| ceiling.0));
        let (mut slices, mut last) = (Vec::new(), Answer::Sat);
        for reach in [NEAR, WIDER, WIDEST].into_iter().take(if effort == Effort::Light { 2 } else { 3 }) {
            let mut roots = model.facts.slice(&model.terms, context, &seeds, reach);
            roots.push(denial);
            let mut given = model.given(context, &roots);
            roots.iter_mut().for_each(|root| *root = given.apply(&mut model.terms, *root));
            last = self.check(&model.terms, &roots, Theory::Linear, effort);
            if effort > Effort::Light && matches!(last, Answer::Unknown(_)) {
                last = Some(self.check(&model.terms, &roots, Theory::Coarse, effort))
                    .filter(|it| *it == Answer::Unsat)
                    .unwrap_or(last);
            }
            if last == Answer::Unsat {
                return Ok(());
            }
            slices.push((roots, last.clone()));
            // More facts seldom help where there are too many already.
            if last != Answer::Sat {
                break;
            }
        }
        slices.dedup();
        if effort > Effort::Light
            && slices.iter().any(|slice| self.by_lemmas(&mut model.terms, &slice.0, effort))
        {
            return Ok(());
        }
        if effort > Effort::Light && slices.iter().any(|slice| self.by_cases(model, &slice.0, effort)) {
            return Ok(());
        }
        let tries = if effort == Effort::Full { 3 } else { usize::from(effort == Effort::Firm) };
        // Z3 counts little of the work of building a circuit. If it gives up on one, that of a wider slice is only larger.
        let mut tries_vectors = true;
        for (roots, linear) in slices.into_iter().take(tries) {
            let cone = model.terms.cone(&roots, size(effort));
            let (has_bits, is_curved) = (model.terms.has_bits(&cone), model.terms.curvature(&cone).1 > 0);
            if is_curved && self.check(&model.terms, &roots, Theory::Nonlinear, effort) == Answer::Unsat {
                return Ok(());
            }
            if tries_vectors && (has_bits || effort == Effort::Full && (is_curved || linear != Answer::Sat)) {
                let roots = bounded(model, &roots, ceiling.clone());
                match self.check(&model.terms, &roots, Theory::Vectors, effort) {
                    Answer::Unsat => return Ok(()),
                    Answer::Unknown(_) => tries_vectors = false,
                    Answer::Sat => {}
                }
            }
        }
        Err(match last {
            Answer::Unknown(reason) => reason,
            _ => "the induction does not go through, and no run was found that breaks the claim".into(),
        })
    }

    /// Whether the roots contradict the linear lemmas about their products.
    fn by_lemmas(&mut self, terms: &mut Terms, roots: &[Term], effort: Effort) -> bool {
        let (lemmas, mut roots) = (terms.lemmas(&terms.cone(roots, size(effort))), roots.to_vec());
        for more in [lemmas.expansions, lemmas.orderings].into_iter().filter(|more| !more.is_empty()) {
            roots.extend(more);
            for theory in [Theory::Coarse, Theory::Linear] {
                match self.check(terms, &roots, theory, effort) {
                    Answer::Unsat => return true,
                    Answer::Unknown(_) if theory == Theory::Coarse => return false,
                    _ => {}
                }
            }
        }
        false
    }

    /// Whether the roots are contradictory in each iteration of a short loop. A number for that makes its products linear.
    fn by_cases(&mut self, model: &mut Model<'_>, roots: &[Term], effort: Effort) -> bool {
        let curvature = |terms: &Terms, roots: &[Term]| terms.curvature(&terms.cone(roots, size(effort))).1;
        let (before, limits) = (curvature(&model.terms, roots), proved_limits(model, roots));
        let short = limits.into_iter().filter_map(|(iteration, most)| {
            Some((iteration, most.to_u64().filter(|&most| most <= SHORT_LOOP && before > 0)?))
        });
        short.rev().any(|(iteration, most)| {
            (0..=most).rev().all(|at| {
                let mut substitution = Substitution::partial();
                substitution.set(iteration, model.terms.constant(at));
                let roots: Vec<Term> =
                    roots.iter().map(|&it| substitution.apply(&mut model.terms, it)).collect();
                curvature(&model.terms, &roots) < before
                    && self.check(&model.terms, &roots, Theory::Linear, Effort::Firm) == Answer::Unsat
            })
        })
    }

    /// Whether the goal follows in one theory from the facts that are nearest to it.
    pub(super) fn follows(
        &mut self,
        model: &mut Model<'_>,
        context: &Context,
        goal: Term,
        theory: Theory,
    ) -> bool {
        let denial = model.terms.not(goal);
        let mut roots = model.facts.slice(&model.terms, context, &[denial], NEAR);
        roots.push(denial);
        let effort = if theory == Theory::Vectors { Effort::Full } else { Effort::Firm };
        goal == Term::TRUE || self.check(&model.terms, &roots, theory, effort) == Answer::Unsat
    }

    fn check(&mut self, terms: &Terms, roots: &[Term], theory: Theory, effort: Effort) -> Answer {
        let key = (roots.to_vec(), theory, effort);
        if let Some(answer) = self.answers.get(&key) {
            return answer.clone();
        }
        let answer = self.solve(terms, roots, theory, effort, None);
        self.answers.insert(key, answer.clone());
        answer
    }

    /// Decides the conjunction of `roots`, and if it can hold fills `values`.
    pub(super) fn solve(
        &mut self,
        terms: &Terms,
        roots: &[Term],
        theory: Theory,
        effort: Effort,
        values: Option<&mut Values>,
    ) -> Answer {
        let (cone, limit) = (
            terms.cone(roots, size(if theory == Theory::Coarse { Effort::Full } else { effort })),
            self.work.saturating_mul(factor(effort).into()),
        );
        let (degree, products) = terms.curvature(&cone);
        let answer = match theory {
            Theory::Nonlinear | Theory::Vectors if degree > SOLVER_DEGREE || products > SOLVER_PRODUCTS => {
                Answer::Unknown("it has too many products of unknowns".into())
            }
            // Z3's units are cheaper there.
            Theory::Vectors => over_vectors(terms, roots, &cone, limit.saturating_mul(3), values),
            _ => {
                let detail = match theory {
                    Theory::Coarse => Detail::Coarse,
                    Theory::Linear => Detail::Linear,
                    _ => Detail::Whole,
                };
                let script = terms.over_integers(roots, &cone, detail);
                let integers = &mut self.sessions[usize::from(effort == Effort::Full)];
                let answer = integers.check(&script, limit, values);
                let work = || integers.session.take_work().div_ceil(factor(effort).into());
                self.meter.note_work(Limit::AuditWork, work, matches!(answer, Answer::Unknown(_)));
                answer
            }
        };
        if matches!(answer, Answer::Unknown(_)) {
            self.spent += usize::from(factor(effort));
        }
        answer
    }
}

impl IntegerSession {
    fn check(&mut self, script: &Script, limit: u32, values: Option<&mut Values>) -> Answer {
        let needs = [(script.integers.len(), "i", "Int"), (script.booleans.len(), "b", "Bool")];
        for (declared, (needed, letter, sort)) in self.declared.iter_mut().zip(needs) {
            for index in *declared..needed {
                self.session.assert_text(&format!("(declare-const {letter}{index} {sort})"));
            }
            *declared = needed.max(*declared);
        }
        self.session.push();
        self.session.assert_text(&script.text);
        let answer = self.session.check(limit);
        if let Some(values) = values {
            values.extend(
                constants(script).filter_map(|(term, name)| Some((term, self.session.value(&name)?))),
            );
        }
        self.session.pop();
        answer
    }
}

/// The work of a query, in light ones.
fn factor(effort: Effort) -> u8 {
    match effort {
        Effort::Light => 1,
        Effort::Firm => 3,
        Effort::Full => 10,
    }
}

/// How many terms of a query are spelled out.
fn size(effort: Effort) -> usize {
    match effort {
        Effort::Light => 300,
        Effort::Firm => 1000,
        Effort::Full => 6000,
    }
}

fn constants(script: &Script) -> impl Iterator<Item = (Term, String)> + '_ {
    let named = |letter| move |(index, &term)| (term, format!("{letter}{index}"));
    script
        .integers
        .iter()
        .enumerate()
        .map(named('i'))
        .chain(script.booleans.iter().enumerate().map(named('b')))
}

fn over_vectors(
    terms: &Terms,
    roots: &[Term],
    cone: &Cone,
    limit: u32,
    values: Option<&mut Values>,
) -> Answer {
    let script = terms.over_vectors(roots, cone);
    let (wanted, names): (Vec<Term>, Vec<String>) = constants(&script).filter(|_| values.is_some()).unzip();
    match smt::solve(&script.text, limit, &names) {
        Outcome::Unsat => Answer::Unsat,
        Outcome::Unknown(reason) => Answer::Unknown(reason),
        Outcome::Sat(found) => {
            // One bit more than a truth value needs keeps it positive.
            let read = |(term, bits): (Term, Int)| {
                (term, Width::of(terms.vector_bits(term).unwrap_or(2)).read(Sign::Signed, &bits))
            };
            values
                .into_iter()
                .for_each(|values| values.extend(wanted.iter().copied().zip(found.clone()).map(read)));
            Answer::Sat
        }
    }
}

/// The formulas with a finite variable for each iteration that has a proved limit, or the given one. Bit-vectors
/// need that.
pub(super) fn bounded(
    model: &mut Model<'_>,
    roots: &[Term],
    ceilings: impl IntoIterator<Item = (Term, Int)>,
) -> Vec<Term> {
    let mut substitution = Substitution::partial();
    for (iteration, most) in proved_limits(model, roots).into_iter().chain(ceilings) {
        substitution.set(iteration, model.terms.integer(Bounds::new(0, most.max(Int::ZERO)), 0));
    }
    roots.iter().map(|&root| substitution.apply(&mut model.terms, root)).collect()
}

/// Each iteration in the formulas that is proved never to pass some number, with that number.
fn proved_limits(model: &Model<'_>, roots: &[Term]) -> Vec<(Term, Int)> {
    let limit = |id| {
        let own = &model.loops[&id];
        let least = own.limits.iter().filter_map(|&limit| model.terms.bounds(limit).high.clone()).min()?;
        let is_used = roots.iter().any(|&root| model.terms.variables(root).contains(&own.iteration));
        is_used.then_some((own.iteration, least))
    };
    model.cfg.loops().filter_map(limit).collect()
}

//! Solves one test, by its form: a conjunction, a disjunction, an inequality or an equation.

use crate::analysis::evolution::{Comparison, Test};
use crate::expr::Op;
use crate::logic::{Atom, Cond, Context, Poly, Prover};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};
use crate::term::{Args, Leaf, LoopKey, Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    /// The test ends the loop in this iteration.
    At(Term),
    /// The test never ends the loop if this `i1` is true, and else does so at once.
    Unless(Term),
}

#[derive(Clone, Debug)]
pub(crate) struct Solved {
    pub count: Count,
    pub assumptions: Vec<Cond>,
}

/// Why a test must fail in the end. Both are false unless it is the loop's only way out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ending {
    /// To pass it for ever is undefined behaviour.
    pub is_finite: bool,
    /// Each iteration that passes it leads to the next, so a counter that it reads overflows its flags in the end.
    pub is_uninterrupted: bool,
}

pub(super) struct Solver<'a> {
    pub prover: &'a mut Prover,
    pub of: LoopKey,
    pub entry: Context,
    pub latch: Context,
    pub ending: Ending,
    /// What was proved to hold at the start of every iteration.
    pub lemmas: Vec<Cond>,
    /// How often the test has been split into cases or restated.
    pub depth: u32,
}

impl Count {
    pub(crate) fn term(self) -> Option<Term> {
        match self {
            Count::At(term) => Some(term),
            Count::Unless(_) => None,
        }
    }
}

impl Solved {
    pub(super) fn at(count: Term, assumptions: Vec<Cond>) -> Solved {
        Solved { count: Count::At(count), assumptions }
    }

    pub(super) fn never(terms: &mut Terms) -> Solved {
        Solved { count: Count::Unless(terms.truth(true)), assumptions: Vec::new() }
    }

    pub(super) fn is_never(&self, terms: &Terms) -> bool {
        self.is_exact()
            && matches!(self.count, Count::Unless(stays) if terms.value(stays).is_some_and(Int::is_one))
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.assumptions.is_empty()
    }

    pub(crate) fn exact(&self) -> Option<Term> {
        self.count.term().filter(|_| self.is_exact())
    }

    /// The first answer, unless it is missing or needs assumptions that the second does not.
    pub(super) fn better(first: Option<Solved>, second: impl FnOnce() -> Option<Solved>) -> Option<Solved> {
        match first {
            Some(first) if first.is_exact() => Some(first),
            Some(first) => second().filter(Solved::is_exact).or(Some(first)),
            None => second(),
        }
    }

    /// The count of tests that run one after another. A later count may be poison if an earlier one is zero.
    pub(super) fn sequence(prover: &mut Prover, context: Context, mut parts: Vec<Solved>) -> Option<Solved> {
        if parts.len() <= 1 {
            return parts.pop();
        }
        let terms = &mut prover.terms;
        let widest = parts.iter().filter_map(|part| Some(terms.width(part.count.term()?))).max();
        let width = widest.unwrap_or(Width::I1);
        let widen = |part: &Solved| match part.count {
            Count::At(count) => terms.cast(Unsigned, count, width),
            Count::Unless(stays) => terms.cast(Signed, stays, width),
        };
        let counts: Args = parts.iter().map(widen).collect();
        // A count that is never zero shields nothing.
        let shields = |&count: &Term| {
            !prover.proves(context, &Cond::positive(&Poly::read(&prover.terms, Unsigned, count)))
        };
        let is_plain = counts.len() == 2 && !counts[..1].iter().any(shields);
        let least =
            prover.terms.apply(if is_plain { Op::Min(Unsigned) } else { Op::UMinSeq }, width, &counts);
        let least = prover.simplify(context, least);
        let assumptions = parts.into_iter().flat_map(|part| part.assumptions).collect();
        Some(Solved {
            count: if widest.is_some() { Count::At(least) } else { Count::Unless(least) },
            assumptions,
        })
    }
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        prover: &'a mut Prover,
        of: LoopKey,
        entry: Context,
        latch: Context,
        ending: Ending,
    ) -> Solver<'a> {
        Solver { prover, of, entry, latch, ending, lemmas: Vec::new(), depth: 0 }
    }

    /// The count of a test that the loop stays on, given the facts where it runs.
    pub(super) fn solve(&mut self, context: Context, stay: &Test) -> Option<Solved> {
        let mut solved = self.test(context, stay)?;
        let (Count::At(term) | Count::Unless(term)) = &mut solved.count;
        *term = self.prover.shielded(self.entry, *term);
        let is_known = self.prover.terms.is_invariant(*term, self.of);
        is_known.then(|| self.unless_ended_at_once(context, stay, &solved).unwrap_or(solved))
    }

    /// A test that fails in the first iteration has the count 0, whatever the assumptions say of later ones.
    fn unless_ended_at_once(&mut self, context: Context, stay: &Test, solved: &Solved) -> Option<Solved> {
        let (mut count, of) = (solved.count.term().filter(|_| !solved.is_exact())?, self.of);
        let zero = self.prover.terms.constant(Width::I1, 0);
        let stays = stay.cond().map(&mut |poly| {
            let poly = poly.substitute(|atom| (atom == Atom::Iteration(of)).then(|| Poly::number(0)));
            self.prover.map_terms(&poly, |prover, term| prover.terms.at_iteration(term, of, zero))
        });
        let (first, assumed) = (self.first(context), Cond::All(solved.assumptions.clone()));
        let ended = self.prover.facts.add(first, stays.negated());
        if stays.atoms().iter().any(|atom| !atom.is_invariant(&self.prover.terms, of))
            || self.prover.excludes(first, &stays.negated())
            || self.prover.patiently(|prover| prover.proves(ended, &assumed))
        {
            return None;
        }
        let is_zero = Cond::Zero(Poly::read(&self.prover.terms, Unsigned, count));
        if !self.prover.patiently(|prover| prover.proves(ended, &is_zero)) {
            let test = self.prover.test_term(first, &stays)?;
            let test = self.prover.shielded(self.entry, test);
            count = self.prover.terms.only_if(test, count);
        }
        let weaken = |cond: &Cond| Cond::Any(vec![cond.clone(), stays.negated()]);
        Some(Solved::at(count, solved.assumptions.iter().map(weaken).collect()))
    }

    pub(super) fn test(&mut self, context: Context, stay: &Test) -> Option<Solved> {
        match stay {
            Test::One(Comparison { cond, defined, width, .. }) => {
                let context = self.prover.facts.add_all(context, defined);
                self.comparison(context, cond, *width)
            }
            Test::All(parts) => self.among_others(|solver| {
                let (mut reached, mut solved) = (context, Vec::new());
                for part in parts {
                    solved.push(solver.test(reached, part)?);
                    reached = solver.prover.facts.add(reached, part.when(true));
                }
                Solved::sequence(solver.prover, solver.entry, solved)
            }),
            Test::Any(parts) => self.either(context, stay, parts),
        }
    }

    /// Runs `work` on a test that is not the only way out.
    pub(super) fn among_others<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let ending = std::mem::take(&mut self.ending);
        let result = work(self);
        self.ending = ending;
        result
    }

    /// An equation's gap must be zero if it is zero modulo 2^`width`.
    pub(super) fn comparison(&mut self, context: Context, stay: &Cond, width: Width) -> Option<Solved> {
        let direct = match stay {
            _ if stay.atoms().iter().all(|atom| atom.is_invariant(&self.prover.terms, self.of)) => {
                return self.unchanging(context, stay, width, self.ending.is_finite);
            }
            Cond::AtLeastZero(gap) => {
                Solved::better(self.inequality(context, gap, width), || self.constant_inequality(gap, width))
            }
            _ if self.reads_unknowns(stay) => None,
            Cond::NonZero(gap) => self.until_equal(context, gap, width),
            Cond::Zero(gap) => self.while_equal(context, gap, width),
            Cond::All(_) | Cond::Any(_) => None,
        };
        Solved::better(direct, || self.piecewise(context, stay, width))
    }

    /// Whether `cond` depends on more than the iteration number and what is known before the loop.
    pub(super) fn reads_unknowns(&self, cond: &Cond) -> bool {
        let (terms, mut found) = (&self.prover.terms, false);
        for term in cond.atoms().into_iter().filter_map(|atom| atom.term()) {
            terms.leaves(term, |leaf| {
                found |= matches!(leaf, Leaf::Variable(part) if !terms.is_invariant(part, self.of))
            });
        }
        found
    }

    /// For a test that never fails once it has passed. With `must_fail`, it fails at once.
    pub(super) fn unchanging(
        &mut self,
        context: Context,
        stay: &Cond,
        width: Width,
        must_fail: bool,
    ) -> Option<Solved> {
        let first = self.first(context);
        if must_fail || self.prover.excludes(first, stay) {
            return Some(Solved::at(self.prover.terms.constant(width, 0), Vec::new()));
        }
        Some(Solved { count: Count::Unless(self.prover.test_term(first, stay)?), assumptions: Vec::new() })
    }

    /// The facts at the test in the first iteration. They hold if the test ever runs, which is when its count matters.
    pub(super) fn first(&mut self, context: Context) -> Context {
        self.prover.facts.add(context, Cond::Zero(Poly::iteration(self.of)))
    }

    /// Adds `cond` to `assumed` and to the context, unless it follows from that.
    pub(super) fn require(&mut self, context: &mut Context, cond: Cond, assumed: &mut Vec<Cond>) {
        for part in cond.conjuncts() {
            if !self.prover.proves(*context, &part) {
                *context = self.prover.facts.add(*context, part.clone());
                assumed.push(part);
            }
        }
    }
}

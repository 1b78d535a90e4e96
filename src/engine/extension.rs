//! How one extension may be widened, and whether its kind matters.
//!
//! `ext {a,+,b}` is `{ext a,+,ext' b}` on all iterations up to `n` exactly if the true integer `a + b*i`, with `b` read as
//! `ext'` reads it, is in the range of `ext` at `i = n`: the first value past that range is too near to wrap back into it.

use super::decide::{Decider, Verdict};
use crate::expr::{Assumption, Expr, Point};
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Sign, Width};
use crate::rewrite::Rewriter;
use crate::term::{Args, Head, LoopKey, Names, Term, Terms};
use std::fmt;

/// For which inputs a widening is right on every iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Soundness {
    /// For all that the facts allow.
    Sound,
    /// For those that meet its [assumptions](Choice::assumptions). If every iteration uses the extension, for no others.
    Conditional,
    /// For none.
    Unsound,
    /// It was not proved, and no exact condition was found.
    Unknown,
}

impl fmt::Display for Soundness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Soundness::Sound => "sound",
            Soundness::Conditional => "conditional",
            Soundness::Unsound => "unsound",
            Soundness::Unknown => "unknown",
        })
    }
}

/// One way to extend the step of a recurrence.
#[derive(Clone, Debug)]
pub struct Choice {
    step: Sign,
    widened: Expr,
    stride: Option<Expr>,
    verdict: Soundness,
    assumptions: Vec<Assumption>,
    counterexample: Option<Point>,
}

impl Choice {
    /// How the step is read: signed for `sext`, unsigned for `zext`.
    pub fn step(&self) -> Sign {
        self.step
    }

    /// The whole expression with this choice made.
    pub fn widened(&self) -> &Expr {
        &self.widened
    }

    /// How much [`widened`](Choice::widened) grows in one iteration of the loop, if it is a recurrence of that loop.
    pub fn stride(&self) -> Option<&Expr> {
        self.stride.as_ref()
    }

    /// For which inputs the wide recurrence equals the extension.
    pub fn verdict(&self) -> Soundness {
        self.verdict
    }

    /// The weakest assumptions, if it is [conditional](Soundness::Conditional). They are known before the loop.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.assumptions
    }

    /// Values at which the two differ, confirmed by the evaluator.
    pub fn counterexample(&self) -> Option<&Point> {
        self.counterexample.as_ref()
    }
}

/// One `zext` or `sext`, and what could stand in its place.
#[derive(Clone, Debug)]
pub struct Extension {
    pub(super) expr: Expr,
    choices: Vec<Choice>,
    interchangeable: Verdict,
    high_bits_matter: bool,
}

impl Extension {
    /// The extension itself.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// The step sign-extended, then zero-extended. Empty if what is extended is no recurrence.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// Whether `zext` and `sext` give the same value here.
    pub fn interchangeable(&self) -> &Verdict {
        &self.interchangeable
    }

    /// False if the added bits are certain not to reach the result, as when it is only truncated.
    pub fn high_bits_matter(&self) -> bool {
        self.high_bits_matter
    }
}

/// `narrow`, extended by `sign` to a greater `width`.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub sign: Sign,
    pub narrow: Term,
    pub width: Width,
    pub high_bits_matter: bool,
    /// Whether every iteration up to the loop's count comes here, so that its last one is certain to be used.
    pub is_always_reached: bool,
}

/// Gives the whole expression, with another term in the place of the extension.
pub(crate) type Plug<'a> = &'a mut dyn FnMut(&mut Terms, Term) -> Term;

impl<N: Names> Decider<'_, N> {
    /// Checks one extension. Its loop needs a count, if only an unstated one.
    pub(crate) fn extension(&mut self, site: Site, plug: Plug<'_>) -> Extension {
        let site = Site { narrow: self.simplified(site.narrow), ..site };
        let choices = match *self.prover.terms.head(site.narrow) {
            Head::AddRec(of) => {
                let (signed, terms) = (self.choice(site, of, Signed, plug), &self.prover.terms);
                let is_small =
                    |&step: &Term| terms.read(Signed, step).is_some_and(|step| !step.is_negative());
                let unsigned = match terms.args(site.narrow)[1..].iter().all(is_small) {
                    true => Choice { step: Unsigned, ..signed.clone() },
                    false => self.choice(site, of, Unsigned, plug),
                };
                vec![signed, unsigned]
            }
            _ => Vec::new(),
        };
        let agree = Cond::AtLeastZero(Poly::read(&self.prover.terms, Signed, site.narrow));
        let extension = self.prover.terms.cast(site.sign, site.narrow, site.width);
        Extension {
            expr: self.exporter.expr(&self.prover.terms, extension),
            choices,
            interchangeable: self.decide(&agree, &agree, false),
            high_bits_matter: site.high_bits_matter,
        }
    }

    fn simplified(&mut self, term: Term) -> Term {
        Rewriter::new(self.prover, self.context).simplify(term)
    }

    fn choice(&mut self, site: Site, of: LoopKey, step: Sign, plug: Plug<'_>) -> Choice {
        let terms = &mut self.prover.terms;
        let narrow = Args::from_slice(terms.args(site.narrow));
        let signs = std::iter::once(site.sign).chain(std::iter::repeat(step));
        let args: Args =
            narrow.iter().zip(signs).map(|(&arg, sign)| terms.cast(sign, arg, site.width)).collect();
        let wide = terms.addrec(of, &args);
        let same =
            Cond::equal(&Poly::read(terms, site.sign, site.narrow), &Poly::read(terms, site.sign, wide));
        let fits = (narrow.len() == 2).then(|| {
            let distance = Poly::read(terms, step, narrow[1]).times(&Poly::iteration(of));
            Cond::fits(
                &(&Poly::read(terms, site.sign, narrow[0]) + &distance),
                terms.width(narrow[0]),
                site.sign,
            )
        });
        let whole = plug(terms, wide);
        let widened = self.simplified(whole);
        let ends = fits.as_ref().and_then(|fits| self.prover.before_loops(self.context, fits, Some(of)));
        let ends = ends.map(|ends| self.prover.least(self.context, ends));
        let decided = match &ends {
            Some(ends) if ends.is_empty() => Verdict::Proved,
            _ => self.decide(&same, fits.as_ref().unwrap_or(&same), true),
        };
        let is_possible = |ends: &Vec<Cond>| !self.prover.excludes(self.context, &Cond::All(ends.clone()));
        let (is_exact, ends) = (site.is_always_reached && ends.is_some(), ends.filter(is_possible));
        let (verdict, assumptions) = match (&decided, ends) {
            (Verdict::Proved, _) => (Soundness::Sound, Vec::new()),
            (_, Some(ends)) => (Soundness::Conditional, ends),
            _ if is_exact || decided.counterexample().is_some_and(is_only_run) => {
                (Soundness::Unsound, Vec::new())
            }
            _ => (Soundness::Unknown, Vec::new()),
        };
        let stride = stride(&mut self.prover.terms, widened, of);
        let (terms, exporter) = (&self.prover.terms, &mut *self.exporter);
        Choice {
            step,
            widened: exporter.expr(terms, widened),
            stride: stride.map(|stride| exporter.expr(terms, stride)),
            verdict,
            assumptions: assumptions
                .iter()
                .map(|cond| Assumption::new(cond.export(terms, exporter)))
                .collect(),
            counterexample: decided.counterexample().cloned(),
        }
    }
}

/// Whether nothing but the iterations was left to choose, so that every run passes through the point.
fn is_only_run(point: &Point) -> bool {
    point.values().next().is_none() && point.counts().next().is_none()
}

/// The step of `term` in the loop, where the steps of inner loops do not depend on it.
fn stride(terms: &mut Terms, term: Term, of: LoopKey) -> Option<Term> {
    let (&Head::AddRec(own), args) = (terms.head(term), Args::from_slice(terms.args(term))) else {
        return None;
    };
    match own == of {
        true => Some(terms.addrec(of, &args[1..])),
        false if args[1..].iter().all(|&step| terms.is_invariant(step, of)) => stride(terms, args[0], of),
        false => None,
    }
}

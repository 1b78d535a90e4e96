//! Reads wrapping values as straight lines in the iteration number, and proves by induction that they do not wrap.

use super::solver::Solver;
use crate::logic::{Atom, Cond, Context, Poly, Prover};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign};
use crate::term::{Head, LoopKey, Term};

/// A polynomial whose wrapping values are replaced by lines. It is the same wherever all the duties are met.
pub(super) struct Tracked {
    pub poly: Poly,
    /// Each value, inner ones first, and its line.
    pub lines: Vec<(Atom, Poly)>,
    /// Each is at least zero while its line is in range.
    pub duties: Vec<Poly>,
}

impl Solver<'_> {
    /// Steps that are not constant are read so that `poly` falls. With `is_forced`, constant ones are too.
    pub(super) fn track(&mut self, poly: &Poly, is_forced: bool) -> Tracked {
        let mut tracked = Tracked { poly: Poly::number(0), lines: Vec::new(), duties: Vec::new() };
        tracked.poly = self.straighten(poly, false, is_forced, &mut tracked);
        tracked
    }

    fn straighten(&mut self, poly: &Poly, rises: bool, is_forced: bool, tracked: &mut Tracked) -> Poly {
        poly.substitute(|atom| {
            let (terms, Atom::Read(sign, term)) = (&self.prover.terms, atom) else { return None };
            if terms.recurs_in(term) != Some(self.of) {
                return None;
            }
            let factor = &poly.terms.iter().find(|entry| entry.0.contains(&atom))?.1;
            let rises = rises != factor.is_negative();
            let line = match (terms.head(term), terms.args(term)) {
                (Head::AddRec(_), &[start, step]) => {
                    let start = Poly::read(terms, sign, start);
                    &start + &self.slope(sign, step, rises, is_forced).times(&Poly::iteration(self.of))
                }
                _ => {
                    let opened = Some(Poly::unwrapped(terms, sign, term))
                        .filter(|opened| opened.atoms().all(|part| part.term() != Some(term)))?;
                    self.straighten(&opened, rises, is_forced, tracked)
                }
            };
            let terms = &self.prover.terms;
            let is_straight = line
                .atoms()
                .all(|atom| atom == Atom::Iteration(self.of) || atom.is_invariant(terms, self.of));
            is_straight.then(|| {
                for end in Cond::fits(&line, terms.width(term), sign).conjuncts() {
                    if let (false, Cond::AtLeastZero(duty)) = (end.by_ranges(terms) == Some(true), end) {
                        tracked.duties.push(duty);
                    }
                }
                tracked.lines.push((atom, line.clone()));
                line
            })
        })
    }

    /// A number that equals `step` modulo 2^w.
    fn slope(&mut self, sign: Sign, step: Term, rises: bool, is_forced: bool) -> Poly {
        let terms = &mut self.prover.terms;
        let (back, is_constant) = (terms.scale(-1, step), terms.value(step).is_some());
        let is_half = terms.value(step).is_some() && back == step;
        match sign {
            _ if is_constant && !is_forced && !is_half => Poly::read(terms, Signed, step),
            Signed if !is_constant && terms.cost(step) <= terms.cost(back) => Poly::read(terms, Signed, step),
            Signed if !is_constant => -&Poly::read(terms, Signed, back),
            _ if rises => Poly::read(terms, Unsigned, step),
            _ => -&Poly::read(terms, Unsigned, back),
        }
    }

    /// The duties that cannot be shown to be met whenever the test runs, given an invariant `hypothesis`.
    pub(super) fn open_duties(
        &mut self,
        context: Context,
        tracked: &Tracked,
        hypothesis: Option<&Cond>,
    ) -> Vec<Poly> {
        let [context, entry, latch] =
            [context, self.entry, self.latch].map(|context| self.prover.facts.add_all(context, hypothesis));
        let holds = |duty: &Poly| Cond::AtLeastZero(duty.clone());
        let mut open = tracked.duties.clone();
        if open.is_empty() {
            return open;
        }
        let on_line = tracked.lines.iter().map(|(atom, line)| Cond::equal(&Poly::atom(*atom), line));
        let on_line: Vec<Cond> = on_line.filter(Cond::is_nonlinear).collect();
        let latch_on_line = self.prover.facts.add_all(latch, &on_line);
        if self.prover.is_inductive(
            self.of,
            entry,
            latch_on_line,
            &open.iter().map(holds).collect::<Vec<_>>(),
        ) {
            self.lemmas.extend(open.iter().map(holds).filter(|_| hypothesis.is_none()));
            return Vec::new();
        }
        let (count, mut latch) = (open.len(), latch);
        open.retain(|duty| {
            let is_met = self.prover.proves(context, &holds(duty))
                || count > 1 && self.prover.is_inductive(self.of, entry, latch, &[holds(duty)]);
            if is_met {
                latch = self.prover.facts.add(latch, holds(duty));
            }
            !is_met
        });
        open
    }
}

impl Prover {
    /// Whether `conds` hold on entry, and hold in the next iteration if they do at the latch. They depend on the
    /// iteration number and on invariants alone.
    pub(crate) fn is_inductive(
        &mut self,
        of: LoopKey,
        entry: Context,
        latch: Context,
        conds: &[Cond],
    ) -> bool {
        let at = |number: &Poly| {
            let put_in = &mut |poly: &Poly| {
                poly.substitute(|atom| (atom == Atom::Iteration(of)).then(|| number.clone()))
            };
            Cond::All(conds.iter().map(|cond| cond.map(put_in)).collect())
        };
        self.proves(entry, &at(&Poly::number(0))) && {
            let latch = self.facts.add_all(latch, conds);
            self.proves(latch, &at(&Poly::iteration(of).offset(Int::ONE)))
        }
    }
}

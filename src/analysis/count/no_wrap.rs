//! Reads wrapping values as straight lines in the iteration number, and proves by induction that they do not wrap.

use super::solver::Solver;
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign;
use crate::num::Sign::{Signed, Unsigned};
use crate::term::{Head, Term};

/// `start - fall * i`, where both are known before the loop.
pub(super) struct Line {
    pub start: Poly,
    pub fall: Poly,
}

pub(super) struct Linearized {
    pub gap: Poly,
    /// The gap with lines for its wrapping values. It is the same wherever all the obligations are met.
    pub poly: Poly,
    /// Each value, inner ones first, and its line.
    pub lines: Vec<(Atom, Poly)>,
    /// Each is at least zero while its line is in range.
    pub obligations: Vec<Poly>,
}

impl Solver<'_> {
    pub(super) fn line(&self, poly: &Poly) -> Option<Line> {
        let (start, slope) = poly.split(Atom::Iteration(self.of))?;
        let is_known = |poly: &Poly| poly.is_invariant(&self.prover.terms, self.of);
        (is_known(&start) && is_known(&slope)).then(|| Line { start, fall: -&slope })
    }

    /// Steps that are not constant are read so that `gap` falls. With `is_forced`, constant ones are too.
    pub(super) fn linearize(&mut self, gap: Poly, is_forced: bool) -> Linearized {
        let mut linear =
            Linearized { gap: gap.clone(), poly: gap, lines: Vec::new(), obligations: Vec::new() };
        linear.poly = self.straighten(&linear.poly.clone(), false, is_forced, &mut linear);
        linear
    }

    fn straighten(&mut self, poly: &Poly, rises: bool, is_forced: bool, linear: &mut Linearized) -> Poly {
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
                    self.straighten(&opened, rises, is_forced, linear)
                }
            };
            let terms = &self.prover.terms;
            let is_straight = line
                .atoms()
                .all(|atom| atom == Atom::Iteration(self.of) || atom.is_invariant(terms, self.of));
            is_straight.then(|| {
                for end in Cond::fits(&line, terms.width(term), sign).conjuncts() {
                    if let (false, Cond::AtLeastZero(obligation)) = (end.by_ranges(terms) == Some(true), end)
                    {
                        linear.obligations.push(obligation);
                    }
                }
                linear.lines.push((atom, line.clone()));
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

    /// The obligations that cannot be shown to be met whenever the test runs, given an invariant `hypothesis`.
    pub(super) fn open_obligations(
        &mut self,
        context: Context,
        linear: &Linearized,
        hypothesis: Option<&Cond>,
    ) -> Vec<Poly> {
        let [context, entry, latch] =
            [context, self.entry, self.latch].map(|context| self.prover.facts.add_all(context, hypothesis));
        let holds = |obligation: &Poly| Cond::AtLeastZero(obligation.clone());
        let mut open = linear.obligations.clone();
        if open.is_empty() {
            return open;
        }
        let on_line = linear.lines.iter().map(|(atom, line)| Cond::equal(&Poly::atom(*atom), line));
        let on_line: Vec<Cond> = on_line.filter(Cond::is_nonlinear).collect();
        let latch_on_line = self.prover.facts.add_all(latch, &on_line);
        if self.prover.is_inductive(
            self.of,
            entry,
            latch_on_line,
            &open.iter().map(holds).collect::<Vec<_>>(),
        ) {
            self.invariants.extend(open.iter().map(holds).filter(|_| hypothesis.is_none()));
            return Vec::new();
        }
        let (count, mut latch) = (open.len(), latch);
        open.retain(|obligation| {
            let is_met = self.prover.proves(context, &holds(obligation))
                || count > 1 && self.prover.is_inductive(self.of, entry, latch, &[holds(obligation)]);
            if is_met {
                latch = self.prover.facts.add(latch, holds(obligation));
            }
            !is_met
        });
        open
    }
}

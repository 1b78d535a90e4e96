//! Turns a condition inside a loop into conditions on what is known before it, and keeps sets of those small.

use super::{Atom, Cond, Context, Leaves, Method, Poly, Prover};
use crate::expr::Op;
use crate::limits::fixed::algebra::{CONDITIONS_PER_BATCH, MOST_CONDITIONS};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign};
use crate::term::{Head, Leaf, LoopKey, Term};
use rustc_hash::{FxHashMap, FxHashSet};

impl Prover {
    /// Conditions that together make `cond` hold on every iteration, at this place, of `outermost` and the loops inside
    /// it, or of all loops. They are known before those loops. Those that the facts prove are left out.
    pub(crate) fn before_loops(
        &mut self,
        context: Context,
        cond: &Cond,
        outermost: Option<LoopKey>,
    ) -> Option<Vec<Cond>> {
        self.without_iterations(context, cond, outermost, |prover, cond| prover.proves(context, cond)).filter(
            |conds| {
                self.late.is_empty() || !conds.iter().flat_map(Cond::atoms).any(|atom| self.is_late(atom))
            },
        )
    }

    fn is_late(&self, atom: Atom) -> bool {
        let mut found = self.late.contains(&atom);
        atom.leaves(&self.terms, |leaf| {
            found |= matches!(leaf, Leaf::Variable(variable) if self.late.contains(&Atom::Read(Unsigned, variable)));
        });
        found
    }

    /// `cond` in terms of the loops' counts, whether or not the facts prove that.
    pub(crate) fn in_counts(&mut self, context: Context, cond: &Cond) -> Option<Vec<Cond>> {
        self.without_iterations(context, cond, None, |prover, cond| {
            cond.loops(&prover.terms).is_empty() && cond.by_ranges(&prover.terms) == Some(true)
        })
    }

    /// Like [`Prover::prove`]. A product with an iteration number is often easier to bound at the loop's two ends.
    pub(crate) fn prove_from_ends(&mut self, context: Context, goal: &Cond) -> Option<Method> {
        let is_hard = goal.is_nonlinear() && !goal.loops(&self.terms).is_empty();
        let ends = is_hard.then(|| self.in_counts(context, goal)).flatten();
        ends.and_then(|ends| self.prove(context, &Cond::All(ends))).or_else(|| self.prove(context, goal))
    }

    fn without_iterations(
        &mut self,
        context: Context,
        cond: &Cond,
        outermost: Option<LoopKey>,
        is_needless: impl Fn(&mut Prover, &Cond) -> bool,
    ) -> Option<Vec<Cond>> {
        let (mut work, mut done) = (cond.clone().conjuncts(), Vec::new());
        work.reverse();
        for _ in 0..MOST_CONDITIONS {
            let Some(cond) = work.pop() else { return Some(done) };
            let innermost = cond.atoms().iter().filter_map(|atom| atom.recurs_in(&self.terms)).max();
            match (innermost.filter(|&of| Some(of) >= outermost), cond) {
                (_, cond) if is_needless(self, &cond) => {}
                (Some(of), Cond::AtLeastZero(poly)) => work.extend(self.at_both_ends(context, &poly, of)?),
                (Some(_), _) => return None,
                (None, cond) => {
                    let is_known =
                        |atom: &Atom| outermost.is_none_or(|of| atom.is_invariant(&self.terms, of));
                    done.push(cond.atoms().iter().all(is_known).then_some(cond)?);
                }
            }
        }
        None
    }

    /// What is linear in the iteration number is least at one end. The loop's own recurrences are assumed not to wrap.
    pub(super) fn at_both_ends(&mut self, context: Context, poly: &Poly, of: LoopKey) -> Option<Vec<Cond>> {
        let terms = &self.terms;
        let recurrence = poly.atoms().find_map(|atom| match atom {
            Atom::Read(sign, term) if *terms.head(term) == Head::AddRec(of) => Some((atom, sign, term)),
            _ => None,
        });
        if let Some((atom, sign, term)) = recurrence.filter(|found| terms.args(found.2).len() == 2) {
            let (mut parts, ideal) = self.as_line(context, sign, term, of);
            parts.push(Cond::AtLeastZero(poly.substitute(|other| (other == atom).then(|| ideal.clone()))));
            return Some(parts);
        }
        let (first, slope) = poly.split(Atom::Iteration(of))?;
        if !first.is_invariant(terms, of) || !slope.is_invariant(terms, of) {
            return None;
        }
        let count = self.facts.count_in(context, of)?.clone();
        let stops_short = self.proves(context, &Cond::below(&Poly::iteration(of), &count));
        let last = &first + &slope.times(&count.offset(-Int::from(stops_short)));
        Some(match slope.as_number() {
            Some(slope) => vec![Cond::AtLeastZero(if slope.is_negative() { last } else { first })],
            None => vec![Cond::AtLeastZero(last), Cond::AtLeastZero(first)],
        })
    }

    /// The conditions under which an affine recurrence does not wrap, and the line that it then follows.
    pub(super) fn as_line(
        &mut self,
        context: Context,
        sign: Sign,
        term: Term,
        of: LoopKey,
    ) -> (Vec<Cond>, Poly) {
        let (width, [start, step]) =
            (self.terms.width(term), [0, 1].map(|index| self.terms.args(term)[index]));
        let (start, step) = (Poly::read(&self.terms, sign, start), self.stride(context, sign, step));
        let line = &start + &step.times(&Poly::iteration(of));
        (Cond::fits(&line, width, sign).conjuncts(), line)
    }

    /// A number that equals `step` modulo 2^w, for a recurrence that is read by `sign`. Any would be sound. An unsigned
    /// one is taken to climb by a plain value, as a row does by its width, and to fall by one that is negated.
    fn stride(&mut self, context: Context, sign: Sign, step: Term) -> Poly {
        let (back, terms) = (self.terms.scale(-1, step), &self.terms);
        let (signed, mut has_sign) =
            (Poly::read(terms, Signed, step), sign == Signed || terms.value(step).is_some());
        terms.walk(step, |part| has_sign |= terms.op(part) == Some(Op::Extend(Signed)));
        match terms.cost(back) < terms.cost(step) {
            _ if has_sign || self.proves(context, &Cond::positive(&-&signed)) => signed,
            true => -&Poly::read(&self.terms, Unsigned, back),
            false => Poly::read(&self.terms, Unsigned, step),
        }
    }

    /// The same conditions under the facts, as a person would put them: sums that cannot wrap are opened, a bound on a
    /// maximum is one on each operand, and none follows from the rest. Of two equivalent ones, that with the larger left
    /// side stays.
    pub(crate) fn minimise(&mut self, context: Context, conds: Vec<Cond>) -> Vec<Cond> {
        let (mut work, mut kept) = (Cond::All(conds).conjuncts(), Vec::new());
        let mut seen = FxHashSet::default();
        work.reverse();
        while let Some(cond) = work.pop() {
            let cond = cond.map(&mut |poly| poly.substitute(|atom| self.opened(context, atom)));
            match self.over_operands(&cond).filter(|_| work.len() + kept.len() < MOST_CONDITIONS) {
                Some(parts) => work.extend(parts),
                None => kept.extend(seen.insert(cond.clone()).then_some(cond)),
            }
        }
        Prover::merge_neighbours(&mut kept);
        // What is left of several batches may fit into fewer. The rounds go on while they halve the set.
        loop {
            let before = kept.len();
            kept =
                self.batches(kept).into_iter().flat_map(|batch| self.independent(context, batch)).collect();
            if before <= CONDITIONS_PER_BATCH || 2 * kept.len() > before {
                return kept;
            }
        }
    }

    /// `p >= 0` and `p != 0` are `p > 0`, and `p >= 0` and `p <= 0` are `p == 0`.
    fn merge_neighbours(conds: &mut Vec<Cond>) {
        let mut left: FxHashSet<Cond> = conds.iter().cloned().collect();
        let mut merged = FxHashMap::default();
        for cond in conds.iter() {
            let Cond::AtLeastZero(gap) = cond else { continue };
            let pairs = [
                (Cond::NonZero(gap.clone()), Cond::positive(gap)),
                (Cond::NonZero(-gap), Cond::positive(gap)),
                (Cond::AtLeastZero(-gap), Cond::Zero(gap.clone())),
            ];
            let is_free = left.contains(cond);
            if let Some((other, both)) =
                pairs.into_iter().find(|(other, _)| is_free && other != cond && left.contains(other))
            {
                left.remove(&other);
                left.remove(cond);
                merged.insert(cond.clone(), both);
            }
        }
        *conds =
            conds.drain(..).filter_map(|cond| merged.remove(&cond).or_else(|| left.take(&cond))).collect();
    }

    /// Groups that are small enough for each member to be compared with the rest. Conditions on the same rare value
    /// stay together, so the cost is linear, and little that is redundant survives.
    pub(crate) fn batches(&self, conds: Vec<Cond>) -> Vec<Vec<Cond>> {
        if conds.len() <= CONDITIONS_PER_BATCH {
            return vec![conds];
        }
        let leaves: Vec<Leaves> = conds.iter().map(|cond| Leaves::of(&self.terms, cond)).collect();
        let mut uses: FxHashMap<Term, usize> = FxHashMap::default();
        leaves
            .iter()
            .flat_map(Leaves::variables)
            .for_each(|variable| *uses.entry(variable).or_default() += 1);
        let rarest =
            leaves.iter().map(|own| own.variables().min_by_key(|variable| (uses[variable], *variable)));
        let mut keyed: Vec<(Option<Term>, Cond)> = rarest.zip(conds).collect();
        keyed.sort_by_key(|entry| entry.0);
        let mut batches = vec![Vec::new()];
        for group in keyed.chunk_by(|a, b| a.0 == b.0).flat_map(|group| group.chunks(CONDITIONS_PER_BATCH)) {
            let conds = group.iter().map(|entry| entry.1.clone());
            match batches.last_mut().filter(|last| last.len() + group.len() <= CONDITIONS_PER_BATCH) {
                Some(last) => last.extend(conds),
                None => batches.push(conds.collect()),
            }
        }
        batches
    }

    /// Without those that follow from the rest.
    fn independent(&mut self, context: Context, mut kept: Vec<Cond>) -> Vec<Cond> {
        let slack = |cond: &Cond| match cond {
            Cond::AtLeastZero(poly) => Some(-&poly.constant),
            _ => None,
        };
        let mut order = kept.clone();
        order.sort_by_key(slack);
        for cond in order {
            let others = kept.iter().filter(|&other| *other != cond);
            if self.proves_given(context, others, &cond) {
                kept.retain(|other| *other != cond);
            }
        }
        kept
    }

    /// A sum or multiple as one of true integers, if it cannot wrap.
    fn opened(&mut self, context: Context, atom: Atom) -> Option<Poly> {
        let Atom::Read(sign, term) = atom else { return None };
        if !matches!(self.terms.op(term), Some(Op::Add | Op::Mul | Op::Extend(_))) {
            return None;
        }
        [sign, sign.other()].into_iter().find_map(|parts| {
            let ideal = Poly::unwrapped(&self.terms, parts, term);
            let fits = Cond::fits(&ideal, self.terms.width(term), sign);
            (ideal != Poly::atom(atom) && self.proves(context, &fits)).then_some(ideal)
        })
    }

    /// `max(a, b) <= x` is `a <= x` and `b <= x`, and likewise for a minimum on the right.
    fn over_operands(&self, cond: &Cond) -> Option<Vec<Cond>> {
        let Cond::AtLeastZero(poly) = cond else { return None };
        let terms = &self.terms;
        let agrees =
            |read: Sign, own: Sign, term: Term| read == own || !terms.range(Signed, term).lo.is_negative();
        poly.terms.iter().find_map(|(atoms, factor)| {
            let [atom @ Atom::Read(read, term)] = atoms[..] else { return None };
            let own = match terms.op(term)? {
                Op::Max(own) if factor.is_negative() && agrees(read, own, term) => own,
                Op::Min(own) if factor.is_positive() && agrees(read, own, term) => own,
                _ => return None,
            };
            let (rest, slope) = poly.split(atom)?;
            slope.as_number()?;
            let each =
                terms.args(term).iter().map(|&arg| &rest + &Poly::read(terms, own, arg).scaled(factor));
            Some(each.map(Cond::AtLeastZero).collect())
        })
    }
}

//! Concrete values that show a condition to be possible, so that no solver is asked to rule it out.
//!
//! Most conditions that the rules try are false. Every variable and iteration number has a fixed value in each of 64
//! trials, and a condition is known by the set of trials that meet it. A mistake here can lose a proof, never make one.

use super::{Atom, Cond, Poly};
use crate::expr::Op;
use crate::limits::fixed::algebra::MOST_DEFINITIONS;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign};
use crate::term::{Head, Leaf, LoopKey, Term, Terms};
use fastrand::Rng;
use rustc_hash::FxHashMap;
use std::array;
use std::rc::Rc;

/// One bit for each trial.
pub(crate) type Trials = u64;
const TRIALS: usize = Trials::BITS as usize;
/// A value in each trial, as unsigned.
type Values = [u64; TRIALS];

#[derive(Default)]
pub(crate) struct Witnesses {
    /// None for a term that has a part of over 64 bits, or a recurrence above the second degree.
    terms: FxHashMap<Term, Option<Rc<Values>>>,
    iterations: FxHashMap<LoopKey, Rc<Values>>,
    /// The keys of those two, in the order of drawing.
    drawn: (Vec<Term>, Vec<LoopKey>),
    /// What a variable equals or a loop's count is, and how many definitions in a row that leads through.
    definitions: Rc<FxHashMap<Leaf, (Term, u32)>>,
    /// Each number gives other trials.
    draw: u32,
}

fn all_ones(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

fn read(sign: Sign, bits: u32, value: u64) -> i128 {
    match sign {
        Unsigned => value.into(),
        Signed => ((value << (64 - bits)) as i64 >> (64 - bits)).into(),
    }
}

fn those(mut holds: impl FnMut(usize) -> bool) -> Trials {
    (0..TRIALS).fold(0, |trials, trial| trials | Trials::from(holds(trial)) << trial)
}

/// Small positive numbers meet most guards, so half of the trials have few others. The rest mix in extreme ones.
fn draw(rng: &mut Rng, trial: usize, bits: u32) -> u64 {
    let small = rng.u64(..) >> (63 - rng.u32(..[2, 3, 4, 6, 9, 12, 16, 20][trial % 8]));
    let half = 1_u64 << (bits - 1);
    match rng.usize(..12) {
        choice if choice >= [0, 1, 4, 8][trial / 16] => small + u64::from(rng.u8(..8) > 0),
        0 | 4 => !small,
        1 | 5 => (half - 1).wrapping_sub(small),
        2 => half.wrapping_add(small),
        _ => rng.u64(..) >> (64 - bits + rng.u32(..bits.div_ceil(2))),
    }
}

impl Witnesses {
    /// Makes a variable equal `term`, or a loop's iteration number stay within it and often reach it. Random values
    /// would do neither.
    pub(super) fn define(&mut self, terms: &Terms, leaf: Leaf, term: Term) {
        let mut depth = 1;
        terms.leaves(term, |other| depth = depth.max(self.definitions.get(&other).map_or(0, |it| it.1 + 1)));
        if depth <= MOST_DEFINITIONS {
            Rc::make_mut(&mut self.definitions).insert(leaf, (term, depth));
        }
    }

    pub(super) fn checkpoint(&self) -> [usize; 2] {
        [self.drawn.0.len(), self.drawn.1.len()]
    }

    pub(super) fn forget_since(&mut self, [terms, loops]: [usize; 2]) {
        self.drawn.0.drain(terms..).for_each(|term| _ = self.terms.remove(&term));
        self.drawn.1.drain(loops..).for_each(|of| _ = self.iterations.remove(&of));
    }

    /// The values of `unknowns` in each trial of another draw that meets `cond`.
    pub(super) fn solutions(
        &self,
        terms: &Terms,
        cond: &Cond,
        unknowns: &[Atom],
        draw: u32,
    ) -> Vec<Vec<Int>> {
        let mut other = Witnesses { definitions: self.definitions.clone(), draw, ..Witnesses::default() };
        let trials = other.meeting(terms, cond);
        let columns = unknowns.iter().map(|&atom| Some(other.column(terms, atom)?.2));
        let Some(columns) = columns.collect::<Option<Vec<_>>>() else { return Vec::new() };
        let met = (0..TRIALS).filter(|trial| trials >> trial & 1 == 1);
        met.map(|trial| columns.iter().map(|column| column[trial].into()).collect()).collect()
    }

    /// Trials that meet `cond`. Those that cannot be worked out are left out.
    pub(super) fn meeting(&mut self, terms: &Terms, cond: &Cond) -> Trials {
        match cond {
            Cond::AtLeastZero(poly) => self.where_value(terms, poly, |value| value >= 0).unwrap_or(0),
            Cond::Zero(poly) => self.where_value(terms, poly, |value| value == 0).unwrap_or(0),
            Cond::NonZero(poly) => self.where_value(terms, poly, |value| value != 0).unwrap_or(0),
            Cond::All(parts) => parts.iter().fold(Trials::MAX, |all, part| all & self.meeting(terms, part)),
            Cond::Any(parts) => parts.iter().fold(0, |any, part| any | self.meeting(terms, part)),
        }
    }

    /// The trials in which the iteration number is within the loop's constant bound.
    pub(super) fn within_bound(&mut self, terms: &Terms, of: LoopKey) -> Trials {
        let Some(last) = terms.nest.last_iteration(of).and_then(|last| last.to_u64()) else {
            return Trials::MAX;
        };
        let numbers = self.iteration(terms, of);
        those(|trial| numbers[trial] <= last)
    }

    fn where_value(&mut self, terms: &Terms, poly: &Poly, test: impl Fn(i128) -> bool) -> Option<Trials> {
        let (mut sums, mut overflowed) = ([poly.constant.to_i128()?; TRIALS], 0);
        // Such a sum is far from overflowing, and nearly all are such.
        let is_modest = poly.constant.bit_len() < 100
            && poly.terms.iter().all(|(atoms, factor)| atoms.len() == 1 && factor.bit_len() < 32);
        for (atoms, factor) in &poly.terms {
            let factor = factor.to_i128()?;
            if is_modest {
                let (sign, bits, values) = self.column(terms, atoms[0])?;
                sums.iter_mut()
                    .zip(&*values)
                    .for_each(|(sum, &value)| *sum += factor * read(sign, bits, value));
                continue;
            }
            let mut products = [factor; TRIALS];
            for &atom in atoms {
                let (sign, bits, values) = self.column(terms, atom)?;
                overflowed |= those(|trial| {
                    let is_small = products[trial].unsigned_abs() >> 62 == 0;
                    let value = read(sign, bits, values[trial]);
                    let overflows = !is_small && products[trial].checked_mul(value).is_none();
                    products[trial] = products[trial].wrapping_mul(value);
                    overflows
                });
            }
            overflowed |= those(|trial| {
                let (sum, overflows) = sums[trial].overflowing_add(products[trial]);
                sums[trial] = sum;
                overflows
            });
        }
        Some(those(|trial| test(sums[trial])) & !overflowed)
    }

    /// How the atom is read, its width, and its bits in each trial.
    fn column(&mut self, terms: &Terms, atom: Atom) -> Option<(Sign, u32, Rc<Values>)> {
        Some(match atom {
            Atom::Read(sign, term) => (sign, terms.width(term).bits(), self.values(terms, term)?),
            // A loop with no stated count may end at any iteration.
            Atom::Iteration(of) | Atom::Count(of) => (Unsigned, 64, self.iteration(terms, of)),
        })
    }

    fn iteration(&mut self, terms: &Terms, of: LoopKey) -> Rc<Values> {
        if let Some(known) = self.iterations.get(&of) {
            return known.clone();
        }
        let counts = self.defined(terms, Leaf::Loop(of));
        let last = terms.nest.last_iteration(of).and_then(|last| last.to_u64()).unwrap_or(u64::MAX);
        let mut rng = Rng::with_seed(!u64::from(of.0) ^ u64::from(self.draw) << 40);
        let numbers = Rc::new(array::from_fn(|trial| {
            let last = counts.map_or(last, |counts| counts[trial].min(last));
            last.min(match rng.usize(..8) {
                choice if counts.is_some() && choice < [1, 2, 4, 5][trial / 16] => last,
                choice if choice < [0, 0, 1, 3][trial / 16] => rng.u64(..) >> rng.u32(..58),
                0..4 => 0,
                _ => rng.u64(..[2, 4, 16][trial % 3]),
            })
        }));
        self.drawn.1.push(of);
        self.iterations.entry(of).or_insert(numbers).clone()
    }

    fn defined(&mut self, terms: &Terms, leaf: Leaf) -> Option<Values> {
        self.values(terms, self.definitions.get(&leaf)?.0).map(|values| *values)
    }

    pub(super) fn values(&mut self, terms: &Terms, term: Term) -> Option<Rc<Values>> {
        if let Some(known) = self.terms.get(&term) {
            return known.clone();
        }
        let bits = terms.width(term).bits();
        let values = (bits <= 64).then(|| self.work_out(terms, term, bits)).flatten();
        let values = values.map(|values| Rc::new(values.map(|value| value & all_ones(bits))));
        self.drawn.0.push(term);
        self.terms.insert(term, values.clone());
        values
    }

    /// The bits above the term's width are left as they fall.
    fn work_out(&mut self, terms: &Terms, term: Term, bits: u32) -> Option<Values> {
        let (first, rest) = match (terms.head(term), terms.args(term)) {
            (Head::Constant(value), _) => return Some([value.to_u64()?; TRIALS]),
            (_, []) => return self.variable(terms, term, bits),
            (_, [first, rest @ ..]) => (*first, rest),
        };
        let (inner, mut all) = (terms.width(first).bits(), *self.values(terms, first)?);
        if let (Some(Op::Select), &[yes, no]) = (terms.op(term), rest) {
            let arms = [self.values(terms, no)?, self.values(terms, yes)?];
            return Some(array::from_fn(|trial| arms[all[trial] as usize][trial]));
        }
        let mut each = |change: &dyn Fn(u64) -> u64| all = all.map(change);
        match terms.op(term) {
            Some(Op::Extend(sign)) => each(&|value| read(sign, inner, value) as u64),
            Some(Op::Ctlz) => each(&|value| (value.leading_zeros() + bits - 64).into()),
            Some(Op::Cttz) => each(&|value| value.trailing_zeros().min(bits).into()),
            Some(Op::Ctpop) => each(&|value| value.count_ones().into()),
            _ => {}
        }
        for (index, &operand) in rest.iter().enumerate() {
            let next = self.values(terms, operand)?;
            let below = |sign, a, b| read(sign, inner, a) < read(sign, inner, b);
            all = match (terms.head(term), index) {
                (&Head::AddRec(of), 0 | 1) => {
                    let numbers = self.iteration(terms, of);
                    let pairs = |i: u64| (u128::from(i) * u128::from(i.saturating_sub(1)) / 2) as u64;
                    let weights = if index == 0 { *numbers } else { numbers.map(pairs) };
                    zip(&all, &zip(&weights, &next, u64::wrapping_mul), u64::wrapping_add)
                }
                (&Head::Apply(op), _) => match op {
                    Op::Add => zip(&all, &next, u64::wrapping_add),
                    Op::Mul => zip(&all, &next, u64::wrapping_mul),
                    Op::UDiv => zip(&all, &next, |a, b| a.checked_div(b).unwrap_or(u64::MAX)),
                    Op::UMinSeq | Op::And => zip(&all, &next, u64::min),
                    Op::Rem(Unsigned) => zip(&all, &next, |a, b| a.checked_rem(b).unwrap_or(a)),
                    Op::BitAnd => zip(&all, &next, |a, b| a & b),
                    Op::BitOr => zip(&all, &next, |a, b| a | b),
                    Op::BitXor => zip(&all, &next, |a, b| a ^ b),
                    Op::Shl => zip(&all, &next, |a, b| if b < 64 { a << b } else { 0 }),
                    Op::Shr(sign) => zip(&all, &next, |a, b| (read(sign, inner, a) >> b.min(64)) as u64),
                    _ if op.is_division() => zip(&all, &next, |a, b| signed_division(op, inner, a, b)),
                    Op::Or => zip(&all, &next, u64::max),
                    Op::Min(sign) => zip(&all, &next, |a, b| if below(sign, a, b) { a } else { b }),
                    Op::Max(sign) => zip(&all, &next, |a, b| if below(sign, a, b) { b } else { a }),
                    Op::Compare(Predicate::Eq) => zip(&all, &next, |a, b| (a == b).into()),
                    Op::Compare(Predicate::Ne) => zip(&all, &next, |a, b| (a != b).into()),
                    Op::Compare(Predicate::Lt(sign)) => zip(&all, &next, |a, b| below(sign, a, b).into()),
                    Op::Compare(Predicate::Le(sign)) => zip(&all, &next, |a, b| (!below(sign, b, a)).into()),
                    _ => return None,
                },
                _ => return None,
            };
        }
        Some(all)
    }

    /// Values within the variable's ranges, and with its alignment.
    fn variable(&mut self, terms: &Terms, variable: Term, bits: u32) -> Option<Values> {
        if let Some(values) = self.defined(terms, Leaf::Variable(variable)) {
            return Some(values);
        }
        let Head::Variable(key) = terms.head(variable) else { return None };
        let ends = |sign| {
            let range = terms.range(sign, variable);
            Some((sign, range.lo.to_i128()?, range.hi.to_i128()?))
        };
        let ranges = [ends(Unsigned)?, ends(Signed)?];
        let (_, lo, hi) = ranges.into_iter().min_by_key(|(_, lo, hi)| hi - lo)?;
        let is_inside =
            |value: &u64| ranges.iter().all(|&(sign, lo, hi)| (lo..=hi).contains(&read(sign, bits, *value)));
        let (mut rng, zeros) = (
            Rng::with_seed(u64::from(key.index) | u64::from(key.copy > 0) << 32 | u64::from(self.draw) << 40),
            terms.zeros(variable).min(63),
        );
        let values = array::from_fn(|trial| {
            let drawn = draw(&mut rng, trial, bits) << zeros & all_ones(bits);
            let moved =
                || (lo + ((i128::from(drawn) % (hi - lo + 1)) >> zeros << zeros)) as u64 & all_ones(bits);
            Some(drawn).filter(is_inside).or_else(|| Some(moved()).filter(is_inside)).unwrap_or(lo as u64)
        });
        Some(values)
    }
}

fn signed_division(op: Op, bits: u32, dividend: u64, divisor: u64) -> u64 {
    let [a, b] = [dividend, divisor].map(|side| read(Signed, bits, side) as i64);
    let floors = op.quotient() == Some(Op::FloorDiv);
    let quotient = match b {
        0 if a < 0 && !floors => 1,
        0 => -1,
        _ => a.wrapping_div(b) - i64::from(floors && (a < 0) != (b < 0) && a.wrapping_rem(b) != 0),
    };
    if op.quotient() == Some(op) { quotient as u64 } else { a.wrapping_sub(b.wrapping_mul(quotient)) as u64 }
}

#[inline]
fn zip(left: &Values, right: &Values, operation: impl Fn(u64, u64) -> u64) -> Values {
    array::from_fn(|trial| operation(left[trial], right[trial]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::sample::World;

    #[test]
    fn values_follow_the_evaluator_and_stay_in_range() {
        let mut checked = 0;
        for seed in 0..300 {
            let (mut world, mut witnesses) = (World::new(seed), Witnesses::default());
            let width = world.width();
            let (term, terms) = (world.sample(width, 3, 2).term, &world.prover.terms);
            terms.walk(term, |part| {
                let Some(values) = witnesses.values(terms, part) else { return };
                let (args, width) = (terms.args(part), terms.width(part));
                for (trial, value) in values.map(Int::from).into_iter().enumerate() {
                    for sign in Sign::BOTH {
                        let (range, value) = (terms.range(sign, part), width.read(sign, &value));
                        assert!((range.lo..=range.hi).contains(&value), "seed {seed}");
                    }
                    if let Some(op) = terms.op(part) {
                        let each =
                            args.iter().map(|&arg| witnesses.values(terms, arg).unwrap()[trial].into());
                        let meant = op.evaluate(terms.width(args[0]), width, &each.collect::<Vec<_>>());
                        assert_eq!(value, meant, "seed {seed}");
                        checked += 1;
                    }
                }
            });
        }
        assert!(checked > 10_000);
    }
}

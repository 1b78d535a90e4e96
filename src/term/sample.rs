//! Seeded terms for tests, each with what it was meant to be at a fixed set of points.
//!
//! That meaning comes from the evaluator's operators on the operands' meanings, so no fold has a part in it.

use super::{Head, LoopKey, Nest, Term, Terms, VariableInfo, VariableKey};
use crate::expr::Op;
use crate::limits::{Limits, Meter};
use crate::logic::{Atom, Cond, Poly, Prover};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Predicate, Ranges, Sign, Width};
use fastrand::Rng;
use rustc_hash::FxHashMap;

pub(crate) const POINTS: usize = 96;
/// The second is inside the first.
pub(crate) const LOOPS: [LoopKey; 2] = [LoopKey(0), LoopKey(1)];
const WIDTHS: [[u32; 3]; 6] = [[1, 2, 3], [2, 3, 4], [2, 3, 5], [3, 4, 8], [8, 32, 64], [63, 128, 130]];

/// An unsigned value at each point, and whether it is poison there.
pub(crate) type Column = Vec<(Int, bool)>;

#[derive(Clone)]
pub(crate) struct Sample {
    pub term: Term,
    pub meant: Column,
}

pub(crate) struct World {
    pub prover: Prover,
    pub random: Rng,
    pub widths: [Width; 3],
    /// Each loop's iteration number at each point.
    iterations: [Vec<Int>; 2],
    variables: Vec<Sample>,
    columns: FxHashMap<Term, Column>,
}

impl World {
    /// Each loop has a constant count, a variable for its count, or no bound.
    pub(crate) fn new(seed: u64) -> World {
        let mut random = Rng::with_seed(seed);
        let widths = WIDTHS[random.usize(..WIDTHS.len())].map(Width::of);
        let terms = Terms::new(Nest::new(&[None, Some(LOOPS[0])]));
        let prover = Prover::new(terms, Meter::new(&Limits::default(), false).into(), false);
        let (iterations, variables, columns) = Default::default();
        let mut world = World { prover, random, widths, iterations, variables, columns };
        for of in LOOPS {
            let width = world.width();
            let count = match world.random.u8(..3) {
                0 => Some(world.constant(width)),
                1 => Some(world.variable(width)),
                _ => None,
            };
            let iterations = (0..POINTS).map(|point| {
                let number = world.number(Width::of(width.bits() + 2));
                count.as_ref().map_or(number.clone(), |count| number.min(count.meant[point].0.clone()))
            });
            world.iterations[of.index()] = iterations.collect();
            if let Some(count) = count {
                let terms = &mut world.prover.terms;
                terms.nest.bound(of, terms.range(Unsigned, count.term).hi);
                let count = Poly::read(terms, Unsigned, count.term);
                world.prover.set_count(of, count);
            }
        }
        world
    }

    pub(crate) fn width(&mut self) -> Width {
        self.widths[self.random.usize(..3)]
    }

    pub(crate) fn sign(&mut self) -> Sign {
        Sign::BOTH[self.random.usize(..2)]
    }

    /// Most are near zero or near a power of two.
    fn number(&mut self, width: Width) -> Int {
        let near = Int::from(self.random.i32(-2..=2));
        width.wrap(&match self.random.u8(..6) {
            0 | 1 => near.abs(),
            2 => near,
            3 => width.least(Signed) + near,
            4 => Int::pow2(self.random.u32(..width.bits())) + near,
            _ => Int::from(self.random.u128(..)),
        })
    }

    pub(crate) fn constant(&mut self, width: Width) -> Sample {
        let value = self.number(width);
        Sample { term: self.prover.terms.constant(width, value.clone()), meant: vec![(value, false); POINTS] }
    }

    /// One of a few for each width. Some have zero bits or a declared range, and some may be poison.
    fn variable(&mut self, width: Width) -> Sample {
        let mut known = self.variables.iter().filter(|known| self.prover.terms.width(known.term) == width);
        if let Some(known) = known.nth(self.random.usize(..2)) {
            return known.clone();
        }
        let (zeros, may_be_poison) = (self.random.u32(..6).saturating_sub(3), self.random.bool());
        let (sign, is_declared) = (self.sign(), self.random.u8(..3) == 0);
        let next = |world: &mut World| width.read(sign, &(world.number(width) << zeros));
        let mut ends = [next(self), next(self)];
        ends.sort_unstable();
        let [lo, hi] = if is_declared { ends } else { [width.least(sign), width.greatest(sign)] };
        let meant = (0..POINTS).map(|_| {
            (width.wrap(&next(self).clamp(lo.clone(), hi.clone())), may_be_poison && self.random.u8(..4) == 0)
        });
        let (meant, key) = (meant.collect(), VariableKey::new(self.variables.len() as u32));
        let term =
            self.prover.terms.variable(key, width, || VariableInfo { home: None, may_be_poison, zeros });
        self.prover.terms.restrict(term, &Ranges::modulo(width, &Interval::new(lo, hi)), 0);
        self.variables.push(Sample { term, meant });
        self.variables[key.index as usize].clone()
    }

    /// A term with recurrences of only the first `loops` loops.
    pub(crate) fn sample(&mut self, width: Width, depth: u32, loops: usize) -> Sample {
        let (sign, other) = (self.sign(), self.width());
        let below = depth.saturating_sub(self.random.u32(1..=2));
        let several = |world: &mut World, width, count, loops| -> Vec<Sample> {
            (0..count).map(|_| world.sample(width, below, loops)).collect()
        };
        let (op, inner) = match self.random.u8(..if depth == 0 { 3 } else { 25 }) {
            0 => return self.constant(width),
            1 | 2 => return self.variable(width),
            3..=6 if loops > 0 => {
                let (of, count) = (self.random.usize(..loops), self.random.usize(..=4).max(2));
                let operands = several(self, width, count, of);
                return self.addrec(LOOPS[of], &operands);
            }
            3..=8 => (Op::Add, width),
            9..=11 => (Op::Mul, width),
            12 => (Op::UDiv, width),
            13 => (Op::Min(sign), width),
            14 => (Op::Max(sign), width),
            15 => (Op::UMinSeq, width),
            16 => ([Op::Ctlz, Op::Cttz, Op::Ctpop][self.random.usize(..3)], width),
            17 => {
                let (test, arms) = (self.sample(Width::I1, depth, loops), several(self, width, 2, loops));
                return self.select(&test, &arms[0], &arms[1]);
            }
            18 if width == Width::I1 => ([Op::And, Op::Or][sign as usize], width),
            19 | 20 if width == Width::I1 => {
                let all =
                    [Predicate::Lt, Predicate::Le, Predicate::Gt, Predicate::Ge].map(|order| order(sign));
                let all = [&all[..], &[Predicate::Eq, Predicate::Ne]].concat();
                (Op::Compare(all[self.random.usize(..all.len())]), other)
            }
            22 => ([Op::SDiv, Op::Rem(sign), Op::FloorDiv, Op::FloorMod][self.random.usize(..4)], width),
            23 => {
                ([Op::BitAnd, Op::BitOr, Op::BitXor, Op::Shl, Op::Shr(sign)][self.random.usize(..5)], width)
            }
            24 => {
                let mut args = several(self, width, 2, loops);
                args.insert(0, self.sample(Width::I1, below, loops));
                return self.apply(Op::Select, width, &args);
            }
            _ => (if other <= width { Op::Extend(sign) } else { Op::Trunc }, other),
        };
        let count = op.arity().unwrap_or(self.random.usize(..=3).max(2));
        let args = several(self, inner, count, loops);
        self.apply(op, width, &args)
    }

    pub(crate) fn apply(&mut self, op: Op, width: Width, args: &[Sample]) -> Sample {
        let (terms, columns): (Vec<Term>, Vec<Column>) =
            args.iter().map(|arg| (arg.term, arg.meant.clone())).unzip();
        let meant = self.meaning(&Head::Apply(op), [self.prover.terms.width(terms[0]), width], &columns);
        Sample { term: self.prover.terms.apply(op, width, &terms), meant }
    }

    pub(crate) fn addrec(&mut self, of: LoopKey, args: &[Sample]) -> Sample {
        let (terms, columns): (Vec<Term>, Vec<Column>) =
            args.iter().map(|arg| (arg.term, arg.meant.clone())).unzip();
        let meant = self.meaning(&Head::AddRec(of), [self.prover.terms.width(terms[0]); 2], &columns);
        Sample { term: self.prover.terms.addrec(of, &terms), meant }
    }

    fn select(&mut self, test: &Sample, yes: &Sample, no: &Sample) -> Sample {
        let meant = test.meant.iter().enumerate().map(|(point, (truth, is_poison))| {
            let chosen = &(if truth.is_one() { yes } else { no }).meant[point];
            (chosen.0.clone(), chosen.1 || *is_poison)
        });
        Sample { term: self.prover.terms.select(test.term, yes.term, no.term), meant: meant.collect() }
    }

    fn meaning(&self, head: &Head, [from, to]: [Width; 2], args: &[Column]) -> Column {
        let at = |point: usize| {
            let values: Vec<Int> = args.iter().map(|arg| arg[point].0.clone()).collect();
            let shield = values.iter().position(Int::is_zero).filter(|_| *head == Head::Apply(Op::UMinSeq));
            let is_poison =
                args.iter().take(shield.map_or(args.len(), |zero| zero + 1)).any(|arg| arg[point].1);
            match head {
                Head::Constant(value) => (value.clone(), false),
                Head::Variable(key) => self.variables[key.index as usize].meant[point].clone(),
                Head::Apply(op) => (op.evaluate(from, to, &values), is_poison),
                Head::AddRec(of) => {
                    (closed_form(&values, &self.iterations[of.index()][point], to), is_poison)
                }
            }
        };
        (0..POINTS).map(at).collect()
    }

    /// What `term` is at each point.
    pub(crate) fn column(&mut self, term: Term) -> Column {
        if !self.columns.contains_key(&term) {
            let terms = &self.prover.terms;
            let (head, operands) = (terms.head(term).clone(), terms.args(term).to_vec());
            let widths = [*operands.first().unwrap_or(&term), term].map(|part| terms.width(part));
            let args: Vec<Column> = operands.iter().map(|&arg| self.column(arg)).collect();
            self.columns.insert(term, self.meaning(&head, widths, &args));
        }
        self.columns[&term].clone()
    }

    pub(crate) fn values(&mut self, poly: &Poly) -> Vec<Int> {
        let mut sums = vec![poly.constant.clone(); POINTS];
        for (atoms, factor) in &poly.terms {
            let mut products = vec![factor.clone(); POINTS];
            for &atom in atoms {
                let values = match atom {
                    Atom::Read(sign, term) => {
                        let width = self.prover.terms.width(term);
                        self.column(term).iter().map(|entry| width.read(sign, &entry.0)).collect()
                    }
                    // A loop with no stated count may end at any iteration.
                    Atom::Iteration(of) | Atom::Count(of) => self.iterations[of.index()].clone(),
                };
                products = products.iter().zip(&values).map(|(a, b)| a * b).collect();
            }
            sums = sums.iter().zip(&products).map(|(a, b)| a + b).collect();
        }
        sums
    }

    /// The points at which `cond` holds.
    pub(crate) fn points(&mut self, cond: &Cond) -> Vec<usize> {
        let (sum, test): (_, fn(&Int) -> bool) = match cond {
            Cond::AtLeastZero(sum) => (sum, |value| !value.is_negative()),
            Cond::Zero(sum) => (sum, Int::is_zero),
            Cond::NonZero(sum) => (sum, |value| !value.is_zero()),
            Cond::All(parts) | Cond::Any(parts) => {
                let each: Vec<Vec<usize>> = parts.iter().map(|part| self.points(part)).collect();
                let needed = if matches!(cond, Cond::All(_)) { parts.len() } else { 1 };
                let count = |point: &usize| each.iter().filter(|points| points.contains(point)).count();
                return (0..POINTS).filter(|point| count(point) >= needed).collect();
            }
        };
        let values = self.values(sum);
        (0..POINTS).filter(|&point| test(&values[point])).collect()
    }

    /// A condition on a few small terms.
    pub(crate) fn condition(&mut self) -> Cond {
        let test = self.sample(Width::I1, 1, 2).term;
        let (width, sign) = (self.width(), self.sign());
        let [left, right] = [1, 0].map(|depth| self.sample(width, depth, 2).term);
        let terms = &self.prover.terms;
        let [left, right] = [left, right].map(|side| Poly::read(terms, sign, side));
        match self.random.u8(..6) {
            0 => Cond::of_test(terms, test, self.random.bool()),
            1 => Cond::equal(&left, &right),
            2 | 3 => Cond::below(&left, &right),
            _ => Cond::at_most(&right, &left),
        }
    }

    /// Panics unless `term` has the values in `meant` at `points`, and is poison only where that is.
    pub(crate) fn assert_refines(&mut self, term: Term, meant: &Column, points: &[usize], what: &str) {
        let column = self.column(term);
        for &point in points {
            let (found, meant) = (&column[point], &meant[point]);
            let is_right = found.0 == meant.0 && (meant.1 || !found.1);
            assert!(is_right, "{what}: {} is {found:?} for {meant:?} at point {point}", self.show(term));
        }
    }

    pub(crate) fn show(&self, term: Term) -> String {
        let terms = &self.prover.terms;
        let args: String = terms.args(term).iter().map(|&arg| format!(" {}", self.show(arg))).collect();
        format!("({:?}:{}{args})", terms.head(term), terms.width(term))
    }
}

/// `Σ operands[k] * C(iteration, k)` modulo 2^w.
pub(crate) fn closed_form(operands: &[Int], iteration: &Int, width: Width) -> Int {
    let parts = operands.iter().enumerate().map(|(k, operand)| operand * &iteration.choose(k));
    width.wrap(&parts.fold(Int::ZERO, |sum, part| sum + part))
}

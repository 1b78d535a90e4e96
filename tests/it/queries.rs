//! What the tests of the engine share: queries from text, seeded queries, and every point at which they have a value.

use crate::arbitrary::{Arbitrary, width};
use fastrand::Rng;
use scev::Sign::{Signed, Unsigned};
use scev::{
    Assumption, Condition, Engine, Expr, Int, Kind, Loop, Op, Parsed, Point, Quantity, Text, Variable, Width,
};

/// An engine that knows `given`: types (`n:i8`), counts (`L=n`) and facts.
pub fn read(given: &[&str], subjects: &[Text<'_>]) -> (Engine, Parsed) {
    let mut texts = subjects.to_vec();
    texts.extend(given.iter().map(|text| match text.split_once('=') {
        _ if text.contains(':') => Text::Variable(text),
        Some((name, _)) if name.len() == 1 => Text::Count(text),
        _ => Text::Fact(text),
    }));
    let mut engine = Engine::new();
    let parsed = engine.read(&texts).unwrap();
    (engine, parsed)
}

pub fn strings<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

pub fn all_hold(assumptions: &[Assumption], point: &Point) -> bool {
    assumptions.iter().all(|assumption| assumption.condition().evaluate(point).unwrap())
}

/// How many seeds a property test takes. `SCEV_SEEDS` asks for a longer run.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SCEV_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

/// Every assignment to `variables`.
pub fn assignments(variables: &[Variable]) -> impl Iterator<Item = Point> {
    let bits: u32 = variables.iter().map(|variable| variable.width().bits()).sum();
    (0..1u64 << bits).map(move |mut all| {
        let mut point = Point::new();
        for variable in variables {
            point.set_value(variable, all);
            all >>= variable.width().bits();
        }
        point
    })
}

/// A seeded engine at 1 to 8 bits, with two nested loops and some facts, that is small enough to enumerate.
pub struct World {
    pub engine: Engine,
    pub any: Arbitrary,
    /// The outer loop, then the inner.
    loops: Vec<Loop>,
    facts: Vec<Condition>,
}

impl World {
    /// An unstated count is tried up to this.
    const LONGEST: u64 = 9;

    pub fn new(seed: u64) -> World {
        let (mut rng, mut engine) = (Rng::with_seed(seed), Engine::new());
        let first = rng.u32(1..=4);
        for (name, bits) in [("a", first), ("b", rng.u32(1..=first.min(6 - first))), ("n", rng.u32(1..=2))] {
            engine.variable(name, width(bits)).unwrap();
        }
        let loops = vec![engine.declare_loop("O"), engine.declare_loop("I")];
        engine.nest(&loops[1], &loops[0]).unwrap();
        let any = Arbitrary { rng, variables: engine.declarations().variables().into(), loops: vec![] };
        let mut world = World { engine, any, loops, facts: vec![] };
        for (level, of) in world.loops.clone().iter().enumerate() {
            let count = match world.any.rng.u8(..5) {
                0 if level == 0 => continue,
                0 | 1 => Quantity::number(world.any.rng.u8(..6)),
                2 => world.expr(width(2), 1, level).unsigned(),
                _ => Expr::from(&world.any.variables[2]).unsigned(),
            };
            world.engine.set_count(of, count).unwrap();
        }
        for _ in 0..world.any.rng.u8(..3) {
            let (bits, levels) = (world.any.width(), usize::from(world.any.rng.u8(..4) == 0) * 2);
            let fact = world.expr(bits, 1, levels).compare(world.any.predicate(), world.expr(bits, 0, 0));
            world.facts.push(fact.clone().into());
            if world.engine.assume(fact).is_err() {
                assert!(world.points().is_empty(), "seed {seed}: {:?} can all hold", world.facts);
                world.facts.pop();
            }
        }
        world
    }

    pub fn subject(&mut self) -> Expr {
        let (bits, depth) = (width(self.any.rng.u32(1..=8)), self.any.rng.u32(2..=4));
        self.expr(bits, depth, 2)
    }

    /// Its recurrences belong to the first `levels` loops.
    pub fn expr(&mut self, to: Width, depth: u32, levels: usize) -> Expr {
        let rng = &mut self.any.rng;
        let (sign, several) = (if rng.bool() { Signed } else { Unsigned }, 2 + usize::from(rng.u8(..4) == 0));
        let (narrower, other) = (width(rng.u32(to.bits().div_ceil(2)..=to.bits())), width(rng.u32(1..=8)));
        let resize = |expr: Expr| {
            Expr::apply(if expr.width() < to { Op::Extend(sign) } else { Op::Trunc }, to, [expr])
        };
        let (op, count) = match rng.u8(..if depth == 0 { 3 } else { 24 }) {
            0 => return Expr::constant(to, rng.i32(-2..=4)),
            1 | 2 => return self.any.expr(to, 0),
            3..7 => return resize(self.expr(narrower, depth - 1, levels)),
            7 => return resize(self.expr(other, depth - 1, levels)),
            8..14 if levels > 0 => {
                let (level, size) = (rng.usize(..levels), several + usize::from(rng.u8(..8) == 0));
                let operands: Vec<Expr> = (0..size)
                    .map(|k| self.expr(to, if k == 0 { depth - 1 } else { depth / 3 }, level))
                    .collect();
                return Expr::addrec(&self.loops[level], operands);
            }
            14 => return resize(self.test(depth - 1, levels)),
            15 | 16 => (Op::UDiv, 2),
            17 => ([Op::Ctlz, Op::Cttz, Op::Ctpop][rng.usize(..3)], 1),
            18 | 19 => ([Op::Min(sign), Op::Max(sign), Op::UMinSeq][rng.usize(..3)], several),
            _ => (if rng.bool() { Op::Add } else { Op::Mul }, several),
        };
        let depths: Vec<u32> = (0..count).map(|_| (depth - 1) * u32::from(rng.u8(..3) > 0)).collect();
        Expr::apply(op, to, depths.into_iter().map(|depth| self.expr(to, depth, levels)))
    }

    pub fn test(&mut self, depth: u32, levels: usize) -> Expr {
        if depth > 0 && self.any.rng.u8(..4) == 0 {
            let op = if self.any.rng.bool() { Op::And } else { Op::Or };
            return Expr::apply(op, Width::I1, [self.test(depth - 1, levels), self.test(depth - 1, levels)]);
        }
        let bits = width(self.any.rng.u32(1..=8));
        self.expr(bits, depth, levels).compare(self.any.predicate(), self.expr(bits, depth / 2, levels))
    }

    /// Every iteration of every run on which the facts hold throughout.
    pub fn points(&self) -> Vec<Point> {
        let [outer, inner] = &self.loops[..] else { unreachable!() };
        let unstated = if self.engine.count(outer).is_some() { &[0][..] } else { &[0, 1, 3, World::LONGEST] };
        let mut all = Vec::new();
        for mut point in assignments(&self.any.variables) {
            for &count in unstated {
                let last = |of, point: &Point| {
                    let stated = self.engine.count(of).map(|count| count.evaluate(point).unwrap());
                    stated.unwrap_or(Int::from(count)).to_u64().unwrap()
                };
                let mut run = Vec::new();
                point.set_count(outer, count);
                for o in 0..=last(outer, &point) {
                    point.set_iteration(outer, o);
                    run.extend(
                        (0..=last(inner, &point)).map(|i| point.clone().set_iteration(inner, i).clone()),
                    );
                }
                if run.iter().all(|point| self.facts.iter().all(|fact| fact.evaluate(point).unwrap())) {
                    all.append(&mut run);
                }
            }
        }
        all
    }
}

/// The most operands of any recurrence in `expr`.
pub fn longest_recurrence(expr: &Expr) -> usize {
    let own = if let Kind::AddRec(_, operands) = expr.kind() { operands.len() } else { 0 };
    expr.operands().iter().map(longest_recurrence).fold(own, usize::max)
}

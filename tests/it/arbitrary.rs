//! Seeded expressions and conditions that use every operator, with no regard for what a compiler would make.

use fastrand::Rng;
use scev::Sign::{Signed, Unsigned};
use scev::{
    Condition, Expr, Int, Loop, Op, Point, Predicate, Quantity, Relation, Variable, Width, WrapFlags,
};

pub fn width(bits: u32) -> Width {
    Width::new(bits).unwrap()
}

pub struct Arbitrary {
    pub rng: Rng,
    pub variables: Vec<Variable>,
    pub loops: Vec<Loop>,
}

impl Arbitrary {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn width(&mut self) -> Width {
        self.variables[self.rng.usize(..self.variables.len())].width()
    }

    /// Half of these are next to a power of two or its negation.
    pub fn number(&mut self, width: Width) -> Int {
        let bits = width.bits();
        let exponent = self.rng.u32(..bits);
        let near = Int::pow2(self.pick(&[0, exponent, bits - 1])) + self.rng.i32(-2..=2);
        match self.rng.u8(..4) {
            0 => near,
            1 => -near,
            _ => (0..bits.div_ceil(64)).fold(Int::ZERO, |high, _| (high << 64) + Int::from(self.rng.u64(..))),
        }
    }

    pub fn point(&mut self) -> Point {
        let mut point = Point::new();
        for variable in self.variables.clone() {
            point.set_value(&variable, self.number(variable.width()));
        }
        for of in &self.loops {
            point.set_iteration(of, self.rng.u64(..300)).set_count(of, self.rng.u64(..300));
        }
        point
    }

    pub fn expr(&mut self, width: Width, depth: u32) -> Expr {
        let sign = self.pick(&[Unsigned, Signed]);
        let resize = |expr: Expr| {
            Expr::apply(if expr.width() < width { Op::Extend(sign) } else { Op::Trunc }, width, [expr])
        };
        let (several, other) = (self.pick(&[2, 2, 3]), self.width());
        let (op, from, count) = match self.rng.u8(..if depth == 0 { 3 } else { 17 }) {
            0 => return Expr::constant(width, self.number(width)),
            1 | 2 => return resize((&self.variables[self.rng.usize(..self.variables.len())]).into()),
            3 => return resize(self.expr(other, depth - 1)),
            4 if !self.loops.is_empty() => {
                let of = self.loops[self.rng.usize(..self.loops.len())].clone();
                let flags = self.pick(&[WrapFlags::NONE, WrapFlags::NW, WrapFlags::NUSW | WrapFlags::NSSW]);
                return Expr::addrec(&of, (0..several).map(|_| self.expr(width, depth - 1)))
                    .with_flags(flags);
            }
            5 => return resize(self.test(depth - 1)),
            6 => (Op::UDiv, width, 2),
            7 => (self.pick(&[Op::Ctlz, Op::Cttz, Op::Ctpop]), width, 1),
            8 | 9 => (self.pick(&[Op::Min(sign), Op::Max(sign), Op::UMinSeq]), width, several),
            14 => (
                self.pick(&[Op::SDiv, Op::Rem(sign), Op::FloorDiv, Op::FloorMod, Op::Shl, Op::Shr(sign)]),
                width,
                2,
            ),
            15 => (self.pick(&[Op::BitAnd, Op::BitOr, Op::BitXor]), width, several),
            16 => {
                return self
                    .test(depth - 1)
                    .select(&self.expr(width, depth - 1), self.expr(width, depth - 1));
            }
            _ => (self.pick(&[Op::Add, Op::Mul]), width, several),
        };
        let flags = self.pick(&[WrapFlags::NONE, WrapFlags::NSW, WrapFlags::NUW | WrapFlags::NSW]);
        Expr::apply(op, width, (0..count).map(|_| self.expr(from, depth - 1))).with_flags(flags)
    }

    pub fn predicate(&mut self) -> Predicate {
        use Predicate::{Eq, Ge, Gt, Le, Lt, Ne};
        let sign = self.pick(&[Unsigned, Signed]);
        self.pick(&[Eq, Ne, Lt(sign), Le(sign), Gt(sign), Ge(sign)])
    }

    pub fn test(&mut self, depth: u32) -> Expr {
        if depth > 0 && self.rng.u8(..4) == 0 {
            let op = self.pick(&[Op::And, Op::Or]);
            return Expr::apply(op, Width::I1, [self.test(depth - 1), self.test(depth - 1)]);
        }
        let width = self.width();
        self.expr(width, depth).compare(self.predicate(), self.expr(width, depth))
    }

    fn quantity(&mut self, depth: u32) -> Quantity {
        let width = self.width();
        match self.rng.u8(..if depth == 0 { 5 } else { 10 }) {
            0 => self.number(width).into(),
            1 if !self.loops.is_empty() => Quantity::count(&self.loops[self.rng.usize(..self.loops.len())]),
            1..5 => Quantity::read(self.pick(&[Unsigned, Signed]), self.expr(width, depth)),
            5 | 6 => self.quantity(depth - 1) + self.quantity(depth - 1),
            7 => self.quantity(depth - 1) - self.quantity(depth - 1),
            _ => self.quantity(depth - 1) * self.quantity(depth - 1),
        }
    }

    pub fn condition(&mut self, depth: u32) -> Condition {
        use Relation::{Eq, Ge, Gt, Le, Lt, Ne};
        match self.rng.u8(..if depth == 0 { 6 } else { 8 }) {
            0 | 1 => self.test(2).into(),
            2..6 => {
                Condition::compare(self.pick(&[Lt, Le, Gt, Ge, Eq, Ne]), self.quantity(2), self.quantity(1))
            }
            6 => Condition::all([self.condition(depth - 1), self.condition(depth - 1)]),
            _ => Condition::any([self.condition(depth - 1), self.condition(depth - 1)]),
        }
    }
}

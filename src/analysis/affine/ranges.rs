//! The range that a value has each time that it is computed, unless it is poison. No branch and no guard is needed for it.

use super::Arrays;
use crate::ir::{BinaryOp, Cast, Flags, Function, Op, UnaryOp, Value};
use crate::limits::fixed::affine::{DEEPEST_RANGE, MOST_ARMS};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Ranges, Sign, Width};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

pub(super) struct Ranger<'a> {
    function: &'a Function,
    arrays: &'a OnceCell<Arrays>,
    known: FxHashMap<Value, Ranges>,
    depth: usize,
}

impl<'a> Ranger<'a> {
    pub(super) fn new(function: &'a Function, arrays: &'a OnceCell<Arrays>) -> Ranger<'a> {
        Ranger { function, arrays, known: FxHashMap::default(), depth: 0 }
    }

    pub(super) fn ranges(&mut self, value: Value, width: Width) -> Ranges {
        if let Some(bits) = self.function.constant(value) {
            return Ranges::modulo(width, &Interval::point(bits.clone()));
        }
        if let Some(known) = self.known.get(&value) {
            return known.clone();
        }
        let mut ranges = self.function.attributes(value).bounds(width);
        if self.depth == DEEPEST_RANGE || matches!(self.function[value].op, Op::Argument(_)) {
            return ranges;
        }
        // A cycle finds only what is promised.
        self.known.insert(value, ranges.clone());
        self.depth += 1;
        if let Some(derived) = self.derived(value, width) {
            ranges = ranges.meet(&derived);
        }
        self.depth -= 1;
        self.known.insert(value, ranges.clone());
        ranges
    }

    fn hull(&mut self, values: impl ExactSizeIterator<Item = Value>, width: Width) -> Option<Ranges> {
        if values.len() > MOST_ARMS {
            return None;
        }
        let full = Ranges::full(width);
        let mut hull: Option<Ranges> = None;
        for value in values {
            let ranges = self.ranges(value, width);
            if ranges == full {
                return None;
            }
            hull = Some(hull.map_or(ranges.clone(), |hull| hull.hull(&ranges)));
        }
        hull
    }

    fn derived(&mut self, value: Value, width: Width) -> Option<Ranges> {
        let function = self.function;
        let data = &function[value];
        let interval = match data.op {
            Op::Binary(op, [left, right]) => {
                let operands = [self.ranges(left, width), self.ranges(right, width)];
                return of_binary(op, data.flags, &operands, width);
            }
            Op::Select([_, yes, no]) => return self.hull([yes, no].into_iter(), width),
            Op::Parameter(index) => {
                let edges = function.cfg().predecessors(data.block?);
                return self.hull(edges.iter().map(|&edge| function.edge(edge).arguments[index]), width);
            }
            Op::Load(_, address) => {
                let stored = Arrays::stored(self.arrays, function, address)?;
                return self.hull(stored.iter().copied(), width);
            }
            Op::Cast(Cast::Extend(sign), narrow) => {
                self.ranges(narrow, function.width(narrow)?).get(sign).clone()
            }
            Op::Cast(_, wide) => {
                let ranges = self.ranges(wide, function.width(wide)?);
                return Some(Ranges::of_both(width, |sign| ranges.get(sign).clone()));
            }
            Op::Unary(UnaryOp::Abs, operand) => {
                let ranges = self.ranges(operand, width);
                let Interval { lo, hi } = ranges.get(Signed);
                Interval::new(0, lo.abs().max(hi.abs()))
            }
            Op::Unary(UnaryOp::Ctlz | UnaryOp::Cttz | UnaryOp::Ctpop, _) => Interval::new(0, width.bits()),
            Op::ThreeWay(..) => Interval::new(-1, 1),
            _ => return None,
        };
        Some(Ranges::modulo(width, &interval))
    }
}

fn of_binary(op: BinaryOp, flags: Flags, operands: &[Ranges; 2], width: Width) -> Option<Ranges> {
    let both = |sign: Sign| (operands[0].get(sign), operands[1].get(sign));
    let arithmetic = |combine: &dyn Fn(&Interval, &Interval) -> Interval| {
        Ranges::of_both(width, |sign| {
            let (a, b) = both(sign);
            let result = combine(a, b);
            if flags.has(Flags::no_wrap(sign)) { result.meet(&Interval::full(width, sign)) } else { result }
        })
    };
    let (a, b) = both(Unsigned);
    let interval = match op {
        BinaryOp::Add => return Some(arithmetic(&Interval::plus)),
        BinaryOp::Sub => return Some(arithmetic(&|a, b| Interval::new(&a.lo - &b.hi, &a.hi - &b.lo))),
        BinaryOp::Mul => return Some(arithmetic(&Interval::times)),
        BinaryOp::Shl => {
            let scale = Interval::new(Int::pow2(width.shift(&b.lo)?), Int::pow2(width.shift(&b.hi)?));
            return Some(arithmetic(&|a, _| a.times(&scale)));
        }
        BinaryOp::Shr(sign) => {
            let least = width.shift(&b.lo)?;
            let most = width.shift(&b.hi).unwrap_or(width.bits());
            let Interval { lo, hi } = both(sign).0.clone();
            Interval::new((lo.clone() >> least).min(lo >> most), (hi.clone() >> least).max(hi >> most))
        }
        BinaryOp::Div(sign) | BinaryOp::Rem(sign) => {
            let (a, b) = both(sign);
            let may_be_zero = b.lo.is_zero() && flags.has(Flags::TOTAL);
            if b.lo.is_negative() || b.hi.is_zero() || may_be_zero {
                return None;
            }
            let largest = |magnitude: Int| match op {
                BinaryOp::Div(_) => magnitude.div_floor((&b.lo).max(&Int::ONE)),
                _ => magnitude.min(&b.hi - 1),
            };
            Interval::new(-largest((-&a.lo).max(Int::ZERO)), largest(a.hi.clone().max(Int::ZERO)))
        }
        BinaryOp::And => Interval::new(0, (&a.hi).min(&b.hi).clone()),
        BinaryOp::Or | BinaryOp::Xor => {
            // Both readings keep the bits that the wider operand needs.
            return Some(Ranges::of_both(width, |sign| {
                let (a, b) = both(sign);
                let hull = a.hull(b);
                let top = Int::pow2(hull.hi.max(-&hull.lo - 1).bit_len());
                Interval::new(if hull.lo.is_negative() { -&top } else { Int::ZERO }, top - 1)
            }));
        }
        BinaryOp::Min(sign) => {
            let (a, b) = both(sign);
            Interval::new((&a.lo).min(&b.lo).clone(), (&a.hi).min(&b.hi).clone())
        }
        BinaryOp::Max(sign) => {
            let (a, b) = both(sign);
            Interval::new((&a.lo).max(&b.lo).clone(), (&a.hi).max(&b.hi).clone())
        }
        BinaryOp::SaturatingSub(Unsigned) => Interval::new(0, a.hi.clone()),
        _ => return None,
    };
    Some(Ranges::modulo(width, &interval))
}

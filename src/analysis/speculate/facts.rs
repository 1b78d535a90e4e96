//! What makes a division safe: constants, attributes and dominating conditions.
//!
//! Blocks are entered in a preorder of the dominator tree. A fact is kept with the earliest block
//! at whose end it holds, and counts only while that block dominates the current one.

use crate::ir::{BinaryOp, Block, Cast, Cfg, Flags, Function, Op, Terminator, Value};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width};

/// How many parts of one condition are read. It keeps the time linear where many branches share one.
const CONDITION_PARTS: usize = 64;

/// The first three hold of poison too.
#[derive(Clone, Copy, PartialEq)]
enum Fact {
    NotZero,
    NotMinusOne,
    NotLeast,
    /// Neither poison nor undef.
    Defined,
}
use Fact::{Defined, NotLeast, NotMinusOne, NotZero};

/// Each fact that rules out one value, with that value.
fn exclusions(width: Width) -> [(Fact, Int); 3] {
    [(NotZero, Int::ZERO), (NotMinusOne, width.greatest(Unsigned)), (NotLeast, Int::pow2(width.bits() - 1))]
}

/// From which block on something holds, if it does.
type Since = Option<Block>;

pub(super) struct Facts<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    current: Block,
    known: Vec<[Since; 4]>,
}

impl<'f> Facts<'f> {
    pub(super) fn new(function: &'f Function, cfg: &'f Cfg) -> Facts<'f> {
        let known = vec![[None; 4]; function.value_count()];
        let mut facts = Facts { function, cfg, current: function.entry(), known };
        function
            .values()
            .filter(|&value| function[value].block.is_none())
            .for_each(|value| facts.pass(value));
        facts
    }

    /// Since when the divisor is neither zero nor poison, and since when it is not `MIN / -1`.
    pub(super) fn division_is_safe_since(&self, division: Value) -> [Since; 2] {
        let (data, always) = (&self.function[division], Some(self.function.entry()));
        match data.op {
            Op::Binary(BinaryOp::Div(sign) | BinaryOp::Rem(sign), [a, b])
                if !data.flags.has(Flags::TOTAL) =>
            {
                let fits = self.either(self.surely(b, NotMinusOne), self.surely(a, NotLeast));
                [self.surely(b, NotZero), if sign == Signed { fits } else { always }]
            }
            _ => [always; 2],
        }
    }

    pub(super) fn is_defined_since(&self, value: Value) -> Since {
        self.since(value, Defined)
    }

    /// Moves to the start of a block.
    pub(super) fn enter(&mut self, block: Block) {
        self.current = block;
        let Some(edge) = self.cfg.sole_entry(block) else { return };
        match &self.function[edge.from].terminator {
            Terminator::Branch { condition, .. } => self.learn_condition(*condition, edge.index == 0),
            Terminator::Switch { value, cases, .. } => match edge.index.checked_sub(1) {
                Some(case) => self.learn_values(*value, |bits| *bits == cases[case]),
                None => self.learn_values(*value, |bits| !cases.contains(bits)),
            },
            _ => {}
        }
    }

    /// Moves past an instruction.
    pub(super) fn pass(&mut self, value: Value) {
        let (function, here) = (self.function, Some(self.current));
        let (data, attributes) = (&function[value], function.attributes(value));
        match data.op {
            Op::Assume(condition) | Op::Guard(condition) => self.learn_condition(condition, true),
            Op::Binary(op, [_, divisor]) if op.is_division() && !data.flags.has(Flags::TOTAL) => {
                self.learn_values(divisor, |bits| !bits.is_zero());
            }
            _ => {}
        }
        for fact in [NotZero, NotMinusOne, NotLeast, Defined] {
            self.learn(value, fact, self.by_construction(value, fact));
        }
        self.learn(value, Defined, here.filter(|_| attributes.noundef));
        for (fact, bits) in data.ty.width().map(exclusions).into_iter().flatten() {
            let differs = function.constant(value).is_some_and(|constant| *constant != bits);
            self.learn(value, fact, here.filter(|_| differs || !attributes.admit(&bits)));
        }
    }

    fn by_construction(&self, value: Value, fact: Fact) -> Since {
        let (function, always) = (self.function, Some(self.function.entry()));
        match (&function[value].op, fact) {
            (Op::Freeze(_), Defined) => always,
            (&Op::Freeze(a), _) => self.surely(a, fact),
            // A promise holds only where the instruction ran.
            (_, Defined) if function.attributes(value).noundef || function.creates_poison(value) => None,
            (op, Defined) => {
                op.operands().iter().fold(always, |all, &a| self.both(all, self.since(a, Defined)))
            }
            (&Op::Select([_, a, b]), _) => self.both(self.since(a, fact), self.since(b, fact)),
            (&Op::Binary(BinaryOp::Or | BinaryOp::Max(Unsigned), [a, b]), NotZero)
            | (&Op::Binary(BinaryOp::And | BinaryOp::Min(Unsigned), [a, b]), NotMinusOne) => {
                self.either(self.since(a, fact), self.since(b, fact))
            }
            (Op::Cast(Cast::Extend(_), _), NotLeast) | (Op::Cast(Cast::Extend(Unsigned), _), NotMinusOne) => {
                always
            }
            (&Op::Cast(Cast::Extend(_) | Cast::Copy, a), _) => self.since(a, fact),
            _ => None,
        }
    }

    fn learn_condition(&mut self, condition: Value, holds: bool) {
        let function = self.function;
        let is =
            |value, bit: bool| function.constant(value).is_some_and(|constant| constant.is_zero() != bit);
        let mut work = vec![(condition, holds)];
        for _ in 0..CONDITION_PARTS {
            let Some((part, holds)) = work.pop() else { return };
            self.learn_values(part, |bit| bit.is_zero() != holds);
            match (&function[part].op, holds) {
                (&Op::Compare(predicate, [a, b]), _) => {
                    let predicate = if holds { predicate } else { predicate.negated() };
                    self.learn_comparison(predicate, a, b);
                    self.learn_comparison(predicate.swapped(), b, a);
                }
                (&Op::Binary(BinaryOp::And, [a, b]), true) | (&Op::Binary(BinaryOp::Or, [a, b]), false) => {
                    work.extend([(a, holds), (b, holds)]);
                }
                (&Op::Select([a, b, no]), _) if is(no, !holds) => work.extend([(a, true), (b, holds)]),
                (&Op::Select([a, yes, b]), _) if is(yes, !holds) => work.extend([(a, false), (b, holds)]),
                (&Op::Binary(BinaryOp::Xor, [a, b]), _) if is(b, true) => work.push((a, !holds)),
                _ => {}
            }
        }
    }

    fn learn_comparison(&mut self, predicate: Predicate, a: Value, b: Value) {
        let Some(width) = self.function.width(a) else { return };
        let others = match (self.function.constant(b), predicate.sign()) {
            (Some(constant), _) => [constant.clone(), constant.clone()],
            // If any value satisfies an ordering, one of its ends does.
            (None, Some(sign)) => [width.least(sign), width.greatest(sign)],
            (None, None) => return self.learn_values(a, |_| true),
        };
        self.learn_values(a, |bits| others.iter().any(|other| predicate.holds(width, bits, other)));
    }

    /// From here on, `value` is not poison and is `possible`.
    fn learn_values(&mut self, value: Value, possible: impl Fn(&Int) -> bool) {
        let here = Some(self.current);
        self.learn(value, Defined, here);
        for (fact, bits) in self.function.width(value).map(exclusions).into_iter().flatten() {
            self.learn(value, fact, here.filter(|_| !possible(&bits)));
        }
    }

    fn learn(&mut self, value: Value, fact: Fact, since: Since) {
        self.known[value.index()][fact as usize] = self.either(self.since(value, fact), since);
    }

    fn since(&self, value: Value, fact: Fact) -> Since {
        self.known[value.index()][fact as usize].filter(|&block| self.cfg.dominates(block, self.current))
    }

    fn surely(&self, value: Value, fact: Fact) -> Since {
        self.both(self.since(value, fact), self.since(value, Defined))
    }

    fn both(&self, a: Since, b: Since) -> Since {
        [a?, b?].into_iter().max_by_key(|&block| self.cfg.rank(block))
    }

    fn either(&self, a: Since, b: Since) -> Since {
        a.into_iter().chain(b).min_by_key(|&block| self.cfg.rank(block))
    }
}

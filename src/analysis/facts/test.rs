//! Branch conditions as comparisons of true integers.

use crate::analysis::values::{Site, Values, View};
use crate::expr::Relation;
use crate::ir::{BinaryOp, Cast, EdgeId, Flags, Op, Terminator, Value};
use crate::limits::fixed::analysis::MOST_TEST_PARTS;
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Predicate, Sign, Width};

/// Parts are evaluated in order, and those after a deciding one may be poison.
#[derive(Clone, Debug)]
pub(crate) enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    One(Comparison),
}

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub cond: Cond,
    /// What holds either way, because the result is not poison.
    pub defined: Vec<Cond>,
    /// Of the values compared. Two sides that are equal modulo 2^w are equal.
    pub width: Width,
    pub source: Value,
    /// If the source is a comparison or an `i1` that was not looked into: `cond` holds just if that is false.
    pub is_negated: bool,
}

impl Test {
    /// The test that holds just if the edge is taken, as seen from `site`. Its shape depends on the instructions alone.
    pub(crate) fn of_edge(values: &mut Values<'_>, view: View, edge: EdgeId, site: Site) -> Option<Test> {
        Reader { values, view, site, parts: 0 }.edge(edge)
    }

    /// The test that holds just if an `i1` value is true.
    pub(crate) fn of_value(values: &mut Values<'_>, view: View, value: Value, site: Site) -> Option<Test> {
        Reader { values, view, site, parts: 0 }.test(value)
    }

    /// What holds if the test comes out as `truth`.
    pub(crate) fn when(&self, truth: bool) -> Cond {
        match self {
            Test::All(parts) | Test::Any(parts) => {
                let parts = parts.iter().map(|part| part.when(truth)).collect();
                if matches!(self, Test::All(_)) == truth { Cond::All(parts) } else { Cond::Any(parts) }
            }
            Test::One(one) => {
                let cond = if truth { one.cond.clone() } else { one.cond.negated() };
                if one.defined.is_empty() {
                    cond
                } else {
                    Cond::All(one.defined.iter().cloned().chain([cond]).collect())
                }
            }
        }
    }

    /// The test itself, without what its flags add.
    pub(crate) fn cond(&self) -> Cond {
        match self {
            Test::All(parts) => Cond::All(parts.iter().map(Test::cond).collect()),
            Test::Any(parts) => Cond::Any(parts.iter().map(Test::cond).collect()),
            Test::One(one) => one.cond.clone(),
        }
    }

    pub(crate) fn negated(self) -> Test {
        match self {
            Test::All(parts) => Test::Any(parts.into_iter().map(Test::negated).collect()),
            Test::Any(parts) => Test::All(parts.into_iter().map(Test::negated).collect()),
            Test::One(one) => {
                Test::One(Comparison { cond: one.cond.negated(), is_negated: !one.is_negated, ..one })
            }
        }
    }

    pub(crate) fn conjuncts(self) -> Vec<Test> {
        match self {
            Test::All(parts) => parts.into_iter().flat_map(Test::conjuncts).collect(),
            _ => vec![self],
        }
    }

    pub(crate) fn sources(&self) -> Vec<Value> {
        match self {
            Test::All(parts) | Test::Any(parts) => parts.iter().flat_map(Test::sources).collect(),
            Test::One(one) => vec![one.source],
        }
    }
}

/// Reads the parts of one condition, as seen from one site.
struct Reader<'a, 'f> {
    values: &'a mut Values<'f>,
    view: View,
    site: Site,
    parts: usize,
}

impl Reader<'_, '_> {
    fn edge(&mut self, edge: EdgeId) -> Option<Test> {
        match &self.values.function[edge.from].terminator {
            Terminator::Branch { condition, .. } => {
                let test = self.test(*condition)?;
                Some(if edge.index == 0 { test } else { test.negated() })
            }
            Terminator::Switch { value, cases, .. } if edge.index > 0 || cases.len() <= MOST_TEST_PARTS => {
                let (width, mut defined) = (self.values.function.width(*value)?, Vec::new());
                let readings = self.values.readings(self.view, *value, self.site, &mut defined)?;
                let sign = self.telling_sign(&[&readings]);
                let is = |case| {
                    let cond = Cond::equal(&readings[sign as usize].0, &Poly::number(width.read(sign, case)));
                    Test::One(Comparison {
                        cond,
                        defined: defined.clone(),
                        width,
                        source: *value,
                        is_negated: false,
                    })
                };
                Some(match edge.index {
                    0 if cases.len() == 1 => is(&cases[0]).negated(),
                    0 => Test::Any(cases.iter().map(is).collect()).negated(),
                    index => is(&cases[index - 1]),
                })
            }
            _ => None,
        }
    }

    fn test(&mut self, value: Value) -> Option<Test> {
        self.parts += 1;
        let opened = if self.parts <= MOST_TEST_PARTS { self.opened(value) } else { None };
        opened.or_else(|| {
            let (term, terms) =
                (self.values.operand(self.view, value, self.site)?, &self.values.prover.terms);
            let cond = Cond::of_test(terms, term, true);
            let width = cond.exact_width(terms, Width::I1)?;
            Some(Test::One(Comparison { cond, defined: Vec::new(), width, source: value, is_negated: false }))
        })
    }

    fn opened(&mut self, value: Value) -> Option<Test> {
        let function = self.values.function;
        if let Some((arm, _)) = self.values.chosen(self.view, value) {
            return self.test(arm);
        }
        let [test, yes, no] = match function[value].op {
            Op::Compare(predicate, sides) => {
                return self.flag_test(predicate, sides).or_else(|| self.comparison(value, predicate, sides));
            }
            Op::Cast(Cast::Truncate, wide) => return self.flag(wide),
            Op::Overflows(op, sign, sides) => return self.overflow(value, op, sign, sides),
            Op::Binary(BinaryOp::And, [a, b]) => {
                return Some(Test::All(vec![self.test(a)?, self.test(b)?]));
            }
            Op::Binary(BinaryOp::Or, [a, b]) => return Some(Test::Any(vec![self.test(a)?, self.test(b)?])),
            Op::Binary(BinaryOp::Xor, [a, b]) if function.constant(b)?.is_one() => {
                return self.test(a).map(Test::negated);
            }
            Op::Freeze(inner) if !self.values.poison.is_possible(inner) => return self.test(inner),
            Op::Select(operands) => operands,
            Op::Parameter(index) => {
                let block = function[value].block?;
                // Then the arms' values are those of the iteration that the merge is in.
                let is_level =
                    |block| self.values.cfg.loop_of(block) == self.values.cfg.loop_of(self.site.block);
                let merge = self
                    .values
                    .cfg
                    .merge(function, block)
                    .filter(|merge| is_level(block) && is_level(merge.head))?;
                let [yes, no] = merge.edges.map(|edge| function.edge(edge).arguments[index]);
                let is_own = |arm: Value| {
                    function[arm]
                        .block
                        .is_none_or(|home| is_level(home) || self.values.cfg.dominates(home, block))
                };
                (is_own(yes) && is_own(no)).then_some([merge.condition, yes, no])?
            }
            _ => return None,
        };
        let (fixed, open, is_chosen_if_true) = match (function.constant(yes), function.constant(no)) {
            (Some(fixed), _) => (fixed, no, true),
            (_, fixed) => (fixed?, yes, false),
        };
        let (test, open) = (self.test(test)?, self.test(open)?);
        let test = if is_chosen_if_true == fixed.is_one() { test } else { test.negated() };
        Some(if fixed.is_one() { Test::Any(vec![test, open]) } else { Test::All(vec![test, open]) })
    }

    /// The comparison of a boolean that is kept in a wider type with 0 or 1.
    fn flag_test(&mut self, predicate: Predicate, [left, right]: [Value; 2]) -> Option<Test> {
        let function = self.values.function;
        let (wide, bit) = function
            .constant(right)
            .map(|bit| (left, bit))
            .or(function.constant(left).map(|bit| (right, bit)))?;
        let is_plain = predicate.sign().is_none() && (bit.is_zero() || bit.is_one());
        let test = is_plain.then(|| self.flag(wide))??;
        Some(if (predicate == Predicate::Eq) == bit.is_one() { test } else { test.negated() })
    }

    /// The test that holds just if a value that is 0 or 1 is 1.
    fn flag(&mut self, value: Value) -> Option<Test> {
        let function = self.values.function;
        let is = |value, bit: u8| function.constant(value).is_some_and(|known| *known == bit.into());
        self.parts += 1;
        match function[value].op {
            _ if self.parts > MOST_TEST_PARTS => None,
            Op::Cast(Cast::Extend(Unsigned), bit) if function.width(bit)? == Width::I1 => self.test(bit),
            Op::Cast(Cast::Extend(Unsigned) | Cast::Truncate, inner) => self.flag(inner),
            Op::Binary(BinaryOp::And, [a, b]) if is(b, 1) => self.flag(a),
            Op::Binary(BinaryOp::Xor, [a, b]) if is(b, 1) => self.flag(a).map(Test::negated),
            Op::Binary(BinaryOp::And, [a, b]) => Some(Test::All(vec![self.flag(a)?, self.flag(b)?])),
            Op::Binary(BinaryOp::Or, [a, b]) => Some(Test::Any(vec![self.flag(a)?, self.flag(b)?])),
            Op::Select([test, yes, no]) if is(yes, 1) && is(no, 0) => self.test(test),
            Op::Select([test, yes, no]) if is(yes, 0) && is(no, 1) => self.test(test).map(Test::negated),
            _ => None,
        }
    }

    /// The reading in which flags or extensions say the most, where either would do.
    fn telling_sign(&self, sides: &[&[(Poly, bool); 2]]) -> Sign {
        let rank = |sign: Sign| {
            let readings = sides.iter().map(|side| &side[sign as usize]);
            let atoms = readings.clone().flat_map(|reading| reading.0.atoms());
            let wrapping = atoms
                .filter_map(|atom| atom.term())
                .map(|term| (self.values.prover.terms.recurs_in(term).is_some(), term));
            let (recurring, size) = wrapping.fold((0, 0), |sum, (recurs, term)| {
                (sum.0 + u32::from(recurs), sum.1 + self.values.prover.terms.size(term))
            });
            (recurring, readings.filter(|reading| !reading.1).count(), size)
        };
        if rank(Signed) < rank(Unsigned) { Signed } else { Unsigned }
    }

    fn comparison(&mut self, source: Value, predicate: Predicate, sides: [Value; 2]) -> Option<Test> {
        let (width, mut defined) = (self.values.function.width(sides[0])?, Vec::new());
        let [left, right] = sides.map(|side| self.values.readings(self.view, side, self.site, &mut defined));
        let (left, right) = (left?, right?);
        let agree = self.values.function[source].flags.has(Flags::SAME_SIGN);
        let sign = predicate.sign().filter(|_| !agree).unwrap_or_else(|| self.telling_sign(&[&left, &right]));
        if agree {
            let natural = [&left, &right].map(|side| Cond::AtLeastZero(side[Signed as usize].0.clone()));
            let same = match natural.each_ref().map(|side| side.by_ranges(&self.values.prover.terms)) {
                [Some(true), _] => natural[1].clone(),
                [_, Some(true)] => natural[0].clone(),
                _ => {
                    let negative = natural.iter().map(Cond::negated).collect();
                    Cond::Any(vec![Cond::All(natural.into()), Cond::All(negative)])
                }
            };
            defined.extend((same.by_ranges(&self.values.prover.terms) != Some(true)).then_some(same));
        }
        let cond = Cond::compare(Relation::of(predicate), &left[sign as usize].0, &right[sign as usize].0);
        Some(Test::One(Comparison { cond, defined, width, source, is_negated: false }))
    }

    fn overflow(&mut self, source: Value, op: BinaryOp, sign: Sign, sides: [Value; 2]) -> Option<Test> {
        let (width, mut defined) = (self.values.function.width(sides[0])?, Vec::new());
        let [left, right] = sides.map(|side| self.values.readings(self.view, side, self.site, &mut defined));
        let (left, right) = (left?, right?);
        let (left, right) = (&left[sign as usize].0, &right[sign as usize].0);
        let exact = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Sub => left - right,
            _ => left.times(right),
        };
        let ends = Cond::fits(&exact, width, sign).conjuncts().into_iter();
        Some(
            Test::All(
                ends.map(|cond| {
                    Test::One(Comparison { cond, defined: defined.clone(), width, source, is_negated: false })
                })
                .collect(),
            )
            .negated(),
        )
    }
}

//! What the atoms of a nest stand for, and what bounds them.

use super::form::Atom;
use super::{Form, Needs, Nest, Reading};
use crate::ir::{Block, LoopId, Reached, Value};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Sign, Width};
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Low,
    High,
}

impl Side {
    pub(super) const BOTH: [Side; 2] = [Side::Low, Side::High];

    pub(super) fn other(self) -> Side {
        match self {
            Side::Low => Side::High,
            Side::High => Side::Low,
        }
    }

    pub(super) fn of(self, range: &Interval) -> &Int {
        match self {
            Side::Low => &range.lo,
            Side::High => &range.hi,
        }
    }
}

/// On its side, an atom does not pass `form / divisor`. The divisor is positive.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub side: Side,
    pub form: Form,
    pub divisor: Int,
    pub needs: Needs,
}

impl Bound {
    pub(super) fn whole(side: Side, form: Form, needs: Needs) -> Bound {
        Bound { side, form, divisor: Int::ONE, needs }
    }
}

/// How a guard computes a fixed atom. A form in it is taken modulo 2^w.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Definition {
    /// The frozen bits of a value. If that may be poison, they are clamped to the range that it has otherwise.
    Leaf {
        value: Value,
        sign: Sign,
        clamp: Option<(Int, Int)>,
    },
    Wrapped {
        form: Form,
        width: Width,
        sign: Sign,
    },
    /// Unsigned, by a positive number that fits the width.
    Quotient {
        dividend: Form,
        width: Width,
        divisor: Int,
    },
    /// The lesser operand for the low side, and the greater for the high.
    Extremum {
        side: Side,
        operands: [Form; 2],
        width: Width,
        sign: Sign,
    },
    /// The absolute value of a form that fits the width with its sign.
    Magnitude {
        form: Form,
        width: Width,
    },
    /// Unsigned. By zero, it is the dividend.
    Remainder {
        operands: [Form; 2],
        width: Width,
    },
    /// The length of a run: the least of these quotients, but no less than the shortest run and no more than the longest.
    Length(Vec<(Form, Int)>),
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    Fixed(Definition),
    /// The backedges that a loop has taken since it was last entered.
    Iteration(LoopId),
    /// It gets a new value each time that this block runs.
    Changing(Block),
}

pub(super) struct AtomData {
    pub origin: Origin,
    pub range: Interval,
    pub bounds: Vec<Bound>,
    /// If there are any, it equals one of them, or lies between two. The atoms of the others need not have values.
    pub arms: Vec<Form>,
    /// For an element that is scanned, a bound on its absolute value.
    pub reach: Option<Form>,
}

#[derive(Default)]
pub(super) struct Atoms {
    list: Vec<AtomData>,
    defined: FxHashMap<Definition, Atom>,
    iterations: FxHashMap<LoopId, Atom>,
    named: FxHashMap<(Value, Sign), Atom>,
}

impl Atoms {
    pub(super) fn add(&mut self, origin: Origin, range: Interval) -> Atom {
        self.list.push(AtomData { origin, range, bounds: Vec::new(), arms: Vec::new(), reach: None });
        Atom(self.list.len() as u32 - 1)
    }

    /// A signed leaf that turns out never to be negative serves for both readings from now on.
    pub(super) fn narrow(&mut self, atom: Atom, range: Interval) {
        if let Origin::Fixed(Definition::Leaf { value, sign: Signed, .. }) = self[atom].origin
            && !range.lo.is_negative()
        {
            self.named.insert((value, Unsigned), atom);
        }
        self[atom].range = range;
    }

    /// The range must hold whatever the bits of the leaves are.
    pub(super) fn define(&mut self, definition: Definition, range: Interval, bounds: Vec<Bound>) -> Atom {
        if let Some(&known) = self.defined.get(&definition) {
            return known;
        }
        let atom = self.add(Origin::Fixed(definition.clone()), range);
        self[atom].bounds = bounds;
        self.defined.insert(definition, atom);
        atom
    }
}

impl Index<Atom> for Atoms {
    type Output = AtomData;

    fn index(&self, atom: Atom) -> &AtomData {
        &self.list[atom.0 as usize]
    }
}

impl IndexMut<Atom> for Atoms {
    fn index_mut(&mut self, atom: Atom) -> &mut AtomData {
        &mut self.list[atom.0 as usize]
    }
}

pub(super) fn fits(range: &Interval, width: Width, sign: Sign) -> bool {
    width.holds(sign, &range.lo) && width.holds(sign, &range.hi)
}

impl Nest<'_> {
    /// By the ranges of its atoms alone.
    pub(super) fn range(&self, form: &Form) -> Interval {
        let mut sum = Interval::point(form.constant.clone());
        for (monomial, factor) in &form.terms {
            let product;
            let range = match monomial.factors() {
                [only] => &self.atoms[*only].range,
                factors => {
                    let one = Interval::point(Int::ONE);
                    product = factors.iter().fold(one, |so_far, &atom| so_far.times(&self.atoms[atom].range));
                    &product
                }
            };
            let (lo, hi) = if factor.is_negative() { (&range.hi, &range.lo) } else { (&range.lo, &range.hi) };
            sum.lo.add_product(factor, lo);
            sum.hi.add_product(factor, hi);
        }
        sum
    }

    /// The block in which an atom gets its values, unless it is fixed.
    fn home(&self, atom: Atom) -> Option<Block> {
        match self.atoms[atom].origin {
            Origin::Fixed(_) => None,
            Origin::Iteration(of) => Some(self.cfg[of].header),
            Origin::Changing(block) => Some(block),
        }
    }

    pub(in crate::analysis) fn is_fixed(&self, form: &Form) -> bool {
        form.atoms().all(|atom| self.home(atom).is_none())
    }

    pub(super) fn changes_in(&self, atom: Atom, of: LoopId) -> bool {
        self.home(atom).is_some_and(|block| self.cfg.contains(of, block))
    }

    pub(super) fn is_invariant(&self, form: &Form, of: LoopId) -> bool {
        form.atoms().all(|atom| !self.changes_in(atom, of))
    }

    /// An atom's bounds speak of those that come before it in this order.
    pub(super) fn order(&self, atom: Atom) -> impl Ord + use<> {
        let rank = self.home(atom).and_then(|block| self.cfg.rank(block));
        (rank, !matches!(self.atoms[atom].origin, Origin::Iteration(_)), atom)
    }

    pub(super) fn iteration(&mut self, of: LoopId) -> Atom {
        if let Some(&known) = self.atoms.iterations.get(&of) {
            return known;
        }
        // No run lasts for more than 2^64 iterations.
        let atom = self.atoms.add(Origin::Iteration(of), Interval::new(0, Int::pow2(64)));
        self.atoms.iterations.insert(of, atom);
        atom
    }

    pub(super) fn changing(&mut self, block: Block, range: Interval, bounds: Vec<Bound>) -> Form {
        let atom = self.atoms.add(Origin::Changing(block), range);
        self.atoms[atom].bounds = bounds;
        atom.into()
    }

    pub(super) fn any_of(&mut self, block: Block, arms: Vec<Form>) -> Option<Form> {
        let range = arms.iter().map(|arm| self.range(arm)).reduce(|a, b| a.hull(&b))?;
        let atom = self.atoms.add(Origin::Changing(block), range);
        self.atoms[atom].arms = arms;
        Some(atom.into())
    }

    /// A value as an atom of its own, of which only its range is known.
    pub(super) fn opaque(&mut self, value: Value, width: Width, sign: Sign) -> Form {
        if let Some(&known) = self.atoms.named.get(&(value, sign)) {
            return known.into();
        }
        let mut ranges = self.ranger.ranges(value, width);
        let tested = self.facts.narrowed(value);
        if let Some(tested) = tested {
            ranges = ranges.meet(tested);
        }
        // A value that is never negative has one atom for both readings.
        let is_natural = !ranges.get(Signed).lo.is_negative();
        let range =
            if is_natural { ranges.get(Signed).meet(ranges.get(Unsigned)) } else { ranges.get(sign).clone() };
        let header = self.cfg[self.root].header;
        let atom = if self.is_inside(value) {
            self.atoms.add(Origin::Changing(self.function[value].block.unwrap_or(header)), range)
        } else if self.function.value_name(value).is_empty() {
            self.atoms.add(Origin::Changing(header), range)
        } else {
            let sign = if is_natural { Unsigned } else { sign };
            let is_certain = range == Interval::full(width, sign)
                || tested.is_some()
                || self.poison.is_excluded(value, &Reached::Start(header).into());
            let clamp = (!is_certain).then(|| (range.lo.clone(), range.hi.clone()));
            self.atoms.define(Definition::Leaf { value, sign, clamp }, range, Vec::new())
        };
        self.atoms.named.insert((value, sign), atom);
        if is_natural {
            self.atoms.named.insert((value, sign.other()), atom);
        }
        atom.into()
    }

    /// What the guard loads. That is frozen, and promises nothing.
    pub(super) fn loaded(&mut self, value: Value, width: Width, sign: Sign) -> Form {
        let leaf = Definition::Leaf { value, sign, clamp: None };
        self.atoms.define(leaf, Interval::full(width, sign), Vec::new()).into()
    }

    /// A fixed form modulo 2^w.
    pub(super) fn wrapped(&mut self, form: Form, width: Width, sign: Sign) -> Form {
        if let Some(number) = form.as_number() {
            return Form::number(width.read(sign, number));
        }
        let range = self.range(&form).wrapped(width, sign);
        self.atoms.define(Definition::Wrapped { form, width, sign }, range, Vec::new()).into()
    }

    /// The quotient by a positive number, rounded down. The dividend is within `0..2^w` if it is fixed and its needs are met.
    pub(super) fn quotient(
        &mut self,
        dividend: Reading,
        divisor: &Int,
        width: Width,
        block: Block,
    ) -> Reading {
        let Reading { form, needs, .. } = dividend;
        if form.terms.iter().all(|term| term.1.mod_floor(divisor).is_zero()) {
            return Reading { form: form.divided(divisor), is_exact: true, needs };
        }
        let high =
            Bound { side: Side::High, form: form.clone(), divisor: divisor.clone(), needs: Needs::NONE };
        let low = Bound { side: Side::Low, form: form.clone().offset(Int::ONE - divisor), ..high.clone() };
        let divided =
            |range: Interval| Interval::new(range.lo.div_floor(divisor), range.hi.div_floor(divisor));
        let range = self.range(&form);
        let form = if self.is_fixed(&form) && width.holds(Unsigned, divisor) {
            // A dividend that wraps breaks one bound or the other.
            let mut bounds = Vec::new();
            if !range.lo.is_negative() {
                bounds.push(high);
            }
            if range.hi < width.modulus() {
                bounds.push(low);
            }
            let definition = Definition::Quotient { dividend: form, width, divisor: divisor.clone() };
            self.atoms.define(definition, divided(range.wrapped(width, Unsigned)), bounds).into()
        } else {
            self.changing(block, divided(range), vec![high, low])
        };
        Reading { form, is_exact: true, needs }
    }

    /// The lesser or the greater of two exact readings.
    pub(super) fn extremum(
        &mut self,
        side: Side,
        operands: [Reading; 2],
        width: Width,
        sign: Sign,
        block: Block,
    ) -> Reading {
        let needs = operands[0].needs | operands[1].needs;
        let operands = operands.map(|operand| operand.form);
        let is_fixed = operands.iter().all(|operand| self.is_fixed(operand));
        let [a, b] = operands.each_ref().map(|operand| {
            let range = self.range(operand);
            if is_fixed { range.wrapped(width, sign) } else { range }
        });
        let range = match side {
            Side::Low => Interval::new(a.lo.min(b.lo), a.hi.min(b.hi)),
            Side::High => Interval::new(a.lo.max(b.lo), a.hi.max(b.hi)),
        };
        let form = if is_fixed {
            // An operand that is poison need not fit the type, and then bounds nothing.
            let fitting = operands.iter().filter(|operand| fits(&self.range(operand), width, sign));
            let bounds = fitting.map(|it| Bound::whole(side.other(), it.clone(), Needs::NONE)).collect();
            self.atoms.define(Definition::Extremum { side, operands, width, sign }, range, bounds).into()
        } else {
            let atom = self.atoms.add(Origin::Changing(block), range);
            let bounds = operands.iter().map(|it| Bound::whole(side.other(), it.clone(), Needs::NONE));
            self.atoms[atom].bounds = bounds.collect();
            self.atoms[atom].arms = operands.into();
            atom.into()
        };
        Reading { form, is_exact: true, needs }
    }

    /// The absolute value of a fixed atom, if a machine word holds that.
    pub(super) fn magnitude(&mut self, atom: Atom) -> Option<Form> {
        let range = &self.atoms[atom].range;
        let width = [Width::I32, Width::I64].into_iter().find(|&width| fits(range, width, Signed))?;
        let range = Interval::new(0, range.lo.abs().max(range.hi.abs()));
        Some(self.atoms.define(Definition::Magnitude { form: atom.into(), width }, range, Vec::new()).into())
    }
}

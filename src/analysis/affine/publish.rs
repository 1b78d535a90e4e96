//! Forms as expressions, and requirements as assumptions.

use super::atoms::{Definition, Origin, Side};
use super::form::{Atom, Monomial};
use super::{Form, Nest, Requirement};
use crate::expr::comparison::{Bounds, Comparison, lower};
use crate::expr::{Assumption, Condition, Expr, Loop, Op, Owner, Quantity, Relation, Variable};
use crate::ir::{Block, LoopId, Value};
use crate::limits::fixed::affine::{LONGEST_RUN, SHORTEST_RUN};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Sign, Width};
use rustc_hash::FxHashMap;

/// Gives out the variables and the loops of one plan.
pub(in crate::analysis) struct Publisher<'n, 'a> {
    nest: &'n Nest<'a>,
    owner: Owner,
    reads: FxHashMap<Atom, (Sign, Expr)>,
    pub sources: FxHashMap<Variable, Value>,
    pub headers: FxHashMap<Loop, Block>,
}

impl Bounds<Monomial> for &Nest<'_> {
    fn extent(&self, side: &Form) -> Option<Interval> {
        Some(self.range(side))
    }

    fn fits(&mut self, _: &Form, _: Width, _: Sign) -> bool {
        false
    }
}

impl Nest<'_> {
    /// Whether a guard would read a value to compute a fixed form.
    pub(in crate::analysis) fn reads(&self, form: &Form, is_meant: &impl Fn(Value) -> bool) -> bool {
        let mut work: Vec<Atom> = form.atoms().collect();
        let mut next = 0;
        while let Some(&atom) = work.get(next) {
            next += 1;
            let rests;
            let operands = match &self.atoms[atom].origin {
                &Origin::Fixed(Definition::Leaf { value, .. }) if is_meant(value) => return true,
                Origin::Fixed(
                    Definition::Wrapped { form, .. }
                    | Definition::Magnitude { form, .. }
                    | Definition::Quotient { dividend: form, .. },
                ) => std::slice::from_ref(form),
                Origin::Fixed(
                    Definition::Extremum { operands, .. } | Definition::Remainder { operands, .. },
                ) => operands,
                Origin::Fixed(Definition::Length(limits)) => {
                    rests = limits.iter().map(|limit| limit.0.clone()).collect::<Vec<Form>>();
                    &rests[..]
                }
                _ => &[],
            };
            for inner in operands.iter().flat_map(Form::atoms) {
                if !work.contains(&inner) {
                    work.push(inner);
                }
            }
        }
        false
    }

    pub(in crate::analysis) fn requirement_reads(
        &self,
        position: usize,
        is_meant: &impl Fn(Value) -> bool,
    ) -> bool {
        self.requirement(position).forms().any(|form| self.reads(form, is_meant))
    }

    /// Whether a form changes with the iteration numbers of the loops around a block, and with nothing else.
    pub(in crate::analysis) fn recurs_at(&self, form: &Form, block: Block) -> bool {
        let is_allowed = |atom: Atom| match self.atoms[atom].origin {
            Origin::Fixed(_) => true,
            Origin::Iteration(of) => self.cfg.contains(of, block),
            Origin::Changing(_) => false,
        };
        form.atoms().all(is_allowed) && !self.is_fixed(form)
    }
}

impl<'n, 'a> Publisher<'n, 'a> {
    pub(in crate::analysis) fn new(nest: &'n Nest<'a>) -> Publisher<'n, 'a> {
        Publisher {
            nest,
            owner: Owner::fresh(),
            reads: FxHashMap::default(),
            sources: FxHashMap::default(),
            headers: FxHashMap::default(),
        }
    }

    /// A fixed atom as a machine value, and the sign to read that by.
    fn read(&mut self, atom: Atom) -> Option<(Sign, Expr)> {
        if let Some(known) = self.reads.get(&atom) {
            return Some(known.clone());
        }
        let Origin::Fixed(definition) = &self.nest.atoms[atom].origin else { return None };
        let read = match definition {
            Definition::Leaf { value, sign, clamp } => (*sign, self.leaf(*value, *sign, clamp.as_ref())?),
            Definition::Wrapped { form, width, sign } => (*sign, self.fixed(form, *width)?),
            Definition::Quotient { dividend, width, divisor } => {
                (Unsigned, self.fixed(dividend, *width)?.udiv(Expr::constant(*width, divisor.clone())))
            }
            Definition::Extremum { side, operands: [a, b], width, sign } => {
                let op = if *side == Side::Low { Op::Min(*sign) } else { Op::Max(*sign) };
                (*sign, Expr::apply(op, *width, [self.fixed(a, *width)?, self.fixed(b, *width)?]))
            }
            Definition::Remainder { operands: [a, b], width } => {
                let (a, b) = (self.fixed(a, *width)?, self.fixed(b, *width)?);
                (Unsigned, &a - a.udiv(&b) * b)
            }
            Definition::Length(limits) => {
                let mut lengths = vec![Expr::constant(Width::I64, LONGEST_RUN)];
                for (rest, pace) in limits {
                    let rest = self.fixed(rest, Width::I64)?;
                    lengths.push(if pace.is_one() {
                        rest
                    } else {
                        rest.udiv(Expr::constant(Width::I64, pace.clone()))
                    });
                }
                (Unsigned, Expr::apply(Op::Min(Unsigned), Width::I64, lengths).umax(SHORTEST_RUN))
            }
            Definition::Magnitude { form, width } => {
                (Unsigned, self.fixed(form, *width)?.smax(self.fixed(&-form, *width)?))
            }
        };
        self.reads.insert(atom, read.clone());
        Some(read)
    }

    fn leaf(&mut self, value: Value, sign: Sign, clamp: Option<&(Int, Int)>) -> Option<Expr> {
        let function = self.nest.function;
        let width = function.width(value)?;
        let variable = Variable::new(self.owner, value.index() as u32, function.value_name(value), width);
        self.sources.insert(variable.clone(), value);
        let mut expr = Expr::from(variable);
        if let Some((lo, hi)) = clamp {
            if *lo > width.least(sign) {
                expr = Expr::apply(Op::Max(sign), width, [expr, Expr::constant(width, lo.clone())]);
            }
            if *hi < width.greatest(sign) {
                expr = Expr::apply(Op::Min(sign), width, [expr, Expr::constant(width, hi.clone())]);
            }
        }
        Some(expr)
    }

    /// A fixed form modulo 2^w.
    pub(in crate::analysis) fn fixed(&mut self, form: &Form, width: Width) -> Option<Expr> {
        let mut terms = Vec::new();
        if !width.wrap(&form.constant).is_zero() {
            terms.push(Expr::constant(width, form.constant.clone()));
        }
        for (monomial, factor) in form.terms.iter().filter(|term| !width.wrap(&term.1).is_zero()) {
            let mut factors = Vec::new();
            if !width.wrap(factor).is_one() {
                factors.push(Expr::constant(width, factor.clone()));
            }
            for &atom in monomial.factors() {
                let (sign, read) = self.read(atom)?;
                let cast = if read.width() > width { Op::Trunc } else { Op::Extend(sign) };
                factors.push(Expr::apply(cast, width, [read]));
            }
            terms.push(Expr::apply(Op::Mul, width, factors));
        }
        let sum =
            if terms.is_empty() { Expr::constant(width, 0) } else { Expr::apply(Op::Add, width, terms) };
        sum.validate().is_ok().then_some(sum)
    }

    /// A form modulo 2^w, if it is a line in each iteration number that it has, and those are of loops around `block`.
    pub(in crate::analysis) fn recurrence(
        &mut self,
        form: &Form,
        width: Width,
        block: Block,
    ) -> Option<Expr> {
        let nest = self.nest;
        let Some(atom) = form.atoms().max_by_key(|&atom| nest.order(atom)) else {
            return self.fixed(form, width);
        };
        match nest.atoms[atom].origin {
            Origin::Fixed(_) => self.fixed(form, width),
            Origin::Iteration(of) if nest.cfg.contains(of, block) => {
                let [start, step] = form.as_line(atom)?;
                let operands =
                    [self.recurrence(&start, width, block)?, self.recurrence(&step, width, block)?];
                Some(Expr::addrec(&self.of_loop(of), operands))
            }
            _ => None,
        }
    }

    fn of_loop(&mut self, of: LoopId) -> Loop {
        let header = self.nest.cfg[of].header;
        let named = Loop::new(self.owner, of.index() as u32, self.nest.function.block_name(header));
        self.headers.insert(named.clone(), header);
        named
    }

    fn quantity(&mut self, form: &Form) -> Option<Quantity> {
        let mut terms = Vec::new();
        for (monomial, factor) in &form.terms {
            let mut factors = Vec::new();
            if !factor.is_one() {
                factors.push(Quantity::number(factor.clone()));
            }
            for &atom in monomial.factors() {
                let (sign, read) = self.read(atom)?;
                factors.push(Quantity::read(sign, read));
            }
            terms.push(Quantity::product(factors));
        }
        if !form.constant.is_zero() {
            terms.push(Quantity::number(form.constant.clone()));
        }
        Some(Quantity::sum(terms))
    }

    /// `form relation 0`, with a check in the narrowest type that the atoms' ranges allow.
    fn comparison(&mut self, relation: Relation, form: &Form) -> Option<Condition> {
        let mut least = Width::I1;
        let mut sign = Unsigned;
        for atom in form.atoms() {
            let (own_sign, read) = self.read(atom)?;
            least = least.max(Width::usual(read.width().bits()));
            if own_sign == Signed {
                sign = Signed;
            }
        }
        let mut bounds = self.nest;
        let condition = match lower(relation, form, least, sign, &mut bounds)? {
            Comparison::Settled(truth) => Condition::holds(truth.into()),
            Comparison::Machine(predicate, width, [left, right]) => {
                let check = self.fixed(&left, width)?.compare(predicate, self.fixed(&right, width)?);
                let (left, right) = (self.quantity(&left)?, self.quantity(&right)?);
                Condition::compare(Relation::of(predicate), left, right).with_narrow_check(check)
            }
        };
        condition.validate().is_ok().then_some(condition)
    }

    pub(in crate::analysis) fn assumption(&mut self, position: usize) -> Option<Assumption> {
        let condition = match self.nest.requirement(position) {
            Requirement::NotNegative(form) => self.comparison(Relation::Ge, form)?,
            Requirement::NotZero(form) => self.comparison(Relation::Ne, form)?,
            Requirement::Either(sides) => {
                let mut options = Vec::new();
                for side in sides {
                    let parts = side.iter().map(|form| self.comparison(Relation::Ge, form));
                    options.push(Condition::all(parts.collect::<Option<Vec<Condition>>>()?));
                }
                Condition::any(options)
            }
        };
        condition.validate().is_ok().then(|| Assumption::new(condition))
    }
}

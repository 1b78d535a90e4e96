//! Printing expressions, in LLVM's SCEV syntax or as a person would write them.
//!
//! The parser reads both back. The text is never much larger than the graph: past a size, shared parts are bound to names.

use super::{Condition, Expr, Kind, Loop, Op, Variable};
use crate::limits::fixed::input::MAX_PRINTED_TREE;
use crate::num::{Int, Sign, Width};
use rustc_hash::FxHashMap;
use std::fmt::{self, Write};

type Rename<'a> = Box<dyn Fn(&Variable) -> Option<String> + 'a>;

/// An [`Expr`] or a [`Condition`] that prints as a person would write it: `smax(%n - 1, 0)`.
pub struct Readable<'a> {
    subject: Subject<'a>,
    rename: Option<Rename<'a>>,
}

enum Subject<'a> {
    Expr(&'a Expr),
    Condition(&'a Condition),
}

impl<'a> Readable<'a> {
    /// Prints each variable by the name that `rename` gives it, if any.
    pub fn renaming(self, rename: impl Fn(&Variable) -> Option<String> + 'a) -> Readable<'a> {
        Readable { rename: Some(Box::new(rename)), ..self }
    }
}

impl Expr {
    /// The expression with subtractions, few parentheses and no wrap flags: `%n - 1` for `(-1 + %n)`.
    pub fn readable(&self) -> Readable<'_> {
        Readable { subject: Subject::Expr(self), rename: None }
    }
}

impl Condition {
    /// The condition's text, in which variables can be renamed.
    pub fn readable(&self) -> Readable<'_> {
        Readable { subject: Subject::Condition(self), rename: None }
    }
}

impl fmt::Display for Readable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer { rename: self.rename.as_ref(), ..Printer::for_people() };
        match self.subject {
            Subject::Expr(expr) => printer.whole(expr, false),
            Subject::Condition(condition) => printer.condition(condition, Level::Or),
        }
        f.pad(&printer.out)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer { out: String::with_capacity(64), ..Printer::default() };
        printer.whole(self, false);
        f.pad(&printer.out)
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.width())
    }
}

/// How tightly a form binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Or,
    And,
    Compare,
    Sum,
    Product,
    Atom,
}

#[derive(Default)]
pub(super) struct Printer<'a> {
    pub(super) out: String,
    for_people: bool,
    /// Whether a variable that is read as unsigned needs `unsigned(…)` around it.
    pub(super) spells_unsigned: bool,
    rename: Option<&'a Rename<'a>>,
    bound: FxHashMap<&'a Expr, usize>,
}

impl<'a> Printer<'a> {
    pub(super) fn for_people() -> Printer<'a> {
        Printer { for_people: true, ..Printer::default() }
    }

    pub(super) fn put(&mut self, text: impl fmt::Display) {
        _ = write!(self.out, "{text}");
    }

    /// Writes `body`, in parentheses if `needed`.
    pub(super) fn grouped(&mut self, needed: bool, body: impl FnOnce(&mut Self)) {
        self.out.extend(needed.then_some('('));
        body(self);
        self.out.extend(needed.then_some(')'));
    }

    /// Writes `expr` with its bindings; with `show_width`, so that the text alone gives its width.
    pub(super) fn whole(&mut self, expr: &'a Expr, show_width: bool) {
        if expr.size() > MAX_PRINTED_TREE {
            for (number, part) in (1..).zip(shared_parts(expr)) {
                self.put(format_args!("{}${number} = ", if number == 1 { "let " } else { ", " }));
                self.expr(part, Level::Or);
                self.bound.insert(part, number);
            }
            self.put(if self.bound.is_empty() { "" } else { " in " });
        }
        self.maybe_typed(expr, Level::Or, show_width && !expr.shows_width());
        self.bound.clear();
    }

    fn maybe_typed(&mut self, expr: &'a Expr, level: Level, typed: bool) {
        if typed {
            self.put(format_args!("{} ", expr.width()));
        }
        self.expr(expr, if typed { Level::Atom } else { level });
    }

    /// Writes `expr` where a form of at least `level` is expected.
    fn expr(&mut self, expr: &'a Expr, level: Level) {
        if let Some(&number) = self.bound.get(expr) {
            return self.put(format_args!("${number}"));
        }
        match expr.kind() {
            Kind::Constant(value) if expr.width() == Width::I1 => self.put(value.is_one()),
            Kind::Constant(value) => self.put(expr.width().read(Sign::Signed, value)),
            Kind::Variable(variable) => self.variable(variable),
            Kind::AddRec(of, operands) => self.recurrence(expr, of, operands),
            Kind::Apply(op, [operand]) if op.is_cast() => self.grouped(true, |printer| {
                printer.put(format_args!("{op} "));
                printer.maybe_typed(operand, Level::Atom, true);
                printer.put(format_args!(" to {}", expr.width()));
            }),
            Kind::Apply(Op::Select, operands) => self.grouped(true, |printer| {
                printer.put(Op::Select);
                for operand in operands {
                    printer.out.push(' ');
                    printer.expr(operand, Level::Atom);
                }
            }),
            Kind::Apply(op, operands) if self.for_people => self.casually(op, operands, level),
            Kind::Apply(op, operands) => {
                self.grouped(true, |printer| printer.infix(op, operands, Level::Atom));
                if !expr.flags().is_empty() {
                    self.put(expr.flags());
                }
            }
            Kind::Invalid => self.put("<invalid>"),
        }
    }

    pub(super) fn variable(&mut self, variable: &Variable) {
        if variable.counted_loop().is_some() && variable.width() != Width::I64 {
            self.put(format_args!("{} ", variable.width()));
        }
        let renamed = self.rename.and_then(|rename| rename(variable));
        self.out.push_str(renamed.as_deref().unwrap_or(variable.name()));
    }

    fn recurrence(&mut self, expr: &Expr, of: &Loop, operands: &'a [Expr]) {
        for (index, operand) in operands.iter().enumerate() {
            self.out.push_str(if index == 0 { "{" } else { ",+," });
            self.expr(operand, Level::Or);
        }
        self.out.push('}');
        if !self.for_people {
            self.put(expr.flags());
        }
        self.out.extend(["<", of.name(), ">"]);
    }

    fn infix(&mut self, op: Op, operands: &'a [Expr], level: Level) {
        if operands.len() == 1 {
            self.out.extend([op.name(), " "]);
        }
        let hides_width = matches!(op, Op::Compare(_)) && !operands.iter().any(Expr::shows_width);
        self.maybe_typed(&operands[0], level, hides_width);
        for operand in &operands[1..] {
            self.out.extend([" ", op.name(), " "]);
            match (op, operand.as_constant()) {
                // Beside an unsigned comparison, a negative number would mislead.
                (Op::Compare(predicate), Some(value))
                    if predicate.sign() == Some(Sign::Unsigned) && operand.width() != Width::I1 =>
                {
                    self.put(value)
                }
                _ => self.expr(operand, level),
            }
        }
    }

    fn casually(&mut self, op: Op, operands: &'a [Expr], level: Level) {
        let (own, inner) = match op {
            Op::Or => (Level::Or, Level::Compare),
            Op::And => (Level::And, Level::Compare),
            Op::Compare(_) => (Level::Compare, Level::Sum),
            _ if op.is_division() => (Level::Sum, Level::Atom),
            _ if op.is_on_bits() => (Level::Compare, Level::Atom),
            Op::Add => return self.grouped(level > Level::Sum, |printer| printer.sum(operands)),
            Op::Mul => {
                return self.grouped(level > Level::Product, |printer| {
                    let negative = negative_factor(&operands[0]);
                    printer.out.extend(negative.is_some().then_some('-'));
                    printer.product(negative, operands);
                });
            }
            _ => {
                for (index, operand) in operands.iter().enumerate() {
                    self.out.extend(if index == 0 { [op.name(), "("] } else { [",", " "] });
                    self.expr(operand, Level::Or);
                }
                return self.out.push(')');
            }
        };
        self.grouped(level > own, |printer| printer.infix(op, operands, inner));
    }

    /// Added terms come before subtracted ones, and a constant after the others of its sign.
    fn sum(&mut self, terms: &'a [Expr]) {
        let mut terms: Vec<(Option<Int>, &[Expr])> = (terms.iter())
            .map(|term| match term.kind() {
                Kind::Apply(Op::Mul, factors) if !self.bound.contains_key(term) => factors,
                _ => std::slice::from_ref(term),
            })
            .map(|factors| (negative_factor(&factors[0]), factors))
            .collect();
        terms.sort_by_key(|(negative, factors)| {
            (negative.is_some(), factors.iter().all(|f| f.as_constant().is_some()))
        });
        for (index, (negative, factors)) in terms.into_iter().enumerate() {
            self.out.push_str(sign_of_term(index == 0, negative.is_some()));
            self.product(negative, factors);
        }
    }

    /// `magnitude` replaces the first factor, whose sign has been written.
    fn product(&mut self, magnitude: Option<Int>, factors: &'a [Expr]) {
        match magnitude {
            Some(magnitude) if magnitude.is_one() && factors.len() > 1 => {
                return self.product(None, &factors[1..]);
            }
            Some(magnitude) => self.put(magnitude),
            None => self.expr(&factors[0], Level::Atom),
        }
        for factor in &factors[1..] {
            self.out.push('*');
            self.expr(factor, Level::Atom);
        }
    }
}

pub(super) fn sign_of_term(is_first: bool, is_negative: bool) -> &'static str {
    match (is_first, is_negative) {
        (true, false) => "",
        (true, true) => "-",
        (false, false) => " + ",
        (false, true) => " - ",
    }
}

/// The magnitude of a negative constant.
fn negative_factor(expr: &Expr) -> Option<Int> {
    let value = expr.width().read(Sign::Signed, expr.as_constant()?);
    (value.is_negative() && expr.width() != Width::I1).then(|| -value)
}

/// The compound parts that are used more than once, operands first.
fn shared_parts(expr: &Expr) -> Vec<&Expr> {
    fn count<'a>(expr: &'a Expr, uses: &mut FxHashMap<&'a Expr, u32>, order: &mut Vec<&'a Expr>) {
        if !expr.operands().is_empty() && *uses.entry(expr).and_modify(|uses| *uses = 2).or_insert(1) == 1 {
            expr.operands().iter().for_each(|operand| count(operand, uses, order));
            order.push(expr);
        }
    }
    let (mut uses, mut order) = (FxHashMap::default(), vec![]);
    count(expr, &mut uses, &mut order);
    order.retain(|part| uses[part] > 1);
    order
}

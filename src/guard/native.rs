//! What guards in C and in Rust share: integers of any width, in the few types that those languages have.
//!
//! An `i1` is a `bool`. Any other value is in the least unsigned type that holds it, with its spare bits clear.

use super::program::{Effect, Operand, Parameter, Program, Step};
use crate::expr::{Op, Relation};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign, Width};

/// A language's spelling. Each `ty` is `i1`, `i8`, `i16`, `i32`, `i64` or `i128`, and each operand is an [`atom`].
pub(super) trait Dialect: Sized {
    /// The widest integer that every target has.
    const WIDEST: Width;

    fn literal(sign: Sign, ty: Width, value: &Int) -> String;
    fn cast(value: &str, sign: Sign, ty: Width) -> String;
    /// The sum or the product, modulo the size of `ty`.
    fn wrapping(op: Op, ty: Width, a: &str, b: &str) -> String;
    /// The quotient, or `otherwise` if `b` is 0.
    fn checked_div(a: &str, b: &str, otherwise: &str) -> String;
    fn select(test: &str, a: &str, b: &str) -> String;
    /// `ctlz`, `cttz` or `ctpop` of a value of `width`, in its type.
    fn count_bits(op: Op, width: Width, a: &str) -> String;
    fn define(name: &str, ty: Width, value: &str) -> String;
    /// A pointer's address, as an atom of an unsigned type.
    fn address(pointer: &str) -> String;
    /// A statement that returns false unless `test` holds.
    fn require(test: &str) -> String;
    /// Statements that define `result` as what is `offset` bytes, a signed number, from `base`.
    fn load(result: &Parameter, base: &str, offset: &str) -> String;
    /// If parameter number `k` is past [`WIDEST`](Dialect::WIDEST), this defines `pk` as the array of its limbs.
    fn function(program: &Program, statements: &str, result: &str) -> String;
}

/// The type for arithmetic on values of `width`.
pub(super) fn holder(width: Width) -> Width {
    Width::of(width.bits().next_power_of_two().max(8))
}

pub(super) fn storage(width: Width) -> Width {
    if width == Width::I1 { width } else { holder(width) }
}

/// `code` in a form that can be an operand.
pub(super) fn atom(code: &str) -> String {
    if code.contains(' ') { format!("({code})") } else { code.into() }
}

pub(super) fn function<D: Dialect>(program: &Program) -> String {
    let (mut values, mut conversions) = (Vec::new(), Vec::new());
    for (index, Parameter { identifier, width, pointer, is_read, .. }) in
        program.parameters.iter().enumerate()
    {
        let (own, width) = (format!("p{index}"), *width);
        let bits = match pointer {
            Some(_) => Some(D::cast(&D::address(identifier), Unsigned, holder(width))),
            None => (storage(width) != width).then(|| identifier.clone()),
        };
        values.push(if bits.is_some() { own.clone() } else { identifier.clone() });
        let bits = bits.filter(|_| *is_read && width <= D::WIDEST);
        conversions
            .push(bits.map(|it| D::define(&own, holder(width), &store::<D>(&it, width))).unwrap_or_default());
    }
    let given = conversions.iter().zip(&program.parameters).filter(|pair| !pair.1.is_loaded);
    let mut statements: String = given.map(|pair| pair.0.as_str()).collect();
    let writer = Writer::<D> { parameters: values, dialect: std::marker::PhantomData };
    let mut result = writer.stored(&program.result, Width::I1);
    for index in 0..=program.steps.len() {
        for effect in program.effects_before(index) {
            statements += &match *effect {
                Effect::Require(ref test) => D::require(&writer.stored(test, Width::I1)),
                Effect::Load { result, base, ref offset, .. } => {
                    let Parameter { identifier, width, .. } = &program.parameters[base];
                    let offset = writer.ordered(offset, *width, Signed);
                    D::load(&program.parameters[result], identifier, &offset) + &conversions[result]
                }
            };
        }
        let Some(step) = program.steps.get(index) else { break };
        if program.result == Operand::Step(index) && program.effects.is_empty() {
            result = writer.step(step);
            break;
        } else {
            statements += &D::define(&format!("t{index}"), storage(step.to), &writer.step(step));
        }
    }
    D::function(program, &statements, &result)
}

/// `code`, of the holder's type, as a value of `width`.
fn store<D: Dialect>(code: &str, width: Width) -> String {
    let masked =
        format!("{} & {}", atom(code), atom(&D::literal(Unsigned, holder(width), &width.greatest(Unsigned))));
    match width {
        Width::I1 => format!("({masked}) != 0"),
        _ if holder(width) == width => code.into(),
        _ => masked,
    }
}

struct Writer<D> {
    parameters: Vec<String>,
    dialect: std::marker::PhantomData<D>,
}

impl<D: Dialect> Writer<D> {
    fn stored(&self, operand: &Operand, width: Width) -> String {
        match operand {
            Operand::Constant(value) if width == Width::I1 => value.is_one().to_string(),
            Operand::Constant(value) => atom(&D::literal(Unsigned, holder(width), value)),
            Operand::Parameter(index) => self.parameters[*index].clone(),
            Operand::Limb { parameter, place } => format!("p{parameter}[{place}]"),
            Operand::Step(index) => format!("t{index}"),
        }
    }

    /// The operand in its holder's type.
    fn number(&self, operand: &Operand, width: Width) -> String {
        let stored = self.stored(operand, width);
        if width == Width::I1 { atom(&D::cast(&stored, Unsigned, holder(width))) } else { stored }
    }

    /// The operand in a form whose native order is that of `sign`.
    fn ordered(&self, operand: &Operand, width: Width, sign: Sign) -> String {
        let (ty, number) = (holder(width), self.number(operand, width));
        atom(&match (sign, operand) {
            (Unsigned, _) => return number,
            (Signed, Operand::Constant(value)) if ty == width => {
                D::literal(Signed, ty, &width.read(Signed, value))
            }
            (Signed, _) if ty == width => D::cast(&number, Signed, ty),
            // Flipping the sign bit adds 2^(w-1) to the signed reading.
            (Signed, _) => format!("{number} ^ {}", atom(&D::literal(Unsigned, ty, &-width.least(Signed)))),
        })
    }

    fn step(&self, step: &Step) -> String {
        let Step { op, from, to, .. } = *step;
        let (left, right) = (&step.operands[0], &step.operands[step.operands.len() - 1]);
        let (a, b) = (self.number(left, from), self.number(right, from));
        let ty = holder(to);
        let literal = |value: Int| atom(&D::literal(Unsigned, ty, &ty.wrap(&value)));
        let compare = |relation: Relation, sign| {
            format!("{} {relation} {}", self.ordered(left, from, sign), self.ordered(right, from, sign))
        };
        let code = match op {
            Op::Compare(predicate) => {
                return compare(Relation::of(predicate), predicate.sign().unwrap_or(Unsigned));
            }
            Op::And | Op::Or => {
                return format!("{} {op} {}", self.stored(left, from), self.stored(right, from));
            }
            Op::Extend(Unsigned) => return D::cast(&self.stored(left, from), Unsigned, ty),
            Op::Extend(Signed) if holder(from) == from => {
                D::cast(&self.ordered(left, from, Signed), Unsigned, ty)
            }
            Op::Extend(Signed) => {
                let biased = atom(&D::cast(&self.ordered(left, from, Signed), Unsigned, ty));
                D::wrapping(Op::Add, ty, &biased, &literal(from.least(Signed)))
            }
            Op::Trunc => D::cast(&a, Unsigned, ty),
            Op::Add | Op::Mul => D::wrapping(op, ty, &a, &b),
            Op::UDiv if matches!(right, Operand::Constant(_)) => format!("{a} / {b}"),
            Op::UDiv => D::checked_div(&a, &b, &literal(to.greatest(Unsigned))),
            Op::Min(sign) => D::select(&compare(Relation::Lt, sign), &a, &b),
            Op::Max(sign) => D::select(&compare(Relation::Gt, sign), &a, &b),
            Op::UMinSeq => D::select(&compare(Relation::Lt, Unsigned), &a, &b),
            Op::Ctlz | Op::Cttz | Op::Ctpop => D::count_bits(op, from, &a),
            Op::BitAnd | Op::BitOr => format!("{a} {op} {b}"),
            Op::BitXor => format!("{a} ^ {b}"),
            _ => unreachable!("no program has `{op}`"),
        };
        store::<D>(&code, to)
    }
}

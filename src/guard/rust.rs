//! Rust's spelling. Nothing in it can panic, with or without overflow checks.

use super::native::{Dialect, atom, holder, storage};
use super::program::{Parameter, Program};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign, Width};

pub(super) struct Rust;

fn type_name(sign: Sign, ty: Width) -> String {
    match (sign, ty.bits()) {
        (_, 1) => "bool".into(),
        (Unsigned, bits) => format!("u{bits}"),
        (Signed, bits) => format!("i{bits}"),
    }
}

/// An atom where parentheses would draw a warning.
fn bare(atom: &str) -> &str {
    atom.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(atom)
}

impl Dialect for Rust {
    const WIDEST: Width = Width::I128;

    fn literal(sign: Sign, ty: Width, value: &Int) -> String {
        format!("{value}_{}", type_name(sign, ty))
    }

    fn cast(value: &str, sign: Sign, ty: Width) -> String {
        format!("{value} as {}", type_name(sign, ty))
    }

    fn wrapping(op: Op, _: Width, a: &str, b: &str) -> String {
        format!("{a}.wrapping_{}({})", if op == Op::Add { "add" } else { "mul" }, bare(b))
    }

    fn checked_div(a: &str, b: &str, otherwise: &str) -> String {
        format!("{a}.checked_div({}).unwrap_or({otherwise})", bare(b))
    }

    fn select(test: &str, a: &str, b: &str) -> String {
        format!("if {test} {{ {} }} else {{ {} }}", bare(a), bare(b))
    }

    fn count_bits(op: Op, width: Width, a: &str) -> String {
        let count = match (op, holder(width).bits() - width.bits()) {
            (Op::Ctlz, 0) => format!("{a}.leading_zeros()"),
            (Op::Ctlz, spare) => format!("{a}.leading_zeros() - {spare}"),
            (Op::Cttz, 0) => format!("{a}.trailing_zeros()"),
            (Op::Cttz, _) => format!("{a}.trailing_zeros().min({})", width.bits()),
            _ => format!("{a}.count_ones()"),
        };
        Rust::cast(&atom(&count), Unsigned, holder(width))
    }

    fn define(name: &str, _: Width, value: &str) -> String {
        format!("    let {name} = {value};\n")
    }

    fn address(pointer: &str) -> String {
        format!("{pointer}.addr()")
    }

    fn require(test: &str) -> String {
        format!("    if !{test} {{\n        return false;\n    }}\n")
    }

    fn load(result: &Parameter, base: &str, offset: &str) -> String {
        let place = format!("{base}.wrapping_offset({offset} as isize).cast::<{}>()", type_of(result));
        format!("    let {} = unsafe {{ {place}.read_unaligned() }};\n", result.identifier)
    }

    fn function(program: &Program, statements: &str, result: &str) -> String {
        let given = program.parameters.iter().filter(|it| !it.is_loaded);
        let typed: Vec<String> = given.map(|it| format!("{}: {}", it.identifier, type_of(it))).collect();
        let safety = if typed.len() < program.parameters.len() { "unsafe " } else { "" };
        format!(
            "pub {safety}fn {}({}) -> bool {{\n{statements}    {result}\n}}\n",
            program.name,
            typed.join(", ")
        )
    }
}

fn type_of(parameter: &Parameter) -> String {
    parameter.pointer.map_or_else(|| type_name(Unsigned, storage(parameter.width)), |_| "*const u8".into())
}

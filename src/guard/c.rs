//! C's spelling. All arithmetic is unsigned, so none is undefined.

use super::native::{Dialect, atom, holder, storage};
use super::program::{Parameter, Program};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign, Width};

pub(super) struct C;

fn type_name(sign: Sign, ty: Width) -> String {
    match (sign, ty.bits()) {
        (_, 1) => "bool".into(),
        (Unsigned, 128) => "__uint128_t".into(),
        (Unsigned, bits) => format!("uint{bits}_t"),
        (Signed, bits) => format!("int{bits}_t"),
    }
}

impl Dialect for C {
    const WIDEST: Width = Width::I64;

    fn literal(sign: Sign, ty: Width, value: &Int) -> String {
        match sign {
            Signed if value.bit_len() < 64 => value.to_string(),
            Signed => C::cast(&atom(&C::literal(Unsigned, ty, &ty.wrap(value))), Signed, ty),
            Unsigned => format!("{value}u"),
        }
    }

    fn cast(value: &str, sign: Sign, ty: Width) -> String {
        format!("({}){value}", type_name(sign, ty))
    }

    fn wrapping(op: Op, ty: Width, a: &str, b: &str) -> String {
        // Narrow operands would be promoted to `int`, where their product can overflow.
        if ty < Width::I32 {
            C::cast(&format!("((uint32_t){a} {op} {b})"), Unsigned, ty)
        } else {
            format!("{a} {op} {b}")
        }
    }

    fn checked_div(a: &str, b: &str, otherwise: &str) -> String {
        format!("{b} == 0 ? {otherwise} : {a} / {b}")
    }

    fn select(test: &str, a: &str, b: &str) -> String {
        format!("{test} ? {a} : {b}")
    }

    fn count_bits(op: Op, width: Width, a: &str) -> String {
        let bits = width.bits();
        let count = match op {
            Op::Ctlz => format!("{a} ? __builtin_clzll({a}) - {} : {bits}", 64 - bits),
            Op::Cttz => format!("{a} ? __builtin_ctzll({a}) : {bits}"),
            _ => format!("__builtin_popcountll({a})"),
        };
        C::cast(&atom(&count), Unsigned, holder(width))
    }

    fn define(name: &str, ty: Width, value: &str) -> String {
        format!("    const {} {name} = {value};\n", type_name(Unsigned, ty))
    }

    fn address(pointer: &str) -> String {
        format!("(uintptr_t){pointer}")
    }

    fn require(test: &str) -> String {
        format!("    if (!{test}) return false;\n")
    }

    fn load(result: &Parameter, base: &str, offset: &str) -> String {
        let (declared, name) = (declaration(result), &result.identifier);
        format!(
            "    {declared};\n    __builtin_memcpy(&{name}, (const char *){base} + {offset}, sizeof {name});\n"
        )
    }

    fn function(program: &Program, statements: &str, result: &str) -> String {
        let mut start = opening(program, false);
        if program.parameters.iter().any(|parameter| parameter.width > C::WIDEST) {
            start = format!("#ifdef __SIZEOF_INT128__\n{start}#else\n{}#endif\n", opening(program, true));
        }
        format!("#include <stdbool.h>\n#include <stdint.h>\n\n{start}{statements}    return {result};\n}}\n")
    }
}

fn declaration(Parameter { identifier, width, pointer, .. }: &Parameter) -> String {
    match pointer {
        Some(_) => format!("const void *{identifier}"),
        None => format!("{} {identifier}", type_name(Unsigned, storage(*width))),
    }
}

/// The signature, and the two limbs of each parameter past 64 bits. That is a `__uint128_t`, or else an array of 32-bit words.
fn opening(program: &Program, takes_arrays: bool) -> String {
    let (mut typed, mut statements) = (Vec::new(), String::new());
    for (index, parameter) in program.parameters.iter().enumerate().filter(|pair| !pair.1.is_loaded) {
        let (name, width) = (&parameter.identifier, parameter.width);
        typed.push(match takes_arrays && width > C::WIDEST {
            true => format!("const uint32_t {name}[{}]", width.bits().div_ceil(32)),
            false => declaration(parameter),
        });
        if width > C::WIDEST {
            let limbs = match (takes_arrays, width.bits()) {
                (false, _) => format!("(uint64_t){name}, (uint64_t)({name} >> 64)"),
                (true, ..=96) => format!("(uint64_t){name}[1] << 32 | {name}[0], {name}[2]"),
                (true, _) => {
                    format!("(uint64_t){name}[1] << 32 | {name}[0], (uint64_t){name}[3] << 32 | {name}[2]")
                }
            };
            statements += &format!("    const uint64_t p{index}[2] = {{{limbs}}};\n");
        }
    }
    let typed = if typed.is_empty() { "void".into() } else { typed.join(", ") };
    format!("bool {}({typed}) {{\n{statements}", program.name)
}

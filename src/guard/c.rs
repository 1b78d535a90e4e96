//! C's spelling. All arithmetic is unsigned, so none is undefined.

use super::native::{Dialect, atom, holder};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign, Width};

pub(super) struct C;

fn type_name(sign: Sign, ty: Width) -> String {
    match (sign, ty.bits()) {
        (_, 1) => "bool".into(),
        (Unsigned, 128) => "__uint128_t".into(),
        (Signed, 128) => "__int128_t".into(),
        (Unsigned, bits) => format!("uint{bits}_t"),
        (Signed, bits) => format!("int{bits}_t"),
    }
}

impl Dialect for C {
    fn literal(sign: Sign, ty: Width, value: &Int) -> String {
        match sign {
            Signed if value.bit_len() < 64 => value.to_string(),
            Signed => C::cast(&atom(&C::literal(Unsigned, ty, &ty.wrap(value))), Signed, ty),
            Unsigned if value.bit_len() <= 64 => format!("{value}u"),
            Unsigned => format!("(__uint128_t){}u << 64 | {}u", value.clone() >> 64, Width::I64.wrap(value)),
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
        let (bits, low, high) = (width.bits(), format!("(uint64_t){a}"), format!("(uint64_t)({a} >> 64)"));
        let count = match (op, width > Width::I64) {
            (Op::Ctlz, false) => format!("{a} ? __builtin_clzll({a}) - {} : {bits}", 64 - bits),
            (Op::Ctlz, true) => format!(
                "{high} ? __builtin_clzll({high}) - {} : {a} ? __builtin_clzll({low}) + {} : {bits}",
                128 - bits,
                bits - 64
            ),
            (Op::Cttz, false) => format!("{a} ? __builtin_ctzll({a}) : {bits}"),
            (Op::Cttz, true) => {
                format!("{low} ? __builtin_ctzll({low}) : {a} ? 64 + __builtin_ctzll({high}) : {bits}")
            }
            (_, false) => format!("__builtin_popcountll({a})"),
            (_, true) => format!("__builtin_popcountll({low}) + __builtin_popcountll({high})"),
        };
        C::cast(&atom(&count), Unsigned, holder(width))
    }

    fn define(name: &str, ty: Width, value: &str) -> String {
        format!("    const {} {name} = {value};\n", type_name(Unsigned, ty))
    }

    fn function(name: &str, parameters: &[(&str, Width)], statements: &str, result: &str) -> String {
        let typed: Vec<String> =
            parameters.iter().map(|(name, ty)| format!("{} {name}", type_name(Unsigned, *ty))).collect();
        let typed = if typed.is_empty() { "void".into() } else { typed.join(", ") };
        format!(
            "#include <stdbool.h>\n#include <stdint.h>\n\nbool {name}({typed}) {{\n{statements}    return {result};\n}}\n"
        )
    }
}

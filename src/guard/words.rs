//! Values past 64 bits in C, which has no wider integer on 32-bit targets.
//!
//! Such a value is an array of 32-bit words, lowest first, with its spare bits clear. Since
//! (2^32 - 1)^2 + 2 * (2^32 - 1) < 2^64, a product of two words, a word and a carry always fit 64 bits together.

use super::c::{C, type_name};
use super::native::{Dialect, Writer, holder, storage, store};
use super::program::{Operand, Step};
use crate::expr::{Op, Relation};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign, Width};

pub(super) fn length(width: Width) -> u32 {
    width.bits().div_ceil(32)
}

/// How many bits of the top word are in use.
fn top_bits(width: Width) -> u32 {
    width.bits() - 32 * (length(width) - 1)
}

/// The bits of the top word that are in use, unless all are.
fn top_mask(width: Width) -> Option<u32> {
    (top_bits(width) < 32).then(|| (1 << top_bits(width)) - 1)
}

/// The words of an unsigned integer of C, or of an array.
pub(super) fn split(value: &str, width: Width, is_array: bool) -> Vec<String> {
    let word = |index: u32| match index {
        _ if is_array => format!("{value}[{index}]"),
        0 => format!("(uint32_t){value}"),
        _ => format!("(uint32_t)({value} >> {})", 32 * index),
    };
    (0..length(width)).map(word).collect()
}

/// Defines a value of `width` by its first words. The others are 0.
pub(super) fn define(name: &str, width: Width, mut words: Vec<String>) -> String {
    words.truncate(length(width) as usize);
    if let (Some(top), Some(mask)) = (words.get_mut(length(width) as usize - 1), top_mask(width)) {
        *top = format!("({top}) & {mask}u");
    }
    format!("const uint32_t {name}[{}] = {{{}}};", length(width), words.join(", "))
}

/// The lines that define `t`, the result of a step that reads or makes a value past 64 bits.
pub(super) fn statements(writer: &Writer<C>, t: &str, step: &Step) -> Vec<String> {
    let Step { op, from, to, .. } = *step;
    let (mut lines, n, is_array) = (Vec::new(), length(from), from > C::WIDEST);
    let operands = step.operands.iter().zip(["a", "b"]).map(|(operand, side)| match operand {
        Operand::Constant(value) => {
            let word = |index| format!("{}u", Width::I32.wrap(&(value.clone() >> (32 * index))));
            lines.push(define(&format!("{t}_{side}"), from, (0..n).map(word).collect()));
            format!("{t}_{side}")
        }
        _ => writer.stored(operand, from),
    });
    let operands: Vec<String> = operands.collect();
    let (a, b) = (&operands[0], &operands[operands.len() - 1]);
    let (zeroed, bit_of_a) =
        (format!("uint32_t {t}[{n}] = {{0}};"), format!("({a}[bit / 32] >> bit % 32 & 1)"));
    let cleared = top_mask(to).map(|mask| format!("{t}[{}] &= {mask}u;", n - 1));
    let choice = |relation| format!("const uint32_t *const {t} = {t}_order {relation} 0 ? {a} : {b};");
    let code = match op {
        Op::Extend(Unsigned) => define(t, to, split(a, from, is_array)),
        Op::Extend(Signed) => {
            let (mut words, top) = (split(a, from, is_array), n as usize - 1);
            lines.push(format!(
                "const uint32_t {t}_sign = 0u - ({} >> {} & 1);",
                words[top],
                top_bits(from) - 1
            ));
            if top_bits(from) < 32 {
                words[top] += &format!(" | {t}_sign << {}", top_bits(from));
            }
            words.resize(length(to) as usize, format!("{t}_sign"));
            define(t, to, words)
        }
        Op::Trunc if to > C::WIDEST => define(t, to, split(a, from, true)),
        Op::Trunc => {
            let low = format!("({})((uint64_t){a}[1] << 32 | {a}[0])", type_name(Unsigned, holder(to)));
            C::define(t, storage(to), &store::<C>(&low, to)).trim().into()
        }
        Op::Add => format!(
            "{zeroed}
for (uint64_t i = 0, sum = 0; i < {n}; i++, sum >>= 32) {{
    sum += (uint64_t){a}[i] + {b}[i];
    {t}[i] = (uint32_t)sum;
}}
{}",
            cleared.unwrap_or_default()
        ),
        Op::Mul => format!(
            "{zeroed}
for (unsigned i = 0; i < {n}; i++)
    for (uint64_t j = 0, sum = 0; i + j < {n}; j++, sum >>= 32) {{
        sum += (uint64_t){a}[i] * {b}[j] + {t}[i + j];
        {t}[i + j] = (uint32_t)sum;
    }}
{}",
            cleared.unwrap_or_default()
        ),
        // Long division. The rest never exceeds the bits read so far, so it fits. A divisor of 0 sets every bit.
        Op::UDiv => format!(
            "{zeroed}
for (uint32_t bit = {}, rest[{n}] = {{0}}, less[{n}]; bit-- > 0;) {{
    uint64_t carry = {bit_of_a}, borrow = 0;
    for (unsigned i = 0; i < {n}; i++, carry >>= 32, borrow >>= 63) {{
        carry |= (uint64_t)rest[i] << 1;
        rest[i] = (uint32_t)carry;
        borrow = (uint64_t)rest[i] - {b}[i] - borrow;
        less[i] = (uint32_t)borrow;
    }}
    if (borrow) continue;
    for (unsigned i = 0; i < {n}; i++) rest[i] = less[i];
    {t}[bit / 32] |= (uint32_t)1 << bit % 32;
}}",
            from.bits()
        ),
        Op::Compare(predicate) => {
            lines.push(order(t, predicate.sign().unwrap_or(Unsigned), from, a, b));
            format!("const bool {t} = {t}_order {} 0;", Relation::of(predicate))
        }
        Op::Min(sign) => order(t, sign, from, a, b) + "\n" + &choice("<"),
        Op::Max(sign) => order(t, sign, from, a, b) + "\n" + &choice(">"),
        Op::UMinSeq | Op::And => order(t, Unsigned, from, a, b) + "\n" + &choice("<"),
        Op::Or => order(t, Unsigned, from, a, b) + "\n" + &choice(">"),
        Op::Ctlz | Op::Cttz | Op::Ctpop => {
            let bits = from.bits();
            let (start, update) = match op {
                Op::Ctlz => (bits, format!("{t}[0] = {} - bit", bits - 1)),
                Op::Cttz => (bits, format!("{t}[0] = bit < {t}[0] ? bit : {t}[0]")),
                _ => (0, format!("{t}[0]++")),
            };
            format!(
                "uint32_t {t}[{n}] = {{{start}}};
for (uint32_t bit = 0; bit < {bits}; bit++)
    if {bit_of_a} {update};"
            )
        }
    };
    lines.push(code);
    lines.iter().flat_map(|code| code.lines()).map(String::from).collect()
}

/// Defines `t_order` as -1, 0 or 1. The highest word that differs decides, and unlike signs reverse the order.
fn order(t: &str, sign: Sign, width: Width, a: &str, b: &str) -> String {
    let (n, sign_bit) = (length(width), Int::pow2(top_bits(width) - 1));
    if a == b {
        // Compilers warn of a comparison with itself, and of a value that is not used.
        return format!("const int {t}_order = 0;\n(void){a};");
    }
    let unsigned = format!(
        "int {t}_order = 0;
for (unsigned i = 0; i < {n}; i++)
    if ({a}[i] != {b}[i]) {t}_order = {a}[i] < {b}[i] ? -1 : 1;"
    );
    match sign {
        Unsigned => unsigned,
        Signed => {
            format!("{unsigned}\nif (({a}[{0}] ^ {b}[{0}]) & {sign_bit}u) {t}_order = -{t}_order;", n - 1)
        }
    }
}

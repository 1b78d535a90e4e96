//! A guard as LLVM IR. No instruction has a wrap flag, and no divisor can be 0 or poison.

use super::program::{Effect, Operand, Parameter, Program};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Predicate, Width};
use std::collections::BTreeSet;

pub(super) fn function(program: &Program) -> String {
    // A branch on poison is undefined, so a function that branches freezes what it is given.
    let (parameters, branches) = (&program.parameters, !program.effects.is_empty());
    let is_converted = |it: &Parameter| branches && !it.is_loaded || it.pointer.is_some();
    let operand = |operand: &Operand, width: Width| match *operand {
        Operand::Constant(ref value) if width == Width::I1 => value.is_one().to_string(),
        Operand::Constant(ref value) => width.read(Signed, value).to_string(),
        Operand::Parameter(index) if is_converted(&parameters[index]) => format!("%p{index}"),
        Operand::Parameter(index) => format!("%{}", parameters[index].identifier),
        Operand::Limb { .. } => unreachable!("LLVM has every width"),
        Operand::Step(index) => format!("%t{index}"),
    };
    let type_of = |it: &Parameter| it.pointer.map_or(it.width.to_string(), |ty| ty.to_string());
    let conversion = |index: usize| {
        let Parameter { identifier, width, pointer, is_read, .. } = &parameters[index];
        match pointer {
            _ if !is_read || !is_converted(&parameters[index]) => String::new(),
            None => format!("  %p{index} = freeze {width} %{identifier}\n"),
            Some(ty) => format!(
                "  %p{index}.bits = ptrtoint {ty} %{identifier} to {width}\n  %p{index} = freeze {width} %p{index}.bits\n"
            ),
        }
    };
    let given = || (0..parameters.len()).filter(|&index| !parameters[index].is_loaded);
    let typed: Vec<String> = given()
        .map(|index| format!("{} %{}", type_of(&parameters[index]), parameters[index].identifier))
        .collect();
    let mut code = format!("define i1 @{}({}) {{\n", program.name, typed.join(", "));
    code.extend(given().map(conversion));
    let (mut intrinsics, mut tests) = (BTreeSet::new(), 0);
    for index in 0..=program.steps.len() {
        for effect in program.effects_before(index) {
            code += &match *effect {
                Effect::Require(ref test) => {
                    tests += 1;
                    let test = operand(test, Width::I1);
                    format!("  br i1 {test}, label %passed{tests}, label %failed\npassed{tests}:\n")
                }
                Effect::Load { result, base, ref offset, alignment } => {
                    let (name, ty) = (&parameters[result].identifier, type_of(&parameters[result]));
                    let (pointer, Parameter { identifier, width, .. }) =
                        (type_of(&parameters[base]), &parameters[base]);
                    let offset = operand(offset, *width);
                    format!("  %{name}.at = getelementptr i8, {pointer} %{identifier}, {width} {offset}\n")
                        + &format!("  %{name}.read = load {ty}, {pointer} %{name}.at, align {alignment}\n")
                        + &format!("  %{name} = freeze {ty} %{name}.read\n")
                        + &conversion(result)
                }
            };
        }
        let Some(step) = program.steps.get(index) else { break };
        let operands: Vec<String> = step.operands.iter().map(|value| operand(value, step.from)).collect();
        for line in
            instructions(&format!("%t{index}"), step.op, step.from, step.to, &operands, &mut intrinsics)
        {
            code += &format!("  {line}\n");
        }
    }
    code += &format!("  ret i1 {}\n", operand(&program.result, Width::I1));
    code += if tests > 0 { "failed:\n  ret i1 false\n}\n" } else { "}\n" };
    code.extend(intrinsics);
    code
}

/// The instructions that define `t`, and the declarations that they need. Their other names start with `t` too.
pub(crate) fn instructions(
    t: &str,
    op: Op,
    from: Width,
    to: Width,
    operands: &[String],
    intrinsics: &mut BTreeSet<String>,
) -> Vec<String> {
    let (a, b) = (&operands[0], &operands[operands.len() - 1]);
    let binary = |name: &str| vec![format!("{t} = {name} {from} {a}, {b}")];
    let choose = |predicate: Predicate, result: &str| {
        vec![
            format!("{t}.first = icmp {predicate} {from} {a}, {b}"),
            format!("{result} = select i1 {t}.first, {from} {a}, {from} {b}"),
        ]
    };
    match op {
        Op::Add => binary("add"),
        Op::Mul => binary("mul"),
        Op::And | Op::BitAnd => binary("and"),
        Op::Or | Op::BitOr => binary("or"),
        Op::BitXor => binary("xor"),
        Op::Shl | Op::Shr(_) => {
            // LLVM's own shift is poison from the width on.
            let most = from.bits() - 1;
            let mut lines = vec![
                format!("{t}.inside = icmp ule {from} {b}, {most}"),
                format!("{t}.amount = select i1 {t}.inside, {from} {b}, {from} {most}"),
            ];
            if op == Op::Shr(Signed) {
                lines.push(format!("{t} = ashr {from} {a}, {t}.amount"));
            } else {
                let name = if op == Op::Shl { "shl" } else { "lshr" };
                lines.push(format!("{t}.shifted = {name} {from} {a}, {t}.amount"));
                lines.push(format!("{t} = select i1 {t}.inside, {from} {t}.shifted, {from} 0"));
            }
            lines
        }
        Op::Select => vec![format!("{t} = select i1 {a}, {from} {}, {from} {b}", operands[1])],
        Op::Compare(predicate) => binary(&format!("icmp {predicate}")),
        Op::UDiv if b.parse::<i128>().is_ok_and(|divisor| divisor != 0) => binary("udiv"),
        Op::UDiv => vec![
            format!("{t}.frozen = freeze {from} {b}"),
            format!("{t}.zero = icmp eq {from} {t}.frozen, 0"),
            format!("{t}.divisor = select i1 {t}.zero, {from} 1, {from} {t}.frozen"),
            format!("{t}.quotient = udiv {from} {a}, {t}.divisor"),
            format!("{t} = select i1 {t}.zero, {from} -1, {from} {t}.quotient"),
        ],
        Op::Min(sign) => choose(Predicate::Lt(sign), t),
        Op::Max(sign) => choose(Predicate::Gt(sign), t),
        Op::UMinSeq => {
            let mut lines = choose(Predicate::Lt(Unsigned), &format!("{t}.least"));
            lines.push(format!("{t}.zero = icmp eq {from} {a}, 0"));
            lines.push(format!("{t} = select i1 {t}.zero, {from} 0, {from} {t}.least"));
            lines
        }
        Op::Extend(_) | Op::Trunc => vec![format!("{t} = {op} {from} {a} to {to}")],
        Op::Ctlz | Op::Cttz | Op::Ctpop => {
            let (flag_type, zero_is_poison) = if op == Op::Ctpop { ("", "") } else { (", i1", ", i1 false") };
            intrinsics.insert(format!("declare {to} @llvm.{op}.{to}({to}{flag_type})\n"));
            vec![format!("{t} = call {to} @llvm.{op}.{to}({to} {a}{zero_is_poison})")]
        }
        _ => unreachable!("no program has `{op}`"),
    }
}

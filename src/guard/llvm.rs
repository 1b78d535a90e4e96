//! A guard as LLVM IR. No instruction has a wrap flag, and no divisor can be 0 or poison.

use super::program::{Operand, Program, Step};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Predicate, Width};
use std::collections::BTreeSet;

/// The parameters' names, and the function.
pub(super) fn function(program: &Program) -> (Vec<String>, String) {
    let names: Vec<String> = program.identifiers().iter().map(|name| format!("%{name}")).collect();
    let operand = |operand: &Operand, width: Width| match operand {
        Operand::Constant(value) if width == Width::I1 => value.is_one().to_string(),
        Operand::Constant(value) => width.read(Signed, value).to_string(),
        Operand::Parameter(index) => names[*index].clone(),
        Operand::Step(index) => format!("%t{index}"),
    };
    let typed =
        program.parameters.iter().zip(&names).map(|(value, name)| format!("{} {name}", value.width()));
    let mut code = format!("define i1 @{}({}) {{\n", program.name, typed.collect::<Vec<_>>().join(", "));
    let mut intrinsics = BTreeSet::new();
    for (index, step) in program.steps.iter().enumerate() {
        let operands: Vec<String> = step.operands.iter().map(|value| operand(value, step.from)).collect();
        for line in instructions(&format!("%t{index}"), step, &operands, &mut intrinsics) {
            code += &format!("  {line}\n");
        }
    }
    code += &format!("  ret i1 {}\n}}\n", operand(&program.result, Width::I1));
    code.extend(intrinsics);
    (names, code)
}

/// The instructions that define `t`.
fn instructions(t: &str, step: &Step, operands: &[String], intrinsics: &mut BTreeSet<String>) -> Vec<String> {
    let Step { op, from, to, .. } = *step;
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
        Op::And => binary("and"),
        Op::Or => binary("or"),
        Op::Compare(predicate) => binary(&format!("icmp {predicate}")),
        Op::UDiv if matches!(step.operands[1], Operand::Constant(_)) => binary("udiv"),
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
    }
}

//! A function as text, for people. The form is not fixed, and nothing reads it back.

use super::{Cast, Edge, Function, Op, Terminator, Type, Value};
use std::fmt;

impl Function {
    fn operand(&self, value: Value) -> String {
        match &self[value].op {
            Op::Constant(constant) => constant.to_string(),
            Op::Undef => "undef".into(),
            Op::Poison => "poison".into(),
            _ => self.value_name(value).into(),
        }
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&it| self.operand(it)).collect::<Vec<_>>().join(", ")
    }

    fn declared(&self, value: Value) -> String {
        match self[value].ty {
            Type::Other => self.value_name(value).into(),
            ty => format!("{}: {ty}", self.value_name(value)),
        }
    }

    fn parameters(&self, values: &[Value]) -> String {
        values.iter().map(|&it| self.declared(it)).collect::<Vec<_>>().join(", ")
    }

    fn operation(&self, value: Value) -> String {
        let words = match &self[value].op {
            Op::Binary(op, _) => format!("{op:?}"),
            Op::Unary(op, _) => format!("{op:?}"),
            Op::Compare(predicate, _) => format!("{predicate:?}"),
            Op::ThreeWay(sign, _) => format!("compare({sign:?})"),
            Op::Overflows(op, sign, _) => format!("overflows({op:?}, {sign:?})"),
            Op::FunnelShift { left, .. } => if *left { "fshl" } else { "fshr" }.into(),
            Op::Cast(Cast::Extend(sign), _) => format!("extend({sign:?})"),
            Op::Cast(cast, _) => format!("{cast:?}"),
            Op::Address(address) => {
                format!("address{:?}", address.scales.iter().map(|it| it.bytes).collect::<Vec<_>>())
            }
            Op::Call(call) => return format!("call {}", call.callee.as_deref().unwrap_or("indirectly")),
            Op::Opaque(opaque) => opaque.opcode.into(),
            Op::Select(_) => "select".into(),
            Op::Freeze(_) => "freeze".into(),
            Op::Assume(_) => "assume".into(),
            Op::Guard(_) => "guard".into(),
            Op::Alloca { .. } => "alloca".into(),
            Op::Load(..) => "load".into(),
            Op::Store(..) => "store".into(),
            _ => "vscale".into(),
        };
        words.to_lowercase()
    }

    fn way(&self, edge: &Edge) -> String {
        format!("{}({})", self.block_name(edge.target), self.list(&edge.arguments))
    }
}

/// Its blocks and instructions, without their flags and attributes.
impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "function {}({})", self.name(), self.parameters(&self.arguments))?;
        for &block in &self.layout {
            writeln!(f, "{}({}):", self.block_name(block), self.parameters(&self[block].parameters))?;
            for &value in &self[block].instructions {
                let result = if self.value_name(value).is_empty() {
                    String::new()
                } else {
                    self.declared(value) + " = "
                };
                writeln!(
                    f,
                    "  {}",
                    format!("{result}{} {}", self.operation(value), self.list(self[value].op.operands()))
                        .trim_end()
                )?;
            }
            let terminator = &self[block].terminator;
            let word = match terminator {
                Terminator::Jump(_) => "jump".into(),
                Terminator::Branch { .. } => "branch".into(),
                Terminator::Switch { cases, .. } => format!("switch{cases:?}"),
                Terminator::Return(_) => "return".into(),
                Terminator::Opaque { .. } => "leave".into(),
                _ => String::from("unreachable"),
            };
            let parts = terminator
                .operand()
                .map(|it| self.operand(it))
                .into_iter()
                .chain(terminator.edges().iter().map(|it| self.way(it)));
            writeln!(f, "  {}", format!("{word} {}", parts.collect::<Vec<_>>().join(", ")).trim_end())?;
        }
        Ok(())
    }
}

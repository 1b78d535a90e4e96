//! Which instructions a refuting run may pass.
//!
//! This is a list of what is known to be harmless. The interpreter finds the undefined behaviour of what it models.
//! Anything else casts doubt on the run, unless it is checked here.

use super::storage::{Checked, Storage, demand};
use crate::ir::interpret::State;
use crate::ir::{Call, Flags, Function, Op, Opaque, Type, Value};
use crate::num::Sign;

/// Operations without an integer result that give no poison unless they get some. Flags that would are caveats.
#[rustfmt::skip]
const POISON_FREE: [&str; 30] = [
    "fadd", "fsub", "fmul", "fdiv", "frem", "fneg", "fpext", "fptrunc", "sitofp", "bitcast", "select", "extractvalue",
    "insertvalue", "with.overflow", "fabs", "sqrt", "fma", "fmuladd", "floor", "ceil", "trunc.f32", "trunc.f64", "round",
    "copysign", "minnum", "maxnum", "sin", "cos", "exp", "log",
];

/// Intrinsics that have no result, no effect on memory and no undefined behaviour.
const INERT: [&str; 7] = [
    "donothing",
    "sideeffect",
    "pseudoprobe",
    "prefetch",
    "experimental.noalias.scope.decl",
    "trap",
    "ubsantrap",
];

/// Whether a dotted name is this one, perhaps with the types that it is overloaded on.
fn is_named(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The name of the intrinsic that is called, without its `llvm.`.
pub(super) fn intrinsic(call: &Call) -> Option<&str> {
    call.callee.as_deref()?.strip_prefix("@llvm.")
}

/// The operand of a marker of a lifetime, and whether that starts.
pub(super) fn lifetime(op: &Op) -> Option<(Value, bool)> {
    let Op::Call(call) = op else { return None };
    Some((*call.operands.last()?, is_named(intrinsic(call)?.strip_prefix("lifetime.")?, "start")))
}

pub(super) fn not_modelled(what: &str) -> String {
    format!("it passes {what}, which the interpreter does not model")
}

/// An instruction that is about to run.
pub(super) struct Pending<'a, 's> {
    pub function: &'a Function,
    pub value: Value,
    pub state: &'a State<'s>,
}

impl Pending<'_, '_> {
    fn has_poison_operand(&self) -> bool {
        self.function[self.value].op.operands().iter().any(|&operand| self.state.value(operand).is_none())
    }

    /// False for a float, a vector or an aggregate that may have poison in it. Such a value is run as poison, so a run
    /// that is defined here is defined whatever it really is.
    pub(super) fn is_trusted(&self) -> bool {
        let (function, data) = (self.function, &self.function[self.value]);
        let name = match &data.op {
            _ if data.ty != Type::Other => return true,
            Op::Opaque(opaque) if opaque.speculatable => opaque.opcode,
            Op::Call(call) if call.speculatable => match intrinsic(call) {
                Some(name) => name,
                None => return true,
            },
            _ => return true,
        };
        let is_poison_free = match (name, data.op.operands()) {
            ("constant", _) => function.attributes(self.value).noundef,
            // It may be `nneg`.
            ("uitofp", &[operand]) => (function.width(operand).zip(self.state.value(operand)))
                .is_some_and(|(width, bits)| width.holds(Sign::Signed, bits)),
            _ => POISON_FREE.iter().any(|stem| is_named(name, stem)),
        };
        is_poison_free && !self.has_poison_operand()
    }

    /// `has_undef` says that what is run as poison may really be `undef`.
    pub(super) fn check(&self, storage: &mut Storage<'_>, has_undef: bool) -> Checked {
        let (function, state, caveats) = (self.function, self.state, self.function.caveats(self.value));
        caveats.unknown.as_deref().map_or(Ok(()), |what| Err(not_modelled(what)))?;
        for (operand, attributes) in &caveats.operands {
            let bits = state.value(*operand).filter(|bits| attributes.admit(bits));
            let bits = bits.ok_or("it passes an argument that may break its attributes")?;
            if let Some(origin) = state.origin(*operand).filter(|_| attributes.dereferenceable > 0) {
                storage.reach(origin, bits, attributes.dereferenceable)?;
            }
        }
        let place = |pointer| state.origin(pointer).zip(state.value(pointer));
        match &function[self.value].op {
            Op::Call(call) => self.call(call, storage),
            Op::Opaque(opaque) => self.opaque(opaque),
            &Op::Load(access, pointer) => {
                self.whole_bytes(self.value)?;
                place(pointer).map_or(Ok(()), |(origin, at)| storage.access(origin, at, access, false))
            }
            &Op::Store(access, [pointer, stored]) => {
                self.whole_bytes(stored)?;
                let captures = state.origin(stored).is_some_and(|it| function.caveats(it).forbidden.capture);
                demand(!captures, "it stores a pointer that may not be captured")?;
                place(pointer).map_or(Ok(()), |(origin, at)| storage.access(origin, at, access, true))
            }
            // Unlike poison, `undef` does not make every result arbitrary.
            _ => demand(
                !(has_undef && function.width(self.value).is_some() && self.has_poison_operand()),
                "it may compute with `undef`",
            ),
        }
    }

    /// For an instruction that has just run: an `inbounds` address and its base lie in one object.
    pub(super) fn check_result(&self, storage: &mut Storage<'_>) -> Checked {
        let (data, state) = (&self.function[self.value], self.state);
        let (Op::Address(address), Some(origin)) = (&data.op, state.origin(self.value)) else {
            return Ok(());
        };
        let ends = [address.base(), self.value].map(|pointer| state.value(pointer));
        if !data.flags.has(Flags::INBOUNDS) || ends[0] == ends[1] {
            return Ok(());
        }
        ends.into_iter().flatten().try_for_each(|end| storage.reach(origin, end, 0))
    }

    fn whole_bytes(&self, value: Value) -> Checked {
        let is_whole = self.function.width(value).is_none_or(|width| width.bits().is_multiple_of(8));
        demand(is_whole, "it accesses part of a byte")
    }

    fn opaque(&self, opaque: &Opaque) -> Checked {
        let is_harmless = opaque.speculatable || opaque.opcode == "fence";
        match is_harmless && self.function.width(self.value).is_none() {
            true => Ok(()),
            false => Err(not_modelled(&format!("the instruction `{}`", opaque.opcode))),
        }
    }

    fn call(&self, call: &Call, storage: &mut Storage<'_>) -> Checked {
        let (function, state) = (self.function, self.state);
        let is_unsure =
            |&operand: &Value| function.width(operand).is_none() && state.value(operand).is_none();
        demand(!call.noundef.iter().any(is_unsure), "it passes as `noundef` what may have poison in it")?;
        let is_slot = |origin: &Value| matches!(function[*origin].op, Op::Alloca { .. });
        if let Some((pointer, starts)) = lifetime(&function[self.value].op) {
            let slot =
                state.origin(pointer).filter(is_slot).ok_or("it marks the lifetime of no stack slot")?;
            storage.set_lifetime(slot, starts);
            return Ok(());
        }
        let Some(name) = intrinsic(call) else {
            let target = call.operands.last().and_then(|&pointer| state.origin(pointer));
            let is_arbitrary =
                |it: Value| matches!(function[it].op, Op::Argument(_) | Op::Load(..) | Op::Call(_));
            let is_free = call.callee.is_some() || target.is_none_or(is_arbitrary);
            return demand(is_free, "it calls through a pointer that its caller does not choose");
        };
        let is_harmless = call.speculatable || INERT.iter().any(|stem| is_named(name, stem));
        match is_harmless && function.width(self.value).is_none() {
            true => Ok(()),
            false => Err(not_modelled(&format!("@llvm.{name}"))),
        }
    }
}

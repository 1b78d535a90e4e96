//! A plan's guard and expressions as LLVM instructions.

use super::fast::FastLoop;
use crate::expr::Op;
use crate::guard::instructions;
use crate::ir::{Block, Type, Value};
use crate::llvm::Local;
use crate::num::{Int, Sign, Width};
use crate::plan::{Emitter, Load};

/// Loops count their iterations in this type.
pub(super) const COUNTER: Width = Width::I64;

impl FastLoop<'_> {
    fn temporary(&mut self) -> String {
        self.temporaries += 1;
        self.own(&format!("t{}", self.temporaries))
    }

    fn define(&mut self, instruction: String) -> String {
        let name = self.temporary();
        self.lines.push(format!("  {name} = {instruction}"));
        name
    }

    /// A value of the function as an operand, and its type. Only pointers of the first address space are taken apart.
    fn typed(&mut self, value: Value) -> (String, String) {
        let (listing, ty) = (self.listing, self.listing.function[value].ty);
        let written = match ty {
            Type::Int(width) => Some(width.to_string()),
            Type::Pointer { space: 0, .. } => listing.type_of(value).map(String::from),
            _ => None,
        };
        let name = self
            .held
            .get(&value)
            .cloned()
            .or_else(|| self.operand(Local::Value(value)).or(listing.name(Local::Value(value))));
        name.zip(written).unwrap_or_else(|| {
            self.refusal = Some("its plan reads a value that cannot be named here");
            Default::default()
        })
    }

    /// With typed pointers, one of another type.
    fn cast(&mut self, pointer: String, from: &str, to: &str) -> String {
        if from == to { pointer } else { self.define(format!("bitcast {from} {pointer} to {to}")) }
    }
}

impl Emitter for FastLoop<'_> {
    type Value = String;

    fn constant(&mut self, width: Width, value: &Int) -> String {
        if width == Width::I1 {
            value.is_one().to_string()
        } else {
            width.read(Sign::Signed, value).to_string()
        }
    }

    /// What comes from before the loop is frozen once, there. The fast loop shares the integers among that.
    fn input(&mut self, value: Value) -> String {
        if let Some(bits) = self.frozen.get(&value) {
            return bits.clone();
        }
        let (function, is_held) = (&self.listing.function, self.held.contains_key(&value));
        let (is_fixed, first) = (is_held || !self.is_inside(value), self.lines.len());
        let (mut bits, ty) = self.typed(value);
        if !is_held {
            bits = self.define(format!("freeze {ty} {bits}"));
        }
        match function[value].ty {
            Type::Pointer { width, .. } => bits = self.define(format!("ptrtoint {ty} {bits} to {width}")),
            _ if is_fixed && !is_held => _ = self.replaced.insert(value, bits.clone()),
            _ => {}
        }
        if is_fixed {
            self.guard.extend(self.lines.drain(if self.is_guarded { first } else { 0 }..));
            self.frozen.insert(value, bits.clone());
        }
        bits
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[String]) -> String {
        // On a smaller machine it would be a call, to a library that the program may not have.
        let is_shift = || operands[1].parse().is_ok_and(u128::is_power_of_two);
        if op == Op::UDiv
            && !is_shift()
            && (from > Width::I64 || self.listing.pointer_width() != Some(Width::I64))
        {
            self.refusal = Some("its plan needs a division that some targets lack");
        }
        let name = self.temporary();
        let lines = instructions(&name, op, from, to, operands, &mut self.intrinsics);
        self.lines.extend(lines.into_iter().map(|line| format!("  {line}")));
        name
    }

    fn iteration(&mut self, header: Block, width: Width) -> String {
        let counter = self.counter(header);
        match width.cmp(&COUNTER) {
            std::cmp::Ordering::Equal => counter,
            std::cmp::Ordering::Less => self.define(format!("trunc {COUNTER} {counter} to {width}")),
            // No run lasts for 2^64 iterations.
            std::cmp::Ordering::Greater => self.define(format!("zext {COUNTER} {counter} to {width}")),
        }
    }

    /// The address is an offset from the loop's own base, and so has its provenance.
    fn load(&mut self, load: &Load, offset: String) {
        let ((base, ty), result) = (self.typed(load.base()), self.loaded_type(load.value()));
        let [bytes, target] =
            ["i8", result].map(|it| if ty.ends_with('*') { format!("{it}*") } else { ty.clone() });
        let base = self.cast(base, &ty, &bytes);
        let address =
            self.define(format!("getelementptr i8, {bytes} {base}, {} {offset}", load.offset().width()));
        let address = self.cast(address, &bytes, &target);
        let read = self.define(format!("load {result}, {target} {address}, align {}", load.alignment()));
        let held = self.define(format!("freeze {result} {read}"));
        self.held.insert(load.value(), held);
    }

    fn require(&mut self, test: String) {
        self.last = self.temporary();
        self.lines.push(format!("  br i1 {test}, label {}, label {}", self.last, self.own("slow")));
        self.lines.push(format!("\n{}:", &self.last[1..]));
    }
}

//! A guard in a machine's own widths.

use super::emit::Client;
use super::{Emitter, Load, Plan};
use crate::emit::{Limbs, Machine, Number, Target};
use crate::error::Error;
use crate::expr::{Expr, Kind, Op};
use crate::ir::{Block, Value};
use crate::num::{Int, Width};

const MACHINE: Machine = Machine { word: Width::I64, has_odd_widths: false };

impl Plan {
    /// As [`emit_guard`](Plan::emit_guard), with arithmetic in 8, 16, 32 and 64 bits alone.
    ///
    /// An `i1` is only a comparison, a constant, an `And` or an `Or` of others, or extended with zeros. The values that the
    /// guard reads must have those widths too.
    ///
    /// # Errors
    ///
    /// If it needs more than 128 bits, or a division or a count of bits in a width that is not one of those. Then nothing
    /// has been emitted.
    pub fn emit_native_guard<E: Emitter>(&self, emitter: &mut E) -> Result<(), Error> {
        let checks = self.assumptions().map(|assumption| assumption.check());
        let offsets = self.loads().map(|load| load.offset().clone());
        let mut fits = true;
        for expr in checks.chain(offsets) {
            expr.visit(&mut |part| fits &= is_allowed(part));
        }
        if !fits {
            return Err(Error::TooLarge { what: "for a native guard, the width of an operation", limit: 64 });
        }
        self.emit_guard(&mut Native(Limbs { target: Client(emitter), machine: MACHINE }));
        Ok(())
    }
}

/// An input comes as one value. The other operations that are ruled out would take too long for a guard.
fn is_allowed(part: &Expr) -> bool {
    let width = part.width();
    match part.kind() {
        Kind::Variable(_) => width.is_native() || width == Width::I1,
        Kind::Apply(Op::Ctlz | Op::Cttz | Op::Ctpop, _) => width.is_native(),
        Kind::Apply(op, _) if op.is_division() || matches!(op, Op::Shr(_)) => width <= MACHINE.word,
        _ => width <= Width::I128,
    }
}

/// An emitter of all widths, in front of one that has the native ones.
struct Native<'e, E>(Limbs<Client<'e, E>>);

impl<E: Emitter> Native<'_, E> {
    fn client(&mut self) -> &mut E {
        self.0.target.0
    }
}

impl<E: Emitter> Emitter for Native<'_, E> {
    type Value = Number<E::Value>;

    fn constant(&mut self, width: Width, value: &Int) -> Self::Value {
        self.0.constant(width, value)
    }

    fn input(&mut self, value: Value) -> Self::Value {
        Number::of(self.client().input(value))
    }

    fn has(&self, op: Op) -> bool {
        self.0.has(op)
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Self::Value]) -> Self::Value {
        self.0.apply(op, from, to, operands)
    }

    fn iteration(&mut self, header: Block, width: Width) -> Self::Value {
        let number = self.client().iteration(header, MACHINE.word);
        self.0.join([number], width)
    }

    fn load(&mut self, load: &Load, offset: Self::Value) {
        let offset = self.0.value(&offset, load.offset().width());
        self.client().load(load, offset);
    }

    fn require(&mut self, test: Self::Value) {
        let test = self.0.value(&test, Width::I1);
        self.client().require(test);
    }
}

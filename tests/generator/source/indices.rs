//! Chooses indices. One that has a counter of its own also adds the statement that steps it.

use super::kernels::{Writer, argument, total};
use super::tree::Operator::*;
use super::tree::*;

impl Writer {
    /// Of the innermost loop.
    pub fn counter(&self) -> Expr {
        self.counters[self.counters.len() - 1].clone()
    }

    pub fn counter_field(&mut self) -> Place {
        let (field, ty) = self.pick(&[("head", U64), ("head", U64), ("cursor", U32), ("phase", U8)]);
        Place::Field(self.view(), field, ty)
    }

    pub fn index(&mut self) -> Expr {
        let counter = self.counter();
        if self.counters.len() > 1 && self.random.bool() {
            let row = self.counters[0].clone().cast(counter.ty());
            let width = Place::Field(self.view(), "width", I32).read();
            let width = self.pick(&[argument("n"), argument("n"), width, 1.into()]);
            let start = self.arithmetic(row, Multiply, width);
            return self.arithmetic(start, Add, counter);
        }
        match self.random.u8(..20) {
            0 => self.arithmetic(counter, Add, 1),
            1 | 2 => self.arithmetic(counter, Add, argument("k")),
            3 => self.arithmetic(counter, Multiply, 2).plain(Add, 1),
            4 => self.arithmetic(counter, Multiply, argument("k")),
            5 => argument("n").plain(Subtract, 1).plain(Subtract, counter),
            6 => counter.plain(Divide, 2),
            7 => self.pick(&[argument("k"), total("kept").read()]),
            8 | 9 => {
                let field = self.counter_field();
                self.post_increment(&field)
            }
            10..13 => self.wrapping_index(),
            _ => counter,
        }
    }

    /// An index that comes round, and is mostly below [`INPUT_LENGTH`].
    pub fn wrapping_index(&mut self) -> Expr {
        let bits = self.pick(&[2, 2, 3, 4, 5, 6, 7, 8, 8, 10]);
        let index = match self.random.u8(..12) {
            0 => {
                let narrow = self.local_counter(U8);
                self.post_increment(&narrow)
            }
            1 => {
                let ring = if self.random.bool() { self.local_counter(U32) } else { self.counter_field() };
                let before = self.declare("old", ring.read()).read();
                self.block.push(ring.assign(before.clone().wrapping(Add, 1).plain(And, (1 << bits) - 1)));
                before
            }
            _ => {
                let rising = self.rising();
                self.cut(rising, bits)
            }
        };
        match self.random.u8(..12) {
            0 => index.cast(U64).plain(Multiply, 2),
            1 => index.cast(U64).plain(Add, argument("m")),
            _ => index,
        }
    }

    /// A value of at least 32 bits that steps with the loop.
    fn rising(&mut self) -> Expr {
        let value = match self.random.u8(..10) {
            0..3 => {
                let field = self.counter_field();
                self.post_increment(&field)
            }
            3 => {
                let ty = self.pick(&[U64, U32, U16]);
                let local = self.local_counter(ty);
                self.post_increment(&local)
            }
            4 | 5 => {
                let offset = self.pick(&[1.into(), argument("k")]);
                self.arithmetic(self.counter(), Add, offset)
            }
            _ => self.counter(),
        };
        if value.ty().bits < 32 { value.cast(self.pick(&[U32, U64])) } else { value }
    }

    /// The low bits, in one of their spellings.
    pub fn cut(&mut self, value: Expr, bits: u64) -> Expr {
        let unsigned = value.ty().with_sign(false);
        let spare = u64::from(unsigned.bits) - bits;
        let raised = value.clone().cast(unsigned).plain(ShiftLeft, spare);
        match self.random.u8(..12) {
            0..3 => value.plain(Remainder, 1 << bits),
            3 => raised.plain(ShiftRight, spare),
            4 | 5 => {
                raised.cast(unsigned.with_sign(true)).plain(ShiftRight, spare).plain(Add, 1 << (bits - 1))
            }
            6 => value.cast(U8),
            7 if self.random.bool() => value.cast(I8).cast(I64).plain(Add, 128),
            7 => value.plain(Remainder, (1 << bits) - 1),
            _ => value.plain(And, (1 << bits) - 1),
        }
    }

    fn local_counter(&mut self, ty: Type) -> Place {
        let name = self.name("j");
        let start = self.pick(&[0.into(), argument("k")]);
        self.prologue.push(Statement::Let(name.clone(), start.cast(ty)));
        Place::Local(name, ty)
    }

    fn post_increment(&mut self, place: &Place) -> Expr {
        let before = self.declare("old", place.read()).read();
        let after = self.arithmetic(before.clone(), Add, 1);
        self.block.push(place.assign(after));
        before
    }
}

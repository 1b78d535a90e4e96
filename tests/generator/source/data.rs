//! Arithmetic on loaded data, for the plans that rest on ranges, runs and scans.

use super::Language;
use super::kernels::{Writer, argument, total};
use super::tree::Operator::*;
use super::tree::*;

impl Writer {
    pub fn compute_with_data(&mut self) {
        let ty = self.pick(&[I32, I32, I32, I64, I64, U32, U64]);
        let is_signed = ty.is_signed && !self.one_in(3);
        let view = self.view();
        let buffer = self.pick(&[Buffer::View(view), Buffer::View(view), Buffer::Input("input")]);
        let first = self.datum(buffer, 0, is_signed).cast(ty);
        let term = match self.random.u8(..10) {
            0 => first.clone().plain(Multiply, self.datum(Buffer::View("b"), 0, is_signed)),
            1 => first.clone().plain(Multiply, self.pick(&[argument("m"), argument("k"), 3.into()])),
            2 => first.clone().plain(Add, self.datum(buffer, 1, is_signed)),
            3 => {
                let far = self.datum(buffer, 2, is_signed).cast(ty).plain(Multiply, argument("m"));
                let amount = self.pick(&[2.into(), argument("k").plain(And, 7)]);
                first.clone().plain(Subtract, far).plain(ShiftRight, amount)
            }
            4 => self.through_local_array(first.clone()),
            5 => first.clone().plain(Add, self.ring_element()),
            _ => first.clone(),
        };
        match self.random.u8(..12) {
            0..3 => _ = self.accumulate(term),
            3 | 4 => {
                let sum = self.accumulate(term);
                self.accumulate(sum);
            }
            5 => {
                let step = self.pick(&[term, Expr::Number(1, ty)]);
                self.when(first.clone().plain(And, 1).test("!=", 0), |writer| _ = writer.accumulate(step));
            }
            6 => self.append(term),
            7 => {
                let sum = self.accumulate(term);
                self.store_nearby(view, sum);
            }
            _ => self.store_nearby(view, term.plain(Add, first.clone())),
        }
        if self.one_in(8) {
            self.block.push(Statement::If(first.test("==", 3), vec![Statement::Break]));
        }
    }

    fn datum(&mut self, buffer: Buffer, distance: u64, is_signed: bool) -> Expr {
        let value = self.load(buffer, self.counter().plain(Add, distance));
        let ty = value.ty().with_sign(is_signed);
        value.cast(ty)
    }

    /// A new sum, which may start a little short of its type's end.
    fn accumulate(&mut self, step: Expr) -> Expr {
        let ty = step.ty();
        let greatest = Expr::Number(u64::MAX >> (64 - ty.bits + u32::from(ty.is_signed)), ty);
        let room = argument("k").wrapping(Multiply, self.pick(&[1, 255, 32767, 65535]));
        let start = self.pick(&[0.into(), 0.into(), argument("k"), greatest.wrapping(Subtract, room)]);
        let name = self.name("sum");
        self.prologue.push(Statement::Let(name.clone(), start.cast(ty)));
        let sum = Place::Local(name, ty);
        let operator = if ty.is_signed && self.one_in(5) { Subtract } else { Add };
        self.block.push(sum.assign(sum.read().plain(operator, step)));
        self.epilogue.push(total("sum").assign(total("sum").read().wrapping(Add, sum.read())));
        sum.read()
    }

    /// Often into the data, behind what is read or ahead of it.
    fn store_nearby(&mut self, view: &'static str, value: Expr) {
        let view = self.pick(&[view, "a"]);
        let distance = self.pick(&[0, 0, 0, 1, 2, 3, 20]);
        let element = self.element(Buffer::View(view), self.counter().plain(Add, distance));
        self.block.push(element.assign(value));
    }

    fn ring_element(&mut self) -> Expr {
        let size = argument("n").plain(And, 127).plain(Add, 1);
        let index = self.counter().cast(U64).wrapping(Add, argument("k")).plain(Remainder, size);
        self.load(Buffer::View("c"), index)
    }

    /// Stores a value in a new array, and gives one of its elements.
    fn through_local_array(&mut self, value: Expr) -> Expr {
        let ty = value.ty();
        let name = self.name("array");
        let element = |index: Expr| Place::InArray(name.clone(), Box::new(index.plain(And, 7)), ty);
        self.prologue.push(Statement::Array(name.clone(), ty));
        self.prologue.extend((0..8).map(|index| element(index.into()).assign(index)));
        let mask = self.pick(&[255, 65535, i32::MAX as u64]);
        self.block.push(element(self.counter()).assign(value.clone().plain(And, mask)));
        self.declare("x", element(value).read()).read()
    }

    /// A vector's growth, or another slow path that comes back into the loop.
    fn append(&mut self, value: Expr) {
        if matches!(self.language, Language::Cpp | Language::Rust) && !self.one_in(4) {
            return self.block.push(Statement::Push(value.cast(U32)));
        }
        let name = self.name("capacity");
        self.prologue.push(Statement::Let(name.clone(), argument("k")));
        let (capacity, length) = (Place::Local(name, U64), total("kept"));
        let grow = vec![
            Statement::Observe(value.clone().cast(U64)),
            capacity.assign(capacity.read().wrapping(Multiply, 2).wrapping(Add, 5)),
        ];
        self.block.push(Statement::If(length.read().test("==", capacity.read()), grow));
        let element = self.element(Buffer::View("a"), length.read());
        self.block.push(element.assign(value));
        self.block.push(length.assign(length.read().plain(Add, 1)));
    }
}

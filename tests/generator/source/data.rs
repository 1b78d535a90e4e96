//! Arithmetic on loaded data, for the plans that rest on ranges, runs and scans.

use super::Language;
use super::kernels::{Writer, argument, total};
use super::tree::Operator::*;
use super::tree::*;

/// How an index moves through its array.
#[derive(Clone, Copy, PartialEq)]
enum Walk {
    Up,
    Down,
    InPairs,
}

impl Writer {
    pub fn compute_with_data(&mut self) {
        let ty = self.pick(&[I32, I32, I32, I64, I64, U32, U64]);
        let is_signed = ty.is_signed && !self.one_in(3);
        let view = self.view();
        let buffer = self.pick(&[Buffer::View(view), Buffer::View(view), Buffer::Input("input")]);
        let walk = self.pick(&[Walk::Up, Walk::Up, Walk::Up, Walk::Down, Walk::InPairs]);
        let first = self.datum(buffer, walk, 0, is_signed).cast(ty);
        let choice = if walk == Walk::InPairs && !self.one_in(4) { 2 } else { self.random.u8(..12) };
        let term = match choice {
            0 => first.clone().plain(Multiply, self.datum(Buffer::View("b"), Walk::Up, 0, is_signed)),
            1 => first.clone().plain(Multiply, self.pick(&[argument("m"), argument("k"), 3.into()])),
            2 => first.clone().plain(Add, self.datum(buffer, walk, 1, is_signed)),
            3 => {
                let far = self.datum(buffer, walk, 2, is_signed).cast(ty).plain(Multiply, argument("m"));
                let amount = self.pick(&[2.into(), argument("k").plain(And, 7)]);
                first.clone().plain(Subtract, far).plain(ShiftRight, amount)
            }
            4 => self.through_local_array(first.clone()),
            5 | 6 => first.clone().plain(Add, self.ring_element()),
            7 | 8 => {
                let change = first.clone().plain(self.pick(&[Add, Subtract]), self.delayed(first.clone()));
                self.pick(&[change.clone(), change.clone().plain(Multiply, change)])
            }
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
                self.store_nearby(view, walk, sum);
            }
            _ => self.store_nearby(view, walk, term.plain(Add, first.clone())),
        }
        if self.one_in(8) {
            self.block.push(Statement::If(first.test("==", 3), vec![Statement::Break]));
        }
    }

    fn place_on(&mut self, walk: Walk, distance: u64) -> Expr {
        let start = match walk {
            Walk::Up => self.counter(),
            Walk::Down => argument("n").wrapping(Subtract, 1).wrapping(Subtract, self.counter()),
            Walk::InPairs => self.counter().plain(Multiply, 2),
        };
        start.plain(Add, distance)
    }

    /// What a value was one or two iterations ago.
    fn delayed(&mut self, mut value: Expr) -> Expr {
        for _ in 0..self.pick(&[1, 1, 2]) {
            let name = self.name("last");
            let start =
                self.pick(&[0.into(), argument("k"), Expr::from(0).wrapping(Subtract, argument("k"))]);
            self.prologue.push(Statement::Let(name.clone(), start.cast(value.ty())));
            let last = Place::Local(name, value.ty());
            let earlier = self.declare("x", last.read());
            self.block.push(last.assign(value));
            value = earlier.read();
        }
        value
    }

    fn datum(&mut self, buffer: Buffer, walk: Walk, distance: u64, is_signed: bool) -> Expr {
        let index = self.place_on(walk, distance);
        let value = self.load(buffer, index);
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
    fn store_nearby(&mut self, view: &'static str, walk: Walk, value: Expr) {
        let view = self.pick(&[view, "a"]);
        let distance = self.pick(&[0, 0, 0, 1, 2, 3, 20]);
        let index = self.place_on(walk, distance);
        let element = self.element(Buffer::View(view), index);
        self.block.push(element.assign(value));
    }

    fn ring_element(&mut self) -> Expr {
        let size = argument("n").plain(And, 127).plain(Add, 1);
        if self.one_in(3) {
            let index = self.counter().cast(U64).wrapping(Add, argument("k")).plain(Remainder, size);
            return self.load(Buffer::View("c"), index);
        }
        let name = self.name("head");
        let ty = self.pick(&[U64, U64, U32, I32, U8]);
        self.prologue.push(Statement::Let(name.clone(), argument("k").plain(And, 63).cast(ty)));
        let head = Place::Local(name, ty);
        let element = self.load(Buffer::View("c"), head.read());
        let next = head.read().plain(Add, self.pick(&[1, 1, 1, 2, 3]));
        match self.pick(&["%", "==", ">=", ">"]) {
            "%" => self.block.push(head.assign(next.cast(U64).plain(Remainder, size))),
            relation => {
                self.block.push(head.assign(next));
                self.block.push(Statement::If(head.read().test(relation, size), vec![head.assign(0)]));
            }
        }
        self.epilogue.push(total("kept").assign(total("kept").read().wrapping(Add, head.read())));
        element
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

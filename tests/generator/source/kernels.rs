//! Chooses a kernel's loops and their statements.

use super::Language;
use super::tree::Operator::*;
use super::tree::*;
use fastrand::Rng;

/// What a kernel is mostly about. Faults that need several things at once are too rare in an even mix.
#[derive(Clone, Copy, PartialEq)]
enum Theme {
    Mixed,
    /// Several indices that wrap, in a loop that is easy to vectorise once its bound is hoisted.
    Wraps,
    /// Indices that do not wrap where they are used, in a short loop whose first iterations skip them.
    LateWraps,
    /// A local copy of the slot that the loop may read again, after a store that may have given the slot another type.
    Retyped,
    /// Sums and filters whose overflow depends on what is loaded. `data.rs` writes them.
    Data,
}

pub struct Writer {
    pub random: Rng,
    pub language: Language,
    theme: Theme,
    element: Type,
    /// The counters of the loops that are open, outermost first.
    pub counters: Vec<Expr>,
    /// The declarations at the start of the function.
    pub prologue: Vec<Statement>,
    /// The statements at its end.
    pub epilogue: Vec<Statement>,
    /// The block that is being written.
    pub block: Vec<Statement>,
    /// The copy of the slot, if the theme has one.
    copy: Option<Place>,
    names: u32,
}

pub fn argument(name: &str) -> Expr {
    Place::Local(name.into(), U64).read()
}

pub fn total(name: &str) -> Place {
    Place::Local(format!("s.{name}"), U64)
}

pub fn kernel(language: Language, seed: u64) -> Kernel {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        language,
        theme: Theme::Mixed,
        element: U8,
        counters: Vec::new(),
        prologue: Vec::new(),
        epilogue: Vec::new(),
        block: Vec::new(),
        copy: None,
        names: 0,
    };
    writer.theme = writer.pick(&[Theme::Mixed, Theme::Mixed, Theme::Wraps, Theme::Wraps, Theme::Retyped]);
    writer.element = writer.pick(&[U8, U8, U8, U8, U16, U32, U64]);
    let unwinding = writer.pick(&[Unwinding::Nothing, Unwinding::Cleanup, Unwinding::Catch]);
    if writer.random.u8(..5) < 2 {
        writer.theme = Theme::Data;
        writer.element = writer.pick(&[U8, U16, U16, U32, U32, U32, U64]);
    }
    if writer.theme == Theme::Wraps && writer.one_in(4) {
        // Only these have masked loads.
        writer.theme = Theme::LateWraps;
        writer.element = writer.pick(&[U32, U64]);
    }
    if writer.theme == Theme::Retyped {
        writer.copy_and_retype();
    }
    if writer.one_in(5) {
        writer.nest();
    } else {
        writer.inner_loop();
    }
    if writer.one_in(10) {
        writer.inner_loop();
    }
    let mut body = writer.prologue;
    body.append(&mut writer.block);
    body.append(&mut writer.epilogue);
    Kernel { seed, element: writer.element, unwinding, body }
}

impl Writer {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, chances: u8) -> bool {
        self.random.u8(..chances) == 0
    }

    /// Whether to keep to what vectorises, this once.
    fn stays_simple(&mut self) -> bool {
        self.theme != Theme::Mixed && !self.one_in(4)
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn declare(&mut self, stem: &str, value: Expr) -> Place {
        let name = self.name(stem);
        let place = Place::Local(name.clone(), value.ty());
        self.block.push(Statement::Let(name, value));
        place
    }

    /// The statements that `write` adds.
    fn inside(&mut self, write: impl FnOnce(&mut Writer)) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.block);
        write(self);
        std::mem::replace(&mut self.block, outer)
    }

    pub fn when(&mut self, test: Test, write: impl FnOnce(&mut Writer)) {
        let body = self.inside(write);
        self.block.push(Statement::If(test, body));
    }

    pub fn view(&mut self) -> &'static str {
        self.pick(&["a", "b", "c"])
    }

    /// Either operator, where overflow is not the point.
    pub fn arithmetic(&mut self, left: Expr, operator: Operator, right: impl Into<Expr>) -> Expr {
        if self.one_in(3) { left.wrapping(operator, right) } else { left.plain(operator, right) }
    }

    fn add_to(&mut self, place: &Place, amount: impl Into<Expr>) {
        let sum = self.arithmetic(place.read(), Add, amount);
        self.block.push(place.assign(sum));
    }

    fn copy_and_retype(&mut self) {
        let copy = if self.random.bool() {
            self.block.push(Place::Slot.assign(argument("n")));
            self.declare("copy", argument("n"))
        } else {
            self.declare("copy", Place::Slot.read())
        };
        self.copy = Some(copy);
        let ty = self.pick(&["double", "float", "long long", "int", "short"]);
        let value = self.pick(&[Expr::from(0), argument("m"), argument("k")]);
        let retype = Statement::Retype(ty, value.plain(And, 63));
        if self.one_in(4) {
            self.block.push(Statement::If(argument("m").test("!=", 2), vec![retype]));
        } else {
            self.block.push(retype);
        }
    }

    fn nest(&mut self) {
        let height = Place::Field(self.view(), "width", I32).read();
        let rows = self.pick(&[argument("m"), argument("m"), height]);
        self.counted(rows, |writer| {
            writer.inner_loop();
            if writer.one_in(3) {
                let field = writer.counter_field();
                writer.add_to(&field, 1);
            }
        });
    }

    fn inner_loop(&mut self) {
        let bound = self.bound();
        self.counted(bound, |writer| match writer.theme {
            Theme::Wraps => writer.combine_wrapping_reads(),
            Theme::LateWraps => writer.combine_late_reads(),
            Theme::Retyped => writer.read_the_slot_again(),
            Theme::Data => writer.compute_with_data(),
            Theme::Mixed => {
                for _ in 0..writer.random.u8(1..=2) {
                    writer.statement();
                }
            }
        });
    }

    fn bound(&mut self) -> Expr {
        if let Some(copy) = self.copy.clone()
            && !self.one_in(4)
        {
            return copy.read();
        }
        let length = Expr::Length(Buffer::View("a"));
        if self.theme == Theme::LateWraps {
            // The loop is short, in a way that LLVM does not see. It would drop the masks.
            let [bound, other] = ["n", "m"].map(|name| argument(name).plain(And, 1023));
            let is_long = bound.clone().plain(Add, other).test(">", 255);
            self.block.push(Statement::If(is_long, vec![Statement::Return(0.into())]));
            return bound;
        }
        if self.stays_simple() {
            return if self.theme == Theme::Data && self.random.bool() { argument("n") } else { length };
        }
        match self.random.u8(..8) {
            0..3 => argument("n"),
            3 => length,
            4 => length.plain(Divide, 2),
            5 => Place::Field(self.view(), "width", I32).read(),
            6 => Expr::Length(Buffer::Owned(self.element)),
            _ => Place::Slot.read(),
        }
    }

    /// A loop to `bound`, which most forms work out again for each test.
    fn counted(&mut self, bound: Expr, write: impl FnOnce(&mut Writer)) {
        let mut ty = self.pick(&[U64, U64, U64, I64, U32, I32, I32]);
        let mut start = Expr::from(0);
        let mut step = Expr::from(1);
        let mut form = self.pick(&["<", "<", "<", "!=", "do", ".."]);
        if !self.stays_simple() {
            ty = self.pick(&[ty, ty, ty, ty, U16, I16, U8]);
            start = self.pick(&[start.clone(), start, 1.into(), argument("k")]);
            step = self.pick(&[1.into(), 1.into(), step.clone(), step, 2.into(), 3.into(), argument("k")]);
            form = self.pick(&[form, form, form, "<=", "down", "..", "..="]);
        }
        let name = self.name("i");
        let counter = Place::Local(name.clone(), ty);
        self.counters.push(counter.read());
        let mut body = self.inside(write);
        self.counters.pop();

        if let ".." | "..=" = form {
            let (start, end) = (start.cast(ty), bound.cast(ty));
            self.block.push(Statement::Range {
                counter: name,
                start,
                end,
                is_inclusive: form == "..=",
                body,
            });
            return;
        }
        // A narrow counter may wrap before it meets a wide bound.
        let compared = if self.random.bool() { counter.read() } else { counter.read().cast(bound.ty()) };
        if form == "down" {
            body.insert(0, counter.assign(counter.read().plain(Subtract, 1)));
            self.block.push(Statement::Let(name, bound.cast(ty)));
            self.block.push(Statement::While(counter.read().test(">", start), body));
        } else {
            body.push(counter.assign(self.arithmetic(counter.read(), Add, step)));
            self.block.push(Statement::Let(name, start.cast(ty)));
            self.block.push(match form {
                "do" => Statement::DoWhile(body, compared.test("<", bound)),
                relation => Statement::While(compared.test(relation, bound), body),
            });
        }
        if self.one_in(4) {
            self.add_to(&total("kept"), counter.read());
        }
    }

    fn destination(&mut self) -> Buffer {
        match self.random.u8(..8) {
            0 => Buffer::Owned(self.pick(&[U8, U16, U32, U64])),
            1 | 2 => Buffer::Owned(self.element),
            _ => Buffer::View(self.view()),
        }
    }

    fn source(&mut self) -> Buffer {
        if self.one_in(4) { Buffer::Input(self.pick(&["input", "key"])) } else { self.destination() }
    }

    /// An element, after any check that the language does not make by itself.
    pub fn element(&mut self, buffer: Buffer, index: Expr) -> Place {
        let index = self.declare("at", index).read();
        let (ty, is_checked) = match buffer {
            Buffer::Owned(ty) => (ty, self.language == Language::C),
            _ => (self.element, !self.stays_simple() && !self.one_in(3)),
        };
        if is_checked {
            let length = Expr::Length(buffer);
            let wide = index.clone().cast(U64);
            let test = match buffer {
                Buffer::View(_) if self.one_in(6) => {
                    index.clone().cast(U32).cast(U64).plain(Add, 4).test(">", length.clone())
                }
                _ => wide.clone().test(">=", length.clone()),
            };
            self.block.push(Statement::If(test, vec![Statement::Fail(self.names, wide, length)]));
        }
        Place::Element(buffer, Box::new(index), ty)
    }

    pub fn load(&mut self, buffer: Buffer, index: Expr) -> Expr {
        let element = self.element(buffer, index);
        self.declare("x", element.read()).read()
    }

    fn store(&mut self, value: Expr) {
        let (buffer, index) = if self.stays_simple() {
            (Buffer::View("a"), self.counter())
        } else {
            (self.destination(), self.index())
        };
        let element = self.element(buffer, index);
        let value = if self.one_in(4) { element.read().wrapping(Add, value) } else { value };
        self.block.push(element.assign(value));
    }

    fn combine_wrapping_reads(&mut self) {
        let mut value = Expr::Number(1, self.element);
        for turn in 0..self.pick(&[1, 2, 2, 2, 2, 3]) {
            let input = Buffer::Input(["input", "key"][turn % 2]);
            let buffer = if self.stays_simple() { input } else { self.source() };
            let index = self.wrapping_index();
            value = value.plain(Xor, self.load(buffer, index));
        }
        self.store(value);
    }

    /// The narrow index wraps just as it is first used, which is in the middle of a vector.
    fn combine_late_reads(&mut self) {
        let first = self.pick(&[13, 29, 61]);
        let counter = self.counter().cast(U64);
        let value = self.declare("x", Expr::Number(0, self.element));
        self.when(counter.clone().test(">=", first), |writer| {
            let late = counter.clone().plain(Subtract, first);
            let bits = writer.pick(&[8, 8, 9]);
            let narrow = writer.cut(late.clone(), bits);
            let wide = counter.plain(Add, 200).plain(And, 1023);
            let from_wide = writer.load(Buffer::Input("key"), wide);
            let from_narrow = writer.load(Buffer::Input("input"), narrow);
            let checked = writer.load(Buffer::Owned(writer.element), late);
            writer.block.push(value.assign(from_wide.plain(Xor, from_narrow).plain(Xor, checked)));
        });
        self.block.push(total("sum").assign(total("sum").read().wrapping(Add, value.read())));
    }

    fn read_the_slot_again(&mut self) {
        let copy = self.copy.clone().expect("the theme declares it");
        let buffer = if self.stays_simple() { Buffer::View("a") } else { self.source() };
        let value = self.load(buffer, self.counter());
        let reload = copy.assign(self.pick(&[Place::Slot.read(), Place::Slot.read(), Expr::SlotBytes]));
        let changed = value.clone().wrapping(Add, copy.read());
        if self.one_in(3) {
            self.store(changed);
            self.block.push(reload);
        } else {
            self.when(value.test("==", 77), |writer| {
                writer.store(changed);
                writer.block.push(reload);
            });
        }
    }

    fn statement(&mut self) {
        let buffer = self.source();
        let index = self.index();
        let value = self.load(buffer, index);
        let is_odd = value.clone().plain(And, 1).test("!=", 0);
        let is_rare = value.clone().test("==", 3);
        match self.random.u8(..16) {
            0 | 1 => self.block.push(total("sum").assign(total("sum").read().wrapping(Add, value))),
            2 => self.when(is_odd, |writer| writer.store(value)),
            3 => {
                self.store(value.clone());
                self.add_to(&total("kept"), value.plain(And, 1));
            }
            4 => {
                let length = Place::Field("a", "length", U64);
                let effect = match self.random.u8(..3) {
                    0 => Statement::Break,
                    1 => Statement::Return(self.counter().cast(U64)),
                    _ => length.assign(length.read().plain(Divide, 2)),
                };
                self.block.push(Statement::If(is_rare, vec![effect]));
            }
            5 | 6 => {
                let term = self.term_that_may_overflow();
                self.store(value.plain(Xor, term));
            }
            _ => self.store(value.wrapping(Add, 1)),
        }
    }

    /// Arithmetic on the counter, for the checks of overflow and of shifts.
    fn term_that_may_overflow(&mut self) -> Expr {
        let counter = self.counter().cast(self.pick(&[I32, I32, I64, U32]));
        match self.random.u8(..4) {
            0 => counter.plain(Multiply, argument("k")),
            1 => counter.plain(Add, argument("k")),
            2 => counter.plain(Multiply, 1 << 25),
            _ => {
                let is_checked = matches!(self.language, Language::SanitizedC | Language::Rust);
                let amount = if is_checked { counter } else { counter.plain(And, 63) };
                argument("m").plain(ShiftLeft, amount)
            }
        }
    }
}

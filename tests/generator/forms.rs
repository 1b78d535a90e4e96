//! The forms of counters. Each writes its phis, steps and test, and gives the condition to stay.
//!
//! A form is mostly written as a programmer would, and sometimes with the wrong test or direction.

use super::writer::Writer;

macro_rules! forms {
    ($($(#[$doc:meta])* $form:ident => $write:ident,)*) => {
        /// How a counter moves and is tested.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Form {
            $($(#[$doc])* $form,)*
        }

        impl Form {
            pub const ALL: &[Form] = &[$(Form::$form),*];

            fn write(self, writer: &mut Writer) -> String {
                match self {
                    $(Form::$form => writer.$write(),)*
                }
            }
        }
    };
}

forms! {
    /// `i += 1` or `i -= 1`.
    Unit => unit,
    /// A constant step, which may skip the bound or reach it by wrapping.
    Stride => stride,
    /// A step that is an input.
    SymbolicStride => symbolic_stride,
    /// The test is on `i + c`, `c * i`, `n - i` or the like.
    Derived => derived,
    /// A narrower counter is extended for the test, or a wider one is truncated.
    Resized => resized,
    /// A recurrence of degree 2 or 3, or a product of two counters.
    Polynomial => polynomial,
    /// It ends when an intrinsic reports overflow, as Rust's `step_by` does.
    Overflow => overflow,
    Pointer => pointer,
    /// `n -= min(n, c)`, or `i = min(i + c, n)`.
    Clamped => clamped,
    Saturating => saturating,
    /// Rust's `a..=b`.
    InclusiveRange => inclusive_range,
    /// It is shifted, multiplied or divided by a constant.
    Geometric => geometric,
    /// The tested value is shifted by a counter, as in `1 << i`.
    Shifted => shifted,
    /// `x &= x - 1`, and its kin.
    BitClearing => bit_clearing,
    /// `i = (i + c) & mask`, or a remainder.
    Masked => masked,
    /// It flips, swaps with another, or starts again at a bound.
    Periodic => periodic,
    /// The first step differs from the others.
    FirstDiffers => first_differs,
    /// The tested value is a counter's previous one.
    Lagging => lagging,
    /// It goes up or down, as chosen before the loop.
    Direction => direction,
    /// Both sides of the test move.
    TwoEnds => two_ends,
    /// Arbitrary operations on constants.
    Constants => constants,
    /// The step is any value, such as the result of an inner loop.
    Driven => driven,
    /// The step is one of two, as the data says.
    Uneven => uneven,
    /// A second counter moves in some iterations only, and may start again when it is full.
    Compaction => compaction,
    /// A binary search, by its ends or by its width.
    Bisection => bisection,
    /// `i = 2*i + 1`, `i = (i - 1) / 2`, and their kin.
    Heap => heap,
    /// It looks for a set or a clear bit.
    BitScan => bit_scan,
    /// One side of the test is a signed quotient.
    Quotient => quotient,
    /// `i * i <= n`.
    Square => square,
    /// The sign of the step picks the test.
    EitherWay => either_way,
    /// The test is in an inner loop.
    Retry => retry,
    /// A pointer walks over constant data.
    Table => table,
    /// A call decides.
    Opaque => opaque,
}

impl Writer {
    pub fn counted_test(&mut self) -> String {
        // The first three are most of real loops.
        let among = if self.chance(20) { &Form::ALL[..3] } else { Form::ALL };
        let form = self.options.form.unwrap_or_else(|| self.pick(among));
        self.forms.push(form);
        let stays = form.write(self);
        if self.rarely(15) { self.retested(stays) } else { stays }
    }

    pub fn arbitrary_operation(&mut self, a: &str, b: &str) -> String {
        let opcodes = [
            "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem",
            "umin", "umax", "smin", "smax",
        ];
        let opcode = self.pick(&opcodes);
        self.binary(opcode, a, b)
    }

    /// Mostly one that suits a counter which moves this way.
    fn predicate_towards(&mut self, up: bool) -> String {
        if self.chance(12) {
            return self.predicate().into();
        }
        let sign = self.sign();
        match self.pick(if up { &["lt", "lt", "le", "ne"] } else { &["gt", "gt", "ge", "ne"] }) {
            "ne" => "ne".into(),
            order => format!("{sign}{order}"),
        }
    }

    /// Tests `value`, which began at `start`, and offers the same test of `start` as a guard.
    pub fn test(&mut self, up: bool, start: &str, value: &str, bound: &str) -> String {
        let predicate = self.predicate_towards(up);
        self.frame().entry_tests.push((predicate.clone(), start.into(), bound.into()));
        self.compare(&predicate, value, bound)
    }

    /// A start and a bound. It is mostly the greater that is an input.
    pub fn ends(&mut self, up: bool) -> (String, String) {
        let high = self.invariant(85);
        let low = if self.chance(40) { "0".into() } else { self.invariant(60) };
        if up { (low, high) } else { (high, low) }
    }

    fn small_step(&mut self) -> i64 {
        self.pick(&[1, 1, 2, 2, 3, 4, 5, 6, 8])
    }

    pub fn advance(&mut self, up: bool, value: &str, by: i64) -> String {
        match up {
            true => self.binary("add", value, &self.number(by)),
            false if self.chance(60) => self.binary("add", value, &self.number(by.wrapping_neg())),
            false => self.binary("sub", value, &self.number(by)),
        }
    }

    /// A counter with a constant step, tested after `view`.
    fn affine(&mut self, by: i64, view: impl FnOnce(&mut Writer, String) -> String) -> String {
        let up = self.chance(65);
        let (start, bound) = self.ends(up);
        let counter = self.counter(&start, |w, i| w.advance(up, i, by));
        let value = view(self, counter);
        self.test(up, &start, &value, &bound)
    }

    fn unit(&mut self) -> String {
        self.affine(1, |_, i| i)
    }

    fn stride(&mut self) -> String {
        let by = if self.chance(80) { self.small_step() } else { self.random.i64(..) };
        self.affine(by, |_, i| i)
    }

    fn symbolic_stride(&mut self) -> String {
        let (up, step) = (self.chance(70), self.symbol());
        let (start, bound) = self.ends(up);
        let opcode = if up || self.chance(30) { "add" } else { "sub" };
        let positive = self.pick(&["sgt", "sgt", "ne", "sge", "slt"]);
        self.frame().entry_tests.push((positive.into(), step.clone(), "0".into()));
        let i = self.counter(&start, |w, i| w.binary(opcode, i, &step));
        self.test(up, &start, &i, &bound)
    }

    fn derived(&mut self) -> String {
        let by = self.small_step();
        self.affine(by, |w, i| {
            let (other, small) = (w.invariant(40), w.number_among(&[1, 2, 3, 4]));
            match w.pick(&["add", "add", "sub", "mul", "shl", "lshr", "udiv", "or", "xor", "smax", "umin"]) {
                "sub" => w.binary("sub", &other, &i),
                opcode @ ("add" | "smax" | "umin") => w.binary(opcode, &i, &other),
                "xor" => w.binary("xor", &i, "-1"),
                opcode => w.binary(opcode, &i, &small),
            }
        })
    }

    fn resized(&mut self) -> String {
        let (width, up, sign) = (self.options.width, self.chance(75), self.sign());
        let bits =
            if width > 1 && self.chance(75) { self.random.u32(width.div_ceil(2)..width) } else { width + 2 };
        let (ty, (start, bound)) = (format!("i{bits}"), self.ends(up));
        let first = self.before_loop(|w| w.resize(sign, &start, width, bits));
        let by = if bits > 2 { self.pick(&[1, 1, 2, 3]) } else { 1 };
        let step = if up { by } else { -by }.to_string();
        let i = self.counter_at(&ty, &first, |w, i| w.binary_at(&ty, "add", i, &step));
        let value = self.resize(sign, &i, bits, width);
        self.pool.push(value.clone());
        self.test(up, &start, &value, &bound)
    }

    fn polynomial(&mut self) -> String {
        let symbolic = self.pick(&[0, 0, 30]);
        let (mut step, mut start) = (self.invariant(symbolic), String::new());
        let is_product = self.chance(25);
        for _ in 0..if is_product { 1 } else { self.pick(&[2, 2, 2, 3]) } {
            start = self.invariant(symbolic);
            step = self.counter(&start, |w, i| w.binary("add", i, &step));
        }
        let value = if is_product { self.binary("mul", &step, &step) } else { step };
        let (bound, up) = (self.invariant(symbolic + 20), self.chance(80));
        if self.chance(40) {
            self.compare("ne", &value, &bound)
        } else {
            self.test(up, &start, &value, &bound)
        }
    }

    fn overflow(&mut self) -> String {
        let (ty, start, sign) = (self.ty.clone(), self.invariant(70), self.sign());
        let step = if self.chance(25) { self.symbol() } else { self.number_among(&[1, 1, 2, 3, -1]) };
        let (opcode, i) = (self.pick(&["add", "add", "sub", "mul"]), self.phi(&ty, &start));
        let pair = format!("{{ {ty}, i1 }}");
        let both =
            self.emit(format!("call {pair} @llvm.{sign}{opcode}.with.overflow.{ty}({ty} {i}, {ty} {step})"));
        let [next, wrapped] = [0, 1].map(|field| self.emit(format!("extractvalue {pair} {both}, {field}")));
        self.carry(&i, &next);
        let fits = self.not(&wrapped);
        if self.chance(50) {
            return fits;
        }
        let bound = self.symbol();
        let within = self.test(opcode != "sub", &start, &next, &bound);
        self.emit(format!("select i1 {fits}, i1 {within}, i1 false"))
    }

    pub fn offset(&mut self, element: &str, pointer: &str, index: &str) -> String {
        let flags = self.flags("getelementptr");
        self.emit(format!("getelementptr{flags} {element}, ptr {pointer}, {} {index}", self.ty))
    }

    fn pointer(&mut self) -> String {
        let elements = ["i8", "i8", "i16", "[3 x i8]", "i32"];
        // An element must be smaller than half of memory.
        let element = self.pick(&elements[..if self.options.width > 3 { 5 } else { 1 }]);
        let (up, low) = (self.chance(70), self.invariant_pointer());
        let high = if self.chance(50) {
            self.invariant_pointer()
        } else {
            let length = self.invariant(85);
            self.before_loop(|w| w.offset(element, &low, &length))
        };
        let (start, end) = if up { (low, high) } else { (high, low) };
        let step = self.number_among(if up { &[1, 1, 2] } else { &[-1, -1, -2] });
        let p = self.counter_at("ptr", &start, |w, p| w.offset(element, p, &step));
        if self.chance(30) {
            self.statement(format!("store i8 0, ptr {p}"));
        }
        if self.chance(30) {
            let address = self.emit(format!("ptrtoint ptr {p} to {}", self.ty));
            self.pool.push(address);
        }
        let predicate = self.predicate_towards(up);
        self.compare_at("ptr", &predicate, &p, &end)
    }

    /// As an intrinsic, or as a comparison and a select.
    fn minimum(&mut self, sign: &str, a: &str, b: &str) -> String {
        if self.chance(60) {
            return self.binary(&format!("{sign}min"), a, b);
        }
        let less = self.compare(&format!("{sign}lt"), a, b);
        self.select(&less, a, b)
    }

    fn chunk(&mut self) -> String {
        if self.chance(25) { self.symbol() } else { self.number_among(&[1, 2, 3, 4, 8]) }
    }

    fn clamped(&mut self) -> String {
        let (up, sign) = (self.chance(50), self.pick(&["u", "u", "s"]));
        let ((start, bound), chunk) = (self.ends(up), self.chunk());
        let bound = if up || self.chance(15) { bound } else { "0".into() };
        let i = self.counter(&start, |w, i| {
            if !up {
                let taken = w.minimum(sign, i, &chunk);
                w.binary("sub", i, &taken)
            } else if w.chance(50) {
                let further = w.binary("add", i, &chunk);
                w.minimum(sign, &further, &bound)
            } else {
                let left = w.binary("sub", &bound, i);
                let taken = w.minimum(sign, &left, &chunk);
                w.binary("add", i, &taken)
            }
        });
        self.test(up, &start, &i, &bound)
    }

    fn saturating(&mut self) -> String {
        let (up, sign) = (self.chance(50), self.sign());
        let ((start, bound), chunk) = (self.ends(up), self.chunk());
        let opcode = format!("{sign}{}.sat", if up { "add" } else { "sub" });
        let i = self.counter(&start, |w, i| w.binary(&opcode, i, &chunk));
        self.test(up, &start, &i, &bound)
    }

    fn inclusive_range(&mut self) -> String {
        let (sign, (start, end)) = (self.sign(), self.ends(true));
        let (i, at_most) = (self.phi(&self.ty.clone(), &start), format!("{sign}le"));
        let more = self.compare(&format!("{sign}lt"), &i, &end);
        let next = if self.chance(60) {
            let step = self.resize("u", &more, 1, self.options.width);
            self.binary("add", &i, &step)
        } else {
            let further = self.advance(true, &i, 1);
            self.select(&more, &further, &i)
        };
        self.carry(&i, &next);
        self.frame().entry_tests.push((at_most.clone(), start, end.clone()));
        let within = self.compare(&at_most, &next, &end);
        let forms = [format!("and i1 {more}, {within}"), format!("select i1 {more}, i1 {within}, i1 false")];
        let both = self.pick(&forms);
        self.emit(both)
    }

    fn geometric(&mut self) -> String {
        let opcode = self.pick(&["shl", "mul", "lshr", "lshr", "ashr", "udiv", "sdiv"]);
        let up = matches!(opcode, "shl" | "mul");
        let by =
            self.number_among(if opcode.contains("sh") { &[1, 1, 1, 2, 3] } else { &[2, 2, 3, 4, 10, -2] });
        let (start, bound) = self.ends(up);
        let start = if start == "0" { self.number(1) } else { start };
        let i = self.counter(&start, |w, i| w.binary(opcode, i, &by));
        if self.chance(25) { self.compare("ne", &i, "0") } else { self.test(up, &start, &i, &bound) }
    }

    fn shifted(&mut self) -> String {
        let opcode = self.pick(&["shl", "shl", "lshr", "ashr"]);
        let (first, by) = (self.number_among(&[0, 0, 0, 1, 2]), self.pick(&[1, 1, 1, 2, 3]));
        let (base, bound) = self.ends(opcode == "shl");
        let base = if base == "0" { self.number(1) } else { base };
        let amount = self.counter(&first, |w, i| w.advance(true, i, by));
        let value = self.binary(opcode, &base, &amount);
        if self.chance(25) {
            self.compare("ne", &value, "0")
        } else {
            self.test(opcode == "shl", &base, &value, &bound)
        }
    }

    fn bit_clearing(&mut self) -> String {
        let (start, kind) = (self.symbol(), self.random.u32(..5));
        let x = self.counter(&start, |w, x| match kind {
            0 => {
                let above = w.advance(true, x, 1);
                w.binary("or", x, &above)
            }
            1 => {
                let negated = w.binary("sub", "0", x);
                let (lowest, opcode) = (w.binary("and", x, &negated), w.pick(&["sub", "xor"]));
                w.binary(opcode, x, &lowest)
            }
            _ => {
                let below = w.advance(false, x, 1);
                w.binary("and", x, &below)
            }
        });
        self.test(false, &start, &x, if kind == 0 { "-1" } else { "0" })
    }

    fn masked(&mut self) -> String {
        let (opcode, by) = (self.pick(&["and", "and", "urem"]), self.small_step());
        let mask =
            if self.chance(15) { self.symbol() } else { self.number_among(&[1, 3, 3, 5, 7, 7, 15, -2]) };
        if self.chance(35) {
            return self.affine(by, |w, i| w.binary(opcode, &i, &mask));
        }
        let (start, bound) = self.ends(true);
        let i = self.counter(&start, |w, i| {
            let further = w.advance(true, i, by);
            w.binary(opcode, &further, &mask)
        });
        self.test(true, &start, &i, &bound)
    }

    fn periodic(&mut self) -> String {
        let (ty, first, other) = (self.ty.clone(), self.invariant(30), self.invariant(30));
        let value = match self.random.u32(..4) {
            0 => self.counter(&first, |w, x| w.binary("xor", x, &other)),
            1 => self.counter(&first, |w, x| w.binary("sub", &other, x)),
            2 => {
                let (a, b) = (self.phi(&ty, &first), self.phi(&ty, &other));
                self.carry(&a, &b);
                self.carry(&b, &a);
                a
            }
            _ => self.counter(&first, |w, x| {
                let further = w.advance(true, x, 1);
                let is_last = w.compare("eq", &further, &other);
                w.select(&is_last, "0", &further)
            }),
        };
        if self.chance(50) {
            return self.stepping_by(&value);
        }
        let bound = self.invariant(60);
        self.test(true, &first, &value, &bound)
    }

    fn stepping_by(&mut self, step: &str) -> String {
        let (start, bound) = self.ends(true);
        let i = self.counter(&start, |w, i| w.binary("add", i, step));
        self.test(true, &start, &i, &bound)
    }

    fn first_differs(&mut self) -> String {
        let (first, later) = (self.invariant(60), self.chunk());
        let step = if self.chance(70) {
            let step = self.phi(&self.ty.clone(), &first);
            self.carry(&step, &later);
            step
        } else {
            let is_first = self.phi("i1", "true");
            self.carry(&is_first, "false");
            self.select(&is_first, &first, &later)
        };
        self.stepping_by(&step)
    }

    fn lagging(&mut self) -> String {
        let (by, first) = (self.small_step(), self.invariant(30));
        self.affine(by, |w, i| {
            let previous = w.phi(&w.ty.clone(), &first);
            w.carry(&previous, &i);
            previous
        })
    }

    fn direction(&mut self) -> String {
        let (up, (low, high), by) = (self.invariant_condition(), self.ends(true), self.pick(&[1, 1, 1, 2]));
        let [start, end, step] = self.before_loop(|w| {
            let [last, before] = [&high, &low].map(|end| w.advance(false, end, by));
            let steps = (w.number(by), w.number(-by));
            [(&low, &last), (&high, &before), (&steps.0, &steps.1)].map(|(yes, no)| w.select(&up, yes, no))
        });
        self.frame().entry_tests.push(("slt".into(), low, high));
        let i = self.counter(&start, |w, i| w.binary("add", i, &step));
        if self.chance(80) { self.compare("ne", &i, &end) } else { self.test(true, &start, &i, &end) }
    }

    fn two_ends(&mut self) -> String {
        let ((low, high), chases) = (self.ends(true), self.chance(20));
        let (rise, fall) = (self.pick(&[1, 1, 2, 3]), self.pick(&[1, 1, 2]));
        let i = self.counter(&low, |w, i| w.advance(true, i, rise));
        let j = self.counter(&high, |w, j| w.advance(chases, j, fall));
        let predicate = self.predicate_towards(true);
        self.frame().entry_tests.push((predicate.clone(), low, high));
        self.compare(&predicate, &i, &j)
    }

    fn constants(&mut self) -> String {
        let [start, a, bound] = [(); 3].map(|()| self.constant());
        let (a, b) =
            (if self.chance(60) { self.number_among(&[1, 2, 3]) } else { a }, self.number_among(&[1, 3, 5]));
        let x = self.counter(&start, |w, x| {
            let mixed = w.arbitrary_operation(x, &a);
            let other = if w.chance(30) { w.binary("add", x, &b) } else { b };
            let opcode = w.pick(&["add", "add", "xor"]);
            w.binary(opcode, &mixed, &other)
        });
        if self.chance(40) {
            return self.test(true, &start, &x, &bound);
        }
        let (value, wanted) = (self.binary("and", &x, &self.number(7)), self.random.i64(0..8));
        self.compare("ne", &value, &self.number(wanted))
    }

    fn driven(&mut self) -> String {
        let step = self.variant();
        self.stepping_by(&step)
    }

    fn opaque(&mut self) -> String {
        let (counted, reply) = (self.unit(), self.emit("call i1 @more()".into()));
        // The interpreter's default reply is false.
        let more = self.not(&reply);
        self.emit(format!("and i1 {counted}, {more}"))
    }
}

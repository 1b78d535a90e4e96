//! What a loop's body does: checks, accesses and calls.

use super::{Counter, DATA, LENGTH, POSITION, Writer};

impl Writer {
    pub(super) fn statement(&mut self, may_branch: bool) {
        match self.random.u8(..if self.unusual { 20 } else { 14 }) {
            5..=6 => self.write_element(),
            7..=8 => self.append(),
            9 => self.transfer(),
            10..=11 => {
                let (leaves, next) = (self.condition(), self.fresh("stay"));
                let exit =
                    if self.one_in(3) { "done".into() } else { self.counters.last().unwrap().exit.clone() };
                self.line(format!("br i1 {leaves}, label %{exit}, label %{next}"));
                self.label(&next);
            }
            12..=13 if may_branch => {
                let (taken, arm, next) = (self.condition(), self.fresh("arm"), self.fresh("join"));
                let loaded = self.data.len();
                self.line(format!("br i1 {taken}, label %{next}, label %{arm}"));
                self.label(&arm);
                self.statement(false);
                self.line(format!("br label %{next}"));
                self.label(&next);
                self.data.truncate(loaded);
            }
            14..=17 => self.call(),
            18..=19 => self.oddity(),
            _ => self.read_element(),
        }
    }

    /// One that is mostly false.
    pub(super) fn condition(&mut self) -> String {
        match self.random.choice(self.data.clone()) {
            Some(byte) if !self.one_in(4) => {
                let test = self.pick(&["eq i8 0", "eq i8 3", "ugt i8 2"]);
                self.value(format!("icmp {test}, {byte}"))
            }
            _ => self.value(format!("icmp eq INT {}, %m", self.counters.last().unwrap().name)),
        }
    }

    fn index(&mut self) -> String {
        let Counter { name, spans_buffer, bound, .. } = self.counters.last().unwrap();
        let (i, bound, is_tight) = (name.clone(), bound.clone(), *spans_buffer);
        let flags = self.pick(&["", "", "nuw ", "nsw "]);
        if self.counters.len() > 1 && !self.one_in(3) {
            let row = self.value(format!("mul {flags}INT {}, %m", self.counters[0].name));
            return self.value(format!("add {flags}INT {row}, {i}"));
        }
        let kinds = if is_tight && !self.one_in(8) { 11 } else { 15 };
        match self.random.u8(..kinds) {
            6 => self.value(format!("lshr INT {i}, 1")),
            7 => self.value(format!("and INT {i}, 3")),
            8 => self.value(format!("call INT @llvm.umin.INT(INT {i}, INT %m)")),
            9 => {
                let last = self.value(format!("add INT {bound}, -1"));
                self.value(format!("sub INT {last}, {i}"))
            }
            10 if !self.data.is_empty() => {
                let bits = self.value(format!("trunc i8 {} to i2", self.data[0]));
                self.value(format!("zext i2 {bits} to INT"))
            }
            11 => self.value(format!("add {flags}INT {i}, 1")),
            12 => self.value(format!("add {flags}INT {i}, %start")),
            13 => self.value(format!("shl {flags}INT {i}, 1")),
            // It wraps, so its two ends do not bound it.
            14 => {
                let product = self.value(format!("mul INT {i}, 3"));
                let bits = self.value(format!("trunc INT {product} to i3"));
                self.value(format!("zext i3 {bits} to INT"))
            }
            _ => i,
        }
    }

    /// Fails unless `index` is below the buffer's length.
    fn check(&mut self, buffer: usize, index: &str) {
        self.checks += 1;
        let length = self.field(buffer, LENGTH);
        let (test, passes) = match self.random.u8(..12) {
            0 => (format!("icmp uge INT {index}, {length}"), false),
            1 => (format!("icmp ugt INT {length}, {index}"), true),
            2 => {
                let end = self.value(format!("add INT {index}, 1"));
                (format!("icmp ugt INT {end}, {length}"), false)
            }
            3 => {
                let fits = self.value(format!("icmp ult INT {index}, {length}"));
                let byte = self.value(format!("zext i1 {fits} to i8"));
                (format!("icmp eq i8 {byte}, 0"), false)
            }
            4 => {
                let pair = self.value(format!(
                    "call {{INT, i1}} @llvm.usub.with.overflow.INT(INT {index}, INT {length})"
                ));
                (format!("extractvalue {{INT, i1}} {pair}, 1"), true)
            }
            5 => {
                let left = self.value(format!("call INT @llvm.usub.sat.INT(INT {length}, INT {index})"));
                (format!("icmp eq INT {left}, 0"), false)
            }
            6 => {
                let data = self.field(buffer, DATA);
                let [at, end] =
                    [index, &length].map(|it| self.value(format!("getelementptr i8, ptr {data}, INT {it}")));
                (format!("icmp ult ptr {at}, {end}"), true)
            }
            7 => {
                let low = self.value(format!("icmp slt INT {index}, 0"));
                let high = self.value(format!("icmp sge INT {index}, {length}"));
                (format!("or i1 {low}, {high}"), false)
            }
            _ => (format!("icmp ult INT {index}, {length}"), true),
        };
        let (test, next, failure) =
            (self.value(test), self.fresh("ok"), self.pick(&["panic", "trap", "report"]));
        let (yes, no) = if passes { (&*next, failure) } else { (failure, &*next) };
        self.line(format!("br i1 {test}, label %{yes}, label %{no}"));
        self.label(&next);
    }

    fn address(&mut self, buffer: usize, index: &str) -> String {
        if !self.one_in(3) {
            self.check(buffer, index);
        }
        let (data, flag) = (self.field(buffer, DATA), self.pick(&["", "inbounds "]));
        self.value(format!(
            "getelementptr {flag}i{}, ptr {data}, INT {index}",
            8 * self.buffers[buffer].element
        ))
    }

    fn some_address(&mut self, buffer: usize) -> String {
        match self
            .counters
            .iter()
            .filter_map(|counter| counter.walker.clone())
            .find(|walker| walker.0 == buffer)
        {
            // The element that the next iteration comes to.
            Some((_, pointer)) if self.one_in(3) => {
                self.value(format!("getelementptr i8, ptr {pointer}, INT {}", self.buffers[buffer].element))
            }
            Some((_, pointer)) => pointer,
            None => {
                let index = self.index();
                self.address(buffer, &index)
            }
        }
    }

    fn read_element(&mut self) {
        let buffer = self.random.usize(..3);
        let (address, size) = (self.some_address(buffer), self.buffers[buffer].element);
        let notes = self.annotations(20 + usize::from(size), buffer == 0);
        let loaded = self.value(format!("load i{}, ptr {address}{notes}", 8 * size));
        let byte = if size == 1 { loaded } else { self.value(format!("trunc i16 {loaded} to i8")) };
        self.data.push(byte);
    }

    fn store_element(&mut self, buffer: usize, address: &str) {
        // Small numbers keep a length that they overwrite usable.
        let constant = self.random.u8(..8).to_string();
        let (byte, size) = (self.data.last().cloned().unwrap_or(constant), self.buffers[buffer].element);
        let stored = if size == 1 { byte } else { self.value(format!("zext i8 {byte} to i16")) };
        let notes = self.annotations(20 + usize::from(size), buffer == 0);
        self.line(format!("store i{} {stored}, ptr {address}{notes}", 8 * size));
    }

    pub(super) fn write_element(&mut self) {
        let buffer = self.some_target();
        let address = self.some_address(buffer);
        self.store_element(buffer, &address);
    }

    /// `v->data[v->position++] = byte`, with the increment before or after the store.
    fn append(&mut self) {
        let Some(buffer) = self.some_header().filter(|&it| self.buffers[it].is_written) else {
            return self.read_element();
        };
        let mut position = self.load_field(buffer, POSITION);
        let (address, stores_first) = (self.address(buffer, &position), self.one_in(2));
        if stores_first {
            self.store_element(buffer, &address);
            if self.one_in(2) {
                position = self.load_field(buffer, POSITION);
            }
        }
        let next = self.value(format!("add INT {position}, 1"));
        self.store_field(buffer, POSITION, &next);
        if !stores_first {
            self.store_element(buffer, &address);
        }
    }

    fn transfer(&mut self) {
        let (target, source) = (self.some_target(), self.random.usize(..3));
        let (to, length) = (self.some_address(target), self.pick(&["1", "2", "%m", "%start"]));
        match self.pick(&["memset", "memcpy", "memmove"]) {
            "memset" => {
                self.line(format!("call void @llvm.memset.p0.INT(ptr {to}, i8 2, INT {length}, i1 false)"))
            }
            name => {
                let from = self.some_address(source);
                self.line(format!(
                    "call void @llvm.{name}.p0.p0.INT(ptr {to}, ptr {from}, INT {length}, i1 false)"
                ));
            }
        }
    }

    fn call(&mut self) {
        match self.pick(&["effect", "log", "touch", "update", "update", "inspect", "peek"]) {
            name @ ("effect" | "log") => self.line(format!("call void @{name}()")),
            name => {
                let pointer = self.some_pointer();
                match name {
                    "peek" => {
                        let byte = self.value(format!("call i8 @peek(ptr {pointer})"));
                        self.data.push(byte);
                    }
                    _ => self.line(format!("call void @{name}(ptr {pointer})")),
                }
            }
        }
    }

    /// Lets a pointer escape.
    pub(super) fn leak(&mut self) {
        let pointer = self.some_pointer();
        match self.one_in(2) {
            true => self.line(format!("store ptr {pointer}, ptr @kept")),
            false => self.line(format!("call void @touch(ptr {pointer})")),
        }
    }

    fn oddity(&mut self) {
        let pointer = self.some_pointer();
        let returned = match self.random.u8(..7) {
            0 => return self.line("fence seq_cst"),
            1 => return self.leak(),
            2 => {
                let byte = self.value(format!("load volatile i8, ptr {pointer}"));
                return self.data.push(byte);
            }
            3 => self.value(format!("call ptr @find(ptr {pointer})")),
            4 => {
                self.line(format!("store ptr {pointer}, ptr @kept"));
                self.value("load ptr, ptr @kept")
            }
            5 => {
                let (other, condition) = (self.some_pointer(), self.condition());
                self.value(format!("select i1 {condition}, ptr {other}, ptr {pointer}"))
            }
            _ => pointer,
        };
        // In a header, this is the length.
        let second = self.value(format!("getelementptr i8, ptr {returned}, INT 1"));
        self.line(format!("store i8 3, ptr {second}"));
    }
}

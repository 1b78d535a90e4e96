//! The forms whose counters are no recurrences, or whose tests are no comparisons of lines. Many have a check as well,
//! which is mostly one that cannot fail.

use super::writer::Writer;

impl Writer {
    /// A condition that changes in no simple way, as one on loaded data would.
    fn coin(&mut self) -> String {
        if self.chance(30) {
            return self.any_condition();
        }
        let (ty, key, other) = (self.ty.clone(), self.argument(), self.variant());
        let mixed = self.emit(format!("xor {ty} {key}, {other}"));
        let ones = self.emit(format!("call {ty} @llvm.ctpop.{ty}({ty} {mixed})"));
        self.resize("u", &ones, self.options.width, 1)
    }

    /// As a select, or as a branch and a merge.
    fn either(&mut self, condition: &str, yes: impl FnOnce(&mut Writer) -> String, no: &str) -> String {
        if self.chance(50) {
            return self.merged(&self.ty.clone(), condition, no.into(), yes);
        }
        let yes = yes(self);
        self.select(condition, &yes, no)
    }

    /// Leaves the function unless `value` is below `bound`, or something like that.
    fn check(&mut self, sign: &str, value: &str, bound: &str) {
        if !self.extra(70) {
            return;
        }
        let order = self.pick(&["lt", "lt", "le"]);
        let predicate = if self.chance(15) { self.predicate().into() } else { format!("{sign}{order}") };
        let (within, next, fail) =
            (self.compare(&predicate, value, bound), self.block("body"), self.block("fail"));
        self.branch(&within, next, fail);
        self.enter(fail);
        self.terminate(format!("ret {} {value}", self.ty));
        self.enter(next);
    }

    /// Tests now if the loop is not rotated, and says whether it is.
    fn test_first(&mut self, predicate: &str, a: &str, b: &str) -> bool {
        let is_rotated = !self.extra(50);
        if !is_rotated {
            let stays = self.compare(predicate, a, b);
            self.exit_unless(&stays);
        }
        is_rotated
    }

    pub fn uneven(&mut self) -> String {
        let up = self.chance(65);
        let ((start, bound), sign) = (self.ends(up), self.sign());
        let (i, predicate) =
            (self.phi(&self.ty.clone(), &start), format!("{sign}{}", if up { "lt" } else { "gt" }));
        let is_rotated = self.test_first(&predicate, &i, &bound);
        let (short, long, is_long) = (self.pick(&[0, 1, 1, 1, 2]), self.pick(&[1, 2, 3]), self.coin());
        let near = self.advance(up, &i, short);
        let next = self.either(&is_long, |w| w.advance(up, &i, long), &near);
        self.carry(&i, &next);
        self.check(sign, &i, if up { &bound } else { &start });
        if is_rotated { self.test(up, &start, &next, &bound) } else { "true".into() }
    }

    pub fn compaction(&mut self) -> String {
        let (ty, (start, bound), sign) = (self.ty.clone(), self.ends(true), self.sign());
        let (first, capacity) =
            (if self.chance(80) { start.clone() } else { self.invariant(50) }, self.invariant(50));
        let (i, kept, less) = (self.phi(&ty, &start), self.phi(&ty, &first), format!("{sign}lt"));
        let (is_rotated, is_kept, is_capped) =
            (self.test_first(&less, &i, &bound), self.coin(), self.chance(40));
        let limit = if is_capped { capacity.clone() } else { self.pick(&[&bound, &bound, &i]).clone() };
        self.frame().entry_tests.push((less, first.clone(), limit.clone()));
        self.frame().entry_tests.retain(|test| test.2 != i);
        self.check(sign, &kept, &limit);
        let mut grown = self.either(&is_kept, |w| w.advance(true, &kept, 1), &kept);
        if is_capped {
            let is_full = self.compare("eq", &grown, &capacity);
            grown = self.select(&is_full, &first, &grown);
        }
        let next = self.advance(true, &i, 1);
        self.carry(&kept, &grown);
        self.carry(&i, &next);
        self.pool.push(grown);
        if is_rotated { self.test(true, &start, &next, &bound) } else { "true".into() }
    }

    pub fn bisection(&mut self) -> String {
        let (ty, (first, length), sign) = (self.ty.clone(), self.ends(true), self.sign());
        let (low, high, by_width) = (self.phi(&ty, &first), self.phi(&ty, &length), self.chance(40));
        let (less, one) = (format!("{sign}lt"), self.number(1));
        let is_rotated = self.test_first(&less, if by_width { &one } else { &low }, &high);
        let halving = if sign == "u" { "lshr" } else { self.pick(&["ashr", "sdiv"]) };
        let by = self.number(if halving == "sdiv" { 2 } else { 1 });
        let is_sum = !by_width && self.chance(40);
        let span = if by_width {
            high.clone()
        } else {
            self.binary(if is_sum { "add" } else { "sub" }, &high, &low)
        };
        let half = self.binary(halving, &span, &by);
        let middle = if is_sum { half.clone() } else { self.binary("add", &low, &half) };
        self.check(sign, &middle, &length);
        let (is_above, skip) = (self.coin(), i64::from(!by_width && self.chance(90)));
        let next_low = self.either(&is_above, |w| w.advance(true, &middle, skip), &low);
        let next_high =
            if by_width { self.binary("sub", &high, &half) } else { self.select(&is_above, &high, &middle) };
        self.carry(&low, &next_low);
        self.carry(&high, &next_high);
        self.frame().entry_tests.push((less.clone(), if by_width { one.clone() } else { first }, length));
        if is_rotated {
            self.compare(&less, if by_width { &one } else { &next_low }, &next_high)
        } else {
            "true".into()
        }
    }

    pub fn heap(&mut self) -> String {
        let up = self.chance(65);
        let (start, bound) = self.ends(up);
        let (offset, coin) = (self.pick(&[0, 1, 1, 2]), self.chance(40).then(|| self.coin()));
        let i = self.counter(&start, |w, i| {
            let (one, other) = (w.number(1), w.variant());
            let moved = match up {
                true => w.binary("shl", i, &one),
                false => w.advance(false, i, offset),
            };
            let next = match (up, w.random.u32(..6)) {
                (true, _) => w.advance(true, &moved, offset),
                (false, 0 | 1) => w.binary("and", &moved, i),
                (false, 2) => w.binary("lshr", &moved, &other),
                (false, _) => w.binary("lshr", &moved, &one),
            };
            coin.map_or(next.clone(), |coin| {
                let sibling = w.advance(up, &next, 1);
                w.select(&coin, &sibling, &next)
            })
        });
        self.test(up, &start, &i, &bound)
    }

    pub fn bit_scan(&mut self) -> String {
        let (x, up, top, one) =
            (self.symbol(), self.chance(60), i64::from(self.options.width) - 1, self.number(1));
        let place = if self.chance(25) {
            self.random.i64(0..=top)
        } else if up {
            0
        } else {
            top
        };
        let probe = if self.chance(35) {
            let mask = self
                .counter(&self.number(1 << place), |w, m| w.binary(if up { "shl" } else { "lshr" }, m, &one));
            self.binary("and", &x, &mask)
        } else {
            let mut i = self.counter(&self.number(place), |w, i| w.advance(up, i, 1));
            if self.chance(25) {
                i = self.binary("and", &i, &self.number(top));
            }
            let (opcode, base, other) = match self.random.u32(..5) {
                0 | 1 => ("shl", &one, &x),
                2 => ("lshr", &self.number(1 << top), &x),
                _ => (self.pick(&["lshr", "ashr"]), &x, &one),
            };
            let shifted = self.binary(opcode, base, &i);
            self.binary("and", &shifted, other)
        };
        let predicate = self.pick(&["eq", "eq", "ne"]);
        self.compare(predicate, &probe, "0")
    }

    pub fn quotient(&mut self) -> String {
        let (up, by) = (self.chance(60), self.pick(&[1, 1, 2]));
        let ((start, mut bound), opcode) = (self.ends(up), self.pick(&["sdiv", "sdiv", "ashr"]));
        let mut i = self.counter(&start, |w, i| w.advance(up, i, by));
        if self.chance(25) {
            let (divisor, opcode) = (self.invariant(70), self.pick(&["sdiv", "srem"]));
            bound = self.binary(opcode, &bound, &divisor);
        } else {
            let divisor = self.number_among(&[1, 2, 2, 3, -2]);
            i = self.binary(opcode, &i, &divisor);
        }
        let predicate = self.pick(if up { &["slt", "sle"] } else { &["sgt", "sge"] });
        self.compare(predicate, &i, &bound)
    }

    pub fn square(&mut self) -> String {
        let (start, bound) = (self.number_among(&[0, 1, 2]), self.symbol());
        let i = self.counter(&start, |w, i| w.advance(true, i, 1));
        let square = self.binary("mul", &i, &i);
        self.test(true, &start, &square, &bound)
    }

    pub fn either_way(&mut self) -> String {
        let ((start, bound), step, sign) = (self.ends(true), self.symbol(), self.pick(&["s", "s", "u"]));
        let i = self.counter(&start, |w, i| w.binary("add", i, &step));
        let (predicate, strict) = (self.pick(&["sgt", "sge"]), self.pick(&["t", "e"]));
        let rises = self.compare(predicate, &step, "0");
        let [below, above] =
            ["l", "g"].map(|order| self.compare(&format!("{sign}{order}{strict}"), &i, &bound));
        match self.random.u32(..3) {
            0 => self.emit(format!("select i1 {rises}, i1 {below}, i1 {above}")),
            1 => self.merged("i1", &rises, above, |_| below),
            _ => {
                let falls = self.compare("slt", &step, "0");
                let [a, b] = [(rises, below), (falls, above)]
                    .map(|(way, test)| self.emit(format!("select i1 {way}, i1 {test}, i1 false")));
                self.emit(format!("select i1 {a}, i1 true, i1 {b}"))
            }
        }
    }

    pub fn retry(&mut self) -> String {
        let (ty, up) = (self.ty.clone(), self.chance(60));
        let (start, bound) = self.ends(up);
        let (i, before, tries) = (self.phi(&ty, &start), self.current, self.fresh("j"));
        let [inner, next] = ["retry", "body"].map(|stem| self.block(stem));
        self.loops += 1;
        self.jump(inner);
        self.enter(inner);
        let tested = if self.chance(20) { &tries } else { &i };
        let stays = self.test(up, &start, tested, &bound);
        self.exit_unless(&stays);
        let (more, limit) = (self.advance(true, &tries, 1), self.variant());
        let again = self.compare("ult", &more, &limit);
        self.branch(&again, inner, next);
        let first = if self.chance(50) { i.clone() } else { "0".into() };
        self.write_phi(inner, &tries, &ty, &[(before, first), (self.current, more.clone())]);
        self.enter(next);
        let stepped = if self.chance(30) { more } else { self.advance(up, &i, 1) };
        self.carry(&i, &stepped);
        "true".into()
    }

    pub fn table(&mut self) -> String {
        // The table must fit into memory.
        if self.options.width < 5 {
            return self.uneven();
        }
        let (first, step) = (self.number_among(&[0, 0, 0, 0, 1, 5]), self.number_among(&[1, 1, 1, 1, 2, -1]));
        let start = self.before_loop(|w| w.offset("i8", "@table", &first));
        let p = self.counter_at("ptr", &start, |w, p| w.offset("i8", p, &step));
        let (byte, predicate) =
            (self.emit(format!("load i8, ptr {p}, align 1")), self.pick(&["ne", "ne", "ne", "sgt", "ult"]));
        let end = self.pick(&["0", "0", "0", "4"]);
        self.compare_at("i8", predicate, &byte, end)
    }
}

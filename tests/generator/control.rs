//! The control flow of a loop: guards, exits, inner loops and latches.
//!
//! A body is a chain of blocks, each of which dominates the next, so what one part computes the
//! later ones may use. Guards are written last, when it is known what they should test.

use super::writer::Writer;

/// A source block, and the value that it hands on.
type Incoming = (usize, String);

struct Phi {
    name: String,
    ty: String,
    start: String,
    next: String,
}

/// A loop that is being written.
pub struct Frame {
    /// The block before the guards.
    pub setup: usize,
    /// How many values of the pool come from outside.
    pub outer_values: usize,
    /// The tests that a rotated loop would have before it: a predicate, a start and a bound.
    pub entry_tests: Vec<(String, String, String)>,
    /// Holds the steps that come after every test.
    latch: usize,
    exit: usize,
    phis: Vec<Phi>,
    leaving: Vec<Incoming>,
}

impl Writer {
    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().unwrap()
    }

    /// A header phi, which keeps its value unless [`Writer::carry`] says otherwise.
    pub fn phi(&mut self, ty: &str, start: &str) -> String {
        let name = self.fresh("i");
        self.frame().phis.push(Phi {
            name: name.clone(),
            ty: ty.into(),
            start: start.into(),
            next: name.clone(),
        });
        if ty == self.ty {
            self.pool.push(name.clone());
        }
        name
    }

    pub fn carry(&mut self, phi: &str, next: &str) {
        self.frame().phis.iter_mut().find(|known| known.name == phi).unwrap().next = next.into();
    }

    /// A phi and its step, which is taken here or in the latch. Gives the value to test: the phi or the next one.
    pub fn counter_at(
        &mut self,
        ty: &str,
        start: &str,
        step: impl FnOnce(&mut Writer, &str) -> String,
    ) -> String {
        let phi = self.phi(ty, start);
        let late = self.chance(35);
        let block = if late { self.frame().latch } else { self.current };
        let next = self.within(block, |w| step(w, &phi));
        self.carry(&phi, &next);
        if !late && ty == self.ty {
            self.pool.push(next.clone());
        }
        if late || self.chance(25) { phi } else { next }
    }

    pub fn counter(&mut self, start: &str, step: impl FnOnce(&mut Writer, &str) -> String) -> String {
        self.counter_at(&self.ty.clone(), start, step)
    }

    /// Writes a loop, ends in the block after it, and gives a value that comes out of it.
    pub fn whole_loop(&mut self) -> String {
        self.loops += 1;
        let (setup, outer_values, guards_at) = (self.current, self.pool.len(), self.layout.len());
        let [header, latch, exit] = ["loop", "latch", "exit"].map(|stem| self.block(stem));
        let (entry_tests, phis, leaving) = (Vec::new(), Vec::new(), Vec::new());
        self.frames.push(Frame { setup, outer_values, entry_tests, latch, exit, phis, leaving });
        self.enter(header);
        let latches = self.body(header);

        let body = self.layout.split_off(guards_at);
        self.current = setup;
        let skipping = self.guards(header);
        self.layout.extend(body);
        let frame = self.frames.pop().unwrap();
        for Phi { name, ty, start, next } in &frame.phis {
            let mut backedges: Vec<_> = latches.iter().map(|&latch| (latch, next.clone())).collect();
            if latches.len() > 1 && self.rarely(30) {
                backedges[0].1 = name.clone();
            }
            let incoming: Vec<_> = [(self.current, start.clone())].into_iter().chain(backedges).collect();
            self.write_phi(header, name, ty, &incoming);
        }

        self.pool.truncate(outer_values);
        self.enter(exit);
        let mut result = match frame.phis.iter().find(|phi| phi.ty == self.ty) {
            // A use outside the loop with no phi for it.
            Some(phi) if self.chance(25) => phi.name.clone(),
            _ => self.join(&frame.leaving),
        };
        if let Some((after, mut incoming)) = skipping {
            incoming.push((exit, result));
            self.jump(after);
            self.enter(after);
            result = self.join(&incoming);
        }
        if self.chance(30) {
            let (opcode, constant) =
                (self.pick(&["add", "sub", "mul", "lshr"]), self.number_among(&[1, 2, 3]));
            result = self.binary(opcode, &result, &constant);
        }
        self.pool.push(result.clone());
        result
    }

    /// Gives the latches.
    fn body(&mut self, header: usize) -> Vec<usize> {
        if self.extra(25) {
            self.bystander();
        }
        while self.rarely(40) {
            self.oddity();
        }
        while self.poisonously(50) {
            self.sheltered();
        }
        let nests = self.frames.len() < 3 && self.loops < 3 && self.extra(18);
        let nests_first = nests && self.chance(30);
        if nests_first {
            self.whole_loop();
        }
        let mut stay = self.condition();
        if nests && !nests_first {
            if self.chance(40) {
                self.exit_unless(&stay);
                self.whole_loop();
                return self.close(header, None);
            }
            self.whole_loop();
        }
        for _ in 0..2 {
            if self.extra(18) {
                self.side_exit();
            } else if self.extra(10) {
                self.exit_unless(&stay);
                stay = self.condition();
            }
        }
        if self.extra(25) {
            self.bystander();
        }
        while self.rarely(40) {
            self.oddity();
        }
        if self.chance(65) {
            return self.close(header, Some(&stay));
        }
        self.exit_unless(&stay);
        self.close(header, None)
    }

    /// Writes the late steps and the backedges, which are taken if `stay` holds.
    fn close(&mut self, header: usize, stay: Option<&str>) -> Vec<usize> {
        let latch = self.frame().latch;
        let steps = std::mem::take(&mut self.blocks[latch].lines);
        self.blocks[self.current].lines.extend(steps);
        let mut latches = Vec::new();
        if self.extra(6) || self.rarely(10) {
            let again = self.any_condition();
            self.branch(&again, header, latch);
            latches.push(self.current);
            self.enter(latch);
        }
        match stay {
            Some(stay) => {
                let exit = self.leave();
                self.branch(stay, header, exit);
            }
            None => self.jump(header),
        }
        latches.push(self.current);
        if self.chance(25) {
            latches.iter().for_each(|&latch| self.blocks[latch].terminator += ", !llvm.loop !0");
        }
        latches
    }

    /// True to stay in the loop: one counter's test, or a combination.
    fn condition(&mut self) -> String {
        let first = self.counted_test();
        if !self.extra(18) {
            return first;
        }
        let second = match self.random.u32(..4) {
            0 => self.any_condition(),
            1 => self.invariant_condition(),
            _ => self.counted_test(),
        };
        let (a, b) = if self.chance(50) { (first, second) } else { (second, first) };
        if self.rarely(40) {
            let fixed = self.chance(30).to_string();
            return self.merged("i1", &a, fixed, |_| b);
        }
        let combined = match self.random.u32(..8) {
            0 | 1 => format!("and i1 {a}, {b}"),
            2 | 3 => format!("select i1 {a}, i1 {b}, i1 false"),
            4 => format!("or i1 {a}, {b}"),
            5 => format!("select i1 {a}, i1 true, i1 {b}"),
            kind => {
                let (a, b) = (self.not(&a), self.not(&b));
                let either = if kind == 6 {
                    format!("or i1 {a}, {b}")
                } else {
                    format!("select i1 {a}, i1 true, i1 {b}")
                };
                format!("xor i1 {}, true", self.emit(either))
            }
        };
        self.emit(combined)
    }

    pub fn any_condition(&mut self) -> String {
        let (predicate, value, bound) = (self.predicate(), self.variant(), self.invariant(50));
        self.compare(predicate, &value, &bound)
    }

    /// Something in the body that need not decide an exit.
    fn bystander(&mut self) {
        let (a, b, width) = (self.variant(), self.invariant(30), self.options.width);
        let value = match self.random.u32(..10) {
            0 => return self.statement("call void @effect()".into()),
            1 => {
                let fact = self.any_condition();
                return self.statement(format!("call void @llvm.assume(i1 {fact})"));
            }
            2 => self.emit(format!("freeze {} {a}", self.ty)),
            3 => {
                let (sign, wide) = (self.sign(), width + self.pick(&[1, width]));
                let (a, b) = (self.resize(sign, &a, width, wide), self.resize(sign, &b, width, wide));
                let opcode = self.pick(&["add", "mul"]);
                let result = self.binary_at(&format!("i{wide}"), opcode, &a, &b);
                self.resize(sign, &result, wide, width)
            }
            4 => {
                let (condition, arm, join) = (self.any_condition(), self.block("then"), self.block("join"));
                let head = self.current;
                self.branch(&condition, arm, join);
                self.enter(arm);
                let other = if self.chance(50) { self.binary("add", &a, &b) } else { b };
                self.jump(join);
                self.enter(join);
                self.join(&[(head, a), (arm, other)])
            }
            5 | 6 => self.counter(&b, |w, sum| w.binary("add", sum, &a)),
            _ => self.arbitrary_operation(&a, &b),
        };
        self.pool.push(value);
    }

    /// A switch, a bounds check, or an exit that some iterations pass by.
    fn side_exit(&mut self) {
        let (next, value) = (self.block("body"), self.variant());
        match self.random.u32(..3) {
            0 => {
                let mut cases: Vec<_> = (0..self.random.u32(1..=3)).map(|_| self.constant()).collect();
                cases.sort();
                cases.dedup();
                let (handed, stays_by_default) = (self.variant(), self.chance(80));
                let mut target = |stays: bool| {
                    let block = if stays { next } else { self.leave_with(self.frames.len() - 1, &handed) };
                    format!("label {}", self.label(block))
                };
                let default = target(stays_by_default);
                let targets: Vec<_> =
                    (0..cases.len()).map(|k| target(stays_by_default == (k == 1))).collect();
                let cases = cases.iter().zip(targets).map(|(case, to)| format!(" {} {case}, {to}", self.ty));
                self.terminate(format!(
                    "switch {} {value}, {default} [{} ]",
                    self.ty,
                    cases.collect::<String>()
                ));
            }
            1 => {
                let (length, fail) = (self.symbol(), self.block("fail"));
                let within = self.compare("ult", &value, &length);
                self.branch(&within, next, fail);
                self.enter(fail);
                let end =
                    if self.chance(25) { "unreachable".into() } else { format!("ret {} {value}", self.ty) };
                self.terminate(end);
            }
            _ => {
                let (sometimes, arm) = (self.any_condition(), self.block("maybe"));
                self.branch(&sometimes, arm, next);
                self.enter(arm);
                let (stay, exit) = (self.any_condition(), self.leave());
                self.branch(&stay, next, exit);
            }
        }
        self.enter(next);
    }

    pub fn exit_unless(&mut self, stay: &str) {
        // Only a loop that has an exit of its own may break out of its parent.
        let breaks_out = self.frames.len() > 1 && !self.frame().leaving.is_empty() && self.chance(30);
        let handed = self.variant();
        let exit = self.leave_with(self.frames.len() - 1 - usize::from(breaks_out), &handed);
        let next = self.block("body");
        self.branch(stay, next, exit);
        self.enter(next);
    }

    /// Notes an edge from here to the innermost loop's exit, and gives that block.
    pub fn leave(&mut self) -> usize {
        let handed = self.variant();
        self.leave_with(self.frames.len() - 1, &handed)
    }

    fn leave_with(&mut self, depth: usize, value: &str) -> usize {
        self.frames[depth].leaving.push((self.current, value.into()));
        self.frames[depth].exit
    }

    /// Ends in the block that enters the loop. Gives the block that failed guards go to, with their edges.
    fn guards(&mut self, header: usize) -> Option<(usize, Vec<Incoming>)> {
        let (after, mut skipping) = (self.block("after"), Vec::new());
        let mut tests = std::mem::take(&mut self.frame().entry_tests);
        let operands: Vec<_> = tests.iter().flat_map(|test| [test.1.clone(), test.2.clone()]).collect();
        let symbols: Vec<_> = operands.into_iter().filter(|operand| operand.starts_with('%')).collect();
        tests.retain(|test| (test.1.starts_with('%') || test.2.starts_with('%')) && self.chance(45));
        while !symbols.is_empty() && self.chance(25) {
            let symbol = self.pick(&symbols);
            tests.push(if self.chance(30) {
                let (opcode, by) =
                    self.pick(&[("urem", 2), ("urem", 3), ("urem", 4), ("and", 1), ("and", 3)]);
                ("eq".into(), self.binary(opcode, &symbol, &self.number(by)), "0".into())
            } else {
                let other = if self.chance(25) { self.pick(&symbols) } else { self.constant() };
                (self.predicate().into(), symbol, other)
            });
        }
        for (predicate, a, b) in tests {
            let holds = self.compare(&predicate, &a, &b);
            if self.chance(20) {
                self.statement(format!("call void @llvm.assume(i1 {holds})"));
                continue;
            }
            let next = self.block("guarded");
            skipping.push((self.current, a));
            self.branch(&holds, next, after);
            self.enter(next);
        }
        self.jump(header);
        (!skipping.is_empty()).then_some((after, skipping))
    }

    pub fn jump(&mut self, target: usize) {
        self.terminate(format!("br label {}", self.label(target)));
    }

    pub fn branch(&mut self, condition: &str, yes: usize, no: usize) {
        let (condition, yes, no) =
            if self.chance(25) { (self.inverse(condition), no, yes) } else { (condition.into(), yes, no) };
        self.terminate(format!("br i1 {condition}, label {}, label {}", self.label(yes), self.label(no)));
    }

    /// The opposite comparison if this block has the condition as one, and else its negation.
    fn inverse(&mut self, condition: &str) -> String {
        const OPPOSITES: [[&str; 2]; 5] = [
            [" eq ", " ne "],
            [" ult ", " uge "],
            [" ule ", " ugt "],
            [" slt ", " sge "],
            [" sle ", " sgt "],
        ];
        let prefix = format!("{condition} = icmp");
        let test = self.blocks[self.current].lines.iter().find_map(|line| line.strip_prefix(&prefix));
        let mut pairs = OPPOSITES.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        match test.and_then(|test| {
            pairs.find(|pair| test.contains(pair.0)).map(|(from, to)| test.replace(from, to))
        }) {
            Some(opposite) => self.emit(format!("icmp{opposite}")),
            None => self.not(condition),
        }
    }

    /// A phi in the current block.
    fn join(&mut self, incoming: &[Incoming]) -> String {
        let name = self.fresh("r");
        self.write_phi(self.current, &name, &self.ty.clone(), incoming);
        name
    }

    pub fn write_phi(&mut self, block: usize, name: &str, ty: &str, incoming: &[Incoming]) {
        let entries: Vec<_> =
            incoming.iter().map(|(from, value)| format!("[ {value}, {} ]", self.label(*from))).collect();
        self.blocks[block].phis.push(format!("{name} = phi {ty} {}", entries.join(", ")));
    }
}

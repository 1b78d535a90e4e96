//! A plan for a run of iterations, as tests in its loop.
//!
//! The loop gets a counter, and each claim becomes a test that is true once the counter has reached the run's length. For a
//! proof, the header's parameters start with any values, and the function ends with the run or at an edge that is claimed
//! to be dead. For a refutation it is the real function, and the run is the one that starts on entry to the loop.

use super::entry::{Entry, Purpose};
use crate::audit::Claim;
use crate::ir::{BinaryOp, Block, Cast, Edge, EdgeId, Footprint, Op, Terminator, Type, Value, ValueData};
use crate::limits::fixed::affine::{LONGEST_RUN, SHORTEST_RUN};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width};
use crate::plan::{Emitter, Run, Scan};

const COUNTER: Type = Type::Int(Width::I64);
const PAGE: u64 = 4096;

impl Entry<'_> {
    /// Lets the guard read the header's parameters as they are when the run starts.
    pub(super) fn start_run(&mut self) -> Result<(), String> {
        let real = self.real;
        if self.plan.loads().any(|it| it.known().is_some() || !it.copies().is_empty()) {
            return Err("a run's place is not simply loaded anew".into());
        }
        let way_in = EdgeId { from: self.preheader, index: 0 };
        for (index, &parameter) in real[self.plan.header()].parameters.iter().enumerate() {
            if self.purpose == Purpose::Proof {
                self.edge(way_in).arguments[index] = self.argument(real[parameter].ty);
            }
            if real.width(parameter).is_some() {
                let start = self.edge(way_in).arguments[index];
                self.freeze(parameter, start);
            }
        }
        Ok(())
    }

    /// Whether only an edge that a run's plan calls dead leads to a block.
    pub(super) fn is_bypassed(&self, block: Block) -> bool {
        let cfg = self.real.cfg();
        let leads_there = |&(from, to): &(Block, Block)| {
            cfg.sole_entry(to).is_some_and(|edge| edge.from == from) && cfg.dominates(to, block)
        };
        self.plan.run().is_some() && self.plan.dead_exits().iter().any(leads_there)
    }

    /// Whether anything that a run executes may write to memory.
    pub(super) fn run_writes(&self) -> bool {
        let real = self.real;
        let blocks = real.cfg().blocks(self.of).iter().filter(|&&block| !self.is_bypassed(block));
        blocks.flat_map(|&block| &real[block].instructions).any(|&it| real.writes(it) != Footprint::Nothing)
    }

    /// All that the plan says of one run.
    pub(super) fn model_run(&mut self, run: &Run, goals: &mut Vec<Claim>) -> Result<(), String> {
        let (real, plan, header) = (self.real, self.plan, self.plan.header());
        let (&[backedge], []) = (&real.cfg()[self.of].backedges[..], plan.counts()) else {
            return Err("a run's loop has several latches, or a count".into());
        };
        let length = plan.emit(run.length(), self).ok_or("the run's length is not known at its start")?;
        let [zero, one, shortest, longest] =
            [0, 1, SHORTEST_RUN, LONGEST_RUN].map(|it| self.constant(Width::I64, &it.into()));
        for (pair, text) in [([shortest, length], "long"), ([length, longest], "short")] {
            let test = self.compare(self.preheader, Predicate::Le(Unsigned), pair);
            self.claim(test, format!("the run is {text} enough"), goals);
        }
        for scan in plan.scans() {
            self.model_scan(scan, goals)?;
        }

        let number = self.function.add_value(ValueData::new(Op::Poison, COUNTER));
        self.function.append_parameter(header, number);
        let next = self.binary(backedge.from, BinaryOp::Add, [number, one]);
        self.edge(EdgeId { from: self.preheader, index: 0 }).arguments.push(zero);
        self.edge(backedge).arguments.push(next);

        let mut dead = Vec::new();
        for &ends in plan.dead_exits() {
            dead.push(self.claim_untaken(ends, [length, number], goals)?);
        }
        if let Some(ends) = run.late_exit() {
            if ends.0 != backedge.from {
                return Err("the late exit is not the latch's".into());
            }
            self.claim_untaken(ends, [length, next], goals)?;
        }
        for (value, expr) in plan.recurrences() {
            let block = real[*value].block.ok_or("a recurrence is of no value of the loop")?;
            let ty = real[*value].ty;
            let is_within = self.compare(block, Predicate::Lt(Unsigned), [number, length]);
            let poison = self.function.add_value(ValueData::new(Op::Poison, ty));
            let seen = self.append(block, ValueData::new(Op::Select([is_within, *value, poison]), ty));
            let name = format!("%plan value {}", goals.len());
            self.function[seen].name = self.function.add_name(&[&name]);
            goals.push(Claim::equals(&name, expr, format!("{} is {expr}", real.value_name(*value))));
        }
        if self.purpose == Purpose::Proof {
            self.end_with_run(backedge, [next, length], &dead);
        }
        Ok(())
    }

    fn compare(&mut self, block: Block, predicate: Predicate, pair: [Value; 2]) -> Value {
        self.append(block, ValueData::new(Op::Compare(predicate, pair), Type::BOOL))
    }

    fn binary(&mut self, block: Block, op: BinaryOp, pair: [Value; 2]) -> Value {
        self.append(block, ValueData::new(Op::Binary(op, pair), self.function[pair[0]].ty))
    }

    /// Claims that an edge is taken only when the first of `excuse` is at most the second.
    fn claim_untaken(
        &mut self,
        (from, to): (Block, Block),
        excuse: [Value; 2],
        goals: &mut Vec<Claim>,
    ) -> Result<EdgeId, String> {
        let real = self.real;
        let text = format!("{} does not go to {} in the run", real.block_name(from), real.block_name(to));
        let terminator = &real[from].terminator;
        let (&Terminator::Branch { condition, .. }, [if_true, if_false]) = (terminator, terminator.edges())
        else {
            return Err(format!("nothing shows that {text}"));
        };
        let index = match (if_true.target == to, if_false.target == to) {
            (true, false) => 0,
            (false, true) => 1,
            _ => return Err(format!("nothing shows that {text}")),
        };
        let staying = self.constant(Width::I1, &if index == 0 { Int::ZERO } else { Int::ONE });
        let stays = self.compare(from, Predicate::Eq, [condition, staying]);
        let is_over = self.compare(from, Predicate::Le(Unsigned), excuse);
        let test = self.binary(from, BinaryOp::Or, [is_over, stays]);
        self.claim(test, text, goals);
        Ok(EdgeId { from, index })
    }

    /// Returns after the last iteration, and on each dead edge.
    fn end_with_run(&mut self, backedge: EdgeId, next_and_length: [Value; 2], dead: &[EdgeId]) {
        let [again, end] = ["%plan again", "%plan end"].map(|name| {
            let name = self.function.add_name(&[name]);
            self.function.add_block(name)
        });
        self.function.layout.extend([again, end]);
        self.function[end].terminator = Terminator::Return(None);
        let to = |target| Edge { target, arguments: Default::default() };
        let mut back = std::mem::replace(self.edge(backedge), to(again));
        for argument in &mut back.arguments {
            *argument = self.replaced.get(argument).copied().unwrap_or(*argument);
        }
        let condition = self.compare(again, Predicate::Lt(Unsigned), next_and_length);
        self.function[again].terminator = Terminator::Branch { condition, edges: [back, to(end)] };
        for &edge in dead {
            *self.edge(edge) = to(end);
        }
    }

    /// Claims that the scan stays in a page and that each of its loads is of one of its elements. Such a load then has
    /// only the bits that the scan has found, if nothing has changed the element.
    fn model_scan(&mut self, scan: &Scan, goals: &mut Vec<Claim>) -> Result<(), String> {
        let (real, plan, guard) = (self.real, self.plan, self.preheader);
        let name = real.value_name(scan.value());
        let bytes = u64::from(scan.width().bits() / 8);
        let is_plain = |&load: &Value| real[load].ty == Type::Int(scan.width());
        if scan.offset().width() != Width::I64
            || !bytes.is_power_of_two()
            || !scan.loads().iter().all(is_plain)
        {
            return Err(format!("the scan of {name} is of another kind"));
        }
        let unknown = || format!("the scan of {name} is not known at the run's start");
        let offset = plan.emit(scan.offset(), self).ok_or_else(unknown)?;
        let count = plan.emit(scan.count(), self).ok_or_else(unknown)?;
        let base = self.input(scan.base());
        let first = self.binary(guard, BinaryOp::Add, [base, offset]);
        let [zero, size, in_element, page, in_page] =
            [0, bytes, bytes - 1, PAGE, PAGE - 1].map(|it| self.constant(Width::I64, &it.into()));
        let span = self.binary(guard, BinaryOp::Mul, [count, size]);
        let start = self.binary(guard, BinaryOp::And, [first, in_page]);
        let end = self.binary(guard, BinaryOp::Add, [start, span]);
        let [few, fits] = [count, end].map(|it| self.compare(guard, Predicate::Le(Unsigned), [it, page]));
        let test = self.binary(guard, BinaryOp::And, [few, fits]);
        self.claim(test, format!("the scan of {name} stays in one page"), goals);

        for &load in scan.loads() {
            let (Some(block), Some((pointer, _))) = (real[load].block, real.plain_access(load)) else {
                return Err(format!("the scan of {name} is of another kind"));
            };
            for instruction in std::mem::take(&mut self.function[block].instructions) {
                if instruction != load {
                    self.function.append(block, instruction);
                    continue;
                }
                let address = self.append(block, ValueData::new(Op::Cast(Cast::Copy, pointer), COUNTER));
                let distance = self.binary(block, BinaryOp::Sub, [address, first]);
                let is_inside = self.compare(block, Predicate::Lt(Unsigned), [distance, span]);
                let odd = self.binary(block, BinaryOp::And, [distance, in_element]);
                let is_whole = self.compare(block, Predicate::Eq, [odd, zero]);
                let test = self.binary(block, BinaryOp::And, [is_inside, is_whole]);
                self.claim(test, format!("{} is among the scanned elements", real.value_name(load)), goals);
                self.append(block, Entry::stop());
                self.mask(block, load, scan);
            }
        }
        Ok(())
    }

    /// Makes a load give only what its scan allows.
    fn mask(&mut self, block: Block, load: Value, scan: &Scan) {
        let ty = Type::Int(scan.width());
        let found = self.frozen[&scan.value()];
        let raw = self.append(block, ValueData { name: Default::default(), ..self.real[load].clone() });
        let op = if scan.sign() == Signed {
            let zero = self.constant(scan.width(), &Int::ZERO);
            let is_negative = self.compare(block, Predicate::Lt(Signed), [raw, zero]);
            let signs = self.append(block, ValueData::new(Op::Cast(Cast::Extend(Signed), is_negative), ty));
            let magnitude = self.binary(block, BinaryOp::Xor, [raw, signs]);
            Op::Binary(BinaryOp::Xor, [self.binary(block, BinaryOp::And, [magnitude, found]), signs])
        } else {
            Op::Binary(BinaryOp::And, [raw, found])
        };
        self.function[load] = ValueData::new(op, ty);
        self.function.append(block, load);
    }
}

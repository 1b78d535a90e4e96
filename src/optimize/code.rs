//! A plan's guard and expressions as LLVM instructions.

use super::PREFIX;
use super::body::{Body, Label, Line};
use super::edits::Edits;
use super::target::is_instruction;
use crate::expr::Op;
use crate::guard::instructions;
use crate::ir::{Block, Function, LoopId, Type, Value};
use crate::llvm::Listing;
use crate::num::{Int, Sign, Width};
use crate::plan::{Emitter, Load, Scan};
use rustc_hash::FxHashMap;

/// Loops count their iterations in this type.
pub(super) const COUNTER: Width = Width::I64;

/// Writes the new instructions of one rewrite. An operand is a constant, or a name that the body has given out.
pub(super) struct Coder<'a, 'm> {
    pub function: &'a Function,
    pub listing: &'a Listing<'m>,
    pub body: &'a mut Body<'m>,
    pub edits: &'a mut Edits,
    pub of: LoopId,
    /// Among the function's rewrites.
    pub number: usize,
    /// The last block of the guard so far, and the block that its tests fail to.
    pub guard: Label,
    pub slow: Label,
    /// The instructions that have no place yet.
    pub lines: Vec<Line<'m>>,
    pub temporaries: usize,
    /// What the guard has loaded.
    pub held: FxHashMap<Value, String>,
    /// The pointers among those, before they were frozen. The copy uses these, as it does a pointer from before the loop,
    /// since LLVM's alias analysis does not look through a `freeze`. They are what the original's loads give, and to
    /// access memory or to branch by one that is not well defined is undefined behaviour there too.
    pub loaded_pointers: FxHashMap<Value, String>,
    /// For a run, the header's parameters as it starts.
    pub resumed: FxHashMap<Value, String>,
    /// The frozen bits of those.
    pub started: FxHashMap<Value, String>,
    /// The bits of what is known before the loop, here or in the guards around it.
    pub frozen: FxHashMap<Value, String>,
    /// The headers that count their iterations.
    pub counting: Vec<Block>,
}

impl Coder<'_, '_> {
    /// The name of something new.
    pub(super) fn own(&self, what: &str) -> String {
        format!("%{PREFIX}{}_{what}", self.number)
    }

    pub(super) fn temporary(&mut self) -> String {
        self.temporaries += 1;
        self.own(&format!("t{}", self.temporaries))
    }

    pub(super) fn define(&mut self, instruction: String) -> String {
        let name = self.temporary();
        let line = self.body.line(&format!("{name} = {instruction}"));
        self.lines.push(line);
        name
    }

    /// Puts the instructions from `first` on at the end of the guard.
    pub(super) fn place_in_guard(&mut self, first: usize) {
        self.body[self.guard].lines.extend(self.lines.drain(first..));
    }

    /// A value of the function as an operand.
    pub(super) fn operand(&mut self, value: Value) -> String {
        if let Some(start) = self.resumed.get(&value) {
            return start.clone();
        }
        match (self.held.get(&value), self.function[value].op.is_global()) {
            (Some(held), _) => held.clone(),
            (None, true) => self.function.value_name(value).into(),
            (None, false) => self.body.mention(value),
        }
    }

    pub(super) fn type_of(&self, value: Value) -> String {
        self.listing.type_of(self.function, value).unwrap_or_default().into()
    }

    /// The name of the number of backedges that a loop has taken.
    pub(super) fn counter(&mut self, header: Block) -> String {
        let name = self.own(&format!("i{}", header.index()));
        if !self.counting.contains(&header) {
            self.counting.push(header);
            self.body.variable(&name);
        }
        name
    }

    /// With typed pointers, one of another type.
    fn cast(&mut self, pointer: String, from: &str, to: &str) -> String {
        if from == to { pointer } else { self.define(format!("bitcast {from} {pointer} to {to}")) }
    }
}

impl Emitter for Coder<'_, '_> {
    type Value = String;

    fn constant(&mut self, width: Width, value: &Int) -> String {
        if width == Width::I1 {
            value.is_one().to_string()
        } else {
            width.read(Sign::Signed, value).to_string()
        }
    }

    /// What comes from before the loop is frozen once, in the guard.
    fn input(&mut self, value: Value) -> String {
        let function = self.function;
        let is_held = self.held.contains_key(&value);
        if !is_held && let Some(bits) = self.frozen.get(&value).or(self.started.get(&value)) {
            return bits.clone();
        }
        let first = self.lines.len();
        let ty = self.type_of(value);
        let mut bits = self.operand(value);
        if !is_held {
            bits = self.define(format!("freeze {ty} {bits}"));
        }
        if let Type::Pointer { width, .. } = function[value].ty {
            bits = self.define(format!("ptrtoint {ty} {bits} to {width}"));
        }
        if self.resumed.contains_key(&value) {
            self.place_in_guard(first);
            self.started.insert(value, bits.clone());
        } else if function[value].block.is_none_or(|block| !function.cfg().contains(self.of, block)) {
            self.place_in_guard(first);
            self.frozen.insert(value, bits.clone());
        }
        bits
    }

    fn has(&self, op: Op) -> bool {
        is_instruction(op)
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[String]) -> String {
        let name = self.temporary();
        for text in instructions(&name, op, from, to, operands, &mut self.edits.declarations) {
            let line = self.body.line(&text);
            self.lines.push(line);
        }
        name
    }

    fn iteration(&mut self, header: Block, width: Width) -> String {
        let counter = self.counter(header);
        match width.cmp(&COUNTER) {
            std::cmp::Ordering::Equal => counter,
            std::cmp::Ordering::Less => self.define(format!("trunc {COUNTER} {counter} to {width}")),
            // No run lasts for 2^64 iterations.
            std::cmp::Ordering::Greater => self.define(format!("zext {COUNTER} {counter} to {width}")),
        }
    }

    /// The address is an offset from the loop's own base, and so has its provenance.
    fn load(&mut self, load: &Load, offset: String) {
        let base = self.operand(load.base());
        let ty = self.type_of(load.base());
        let result = self.type_of(load.value());
        let [bytes, target] =
            ["i8", &result].map(|it| if ty.ends_with('*') { format!("{it}*") } else { ty.clone() });
        let base = self.cast(base, &ty, &bytes);
        let address =
            self.define(format!("getelementptr i8, {bytes} {base}, {} {offset}", load.offset().width()));
        let address = self.cast(address, &bytes, &target);
        let read = self.define(format!("load {result}, {target} {address}, align {}", load.alignment()));
        let held = self.define(format!("freeze {result} {read}"));
        self.held.insert(load.value(), held);
        if self.function[load.value()].ty.is_pointer() {
            self.loaded_pointers.insert(load.value(), read);
        }
        self.place_in_guard(0);
    }

    fn scan(&mut self, scan: &Scan, offset: String, count: String) {
        let result = self.write_scan(scan, &offset, &count);
        self.held.insert(scan.value(), result);
    }

    fn require(&mut self, test: String) {
        self.place_in_guard(0);
        let name = self.temporary();
        let passed = self.body.add_block(name);
        let [yes, no] = [passed, self.slow].map(|label| self.body.target(label));
        self.body.terminate(self.guard, &format!("br i1 {test}, label {yes}, label {no}"));
        self.guard = passed;
    }
}

//! A scan as a loop of vector loads.
//!
//! It may read past the end of an object, where a plain load is undefined even within a mapped page. So its loads are
//! volatile, which LLVM passes on to the machine as they are. Their address is not `inbounds`, and what they give is frozen.
//!
//! LLVM takes a load to miss every object that is smaller than the load, volatile or not. So it could drop the stores to a
//! short array, or move them past the scan. An empty `asm` on each side is said to read the array at an unknown extent,
//! which keeps the array in memory and its stores where they are.
//!
//! The function keeps its attributes. From `memory`, `nosync`, `willreturn` and `captures`, LLVM learns that a call may be
//! moved or dropped, and what it leaves alone. That stays true: a scan reads through a pointer that the loop reads through,
//! changes nothing, and ends. A byte that the loop does not come to, such as one of another `noalias` argument, may be read
//! with any value. That can only make the guard fail.

use super::body::{Kind, Line};
use super::code::{COUNTER, Coder};
use crate::limits::fixed::affine::SHORTEST_RUN;
use crate::num::Sign;
use crate::plan::Scan;

/// Each scan has at least so many elements.
const LANES: i64 = SHORTEST_RUN;

impl Coder<'_, '_> {
    /// The last load overlaps the one before it, so that none passes the last element.
    pub(super) fn write_scan(&mut self, scan: &Scan, offset: &str, count: &str) -> String {
        let element = scan.width();
        let vector = format!("<{LANES} x {element}>");
        let base = self.operand(scan.base());
        let first = self.define(format!("getelementptr i8, ptr {base}, {COUNTER} {offset}"));
        self.pin_stores(&first);
        let last = self.define(format!("sub {COUNTER} {count}, {LANES}"));
        self.place_in_guard(0);
        let before = self.guard;
        let [round, done] = [(); 2].map(|()| self.temporary()).map(|name| self.body.add_block(name));
        let jump = format!("br label {}", self.body.target(round));
        self.body.terminate(before, &jump);

        let [index, so_far] = [(); 2].map(|()| self.temporary());
        let variables = [&index, &so_far].map(|name| self.body.variable(name));
        let has_more = self.define(format!("icmp ult {COUNTER} {index}, {last}"));
        let at = self.define(format!("select i1 {has_more}, {COUNTER} {index}, {COUNTER} {last}"));
        let address = self.define(format!("getelementptr {element}, ptr {first}, {COUNTER} {at}"));
        let read = self.define(format!("load volatile {vector}, ptr {address}, align 1"));
        let mut bits = self.define(format!("freeze {vector} {read}"));
        if scan.sign() == Sign::Signed {
            let is_negative = self.define(format!("icmp slt {vector} {bits}, zeroinitializer"));
            let signs = self.define(format!("sext <{LANES} x i1> {is_negative} to {vector}"));
            bits = self.define(format!("xor {vector} {bits}, {signs}"));
        }
        let all = self.define(format!("or {vector} {so_far}, {bits}"));
        let next = self.define(format!("add {COUNTER} {index}, {LANES}"));
        let phis =
            [(index, COUNTER.to_string(), "0", &next), (so_far, vector.clone(), "zeroinitializer", &all)];
        for (variable, (name, ty, start, next)) in variables.into_iter().zip(phis) {
            let entries = vec![(self.body.code(start), before), (self.body.code(next), round)];
            let phi = Kind::Phi(format!("phi {ty} ").into(), entries);
            self.body[round].lines.push(Line::new(Some((variable, name)), phi));
        }
        self.guard = round;
        self.place_in_guard(0);
        let branch =
            format!("br i1 {has_more}, label {}, label {}", self.body.target(round), self.body.target(done));
        self.body.terminate(round, &branch);
        if let Some(backedge) = self.body[round].lines.last_mut() {
            backedge.loop_node = Some(self.edits.distinct_node(&["!{!\"llvm.loop.unroll.disable\"}"]));
        }

        self.guard = done;
        self.pin_stores(&first);
        let reduction = format!("@llvm.vector.reduce.or.v{LANES}{element}");
        self.edits.declarations.insert(format!("declare {element} {reduction}({vector})\n"));
        let result = self.define(format!("call {element} {reduction}({vector} {all})"));
        self.place_in_guard(0);
        result
    }

    /// The attributes have the spelling that every version of LLVM reads.
    fn pin_stores(&mut self, array: &str) {
        let effects = "inaccessiblemem_or_argmemonly nounwind willreturn";
        let line =
            self.body.line(&format!("call void asm sideeffect \"\", \"r\"(ptr readonly {array}) {effects}"));
        self.lines.push(line);
    }
}

//! The control flow of a plan for runs.
//!
//! ```text
//!   entry -> guard -> fast copy, for the run's length -> guard
//!                 \-> original, for a stretch         -> guard
//! ```
//!
//! The guard has a phi for each of the header's, so all that the loop carries crosses over. The stretch is twice as long
//! after each failure in a row, so a guard that never passes is asked only a few times.

use super::body::{Body, Code, Kind, Label, Line, Piece, Variable};
use super::code::{COUNTER, Coder};
use crate::ir::Block;
use crate::limits::fixed::optimize::SHORTEST_STRETCH;

/// The blocks from which the two versions go back to the guard.
pub(super) struct Resumption {
    after_run: Label,
    after_stretch: Label,
}

fn phi<'m>(body: &mut Body<'m>, name: &str, head: &str, entries: Vec<(Code<'m>, Label)>) -> Line<'m> {
    Line::new(Some((body.variable(name), name.into())), Kind::Phi(head.to_string().into(), entries))
}

impl<'m> Coder<'_, 'm> {
    /// Puts the guard's own block between `entry` and the header, with phis for the state that a run starts from.
    pub(super) fn begin_runs(&mut self, header: Label, latch: Label) -> Resumption {
        let entry = self.guard;
        let [guard, after_run, after_stretch] =
            ["resume", "ran", "stretched"].map(|name| self.own(name)).map(|name| self.body.add_block(name));
        let mut lines = std::mem::take(&mut self.body[header].lines);
        let mut parameters = Vec::new();
        for (position, line) in lines.iter_mut().enumerate() {
            let Kind::Phi(head, entries) = &mut line.kind else { continue };
            let name = self.own(&format!("at{position}"));
            let next = entries.iter().find(|it| it.1 == latch).map(|it| it.0.clone()).unwrap_or_default();
            let Some(start) = entries.iter_mut().find(|it| it.1 == entry) else { continue };
            let own = vec![start.clone(), (next.clone(), after_run), (next, after_stretch)];
            let merged = phi(self.body, &name, head, own);
            *start = (self.body.code(&name), guard);
            self.body[guard].lines.push(merged);
            if let Some(Variable::Given(parameter)) = line.defines {
                parameters.push((parameter, name));
            }
        }
        self.body[header].lines = lines;

        let [stretch, longer] = ["stretch", "longer"].map(|name| self.own(name));
        self.body.variable(&stretch);
        let doubling = self.body.line(&format!("{longer} = shl {COUNTER} {stretch}, 1"));
        self.body[after_stretch].lines.push(doubling);
        let shortest = self.body.code(&SHORTEST_STRETCH.to_string());
        let entries =
            vec![(shortest.clone(), entry), (shortest, after_run), (self.body.code(&longer), after_stretch)];
        let line = phi(self.body, &stretch, &format!("phi {COUNTER} "), entries);
        self.body[guard].lines.push(line);
        let jump = format!("br label {}", self.body.target(guard));
        for from in [entry, after_run, after_stretch] {
            self.body.terminate(from, &jump);
        }
        self.guard = guard;
        self.resumed.extend(parameters);
        Resumption { after_run, after_stretch }
    }

    /// Makes the original loop go back to the guard when its stretch is over.
    pub(super) fn end_stretches(&mut self, header: Label, latch: Label, resumption: &Resumption) {
        let [stretch, left, fewer] = ["stretch", "left", "fewer"].map(|name| self.own(name));
        let again = self.own("again");
        let again = self.body.add_block(again);
        self.body.variable(&left);
        let line = self.body.line(&format!("{fewer} = add {COUNTER} {left}, -1"));
        self.body[again].lines.push(line);
        self.interpose(
            again,
            format!("icmp eq {COUNTER} {fewer}, 0"),
            header,
            latch,
            resumption.after_stretch,
        );
        let entries = vec![(self.body.code(&stretch), self.slow), (self.body.code(&fewer), again)];
        let unreachable = self.body[header].predecessors.iter().filter(|&&it| it != self.slow && it != again);
        let unreachable: Vec<_> = unreachable.map(|&from| (self.body.code("0"), from)).collect();
        let line = phi(self.body, &left, &format!("phi {COUNTER} "), [entries, unreachable].concat());
        let start = self.body[header].start();
        self.body[header].lines.insert(start, line);
    }

    /// Leads the backedge through `block`, which goes to `away` instead if a comparison holds.
    fn interpose(&mut self, block: Label, comparison: String, header: Label, latch: Label, away: Label) {
        let test = self.define(comparison);
        self.body[block].lines.append(&mut self.lines);
        self.body.redirect(latch, header, block);
        self.body.move_entries(header, latch, block);
        let branch =
            format!("br i1 {test}, label {}, label {}", self.body.target(away), self.body.target(header));
        self.body.terminate(block, &branch);
        self.body.move_loop_node(latch, block);
    }

    /// Makes the fast copy go back to the guard when its run is over. With a `late_exit`, only the run's last iteration
    /// makes the latch's own test, which leaves the copy with one exit that LLVM can count.
    pub(super) fn end_runs(
        &mut self,
        (original, header): (Block, Label),
        latch: Label,
        late_exit: Option<Label>,
        length: &str,
        resumption: &Resumption,
    ) {
        let counter = self.counter(original);
        self.body.variable(&format!("{counter}.next"));
        let comparison = format!("icmp eq {COUNTER} {counter}.next, {length}");
        let name = self.own("more");
        let block = self.body.add_block(name);
        let Some(exit) = late_exit else {
            return self.interpose(block, comparison, header, latch, resumption.after_run);
        };
        let Some(mut last) = self.body.take_terminator(latch) else { return };
        last.for_each_piece(|piece| {
            if matches!(piece, Piece::Target(target) if *target == header) {
                *piece = Piece::Target(resumption.after_run);
            }
        });
        self.body[block].lines.push(last);
        self.body.connect(block);
        self.body.move_entries(exit, latch, block);
        let test = self.define(comparison);
        self.body[latch].lines.append(&mut self.lines);
        let branch =
            format!("br i1 {test}, label {}, label {}", self.body.target(block), self.body.target(header));
        self.body.terminate(latch, &branch);
        self.body.move_loop_node(block, latch);
    }
}

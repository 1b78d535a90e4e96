//! The order of work, which makes every answer independent of the questions that came before it.
//!
//! A value's term needs the facts at its block and the counts of the loops that it comes out of. Those need terms in
//! turn. The [`Oracle`] stands between them, and every result is kept.
//!
//! Inside a loop nest, the order matters: a loop's bound helps to count those inside it, and a recurrence that is being
//! sought is unknown to the others. So the first question about a nest runs a fixed *task*. One counts all its loops,
//! outermost first. A second finds all its recurrences, and waits until a value is asked for. Every other result is
//! *shared*: it depends only on the function and on finished tasks, so it is the same whenever it is worked out.

use super::shares::Task;
use super::{Values, View};
use crate::analysis::summary::Summary;
use crate::ir::{Block, Cfg, LoopId};
use crate::limits::fixed::analysis::MOST_NESTED_DEMANDS;
use crate::logic::Context;
use std::rc::Rc;

/// Where facts hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// At the start of a reachable block.
    Start(Block),
    /// At its terminator.
    End(Block),
    /// On coming to a loop, and also after it. They say nothing of the loop itself.
    Arrival(LoopId),
    /// On entering a loop: those on arrival, and how the earlier loops ended whose values it tests.
    Entry(LoopId),
    /// On taking any backedge.
    Latch(LoopId),
}

/// What terms need from the parts that are built on them. Each question is asked once.
pub(crate) trait Oracle {
    fn facts(&self, values: &mut Values<'_>, view: View, place: Place) -> Context;
    fn summary(&self, values: &mut Values<'_>, view: View, of: LoopId) -> Summary;
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Untouched,
    Counted,
    Finished,
    Running,
}

pub(super) struct Schedule {
    /// Of each outermost loop.
    stages: Vec<Stage>,
    /// The nest whose task is making the present demand, and how many of its demands are open.
    task: (Option<LoopId>, u32),
    /// How many demands are open in all.
    depth: u32,
    /// How many blocks, in order, have had all their shared work begun.
    caught_up: usize,
}

impl Schedule {
    pub(super) fn new(cfg: &Cfg) -> Schedule {
        Schedule {
            stages: vec![Stage::Untouched; cfg.loops().len()],
            task: (None, 0),
            depth: 0,
            caught_up: 0,
        }
    }
}

impl Values<'_> {
    pub(crate) fn facts(&mut self, view: View, place: Place) -> Context {
        let (view, block) = self.keeper(view, place);
        // What holds on arrival at a nest comes from outside it, so none of its tasks need run.
        let home = Some(block).filter(|_| !matches!(place, Place::Arrival(of) if self.cfg[of].nest == of));
        self.known_facts(view, place).unwrap_or_else(|| {
            let found = self.demand(view, home, |values| {
                values.known_facts(view, place).unwrap_or_else(|| {
                    let instructions = values.function[block].instructions.len();
                    values.on_share_in(view, instructions, |values| values.oracle.facts(values, view, place))
                })
            });
            self[view].facts.extend(found.map(|context| (place, context)));
            found.unwrap_or_default()
        })
    }

    pub(crate) fn known_facts(&self, view: View, place: Place) -> Option<Context> {
        self[self.keeper(view, place).0].facts.get(&place).copied()
    }

    /// The view that keeps a place's facts, and the block that it belongs to.
    fn keeper(&self, view: View, place: Place) -> (View, Block) {
        let block = match place {
            Place::Start(block) | Place::End(block) => block,
            Place::Arrival(of) | Place::Entry(of) | Place::Latch(of) => self.cfg[of].header,
        };
        let view = self.owner(view, Some(block));
        let is_before = matches!(place, Place::Arrival(of) | Place::Entry(of) if self[view].of == Some(of));
        (if is_before { self[view].parent } else { view }, block)
    }

    /// The counts of a loop inside the view's own. There are none while they are being worked out.
    pub(crate) fn summary(&mut self, view: View, of: LoopId) -> Option<Rc<Summary>> {
        if let Some(known) = self[view].summaries.get(&of) {
            return known.clone();
        }
        let header = self.sees_inner_loops(view).then_some(self.cfg[of].header)?;
        self.demand_after(Stage::Counted, view, Some(header), |values| {
            if let Some(known) = values[view].summaries.get(&of) {
                return known.clone();
            }
            values[view].summaries.insert(of, None);
            let summary =
                Some(Rc::new(values.on_loop_share(view, of, Task::Counting, |values| {
                    values.oracle.summary(values, view, of)
                })));
            values[view].summaries.insert(of, summary.clone());
            summary
        })?
    }

    /// Whether the provers have been told the loop's maxima.
    pub(crate) fn is_counted(&self, of: LoopId) -> bool {
        self[View::WHOLE].summaries.get(&of).is_some_and(Option::is_some)
    }

    /// Does some work on a block, unless that would nest too deeply, or is for a view whose asker's share is spent.
    pub(super) fn demand<T>(
        &mut self,
        view: View,
        at: Option<Block>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.demand_after(Stage::Finished, view, at, work)
    }

    fn demand_after<T>(
        &mut self,
        stage: Stage,
        view: View,
        at: Option<Block>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let (nest, task, depth) =
            (at.and_then(|at| self.nest_of(at)), self.schedule.task, self.schedule.depth);
        let is_shared = view == View::WHOLE && (nest.is_none() || nest != task.0);
        // Only a cycle that is no loop can defeat the catching up, and so reach the second limit.
        if !is_shared && task.1 >= MOST_NESTED_DEMANDS || depth >= 4 * MOST_NESTED_DEMANDS {
            return None;
        }
        if view != View::WHOLE && self.prover.meter.work.is_spent() {
            return None;
        }
        self.schedule.depth += 1;
        self.schedule.task = if is_shared { (None, 0) } else { (task.0, task.1 + 1) };
        if is_shared {
            at.filter(|_| depth >= MOST_NESTED_DEMANDS).into_iter().for_each(|at| self.catch_up(at));
            nest.into_iter().for_each(|nest| self.advance(nest, stage));
        }
        let result = work(self);
        (self.schedule.task, self.schedule.depth) = (task, depth);
        Some(result)
    }

    fn nest_of(&self, block: Block) -> Option<LoopId> {
        Some(self.cfg[self.cfg.loop_of(block)?].nest)
    }

    /// Runs the tasks that a nest needs to reach a stage.
    fn advance(&mut self, nest: LoopId, wanted: Stage) {
        let (function, cfg) = (self.function, self.cfg);
        while self.schedule.stages[nest.index()] < wanted {
            let stage = std::mem::replace(&mut self.schedule.stages[nest.index()], Stage::Running);
            let checkpoint = self.prover.checkpoint();
            self.schedule.task = (Some(nest), 0);
            for of in cfg.loops_within(nest) {
                self.summary(View::WHOLE, of);
                for &parameter in
                    function[cfg[of].header].parameters.iter().filter(|_| stage == Stage::Counted)
                {
                    self.recurrence(View::WHOLE, parameter, of);
                }
            }
            self.prover.redraw_since(checkpoint);
            self.schedule.task = (None, 0);
            self.schedule.stages[nest.index()] =
                if stage == Stage::Counted { Stage::Finished } else { Stage::Counted };
        }
    }

    /// Does the shared work of all blocks before `block`, in order. A long chain of loops, each of which starts where the
    /// last one stopped, would otherwise be followed backwards on the stack.
    fn catch_up(&mut self, block: Block) {
        let (function, cfg) = (self.function, self.cfg);
        while Some(self.schedule.caught_up) < cfg.rank(block) {
            let next = cfg.order()[self.schedule.caught_up];
            self.schedule.caught_up += 1;
            if self.nest_of(next).is_none_or(|nest| self.schedule.stages[nest.index()] != Stage::Running) {
                self.facts(View::WHOLE, Place::End(next));
                let values = function[next].parameters.iter().chain(&function[next].instructions);
                values.for_each(|&value| _ = self.term(View::WHOLE, value));
            }
        }
    }
}

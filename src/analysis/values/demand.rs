//! The order of work, which makes every answer independent of the questions that came before it.
//!
//! A value's term needs the facts at its block and the counts of the loops that it comes out of. Those need terms in
//! turn. The [`Oracle`] stands between them, and every result is kept.
//!
//! Inside a loop nest, the order matters: a loop's bound helps to count those inside it, and a recurrence that is being
//! sought is unknown to the others. So a question about a nest runs fixed *tasks*, in order, as far as it needs them:
//!
//! 1. For a count: the counts of the loops that may have one, outermost first. A loop gets its maxima and invariants
//!    only if one of those reads them, by lying inside it or by using one of its values.
//! 2. For a maximum, or for an exit: the rest of each loop's summary.
//! 3. For a value or a fact: all the nest's recurrences.
//!
//! Every other result is *shared*: it depends only on the function and on finished tasks, so it is the same whenever it
//! is worked out.

use super::shares::Task;
use super::{Values, View};
use crate::analysis::summary::Summary;
use crate::ir::{Block, Cfg, Function, LoopId};
use crate::limits::fixed::analysis::MOST_NESTED_DEMANDS;
use crate::logic::Context;
use rustc_hash::FxHashMap;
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
    /// False for a loop that is not worth counting unless more is asked of it.
    fn may_have_count(&self, function: &Function, of: LoopId) -> bool;
    /// A summary without the maxima. In the whole function's view, those can be added later.
    fn count(&self, values: &mut Values<'_>, view: View, of: LoopId)
    -> (Summary, Option<Box<dyn Unbounded>>);
}

/// A loop that has been counted, and has no maxima yet.
pub(crate) trait Unbounded {
    /// Adds the maxima to its summary, and tells the provers.
    fn bound(self: Box<Self>, values: &mut Values<'_>, summary: &mut Summary);
}

/// The last task that has been run on a nest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Untouched,
    Counted,
    Summarised,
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
    /// What the oracle has said of each loop.
    may_have_count: Vec<Option<bool>>,
    /// For each outermost loop: how many of its nest's loops, in order, have been begun.
    begun: Vec<usize>,
    /// The loops that have been counted, until their maxima are asked for.
    unbounded: FxHashMap<LoopId, (Rc<Summary>, Box<dyn Unbounded>)>,
}

impl Schedule {
    pub(super) fn new(cfg: &Cfg) -> Schedule {
        Schedule {
            stages: vec![Stage::Untouched; cfg.loops().len()],
            task: (None, 0),
            depth: 0,
            caught_up: 0,
            may_have_count: vec![None; cfg.loops().len()],
            begun: vec![0; cfg.loops().len()],
            unbounded: FxHashMap::default(),
        }
    }
}

impl Values<'_> {
    pub(crate) fn facts(&mut self, view: View, place: Place) -> Context {
        let (view, block) = self.keeper(view, place);
        // What holds on coming to a nest comes from outside it, so none of its tasks need run.
        let home = Some(block)
            .filter(|_| !matches!(place, Place::Arrival(of) | Place::Entry(of) if self.cfg[of].nest == of));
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

    /// All that is known of a loop inside the view's own. There is nothing while it is being worked out.
    pub(crate) fn summary(&mut self, view: View, of: LoopId) -> Option<Rc<Summary>> {
        if let Some(known) = self[view].summaries.get(&of) {
            return known.clone();
        }
        let header = self.sees_inner_loops(view).then_some(self.cfg[of].header)?;
        self.demand_after(Stage::Summarised, view, Some(header), |values| {
            if view == View::WHOLE && values.schedule.task.1 > MOST_NESTED_DEMANDS / 4 {
                values.begin_loops_before(of);
            }
            if let Some(known) = values[view].summaries.get(&of) {
                return known.clone();
            }
            values[view].summaries.insert(of, None);
            let (mut summary, unbounded) = match view {
                View::WHOLE => values.counted(of),
                _ => values.oracle.count(values, view, of),
            };
            if let Some(unbounded) = unbounded {
                values
                    .on_loop_share(view, of, Task::Bounding, |values| unbounded.bound(values, &mut summary));
            }
            let summary = Some(Rc::new(summary));
            values[view].summaries.insert(of, summary.clone());
            summary
        })?
    }

    /// The loop's summary, if it may have a count. That costs far less than [`Values::summary`], whose maxima it may lack.
    pub(crate) fn counts(&mut self, of: LoopId) -> Option<Rc<Summary>> {
        if !self.may_have_count(of) {
            return None;
        }
        self.demand_after(Stage::Counted, View::WHOLE, Some(self.cfg[of].header), |_| ())?;
        match self.schedule.unbounded.get(&of) {
            Some((summary, _)) => Some(summary.clone()),
            None => self.summary(View::WHOLE, of),
        }
    }

    /// False for a loop whose instructions show that it has no count. It analyses nothing.
    pub(crate) fn may_have_count(&mut self, of: LoopId) -> bool {
        let known = &mut self.schedule.may_have_count[of.index()];
        *known.get_or_insert_with(|| self.oracle.may_have_count(self.function, of))
    }

    /// Takes up a loop where its counting ended, and counts it first if need be.
    fn counted(&mut self, of: LoopId) -> (Summary, Option<Box<dyn Unbounded>>) {
        if let Some((summary, unbounded)) = self.schedule.unbounded.remove(&of) {
            return (Rc::unwrap_or_clone(summary), Some(unbounded));
        }
        self.on_loop_share(View::WHOLE, of, Task::Counting, |values| {
            values.oracle.count(values, View::WHOLE, of)
        })
    }

    /// Summarises the nest's earlier loops that the first task has passed over. A chain of those, each of which starts
    /// where the last one stopped, would otherwise be followed backwards on the stack.
    fn begin_loops_before(&mut self, of: LoopId) {
        let nest = self.cfg[of].nest.index();
        while nest + self.schedule.begun[nest] < of.index() {
            let next = self.cfg.loop_at(nest + self.schedule.begun[nest]);
            self.schedule.begun[nest] += 1;
            if !self.schedule.unbounded.contains_key(&next) {
                self.summary(View::WHOLE, next);
            }
        }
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
            let reached = match stage {
                Stage::Untouched => {
                    self.count_nest(nest);
                    Stage::Counted
                }
                Stage::Counted => {
                    cfg.loops_within(nest).for_each(|of| _ = self.summary(View::WHOLE, of));
                    Stage::Summarised
                }
                _ => {
                    for of in cfg.loops_within(nest) {
                        for &parameter in &function[cfg[of].header].parameters {
                            self.recurrence(View::WHOLE, parameter, of);
                        }
                    }
                    Stage::Finished
                }
            };
            self.prover.redraw_since(checkpoint);
            self.schedule.task = (None, 0);
            self.schedule.stages[nest.index()] = reached;
        }
    }

    /// The first task.
    fn count_nest(&mut self, nest: LoopId) {
        let cfg = self.cfg;
        let hopeful: Vec<LoopId> = cfg.loops_within(nest).filter(|&of| self.may_have_count(of)).collect();
        let mut waiting = &hopeful[..];
        for of in cfg.loops_within(nest) {
            let rest = waiting.strip_prefix(&[of]);
            waiting = rest.unwrap_or(waiting);
            if waiting.first().is_some_and(|&next| cfg.contains_loop(of, next)) {
                self.summary(View::WHOLE, of);
            } else if rest.is_some() && !self[View::WHOLE].summaries.contains_key(&of) {
                self[View::WHOLE].summaries.insert(of, None);
                let (summary, unbounded) = self.counted(of);
                self[View::WHOLE].summaries.remove(&of);
                self.schedule.unbounded.extend(unbounded.map(|rest| (of, (Rc::new(summary), rest))));
            }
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

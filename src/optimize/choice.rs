//! Which loops of a function are rewritten, in what order, and why the others are not.

use super::edits::Edits;
use super::fast::FastLoop;
use super::{PREFIX, Remark, Worth};
use crate::ir::{Block, Function, LoopId, Op, Value};
use crate::limits::fixed::optimize::{FEWEST_ITERATIONS, LARGEST_COPY, MOST_COPIED, MOST_REWRITES};
use crate::llvm::{Definition, Listing, Location};
use crate::num::Int;
use crate::plan::Plan;
use crate::{ScalarEvolution, Taken};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A loop that is still to be looked at.
struct Item {
    /// Its header now, which may be a copy's.
    header: String,
    /// Its header in the input.
    original: String,
    /// Until the function is first changed.
    plan: Option<Plan>,
}

/// The work on one function.
#[derive(Default)]
pub(super) struct Agenda {
    /// Outer loops come first.
    items: VecDeque<Item>,
    locations: FxHashMap<String, Location>,
    rewrites: usize,
    copied: usize,
    /// In the last pass.
    pub has_changed: bool,
    pub remarks: Vec<Remark>,
}

impl Agenda {
    pub(super) fn start(definition: &Definition<'_>, listing: &Listing<'_>, edits: &mut Edits<'_>) -> Agenda {
        let (function, cfg, mut agenda) = (&listing.function, listing.function.cfg(), Agenda::default());
        let refusal = match listing.refusal {
            _ if listing.has_name_with(PREFIX) => Some("the function has been optimised already".into()),
            _ if !definition.is_for_speed() => {
                Some("the function is cold, or not to be optimised for speed".into())
            }
            refusal => refusal.map(|it| format!("the function has {it}")),
        };
        if let Some(debug) = definition.debug_info() {
            let headers = cfg.loops().map(|of| function.block_name(cfg[of].header));
            agenda.locations.extend(headers.filter_map(|it| Some((it.into(), debug.loop_location(it)?))));
        }
        if let Some(refusal) = refusal {
            for of in cfg.loops().filter(|&of| cfg[of].parent.is_none()) {
                agenda.remark(function, function.block_name(cfg[of].header), false, refusal.clone());
            }
            return agenda;
        }
        let found = ScalarEvolution::new(function).plans();
        for obstacle in found.obstacles() {
            let text = obstacle.describe(|value| function.describe(value));
            agenda.remark(function, function.block_name(obstacle.header()), false, text);
        }
        agenda.items.extend(found.plans().iter().map(|plan| {
            let header = function.block_name(plan.header());
            Item { header: header.into(), original: header.into(), plan: Some(plan.clone()) }
        }));
        agenda.advance(listing, edits);
        agenda
    }

    fn remark(&mut self, function: &Function, header: &str, is_change: bool, text: String) {
        let location = self.locations.get(header).cloned();
        self.remarks.push(Remark {
            function: function.name().into(),
            header: header.into(),
            location,
            is_change,
            text,
        });
    }

    /// Rewrites the next loop that is worth it, if there is one.
    pub(super) fn advance(&mut self, listing: &Listing<'_>, edits: &mut Edits<'_>) {
        let (function, cfg) = (&listing.function, listing.function.cfg());
        let mut evolution = ScalarEvolution::new(function);
        self.has_changed = false;
        while let Some(Item { header, original, plan }) =
            self.items.pop_front().filter(|_| self.rewrites < MOST_REWRITES)
        {
            let Some(of) = function.find_block(&header).and_then(|it| cfg.loop_headed_by(it)) else {
                continue;
            };
            let Some(plan) = plan.or_else(|| evolution.plan(cfg[of].header)) else { continue };
            let refusal = match weigh(function, of, &plan, self.copied)
                .map_err(|(_, reason)| reason)
                .and_then(|()| self.rewrite(listing, of, &plan, edits))
            {
                Ok(()) => return self.remark(function, &original, true, summary(function, &plan)),
                Err(refusal) => refusal,
            };
            self.remark(function, &original, false, refusal.into());
            for &inner in cfg[of].children.iter().rev() {
                let header = function.block_name(cfg[inner].header);
                if self.items.iter().all(|item| item.header != header) {
                    self.items.push_front(Item {
                        header: header.into(),
                        original: header.into(),
                        plan: None,
                    });
                }
            }
            if let Some(plan) =
                dead_outright(&mut evolution, &plan).filter(|it| self.rewrite(listing, of, it, edits).is_ok())
            {
                return self.remark(function, &original, true, summary(function, &plan));
            }
        }
    }

    fn rewrite(
        &mut self,
        listing: &Listing<'_>,
        of: LoopId,
        plan: &Plan,
        edits: &mut Edits<'_>,
    ) -> Result<(), &'static str> {
        let (function, fast) = (&listing.function, FastLoop::new(listing, of, plan, self.rewrites + 1)?);
        for item in &mut self.items {
            item.plan = None;
            if let Some(inner) =
                function.find_block(&item.header).filter(|&it| function.cfg().contains(of, it))
            {
                item.header = fast.block(inner);
            }
        }
        (self.rewrites, self.has_changed) = (self.rewrites + 1, true);
        self.copied += if fast.is_copy { size(function, of) } else { 0 };
        fast.write(edits);
        Ok(())
    }
}

/// Whether a guard and a second copy of the loop would pay, once so many instructions of its function have been copied.
/// If not, it says why.
pub(super) fn weigh(
    function: &Function,
    of: LoopId,
    plan: &Plan,
    copied: usize,
) -> Result<(), (Worth, &'static str)> {
    let is_call = |&value: &Value| matches!(&function[value].op, Op::Call(call) if call.callee.as_ref().is_none_or(|it| !it.starts_with("@llvm.")));
    let has_call = function.cfg().blocks(of).iter().flat_map(|&it| &function[it].instructions).any(is_call);
    let trips =
        plan.counts().iter().try_fold(Int::ONE, |all, (_, count)| Some(all * (count.as_constant()? + 1)));
    let is_tiny = plan.counts().len() == function.cfg().loops_within(of).count()
        && trips.is_some_and(|it| it < FEWEST_ITERATIONS.into());
    let reason = match size(function, of) {
        _ if plan.assumptions().next().is_none() => return Ok(()),
        _ if is_tiny => "it has too few iterations to pay for a guard",
        _ if has_call => "it makes a call, so a guard would gain little",
        _ if plan.loads().next().is_none()
            && plan.dead_exits().is_empty()
            && counters(function, plan) == 0 =>
        {
            return Err((Worth::OnlyWrapping, "its guard would only rule out wrapping, as LLVM's own does"));
        }
        _ if plan.counts().is_empty() => "it has no count, so a guard would gain little",
        size if size > LARGEST_COPY => "it is too large to copy",
        size if size + copied > MOST_COPIED => "the function has grown enough",
        _ => return Ok(()),
    };
    Err((Worth::Little, reason))
}

fn size(function: &Function, of: LoopId) -> usize {
    function
        .cfg()
        .blocks(of)
        .iter()
        .map(|&it| function[it].parameters.len() + function[it].instructions.len() + 1)
        .sum()
}

/// How many of a plan's recurrences are counters that it makes plain.
fn counters(function: &Function, plan: &Plan) -> usize {
    plan.recurrences().iter().filter(|it| matches!(function[it.0].op, Op::Parameter(_))).count()
}

/// The part of a plan that removes the checks which need no guard.
fn dead_outright(evolution: &mut ScalarEvolution<'_>, plan: &Plan) -> Option<Plan> {
    let report = plan.dead_exits().first().and_then(|_| evolution.of_loop(plan.header()))?;
    let dead = report.exits().iter().filter(|exit| matches!(exit.taken(), Taken::Never));
    let dead: Vec<(Block, Block)> =
        dead.map(|it| (it.from(), it.to())).filter(|it| plan.dead_exits().contains(it)).collect();
    let (steps, counts, recurrences) = Default::default();
    (!dead.is_empty()).then(|| Plan { steps, counts, recurrences, dead_exits: dead, ..plan.clone() })
}

fn summary(function: &Function, plan: &Plan) -> String {
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let gains = [
        (plan.loads().count(), "load", "hoisted"),
        (plan.dead_exits().len(), "check", "removed"),
        (counters(function, plan), "counter", "made plain"),
        (plan.counts().len(), "loop", "counted"),
    ];
    let gains: Vec<String> =
        gains.iter().filter(|it| it.0 > 0).map(|it| format!("{} {}", counted(it.0, it.1), it.2)).collect();
    match plan.assumptions().count() {
        0 => format!("changed in place: {}", gains.join(", ")),
        tests => format!("copied behind a guard of {}: {}", counted(tests, "test"), gains.join(", ")),
    }
}

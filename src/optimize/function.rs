//! The work on one function: plans it, applies the plans from the outside in, and says what was done.

use super::body::Body;
use super::edits::Edits;
use super::legality::{Host, Rewrite};
use super::remark::{Note, Refusal, Remark, Wording};
use super::target::Target;
use super::version::{Version, Versioner};
use super::{PREFIX, budget, hazard, print};
use crate::ScalarEvolution;
use crate::error::Error;
use crate::expr::Expr;
use crate::ir::{Block, Function, LoopId, Op, Value};
use crate::limits::fixed::optimize::MOST_COPIED;
use crate::llvm::{Definition, Listing, Module};
use crate::plan::Plan;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// What becomes of one function.
#[derive(Debug, Default)]
pub struct Changes {
    pub(super) edits: Edits,
    pub(super) remarks: Vec<Remark>,
    /// How many loops are rewritten.
    pub(super) rewritten: usize,
    pub(super) unread: Option<Error>,
}

pub(super) struct Job<'a, 'm> {
    pub module: &'m Module<'m>,
    pub definition: &'a Definition<'m>,
    /// What the rest of the module has against any change.
    pub refusal: Option<Refusal>,
    /// The most loops to rewrite.
    pub limit: usize,
}

impl Job<'_, '_> {
    pub(super) fn run(&self) -> Result<Changes, Error> {
        let (read, listing) = self.definition.listing()?;
        let function = read.with_preheaders().unwrap_or(read);
        let cfg = function.cfg();
        let mut changes = Changes::default();
        let mut notes = Vec::new();
        let wording = Wording::new(&function, self.definition);
        if let Some(refusal) = self.refusal(&listing) {
            let nests = cfg.loops().filter(|&of| cfg[of].parent.is_none());
            notes.extend(nests.map(|nest| Note(cfg[nest].header, false, refusal.to_string())));
        } else {
            let rewrites = self.choose(&function, &listing, &wording, &mut notes);
            self.apply(&function, &listing, rewrites, &mut notes, &mut changes);
        }
        changes.remarks = wording.remarks(notes);
        Ok(changes)
    }

    fn refusal(&self, listing: &Listing<'_>) -> Option<Refusal> {
        if listing.has_name_with(PREFIX) {
            Some(Refusal::AlreadyOptimised)
        } else if !self.definition.is_for_speed() {
            Some(Refusal::NotForSpeed)
        } else if self.limit == 0 {
            Some(Refusal::PastLimit)
        } else {
            listing.refusal.map(Refusal::Has).or(self.refusal)
        }
    }

    /// The plans that pay and can be written, each before those inside it.
    fn choose(
        &self,
        function: &Function,
        listing: &Listing<'_>,
        wording: &Wording<'_>,
        notes: &mut Vec<Note>,
    ) -> Vec<Rewrite> {
        let target = Target::new(self.module.triple(), function);
        let evolution = hazard::analysis(function);
        let mut host = Host { function, listing, target, evolution, aliasing: OnceCell::new() };
        let mut accepted = FxHashMap::default();
        let mut refused = Vec::new();
        let options = super::plan_options(self.module);
        let found = ScalarEvolution::new(function).plans_accepted_by(options, &mut |of, plan| {
            let rewrite = host.rewrite(of, plan);
            let is_accepted = rewrite.is_ok();
            match rewrite {
                Ok(rewrite) => _ = accepted.insert((plan.header(), plan.run().is_some()), rewrite),
                Err(refusal) => refused.push(Note(plan.header(), false, refusal.to_string())),
            }
            is_accepted
        });
        for obstacle in found.obstacles() {
            notes.push(Note(obstacle.header(), false, obstacle.describe(|value| wording.describe(value))));
        }
        notes.extend(found.skipped().iter().map(|it| Note(it.header(), false, it.reason().to_string())));
        notes.append(&mut refused);
        let plans = found.plans().iter().chain(found.runs());
        let mut rewrites: Vec<Rewrite> =
            plans.filter_map(|plan| accepted.remove(&(plan.header(), plan.run().is_some()))).collect();
        for Rewrite { plan, of, .. } in budget::take_excess(function, &mut rewrites) {
            notes.push(Note(plan.header(), false, Refusal::GrownEnough.to_string()));
            rewrites.extend(plan.without_guard().and_then(|part| host.rewrite(of, &part).ok()));
        }
        rewrites.sort_by_key(|rewrite| (rewrite.of, rewrite.plan.run().is_some()));
        rewrites
    }

    fn apply<'m>(
        &self,
        function: &Function,
        listing: &Listing<'m>,
        rewrites: Vec<Rewrite>,
        notes: &mut Vec<Note>,
        changes: &mut Changes,
    ) {
        if rewrites.is_empty() {
            return;
        }
        let cfg = function.cfg();
        // Functions are rewritten side by side, so each numbers its metadata from a range of its own.
        let text = self.definition.body_span();
        let edits = Edits::new(self.module.free_node() + u64::from(text.start), text.end as usize + 1);
        let mut versioner =
            Versioner { function, listing, body: Body::new(function, listing), edits, rewrites: 0 };
        // The fast versions of the loops around the next one.
        let mut around: Vec<(LoopId, Version)> = Vec::new();
        let mut copied = 0;
        for rewrite in rewrites {
            let growth = if rewrite.plan.is_guarded() { function.size_of(cfg.blocks(rewrite.of)) } else { 0 };
            let refusal = if versioner.rewrites == self.limit {
                Some(Refusal::PastLimit)
            } else if copied + growth > MOST_COPIED || versioner.edits.node_count() + 2 * growth > text.len()
            {
                Some(Refusal::GrownEnough)
            } else {
                None
            };
            if let Some(refusal) = refusal {
                notes.push(Note(rewrite.plan.header(), false, refusal.to_string()));
                continue;
            }
            around.retain(|(outer, _)| cfg.contains_loop(*outer, rewrite.of));
            let version = around.last().map_or(Version::default(), |it| it.1.clone());
            if rewrite.plan.run().is_some() && !versioner.can_resume(&rewrite.plan, &version) {
                continue;
            }
            copied += growth;
            let fast = versioner.apply(&rewrite, &version);
            around.push((rewrite.of, fast));
            notes.push(Note(rewrite.plan.header(), true, summary(function, &rewrite.plan)));
        }
        changes.rewritten = versioner.rewrites;
        changes.edits = versioner.edits;
        print::write(&versioner.body, function, listing, &mut changes.edits);
    }
}

fn summary(function: &Function, plan: &Plan) -> String {
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let cfg = function.cfg();
    let is_check = |&&(from, to): &&(Block, Block)| {
        cfg.outermost_left(from, to).is_none()
            || function.successors(from).any(|(edge, target)| target == to && function.is_check(edge))
    };
    let is_remainder = |(value, _): &&(Value, Expr)| matches!(function[*value].op, Op::Binary(..));
    let gains = [
        (plan.loads().count(), "load", "hoisted"),
        (plan.scans().count(), "array", "scanned"),
        (plan.dead_exits().iter().filter(is_check).count(), "check", "removed"),
        (plan.recurrences().iter().filter(is_remainder).count(), "remainder", "removed"),
        (plan.plain_counters(function), "counter", "made plain"),
        (plan.counts().len(), "loop", "counted"),
    ];
    let gains: Vec<String> =
        gains.iter().filter(|it| it.0 > 0).map(|it| format!("{} {}", counted(it.0, it.1), it.2)).collect();
    match plan.assumptions().count() {
        tests if plan.run().is_some() => {
            format!("copied for runs behind a guard of {}: {}", counted(tests, "test"), gains.join(", "))
        }
        0 => format!("changed in place: {}", gains.join(", ")),
        tests => format!("copied behind a guard of {}: {}", counted(tests, "test"), gains.join(", ")),
    }
}

//! `scev analyze`.

mod json;
mod text;

use crate::files::Files;
use crate::names::Names;
use crate::report::{Failure, Status, tell};
use crate::stats::Stats;
use scev::{Analyzer, Limits};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const EXAMPLES: &str = "\
Examples:
  scev analyze loops.ll
  clang -O1 -g -S -emit-llvm -o - loops.c | scev analyze -
  scev analyze --counts-only --json build/ > counts.jsonl
  scev analyze --stats-only build/";

const UNOPTIMISED: &str = "\
note: a function with an uncounted loop keeps variables in stack slots, as -O0 does. Compile with -O1, or run \
`opt -S -passes=sroa` on the IR (for which clang needs `-Xclang -disable-O0-optnone`)";

/// Count the loops of LLVM IR, and show how its integers change
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyze {
    #[command(flatten)]
    files: Files,
    /// Find only the loops' counts and maxima
    #[arg(long)]
    counts_only: bool,
    /// Show only each loop's count, or why it has none
    #[arg(long, conflicts_with = "json")]
    short: bool,
    /// Ask Z3 about the assumptions and the exits that are left open
    #[arg(long)]
    z3: bool,
    /// The most operands in a recurrence that a fold may create
    #[arg(long, value_name = "K", default_value_t = Limits::default().addrec_size)]
    max_addrec_size: usize,
    #[command(flatten)]
    stats: Stats,
}

impl Analyze {
    pub fn run(self) -> Result<Status, Failure> {
        let mut limits = Limits::default();
        limits.addrec_size = self.max_addrec_size;
        let tally = self.stats.tally(&limits);
        let analyzer = Analyzer::new()
            .limits(limits)
            .counts_only(self.counts_only)
            .using_z3(self.z3)
            .record_statistics(tally.is_wanted());
        let is_unoptimised = AtomicBool::new(false);
        let status = self.files.run(|job| {
            if self.counts_only && !job.definition.may_have_loop() {
                return Ok(tally.answer(job, None, json::Function::default, String::new));
            }
            let function = job.definition.read()?;
            let analysis = analyzer.analyze(&function);
            if analysis.loops().iter().any(|of| of.symbolic_max().is_none()) && function.has_promotable_slot()
            {
                is_unoptimised.store(true, Relaxed);
            }
            Ok(tally.answer(
                job,
                analysis.statistics(),
                || json::Function::new(&function, &analysis),
                || text::function(&function, &analysis, &Names::new(&job.definition), self.short),
            ))
        })?;
        if is_unoptimised.into_inner() {
            tell(UNOPTIMISED);
        }
        tally.print(self.files.json).map(|()| status)
    }
}

//! `scev speculate`: which two-entry merges can become selects.

use crate::files::{Answer, Files, Job};
use crate::output::{DOUBTFUL, GOOD, paint, put};
use crate::report::{Failure, Status};
use scev::{DEFAULT_SPECULATION_BUDGET, Error};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  scev speculate merges.ll
  scev speculate --budget 8 --json build/";

/// Decide whether both arms of each two-entry merge can run unconditionally
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Speculate {
    #[command(flatten)]
    files: Files,
    /// The most that both arms may cost: free casts and constant offsets 0, a division 4, the rest 1
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SPECULATION_BUDGET)]
    budget: u64,
}

#[derive(Serialize)]
struct Merges<'a> {
    merges: Vec<Merge<'a>>,
}

#[derive(Serialize)]
struct Merge<'a> {
    block: &'a str,
    foldable: bool,
    cost: Option<u64>,
    reason: Option<&'a str>,
}

impl Speculate {
    pub fn run(self) -> Result<Status, Failure> {
        self.files.run(|job| self.answer(job))
    }

    fn answer(&self, job: &Job<'_>) -> Result<Answer, Error> {
        let function = job.definition.read()?;
        let verdicts = scev::speculate(&function, self.budget);
        let merges = verdicts.iter().map(|verdict| Merge {
            block: function.block_name(verdict.block()),
            foldable: verdict.is_foldable(),
            cost: verdict.cost(),
            reason: verdict.reason(),
        });
        if job.wants_json {
            return Ok(job.json(Merges { merges: merges.collect() }));
        }
        let mut text = String::new();
        for Merge { block, cost, reason, .. } in merges {
            match reason {
                None => put!(text, "  {block}: {}, cost {}", paint(GOOD, "foldable"), cost.unwrap_or(0)),
                Some(reason) => put!(text, "  {block}: {}: {reason}", paint(DOUBTFUL, "not foldable")),
            }
        }
        Ok(job.text(&text))
    }
}

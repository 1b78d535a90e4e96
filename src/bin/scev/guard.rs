//! `scev guard`.

use crate::emit::{Emit, Unit};
use crate::files::{Answer, Files, Job};
use crate::given::{self, Given};
use crate::json;
use crate::names::{Explained, Legend, Names};
use crate::output::{self, bare};
use crate::report::tell;
use crate::report::{Failure, Status};
use scev::{Analyzer, Assumption, Error, Text};
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;

const EXAMPLES: &str = "\
Examples:
  scev guard --var N:i32 --loop L=%N '(zext i32 {0,+,2}<%L> to i64)' '(zext i32 {1,+,2}<%L> to i64)'
  scev guard --emit rust --name rows --width 32 --require '%w * %h < 2^31'
  scev guard --emit c --function pairs examples/basics.ll";

/// Write the run-time check for the assumptions that expressions or a loop need, as a function
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Guard {
    /// Expressions to simplify together; or textual LLVM IR, for a guard per loop. `-` reads either from standard input
    #[arg(value_name = "EXPR|FILE", required_unless_present = "required")]
    inputs: Vec<String>,
    /// In IR, only the loop with this header (repeatable)
    #[arg(long = "header", value_name = "BLOCK")]
    headers: Vec<String>,
    /// How many threads to use on IR [default: one per core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// A further condition that the guard must check (repeatable)
    #[arg(long = "require", value_name = "CONDITION", allow_hyphen_values = true)]
    required: Vec<String>,
    /// The language of the function
    #[arg(long, value_name = "LANGUAGE", default_value = "llvm")]
    emit: Emit,
    /// Call the function guard_NAME
    #[arg(long)]
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    given: Given,
}

#[derive(Serialize)]
struct Object {
    assumptions: Vec<json::Assumption>,
    check: String,
    parameters: Vec<json::Typed>,
    source: String,
}

/// One function's loops, each with its header and its assumptions.
#[derive(Default)]
struct Needs {
    file: String,
    function: String,
    loops: Vec<(String, Vec<Assumption>)>,
    /// For each of those that has debug info: where it is, and its assumptions in the source's names.
    captions: HashMap<String, String>,
    legend: Legend,
}

#[derive(Serialize)]
struct Guards {
    guards: Vec<OfLoop>,
}

#[derive(Serialize)]
struct OfLoop {
    header: String,
    #[serde(flatten)]
    guard: Object,
}

impl Guard {
    pub fn run(self) -> Result<Status, Failure> {
        if let Some(files) = self.given.files(&self.inputs, self.jobs, self.json)? {
            return self.of_loops(&files);
        }
        if !self.headers.is_empty() {
            return Err(Failure::new("--header goes with files of IR, not with expressions"));
        }
        let texts = if self.inputs.is_empty() { Vec::new() } else { given::subjects(&self.inputs)? };
        let exprs = texts.iter().map(|text| Text::Expr(text));
        let (engine, parsed) =
            self.given.read(exprs.chain(self.required.iter().map(|text| Text::Condition(text))))?;
        let simplified = engine.simplify(parsed.exprs())?;
        let needed = simplified.assumptions().iter().map(Assumption::condition).chain(parsed.conditions());
        let object = self.guard(&engine.minimise(needed)?, self.name.as_deref().unwrap_or(""))?;
        output::print(&if self.json { json::line(&object) } else { object.source })?;
        Ok(Status::Done)
    }

    fn of_loops(&self, files: &Files) -> Result<Status, Failure> {
        if !self.required.is_empty() || self.name.is_some() {
            return Err(Failure::new("--require and --name go with expressions, not with files of IR"));
        }
        let mut unit = Unit::default();
        let mut seen = HashSet::new();
        let status = files.run_then(
            |job| self.needs(job),
            |Needs { file, function, loops, captions, legend }| {
                let mut guards = Vec::new();
                for (header, assumptions) in loops {
                    seen.insert(bare(&header).to_string());
                    let label = unit.label(&format!("{function} {header}"));
                    let guard = self.guard(&assumptions, &label);
                    guards.push(OfLoop {
                        guard: guard.map_err(|error| {
                            Failure::new(format_args!("{file}: {function}, loop {header}: {error}"))
                        })?,
                        header,
                    });
                }
                let text = match self.json {
                    true => {
                        json::of_function(&file, &function, Explained { object: Guards { guards }, legend })
                    }
                    false => guards
                        .iter()
                        .map(|each| {
                            let caption = captions
                                .get(&each.header)
                                .map(|it| self.emit.comment(it))
                                .unwrap_or_default();
                            unit.add(&(caption + &each.guard.source))
                        })
                        .collect(),
                };
                Ok(Answer { text, status: Status::Done })
            },
        )?;
        if let Some(header) = self.headers.iter().find(|header| !seen.contains(bare(header))) {
            return Err(Failure::new(format_args!("no loop has the header `{header}`")));
        }
        if seen.is_empty() && status == Status::Done && !self.json {
            tell(
                "note: no loop needs a guard to be counted; `scev plan` finds those that hoist loads or remove checks",
            );
        }
        Ok(status)
    }

    /// The loops that were asked for, or else those that assume something.
    fn needs(&self, job: &Job<'_>) -> Result<Needs, Error> {
        let function = job.definition.read()?;
        let mut needs = Needs { file: job.file.into(), function: function.name().into(), ..Needs::default() };
        if !job.definition.may_have_loop() {
            return Ok(needs);
        }
        let analysis = Analyzer::new().analyze(&function);
        for report in analysis.loops() {
            let (header, all) = (function.block_name(report.header()), analysis.assumptions(report));
            if self.headers.iter().any(|wanted| bare(wanted) == bare(header))
                || self.headers.is_empty() && !all.is_empty()
            {
                needs.loops.push((header.into(), all));
            }
        }
        if !needs.loops.is_empty() {
            let (engine, names) = (analysis.engine(&function)?, Names::new(&job.definition));
            for (header, all) in &mut needs.loops {
                // Assumptions that contradict each other still have a guard, which never passes.
                if let Ok(least) = engine.minimise(&*all) {
                    *all = least;
                }
                let (at, tests) = (
                    names.at(header),
                    all.iter().map(|it| names.condition(it.condition())).collect::<Vec<_>>(),
                );
                needs.captions.extend(
                    (!at.is_empty())
                        .then(|| (header.clone(), format!("For the loop{at}: {}.", tests.join(" and ")))),
                );
            }
            needs.legend = names.legend();
        }
        Ok(needs)
    }

    fn guard(&self, assumptions: &[Assumption], label: &str) -> Result<Object, Error> {
        let guard = scev::Guard::new(assumptions)?;
        Ok(Object {
            assumptions: json::assumptions(assumptions),
            check: guard.check().to_string(),
            parameters: guard.parameters().iter().map(Into::into).collect(),
            source: guard.source(self.emit.into(), label)?,
        })
    }
}

//! `scev plan`: one guard before each loop, and what holds behind it.

use crate::emit::{Emit, Unit};
use crate::files::{Answer, Files, Job};
use crate::json;
use crate::names::{Explained, Names};
use crate::output::{DOUBTFUL, GOOD, paint, put};
use crate::report::{Failure, Status};
use crate::stats::Stats;
use scev::ir::{Function, Value};
use scev::llvm::Definition;
use scev::optimize::plan_options;
use scev::plan::{Load, Plan, PlanOptions, Plans, Profit, Scan, Step};
use scev::{Error, Limits, ScalarEvolution, Sign, Statistics};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  scev plan examples/plans.ll
  scev plan --emit c --function sum examples/plans.ll
  scev plan --for-optimize examples/runs.ll
  scev plan --json build/";

/// Find one guard before each loop, behind which its loads are hoisted and its checks cannot fail
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct PlanCommand {
    #[command(flatten)]
    files: Files,
    /// Ask Z3 about the assumptions that are left open
    #[arg(long)]
    z3: bool,
    /// Plan as `scev optimize` does: quickly, and only what pays
    #[arg(long)]
    for_optimize: bool,
    /// Write each guard of a whole loop as a function in this language
    #[arg(long, value_name = "LANGUAGE", conflicts_with_all = ["stats", "stats_only"])]
    emit: Option<Emit>,
    #[command(flatten)]
    stats: Stats,
}

#[derive(Serialize)]
struct Object<'a> {
    plans: Vec<OfLoop<'a>>,
    runs: Vec<OfRun<'a>>,
    obstacles: Vec<Obstacle<'a>>,
}

#[derive(Serialize)]
struct OfLoop<'a> {
    header: &'a str,
    loads: Vec<Loaded<'a>>,
    assumptions: Vec<json::Assumption>,
    counts: Vec<Count<'a>>,
    dead_exits: Vec<Exit<'a>>,
    recurrences: Vec<Recurrence<'a>>,
    pays: bool,
    profit: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

#[derive(Serialize)]
struct OfRun<'a> {
    #[serde(flatten)]
    plan: OfLoop<'a>,
    length: json::Typed,
    late_exit: Option<Exit<'a>>,
    scans: Vec<Scanned<'a>>,
}

#[derive(Serialize)]
struct Scanned<'a> {
    name: &'a str,
    r#type: String,
    signed: bool,
    base: &'a str,
    offset: String,
    count: String,
    /// How many of the assumptions come before it.
    after: usize,
    loads: Vec<&'a str>,
}

#[derive(Serialize)]
struct Loaded<'a> {
    name: &'a str,
    r#type: String,
    address: String,
    /// How many of the assumptions come before it.
    after: usize,
    known: Option<&'a str>,
    same: Vec<&'a str>,
    counter: bool,
    disjoint: Vec<String>,
}

#[derive(Serialize)]
struct Count<'a> {
    header: &'a str,
    #[serde(flatten)]
    count: json::Typed,
}

#[derive(Serialize)]
struct Exit<'a> {
    from: &'a str,
    to: &'a str,
}

#[derive(Serialize)]
struct Recurrence<'a> {
    name: &'a str,
    #[serde(flatten)]
    value: json::Typed,
}

#[derive(Serialize)]
struct Obstacle<'a> {
    header: &'a str,
    block: &'a str,
    reason: String,
}

/// Every plan, whether it pays or not, with scans where the target allows them.
pub fn all_plans(definition: &Definition<'_>) -> PlanOptions {
    let mut options = PlanOptions::everything();
    options.runs = true;
    options.scans = plan_options(definition.module()).scans;
    options
}

impl PlanCommand {
    pub fn run(self) -> Result<Status, Failure> {
        let Some(emit) = self.emit else {
            let tally = self.stats.tally(&Limits::default());
            let status = self.files.run(|job| {
                let (function, found, statistics) = self.plans(job, tally.is_wanted())?;
                let shown = |names: &Names<'_>| text(&function, &found, names);
                let explained = || Explained {
                    object: object(&function, &found),
                    legend: Names::new(&job.definition).legend_of(shown),
                };
                Ok(tally.answer(job, statistics.as_ref(), explained, || shown(&Names::new(&job.definition))))
            })?;
            return tally.print(self.files.json).map(|()| status);
        };
        let mut unit = Unit::default();
        self.files.run_then(
            |job| {
                let (function, found, _) = self.plans(job, false)?;
                let names = if job.wants_json { Names::new(&job.definition) } else { Names::default() };
                let legend = names.legend_of(|names| text(&function, &found, names));
                Ok((job.file.to_string(), function, found, legend))
            },
            |(file, function, found, legend)| {
                let (mut object, name, mut text) =
                    (object(&function, &found), function.name(), String::new());
                for (plan, shown) in found.plans().iter().zip(&mut object.plans) {
                    let label = unit.label(&format!("{name} {}", shown.header));
                    let source = plan.guard_source(&function, emit.into(), &label).map_err(|error| {
                        Failure::new(format_args!("{file}: {name}, loop {}: {error}", shown.header))
                    })?;
                    text += &unit.add(&source);
                    shown.source = Some(source);
                }
                let text = if self.files.json {
                    json::of_function(&file, name, Explained { object, legend })
                } else {
                    text
                };
                Ok(Answer { text, status: Status::Done })
            },
        )
    }

    fn plans(&self, job: &Job<'_>, records: bool) -> Result<(Function, Plans, Option<Statistics>), Error> {
        let read = job.definition.read()?;
        let function = read.with_preheaders().unwrap_or(read);
        let start = if records { ScalarEvolution::recording } else { ScalarEvolution::with_limits };
        let evolution = start(&function, &Limits::default()).using_z3(self.z3);
        let options = if self.for_optimize {
            plan_options(job.definition.module())
        } else {
            all_plans(&job.definition)
        };
        let found = evolution.plans_with(options);
        let statistics = evolution.statistics();
        drop(evolution);
        Ok((function, found, statistics))
    }
}

fn object<'a>(function: &'a Function, found: &Plans) -> Object<'a> {
    let obstacles = found.obstacles().iter().map(|it| Obstacle {
        header: function.block_name(it.header()),
        block: function.block_name(it.block()),
        reason: it.describe(|value| function.describe(value)),
    });
    let skipped = found.skipped().iter().map(|it| {
        let header = function.block_name(it.header());
        Obstacle { header, block: header, reason: it.reason().to_string() }
    });
    Object {
        plans: found.plans().iter().map(|plan| of_loop(function, plan)).collect(),
        runs: found.runs().iter().filter_map(|plan| of_run(function, plan)).collect(),
        obstacles: obstacles.chain(skipped).collect(),
    }
}

fn of_loop<'a>(function: &'a Function, plan: &Plan) -> OfLoop<'a> {
    let (mut loads, mut assumptions) = (Vec::new(), Vec::new());
    for step in plan.steps() {
        match step {
            Step::Load(load) => loads.push(loaded(function, load, assumptions.len())),
            Step::Test(assumption) => assumptions.push(assumption.condition().into()),
            _ => {}
        }
    }
    let (block, name) = (|it| function.block_name(it), |it| function.value_name(it));
    OfLoop {
        header: block(plan.header()),
        loads,
        assumptions,
        counts: plan.counts().iter().map(|it| Count { header: block(it.0), count: (&it.1).into() }).collect(),
        dead_exits: plan.dead_exits().iter().map(|it| Exit { from: block(it.0), to: block(it.1) }).collect(),
        recurrences: plan
            .recurrences()
            .iter()
            .map(|it| Recurrence { name: name(it.0), value: (&it.1).into() })
            .collect(),
        pays: plan.profit() == Profit::Pays,
        profit: plan.profit().to_string(),
        source: None,
    }
}

fn of_run<'a>(function: &'a Function, plan: &Plan) -> Option<OfRun<'a>> {
    let run = plan.run()?;
    let mut scans = Vec::new();
    let mut tests = 0;
    for step in plan.steps() {
        match step {
            Step::Scan(scan) => scans.push(scanned(function, scan, tests)),
            Step::Test(_) => tests += 1,
            _ => {}
        }
    }
    let block = |it| function.block_name(it);
    Some(OfRun {
        plan: of_loop(function, plan),
        length: run.length().into(),
        late_exit: run.late_exit().map(|it| Exit { from: block(it.0), to: block(it.1) }),
        scans,
    })
}

fn scanned<'a>(function: &'a Function, scan: &Scan, after: usize) -> Scanned<'a> {
    Scanned {
        name: function.value_name(scan.value()),
        r#type: scan.width().to_string(),
        signed: scan.sign() == Sign::Signed,
        base: function.value_name(scan.base()),
        offset: scan.offset().to_string(),
        count: scan.count().to_string(),
        after,
        loads: scan.loads().iter().map(|&load| function.value_name(load)).collect(),
    }
}

fn loaded<'a>(function: &'a Function, load: &Load, after: usize) -> Loaded<'a> {
    let name = |&value: &Value| function.value_name(value);
    Loaded {
        name: name(&load.value()),
        r#type: load.type_name(),
        address: load.address().to_string(),
        after,
        known: load.known().as_ref().map(name),
        same: load.loads()[1..].iter().chain(load.copies()).map(name).collect(),
        counter: !load.stores().is_empty(),
        disjoint: load.apart().iter().map(|&access| function.describe(access)).collect(),
    }
}

fn plan_text(function: &Function, plan: &Plan, names: &Names<'_>) -> String {
    let mut text = String::new();
    let (block, name) = (|it| function.block_name(it), |it| function.value_name(it));
    let when = if plan.run().is_some() { "before a run of loop" } else { "before loop" };
    put!(text, "  {when} {}{}", block(plan.header()), names.at(block(plan.header())));
    for step in plan.steps() {
        match step {
            Step::Load(load) => {
                let (own, address) = (names.both(name(load.value())), names.expr(load.address()));
                let role = if load.stores().is_empty() { "" } else { ", a counter in memory" };
                match load.known() {
                    Some(known) => {
                        put!(text, "    reuse  {} for {own} at {address}{role}", names.both(name(known)))
                    }
                    None => put!(text, "    load   {own} = {} at {address}{role}", load.type_name()),
                }
            }
            Step::Test(assumption) => {
                put!(text, "    test   {}", names.condition(assumption.condition()))
            }
            Step::Scan(scan) => {
                let what = if scan.sign() == Sign::Signed { "magnitudes" } else { "bits" };
                put!(
                    text,
                    "    scan   {} = or of the {what} of {} x {} at {} + {}",
                    names.both(name(scan.value())),
                    names.expr(scan.count()),
                    scan.width(),
                    names.both(name(scan.base())),
                    names.expr(scan.offset())
                )
            }
            _ => {}
        }
    }
    if let Some(run) = plan.run() {
        put!(text, "    for    {} iterations", names.expr(run.length()));
        if let Some((from, to)) = run.late_exit() {
            put!(
                text,
                "    {}   {} exits to {} only in the last of them",
                paint(GOOD, "then"),
                block(from),
                block(to)
            );
        }
    }
    for (header, count) in plan.counts() {
        put!(text, "    {}   {} takes {} backedges", paint(GOOD, "then"), block(*header), names.expr(count));
    }
    for &(from, to) in plan.dead_exits() {
        put!(
            text,
            "    {}   {} never exits to {}{}",
            paint(GOOD, "then"),
            block(from),
            block(to),
            names.place(block(from))
        );
    }
    for (value, expr) in plan.recurrences() {
        put!(text, "    {}   {} = {}", paint(GOOD, "then"), names.both(name(*value)), names.expr(expr));
    }
    put!(text, "    profit {}", plan.profit());
    text
}

fn text(function: &Function, found: &Plans, names: &Names<'_>) -> String {
    let block = |it| function.block_name(it);
    let mut text: String =
        found.plans().iter().chain(found.runs()).map(|plan| plan_text(function, plan, names)).collect();
    for obstacle in found.obstacles() {
        let reason = obstacle.describe(|value| names.describe(function, value));
        put!(
            text,
            "  {} {}{}: {reason}",
            paint(DOUBTFUL, "left in"),
            block(obstacle.block()),
            names.place(block(obstacle.block()))
        );
    }
    for skipped in found.skipped() {
        let header = block(skipped.header());
        put!(text, "  {} {header}{}: {}", paint(DOUBTFUL, "no plan for"), names.at(header), skipped.reason());
    }
    text
}

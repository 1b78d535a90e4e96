//! `scev plan`: one guard before each loop, and what holds behind it.

use crate::emit::{Emit, Unit};
use crate::files::{Answer, Files, Job};
use crate::json;
use crate::names::{Explained, Names};
use crate::output::{DOUBTFUL, GOOD, paint, put};
use crate::report::{Failure, Status};
use crate::stats::Stats;
use scev::ir::{Function, Value};
use scev::plan::{Load, Plan, Plans, Step};
use scev::{Error, Limits, ScalarEvolution, Statistics};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  scev plan examples/plans.ll
  scev plan --emit c --function sum examples/plans.ll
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
    /// Write each guard as a function in this language
    #[arg(long, value_name = "LANGUAGE", conflicts_with_all = ["stats", "stats_only"])]
    emit: Option<Emit>,
    #[command(flatten)]
    stats: Stats,
}

#[derive(Serialize)]
struct Object<'a> {
    plans: Vec<OfLoop<'a>>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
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
        let found = evolution.plans();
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
        source: None,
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

fn text(function: &Function, found: &Plans, names: &Names<'_>) -> String {
    let (mut text, block, name) = (String::new(), |it| function.block_name(it), |it| function.value_name(it));
    for plan in found.plans() {
        put!(text, "  before loop {}{}", block(plan.header()), names.at(block(plan.header())));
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
                _ => {}
            }
        }
        for (header, count) in plan.counts() {
            put!(
                text,
                "    {}   {} takes {} backedges",
                paint(GOOD, "then"),
                block(*header),
                names.expr(count)
            );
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
    }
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

//! `scev cache-cost`: which loop of a nest is best placed innermost.

use crate::files::{Answer, Files, Job};
use crate::json::{self, Typed};
use crate::names::Names;
use crate::output::{DOUBTFUL, FAINT, GOOD, paint, put};
use crate::report::{Failure, Status};
use scev::ir::{Block, Function};
use scev::{CacheNest, DEFAULT_LINE_SIZE, Error, Int, Limits};
use serde::Serialize;
use std::num::NonZeroU64;

const EXAMPLES: &str = "\
Examples:
  scev cache-cost examples/basics.ll -f matmul
  clang -O1 -g -S -emit-llvm -o - kernel.c | scev cache-cost --line-size 128 -

The best order is advice on locality. Whether the loops may be reordered is not checked.";

/// Rank the loops of each nest by the cache lines touched if each were innermost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CacheCost {
    #[command(flatten)]
    files: Files,
    /// The size of a cache line
    #[arg(long, value_name = "BYTES", default_value_t = DEFAULT_LINE_SIZE)]
    line_size: NonZeroU64,
}

#[derive(Default, Serialize)]
struct Costs<'a> {
    loops: Vec<Loop<'a>>,
    nests: Vec<Nest<'a>>,
}

#[derive(Serialize)]
struct Loop<'a> {
    header: &'a str,
    cost: String,
    trips: Option<String>,
    /// An index into `nests`.
    nest: usize,
}

#[derive(Serialize)]
struct Nest<'a> {
    order: Vec<&'a str>,
    best_order: Vec<&'a str>,
    legality_checked: bool,
    references: Vec<Reference<'a>>,
}

#[derive(Serialize)]
struct Reference<'a> {
    /// Null for a constant.
    pointer: Option<&'a str>,
    writes: bool,
    base: Typed,
    subscripts: Option<Vec<Typed>>,
    element_size: Option<String>,
    group: usize,
    loops: Vec<Movement<'a>>,
    assumptions: Vec<json::Assumption>,
}

#[derive(Serialize)]
struct Movement<'a> {
    header: &'a str,
    stride: Option<Typed>,
    cost: String,
}

impl CacheCost {
    pub fn run(self) -> Result<Status, Failure> {
        self.files.run(|job| self.answer(job))
    }

    fn answer(&self, job: &Job<'_>) -> Result<Answer, Error> {
        let function = job.definition.read()?;
        let nests = scev::cache_cost(&function, self.line_size, &Limits::default());
        Ok(job.named(
            |names| nests.iter().map(|nest| Page { function: &function, names }.nest(nest)).collect(),
            || {
                let mut costs = Costs::default();
                nests.iter().for_each(|nest| costs.add(&function, nest));
                costs
            },
        ))
    }
}

impl<'a> Costs<'a> {
    fn add(&mut self, function: &'a Function, nest: &CacheNest) {
        self.loops.extend(nest.loops().iter().map(|each| Loop {
            header: function.block_name(each.header()),
            cost: each.cost().to_string(),
            trips: each.trips().map(Int::to_string),
            nest: self.nests.len(),
        }));
        let movement = |movement: &scev::Movement| Movement {
            header: function.block_name(movement.header()),
            stride: movement.stride().map(Typed::from),
            cost: movement.lines().to_string(),
        };
        let references = nest.references().iter().map(|reference| Reference {
            pointer: Some(function.value_name(reference.pointer())).filter(|name| !name.is_empty()),
            writes: reference.writes(),
            base: reference.base().into(),
            subscripts: reference.subscripts().map(|all| all.iter().map(Typed::from).collect()),
            element_size: reference.element_size().map(Int::to_string),
            group: reference.group(),
            loops: reference.movements().iter().map(movement).collect(),
            assumptions: json::assumptions(reference.assumptions()),
        });
        self.nests.push(Nest {
            order: nest.headers().iter().map(|&header| function.block_name(header)).collect(),
            best_order: nest.loops().iter().map(|each| function.block_name(each.header())).collect(),
            legality_checked: false,
            references: references.collect(),
        });
    }
}

/// Text, in the source's own names where there is debug info.
struct Page<'a> {
    function: &'a Function,
    names: &'a Names<'a>,
}

impl Page<'_> {
    fn order(&self, headers: &[Block]) -> String {
        let headers = headers.iter().map(|&header| self.function.block_name(header));
        let named =
            headers.map(|it| self.names.counter(it).map_or(it.into(), |counter| format!("{it} ({counter})")));
        named.collect::<Vec<_>>().join(", ")
    }

    fn nest(&self, nest: &CacheNest) -> String {
        let mut out = String::new();
        put!(out, "  nest {}", self.order(nest.headers()));
        for each in nest.loops() {
            let header = self.function.block_name(each.header());
            let at = self.names.at(header);
            let trips =
                each.trips().map_or("trips unknown, taken as 100".into(), |trips| format!("trips {trips}"));
            put!(
                out,
                "    loop {header}{at}: cost {} {}",
                each.cost(),
                paint(FAINT, format_args!("({trips})"))
            );
        }
        let best: Vec<Block> = nest.loops().iter().map(|each| each.header()).collect();
        if best == nest.headers() && best.len() > 1 {
            put!(out, "    best order: {}", paint(GOOD, "the present one"));
        } else if best.len() > 1 {
            put!(
                out,
                "    best order: {} (advice on locality; its legality is not checked)",
                paint(DOUBTFUL, self.order(&best))
            );
        }
        let mut groups = 0;
        for reference in nest.references() {
            let is_first = reference.group() == groups;
            groups += usize::from(is_first);
            out += &self.reference(reference, is_first);
        }
        out
    }

    fn reference(&self, reference: &scev::Reference, is_first: bool) -> String {
        let (mut out, verb) = (String::new(), if reference.writes() { "store" } else { "load" });
        let place = match reference.subscripts() {
            Some(all) => all.iter().fold(self.names.expr(reference.base()), |text, each| {
                format!("{text}[{}]", self.names.expr(each))
            }),
            None => {
                let note = paint(DOUBTFUL, "not split into subscripts");
                format!("at {}, {note}", self.function.value_name(reference.pointer()))
            }
        };
        put!(
            out,
            "    {verb} {place}: group {}{}",
            reference.group(),
            if is_first { "" } else { ", paid for above" }
        );
        for assumption in reference.assumptions() {
            let text = self.names.condition(assumption.condition());
            put!(out, "      assuming {}", paint(DOUBTFUL, text));
        }
        for movement in reference.movements().iter().filter(|_| is_first) {
            let stride = movement.stride().map_or("unknown".into(), |stride| self.names.expr(stride));
            put!(
                out,
                "      {}: stride {stride}, cost {}",
                self.function.block_name(movement.header()),
                movement.lines()
            );
        }
        out
    }
}

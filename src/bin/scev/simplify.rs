//! `scev simplify`.

use crate::given::{self, Given, put_assumptions};
use crate::json;
use crate::output::{self, FAINT, GOOD, HEADING, paint, put};
use crate::report::{Failure, Status};
use scev::{Condition, Expr, Justification, Simplified, SimplifyOptions, Step, Text};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  scev simplify --var N:i32 --loop L=%N '8 * (zext i32 {1,+,2}<%L> to i64)'
  scev simplify --explain --loop L=100 '(zext i8 {200,+,-1}<%L> to i16)'
  scev simplify --dot '{0,+,1}<%L> * {0,+,1}<%L>' | dot -Tsvg > egraph.svg";

/// Simplify expressions, and print the assumptions that they need together
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Simplify {
    /// In LLVM's SCEV syntax; `-` reads one per line from standard input. Put `--` before one that starts with a minus
    #[arg(value_name = "EXPR", required = true, allow_negative_numbers = true)]
    exprs: Vec<String>,
    /// Use only what can be proved
    #[arg(long)]
    no_assumptions: bool,
    /// Also assume that arithmetic on indices does not wrap, where that saves an operation
    #[arg(long, conflicts_with_all = ["no_assumptions", "greedy"])]
    assume_no_wrap: bool,
    /// Print results as a person would write them: `%n - 1` for `(-1 + %n)`
    #[arg(long, conflicts_with_all = ["json", "dot"])]
    readable: bool,
    /// Stop after the greedy pass, without equality saturation
    #[arg(long)]
    greedy: bool,
    /// The most operands in a recurrence that a fold may create [default: 16]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(2..=256))]
    max_addrec_size: Option<u16>,
    /// Show each step with its rule and its conditions
    #[arg(long)]
    explain: bool,
    /// Print the e-graph in Graphviz's language instead
    #[arg(long, conflicts_with_all = ["json", "explain"])]
    dot: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    given: Given,
}

impl Simplify {
    pub fn run(self) -> Result<Status, Failure> {
        let texts = given::subjects(&self.exprs)?;
        let (mut engine, parsed) = self.given.read(texts.iter().map(|text| Text::Expr(text)))?;
        if let Some(size) = self.max_addrec_size {
            engine.limits_mut().addrec_size = size.into();
        }
        let options = SimplifyOptions::default()
            .assuming(!self.no_assumptions)
            .assuming_no_wrap(self.assume_no_wrap)
            .saturating(!self.greedy)
            .explaining(self.explain || self.dot);
        let answer = engine.simplify_with(parsed.exprs(), options)?;
        output::print(&match answer.dot() {
            Some(dot) if self.dot => dot.into(),
            _ if self.json => json::line(&Object::of(&answer)),
            _ => text(parsed.exprs(), &answer, self.readable),
        })?;
        Ok(Status::Done)
    }
}

fn text(inputs: &[Expr], answer: &Simplified, is_readable: bool) -> String {
    let mut text = String::new();
    for (input, steps) in inputs.iter().zip(answer.steps()) {
        put!(text, "    {input}");
        for (number, step) in (1..).zip(steps) {
            let direction = if step.is_backward() { ", from right to left" } else { "" };
            put!(
                text,
                "{number:>2}. {}  {}",
                step.result(),
                paint(FAINT, format_args!("by {}{direction}", step.rule()))
            );
            for (condition, why) in step.conditions() {
                match why {
                    Justification::Discharged(method) => {
                        put!(text, "      if {condition}: discharged by {method}")
                    }
                    Justification::Equality => put!(text, "      since {condition}"),
                    _ => put!(text, "      if {condition}: assumed"),
                }
            }
        }
        text.push('\n');
    }
    for result in answer.results() {
        let result = if is_readable { result.readable().to_string() } else { result.to_string() };
        put!(text, "{}", paint(HEADING, result));
    }
    put_assumptions(&mut text, "  ", answer.assumptions());
    for (condition, method) in answer.discharged() {
        put!(text, "  {} {condition} by {method}", paint(GOOD, "discharged"));
    }
    text
}

#[derive(Serialize)]
struct Object {
    results: Vec<json::Typed>,
    assumptions: Vec<json::Assumption>,
    discharged: Vec<Justified>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    explanations: Vec<Vec<StepObject>>,
}

#[derive(Serialize)]
struct Justified {
    #[serde(flatten)]
    condition: json::Assumption,
    /// Null if it is assumed.
    prover: Option<String>,
}

#[derive(Serialize)]
struct StepObject {
    rule: String,
    backward: bool,
    result: json::Typed,
    conditions: Vec<Justified>,
}

impl Justified {
    fn of(condition: &Condition, why: Justification) -> Justified {
        let prover = match why {
            Justification::Discharged(method) => Some(method.to_string()),
            Justification::Equality => Some("e-graph".into()),
            _ => None,
        };
        Justified { condition: condition.into(), prover }
    }
}

impl Object {
    fn of(answer: &Simplified) -> Object {
        let step = |step: &Step| StepObject {
            rule: step.rule().into(),
            backward: step.is_backward(),
            result: step.result().into(),
            conditions: step
                .conditions()
                .iter()
                .map(|(condition, why)| Justified::of(condition, *why))
                .collect(),
        };
        let discharged = answer.discharged().iter();
        Object {
            results: answer.results().iter().map(json::Typed::from).collect(),
            assumptions: json::assumptions(answer.assumptions()),
            discharged: discharged
                .map(|(each, by)| Justified::of(each, Justification::Discharged(*by)))
                .collect(),
            explanations: answer.steps().iter().map(|steps| steps.iter().map(step).collect()).collect(),
        }
    }
}

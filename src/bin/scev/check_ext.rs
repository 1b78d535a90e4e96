//! `scev check-ext`.

use crate::files::{Answer, Job};
use crate::given::{self, Given, put_assumptions};
use crate::json;
use crate::names::Names;
use crate::output::{self, BAD, DOUBTFUL, GOOD, HEADING, paint, put};
use crate::prove::{Outcome, at};
use crate::report::{Failure, Status, tell};
use scev::{Analyzer, Choice, Error, Extension, Sign, Soundness, Text, Verdict};
use serde::Serialize;
use std::num::NonZeroUsize;

const EXAMPLES: &str = "\
Examples:
  scev check-ext --loop L=100 '4 * (zext i8 {200,+,-1}<%L> to i16)'
  scev check-ext --var N:i32 --loop L=%N '(sext i16 {%a,+,%s}<%L> to i64)'
  scev check-ext --function backwards examples/basics.ll";

/// Check how each extended recurrence can be widened: with its step sign-extended, or zero-extended
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CheckExt {
    /// One expression; or textual LLVM IR, as files or directories. `-` reads either from standard input
    #[arg(value_name = "EXPR|FILE", required = true)]
    inputs: Vec<String>,
    /// How many threads to use on IR [default: one per core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    given: Given,
}

impl CheckExt {
    pub fn run(self) -> Result<Status, Failure> {
        if let Some(files) = self.given.files(&self.inputs, self.jobs, self.json)? {
            return files.run(in_function);
        }
        let [input] = &self.inputs[..] else {
            return Err(Failure::new("check-ext takes one expression; put it in quotes if it has spaces"));
        };
        let source = given::subject(input)?;
        let (engine, parsed) = self.given.read([Text::Expr(&source)])?;
        let extensions = engine.check_extensions(&parsed.exprs()[0])?;
        let is_refuted = |extension: &Extension| {
            extension.interchangeable().counterexample().is_some()
                || extension.choices().iter().any(|choice| choice.counterexample().is_some())
        };
        if self.given.has_function() && extensions.iter().any(is_refuted) {
            tell(
                "note: the function's values are left free and its branches are ignored, so no run may reach a counterexample",
            );
        }
        let all = extensions.iter().map(|extension| (None, extension));
        output::print(&match self.json {
            true => json::line(&Object::of(all)),
            false if extensions.is_empty() => "There is no extension to check.\n".into(),
            false => text("", all, &Names::default()),
        })?;
        Ok(Status::Done)
    }
}

fn in_function(job: &Job<'_>) -> Result<Answer, Error> {
    let function = job.definition.read()?;
    let extensions =
        if job.definition.may_have_loop() { Analyzer::new().check_extensions(&function) } else { Vec::new() };
    let all = extensions.iter().map(|(value, extension)| (Some(function.value_name(*value)), extension));
    Ok(job.named(|names| text("  ", all.clone(), names), || Object::of(all.clone())))
}

/// An extension, and in IR the name of its instruction.
type Named<'a> = (Option<&'a str>, &'a Extension);

fn step_name(choice: &Choice) -> &'static str {
    if choice.step() == Sign::Signed { "sext" } else { "zext" }
}

fn text<'a>(indent: &str, extensions: impl Iterator<Item = Named<'a>>, names: &Names<'_>) -> String {
    let mut text = String::new();
    for (name, extension) in extensions {
        let place = name.map(|name| names.place(name)).unwrap_or_default();
        let name = name.map(|name| format!("{} = ", names.both(name))).unwrap_or_default();
        put!(text, "{indent}{}{place}", paint(HEADING, format_args!("{name}{}", extension.expr())));
        let named = names.expr(extension.expr());
        if named != extension.expr().readable().to_string() {
            put!(text, "{indent}  in the source's names: {named}");
        }
        for choice in extension.choices() {
            let style = match choice.verdict() {
                Soundness::Sound => GOOD,
                Soundness::Unsound => BAD,
                _ => DOUBTFUL,
            };
            let stride = choice.stride().map(|stride| format!(", stride {stride}")).unwrap_or_default();
            let verdict = paint(style, choice.verdict());
            put!(
                text,
                "{indent}  {} step: {verdict}, giving {}{stride}",
                step_name(choice),
                choice.widened()
            );
            put_assumptions(&mut text, &format!("{indent}    "), choice.assumptions());
            if let Some(point) = choice.counterexample() {
                put!(text, "{indent}    wrong {}", at(point));
            }
        }
        match extension.interchangeable() {
            Verdict::Proved => put!(text, "{indent}  zext and sext are interchangeable"),
            Verdict::Refuted(point) => put!(text, "{indent}  zext and sext differ {}", at(point)),
            Verdict::Unknown(reason) => put!(text, "{indent}  zext and sext may differ: {reason}"),
        }
        put!(
            text,
            "{indent}  the extended bits {}",
            if extension.high_bits_matter() { "are used" } else { "are never used" }
        );
    }
    text
}

#[derive(Serialize)]
struct Object<'a> {
    /// Of recurrences.
    extensions: Vec<Entry<'a>>,
    /// Of anything else.
    factors: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    extension: json::Typed,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<ChoiceObject>,
    interchangeable: Outcome,
    high_bits_matter: bool,
}

#[derive(Serialize)]
struct ChoiceObject {
    step: &'static str,
    widened: json::Typed,
    stride: Option<json::Typed>,
    verdict: String,
    assumptions: Vec<json::Assumption>,
    counterexample: Option<json::Counterexample>,
}

impl<'a> Object<'a> {
    fn of(extensions: impl Iterator<Item = Named<'a>>) -> Object<'a> {
        let choice = |choice: &Choice| ChoiceObject {
            step: step_name(choice),
            widened: choice.widened().into(),
            stride: choice.stride().map(Into::into),
            verdict: choice.verdict().to_string(),
            assumptions: json::assumptions(choice.assumptions()),
            counterexample: choice.counterexample().map(Into::into),
        };
        let entries = extensions.map(|(name, extension)| Entry {
            name,
            extension: extension.expr().into(),
            choices: extension.choices().iter().map(choice).collect(),
            interchangeable: extension.interchangeable().into(),
            high_bits_matter: extension.high_bits_matter(),
        });
        let (factors, extensions) = entries.partition(|entry| entry.choices.is_empty());
        Object { extensions, factors }
    }
}

//! `scev prove`.

use crate::files;
use crate::given::{self, Given};
use crate::json;
use crate::output::{self, BAD, DOUBTFUL, GOOD, paint, put};
use crate::report::{Failure, Status, tell};
use scev::{Caveat, Point, Proof, Sign, Text, Verdict};
use serde::Serialize;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  scev prove '{0,+,1}<%L> * {0,+,1}<%L> == {0,+,1,+,2}<%L>'
  scev prove --var n:i32 --loop L=%n --assume '%n < 100' '{0,+,2}<%L> ule 2 * %n'
  scev prove --width 8 '(%c * {%a,+,%b}<nsw><%L>)<nsw> == {(%c * %a),+,(%c * %b)}<nsw><%L>'
  scev prove --width 32 --effort 10 --file claims.txt

Exit status: 0 proved, 1 refuted, 2 bad usage or input, 3 undecided.";

/// Prove a claim for all values and iterations, or refute it with a counterexample
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Prove {
    /// An i1 expression, or `A == B`, where flags in A are hypotheses and flags in B are goals; `-` reads standard input
    #[arg(allow_negative_numbers = true, required_unless_present = "file")]
    claim: Option<String>,
    /// Read a claim from each line of this file, except blank ones and those that start with `#` or `;`
    #[arg(long, value_name = "FILE", conflicts_with = "claim")]
    file: Option<PathBuf>,
    /// Multiply the work that may go into each claim
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=200))]
    effort: u16,
    /// Print one JSON object for each claim
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    given: Given,
}

impl Prove {
    pub fn run(self) -> Result<Status, Failure> {
        let claim = self.claim.as_deref().unwrap_or_default();
        // No claim is also the name of a file, unless it is a bare variable.
        let named = Some(Path::new(claim)).filter(|path| path.extension().is_some() && path.is_file());
        if let Some(path) = self.file.as_deref().or(named) {
            return self.of_file(path);
        }
        let proof = self.prove(&given::subject(claim)?)?;
        print(&if self.json { json::line(&Object::of(&proof)) } else { text(&proof) })?;
        Ok(status(&proof))
    }

    fn prove(&self, claim: &str) -> Result<Proof, Failure> {
        let (mut engine, parsed) = self.given.read([Text::Goal(claim)])?;
        let limits = engine.limits_mut();
        for limit in
            [&mut limits.z3_work, &mut limits.z3_goal_work, &mut limits.solver_cases, &mut limits.solver_work]
        {
            *limit *= usize::from(self.effort);
        }
        Ok(engine.prove(parsed.goals()[0].clone())?)
    }

    /// Each claim has its own variables, and a bad one does not stop the rest.
    fn of_file(&self, path: &Path) -> Result<Status, Failure> {
        let (file, contents) = files::read(path)?;
        let contents = contents.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = (1..).zip(contents.split(['\r', '\n']).map(str::trim));
        let mut statuses = Vec::new();
        for (line, claim) in lines.filter(|(_, claim)| !claim.is_empty() && !claim.starts_with(['#', ';'])) {
            let proof = match self.prove(claim) {
                Ok(proof) => proof,
                Err(failure) => {
                    tell(format_args!("in {file}, line {line}:"));
                    statuses.push(failure.report());
                    continue;
                }
            };
            print(&match self.json {
                true => json::line(&OfLine { file: &file, line, claim, proof: Object::of(&proof) }),
                false => format!("{file}:{line}: {}", text(&proof)),
            })?;
            statuses.push(status(&proof));
        }
        statuses.into_iter().max().ok_or_else(|| Failure::new(format_args!("{file} has no claims")))
    }
}

/// The status is the answer, whether or not anybody reads the rest.
fn print(text: &str) -> Result<(), Failure> {
    output::print(text)
        .or_else(|failure| if matches!(failure, Failure::ClosedPipe) { Ok(()) } else { Err(failure) })
}

fn status(proof: &Proof) -> Status {
    match proof.verdict() {
        Verdict::Proved => Status::Done,
        Verdict::Refuted(_) => Status::Refuted,
        Verdict::Unknown(_) => Status::Undecided,
    }
}

/// A counterexample for people, with the signed reading of each value that has one of its own.
pub fn at(point: &Point) -> String {
    let values = point.values().map(|(variable, value)| match variable.width().read(Sign::Signed, value) {
        signed if signed.is_negative() && variable.width().bits() > 1 => {
            format!("{variable} = {value} ({signed})")
        }
        _ => format!("{variable} = {value}"),
    });
    let iterations = point.iterations().map(|(of, iteration)| match point.count(of) {
        Some(count) if count != iteration => format!("iteration {iteration} of {of}, whose count is {count}"),
        _ => format!("iteration {iteration} of {of}"),
    });
    let parts: Vec<String> = values.chain(iterations).collect();
    if parts.is_empty() { "always".into() } else { format!("at {}", parts.join(", ")) }
}

fn describe(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Proved => paint(GOOD, verdict),
        Verdict::Refuted(point) => format!("{} {}", paint(BAD, verdict), at(point)),
        Verdict::Unknown(reason) => format!("{}: {reason}", paint(DOUBTFUL, verdict)),
    }
}

fn text(proof: &Proof) -> String {
    let mut text = describe(proof.verdict()) + "\n";
    for hypothesis in proof.hypotheses() {
        put!(text, "  hypothesis: {} on {hypothesis}", hypothesis.flags());
    }
    if !proof.goals().is_empty() {
        put!(text, "  goal: equal values: {}", proof.values());
    }
    for (goal, verdict) in proof.goals() {
        put!(text, "  goal: {} on {goal}: {verdict}", goal.flags());
    }
    for caveat in proof.caveats() {
        put!(text, "  {}: {caveat}", paint(DOUBTFUL, "note"));
    }
    text
}

#[derive(Serialize)]
pub struct Outcome {
    verdict: String,
    counterexample: Option<json::Counterexample>,
    reason: Option<String>,
}

impl From<&Verdict> for Outcome {
    fn from(verdict: &Verdict) -> Outcome {
        Outcome {
            verdict: verdict.to_string(),
            counterexample: verdict.counterexample().map(Into::into),
            reason: if let Verdict::Unknown(reason) = verdict { Some(reason.clone()) } else { None },
        }
    }
}

#[derive(Serialize)]
struct OfLine<'a> {
    file: &'a str,
    line: usize,
    claim: &'a str,
    #[serde(flatten)]
    proof: Object,
}

#[derive(Serialize)]
struct Object {
    #[serde(flatten)]
    outcome: Outcome,
    values: Outcome,
    hypotheses: Vec<json::Typed>,
    goals: Vec<FlagGoal>,
    caveats: Vec<CaveatObject>,
}

#[derive(Serialize)]
struct CaveatObject {
    kind: &'static str,
    subject: Option<String>,
    text: String,
}

impl From<&Caveat> for CaveatObject {
    fn from(caveat: &Caveat) -> CaveatObject {
        let (kind, subject) = match caveat {
            Caveat::Poison => ("poison", None),
            Caveat::Evolution(value, _) => ("evolution", Some(value.to_string())),
            Caveat::Free(value) => ("free", Some(value.to_string())),
            Caveat::Count(of) => ("count", Some(of.to_string())),
            Caveat::Branches => ("branches", None),
            _ => ("other", None),
        };
        CaveatObject { kind, subject, text: caveat.to_string() }
    }
}

#[derive(Serialize)]
struct FlagGoal {
    #[serde(flatten)]
    expr: json::Typed,
    #[serde(flatten)]
    outcome: Outcome,
}

impl Object {
    fn of(proof: &Proof) -> Object {
        let goals = proof.goals().iter();
        Object {
            outcome: proof.verdict().into(),
            values: proof.values().into(),
            hypotheses: proof.hypotheses().iter().map(Into::into).collect(),
            goals: goals
                .map(|(expr, verdict)| FlagGoal { expr: expr.into(), outcome: verdict.into() })
                .collect(),
            caveats: proof.caveats().iter().map(Into::into).collect(),
        }
    }
}

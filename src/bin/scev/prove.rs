//! `scev prove`.

use crate::given::{self, Given};
use crate::json;
use crate::output::{self, BAD, DOUBTFUL, GOOD, paint, put};
use crate::report::{Failure, Status};
use scev::{Caveat, Point, Proof, Sign, Text, Verdict};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  scev prove '{0,+,1}<%L> * {0,+,1}<%L> == {0,+,1,+,2}<%L>'
  scev prove --var n:i32 --loop L=%n --assume '%n < 100' '{0,+,2}<%L> ule 2 * %n'
  scev prove --width 8 '(%c * {%a,+,%b}<nsw><%L>)<nsw> == {(%c * %a),+,(%c * %b)}<nsw><%L>'

Exit status: 0 proved, 1 refuted, 2 bad usage or input, 3 undecided.";

/// Prove a claim for all values and iterations, or refute it with a counterexample
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Prove {
    /// An i1 expression, or `A == B`, where flags in A are hypotheses and flags in B are goals; `-` reads standard input
    #[arg(allow_negative_numbers = true)]
    claim: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    given: Given,
}

impl Prove {
    pub fn run(self) -> Result<Status, Failure> {
        let claim = given::subject(&self.claim)?;
        let (engine, parsed) = self.given.read([Text::Goal(&claim)])?;
        let proof = engine.prove(parsed.goals()[0].clone())?;
        match output::print(&if self.json { json::line(&Object::of(&proof)) } else { text(&proof) }) {
            // The status is the answer, whether or not anybody reads the rest.
            Ok(()) | Err(Failure::ClosedPipe) => Ok(match proof.verdict() {
                Verdict::Proved => Status::Done,
                Verdict::Refuted(_) => Status::Refuted,
                Verdict::Unknown(_) => Status::Undecided,
            }),
            Err(failure) => Err(failure),
        }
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

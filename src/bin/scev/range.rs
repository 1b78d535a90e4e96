//! `scev range`.

use crate::given::{self, Given};
use crate::json;
use crate::output::{self, HEADING, paint, put};
use crate::report::{Failure, Status};
use scev::{Engine, Expr, Sign, Text};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  scev range --width 32 --assume '%row < 100' '12 * %row + 4 * (%lane urem 3)'
  scev range --loop L=9 'i32 {5,+,-2}<%L>'";

/// Bound expressions over all iterations and all values that the facts allow, and say what divides them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Range {
    /// In LLVM's SCEV syntax; `-` reads one per line from standard input. Put `--` before one that starts with a minus
    #[arg(value_name = "EXPR", required = true, allow_negative_numbers = true)]
    exprs: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    given: Given,
}

#[derive(Serialize)]
struct Object {
    results: Vec<Bounded>,
}

#[derive(Serialize)]
struct Bounded {
    #[serde(flatten)]
    expr: json::Typed,
    unsigned: Reading,
    signed: Reading,
}

/// In decimal, as strings, since they may not fit a JSON number.
#[derive(Serialize)]
struct Reading {
    min: String,
    max: String,
    multiple_of: String,
}

impl Reading {
    fn of(engine: &Engine, expr: &Expr, sign: Sign) -> Result<Reading, Failure> {
        let range = engine.range(expr, sign)?;
        let multiple_of = engine.divisor(expr, sign)?.to_string();
        Ok(Reading { min: range.start().to_string(), max: range.end().to_string(), multiple_of })
    }
}

impl Range {
    pub fn run(self) -> Result<Status, Failure> {
        let texts = given::subjects(&self.exprs)?;
        let (engine, parsed) = self.given.read(texts.iter().map(|text| Text::Expr(text)))?;
        let mut results = Vec::new();
        let mut text = String::new();
        for expr in parsed.exprs() {
            let unsigned = Reading::of(&engine, expr, Sign::Unsigned)?;
            let signed = Reading::of(&engine, expr, Sign::Signed)?;
            put!(text, "{}", paint(HEADING, expr.readable()));
            for (name, Reading { min, max, multiple_of }) in [("unsigned", &unsigned), ("signed", &signed)] {
                if min == max || multiple_of == "1" {
                    put!(text, "  {name:8} {min} to {max}");
                } else {
                    put!(text, "  {name:8} {min} to {max}, a multiple of {multiple_of}");
                }
            }
            results.push(Bounded { expr: expr.into(), unsigned, signed });
        }
        output::print(&if self.json { json::line(&Object { results }) } else { text })?;
        Ok(Status::Done)
    }
}

//! `scev guard`.

use crate::given::{self, Given};
use crate::json;
use crate::output;
use crate::report::{Failure, Status};
use scev::{Assumption, Error, Language, Text};
use serde::Serialize;

const EXAMPLES: &str = "\
Examples:
  scev guard --var N:i32 --loop L=%N '(zext i32 {0,+,2}<%L> to i64)' '(zext i32 {1,+,2}<%L> to i64)'
  scev guard --emit rust --name rows --width 32 --require '%w * %h < 2^31'";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    Llvm,
    C,
    Rust,
}

/// Write the run-time check for the assumptions that simplifying needs, as a function
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Guard {
    /// Expressions to simplify together; `-` reads one per line from standard input
    #[arg(value_name = "EXPR", required_unless_present = "required")]
    inputs: Vec<String>,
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

impl Guard {
    pub fn run(self) -> Result<Status, Failure> {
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

    fn guard(&self, assumptions: &[Assumption], label: &str) -> Result<Object, Error> {
        let language = match self.emit {
            Emit::Llvm => Language::Llvm,
            Emit::C => Language::C,
            Emit::Rust => Language::Rust,
        };
        let guard = scev::Guard::new(assumptions)?;
        Ok(Object {
            assumptions: json::assumptions(assumptions),
            check: guard.check().to_string(),
            parameters: guard.parameters().iter().map(Into::into).collect(),
            source: guard.source(language, label)?,
        })
    }
}

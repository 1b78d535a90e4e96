//! The `scev` command: arguments and output, over the library's public API alone.
//!
//! Results go to standard output; messages and progress go to standard error.

mod advise;
mod analyze;
mod audit;
mod cache_cost;
mod cargo;
mod cc;
mod check_ext;
mod emit;
mod files;
mod given;
mod guard;
mod json;
mod launcher;
mod names;
mod optimize;
mod output;
mod plan;
mod prove;
mod range;
mod report;
mod simplify;
mod speculate;
mod stats;

use clap::{CommandFactory, Parser, Subcommand};
use report::{Failure, Status};
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  scev simplify --var N:i32 --loop L=%N '(zext i32 {0,+,2}<%L> to i64)'
  scev prove '{0,+,1}<%L> * {0,+,1}<%L> == {0,+,1,+,2}<%L>'
  clang -O1 -g -S -emit-llvm -o - loops.c | scev analyze -

Exit status: 0 done, 1 a claim was refuted, 2 bad usage or input, 3 undecided.";

/// Scalar evolution over wrapping integers: recurrences, trip counts, and the assumptions that they need.
#[derive(Parser)]
#[command(name = "scev", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Analyze(analyze::Analyze),
    Simplify(simplify::Simplify),
    Prove(prove::Prove),
    Range(range::Range),
    CheckExt(check_ext::CheckExt),
    Guard(guard::Guard),
    Plan(plan::PlanCommand),
    Optimize(optimize::Optimize),
    Cc(cc::Cc),
    Cargo(cargo::Cargo),
    Advise(advise::Advise),
    CacheCost(cache_cost::CacheCost),
    Speculate(speculate::Speculate),
    Audit(audit::Audit),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(scev completions bash)")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

fn run(command: Command) -> Result<ExitCode, Failure> {
    let status = match command {
        Command::Analyze(command) => command.run(),
        Command::Simplify(command) => command.run(),
        Command::Prove(command) => command.run(),
        Command::Range(command) => command.run(),
        Command::CheckExt(command) => command.run(),
        Command::Guard(command) => command.run(),
        Command::Plan(command) => command.run(),
        Command::Optimize(command) => command.run(),
        Command::Cc(command) => return command.run(),
        Command::Cargo(command) => return command.run(),
        Command::Advise(command) => command.run(),
        Command::CacheCost(command) => command.run(),
        Command::Speculate(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "scev", &mut script);
            output::print(&String::from_utf8_lossy(&script))?;
            Ok(Status::Done)
        }
    };
    status.map(ExitCode::from)
}

/// The provers make many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Other tools call this program through links, whose names say what it stands in for.
fn stand_in() -> Option<Result<ExitCode, Failure>> {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let (name, arguments) = arguments.split_first()?;
    let name = Path::new(name);
    [cargo::stand_in, cc::stand_in, advise::stand_in].iter().find_map(|role| role(name, arguments))
}

fn main() -> ExitCode {
    env_logger::init_from_env(env_logger::Env::new().filter_or("SCEV_LOG", "off"));
    let ending = stand_in().unwrap_or_else(|| run(Cli::parse().command));
    ending.unwrap_or_else(|failure| failure.report().into())
}

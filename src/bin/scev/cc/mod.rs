//! `scev cc`: a compiler launcher that puts `scev optimize` between two halves of clang's work.
//!
//! A command ends in one of two ways. Either a loop is rewritten and every job of the driver succeeds, and only then is
//! what the jobs printed shown. Or this process becomes the command as it was given. So errors, crash reports, exit
//! statuses and the removal of stale files are always clang's own, and none of them is imitated here.

mod driver;
mod halves;
mod job;
mod reason;
mod rehearsal;
mod supervisor;

use crate::optimize;
use crate::report::{Failure, tell};
use halves::{Finished, Half};
use job::Job;
use reason::Reason;
use scev::optimize::Remark;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{Command, ExitCode};
use supervisor::{Printed, Supervisor};

const EXAMPLES: &str = "\
Examples:
  scev cc clang -O3 -c loops.c
  make CC='scev cc clang' CXX='scev cc clang++'
  cmake -B build '-DCMAKE_C_COMPILER_LAUNCHER=scev;cc'

With SCEV_REMARKS=1 it tells what it did to each loop, and why it passed a file through.";

/// Clang's status when nobody reads its output: `EX_IOERR`.
const CLOSED_PIPE: u8 = 74;

/// Run clang, with `scev optimize` between its simplifying and its vectorising
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Cc {
    /// The compiler and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// How a command is to end.
enum Ending {
    /// Every job has succeeded, and this is left to show.
    Built(Printed),
    /// No source has a rewritten loop. Each has its reason.
    NothingRewritten,
    PassedThrough(Reason),
}

/// What became of one job's source.
struct Source {
    name: String,
    remarks: Vec<Remark>,
    /// The rewritten IR, or why the job is run whole.
    half: Result<Half, Reason>,
}

impl Cc {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let mut sources = Vec::new();
        let ending = self.build(&mut sources).unwrap_or_else(Ending::PassedThrough);
        explain(&sources, &ending);
        match ending {
            Ending::Built(printed) => Ok(show(&printed)),
            Ending::NothingRewritten | Ending::PassedThrough(_) => self.pass_through(),
        }
    }

    /// Runs the driver's jobs if that rewrites a loop. It prints nothing, and leaves no child and no scratch file.
    fn build(&self, sources: &mut Vec<Source>) -> Result<Ending, Reason> {
        driver::may_ask(&self.command)?;
        let supervisor = Supervisor::start().map_err(Reason::NoScratch)?;
        let listing = driver::ask(&supervisor, &self.command)?;
        for (index, job) in listing.jobs.iter().enumerate() {
            if job.is_compile() {
                sources.push(prepare(&supervisor, job, &listing.jobs[..index])?);
            }
        }
        if sources.is_empty() {
            return Err(Reason::NoSource);
        }
        if sources.iter().all(|source| source.half.is_err()) {
            return Ok(Ending::NothingRewritten);
        }

        let mut printed = Printed { stdout: Vec::new(), stderr: listing.warnings };
        let mut sources = sources.iter_mut();
        for job in &listing.jobs {
            let source = if job.is_compile() { sources.next() } else { None };
            printed.append(match source {
                Some(source) => compile(&supervisor, job, source)?,
                None => run_whole(&supervisor, job)?,
            });
        }
        Ok(Ending::Built(printed))
    }

    /// Becomes the command, so that signals reach it and its end is ours.
    #[cfg(unix)]
    fn pass_through(&self) -> Result<ExitCode, Failure> {
        use std::os::unix::process::CommandExt;
        Err(self.cannot_run(&Command::new(&self.command[0]).args(&self.command[1..]).exec()))
    }

    #[cfg(not(unix))]
    fn pass_through(&self) -> Result<ExitCode, Failure> {
        let status = Command::new(&self.command[0]).args(&self.command[1..]).status();
        std::process::exit(status.map_err(|error| self.cannot_run(&error))?.code().unwrap_or(1))
    }

    fn cannot_run(&self, error: &io::Error) -> Failure {
        Failure::new(format_args!("cannot run {}: {error}", self.command[0].display()))
    }
}

/// Takes a job as far as rewritten IR. An error is a reason to pass the whole command through.
fn prepare(supervisor: &Supervisor, job: &Job, earlier: &[Job]) -> Result<Source, Reason> {
    let name = job.source().display().to_string();
    if let Err(reason) = job.may_split(earlier) {
        return Ok(Source { name, remarks: Vec::new(), half: Err(reason) });
    }
    let half = Half::simplify(supervisor, job, &format!("{}.ll", earlier.len()))?;
    let Ok((_, optimized)) = optimize::optimized(half.file()) else {
        return Ok(Source { name, remarks: Vec::new(), half: Err(Reason::UnreadableIr) });
    };
    let remarks = optimized.remarks().to_vec();
    if !remarks.iter().any(Remark::is_change) {
        return Ok(Source { name, remarks, half: Err(Reason::NoLoopRewritten) });
    }
    half.rewrite(supervisor, optimized.text())?;
    Ok(Source { name, remarks, half: rehearsal::rehearse(supervisor, job).map(|()| half) })
}

/// Makes a job's output: from its rewritten IR if clang takes that without a word, and else from its source.
fn compile(supervisor: &Supervisor, job: &Job, source: &mut Source) -> Result<Printed, Reason> {
    let Ok(half) = &source.half else { return run_whole(supervisor, job) };
    let reason = match half.finish(supervisor, job)? {
        Finished::Quietly(printed) => return Ok(printed),
        Finished::WithWarnings => Reason::BackEndWarns,
        Finished::Not => Reason::RejectedIr,
    };
    // If this fails too, the fault is the source's and not the rewritten IR's.
    let printed = run_whole(supervisor, job)?;
    source.half = Err(reason);
    Ok(printed)
}

fn run_whole(supervisor: &Supervisor, job: &Job) -> Result<Printed, Reason> {
    job.run(supervisor)?.ok_or(Reason::JobFails)
}

/// Gives the remarks, if they are wanted. A fault of `scev`'s own is always told.
fn explain(sources: &[Source], ending: &Ending) {
    let wants_remarks = std::env::var_os("SCEV_REMARKS").is_some_and(|it| !it.is_empty() && it != "0");
    for source in sources {
        let is_rewritten = source.half.is_ok() && matches!(ending, Ending::Built(_));
        for remark in &source.remarks {
            if wants_remarks && (is_rewritten || !remark.is_change()) {
                tell(optimize::line(&source.name, remark));
            }
        }
        match &source.half {
            Err(reason) if reason.is_our_fault() => {
                tell(format_args!("scev: warning: {}: passed through: {reason}", source.name));
            }
            Err(reason) if wants_remarks => {
                tell(format_args!("scev: {}: passed through: {reason}", source.name));
            }
            _ => {}
        }
    }
    if wants_remarks && let Ending::PassedThrough(reason) = ending {
        tell(format_args!("scev: passed through: {reason}"));
    }
}

fn show(printed: &Printed) -> ExitCode {
    _ = io::stderr().write_all(&printed.stderr);
    let mut stdout = io::stdout().lock();
    match stdout.write_all(&printed.stdout).and_then(|()| stdout.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::from(CLOSED_PIPE),
        Err(error) => {
            Failure::new(format_args!("cannot write to standard output: {error}")).report();
            ExitCode::FAILURE
        }
    }
}

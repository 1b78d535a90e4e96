//! `scev cc`: a compiler launcher that puts `scev optimize` between two halves of clang's work.
//!
//! A command ends in one of two ways. Either a source is built in halves and every job of the driver succeeds, and only then is
//! what the jobs printed shown. Or this process becomes the command as it was given. So errors, crash reports, exit
//! statuses and the removal of stale files are always clang's own, and none of them is imitated here.

mod ccache;
mod direct;
mod driver;
mod halves;
mod job;
mod reason;
mod rehearsal;

use crate::launcher::{self, Printed, Settings, Supervisor};
use crate::optimize;
use crate::report::{Failure, tell};
use driver::Listing;
use halves::{Finished, Half};
use job::Job;
use reason::Reason;
use scev::optimize::Remark;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitCode};

const EXAMPLES: &str = "\
Examples:
  scev cc clang -O3 -c loops.c
  make CC='scev cc clang' CXX='scev cc clang++'
  cmake -B build '-DCMAKE_C_COMPILER_LAUNCHER=scev;cc'
  scev cc ccache clang -O2 -fsanitize=undefined -fsanitize-trap=all -flto -c loops.c

With SCEV_REMARKS=1 it tells what it did to each loop, and why it passed a file through.
With SCEV_LIMIT=N it rewrites only the first N loops of each file.";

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
    /// No source can be built in halves. Each has its reason.
    NothingSplit,
    PassedThrough(Reason),
}

/// What became of one job's source.
struct Source {
    name: String,
    remarks: Vec<Remark>,
    /// The IR after `optimize`, or why the job is run whole.
    half: Result<Half, Reason>,
}

impl Source {
    fn whole(job: &Job, reason: Reason) -> Source {
        Source { name: job.source().display().to_string(), remarks: Vec::new(), half: Err(reason) }
    }
}

/// Runs `scev cc`, if ccache has called this program as its prefix.
pub fn stand_in(name: &Path, arguments: &[OsString]) -> Option<Result<ExitCode, Failure>> {
    let is_called = name.file_name()? == ccache::PREFIX && !arguments.is_empty();
    is_called.then(|| Cc { command: arguments.into() }.run())
}

impl Cc {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let settings = Settings::read()?;
        let mut given = Command::new(&self.command[0]);
        given.args(&self.command[1..]);
        if ccache::is_ccache(&self.command[0]) {
            match ccache::variables(&self.command[0], settings) {
                Ok(variables) => _ = given.envs(variables),
                Err(reason) => explain(&[], &Ending::PassedThrough(reason), settings),
            }
            return Err(launcher::exec(&mut given));
        }
        let mut sources = Vec::new();
        let ending = self.build(&mut sources, settings).unwrap_or_else(Ending::PassedThrough);
        explain(&sources, &ending, settings);
        match ending {
            Ending::Built(printed) => Ok(show(&printed)),
            Ending::NothingSplit | Ending::PassedThrough(_) => Err(launcher::exec(&mut given)),
        }
    }

    /// Runs the driver's jobs if one can be split. It prints nothing, and leaves no child and no scratch file.
    fn build(&self, sources: &mut Vec<Source>, settings: Settings) -> Result<Ending, Reason> {
        driver::may_ask(&self.command)?;
        let supervisor = Supervisor::start().map_err(Reason::NoScratch)?;
        let listing = if let Some((job, half)) = direct::simplify(&supervisor, &self.command) {
            sources.push(match rehearsal::rehearse(&supervisor, &job) {
                Ok(()) => rewrite(&supervisor, &job, half, settings.limit)?,
                Err(reason) => Source::whole(&job, reason),
            });
            Listing { warnings: Vec::new(), jobs: vec![job] }
        } else {
            let listing = driver::ask(&supervisor, &self.command)?;
            for (index, job) in listing.jobs.iter().enumerate() {
                if job.is_compile() {
                    sources.push(prepare(&supervisor, job, &listing.jobs[..index], settings.limit)?);
                }
            }
            listing
        };
        if sources.is_empty() {
            return Err(Reason::NoSource);
        }
        if sources.iter().all(|source| source.half.is_err()) {
            return Ok(Ending::NothingSplit);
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
}

/// Takes a job as far as optimised IR. An error is a reason to pass the whole command through.
fn prepare(supervisor: &Supervisor, job: &Job, earlier: &[Job], limit: usize) -> Result<Source, Reason> {
    if let Err(reason) = job.may_split(earlier).and_then(|()| rehearsal::rehearse(supervisor, job)) {
        return Ok(Source::whole(job, reason));
    }
    let half = Half::simplify(supervisor, job, &format!("{}.ll", earlier.len()))?;
    rewrite(supervisor, job, half, limit)
}

/// The IR is used even if no loop is rewritten, since starting again from the source would run the front end twice.
fn rewrite(supervisor: &Supervisor, job: &Job, half: Half, limit: usize) -> Result<Source, Reason> {
    // The build has its own way to use the other cores.
    let Ok((_, optimized)) = optimize::of_file(half.file(), limit, 1) else {
        return Ok(Source::whole(job, Reason::UnreadableIr));
    };
    half.rewrite(supervisor, optimized.text())?;
    Ok(Source {
        name: job.source().display().to_string(),
        remarks: optimized.remarks().to_vec(),
        half: Ok(half),
    })
}

/// Makes a job's output: from its IR if clang takes that without a word, and else from its source.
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
fn explain(sources: &[Source], ending: &Ending, settings: Settings) {
    let wants_remarks = settings.wants_remarks;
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
            Ok(_) if wants_remarks && !source.remarks.iter().any(Remark::is_change) => {
                tell(format_args!("scev: {}: no loop is rewritten", source.name));
            }
            _ => {}
        }
    }
    if wants_remarks && let Ending::PassedThrough(reason) = ending {
        tell(format_args!("scev: passed through: {reason}"));
    }
}

fn show(printed: &Printed) -> ExitCode {
    match printed.show() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::from(CLOSED_PIPE),
        Err(error) => {
            Failure::new(format_args!("cannot write to standard output: {error}")).report();
            ExitCode::FAILURE
        }
    }
}

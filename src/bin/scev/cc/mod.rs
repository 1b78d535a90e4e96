//! `scev cc`: a compiler launcher that puts `scev optimize` between two halves of clang's work.
//!
//! The driver is asked for its jobs, so a flag is read here only to see whether to stand aside. Unless some loop is rewritten, the command is then run
//! just as it was given.

mod job;

use crate::optimize;
use crate::report::{Failure, tell};
use job::Job;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

const EXAMPLES: &str = "\
Examples:
  scev cc clang -O3 -c loops.c
  make CC='scev cc clang' CXX='scev cc clang++'
  cmake -B build '-DCMAKE_C_COMPILER_LAUNCHER=scev;cc'

With SCEV_REMARKS=1 it tells what it did to each loop.";

/// The driver acts on these itself, or prints its jobs for them.
const DRIVER_FLAGS: [&str; 7] =
    ["-###", "-MJ", "-gen-", "-save-temps", "--save-temps", "-ccc-", "-fproc-stat-report"];

/// An argument that names one of these may be a pipe.
const STREAMS: [&str; 3] = ["/dev/fd/", "/dev/stdin", "/proc/self/fd/"];

/// Run clang, with `scev optimize` between its simplifying and its vectorising
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Cc {
    /// The compiler and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Cc {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let status = match self.optimized() {
            Some(status) => status,
            None => Command::new(&self.command[0]).args(&self.command[1..]).status(),
        };
        let status = status.map_err(|error| {
            Failure::new(format_args!("cannot run {}: {error}", self.command[0].display()))
        })?;
        Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
    }

    /// Runs the driver's jobs if that rewrites a loop. Otherwise it has printed no diagnostic of the compiler's.
    fn optimized(&self) -> Option<io::Result<ExitStatus>> {
        let scratch = self.may_gain().then(tempfile::tempdir)?.ok()?;
        let (warnings, jobs) = self.jobs(scratch.path())?;
        let halves: Vec<_> = jobs
            .iter()
            .enumerate()
            .map(|(index, job)| first_half(job, &scratch.path().join(format!("{index}.ll"))))
            .collect();
        halves.iter().any(Option::is_some).then(|| {
            io::stderr().write_all(warnings.as_bytes())?;
            let mut failed = None;
            for (job, half) in jobs.iter().zip(halves) {
                // As the driver does, go on with the other sources after a failure, but link nothing.
                if failed.is_none() || job.is_compile() {
                    failed = failed.or(Some(second_half(job, half)?).filter(|status| !status.success()));
                }
            }
            Ok(failed.unwrap_or_default())
        })
    }

    fn may_gain(&self) -> bool {
        let name = Path::new(&self.command[0]).file_name().unwrap_or_default().to_string_lossy();
        let needs_driver = |argument: &OsString| {
            let argument = argument.to_string_lossy();
            let path = Path::new(argument.strip_prefix('@').unwrap_or(&argument));
            // A pipe can be read only once.
            if path != "/dev/null" && path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
                return true;
            }
            let listed = argument
                .starts_with('@')
                .then(|| std::fs::read_to_string(path).ok())
                .flatten()
                .unwrap_or_default();
            DRIVER_FLAGS.iter().any(|flag| argument.starts_with(flag) || listed.contains(flag))
                || STREAMS.iter().any(|it| argument.contains(it) || listed.contains(it))
        };
        (name.contains("clang") || name == "cc" || name == "c++") && !self.command.iter().any(needs_driver)
    }

    /// The driver's own warnings, and what it would run. Its temporary files go into `scratch`.
    fn jobs(&self, scratch: &Path) -> Option<(String, Vec<Job>)> {
        let mut driver = Command::new(&self.command[0]);
        driver
            .arg("-###")
            .args(io::stderr().is_terminal().then_some("-fcolor-diagnostics"))
            .args(&self.command[1..]);
        let output = driver
            .env("TMPDIR", scratch)
            .stdin(Stdio::null())
            .output()
            .ok()
            .filter(|it| it.status.success())?;
        let printed = String::from_utf8(output.stderr).ok().filter(|it| !it.contains("error:"))?;
        let jobs =
            printed.lines().filter(|line| line.starts_with(" \"")).map(Job::parse).collect::<Option<_>>()?;
        Some((printed.split_inclusive('\n').filter(|line| line.contains("warning:")).collect(), jobs))
    }
}

/// A source as rewritten IR.
struct Half {
    file: std::path::PathBuf,
    printed: std::process::Output,
}

/// There is none if no loop was rewritten, or if the source has an error, which the plain job then reports.
fn first_half(job: &Job, file: &Path) -> Option<Half> {
    let simplified =
        job.simplifying(file)?.stdin(Stdio::null()).output().ok().filter(|it| it.status.success())?;
    let Ok((_, optimized)) = optimize::optimized(file) else {
        tell(format_args!("scev: warning: cannot read the IR of {}; it is compiled plainly", job.source()));
        return None;
    };
    let wants_remarks = std::env::var_os("SCEV_REMARKS").is_some_and(|it| !it.is_empty() && it != "0");
    let remarks = optimized.remarks().iter().filter(|_| wants_remarks);
    remarks.for_each(|remark| tell(optimize::line(job.source(), remark)));
    optimized.remarks().iter().find(|remark| remark.is_change())?;
    std::fs::write(file, optimized.text()).ok()?;
    Some(Half { file: file.into(), printed: simplified })
}

fn second_half(job: &Job, half: Option<Half>) -> io::Result<ExitStatus> {
    let Some(half) = half else { return job.command().status() };
    let finished = job.finishing(&half.file).output()?;
    // The back end's diagnostics point into the source only in a plain job.
    if finished.status.success() && finished.stderr.is_empty() {
        io::stderr().write_all(&half.printed.stderr)?;
        io::stdout().write_all(&half.printed.stdout)?;
        io::stdout().write_all(&finished.stdout)?;
        return Ok(finished.status);
    }
    let plain = job.command().status()?;
    if plain.success() {
        tell(format_args!(
            "scev: warning: clang objects to the optimised IR of {}; it is compiled plainly",
            job.source()
        ));
    }
    Ok(plain)
}

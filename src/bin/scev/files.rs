//! The runner that the commands on IR share: it finds the functions, and prints each one's result.
//!
//! Output is in input order, whatever the number of threads, and a slow file's is printed as it comes. At most one file per thread is in memory at a time.

use crate::json;
use crate::names::{Explained, Names};
use crate::output::{self, HEADING, bare, demangled, paint, put};
use crate::report::{Failure, Status, tell};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;
use scev::Error;
use scev::llvm::{Definition, Module};
use serde::Serialize;
use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

/// Expressions are walked recursively, to a bounded depth.
const STACK_BYTES: usize = 64 << 20;
/// The address space that one thread gets under a limit: for its stack, 64 MiB for its arena in glibc's `malloc`, and its work.
const THREAD_BYTES: u64 = 384 << 20;
/// A shorter run shows no progress bar. A longer one prints what is ready this often.
const QUIET: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Files {
    /// Textual LLVM IR: files, directories to search for *.ll, or `-` for standard input
    #[arg(value_name = "FILE", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub selection: Selection,
    /// Print one line of JSON for each function
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args, Clone)]
pub struct Selection {
    /// Only this function, by its symbol or its demangled name (repeatable)
    #[arg(long = "function", short, value_name = "NAME")]
    pub functions: Vec<String>,
    /// How many threads to use [default: one per core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

/// One function to work on.
pub struct Job<'a> {
    pub file: &'a str,
    pub definition: Definition<'a>,
    /// Whether to answer with [`Job::json`] rather than [`Job::text`].
    pub wants_json: bool,
}

/// What to print for one function.
#[derive(Default)]
pub struct Answer {
    pub text: String,
    pub status: Status,
}

impl Job<'_> {
    /// One line with `file`, `function` and the fields of `object`.
    pub fn json(&self, object: impl Serialize) -> Answer {
        Answer { text: json::of_function(self.file, self.definition.name(), object), status: Status::Done }
    }

    /// The text that `write` gives in the source's names, or else `object` with a legend of the names that it would use.
    pub fn named<T: Serialize>(
        &self,
        write: impl FnOnce(&Names<'_>) -> String,
        object: impl FnOnce() -> T,
    ) -> Answer {
        let names = Names::new(&self.definition);
        if !self.wants_json {
            return self.text(&write(&names));
        }
        self.json(Explained { object: object(), legend: names.legend_of(write) })
    }

    /// The lines of `body` under the function's name, or nothing if there are none.
    pub fn text(&self, body: &str) -> Answer {
        let mut text = String::new();
        if !body.is_empty() {
            put!(text, "{} in {}\n{body}", paint(HEADING, demangled(self.definition.name())), self.file);
        }
        Answer { text, status: Status::Done }
    }
}

/// Standard input, if it was read to see what it holds.
static PEEKED: Mutex<Option<String>> = Mutex::new(None);

/// Whether the arguments of a command that takes expressions or IR are IR.
pub fn are_ir(arguments: &[String]) -> Result<bool, Failure> {
    let is_file = |path: &Path| path.exists() || path.extension() == Some("ll".as_ref());
    if arguments != ["-"] {
        return Ok(arguments.iter().any(|argument| is_file(argument.as_ref())));
    }
    let (_, text) = read("-".as_ref())?;
    let mut starts = text.split(['\n', '\r']).flat_map(|line| line.split("*/"));
    let is_ir = text.contains('\0')
        || starts.any(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with("define "));
    *PEEKED.lock().unwrap_or_else(PoisonError::into_inner) = Some(text);
    Ok(is_ir)
}

/// A file's name for messages, and its text.
pub fn read(path: &Path) -> Result<(String, String), Failure> {
    if let Some(text) =
        PEEKED.lock().unwrap_or_else(PoisonError::into_inner).take_if(|_| path.as_os_str() == "-")
    {
        return Ok(("-".into(), text));
    }
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    // One byte more than is accepted, so that an endless input is refused too.
    let mut fill = |source: &mut dyn Read, size: u64| {
        if size <= Module::MAX_BYTES {
            bytes.reserve_exact(size as usize);
            source.take(Module::MAX_BYTES + 1).read_to_end(&mut bytes)?;
        }
        match size.max(bytes.len() as u64) > Module::MAX_BYTES {
            true => Err(io::Error::other(format!("it is past the limit of {} bytes", Module::MAX_BYTES))),
            false => Ok(()),
        }
    };
    let result = match name.as_str() {
        "-" => fill(&mut io::stdin().lock(), 0),
        _ => std::fs::File::open(path).and_then(|mut file| fill(&mut file, size(path))),
    };
    result.map_err(|error| Failure::new(format_args!("cannot read {name}: {error}")))?;
    Ok((name, scev::llvm::decode(bytes)))
}

/// Whether `wanted` names the function: by its symbol, or demangled, with or without C++'s parameters.
pub fn is_named(definition: &Definition<'_>, wanted: &str) -> bool {
    bare(definition.name()) == bare(wanted)
        || demangled(definition.name())
            .strip_prefix(wanted)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
}

/// The files that a path stands for.
fn expand(path: &Path) -> Vec<Result<PathBuf, Failure>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
    let mut found: Vec<_> = entries
        .map(|entry| entry.map(walkdir::DirEntry::into_path).map_err(Failure::new))
        .filter(|path| {
            path.as_ref().map_or(true, |path| path.extension() == Some("ll".as_ref()) && !path.is_dir())
        })
        .collect();
    if found.is_empty() {
        found.push(Err(Failure::new(format_args!("there is no *.ll file in {}", path.display()))));
    }
    found
}

/// The results for one file's functions, on their way from the threads to the output.
struct Results<T> {
    /// By the function's place in the file.
    waiting: BTreeMap<usize, Result<T, Failure>>,
    taken: usize,
}

impl<T> Results<T> {
    /// Those that no earlier function holds up.
    fn take_ready(shared: &Mutex<Results<T>>) -> Vec<Result<T, Failure>> {
        let results = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        let mut ready = Vec::new();
        while let Some(answer) = results.waiting.remove(&results.taken) {
            ready.push(answer);
            results.taken += 1;
        }
        ready
    }
}

/// The smaller of `ulimit -v` and `ulimit -d`. Both count a thread's whole stack, used or not.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

/// So many threads, or one per core for 0. It has fewer if they would leave no address space for the work.
pub fn pool(mut threads: usize) -> Result<rayon::ThreadPool, Failure> {
    if threads == 0 {
        threads = std::thread::available_parallelism().map_or(1, usize::from);
    }
    if let Some(bytes) = address_space() {
        threads = threads.min((bytes / THREAD_BYTES).max(1) as usize);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    pool.build().map_err(|error| Failure::new(format_args!("cannot start threads: {error}")))
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

impl Files {
    /// Prints what `work` gives for each function. After a bad file or function the others still get their results.
    pub fn run(&self, work: impl Fn(&Job<'_>) -> Result<Answer, Error> + Sync) -> Result<Status, Failure> {
        self.run_then(work, Ok)
    }

    /// Like [`Files::run`], where the last part of the work, `finish`, sees the functions one by one and in order.
    pub fn run_then<T: Send>(
        &self,
        work: impl Fn(&Job<'_>) -> Result<T, Error> + Sync,
        finish: impl FnMut(T) -> Result<Answer, Failure>,
    ) -> Result<Status, Failure> {
        self.run_prepared(|_, _| Ok(()), |job, ()| work(job), finish)
    }

    /// Like [`Files::run_then`], where `work` also gets what `prepare` makes of each file's name and text.
    pub fn run_prepared<P: Sync, T: Send>(
        &self,
        prepare: impl Fn(&str, &str) -> Result<P, Failure> + Sync,
        work: impl Fn(&Job<'_>, &P) -> Result<T, Error> + Sync,
        mut finish: impl FnMut(T) -> Result<Answer, Failure>,
    ) -> Result<Status, Failure> {
        let pool = pool(self.selection.jobs.map_or(0, usize::from))?;
        let jobs = pool.current_num_threads();
        let paths: Vec<_> = self.paths.iter().flat_map(|path| expand(path)).collect();
        let bar = ProgressBar::hidden();
        bar.set_length(paths.iter().flatten().map(|path| size(path)).sum());
        bar.set_style(
            ProgressStyle::with_template("{wide_bar} {percent}% in {elapsed}, {eta} left")
                .map_err(Failure::new)?,
        );
        let (mut paths, mut running) = (paths.into_iter(), VecDeque::new());
        let (mut status, mut missing, mut is_empty) = (Status::Done, self.selection.functions.clone(), true);
        let printed = pool.in_place_scope_fifo(|scope| {
            loop {
                for path in paths.by_ref().take(jobs - running.len()) {
                    let ((sender, receiver), prepare, work, bar) = (mpsc::channel(), &prepare, &work, &bar);
                    let results = Arc::new(Mutex::new(Results { waiting: BTreeMap::new(), taken: 0 }));
                    running.push_back((receiver, Arc::clone(&results)));
                    scope.spawn_fifo(move |_| {
                        _ = sender.send(path.and_then(|path| self.file(&path, bar, prepare, work, &results)))
                    });
                }
                let Some((receiver, results)) = running.pop_front() else { return Ok(()) };
                let mut is_done = false;
                while !is_done {
                    if bar.is_hidden() && bar.elapsed() > QUIET {
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    let ending = receiver.recv_timeout(QUIET);
                    is_done = ending.is_ok();
                    let mut ready = Results::take_ready(&results);
                    match ending {
                        Ok(Ok(found)) => missing.retain(|name| !found.contains(name)),
                        Ok(Err(failure)) => ready.push(Err(failure)),
                        Err(mpsc::RecvTimeoutError::Timeout) => bar.tick(),
                        // The worker panicked, and the scope passes that on.
                        Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
                    }
                    is_empty &= ready.is_empty();
                    let answers = ready.into_iter().map(|answer| answer.and_then(&mut finish));
                    status = status.max(bar.suspend(|| print(answers))?);
                }
            }
        });
        bar.finish_and_clear();
        match (printed, missing.first()) {
            (Ok(()), None) if is_empty => {
                tell(
                    "note: the input defines no function; rustc needs `-C link-dead-code` to emit small ones",
                );
                Ok(status)
            }
            (Err(Failure::ClosedPipe), _) | (Ok(()), None) => Ok(status),
            (Err(failure), _) => Err(failure),
            (Ok(()), Some(name)) => Err(Failure::new(format_args!("no function named `{name}` is defined"))),
        }
    }

    /// Works on one file, and returns which of the names given with `--function` it has.
    fn file<P: Sync, T: Send>(
        &self,
        path: &Path,
        bar: &ProgressBar,
        prepare: &impl Fn(&str, &str) -> Result<P, Failure>,
        work: &(impl Fn(&Job<'_>, &P) -> Result<T, Error> + Sync),
        results: &Mutex<Results<T>>,
    ) -> Result<Vec<String>, Failure> {
        let (file, text) = read(path)?;
        let located = |error: Error| Failure::in_text(&file, &text, &error);
        let module = Module::parse(&text).map_err(located)?;
        let prepared = prepare(&file, &text)?;
        let wanted = &self.selection.functions;
        let is_wanted = |definition: &Definition<'_>| wanted.iter().any(|name| is_named(definition, name));
        let chosen: Vec<_> = module.functions().filter(|each| wanted.is_empty() || is_wanted(each)).collect();
        let found =
            wanted.iter().filter(|name| chosen.iter().any(|each| is_named(each, name))).cloned().collect();
        let share = size(path) / chosen.len().max(1) as u64;
        chosen.into_par_iter().with_max_len(8).enumerate().for_each(|(place, definition)| {
            let answer =
                work(&Job { file: &file, definition, wants_json: self.json }, &prepared).map_err(located);
            bar.inc(share);
            results.lock().unwrap_or_else(PoisonError::into_inner).waiting.insert(place, answer);
        });
        Ok(found)
    }
}

fn print(answers: impl Iterator<Item = Result<Answer, Failure>>) -> Result<Status, Failure> {
    let (mut status, mut pending) = (Status::Done, String::new());
    for answer in answers {
        if answer.is_err() || pending.len() > 1 << 16 {
            output::print(&std::mem::take(&mut pending))?;
        }
        status = status.max(answer.map_or_else(Failure::report, |answer| {
            pending += &answer.text;
            answer.status
        }));
    }
    output::print(&pending).map(|()| status)
}

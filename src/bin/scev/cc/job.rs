//! One command of clang's driver, and whether it can be run in two halves.

use super::reason::Reason;
use super::supervisor::{Printed, Supervisor};
use std::ffi::{OsStr, OsString};
use std::process::Command;

/// The options of `clang -cc1` whose value is the next word, where that value is read or could pass for an option.
#[rustfmt::skip]
const WITH_VALUE: [&str; 27] = [
    "-o", "-x", "-D", "-U", "-I", "-F", "-MT", "-include", "-include-pch", "-imacros", "-isystem", "-iquote", "-idirafter",
    "-isysroot", "-main-file-name", "-target-feature", "-mllvm", "-dependency-file", "-dependency-dot",
    "-header-include-file", "-module-dependency-dir", "-stack-usage-file", "-split-dwarf-file", "-split-dwarf-output",
    "-dumpdir", "-record-command-line", "-dwarf-debug-flags",
];

/// Makes a reason of the option that gives it.
type Objection = fn(String) -> Reason;

/// A job with one of these is left whole, although its halves might agree: the rewrite itself would defeat the option,
/// or the option would speak of the halves. Options that are only lost between the halves are found by `rehearsal`.
#[rustfmt::skip]
const WHOLE: [(Objection, &[&str]); 5] = [
    (Reason::Instrumented, &[
        "-fsanitize=*", "-fsanitize-coverage*", "-fexperimental-sanitize*", "-fprofile-instrument=*", "-fprofile-arcs",
        "-ftest-coverage", "-coverage-notes-file*", "-coverage-data-file*", "-fxray-instrument", "-finstrument-*", "-pg",
        "-fmemory-profile", "-fmemory-profile=*", "-fpseudo-probe*",
    ]),
    (Reason::Profiled, &["-fprofile-instrument-use*", "-fprofile-sample-use*", "-fmemory-profile-use*"]),
    (Reason::KeepsIr, &["-flto", "-flto=*", "-ffat-lto-objects", "-fthinlto*", "-fembed-*", "-fcuda*", "-fmodule-output*"]),
    (Reason::OwnPipeline, &["-fpass-plugin*", "-load", "-disable-llvm-passes", "-disable-llvm-optzns"]),
    (Reason::Reports, &[
        "-v", "-Rpass*", "-opt-record*", "-ftime-report*", "-ftime-trace*", "-stats-file*", "-serialize-diagnostic*",
        "-diagnostic-log-file",
    ]),
];

/// Whether `word` is `pattern`, in which a last `*` stands for anything.
pub fn matches(pattern: &str, word: &OsStr) -> bool {
    match pattern.strip_suffix('*') {
        Some(prefix) => word.as_encoded_bytes().starts_with(prefix.as_bytes()),
        None => word == pattern,
    }
}

/// An option with its value, or any other word.
#[derive(Clone)]
struct Argument {
    word: OsString,
    value: Option<OsString>,
}

/// A job of `clang -cc1` ends with `-x`, the language and the source.
#[derive(Clone)]
pub struct Job {
    program: OsString,
    options: Vec<Argument>,
    last: OsString,
}

impl Job {
    /// There is none without a program and an argument.
    pub fn new(mut words: Vec<OsString>) -> Option<Job> {
        let last = words.pop()?;
        let mut words = words.into_iter();
        let program = words.next()?;
        let mut options = Vec::new();
        while let Some(word) = words.next() {
            let value = if WITH_VALUE.iter().any(|option| word == *option) { words.next() } else { None };
            options.push(Argument { word, value });
        }
        Some(Job { program, options, last })
    }

    pub fn is_compile(&self) -> bool {
        self.options.first().is_some_and(|option| option.word == "-cc1")
    }

    pub fn source(&self) -> &OsStr {
        &self.last
    }

    /// Of several values, the last counts.
    pub fn value(&self, option: &str) -> Option<&OsStr> {
        self.options.iter().rfind(|it| it.word == option)?.value.as_deref()
    }

    /// The last option that matches one of `patterns`.
    pub fn find(&self, patterns: &[&str]) -> Option<&OsStr> {
        let mut words = self.options.iter().map(|option| option.word.as_os_str());
        words.rfind(|word| patterns.iter().any(|pattern| matches(pattern, word)))
    }

    /// Whether this job of `clang -cc1` makes fast code from C or C++, and can start before the `earlier` ones have run.
    pub fn may_split(&self, earlier: &[Job]) -> Result<(), Reason> {
        let language = self.value("-x").and_then(OsStr::to_str);
        if !matches!(language, Some("c" | "c++" | "cpp-output" | "c++-cpp-output")) {
            return Err(Reason::OtherLanguage);
        }
        for (objection, patterns) in WHOLE {
            if let Some(option) = self.find(patterns) {
                return Err(objection(option.display().to_string()));
            }
        }
        let action = self.find(&["-emit-*", "-S", "-E", "-fsyntax-only", "-ast-*"]).and_then(OsStr::to_str);
        if !matches!(action, Some("-emit-obj" | "-S")) {
            return Err(Reason::NoMachineCode);
        }
        if !matches!(self.find(&["-O*"]).and_then(OsStr::to_str), Some("-O2" | "-O3" | "-O4" | "-Ofast")) {
            return Err(Reason::NotOptimized);
        }
        if earlier.iter().filter_map(|job| job.value("-o")).any(|file| self.reads(file)) {
            return Err(Reason::NeedsEarlierJob);
        }
        Ok(())
    }

    fn reads(&self, file: &OsStr) -> bool {
        let names_it = |option: &Argument| option.value.as_ref().unwrap_or(&option.word) == file;
        self.last == file || self.options.iter().any(|option| option.word != "-o" && names_it(option))
    }

    /// Drops the options that match one of `patterns`, with their values.
    pub fn without(mut self, patterns: &[&str]) -> Job {
        self.options.retain(|option| !patterns.iter().any(|pattern| matches(pattern, &option.word)));
        self
    }

    pub fn with(mut self, flags: &[&str]) -> Job {
        self.options.extend(flags.iter().map(|flag| Argument { word: flag.into(), value: None }));
        self
    }

    /// Gives `option` this value, in place of any that it had.
    pub fn with_value(self, option: &str, value: impl Into<OsString>) -> Job {
        let mut job = self.without(&[option]);
        job.options.push(Argument { word: option.into(), value: Some(value.into()) });
        job
    }

    pub fn with_source(self, source: impl Into<OsString>) -> Job {
        Job { last: source.into(), ..self }
    }

    /// What the job printed, if it succeeded.
    pub fn run(&self, supervisor: &Supervisor) -> Result<Option<Printed>, Reason> {
        let mut command = Command::new(&self.program);
        for option in &self.options {
            command.arg(&option.word).args(&option.value);
        }
        command.arg(&self.last);
        let (status, printed) = supervisor
            .run(command)
            .map_err(|error| Reason::CannotRun(self.program.display().to_string(), error))?;
        // The driver compiles in its own process, and outlives any other tool.
        if self.is_compile() {
            supervisor.die_if_killed(status);
        }
        Ok(status.success().then_some(printed))
    }
}

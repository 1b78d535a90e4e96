//! One command of clang's driver, and whether it can be run in two halves.

use super::reason::Reason;
use crate::launcher::{Printed, Supervisor};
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
pub type Objection = fn(String) -> Reason;

/// A job with one of these is left whole, although its halves might agree: the rewrite itself would defeat the option,
/// or the option would speak of the halves. Options that are only lost between the halves are found by `rehearsal`.
#[rustfmt::skip]
pub const WHOLE: [(Objection, &[&str]); 5] = [
    (Reason::Instrumented, &[
        "-fsanitize-coverage*", "-fexperimental-sanitize*", "-fprofile-instrument=*", "-fprofile-arcs",
        "-ftest-coverage", "-coverage-notes-file*", "-coverage-data-file*", "-fxray-instrument", "-finstrument-*", "-pg",
        "-fmemory-profile", "-fmemory-profile=*", "-fpseudo-probe*",
    ]),
    (Reason::Profiled, &["-fprofile-instrument-use*", "-fprofile-sample-use*", "-fmemory-profile-use*"]),
    (Reason::KeepsIr, &[
        "-ffat-lto-objects", "-funified-lto", "-fthinlto*", "-fthin-link-bitcode*", "-fembed-*", "-fcuda*", "-fmodule-output*",
    ]),
    (Reason::OwnPipeline, &["-fpass-plugin*", "-load", "-disable-llvm-passes", "-disable-llvm-optzns"]),
    (Reason::Reports, &[
        "-v", "-Rpass*", "-opt-record*", "-ftime-report*", "-ftime-trace*", "-stats-file*", "-serialize-diagnostic*",
        "-diagnostic-log-file",
    ]),
];

/// The sanitizers whose checks are plain branches by the end of the first half, as the driver lists them. Clang's front end
/// writes them all but `local-bounds`, which is among the passes that simplify.
#[rustfmt::skip]
const CHECKS: [&str; 25] = [
    "alignment", "array-bounds", "bool", "builtin", "enum", "float-cast-overflow", "float-divide-by-zero", "function",
    "implicit-*", "integer-divide-by-zero", "local-bounds", "nonnull-attribute", "null", "nullability-*", "objc-cast",
    "object-size", "pointer-overflow", "return", "returns-nonnull-attribute", "shift-*", "signed-integer-overflow",
    "unreachable", "unsigned-*", "vla-bound", "vptr",
];

/// The levels of optimisation at which clang vectorises, and spends size on speed.
pub const FOR_SPEED: [&str; 4] = ["-O2", "-O3", "-O4", "-Ofast"];

pub fn is_check(sanitizer: &str) -> bool {
    CHECKS.iter().any(|pattern| matches(pattern, sanitizer.as_ref()))
}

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

    pub fn program(&self) -> &OsStr {
        &self.program
    }

    /// All but the program and the source.
    pub fn words(&self) -> impl Iterator<Item = &OsString> {
        self.options.iter().flat_map(|option| std::iter::once(&option.word).chain(&option.value))
    }

    /// Whether it writes bitcode, for the linker to finish.
    pub fn is_for_lto(&self) -> bool {
        self.find(&["-flto", "-flto=*"]).is_some()
    }

    pub fn sanitizers(&self) -> impl Iterator<Item = &str> {
        let lists =
            self.options.iter().filter_map(|option| option.word.to_str()?.strip_prefix("-fsanitize="));
        lists.flat_map(|list| list.split(','))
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
        if let Some(name) = self.sanitizers().find(|name| !is_check(name)) {
            return Err(Reason::Sanitized(name.into()));
        }
        let action = self.find(&["-emit-*", "-S", "-E", "-fsyntax-only", "-ast-*"]).and_then(OsStr::to_str);
        let builds: &[&str] = if self.is_for_lto() { &["-emit-llvm-bc"] } else { &["-emit-obj", "-S"] };
        if !action.is_some_and(|action| builds.contains(&action)) {
            return Err(Reason::NoMachineCode);
        }
        if !self.find(&["-O*"]).and_then(OsStr::to_str).is_some_and(|level| FOR_SPEED.contains(&level)) {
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
        command.args(self.words()).arg(&self.last);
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

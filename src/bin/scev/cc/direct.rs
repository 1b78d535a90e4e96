//! The usual command of a build, in one process fewer: clang's driver runs the first half itself, and logs its job.
//!
//! Starting clang only to ask for its jobs costs a third of what a small file does. The command line gives a guess that
//! there is one job, which can be split. Nothing rests on the guess: the logged job is judged as any other is, and if it
//! is not as expected the driver is asked after all.

use super::driver;
use super::halves::Half;
use super::job::{self, Job, matches};
use crate::launcher::Supervisor;
use bstr::ByteSlice;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// What turns the job into the first half.
const ADDED: [&str; 2] = ["-emit-llvm", "-flto=thin"];

/// With these the job is of another kind, or has the output's name in it, or the command line does not show all.
#[rustfmt::skip]
const UNUSUAL: [&str; 27] = [
    "@*", "-X*", "-Wp,*", "--write-*", "--config*", "-E", "-S", "-M", "-MM", "-emit-*", "-fsyntax-only", "-flto*", "-fprofile*",
    "--coverage", "-fplugin*", "-fsave-*", "--serialize-*", "-gsplit-dwarf*", "-gcodeview", "-fstack-usage", "-frecord-*",
    "-grecord-*", "-fno-integrated-*", "-no-integrated-*", "-arch", "-fopenmp-targets*", "--offload*",
];

/// The first half's file has a name that no other word of a job should have.
const STEM: &str = "scev-first-half";

const SOURCES: [&str; 7] = ["c", "cc", "cpp", "cxx", "C", "i", "ii"];

/// Where the output's name is, if the command looks like one that can be split.
fn guess(command: &[OsString]) -> Option<usize> {
    let has =
        |patterns: &[&str]| command.iter().any(|word| patterns.iter().any(|pattern| matches(pattern, word)));
    let is_source = |word: &&OsString| {
        Path::new(word).extension().is_some_and(|it| SOURCES.iter().any(|known| it == *known))
    };
    let level = command.iter().rfind(|word| matches("-O*", word))?.to_str()?;
    let lists = command.iter().filter_map(|word| word.to_str()?.strip_prefix("-fsanitize="));
    let is_simple_check = |name: &str| {
        matches!(name, "bounds" | "integer" | "shift") || job::is_check(name) && name != "object-size"
    };
    // The list of dependencies must not be written for the wrong target, even for a moment.
    let names_dependencies = !has(&["-MD", "-MMD"]) || has(&["-MF*"]) && has(&["-MT*", "-MQ*"]);
    let is_usual = has(&["-c"])
        && job::FOR_SPEED.contains(&level)
        && command.iter().filter(is_source).count() == 1
        && !has(&UNUSUAL)
        && !job::WHOLE.iter().any(|(_, patterns)| has(patterns))
        && lists.flat_map(|list| list.split(',')).all(is_simple_check)
        && names_dependencies;
    let output = command.iter().rposition(|word| word == "-o")? + 1;
    (is_usual && command.get(output)? != "-").then_some(output)
}

/// The command's one job and its first half, whose diagnostics start with the driver's.
pub fn simplify(supervisor: &Supervisor, command: &[OsString]) -> Option<(Job, Half)> {
    let output = guess(command)?;
    let file = supervisor.scratch().join(STEM).with_extension("ll");
    let log = supervisor.scratch().join("jobs");
    let mut first = Command::new(&command[0]);
    first.args(driver::colour()).args(ADDED.iter().flat_map(|option| ["-Xclang", option]));
    first.args(&command[1..output]).arg(&file).args(&command[output + 1..]);
    first.env("CC_PRINT_OPTIONS", "1").env("CC_PRINT_OPTIONS_FILE", &log);
    let (status, printed) = supervisor.run(first).ok()?;
    supervisor.die_if_killed(status);
    if !status.success() {
        return None;
    }

    let [logged] = driver::read_log(&std::fs::read(log).ok()?)?.try_into().ok()?;
    let is_ours = |option: &&str| logged.words().filter(|word| word == option).count() == 1;
    if !logged.is_compile() || logged.value("-o")? != file || !ADDED.iter().all(is_ours) {
        return None;
    }
    let job = logged.without(&ADDED).with_value("-o", &command[output]);
    // The driver makes other names from the output's, with or without its folder and its extension.
    if job.words().any(|word| word.as_encoded_bytes().contains_str(STEM)) || job.may_split(&[]).is_err() {
        return None;
    }
    let half = Half::new(supervisor, &job, file, printed).ok()?;
    Some((job, half))
}

//! Finds out whether a job's options survive being run in two halves.
//!
//! Given IR, clang ignores the options of the source language, though its back end reads some of them: the models of
//! exceptions and of threads, for two. Other options act once in each half, or record the job's own command. Which ones
//! they are depends on the version and the target, so no list of them would stay whole. Instead `probe.c` is compiled
//! with the job's options both whole and in halves, and the files that come out must be the same, byte for byte.
//!
//! That takes three runs of clang, so a success is remembered, as an empty file that is named for the compiler and the options.

use super::halves::{Finished, Half};
use super::job::{Job, matches};
use super::reason::Reason;
use crate::launcher::{Key, Supervisor};
use std::path::{Path, PathBuf};
use std::{fs, io};

const PROBE: &str = include_str!("probe.c");

/// The options that name what the back end writes.
const OUTPUTS: [&str; 3] = ["-o", "-split-dwarf-output", "-stack-usage-file"];

/// These bring in the user's own text, or tell what a source included.
#[rustfmt::skip]
const ABOUT_THE_SOURCE: [&str; 12] = [
    "-D", "-include", "-include-pch", "-imacros", "-pch-through-*", "-building-pch-with-obj", "-fmodule-file=*",
    "-dependency-file", "-dependency-dot", "-header-include-file", "-module-dependency-dir", "-verify*",
];

/// These differ from one file of a build to the next, and only give names.
#[rustfmt::skip]
const NAMES: [&str; 9] = [
    "-main-file-name", "-MT", "-I", "-dumpdir", "-split-dwarf-file", "-record-command-line", "-dwarf-debug-flags",
    "-fdebug-compilation-dir=*", "-fcoverage-compilation-dir=*",
];

pub fn rehearse(supervisor: &Supervisor, job: &Job) -> Result<(), Reason> {
    // The back end runs in the linker, which gets no option but those in the IR.
    if job.is_for_lto() {
        return Ok(());
    }
    // Checks are in the IR from the start, and a second round of optimisation may rearrange the probe's.
    let job = job.clone().without(&ABOUT_THE_SOURCE).without(&["-fsanitize=*", "-ftrapv*"]);
    let record = record(&job);
    if record.as_ref().is_ok_and(|file| file.exists()) {
        return Ok(());
    }
    compare(supervisor, &job)?;
    // Without a record the next command rehearses again.
    _ = record.and_then(|file| {
        fs::create_dir_all(file.parent().unwrap_or(&file))?;
        fs::write(file, "")
    });
    Ok(())
}

/// The file that says that a job like this one has passed.
fn record(job: &Job) -> io::Result<PathBuf> {
    let mut key = Key::new()?.with_program(Path::new(job.program()))?;
    for option in NAMES.into_iter().chain(OUTPUTS) {
        key = key.with([u8::from(job.find(&[option]).is_some())]);
    }
    for word in job.clone().without(&NAMES).without(&OUTPUTS).words() {
        key = key.with(word.as_encoded_bytes());
    }
    Ok(crate::launcher::cache_folder()?.join("rehearsed").join(key.name()))
}

fn compare(supervisor: &Supervisor, job: &Job) -> Result<(), Reason> {
    let source = supervisor.scratch().join("probe.c");
    supervisor.write(&source, PROBE.as_bytes()).map_err(Reason::NoScratch)?;
    // The probe needs preprocessing, even if the job's source has had it.
    let is_cxx = job.value("-x").is_some_and(|language| matches("c++*", language));
    let language = if is_cxx { "c++" } else { "c" };
    let mut probe = job.clone().with_value("-x", language).with_source(source);
    // The time in a COFF header, and the names of blocks in comments, may differ.
    probe = probe.without(&["-mincremental-linker-compatible"]).with(&["-w", "-fno-verbose-asm"]);
    // So may the ranges over which a variable has a location, which clang tracks in another way for ThinLTO.
    if job.find(&["-debug-info-kind=*"]).is_some() {
        probe = probe.with(&["-debug-info-kind=line-tables-only"]);
    }
    let mut outputs = Vec::new();
    for option in OUTPUTS {
        if job.value(option).is_some() {
            let file = supervisor.scratch().join(format!("probe{option}"));
            probe = probe.with_value(option, &file);
            outputs.push(file);
        }
    }

    probe.run(supervisor)?.ok_or(Reason::ProbeFails)?;
    let whole = take(&outputs);
    let half = Half::simplify(supervisor, &probe, "probe.ll").map_err(|_| Reason::HalvesDiffer)?;
    let is_finished = matches!(half.finish(supervisor, &probe)?, Finished::Quietly(_));
    let in_halves = take(&outputs);
    if is_finished && in_halves == whole { Ok(()) } else { Err(Reason::HalvesDiffer) }
}

/// Reads and removes each file that is there.
fn take(files: &[PathBuf]) -> Vec<Option<Vec<u8>>> {
    let mut contents = Vec::new();
    for file in files {
        contents.push(fs::read(file).ok());
        _ = fs::remove_file(file);
    }
    contents
}

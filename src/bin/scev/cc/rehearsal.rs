//! Finds out whether a job's options survive being run in two halves.
//!
//! Given IR, clang ignores the options of the source language, though its back end reads some of them: the models of
//! exceptions and of threads, for two. Other options act once in each half, or record the job's own command. Which ones
//! they are depends on the version and the target, so no list of them would stay whole. Instead `probe.c` is compiled
//! with the job's options both whole and in halves, and the files that come out must be the same, byte for byte.

use super::halves::{Finished, Half};
use super::job::{Job, matches};
use super::reason::Reason;
use super::supervisor::Supervisor;
use std::path::PathBuf;

const PROBE: &str = include_str!("probe.c");

/// The options that name what the back end writes.
const OUTPUTS: [&str; 3] = ["-o", "-split-dwarf-output", "-stack-usage-file"];

/// These bring in the user's own text, or tell what a source included.
#[rustfmt::skip]
const ABOUT_THE_SOURCE: [&str; 12] = [
    "-D", "-include", "-include-pch", "-imacros", "-pch-through-*", "-building-pch-with-obj", "-fmodule-file=*",
    "-dependency-file", "-dependency-dot", "-header-include-file", "-module-dependency-dir", "-verify*",
];

pub fn rehearse(supervisor: &Supervisor, job: &Job) -> Result<(), Reason> {
    let source = supervisor.scratch().join("probe.c");
    supervisor.write(&source, PROBE.as_bytes()).map_err(Reason::NoScratch)?;
    // The probe needs preprocessing, even if the job's source has had it.
    let is_cxx = job.value("-x").is_some_and(|language| matches("c++*", language));
    let language = if is_cxx { "c++" } else { "c" };
    let mut probe = job.clone().without(&ABOUT_THE_SOURCE).with_value("-x", language).with_source(source);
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
        contents.push(std::fs::read(file).ok());
        _ = std::fs::remove_file(file);
    }
    contents
}

//! `scev advise`: which line of the source to change.

mod cargo;
mod checks;
mod clang;
mod counters;
mod cpp;
mod finding;
mod inputs;
mod reload;
mod rust;
mod rustc;
mod scope;
mod source;
mod study;
mod syntax;

pub use rustc::stand_in;

use crate::report::{Failure, Status, tell};
use crate::{files, json, output};
use indicatif::{ProgressBar, ProgressStyle};
use inputs::{Inputs, Unit};
use rayon::prelude::*;
use scev::llvm::Module;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;
use study::{Found, Planned, Sources, Typings};

const EXAMPLES: &str = "\
Examples:
  scev advise examples/plans.c
  scev advise blur.cpp -- -std=c++20 -Iinclude
  scev advise build/compile_commands.json --format sarif > advice.sarif
  scev advise my-crate -- --features simd";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

/// Tell which lines of C, C++ or Rust keep their loops slow, and what to write instead
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Advise {
    /// Source files, a compile_commands.json, a Cargo package, IR with debug info, or a folder with those
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Print one line of JSON for each finding
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The compiler for C and C++ [default: that of the compile command if it is a clang, or else `clang`]
    #[arg(long, value_name = "PROGRAM")]
    clang: Option<PathBuf>,
    /// How many files to work on at once [default: one per core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// For clang, rustc or cargo
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<OsString>,
}

impl Advise {
    pub fn run(self) -> Result<Status, Failure> {
        let scratch = tempfile::tempdir()
            .map_err(|error| Failure::new(format_args!("cannot make a temporary folder: {error}")))?;
        let mut inputs = Inputs {
            scratch: scratch.path(),
            clang: self.clang.as_deref(),
            flags: &self.flags,
            units: Vec::new(),
        };
        self.paths.iter().for_each(|path| inputs.add(path));
        let style =
            ProgressStyle::with_template("{wide_bar} {pos} of {len}, {elapsed}").map_err(Failure::new)?;
        let bar = ProgressBar::new(inputs.units.len() as u64).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(500));
        let results: Vec<(Found, Vec<Failure>)> =
            files::pool(self.jobs.map_or(0, usize::from))?.install(|| {
                let each = inputs.units.into_par_iter().with_max_len(1).map(|unit| unit.and_then(study));
                each.map(|it| it.unwrap_or_else(|failure| (Found::default(), vec![failure])))
                    .inspect(|_| bar.inc(1))
                    .collect()
            });
        bar.finish_and_clear();

        let mut status = Status::Done;
        let mut findings = Vec::new();
        let mut loops: BTreeMap<(String, usize), Typings> = BTreeMap::new();
        for (found, failures) in results {
            status = failures.into_iter().map(Failure::report).fold(status, Status::max);
            findings.extend(found.findings);
            for (place, typings) in found.loops {
                loops.entry(place).or_default().extend(typings);
            }
        }
        for finding in &mut findings {
            if loops.get(&(finding.file.clone(), finding.extent.start)).is_some_and(study::has_two_meanings) {
                finding
                    .withdraw_edit("this text is compiled with several types, and one edit may not suit all");
            }
        }
        // A loop ends before those around it. Of its copies, one with an edit is kept: no edit rests on its copy's IR.
        findings.sort_by_key(|it| {
            (it.file.clone(), it.extent.end, Reverse(it.extent.start), it.kind, it.edit.is_none())
        });
        findings.dedup_by(|later, first| {
            (&later.file, &later.extent, later.kind) == (&first.file, &first.extent, first.kind)
        });
        output::print(&match if self.json { Format::Json } else { self.format } {
            Format::Json => findings.iter().map(|it| json::line(&it.json())).collect(),
            Format::Sarif => json::line(&finding::sarif(&findings)),
            Format::Text => finding::text(&findings),
        })?;
        if !self.json && self.format == Format::Text {
            let advised: BTreeSet<(String, usize)> =
                findings.iter().map(|it| (it.file.clone(), it.extent.start)).collect();
            tell(format_args!(
                "loops with advice: {}; with nothing to gain: {}",
                advised.len(),
                loops.keys().filter(|it| !advised.contains(it)).count()
            ));
        }
        Ok(status)
    }
}

fn study(mut unit: Unit) -> Result<(Found, Vec<Failure>), Failure> {
    let text = unit.compile()?;
    let located = |error| Failure::in_text(&unit.name, &text, &error);
    let module = Module::parse(&text).map_err(located)?;
    let language = text.split_once("!DICompileUnit(").map(|it| it.1.lines().next().unwrap_or_default());
    if language.is_none() && module.functions().any(|it| it.may_have_loop()) {
        return Err(Failure::new(format_args!("{} has no debug info; compile it with -g", unit.name)));
    }
    let is_c = language.is_some_and(|it| !it.contains("_C_plus_plus"));
    let mut sources = Sources::new(cpp::Macros::read(&text));
    let mut found = Found::default();
    let definitions: Vec<_> = module.functions().filter(|it| it.may_have_loop()).collect();
    for planned in definitions.par_iter().with_max_len(1).map(Planned::new).collect::<Vec<_>>() {
        match planned {
            Ok(planned) => planned.iter().for_each(|it| sources.study(it, is_c, &mut found)),
            Err(error) => sources.failures.push(located(error)),
        }
    }
    Ok((found, sources.failures))
}

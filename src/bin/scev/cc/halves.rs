//! A job of `clang -cc1` in two steps, with textual IR between them.

use super::job::Job;
use super::reason::Reason;
use crate::launcher::{Printed, Supervisor};
use bstr::ByteSlice;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// `-fno-unroll-loops` would mark each loop, and so act on the second half too.
const NO_PARTIAL_UNROLLING: [&str; 4] =
    ["-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false"];

/// A source as IR, from before vectorising and unrolling.
pub struct Half {
    file: PathBuf,
    /// The front end's diagnostics, and whatever else it printed.
    printed: Printed,
}

pub enum Finished {
    /// With nothing to add to what the first half printed, but the output itself if that goes to standard output.
    Quietly(Printed),
    WithWarnings,
    Not,
}

impl Half {
    /// Runs the front end and the passes that simplify, which are ThinLTO's first step, into the scratch file `name`.
    pub fn simplify(supervisor: &Supervisor, job: &Job, name: &str) -> Result<Half, Reason> {
        let file = supervisor.scratch().join(name);
        let mut first = job.clone().without(&["-emit-obj", "-S", "-emit-llvm-bc", "-flto", "-flto=*"]);
        first = first.with(&["-emit-llvm"]).with_value("-o", &file);
        let lto = job.find(&["-flto", "-flto=*"]);
        let is_thin = lto.is_some_and(|mode| mode == "-flto=thin");
        if !is_thin && job.sanitizers().any(|name| name == "object-size") {
            // Only the later passes settle `llvm.objectsize`. Until then each access has a check that no guard can decide.
            first = first.without(&["-vectorize-loops", "-vectorize-slp"]).with(&NO_PARTIAL_UNROLLING);
        } else if lto.is_some() && !is_thin {
            // Full LTO marks every module so, and the second half would keep the first one's mark.
            first = first.with(&["-flto=thin", "-fsplit-lto-unit"]);
        } else {
            first = first.with(&["-flto=thin"]);
        }
        let printed = first.run(supervisor)?.ok_or(Reason::JobFails)?;
        Half::new(supervisor, job, file, printed)
    }

    /// From what the first half has written and printed.
    pub fn new(supervisor: &Supervisor, job: &Job, file: PathBuf, printed: Printed) -> Result<Half, Reason> {
        // Clang names the source in a comment, which a carriage return would end too soon. Elsewhere it escapes one.
        if job.source().as_encoded_bytes().contains(&b'\r') {
            let text = std::fs::read(&file).map_err(Reason::NoScratch)?;
            supervisor.write(&file, &text.replace("\r", " ")).map_err(Reason::NoScratch)?;
        }
        Ok(Half { file, printed })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Puts `text` in place of the IR. The lines of ThinLTO's summary are of no use, and clang cannot read all of them back.
    pub fn rewrite(&self, supervisor: &Supervisor, text: &str) -> Result<(), Reason> {
        let module: String = text.split_inclusive('\n').filter(|line| !line.starts_with('^')).collect();
        supervisor.write(&self.file, module.as_bytes()).map_err(Reason::NoScratch)
    }

    /// Takes the IR to the job's own output.
    pub fn finish(&self, supervisor: &Supervisor, job: &Job) -> Result<Finished, Reason> {
        // Textual IR needs its names, and ours should be verified. The sanitizers' checks are there already.
        let second = job.clone().without(&["-discard-value-names", "-disable-llvm-verifier", "-fsanitize=*"]);
        let Some(finished) = second.with_value("-x", "ir").with_source(&self.file).run(supervisor)? else {
            return Ok(Finished::Not);
        };
        if !self.has_said(&finished.stderr) {
            return Ok(Finished::WithWarnings);
        }
        self.name_source_in_stack_usage(supervisor, job)?;
        let mut printed = self.printed.clone();
        printed.stdout.extend(finished.stdout);
        Ok(Finished::Quietly(printed))
    }

    /// Whether the first half gave these diagnostics too, as it does those about the options themselves.
    fn has_said(&self, diagnostics: &[u8]) -> bool {
        let said: HashSet<&[u8]> = self.printed.stderr.lines().collect();
        diagnostics.lines().all(|line| said.contains(line) || line.ends_with(b" generated."))
    }

    /// Without debug info, `-fstack-usage` places a function in the file that the back end read.
    fn name_source_in_stack_usage(&self, supervisor: &Supervisor, job: &Job) -> Result<(), Reason> {
        let Some(report) = job.value("-stack-usage-file") else { return Ok(()) };
        // A module with no function has no report.
        let Ok(text) = std::fs::read(report) else { return Ok(()) };
        let text = text.replace(self.file.as_os_str().as_encoded_bytes(), job.source().as_encoded_bytes());
        supervisor.write(Path::new(report), &text).map_err(Reason::NoScratch)
    }
}

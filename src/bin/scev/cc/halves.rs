//! A job of `clang -cc1` in two steps, with textual IR between them.

use super::job::Job;
use super::reason::Reason;
use super::supervisor::{Printed, Supervisor};
use bstr::ByteSlice;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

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
    /// Runs the pipeline of ThinLTO's first step, into the scratch file `name`.
    pub fn simplify(supervisor: &Supervisor, job: &Job, name: &str) -> Result<Half, Reason> {
        let file = supervisor.scratch().join(name);
        let first = job
            .clone()
            .without(&["-emit-obj", "-S"])
            .with(&["-emit-llvm", "-flto=thin"])
            .with_value("-o", &file);
        let printed = first.run(supervisor)?.ok_or(Reason::JobFails)?;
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
        // Textual IR needs its names, and ours should be verified.
        let second = job.clone().without(&["-discard-value-names", "-disable-llvm-verifier"]);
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

//! `scev optimize`: rewrite a module's loops by their plans.

use crate::files;
use crate::output::{self, DOUBTFUL, GOOD, demangled, paint};
use crate::report::{Failure, Status, tell};
use rayon::prelude::*;
use scev::llvm::Module;
use scev::optimize::{Optimized, Optimizer, Remark};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  scev optimize examples/plans.ll -o fast.ll --remarks
  clang -O3 -flto=thin -Xclang -fno-lto-unit -S -emit-llvm -o - loops.c | scev optimize - | clang -O3 -c -x ir -o loops.o -";

/// Put a guard and a fast copy before each loop that gains by it, in textual LLVM IR
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Optimize {
    /// A module, or `-` for standard input
    file: PathBuf,
    /// Write the module here, and not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Tell standard error what was done to each loop, or what stood in the way
    #[arg(long)]
    remarks: bool,
    /// Rewrite only the first N loops
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How many threads to use [default: one per core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Optimize {
    pub fn run(self) -> Result<Status, Failure> {
        let threads = self.jobs.map_or(0, usize::from);
        let (name, optimized) = of_file(&self.file, self.limit.unwrap_or(usize::MAX), threads)?;
        optimized
            .unread()
            .iter()
            .for_each(|error| tell(format_args!("warning: {name}:{error}; the function is left as it is")));
        optimized.remarks().iter().filter(|_| self.remarks).for_each(|remark| tell(line(&name, remark)));
        match self.output.filter(|path| path.as_os_str() != "-") {
            Some(path) => write(&path, optimized.text())
                .map_err(|error| Failure::new(format_args!("cannot write {}: {error}", path.display())))?,
            None => output::print_verbatim(optimized.text())?,
        }
        Ok(Status::Done)
    }
}

/// A file's name for messages, and what becomes of it.
pub fn of_file(path: &Path, limit: usize, threads: usize) -> Result<(String, Optimized), Failure> {
    let (name, text) = files::read(path)?;
    let optimized = files::pool(threads)?
        .install(|| of_text(&text, limit))
        .map_err(|error| Failure::in_text(&name, &text, &error))?;
    Ok((name, optimized))
}

/// Shares the functions among the threads of the current pool.
pub fn of_text(text: &str, limit: usize) -> Result<Optimized, scev::Error> {
    let module = Module::parse(text)?;
    let optimizer = Optimizer::new(&module).limit(limit);
    let definitions: Vec<_> = module.functions().collect();
    let changes = definitions.par_iter().with_max_len(1).map(|it| optimizer.function(it)).collect();
    Ok(optimizer.finish(changes))
}

pub fn line(file: &str, remark: &Remark) -> String {
    let place =
        remark.location().map_or_else(|| format!("{file}: loop {}", remark.header()), ToString::to_string);
    let verdict = if remark.is_change() { paint(GOOD, "done") } else { paint(DOUBTFUL, "missed") };
    format!("{place} in {}: {verdict}: {}", demangled(remark.function()), with_callees(remark.text()))
}

/// The text with the source's name for each symbol.
fn with_callees(text: &str) -> String {
    let words = text.split_inclusive([' ', ',', ';']).map(|part| {
        let word = part.trim_end_matches([' ', ',', ';']);
        if word.starts_with('@') {
            format!("{}{}", demangled(word), &part[word.len()..])
        } else {
            part.into()
        }
    });
    words.collect()
}

/// A file is replaced whole or not at all. A device or a pipe is written to.
fn write(path: &Path, text: &str) -> io::Result<()> {
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return std::fs::write(path, text);
    }
    let mut file = atomic_write_file::AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into()))?;
    file.write_all(text.as_bytes())?;
    file.commit()
}

#[test]
fn a_callee_has_its_name_in_the_source() {
    assert_eq!(with_callees("the call to @_Z5visiti (a.cc:4); @f"), "the call to visit(int) (a.cc:4); @f");
}

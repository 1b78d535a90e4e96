//! `scev optimize`: rewrite a module's loops by their plans.

use crate::files;
use crate::output::{self, DOUBTFUL, GOOD, demangled, paint};
use crate::report::{Failure, Status, tell};
use scev::optimize::{Optimized, Remark};
use std::io::{self, Write};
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
}

impl Optimize {
    pub fn run(self) -> Result<Status, Failure> {
        let (name, optimized) = optimized(&self.file)?;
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
pub fn optimized(path: &Path) -> Result<(String, Optimized), Failure> {
    let (name, text) = files::read(path)?;
    let pool = files::pool(1)?;
    let optimized = pool
        .install(|| scev::optimize::optimize(&text))
        .map_err(|error| Failure::in_text(&name, &text, &error))?;
    Ok((name, optimized))
}

pub fn line(file: &str, remark: &Remark) -> String {
    let place =
        remark.location().map_or_else(|| format!("{file}: loop {}", remark.header()), ToString::to_string);
    let verdict = if remark.is_change() { paint(GOOD, "done") } else { paint(DOUBTFUL, "missed") };
    format!("{place} in {}: {verdict}: {}", demangled(remark.function()), remark.text())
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

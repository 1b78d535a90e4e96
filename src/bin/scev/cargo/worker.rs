//! Simplifies one module with its imports, and rewrites its loops. LLVM ends its process on an error, so this has its own.

use super::foreign::Llvm;
use super::session::Session;
use crate::launcher::Settings;
use crate::report::Failure;
use crate::{files, optimize, output};
use scev::optimize::Remark;
use std::ffi::OsString;
use std::fs;
use std::process::ExitCode;

pub const NAME: &str = "scev-cargo-worker";

/// The arguments are the level of optimisation, the bitcode to read and that to write. It prints the remarks.
pub fn run(session: &Session, arguments: &[OsString]) -> Result<ExitCode, Failure> {
    let [level, input, output] = arguments else {
        return Err(Failure::new("the worker takes three arguments"));
    };
    let limit = Settings::read()?.limit;
    let remarks = files::pool(1)?.install(|| {
        let llvm = Llvm::load(&session.toolchain.llvm)?;
        let mut module = llvm.parse(&fs::read(input).map_err(Failure::new)?)?;
        // This pipeline inlines and simplifies, and stops before vectorising and unrolling.
        module.run(&format!("thinlto-pre-link<O{}>", level.display()))?;
        let text = module.text()?;
        let name = crate_name(&text).to_string();
        let optimized =
            optimize::of_text(&text, limit).map_err(|error| Failure::new(format_args!("{name}:{error}")))?;
        if optimized.remarks().iter().any(Remark::is_change) {
            module = llvm.parse(optimized.text().as_bytes())?;
            module.verify()?;
        }
        module.write(output.as_ref())?;
        Ok::<String, Failure>(optimized.remarks().iter().map(|it| optimize::line(&name, it) + "\n").collect())
    })?;
    output::print(&remarks)?;
    Ok(ExitCode::SUCCESS)
}

/// Rustc names a module for its crate, and then a hash.
fn crate_name(text: &str) -> &str {
    let name = text.split_once("source_filename = \"").and_then(|(_, rest)| rest.split(['.', '"']).next());
    name.unwrap_or("a module")
}

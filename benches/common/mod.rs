//! The real IR that the benchmarks run on, and their clock.

use rustix::time::{ClockId, clock_gettime};
use scev::ir::Function;
use scev::llvm::Module;
use std::error::Error;
use std::time::Duration;

/// The processor time that `work` takes, which a busy machine changes far less than time on the clock.
pub fn timed(work: impl FnOnce()) -> Duration {
    let start = clock_gettime(ClockId::ProcessCPUTime);
    work();
    (clock_gettime(ClockId::ProcessCPUTime) - start).try_into().expect("the clock runs forwards")
}

/// The functions that may have a loop, in the folder that `CORPUS` names, or else in `target/corpus`.
pub fn corpus() -> Result<Vec<Function>, Box<dyn Error>> {
    let folder = std::env::var("CORPUS").unwrap_or("target/corpus".into());
    let entries = std::fs::read_dir(&folder)
        .map_err(|error| format!("cannot read {folder}, which scripts/make-corpus writes: {error}"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension() == Some("ll".as_ref()));
    paths.sort();
    let mut functions = Vec::new();
    for path in paths {
        let text = std::fs::read_to_string(path)?;
        for definition in Module::parse(&text)?.functions().filter(|each| each.may_have_loop()) {
            functions.push(definition.read()?);
        }
    }
    match functions.is_empty() {
        true => Err(format!("there is no loop in {folder}").into()),
        false => Ok(functions),
    }
}

//! Why a command, or one of its crates, is left to plain Cargo.

use std::io;

/// The text of each case ends the one line that says so.
#[derive(Debug, thiserror::Error)]
pub enum Plain {
    #[error("only build, run, test, bench and install are optimised")]
    OtherCommand,
    #[error("a debug profile is not optimised; try --release")]
    DebugProfile,
    #[error("the profile's opt-level is not 2 or 3")]
    NotForSpeed,
    #[error("rustc's own back end must see {0}")]
    Flag(String),
    #[error("the target {0} is not Linux on x86 or AArch64")]
    Target(String),
    #[error("{0} is a staticlib, which is never linked")]
    StaticLibrary(String),
    #[error("--config names one of the build's tools")]
    ToolOnCommandLine,
    #[error("the toolchain has no {0}; rustup's `rustc` component has it")]
    MissingTool(&'static str),
    #[error("cannot read Cargo's configuration: {0}")]
    Configuration(String),
    #[error("`{0}` fails")]
    QueryFails(&'static str),
    #[error("cannot prepare the build: {0}")]
    Io(#[from] io::Error),
}

impl Plain {
    pub fn line(&self) -> String {
        format!("scev: built plainly: {self}")
    }
}

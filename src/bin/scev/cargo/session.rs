//! What the processes of one build know of it. It reaches them through the environment.

use super::plain::Plain;
use super::toolchain::Toolchain;
use crate::launcher;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, io};

const VARIABLE: &str = "SCEV_CARGO_SESSION";

/// A finished module that no link has used for so long is removed.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
pub struct Session {
    pub toolchain: Toolchain,
    /// A crate that goes anywhere else belongs to another Cargo, which has only inherited the wrapper.
    pub build_folder: PathBuf,
    /// The folder of this build of `scev`, for its other names.
    pub own: PathBuf,
    /// The user's own tools, which ours call.
    pub wrapper: Option<PathBuf>,
    pub rustdoc: Option<PathBuf>,
}

impl Session {
    pub fn inherited() -> Option<Session> {
        serde_json::from_str(&env::var(VARIABLE).ok()?).ok()
    }

    pub fn pass_to(&self, command: &mut Command) -> io::Result<()> {
        command.env(VARIABLE, serde_json::to_string(self)?);
        Ok(())
    }

    /// Where finished modules are kept.
    pub fn cache(&self) -> PathBuf {
        self.build_folder.join(".scev/modules")
    }

    /// A path by which this program has another name.
    pub fn alias(&self, name: impl AsRef<std::path::Path>) -> io::Result<PathBuf> {
        let path = self.own.join(name);
        launcher::make_alias(&path)?;
        Ok(path)
    }

    /// Makes the folders, and clears what earlier builds have left in them.
    pub fn prepare(&self) -> io::Result<()> {
        // Cargo marks a target folder only if it makes it, and `cargo clean` looks for the mark.
        for folder in self.build_folder.parent().into_iter().chain([&*self.build_folder]) {
            if !folder.exists() {
                fs::create_dir_all(folder)?;
                fs::write(folder.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
            }
        }
        fs::create_dir_all(self.cache())?;
        for entry in self.cache().read_dir()?.flatten() {
            let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
            if age > Some(KEPT_FOR) {
                _ = fs::remove_file(entry.path());
            }
        }
        _ = fs::remove_file(self.own.join("told"));
        Ok(())
    }

    /// One line is enough, however many crates have a reason.
    pub fn tell_once(&self, reason: &Plain) {
        if File::create_new(self.own.join("told")).is_ok() {
            crate::report::tell(reason.line());
        }
    }
}

//! What `scev cc` and `scev cargo` share: their variables, the keys of their caches, and the ways to stand in for a tool.

mod supervisor;

pub use supervisor::{Printed, Supervisor};

use crate::report::Failure;
use sha2::{Digest, Sha256};
use std::ffi::{OsStr, OsString};
use std::num::IntErrorKind;
#[cfg(unix)]
pub use std::os::unix::fs::symlink as symlink_file;
#[cfg(windows)]
pub use std::os::windows::fs::symlink_file;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};
use std::{env, fs, io};

/// What the user asks for in the environment.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The most loops to rewrite in each module.
    pub limit: usize,
    pub wants_remarks: bool,
}

impl Settings {
    pub fn read() -> Result<Settings, Failure> {
        let text = env::var_os("SCEV_LIMIT").unwrap_or_default();
        let limit = match text.to_string_lossy().trim().parse::<usize>() {
            Ok(limit) => limit,
            Err(error) if matches!(error.kind(), IntErrorKind::Empty | IntErrorKind::PosOverflow) => {
                usize::MAX
            }
            Err(_) => {
                let text = text.display();
                return Err(Failure::new(format_args!("SCEV_LIMIT must be a number of loops, not `{text}`")));
            }
        };
        let wants_remarks = env::var_os("SCEV_REMARKS").is_some_and(|it| !it.is_empty() && it != "0");
        Ok(Settings { limit, wants_remarks })
    }
}

/// The name of an entry in a cache: a hash of all that the entry depends on.
#[derive(Clone)]
pub struct Key(Sha256);

impl Key {
    /// Every key starts with this version and this build of `scev`.
    pub fn new() -> io::Result<Key> {
        Key(Sha256::new()).with(env!("CARGO_PKG_VERSION")).with_program(&env::current_exe()?)
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Key {
        self.0.update(part.as_ref().len().to_le_bytes());
        self.0.update(part);
        self
    }

    /// A program is too large to read each time, so its place, its size and its time stand for it.
    pub fn with_program(self, program: &Path) -> io::Result<Key> {
        let metadata = program.metadata()?;
        let stamp = format!("{} {:?}", metadata.len(), metadata.modified()?);
        Ok(self.with(program.as_os_str().as_encoded_bytes()).with(stamp))
    }

    pub fn name(self) -> String {
        self.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Where things are kept from one command to the next. All of it can be made again.
pub fn cache_folder() -> io::Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let caches = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(caches.ok_or_else(|| io::Error::other("there is no home folder"))?.join("scev"))
}

/// Gives this program another name, for a tool that takes a path and no arguments. A link that is there
/// is kept, so a path that outlives the command must have a [`Key`] in it.
pub fn make_alias(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match symlink_file(env::current_exe()?, path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}

/// Becomes the command, so that signals reach it and its end is ours. It returns only if that cannot be done.
pub fn exec(command: &mut Command) -> Failure {
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    };
    cannot_run(command.get_program(), &error)
}

pub fn cannot_run(program: &OsStr, error: &io::Error) -> Failure {
    Failure::new(format_args!("cannot run {}: {error}", program.display()))
}

/// Ends as a child did: with its status, or of its signal.
pub fn end_like(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}

/// The words, with the lines of each `@file` in its place.
pub fn rustc_arguments(words: &[OsString]) -> Result<Vec<String>, Failure> {
    let mut all = Vec::new();
    for word in words.iter().map(|it| it.to_string_lossy()) {
        match word.strip_prefix('@') {
            Some(file) => all.extend(crate::files::read(file.as_ref())?.1.lines().map(String::from)),
            None => all.push(word.into_owned()),
        }
    }
    Ok(all)
}

//! `scev cc ccache clang ...`: ccache looks first, and calls `scev cc` only on a miss.
//!
//! Ccache hashes the compiler and its arguments, but not the prefix that it puts before them. So all that `scev` adds to
//! the result goes into ccache's namespace, which it does hash.

use super::reason::Reason;
use crate::launcher::{self, Key, Settings};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::{env, io, iter};

/// Under this name the program is `scev cc`. Ccache would take each word of a prefix for a program, and cut a path at a space.
pub const PREFIX: &str = "scev-cc";

pub fn is_ccache(program: &OsStr) -> bool {
    Path::new(program).file_stem().is_some_and(|name| name == "ccache")
}

/// What to add to ccache's environment.
pub fn variables(ccache: &OsStr, settings: Settings) -> Result<[(&'static str, OsString); 3], Reason> {
    if !configured(ccache, "prefix_command")?.is_empty() {
        return Err(Reason::CcacheHasPrefix);
    }
    let users_namespace = configured(ccache, "namespace")?;
    let key = Key::new().map_err(Reason::NoCache)?;
    let folder = launcher::cache_folder().map_err(Reason::NoCache)?.join(key.clone().name());
    launcher::make_alias(&folder.join(PREFIX)).map_err(Reason::NoCache)?;
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(iter::once(folder).chain(env::split_paths(&path)))
        .map_err(|error| Reason::NoCache(io::Error::other(error)))?;
    // Remarks are among the diagnostics that ccache keeps.
    let namespace = key.with(users_namespace).with(format!("{settings:?}")).name();
    Ok([("PATH", path), ("CCACHE_PREFIX", PREFIX.into()), ("CCACHE_NAMESPACE", namespace.into())])
}

fn configured(ccache: &OsStr, setting: &str) -> Result<Vec<u8>, Reason> {
    let output = Command::new(ccache)
        .args(["--get-config", setting])
        .output()
        .map_err(|error| Reason::CannotRun(ccache.display().to_string(), error))?;
    if !output.status.success() {
        return Err(Reason::OldCcache);
    }
    Ok(output.stdout.trim_ascii().into())
}

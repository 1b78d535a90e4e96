//! The parts of Rust's own toolchain that do LLVM's work, and the targets that they are used for.

use super::plain::Plain;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Serialize, Deserialize)]
pub struct Toolchain {
    pub lld: PathBuf,
    /// The folder in which a C compiler finds that as `ld.lld`.
    pub lld_for_cc: PathBuf,
    /// The shared library that rustc itself uses, so it reads rustc's bitcode.
    pub llvm: PathBuf,
}

/// LLVM's name for the back end of a Rust or LLVM triple, if that is served.
pub fn back_end(triple: &str) -> Option<&'static str> {
    let (architecture, system) = triple.split_once('-')?;
    match architecture {
        _ if !matches!(system, "unknown-linux-gnu" | "unknown-linux-musl") => None,
        "x86_64" | "i686" => Some("X86"),
        "aarch64" => Some("AArch64"),
        _ => None,
    }
}

pub fn may_serve(target: &str) -> Result<(), Plain> {
    // That is Cargo's word for the host, which `find` has seen to.
    if target == "host-tuple" || back_end(target).is_some() {
        Ok(())
    } else {
        Err(Plain::Target(target.into()))
    }
}

impl Toolchain {
    pub fn find(mut rustc: Command) -> Result<Toolchain, Plain> {
        let printed = rustc.args(["--print=sysroot", "--print=target-libdir"]).output()?.stdout;
        let printed = String::from_utf8_lossy(&printed);
        let folders = printed.trim_end().split_once('\n');
        let Some((sysroot, Some(host))) =
            folders.map(|(sysroot, libraries)| (sysroot, Path::new(libraries).parent()))
        else {
            return Err(Plain::QueryFails("rustc --print=sysroot"));
        };
        may_serve(&host.file_name().unwrap_or_default().to_string_lossy())?;
        let lld = host.join("bin/rust-lld");
        if !lld.exists() {
            return Err(Plain::MissingTool("rust-lld"));
        }
        // The other file of that name is a linker script.
        let libraries = Path::new(sysroot).join("lib").read_dir()?.flatten();
        let llvm = libraries
            .filter(|file| file.file_name().as_encoded_bytes().starts_with(b"libLLVM"))
            .max_by_key(|file| file.path().metadata().map_or(0, |it| it.len()))
            .ok_or(Plain::MissingTool("libLLVM"))?;
        Ok(Toolchain { lld, lld_for_cc: host.join("bin/gcc-ld"), llvm: llvm.path() })
    }
}

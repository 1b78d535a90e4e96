//! Builds a Cargo package's libraries and binaries to IR, and leaves its folder as it was.

use super::inputs::{Inputs, Origin, Unit, run};
use super::rustc;
use crate::cargo::metadata::{self, Metadata};
use crate::report::Failure;
use std::ffi::OsString;
#[cfg(unix)]
use std::os::unix::fs::{symlink as symlink_dir, symlink as symlink_file};
#[cfg(windows)]
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

fn under(mirror: &Path, path: &Path) -> PathBuf {
    mirror.join(path.components().filter(|it| matches!(it, Component::Normal(_))).collect::<PathBuf>())
}

/// Cargo writes its lock file beside the manifest. So it is shown the file system through links, with a copy of that file.
fn make_mirror(mirror: &Path, root: &Path) -> io::Result<()> {
    fs::create_dir_all(under(mirror, root))?;
    for entry in root.ancestors().filter_map(|folder| folder.read_dir().ok()).flatten() {
        let real = entry?.path();
        match under(mirror, &real) {
            _ if root.starts_with(&real) || mirror.starts_with(&real) && real.parent() == Some(root) => {}
            copy if real == root.join("Cargo.lock") => fs::write(copy, fs::read(real)?)?,
            link if real.is_dir() => symlink_dir(real, link)?,
            link => symlink_file(real, link)?,
        }
    }
    Ok(())
}

pub fn add(inputs: &mut Inputs<'_>, manifest: &Path) -> Result<(), Failure> {
    let name = manifest.display().to_string();
    let failure = |error: &dyn std::fmt::Display| Failure::new(format_args!("cannot build {name}: {error}"));
    let manifest = manifest.canonicalize().map_err(|it| failure(&it))?;
    // Cargo finds its configuration from the folder that it runs in, and rustup its toolchain.
    let folder = manifest.parent().unwrap_or(&manifest);
    let cargo = |action: &[&str], manifest: &Path| {
        let mut command = Command::new("cargo");
        command.current_dir(folder).args(action).arg("--manifest-path").arg(manifest);
        command
    };
    let printed = run(&name, &mut cargo(&metadata::ARGUMENTS, &manifest))?;
    let metadata: Metadata = serde_json::from_slice(&printed.stdout).map_err(|it| failure(&it))?;
    let mirror = inputs.next_file().with_extension("mirror");
    make_mirror(&mirror, &metadata.workspace_root).map_err(|it| failure(&it))?;
    let wrapper = mirror.with_extension(rustc::WRAPPER);
    crate::launcher::make_alias(&wrapper).map_err(|it| failure(&it))?;
    for package in metadata.packages.iter().filter(|it| metadata.is_default(it)) {
        for target in package.targets.iter().filter(|it| it.required_features.is_empty()) {
            let choice = match target.kind.first().map_or("", String::as_str) {
                "bin" => vec!["--bin", &target.name],
                kind if kind.ends_with("lib") => vec!["--lib", "--crate-type=rlib"],
                _ => continue,
            };
            let (ir, mut command) = (
                inputs.next_file(),
                cargo(&["rustc"], &under(&mirror, &metadata.workspace_root).join("Cargo.toml")),
            );
            let mut emit = OsString::from(rustc::WANTED);
            emit.push(&ir);
            command
                .args(["--release", "--quiet", "--package", &package.name, "--target-dir"])
                .arg(mirror.with_extension("target"));
            command
                .env("CARGO_PROFILE_RELEASE_LTO", "off")
                .env("CARGO_BUILD_BUILD_DIR", mirror.with_extension("target"));
            command.env("RUSTC_WRAPPER", &wrapper).env("RUSTC_WORKSPACE_WRAPPER", "");
            command.args(choice).args(inputs.flags);
            if !inputs.flags.iter().any(|it| it == "--") {
                command.arg("--");
            }
            command.arg(emit);
            let name = format!("{} of {}", target.name, package.manifest_path.display());
            inputs.units.push(Ok(Unit { name, ir, origin: Origin::Rust(command) }));
        }
    }
    Ok(())
}

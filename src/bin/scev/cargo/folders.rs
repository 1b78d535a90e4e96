//! Where the build goes: into a folder `scev`, inside the one that plain Cargo would use.

use super::metadata::{self, Metadata};
use super::plain::Plain;
use super::request::Request;
use cargo_config2::BuildConfig;
use std::ffi::OsString;
use std::io;
use std::path::{self, Path, PathBuf};

pub struct Folders {
    /// For the finished files.
    target: PathBuf,
    /// For all that rustc writes. It is the same unless `build.build-dir` is set.
    pub build: PathBuf,
    /// Whether Cargo must be told of that one too.
    names_build: bool,
}

impl Folders {
    pub fn choose(request: &Request, config: &BuildConfig) -> Result<Folders, Plain> {
        let given = request.values("--target-dir").last().map(path::absolute).transpose()?;
        let (target, build) = if request.verb() == "install" && !request.has("--path") {
            // Cargo would use a temporary folder, but no process of ours is left to remove one.
            let target = match given.or(config.target_dir.clone()) {
                Some(folder) => path::absolute(folder)?,
                None => crate::launcher::cache_folder()?.join("install"),
            };
            (target.clone(), config.build_dir.is_some().then_some(target))
        } else {
            let metadata = Metadata::read(request)?;
            metadata.may_serve(request)?;
            let is_apart = |it: &PathBuf| config.build_dir.is_some() || *it != metadata.target_directory;
            let build = metadata.build_directory.clone().filter(is_apart);
            (given.unwrap_or(metadata.target_directory), build)
        };
        let names_build = build.is_some();
        Ok(Folders {
            build: build.as_ref().unwrap_or(&target).join("scev"),
            target: target.join("scev"),
            names_build,
        })
    }

    /// What tells Cargo of them.
    pub fn options(&self) -> io::Result<Vec<OsString>> {
        let mut options = vec!["--target-dir".into(), self.target.clone().into()];
        if self.names_build {
            // A string of JSON is one of TOML.
            let setting = format!("build.build-dir={}", serde_json::to_string(&self.build)?);
            options.extend(["--config".into(), setting.into()]);
        }
        Ok(options)
    }
}

impl Metadata {
    fn read(request: &Request) -> Result<Metadata, Plain> {
        let mut command = request.cargo();
        for option in ["-Z", "-C", "--config"] {
            for value in request.values(option) {
                command.arg(option).arg(value);
            }
        }
        command.args(metadata::ARGUMENTS);
        let installed = request.values("--path").map(|folder| Path::new(folder).join("Cargo.toml"));
        if let Some(manifest) = request.values("--manifest-path").map(PathBuf::from).chain(installed).last() {
            command.arg("--manifest-path").arg(manifest);
        }
        serde_json::from_slice(&command.output()?.stdout).map_err(|_| Plain::QueryFails("cargo metadata"))
    }

    /// A static library would hold the bitcode of its dependencies, which the user's linker may not read. Cargo hands
    /// one over only from `build`, and only for a package that was asked for.
    fn may_serve(&self, request: &Request) -> Result<(), Plain> {
        if !matches!(request.verb(), "build" | "b") {
            return Ok(());
        }
        let asked: Vec<_> = request.values("--package").map(|it| it.to_string_lossy()).collect();
        let is_member = |name: &str| self.packages.iter().any(|it| it.name == name);
        // A pattern or a URL may mean any of them.
        let may_be_all =
            request.has("--workspace") || request.has("--all") || asked.iter().any(|it| !is_member(it));
        for package in &self.packages {
            let is_asked = if may_be_all {
                request.values("--exclude").all(|it| *it != *package.name)
            } else if asked.is_empty() {
                self.is_default(package)
            } else {
                asked.iter().any(|it| *it == package.name)
            };
            let library =
                package.targets.iter().find(|it| it.crate_types.iter().any(|kind| kind == "staticlib"));
            if is_asked && let Some(library) = library {
                return Err(Plain::StaticLibrary(library.name.clone()));
            }
        }
        Ok(())
    }
}

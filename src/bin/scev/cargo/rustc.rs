//! Stands between Cargo and rustc, where all of a crate's flags are known, whichever profile, variable or file gave them.

use super::link::Link;
use super::plain::Plain;
use super::session::Session;
use crate::launcher::{self, Key};
use crate::report::{Failure, tell};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

pub const WRAPPER: &str = "scev-cargo-rustc";
pub const RUSTDOC: &str = "scev-cargo-rustdoc";

/// Every crate is made to depend on this variable, and those in which modules were finished on the next. Cargo builds a
/// crate again when such a variable changes.
const VERSION: &str = "SCEV_CARGO_VERSION";
const KEY: &str = "SCEV_CARGO_KEY";

/// Cargo sets this for build scripts alone. What they compile is their own affair.
const IN_BUILD_SCRIPT: &str = "CARGO_CFG_TARGET_ARCH";

/// The settings of `-C` that act on the passes or the code generator that rustc would no longer run.
#[rustfmt::skip]
const FOR_THE_BACK_END: [&str; 9] = [
    "instrument-coverage", "llvm-args", "no-prepopulate-passes", "no-vectorize-loops", "no-vectorize-slp", "passes",
    "profile-generate", "profile-use", "remark",
];

/// Of `-Z`, only these are known not to.
const FOR_THE_FRONT_END: [&str; 8] = [
    "allow-features",
    "crate-attr",
    "embed-metadata",
    "force-unstable-if-unmarked",
    "macro-backtrace",
    "share-generics",
    "threads",
    "unstable-options",
];

/// Fat LTO is done by rustc, and would vectorise and unroll the loops before they are seen.
const FAT_LTO: [&str; 3] = [
    "-Cno-vectorize-loops",
    "-Cno-vectorize-slp",
    "-Cllvm-args=-unroll-runtime=false -unroll-allow-partial=false",
];

/// Has `cargo` call the wrappers. The key is of all that a link's result depends on but its inputs.
pub fn install(cargo: &mut Command, session: &Session, key: Key) -> io::Result<()> {
    cargo.env("RUSTC_WRAPPER", session.alias(WRAPPER)?).env("RUSTDOC", session.alias(RUSTDOC)?);
    cargo.env(VERSION, env!("CARGO_PKG_VERSION")).env(KEY, key.name()).env_remove(IN_BUILD_SCRIPT);
    Ok(())
}

/// The command line of rustc or rustdoc.
struct Flags(Vec<String>);

impl Flags {
    fn values<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().enumerate().filter_map(move |(at, word)| match word.strip_prefix(option)? {
            "" => self.0.get(at + 1).map(String::as_str),
            joined if option.starts_with("--") => joined.strip_prefix('='),
            joined => Some(joined),
        })
    }

    /// The last value of a setting of `-C`. It is empty if the setting stands alone.
    fn setting(&self, name: &str) -> Option<&str> {
        let settings = self
            .values("-C")
            .chain(self.values("--codegen"))
            .map(|it| it.split_once('=').unwrap_or((it, "")));
        settings.filter(|(given, _)| given.replace('_', "-") == name).last().map(|(_, value)| value)
    }

    fn is_on(&self, name: &str) -> bool {
        self.setting(name).is_some_and(|value| !matches!(value, "n" | "no" | "off" | "false"))
    }

    fn has_type(&self, types: &[&str]) -> bool {
        self.values("--crate-type").flat_map(|it| it.split(',')).any(|it| types.contains(&it))
    }

    fn is_linked(&self) -> bool {
        self.0.iter().any(|it| it == "--test") || self.has_type(&["bin", "cdylib", "dylib", "proc-macro"])
    }

    fn is_for_the_build(&self) -> bool {
        self.has_type(&["proc-macro"])
            || self.values("--crate-name").any(|it| it.starts_with("build_script_"))
    }

    /// The user has asked for bitcode to reach their own linker. For a library, it is Cargo that asks, under any LTO.
    fn has_users_lto(&self) -> bool {
        self.is_linked() && self.is_on("linker-plugin-lto")
    }

    /// Whether the crate's own code can wait for the link.
    fn may_defer(&self) -> Result<(), Plain> {
        if !matches!(self.setting("opt-level"), Some("2" | "3")) {
            return Err(Plain::NotForSpeed);
        }
        if self.has_type(&["staticlib"]) {
            return Err(Plain::StaticLibrary(self.values("--crate-name").collect()));
        }
        if self.has_users_lto() {
            return Err(Plain::Flag("-Clinker-plugin-lto".into()));
        }
        if let Some(name) = FOR_THE_BACK_END.iter().find(|name| self.is_on(name)) {
            return Err(Plain::Flag(format!("-C{name}")));
        }
        if self.is_on("split-debuginfo")
            && self.setting("debuginfo").is_some_and(|it| it != "0" && it != "none")
        {
            return Err(Plain::Flag("-Csplit-debuginfo".into()));
        }
        let mut unstable = self.values("-Z").map(|it| it.split('=').next().unwrap_or(it).replace('_', "-"));
        if let Some(name) = unstable.find(|name| !FOR_THE_FRONT_END.contains(&name.as_str())) {
            return Err(Plain::Flag(format!("-Z{name}")));
        }
        let mut outputs = self.values("--emit").flat_map(|it| it.split(','));
        match outputs.find(|it| ["asm", "obj", "llvm-"].iter().any(|kind| it.starts_with(kind))) {
            Some(output) => Err(Plain::Flag(format!("--emit={output}"))),
            None => Ok(()),
        }
    }

    /// Puts ours in front of the linker. Any crate may need that, since any of its dependencies may be bitcode.
    fn link_through_us(
        &self,
        command: &mut Command,
        session: &Session,
        log: Option<PathBuf>,
    ) -> io::Result<()> {
        if self.has_users_lto() {
            return Ok(());
        }
        let linker = self.setting("linker").unwrap_or("cc").into();
        let level = if self.setting("opt-level") == Some("2") { 2 } else { 3 };
        Link { linker, level, log }.install(command, session)
    }
}

/// The arguments are rustc and its own.
pub fn wrap(session: &Session, arguments: &[OsString]) -> Result<ExitCode, Failure> {
    let mut words = session.wrapper.iter().map(|it| it.as_os_str()).chain(arguments.iter().map(|it| &**it));
    let mut rustc =
        Command::new(words.next().ok_or_else(|| Failure::new("the wrapper is given no compiler"))?);
    rustc.args(words);
    let flags = Flags(launcher::rustc_arguments(arguments)?);
    // Cargo lends `tmp` to tests, which may run a Cargo of their own in it.
    let is_ours =
        |folder: &&Path| folder.strip_prefix(&session.build_folder).is_ok_and(|it| !it.starts_with("tmp"));
    let folder = flags.values("--out-dir").map(Path::new).find(is_ours);
    let (Some(folder), Some(name), None) =
        (folder, flags.values("--crate-name").next(), env::var_os(IN_BUILD_SCRIPT))
    else {
        return Err(launcher::exec(&mut rustc));
    };
    let stem = format!("{name}{}", flags.setting("extra-filename").unwrap_or_default());

    match flags.may_defer() {
        Ok(()) => {
            rustc.arg("-Clinker-plugin-lto");
            if flags.is_on("lto") && flags.setting("lto") != Some("thin") {
                rustc.args(FAT_LTO);
            }
        }
        Err(reason) if flags.is_linked() && !flags.is_for_the_build() => session.tell_once(&reason),
        Err(_) => {}
    }
    let log = folder.join(format!("{stem}.scev-log"));
    _ = fs::remove_file(&log);
    let failure = |error: io::Error| Failure::new(format_args!("cannot build {name}: {error}"));
    if flags.is_linked() {
        flags.link_through_us(&mut rustc, session, Some(log.clone())).map_err(failure)?;
    }

    let status = rustc.status().map_err(|error| launcher::cannot_run(rustc.get_program(), &error))?;
    let mut variables = vec![VERSION];
    if let Ok(lines) = fs::read_to_string(&log) {
        lines.lines().for_each(tell);
        variables.push(KEY);
        _ = fs::remove_file(&log);
    }
    if status.success() {
        depend_on(&folder.join(format!("{stem}.d")), &variables).map_err(failure)?;
    }
    Ok(launcher::end_like(status))
}

/// Adds to the list of what a crate was built from, as rustc does for `env!`.
fn depend_on(list: &Path, variables: &[&str]) -> io::Result<()> {
    let mut file = fs::OpenOptions::new().append(true).create(true).open(list)?;
    for variable in variables {
        writeln!(file, "# env-dep:{variable}={}", env::var(variable).unwrap_or_default())?;
    }
    Ok(())
}

/// Rustdoc links the tests in the documentation, and no wrapper sees that.
pub fn document(session: &Session, arguments: &[OsString]) -> Result<ExitCode, Failure> {
    let mut rustdoc = Command::new(session.rustdoc.as_deref().unwrap_or("rustdoc".as_ref()));
    rustdoc.args(arguments);
    let flags = Flags(launcher::rustc_arguments(arguments)?);
    if flags.0.iter().any(|it| it == "--test") {
        flags.link_through_us(&mut rustdoc, session, None).map_err(Failure::new)?;
    }
    Err(launcher::exec(&mut rustdoc))
}

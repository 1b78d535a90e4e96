//! Has rustc write IR to one file and nothing else, whatever flags it was given.

use crate::launcher;
use crate::report::Failure;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

/// The extension of the link to this program that Cargo is given as its `RUSTC_WRAPPER`.
pub const WRAPPER: &str = "scev-rustc";
/// Tells the wrapper that this is the crate to study, and where its IR goes.
pub const WANTED: &str = "--scev-advise=";

/// These make rustc stop where ThinLTO's first step does, and keep the functions that nothing calls.
/// Nothing is linked: `true` stands in for the linker.
const FLAGS: [&str; 8] = [
    "-Copt-level=3",
    "-Cdebuginfo=2",
    "-Cstrip=none",
    "-Ccodegen-units=1",
    "-Clinker-plugin-lto",
    "-Clink-dead-code",
    "-Clinker=true",
    "--cap-lints=allow",
];
/// The options that are kept. Each has a value.
#[rustfmt::skip]
const KEPT: [&str; 12] = [
    "--cfg", "--check-cfg", "--crate-name", "--crate-type", "--edition", "--extern", "--sysroot", "--target", "--error-format",
    "--json", "-L", "-l",
];
/// The settings of `-C` that are kept, since they change what the code means.
const KEPT_SETTINGS: [&str; 8] = [
    "debug-assertions",
    "metadata",
    "no-redzone",
    "overflow-checks",
    "panic",
    "relocation-model",
    "target-cpu",
    "target-feature",
];
/// The other options that have a value.
#[rustfmt::skip]
const DROPPED: [&str; 20] = [
    "--emit", "--out-dir", "-o", "--print", "--remap-path-prefix", "--remap-path-scope", "--cap-lints", "--color", "--diagnostic-width",
    "--explain", "-A", "-W", "-D", "-F", "--allow", "--warn", "--deny", "--forbid", "--force-warn", "-Z",
];

/// The source, and the options that say what it means. The rest may write files, or hide where the sources are.
fn meaningful(words: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        if !word.starts_with('-') || word == "--test" {
            kept.push(word);
            continue;
        }
        let (option, joined) = if word.starts_with("--") {
            word.split_once('=').unwrap_or((&word, ""))
        } else {
            word.split_at_checked(2).unwrap_or((&word, ""))
        };
        let is_setting = matches!(option, "-C" | "--codegen");
        if !is_setting && !KEPT.contains(&option) && !DROPPED.contains(&option) {
            continue;
        }
        let value = if joined.is_empty() { words.next().unwrap_or_default() } else { joined.into() };
        let setting = value.split('=').next().unwrap_or_default().replace('_', "-");
        if KEPT.contains(&option)
            || is_setting && KEPT_SETTINGS.contains(&&*setting)
            || option == "-Z" && matches!(&*setting, "unstable-options" | "crate-attr")
        {
            kept.extend([option.into(), value]);
        }
    }
    kept
}

fn command(program: &OsString, words: &[String], ir: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(words).args(FLAGS);
    let mut emit = OsString::from("--emit=llvm-ir=");
    emit.push(ir);
    command.arg(emit);
    command
}

/// What compiles a file by itself.
pub fn for_file(path: &Path, flags: &[OsString], ir: &Path) -> Result<Command, Failure> {
    let mut words = meaningful(launcher::rustc_arguments(flags)?);
    for (option, value) in [("--edition", "2021"), ("--crate-type", "lib"), ("--crate-name", "advised")] {
        if !words.iter().any(|it| it == option) {
            words.extend([option.into(), value.into()]);
        }
    }
    let mut command = command(&std::env::var_os("RUSTC").unwrap_or("rustc".into()), &words, ir);
    command.arg("--out-dir").arg(ir.with_extension("out")).arg(Path::new(".").join(path));
    Ok(command)
}

/// Runs rustc, if Cargo has called this program as its wrapper. Only there are all of a crate's flags known: those of
/// `RUSTFLAGS` and of the configuration come after any that Cargo is given.
pub fn stand_in(name: &Path, arguments: &[OsString]) -> Option<Result<ExitCode, Failure>> {
    let (program, words) = arguments.split_first()?;
    if name.extension()? != WRAPPER {
        return None;
    }
    Some(wrapped(program, words).and_then(|mut command| Err(launcher::exec(&mut command))))
}

fn wrapped(program: &OsString, words: &[OsString]) -> Result<Command, Failure> {
    let words = launcher::rustc_arguments(words)?;
    let Some(ir) = words.iter().find_map(|it| it.strip_prefix(WANTED)) else {
        let mut command = Command::new(program);
        command.args(without_named_outputs(words));
        return Ok(command);
    };
    let mut command = command(program, &meaningful(words.clone()), ir.as_ref());
    // Cargo's own options come first. It reads the list of sources that they ask for.
    let folder = words.iter().skip_while(|it| *it != "--out-dir").take(2);
    let suffix = words.iter().find(|it| it.starts_with("extra-filename="));
    command.arg("--emit=dep-info").args(folder).args(suffix.map(|it| format!("-C{it}")));
    Ok(command)
}

/// A dependency is built as Cargo asks, in its temporary folder, but without the flags that name another place to write.
fn without_named_outputs(words: Vec<String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for word in words {
        let is_value =
            kept.last().is_some_and(|it| matches!(&**it, "-C" | "--codegen" | "--emit" | "--print"));
        let whole = if is_value { format!("{}={word}", kept[kept.len() - 1]) } else { word.clone() };
        let output = whole.strip_prefix("--emit=").or(whole.strip_prefix("--print="));
        let setting = ["-C=", "-C", "--codegen="].iter().find_map(|it| whole.strip_prefix(it));
        if !output.is_some_and(|it| it.contains('='))
            && !setting.is_some_and(|it| it.starts_with("incremental"))
        {
            kept.push(word);
        } else if is_value {
            kept.pop();
        }
    }
    kept
}

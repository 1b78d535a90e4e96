//! From what people have to IR with debug info, as it is before vectorising and unrolling.

use super::cargo;
use crate::report::Failure;
use serde::Deserialize;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// These make rustc stop where ThinLTO's first step does, and keep the functions that nothing calls.
pub const RUSTC_FLAGS: [&str; 5] =
    ["-Copt-level=3", "-Cdebuginfo=2", "-Ccodegen-units=1", "-Clinker-plugin-lto", "-Clink-dead-code"];
/// Flags that write files or hide where the sources are. These are dropped with the next word, and those below by prefix.
const WITH_VALUE: [&str; 7] =
    ["-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics", "-fdebug-compilation-dir"];
#[rustfmt::skip]
const DROPPED: [&str; 14] = [
    "-M", "-Wp,-M", "-save-temps", "--save-temps", "-ftime-trace", "-fdebug-prefix-map", "-ffile-prefix-map", "-fdebug-compilation-dir",
    "-ffile-compilation-dir", "--coverage", "-ftest-coverage", "-foptimization-record", "-fsave-optimization-record", "--output",
];
const C_FAMILY: [&str; 7] = ["c", "cc", "cpp", "cxx", "c++", "C", "i"];

/// One module to study.
pub struct Unit {
    /// For messages.
    pub name: String,
    pub ir: PathBuf,
    /// What writes it, unless it is there.
    pub command: Option<Command>,
    /// The flags were written for another compiler.
    pub is_foreign: bool,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

pub struct Inputs<'a> {
    pub scratch: &'a Path,
    pub clang: Option<&'a Path>,
    pub flags: &'a [OsString],
    pub units: Vec<Result<Unit, Failure>>,
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|it| it.to_str()).unwrap_or_default()
}

/// Standard output, or else what the program had to say.
pub fn run(name: &str, command: &mut Command) -> Result<Vec<u8>, Failure> {
    let program = command.get_program().display().to_string();
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Failure::new(format_args!("cannot run {program} for {name}: {error}")))?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    match output.status.success() {
        true => Ok(output.stdout),
        false => {
            Err(Failure::Input(format!("error: {program} cannot compile {name}\n{}", complaints.trim_end())))
        }
    }
}

impl Unit {
    /// Writes the IR, unless it is there. Clang is not given those of another compiler's flags that it does not know.
    pub fn compile(&mut self) -> Result<(), Failure> {
        let Some(command) = &mut self.command else { return Ok(()) };
        match run(&self.name, command) {
            Err(Failure::Input(complaints)) if self.is_foreign && complaints.contains("unknown argument") => {
                let unknown: Vec<&str> = complaints
                    .lines()
                    .filter(|it| it.contains("unknown argument"))
                    .filter_map(|it| it.split('\'').nth(1))
                    .collect();
                let mut again = Command::new(command.get_program());
                again.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
                run(
                    &self.name,
                    again.args(command.get_args().filter(|&word| unknown.iter().all(|&it| word != it))),
                )
            }
            result => result,
        }
        .map(drop)
    }
}

impl Inputs<'_> {
    pub fn add(&mut self, path: &Path) {
        if let Err(failure) = self.try_add(path) {
            self.units.push(Err(failure));
        }
    }

    fn try_add(&mut self, path: &Path) -> Result<(), Failure> {
        let name = path.display().to_string();
        let unreadable =
            |error: &dyn std::fmt::Display| Failure::new(format_args!("cannot read {name}: {error}"));
        if name != "-" && path.metadata().map_err(|it| unreadable(&it))?.is_dir() {
            return self.folder(path);
        }
        match extension(path) {
            "toml" => cargo::add(self, path)?,
            "json" => {
                let text = crate::files::read(path)?.1;
                let entries: Vec<Entry> = serde_json::from_str(text.trim_start_matches('\u{feff}'))
                    .map_err(|it| unreadable(&it))?;
                entries
                    .into_iter()
                    .filter(|it| C_FAMILY.contains(&extension(&it.file)))
                    .for_each(|it| self.entry(path, it));
            }
            "rs" => {
                let (ir, mut command) =
                    (self.next_file(), Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into())));
                let defaults = [("--edition", "2021"), ("--crate-type", "lib"), ("--crate-name", "advised")];
                let missing = defaults
                    .iter()
                    .filter(|it| !self.flags.iter().any(|flag| flag.to_string_lossy().starts_with(it.0)));
                command.args(missing.flat_map(|it| [it.0, it.1])).args(self.flags).args(RUSTC_FLAGS);
                command
                    .args(["--cap-lints=allow", "--emit=llvm-ir", "-o"])
                    .arg(&ir)
                    .arg(Path::new(".").join(path));
                self.units.push(Ok(Unit { name, ir, command: Some(command), is_foreign: false }));
            }
            ending if C_FAMILY.contains(&ending) => {
                self.c_family(name, None, vec![Path::new(".").join(path).into()], Path::new("."))
            }
            ending if ending == "ll" || name == "-" => {
                self.units.push(Ok(Unit { name, ir: path.into(), command: None, is_foreign: false }))
            }
            _ => {
                return Err(unreadable(
                    &"it is not named as C, C++, Rust, LLVM IR, compile_commands.json or Cargo.toml",
                ));
            }
        }
        Ok(())
    }

    fn folder(&mut self, path: &Path) -> Result<(), Failure> {
        let projects =
            ["Cargo.toml", "compile_commands.json", "build/compile_commands.json"].map(|it| path.join(it));
        if let Some(project) = projects.iter().find(|it| it.is_file()) {
            return self.try_add(project);
        }
        let entries = walkdir::WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(Failure::new)?;
        let is_source = |it: &Path| {
            it.is_file() && (matches!(extension(it), "rs" | "ll") || C_FAMILY.contains(&extension(it)))
        };
        let before = self.units.len();
        entries.iter().filter(|it| is_source(it.path())).for_each(|it| self.add(it.path()));
        if self.units.len() > before {
            Ok(())
        } else {
            Err(Failure::new(format_args!("there is no source file in {}", path.display())))
        }
    }

    pub fn next_file(&self) -> PathBuf {
        self.scratch.join(format!("{}.ll", self.units.len()))
    }

    fn entry(&mut self, database: &Path, entry: Entry) {
        let name = entry.directory.join(&entry.file).display().to_string();
        let words = entry.arguments.or_else(|| shlex::split(&entry.command?)).unwrap_or_default();
        let is_launcher =
            |word: &&String| ["ccache", "sccache", "distcc"].iter().any(|it| Path::new(word).ends_with(it));
        let words: Vec<&String> = words.iter().skip_while(is_launcher).collect();
        let words = if words.first().is_some_and(|it| Path::new(it).ends_with("scev")) {
            words.get(2..).unwrap_or_default()
        } else {
            &words
        };
        let folder = database.parent().unwrap_or(database).join(&entry.directory);
        match words.split_first() {
            Some((compiler, rest)) => {
                self.c_family(name, Some(compiler), rest.iter().map(OsString::from).collect(), &folder)
            }
            None => self
                .units
                .push(Err(Failure::new(format_args!("{} has no command for {name}", database.display())))),
        }
    }

    /// Only clang writes IR, so it stands in for any other compiler.
    fn c_family(&mut self, name: String, compiler: Option<&str>, mut words: Vec<OsString>, folder: &Path) {
        let own = compiler
            .map(Path::new)
            .filter(|it| it.file_name().is_some_and(|it| it.to_string_lossy().contains("clang")));
        let (ir, mut command) =
            (self.next_file(), Command::new(self.clang.or(own).unwrap_or("clang".as_ref())));
        command
            .current_dir(folder)
            .args(compiler.is_some_and(|it| it.contains("++")).then_some("--driver-mode=g++"));
        words.extend_from_slice(self.flags);
        let is_fastest = words
            .iter()
            .rfind(|it| it.to_string_lossy().starts_with("-O"))
            .is_some_and(|it| it == "-O3" || it == "-Ofast");
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            match &*word.to_string_lossy() {
                flag if WITH_VALUE.contains(&flag) => _ = words.next(),
                flag if flag == "--" || DROPPED.iter().any(|it| flag.starts_with(it)) => {}
                _ => _ = command.arg(&word),
            }
        }
        command
            .args((!is_fastest).then_some("-O2"))
            .args(["-w", "-g", "-gcolumn-info", "-flto=thin", "-S", "-emit-llvm", "-o"])
            .arg(&ir);
        self.units.push(Ok(Unit {
            name,
            ir,
            command: Some(command),
            is_foreign: compiler.is_some() && own.is_none(),
        }));
    }
}

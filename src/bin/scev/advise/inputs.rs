//! From what people have to IR with debug info, as it is before vectorising and unrolling.

use super::clang::Clang;
use super::{cargo, rustc};
use crate::report::Failure;
use serde::Deserialize;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

const C_FAMILY: [&str; 12] = ["c", "cc", "cpp", "cxx", "c++", "C", "CC", "CPP", "CXX", "C++", "i", "cppm"];

/// One module to study.
pub struct Unit {
    /// For messages.
    pub name: String,
    pub ir: PathBuf,
    pub origin: Origin,
}

/// What writes a unit's IR.
pub enum Origin {
    Given,
    Clang(Clang),
    Rust(Command),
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

/// What a program printed, if it succeeded.
pub fn run(name: &str, command: &mut Command) -> Result<Output, Failure> {
    let output = attempt(name, command)?;
    if output.status.success() { Ok(output) } else { Err(refusal(name, command, &output)) }
}

pub fn attempt(name: &str, command: &mut Command) -> Result<Output, Failure> {
    command.stdin(Stdio::null()).output().map_err(|error| {
        Failure::new(format_args!("cannot run {} for {name}: {error}", command.get_program().display()))
    })
}

/// What a compiler had to say.
pub fn refusal(name: &str, command: &Command, output: &Output) -> Failure {
    let complaints = String::from_utf8_lossy(&output.stderr);
    let program = command.get_program().display();
    Failure::Input(format!("error: {program} cannot compile {name}\n{}", complaints.trim_end()))
}

impl Unit {
    /// The text of the IR.
    pub fn compile(&mut self) -> Result<String, Failure> {
        match &mut self.origin {
            Origin::Given => return Ok(crate::files::read(&self.ir)?.1),
            Origin::Clang(clang) => clang.compile(&self.name, &self.ir)?,
            Origin::Rust(command) => _ = run(&self.name, command)?,
        }
        let (_, text) = crate::files::read(&self.ir)?;
        _ = std::fs::remove_file(&self.ir);
        Ok(text)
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
                let ir = self.next_file();
                let command = rustc::for_file(path, self.flags, &ir)?;
                self.units.push(Ok(Unit { name, ir, origin: Origin::Rust(command) }));
            }
            ending if C_FAMILY.contains(&ending) => {
                self.c_family(name, None, vec![Path::new(".").join(path).into()], Path::new("."))
            }
            ending if ending == "ll" || name == "-" => {
                self.units.push(Ok(Unit { name, ir: path.into(), origin: Origin::Given }))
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
        if compiler.is_some_and(|it| it.contains("++")) {
            words.insert(0, "--driver-mode=g++".into());
        }
        words.extend_from_slice(self.flags);
        let clang = Clang {
            program: self.clang.or(own).unwrap_or("clang".as_ref()).into(),
            folder: folder.into(),
            words,
            is_foreign: compiler.is_some() && own.is_none(),
        };
        self.units.push(Ok(Unit { name, ir: self.next_file(), origin: Origin::Clang(clang) }));
    }
}

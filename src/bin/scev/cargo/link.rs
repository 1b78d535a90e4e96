//! Stands between rustc and the linker, and gives that machine code in place of bitcode.
//!
//! The toolchain's LLD is first run on the same command, only to resolve symbols and to do ThinLTO's importing. So what is
//! exported, kept or dropped is decided by a real linker. The user's own linker then makes the output.

use super::bitcode::{self, Holder};
use super::modules::{Finished, Finisher, Treatment};
use super::session::Session;
use crate::launcher::{self, Printed, Settings, Supervisor};
use crate::report::Failure;
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::{env, fs, io};

/// In a folder of this name the program is the linker. It has the real one's name, from which rustc tells its kind.
pub const FOLDER: &str = "scev-cargo-linker";
const VARIABLE: &str = "SCEV_CARGO_LINK";

/// These have LLD write each module once it has its imports and has lost what is dead, and then stop.
const IMPORTING: [&str; 5] =
    ["--lto-O2", "--lto-newpm-passes=globaldce", "--save-temps=opt", "--lto-emit-llvm", "--thinlto-jobs=1"];
/// How the names of those files end. Each is beside its input, or beside the output.
const IMPORTED: &str = ".opt.bc";

/// A command that grows by more is given to the linker in a file.
const MOST_ADDED_WORDS: usize = 500;

/// What the wrapper of rustc knows of one link.
#[derive(Serialize, Deserialize)]
pub struct Link {
    pub linker: PathBuf,
    /// Of optimisation.
    pub level: u8,
    /// Rustc hides what a linker prints, so warnings and remarks go here. The file also says that there was bitcode.
    pub log: Option<PathBuf>,
}

impl Link {
    pub fn install(&self, rustc: &mut Command, session: &Session) -> io::Result<()> {
        let mut option = OsString::from("-Clinker=");
        option.push(session.alias(Path::new(FOLDER).join(self.linker.file_name().unwrap_or("cc".as_ref())))?);
        rustc.arg(option).env(VARIABLE, serde_json::to_string(self)?);
        Ok(())
    }
}

pub fn run(session: &Session, arguments: &[OsString]) -> Result<ExitCode, Failure> {
    let link: Link =
        serde_json::from_str(&env::var(VARIABLE).map_err(Failure::new)?).map_err(Failure::new)?;
    let failure = |error: io::Error| Failure::new(format_args!("scev cannot link: {error}"));
    let (words, has_response_file) = expanded(arguments).map_err(failure)?;
    let holders: Vec<Option<Holder>> = words.iter().map(|word| bitcode::holder(word.as_ref())).collect();
    if holders.iter().all(Option::is_none) {
        return Err(launcher::exec(Command::new(&link.linker).args(arguments)));
    }

    let supervisor = Supervisor::start().map_err(failure)?;
    let finisher =
        Finisher { session, supervisor: &supervisor, level: link.level, settings: Settings::read()? };
    let work = Work { link: &link, finisher, words, holders, has_response_file };
    let linked = work.link().map_err(failure)?;
    if let Some(log) = &link.log {
        fs::write(log, linked.told).map_err(failure)?;
    }
    linked.printed.show().map_err(failure)?;
    drop(supervisor);
    Ok(launcher::end_like(linked.status))
}

/// Rustc gives a long command as one file, with a word to a line and a backslash before each space or backslash.
fn expanded(arguments: &[OsString]) -> io::Result<(Vec<OsString>, bool)> {
    let [only] = arguments else { return Ok((arguments.into(), false)) };
    let Some(file) = only.to_str().and_then(|it| it.strip_prefix('@')) else {
        return Ok((arguments.into(), false));
    };
    let unescaped =
        |line: &str| line.split("\\\\").map(|part| part.replace("\\ ", " ")).collect::<Vec<_>>().join("\\");
    Ok((fs::read_to_string(file)?.lines().map(|line| unescaped(line).into()).collect(), true))
}

struct Work<'a> {
    link: &'a Link,
    finisher: Finisher<'a>,
    words: Vec<OsString>,
    /// For each word that names a file with bitcode.
    holders: Vec<Option<Holder>>,
    has_response_file: bool,
}

/// How the real linker ended.
struct Linked {
    status: ExitStatus,
    printed: Printed,
    /// Our own lines.
    told: String,
}

impl Work<'_> {
    fn link(&self) -> io::Result<Linked> {
        let optimised = self.import().and_then(|modules| self.link_with(&modules, Treatment::Optimised));
        let cause = match optimised {
            Ok(linked) if linked.status.success() => return Ok(linked),
            Ok(linked) => linked.printed.complaint(linked.status),
            Err(error) => error,
        };
        // Each module by itself is what rustc would have given the linker. If that fails too, the fault is not ours.
        let mut modules = Vec::new();
        for (index, holder) in self.holders.iter().enumerate() {
            if let Some(holder) = holder {
                modules.extend(holder.unpack(self.finisher.supervisor, &index.to_string())?);
            }
        }
        let mut linked = self.link_with(&modules, Treatment::Plain)?;
        if linked.status.success() {
            linked.told = format!("scev: warning: built plainly, since optimising failed: {cause}\n");
        }
        Ok(linked)
    }

    /// The modules that the output needs, each with what it may inline from the others, in the order of the inputs.
    fn import(&self) -> io::Result<Vec<PathBuf>> {
        let folder = self.finisher.supervisor.scratch().join("imported");
        fs::create_dir(&folder)?;
        let mut search = OsString::from("-B");
        search.push(&self.finisher.session.toolchain.lld_for_cc);
        let mut words = vec![search];
        for (index, (word, holder)) in self.words.iter().zip(&self.holders).enumerate() {
            if let Some(holder) = holder {
                words.push(holder.alias(&folder.join(format!("{index:06}")))?.into());
            } else if index > 0 && self.words[index - 1] == "-o" {
                words.push(folder.join("output").into());
            } else if !is_for_lto(word) && !word.as_encoded_bytes().starts_with(b"--ld-path=") {
                words.push(word.clone());
            }
        }
        words.push("-fuse-ld=lld".into());
        words.extend(IMPORTING.map(|option| format!("-Wl,{option}").into()));
        let (status, printed) = self.call_linker(&words)?;
        if !status.success() {
            return Err(printed.complaint(status));
        }
        let mut modules = Vec::new();
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if path.as_os_str().as_encoded_bytes().ends_with_str(IMPORTED) {
                modules.push(path);
            }
        }
        modules.sort();
        Ok(modules)
    }

    /// The objects stand where the first bitcode did, which is before the libraries that they need.
    fn link_with(&self, modules: &[PathBuf], treatment: Treatment) -> io::Result<Linked> {
        let mut objects = Vec::new();
        let mut told = String::new();
        for Finished { object, lines } in self.finisher.finish_all(modules, treatment)? {
            objects.push(OsString::from(object));
            told += &lines;
        }
        let mut words = Vec::new();
        for (index, (word, holder)) in self.words.iter().zip(&self.holders).enumerate() {
            if let Some(holder) = holder {
                words.append(&mut objects);
                words.extend(
                    holder.machine_code(self.finisher.supervisor, &index.to_string())?.map(OsString::from),
                );
            } else if !is_for_lto(word) {
                words.push(word.clone());
            }
        }
        let (status, printed) = self.call_linker(&words)?;
        Ok(Linked { status, printed, told })
    }

    fn call_linker(&self, words: &[OsString]) -> io::Result<(ExitStatus, Printed)> {
        let supervisor = self.finisher.supervisor;
        let mut linker = Command::new(&self.link.linker);
        // The objects of the dependencies may take more room than their libraries did.
        if self.has_response_file || words.len() > self.words.len() + MOST_ADDED_WORDS {
            let mut text = Vec::new();
            for word in words {
                text.push(b'"');
                text.extend(word.as_encoded_bytes().replace("\\", "\\\\").replace("\"", "\\\""));
                text.extend(b"\"\n");
            }
            let file = supervisor.scratch().join("arguments");
            supervisor.write(&file, &text)?;
            let mut argument = OsString::from("@");
            argument.push(file);
            linker.arg(argument);
        } else {
            linker.args(words);
        }
        let (status, printed) = supervisor.run_on(linker, Stdio::null())?;
        supervisor.die_if_killed(status);
        Ok((status, printed))
    }
}

/// Whether rustc has added this word for a linker that reads bitcode.
fn is_for_lto(word: &OsStr) -> bool {
    ["-Wl,-plugin-opt=", "-plugin-opt="].iter().any(|start| word.as_encoded_bytes().starts_with_str(start))
}

//! Has clang write IR to one file and nothing else, whatever flags it was given.
//!
//! A flag can reach the compiler in many spellings, and from response files, configuration files and the environment.
//! So the driver is only asked what it would run. Of that job, the options that are known to write nothing are kept.

use super::inputs::{attempt, refusal, run};
use crate::report::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Response files may name one another. More than these is taken for a cycle.
const MOST_RESPONSE_FILES: usize = 1000;

/// Flags of the driver that it acts on itself, that split its job, or that GCC alone has. These have a value in the next word.
const DROPPED_WITH_VALUE: [&str; 8] =
    ["-o", "--output", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics", "-serialize-diagnostics"];
/// The same by prefix.
const DROPPED: [&str; 7] =
    ["-M", "-Wp,-M", "-save-temps", "--save-temps", "--output=", "-fmodule-mapper", "-fdeps-"];

/// The options of a job that are kept with the next word.
#[rustfmt::skip]
const KEPT_WITH_VALUE: [&str; 38] = [
    "-triple", "-aux-triple", "-target-cpu", "-target-feature", "-target-abi", "-tune-cpu", "-mfloat-abi", "-mfpmath", "-mrelocation-model",
    "-mthread-model", "-pic-level", "-stack-protector", "-resource-dir", "-main-file-name", "-working-directory", "-D", "-U", "-I", "-F",
    "-include", "-include-pch", "-imacros", "-isystem", "-isystem-after", "-iquote", "-idirafter", "-isysroot", "-iprefix", "-iwithprefix",
    "-iwithprefixbefore", "-iwithsysroot", "-iframework", "-ivfsoverlay", "-c-isystem", "-cxx-isystem", "-internal-isystem",
    "-internal-externc-isystem", "-internal-iframework",
];
/// Those that are kept by their prefix.
#[rustfmt::skip]
const KEPT: [&str; 37] = [
    "-D", "-U", "-I", "-F", "-O", "-std=", "-nostd", "-nobuiltininc", "-undef", "-pthread", "-pic-is-pie", "-isystem", "-iquote", "-idirafter",
    "-cl-", "-exception-model=", "-target-sdk-version=", "--embed-dir=", "-debug-info-", "-dwarf-version=", "-no-opaque-pointers",
    "-relaxed-aliasing", "-no-struct-path-tbaa", "-no-pointer-tbaa", "-flto=", "-ffp-", "-fsanitize=", "-fsanitize-trap=", "-fsanitize-recover=",
    "-fmodule-file=", "-fmodule-map-file=", "-fmodule-name=", "-fprebuilt-module-path=", "-fcf-protection=", "-fwchar-type=",
    "-flax-vector-conversions=", "-ftrivial-auto-var-init=",
];
/// An `-f` or an `-m` is also kept if it has no value or a number, and so names no file. These choose a name themselves,
/// or ask for something other than IR.
#[rustfmt::skip]
const WRITING: [&str; 17] = [
    "-fixit", "-fsyntax-only", "-ftest-coverage", "-fprofile", "-fcoverage", "-ftime-", "-fmodule-output", "-fmodules-reduced", "-fstack-usage",
    "-fembed", "-ffat-lto", "-fthin", "-fdump", "-fcrash", "-mllvm", "-module", "-migrate",
];
/// The options that are dropped whose value may look like an option.
const OPAQUE: [&str; 6] =
    ["-mllvm", "-mmlir", "-plugin-arg-", "-record-command-line", "-dwarf-debug-flags", "-MT"];

/// One compilation, as its build would run it.
pub struct Clang {
    pub program: PathBuf,
    pub folder: PathBuf,
    pub words: Vec<OsString>,
    /// The flags were written for another compiler.
    pub is_foreign: bool,
}

impl Clang {
    pub fn compile(&self, name: &str, ir: &Path) -> Result<(), Failure> {
        let job = self.job(name, ir)?;
        let [program, _, options @ .., _, language, source] = &job[..] else {
            return Err(Failure::new(format_args!("the command for {name} compiles nothing")));
        };
        let mut options = self.without_precompiled_headers(harmless(options));
        // The debug info does not list the macros that come precompiled, and a part of the list is worse than none.
        let hides_macros =
            |it: &String| it == "-include-pch" || it == "-fmodules" || it.starts_with("-fmodule-file");
        if language == "c" || options.iter().any(hides_macros) {
            options.retain(|it| it != "-debug-info-macro");
        }
        let mut cache = OsString::from("-fmodules-cache-path=");
        cache.push(ir.with_extension("modules"));
        let mut home = OsString::from("-fdebug-compilation-dir=");
        home.push(self.folder.canonicalize().map_err(Failure::new)?);
        let mut command = Command::new(program);
        command.current_dir(&self.folder).arg("-cc1").args(options).args([cache, home]);
        command.args(["-w", "-fno-validate-pch", "-emit-llvm", "-o"]).arg(ir).args(["-x", language, source]);
        run(name, &mut command).map(drop)
    }

    /// The words of the driver's first job, or none. Clang is not given those of another compiler's flags that it does not know.
    fn job(&self, name: &str, ir: &Path) -> Result<Vec<String>, Failure> {
        let mut words = self.driver_words()?;
        loop {
            let mut command = Command::new(&self.program);
            command.current_dir(&self.folder).arg("-###").args(&words);
            command.args(["-w", "-g", "-gcolumn-info", "-fdebug-macro", "-fstandalone-debug"]);
            command.args(["-flto=thin", "-S", "-emit-llvm", "-o"]).arg(ir);
            // The driver opens these even when it runs nothing. The last of each counts.
            command.arg("-MJ").arg(ir.with_extension("json"));
            command.arg("--serialize-diagnostics").arg(ir.with_extension("dia"));
            let mut output = attempt(name, &mut command)?;
            let printed = String::from_utf8_lossy(&output.stderr).into_owned();
            let (preface, jobs) = printed.split_at(printed.find("\n \"").unwrap_or(printed.len()));
            let errors: Vec<&str> = preface.lines().filter(|it| it.contains("error: ")).collect();
            if errors.is_empty() && output.status.success() {
                let line = jobs.split_inclusive("\"\n").find(|it| it.contains("\" \"-cc1\" "));
                return Ok(line.and_then(|it| shlex::split(&it[it.find('"')?..])).unwrap_or_default());
            }
            let unknown: Vec<&str> = errors
                .iter()
                .filter(|it| it.contains("unknown argument"))
                .filter_map(|it| it.split('\'').nth(1))
                .collect();
            let before = words.len();
            words.retain(|word| unknown.iter().all(|it| word != it));
            if !self.is_foreign || words.len() == before {
                if !errors.is_empty() {
                    output.stderr = errors.join("\n").into_bytes();
                }
                return Err(refusal(name, &command, &output));
            }
        }
    }

    /// The build's words with its response files read, for a release.
    fn driver_words(&self) -> Result<Vec<OsString>, Failure> {
        let mut pending: Vec<OsString> = self.words.iter().rev().cloned().collect();
        let mut words: Vec<OsString> = Vec::new();
        let mut files = 0;
        let mut is_value = false;
        while let Some(word) = pending.pop() {
            let text = word.to_string_lossy();
            let is_passed_on = words.last().is_some_and(|it| it == "-Xclang" || it == "-Xpreprocessor");
            if let Some(file) =
                text.strip_prefix('@').map(|it| self.folder.join(it)).filter(|it| it.is_file())
            {
                files += 1;
                if files > MOST_RESPONSE_FILES {
                    return Err(Failure::new(format_args!(
                        "the response file {} names itself",
                        file.display()
                    )));
                }
                let (name, contents) = crate::files::read(&file)?;
                let inside = shlex::split(&contents.trim_start_matches('\u{feff}').replace('\r', "\n"))
                    .ok_or_else(|| Failure::new(format_args!("a quote in {name} is not closed")))?;
                pending.extend(inside.into_iter().rev().map(OsString::from));
            } else if is_value {
                is_value = false;
            } else if is_passed_on {
                words.push(word);
            } else if DROPPED_WITH_VALUE.contains(&&*text) {
                is_value = true;
            } else if text != "--" && !DROPPED.iter().any(|it| text.starts_with(it)) {
                words.push(word);
            }
        }
        let level = words.iter().rfind(|it| it.to_string_lossy().starts_with("-O"));
        if !level.is_some_and(|it| it == "-O3" || it == "-Ofast") {
            words.push("-O2".into());
        }
        Ok(words)
    }

    /// A precompiled header suits only its own compiler and flags. So its text is included instead, if that lies beside it.
    fn without_precompiled_headers(&self, mut options: Vec<String>) -> Vec<String> {
        while let Some(at) = options.iter().position(|it| it == "-include-pch") {
            let header = Path::new(&options[at + 1]).with_extension("").display().to_string();
            if !self.folder.join(&header).is_file() {
                break;
            }
            if options.windows(2).any(|it| it[0] == "-include" && it[1] == header) {
                options.drain(at..at + 2);
            } else {
                options.splice(at..at + 2, ["-include".into(), header]);
            }
        }
        options
    }
}

/// The options of a job that say what the source means, and write nothing.
fn harmless(options: &[String]) -> Vec<String> {
    let is_number = |text: &str| text.bytes().all(|it| it.is_ascii_digit() || it == b'.');
    let mut kept = Vec::new();
    let mut rest = options.iter().peekable();
    while let Some(option) = rest.next() {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|it| option.starts_with(it));
        if KEPT_WITH_VALUE.contains(&&**option) {
            if let Some(value) = rest.next() {
                kept.extend([option.clone(), value.clone()]);
            }
        } else if starts(&OPAQUE) {
            rest.next();
        } else if starts(&KEPT) {
            kept.push(option.clone());
        } else if starts(&["-f", "-m"]) && !starts(&WRITING) {
            let separate = rest.next_if(|it| !it.starts_with('-'));
            let value = separate.map(|it| &**it).or(option.split_once('=').map(|it| it.1));
            if value.is_none_or(is_number) {
                kept.push(option.clone());
                kept.extend(separate.cloned());
            }
        }
    }
    kept
}

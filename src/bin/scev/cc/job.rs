//! One command of clang's driver, and the two halves of one that compiles.

use std::path::Path;
use std::process::Command;

/// A job with one of these is left whole: it instruments the code, reports on its passes, optimises later anyway, or
/// has a flag that clang ignores for IR.
#[rustfmt::skip]
const WHOLE: [&str; 29] = [
    "-fsanitize", "-fprofile", "-fcoverage", "-ftest-coverage", "-coverage-notes", "-coverage-data", "-fxray", "-finstrument",
    "-pg", "-fmemory-profile", "-fpseudo-probe", "-flto", "-ffat-lto", "-fthinlto", "-fembed", "-fcuda", "-fmodule-output",
    "-fpass-plugin", "-load", "-Rpass", "-opt-record", "-ftime-", "-stats-file", "-serialize-diagnostic",
    "-disable-llvm-passes", "--show-includes", "-v", "-fexperimental-sanitize", "-mthread-model",
];

pub struct Job {
    /// The program comes first. In a job that compiles, `-x`, the language and the source come last.
    words: Vec<String>,
}

impl Job {
    /// A line of `clang -###`, which is quoted as for a shell.
    pub fn parse(line: &str) -> Option<Job> {
        shlex::split(line).filter(|words| !words.is_empty()).map(|words| Job { words })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    pub fn is_compile(&self) -> bool {
        self.words.get(1).is_some_and(|word| word == "-cc1")
    }

    pub fn source(&self) -> &str {
        &self.words[self.words.len() - 1]
    }

    /// The half that writes IR as it is before vectorising and unrolling, if this job makes fast code from C or C++.
    ///
    /// That is the pipeline for ThinLTO's first step. The last `-o` and the last action count.
    pub fn simplifying(&self, output: &Path) -> Option<Command> {
        let [_, options @ .., flag, language, source] = &self.words[..] else { return None };
        let is_whole = |word: &String| {
            WHOLE.iter().any(|flag| word.starts_with(flag) && (*flag != "-v" || word == flag))
                && !word.starts_with("-fcoverage-compilation-dir")
        };
        let level = options.iter().rfind(|word| word.starts_with("-O"))?;
        let is_split = self.is_compile()
            && flag == "-x"
            && matches!(&**language, "c" | "c++" | "cpp-output" | "c++-cpp-output")
            && matches!(&**level, "-O2" | "-O3" | "-O4" | "-Ofast")
            && options.iter().any(|word| word == "-emit-obj" || word == "-S")
            && !options.iter().any(is_whole)
            && Path::new(source).is_file();
        let mut command = Command::new(&self.words[0]);
        command.args(options.iter().filter(|&word| word != "-emit-obj" && word != "-S"));
        command.args(["-emit-llvm", "-flto=thin", "-o"]).arg(output).args([flag, language, source]);
        is_split.then_some(command)
    }

    /// The half that takes that IR to the job's own output.
    pub fn finishing(&self, input: &Path) -> Command {
        let (mut command, options) = (Command::new(&self.words[0]), &self.words[1..self.words.len() - 3]);
        command
            .args(
                options
                    .iter()
                    .filter(|&word| word != "-discard-value-names" && word != "-disable-llvm-verifier"),
            )
            .args(["-x", "ir"])
            .arg(input);
        command
    }
}

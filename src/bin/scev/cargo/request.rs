//! Cargo's command line, as far as `scev cargo` needs to understand it. Cargo itself reports what is wrong with it.

use super::plain::Plain;
use bstr::ByteSlice;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::process::Command;

/// The options of the five commands that take a value.
#[rustfmt::skip]
const WITH_VALUE: [&str; 29] = [
    "--artifact-dir", "--bench", "--bin", "--branch", "--color", "--config", "--example", "--exclude", "--features", "--git",
    "--index", "--jobs", "--lockfile-path", "--manifest-path", "--message-format", "--package", "--path", "--profile",
    "--registry", "--rev", "--root", "--tag", "--target", "--target-dir", "--test", "--vers", "--version", "-C", "-Z",
];

/// The short options that matter here, by their long names.
const SHORT: [(u8, &str); 8] = [
    (b'p', "--package"),
    (b'F', "--features"),
    (b'j', "--jobs"),
    (b'm', "--manifest-path"),
    (b'r', "--release"),
    (b'h', "--help"),
    (b'C', "-C"),
    (b'Z', "-Z"),
];

struct Given {
    name: String,
    value: Option<OsString>,
    /// Which of the words it takes.
    words: Range<usize>,
}

pub struct Request {
    /// What followed a leading `+`.
    toolchain: Option<OsString>,
    words: Vec<OsString>,
    /// Where the command is among the words.
    verb: Option<usize>,
    options: Vec<Given>,
}

/// The options in a word that starts with a dash, and any value that is joined to the last of them.
fn split(word: &[u8]) -> (Vec<String>, Option<&[u8]>) {
    if word.starts_with(b"--") {
        let (name, value) =
            word.split_once_str("=").map_or((word, None), |(name, value)| (name, Some(value)));
        return (vec![name.to_str_lossy().into()], value);
    }
    let mut names = Vec::new();
    for (index, letter) in word.iter().enumerate().skip(1) {
        let Some((_, name)) = SHORT.iter().find(|(short, _)| short == letter) else { continue };
        names.push(name.to_string());
        let rest = &word[index + 1..];
        if WITH_VALUE.contains(name) && !rest.is_empty() {
            return (names, Some(rest.strip_prefix(b"=").unwrap_or(rest)));
        }
    }
    (names, None)
}

impl Request {
    pub fn new(mut words: Vec<OsString>) -> Request {
        let toolchain = words.first().and_then(|it| it.to_str()?.strip_prefix('+')).map(OsString::from);
        if toolchain.is_some() {
            words.remove(0);
        }
        let mut request = Request { toolchain, words, verb: None, options: Vec::new() };
        let mut at = 0;
        while let Some(word) = request.words.get(at).filter(|word| *word != "--") {
            if word.as_encoded_bytes().starts_with(b"-") {
                at = request.read_options(at);
                continue;
            }
            // The rest is for the program.
            if matches!(request.verb(), "run" | "r") {
                break;
            }
            request.verb.get_or_insert(at);
            at += 1;
        }
        request
    }

    /// Reads the word at `start` with its value, and says where the next one is.
    fn read_options(&mut self, start: usize) -> usize {
        let (names, joined) = split(self.words[start].as_encoded_bytes());
        let mut value = joined.map(|it| it.to_os_str_lossy().into_owned());
        let mut end = start + 1;
        if value.is_none() && names.last().is_some_and(|name| WITH_VALUE.contains(&name.as_str())) {
            value = self.words.get(end).filter(|it| !it.as_encoded_bytes().starts_with(b"-")).cloned();
            end += usize::from(value.is_some());
        }
        self.options.extend(names.into_iter().map(|name| Given {
            name,
            value: value.clone(),
            words: start..end,
        }));
        end
    }

    pub fn verb(&self) -> &str {
        self.verb.and_then(|at| self.words[at].to_str()).unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        self.options.iter().any(|option| option.name == name)
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &OsStr> {
        self.options
            .iter()
            .filter(move |option| option.name == name)
            .filter_map(|option| option.value.as_deref())
    }

    /// A custom profile's level of optimisation is seen only when rustc is called.
    pub fn may_serve(&self) -> Result<(), Plain> {
        let is_release_by_default = match self.verb() {
            _ if self.has("--help") => return Err(Plain::OtherCommand),
            "build" | "b" | "run" | "r" | "test" | "t" => false,
            "bench" | "install" => true,
            _ => return Err(Plain::OtherCommand),
        };
        let is_release = match self.values("--profile").last() {
            Some(profile) => profile != "dev" && profile != "test",
            None => self.has("--release") || is_release_by_default && !self.has("--debug"),
        };
        if !is_release {
            return Err(Plain::DebugProfile);
        }
        // Ours would silently take its place.
        let names_tool = |setting: &OsStr| {
            let text = std::fs::read(setting).unwrap_or_else(|_| setting.as_encoded_bytes().into());
            let mut keys = text.lines().filter_map(|line| Some(line.split_once_str("=")?.0.trim_ascii()));
            keys.any(|key| ["rustc", "rustc-wrapper", "rustdoc"].iter().any(|tool| key.ends_with_str(tool)))
        };
        if self.values("--config").any(names_tool) {
            return Err(Plain::ToolOnCommandLine);
        }
        Ok(())
    }

    /// A program of the toolchain that was asked for.
    pub fn tool(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.envs(self.toolchain.iter().map(|name| ("RUSTUP_TOOLCHAIN", name)));
        command
    }

    /// Cargo tells its subcommands where it is.
    pub fn cargo(&self) -> Command {
        self.tool(std::env::var_os("CARGO").filter(|_| self.toolchain.is_none()).unwrap_or("cargo".into()))
    }

    pub fn as_given(&self) -> Command {
        let mut command = self.cargo();
        command.args(&self.words);
        command
    }

    /// The command without the user's `--target-dir`, and with `added` after the last of its options.
    pub fn with_options(&self, added: &[OsString]) -> Command {
        let last = self.options.iter().map(|option| option.words.end - 1).chain(self.verb).max();
        let mut command = self.cargo();
        for (at, word) in self.words.iter().enumerate() {
            if !self.options.iter().any(|it| it.name == "--target-dir" && it.words.contains(&at)) {
                command.arg(word);
            }
            if Some(at) == last {
                command.args(added);
            }
        }
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(line: &str) -> Request {
        Request::new(line.split(' ').map(OsString::from).collect())
    }

    #[test]
    fn the_profile_is_read_in_any_spelling() {
        for line in [
            "b -r",
            "-q build -vr",
            "+nightly test --profile=fast",
            "bench",
            "--color never run -rpx",
            "install x",
        ] {
            assert!(request(line).may_serve().is_ok(), "{line}");
        }
        for line in [
            "build -pr",
            "build -F r",
            "run x --release",
            "test -- -r",
            "install --debug x",
            "bench --profile dev",
        ] {
            assert!(matches!(request(line).may_serve(), Err(Plain::DebugProfile)), "{line}");
        }
    }

    #[test]
    fn only_cargos_own_target_folder_is_replaced() {
        for (line, wanted) in [
            ("build --target-dir x -r", "build -r OURS"),
            ("test -r name --target-dir=x -- --target-dir y", "test -r name OURS -- --target-dir y"),
            ("run -r --bin b x --target-dir y", "run -r --bin b OURS x --target-dir y"),
            ("-v bench", "-v bench OURS"),
        ] {
            let command = request(line).with_options(&["OURS".into()]);
            assert_eq!(command.get_args().collect::<Vec<_>>().join(OsStr::new(" ")), wanted);
        }
    }
}

//! Asks clang's driver, with `-###`, what it would run.

use super::job::Job;
use super::reason::Reason;
use crate::launcher::Supervisor;
use bstr::{ByteSlice, ByteVec};
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;

/// The driver does more for these than its jobs show, or less. One that ends in `*` is a prefix.
const DRIVER_FLAGS: [&str; 8] = [
    "-###",
    "-MJ*",
    "-gen-cdb-fragment-path",
    "-gen-reproducer*",
    "-save-temps*",
    "--save-temps*",
    "-fproc-stat-report*",
    "-fdriver-only",
];

/// So it does for environment variables that start with these.
const DRIVER_VARIABLES: [&str; 3] = ["CC_PRINT_", "CC_LOG_", "FORCE_CLANG_DIAGNOSTICS_CRASH"];

/// These name a descriptor of the process that opens them, and a child's are not the user's.
const DESCRIPTORS: [&str; 5] = ["/dev/fd/", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/proc/self/fd/"];

/// How the lines start that follow the one with the driver's version.
const BANNER: [&str; 7] = [
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    "Configuration file: ",
    "System configuration file directory: ",
    "User configuration file directory: ",
];

/// The value of these options of a job is the driver's command line, for the object file.
const RECORDING: [&str; 2] = ["-record-command-line", "-dwarf-debug-flags"];

/// Response files that name each other would never end.
const MAX_RESPONSE_DEPTH: u32 = 16;

pub struct Listing {
    /// The driver's own diagnostics.
    pub warnings: Vec<u8>,
    pub jobs: Vec<Job>,
}

/// Whether asking is harmless, and the answer will be all that the command does.
pub fn may_ask(command: &[OsString]) -> Result<(), Reason> {
    let name = Path::new(&command[0]).file_name().unwrap_or_default().to_string_lossy();
    if !name.contains("clang") && name != "cc" && name != "c++" {
        return Err(Reason::NotClang);
    }
    for (variable, _) in std::env::vars_os() {
        let variable = variable.to_string_lossy();
        if DRIVER_VARIABLES.iter().any(|prefix| variable.starts_with(prefix)) {
            return Err(Reason::DriverActs(variable.into()));
        }
    }
    command[1..].iter().try_for_each(|argument| check_argument(argument, 0))
}

fn check_argument(argument: &OsStr, depth: u32) -> Result<(), Reason> {
    if DRIVER_FLAGS.iter().any(|pattern| super::job::matches(pattern, argument)) {
        return Err(Reason::DriverActs(argument.display().to_string()));
    }
    let bytes = argument.as_encoded_bytes();
    let response_file = bytes.strip_prefix(b"@").map(ByteSlice::to_path_lossy);
    let path = response_file.as_deref().unwrap_or(Path::new(argument));
    let is_special = path != "/dev/null" && path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    let is_macro = bytes.starts_with(b"-D");
    if is_special || (!is_macro && DESCRIPTORS.iter().any(|name| bytes.contains_str(name))) {
        return Err(Reason::Stream(argument.display().to_string()));
    }

    // The driver reports a response file that cannot be read.
    let Some(Ok(text)) = response_file.map(std::fs::read) else { return Ok(()) };
    if depth == MAX_RESPONSE_DEPTH {
        return Err(Reason::DeepResponseFiles);
    }
    // The driver does the real splitting. This only looks for trouble, and a word that is cut at a quoted space still shows it.
    for word in text.fields_with(|letter| letter.is_whitespace() || letter == '\u{feff}') {
        check_argument(
            &word.trim_with(|letter| letter == '"' || letter == '\'').to_os_str_lossy(),
            depth + 1,
        )?;
    }
    Ok(())
}

/// The driver cannot see our terminal. This goes first, so that the user's own choice wins.
pub fn colour() -> Option<&'static str> {
    let is_wanted = io::stderr().is_terminal()
        && anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
    is_wanted.then_some("-fcolor-diagnostics")
}

/// The jobs in a file of `CC_PRINT_OPTIONS`. A second heading makes it unreadable.
pub fn read_log(log: &[u8]) -> Option<Vec<Job>> {
    let commands = read_commands(log.strip_prefix(b"[Logging clang options]")?)?;
    commands.into_iter().map(|words| into_job(words).ok()).collect()
}

/// The jobs' temporary files are in the scratch folder.
pub fn ask(supervisor: &Supervisor, command: &[OsString]) -> Result<Listing, Reason> {
    let mut added = vec!["-###"];
    added.extend(colour());
    let mut driver = Command::new(&command[0]);
    driver.args(&added).args(&command[1..]);
    if let Some(folder) = supervisor.tmpdir() {
        driver.env("TMPDIR", folder);
    }
    let (status, printed) =
        supervisor.run(driver).map_err(|error| Reason::CannotRun(command[0].display().to_string(), error))?;
    supervisor.die_if_killed(status);

    // The jobs come last, and each starts with a space and a quote.
    let start = printed.stderr.find("\n \"").map_or(printed.stderr.len(), |newline| newline + 1);
    let (preamble, jobs) = printed.stderr.split_at(start);
    // Clang 14 gives status 0 after an error.
    if !status.success() || preamble.lines().any(is_error) {
        return Err(Reason::DriverRejects);
    }
    if !preamble.contains_str("\nInstalledDir: ") {
        return Err(if printed.stdout.is_empty() { Reason::NotClang } else { Reason::NoSource });
    }
    let mut commands = read_commands(jobs).ok_or(Reason::UnreadableJobs)?;
    for words in &mut commands {
        restore_recorded_command(words, &added);
    }
    let jobs: Vec<Job> = commands.into_iter().map(into_job).collect::<Result<_, _>>()?;
    if jobs.iter().any(|job| job.source() == "-") {
        return Err(Reason::Stream("standard input".into()));
    }
    Ok(Listing { warnings: diagnostics(preamble), jobs })
}

/// Whether a line starts like `clang: error: `. The message after that may quote anything.
fn is_error(line: &[u8]) -> bool {
    let line = anstream::adapter::strip_bytes(line).into_vec();
    line.split_str(": ").take(2).any(|field| field == b"error" || field == b"fatal error")
}

/// What comes before the jobs, without the banner that only `-###` prints.
fn diagnostics(preamble: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut lines = preamble.lines_with_terminator().peekable();
    while let Some(line) = lines.next() {
        let is_version = lines.peek().is_some_and(|next| next.starts_with_str(BANNER[0]));
        let is_banner = is_version || BANNER.iter().any(|start| line.starts_with_str(start));
        if !is_banner && !is_in_process(line) {
            kept.extend(line);
        }
    }
    kept
}

/// Whether a line only says that the driver would run the next job itself.
fn is_in_process(line: &[u8]) -> bool {
    line.trim_ascii() == b"(in-process)"
}

/// Reads one command to a line. A word is a space and then any bytes in quotes, newlines too; a backslash escapes a byte.
fn read_commands(mut text: &[u8]) -> Option<Vec<Vec<Vec<u8>>>> {
    let mut commands = Vec::new();
    while let Some(line) = text.lines_with_terminator().next() {
        if is_in_process(line) {
            text = &text[line.len()..];
            continue;
        }
        let mut words = Vec::new();
        while let Some(quoted) = text.strip_prefix(b" \"") {
            let mut bytes = quoted.iter();
            let mut word = Vec::new();
            loop {
                match *bytes.next()? {
                    b'"' => break,
                    b'\\' => word.push(*bytes.next()?),
                    byte => word.push(byte),
                }
            }
            words.push(word);
            text = bytes.as_slice();
        }
        text = text.strip_prefix(b"\n").or_else(|| text.strip_prefix(b"\r\n"))?;
        if !words.is_empty() {
            commands.push(words);
        }
    }
    Some(commands)
}

/// Takes the arguments that we `added` out of the command line that a job records. They come before the user's.
fn restore_recorded_command(words: &mut [Vec<u8>], added: &[&str]) {
    let ours = format!(" {}", added.join(" "));
    for index in 1..words.len() {
        if RECORDING.iter().any(|option| words[index - 1] == option.as_bytes()) {
            words[index] = words[index].replacen(&ours, "", 1);
        }
    }
}

fn into_job(words: Vec<Vec<u8>>) -> Result<Job, Reason> {
    let words: Result<_, _> = words.into_iter().map(ByteVec::into_os_string).collect();
    words.ok().and_then(Job::new).ok_or(Reason::UnreadableJobs)
}

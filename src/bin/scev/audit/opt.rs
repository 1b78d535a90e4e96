//! Running LLVM's `opt` on a module's text. It is never waited for past its time, nor read past a limit.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// LLVM prints shared expressions as trees, so a small module can have an endless printout.
const MOST_BYTES: u64 = 1 << 28;
const POLL: Duration = Duration::from_millis(2);
/// LLVM 14 reads `ptr` only with this option, and names it in its error.
const OPAQUE_POINTERS: &str = "-opaque-pointers";

/// What `program` prints of scalar evolution, or why it did not.
pub fn print_scalar_evolution(program: &Path, text: &str, limit: Duration) -> Result<String, String> {
    run(program, &[], text, limit).or_else(|error| match error.contains(OPAQUE_POINTERS) {
        true => run(program, &[OPAQUE_POINTERS], text, limit),
        false => Err(error),
    })
}

fn run(program: &Path, options: &[&str], text: &str, limit: Duration) -> Result<String, String> {
    let mut command = Command::new(program);
    command.args(["-disable-output", "-passes=print<scalar-evolution>"]).args(options);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
    let mut child = child.map_err(|error| format!("cannot be started: {error}"))?;
    let result = converse(&mut child, text, limit);
    // Either fails only if it has ended already.
    _ = child.kill();
    _ = child.wait();
    result
}

fn converse(child: &mut Child, text: &str, limit: Duration) -> Result<String, String> {
    let (start, (sender, receiver)) = (Instant::now(), mpsc::channel());
    let late = || format!("did not finish in {} s; --opt-timeout gives it longer", limit.as_secs());
    let (mut input, output) = child.stdin.take().zip(child.stderr.take()).ok_or("has no pipes")?;
    let text = text.trim_start_matches('\u{feff}').to_owned();
    // If it stops reading, its status tells why.
    std::thread::spawn(move || input.write_all(text.as_bytes()));
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(output.take(MOST_BYTES).read_to_end(&mut bytes).map(|_| bytes))
    });
    let bytes = receiver.recv_timeout(limit).map_err(|_| late())?;
    let bytes = bytes.map_err(|error| format!("cannot be read from: {error}"))?;
    if bytes.len() as u64 == MOST_BYTES {
        return Err(format!("printed more than the limit of {} MiB", MOST_BYTES >> 20));
    }
    let printed = String::from_utf8_lossy(&bytes).into_owned();
    loop {
        match child.try_wait().map_err(|error| format!("cannot be waited for: {error}"))? {
            Some(status) if status.success() => return Ok(printed),
            Some(status) => return Err(format!("failed with {status}{}", complaint(&printed))),
            None if start.elapsed() > limit => return Err(late()),
            None => std::thread::sleep(POLL),
        }
    }
}

/// The first lines that say what went wrong, or else the last ones.
fn complaint(printed: &str) -> String {
    const LINES: usize = 4;
    let lines: Vec<&str> = printed.lines().collect();
    let is_cause =
        |line: &&str| ["error:", "warning:", "Assertion", "ERROR"].iter().any(|word| line.contains(word));
    let first = lines.iter().position(is_cause).unwrap_or(lines.len().saturating_sub(LINES));
    lines[first..].iter().take(LINES).map(|line| format!("\n{line:.300}")).collect()
}

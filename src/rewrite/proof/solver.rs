//! Runs the `z3` program, as a reader of `proofs/` would.

use std::io::Write;
use std::path::Path;
use std::process::Command;

/// What Z3 prints for `text`. The copy that `scripts/setup` unpacked goes before the system's.
pub(super) fn run(text: &str) -> String {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join(".z3/bin/z3");
    let output = Command::new(if own.exists() { &own } else { Path::new("z3") }).arg(file.path()).output();
    String::from_utf8(output.expect("`make setup` installs z3").stdout).unwrap()
}

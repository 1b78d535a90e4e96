//! `scev optimize` and `scev cc`. They use the `clang` on the path, or the one that `CLANG` names.

#[cfg(target_os = "linux")]
mod cargo;
mod dialect;
mod endings;
mod faults;
mod halves;
mod hardened;
mod kernels;
mod launcher;
mod native;
mod profit;
mod sources;
mod text;

use std::process::Command;

pub fn clang() -> String {
    std::env::var("CLANG").unwrap_or("clang".into())
}

/// A scratch folder to run commands in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// Leaves it on disk.
    pub fn keep(self) -> std::path::PathBuf {
        self.0.keep()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.0.path().join(name)).unwrap()).into()
    }

    /// The status, output and errors of a shell command, in which `scev` is the binary under test.
    pub fn attempt(&self, command: &str) -> (i32, String, String) {
        let binary = std::path::Path::new(env!("CARGO_BIN_EXE_scev"));
        let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let caches = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("caches");
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).env("PATH", path).env("XDG_CACHE_HOME", caches).current_dir(&self.0);
        let output = shell.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        (output.status.code().unwrap_or(-1), out, err)
    }

    pub fn run(&self, command: &str) -> String {
        let (status, out, err) = self.attempt(command);
        assert_eq!(status, 0, "{command}\n{err}");
        out
    }
}

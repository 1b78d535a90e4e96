//! The inputs of a link that hold bitcode.

use crate::launcher::{self, Supervisor};
use object::read::archive::ArchiveFile;
use object::{ReadCache, ReadRef};
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::process::Command;

const MAGIC: &[u8] = b"BC\xc0\xde";

/// An object that is bitcode, or a Rust library in which some are.
pub struct Holder {
    path: PathBuf,
    /// Where each module is in the file.
    modules: Vec<Range<usize>>,
    /// The names of those members of a library, if it also has machine code, as from a C compiler.
    among_machine_code: Option<Vec<String>>,
}

/// There is none for an option, or for a file that the linker should complain of.
pub fn holder(path: &Path) -> Option<Holder> {
    let extension = path.extension()?;
    if extension != "o" && extension != "rlib" {
        return None;
    }
    let file = &ReadCache::new(File::open(path).ok()?);
    let is_bitcode = |offset: u64| file.read_bytes_at(offset, MAGIC.len() as u64) == Ok(MAGIC);
    let mut modules = Vec::new();
    let mut names = Vec::new();
    let mut has_machine_code = false;
    if is_bitcode(0) {
        modules.push(0..file.len().ok()? as usize);
    } else {
        for member in ArchiveFile::parse(file).ok()?.members() {
            let member = member.ok()?;
            let (offset, size) = member.file_range();
            if is_bitcode(offset) {
                modules.push(offset as usize..(offset + size) as usize);
                names.push(String::from_utf8_lossy(member.name()).into());
            } else if !member.name().starts_with(b"lib.rmeta") && !member.name().ends_with(b".dwo") {
                has_machine_code = true;
            }
        }
    }
    let among_machine_code = has_machine_code.then_some(names);
    (!modules.is_empty()).then(|| Holder { path: path.into(), modules, among_machine_code })
}

impl Holder {
    /// A link to the file, named `stem` and its own extension.
    pub fn alias(&self, stem: &Path) -> io::Result<PathBuf> {
        let alias = stem.with_extension(self.path.extension().unwrap_or_default());
        launcher::symlink_file(path::absolute(&self.path)?, &alias)?;
        Ok(alias)
    }

    /// Each module as a scratch file.
    pub fn unpack(&self, supervisor: &Supervisor, stem: &str) -> io::Result<Vec<PathBuf>> {
        let bytes = fs::read(&self.path)?;
        let mut files = Vec::new();
        for module in &self.modules {
            let file = supervisor.scratch().join(format!("{stem}-{}.bc", files.len()));
            supervisor.write(&file, bytes.get(module.clone()).ok_or(io::ErrorKind::UnexpectedEof)?)?;
            files.push(file);
        }
        Ok(files)
    }

    /// A scratch copy of the library without its bitcode, unless nothing would be left.
    pub fn machine_code(&self, supervisor: &Supervisor, stem: &str) -> io::Result<Option<PathBuf>> {
        let Some(names) = &self.among_machine_code else { return Ok(None) };
        let copy = supervisor.scratch().join(format!("{stem}.a"));
        supervisor.write(&copy, &fs::read(&self.path)?)?;
        let mut archiver = Command::new("ar");
        archiver.arg("ds").arg(&copy).args(names);
        supervisor.output(archiver)?;
        Ok(Some(copy))
    }
}

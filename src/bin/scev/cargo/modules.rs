//! Takes a link's modules from bitcode to machine code: side by side, and through a cache.
//!
//! An entry of the cache is named for all that it is made from, and appears whole or not at all.

use super::session::Session;
use super::{foreign, worker};
use crate::launcher::{Key, Settings, Supervisor};
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::SystemTime;

#[derive(Clone, Copy, Debug)]
pub enum Treatment {
    Optimised,
    Plain,
}

pub struct Finished {
    pub object: PathBuf,
    /// The remarks, if they are wanted, or a warning.
    pub lines: String,
}

pub struct Finisher<'a> {
    pub session: &'a Session,
    pub supervisor: &'a Supervisor,
    pub level: u8,
    pub settings: Settings,
}

/// What lets one more module start.
enum Event {
    /// Cargo has a job to spare.
    Token(jobserver::Acquired),
    /// The module of this index is done, and gives back its token. Rustc's own job needs none.
    Done(usize, io::Result<Finished>, Option<jobserver::Acquired>),
}

impl Finisher<'_> {
    /// The results are in the order of the modules.
    pub fn finish_all(&self, modules: &[PathBuf], treatment: Treatment) -> io::Result<Vec<Finished>> {
        let mut results: Vec<Option<io::Result<Finished>>> = modules.iter().map(|_| None).collect();
        // The largest comes first, so that no long one is left for the end.
        let mut waiting: Vec<usize> = (0..modules.len()).collect();
        waiting.sort_by_cached_key(|&index| Reverse(modules[index].metadata().map_or(0, |it| it.len())));
        let mut waiting = waiting.into_iter();

        let (sender, events) = mpsc::channel();
        let tokens = sender.clone();
        let on_token = move |token: io::Result<_>| _ = token.map(|token| tokens.send(Event::Token(token)));
        let helper = foreign::jobserver().map(|client| client.into_helper_thread(on_token)).transpose()?;
        if let Some(helper) = &helper {
            (1..modules.len()).for_each(|_| helper.request_token());
        }
        thread::scope(|scope| {
            let mut left = modules.len();
            let mut token = None;
            while left > 0 {
                if let Some(index) = waiting.next() {
                    let sender = sender.clone();
                    scope.spawn(move || {
                        _ = sender.send(Event::Done(index, self.finish(&modules[index], treatment), token))
                    });
                } else {
                    drop(token);
                }
                token = match events.recv().expect("a sender is kept") {
                    Event::Token(token) => Some(token),
                    Event::Done(index, result, token) => {
                        results[index] = Some(result);
                        left -= 1;
                        token
                    }
                };
            }
        });
        results.into_iter().flatten().collect()
    }

    fn finish(&self, module: &Path, treatment: Treatment) -> io::Result<Finished> {
        let key = Key::new()?.with_program(&self.session.toolchain.llvm)?;
        let key =
            key.with(format!("{treatment:?} {} {}", self.level, self.settings.limit)).with(fs::read(module)?);
        let object = self.session.cache().join(key.name()).with_extension("o");
        let remarks = object.with_extension("remarks");
        // A file's time says when it was last used.
        let is_kept =
            |file: &Path| File::open(file).and_then(|it| it.set_modified(SystemTime::now())).is_ok();
        if !is_kept(&object) || !is_kept(&remarks) {
            let made = match treatment {
                Treatment::Optimised => self.optimise(module),
                Treatment::Plain => self.generate(module).map(|object| (object, Vec::new())),
            };
            match made {
                Ok((code, text)) => {
                    keep(&object, &fs::read(code)?)?;
                    keep(&remarks, &text)?;
                }
                // The cause may pass, so this result is not kept under the key.
                Err(cause) if matches!(treatment, Treatment::Optimised) => {
                    let lines = format!(
                        "scev: warning: a module is built plainly, since optimising failed: {cause}\n"
                    );
                    return Ok(Finished { lines, ..self.finish(module, Treatment::Plain)? });
                }
                Err(error) => return Err(error),
            }
        }
        let lines = if self.settings.wants_remarks { fs::read_to_string(remarks)? } else { String::new() };
        Ok(Finished { object, lines })
    }

    /// A scratch object, and the remarks.
    fn optimise(&self, module: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        let rewritten = module.with_extension("rewritten");
        let mut worker = Command::new(self.session.alias(worker::NAME)?);
        worker.arg(self.level.to_string()).arg(module).arg(&rewritten);
        let remarks = self.supervisor.output(worker)?;
        Ok((self.generate(&rewritten)?, remarks))
    }

    /// Runs LLVM's whole pipeline and its code generator. LLD does that as it would for LTO, with a section for each
    /// function and with both vectorisers, which LLVM's C API has no way to ask for.
    fn generate(&self, module: &Path) -> io::Result<PathBuf> {
        let level = self.level;
        let object = module.with_extension("o");
        let mut lld = Command::new(&self.session.toolchain.lld);
        lld.args(["-flavor", "gnu", "--relocatable", "--unique", "--threads=1", "--thinlto-jobs=1"]);
        lld.arg(format!("--lto-O{level}")).arg(format!("--lto-CGO{level}"));
        lld.arg(format!("--lto-newpm-passes=default<O{level}>")).arg(module).arg("-o").arg(&object);
        self.supervisor.output(lld)?;
        Ok(object)
    }
}

fn keep(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    file.write_all(contents)?;
    file.commit()
}

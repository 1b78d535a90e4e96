//! A launcher's children and scratch files, none of which outlives it.
//!
//! A signal that asks the process to end is sent on to the children. When they are gone the scratch folder is removed,
//! and the process dies of that signal. All of this happens under one lock, which is also held to start a child or to
//! write a file, so nothing new appears meanwhile. Nothing here knows of clang.

use shared_child::SharedChild;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tempfile::TempDir;

/// What children wrote to their standard output and error.
#[derive(Clone)]
pub struct Printed {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Printed {
    pub fn append(&mut self, more: Printed) {
        self.stdout.extend(more.stdout);
        self.stderr.extend(more.stderr);
    }

    /// Prints it as the children would have.
    pub fn show(&self) -> io::Result<()> {
        _ = io::stderr().write_all(&self.stderr);
        let mut stdout = io::stdout().lock();
        stdout.write_all(&self.stdout)?;
        stdout.flush()
    }

    /// Why a child failed, in one line.
    pub fn complaint(&self, status: ExitStatus) -> io::Error {
        let text = String::from_utf8_lossy(&self.stderr);
        let first = text.lines().find_map(|line| Some(line.split_once("error: ")?.1)).or(text.lines().next());
        io::Error::other(first.map_or_else(|| status.to_string(), String::from))
    }
}

/// What must not be left behind.
#[derive(Default)]
struct Charges {
    children: Vec<Arc<SharedChild>>,
    folder: Option<TempDir>,
}

fn lock(charges: &Mutex<Charges>) -> MutexGuard<'_, Charges> {
    charges.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Once it is dropped the scratch folder is gone, and signals have their default effect. A process has only one.
pub struct Supervisor {
    charges: Arc<Mutex<Charges>>,
    scratch: PathBuf,
    has_tmpdir: bool,
    #[cfg(unix)]
    _watcher: signals::Watcher,
}

impl Supervisor {
    /// A compiler needs no TMPDIR to compile a file, so without one the scratch folder is in the current folder.
    pub fn start() -> io::Result<Supervisor> {
        let charges = Arc::new(Mutex::new(Charges::default()));
        #[cfg(unix)]
        let _watcher = signals::Watcher::start(charges.clone())?;
        let mut held = lock(&charges);
        let in_tmpdir = TempDir::with_prefix("scev-");
        let has_tmpdir = in_tmpdir.is_ok();
        let folder = in_tmpdir.or_else(|_| TempDir::with_prefix_in(".scev-", "."))?;
        let scratch = folder.path().to_owned();
        held.folder = Some(folder);
        drop(held);
        Ok(Supervisor {
            charges,
            scratch,
            has_tmpdir,
            #[cfg(unix)]
            _watcher,
        })
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// A TMPDIR for a child, whose files are then removed with ours. If the user's is unusable the child should find it so.
    pub fn tmpdir(&self) -> Option<&Path> {
        self.has_tmpdir.then_some(&self.scratch)
    }

    pub fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let _held = lock(&self.charges);
        std::fs::write(path, contents)
    }

    /// Runs a child to its end, and keeps what it prints.
    ///
    /// Its standard input is a folder. So a child that reads it fails, where an empty input would mislead it, and the
    /// real input is still there for the plain command.
    pub fn run(&self, command: Command) -> io::Result<(ExitStatus, Printed)> {
        self.run_on(command, if cfg!(unix) { File::open(&self.scratch)?.into() } else { Stdio::null() })
    }

    /// The same with another input. Python, for one, does not start on a folder.
    pub fn run_on(&self, mut command: Command, input: Stdio) -> io::Result<(ExitStatus, Printed)> {
        let mut held = lock(&self.charges);
        let stdout = tempfile::tempfile_in(&self.scratch)?;
        let stderr = tempfile::tempfile_in(&self.scratch)?;
        command.stdin(input);
        command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let child = Arc::new(SharedChild::spawn(&mut command)?);
        held.children.push(child.clone());
        drop(held);

        let status = child.wait();
        lock(&self.charges).children.retain(|other| !Arc::ptr_eq(other, &child));
        Ok((status?, Printed { stdout: contents(stdout)?, stderr: contents(stderr)? }))
    }

    /// The standard output of a child that must succeed.
    pub fn output(&self, command: Command) -> io::Result<Vec<u8>> {
        let (status, printed) = self.run(command)?;
        if status.success() { Ok(printed.stdout) } else { Err(printed.complaint(status)) }
    }

    /// If someone killed the child that ended so, this process dies the same way: they meant the compilation to stop.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn die_if_killed(&self, status: ExitStatus) {
        #[cfg(unix)]
        if let Some(signal) = signals::sent_from_outside(status) {
            signals::die(&self.charges, signal);
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        lock(&self.charges).folder = None;
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(unix)]
mod signals {
    use super::{Charges, lock};
    use shared_child::unix::SharedChildExt;
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR2};
    use signal_hook::iterator::{Handle, Signals};
    use std::ffi::c_int;
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Arc, Mutex};
    use std::thread::JoinHandle;
    use std::time::Duration;

    /// The signals that ask a process to end, and can be caught.
    const REQUESTS: [c_int; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR2];

    /// A terminal sends these to the children too. A second one would kill a child while it removes its own files, so
    /// they get a moment for that.
    const FROM_TERMINAL: [c_int; 3] = [SIGHUP, SIGINT, SIGQUIT];
    const GRACE: Duration = Duration::from_millis(50);

    /// A thread that waits for a request.
    pub struct Watcher {
        is_over: Arc<AtomicBool>,
        handle: Handle,
        thread: Option<JoinHandle<()>>,
    }

    impl Watcher {
        pub fn start(charges: Arc<Mutex<Charges>>) -> io::Result<Watcher> {
            let ignored = ignored();
            let heeded = REQUESTS.into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0);
            let mut signals = Signals::new(heeded.clone())?;
            let is_over = Arc::new(AtomicBool::new(false));
            for signal in heeded {
                signal_hook::flag::register_conditional_default(signal, is_over.clone())?;
            }
            let handle = signals.handle();
            let thread = std::thread::Builder::new().spawn(move || {
                // A request that came just before the handle was closed is still pending.
                let request = signals.forever().next().or_else(|| signals.pending().next());
                if let Some(signal) = request {
                    die(&charges, signal);
                }
            })?;
            Ok(Watcher { is_over, handle, thread: Some(thread) })
        }
    }

    impl Drop for Watcher {
        fn drop(&mut self) {
            self.is_over.store(true, Ordering::SeqCst);
            self.handle.close();
            if let Some(thread) = self.thread.take() {
                _ = thread.join();
            }
        }
    }

    /// The mask of signals that the process was started to ignore, as by `nohup`. Only Linux tells that to safe code.
    fn ignored() -> u64 {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
    }

    /// The signal that ended a child, unless that was a fault of its own.
    pub fn sent_from_outside(status: ExitStatus) -> Option<c_int> {
        status.signal().filter(|signal| *signal == SIGKILL || REQUESTS.contains(signal))
    }

    pub fn die(charges: &Mutex<Charges>, signal: c_int) -> ! {
        let mut held = lock(charges);
        if !held.children.is_empty() && FROM_TERMINAL.contains(&signal) {
            std::thread::sleep(GRACE);
        }
        for child in &held.children {
            _ = child.send_signal(signal);
        }
        for child in &held.children {
            _ = child.wait();
        }
        held.folder = None;
        _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal)
    }
}

//! Why a command, or one of its sources, is left to plain clang.

use std::io;

/// The text of each case is its remark.
#[derive(Debug, thiserror::Error)]
pub enum Reason {
    #[error("the compiler is not clang")]
    NotClang,
    #[error("clang's driver acts on {0} itself")]
    DriverActs(String),
    #[error("{0} may be a stream, which can be used only once")]
    Stream(String),
    #[error("its response files are nested too deeply")]
    DeepResponseFiles,
    #[error("cannot write a temporary file: {0}")]
    NoScratch(io::Error),
    #[error("cannot write to the cache folder: {0}")]
    NoCache(io::Error),
    #[error("ccache has a prefix command of its own")]
    CcacheHasPrefix,
    #[error("ccache has no namespaces, which came with version 4.4")]
    OldCcache,
    #[error("cannot run {0}: {1}")]
    CannotRun(String, io::Error),
    #[error("clang's driver rejects the command")]
    DriverRejects,
    #[error("cannot read the jobs that clang's driver lists")]
    UnreadableJobs,
    #[error("the command compiles no source")]
    NoSource,
    #[error("a job of the command fails")]
    JobFails,

    #[error("it is not C or C++")]
    OtherLanguage,
    #[error("it is not compiled to an object or to assembly")]
    NoMachineCode,
    #[error("it is not compiled at -O2 or above")]
    NotOptimized,
    #[error("it reads what an earlier job of the command writes")]
    NeedsEarlierJob,
    #[error("-fsanitize={0} instruments memory or calls, which is more than a check by the front end")]
    Sanitized(String),
    #[error("{0} instruments the code")]
    Instrumented(String),
    #[error("{0} uses a profile of the code as it is")]
    Profiled(String),
    #[error("{0} keeps IR for a later step")]
    KeepsIr(String),
    #[error("{0} changes clang's pipeline")]
    OwnPipeline(String),
    #[error("{0} reports on one whole compilation")]
    Reports(String),
    #[error("with these flags, clang does not compile a test file")]
    ProbeFails,
    #[error("with these flags, clang compiles a test file differently in two steps")]
    HalvesDiffer,
    #[error("clang's back end has a warning, which only a plain compile places in the source")]
    BackEndWarns,
    #[error("cannot read its IR")]
    UnreadableIr,
    #[error("clang objects to the optimised IR")]
    RejectedIr,
}

impl Reason {
    /// Whether this is worth a warning to someone who asked for no remarks.
    pub fn is_our_fault(&self) -> bool {
        matches!(self, Reason::UnreadableIr | Reason::RejectedIr)
    }
}

//! Exit statuses, and error reports that point at their cause.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use scev::Error;
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

/// How a command ended. Of several, the greatest is the one to exit with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Done,
    Undecided,
    Refuted,
    BadInput,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(match status {
            Status::Done => 0,
            Status::Refuted => 1,
            Status::BadInput => 2,
            Status::Undecided => 3,
        })
    }
}

/// Why a command stopped early.
#[derive(Debug)]
pub enum Failure {
    /// A finished report.
    Input(String),
    /// Nobody reads the output any more.
    ClosedPipe,
}

impl Failure {
    /// A cause that has no place in any text.
    pub fn new(message: impl Display) -> Failure {
        Failure::rendered(Group::with_title(Level::ERROR.primary_title(message.to_string())))
    }

    /// An error in `source`, which came from `origin`: a file's name, or an option.
    pub fn in_text(origin: &str, source: &str, error: &Error) -> Failure {
        let Some(place) = error.place() else { return Failure::new(format_args!("{origin}: {error}")) };
        // Only the one line is shown, so that many errors in a large file do not each cost a pass over it.
        let span = place.span();
        let Some((before, after)) = source.split_at_checked(span.start) else {
            return Failure::new(format_args!("{origin}:{error}"));
        };
        let start = before.rfind(['\r', '\n']).map_or(0, |newline| newline + 1);
        let end = span.start + after.find(['\r', '\n']).unwrap_or(after.len());
        let mark = AnnotationKind::Primary.span(span.start - start..span.end.clamp(span.start, end) - start);
        let snippet = Snippet::source(&source[start..end]).line_start(place.line()).path(origin);
        let title = Level::ERROR.primary_title(error.cause().to_string());
        Failure::rendered(title.element(snippet.annotation(mark)))
    }

    fn rendered(group: Group<'_>) -> Failure {
        Failure::Input(Renderer::styled().render(&[group]))
    }

    /// Tells the user, and gives the status to exit with.
    pub fn report(self) -> Status {
        match self {
            Failure::Input(report) => {
                tell(report);
                Status::BadInput
            }
            Failure::ClosedPipe => Status::Done,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::new(error)
    }
}

/// Writes a line to standard error. If that fails there is nobody left to tell.
pub fn tell(message: impl Display) {
    _ = writeln!(anstream::stderr().lock(), "{message}");
}

//! What is said of each loop.

use crate::llvm::Location;
use std::fmt;

/// One thing about one loop.
#[derive(Clone, Debug)]
pub struct Remark {
    pub(super) function: String,
    pub(super) header: String,
    pub(super) location: Option<Location>,
    pub(super) is_change: bool,
    pub(super) text: String,
}

impl Remark {
    /// The function's name, such as `@f`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The name of the loop's header.
    pub fn header(&self) -> &str {
        &self.header
    }

    /// Where the loop is in the source, if there is debug info.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Whether the loop was rewritten.
    pub fn is_change(&self) -> bool {
        self.is_change
    }

    /// What was done, or why not.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Why a loop is left as it is, for a reason that lies in LLVM or in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    AlreadyOptimised,
    NotForSpeed,
    /// The function has something that may not be copied or renamed.
    Has(&'static str),
    GrownEnough,
    PastLimit,
    Unnamed,
    SeveralTypes,
    UnknownType,
    EnteredByException,
    NeedsLibrary,
    MixedWraps,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Refusal::AlreadyOptimised => "the function has been optimised already",
            Refusal::NotForSpeed => "the function is cold, or not to be optimised for speed",
            Refusal::Has(what) => return write!(f, "the function has {what}"),
            Refusal::GrownEnough => "the function has grown enough",
            Refusal::PastLimit => "the limit on rewritten loops has been reached",
            Refusal::Unnamed => "its plan reads a value that cannot be named here",
            Refusal::SeveralTypes => "it loads one place with several types",
            Refusal::UnknownType => "the type of one of its values is not known",
            Refusal::EnteredByException => "an exception enters it",
            Refusal::NeedsLibrary => "its guard needs arithmetic for which the target calls a library",
            Refusal::MixedWraps => {
                "its indices may wrap at different widths, which LLVM 22 vectorises wrongly"
            }
        })
    }
}

//! An error at a byte offset. It gets its line and column only if it reaches the caller.

use crate::Error;
use crate::limits::fixed::input::MAX_IR_NESTING;

pub(super) type Parsed<T> = Result<T, Fault>;

/// Boxed, so that the results on the reader's hot paths stay small.
#[derive(Clone, Debug)]
pub(super) struct Fault(Box<(u32, Error)>);

const NESTING: &str = "the nesting of a type or constant";

impl Fault {
    #[cold]
    pub(super) fn new(at: u32, message: impl Into<String>) -> Fault {
        Fault(Box::new((at, Error::Syntax(message.into()))))
    }

    #[cold]
    pub(super) fn limit(at: u32, what: &'static str, limit: u64) -> Fault {
        Fault(Box::new((at, Error::TooLarge { what, limit })))
    }

    pub(super) fn too_deep(at: u32) -> Fault {
        Fault::limit(at, NESTING, MAX_IR_NESTING.into())
    }

    pub(super) fn is_too_deep(&self) -> bool {
        matches!(self.0.1, Error::TooLarge { what: NESTING, .. })
    }

    pub(super) fn into_parts(self) -> (u32, Error) {
        *self.0
    }
}

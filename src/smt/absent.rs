//! The solver of a build without Z3: it decides nothing.

use super::Answer;
use crate::num::Int;

pub(crate) struct Session;

impl Session {
    pub(crate) fn new() -> Session {
        Session
    }

    pub(crate) fn with_options(_options: &[(&str, &str)]) -> Session {
        Session
    }

    pub(crate) fn push(&mut self) {}

    pub(crate) fn pop(&mut self) {}

    pub(crate) fn assert_text(&mut self, _text: &str) {}

    pub(crate) fn check(&mut self, _rlimit: u32) -> Answer {
        Answer::Unknown("built without Z3".into())
    }

    pub(crate) fn take_work(&mut self) -> u64 {
        0
    }

    pub(crate) fn value(&mut self, _name: &str) -> Option<Int> {
        None
    }
}

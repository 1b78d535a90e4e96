//! What a text promises beyond the SSA form.
//!
//! Leaving a promise out only adds runs, so proofs and analyses need none of this. A counterexample does: a run that
//! breaks such a promise is undefined, and refutes nothing.

use super::{Attributes, Value};

/// The further promises of a value, or of a whole function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Caveats {
    /// Something that is not known to be harmless, such as ``the attribute `allocsize` ``.
    pub unknown: Option<Box<str>>,
    /// What a call promises of its operands. None of them is poison.
    pub operands: Vec<(Value, Attributes)>,
    /// For an argument, this is about the pointers based on it. For a function, it is about memory that belongs neither
    /// to its arguments nor to its stack.
    pub forbidden: Forbidden,
    /// The argument points to an object of its own, of exactly its dereferenceable size.
    pub is_copy: bool,
}

/// What may not be done with a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Forbidden {
    pub load: bool,
    pub store: bool,
    /// Storing the pointer itself.
    pub capture: bool,
}

impl Forbidden {
    pub(crate) const NOTHING: Forbidden = Forbidden { load: false, store: false, capture: false };

    pub(crate) fn add(&mut self, other: Forbidden) {
        self.load |= other.load;
        self.store |= other.store;
        self.capture |= other.capture;
    }
}

impl Caveats {
    pub(crate) const NONE: Caveats =
        Caveats { unknown: None, operands: Vec::new(), forbidden: Forbidden::NOTHING, is_copy: false };

    /// Keeps the first thing that is unknown.
    pub(crate) fn note(&mut self, unknown: Option<&str>) {
        if self.unknown.is_none() {
            self.unknown = unknown.map(Box::from);
        }
    }
}

//! Every tunable limit. Each counts work or size, never time, so results repeat.

/// Bounds on the size of results and on the work spent finding them.
///
/// Reaching one never makes an answer wrong; the answer is less simple, or unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most operands in a recurrence that a fold may create.
    pub addrec_size: usize,
    /// The most nodes in a result, counted as it prints.
    pub term_size: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { addrec_size: 16, term_size: 512 }
    }
}

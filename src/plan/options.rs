//! What a client would use of a function's plans.

/// Says what a client would use, before any loop is analysed. No work is spent on the rest.
///
/// ```
/// use scev::plan::PlanOptions;
///
/// let mut options = PlanOptions::for_checks();
/// options.only_what_pays = true;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanOptions {
    /// Plans have counts and recurrences, and a loop is planned for its loads alone.
    pub claims: bool,
    /// A loop with no check and no load to hoist is planned too, to rule out that its counters wrap.
    pub wrapping: bool,
    /// The solver is asked only where the affine tier leaves something within its reach. Guards may be a little longer.
    pub quick: bool,
    /// A plan whose [`Profit`](super::Profit) is not `Pays` is left out, and the loops inside it get their own.
    pub only_what_pays: bool,
    /// Innermost loops get [plans for runs](super::Plans::runs) too.
    pub runs: bool,
    /// Their guards may have [scans](super::Scan), which read ahead within a page of memory.
    pub scans: bool,
}

impl PlanOptions {
    /// Those of [`plans`](crate::ScalarEvolution::plans), and the default.
    pub fn everything() -> PlanOptions {
        PlanOptions {
            claims: true,
            wrapping: true,
            quick: false,
            only_what_pays: false,
            runs: false,
            scans: false,
        }
    }

    /// Those of [`plans_for_loads_and_checks`](crate::ScalarEvolution::plans_for_loads_and_checks).
    pub fn for_loads_and_checks() -> PlanOptions {
        PlanOptions { wrapping: false, ..PlanOptions::everything() }
    }

    /// Those of [`plans_for_checks`](crate::ScalarEvolution::plans_for_checks).
    pub fn for_checks() -> PlanOptions {
        PlanOptions { claims: false, wrapping: false, quick: true, ..PlanOptions::everything() }
    }

    /// Those of [`optimize`](crate::optimize::optimize), for a target that may be scanned.
    pub fn for_rewriting() -> PlanOptions {
        PlanOptions {
            claims: true,
            wrapping: false,
            quick: true,
            only_what_pays: true,
            runs: true,
            scans: true,
        }
    }
}

impl Default for PlanOptions {
    fn default() -> PlanOptions {
        PlanOptions::everything()
    }
}

//! All that an analysis says of a function: the claims, and a count of what the audit passes over.

use super::claim::Claim;
use std::collections::BTreeMap;

/// The claims of one analysis about one function, and how many of its statements are not among them.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    pub(crate) claims: Vec<Claim>,
    skipped: BTreeMap<&'static str, usize>,
}

impl Inventory {
    /// What can be audited.
    pub fn claims(&self) -> &[Claim] {
        &self.claims
    }

    /// How many statements cannot, by the name of the cause, such as `disposition` or `unreadable`.
    pub fn skipped(&self) -> impl Iterator<Item = (&'static str, usize)> + '_ {
        self.skipped.iter().map(|(&cause, &count)| (cause, count))
    }

    pub(crate) fn add(&mut self, claim: Claim) {
        self.claims.extend(claim.with_flags());
    }

    pub(crate) fn skip(&mut self, cause: &'static str) {
        *self.skipped.entry(cause).or_default() += 1;
    }
}

//! Proofs by induction over a loop's iterations.

use super::{Cond, Context, Poly, Prover};
use crate::term::LoopKey;

impl Prover {
    /// Whether `conds` hold on entry, and hold in the next iteration if they do at the latch. They depend on the
    /// iteration number and on invariants alone.
    pub(crate) fn is_inductive(
        &mut self,
        of: LoopKey,
        entry: Context,
        latch: Context,
        conds: &[Cond],
    ) -> bool {
        let all = Cond::All(conds.to_vec());
        self.proves(entry, &all.with_iteration(of, &Poly::number(0))) && {
            let latch = self.facts.add_all(latch, conds);
            self.proves(latch, &all.with_iteration(of, &Poly::iteration(of).offset(1)))
        }
    }
}

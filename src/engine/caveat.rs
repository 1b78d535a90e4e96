//! What a verdict on a claim leaves out.

use super::decide::Verdict;
use super::query::Query;
use crate::expr::{Expr, Loop, Variable};
use std::fmt;

/// Something to know before acting on a [`Proof`](super::Proof). It prints as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caveat {
    /// The proof read `umin_seq` as `umin`. They differ where an operand after a 0 is poison.
    Poison,
    /// A value of the function was taken to equal its evolution, as it does unless it is poison.
    Evolution(Variable, Expr),
    /// The counterexample chose a value freely that the function computes or restricts.
    Free(Variable),
    /// The counterexample chose a count for a loop of the function that has no exact one.
    Count(Loop),
    /// The counterexample need not meet the function's branches, other than the nearest before its loops.
    Branches,
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Caveat::Poison => f.write_str(
                "poison is ignored: umin_seq is read as umin, but they differ where an operand after a 0 is poison",
            ),
            Caveat::Evolution(value, expr) => write!(f, "{value} is taken to be {expr}, as it is unless it is poison"),
            Caveat::Free(value) => write!(f, "{value} is left free, so no run may give it this value"),
            Caveat::Count(of) => write!(f, "the count of {of} is left free, so no run may reach this iteration"),
            Caveat::Branches => f.write_str(
                "branches other than the nearest before a loop are ignored, so no run may reach this state",
            ),
        }
    }
}

impl Query<'_> {
    pub(super) fn caveats(&self, verdict: &Verdict) -> Vec<Caveat> {
        let (engine, keys) = (self.engine, &self.importer.keys);
        let evolutions =
            self.evolutions.iter().map(|(value, expr)| Caveat::Evolution(value.clone(), expr.clone()));
        let mut all: Vec<Caveat> = evolutions.collect();
        match verdict {
            Verdict::Proved => all.extend(self.has_sequential_min.then_some(Caveat::Poison)),
            Verdict::Refuted(_) => {
                let is_computed =
                    |value: &&Variable| engine.program.values.get(value).is_some_and(|known| !known.is_input);
                let computed = || keys.variables.iter().filter(is_computed);
                let loops = || keys.loops.iter().filter(|of| engine.program.loops.contains_key(of));
                let free = computed().filter(|value| !self.evolutions.contains_key(value));
                all.extend(free.cloned().map(Caveat::Free));
                all.extend(loops().filter(|of| !engine.counts.contains_key(of)).cloned().map(Caveat::Count));
                all.extend((computed().count() + loops().count() > 0).then_some(Caveat::Branches));
            }
            Verdict::Unknown(_) => {}
        }
        all
    }
}

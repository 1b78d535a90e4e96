//! Scopes: what is stated inside one is dropped when it ends.

use super::Engine;
use crate::expr::{Loop, Quantity};
use std::collections::BTreeMap;

/// What an engine held when a scope was opened.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    facts: usize,
    /// Copied only once the scope states something of a loop.
    loops: Option<Loops>,
}

#[derive(Clone, Debug)]
struct Loops {
    counts: BTreeMap<Loop, Quantity>,
    outer: BTreeMap<Loop, Vec<Loop>>,
}

impl Engine {
    /// Opens a scope, in constant time. Scopes nest.
    ///
    /// ```
    /// use scev::{Engine, Width};
    ///
    /// let mut engine = Engine::new();
    /// let i = engine.variable("i", Width::I32)?;
    /// let lane = [i.urem(8)];
    /// engine.push();
    /// engine.assume(i.unsigned().lt(8))?;
    /// assert_eq!(engine.simplify(&lane)?.results()[0].to_string(), "%i");
    /// assert!(engine.pop());
    /// assert_eq!(engine.simplify(&lane)?.results()[0].to_string(), "(%i urem 8)");
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn push(&mut self) {
        self.scopes.push(Mark { facts: self.facts.len(), loops: None });
    }

    /// Drops the facts, counts and nests that were stated since the matching [`push`](Engine::push). Names stay
    /// declared, so expressions stay valid. It returns false, and does nothing, if no scope is open.
    pub fn pop(&mut self) -> bool {
        let Some(mark) = self.scopes.pop() else { return false };
        self.facts.truncate(mark.facts);
        if let Some(loops) = mark.loops {
            self.counts = loops.counts;
            self.outer = loops.outer;
        }
        true
    }

    /// To be called before a count or a nest changes.
    pub(super) fn save_loops(&mut self) {
        if let Some(mark) = self.scopes.last_mut() {
            mark.loops
                .get_or_insert_with(|| Loops { counts: self.counts.clone(), outer: self.outer.clone() });
        }
    }
}

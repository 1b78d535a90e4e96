//! Questions about a rule's patterns that only its proof asks.

use crate::rewrite::rule::{Pattern, Rule, Slot};

impl Pattern {
    /// The pattern itself, and all that are inside it.
    pub(super) fn parts(&self) -> Vec<&Pattern> {
        let inner: Vec<&Pattern> = match self {
            Pattern::Named(_, inner) | Pattern::Cast(_, inner) => vec![inner],
            Pattern::Apply(_, parts) => parts.iter().collect(),
            Pattern::AddRec(leading, rest) => leading.iter().chain(rest.as_deref()).collect(),
            _ => Vec::new(),
        };
        [self].into_iter().chain(inner.into_iter().flat_map(Pattern::parts)).collect()
    }

    pub(super) fn has(&self, test: &dyn Fn(&Pattern) -> bool) -> bool {
        self.parts().into_iter().any(test)
    }
}

impl Rule {
    pub(super) fn lists(&self) -> Vec<Slot> {
        (0..self.names.len()).filter(|&slot| self.names[slot].is_list).collect()
    }

    /// How many operands `rest...` gives.
    pub(super) fn longest_list(&self, rest: &Pattern, length: impl Fn(Slot) -> usize) -> usize {
        let is_used = |&list: &Slot| rest.has(&|part| matches!(*part, Pattern::Name(slot) if slot == list));
        self.lists().into_iter().filter(is_used).map(length).max().unwrap_or(0)
    }
}

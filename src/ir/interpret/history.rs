//! Who has accessed each byte, to find the runs that break a promise about aliasing.
//!
//! It judges accesses that have happened, by the definitions of the promises, and shares no logic with `alias/`.

use crate::ir::{AliasClass, Function, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Accessor {
    /// The `noalias` or `byval` argument that its pointer is based on.
    pub owner: Option<Value>,
    pub class: Option<u32>,
    pub is_write: bool,
}

#[derive(Default)]
pub(super) struct History {
    /// For each address, its accessors, with the time of each one's latest access.
    bytes: FxHashMap<u64, SmallVec<[(Accessor, u64); 2]>>,
    /// When each alias scope was last declared.
    declared: FxHashMap<u32, u64>,
    clock: u64,
}

impl History {
    pub(super) fn declare(&mut self, scope: u32) {
        self.clock += 1;
        self.declared.insert(scope, self.clock);
    }

    /// The promise that such an access would break.
    pub(super) fn objection(
        &self,
        function: &Function,
        new: Accessor,
        at: Range<u64>,
    ) -> Option<&'static str> {
        let class = |it: Accessor| function.alias_classes.get(it.class? as usize);
        for earlier in at.filter_map(|address| self.bytes.get(&address)) {
            let is_modified = new.is_write || earlier.iter().any(|(old, _)| old.is_write);
            for &(old, time) in earlier {
                if is_modified && old.owner != new.owner {
                    return Some("a `noalias` argument is aliased");
                }
                if !old.is_write && !new.is_write {
                    continue;
                }
                if [old, new].into_iter().filter_map(class).any(|class| class.is_invariant) {
                    return Some("the memory of an invariant load is written");
                }
                let Some((a, b)) = class(old).zip(class(new)) else { continue };
                if a.region.is_some() && b.region.is_some() && a.region != b.region {
                    return Some("accesses in two regions overlap");
                }
                if let (Some(a), Some(b)) = (&a.tag, &b.tag)
                    && a.root == b.root
                    && !(a.path.ends_with(&b.path) || b.path.ends_with(&a.path))
                {
                    return Some("accesses of two types overlap");
                }
                if self.excludes(a, b, time) || self.excludes(b, a, time) {
                    return Some("accesses in separate alias scopes overlap");
                }
            }
        }
        None
    }

    /// Whether `a` excludes all of `b`'s scopes in some domain, and none of them has been declared anew since `time`.
    fn excludes(&self, a: &AliasClass, b: &AliasClass, time: u64) -> bool {
        let (excluded, scopes) = (a.excluded.as_deref().unwrap_or(&[]), b.scopes.as_deref().unwrap_or(&[]));
        scopes.iter().any(|any| {
            let mut domain = scopes.iter().filter(|scope| scope.domain == any.domain);
            domain.all(|it| excluded.contains(it) && self.declared.get(&it.id).is_none_or(|&at| at <= time))
        })
    }

    /// A stack slot's next lifetime owes nothing to the last.
    pub(super) fn forget(&mut self, at: Range<u64>) {
        at.for_each(|address| _ = self.bytes.remove(&address));
    }

    pub(super) fn record(&mut self, new: Accessor, at: Range<u64>) {
        for address in at {
            let earlier = self.bytes.entry(address).or_default();
            earlier.retain(|(old, _)| *old != new);
            earlier.push((new, self.clock));
        }
    }
}

//! What an instruction's own annotations say of its aliasing: types, scopes and regions.

use std::sync::Arc;

/// The annotations that some accesses share. The default says nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct AliasClass {
    pub tag: Option<Arc<TypeTag>>,
    /// `!alias.scope`, sorted.
    pub scopes: Option<Arc<[AliasScope]>>,
    /// `!noalias`, sorted.
    pub excluded: Option<Arc<[AliasScope]>>,
    /// Accesses in two different regions never overlap.
    pub region: Option<u32>,
    /// Nothing ever changes the bytes that it loads.
    pub is_invariant: bool,
}

/// An access tag of struct-path TBAA.
#[derive(Debug)]
pub(crate) struct TypeTag {
    /// Tags under different roots are unrelated.
    pub root: u32,
    /// The base type and the offset, then their parents in turn, short of the root. It is not empty. A type is known by a
    /// hash of its name: to confuse two types only makes more accesses alias.
    pub path: Vec<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AliasScope {
    /// To confuse two domains only makes more accesses alias.
    pub domain: u64,
    pub id: u32,
}

impl AliasClass {
    /// Whether a load with one of the types cannot see a store with the other. Their bytes may be the same.
    pub(super) fn has_other_type(&self, other: &AliasClass) -> bool {
        self.tag.as_ref().zip(other.tag.as_ref()).is_some_and(|(a, b)| {
            a.root == b.root && !a.path.contains(&b.path[0]) && !b.path.contains(&a.path[0])
        })
    }

    /// Whether the regions keep two accesses apart. That holds throughout a run.
    pub(super) fn has_other_region(&self, other: &AliasClass) -> bool {
        self.region.zip(other.region).is_some_and(|(a, b)| a != b)
    }

    /// Whether in some domain `other` excludes every scope of this one, and each of those `is_in_force`.
    pub(super) fn is_excluded_by(&self, other: &AliasClass, is_in_force: impl Fn(u32) -> bool) -> bool {
        let (Some(scopes), Some(excluded)) = (&self.scopes, &other.excluded) else { return false };
        scopes.chunk_by(|a, b| a.domain == b.domain).any(|domain| {
            domain.iter().all(|scope| excluded.binary_search(scope).is_ok() && is_in_force(scope.id))
        })
    }
}

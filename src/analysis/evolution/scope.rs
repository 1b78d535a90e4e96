//! Scopes: views of one loop in which its header's parameters are taken in a certain way.
//!
//! A scope has its own terms for the values in its loop, and takes all others from its parent. It treats inner loops as
//! the whole function's scope treats every loop, down to a limited depth.

use super::Evolution;
use super::recurrence::Recurrence;
use crate::analysis::count::Summary;
use crate::ir::{Block, LoopId, Value};
use crate::limits::Limit;
use crate::logic::Context;
use crate::term::Term;
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scope(usize);

impl Scope {
    /// The whole function. Its terms are the answers.
    pub(crate) const WHOLE: Scope = Scope(0);
}

/// What a scope takes its loop's parameters to be.
#[derive(Clone, Debug)]
pub(crate) enum Parameters {
    /// Their recurrences.
    Evolved,
    /// Variables.
    Opaque,
    /// Their values in the first iteration.
    First,
    /// Their values in the iteration after that of another scope.
    After(Scope),
    /// These terms, in iterations that follow that of the other scope, if any. Other parameters are variables.
    Given(Vec<(Value, Term)>, Option<Scope>),
}

/// `pub` only because `Index` asks for it; it is not exported.
pub struct ScopeData {
    pub(super) parent: Scope,
    pub(super) of: Option<LoopId>,
    pub(super) parameters: Parameters,
    level: usize,
    /// It describes other iterations than the current one, so its variables must be its own.
    pub(super) is_displaced: bool,
    pub(super) terms: FxHashMap<Value, Option<Term>>,
    pub(super) names: FxHashMap<Value, Term>,
    /// At a block's start, and at its end.
    pub(super) contexts: FxHashMap<(Block, bool), Context>,
    pub(super) entries: FxHashMap<LoopId, Context>,
    pub(super) latches: FxHashMap<LoopId, Context>,
    pub(super) recurrences: FxHashMap<Value, Option<Rc<Recurrence>>>,
    opaque: FxHashMap<LoopId, Scope>,
    summaries: FxHashMap<LoopId, Option<Rc<Summary>>>,
}

impl ScopeData {
    pub(super) fn whole() -> ScopeData {
        ScopeData {
            parent: Scope::WHOLE,
            of: None,
            parameters: Parameters::Evolved,
            level: 0,
            is_displaced: false,
            terms: FxHashMap::default(),
            names: FxHashMap::default(),
            contexts: FxHashMap::default(),
            entries: FxHashMap::default(),
            latches: FxHashMap::default(),
            recurrences: FxHashMap::default(),
            opaque: FxHashMap::default(),
            summaries: FxHashMap::default(),
        }
    }
}

impl Evolution<'_> {
    /// A new view of a loop inside `parent`.
    pub(crate) fn open(&mut self, parent: Scope, of: LoopId, parameters: Parameters) -> Scope {
        let is_displaced =
            self[parent].is_displaced || !matches!(parameters, Parameters::Evolved | Parameters::Opaque);
        let level = self[parent].level + 1;
        self.scopes.push(ScopeData {
            parent,
            of: Some(of),
            parameters,
            level,
            is_displaced,
            ..ScopeData::whole()
        });
        Scope(self.scopes.len() - 1)
    }

    /// The view in which the loop's parameters are variables.
    pub(crate) fn opaque(&mut self, parent: Scope, of: LoopId) -> Scope {
        self[parent].opaque.get(&of).copied().unwrap_or_else(|| {
            let scope = self.open(parent, of, Parameters::Opaque);
            self[parent].opaque.insert(of, scope);
            scope
        })
    }

    /// The nearest scope, from `scope` outwards, whose loop holds the block.
    pub(super) fn owner(&self, mut scope: Scope, block: Option<Block>) -> Scope {
        while self[scope].of.is_some_and(|of| block.is_none_or(|block| !self.cfg.contains(of, block))) {
            scope = self[scope].parent;
        }
        scope
    }

    /// Whether the loops inside the scope's own are worked out.
    pub(super) fn sees_inner_loops(&self, scope: Scope) -> bool {
        self.prover.meter.allows(Limit::NestedSummaries, self[scope].level)
    }

    /// The counts of a loop inside the scope's own.
    pub(crate) fn summary(&mut self, scope: Scope, of: LoopId) -> Option<Rc<Summary>> {
        if let Some(known) = self[scope].summaries.get(&of) {
            return known.clone();
        }
        if !self.sees_inner_loops(scope) || self.demands >= super::MOST_NESTED_DEMANDS {
            return None;
        }
        self[scope].summaries.insert(of, None);
        self.demands += 1;
        let summary = Rc::new(self.summarise(scope, of));
        self.demands -= 1;
        self[scope].summaries.insert(of, Some(summary.clone()));
        Some(summary)
    }
}

impl Index<Scope> for Evolution<'_> {
    type Output = ScopeData;

    fn index(&self, scope: Scope) -> &ScopeData {
        &self.scopes[scope.0]
    }
}

impl IndexMut<Scope> for Evolution<'_> {
    fn index_mut(&mut self, scope: Scope) -> &mut ScopeData {
        &mut self.scopes[scope.0]
    }
}

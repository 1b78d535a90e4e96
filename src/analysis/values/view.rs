//! Views of one loop, in each of which its header's parameters are taken in a certain way.
//!
//! A view has its own terms for the values in its loop, and takes all others from its parent. It treats inner loops as
//! the whole function's view treats every loop, down to a limited depth.

use super::recurrence::Recurrence;
use super::{Choice, Place, Values};
use crate::analysis::summary::Summary;
use crate::ir::{Block, LoopId, Value};
use crate::limits::Limit;
use crate::logic::Context;
use crate::term::Term;
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

/// An estimate, to size tables with.
const USUAL_VALUES: usize = 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct View(usize);

impl View {
    /// The whole function. Its terms are the answers.
    pub(crate) const WHOLE: View = View(0);
}

/// What a view takes its loop's parameters to be.
#[derive(Clone, Debug, Default)]
pub(crate) enum Parameters {
    /// Their recurrences.
    #[default]
    Recurrences,
    /// Variables.
    Symbolic,
    /// Their values in the first iteration.
    First,
    /// Their values in the iteration after that of another view.
    After(View),
    /// These terms, in iterations that follow that of the other view, if any. Other parameters are variables.
    Given(Vec<(Value, Term)>, Option<View>),
}

/// `pub` only because `Index` asks for it; it is not exported.
#[derive(Default)]
pub struct ViewData {
    pub(super) parent: View,
    pub(super) of: Option<LoopId>,
    pub(super) parameters: Parameters,
    /// It describes only the iterations that make these.
    pub(super) choices: Option<Vec<Choice>>,
    level: usize,
    /// It describes other iterations than the current one, so its variables must be its own.
    pub(super) is_displaced: bool,
    pub(super) terms: FxHashMap<Value, Option<Term>>,
    pub(super) names: FxHashMap<Value, Term>,
    pub(super) facts: FxHashMap<Place, Context>,
    pub(super) recurrences: FxHashMap<Value, Option<Rc<Recurrence>>>,
    symbolic: FxHashMap<LoopId, View>,
    pub(super) summaries: FxHashMap<LoopId, Option<Rc<Summary>>>,
}

impl Values<'_> {
    /// A new view of a loop inside `parent`.
    pub(crate) fn open(&mut self, parent: View, of: LoopId, parameters: Parameters) -> View {
        let is_displaced = self[parent].is_displaced
            || !matches!(parameters, Parameters::Recurrences | Parameters::Symbolic);
        let level = self[parent].level + 1;
        self.views.push(ViewData {
            parent,
            of: Some(of),
            parameters,
            level,
            is_displaced,
            terms: FxHashMap::with_capacity_and_hasher(USUAL_VALUES, Default::default()),
            ..ViewData::default()
        });
        View(self.views.len() - 1)
    }

    /// The view in which the loop's parameters are variables.
    pub(crate) fn symbolic(&mut self, parent: View, of: LoopId) -> View {
        self[parent].symbolic.get(&of).copied().unwrap_or_else(|| {
            let view = self.open(parent, of, Parameters::Symbolic);
            self[parent].symbolic.insert(of, view);
            view
        })
    }

    /// The nearest view, from `view` outwards, whose loop holds the block.
    pub(crate) fn owner(&self, mut view: View, block: Option<Block>) -> View {
        while self[view].of.is_some_and(|of| block.is_none_or(|block| !self.cfg.contains(of, block))) {
            view = self[view].parent;
        }
        view
    }

    /// Whether the loops inside the view's own are worked out.
    pub(super) fn sees_inner_loops(&self, view: View) -> bool {
        self.prover.meter.allows(Limit::NestedSummaries, self[view].level)
    }

    /// The view of the iteration before the one that `view` describes, if that is an iteration of this loop.
    pub(crate) fn previous(&self, view: View, of: LoopId) -> Option<View> {
        match self[view].parameters {
            Parameters::After(before) | Parameters::Given(_, Some(before)) if self[view].of == Some(of) => {
                Some(before)
            }
            _ => None,
        }
    }
}

impl Index<View> for Values<'_> {
    type Output = ViewData;

    fn index(&self, view: View) -> &ViewData {
        &self.views[view.0]
    }
}

impl IndexMut<View> for Values<'_> {
    fn index_mut(&mut self, view: View) -> &mut ViewData {
        &mut self.views[view.0]
    }
}

//! Views of those iterations that take a certain way through the loop. A select or a merge is then one of its arms.

use super::{Parameters, Site, Values, View};
use crate::ir::{Block, EdgeId, LoopId, Op, Value};

/// What an iteration does at one place in the loop's own blocks, if it comes there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Choice {
    /// It enters a block that heads no cycle by this edge.
    Edge(EdgeId),
    /// The selects on this condition take it to be true, or false.
    Condition(Value, bool),
}

impl Values<'_> {
    /// A new view of the iterations that make these choices. Its parameters are their recurrences.
    pub(crate) fn choosing(&mut self, parent: View, of: LoopId, choices: Vec<Choice>) -> View {
        let view = self.open(parent, of, Parameters::Recurrences);
        self[view].choices = Some(choices);
        view
    }

    /// The edge by which the view's iterations enter a block.
    pub(crate) fn chosen_edge(&self, view: View, block: Block) -> Option<EdgeId> {
        self.edge_among(self[self.owner(view, Some(block))].choices.as_ref()?, block)
    }

    /// The value that a select or a merge takes in the view's iterations, and where it takes it.
    pub(crate) fn chosen(&self, view: View, value: Value) -> Option<(Value, Site)> {
        let view = &self[self.owner(view, self.function[value].block)];
        self.arm(view.of?, view.choices.as_ref()?, value)
    }

    /// The same, for choices in the loop `of` that have no view yet.
    pub(crate) fn arm(&self, of: LoopId, choices: &[Choice], value: Value) -> Option<(Value, Site)> {
        let (function, cfg) = (self.function, self.cfg);
        let block = function[value].block.filter(|&block| cfg.loop_of(block) == Some(of))?;
        match function[value].op {
            Op::Select([condition, yes, no]) => choices.iter().find_map(|choice| match *choice {
                Choice::Condition(own, truth) if own == condition => {
                    Some((if truth { yes } else { no }, Site::at(block)))
                }
                _ => None,
            }),
            Op::Parameter(index) => {
                let edge = match cfg.predecessors(block) {
                    &[only] => only,
                    _ => self.edge_among(choices, block)?,
                };
                Some((function.edge(edge).arguments[index], Site::on(function, edge)))
            }
            _ => None,
        }
    }

    fn edge_among(&self, choices: &[Choice], block: Block) -> Option<EdgeId> {
        choices.iter().find_map(|choice| match *choice {
            Choice::Edge(edge) if self.function.edge(edge).target == block => Some(edge),
            _ => None,
        })
    }
}

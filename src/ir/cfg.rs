//! Control flow: reachable blocks, their order, and dominance.
//!
//! Unreachable blocks are left out throughout: they are nobody's predecessors, dominate nothing,
//! and nothing dominates them.

use super::loops::Forest;
use super::{Block, EdgeId, Function, Value, dominators};
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
struct Node {
    /// The index in reverse postorder.
    rank: Option<usize>,
    predecessors: SmallVec<[EdgeId; 2]>,
    dominator: Option<Block>,
    children: SmallVec<[Block; 2]>,
    /// The preorder numbers of its subtree of the dominator tree.
    subtree: Range<usize>,
    sole_entry: Option<EdgeId>,
}

/// The control flow of one function, with its natural loops.
#[derive(Clone, Debug)]
pub(crate) struct Cfg {
    nodes: Vec<Node>,
    order: Vec<Block>,
    pub(super) forest: Forest,
}

impl Cfg {
    pub(crate) fn new(function: &Function) -> Cfg {
        let mut cfg = Cfg::without_loops(function);
        cfg.forest = Forest::new(function, &cfg);
        cfg
    }

    /// For callers that ask only about order and dominance.
    pub(super) fn without_loops(function: &Function) -> Cfg {
        let mut number = vec![None; function.block_count()];
        number[function.entry().index()] = Some(0);
        let (mut preorder, mut parent, mut order) = (vec![function.entry()], vec![0], Vec::new());
        // Last edge first, so that reverse postorder lists a block's successors in their own order.
        let mut stack = vec![(0, function[function.entry()].terminator.edges().iter().rev())];
        while let Some((from, edges)) = stack.last_mut() {
            let from = *from;
            if let Some(edge) = edges.find(|edge| number[edge.target.index()].is_none()) {
                number[edge.target.index()] = Some(preorder.len());
                stack.push((preorder.len(), function[edge.target].terminator.edges().iter().rev()));
                preorder.push(edge.target);
                parent.push(from);
            } else {
                order.push(preorder[from]);
                stack.pop();
            }
        }
        order.reverse();

        let mut nodes = vec![Node::default(); function.block_count()];
        for (rank, &block) in order.iter().enumerate() {
            nodes[block.index()].rank = Some(rank);
            for (edge, target) in function.successors(block) {
                nodes[target.index()].predecessors.push(edge);
            }
        }
        let dominator = dominators::immediate(&parent, |node| {
            nodes[preorder[node].index()].predecessors.iter().filter_map(|edge| number[edge.from.index()])
        });
        for (block, dominator) in preorder.iter().zip(dominator).skip(1) {
            nodes[block.index()].dominator = Some(preorder[dominator]);
        }
        let mut cfg = Cfg { nodes, order, forest: Forest::default() };
        cfg.number_dominator_tree();
        cfg
    }

    fn number_dominator_tree(&mut self) {
        let mut size = vec![1; self.nodes.len()];
        for &block in self.order.iter().rev() {
            if let Some(dominator) = self.dominator(block) {
                size[dominator.index()] += size[block.index()];
            }
        }
        for &block in &self.order {
            let mut start = 0;
            if let Some(dominator) = self.dominator(block) {
                let above = &self.nodes[dominator.index()];
                let sibling = above.children.last();
                start = sibling.map_or(above.subtree.start + 1, |last| self.nodes[last.index()].subtree.end);
                self.nodes[dominator.index()].children.push(block);
            }
            self.nodes[block.index()].subtree = start..start + size[block.index()];
        }
        for &block in &self.order {
            let mut entries =
                self.predecessors(block).iter().filter(|edge| !self.dominates(block, edge.from));
            self.nodes[block.index()].sole_entry =
                entries.next().copied().filter(|_| entries.next().is_none());
        }
    }

    /// The reachable blocks in reverse postorder: each comes after its dominators.
    pub(crate) fn order(&self) -> &[Block] {
        &self.order
    }

    /// The index in [`Cfg::order`].
    pub(crate) fn rank(&self, block: Block) -> Option<usize> {
        self.nodes[block.index()].rank
    }

    pub(crate) fn is_reachable(&self, block: Block) -> bool {
        self.rank(block).is_some()
    }

    /// The edges into a block, by the rank of their sources. One source may have several.
    pub(crate) fn predecessors(&self, block: Block) -> &[EdgeId] {
        &self.nodes[block.index()].predecessors
    }

    /// The immediate dominator.
    pub(crate) fn dominator(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].dominator
    }

    /// The blocks that it dominates immediately, by rank.
    pub(crate) fn children(&self, block: Block) -> &[Block] {
        &self.nodes[block.index()].children
    }

    /// The blocks that it dominates, itself first, by their numbers in the preorder of the dominator tree.
    pub(crate) fn dominated(&self, block: Block) -> Range<usize> {
        self.nodes[block.index()].subtree.clone()
    }

    /// A reachable block dominates itself.
    #[inline]
    pub(crate) fn dominates(&self, above: Block, below: Block) -> bool {
        let below = &self.nodes[below.index()].subtree;
        !below.is_empty() && self.nodes[above.index()].subtree.contains(&below.start)
    }

    /// The nearest block that dominates all of these reachable ones.
    pub(crate) fn common_dominator(&self, mut blocks: impl Iterator<Item = Block>) -> Option<Block> {
        let first = blocks.next()?;
        blocks.try_fold(first, |common, block| {
            std::iter::successors(Some(common), |&above| self.dominator(above))
                .find(|&above| self.dominates(above, block))
        })
    }

    /// The edge into `block` that dominates it: the only one, backedges aside.
    pub(crate) fn sole_entry(&self, block: Block) -> Option<EdgeId> {
        self.nodes[block.index()].sole_entry
    }

    /// Whether every path to `block` takes `edge`.
    pub(crate) fn edge_dominates(&self, function: &Function, edge: EdgeId, block: Block) -> bool {
        let target = function.edge(edge).target;
        self.sole_entry(target) == Some(edge) && self.dominates(target, block)
    }

    /// Whether `value` is computed on every path to the instruction at `position` in `block`.
    pub(crate) fn is_available(
        &self,
        function: &Function,
        value: Value,
        block: Block,
        position: u32,
    ) -> bool {
        match function[value].block {
            None => true,
            Some(home) if home == block => function[value].position < position,
            Some(home) => self.dominates(home, block),
        }
    }
}

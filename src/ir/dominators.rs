//! Immediate dominators, by Lengauer and Tarjan's algorithm with path compression: O(m log n).
//!
//! Nodes are numbered in the preorder of a depth-first search from node 0. The iterative
//! data-flow algorithm is simpler, but quadratic when many edges meet in one block.

const NONE: usize = usize::MAX;

/// The part of the search tree that has been processed.
struct Forest {
    ancestor: Vec<usize>,
    /// The node of least semidominator on the compressed path to `ancestor`.
    best: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The node of least semidominator from `node` up to its root, the root excluded.
    fn lowest(&mut self, node: usize) -> usize {
        let mut top = node;
        while self.ancestor[top] != NONE && self.ancestor[self.ancestor[top]] != NONE {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestor[below];
            if self.semi[self.best[above]] < self.semi[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.best[node]
    }
}

/// Each node's immediate dominator, given its parent in the search. The root's is itself.
pub(super) fn immediate<I: Iterator<Item = usize>>(
    parent: &[usize],
    predecessors: impl Fn(usize) -> I,
) -> Vec<usize> {
    let count = parent.len();
    let (best, semi) = ((0..count).collect(), (0..count).collect());
    let mut forest = Forest { ancestor: vec![NONE; count], best, semi, path: Vec::new() };
    let mut dominator = vec![0; count];
    // Linked lists of the nodes that wait at their semidominator.
    let (mut first, mut next) = (vec![NONE; count], vec![NONE; count]);
    for node in (1..count).rev() {
        for predecessor in predecessors(node) {
            let lowest = forest.lowest(predecessor);
            forest.semi[node] = forest.semi[node].min(forest.semi[lowest]);
        }
        next[node] = std::mem::replace(&mut first[forest.semi[node]], node);
        forest.ancestor[node] = parent[node];
        let mut waiting = std::mem::replace(&mut first[parent[node]], NONE);
        while waiting != NONE {
            let lowest = forest.lowest(waiting);
            dominator[waiting] =
                if forest.semi[lowest] < forest.semi[waiting] { lowest } else { parent[node] };
            waiting = next[waiting];
        }
    }
    for node in 1..count {
        if dominator[node] != forest.semi[node] {
            dominator[node] = dominator[dominator[node]];
        }
    }
    dominator
}

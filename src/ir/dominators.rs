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

/// The dominator tree of a graph whose nodes are numbered from 0.
pub(crate) struct Tree {
    dominators: Vec<Option<usize>>,
    /// The numbers, in the tree's preorder, of the nodes that each dominates. An unreachable node has none.
    subtrees: Vec<std::ops::Range<usize>>,
}

impl Tree {
    pub(crate) fn new(root: usize, successors: &[Vec<usize>]) -> Tree {
        let mut numbers = vec![None; successors.len()];
        let mut predecessors = vec![Vec::new(); successors.len()];
        let mut preorder = Vec::new();
        let mut parents = Vec::new();
        let mut waiting = vec![(root, 0)];
        while let Some((node, parent)) = waiting.pop() {
            if numbers[node].is_some() {
                continue;
            }
            let number = preorder.len();
            numbers[node] = Some(number);
            preorder.push(node);
            parents.push(parent);
            for &next in &successors[node] {
                predecessors[next].push(number);
                waiting.push((next, number));
            }
        }
        let above = immediate(&parents, |number| predecessors[preorder[number]].iter().copied());
        let mut sizes = vec![1; preorder.len()];
        for number in (1..preorder.len()).rev() {
            sizes[above[number]] += sizes[number];
        }
        let mut tree =
            Tree { dominators: vec![None; successors.len()], subtrees: vec![0..0; successors.len()] };
        tree.subtrees[root] = 0..sizes[0];
        // The first number in each subtree that no child has yet.
        let mut free = vec![1; preorder.len()];
        for (number, &node) in preorder.iter().enumerate().skip(1) {
            let start = free[above[number]];
            free[above[number]] += sizes[number];
            free[number] = start + 1;
            tree.subtrees[node] = start..start + sizes[number];
            tree.dominators[node] = Some(preorder[above[number]]);
        }
        tree
    }

    pub(crate) fn is_reachable(&self, node: usize) -> bool {
        !self.subtrees[node].is_empty()
    }

    pub(crate) fn dominator(&self, node: usize) -> Option<usize> {
        self.dominators[node]
    }

    /// A reachable node dominates itself.
    pub(crate) fn dominates(&self, above: usize, below: usize) -> bool {
        self.is_reachable(below) && self.subtrees[above].contains(&self.subtrees[below].start)
    }
}

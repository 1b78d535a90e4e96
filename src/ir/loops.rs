//! Natural loops, as LLVM finds them.
//!
//! A backedge leads to a block that dominates its source. A header's loop is every block that
//! reaches one of its backedges without passing the header. Other cycles are irreducible, and
//! are no loops. Loops are numbered in preorder, so those inside one form a range.

use super::{Block, Cfg, EdgeId, Effects, Function};
use smallvec::SmallVec;
use std::ops::{Index, Range};

/// Dense, from 0. A loop comes before those inside it; siblings are in reverse postorder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LoopId(u32);

impl LoopId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub header: Block,
    pub parent: Option<LoopId>,
    pub children: Vec<LoopId>,
    /// The outermost loop around it, or itself.
    pub nest: LoopId,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// Their sources are the latches.
    pub backedges: SmallVec<[EdgeId; 1]>,
    /// The edges into the header from outside.
    pub entries: SmallVec<[EdgeId; 1]>,
    /// The function, the header or all the latches demand progress.
    pub must_progress: bool,
    /// An irreducible cycle lies inside it, so one iteration may run a block many times.
    pub has_irreducible: bool,
    /// What its instructions may do, those of the loops inside it included.
    pub effects: Effects,
    /// One past the last loop inside it.
    end: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Forest {
    loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    /// The blocks in loops, by innermost loop and then by rank.
    blocks: Vec<Block>,
    /// The edges that leave any loop, in the order of `blocks`.
    exits: Vec<EdgeId>,
    /// A tournament tree over `exits` of the depths that each lands at and starts from. An edge may leave
    /// thousands of loops at once, so a list for each loop would take quadratic space.
    depths: Vec<[u32; 2]>,
    irreducible: Vec<bool>,
}

impl Forest {
    pub(super) fn new(function: &Function, cfg: &Cfg) -> Forest {
        let mut forest = Forest { innermost: vec![None; function.block_count()], ..Forest::default() };
        forest.number(function, cfg, &enclosing_headers(function, cfg));
        forest.blocks = cfg.order().iter().copied().filter(|&block| forest.of(block).is_some()).collect();
        forest.blocks.sort_by_key(|block| forest.innermost[block.index()]);
        forest.index_exits(function);
        forest.mark_irreducible(function, cfg);
        forest.sum_effects(function);
        forest
    }

    fn of(&self, block: Block) -> Option<LoopId> {
        self.innermost[block.index()]
    }

    fn contains(&self, outer: LoopId, inner: Option<LoopId>) -> bool {
        inner.is_some_and(|inner| (outer.0..self.loops[outer.index()].end).contains(&inner.0))
    }

    /// The innermost loop that holds both ends of an edge. An edge enters at most one loop.
    fn around(&self, from: Block, to: Block) -> Option<LoopId> {
        let inner = self.of(to)?;
        if self.contains(inner, self.of(from)) { Some(inner) } else { self.loops[inner.index()].parent }
    }

    fn number(&mut self, function: &Function, cfg: &Cfg, enclosing: &[Option<Block>]) {
        let is_header = |block| cfg.predecessors(block).iter().any(|edge| cfg.dominates(block, edge.from));
        let headers: Vec<Block> = cfg.order().iter().copied().filter(|&block| is_header(block)).collect();
        let mut size = vec![1; function.block_count()];
        for header in headers.iter().rev() {
            if let Some(outer) = enclosing[header.index()] {
                size[outer.index()] += size[header.index()];
            }
        }
        let (mut free, mut free_inside) = (0, vec![0; headers.len()]);
        let mut numbered = Vec::with_capacity(headers.len());
        for &header in &headers {
            let parent = enclosing[header.index()].and_then(|outer| self.of(outer));
            let free = parent.map_or(&mut free, |parent| &mut free_inside[parent.index()]);
            let id = LoopId(*free);
            *free += size[header.index()];
            free_inside[id.index()] = id.0 + 1;
            self.innermost[header.index()] = Some(id);
            numbered.push((id, header, parent));
        }
        numbered.sort_unstable();
        for (id, header, parent) in numbered {
            let edges = cfg.predecessors(header).iter().copied();
            let (backedges, entries): (SmallVec<_>, _) =
                edges.partition(|edge| cfg.dominates(header, edge.from));
            let marked = backedges.iter().all(|edge: &EdgeId| function[edge.from].must_progress);
            let mut depth = 1;
            if let Some(parent) = parent {
                self.loops[parent.index()].children.push(id);
                depth += self.loops[parent.index()].depth;
            }
            self.loops.push(Loop {
                header,
                parent,
                children: Vec::new(),
                nest: parent.map_or(id, |parent| self.loops[parent.index()].nest),
                effects: Effects::default(),
                depth,
                backedges,
                entries,
                must_progress: marked || function[header].heads_progress || function.must_progress,
                has_irreducible: false,
                end: id.0 + size[header.index()],
            });
        }
        for &block in cfg.order() {
            self.innermost[block.index()] = self.of(block).or_else(|| self.of(enclosing[block.index()]?));
        }
    }

    fn index_exits(&mut self, function: &Function) {
        let depth = |id: Option<LoopId>| id.map_or(0, |id| self.loops[id.index()].depth);
        let (exits, leaves): (Vec<_>, Vec<_>) = (self.blocks.iter())
            .flat_map(|&block| function.successors(block))
            .map(|(edge, target)| (edge, [self.around(edge.from, target), self.of(edge.from)].map(depth)))
            .filter(|&(_, [landing, start])| landing < start)
            .unzip();
        let count = exits.len().next_power_of_two();
        self.depths = vec![[u32::MAX; 2]; 2 * count];
        self.depths[count..count + leaves.len()].copy_from_slice(&leaves);
        for node in (1..count).rev() {
            self.depths[node] =
                [0, 1].map(|end| self.depths[2 * node][end].min(self.depths[2 * node + 1][end]));
        }
        self.exits = exits;
    }

    /// The second pass of Kosaraju's algorithm, on the graph without its backedges.
    fn mark_irreducible(&mut self, function: &Function, cfg: &Cfg) {
        self.irreducible = vec![false; function.block_count()];
        let mut seen = vec![false; function.block_count()];
        let mut work = Vec::new();
        for &root in cfg.order() {
            if !std::mem::replace(&mut seen[root.index()], true) {
                work.push(root);
            }
            while let Some(block) = work.pop() {
                for edge in cfg.predecessors(block).iter().filter(|edge| !cfg.dominates(block, edge.from)) {
                    if cfg.rank(edge.from) > cfg.rank(block)
                        && let Some(id) = self.around(edge.from, block)
                    {
                        self.loops[id.index()].has_irreducible = true;
                    }
                    if !std::mem::replace(&mut seen[edge.from.index()], true) {
                        self.irreducible[root.index()] = true;
                        self.irreducible[edge.from.index()] = true;
                        work.push(edge.from);
                    }
                }
            }
        }
        for index in (0..self.loops.len()).rev() {
            if let Loop { has_irreducible: true, parent: Some(parent), .. } = self.loops[index] {
                self.loops[parent.index()].has_irreducible = true;
            }
        }
    }

    fn sum_effects(&mut self, function: &Function) {
        for &block in self.blocks.iter().rev() {
            let Some(id) = self.of(block) else { continue };
            let each = function[block].instructions.iter().map(|&value| function[value].op.effects());
            let all = each.fold(self.loops[id.index()].effects, Effects::or);
            for id in [Some(id), self.loops[id.index()].parent].into_iter().flatten() {
                self.loops[id.index()].effects = self.loops[id.index()].effects.or(all);
            }
        }
    }

    /// The stretch of `items`, which are sorted by innermost loop, that lies in the loops `ids`.
    fn stretch<T>(&self, items: &[T], block: impl Fn(&T) -> Block, ids: Range<u32>) -> Range<usize> {
        let before = |id| items.partition_point(|item| self.of(block(item)) < Some(LoopId(id)));
        before(ids.start)..before(ids.end)
    }
}

/// For each block, the header of the innermost loop around it that it does not head itself.
fn enclosing_headers(function: &Function, cfg: &Cfg) -> Vec<Option<Block>> {
    let mut enclosing = vec![None; function.block_count()];
    // A union-find, which takes a block to the outermost header found around it so far.
    let mut outermost: Vec<Option<Block>> = enclosing.clone();
    let mut work = Vec::new();
    for &header in cfg.order().iter().rev() {
        let sources = |block| cfg.predecessors(block).iter().map(|edge| edge.from);
        work.extend(sources(header).filter(|&latch| cfg.dominates(header, latch)));
        while let Some(mut block) = work.pop() {
            while let Some(above) = outermost[block.index()] {
                let further = outermost[above.index()].unwrap_or(above);
                outermost[block.index()] = Some(further);
                block = further;
            }
            if block != header {
                enclosing[block.index()] = Some(header);
                outermost[block.index()] = Some(header);
                work.extend(sources(block));
            }
        }
    }
    enclosing
}

impl Cfg {
    pub(crate) fn loops(&self) -> impl DoubleEndedIterator<Item = LoopId> + ExactSizeIterator + use<> {
        (0..self.forest.loops.len() as u32).map(LoopId)
    }

    /// A loop, and those inside it.
    pub(crate) fn loops_within(&self, id: LoopId) -> impl Iterator<Item = LoopId> + use<> {
        (id.0..self[id].end).map(LoopId)
    }

    /// The loops that hold a block, innermost first.
    pub(crate) fn loops_around(&self, block: Block) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.loop_of(block), |&id| self[id].parent)
    }

    /// The outermost loop that holds `from` but not `to`.
    pub(crate) fn outermost_left(&self, from: Block, to: Block) -> Option<LoopId> {
        let nest = self[self.loop_of(from)?].nest;
        match self.contains(nest, to) {
            true => self.loops_around(from).take_while(|&id| !self.contains(id, to)).last(),
            false => Some(nest),
        }
    }

    /// The nearest dominator that is in no loop that has ended, or else the header of the outermost such loop.
    pub(crate) fn above(&self, block: Block) -> Option<Block> {
        let dominator = self.dominator(block)?;
        Some(self.outermost_left(dominator, block).map_or(dominator, |ended| self[ended].header))
    }

    /// The last block that every iteration passes before it takes a backedge.
    pub(crate) fn latch_dominator(&self, id: LoopId) -> Block {
        self.common_dominator(self[id].backedges.iter().map(|edge| edge.from)).unwrap_or(self[id].header)
    }

    pub(crate) fn loop_at(&self, index: usize) -> LoopId {
        debug_assert!(index < self.forest.loops.len());
        LoopId(index as u32)
    }

    /// The innermost loop that holds a block.
    #[inline]
    pub(crate) fn loop_of(&self, block: Block) -> Option<LoopId> {
        self.forest.of(block)
    }

    pub(crate) fn loop_headed_by(&self, block: Block) -> Option<LoopId> {
        self.loop_of(block).filter(|&id| self[id].header == block)
    }

    #[inline]
    pub(crate) fn contains(&self, id: LoopId, block: Block) -> bool {
        self.forest.contains(id, self.loop_of(block))
    }

    /// A loop contains itself.
    #[inline]
    pub(crate) fn contains_loop(&self, outer: LoopId, inner: LoopId) -> bool {
        self.forest.contains(outer, Some(inner))
    }

    /// A loop's own blocks by rank, then those of the loops inside it.
    pub(crate) fn blocks(&self, id: LoopId) -> &[Block] {
        &self.forest.blocks[self.forest.stretch(&self.forest.blocks, |&block| block, id.0..self[id].end)]
    }

    /// The blocks whose innermost loop this is, by rank.
    pub(crate) fn own_blocks(&self, id: LoopId) -> &[Block] {
        &self.forest.blocks[self.forest.stretch(&self.forest.blocks, |&block| block, id.0..id.0 + 1)]
    }

    /// The edges that leave a loop, by the rank of their sources. The time follows their number.
    pub(crate) fn exits(&self, id: LoopId) -> Vec<EdgeId> {
        self.exits_within(id, u32::MAX)
    }

    /// Those from at most `levels` loops further in, and one of the others if there are any.
    pub(crate) fn exits_within(&self, id: LoopId, levels: u32) -> Vec<EdgeId> {
        let (Forest { exits, depths, .. }, deepest) = (&self.forest, self[id].depth.saturating_add(levels));
        let wanted = self.forest.stretch(exits, |edge| edge.from, id.0..self[id].end);
        let (mut found, mut work, mut has_other) = (Vec::new(), vec![(1, 0, depths.len() / 2)], false);
        while let Some((node, start, count)) = work.pop() {
            let (stays, is_far) = (depths[node][0] >= self[id].depth, depths[node][1] > deepest);
            if stays || is_far && has_other || start >= wanted.end || start + count <= wanted.start {
                continue;
            }
            match count / 2 {
                0 => {
                    found.push(exits[start]);
                    has_other |= is_far;
                }
                half => work.extend([(2 * node, start, half), (2 * node + 1, start + half, half)]),
            }
        }
        found.sort_unstable_by_key(|edge| (self.rank(edge.from), edge.index));
        found
    }

    /// Whether a block lies on a cycle that takes no backedge.
    pub(crate) fn is_irreducible(&self, block: Block) -> bool {
        self.forest.irreducible[block.index()]
    }
}

impl Index<LoopId> for Cfg {
    type Output = Loop;

    #[inline]
    fn index(&self, id: LoopId) -> &Loop {
        &self.forest.loops[id.index()]
    }
}

//! The loop tree. Loops are numbered in preorder, so those inside one form a range.

use crate::num::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LoopKey(pub u32);

impl LoopKey {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
struct Entry {
    /// One past the last loop inside it.
    end: u32,
    last_iteration: Option<Int>,
    /// The value of `Nest::clock` when the bound was set.
    stamp: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Nest {
    loops: Vec<Entry>,
    clock: u32,
}

impl Nest {
    /// From each loop's parent, in preorder.
    pub(crate) fn new(parents: &[Option<LoopKey>]) -> Nest {
        let mut loops: Vec<Entry> =
            (1..=parents.len() as u32).map(|end| Entry { end, last_iteration: None, stamp: 0 }).collect();
        for (index, parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = parent {
                loops[parent.index()].end = loops[parent.index()].end.max(loops[index].end);
            }
        }
        Nest { loops, clock: 0 }
    }

    /// A loop contains itself.
    #[inline]
    pub(crate) fn contains(&self, outer: LoopKey, inner: LoopKey) -> bool {
        (outer.0..self.loops[outer.index()].end).contains(&inner.0)
    }

    /// A bound on the iteration number wherever the loop's recurrences are used.
    pub(crate) fn last_iteration(&self, of: LoopKey) -> Option<&Int> {
        self.loops[of.index()].last_iteration.as_ref()
    }

    /// Bound a loop before those inside it: only the ranges of its own recurrences are worked out again.
    pub(crate) fn bound(&mut self, of: LoopKey, last_iteration: Int) {
        self.clock += 1;
        let entry = &mut self.loops[of.index()];
        (entry.last_iteration, entry.stamp) = (Some(last_iteration), self.clock);
    }

    pub(super) fn stamp(&self, of: LoopKey) -> u32 {
        self.loops[of.index()].stamp
    }
}

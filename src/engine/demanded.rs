//! Demanded bits: how many low bits of each node can reach a result.

use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Which bits of its operands a node's low bits depend on.
#[derive(Clone, Copy)]
pub(crate) enum Dependence {
    /// Any of them, as in a quotient.
    Whole,
    /// Bit `k` depends on the bits up to `k - shift`, as in a sum or a multiple of 2^`shift`, and is zero from `mask` up.
    Low { shift: u32, mask: u32 },
}

impl Dependence {
    pub(crate) const LOW: Dependence = Dependence::Low { shift: 0, mask: u32::MAX };
}

/// All bits of `roots` are demanded. `nodes` has each node before its operands, with its width in bits.
pub(crate) fn demanded_bits<N: Hash + Eq>(
    roots: impl IntoIterator<Item = N>,
    nodes: impl IntoIterator<Item = (N, u32, Dependence, impl IntoIterator<Item = N>)>,
) -> FxHashMap<N, u32> {
    let mut demanded: FxHashMap<N, u32> = roots.into_iter().map(|root| (root, u32::MAX)).collect();
    for (node, width, dependence, operands) in nodes {
        let own = demanded.entry(node).or_default();
        let wanted = match dependence {
            Dependence::Whole if *own > 0 => u32::MAX,
            Dependence::Whole => 0,
            Dependence::Low { shift, mask } => width.min(mask).min(*own).saturating_sub(shift),
        };
        for operand in operands {
            let bits = demanded.entry(operand).or_default();
            *bits = wanted.max(*bits);
        }
    }
    demanded
}

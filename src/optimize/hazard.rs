//! Loops that LLVM is known to vectorise wrongly. They are not made any easier for it.

use super::fast::FastLoop;
use crate::ir::{BinaryOp, Cast, Op, Value};
use rustc_hash::FxHashMap;

impl FastLoop<'_> {
    /// Whether its addresses would follow counters that wrap at different widths, as `i & 63` and `i & 255` do.
    ///
    /// LLVM 22 tests that the wider does not wrap, and takes that for the narrower too.
    pub(super) fn mixes_wraps(&self) -> bool {
        let (function, cfg) = (&self.listing.function, self.listing.function.cfg());
        let mut blocks = cfg.blocks(self.of).to_vec();
        blocks.sort_by_key(|&block| cfg.rank(block));
        // For each value that follows a counter, one bit for each width that it has been cut to.
        let (mut cuts, mut in_addresses) = (FxHashMap::<Value, u64>::default(), 0u64);
        let mask = |value: Value| match function[value].op {
            Op::Binary(BinaryOp::And, pair) => {
                pair.iter().find_map(|&it| function.constant(it)).map(|it| it.bit_len())
            }
            _ => None,
        };
        for block in blocks {
            cuts.extend(function[block].parameters.iter().map(|&it| (it, 0)));
            for &value in &function[block].instructions {
                let op = &function[value].op;
                let Some(before) =
                    op.operands().iter().filter_map(|it| cuts.get(it).copied()).reduce(|a, b| a | b)
                else {
                    continue;
                };
                let width = match *op {
                    Op::Cast(Cast::Extend(_), narrow) if mask(narrow).is_none() => {
                        function.width(narrow).map(|it| it.bits())
                    }
                    Op::Binary(
                        BinaryOp::Add
                        | BinaryOp::Sub
                        | BinaryOp::Mul
                        | BinaryOp::Shl
                        | BinaryOp::And
                        | BinaryOp::Or,
                        _,
                    )
                    | Op::Cast(..) => mask(value),
                    Op::Address(_) => {
                        in_addresses |= before;
                        None
                    }
                    _ => continue,
                };
                let own = width.and_then(|it| 1u64.checked_shl(it)).unwrap_or(0);
                cuts.insert(value, if self.replaced.contains_key(&value) { 0 } else { before | own });
            }
        }
        in_addresses.count_ones() > 1
    }
}

//! Comparisons of pointers that have more bits than their index.
//!
//! The SSA form keeps only the index bits. LLVM 22 compares just those, and earlier versions the whole pointer. The two
//! agree where the other bits are the same on both sides and the order is unsigned. Any other comparison is opaque.

use super::control::cycles;
use super::{Reader, pure};
use crate::ir::{Cast, Flags, Op, Type, Value};
use crate::num::{Predicate, Sign};
use petgraph::unionfind::UnionFind;

impl Reader<'_, '_> {
    pub(super) fn resolve_wide_comparisons(&mut self) {
        let (function, layout) = (&mut self.function, &self.module.layout);
        if !layout.has_wide_pointers() {
            return;
        }
        // An offset or a choice leaves the other bits alone. So all pointers of a family have those of its sources.
        let (mut families, mut sources) = (UnionFind::new(function.value_count()), Vec::new());
        let mut join = |a: Value, b: Value| _ = families.union(a.index(), b.index());
        for value in function.values() {
            if matches!(function[value].ty, Type::Pointer { space, .. } if layout.is_wide(space)) {
                function.caveats.note(Some("a pointer with more bits than its index"));
            }
            match function[value].op {
                _ if !function[value].ty.is_pointer() => {}
                Op::Address(ref address) => join(value, address.base()),
                Op::Cast(Cast::Copy, source) if function[source].ty.is_pointer() => join(value, source),
                Op::Select([_, yes, no]) => [yes, no].into_iter().for_each(|arm| join(value, arm)),
                Op::Parameter(_) => {}
                _ => sources.push(value),
            }
        }
        for edge in function.layout.iter().flat_map(|&block| function[block].terminator.edges()) {
            edge.arguments.iter().zip(&function[edge.target].parameters).for_each(|(&a, &b)| join(a, b));
        }
        // A source on a cycle may be another pointer each time, and so counts as two.
        let (cycles, mut counts) = (cycles(function), vec![0; function.value_count()]);
        for source in sources {
            let repeats = function[source].block.is_some_and(|block| cycles[block.index()].is_some());
            counts[families.find_mut(source.index())] += 1 + usize::from(repeats);
        }
        for value in function.values() {
            let Op::Compare(predicate, operands) = function[value].op else { continue };
            let Type::Pointer { space, .. } = function[operands[0]].ty else { continue };
            let [left, right] = operands.map(|operand| families.find_mut(operand.index()));
            let reads_sign = function[value].flags.has(Flags::SAME_SIGN)
                || [Predicate::Lt, Predicate::Le, Predicate::Gt, Predicate::Ge]
                    .iter()
                    .any(|order| order(Sign::Signed) == predicate);
            if layout.is_wide(space) && (left != right || counts[left] > 1 || reads_sign) {
                (function[value].op, function[value].flags) = (pure("icmp", &operands), Flags::NONE);
            }
        }
    }
}

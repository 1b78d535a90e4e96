//! Two-entry merges: blocks whose parameters are selects on one branch's condition.
//!
//! If an edge of a branch dominates an edge into a block, then whenever the block is entered that
//! way, the branch last went that way and its condition has not been computed since.

use super::{Block, Cfg, EdgeId, Function, Terminator, Value};

/// A block with two incoming edges, where one branch decides which is taken.
///
/// The arms may be whole regions, with loops and other ways out, and `head` may be in a loop that
/// the merge is not in. So the edges' arguments need not be available in `head`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Merge {
    pub condition: Value,
    /// The block that branches: the merge's immediate dominator.
    pub head: Block,
    /// The edge into the merge if the condition was true, then if it was false.
    pub edges: [EdgeId; 2],
}

impl Cfg {
    /// Recognises diamonds, triangles and larger arms alike, in constant time.
    pub(crate) fn merge(&self, function: &Function, block: Block) -> Option<Merge> {
        let &[first, second] = self.predecessors(block) else { return None };
        let head = self.dominator(block)?;
        let Terminator::Branch { condition, .. } = function[head].terminator else { return None };
        let decides = |index, incoming: EdgeId| {
            let taken = EdgeId { from: head, index };
            taken == incoming || self.edge_dominates(function, taken, incoming.from)
        };
        let mut orders = [[first, second], [second, first]].into_iter();
        orders.find(|&[yes, no]| decides(0, yes) && decides(1, no)).map(|edges| Merge {
            condition,
            head,
            edges,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sources of the true and false edges into `%join`.
    fn sources(blocks: &str) -> Option<[String; 2]> {
        let text = format!("define void @f(i1 %c, i1 %d) {{\nentry:\n{blocks}\n}}");
        let function = crate::llvm::Module::parse(&text).unwrap().functions().next()?.read().unwrap();
        let join = function.find_block("%join").unwrap();
        let merge = Cfg::new(&function).merge(&function, join)?;
        assert_eq!((function.value_name(merge.condition), merge.head), ("%c", function.entry()));
        Some(merge.edges.map(|edge| function.block_name(edge.from).to_owned()))
    }

    #[test]
    fn diamonds_triangles_and_regions_are_merges() {
        let diamond = "br i1 %c, label %b, label %a  a: br label %join  b: br label %join  join: ret void";
        assert_eq!(sources(diamond).unwrap(), ["%b", "%a"]);
        let triangle = "br i1 %c, label %join, label %a  a: br label %join  join: ret void";
        assert_eq!(sources(triangle).unwrap(), ["%entry", "%a"]);
        let region = "br i1 %c, label %a, label %join  a: br i1 %d, label %a, label %b
                      b: br label %join  join: ret void";
        assert_eq!(sources(region).unwrap(), ["%b", "%entry"]);
    }

    #[test]
    fn crossed_arms_and_headers_are_not() {
        let crossed = "br i1 %c, label %a, label %b  a: br i1 %d, label %join, label %b
                       b: br label %join  join: ret void";
        assert_eq!(sources(crossed), None);
        let header =
            "br i1 %c, label %join, label %out  join: br i1 %d, label %join, label %out  out: ret void";
        assert_eq!(sources(header), None);
    }
}

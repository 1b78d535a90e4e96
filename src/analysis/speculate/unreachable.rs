//! Merges that no run reaches. Dominance does not bind there, so values may define each other.

use super::Obstacle;
use crate::ir::{Block, Cfg, Function, Value};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use rustc_hash::FxHashMap;

/// Each unreachable block with two incoming edges, and why it is not folded.
pub(super) fn merges(function: &Function, cfg: &Cfg) -> FxHashMap<Block, Obstacle> {
    let dead = || function.layout.iter().copied().filter(|&block| !cfg.is_reachable(block));
    if dead().next().is_none() {
        return FxHashMap::default();
    }
    let mut needs = DiGraph::<Value, ()>::new();
    let nodes: Vec<_> = function.values().map(|value| needs.add_node(value)).collect();
    let mut entries = vec![0usize; function.block_count()];
    for block in dead() {
        let mut need =
            |user: Value, used: Value| _ = needs.add_edge(nodes[user.index()], nodes[used.index()], ());
        for &value in &function[block].instructions {
            function[value].op.operands().iter().for_each(|&operand| need(value, operand));
        }
        for edge in function[block].terminator.edges().iter().filter(|edge| !cfg.is_reachable(edge.target)) {
            entries[edge.target.index()] += 1;
            function[edge.target]
                .parameters
                .iter()
                .zip(&edge.arguments)
                .for_each(|(&user, &used)| need(user, used));
        }
    }
    // For each value, one that it needs and that lies on a cycle. A component comes after those that it needs.
    let mut cycle = vec![None; nodes.len()];
    for component in kosaraju_scc(&needs) {
        let Some(&first) = component.iter().min() else { continue };
        let is_cyclic = component.len() > 1 || needs.contains_edge(first, first);
        let found = is_cyclic
            .then(|| needs[first])
            .or_else(|| needs.neighbors(first).find_map(|used| cycle[used.index()]));
        component.iter().for_each(|member| cycle[member.index()] = found);
    }
    let obstacle = |block: Block| {
        let found = function[block].parameters.iter().find_map(|parameter| cycle[parameter.index()]);
        (block, found.map_or(Obstacle::Unreachable, Obstacle::Cycle))
    };
    dead().filter(|block| entries[block.index()] == 2).map(obstacle).collect()
}

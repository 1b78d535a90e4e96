//! Proofs by cases on the edge that led to a merge, such as the one between a vectorised loop and its remainder.

use super::Test;
use crate::analysis::values::{Place, Site, Values, View};
use crate::ir::{Block, EdgeId, Value};
use crate::limits::fixed::analysis::MOST_INCOMING;
use crate::logic::{Cond, Context, Leaves, Poly};
use crate::num::Sign::Unsigned;
use crate::term::Term;

/// Whether `goal` holds in a context of the whole function's view, whichever edge set the last merged value in it.
pub(crate) fn proves_by_edges(values: &mut Values<'_>, context: Context, goal: &Cond) -> bool {
    let Some((variable, value, merge)) = last_merged(values, goal) else { return false };
    let known = values.prover.relevant(context, goal);
    values.cfg.predecessors(merge).iter().all(|&edge| {
        let Some(argument) = values.incoming(View::WHOLE, value, &[edge]) else { return false };
        let (on_edge, prover) = (on_edge(values, edge), &mut values.prover);
        let [ours, theirs] = [variable, argument].map(|term| Poly::read(&prover.terms, Unsigned, term));
        let context = prover.facts.add_all(on_edge, known.iter().chain([&Cond::equal(&ours, &theirs)]));
        let goal = goal.map_terms(prover, |prover, term| {
            prover.terms.substitute(term, &mut |_, part| (part == variable).then_some(argument))
        });
        prover.with_full_limits(|prover| prover.proves(context, &goal))
    })
}

/// The variable of a parameter that heads no cycle, the parameter, and its block.
fn last_merged(values: &Values<'_>, goal: &Cond) -> Option<(Term, Value, Block)> {
    let (function, cfg, leaves) = (values.function, values.cfg, Leaves::of(&values.prover.terms, goal));
    let merged = leaves.variables().filter_map(|variable| {
        let value = values.value_of(variable)?;
        let block = function[value].block.filter(|&block| function.is_parameter_of(value, block))?;
        let is_merge = cfg.loop_headed_by(block).is_none()
            && !cfg.is_irreducible(block)
            && (2..=MOST_INCOMING).contains(&cfg.predecessors(block).len());
        is_merge.then_some((variable, value, block))
    });
    merged.max_by_key(|entry| entry.1.index())
}

/// The facts on taking an edge that is no backedge, without those of the loops that it leaves.
fn on_edge(values: &mut Values<'_>, edge: EdgeId) -> Context {
    if let Some(ended) = values.cfg.outermost_left(edge.from, values.function.edge(edge).target) {
        return values.facts(View::WHOLE, Place::Entry(ended));
    }
    let context = values.facts(View::WHOLE, Place::End(edge.from));
    let test = Test::of_edge(values, View::WHOLE, edge, Site::at(edge.from));
    test.map_or(context, |test| values.prover.facts.add(context, test.when(true)))
}

//! The facts at each place: the tests of the edges that dominate it, assumptions, and the invariants of its loops.
//!
//! What held inside a loop is dropped on leaving it. The test that ended it is added only for a question that reads
//! one of its values, so that counting a loop never waits for the unrelated loops before it.

mod bits;
mod merge;
mod test;

pub(crate) use bits::bit_facts;
pub(crate) use merge::proves_by_edges;
pub(crate) use test::{Comparison, Test};

use super::values::{Place, Site, Values, View};
use crate::ir::{Block, EdgeId, Flags, LoopId, Op, Terminator, Value};
use crate::limits::fixed::analysis::{MOST_EXITS_SEARCHED, MOST_INPUTS_TRACED};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;

/// Works out what [`Values::facts`] keeps.
pub(crate) fn at(values: &mut Values<'_>, view: View, place: Place) -> Context {
    match place {
        Place::Start(block) => at_start(values, view, block),
        Place::End(block) => at_end(values, view, block),
        Place::Arrival(of) => on_arrival(values, view, values.cfg[of].header),
        Place::Entry(of) => at_entry(values, view, of),
        Place::Latch(of) => at_latch(values, view, of),
    }
}

fn add(values: &mut Values<'_>, context: Context, cond: Option<Cond>) -> Context {
    let prover = &mut values.prover;
    match cond {
        Some(Cond::All(parts)) => {
            parts.into_iter().fold(context, |context, part| add(values, context, Some(part)))
        }
        Some(part) if part.by_ranges(&prover.terms) != Some(true) => {
            prover.facts.add(context, part.tightened(&prover.terms))
        }
        _ => context,
    }
}

fn at_start(values: &mut Values<'_>, view: View, block: Block) -> Context {
    let Some(of) = values.cfg.loop_headed_by(block) else { return on_arrival(values, view, block) };
    let entry = values.facts(view, Place::Entry(of));
    if let Some(before) = values.previous(view, of) {
        return values.facts(before, Place::Latch(of));
    }
    let summary = (view == View::WHOLE).then(|| values.summary(view, of)).flatten();
    summary.map_or(entry, |summary| values.prover.facts.add_all(entry, &summary.invariants))
}

/// On coming to a block by any edge but a backedge.
fn on_arrival(values: &mut Values<'_>, view: View, block: Block) -> Context {
    let cfg = values.cfg;
    let before = |block| {
        let above = match values.chosen_edge(view, block) {
            Some(edge) => cfg.outermost_left(edge.from, block).map_or(edge.from, |ended| cfg[ended].header),
            None => cfg.above(block)?,
        };
        let ended = cfg.loop_of(above).filter(|&id| !cfg.contains(id, block));
        Some((above, ended.map_or(Place::End(above), Place::Arrival)))
    };
    // The dominators are taken from the top down, so that a long chain of them needs no deep stack.
    let chain = std::iter::successors(before(block), |&(above, _)| before(above)).map(|step| step.1);
    let unknown: Vec<Place> = chain.take_while(|&place| values.known_facts(view, place).is_none()).collect();
    let Some((_, place)) = before(block) else { return Context::default() };
    unknown.into_iter().rev().for_each(|place| _ = values.facts(view, place));

    let context = values.facts(view, place);
    let edge =
        values.chosen_edge(view, block).or(cfg.sole_entry(block)).filter(|_| matches!(place, Place::End(_)));
    let test = edge.and_then(|edge| Test::of_edge(values, view, edge, Site::at(edge.from)));
    add(values, context, test.map(|test| test.when(true)))
}

fn at_end(values: &mut Values<'_>, view: View, block: Block) -> Context {
    let (function, site, mut context) =
        (values.function, Site::at(block), values.facts(view, Place::Start(block)));
    for &value in &function[block].instructions {
        let fact = match function[value].op {
            Op::Assume(test) | Op::Guard(test) => {
                Test::of_value(values, view, test, site).map(|test| test.when(true))
            }
            Op::Binary(op, [_, divisor]) if op.is_division() && !function[value].flags.has(Flags::TOTAL) => {
                let divisor = values.operand(view, divisor, site);
                divisor.map(|divisor| Cond::positive(&Poly::read(&values.prover.terms, Unsigned, divisor)))
            }
            _ => continue,
        };
        context = add(values, context, fact);
    }
    context
}

fn at_entry(values: &mut Values<'_>, view: View, of: LoopId) -> Context {
    let (function, cfg, context) = (values.function, values.cfg, values.facts(view, Place::Arrival(of)));
    let leaves = |block: &&Block| function.successors(**block).any(|(_, target)| !cfg.contains(of, target));
    let tests =
        cfg.own_blocks(of).iter().filter(leaves).filter_map(|&block| function[block].terminator.operand());
    if view == View::WHOLE { with_last_tests(values, context, cfg[of].header, tests) } else { context }
}

/// It holds the negation of every exit's test that each iteration passes.
fn at_latch(values: &mut Values<'_>, view: View, of: LoopId) -> Context {
    let (function, cfg, last) = (values.function, values.cfg, values.cfg.latch_dominator(of));
    if let Some(inner) = cfg.loops_around(last).take_while(|&id| id != of).last() {
        return values.facts(view, Place::Arrival(inner));
    }
    let mut context = values.facts(view, Place::End(last));
    for (edge, _) in function.successors(last).filter(|&(_, target)| !cfg.contains(of, target)) {
        let test = Test::of_edge(values, view, edge, Site::at(last));
        context = add(values, context, test.map(|test| test.when(false)));
    }
    context
}

/// `context`, with the test that ended each loop on the way to `block` that `roots` depend on.
pub(crate) fn with_last_tests(
    values: &mut Values<'_>,
    context: Context,
    block: Block,
    roots: impl IntoIterator<Item = Value>,
) -> Context {
    let (function, cfg, mut ended, mut traced) = (values.function, values.cfg, Vec::new(), 0);
    function.trace(roots, |_, home| {
        traced += 1;
        if traced > MOST_INPUTS_TRACED {
            return false;
        }
        let left = cfg.outermost_left(home, block).filter(|&left| cfg.dominates(cfg[left].header, block));
        ended.extend(left.filter(|left| !ended.contains(left)));
        left.is_none()
    });
    ended.into_iter().rev().fold(context, |context, ended| {
        let fact = last_test(values, ended, block);
        add(values, context, fact)
    })
}

fn last_test(values: &mut Values<'_>, ended: LoopId, block: Block) -> Option<Cond> {
    let (function, cfg, summary) = (values.function, values.cfg, values.summary(View::WHOLE, ended)?);
    let mut exits = summary.exits.iter().take(MOST_EXITS_SEARCHED).map(|exit| exit.edge);
    let edge: EdgeId = exits.find(|&edge| cfg.edge_dominates(function, edge, block))?;
    let site = Site::on(function, edge);
    if summary.exact.is_some()
        && let Terminator::Branch { condition, .. } = function[edge.from].terminator
        && let Op::Compare(predicate, sides) = function[condition].op
    {
        // The next loop may start from one of these terms, which the test bounds more easily than its own form does.
        let [left, right] = sides.map(|side| values.operand(View::WHOLE, side, site));
        let test = values.prover.terms.compare(predicate, left?, right?);
        return Some(Cond::of_test(&values.prover.terms, test, edge.index == 0));
    }
    Some(Test::of_edge(values, View::WHOLE, edge, site)?.when(true))
}

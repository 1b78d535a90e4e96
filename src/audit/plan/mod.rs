//! The audit of a plan, with a model of memory that shares nothing with the planner but the rules of aliasing.
//!
//! One entry of the loop becomes a function of its own. The guard comes first and is assumed to pass, the checks stay where
//! they are, and each place that the plan loads is a value. After each access that may reach such a place comes a test that
//! it did not, which is claimed to be true. A real run agrees with that function until a load finds its place changed, and
//! each load may stop the function, so no proof leans on what comes later. If every test is proved, nothing has changed the
//! place by then, and so there is no such load. The plan's own claims are then ordinary ones about that function.

mod entry;
mod guard;
mod places;
#[cfg(all(test, feature = "z3"))]
mod tests;

use super::{Claim, ClaimKind, Verdict, judged};
use crate::expr::Expr;
use crate::ir::Function;
use crate::limits::{Limits, Meter};
use crate::plan::Plan;
use entry::Entry;
use std::rc::Rc;

pub(super) fn verdict(
    function: &Function,
    plan: &Plan,
    helps: &[Claim],
    limits: &Limits,
    meter: &Rc<Meter>,
) -> Verdict {
    let Err(reason) = prove(function, plan, helps, limits, meter) else { return Verdict::Proved };
    // Only a run of the real function refutes, and claims about that cannot name what a guard has loaded.
    if function.owns_block(plan.header()) && plan.loads().next().is_none() {
        let checks: Vec<Expr> = plan.assumptions().map(|it| it.check()).collect();
        let header = function.block_name(plan.header());
        let claims: Vec<Claim> = claims(function, plan)
            .map(|claim| claim.provided(ClaimKind::Predicated, header, &checks))
            .collect();
        let mut verdicts = judged(function, &claims, &[], limits, meter).into_iter();
        if let Some(refuted) = verdicts.find(|it| matches!(it, Verdict::Refuted(_))) {
            return refuted;
        }
    }
    Verdict::Unknown(reason)
}

fn prove(
    function: &Function,
    plan: &Plan,
    helps: &[Claim],
    limits: &Limits,
    meter: &Rc<Meter>,
) -> Result<(), String> {
    let mut entry = Entry::new(function, plan)?;
    entry.assume_guard();
    let mut goals = entry.model_places()?;
    goals.extend(claims(function, plan));
    let model = entry.finish();
    let is_inside = |claim: &&Claim| {
        let block =
            model.find_block(claim.subject()).or_else(|| model[model.find_value(claim.subject())?].block);
        let cfg = model.cfg();
        block.zip(cfg.loop_headed_by(plan.header())).is_some_and(|(block, of)| cfg.contains(of, block))
    };
    let lemmas: Vec<Claim> = helps.iter().filter(is_inside).cloned().collect();
    let verdicts = judged(&model, &goals, &lemmas, limits, meter);
    goals.iter().zip(verdicts).try_for_each(|(goal, verdict)| match verdict {
        Verdict::Proved => Ok(()),
        Verdict::Unknown(reason) => Err(format!("{}: {goal}: {reason}", goal.subject())),
        Verdict::Refuted(_) => {
            Err(format!("{}: {goal}: it fails in a run of the model, which may not be real", goal.subject()))
        }
    })
}

/// What the plan says of the loop behind its guard.
fn claims<'a>(function: &'a Function, plan: &'a Plan) -> impl Iterator<Item = Claim> + 'a {
    let block = |it| function.block_name(it);
    let counts = plan.counts().iter().map(move |(header, count)| Claim::exact(block(*header), count));
    let exits = plan.dead_exits().iter().map(move |&(from, to)| {
        let within = function.cfg().loop_of(from).map_or(plan.header(), |of| function.cfg()[of].header);
        Claim::never_taken(block(within), block(from), block(to), &[])
    });
    let values = plan
        .recurrences()
        .iter()
        .map(|(value, expr)| Claim::equals(function.value_name(*value), expr, expr.to_string()));
    counts.chain(exits).chain(values)
}

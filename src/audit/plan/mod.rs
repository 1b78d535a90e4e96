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
mod run;
#[cfg(all(test, feature = "z3"))]
mod tests;

use super::{Claim, ClaimKind, Verdict, judged};
use crate::expr::Expr;
use crate::ir::Function;
use crate::limits::{Limits, Meter};
use crate::plan::Plan;
use entry::{Entry, Purpose};
use std::rc::Rc;

pub(super) fn verdict(
    function: &Function,
    plan: &Plan,
    helps: &[Claim],
    limits: &Limits,
    meter: &Rc<Meter>,
) -> Verdict {
    let Err(reason) = prove(function, plan, helps, limits, meter) else { return Verdict::Proved };
    refute(function, plan, limits, meter).unwrap_or(Verdict::Unknown(reason))
}

/// Only a run of the real function refutes, and claims about that cannot name what a guard has loaded.
fn refute(function: &Function, plan: &Plan, limits: &Limits, meter: &Rc<Meter>) -> Option<Verdict> {
    if !function.owns_block(plan.header()) || plan.loads().next().is_some() || plan.scans().next().is_some() {
        return None;
    }
    let verdicts = if plan.run().is_some() {
        let mut entry = Entry::new(function, plan, Purpose::Refutation).ok()?;
        let goals = goals(&mut entry).ok()?;
        judged(&entry.finish(), &goals, &[], limits, meter)
    } else {
        let checks: Vec<Expr> = plan.assumptions().map(|it| it.check()).collect();
        let header = function.block_name(plan.header());
        let claims: Vec<Claim> = claims(function, plan)
            .map(|claim| claim.provided(ClaimKind::Predicated, header, &checks))
            .collect();
        judged(function, &claims, &[], limits, meter)
    };
    verdicts.into_iter().find(|it| matches!(it, Verdict::Refuted(_)))
}

/// Writes the guard and the tests, and gives the claims that together make the plan true.
fn goals(entry: &mut Entry<'_>) -> Result<Vec<Claim>, String> {
    let plan = entry.plan;
    if plan.run().is_some() {
        entry.start_run()?;
    }
    entry.assume_guard();
    let mut goals = entry.model_places()?;
    match plan.run() {
        Some(run) => entry.model_run(run, &mut goals)?,
        None => goals.extend(claims(entry.real, plan)),
    }
    Ok(goals)
}

/// The error has a line for each part that is left open.
fn prove(
    function: &Function,
    plan: &Plan,
    helps: &[Claim],
    limits: &Limits,
    meter: &Rc<Meter>,
) -> Result<(), String> {
    let mut entry = Entry::new(function, plan, Purpose::Proof)?;
    let goals = goals(&mut entry)?;
    let may_change_scanned = plan.scans().next().is_some() && entry.run_writes();
    let model = entry.finish();
    let is_inside = |claim: &&Claim| {
        let block =
            model.find_block(claim.subject()).or_else(|| model[model.find_value(claim.subject())?].block);
        let cfg = model.cfg();
        block.zip(cfg.loop_headed_by(plan.header())).is_some_and(|(block, of)| cfg.contains(of, block))
    };
    // What holds of the whole loop says nothing of a run that starts anywhere.
    let helps = if plan.run().is_some() { &[] } else { helps };
    let lemmas: Vec<Claim> = helps.iter().filter(is_inside).cloned().collect();
    let mut open = Vec::new();
    for (goal, verdict) in goals.iter().zip(judged(&model, &goals, &lemmas, limits, meter)) {
        let reason = match verdict {
            Verdict::Proved => continue,
            Verdict::Unknown(reason) => reason,
            Verdict::Refuted(_) => "it fails in a run of the model, which may not be real".into(),
        };
        open.push(format!("{}: {goal}: {reason}", goal.subject()));
    }
    let proved = goals.len() - open.len();
    if may_change_scanned {
        open.push(
            "no store changes a scanned element before it is loaded: the audit has no model of that".into(),
        );
    }
    if open.is_empty() {
        return Ok(());
    }
    Err(format!("{}\nother parts, which are proved if those above hold: {proved}", open.join("\n")))
}

/// What a plan for the whole loop says of it behind its guard.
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

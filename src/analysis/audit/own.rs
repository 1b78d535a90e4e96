//! This crate's own results as claims. They are read through the public report, and nothing in it is believed.

use super::claim::{Claim, ClaimKind, Content, Property};
use crate::analysis::report::{Analysis, Conditional, LoopReport, ValueReport};
use crate::error::Error;
use crate::expr::{Assumption, Expr, Kind};
use crate::ir::{Cfg, Function};
use crate::num::{Sign, Width};

impl Claim {
    /// The counts, maxima, expressions, flags and ranges in an analysis of `function`. It is an error to give another.
    pub fn from_analysis(analysis: &Analysis, function: &Function) -> Result<Vec<Claim>, Error> {
        analysis.is_of(function)?;
        let cfg = Cfg::new(function);
        let counts = analysis.loops().iter().flat_map(|report| of_loop(report, function, &cfg));
        Ok(counts.chain(analysis.values().iter().flat_map(|report| of_value(report, function))).collect())
    }
}

fn predicated(header: &str, count: &Conditional) -> Claim {
    Claim::predicated(
        header,
        count.expr(),
        &count.assumptions().iter().map(Assumption::check).collect::<Vec<_>>(),
    )
}

fn of_loop(report: &LoopReport, function: &Function, cfg: &Cfg) -> Vec<Claim> {
    let (header, exits) = (function.block_name(report.header()), report.exits());
    let mut claims = Vec::from_iter(report.exact().map(|count| Claim::exact(header, count)));
    claims.extend(report.predicated().map(|count| predicated(header, count)));
    let constant = report
        .constant_max()
        .and_then(|most| Some(Expr::constant(Width::new(most.bit_len().max(1))?, most.clone())));
    let symbolic = report
        .symbolic_max()
        .filter(|most| most.as_constant().is_none_or(|most| Some(most) != report.constant_max()));
    claims.extend(symbolic.into_iter().chain(&constant).map(|most| Claim::max(header, most)));
    let Some(id) = cfg.loop_headed_by(report.header()).filter(|_| exits.len() > 1) else { return claims };
    for exit in exits {
        // The count of any other exit says nothing of the iterations that pass it by.
        let is_always_tested = cfg[id].backedges.iter().all(|edge| cfg.dominates(exit.from(), edge.from));
        if !is_always_tested || exits.iter().filter(|other| other.from() == exit.from()).count() > 1 {
            continue;
        }
        let exact = exit.exact().map(|count| Claim { kind: ClaimKind::Max, ..Claim::exact(header, count) });
        for mut claim in exact.into_iter().chain(exit.predicated().map(|count| predicated(header, count))) {
            let from = function.block_name(exit.from());
            claim.text = format!("leaving from {from}, {claim}");
            if let Ok(Content::Count { exit, .. }) = &mut claim.content {
                *exit = Some(from.into());
            }
            claims.push(claim);
        }
    }
    claims
}

fn of_value(report: &ValueReport, function: &Function) -> Vec<Claim> {
    let (name, expr) = (function.value_name(report.value()), report.expr());
    let is_trivial = matches!(expr.kind(), Kind::Variable(variable) if variable.name() == name);
    let mut claims = if is_trivial { Vec::new() } else { Claim::value(name, expr) };
    let mut stated = None;
    for (sign, reading) in [(Sign::Unsigned, "unsigned"), (Sign::Signed, "signed")] {
        let (low, high) = report.range(sign).into_inner();
        let end = &high + 1;
        let wrapped = [&low, &end].map(|bound| expr.width().wrap(bound));
        if wrapped[0] != wrapped[1] && stated.replace(wrapped.clone()) != Some(wrapped) {
            let text = format!("{reading} range {low} to {high}");
            claims.push(Claim::about(name, ClaimKind::Range, text, Property::Within(low, end)));
        }
    }
    claims
}

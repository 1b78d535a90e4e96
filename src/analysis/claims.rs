//! An analysis's public report as claims for the audit, which believes none of them.

use super::report::{Analysis, ExitReport, LoopReport, Taken, ValueReport};
use crate::audit::{Claim, ClaimKind, Inventory};
use crate::error::Error;
use crate::expr::{Assumption, Expr, Kind};
use crate::ir::{Cfg, Function};
use crate::num::{Sign, Width};

impl Claim {
    /// The claims in an analysis of `function`. It is an error to give another.
    pub fn from_analysis(analysis: &Analysis, function: &Function) -> Result<Vec<Claim>, Error> {
        Ok(Inventory::from_analysis(analysis, function)?.claims)
    }
}

impl Inventory {
    /// All that an analysis of `function` says. It is an error to give another.
    pub fn from_analysis(analysis: &Analysis, function: &Function) -> Result<Inventory, Error> {
        analysis.is_of(function)?;
        let (cfg, mut inventory) = (Cfg::new(function), Inventory::default());
        for report in analysis.loops() {
            inventory.add_loop(report, function);
            inventory.add_exit_counts(report, function, &cfg);
            inventory.add_dead_exits(report, function);
        }
        analysis.values().iter().for_each(|report| inventory.add_value(report, function, &cfg));
        inventory.claims.iter_mut().for_each(Claim::freeze_variables);
        Ok(inventory)
    }

    fn add_loop(&mut self, report: &LoopReport, function: &Function) {
        let header = function.block_name(report.header());
        let constant = report
            .constant_max()
            .and_then(|most| Some(Expr::constant(Width::new(most.bit_len().max(1))?, most.clone())));
        let symbolic = report
            .symbolic_max()
            .filter(|most| most.as_constant().is_none_or(|most| Some(most) != report.constant_max()));
        let claims = [
            report.exact().map(|count| Claim::exact(header, count)),
            report.predicated().map(|it| Claim::predicated(header, it.expr(), &checks(it.assumptions()))),
            symbolic.map(|most| Claim::max(header, most)),
            constant.map(|most| Claim::max(header, &most)),
            Some(report.trip_multiple())
                .filter(|it| !it.is_one())
                .map(|it| Claim::trip_multiple(header, it, &[])),
        ];
        claims.into_iter().flatten().for_each(|claim| self.add(claim));
    }

    fn add_exit_counts(&mut self, report: &LoopReport, function: &Function, cfg: &Cfg) {
        let (header, exits) = (function.block_name(report.header()), report.exits());
        let Some(id) = cfg.loop_headed_by(report.header()) else { return };
        for exit in exits {
            let count = |expr| Claim::count(header, expr, true, Some(function.block_name(exit.from())));
            // A sole exit mostly repeats what is said of its loop.
            let is_new = |own: Option<&Expr>, whole| exits.len() > 1 || own != whole;
            let exact = exit.exact().filter(|_| is_new(exit.exact(), report.exact())).map(count);
            let predicated = exit
                .predicated()
                .filter(|own| is_new(Some(own.expr()), report.predicated().map(|it| it.expr())));
            let predicated = predicated.map(|it| {
                count(it.expr()).provided(ClaimKind::Predicated, header, &checks(it.assumptions()))
            });
            // A claim names an exit by its block, and bounds the runs that pass that block by too.
            let is_always_tested = cfg[id].backedges.iter().all(|edge| cfg.dominates(exit.from(), edge.from));
            for claim in exact.into_iter().chain(predicated) {
                match is_always_tested
                    && exits.iter().filter(|other| other.from() == exit.from()).count() == 1
                {
                    true => self.add(claim),
                    false => self.skip("exit-count"),
                }
            }
        }
    }

    /// Several cases of a switch may lead to one block. They make one claim, if there is one about each.
    fn add_dead_exits(&mut self, report: &LoopReport, function: &Function) {
        let conditions = |exit: &ExitReport| match exit.taken() {
            Taken::Never => Some(Vec::new()),
            Taken::NeverIf(assumptions) => Some(checks(assumptions)),
            _ => None,
        };
        let mut exits = Vec::from_iter(report.exits());
        exits.sort_by_key(|exit| (exit.from().index(), exit.to().index()));
        for parallel in exits.chunk_by(|a, b| (a.from(), a.to()) == (b.from(), b.to())) {
            let known: Vec<Vec<Expr>> = parallel.iter().filter_map(|exit| conditions(exit)).collect();
            if known.len() < parallel.len() {
                known.iter().for_each(|_| self.skip("switch-case"));
                continue;
            }
            let [header, from, to] =
                [report.header(), parallel[0].from(), parallel[0].to()].map(|it| function.block_name(it));
            self.add(Claim::never_taken(header, from, to, &known.concat()));
        }
    }

    fn add_value(&mut self, report: &ValueReport, function: &Function, cfg: &Cfg) {
        let (name, expr) = (function.value_name(report.value()), report.expr());
        if !matches!(expr.kind(), Kind::Variable(variable) if variable.name() == name) {
            self.claims.extend(Claim::value(name, expr));
        }
        let mut stated = None;
        for (sign, reading) in [(Sign::Unsigned, "unsigned"), (Sign::Signed, "signed")] {
            let (low, high) = report.range(sign).into_inner();
            let end = &high + 1;
            let wrapped = [&low, &end].map(|bound| expr.width().wrap(bound));
            if wrapped[0] != wrapped[1] && stated.replace(wrapped.clone()) != Some(wrapped) {
                let text = format!("{reading} range {low} to {high}");
                self.add(Claim::within(name, low, end, text));
            }
        }
        if let Some(last) = report.on_exit() {
            self.add(Claim::exit_value(name, last));
        }
        if let Some(address) = report.predicated() {
            // The assumptions are made for the innermost loop that the address moves in, and all that they name is
            // known there.
            let mut header = None;
            expr.visit(&mut |node| {
                if let Kind::AddRec(of, _) = node.kind() {
                    header = header.max(function.find_block(of.name()).map(|it| (cfg.rank(it), of.name())));
                }
            });
            match header {
                Some((_, header)) => self.add(Claim::predicated_value(
                    header,
                    name,
                    address.expr(),
                    &checks(address.assumptions()),
                )),
                None => self.skip("unreadable"),
            }
        }
    }
}

fn checks(assumptions: &[Assumption]) -> Vec<Expr> {
    assumptions.iter().map(Assumption::check).collect()
}

//! The text of `scev analyze`: the loops first, in the source's own names where there is debug info.

use crate::names::Names;
use crate::output::{BAD, DOUBTFUL, FAINT, GOOD, demangled, paint, put};
use scev::{
    Analysis, Assumption, Cause, Conditional, ExitReport, Int, Kind, LoopReport, Sign, Taken, ValueReport, ir,
};
use std::ops::RangeInclusive;

struct Page<'a> {
    function: &'a ir::Function,
    names: &'a Names<'a>,
    is_short: bool,
    out: String,
}

pub fn function(function: &ir::Function, analysis: &Analysis, names: &Names<'_>, is_short: bool) -> String {
    let mut page = Page { function, names, is_short, out: String::new() };
    for report in analysis.loops() {
        page.of_loop(report);
    }
    let mut telling =
        analysis.values().iter().filter(|report| !is_short && !is_own_name(function, report)).peekable();
    if telling.peek().is_some() {
        put!(page.out, "  values");
        telling.for_each(|report| page.value(report));
    }
    page.out
}

/// Whether nothing is known of a value but ranges that keep most of its type, as that of a pointer which is not null does.
fn is_own_name(function: &ir::Function, report: &ValueReport) -> bool {
    let half = Int::pow2(report.expr().width().bits() - 1);
    matches!(report.expr().kind(), Kind::Variable(variable) if variable.name() == function.value_name(report.value()))
        && report.on_exit().is_none()
        && [Sign::Unsigned, Sign::Signed]
            .map(|sign| report.range(sign))
            .iter()
            .all(|range| range.end() - range.start() >= half)
}

/// The range, unless it is the whole type's.
pub fn telling_range(report: &ValueReport, sign: Sign) -> Option<RangeInclusive<Int>> {
    Some(report.range(sign))
        .filter(|range| range.end() - range.start() + 1 != Int::pow2(report.expr().width().bits()))
}

impl Page<'_> {
    fn conditions(&self, all: &[Assumption]) -> String {
        let each = all.iter().map(|one| self.names.condition(one.condition()));
        paint(DOUBTFUL, each.collect::<Vec<_>>().join(" and "))
    }

    fn conditional(&self, conditional: &Conditional) -> String {
        match conditional.assumptions() {
            [] => self.names.expr(conditional.expr()),
            assumptions => {
                format!("{}, assuming {}", self.names.expr(conditional.expr()), self.conditions(assumptions))
            }
        }
    }

    fn of_loop(&mut self, report: &LoopReport) {
        let header = self.function.block_name(report.header());
        let at = self.names.at(header);
        let inside = report
            .parent()
            .map_or_else(String::new, |parent| format!(", inside {}", self.function.block_name(parent)));
        put!(self.out, "  loop {header}{at}{inside}");
        let count = match (report.exact(), report.predicated()) {
            (Some(exact), _) => paint(GOOD, self.names.expr(exact)),
            (_, Some(predicated)) => self.conditional(predicated),
            _ => paint(BAD, "unknown"),
        };
        put!(self.out, "    backedges taken: {count}");
        report.causes().iter().for_each(|cause| self.cause(cause));
        if self.is_short {
            return;
        }
        let symbolic =
            report.symbolic_max().filter(|max| max.as_constant().is_none() && report.exact().is_none());
        let constant = report
            .constant_max()
            .filter(|_| report.exact().is_none_or(|exact| exact.as_constant().is_none()));
        let maxima: Vec<String> = symbolic
            .map(|max| self.names.expr(max))
            .into_iter()
            .chain(constant.map(Int::to_string))
            .collect();
        if !maxima.is_empty() {
            put!(self.out, "    at most: {}", maxima.join(", and "));
        }
        if *report.trip_multiple() != Int::ONE && constant.is_some() {
            put!(self.out, "    trips are a multiple of {}", report.trip_multiple());
        }
        if report.exits().len() > 1 {
            report.exits().iter().for_each(|exit| self.exit(exit));
        }
    }

    fn cause(&mut self, cause: &Cause) {
        let subject = self.names.name(cause.subject()).unwrap_or_else(|| demangled(cause.subject()).into());
        let (clause, place) = (cause.describe(&subject), self.names.place(cause.subject()));
        put!(self.out, "      because {clause}{place}");
    }

    fn exit(&mut self, exit: &ExitReport) {
        let count = exit
            .exact()
            .map(|exact| self.names.expr(exact))
            .or_else(|| exit.predicated().map(|count| self.conditional(count)));
        let mut notes: Vec<String> = count.map(|count| format!("after {count}")).into_iter().collect();
        match exit.taken() {
            Taken::Never => notes = vec![paint(GOOD, "never taken")],
            Taken::NeverIf(conditions) => {
                notes.push(format!("never taken if {}", self.conditions(conditions)))
            }
            _ if notes.is_empty() => notes.push("unknown".into()),
            _ => {}
        }
        let [from, to] = [exit.from(), exit.to()].map(|block| self.function.block_name(block));
        let place = self.names.place(from);
        put!(self.out, "    exit {from} to {to}{place}: {}", notes.join("; "));
    }

    fn value(&mut self, report: &ValueReport) {
        let name = self.function.value_name(report.value());
        let source = self.names.name(name).map_or_else(String::new, |source| format!(" ({source})"));
        let (unsigned, signed) = (telling_range(report, Sign::Unsigned), telling_range(report, Sign::Signed));
        let signed = signed.filter(|signed| unsigned.as_ref() != Some(signed));
        let ranges = [("", unsigned), ("signed ", signed)]
            .into_iter()
            .filter(|_| report.expr().as_constant().is_none());
        let ranges = ranges.filter_map(|(label, range)| {
            range.map(|range| format!("{label}{} to {}", range.start(), range.end()))
        });
        let notes: Vec<String> =
            ranges.chain(report.on_exit().map(|last| format!("on exit {}", self.names.expr(last)))).collect();
        let notes = if notes.is_empty() {
            String::new()
        } else {
            paint(FAINT, format_args!("  [{}]", notes.join("; ")))
        };
        let expr = self.names.expr(report.expr());
        put!(self.out, "    {name}{source} = {expr}{notes}");
        if let Some(predicated) = report.predicated().map(|predicated| self.conditional(predicated)) {
            put!(self.out, "      = {predicated}");
        }
    }
}

//! The JSON object of `scev analyze`.

use crate::json::{Assumption, Typed, assumptions};
use scev::{
    Analysis, CauseKind, Conditional, ExitReport, LoopReport, Sign, Taken, ValueReport, WrapFlags, ir,
};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Function<'a> {
    values: Vec<Value<'a>>,
    loops: Vec<Loop<'a>>,
}

#[derive(Serialize)]
struct Value<'a> {
    name: &'a str,
    #[serde(flatten)]
    expr: Typed,
    /// Inclusive, and left out if it is the whole type's.
    #[serde(skip_serializing_if = "Option::is_none")]
    unsigned_range: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signed_range: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    flags: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    on_exit: Option<Typed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    predicated: Option<Predicated>,
}

#[derive(Serialize)]
struct Predicated {
    #[serde(flatten)]
    expr: Typed,
    assumptions: Vec<Assumption>,
}

#[derive(Serialize)]
struct Loop<'a> {
    header: &'a str,
    parent: Option<&'a str>,
    exact: Option<Typed>,
    constant_max: Option<String>,
    symbolic_max: Option<Typed>,
    predicated: Option<Predicated>,
    trip_multiple: String,
    exits: Vec<Exit<'a>>,
    causes: Vec<Cause<'a>>,
}

#[derive(Serialize)]
struct Exit<'a> {
    from: &'a str,
    to: &'a str,
    exact: Option<Typed>,
    predicated: Option<Predicated>,
    /// Empty if it is never taken, and null if that is unknown.
    never_taken_if: Option<Vec<Assumption>>,
}

#[derive(Serialize)]
struct Cause<'a> {
    kind: &'static str,
    subject: &'a str,
    exit: Option<&'a str>,
    text: String,
}

impl<'a> Function<'a> {
    pub fn new(function: &'a ir::Function, analysis: &'a Analysis) -> Function<'a> {
        Function {
            values: analysis.values().iter().map(|report| value(function, report)).collect(),
            loops: analysis.loops().iter().map(|report| of_loop(function, report)).collect(),
        }
    }
}

fn predicated(conditional: &Conditional) -> Predicated {
    Predicated { expr: conditional.expr().into(), assumptions: assumptions(conditional.assumptions()) }
}

fn value<'a>(function: &'a ir::Function, report: &ValueReport) -> Value<'a> {
    let range = |sign| {
        super::text::telling_range(report, sign)
            .map(|range| [range.start().to_string(), range.end().to_string()])
    };
    let flags = [(WrapFlags::NUW, "nuw"), (WrapFlags::NSW, "nsw")].into_iter();
    Value {
        name: function.value_name(report.value()),
        expr: report.expr().into(),
        unsigned_range: range(Sign::Unsigned),
        signed_range: range(Sign::Signed),
        flags: flags.filter(|flag| report.expr().flags().contains(flag.0)).map(|flag| flag.1).collect(),
        on_exit: report.on_exit().map(Typed::from),
        predicated: report.predicated().map(predicated),
    }
}

fn of_loop<'a>(function: &'a ir::Function, report: &'a LoopReport) -> Loop<'a> {
    let cause = |cause: &'a scev::Cause| Cause {
        kind: match cause.kind() {
            CauseKind::ReloadedBound => "reloaded-bound",
            CauseKind::ReloadedPointer => "reloaded-pointer",
            CauseKind::Memory => "memory",
            CauseKind::Call => "call",
            CauseKind::Unwinding => "unwinding",
            CauseKind::Unmodelled => "unmodelled",
            CauseKind::Irregular => "irregular",
            CauseKind::Skipped => "skipped",
            CauseKind::Stuck => "stuck",
            CauseKind::NoExit => "no-exit",
            CauseKind::OutOfWork => "out-of-work",
            _ => "unsolved",
        },
        subject: cause.subject(),
        exit: cause.exit().map(|block| function.block_name(block)),
        text: cause.to_string(),
    };
    Loop {
        header: function.block_name(report.header()),
        parent: report.parent().map(|header| function.block_name(header)),
        exact: report.exact().map(Typed::from),
        constant_max: report.constant_max().map(ToString::to_string),
        symbolic_max: report.symbolic_max().map(Typed::from),
        predicated: report.predicated().map(predicated),
        trip_multiple: report.trip_multiple().to_string(),
        exits: report.exits().iter().map(|report| exit(function, report)).collect(),
        causes: report.causes().iter().map(cause).collect(),
    }
}

fn exit<'a>(function: &'a ir::Function, report: &ExitReport) -> Exit<'a> {
    Exit {
        from: function.block_name(report.from()),
        to: function.block_name(report.to()),
        exact: report.exact().map(Typed::from),
        predicated: report.predicated().map(predicated),
        never_taken_if: match report.taken() {
            Taken::Never => Some(Vec::new()),
            Taken::NeverIf(conditions) => Some(assumptions(conditions)),
            _ => None,
        },
    }
}

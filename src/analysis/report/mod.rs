//! The public face of the analysis: plain data about a function's loops and values.

mod cause;
mod extensions;
mod loops;
mod publish;
mod queries;
mod values;

pub use cause::{Cause, CauseKind};
pub use loops::{ExitReport, LoopReport, Taken};
pub(super) use publish::Use;
pub use values::ValueReport;

use super::evolution::{Evolution, Scope, Spelling};
use crate::error::Error;
use crate::expr::{Assumption, Expr, Owner, Variable};
use crate::ir::{Block, Cfg, Function, Value};
use crate::limits::{Limits, Meter, Statistics};
use crate::term::Exporter;

/// Works out how a function's integers change, and counts its loops.
///
/// ```
/// let text = "
///     define void @f(i32 %n) {
///     entry:
///       br label %loop
///     loop:
///       %i = phi i32 [ 0, %entry ], [ %next, %loop ]
///       %next = add i32 %i, 1
///       %more = icmp ult i32 %i, %n
///       br i1 %more, label %loop, label %exit
///     exit:
///       ret void
///     }";
/// let module = scev::llvm::Module::parse(text)?;
/// let function = module.functions().next().unwrap().read()?;
/// let analysis = scev::Analyzer::new().analyze(&function);
/// assert_eq!(analysis.loops()[0].exact().unwrap().to_string(), "%n");
/// assert_eq!(analysis.values()[0].expr().to_string(), "{0,+,1}<nuw><%loop>");
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Analyzer {
    limits: Limits,
    counts_only: bool,
    records: bool,
}

/// What an [`Analyzer`] found. Every claim is about runs that are free of undefined behaviour.
///
/// A variable that is poison stands for any bits, so freeze the values that an answer names before you compute it.
#[derive(Clone, Debug)]
pub struct Analysis {
    loops: Vec<LoopReport>,
    values: Vec<ValueReport>,
    statistics: Option<Statistics>,
    owner: Owner,
    /// Identifies the function.
    entry: Block,
}

/// An expression that is right whenever its assumptions hold.
#[derive(Clone, Debug)]
pub struct Conditional {
    expr: Expr,
    assumptions: Vec<Assumption>,
}

impl Analyzer {
    /// With the default limits, for loops and values.
    pub fn new() -> Analyzer {
        Analyzer::default()
    }

    /// Sets the limits.
    pub fn limits(self, limits: Limits) -> Analyzer {
        Analyzer { limits, ..self }
    }

    /// Finds only the counts and maxima, which are the same either way. That is several times as fast.
    pub fn counts_only(self, counts_only: bool) -> Analyzer {
        Analyzer { counts_only, ..self }
    }

    /// Records what is asked of each limit, for [`Analysis::statistics`].
    pub fn record_statistics(self, records: bool) -> Analyzer {
        Analyzer { records, ..self }
    }

    /// Analyses one function.
    pub fn analyze(&self, function: &Function) -> Analysis {
        let cfg = Cfg::new(function);
        let mut reporter = Reporter::new(function, &cfg, Meter::new(&self.limits, self.records));
        let mut loops: Vec<LoopReport> = cfg.loops().map(|of| reporter.counts(of)).collect();
        let mut values = Vec::new();
        if !self.counts_only {
            values = reporter.values();
            cfg.loops().zip(&mut loops).for_each(|(of, report)| reporter.details(of, report));
            reporter.predicated_addresses(&mut values);
        }
        Analysis {
            loops,
            values,
            statistics: reporter.evolution.prover.meter.statistics(),
            owner: reporter.exporter.names.owner,
            entry: function.entry(),
        }
    }
}

impl Analysis {
    /// The natural loops, each before those inside it.
    pub fn loops(&self) -> &[LoopReport] {
        &self.loops
    }

    /// The integer and pointer results of the reachable blocks' parameters and instructions, in order.
    pub fn values(&self) -> &[ValueReport] {
        &self.values
    }

    /// Searches for the loop with this header.
    pub fn of_loop(&self, header: Block) -> Option<&LoopReport> {
        self.loops.iter().find(|report| report.header() == header)
    }

    /// Searches for a value.
    pub fn of_value(&self, value: Value) -> Option<&ValueReport> {
        self.values.iter().find(|report| report.value() == value)
    }

    /// The value of `function` that a variable in these results stands for. There is none for `vscale`.
    pub fn source(&self, function: &Function, variable: &Variable) -> Option<Value> {
        let is_ours = variable.owner() == self.owner && self.is_of(function).is_ok();
        let value = function.value_at(variable.index() as usize).filter(|_| is_ours)?;
        (function.value_name(value) == variable.name()).then_some(value)
    }

    pub(crate) fn is_of(&self, function: &Function) -> Result<(), Error> {
        if function.owns_block(self.entry) { Ok(()) } else { Err(Error::OtherFunction("analysis")) }
    }

    /// If they were [recorded](Analyzer::record_statistics).
    pub fn statistics(&self) -> Option<&Statistics> {
        self.statistics.as_ref()
    }
}

impl Conditional {
    /// The expression. Do not use it without checking the assumptions.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Conditions on values that are known before the loop. There is at least one.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.assumptions
    }
}

/// A function whose loops have all been counted, and the way from its terms to public expressions.
pub(super) struct Reporter<'f> {
    pub evolution: Evolution<'f>,
    exporter: Exporter<Spelling<'f>>,
}

impl<'f> Reporter<'f> {
    pub(super) fn new(function: &'f Function, cfg: &'f Cfg, meter: Meter) -> Reporter<'f> {
        let mut evolution = Evolution::new(function, cfg, meter);
        for of in cfg.order().iter().filter_map(|&block| cfg.loop_headed_by(block)) {
            evolution.summary(Scope::WHOLE, of);
        }
        evolution.prover.facts.lead(evolution.prover.witnesses.get_mut());
        Reporter { evolution, exporter: Exporter::new(Spelling::new(function, cfg)) }
    }
}

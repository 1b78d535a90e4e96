//! The client that asks every question.

use super::evolution::ScalarEvolution;
use super::report::Analysis;
use crate::engine::Extension;
use crate::ir::{Block, Function, Value};
use crate::limits::{Limits, Meter};

/// Works out how all of a function's integers change, and counts all its loops. For single answers, ask a
/// [`ScalarEvolution`].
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
    uses_z3: bool,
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

    /// See [`ScalarEvolution::using_z3`].
    pub fn using_z3(self, uses_z3: bool) -> Analyzer {
        Analyzer { uses_z3, ..self }
    }

    /// Records what is asked of each limit, for [`Analysis::statistics`].
    pub fn record_statistics(self, records: bool) -> Analyzer {
        Analyzer { records, ..self }
    }

    /// Analyses one function.
    pub fn analyze(&self, function: &Function) -> Analysis {
        let mut evolution = ScalarEvolution::metered(function, Meter::new(&self.limits, self.records).into())
            .using_z3(self.uses_z3);
        let headers: Vec<Block> = evolution.loops().collect();
        let mut loops: Vec<_> = headers.iter().filter_map(|&header| evolution.counts_of(header)).collect();
        let mut values = Vec::new();
        if !self.counts_only {
            let is_listed =
                |&value: &Value| function[value].block.is_some() && !function.value_name(value).is_empty();
            values.extend(
                function.definitions().filter(is_listed).filter_map(|value| evolution.of_value(value)),
            );
            loops.iter_mut().for_each(|report| evolution.complete(report));
        }
        Analysis::new(function, evolution.owner(), loops, values, evolution.statistics())
    }

    /// Does what [`Engine::check_extensions`](crate::Engine::check_extensions) does, for each extension inside a loop
    /// and each narrow index of an address there. Each comes with its instruction.
    ///
    /// ```
    /// let text = std::fs::read_to_string("examples/basics.ll").unwrap();
    /// let module = scev::llvm::Module::parse(&text)?;
    /// let function = module.functions().find(|each| each.name() == "@backwards").unwrap().read()?;
    /// let (index, extension) = &scev::Analyzer::new().check_extensions(&function)[0];
    /// assert_eq!(function.value_name(*index), "%idxprom");
    /// assert_eq!(extension.choices()[0].verdict(), scev::Soundness::Sound);
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn check_extensions(&self, function: &Function) -> Vec<(Value, Extension)> {
        // A function has many extensions, so each gets no more of Z3 than any other condition does.
        let limits = Limits { z3_goal_work: self.limits.z3_work, ..self.limits.clone() };
        ScalarEvolution::with_limits(function, &limits).check_extensions()
    }
}

//! From an analysis to further questions: an engine that knows its function, and the assumptions of one loop.

use super::{Analysis, Conditional, LoopReport};
use crate::analysis::values::VSCALE;
use crate::engine::{Engine, Program, ProgramLoop, ProgramValue};
use crate::error::Error;
use crate::expr::{Assumption, Condition, Declarations, Expr, Kind, Quantity, Variable};
use crate::ir::{Block, Cfg, Function, Op, Terminator, Value};
use crate::limits::fixed::analysis::{MOST_BRANCHES, MOST_DOMINATORS};
use crate::num::Predicate;
use rustc_hash::{FxHashMap, FxHashSet};

impl Analysis {
    /// An engine that knows the names and types of `function`, which was analysed, and its loops' nesting and counts.
    /// It accepts this analysis's expressions, and in text it refuses a name that the function does not have.
    /// It is an error to give another function.
    ///
    /// The assumptions that it makes name only values that are defined before the loops. [`Engine::prove`] also uses
    /// the values' evolutions, unless the analysis was of [counts only](crate::Analyzer::counts_only).
    ///
    /// ```
    /// let text = std::fs::read_to_string("examples/basics.ll").unwrap();
    /// let module = scev::llvm::Module::parse(&text)?;
    /// let function = module.functions().find(|each| each.name() == "@backwards").unwrap().read()?;
    /// let mut engine = scev::Analyzer::new().analyze(&function).engine(&function)?;
    /// let index = engine.parse("(zext i8 {-56,+,-1}<%for.body> to i64)")?;
    /// assert_eq!(engine.range(&index, scev::Sign::Unsigned)?, 101.into()..=200.into());
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn engine(&self, function: &Function) -> Result<Engine, Error> {
        self.is_of(function)?;
        let (cfg, mut names, mut program) = (function.cfg(), Declarations::new(), Program::default());
        let evolutions: FxHashMap<Value, &Expr> =
            self.values.iter().map(|report| (report.value(), report.expr())).collect();
        for (rank, (of, report)) in cfg.loops().zip(&self.loops).enumerate() {
            let maxima = report
                .symbolic_max()
                .map(|most| most.unsigned())
                .into_iter()
                .chain(report.constant_max().cloned().map(Quantity::from));
            let parent = cfg[of].parent.map(|parent| self.loops[parent.index()].handle().clone());
            let count = report.exact().map(|count| count.unsigned());
            let (header, entry) = (
                cfg.dominated(report.header()).start,
                entry_tests(function, cfg, &evolutions, report.header()),
            );
            names.add_loop(report.handle());
            program.loops.insert(
                report.handle().clone(),
                ProgramLoop { rank, header, parent, count, maxima: maxima.collect(), entry },
            );
        }
        for value in function.values() {
            let (name, Some(width)) = (function.value_name(value), function.width(value)) else { continue };
            let (data, attributes) = (&function[value], function.attributes(value));
            let everywhere = ProgramValue {
                home: None,
                dominated: cfg.dominated(function.entry()),
                evolution: None,
                is_input: false,
            };
            if matches!(data.op, Op::VScale) {
                let vscale = Variable::new(self.owner, VSCALE.index, "vscale", width);
                names.add_variable(&vscale);
                program.values.insert(vscale, everywhere.clone());
            }
            if name.is_empty() {
                continue;
            }
            let variable = Variable::new(self.owner, value.index() as u32, name, width);
            names.add_variable(&variable);
            let known = match data.block {
                Some(block) => ProgramValue {
                    home: cfg.loop_of(block).map(|of| self.loops[of.index()].handle().clone()),
                    dominated: cfg.dominated(block),
                    evolution: evolutions
                        .get(&value)
                        .copied()
                        .filter(|&expr| *expr != Expr::from(&variable))
                        .cloned(),
                    is_input: false,
                },
                None => {
                    let is_restricted = attributes.restrict() || attributes.dereferenceable > 0;
                    ProgramValue {
                        is_input: matches!(data.op, Op::Argument(_)) && !is_restricted,
                        ..everywhere
                    }
                }
            };
            program.values.insert(variable, known);
        }
        names.close();
        Ok(Engine::of_program(names, program))
    }

    /// What the loop's count assumes, and then what the addresses that advance with it do, without repeats. To make a
    /// [`Guard`](crate::Guard) of them, first [`minimise`](Engine::minimise) them with this analysis's engine.
    pub fn assumptions(&self, of: &LoopReport) -> Vec<Assumption> {
        let advances = |address: &&Conditional| matches!(address.expr().kind(), Kind::AddRec(own, _) if own == of.handle());
        let addresses = self.values.iter().filter_map(|value| value.predicated()).filter(advances);
        let mut seen = FxHashSet::default();
        let all = of.predicated().into_iter().chain(addresses).flat_map(Conditional::assumptions);
        all.filter(|assumption| seen.insert(*assumption)).cloned().collect()
    }
}

/// What the nearest branches that every run passes on its way to `header` have tested. No run branches on poison, so
/// each test equals its evolution. One that was computed in a loop that has ended is left out, since it speaks of
/// that loop's last iteration.
fn entry_tests(
    function: &Function,
    cfg: &Cfg,
    evolutions: &FxHashMap<Value, &Expr>,
    header: Block,
) -> Vec<Condition> {
    let dominators = std::iter::successors(Some(header), |&block| cfg.dominator(block)).take(MOST_DOMINATORS);
    let tests = dominators.filter_map(|block| {
        let edge = cfg.sole_entry(block)?;
        let Terminator::Branch { condition, .. } = function[edge.from].terminator else { return None };
        let has_ended = |block| cfg.loop_of(block).is_some_and(|of| !cfg.contains(of, header));
        let test =
            *evolutions.get(&condition).filter(|_| !function[condition].block.is_some_and(has_ended))?;
        let test =
            if edge.index == 0 { test.clone() } else { test.compare(Predicate::Eq, Expr::from(false)) };
        test.validate().is_ok().then(|| test.into())
    });
    tests.take(MOST_BRANCHES).collect()
}

//! From an analysis to further questions: an engine that knows its function, and the assumptions of one loop.

use super::{Analysis, Conditional, LoopReport};
use crate::analysis::evolution::VSCALE;
use crate::engine::{Engine, Program, ProgramLoop};
use crate::error::Error;
use crate::expr::{Assumption, Declarations, Kind, Quantity, Variable};
use crate::ir::{Cfg, Function, Op};
use rustc_hash::FxHashSet;

impl Analysis {
    /// An engine that knows the names and types of `function`, which was analysed, and its loops' nesting and counts.
    /// It accepts this analysis's expressions, and in text it refuses a name that the function does not have.
    /// It is an error to give another function.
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
        let (cfg, mut names, mut program) = (Cfg::new(function), Declarations::new(), Program::default());
        for (rank, (of, report)) in cfg.loops().zip(&self.loops).enumerate() {
            let maxima = report
                .symbolic_max()
                .map(|most| most.unsigned())
                .into_iter()
                .chain(report.constant_max().cloned().map(Quantity::from));
            let parent = cfg[of].parent.map(|parent| self.loops[parent.index()].handle().clone());
            let count = report.exact().map(|count| count.unsigned());
            names.add_loop(report.handle());
            program.loops.insert(
                report.handle().clone(),
                ProgramLoop { rank, parent, count, maxima: maxima.collect() },
            );
        }
        for value in function.values() {
            let (name, Some(width)) = (function.value_name(value), function.width(value)) else { continue };
            if matches!(function[value].op, Op::VScale) {
                names.add_variable(&Variable::new(self.owner, VSCALE.0, "vscale", width));
            }
            if name.is_empty() {
                continue;
            }
            let variable = Variable::new(self.owner, value.index() as u32, name, width);
            names.add_variable(&variable);
            let home = function[value].block.and_then(|block| self.loops.get(cfg.loop_of(block)?.index()));
            program.homes.extend(home.map(|home| (variable, home.handle().clone())));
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

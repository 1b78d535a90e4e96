//! What an engine knows of a function, and what that means for a query.

use super::query::{Premise, Query, Source};
use crate::error::Error;
use crate::expr::{Condition, Expr, Loop, Quantity, Variable};
use crate::logic::{Atom, Cond, Context};
use crate::num::Predicate;
use crate::num::Sign::Unsigned;
use std::collections::BTreeMap;
use std::ops::Range;

/// The variables and loops that come from a function. Its blocks are numbered in the preorder of the dominator tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub values: BTreeMap<Variable, ProgramValue>,
    pub loops: BTreeMap<Loop, ProgramLoop>,
}

#[derive(Clone, Debug)]
pub(crate) struct ProgramValue {
    /// The innermost loop in which it changes.
    pub home: Option<Loop>,
    /// The block that defines it, and then the others that this one dominates.
    pub dominated: Range<usize>,
    /// What it equals unless it is poison, if that is more than its name.
    pub evolution: Option<Expr>,
    /// Whether it is an argument that may have any bits.
    pub is_input: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ProgramLoop {
    /// Its place in the function's order of loops.
    pub rank: usize,
    pub header: usize,
    pub parent: Option<Loop>,
    pub count: Option<Quantity>,
    /// Bounds on a count that is not known.
    pub maxima: Vec<Quantity>,
    /// What some of the branches that lead to it have tested.
    pub entry: Vec<Condition>,
}

impl Program {
    pub(super) fn home(&self, variable: &Variable) -> Option<&Loop> {
        self.values.get(variable)?.home.as_ref()
    }

    pub(super) fn evolution(&self, variable: &Variable) -> Option<&Expr> {
        self.values.get(variable)?.evolution.as_ref()
    }

    pub(super) fn entry(&self, of: &Loop) -> &[Condition] {
        self.loops.get(of).map_or(&[], |known| &known.entry)
    }

    fn outermost<'a>(&'a self, of: &'a Loop) -> &'a Loop {
        std::iter::successors(Some(of), |inner| self.loops.get(inner)?.parent.as_ref()).last().unwrap_or(of)
    }

    /// Whether the definition strictly dominates the header. A value inside the loop, or after it, is not known then.
    fn is_known_before(&self, variable: &Variable, of: &Loop) -> bool {
        let both = self.values.get(variable).zip(self.loops.get(of));
        both.is_none_or(|(value, of)| {
            value.dominated.contains(&of.header) && value.dominated.start != of.header
        })
    }
}

impl Query<'_> {
    /// Lets assumptions name only what is known before the nests of the subjects' loops. Of the function's loops that
    /// have no count, only one for which `is_given` holds may lend its `%L.count`.
    pub(super) fn assume_before_nests(&mut self, is_given: impl Fn(&ProgramLoop) -> bool) {
        let program = &self.engine.program;
        let nests: Vec<Loop> = self.subject_loops.iter().map(|of| program.outermost(of).clone()).collect();
        self.assume_before(&nests, is_given);
    }

    /// The same, before `loops` themselves.
    pub(super) fn assume_before(&mut self, loops: &[Loop], is_given: impl Fn(&ProgramLoop) -> bool) {
        let Query { engine, prover, importer, .. } = self;
        if engine.program.loops.is_empty() {
            return;
        }
        let is_late = |of: &Loop| engine.program.loops.get(of).is_some_and(|known| !is_given(known));
        let values = importer.keys.variables.iter().filter(|variable| match variable.counted_loop() {
            Some(of) => is_late(of),
            None => !loops.iter().all(|of| engine.program.is_known_before(variable, of)),
        });
        let counts = importer.keys.loops.iter().filter(|of| is_late(of));
        prover.late = values
            .map(|variable| Atom::Read(Unsigned, importer.variable(&mut prover.terms, variable)))
            .chain(counts.map(|of| Atom::Count(importer.of_loop(of))))
            .collect();
    }

    /// The query's context, in which a maximum stands in for each count that the function does not give. What holds on
    /// all iterations up to the maximum holds on those that are run.
    pub(super) fn with_maxima(&mut self) -> Result<Context, Error> {
        let (engine, keys, mut context) = (self.engine, self.importer.keys.clone(), self.context);
        for of in keys.loops.iter().filter(|of| !engine.counts.contains_key(of)) {
            if let Some(most) = engine.maxima(of).next() {
                let most = self.importer.quantity(&mut self.prover, most)?;
                context = self.prover.facts.assume_count(context, self.importer.of_loop(of), most);
            }
        }
        Ok(context)
    }

    /// Makes premises of the evolutions that were surveyed, with their flags, and of the tests on the way to the
    /// subjects' loops.
    pub(super) fn take_program(&mut self) -> Result<(), Error> {
        let (program, mut all) = (&self.engine.program, Vec::new());
        for (variable, evolution) in self.evolutions.clone() {
            let flags = self.importer.flags(&mut self.prover.terms, &evolution).into_iter().flatten();
            all.push((Expr::from(variable).compare(Predicate::Eq, evolution).into(), flags.collect()));
        }
        for test in self.subject_loops.iter().flat_map(|of| program.entry(of)) {
            if all.iter().all(|(earlier, _)| earlier != test) {
                all.push((test.clone(), Vec::new()));
            }
        }
        for (fact, mut parts) in all {
            parts.push(self.condition(&fact)?);
            let source = Source::Program(fact);
            self.premises.push(Premise { source, cond: Cond::All(parts), is_exact: true });
        }
        Ok(())
    }
}

//! Puts the tests, loads and scans of the affine tier's guard in an order in which each is safe.

use super::Planner;
use super::cells::Cell;
use crate::analysis::affine::{Form, Needs, Nest, Publisher, Stream};
use crate::ir::Value;
use crate::num::Width;
use crate::plan::{Plan, Scan, Step};

/// Something that the guard reads from memory.
pub(super) struct Read<'c> {
    pub what: Subject<'c>,
    pub base: Value,
    /// The address of the base, and that of the first byte that is read.
    pub start: Form,
    pub address: Form,
    /// What must have passed before.
    pub premises: Needs,
}

pub(super) enum Subject<'c> {
    Cell(&'c Cell),
    /// With its number of elements.
    Stream(Stream, Form),
}

impl Read<'_> {
    pub(super) fn loads(&self) -> Vec<Value> {
        match &self.what {
            Subject::Cell(cell) => cell.loads.clone(),
            Subject::Stream(stream, _) => stream.loads.iter().map(|load| load.0).collect(),
        }
    }

    /// The value whose name stands for what is read.
    fn name(&self) -> Value {
        match &self.what {
            Subject::Cell(cell) => cell.loads[0],
            Subject::Stream(stream, _) => stream.loads[0].0,
        }
    }
}

pub(super) struct GuardWriter<'n, 'a> {
    nest: &'n Nest<'a>,
    pub publisher: Publisher<'n, 'a>,
    waiting: Vec<usize>,
    passed: Vec<usize>,
    unread: Vec<Value>,
    steps: Vec<Step>,
}

/// Why a guard cannot be written.
pub(super) enum Unwritten {
    /// No order makes it safe to read what has this name.
    Read(Value),
    /// A test is too large for an expression.
    Test,
}

impl<'n, 'a> GuardWriter<'n, 'a> {
    pub(super) fn new(nest: &'n Nest<'a>, needs: Needs) -> GuardWriter<'n, 'a> {
        GuardWriter {
            nest,
            publisher: Publisher::new(nest),
            waiting: needs.positions().collect(),
            passed: Vec::new(),
            unread: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// A test on all iterations mostly covers a premise on the first, so tests wait until a read needs one of them.
    pub(super) fn write(&mut self, planner: &Planner<'_>, mut reads: Vec<Read<'_>>) -> Result<(), Unwritten> {
        self.unread = reads.iter().map(Read::name).collect();
        while let Some(first) = reads.first() {
            if !self.is_ready(first) || matches!(first.what, Subject::Stream(..)) {
                self.tests()?;
            }
            let next =
                reads.iter().position(|read| self.is_ready(read)).ok_or(Unwritten::Read(first.name()))?;
            let read = reads.remove(next);
            let step = self.step(planner, &read).ok_or(Unwritten::Read(read.name()))?;
            self.steps.push(step);
            self.unread.retain(|&name| name != read.name());
        }
        self.tests()
    }

    fn is_ready(&self, read: &Read<'_>) -> bool {
        let is_unread = |value: Value| self.unread.contains(&value);
        let has_count = match &read.what {
            Subject::Cell(_) => true,
            Subject::Stream(_, count) => !self.nest.reads(count, &is_unread),
        };
        has_count
            && read.premises.positions().all(|premise| !self.waiting.contains(&premise))
            && !is_unread(read.base)
            && !self.nest.reads(&read.address, &is_unread)
    }

    /// Writes the tests that can be made by now, but for those that follow from others.
    fn tests(&mut self) -> Result<(), Unwritten> {
        let nest = self.nest;
        let is_unread = |value: Value| self.unread.contains(&value);
        let mut ready: Vec<usize> =
            self.waiting.extract_if(.., |it| !nest.requirement_reads(*it, &is_unread)).collect();
        ready.reverse();
        while let Some(test) = ready.pop() {
            if !nest.is_certain(test)
                && !self.passed.iter().chain(&ready).any(|&other| nest.implies(other, test))
            {
                self.steps.push(Step::Test(self.publisher.assumption(test).ok_or(Unwritten::Test)?));
                self.passed.push(test);
            }
        }
        Ok(())
    }

    fn step(&mut self, planner: &Planner<'_>, read: &Read<'_>) -> Option<Step> {
        let width = planner.function.width(read.base)?;
        let offset = self.publisher.fixed(&(&read.address - &read.start), width)?;
        Some(match &read.what {
            Subject::Cell(cell) => {
                let address = self.publisher.fixed(&read.address, width)?;
                Step::Load(planner.load(cell, read.base, offset, address)?)
            }
            Subject::Stream(stream, count) => Step::Scan(Scan {
                loads: read.loads(),
                base: read.base,
                offset,
                count: self.publisher.fixed(count, Width::I64)?,
                width: stream.width,
                sign: stream.sign,
                group: (stream.pace / stream.size()).unsigned_abs() as usize,
            }),
        })
    }

    pub(super) fn finish(self, plan: &mut Plan) {
        plan.steps.extend(self.steps);
        plan.sources.extend(self.publisher.sources);
        plan.headers.extend(self.publisher.headers);
    }
}

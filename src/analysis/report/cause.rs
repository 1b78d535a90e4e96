//! Why a loop has no count.

use super::Reporter;
use crate::analysis::count::Exit;
use crate::analysis::evolution::{Scope, Site};
use crate::ir::{Block, LoopId, Op, Terminator, Value};
use rustc_hash::FxHashSet;
use std::fmt;

/// How many values are looked at for one loop's causes.
const MOST_TRACED: usize = 1024;

/// One reason why a loop has no count. It prints as a clause that a programmer can act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    kind: CauseKind,
    exit: Option<Block>,
    subject: String,
}

/// The kinds of [`Cause`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CauseKind {
    /// The test reads an integer that is loaded from the same address in each iteration.
    ReloadedBound,
    /// The same for a pointer.
    ReloadedPointer,
    /// The test reads memory at an address that changes.
    Memory,
    /// The test reads a call's result.
    Call,
    /// A call may unwind out of the loop.
    Unwinding,
    /// The test reads an operation that is not modelled, such as one on floats.
    Unmodelled,
    /// The test reads a value that is carried round the loop, but is no recurrence.
    Irregular,
    /// Some iterations skip the test, or it is in an inner loop.
    Skipped,
    /// Nothing in the test changes, or it changes away from its bound.
    Stuck,
    /// The test depends on the iteration number alone, but could not be solved.
    Unsolved,
    /// No edge that can be taken leaves the loop.
    NoExit,
}

impl Cause {
    /// The kind.
    pub fn kind(&self) -> CauseKind {
        self.kind
    }

    /// The block whose way out of the loop it concerns.
    pub fn exit(&self) -> Option<Block> {
        self.exit
    }

    /// The name of the value, function or block to blame. It is empty for [`CauseKind::NoExit`].
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The clause, with another name for the subject, such as the one in the source.
    pub fn describe(&self, subject: &str) -> String {
        match self.kind {
            CauseKind::ReloadedBound => {
                format!("the bound {subject} is reloaded from memory in each iteration")
            }
            CauseKind::ReloadedPointer => {
                format!("the pointer {subject} is reloaded from memory in each iteration")
            }
            CauseKind::Memory => {
                format!("the exit depends on {subject}, which is read from a different address each time")
            }
            CauseKind::Call => format!("the exit depends on the call to {subject}"),
            CauseKind::Unwinding => format!("the call to {subject} may unwind out of the loop"),
            CauseKind::Unmodelled => {
                format!("the exit depends on {subject}, which is not integer arithmetic")
            }
            CauseKind::Irregular => format!("{subject} does not advance by a regular step"),
            CauseKind::Skipped => {
                format!("the exit in {subject} is not tested exactly once in each iteration")
            }
            CauseKind::Stuck => {
                format!("the test {subject} never fails once it has passed, so the loop may be endless")
            }
            CauseKind::Unsolved => {
                format!("no formula was found for the first iteration in which {subject} ends the loop")
            }
            CauseKind::NoExit => "the loop has no exit that can be taken".into(),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&self.subject))
    }
}

impl Reporter<'_> {
    /// `open` are the exits that may be taken.
    pub(super) fn causes(&mut self, of: LoopId, open: &[&Exit]) -> Vec<Cause> {
        let function = self.evolution.function;
        if open.is_empty() {
            return vec![Cause { kind: CauseKind::NoExit, exit: None, subject: String::new() }];
        }
        let (mut causes, mut seen, mut traced) = (Vec::new(), FxHashSet::default(), 0);
        let is_counted =
            |exit: &Exit| exit.count.as_ref().is_some_and(|solved| solved.count.term().is_some());
        let has_count = open.iter().any(|exit| is_counted(exit));
        for exit in open.iter().filter(|exit| exit.count.is_none() || !has_count) {
            let (from, mut found) = (exit.edge.from, Vec::new());
            let test = function[from].terminator.operand();
            match (&function[from].terminator, test) {
                (&Terminator::Opaque { call: Some(call), unwind: Some(_), .. }, _) => {
                    found.push((CauseKind::Unwinding, self.callee(call)))
                }
                (_, Some(test)) if exit.count.is_some() => {
                    found.push((CauseKind::Stuck, function.value_name(test)))
                }
                (_, Some(test)) => found = self.dependencies(of, test, &mut traced),
                _ => found.push((CauseKind::Unmodelled, function.block_name(from))),
            }
            if let Some(test) = test {
                if !exit.is_regular {
                    found.push((CauseKind::Skipped, function.block_name(from)));
                } else if found.is_empty() {
                    found.push((CauseKind::Unsolved, function.value_name(test)));
                }
            }
            let new = found.into_iter().filter(|&cause| seen.insert(cause));
            causes.extend(new.map(|(kind, subject)| Cause {
                kind,
                exit: Some(from),
                subject: subject.into(),
            }));
        }
        if causes.is_empty() {
            let header = self.evolution.cfg[of].header;
            causes.push(Cause {
                kind: CauseKind::Unsolved,
                exit: None,
                subject: function.block_name(header).into(),
            });
        }
        causes
    }
}

impl<'f> Reporter<'f> {
    fn callee(&self, call: Value) -> &'f str {
        let function = self.evolution.function;
        match &function[call].op {
            Op::Call(call) => call
                .callee
                .as_deref()
                .or_else(|| Some(function.value_name(*call.operands.last()?)))
                .unwrap_or_default(),
            _ => function.value_name(call),
        }
    }

    fn dependencies(&mut self, of: LoopId, test: Value, traced: &mut usize) -> Vec<(CauseKind, &'f str)> {
        let (function, header) = (self.evolution.function, self.evolution.cfg[of].header);
        let (mut inputs, mut parameters) = (Vec::new(), Vec::new());
        self.evolution.trace(of, vec![test], |value| {
            let is_input = self.evolution.is_input(value) || matches!(function[value].op, Op::Load(..));
            let is_carried =
                function[value].block == Some(header) && matches!(function[value].op, Op::Parameter(_));
            inputs.extend(is_input.then_some(value));
            parameters.extend(is_carried.then_some(value));
            *traced += 1;
            *traced < MOST_TRACED && !matches!(function[value].op, Op::Call(_) if is_input)
        });
        let mut found = Vec::new();
        for value in inputs {
            found.push(match function[value].op {
                Op::Load(_, address) => {
                    let address = self.evolution.operand(
                        Scope::WHOLE,
                        address,
                        Site::at(function[value].block.unwrap_or(header)),
                    );
                    let is_fixed = address
                        .is_some_and(|address| self.evolution.prover.terms.is_invariant(address, of.into()));
                    let reloaded = if function[value].ty.is_pointer() {
                        CauseKind::ReloadedPointer
                    } else {
                        CauseKind::ReloadedBound
                    };
                    (if is_fixed { reloaded } else { CauseKind::Memory }, function.value_name(value))
                }
                Op::Call(_) => (CauseKind::Call, self.callee(value)),
                // The first one names the trouble; what it is computed from is listed by its own kind.
                _ if found.iter().any(|cause: &(CauseKind, &str)| cause.0 == CauseKind::Unmodelled) => {
                    continue;
                }
                _ => (CauseKind::Unmodelled, function.value_name(value)),
            });
        }
        for value in parameters.into_iter().filter(|&value| function.width(value).is_some()) {
            let term = self.evolution.term(Scope::WHOLE, value);
            if term.is_none_or(|term| self.evolution.value_of(term) == Some(value)) {
                found.push((CauseKind::Irregular, function.value_name(value)));
            }
        }
        found
    }
}

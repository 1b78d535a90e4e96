//! Finds why a loop has no count.

use super::ScalarEvolution;
use crate::analysis::report::{Cause, CauseKind, ExitReport, Taken};
use crate::analysis::summary::{Count, Exit, Summary};
use crate::analysis::values::{Site, View};
use crate::ir::{LoopId, Op, Terminator, Value};
use crate::limits::fixed::analysis::MOST_CAUSES_TRACED;
use rustc_hash::FxHashSet;

impl<'f> ScalarEvolution<'f> {
    pub(super) fn causes(&mut self, of: LoopId, summary: &Summary, reports: &[ExitReport]) -> Vec<Cause> {
        let (function, exits) = (self.values.function, summary.exits.iter().zip(reports));
        let open: Vec<&Exit> =
            exits.filter(|exit| !matches!(exit.1.taken, Taken::Never)).map(|exit| exit.0).collect();
        if open.is_empty() {
            return vec![Cause { kind: CauseKind::NoExit, exit: None, subject: String::new() }];
        }
        let (mut causes, mut seen, mut traced) = (Vec::new(), FxHashSet::default(), 0);
        let has_count = open.iter().any(|exit| matches!(exit.count, Some((Count::At(_), _))));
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
                if !exit.dominates_latch {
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
        if summary.is_cut_short {
            causes.push(Cause { kind: CauseKind::OutOfWork, exit: None, subject: String::new() });
        }
        if causes.is_empty() {
            let header = self.values.cfg[of].header;
            causes.push(Cause {
                kind: CauseKind::Unsolved,
                exit: None,
                subject: function.block_name(header).into(),
            });
        }
        causes
    }

    fn callee(&self, call: Value) -> &'f str {
        let function = self.values.function;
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
        let (function, header) = (self.values.function, self.values.cfg[of].header);
        let (mut inputs, mut parameters) = (Vec::new(), Vec::new());
        function.trace([test], |value, block| {
            if !self.values.cfg.contains(of, block) {
                return false;
            }
            let is_input = function.is_input(value) || matches!(function[value].op, Op::Load(..));
            inputs.extend(is_input.then_some(value));
            parameters.extend(function.is_parameter_of(value, header).then_some(value));
            *traced += 1;
            *traced < MOST_CAUSES_TRACED && !matches!(function[value].op, Op::Call(_) if is_input)
        });
        let mut found = Vec::new();
        for value in inputs {
            found.push(match function[value].op {
                Op::Load(_, address) => {
                    let address = self.values.operand(
                        View::WHOLE,
                        address,
                        Site::at(function[value].block.unwrap_or(header)),
                    );
                    let is_fixed = address
                        .is_some_and(|address| self.values.prover.terms.is_invariant(address, of.into()));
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
            let term = self.values.term(View::WHOLE, value);
            if term.is_none_or(|term| self.values.value_of(term) == Some(value)) {
                found.push((CauseKind::Irregular, function.value_name(value)));
            }
        }
        found
    }
}

//! Sessions on Z3, from 4.8.12 on.
//!
//! Old versions forget declarations between two pieces of text. New ones keep them, even past a
//! `pop`, until a parse error. On both, text with an error asserts nothing. So declarations are
//! kept here, and repeated when Z3 no longer has them.

use super::Answer;
use crate::limits::fixed::algebra::Z3_MEBIBYTES;
use crate::num::Int;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use z3::{Config, Params, SatResult, Solver, StatisticsValue};

/// A stack of scopes of declarations and assertions. It costs nothing until the first `check`.
pub(crate) struct Session {
    solver: Option<Solver>,
    options: &'static [(&'static str, &'static str)],
    /// Never empty: the first is the outermost scope.
    scopes: Vec<Scope>,
    /// How many scopes the solver has been pushed to, beyond the outermost.
    pushed: usize,
    /// How many assertions the solver holds.
    asserted: usize,
    /// The declarations in scope, and how many bytes of them the parser has seen.
    declarations: String,
    parsed: usize,
    satisfied: bool,
    /// Z3's count of its work, when it was last read.
    worked: u64,
    model: Option<FxHashMap<String, Option<Int>>>,
}

/// Z3 compares a solver's memory limit with what all solvers of the process hold. So the limit grows with their number,
/// and more threads do not bring it nearer.
static LIVE_SOLVERS: AtomicUsize = AtomicUsize::new(0);

impl Drop for Session {
    fn drop(&mut self) {
        LIVE_SOLVERS.fetch_sub(self.solver.is_some().into(), Relaxed);
    }
}

#[derive(Default)]
struct Scope {
    /// Where its declarations start.
    start: usize,
    /// Assertions that the solver has yet to see.
    pending: String,
    sent: usize,
    rejected: bool,
}

impl Session {
    pub(crate) fn new() -> Session {
        Session::with_options(&[])
    }

    /// A session with some of the solver's parameters set, each to a number or a truth value. A version of Z3 that
    /// lacks one goes without it.
    pub(crate) fn with_options(options: &'static [(&'static str, &'static str)]) -> Session {
        Session {
            solver: None,
            options,
            scopes: vec![Scope::default()],
            pushed: 0,
            asserted: 0,
            declarations: String::new(),
            parsed: 0,
            satisfied: false,
            worked: 0,
            model: None,
        }
    }

    /// Opens a scope.
    pub(crate) fn push(&mut self) {
        self.scopes.push(Scope { start: self.declarations.len(), ..Scope::default() });
    }

    /// Forgets what was declared and asserted since the matching `push`.
    pub(crate) fn pop(&mut self) {
        debug_assert!(self.scopes.len() > 1, "pop without push");
        self.satisfied = false;
        let depth = self.scopes.len() - 1;
        let Some(scope) = self.scopes.pop_if(|_| depth > 0) else { return };
        self.declarations.truncate(scope.start);
        let Some(solver) = &self.solver else { return };
        if self.parsed > scope.start {
            // The only way to make the parser forget.
            solver.from_string("(assert)");
            self.parsed = 0;
        }
        if self.pushed == depth {
            solver.pop(1);
            self.pushed -= 1;
            self.asserted -= scope.sent;
        }
    }

    /// Adds whole `declare-*`, `define-*` and `assert` commands to the innermost scope.
    pub(crate) fn assert_text(&mut self, text: &str) {
        self.satisfied = false;
        let Some(scope) = self.scopes.last_mut() else { return };
        let commands = commands(text);
        debug_assert!(commands.is_some(), "malformed SMT-LIB:\n{text}");
        scope.rejected |= commands.is_none();
        for command in commands.unwrap_or_default() {
            let keyword = command[1..].trim_start();
            if keyword.starts_with("assert") {
                scope.pending.push_str(command);
            } else if keyword.starts_with("declare-") || keyword.starts_with("define-") {
                self.declarations.push_str(command);
            } else {
                // Options are global to the process, and the rest is this type's own job.
                debug_assert!(false, "unsupported SMT-LIB command: {command}");
                scope.rejected = true;
            }
        }
    }

    /// Decides the assertions in scope. `rlimit` bounds the work of this check alone.
    pub(crate) fn check(&mut self, rlimit: u32) -> Answer {
        (self.satisfied, self.model) = (false, None);
        let solver = self.solver.get_or_insert_with(|| fresh_solver(self.options));
        for depth in self.pushed..self.scopes.len() {
            if depth > self.pushed {
                solver.push();
                self.pushed = depth;
            }
            if self.scopes[depth].pending.is_empty() {
                continue;
            }
            let end = self.scopes.get(depth + 1).map_or(self.declarations.len(), |inner| inner.start);
            let scope = &mut self.scopes[depth];
            let pending = std::mem::take(&mut scope.pending);
            // The crate hides parse errors, so they show only as a count that did not grow.
            let send = |start: usize| {
                solver.from_string([&self.declarations[start..end], &pending].concat());
                solver.get_assertions().len() - self.asserted
            };
            let added = Some(send(self.parsed)).filter(|&added| added > 0).unwrap_or_else(|| send(0));
            debug_assert!(added > 0, "malformed SMT-LIB:\n{}{pending}", self.declarations);
            self.parsed = if added > 0 { end } else { 0 };
            scope.rejected |= added == 0;
            scope.sent += added;
            self.asserted += added;
        }
        if self.scopes.iter().any(|scope| scope.rejected) {
            return Answer::Unknown("Z3 rejected the query".into());
        }
        // To Z3, 0 means no limit.
        solver.get_context().clone().update_param_value("rlimit", &rlimit.max(1).to_string());
        match solver.check() {
            SatResult::Sat => {
                self.satisfied = true;
                Answer::Sat
            }
            SatResult::Unsat => Answer::Unsat,
            SatResult::Unknown => {
                let reason = solver.get_reason_unknown().unwrap_or_default();
                let spent = reason.contains("resource") || reason.contains("canceled");
                Answer::Unknown(if spent {
                    "Z3 reached its work limit".into()
                } else if reason.contains("mem") {
                    "Z3 reached its memory limit".into()
                } else {
                    format!("Z3: {reason}")
                })
            }
        }
    }

    /// The work since this was last asked, in the unit of `rlimit`.
    pub(crate) fn take_work(&mut self) -> u64 {
        let total =
            match self.solver.as_ref().and_then(|solver| solver.get_statistics().value("rlimit count")) {
                Some(StatisticsValue::UInt(total)) => total.into(),
                Some(StatisticsValue::Double(total)) => total as u64,
                None => 0,
            };
        total.saturating_sub(std::mem::replace(&mut self.worked, total))
    }

    /// A declared constant's value, straight after `Sat`: bit-vectors unsigned, Booleans 0 or 1.
    /// One that the assertions leave free is 0.
    pub(crate) fn value(&mut self, name: &str) -> Option<Int> {
        if !self.satisfied {
            return None;
        }
        if self.model.is_none() {
            let model = self.solver.as_ref()?.get_model()?;
            let values = model.iter().filter(|decl| decl.arity() == 0).map(|decl| {
                let value = model.get_const_interp(&decl.apply(&[]));
                (decl.name(), value.and_then(|value| literal(&value.to_string())))
            });
            self.model = Some(values.collect());
        }
        self.model.as_ref()?.get(name.trim_matches('|')).cloned().unwrap_or(Some(Int::ZERO))
    }
}

/// A solver in a new context. The crate makes one only around a closure whose result is `Send`,
/// which a solver is not, so it leaves through a slot of this thread.
///
/// With `ctrl_c` on, Z3 takes over SIGINT during each check, and answers the signal with "canceled". Signals belong to
/// the program that embeds this library.
fn fresh_solver(options: &[(&str, &str)]) -> Solver {
    let memory = (Z3_MEBIBYTES * (LIVE_SOLVERS.fetch_add(1, Relaxed) + 1)).to_string();
    thread_local!(static SLOT: Cell<Option<Solver>> = const { Cell::new(None) });
    z3::with_z3_config(&Config::new(), || {
        let solver = Solver::new();
        for &(name, value) in options.iter().chain(&[("ctrl_c", "false"), ("max_memory", &memory)]) {
            let mut parameter = Params::new();
            match value.parse() {
                Ok(number) => parameter.set_u32(name, number),
                Err(_) => parameter.set_bool(name, value == "true"),
            }
            solver.set_params(&parameter);
        }
        SLOT.set(Some(solver));
    });
    SLOT.take().expect("the closure has just filled the slot")
}

/// The top-level parenthesised forms of `text`, or `None` if it holds anything else.
fn commands(text: &str) -> Option<Vec<&str>> {
    let (mut found, mut depth, mut start, mut closer) = (vec![], 0usize, 0, None);
    for (at, byte) in text.bytes().enumerate() {
        match (closer, byte) {
            (_, 0) => return None,
            (Some(end), _) => closer = closer.filter(|_| byte != end),
            (None, b';') => closer = Some(b'\n'),
            (None, b'(') => {
                start = if depth == 0 { at } else { start };
                depth += 1;
            }
            (None, b')') => {
                depth = depth.checked_sub(1)?;
                found.extend((depth == 0).then(|| &text[start..=at]));
            }
            (None, _) if depth == 0 && !byte.is_ascii_whitespace() => return None,
            (None, b'|' | b'"') => closer = Some(byte),
            (None, _) => {}
        }
    }
    (depth == 0).then_some(found)
}

/// Reads a Boolean, integer or bit-vector literal.
fn literal(text: &str) -> Option<Int> {
    let digits = |digits: &str, bits: u32| {
        digits
            .chars()
            .try_fold(Int::ZERO, |n, digit| Some((n << bits) + Int::from(digit.to_digit(1 << bits)?)))
    };
    match text.split_at_checked(2) {
        Some(("#x", hex)) => digits(hex, 4),
        Some(("#b", binary)) => digits(binary, 1),
        Some(("(-", rest)) => Int::from_decimal(rest.trim_end_matches(')').trim()).map(|n| -n),
        _ => text.parse::<bool>().ok().map(Int::from).or_else(|| Int::from_decimal(text)),
    }
}

//! Proves or refutes what an analysis claims of a function: LLVM's ScalarEvolution, this crate, or your own.
//!
//! A proof is an induction over the semantics of the instructions, at their real widths, decided by Z3. It uses none
//! of this crate's rules or trip counts. A refutation is a whole run in the interpreter, free of undefined behaviour.
//!
//! ```
//! use scev::audit::{self, Claim, Verdict};
//! use scev::llvm::{Module, Printout};
//!
//! let module = Module::parse("
//!     define void @f(i32 %n) {
//!     entry:
//!       br label %loop
//!     loop:
//!       %i = phi i32 [ 0, %entry ], [ %next, %loop ]
//!       %next = add nsw i32 %i, 1
//!       %more = icmp slt i32 %i, %n
//!       br i1 %more, label %loop, label %exit
//!     exit:
//!       ret void
//!     }")?;
//! let function = module.functions().next().unwrap().read()?;
//! let printout = Printout::parse("
//!     Classifying expressions for: @f
//!     Loop %loop: backedge-taken count is %n
//!     Loop %loop: symbolic max backedge-taken count is (0 smax %n)")?;
//!
//! let claims = Claim::from_llvm(&printout, &function);
//! let verdicts = audit::verdicts(&function, &claims, &scev::Limits::default());
//! let Verdict::Refuted(run) = &verdicts[0] else { panic!("a negative %n takes no backedge") };
//! assert_eq!(run.observed(), "0 backedges");
//! # #[cfg(feature = "z3")]
//! assert_eq!(verdicts[1], Verdict::Proved);
//! # Ok::<(), scev::Error>(())
//! ```

mod claim;
mod count;
mod facts;
mod formula;
mod frozen;
mod inventory;
mod iterations;
mod judge;
mod leap;
mod lower;
mod model;
mod names;
mod plan;
mod printed;
mod prove;
mod recurrence;
mod replay;
mod search;
mod semantics;
mod solver;
mod statement;
mod storage;
mod verdict;
mod vetting;
mod word;

use crate::ir::{Cfg, Function};
use crate::limits::fixed::audit::{RUNS_PER_CLAIM, SMALL_FUNCTION};
use crate::limits::{Limit, Limits, Meter, Statistics};
use claim::Content;
pub use claim::{Claim, ClaimKind};
pub use inventory::Inventory;
use model::Model;
use names::Names;
use prove::{Failure, Prover};
use rustc_hash::FxHashSet;
use search::Search;
use solver::{Effort, Solver};
use statement::{Assertion, Course, Site, Statement};
use std::rc::Rc;
pub use verdict::{Counterexample, Verdict};

/// A verdict for each claim, in their order.
///
/// A claim that is proved helps to prove the others, so give all of a function's claims together.
pub fn verdicts(function: &Function, claims: &[Claim], limits: &Limits) -> Vec<Verdict> {
    verdicts_with_lemmas(function, claims, &[], limits)
}

/// The same as [`verdicts`], with more claims that get no verdict. Those that can help are used once they are proved.
pub fn verdicts_with_lemmas(
    function: &Function,
    claims: &[Claim],
    lemmas: &[Claim],
    limits: &Limits,
) -> Vec<Verdict> {
    judged(function, claims, lemmas, limits, &Meter::new(limits, false).into())
}

/// The same as [`verdicts`], and adds what was asked of each limit to `statistics`.
pub fn verdicts_recording(
    function: &Function,
    claims: &[Claim],
    limits: &Limits,
    statistics: &mut Statistics,
) -> Vec<Verdict> {
    let meter = Rc::new(Meter::new(limits, true));
    let verdicts = judged(function, claims, &[], limits, &meter);
    meter.statistics().iter().for_each(|own| statistics.merge(own));
    verdicts
}

/// Counts come first, and then each claim after those that it may need.
fn order(names: &Names<'_>, statement: &Statement) -> (u8, Option<usize>, u32) {
    let rank = |block| names.cfg.rank(block);
    match statement.assertion {
        Assertion::Loop(header, Course::Count(ref count)) => {
            // A loop's predicated count is the least of its exits', which are easier one by one.
            let is_least = !statement.premises.is_empty() && count.exit.is_none();
            (0, rank(header), u32::from(is_least || count.expr.as_constant().is_some() && !count.is_exact))
        }
        Assertion::At(Site::Value(value), _) => {
            (1, rank(names.block_of(value)), names.function[value].position)
        }
        Assertion::At(Site::Exit(value), _) => (2, rank(names.block_of(value)), 0),
        Assertion::Loop(block, _) | Assertion::At(Site::Header(block) | Site::Test(block), _) => {
            (2, rank(block), 0)
        }
    }
}

/// Whether claims of this kind are made of nearly every value, so that each gets little work.
fn is_plentiful(kind: ClaimKind) -> bool {
    matches!(kind, ClaimKind::Value | ClaimKind::Flag | ClaimKind::Range)
}

fn judged(
    function: &Function,
    claims: &[Claim],
    lemmas: &[Claim],
    limits: &Limits,
    meter: &Rc<Meter>,
) -> Vec<Verdict> {
    let cfg = Cfg::new(function);
    let names = Names::new(function, &cfg);
    let mut verdicts = vec![Verdict::Proved; claims.len()];
    let mut statements = Vec::new();
    let kind = |index: usize| claims.get(index).unwrap_or_else(|| &lemmas[index - claims.len()]).kind();
    for (index, claim) in claims.iter().enumerate() {
        match &claim.content {
            Content::Statement(statement) => match names.resolve(statement) {
                Ok(statement) => statements.extend(statement.map(|statement| (index, statement))),
                Err(reason) => verdicts[index] = Verdict::Unknown(reason),
            },
            Content::Plan(own) => {
                let helps: Vec<Claim> =
                    claims.iter().chain(lemmas).filter(|it| it.kind() != ClaimKind::Plan).cloned().collect();
                verdicts[index] = plan::verdict(function, own, &helps, limits, meter);
            }
            Content::Unreadable(reason) => verdicts[index] = Verdict::Unknown(reason.clone()),
        }
    }
    if statements.is_empty() {
        return verdicts;
    }
    let helpful = (claims.len()..).zip(lemmas).filter_map(|(index, it)| match &it.content {
        Content::Statement(statement) => Some((index, names.resolve(statement).ok()??)),
        _ => None,
    });
    statements.extend(helpful.filter(|it| prove::is_remembered(function, &it.1)));
    statements.sort_by_key(|(_, statement)| order(&names, statement));
    let mut prover =
        Prover { model: Model::new(function, &cfg), solver: Solver::new(meter.clone()), names: &names };

    let mut open: Vec<(usize, &Statement, Failure)> = Vec::new();
    // The counts of a nest may all rest on a counter in which the model has found no recurrence.
    let mut proved = FxHashSet::default();
    for (index, statement) in statements.iter().filter(|it| kind(it.0) == ClaimKind::Value) {
        if prover.defines_counter(statement) && prover.prove(statement, Effort::Firm).is_ok() {
            proved.insert(*index);
        }
    }
    for (index, statement) in statements.iter().filter(|it| !proved.contains(&it.0)) {
        let effort = if is_plentiful(kind(*index)) { Effort::Light } else { Effort::Firm };
        open.extend(prover.prove(statement, effort).err().map(|failure| (*index, statement, failure)));
    }
    meter.note(Limit::AuditRetries, open.len());
    // What is left gets a harder try and then a search, counts before flags and values before ranges.
    open.sort_by_key(|(index, _, failure)| {
        (failure.open.is_empty(), is_plentiful(kind(*index)), kind(*index))
    });
    // A large function has many claims to share its allowance.
    let is_small =
        claims.iter().chain(lemmas).filter(|it| it.kind() != ClaimKind::Flag).count() <= SMALL_FUNCTION;
    let allowance = limits.audit_retries * if is_small { 4 } else { 1 };
    let effort =
        |index: usize| if is_plentiful(kind(index)) && !is_small { Effort::Firm } else { Effort::Full };
    let (mut retries, enough) = (0..limits.audit_retries, prover.solver.spent + allowance);
    let lacking = |open: &[(usize, &Statement, Failure)]| {
        open.iter()
            .filter(|it| kind(it.0) == ClaimKind::Value && prove::is_remembered(function, it.1))
            .count()
    };
    let before = lacking(&open);
    open.retain(|(index, statement, _)| {
        let is_retried = prover.solver.spent < enough && retries.next().is_some();
        !is_retried || prover.prove(statement, effort(*index)).is_err()
    });
    // A counter's recurrence that has only now been proved may be all that a count or an exit lacked.
    if lacking(&open) < before {
        let enough = prover.solver.spent + allowance;
        open.retain(|(index, statement, _)| {
            is_plentiful(kind(*index))
                || prover.solver.spent >= enough
                || prover.prove(statement, Effort::Firm).is_err()
        });
    }
    let enough = prover.solver.spent + allowance;
    open.retain(|it| it.0 < claims.len());

    // With debug assertions the runs also check the proofs.
    let is_watched =
        |index: usize| cfg!(debug_assertions) && index < claims.len() || open.iter().any(|it| it.0 == index);
    let mut search =
        Search::new(&mut prover, statements.iter().filter(|it| is_watched(it.0)).map(|it| (it.0, &it.1)));
    let suspects = open.len().max(cfg!(debug_assertions).into());
    search.try_edges(RUNS_PER_CLAIM * limits.audit_retries.min(4 * suspects));
    for (index, _, failure) in open.iter().take(limits.audit_retries) {
        search.follow(*index, failure, effort(*index), enough);
    }
    for (index, _, failure) in open {
        verdicts[index] = Verdict::Unknown(match search.doubts.get(&index) {
            Some(doubt) => format!("it is not proved, and the run that breaks it may not be real: {doubt}"),
            None => failure.reason,
        });
    }
    for (index, run) in search.found {
        debug_assert!(
            verdicts[index] != Verdict::Proved,
            "{}: `{}` was proved, yet\n{run}",
            function.name(),
            claims[index]
        );
        verdicts[index] = Verdict::Refuted(Box::new(run));
    }
    verdicts
}

//! Rewrites a module of LLVM's textual IR by its [plans](crate::plan), and leaves vectorising to LLVM.
//!
//! A loop whose plan has tests gets the guard and a fast copy, and stays as it is for when the guard fails. One whose plan
//! has none is changed in place. All other text is kept.
//!
//! ```
//! let text = std::fs::read_to_string("examples/plans.ll").unwrap();
//! let optimized = scev::optimize::optimize(&text)?;
//! assert!(optimized.remarks().iter().any(|remark| remark.is_change() && remark.function() == "@brighten"));
//! assert_eq!(scev::optimize::optimize(optimized.text())?.text(), optimized.text());
//! # Ok::<(), scev::Error>(())
//! ```

mod body;
mod budget;
mod code;
mod edits;
mod function;
mod hazard;
mod legality;
mod print;
mod remark;
mod resume;
mod scan;
mod ssa;
mod target;
mod version;

pub use function::Changes;
pub use remark::Remark;

use crate::error::Error;
use crate::ir::Function;
use crate::llvm::{Definition, Module};
use crate::plan::{Plan, PlanOptions, Profit};
use function::Job;
use remark::Refusal;
use rustc_hash::FxHashSet;

/// Every name that is added starts with this, after its sigil. A function that has such a name is left alone.
const PREFIX: &str = "scev.";

/// A module after [`optimize`].
#[derive(Debug)]
pub struct Optimized {
    text: String,
    remarks: Vec<Remark>,
    unread: Vec<Error>,
}

impl Optimized {
    /// The whole module.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What was done and what stood in the way, function by function.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// Why functions with loops could not be read, at their places in the input. They are left as they were.
    pub fn unread(&self) -> &[Error] {
        &self.unread
    }
}

/// What [`optimize`] asks of the planner for a module. Scans depend on its target.
pub fn plan_options(module: &Module<'_>) -> PlanOptions {
    PlanOptions { scans: target::may_be_scanned(module.triple()), ..PlanOptions::for_rewriting() }
}

/// What [`optimize`] makes of one plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Worth {
    /// It is applied.
    Gains,
    /// It only rules out wrapping, which is left to LLVM's own guards.
    OnlyWrapping,
    /// The loop is too short or too large, has no count, or makes a call.
    Little,
}

/// The [`Profit`] of a plan of this function, in three classes.
pub fn worth(function: &Function, plan: &Plan) -> Worth {
    match plan.profit() {
        _ if !function.owns_block(plan.header()) => Worth::Little,
        Profit::Pays => Worth::Gains,
        Profit::OnlyWrapping => Worth::OnlyWrapping,
        _ => Worth::Little,
    }
}

/// Rewrites the loops that gain by it. Each defined run has the same results, writes and calls as before.
///
/// # Errors
///
/// As for [`Module::parse`].
pub fn optimize(text: &str) -> Result<Optimized, Error> {
    let module = Module::parse(text)?;
    let optimizer = Optimizer::new(&module);
    let changes = module.functions().map(|definition| optimizer.function(&definition)).collect();
    Ok(optimizer.finish(changes))
}

/// The steps of [`optimize`], for a caller that has threads to share the functions among.
#[derive(Debug)]
pub struct Optimizer<'m> {
    module: &'m Module<'m>,
    /// An order of a global's uses would no longer fit.
    has_use_order: bool,
    /// The functions that have a block whose address is taken.
    addressed: FxHashSet<&'m str>,
    limit: usize,
}

impl<'m> Optimizer<'m> {
    /// For one module.
    pub fn new(module: &'m Module<'m>) -> Optimizer<'m> {
        let text = module.text();
        let uses = memchr::memmem::find_iter(text.as_bytes(), "blockaddress(");
        let addressed = uses.filter_map(|at| Some(text[at..].split_once('(')?.1.split_once(',')?.0.trim()));
        Optimizer {
            module,
            has_use_order: memchr::memmem::find(text.as_bytes(), b"\nuselistorder").is_some(),
            addressed: addressed.collect(),
            limit: usize::MAX,
        }
    }

    /// Rewrites only the first so many loops of the module. Halving that finds the loop to blame for a change.
    pub fn limit(self, limit: usize) -> Optimizer<'m> {
        Optimizer { limit, ..self }
    }

    /// Works on one of the module's functions. That is independent of the others.
    pub fn function(&self, definition: &Definition<'m>) -> Changes {
        self.limited(definition, self.limit)
    }

    fn limited(&self, definition: &Definition<'m>, limit: usize) -> Changes {
        if !definition.may_have_loop() {
            return Changes::default();
        }
        let refusal = if self.has_use_order {
            Some(Refusal::Has("an order of uses"))
        } else if self.addressed.contains(definition.name()) {
            Some(Refusal::Has("the address of a block"))
        } else {
            None
        };
        let job = Job { module: self.module, definition, refusal, limit };
        job.run().unwrap_or_else(|error| Changes { unread: Some(error), ..Changes::default() })
    }

    /// Puts the module together from what [`function`](Optimizer::function) gave for each of its functions, in order.
    pub fn finish(&self, all: Vec<Changes>) -> Optimized {
        let mut optimized = Optimized { text: String::new(), remarks: Vec::new(), unread: Vec::new() };
        let mut edits = Vec::new();
        let mut left = self.limit;
        for (definition, mut changes) in self.module.functions().zip(all) {
            if changes.rewritten > left {
                changes = self.limited(&definition, left);
            }
            left -= changes.rewritten;
            edits.push(changes.edits);
            optimized.remarks.append(&mut changes.remarks);
            optimized.unread.extend(changes.unread);
        }
        optimized.text = edits::applied(self.module, edits);
        optimized
    }
}

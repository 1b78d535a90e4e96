//! Plans: one guard before a loop, and what is true behind it.
//!
//! A [`Plan`] names the loads to hoist and the tests to make on entry to a loop. Where all the tests pass, the loads keep
//! their values, the loops have the plan's counts, its checks cannot fail, and its values follow wide recurrences.
//! [`ScalarEvolution::plans`](crate::ScalarEvolution::plans) finds plans, and an [`Emitter`] writes one in your own IR.
//!
//! ```
//! use scev::{ScalarEvolution, llvm::Module};
//!
//! // for (i = 0; i < *bound; i++) to[i] = 0;
//! let module = Module::parse("
//!     define void @clear(ptr %to, ptr %bound) {
//!     entry:
//!       br label %loop
//!     loop:
//!       %i = phi i64 [ 0, %entry ], [ %next, %body ]
//!       %limit = load i64, ptr %bound
//!       %more = icmp ult i64 %i, %limit
//!       br i1 %more, label %body, label %exit
//!     body:
//!       %slot = getelementptr inbounds nuw i8, ptr %to, i64 %i
//!       store i8 0, ptr %slot
//!       %next = add i64 %i, 1
//!       br label %loop
//!     exit:
//!       ret void
//!     }")?;
//! let function = module.functions().next().unwrap().read()?;
//! let found = ScalarEvolution::new(&function).plans();
//! let plan = &found.plans()[0];
//! assert_eq!(function.value_name(plan.loads().next().unwrap().value()), "%limit");
//! assert_eq!(plan.assumptions().last().unwrap().text(), "%bound + 8 <= %to || %limit + %to <= %bound");
//! assert_eq!(plan.counts()[0].1.to_string(), "%limit");
//! # Ok::<(), scev::Error>(())
//! ```

mod emit;
mod estimate;
mod exits;
mod native;
mod obstacle;
mod options;
mod profit;
mod run;
mod shape;

pub use emit::Emitter;
pub use exits::CountedExit;
pub use obstacle::{Obstacle, ObstacleKind, Reason, Skipped};
pub use options::PlanOptions;
pub use profit::Profit;
pub(crate) use profit::{makes_call, may_pass, weigh_blocks};
pub use run::{Run, Scan};

use crate::expr::{Assumption, Expr, Loop, Variable};
use crate::ir::{Block, Function, Value};
use estimate::Estimate;
use rustc_hash::FxHashMap;

/// The plans of one function, and what stood in the way of more.
#[derive(Clone, Debug, Default)]
pub struct Plans {
    pub(crate) plans: Vec<Plan>,
    pub(crate) runs: Vec<Plan>,
    pub(crate) obstacles: Vec<Obstacle>,
    pub(crate) skipped: Vec<Skipped>,
}

impl Plans {
    /// Each before those of the loops inside it. An inner loop has its own only where that gains more. Each is true by
    /// itself, whether or not the guard of another has passed.
    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    /// The plans that hold for a [`Run`] of iterations, if [those were asked for](PlanOptions::runs). Each gains something
    /// that the other plans do not, and is true by itself.
    pub fn runs(&self) -> &[Plan] {
        &self.runs
    }

    /// The loads and checks that no plan covers.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// The loops that have a check or a load to hoist, and have no plan for a reason that concerns the whole loop.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }
}

/// A guard for one loop, and what holds until the loop is left if the guard passed on entry.
///
/// The loop has one edge into it: see [`Function::with_preheaders`](crate::ir::Function::with_preheaders). Its claims are about runs that are free of undefined behaviour, and hold for any bits
/// that freezing gives to a variable that is poison. An expression gives the address of a pointer, never its provenance.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) header: Block,
    pub(crate) steps: Vec<Step>,
    pub(crate) counts: Vec<(Block, Expr)>,
    pub(crate) dead_exits: Vec<(Block, Block)>,
    /// Those that need no part of the guard.
    pub(crate) dead_outright: Vec<(Block, Block)>,
    pub(crate) counted_exits: Vec<CountedExit>,
    pub(crate) recurrences: Vec<(Value, Expr)>,
    pub(crate) run: Option<Run>,
    pub(crate) profit: Profit,
    pub(crate) estimate: Estimate,
    /// Headers, each with a bound on the iterations that its loop makes before a check fails. Only the profit rests on them.
    pub(crate) most_iterations: Vec<(Block, u64)>,
    pub(crate) sources: FxHashMap<Variable, Value>,
    pub(crate) headers: FxHashMap<Loop, Block>,
}

/// One part of a guard. It is safe on entry to the loop once the tests before it have passed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Step {
    /// A load, whose name the later steps and the claims may use.
    Load(Load),
    /// A test. If it fails, the guard stops and nothing is claimed.
    Test(Assumption),
    /// A scan, whose name the later steps may use.
    Scan(Scan),
}

/// A fixed place in memory that the loop reads. Behind the guard, only its own [`stores`](Load::stores) change it.
#[derive(Clone, Debug)]
pub struct Load {
    pub(crate) loads: Vec<Value>,
    pub(crate) copies: Vec<Value>,
    pub(crate) stores: Vec<Value>,
    pub(crate) apart: Vec<Value>,
    pub(crate) known: Option<Value>,
    pub(crate) base: Value,
    pub(crate) offset: Expr,
    pub(crate) address: Expr,
    pub(crate) size: u64,
    pub(crate) align_log2: u8,
    pub(crate) ty: crate::ir::Type,
}

impl Plan {
    /// One with no guard and no claim.
    pub(crate) fn empty(header: Block) -> Plan {
        Plan {
            header,
            steps: Vec::new(),
            counts: Vec::new(),
            dead_exits: Vec::new(),
            dead_outright: Vec::new(),
            counted_exits: Vec::new(),
            recurrences: Vec::new(),
            run: None,
            profit: Profit::Pays,
            estimate: Estimate::default(),
            most_iterations: Vec::new(),
            sources: FxHashMap::default(),
            headers: FxHashMap::default(),
        }
    }

    /// The part that removes the checks which need no guard, if there are any and it is not the whole.
    pub(crate) fn without_guard(&self) -> Option<Plan> {
        if self.dead_outright.is_empty() || self.steps.is_empty() {
            return None;
        }
        let dead = self.dead_outright.clone();
        Some(Plan { dead_exits: dead.clone(), dead_outright: dead, ..Plan::empty(self.header) })
    }

    /// Works out what follows from the guard and the claims, once they are settled.
    pub(crate) fn complete(&mut self, function: &Function) {
        self.find_counted_exits(function);
        self.weigh(function, &self.guarded_checks());
    }

    /// Whether the original loop is still needed beside it.
    pub(crate) fn is_guarded(&self) -> bool {
        self.run.is_some() || self.assumptions().next().is_some()
    }

    /// The header of the outermost loop that it covers.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The guard, in order. It may be empty.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The loads among the steps.
    pub fn loads(&self) -> impl Iterator<Item = &Load> {
        self.steps.iter().filter_map(|step| match step {
            Step::Load(load) => Some(load),
            _ => None,
        })
    }

    /// The tests among the steps.
    pub fn assumptions(&self) -> impl Iterator<Item = &Assumption> {
        self.steps.iter().filter_map(|step| match step {
            Step::Test(assumption) => Some(assumption),
            _ => None,
        })
    }

    /// Headers, each with the backedges that its loop takes before it leaves by an exit. An inner loop's count is read
    /// on entry to that loop.
    pub fn counts(&self) -> &[(Block, Expr)] {
        &self.counts
    }

    /// The checks that cannot fail, as the two ends of an edge. Each is one of a two-way branch.
    pub fn dead_exits(&self) -> &[(Block, Block)] {
        &self.dead_exits
    }

    /// Addresses, extensions, and counters whose steps hide behind tests. Each comes with the affine recurrence that it equals unless it is poison.
    pub fn recurrences(&self) -> &[(Value, Expr)] {
        &self.recurrences
    }

    /// The value that a variable of this plan stands for. For the [`value`](Load::value) of a load, that is what the
    /// guard has read.
    pub fn source(&self, variable: &Variable) -> Option<Value> {
        self.sources.get(variable).copied()
    }

    /// The header of a loop that a recurrence of this plan names.
    pub fn header_of(&self, of: &Loop) -> Option<Block> {
        self.headers.get(of).copied()
    }
}

impl Load {
    /// The first of [`loads`](Load::loads). Its name stands for what the place holds on entry.
    pub fn value(&self) -> Value {
        self.loads[0]
    }

    /// The loop's loads from the place. Without stores, each gives what it held on entry.
    pub fn loads(&self) -> &[Value] {
        &self.loads
    }

    /// The parameters of the loop's blocks that only pass on what was loaded, and so have that value too.
    pub fn copies(&self) -> &[Value] {
        &self.copies
    }

    /// The loop's stores to the place. With any, it is a counter in memory: each load gives what was stored last, and
    /// nothing else in the loop reads or writes it.
    pub fn stores(&self) -> &[Value] {
        &self.stores
    }

    /// The instructions that touch none of its bytes only because the guard has passed. That holds for one entry of the loop.
    pub fn apart(&self) -> &[Value] {
        &self.apart
    }

    /// A value from before the loop that the place still holds on entry, as far as the loop's loads can see. If there is
    /// one, the plan names that instead, and the guard loads nothing.
    pub fn known(&self) -> Option<Value> {
        self.known
    }

    /// The pointer that the address is an [`offset`](Load::offset) from, and that gives it its provenance. It comes from
    /// before the loop, or is the [`value`](Load::value) of an earlier load.
    pub fn base(&self) -> Value {
        self.base
    }

    /// In bytes. It wraps at the width of the base.
    pub fn offset(&self) -> &Expr {
        &self.offset
    }

    /// The sum of the base and the offset.
    pub fn address(&self) -> &Expr {
        &self.address
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// In bytes. The guard's load promises nothing else: the result may be poison, and is to be frozen once.
    pub fn alignment(&self) -> u64 {
        1 << self.align_log2
    }

    /// The type as LLVM writes it, such as `i32` or `ptr`.
    pub fn type_name(&self) -> String {
        self.ty.to_string()
    }
}

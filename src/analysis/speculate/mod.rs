//! Whether both arms of a two-entry merge can run unconditionally, so that its phis become selects.
//!
//! Each instruction is looked at once, for its cost and for the earliest block whose facts make it
//! safe. An arm is the sum of its blocks and of the merges inside it, so the time is nearly linear.

mod arms;
mod safety;
mod unreachable;

use crate::ir::{Block, Function, Op, Value};
use arms::Arms;

/// The budget that `scev speculate` uses unless it is given another.
pub const DEFAULT_SPECULATION_BUDGET: u64 = 4;

/// Why a merge cannot be folded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The arms are safe, but cost more than the budget.
    OverBudget,
    /// Before the branch, this division's divisor may be zero or poison.
    DivisionByZero(Value),
    /// Before the branch, this signed division may be `MIN / -1`.
    DivisionOverflow(Value),
    /// This instruction has an effect, touches memory, or may have undefined behaviour.
    Effect(Value),
    /// An arm holds the loop with this header.
    Loop(Block),
    /// An arm's control flow at this block is neither a jump nor a two-entry merge.
    ControlFlow(Block),
    /// No single two-way branch decides by which edge the merge is entered.
    NoBranch,
    /// The merge is unreachable, and needs this value, which is defined by itself.
    Cycle(Value),
    /// The merge is unreachable.
    Unreachable,
}

/// The verdict on one two-entry merge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Speculation {
    block: Block,
    condition: Option<Value>,
    cost: Option<u64>,
    refusal: Option<(Obstacle, String)>,
}

impl Speculation {
    /// The block where the arms meet.
    pub fn block(&self) -> Block {
        self.block
    }

    /// The condition of the branch that chooses the arm, if one does.
    pub fn condition(&self) -> Option<Value> {
        self.condition
    }

    /// Whether both arms can run before the branch, within the budget.
    pub fn is_foldable(&self) -> bool {
        self.refusal.is_none()
    }

    /// The cost of both arms. `None` if their control flow rules out folding.
    pub fn cost(&self) -> Option<u64> {
        self.cost
    }

    /// What prevents folding.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.refusal.as_ref().map(|refusal| refusal.0)
    }

    /// The obstacle, in words.
    pub fn reason(&self) -> Option<&str> {
        self.refusal.as_ref().map(|refusal| &*refusal.1)
    }
}

/// Judges each block that has two incoming edges and heads no loop, in the order of the text.
///
/// Casts that change no bits and constant address offsets cost 0, a division 4, and anything else 1.
/// A single instruction is allowed whatever it costs. Whoever moves an instruction must drop its
/// `noundef` and `dereferenceable` promises.
///
/// ```
/// use scev::{DEFAULT_SPECULATION_BUDGET, llvm::Module, speculate};
///
/// let module = Module::parse("
///     define i32 @f(i1 %c, i32 %x, i32 %d) {
///     entry:
///       br i1 %c, label %left, label %join
///     left:
///       %q = udiv i32 %x, %d
///       br label %join
///     join:
///       %r = phi i32 [ %q, %left ], [ 0, %entry ]
///       ret i32 %r
///     }")?;
/// let function = module.functions().next().unwrap().read()?;
/// let merges = speculate(&function, DEFAULT_SPECULATION_BUDGET);
/// assert_eq!(merges[0].reason(), Some("the divisor of %q, %d, may be zero or poison before the branch"));
/// # Ok::<(), scev::Error>(())
/// ```
pub fn speculate(function: &Function, budget: u64) -> Vec<Speculation> {
    let cfg = function.cfg();
    let arms = Arms::new(function, cfg);
    let dead = unreachable::merges(function, cfg);
    let judge = |&block: &Block| {
        let merge = cfg.merge(function, block);
        let (cost, obstacle) = match merge.map(|merge| (merge.head, arms.of(merge))) {
            Some((head, Ok(sum))) => {
                let too_dear = sum.cost > budget && sum.instructions > 1;
                (Some(sum.cost), sum.hazard_at(cfg, head).or(too_dear.then_some(Obstacle::OverBudget)))
            }
            Some((_, Err(obstacle))) => (None, Some(obstacle)),
            None if cfg.predecessors(block).len() == 2 && cfg.loop_headed_by(block).is_none() => {
                (None, Some(Obstacle::NoBranch))
            }
            None => (None, Some(*dead.get(&block)?)),
        };
        let refusal = obstacle.map(|obstacle| (obstacle, explain(function, obstacle, cost, budget)));
        Some(Speculation { block, condition: merge.map(|merge| merge.condition), cost, refusal })
    };
    function.layout.iter().filter_map(judge).collect()
}

fn explain(function: &Function, obstacle: Obstacle, cost: Option<u64>, budget: u64) -> String {
    let name = |value| function.value_name(value);
    match obstacle {
        Obstacle::OverBudget => format!("the arms cost {}, and the budget is {budget}", cost.unwrap_or(0)),
        Obstacle::DivisionByZero(division) => {
            let divisor = function[division].op.operands().last().map_or("", |&divisor| name(divisor));
            let divisor = if divisor.is_empty() { String::new() } else { format!(", {divisor},") };
            format!("the divisor of {}{divisor} may be zero or poison before the branch", name(division))
        }
        Obstacle::DivisionOverflow(division) => {
            format!("{} may divide the least value by -1", name(division))
        }
        Obstacle::Effect(value) => {
            let what = match &function[value].op {
                Op::Load(..) => format!("the load {}", name(value)),
                Op::Store(..) => "a store".into(),
                Op::Alloca { .. } => format!("the stack slot {}", name(value)),
                Op::Call(call) => {
                    call.callee.as_ref().map_or("a call".into(), |to| format!("the call to {to}"))
                }
                Op::Opaque(opaque) => format!("the `{}` {}", opaque.opcode, name(value)).trim_end().into(),
                Op::Guard(_) => "a guard".into(),
                _ => "an assumption".into(),
            };
            let block = function[value].block.map_or("", |block| function.block_name(block));
            format!("{what} in {block} is not safe to run unconditionally")
        }
        Obstacle::Loop(header) => format!("an arm holds the loop {}", function.block_name(header)),
        Obstacle::ControlFlow(block) => {
            format!("an arm has control flow at {} that no select can replace", function.block_name(block))
        }
        Obstacle::NoBranch => "no single two-way branch chooses between its edges".into(),
        Obstacle::Cycle(value) => format!("it is unreachable, and {} is defined by a cycle", name(value)),
        Obstacle::Unreachable => "it is unreachable".into(),
    }
}

//! Which values may be poison, and which cannot be once a run has come to a certain point.

use super::{Block, Cfg, EdgeId, Flags, Function, LoopId, Op, Terminator, Value};
use crate::limits::fixed::analysis::{DEEPEST_POISON_CHAIN, MOST_POISON_STEPS};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::cell::OnceCell;

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reached {
    /// The start of a block.
    Start(Block),
    /// The end of an instruction.
    After(Value),
    /// The end of a block's terminator, whichever way that went.
    End(Block),
    /// An edge.
    Edge(EdgeId),
}

/// What may be taken for granted where a claim applies.
#[derive(Clone, Debug)]
pub(crate) struct Premise {
    pub reached: Reached,
    /// A value that is not poison.
    pub defined: Option<Value>,
    /// Loops around the point reached, each once for every backedge that it has at least taken.
    pub repeated: SmallVec<[LoopId; 2]>,
}

impl From<Reached> for Premise {
    fn from(reached: Reached) -> Premise {
        Premise { reached, defined: None, repeated: SmallVec::new() }
    }
}

pub(crate) struct Poison<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    possible: OnceCell<Vec<bool>>,
}

impl<'f> Poison<'f> {
    pub(crate) fn new(function: &'f Function) -> Poison<'f> {
        Poison { function, cfg: function.cfg(), possible: OnceCell::new() }
    }

    /// Whether some defined run may make the value poison. Loops' parameters are taken to be poison if any value is.
    pub(crate) fn is_possible(&self, value: Value) -> bool {
        let (function, cfg) = (self.function, self.cfg);
        let all = self.possible.get_or_init(|| {
            let is_any = function.values().any(|value| function.creates_poison(value));
            let mut all = vec![is_any; function.value_count()];
            let global = function.values().filter(|&value| function[value].block.is_none());
            let local = cfg
                .order()
                .iter()
                .flat_map(|&block| function[block].parameters.iter().chain(&function[block].instructions));
            for value in global.chain(local.copied()) {
                let inherits = match (&function[value].op, function[value].block) {
                    (&Op::Parameter(index), Some(block)) => cfg
                        .predecessors(block)
                        .iter()
                        .any(|&edge| all[function.edge(edge).arguments[index].index()]),
                    (Op::Freeze(_), _) => false,
                    (op, _) => op.operands().iter().any(|operand| all[operand.index()]),
                };
                all[value.index()] =
                    function.creates_poison(value) || inherits && !function.attributes(value).noundef;
            }
            all
        });
        all[value.index()]
    }

    /// Whether the premise rules out that `value` is poison, as it was last computed.
    ///
    /// It does if that poison would have spread to the premise's own value, or to a use that the run has passed and
    /// where poison is undefined behaviour, such as a branch. Such a use dominates the point reached, and `value`
    /// dominates the use, so `value` has not been computed again since.
    pub(crate) fn is_excluded(&self, value: Value, premise: &Premise) -> bool {
        let mut search = Spread {
            function: self.function,
            cfg: self.cfg,
            source: value,
            repeated: &premise.repeated,
            steps: 0,
            path: Vec::new(),
            spared: FxHashSet::default(),
        };
        !self.is_possible(value)
            || premise.defined.is_some_and(|defined| search.reaches(defined))
            || search.is_fatal_before(premise.reached)
    }
}

/// Where the poison of one value spreads.
struct Spread<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    source: Value,
    repeated: &'f [LoopId],
    steps: usize,
    /// The values being asked about, and those that it need not reach. Each has the backedges that were left to follow.
    path: Vec<(Value, usize)>,
    spared: FxHashSet<(Value, usize)>,
}

impl Spread<'_> {
    fn may_go_on(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MOST_POISON_STEPS
    }

    fn is_after_source(&self, block: Block) -> bool {
        self.function[self.source].block.is_none_or(|home| self.cfg.dominates(home, block))
    }

    fn is_fatal_before(&mut self, reached: Reached) -> bool {
        let (function, cfg) = (self.function, self.cfg);
        let (mut block, mut passed, mut edge) = match reached {
            Reached::Start(block) => (block, Some(0), None),
            Reached::After(value) => {
                (function[value].block.unwrap_or(function.entry()), Some(function[value].position), None)
            }
            Reached::End(block) => (block, None, None),
            Reached::Edge(edge) => (edge.from, None, Some(edge)),
        };
        while self.is_after_source(block) && self.may_go_on() {
            let is_fatal = match function[block].terminator {
                _ if passed.is_some() => false,
                Terminator::Branch { condition, .. } => self.spoils(condition, edge.map(|it| it.index == 0)),
                Terminator::Switch { value, .. } => self.reaches(value),
                _ => false,
            };
            let all = &function[block].instructions;
            let before = all[..passed.map_or(all.len(), |count| count as usize)].iter().rev();
            if is_fatal
                || before.take(MOST_POISON_STEPS).any(|&user| self.may_go_on() && self.is_fatal_in(user))
            {
                return true;
            }
            let Some(above) = cfg.dominator(block) else { break };
            (edge, block, passed) = (cfg.sole_entry(block), above, None);
        }
        false
    }

    fn is_fatal_in(&mut self, user: Value) -> bool {
        let data = &self.function[user];
        match &data.op {
            &(Op::Assume(condition) | Op::Guard(condition)) => self.spoils(condition, Some(true)),
            &(Op::Load(_, address) | Op::Store(_, [address, _])) => self.reaches(address),
            &Op::Binary(op, [_, divisor]) if op.is_division() && !data.flags.has(Flags::TOTAL) => {
                self.reaches(divisor)
            }
            Op::Call(call) => call.noundef.iter().any(|&argument| self.reaches(argument)),
            _ => self.function.attributes(user).noundef && self.reaches(user),
        }
    }

    /// Whether a condition is poison, or not `outcome`. A true `a && b` needs both, though a false one does not.
    fn spoils(&mut self, condition: Value, outcome: Option<bool>) -> bool {
        let (function, mut parts) = (self.function, vec![condition]);
        while let Some(part) = parts.pop().filter(|_| self.may_go_on()) {
            let is_other = |arm| function.constant(arm).is_some_and(|bit| Some(bit.is_zero()) == outcome);
            match (&function[part].op, outcome) {
                (&Op::Select([a, b, no]), Some(true)) if is_other(no) => parts.extend([a, b]),
                (&Op::Select([a, yes, b]), Some(false)) if is_other(yes) => parts.extend([a, b]),
                _ if self.reaches(part) => return true,
                _ => {}
            }
        }
        false
    }

    fn reaches(&mut self, value: Value) -> bool {
        self.poisons(value, self.repeated)
    }

    /// Whether `value` is poison if the source is, once each loop of `repeated` has taken a backedge.
    fn poisons(&mut self, value: Value, repeated: &[LoopId]) -> bool {
        let (function, key) = (self.function, (value, repeated.len()));
        // To meet a value again is to meet it in an earlier iteration, where it is poison by induction.
        if value == self.source || self.path.contains(&key) {
            return true;
        }
        let Some(block) = function[value].block.filter(|&block| self.is_after_source(block)) else {
            return false;
        };
        if self.path.len() == DEEPEST_POISON_CHAIN || self.spared.contains(&key) || !self.may_go_on() {
            return false;
        }
        self.path.push(key);
        let is_poison = match &function[value].op {
            Op::Parameter(index) => self.poisons_parameter(block, *index, repeated),
            &Op::Select([condition, yes, no]) => {
                self.poisons(condition, repeated) || self.poisons(yes, repeated) && self.poisons(no, repeated)
            }
            Op::Call(call) => call.returned.is_some_and(|same| self.poisons(same, repeated)),
            op @ (Op::Binary(..)
            | Op::Unary(..)
            | Op::Compare(..)
            | Op::ThreeWay(..)
            | Op::Overflows(..)
            | Op::Cast(..)
            | Op::Address(_)) => op.operands().iter().any(|&operand| self.poisons(operand, repeated)),
            _ => false,
        };
        self.path.pop();
        self.spared.extend((!is_poison).then_some(key));
        is_poison
    }

    fn poisons_parameter(&mut self, block: Block, index: usize, repeated: &[LoopId]) -> bool {
        let (function, cfg) = (self.function, self.cfg);
        let (mut edges, mut repeated) = (cfg.predecessors(block), SmallVec::<[_; 2]>::from_slice(repeated));
        // Behind a backedge, the loops inside are in another of their runs.
        repeated.retain(|of| cfg.contains(*of, block));
        if let Some(at) = repeated.iter().position(|&of| cfg[of].header == block) {
            edges = &cfg[repeated.remove(at)].backedges;
        }
        function[self.source].block != Some(block)
            && edges.iter().all(|&edge| self.poisons(function.edge(edge).arguments[index], &repeated))
    }
}

//! The affine tier: bounds that are read straight off the SSA, with no terms and no solver.
//!
//! Each value of a loop nest gets a *form*: a polynomial over true integers that equals it modulo 2^w. The polynomial's
//! *atoms* are either fixed on entry to the nest, or change within known bounds: iteration numbers, loaded data, and how far
//! an accumulator has come. To show that a form is never negative, the changing atoms are replaced by their bounds, the
//! innermost first. What is left is known on entry. It follows from ranges, or else becomes a *requirement* of the guard.
//!
//! # Why it is sound
//!
//! - A form says what a value is *unless it is poison*. Every claim is about a value that a run branches on or accesses
//!   memory through, where poison is undefined behaviour. So flags may shape forms.
//! - A fixed atom is a total function of frozen bits, and its range holds whatever those are. So a guard means what it says,
//!   though it may read a value that is poison.
//! - All that is said of an iteration follows from the tests that the run has passed before it. Nothing rests on progress,
//!   or on a check that is to be removed. So it holds up to the first load that finds a cell changed, and the guard of the
//!   cells shows from just that much that there is no such load.
//! - Each result carries its [`Needs`]: the requirements that it rests on. A guard has those of the results that are used.
//!   The range of a changing atom may rest on them too, so a form never travels without its needs.

mod arrays;
mod atoms;
mod branch;
mod carried;
mod facts;
mod form;
mod limit;
mod needs;
mod parameter;
mod prove;
mod publish;
mod ranges;
mod run;
mod stride;
mod value;

pub(super) use arrays::Arrays;
pub(super) use form::Form;
pub(super) use needs::Needs;
pub(super) use prove::Site;
pub(super) use publish::Publisher;
pub(super) use run::Stream;

use crate::ir::{Block, Cfg, EdgeId, Function, LoopId, Poison, Value};
use crate::limits::Meter;
use crate::limits::fixed::affine::DEEPEST_RECURSION;
use crate::num::Sign;
use atoms::Atoms;
use facts::Facts;
use limit::Limit;
use needs::Requirement;
use parameter::Distance;
use ranges::Ranger;
use run::RunState;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;

/// A value as a polynomial.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// It equals the value modulo 2^w.
    pub form: Form,
    /// It equals the value as a true integer, read by the sign that was asked for.
    pub is_exact: bool,
    pub needs: Needs,
}

impl Reading {
    pub(super) fn exact(form: Form) -> Reading {
        Reading { form, is_exact: true, needs: Needs::NONE }
    }
}

/// What a load in the nest gives each time, as long as its cell keeps its value.
#[derive(Clone, Copy)]
pub(super) enum Held {
    /// What the guard loads under this name.
    Loaded(Value),
    /// A value from before the nest.
    Known(Value),
    /// In a run, what the guard loads under this name, plus this step for each iteration so far.
    Counter(Value, i64),
}

impl Held {
    fn name(self) -> Value {
        match self {
            Held::Loaded(name) | Held::Known(name) | Held::Counter(name, _) => name,
        }
    }
}

/// An answer that is kept, or is being worked out at this depth of the recursion.
#[derive(Clone)]
enum Slot<T> {
    Pending(usize),
    Done(T),
}

/// What all the nests of a function share.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub function: &'a Function,
    pub poison: &'a Poison<'a>,
    pub arrays: &'a OnceCell<Arrays>,
    pub meter: &'a Meter,
}

/// The forms of one entry of one loop, and of the loops inside it.
pub(super) struct Nest<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    poison: &'a Poison<'a>,
    meter: &'a Meter,
    root: LoopId,
    checks: &'a [EdgeId],
    held: FxHashMap<Value, Held>,
    ranger: Ranger<'a>,
    atoms: Atoms,
    facts: Facts,
    readings: FxHashMap<(Value, Sign), Reading>,
    distances: FxHashMap<(Value, Sign), Slot<Option<Distance>>>,
    limits: FxHashMap<LoopId, Slot<Rc<[Limit]>>>,
    requirements: Vec<Requirement>,
    run: Option<RunState>,
    depth: usize,
    /// The least depth of a pending answer that the current work has had to do without.
    missed: usize,
}

impl<'a> Nest<'a> {
    /// `blocks` are the loop's, in reverse postorder. Its `checks` bound no loop and give no fact.
    pub(super) fn new(
        setting: Setting<'a>,
        root: LoopId,
        blocks: &[Block],
        checks: &'a [EdgeId],
        held: FxHashMap<Value, Held>,
    ) -> Nest<'a> {
        let Setting { function, poison, arrays, meter } = setting;
        let mut nest = Nest {
            function,
            cfg: function.cfg(),
            poison,
            meter,
            root,
            checks,
            held,
            ranger: Ranger::new(function, arrays),
            atoms: Atoms::default(),
            facts: Facts::default(),
            readings: FxHashMap::default(),
            distances: FxHashMap::default(),
            limits: FxHashMap::default(),
            requirements: Vec::new(),
            run: None,
            depth: 0,
            missed: usize::MAX,
        };
        nest.gather_facts(blocks);
        nest
    }

    fn is_inside(&self, value: Value) -> bool {
        self.function[value].block.is_some_and(|block| self.cfg.contains(self.root, block))
    }

    /// Charges one step, and says whether there is room for it.
    fn may_go_on(&self) -> bool {
        self.meter.work.charge(1);
        self.depth < DEEPEST_RECURSION && !self.meter.work.is_pool_spent()
    }

    /// Does `work` one level down. The flag says whether its result is final: it has missed nothing that was pending
    /// before. One that is not is still true, but a later question may get a better one.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = std::mem::replace(&mut self.missed, usize::MAX);
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        let is_final = self.missed >= self.depth;
        self.missed = if is_final { outer } else { outer.min(self.missed) };
        (result, is_final)
    }

    fn miss(&mut self, depth: usize) {
        self.missed = self.missed.min(depth);
    }
}

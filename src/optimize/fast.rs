//! What a plan makes of its loop: the guard, the instructions to add, and the values that others stand in for.

use super::PREFIX;
use super::code::COUNTER;
use crate::expr::Op as Operator;
use crate::ir::{Block, Cast, LoopId, Op, Terminator, Value};
use crate::llvm::{Listing, Local};
use crate::num::{Predicate, Sign};
use crate::plan::{Emitter, Plan};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// LLVM keeps only so much of a name, so the copy of a longer one is numbered.
const LONGEST_NAME: usize = 200;

pub(super) struct FastLoop<'a> {
    pub listing: &'a Listing<'a>,
    pub plan: &'a Plan,
    pub of: LoopId,
    /// Among the function's rewrites.
    number: usize,
    /// Or else the loop is changed in place.
    pub is_copy: bool,
    /// The lines of the guard's blocks, the block that they end in, and whether its last test has been written.
    pub guard: Vec<String>,
    pub last: String,
    pub is_guarded: bool,
    /// Those that have no place yet.
    pub lines: Vec<String>,
    pub temporaries: usize,
    pub intrinsics: BTreeSet<String>,
    pub refusal: Option<&'static str>,
    /// What the guard has loaded.
    pub held: FxHashMap<Value, String>,
    /// The bits of what is known before the loop.
    pub frozen: FxHashMap<Value, String>,
    /// The operands that the fast loop uses for these values.
    pub replaced: FxHashMap<Value, String>,
    /// The lines that go before the statement at an offset.
    pub inserted: BTreeMap<u32, Vec<String>>,
    /// The headers that count their iterations.
    pub counting: Vec<Block>,
    /// The new conditions of branches.
    pub tests: FxHashMap<Block, String>,
}

impl<'a> FastLoop<'a> {
    pub(super) fn new(
        listing: &'a Listing<'a>,
        of: LoopId,
        plan: &'a Plan,
        number: usize,
    ) -> Result<FastLoop<'a>, &'static str> {
        let mut fast = FastLoop {
            listing,
            plan,
            of,
            number,
            is_copy: plan.assumptions().next().is_some(),
            guard: Vec::new(),
            last: String::new(),
            is_guarded: false,
            lines: Vec::new(),
            temporaries: 0,
            intrinsics: BTreeSet::new(),
            refusal: None,
            held: FxHashMap::default(),
            frozen: FxHashMap::default(),
            replaced: FxHashMap::default(),
            inserted: BTreeMap::new(),
            counting: Vec::new(),
            tests: FxHashMap::default(),
        };
        fast.last = fast.own("guard");
        plan.emit_guard(&mut fast);
        fast.guard.append(&mut fast.lines);
        fast.is_guarded = true;
        fast.hoist_loads();
        fast.widen();
        plan.counts().iter().for_each(|(header, count)| _ = fast.count(*header, count));
        fast.check_text();
        if fast.mixes_wraps() {
            return Err("its indices wrap at different widths, which LLVM 22 vectorises wrongly");
        }
        fast.refusal.map_or(Ok(fast), Err)
    }

    /// The name of something new.
    pub(super) fn own(&self, what: &str) -> String {
        format!("%{PREFIX}{}_{what}", self.number)
    }

    pub(super) fn contains(&self, block: Block) -> bool {
        self.listing.function.cfg().contains(self.of, block)
    }

    pub(super) fn is_inside(&self, value: Value) -> bool {
        self.listing.function[value].block.is_some_and(|block| self.contains(block))
    }

    /// What the fast loop has for a value or a block, if that is not the original.
    pub(super) fn operand(&self, local: Local) -> Option<String> {
        let (is_own, number) = match local {
            Local::Value(value) if self.replaced.contains_key(&value) => {
                return self.replaced.get(&value).cloned();
            }
            Local::Value(value) => (self.is_inside(value), format!("v{}", value.index())),
            Local::Block(block) => (self.contains(block), format!("b{}", block.index())),
        };
        let name = self.listing.name(local).filter(|_| is_own && self.is_copy)?;
        let is_plain = name.len() <= LONGEST_NAME && !name.contains('"');
        Some(if is_plain { format!("%{PREFIX}{}.{}", self.number, &name[1..]) } else { self.own(&number) })
    }

    /// The name of a block as the fast loop sees it.
    pub(super) fn block(&self, block: Block) -> String {
        self.operand(Local::Block(block)).unwrap_or_else(|| self.original(Local::Block(block)))
    }

    pub(super) fn original(&self, local: Local) -> String {
        self.listing.name(local).unwrap_or_default()
    }

    /// The name of the number of backedges that a loop has taken.
    pub(super) fn counter(&mut self, header: Block) -> String {
        self.counting.extend((!self.counting.contains(&header)).then_some(header));
        self.own(&format!("i{}", header.index()))
    }

    /// The type of a load or a phi.
    pub(super) fn loaded_type(&self, value: Value) -> &'a str {
        let statements =
            self.listing.function[value].block.into_iter().flat_map(|it| self.listing.statements(it));
        statements.into_iter().find(|it| it.value == Some(value)).map_or("", |it| it.ty)
    }

    /// Where the first instruction after a block's phis is.
    pub(super) fn start(&self, block: Block) -> u32 {
        let statements = self.listing.statements(block);
        let phis = statements.iter().rposition(|it| it.opcode == "phi").map_or(0, |last| last + 1);
        statements[phis].span.start
    }

    fn place_lines(&mut self, at: u32) {
        self.inserted.entry(at).or_default().append(&mut self.lines);
    }

    /// A counter in memory keeps its loads and stores. It is for LLVM to hold it in a register, once it knows it is apart.
    fn hoist_loads(&mut self) {
        for load in self.plan.loads().filter(|load| load.stores().is_empty()) {
            let (held, ty) = match load.known() {
                Some(known) => {
                    let name = self.operand(Local::Value(known)).or(self.listing.name(Local::Value(known)));
                    (name, self.listing.type_of(known).unwrap_or(self.loaded_type(known)))
                }
                None => (self.held.get(&load.value()).cloned(), self.loaded_type(load.value())),
            };
            for &value in load.loads().iter().chain(load.copies()) {
                match held.clone().filter(|_| self.loaded_type(value) == ty) {
                    Some(held) => _ = self.replaced.insert(value, held),
                    None => self.refusal = Some("it loads one place with several types"),
                }
            }
        }
    }

    /// Computes extensions and irregular counters from iteration numbers. Addresses follow, and keep their bases.
    fn widen(&mut self) {
        let (function, plan) = (&self.listing.function, self.plan);
        for (value, expr) in plan.recurrences() {
            let at = match (&function[*value].op, function[*value].block) {
                (Op::Cast(Cast::Extend(_), _), _) if !function[*value].ty.is_pointer() => {
                    function[*value].origin
                }
                (Op::Parameter(_), Some(header)) => self.start(header),
                _ => continue,
            };
            if let Some(wide) = plan.emit(expr, self) {
                self.replaced.insert(*value, wide);
                self.place_lines(at);
            }
        }
    }

    /// Makes the one live exit of a loop test the iteration against the count.
    ///
    /// No earlier iteration leaves, since the count is exact. The last one does if it comes to the test, provided that
    /// staying would lead to a backedge for certain.
    fn count(&mut self, header: Block, count: &crate::Expr) -> Option<()> {
        let (function, cfg, plan) = (&self.listing.function, self.listing.function.cfg(), self.plan);
        let of = cfg.loop_headed_by(header).filter(|_| count.width() <= COUNTER)?;
        let mut live = cfg.exits(of);
        live.retain(|&exit| !plan.dead_exits().contains(&(exit.from, function.edge(exit).target)));
        let [exit] = live[..] else { return None };
        let Terminator::Branch { edges, .. } = &function[exit.from].terminator else { return None };
        let runs_through = cfg[of].children.is_empty() && !cfg[of].effects.may_stop();
        if cfg.loop_of(exit.from) != Some(of)
            || !cfg[of].backedges.iter().all(|back| cfg.dominates(exit.from, back.from))
            || edges[1 - exit.index].target != header && !runs_through
        {
            return None;
        }
        let mut limit = plan.emit(count, self)?;
        if count.width() < COUNTER {
            limit = self.apply(Operator::Extend(Sign::Unsigned), count.width(), COUNTER, &[limit]);
        }
        let (counter, predicate) =
            (self.counter(header), if exit.index == 0 { Predicate::Eq } else { Predicate::Ne });
        let test = self.apply(Operator::Compare(predicate), COUNTER, crate::Width::I1, &[counter, limit]);
        self.tests.insert(exit.from, test);
        self.place_lines(function[exit.from].origin);
        Some(())
    }

    fn check_text(&mut self) {
        let (listing, cfg) = (self.listing, self.listing.function.cfg());
        let is_pad =
            |of: LoopId| listing.statements(cfg[of].header).iter().any(|it| it.opcode == "landingpad");
        if cfg.loops_within(self.of).any(is_pad) {
            self.refusal = Some("an exception enters it");
        }
        if self.is_copy && self.escaping().any(|(_, value)| listing.type_of(value).is_none()) {
            self.refusal = Some("the type of a value that leaves it is not known");
        }
    }
}

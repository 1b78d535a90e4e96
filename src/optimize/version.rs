//! Applies one plan to one version of its loop: writes the guard, makes the copy, and takes from that what it need not do.

use super::PREFIX;
use super::body::{Body, Kind, Label, Line, Piece, Variable};
use super::code::{COUNTER, Coder};
use super::edits::Edits;
use super::legality::Rewrite;
use crate::expr::Op;
use crate::ir::{Block, EdgeId, Function, LoopId, Value};
use crate::llvm::Listing;
use crate::num::{Predicate, Sign, Width};
use crate::plan::{CountedExit, Emitter, Plan};
use rustc_hash::{FxHashMap, FxHashSet};

/// LLVM keeps only so much of a name, so the copy of a longer one is numbered.
const LONGEST_NAME: usize = 200;

/// No loop that has this is vectorised. It makes no code, and touches no memory of the program's. Metadata would not do,
/// since LLVM drops that with a latch's branch, which a failed guard may have let it decide.
const SCALAR: &str = "call void asm sideeffect \"\", \"\"() nounwind inaccessiblememonly";
/// Such a loop is unrolled only if its count is a constant.
const ROLLED: &str = "!{!\"llvm.loop.unroll.runtime.disable\"}";
/// Such a loop starts a line of the cache, from LLVM 18 on.
const ALIGNED: &str = "!{!\"llvm.loop.align\", i32 64}";

/// The function's own blocks, or a copy of some of them.
#[derive(Clone, Default)]
pub(super) struct Version {
    copies: FxHashMap<Block, Label>,
    /// The frozen bits that the guards around it have read.
    frozen: FxHashMap<Value, String>,
}

impl Version {
    fn label(&self, block: Block) -> Label {
        self.copies.get(&block).copied().unwrap_or(block.into())
    }

    fn labels(&self, function: &Function, of: LoopId) -> FxHashSet<Label> {
        function.cfg().blocks(of).iter().map(|&block| self.label(block)).collect()
    }
}

/// One function, while its loops are rewritten from the outside in.
pub(super) struct Versioner<'a, 'm> {
    pub function: &'a Function,
    pub listing: &'a Listing<'m>,
    pub body: Body<'m>,
    pub edits: Edits,
    pub rewrites: usize,
}

/// One rewrite in progress.
struct FastLoop<'a, 'm> {
    coder: Coder<'a, 'm>,
    plan: &'a Plan,
    /// The blocks that the plan is applied to.
    version: Version,
}

impl Versioner<'_, '_> {
    /// Gives the version of the loop in which the plan holds.
    pub(super) fn apply(&mut self, rewrite: &Rewrite, original: &Version) -> Version {
        let Rewrite { plan, of, .. } = rewrite;
        self.write_preheaders(*of);
        self.rewrites += 1;
        let number = self.rewrites;
        let guard = self.body.add_block(format!("%{PREFIX}{number}_guard"));
        let slow = self.body.add_block(format!("%{PREFIX}{number}_slow"));
        let header = original.label(plan.header());
        let inside = original.labels(self.function, *of);
        let mut phis = 0;
        self.body.split_entry(
            header,
            guard,
            |label| inside.contains(&label),
            |body, _| {
                phis += 1;
                let name = format!("%{PREFIX}{number}_start{phis}");
                (body.variable(&name), name)
            },
        );
        let coder = Coder {
            function: self.function,
            listing: self.listing,
            body: &mut self.body,
            edits: &mut self.edits,
            of: *of,
            number,
            guard,
            slow,
            lines: Vec::new(),
            temporaries: 0,
            held: FxHashMap::default(),
            loaded_pointers: FxHashMap::default(),
            resumed: FxHashMap::default(),
            started: FxHashMap::default(),
            frozen: original.frozen.clone(),
            counting: Vec::new(),
        };
        let mut fast = FastLoop { coder, plan, version: original.clone() };
        let latch = self.function.cfg()[*of].backedges[0].from;
        let resumption = plan.run().map(|_| fast.coder.begin_runs(header, original.label(latch)));
        let guard = fast.coder.guard;
        plan.emit_guard(&mut fast.coder);
        let length = plan.run().and_then(|run| plan.emit(run.length(), &mut fast.coder));
        fast.coder.place_in_guard(0);
        if plan.is_guarded() {
            fast.copy(guard);
        }
        if rewrite.keeps_original_scalar {
            for inner in self.function.cfg().loops_within(*of) {
                fast.keep_scalar(original, inner);
            }
        }
        fast.coder.body.move_entries(fast.version.label(plan.header()), guard, fast.coder.guard);
        fast.remove_checks();
        if plan.is_guarded() {
            fast.mark_innermost();
        }
        fast.hoist_loads();
        for load in plan.loads().filter(|load| !load.stores().is_empty()) {
            fast.declare_scope(&[load.loads(), load.stores()].concat(), load.apart());
        }
        for (store, apart) in &rewrite.lone_stores {
            fast.declare_scope(&[*store], apart);
        }
        for (value, expr) in &rewrite.widened {
            if let Some(wide) = plan.emit(expr, &mut fast.coder) {
                fast.replace(*value, &wide);
            }
        }
        for exit in &rewrite.exits {
            fast.count(exit);
        }
        if let (Some(run), Some(resumption), Some(length)) = (plan.run(), resumption, length) {
            fast.coder.end_stretches(header, original.label(latch), &resumption);
            let headers = (plan.header(), fast.version.label(plan.header()));
            let late_exit = run.late_exit().map(|exit| original.label(exit.1));
            fast.coder.end_runs(headers, fast.version.label(latch), late_exit, &length, &resumption);
        }
        fast.share_frozen_bits();
        fast.enter();
        fast.add_counters();
        Version { frozen: fast.coder.frozen, ..fast.version }
    }

    /// Whether a version of a loop still has each phi that the guard of a run reads.
    pub(super) fn can_resume(&self, plan: &Plan, version: &Version) -> bool {
        let lines = &self.body[version.label(plan.header())].lines;
        self.function[plan.header()].parameters.iter().all(|&parameter| {
            let is_read = plan.sources.values().any(|&it| it == parameter)
                || plan.scans().any(|it| it.base() == parameter);
            let is_its_phi = |line: &Line<'_>| {
                line.defines == Some(Variable::Given(parameter)) && matches!(line.kind, Kind::Phi(..))
            };
            !is_read || lines.iter().any(is_its_phi)
        })
    }

    /// Writes the blocks that [`Function::with_preheaders`] has put before a loop and before those inside it.
    fn write_preheaders(&mut self, of: LoopId) {
        let (function, cfg) = (self.function, self.function.cfg());
        for inner in cfg.loops_within(of) {
            let (header, preheader) = (cfg[inner].header, cfg[inner].entries[0].from);
            if !self.body[preheader.into()].lines.is_empty() {
                continue;
            }
            let inside = Version::default().labels(function, inner);
            let mut starts = function[preheader].parameters.iter();
            self.body[preheader.into()].name = format!("%{PREFIX}entry{}", preheader.index());
            self.body.split_entry(
                header.into(),
                preheader.into(),
                |label| inside.contains(&label),
                |_, _| {
                    let start = starts.next().copied().expect("the header has a phi for each of them");
                    (Variable::Given(start), format!("%{PREFIX}start{}", start.index()))
                },
            );
            let jump = format!("br label {}", self.body.target(header.into()));
            self.body.terminate(preheader.into(), &jump);
        }
    }
}

impl<'m> FastLoop<'_, 'm> {
    /// The name that a copy has for a value or a block.
    fn copy_name(&mut self, name: &str) -> String {
        if name.len() <= LONGEST_NAME && !name.contains('"') {
            format!("%{PREFIX}{}.{}", self.coder.number, &name[1..])
        } else {
            self.coder.temporary()
        }
    }

    /// Copies the loop, which is entered from `entry`, and leaves the original to the runs in which the guard fails.
    fn copy(&mut self, entry: Label) {
        let (function, cfg) = (self.coder.function, self.coder.function.cfg());
        let original = self.version.clone();
        let mut blocks = cfg.blocks(self.coder.of).to_vec();
        blocks.sort_by_key(|&block| cfg.rank(block));
        let mut copies = FxHashMap::default();
        for &block in &blocks {
            let name = self.coder.body[original.label(block)].name.clone();
            let name = self.copy_name(&name);
            let copy = self.coder.body.add_block(name);
            self.version.copies.insert(block, copy);
            copies.insert(original.label(block), copy);
        }
        let mut loop_nodes = FxHashMap::default();
        for &block in &blocks {
            let (from, copy) = (original.label(block), self.version.label(block));
            for mut line in self.coder.body[from].lines.clone() {
                line.written = None;
                line.name = line.name.map(|name| self.copy_name(&name));
                line.loop_node = self.loop_node(&line, &mut loop_nodes);
                line.for_each_piece(|piece| {
                    if let Piece::Target(target) = piece {
                        *target = copies.get(target).copied().unwrap_or(*target);
                    }
                });
                if let Kind::Phi(_, entries) = &mut line.kind {
                    // A copy has none of the predecessors that are unreachable.
                    entries.retain(|it| it.1 == entry || copies.contains_key(&it.1));
                    entries.iter_mut().for_each(|it| it.1 = copies.get(&it.1).copied().unwrap_or(entry));
                }
                self.coder.body[copy].lines.push(line);
            }
            self.coder.body.connect(copy);
            let mut exits = self.coder.body[from].successors();
            exits.retain(|target| !copies.contains_key(target));
            exits.sort_by_key(|target| target.0);
            exits.dedup();
            exits.into_iter().for_each(|exit| self.copy_entries(exit, from, copy));
        }
        let (header, slow) = (original.label(function.cfg()[self.coder.of].header), self.coder.slow);
        let jump = format!("br label {}", self.coder.body.target(header));
        self.coder.body.terminate(slow, &jump);
        self.coder.body.move_entries(header, entry, slow);
    }

    /// Makes the phis after the loop take from a copy what they take from its original.
    fn copy_entries(&mut self, exit: Label, from: Label, copy: Label) {
        for line in &mut self.coder.body[exit].lines {
            let Kind::Phi(_, entries) = &mut line.kind else { continue };
            let same: Vec<_> =
                entries.iter().filter(|it| it.1 == from).map(|it| (it.0.clone(), copy)).collect();
            entries.extend(same);
            line.is_changed = true;
        }
    }

    /// A node names one loop, so a copy gets its own, with the same properties. All its latches share that.
    fn loop_node(&mut self, line: &Line<'m>, made: &mut FxHashMap<&'m str, String>) -> Option<String> {
        let listing = self.coder.listing;
        let (_, node) = line.attachments.iter().find(|it| it.0 == "!llvm.loop")?;
        let operands = listing.operands(node)?;
        let (_, properties) = operands.split_first()?;
        Some(
            made.entry(listing.text(node))
                .or_insert_with(|| self.coder.edits.distinct_node(properties))
                .clone(),
        )
    }

    /// LLVM would unroll a copy that has lost some of its checks. With the others in each round, that gains nothing.
    /// A copy with none left is mostly a tight loop, which is a third slower where it crosses a line of the cache.
    fn mark_innermost(&mut self) {
        let (function, cfg) = (self.coder.function, self.coder.function.cfg());
        let version = self.version.clone();
        for of in cfg.loops_within(self.coder.of) {
            let stays = |exit: EdgeId| {
                function.is_check(exit) && self.coder.body[version.label(exit.from)].successors().len() > 1
            };
            if cfg[of].children.is_empty() {
                let property = if cfg.exits(of).into_iter().any(stays) { ROLLED } else { ALIGNED };
                self.mark(&version, of, property);
            }
        }
    }

    fn keep_scalar(&mut self, version: &Version, of: LoopId) {
        for backedge in &self.coder.function.cfg()[of].backedges {
            let line = self.coder.body.line(SCALAR);
            let lines = &mut self.coder.body[version.label(backedge.from)].lines;
            lines.insert(lines.len().saturating_sub(1), line);
        }
    }

    /// Gives a version of a loop a property, beside those in the text.
    fn mark(&mut self, version: &Version, of: LoopId, property: &str) {
        let (cfg, listing) = (self.coder.function.cfg(), self.coder.listing);
        let mut node = None;
        for backedge in &cfg[of].backedges {
            let Some(branch) = self.coder.body[version.label(backedge.from)].lines.last_mut() else {
                continue;
            };
            let written = branch.attachments.iter().find(|it| it.0 == "!llvm.loop");
            let operands = written.and_then(|it| listing.operands(&it.1)).unwrap_or_default();
            let mut properties: Vec<&str> = operands.iter().skip(1).copied().collect();
            properties.push(property);
            branch.loop_node =
                Some(node.get_or_insert_with(|| self.coder.edits.distinct_node(&properties)).clone());
            branch.is_changed = true;
        }
    }

    fn remove_checks(&mut self) {
        for &(from, to) in self.plan.dead_exits() {
            if let Some((edge, _)) = self.coder.function.successors(from).find(|way| way.1 == to) {
                self.coder.body.remove_edge(self.version.label(from), edge.index);
            }
        }
    }

    /// Makes the fast loop use `operand` for a value. The instructions that have no place yet go where that is defined.
    fn replace(&mut self, value: Value, operand: &str) {
        let lines = std::mem::take(&mut self.coder.lines);
        if let Some(block) = self.coder.function[value].block {
            self.coder.body.replace(self.version.label(block), value, lines, operand);
        }
    }

    /// A counter in memory keeps its loads and stores. It is for LLVM to hold it in a register, once it knows it is apart.
    fn hoist_loads(&mut self) {
        for load in self.plan.loads().filter(|load| load.stores().is_empty()) {
            let held = match self.coder.loaded_pointers.get(&load.value()) {
                Some(pointer) => pointer.clone(),
                None => self.coder.operand(load.known().unwrap_or(load.value())),
            };
            for &value in load.loads().iter().chain(load.copies()) {
                self.replace(value, &held);
            }
        }
    }

    /// Gives the accesses to one place a scope that is declared behind the guard, and so covers one entry of the loop.
    fn declare_scope(&mut self, own: &[Value], apart: &[Value]) {
        if apart.is_empty() {
            return;
        }
        let edits = &mut *self.coder.edits;
        let domain = edits.distinct_node(&[]);
        let scope = edits.distinct_node(&[&domain]);
        edits.declarations.insert("declare void @llvm.experimental.noalias.scope.decl(metadata)\n".into());
        let call = format!("call void @llvm.experimental.noalias.scope.decl(metadata !{{{scope}}})");
        let line = self.coder.body.line(&call);
        self.coder.body[self.coder.guard].lines.push(line);
        let own = own.iter().map(|&access| (access, "!alias.scope"));
        for (access, name) in own.chain(apart.iter().map(|&access| (access, "!noalias"))) {
            let Some(block) = self.coder.function[access].block else { continue };
            let lines = &mut self.coder.body[self.version.label(block)].lines;
            if let Some(line) = lines.iter_mut().find(|line| line.origin == Some(access)) {
                line.scopes.push((name, scope.clone()));
                line.is_changed = true;
            }
        }
    }

    /// Makes an exit test the iteration against the count.
    fn count(&mut self, exit: &CountedExit) {
        let (coder, count) = (&mut self.coder, exit.count());
        let Some(mut limit) = self.plan.emit(count, coder) else { return };
        if count.width() < COUNTER {
            limit = coder.apply(Op::Extend(Sign::Unsigned), count.width(), COUNTER, &[limit]);
        }
        let counter = coder.counter(exit.header());
        let predicate = if exit.leaves_if_true() { Predicate::Eq } else { Predicate::Ne };
        let test = coder.apply(Op::Compare(predicate), COUNTER, Width::I1, &[counter, limit]);
        let from = self.version.label(exit.from());
        let lines = &mut coder.body[from].lines;
        let end = lines.len() - 1;
        lines.splice(end..end, coder.lines.drain(..));
        coder.body.set_condition(from, &test);
    }

    /// The fast loop uses the same bits as the guard, for each integer from before it. Two uses of `undef` might differ.
    fn share_frozen_bits(&mut self) {
        let function = self.coder.function;
        for &block in function.cfg().blocks(self.coder.of) {
            let label = self.version.label(block);
            let mut lines = std::mem::take(&mut self.coder.body[label].lines);
            for line in &mut lines {
                let mut is_changed = false;
                line.for_each_piece(|piece| {
                    if let Piece::Use(Variable::Given(value)) = *piece
                        && !function[value].ty.is_pointer()
                        && let Some(bits) = self.coder.frozen.get(&value)
                    {
                        *piece = Piece::Use(self.coder.body.variable(bits));
                        is_changed = true;
                    }
                });
                line.is_changed |= is_changed;
            }
            self.coder.body[label].lines = lines;
        }
    }

    fn enter(&mut self) {
        let jump = format!("br label {}", self.coder.body.target(self.version.label(self.plan.header())));
        self.coder.body.terminate(self.coder.guard, &jump);
    }

    /// A counter never passes its loop's count. Its next value may, in the last iteration, where nothing uses that.
    fn add_counters(&mut self) {
        let function = self.coder.function;
        for header in self.coder.counting.clone() {
            let Some(of) = function.cfg().loop_headed_by(header) else { continue };
            let counter = self.coder.counter(header);
            let flags = match self.plan.counts().iter().find(|it| it.0 == header).map(|it| it.1.width()) {
                Some(width) if width < COUNTER => "nuw nsw ",
                None if self.plan.run().is_some() => "nuw nsw ",
                Some(COUNTER) => "nuw ",
                _ => "",
            };
            let body = &mut *self.coder.body;
            let next = body.line(&format!("{counter}.next = add {flags}{COUNTER} {counter}, 1"));
            let (label, inside) = (self.version.label(header), self.version.labels(function, of));
            let entries = body[label].predecessors.iter().map(|&from| {
                let is_backedge =
                    inside.contains(&from) || self.plan.run().is_some() && from != self.coder.guard;
                let operand = if is_backedge { format!("{counter}.next") } else { "0".into() };
                (body.code(&operand), from)
            });
            let phi = Kind::Phi(format!("phi {COUNTER} ").into(), entries.collect());
            let phi = Line::new(Some((body.variable(&counter), counter)), phi);
            let start = body[label].start();
            body[label].lines.splice(start..start, [phi, next]);
        }
    }
}

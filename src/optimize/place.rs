//! Writes a fast loop into its function's text, as a copy or in place, and keeps that in SSA form.

use super::code::COUNTER;
use super::edits::Edits;
use super::fast::FastLoop;
use crate::ir::{Block, Terminator, Value};
use crate::llvm::{Local, Mention, Statement};
use rustc_hash::FxHashMap;

/// The alias scopes to add to an instruction, by the name of the attachment.
type Scopes = FxHashMap<(Value, &'static str), Vec<String>>;

struct Placing<'a, 'e, 'm> {
    fast: FastLoop<'a>,
    edits: &'e mut Edits<'m>,
    /// The source of each edge into a block, reachable or not.
    incoming: FxHashMap<Block, Vec<Block>>,
    scopes: Scopes,
    /// The copies of `!llvm.loop` nodes.
    loop_nodes: FxHashMap<String, String>,
    /// The phis that merge a value of the two loops, and those of them that are still to be written.
    merges: FxHashMap<(Value, Block), String>,
    unwritten: Vec<(Value, Block)>,
}

impl<'a> FastLoop<'a> {
    pub(super) fn write(self, edits: &mut Edits<'_>) {
        let (function, mut incoming) = (&self.listing.function, FxHashMap::<_, Vec<_>>::default());
        for (edge, target) in function.layout.iter().flat_map(|&block| function.successors(block)) {
            incoming.entry(target).or_default().push(edge.from);
        }
        let (scopes, loop_nodes, merges, unwritten) = Default::default();
        Placing { fast: self, edits, incoming, scopes, loop_nodes, merges, unwritten }.write();
    }

    /// The uses outside the loop of what it defines. A phi's use is at the end of the block that it comes from.
    pub(super) fn escaping(&self) -> impl Iterator<Item = (&'a Mention, Value)> {
        let (listing, cfg) = (self.listing, self.listing.function.cfg());
        listing.mentions(&(0..listing.end)).iter().filter_map(move |mention| {
            let Local::Value(value) = mention.local else { return None };
            let home = listing.function[value].block.filter(|&home| self.contains(home))?;
            let is_after = cfg.is_reachable(mention.user) && cfg.dominates(home, mention.user);
            (is_after && !self.contains(mention.user)).then_some((mention, value))
        })
    }

    fn is_dead(&self, from: Block, to: Block) -> bool {
        self.plan.dead_exits().contains(&(from, to))
    }
}

impl Placing<'_, '_, '_> {
    fn write(mut self) {
        let (listing, header) = (self.fast.listing, self.fast.plan.header());
        let (function, cfg) = (&listing.function, listing.function.cfg());
        let (entry, guard) = (cfg[self.fast.of].entries[0].from, self.fast.own("guard"));
        self.declare_scopes();
        self.add_counters(entry);
        let way_in = listing.statements(entry).last().into_iter().flat_map(|it| listing.mentions(&it.span));
        for mention in way_in.filter(|it| it.local == Local::Block(header)) {
            self.edits.replace(mention.span.clone(), guard.clone());
        }
        let mut text = format!("\n{}:\n", &guard[1..]);
        text.extend(self.fast.guard.iter().map(|line| format!("{line}\n")));
        text += &format!("  br label {}\n", self.fast.block(header));
        for block in
            function.layout.iter().copied().filter(|&it| cfg.contains(self.fast.of, it)).collect::<Vec<_>>()
        {
            text.extend(self.fast.is_copy.then(|| format!("\n{}:\n", &self.fast.block(block)[1..])));
            for statement in listing.statements(block) {
                let before = self.fast.inserted.remove(&statement.span.start).unwrap_or_default();
                let own = self.statement(block, statement, entry);
                if self.fast.is_copy {
                    text.extend(
                        before.into_iter().chain(own.map(|it| format!("  {it}"))).map(|line| line + "\n"),
                    );
                } else {
                    let before: String =
                        before.iter().map(|line| format!("{}\n  ", line.trim_start())).collect();
                    self.edits.replace(statement.span.clone(), before + &own.unwrap_or_default());
                }
            }
        }
        if self.fast.is_copy {
            let slow = self.fast.own("slow");
            text += &format!("\n{}:\n  br label {}\n", &slow[1..], self.fast.original(Local::Block(header)));
            let phis = listing.statements(header).iter().filter(|it| it.opcode == "phi");
            for mention in
                phis.flat_map(|it| listing.mentions(&it.span)).filter(|it| it.local == Local::Block(entry))
            {
                self.edits.replace(mention.span.clone(), slow.clone());
            }
            self.join_exits();
        } else {
            for (mention, value) in self.fast.escaping() {
                if let Some(operand) = self.fast.replaced.get(&value) {
                    self.edits.replace(mention.span.clone(), operand.clone());
                }
            }
        }
        self.edits.insert(listing.end, text);
        std::mem::take(&mut self.fast.intrinsics).into_iter().for_each(|line| self.edits.declare(line));
    }

    /// Gives each counter in memory a scope that is declared behind the guard, and so covers one entry of the loop.
    fn declare_scopes(&mut self) {
        for load in
            self.fast.plan.loads().filter(|load| !load.stores().is_empty() && !load.apart().is_empty())
        {
            let domain = self.edits.distinct_node(&[]);
            let scope = self.edits.distinct_node(&[&domain]);
            self.fast
                .guard
                .push(format!("  call void @llvm.experimental.noalias.scope.decl(metadata !{{{scope}}})"));
            self.edits.declare("declare void @llvm.experimental.noalias.scope.decl(metadata)\n".into());
            let own = load.loads().iter().chain(load.stores()).map(|&access| (access, "!alias.scope"));
            for key in own.chain(load.apart().iter().map(|&access| (access, "!noalias"))) {
                self.scopes.entry(key).or_default().push(scope.clone());
            }
        }
    }

    /// A counter never passes its loop's count. Its next value may, in the last iteration, where nothing uses that.
    fn add_counters(&mut self, entry: Block) {
        let cfg = self.fast.listing.function.cfg();
        for header in self.fast.counting.clone() {
            let (counter, fast) = (self.fast.counter(header), &self.fast);
            let ways = self.incoming[&header].iter().filter_map(|&from| {
                let repeats = cfg.loop_headed_by(header).is_some_and(|of| cfg.contains(of, from));
                let value = if repeats { format!("{counter}.next") } else { "0".into() };
                Some(format!("[ {value}, {} ]", self.source(from, entry)?))
            });
            let phi = format!("  {counter} = phi {COUNTER} {}", ways.collect::<Vec<_>>().join(", "));
            let flags = match fast.plan.counts().iter().find(|it| it.0 == header).map(|it| it.1.width()) {
                Some(width) if width < COUNTER => "nuw nsw ",
                Some(COUNTER) => "nuw ",
                _ => "",
            };
            let (next, at) =
                (format!("  {counter}.next = add {flags}{COUNTER} {counter}, 1"), fast.start(header));
            self.fast.inserted.entry(at).or_default().splice(..0, [phi, next]);
        }
    }

    /// What a phi of the fast loop calls a predecessor. A copy has none of those that are unreachable.
    fn source(&self, from: Block, entry: Block) -> Option<String> {
        match from == entry {
            true => Some(self.fast.last.clone()),
            false => (!self.fast.is_copy || self.fast.contains(from)).then(|| self.fast.block(from)),
        }
    }

    /// A statement of the fast loop. A copy leaves out those whose results are replaced. In place they stay, unused, since
    /// the values without names are numbered.
    fn statement(&mut self, block: Block, statement: &Statement<'_>, entry: Block) -> Option<String> {
        let (fast, listing, function) = (&self.fast, self.fast.listing, &self.fast.listing.function);
        let renamed = |span| listing.renamed(span, |local| fast.operand(local));
        let name = match statement.value.filter(|_| fast.is_copy) {
            Some(value) if fast.replaced.contains_key(&value) => return None,
            Some(value) => fast.operand(Local::Value(value)).map(|name| name + " = ").unwrap_or_default(),
            None => listing.text(&(statement.span.start..statement.core.start)).into(),
        };
        let mut is_jump = false;
        let core = match (&function[block].terminator, statement.entries.first()) {
            (_, Some(first)) => {
                let entries = statement.entries.iter().filter_map(|it| {
                    Some(format!("[ {}, {} ]", renamed(&it.value), self.source(it.from, entry)?))
                });
                listing.text(&(statement.core.start..first.span.start)).to_string()
                    + &entries.collect::<Vec<_>>().join(", ")
            }
            (Terminator::Branch { edges, .. }, _) if statement.span.start == function[block].origin => {
                let [yes, no] = [0, 1].map(|index| fast.block(edges[index].target));
                let branch = |test: &str| format!("br i1 {test}, label {yes}, label {no}");
                match edges.iter().position(|edge| fast.is_dead(block, edge.target)) {
                    // The phis of the target keep their entries.
                    Some(dead) if !fast.is_copy && !edges[dead].arguments.is_empty() => {
                        branch(&(dead == 1).to_string())
                    }
                    Some(dead) => {
                        is_jump = true;
                        format!("br label {}", if dead == 0 { &no } else { &yes })
                    }
                    None => {
                        fast.tests.get(&block).map_or_else(|| renamed(&statement.core), |test| branch(test))
                    }
                }
            }
            _ => renamed(&statement.core),
        };
        Some(name + &core + &self.attachments(statement, is_jump))
    }

    fn attachments(&mut self, statement: &Statement<'_>, is_jump: bool) -> String {
        let (listing, mut text) = (self.fast.listing, String::new());
        let mut added = |name| {
            statement.value.and_then(|value| self.scopes.remove(&(value, name))).map(|scopes| (name, scopes))
        };
        let added: Vec<_> = ["!alias.scope", "!noalias"].into_iter().filter_map(&mut added).collect();
        for (name, node) in &statement.attachments {
            let node = match *name {
                "!prof" | "!unpredictable" | "!make.implicit" if is_jump => continue,
                _ if added.iter().any(|it| it.0 == *name) => continue,
                "!llvm.loop" if self.fast.is_copy => self.loop_node(node),
                _ => listing.text(node).into(),
            };
            text += &format!(", {name} {node}");
        }
        for (name, scopes) in added {
            let earlier = statement
                .attachments
                .iter()
                .filter(|it| it.0 == name)
                .filter_map(|it| listing.operands(&it.1));
            let all: Vec<&str> = earlier.flatten().chain(scopes.iter().map(String::as_str)).collect();
            text += &format!(", {name} !{{{}}}", all.join(", "));
        }
        text
    }

    /// A node names one loop, so a copy gets its own, with the same properties. All its latches share that.
    fn loop_node(&mut self, node: &std::ops::Range<u32>) -> String {
        let listing = self.fast.listing;
        let Some(operands) = listing.operands(node).filter(|it| !it.is_empty()) else {
            return listing.text(node).into();
        };
        self.loop_nodes
            .entry(listing.text(node).into())
            .or_insert_with(|| self.edits.distinct_node(&operands[1..]))
            .clone()
    }

    /// Adds the copy's exits to the phis that they lead to, and merges what later code uses of the two loops.
    fn join_exits(&mut self) {
        let (listing, function) = (self.fast.listing, &self.fast.listing.function);
        for &block in function.layout.iter().filter(|&&block| !self.fast.contains(block)) {
            let entries = listing.statements(block).iter().flat_map(|it| &it.entries);
            for entry in
                entries.filter(|it| self.fast.contains(it.from) && !self.fast.is_dead(it.from, block))
            {
                let value = listing.renamed(&entry.value, |local| self.fast.operand(local));
                self.edits.insert(entry.span.end, format!(", [ {value}, {} ]", self.fast.block(entry.from)));
            }
        }
        for (mention, value) in self.fast.escaping().collect::<Vec<_>>() {
            let merged = self.merged(value, mention.user);
            self.edits.replace(mention.span.clone(), merged);
        }
        while let Some((value, block)) = self.unwritten.pop() {
            let (local, mut entries) = (Local::Value(value), Vec::new());
            for from in self.incoming[&block].clone() {
                let own = match from {
                    _ if !function.cfg().is_reachable(from) => "undef".into(),
                    _ if !self.fast.contains(from) => self.merged(value, from),
                    _ => self.fast.original(local),
                };
                entries.push(format!("[ {own}, {} ]", self.fast.original(Local::Block(from))));
                if let Some(copy) = self
                    .fast
                    .operand(local)
                    .filter(|_| self.fast.contains(from) && !self.fast.is_dead(from, block))
                {
                    entries.push(format!("[ {copy}, {} ]", self.fast.block(from)));
                }
            }
            let (name, ty) = (&self.merges[&(value, block)], listing.type_of(value).unwrap_or_default());
            self.edits.insert(
                listing.statements(block)[0].span.start,
                format!("{name} = phi {ty} {}\n  ", entries.join(", ")),
            );
        }
    }

    /// The name that a value of the loop has in a block after it.
    ///
    /// If the block's dominator is outside the loop too, it is the same there: a way from the one to the other through the
    /// loop would be a way round that dominator. So a phi is needed only where the dominator is inside.
    fn merged(&mut self, value: Value, mut block: Block) -> String {
        let cfg = self.fast.listing.function.cfg();
        while let Some(above) = cfg.dominator(block).filter(|&above| !self.fast.contains(above)) {
            block = above;
        }
        let name = self.merges.entry((value, block)).or_insert_with(|| {
            self.unwritten.push((value, block));
            self.fast.own(&format!("v{}.b{}", value.index(), block.index()))
        });
        name.clone()
    }
}

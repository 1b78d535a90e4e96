//! A function's text in a form that can be copied and edited: blocks of lines, which name variables and labels.
//!
//! A variable may be defined in several blocks, once in each version of its loop. Whoever edits the body pays no heed to
//! that: `ssa.rs` works out afterwards which definition each use means.

use super::PREFIX;
use crate::ir::{Block, Function, Value};
use crate::llvm::{Listing, Local, Statement};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::{Index, IndexMut, Range};

/// A value of the function, or a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    Given(Value),
    New(usize),
}

/// A block of the body. The function's own keep their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Label(pub usize);

impl From<Block> for Label {
    fn from(block: Block) -> Label {
        Label(block.index())
    }
}

#[derive(Clone, Debug)]
pub(super) enum Piece<'m> {
    Text(Cow<'m, str>),
    Use(Variable),
    Target(Label),
}

pub(super) type Code<'m> = Vec<Piece<'m>>;

#[derive(Clone, Debug)]
pub(super) enum Kind<'m> {
    /// The text before its entries, such as `phi i32 `, and one entry for each edge.
    Phi(Cow<'m, str>, Vec<(Code<'m>, Label)>),
    Plain(Code<'m>),
    /// It is not written: from here on its variable is this operand.
    Alias(Code<'m>),
}

#[derive(Clone, Debug)]
pub(super) struct Line<'m> {
    /// The name of its result.
    pub name: Option<String>,
    pub defines: Option<Variable>,
    pub kind: Kind<'m>,
    /// The instruction that it is, or is a copy of.
    pub origin: Option<Value>,
    /// The name of each attachment in the text, and where its node is written.
    pub attachments: Vec<(&'m str, Range<u32>)>,
    /// The node that takes the place of its `!llvm.loop`.
    pub loop_node: Option<String>,
    /// The alias scopes to add, each with the name of its attachment.
    pub scopes: Vec<(&'static str, String)>,
    /// Where it stands in the text, unless it is new.
    pub written: Option<Range<u32>>,
    pub is_changed: bool,
}

#[derive(Default)]
pub(super) struct BlockText<'m> {
    pub name: String,
    /// The phis come first, and the terminator last.
    pub lines: Vec<Line<'m>>,
    /// One for each edge.
    pub predecessors: Vec<Label>,
    pub is_written: bool,
}

pub(super) struct Body<'m> {
    blocks: Vec<BlockText<'m>>,
    /// What each name means in the text of a new line.
    names: FxHashMap<String, Piece<'m>>,
}

impl<'m> Line<'m> {
    pub(super) fn new(defines: Option<(Variable, String)>, kind: Kind<'m>) -> Line<'m> {
        let (defines, name) = defines.unzip();
        Line {
            name,
            defines,
            kind,
            origin: None,
            attachments: Vec::new(),
            loop_node: None,
            scopes: Vec::new(),
            written: None,
            is_changed: true,
        }
    }

    /// Those that a terminator may lead to, one for each edge.
    pub(super) fn targets(&self) -> Vec<Label> {
        let Kind::Plain(code) = &self.kind else { return Vec::new() };
        let targets = code.iter().filter_map(|piece| match piece {
            Piece::Target(label) => Some(*label),
            _ => None,
        });
        targets.collect()
    }

    pub(super) fn for_each_piece(&mut self, mut visitor: impl FnMut(&mut Piece<'m>)) {
        match &mut self.kind {
            Kind::Phi(_, entries) => entries.iter_mut().flat_map(|entry| &mut entry.0).for_each(visitor),
            Kind::Plain(code) | Kind::Alias(code) => code.iter_mut().for_each(&mut visitor),
        }
    }
}

impl<'m> BlockText<'m> {
    /// Where the first line after its phis is.
    pub(super) fn start(&self) -> usize {
        self.lines.iter().rposition(|line| matches!(line.kind, Kind::Phi(..))).map_or(0, |last| last + 1)
    }

    pub(super) fn successors(&self) -> Vec<Label> {
        self.lines.last().map_or(Vec::new(), Line::targets)
    }
}

impl<'m> Body<'m> {
    /// A block of the function that the text lacks stays empty until [`Body::split_entry`] fills it.
    pub(super) fn new(function: &Function, listing: &Listing<'m>) -> Body<'m> {
        let mut body = Body { blocks: Vec::new(), names: FxHashMap::default() };
        body.blocks.resize_with(function.block_count(), BlockText::default);
        for &block in &function.layout {
            let Some(name) = listing.name(Local::Block(block)) else { continue };
            let lines = listing.statements(block).iter().map(|statement| written_line(listing, statement));
            let text = &mut body[block.into()];
            text.name = name;
            text.lines = lines.collect();
            text.is_written = true;
            body.connect(block.into());
        }
        body
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = Label> + use<> {
        (0..self.blocks.len()).map(Label)
    }

    pub(super) fn add_block(&mut self, name: String) -> Label {
        self.blocks.push(BlockText { name, ..BlockText::default() });
        Label(self.blocks.len() - 1)
    }

    /// Makes a block, whose terminator is in place, a predecessor of its targets.
    pub(super) fn connect(&mut self, from: Label) {
        for target in self[from].successors() {
            self[target].predecessors.push(from);
        }
    }

    /// Ends a new block.
    pub(super) fn terminate(&mut self, block: Label, text: &str) {
        let line = self.line(text);
        self[block].lines.push(line);
        self.connect(block);
    }

    /// The name to use for a variable in the text of a new line.
    pub(super) fn mention(&mut self, value: Value) -> String {
        let name = format!("%{PREFIX}v{}", value.index());
        self.names.entry(name.clone()).or_insert(Piece::Use(Variable::Given(value)));
        name
    }

    /// The same for a label.
    pub(super) fn target(&mut self, label: Label) -> String {
        let name = format!("%{PREFIX}b{}", label.0);
        self.names.entry(name.clone()).or_insert(Piece::Target(label));
        name
    }

    /// The new variable of this name.
    pub(super) fn variable(&mut self, name: &str) -> Variable {
        if let Some(&Piece::Use(known)) = self.names.get(name) {
            return known;
        }
        let variable = Variable::New(self.names.len());
        self.names.insert(name.into(), Piece::Use(variable));
        variable
    }

    /// Splits new text at the names that the methods above have given out.
    pub(super) fn code(&self, text: &str) -> Code<'m> {
        let mut code = Code::new();
        let mut plain_from = 0;
        let mut is_quoted = false;
        for (at, character) in text.char_indices() {
            is_quoted ^= character == '"';
            if is_quoted || character != '%' {
                continue;
            }
            let is_past_name = |it: char| !it.is_ascii_alphanumeric() && !"-$._".contains(it);
            let end = text[at + 1..].find(is_past_name).map_or(text.len(), |length| at + 1 + length);
            if let Some(piece) = self.names.get(&text[at..end]) {
                code.push(Piece::Text(text[plain_from..at].to_string().into()));
                code.push(piece.clone());
                plain_from = end;
            }
        }
        code.push(Piece::Text(text[plain_from..].to_string().into()));
        code
    }

    /// A new instruction other than a phi.
    pub(super) fn line(&mut self, text: &str) -> Line<'m> {
        match text.split_once(" = ").filter(|_| text.starts_with('%')) {
            Some((name, rest)) => {
                let code = self.code(rest);
                Line::new(Some((self.variable(name), name.into())), Kind::Plain(code))
            }
            None => Line::new(None, Kind::Plain(self.code(text))),
        }
    }

    /// Leads the edges that enter a loop through the empty block `before`, which is left without a terminator.
    ///
    /// If there are several, it gets a phi for each of the header's. `merged` names that, given the header's own.
    pub(super) fn split_entry(
        &mut self,
        header: Label,
        before: Label,
        is_inside: impl Fn(Label) -> bool,
        mut merged: impl FnMut(&mut Body<'m>, &Line<'m>) -> (Variable, String),
    ) {
        let entries: Vec<Label> =
            self[header].predecessors.extract_if(.., |from| !is_inside(*from)).collect();
        for &from in &entries {
            let Some(terminator) = self[from].lines.last_mut() else { continue };
            terminator.is_changed = true;
            terminator.for_each_piece(|piece| {
                if matches!(piece, Piece::Target(target) if *target == header) {
                    *piece = Piece::Target(before);
                }
            });
        }
        let mut lines = std::mem::take(&mut self[header].lines);
        for line in &mut lines {
            let Kind::Phi(head, own) = &mut line.kind else { continue };
            let mut outside: Vec<_> = own.extract_if(.., |entry| !is_inside(entry.1)).collect();
            let start = if entries.len() == 1 {
                outside.remove(0).0
            } else {
                let kind = Kind::Phi(head.clone(), outside);
                let (variable, name) = merged(self, line);
                self[before].lines.push(Line::new(Some((variable, name)), kind));
                vec![Piece::Use(variable)]
            };
            if let Kind::Phi(_, own) = &mut line.kind {
                own.insert(0, (start, before));
            }
            line.is_changed = true;
        }
        self[header].lines = lines;
        self[before].predecessors = entries;
    }

    /// Leads a block's edges to `new` in place of `old`. The phis stay as they are.
    pub(super) fn redirect(&mut self, from: Label, old: Label, new: Label) {
        let Some(mut terminator) = self.take_terminator(from) else { return };
        terminator.for_each_piece(|piece| {
            if matches!(piece, Piece::Target(target) if *target == old) {
                *piece = Piece::Target(new);
            }
        });
        self[from].lines.push(terminator);
        self.connect(from);
    }

    pub(super) fn take_terminator(&mut self, from: Label) -> Option<Line<'m>> {
        for target in self[from].successors() {
            self[target].predecessors.retain(|&it| it != from);
        }
        let mut terminator = self[from].lines.pop()?;
        terminator.is_changed = true;
        Some(terminator)
    }

    /// A loop's properties go on the branch that has its backedge.
    pub(super) fn move_loop_node(&mut self, from: Label, to: Label) {
        let Some(old) = self[from].lines.last_mut() else { return };
        let attachments: Vec<_> = old.attachments.extract_if(.., |it| it.0 == "!llvm.loop").collect();
        let loop_node = old.loop_node.take();
        let Some(new) = self[to].lines.last_mut() else { return };
        new.attachments.extend(attachments);
        new.loop_node = loop_node;
    }

    /// Makes a block's phis take from `new` what they took from `old`.
    pub(super) fn move_entries(&mut self, block: Label, old: Label, new: Label) {
        for line in &mut self[block].lines {
            let Kind::Phi(_, entries) = &mut line.kind else { continue };
            for entry in entries.iter_mut().filter(|entry| entry.1 == old) {
                entry.1 = new;
                line.is_changed = true;
            }
        }
    }

    /// Turns a two-way branch into a jump along its other edge.
    pub(super) fn remove_edge(&mut self, from: Label, index: usize) {
        let [yes, no] = self[from].successors()[..] else { return };
        let (dead, live) = if index == 0 { (yes, no) } else { (no, yes) };
        // A phi needs an entry, so its last edge stays, and is never taken.
        if self[dead].predecessors.len() == 1 && self[dead].start() > 0 {
            return self.set_condition(from, if index == 0 { "false" } else { "true" });
        }
        if let Some(at) = self[dead].predecessors.iter().rposition(|&it| it == from) {
            self[dead].predecessors.swap_remove(at);
        }
        for line in &mut self[dead].lines {
            let Kind::Phi(_, entries) = &mut line.kind else { continue };
            entries.retain(|entry| entry.1 != from);
            line.is_changed = true;
        }
        let jump = format!("br label {}", self.target(live));
        self.replace_terminator(from, &jump);
        if let Some(line) = self[from].lines.last_mut() {
            line.attachments.retain(|it| !matches!(it.0, "!prof" | "!unpredictable" | "!make.implicit"));
        }
    }

    /// Gives a two-way branch another condition.
    pub(super) fn set_condition(&mut self, from: Label, condition: &str) {
        let [yes, no] = self[from].successors()[..] else { return };
        let branch = format!("br i1 {condition}, label {}, label {}", self.target(yes), self.target(no));
        self.replace_terminator(from, &branch);
    }

    fn replace_terminator(&mut self, block: Label, text: &str) {
        let code = self.code(text);
        if let Some(line) = self[block].lines.last_mut() {
            line.kind = Kind::Plain(code);
            line.is_changed = true;
        }
    }

    /// Makes the value stand for an operand in this block and behind it. `lines` work that out, where the value was defined.
    pub(super) fn replace(&mut self, block: Label, value: Value, mut lines: Vec<Line<'m>>, operand: &str) {
        let variable = Variable::Given(value);
        let alias = Kind::Alias(self.code(operand));
        lines.push(Line { defines: Some(variable), ..Line::new(None, alias) });
        let text = &mut self[block];
        let Some(at) = text.lines.iter().position(|line| line.defines == Some(variable)) else { return };
        // A line of the text stays, unused, since the values without names are numbered.
        if text.lines[at].written.is_some() {
            text.lines[at].defines = None;
        } else {
            text.lines.remove(at);
        }
        let at = at.max(text.start());
        text.lines.splice(at..at, lines);
    }
}

fn written_line<'m>(listing: &Listing<'m>, statement: &Statement<'m>) -> Line<'m> {
    let code = |span: &Range<u32>| {
        let mut code = Code::new();
        let mut at = span.start;
        for mention in listing.mentions(span) {
            code.push(Piece::Text(listing.text(&(at..mention.span.start)).into()));
            code.push(match mention.local {
                Local::Value(value) => Piece::Use(Variable::Given(value)),
                Local::Block(block) => Piece::Target(block.into()),
            });
            at = mention.span.end;
        }
        code.push(Piece::Text(listing.text(&(at..span.end)).into()));
        code
    };
    let kind = match statement.entries.first() {
        Some(first) => {
            let entries = statement.entries.iter().map(|entry| (code(&entry.value), entry.from.into()));
            Kind::Phi(listing.text(&(statement.core.start..first.span.start)).into(), entries.collect())
        }
        None => Kind::Plain(code(&statement.core)),
    };
    let defines =
        statement.value.and_then(|value| Some((Variable::Given(value), listing.name(Local::Value(value))?)));
    Line {
        origin: statement.value,
        attachments: statement.attachments.clone(),
        written: Some(statement.span.clone()),
        is_changed: false,
        ..Line::new(defines, kind)
    }
}

impl<'m> Index<Label> for Body<'m> {
    type Output = BlockText<'m>;

    fn index(&self, label: Label) -> &BlockText<'m> {
        &self.blocks[label.0]
    }
}

impl<'m> IndexMut<Label> for Body<'m> {
    fn index_mut(&mut self, label: Label) -> &mut BlockText<'m> {
        &mut self.blocks[label.0]
    }
}

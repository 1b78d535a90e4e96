//! A function together with its text: where each instruction is written, and where each name is used.

use super::Module;
use super::body::{Local, Record};
use super::fault::Parsed;
use super::name::canonical;
use super::scan::Span;
use super::token::{Cursor, Kind, Tokens};
use crate::ir::{Block, Function, Op, Value};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// An instruction or a debug record.
pub(crate) struct Statement<'m> {
    pub span: Span,
    /// Without the name of its result, and without its attachments.
    pub core: Span,
    pub opcode: &'m str,
    pub value: Option<Value>,
    /// The type that it names first: that of a load's or a phi's result.
    pub ty: &'m str,
    /// Those of a phi.
    pub entries: Vec<PhiEntry>,
    /// The name of each, such as `!dbg`, and its node.
    pub attachments: Vec<(&'m str, Span)>,
}

pub(crate) struct PhiEntry {
    pub span: Span,
    pub value: Span,
    pub from: Block,
}

/// One use of a name.
pub(crate) struct Mention {
    pub span: Span,
    pub local: Local,
    /// The block at which a value is needed. For a phi, that is the one that it comes from.
    pub user: Block,
}

pub(crate) struct Listing<'m> {
    pub function: Function,
    /// What it has that may not be copied or renamed.
    pub refusal: Option<&'static str>,
    /// Where its closing brace is.
    pub end: u32,
    module: &'m Module<'m>,
    statements: FxHashMap<Block, Vec<Statement<'m>>>,
    mentions: Vec<Mention>,
    locals: FxHashMap<Cow<'m, str>, Local>,
    names: FxHashMap<Local, Cow<'m, str>>,
    /// As they are written at a use.
    types: FxHashMap<Value, &'m str>,
}

impl<'m> Listing<'m> {
    pub(super) fn new(
        module: &'m Module<'m>,
        function: Function,
        record: Record<'m>,
        body: Cursor<'_, 'm>,
    ) -> Parsed<Listing<'m>> {
        let Record { statements: spans, locals, is_pinned } = record;
        let values: FxHashMap<u32, Value> = function
            .definitions()
            .filter(|&it| function[it].block.is_some())
            .map(|it| (function[it].origin, it))
            .collect();
        let refusal = body.places().find_map(|at| match at.text() {
            _ if is_pinned => Some("a call that is convergent or `noduplicate`"),
            "indirectbr" | "callbr" => Some("the address of a block"),
            "token" | "catchswitch" | "catchpad" | "cleanuppad" => Some("a token"),
            "uselistorder" => Some("an order of uses"),
            _ => None,
        });
        let is_ambiguous = locals.keys().any(|name| module.types.contains_key(name));
        let mut listing = Listing {
            function,
            refusal: refusal.or(is_ambiguous.then_some("a value that is named like a type")),
            end: body.places().last().map_or(body, Cursor::skipped).offset(),
            module,
            statements: FxHashMap::default(),
            mentions: Vec::new(),
            names: locals.iter().map(|(name, &local)| (local, name.clone())).collect(),
            locals,
            types: FxHashMap::default(),
        };
        for (block, span) in spans {
            let statement = listing.statement(
                block,
                Tokens::new(module.source, span.clone())?.cursor(),
                values.get(&span.start).copied(),
            );
            listing.statements.entry(block).or_default().push(statement);
        }
        Ok(listing)
    }

    fn local(&self, at: Cursor<'_, 'm>) -> Option<Local> {
        self.locals.get(&canonical(at.text().strip_prefix('%')?)).copied()
    }

    fn statement(&mut self, block: Block, whole: Cursor<'_, 'm>, value: Option<Value>) -> Statement<'m> {
        let start = if whole.peek() == Kind::Local { whole.skipped().skipped() } else { whole };
        let is_attachment =
            |at: &Cursor<'_, 'm>| at.peek() == Kind::Comma && at.skipped().peek() == Kind::Metadata;
        let rest = start.places().find(is_attachment);
        let attachments = rest.into_iter().flat_map(|rest| rest.skipped().items());
        let mut statement = Statement {
            span: whole.span(),
            core: rest.map_or(start.span(), |rest| start.span_until(&rest)),
            opcode: start.text(),
            value,
            ty: "",
            entries: Vec::new(),
            attachments: attachments.map(|item| (item.text(), item.skipped().span())).collect(),
        };
        // Each type holds for the values after it, up to the next. Groups nest as deep as the text likes.
        let mut groups = vec![(start, "", block)];
        while let Some((mut at, mut ty, user)) = groups.pop() {
            while at.peek() != Kind::End {
                let (here, mut after) = (at, at);
                at.skip();
                if let Some(local) = self.local(here) {
                    self.mentions.push(Mention { span: here.span_until(&at), local, user });
                    if let (Local::Value(value), false) = (local, at.peek() == Kind::Paren) {
                        self.types.entry(value).or_insert(ty);
                    }
                } else if statement.opcode == "phi" && here.peek() == Kind::Bracket && !ty.is_empty() {
                    let mut items = after.eat_group(Kind::Bracket).into_iter().flat_map(Cursor::items);
                    if let (Some(value), Some(Local::Block(from))) =
                        (items.next(), items.next().and_then(|it| self.local(it)))
                    {
                        statement.entries.push(PhiEntry {
                            span: here.span_until(&at),
                            value: value.span(),
                            from,
                        });
                        groups.push((at, ty, user));
                        groups.extend(here.clone().eat_group(Kind::Bracket).map(|inside| (inside, ty, from)));
                        break;
                    }
                } else if is_type_start(here.peek())
                    && self.module.ty(&mut after).is_ok()
                    && !self.names_local(here)
                {
                    (ty, at) = (here.text_until(&after), after);
                    statement.ty = if statement.ty.is_empty() { ty } else { statement.ty };
                } else if let Some(inside) =
                    is_group(here.peek()).then(|| here.clone().eat_group(here.peek())).flatten()
                {
                    groups.extend([(at, ty, user), (inside, ty, user)]);
                    break;
                }
            }
        }
        statement
    }

    /// Whether a group has a value or a block in it, as a list of operands does and no type.
    fn names_local(&self, mut at: Cursor<'_, 'm>) -> bool {
        is_group(at.peek())
            && at
                .eat_group(at.peek())
                .is_some_and(|inside| inside.places().any(|it| self.local(it).is_some()))
    }

    pub(crate) fn text(&self, span: &Span) -> &'m str {
        &self.module.source[span.start as usize..span.end as usize]
    }

    /// They end in its terminator.
    pub(crate) fn statements(&self, block: Block) -> &[Statement<'m>] {
        &self.statements[&block]
    }

    /// Those in a stretch of the text, in order.
    pub(crate) fn mentions(&self, span: &Span) -> &[Mention] {
        let [first, end] =
            [span.start, span.end].map(|at| self.mentions.partition_point(|it| it.span.start < at));
        &self.mentions[first..end]
    }

    /// A stretch of the text, with the names for which `rename` has another.
    pub(crate) fn renamed(&self, span: &Span, mut rename: impl FnMut(Local) -> Option<String>) -> String {
        let (mut text, mut at) = (String::new(), span.start);
        for (mention, name) in self.mentions(span).iter().filter_map(|it| Some((it, rename(it.local)?))) {
            text.extend([self.text(&(at..mention.span.start)), &name]);
            at = mention.span.end;
        }
        text + self.text(&(at..span.end))
    }

    /// How the text names it, with the sigil. A constant and an instruction without a result have no name.
    pub(crate) fn name(&self, local: Local) -> Option<String> {
        match local {
            Local::Value(value) if matches!(self.function[value].op, Op::Global(_)) => {
                Some(self.function.value_name(value).to_string()).filter(|name| name.starts_with('@'))
            }
            _ => self.names.get(&local).map(|name| format!("%{name}")),
        }
    }

    pub(crate) fn pointer_width(&self) -> Option<crate::num::Width> {
        self.module.layout.pointer_type(0).width()
    }

    pub(crate) fn has_name_with(&self, prefix: &str) -> bool {
        self.locals.keys().any(|name| name.starts_with(prefix))
    }

    /// That of a value which is used, or of a global where pointers have no types.
    pub(crate) fn type_of(&self, value: Value) -> Option<&'m str> {
        let is_opaque =
            || self.types.values().all(|ty| !ty.ends_with('*')) && self.types.values().any(|&ty| ty == "ptr");
        let of_global = || (matches!(self.function[value].op, Op::Global(_)) && is_opaque()).then_some("ptr");
        self.types.get(&value).copied().filter(|ty| !ty.is_empty()).or_else(of_global)
    }

    /// The operands of the metadata node that is written or named here.
    pub(crate) fn operands(&self, node: &Span) -> Option<Vec<&'m str>> {
        let tokens = Tokens::new(self.module.source, node.clone()).ok()?;
        self.module
            .with_node(tokens.cursor(), |list| Ok(list.items().map(|it| self.text(&it.span())).collect()))
            .ok()
    }
}

fn is_group(kind: Kind) -> bool {
    matches!(kind, Kind::Paren | Kind::Bracket | Kind::Brace | Kind::Angle)
}

fn is_type_start(kind: Kind) -> bool {
    matches!(kind, Kind::TypeWord | Kind::IntType | Kind::Local | Kind::Bracket | Kind::Brace | Kind::Angle)
}

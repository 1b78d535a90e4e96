//! A function together with its text: where each instruction is written, and where each name is used.

use super::Module;
use super::body::{Local, Record};
use super::fault::Parsed;
use super::name::canonical;
use super::scan::Span;
use super::token::{Cursor, Kind, Tokens};
use crate::ir::{Block, Function, Op, Type, Value};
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
}

pub(crate) struct Listing<'m> {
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
    /// Those of the loads and the phis, by where they are written.
    results: FxHashMap<u32, &'m str>,
    untyped: Vec<Value>,
    has_opaque_pointers: bool,
}

impl<'m> Listing<'m> {
    pub(super) fn new(
        module: &'m Module<'m>,
        function: &Function,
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
            refusal: refusal.or(is_ambiguous.then_some("a value that is named like a type")),
            end: body.places().last().map_or(body, Cursor::skipped).offset(),
            module,
            statements: FxHashMap::default(),
            mentions: Vec::new(),
            names: locals.iter().map(|(name, &local)| (local, name.clone())).collect(),
            locals,
            types: FxHashMap::default(),
            results: FxHashMap::default(),
            untyped: Vec::new(),
            has_opaque_pointers: false,
        };
        for (block, span) in spans {
            let statement = listing.statement(
                Tokens::new(module.source, span.clone())?.cursor(),
                values.get(&span.start).copied(),
            );
            if matches!(statement.opcode, "load" | "phi") {
                listing.results.insert(span.start, statement.ty);
            }
            listing.statements.entry(block).or_default().push(statement);
        }
        let types = || listing.types.values();
        listing.has_opaque_pointers = types().all(|ty| !ty.ends_with('*')) && types().any(|&ty| ty == "ptr");
        let used = listing.types.keys().copied();
        listing.untyped = used.filter(|&value| listing.type_of(function, value).is_none()).collect();
        Ok(listing)
    }

    fn local(&self, at: Cursor<'_, 'm>) -> Option<Local> {
        self.locals.get(&canonical(at.text().strip_prefix('%')?)).copied()
    }

    fn statement(&mut self, whole: Cursor<'_, 'm>, value: Option<Value>) -> Statement<'m> {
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
        let mut groups = vec![(start, "")];
        while let Some((mut at, mut ty)) = groups.pop() {
            while at.peek() != Kind::End {
                let (here, mut after) = (at, at);
                at.skip();
                if let Some(local) = self.local(here) {
                    self.mentions.push(Mention { span: here.span_until(&at), local });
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
                        groups.push((at, ty));
                        groups.extend(here.clone().eat_group(Kind::Bracket).map(|inside| (inside, ty)));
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
                    groups.extend([(at, ty), (inside, ty)]);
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

    /// They end in its terminator. A block that is not in the text has none.
    pub(crate) fn statements(&self, block: Block) -> &[Statement<'m>] {
        self.statements.get(&block).map_or(&[], Vec::as_slice)
    }

    /// Those in a stretch of the text, in order.
    pub(crate) fn mentions(&self, span: &Span) -> &[Mention] {
        let [first, end] =
            [span.start, span.end].map(|at| self.mentions.partition_point(|it| it.span.start < at));
        &self.mentions[first..end]
    }

    /// How the text names it, with the sigil. A constant, a global and an instruction without a result have no such name.
    pub(crate) fn name(&self, local: Local) -> Option<String> {
        self.names.get(&local).map(|name| format!("%{name}"))
    }

    /// Whether a value, a block or a type has such a name.
    pub(crate) fn has_name_with(&self, prefix: &str) -> bool {
        self.locals.keys().chain(self.module.types.keys()).any(|name| name.starts_with(prefix))
    }

    /// That of an integer, a load, a phi, a value which is used, or a global where pointers have no types.
    pub(crate) fn type_of(&self, function: &Function, value: Value) -> Option<Cow<'m, str>> {
        let data = &function[value];
        let written = match (&data.op, data.ty) {
            (_, Type::Int(width)) => return Some(width.to_string().into()),
            (Op::Global(_), _) => self.has_opaque_pointers.then_some("ptr"),
            (Op::Load(..) | Op::Parameter(_), _) => self.results.get(&data.origin).copied(),
            _ => self.types.get(&value).copied(),
        };
        written.filter(|ty| !ty.is_empty()).map(Cow::from)
    }

    /// The values that are used, and whose type is not known.
    pub(crate) fn untyped(&self) -> &[Value] {
        &self.untyped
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

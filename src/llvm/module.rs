//! A module: an index of its text, whose entries are parsed on first use, by any thread.

use super::attributes::{NOT_FOR_SPEED, Stated};
use super::body::Record;
use super::debug::DebugInfo;
use super::fault::{Fault, Parsed};
use super::layout::Layout;
use super::listing::Listing;
use super::scan::{Entity, Scanner, Span};
use super::symbol::{Signature, Symbol};
use super::token::{Cursor, Kind, Tokens};
use super::types::Ty;
use super::{body, decode, foreign, forward, text, triple};
use crate::expr::unescape;
use crate::ir::Function;
use crate::{Error, Place};
use rustc_hash::FxHashMap;
use std::{borrow::Cow, collections::hash_map::Entry, fmt, sync::OnceLock};

/// A stretch of the source, and what it was parsed to.
pub(super) struct Lazy<T> {
    span: Span,
    parsed: OnceLock<Parsed<T>>,
}

impl<T> Lazy<T> {
    fn new(span: Span) -> Lazy<T> {
        Lazy { span, parsed: OnceLock::new() }
    }

    /// `parse` runs outside the lock, since a type that contains itself comes back here.
    pub(super) fn get<'a>(
        &self,
        source: &'a str,
        parse: impl FnOnce(Cursor<'_, 'a>) -> Parsed<T>,
    ) -> Parsed<&T> {
        let parsed = match self.parsed.get() {
            Some(parsed) => parsed,
            None => match Tokens::new(source, self.span.clone()).and_then(|tokens| parse(tokens.cursor())) {
                // That depends on how deep the use is.
                Err(fault) if fault.is_too_deep() => return Err(fault),
                parsed => self.parsed.get_or_init(|| parsed),
            },
        };
        parsed.as_ref().map_err(Fault::clone)
    }
}

struct Defined {
    name: Box<str>,
    header: Span,
    body: Parsed<Span>,
}

/// The text of one `.ll` file. Its functions can be read in any order, and from several threads.
pub struct Module<'a> {
    pub(super) source: &'a str,
    pub(super) layout: Layout,
    triple: String,
    /// A definition that is not local may be replaced when the program is loaded.
    pub(super) interposes: bool,
    pub(super) types: FxHashMap<Cow<'a, str>, Lazy<Ty>>,
    pub(super) groups: FxHashMap<u32, Lazy<Stated>>,
    /// By number.
    pub(super) metadata: Vec<(u32, Span)>,
    symbols: FxHashMap<Cow<'a, str>, Symbol>,
    defined: Vec<Defined>,
    /// The offset of each newline, so that many errors cost no more than one pass.
    newlines: OnceLock<Vec<u32>>,
}

impl<'a> Module<'a> {
    /// The size of the largest text that is read: 2 GiB, so that offsets fit 32 bits.
    pub const MAX_BYTES: u64 = 1 << 31;

    /// Finds the functions, globals, types and metadata of a text, and reads none of them yet.
    ///
    /// Turn a file's bytes into text with [`decode`], which keeps those that are not UTF-8. Bitcode is then recognised too.
    ///
    /// # Errors
    ///
    /// If the text is over 2 GiB, is not IR, or is malformed outside the bodies of its functions.
    ///
    /// ```
    /// let error = scev::llvm::Module::parse("int main(void) { return 0; }").unwrap_err();
    /// assert!(error.to_string().contains("clang -O1 -g -S -emit-llvm"));
    /// ```
    pub fn parse(text: &'a str) -> Result<Module<'a>, Error> {
        if text.len() as u64 > Self::MAX_BYTES {
            return Err(Error::TooLarge { what: "the size of the text in bytes", limit: Self::MAX_BYTES });
        }
        let mut module = Module {
            source: text,
            layout: Layout::default(),
            triple: String::new(),
            interposes: false,
            types: FxHashMap::default(),
            groups: FxHashMap::default(),
            metadata: Vec::new(),
            symbols: FxHashMap::default(),
            defined: Vec::new(),
            newlines: OnceLock::new(),
        };
        let mut scanner = Scanner::new(text);
        match module.index(&mut scanner) {
            Ok(()) => Ok(module),
            Err(fault) if scanner.started => Err(module.error(fault)),
            Err(fault) => Err(foreign::recognise(text).unwrap_or_else(|| module.error(fault))),
        }
    }

    /// The functions that have a body, in the order of the text.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = Definition<'_>> + Clone {
        self.defined.iter().map(|defined| Definition { module: self, defined })
    }

    pub(crate) fn text(&self) -> &'a str {
        self.source
    }

    /// It is empty if the module states none.
    pub(crate) fn triple(&self) -> &str {
        &self.triple
    }

    /// Whether it has a global or a function with this plain name.
    pub(crate) fn declares(&self, name: &str) -> bool {
        self.symbols.contains_key(name)
    }

    /// A number that is above those of all its metadata.
    pub(crate) fn free_node(&self) -> u64 {
        self.metadata.last().map_or(0, |last| u64::from(last.0) + 1)
    }

    fn index(&mut self, scanner: &mut Scanner<'a>) -> Parsed<()> {
        let (mut layout, mut triple) = (None, String::new());
        while let Some((at, entity)) = scanner.entity()? {
            match entity {
                Entity::Target(span) => {
                    let tokens = Tokens::new(self.source, span)?;
                    let mut cursor = tokens.cursor();
                    let property = cursor.take();
                    cursor.expect(Kind::Equals, "`=`")?;
                    let setting = decode(unescape(cursor.expect(Kind::String, "a string")?));
                    match property {
                        "datalayout" => layout = Some((at, setting)).filter(|it| !it.1.is_empty()),
                        _ => triple = setting,
                    }
                }
                Entity::Type(name, span) => enter(&mut self.types, at, '%', name, Lazy::new(span))?,
                Entity::Variable(name, span) => {
                    enter(&mut self.symbols, at, '@', name, Symbol::Variable(Lazy::new(span)))?;
                }
                Entity::Function { name, header, body } => {
                    let has_body = body.is_some();
                    if let Some(body) = body {
                        self.defined.push(Defined {
                            name: ["@", &name].concat().into(),
                            header: header.clone(),
                            body,
                        });
                    }
                    enter(
                        &mut self.symbols,
                        at,
                        '@',
                        name,
                        Symbol::Function { header: Lazy::new(header), has_body },
                    )?;
                }
                Entity::AttributeGroup(number, span) => _ = self.groups.insert(number, Lazy::new(span)),
                Entity::Metadata(number, span) => {
                    let text = self.source[span.start as usize..span.end as usize].trim_start();
                    self.interposes |=
                        text.strip_prefix('!').is_some_and(|rest| text::after_trivia(rest).starts_with('{'))
                            && text.contains("!\"SemanticInterposition\"");
                    self.metadata.push((number, span));
                }
                Entity::Ignored => {}
            }
        }
        self.metadata.sort_by_key(|entry| entry.0);
        if let Some(pair) = self.metadata.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Fault::new(pair[1].1.start, format!("!{} is defined twice", pair[1].0)));
        }
        self.layout = match layout.or_else(|| Some((0, triple::implied_layout(&triple)?.into()))) {
            Some((at, specification)) => Layout::new(&specification)
                .map_err(|part| Fault::new(at, format!("`{part}` is not valid in a data layout")))?,
            None => Layout::unknown(),
        };
        self.triple = triple;
        Ok(())
    }

    /// The global or function with a canonical name, which is used at the offset `at`.
    pub(super) fn symbol(&self, name: &str, at: u32) -> Parsed<&Symbol> {
        self.symbols.get(name).ok_or_else(|| Fault::new(at, format!("@{name} is never declared")))
    }

    fn error(&self, fault: Fault) -> Error {
        let (at, cause) = fault.into_parts();
        let newlines = self.newlines.get_or_init(|| {
            let ends = text::line_ends(self.source).filter(|&at| !self.source[at..].starts_with("\r\n"));
            ends.map(|offset| offset as u32).collect()
        });
        let lines = newlines.partition_point(|&newline| newline < at);
        let start = newlines[..lines].last().map_or(0, |&newline| newline as usize + 1);
        let column = at as usize - start;
        let rest = &self.source[at as usize..];
        let length = rest.find(|c: char| c.is_whitespace() || c == ',').unwrap_or(rest.len());
        cause.at(Place::new(0, &self.source[start..], column..column + length).after(lines, start))
    }
}

fn enter<'a, T>(
    table: &mut FxHashMap<Cow<'a, str>, T>,
    at: u32,
    sigil: char,
    name: Cow<'a, str>,
    entry: T,
) -> Parsed<()> {
    match table.entry(name) {
        Entry::Occupied(taken) => Err(Fault::new(at, format!("{sigil}{} is defined twice", taken.key()))),
        Entry::Vacant(free) => {
            free.insert(entry);
            Ok(())
        }
    }
}

impl fmt::Debug for Module<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.functions()).finish()
    }
}

/// A function of a [`Module`] that has a body, not yet read.
#[derive(Clone, Copy)]
pub struct Definition<'m> {
    module: &'m Module<'m>,
    defined: &'m Defined,
}

impl<'m> Definition<'m> {
    /// Its name as `opt` prints it, such as `@foo` or `@"a b"`.
    pub fn name(&self) -> &'m str {
        &self.defined.name
    }

    /// The module that it is in.
    pub fn module(&self) -> &'m Module<'m> {
        self.module
    }

    /// False only if it has no cycle. It is far cheaper than [`Definition::read`], and checks nothing.
    pub fn may_have_loop(&self) -> bool {
        let text = |body: &Span| &self.module.source[body.start as usize..body.end as usize];
        !self.defined.body.as_ref().is_ok_and(|body| forward::only_branches_forward(text(body)))
    }

    /// Reads and checks the body. Nothing of it is kept in the module.
    ///
    /// # Errors
    ///
    /// With a line and column, if it is malformed, cut short, past a limit, or not valid SSA.
    ///
    /// ```
    /// let module = scev::llvm::Module::parse("define i8 @f() {\n  ret i8 %x\n}")?;
    /// let error = module.functions().next().unwrap().read().unwrap_err();
    /// assert_eq!(error.to_string(), "2:10: %x is never defined");
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn read(&self) -> Result<Function, Error> {
        self.parse(None).map(|(function, _)| function).map_err(|fault| self.module.error(fault))
    }

    /// What the debug info says of its values and blocks. This reads the body again.
    ///
    /// `None` if the function has no debug info, or cannot be read.
    pub fn debug_info(&self) -> Option<DebugInfo<'m>> {
        let header =
            &self.module.source[self.defined.header.start as usize..self.defined.header.end as usize];
        let (function, tokens) = header.contains("!dbg").then(|| self.parse(None).ok())??;
        Some(DebugInfo::new(self.module, &function, tokens.cursor()))
    }

    /// Whether it is neither cold, nor to be kept small or as it is.
    pub(crate) fn is_for_speed(&self) -> bool {
        self.signature().is_ok_and(|signature| !signature.of_function.has(NOT_FOR_SPEED))
    }

    /// The function, and how it is written.
    pub(crate) fn listing(&self) -> Result<(Function, Listing<'m>), Error> {
        let mut record = Record::default();
        let listed = self.parse(Some(&mut record)).and_then(|(function, tokens)| {
            let listing = Listing::new(self.module, &function, record, tokens.cursor())?;
            Ok((function, listing))
        });
        listed.map_err(|fault| self.module.error(fault))
    }

    /// Where its body is in the module's text.
    pub(crate) fn body_span(&self) -> Span {
        self.defined.body.clone().unwrap_or_default()
    }

    fn signature(&self) -> Parsed<Signature> {
        self.module.header(Tokens::new(self.module.source, self.defined.header.clone())?.cursor())
    }

    fn parse(&self, record: Option<&mut Record<'m>>) -> Parsed<(Function, Tokens<'m>)> {
        let Definition { module, defined } = *self;
        let (body, signature) = (defined.body.clone()?, self.signature()?);
        let tokens = Tokens::new(module.source, body)?;
        Ok((body::read(module, &defined.name, &signature, tokens.cursor(), record)?, tokens))
    }
}

impl fmt::Debug for Definition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

//! The one pass over a whole module: where each top-level entity lies. Nothing is parsed yet.

use super::fault::{Fault, Parsed};
use super::name::{canonical, leading};
use std::{borrow::Cow, ops::Range};

pub(super) type Span = Range<u32>;

/// A top-level entity. Names have no sigil, and a span starts after the name or the keyword.
pub(super) enum Entity<'a> {
    Target(Span),
    Type(Cow<'a, str>, Span),
    Variable(Cow<'a, str>, Span),
    /// A declaration has no body. A body is what lies between the braces.
    Function {
        name: Cow<'a, str>,
        header: Span,
        body: Option<Parsed<Span>>,
    },
    AttributeGroup(u32, Span),
    Metadata(u32, Span),
    Ignored,
}

pub(super) const fn set_of(members: &[u8]) -> [bool; 256] {
    let (mut set, mut index) = ([false; 256], 0);
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

static IN_ENTITY: [bool; 256] = set_of(b"\";\n@()[]{}");
/// Only braces nest here, so that a stray parenthesis spoils one function and not the file.
static IN_BODY: [bool; 256] = set_of(b"\";\n{}");

pub(super) struct Scanner<'a> {
    source: &'a str,
    at: usize,
    /// Whether any entity was found.
    pub started: bool,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a str) -> Scanner<'a> {
        Scanner { source, at: source.len() - source.trim_start_matches('\u{feff}').len(), started: false }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// Moves to the next `byte`, or to the end.
    fn move_to(&mut self, byte: u8) {
        self.at += memchr::memchr(byte, self.rest().as_bytes()).unwrap_or(self.rest().len());
    }

    /// Moves to the next `goal` outside brackets, strings and comments, and gives the span passed.
    /// The end of the text counts as a newline. It gives up at the next definition.
    fn seek(&mut self, goal: u8, notable: &[bool; 256]) -> Option<Span> {
        let (start, bytes, mut depth) = (self.at, self.source.as_bytes(), 0usize);
        while let Some(skipped) = bytes[self.at..].iter().position(|&byte| notable[usize::from(byte)]) {
            self.at += skipped;
            match bytes[self.at] {
                byte if byte == goal && depth == 0 => return Some(start as u32..self.at as u32),
                b'\n' if self.rest().starts_with("\ndefine ") => return None,
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                b';' => {
                    self.move_to(b'\n');
                    continue;
                }
                b'"' => {
                    self.at += 1;
                    self.move_to(b'"');
                    self.rest().bytes().next()?;
                }
                _ => {}
            }
            self.at += 1;
        }
        self.at = bytes.len();
        (goal == b'\n' && depth == 0).then_some(start as u32..self.at as u32)
    }

    /// Passes a word, or a name after its sigil.
    fn word(&mut self) -> &'a str {
        let word = leading(self.rest());
        self.at += word.len();
        word
    }

    fn after_sigil(&mut self) -> &'a str {
        self.at += 1;
        self.word()
    }

    /// The rest of the entity that starts at `start`.
    fn line(&mut self, start: u32) -> Parsed<Span> {
        let unclosed =
            || Fault::new(start, "a bracket or string here is never closed; is the file cut short?");
        self.seek(b'\n', &IN_ENTITY).ok_or_else(unclosed)
    }

    /// What follows the `=`.
    fn definition(&mut self, start: u32) -> Parsed<Span> {
        self.at = self.source.len() - self.rest().trim_ascii_start().len();
        let rest = self.rest().strip_prefix('=').ok_or_else(|| Fault::new(self.at as u32, "expected `=`"))?;
        self.at = self.source.len() - rest.trim_ascii_start().len();
        self.line(start)
    }

    fn function(&mut self, start: u32, defined: bool) -> Parsed<Entity<'a>> {
        let missing =
            |what| Fault::new(start, format!("this function has no {what}; is the file cut short?"));
        let first = self.seek(b'@', &IN_ENTITY).ok_or_else(|| missing("name"))?.start;
        let name = canonical(self.after_sigil());
        if !defined {
            return Ok(Entity::Function { name, header: first..self.line(start)?.end, body: None });
        }
        loop {
            let header = first..self.seek(b'{', &IN_ENTITY).ok_or_else(|| missing("body"))?.end;
            self.at += 1;
            let body = self.seek(b'}', &IN_BODY).ok_or_else(|| missing("closing `}`"));
            self.at += usize::from(body.is_ok());
            if !body.as_ref().is_ok_and(|group| self.is_in_header(group)) {
                return Ok(Entity::Function { name, header, body: Some(body) });
            }
        }
    }

    /// Whether the braces just passed belong to a type, a constant or metadata, as after `prologue`.
    /// The header's line goes on after those.
    fn is_in_header(&self, group: &Span) -> bool {
        let rest = self.rest().trim_start_matches([' ', '\t']);
        let ends =
            rest.is_empty() || ["\r", "\n", ";", "define", "declare"].iter().any(|end| rest.starts_with(end));
        !ends && !self.source[group.start as usize..group.end as usize].contains('\n')
    }

    /// The next entity, and its offset.
    pub(super) fn entity(&mut self) -> Parsed<Option<(u32, Entity<'a>)>> {
        loop {
            self.at = self.source.len() - self.rest().trim_ascii_start().len();
            if !self.rest().starts_with(';') {
                break;
            }
            self.move_to(b'\n');
        }
        let start = self.at as u32;
        let entity = match self.rest().bytes().next() {
            None => return Ok(None),
            Some(b'%') => Entity::Type(canonical(self.after_sigil()), self.definition(start)?),
            Some(b'@') => Entity::Variable(canonical(self.after_sigil()), self.definition(start)?),
            Some(sigil @ (b'!' | b'$' | b'^')) => match (self.after_sigil().parse(), self.definition(start)?)
            {
                (Ok(number), span) if sigil == b'!' => Entity::Metadata(number, span),
                _ => Entity::Ignored,
            },
            Some(_) => match self.word() {
                keyword @ ("define" | "declare") => self.function(start, keyword == "define")?,
                "target" => Entity::Target(self.line(start)?),
                "attributes" => {
                    self.move_to(b'#');
                    let number =
                        self.rest().starts_with('#').then(|| self.after_sigil().parse().ok()).flatten();
                    let number = number.ok_or_else(|| Fault::new(start, "expected a group such as `#0`"))?;
                    Entity::AttributeGroup(number, self.definition(start)?)
                }
                "source_filename" | "module" | "uselistorder" | "uselistorder_bb" => {
                    self.line(start).map(|_| Entity::Ignored)?
                }
                _ => {
                    return Err(Fault::new(
                        start,
                        "expected `define`, `declare`, a global, a type or metadata",
                    ));
                }
            },
        };
        self.started = true;
        Ok(Some((start, entity)))
    }
}

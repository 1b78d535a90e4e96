//! The one pass over a whole module: where each top-level entity lies. Nothing is parsed yet.

use super::fault::{Fault, Parsed};
use super::name::{canonical, leading};
use super::text::{LINE_ENDS, UNCLOSED_COMMENT, after_trivia, comment_length};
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

static IN_ENTITY: [bool; 256] = set_of(b"\";/\n\r@()[]{}");
/// Only braces nest here, so that a stray parenthesis spoils one function and not the file.
static IN_BODY: [bool; 256] = set_of(b"\";/\n\r{}");

/// Whether a top-level entity starts here, after any blanks.
fn begins_entity(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '\t']);
    if let Some(name) = text.strip_prefix(['%', '@', '!', '$', '^']) {
        return after_trivia(&name[leading(name).len()..]).starts_with('=');
    }
    match leading(text) {
        // A type is written `target(…)`.
        word @ "target" => !after_trivia(&text[word.len()..]).starts_with('('),
        word => ["define", "declare", "attributes", "source_filename", "module"].contains(&word),
    }
}

pub(super) struct Scanner<'a> {
    source: &'a str,
    at: usize,
    /// Whether any entity was found.
    pub started: bool,
    /// Where a comment begins that takes the rest of the text.
    unclosed_comment: Option<u32>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a str) -> Scanner<'a> {
        Scanner {
            source,
            at: source.len() - source.trim_start_matches('\u{feff}').len(),
            started: false,
            unclosed_comment: None,
        }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn skip_trivia(&mut self) {
        self.at = self.source.len() - after_trivia(self.rest()).len();
    }

    /// Moves to the next `byte`, or to the end.
    fn move_to(&mut self, byte: u8) {
        self.at += memchr::memchr(byte, self.rest().as_bytes()).unwrap_or(self.rest().len());
    }

    /// Moves to the next `goal` outside brackets, strings and comments, and gives the span passed.
    /// A CR and the end of the text count as a newline, and so does a comment that the next entity follows.
    /// It gives up at the next definition.
    fn seek(&mut self, goal: u8, notable: &[bool; 256]) -> Option<Span> {
        let (start, bytes, mut depth) = (self.at, self.source.as_bytes(), 0usize);
        while let Some(skipped) = bytes[self.at..].iter().position(|&byte| notable[usize::from(byte)]) {
            self.at += skipped;
            match if bytes[self.at] == b'\r' { b'\n' } else { bytes[self.at] } {
                byte if byte == goal && depth == 0 => return Some(start as u32..self.at as u32),
                b'\n' if self.rest()[1..].starts_with("define ") => return None,
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                first @ (b';' | b'/') => match comment_length(self.rest()) {
                    Some(length) => {
                        let end = self.at as u32;
                        self.at += length;
                        if (first, goal, depth) == (b'/', b'\n', 0) && begins_entity(self.rest()) {
                            return Some(start as u32..end);
                        }
                        continue;
                    }
                    None if self.rest().starts_with("/*") => {
                        self.unclosed_comment = Some(self.at as u32);
                        self.at = bytes.len();
                        return None;
                    }
                    None => {}
                },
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
        const UNCLOSED: &str = "a bracket or string here is never closed; is the file cut short?";
        self.seek(b'\n', &IN_ENTITY).ok_or_else(|| self.cut_short(start, UNCLOSED))
    }

    /// Why the entity at `start` has no end.
    fn cut_short(&self, start: u32, message: impl Into<String>) -> Fault {
        self.unclosed_comment
            .map_or_else(|| Fault::new(start, message), |at| Fault::new(at, UNCLOSED_COMMENT))
    }

    /// What follows the `=`.
    fn definition(&mut self, start: u32) -> Parsed<Span> {
        self.skip_trivia();
        let rest = self.rest().strip_prefix('=').ok_or_else(|| Fault::new(self.at as u32, "expected `=`"))?;
        self.at = self.source.len() - after_trivia(rest).len();
        self.line(start)
    }

    fn function(&mut self, start: u32, defined: bool) -> Parsed<Entity<'a>> {
        let missing = |scanner: &Self, what| {
            scanner.cut_short(start, format!("this function has no {what}; is the file cut short?"))
        };
        let first = self.seek(b'@', &IN_ENTITY).ok_or_else(|| missing(self, "name"))?.start;
        let name = canonical(self.after_sigil());
        if !defined {
            return Ok(Entity::Function { name, header: first..self.line(start)?.end, body: None });
        }
        loop {
            let header = first..self.seek(b'{', &IN_ENTITY).ok_or_else(|| missing(self, "body"))?.end;
            self.at += 1;
            let body = self.seek(b'}', &IN_BODY).ok_or_else(|| missing(self, "closing `}`"));
            self.at += usize::from(body.is_ok());
            if !body.as_ref().is_ok_and(|group| self.is_in_header(group)) {
                return Ok(Entity::Function { name, header, body: Some(body) });
            }
        }
    }

    /// Whether the braces just passed belong to a type, a constant or metadata, as after `prologue`.
    /// The header's line goes on after those.
    fn is_in_header(&self, group: &Span) -> bool {
        let mut rest = self.rest().trim_start_matches([' ', '\t']);
        while let Some(length) = comment_length(rest) {
            rest = rest[length..].trim_start_matches([' ', '\t']);
        }
        let ends = rest.is_empty() || rest.starts_with(LINE_ENDS) || begins_entity(rest);
        !ends && !self.source[group.start as usize..group.end as usize].contains(LINE_ENDS)
    }

    /// The next entity, and its offset.
    pub(super) fn entity(&mut self) -> Parsed<Option<(u32, Entity<'a>)>> {
        self.skip_trivia();
        let start = self.at as u32;
        let entity = match self.rest().bytes().next() {
            None => return Ok(None),
            Some(_) if self.rest().starts_with("/*") => return Err(Fault::new(start, UNCLOSED_COMMENT)),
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
                    self.skip_trivia();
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

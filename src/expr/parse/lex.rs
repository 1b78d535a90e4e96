//! Tokens, and a cursor over them.
//!
//! Lexing never fails: a stray character is a token, since it may lie in a part of a pasted line that is dropped.

use crate::error::{Error, Place};
use logos::Logos;
use std::ops::Range;

/// The error is boxed to keep the frames of the descent small.
pub(super) type Parse<T> = Result<T, Box<Error>>;

/// There is no `>=` or `<=`: `<%L>==` would lose its bracket.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[\s\u{feff}]+")]
pub(super) enum Token {
    #[regex(r"[0-9][0-9a-zA-Z_]*")]
    Number,
    #[regex(r"i[0-9]+", priority = 10)]
    IntType,
    #[regex(r"[\p{XID_Start}_][\p{XID_Continue}.$]*")]
    Word,
    #[regex(r"[%@][-.$\p{XID_Continue}]+")]
    Name,
    #[regex(r#"[%@]?"[^"\n]*""#)]
    Quoted,
    #[regex(r"\$[0-9]+")]
    Binding,
    #[regex(r"[-+*/^(){}\[\]<>=,:!&|]|==|!=|&&|\|\|")]
    Mark,
    Stray,
    End,
}

pub(super) struct Cursor<'a> {
    input: usize,
    source: &'a str,
    /// Apart from their spans, which saves a quarter of the memory of a long text.
    tokens: Vec<Token>,
    spans: Vec<[u32; 2]>,
    next: usize,
}

impl<'a> Cursor<'a> {
    /// The tokens of `source[part]`, which is within the limit on texts. `is_declared` settles whether `%n-1` is one name.
    pub(super) fn new(
        input: usize,
        source: &'a str,
        part: Range<usize>,
        is_declared: impl Fn(&str) -> bool,
    ) -> Cursor<'a> {
        let (mut tokens, mut spans) = (vec![], vec![]);
        let mut start = part.start;
        let mut lexer = Token::lexer(&source[part.clone()]);
        while let Some(token) = lexer.next() {
            let mut span = start + lexer.span().start..start + lexer.span().end;
            if token == Ok(Token::Name)
                && let Some(minus) = minus_in(lexer.slice())
                && !(source[..span.start].ends_with('<') && source[span.end..].starts_with('>'))
                && !is_declared(lexer.slice())
            {
                span.end = span.start + minus;
                start = span.end;
                lexer = Token::lexer(&source[start..part.end]);
            }
            tokens.push(token.unwrap_or(Token::Stray));
            spans.push([span.start as u32, span.end as u32]);
        }
        tokens.push(Token::End);
        spans.push([spans.last().map_or(part.start as u32, |last| last[1]); 2]);
        Cursor { input, source, tokens, spans, next: 0 }
    }

    fn index(&self, ahead: usize) -> usize {
        (self.next + ahead).min(self.tokens.len() - 1)
    }

    fn span_at(&self, index: usize) -> Range<usize> {
        self.spans[index][0] as usize..self.spans[index][1] as usize
    }

    pub(super) fn token(&self, ahead: usize) -> Token {
        self.tokens[self.index(ahead)]
    }

    pub(super) fn text(&self, ahead: usize) -> &'a str {
        &self.source[self.span(ahead)]
    }

    pub(super) fn span(&self, ahead: usize) -> Range<usize> {
        self.span_at(self.index(ahead))
    }

    /// The text of the last token that was taken.
    pub(super) fn previous(&self) -> &'a str {
        self.next.checked_sub(1).map_or("", |last| &self.source[self.span_at(last)])
    }

    /// From `start` to the end of the last token that was taken.
    pub(super) fn since(&self, start: usize) -> Range<usize> {
        start..self.span_at(self.next.saturating_sub(1)).end.max(start)
    }

    pub(super) fn slice(&self, span: Range<usize>) -> &'a str {
        &self.source[span]
    }

    pub(super) fn skip(&mut self, count: usize) {
        self.next = self.index(count);
    }

    pub(super) fn take(&mut self) -> &'a str {
        let text = self.text(0);
        self.skip(1);
        text
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.text(0) == text;
        self.skip(found.into());
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Parse<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// The error for a next token that is not `wanted`.
    pub(super) fn expected(&self, wanted: &str) -> Box<Error> {
        let found = match self.token(0) {
            Token::End => "the end of the text".into(),
            Token::Stray if self.text(0).contains('"') => "a quote that is not closed".into(),
            _ => {
                let start = self.text(0).chars().take(40);
                format!(
                    "`{}`",
                    start.map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect::<String>()
                )
            }
        };
        self.refuse(self.span(0), format!("expected {wanted}, found {found}"))
    }

    pub(super) fn refuse(&self, span: Range<usize>, message: impl Into<String>) -> Box<Error> {
        self.locate(span, Error::Syntax(message.into()))
    }

    pub(super) fn locate(&self, span: Range<usize>, error: Error) -> Box<Error> {
        Box::new(error.at(Place::new(self.input, self.source, span)))
    }
}

/// Where a subtraction starts in what LLVM would read as one name: in `%n-1` and `%a-%b`, but not in `%x.us-phi`.
fn minus_in(name: &str) -> Option<usize> {
    let is_number = |part: &str| part.bytes().all(|b| b.is_ascii_digit());
    let mut parts = name[1..].split('-');
    let first = parts.next().filter(|first| !first.is_empty())?;
    let mut offset = 1 + first.len();
    for part in parts {
        if is_number(first) || is_number(part) {
            return Some(offset);
        }
        offset += 1 + part.len();
    }
    None
}

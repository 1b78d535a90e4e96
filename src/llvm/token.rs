//! Tokens, and a cursor over them.
//!
//! Brackets are matched as they are lexed, so a group is skipped in one step and without recursion.

use super::fault::{Fault, Parsed};
use super::text::{UNCLOSED_COMMENT, comment_length};
use logos::{Lexer, Logos};
use std::{ops::Range, str::FromStr};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n]+")]
pub(super) enum Kind {
    #[regex(r"%[-a-zA-Z$._0-9]+")]
    #[token("%\"", quoted)]
    Local,
    #[regex(r"@[-a-zA-Z$._0-9]+")]
    #[token("@\"", quoted)]
    Global,
    /// A block's name or a metadata field's, with its colon.
    #[regex(r"[-a-zA-Z$._0-9]+:")]
    Label,
    /// `!7`, `!dbg`, or a bare `!`.
    #[regex(r"![-a-zA-Z$._0-9\\]*")]
    Metadata,
    #[regex("#[0-9]+")]
    AttributeGroup,
    #[regex("#dbg_[a-z_]+")]
    DebugRecord,
    #[token("\"", quoted)]
    String,
    #[regex("-?[0-9]+|[us]0x[0-9a-fA-F]+", priority = 9)]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[KLMHR]?[0-9a-fA-F]+")]
    Float,
    #[regex("i[0-9]+", priority = 9)]
    IntType,
    /// Any word that [`classify`] leaves: an attribute, a flag, a linkage.
    #[regex(r"[a-zA-Z_$][-a-zA-Z$._0-9]*")]
    Word,
    TypeWord,
    ConstantWord,
    Opcode,
    To,
    #[token("(")]
    Paren,
    #[token("[")]
    Bracket,
    #[token("{")]
    Brace,
    #[token("<")]
    Angle,
    #[regex(r"[)\]}>]")]
    Close,
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token("*")]
    Star,
    #[regex(r"\.\.\.|\||:")]
    Punctuation,
    #[token(";", comment)]
    #[token("/*", comment)]
    Comment,
    End,
}

fn quoted(lexer: &mut Lexer<'_, Kind>) -> bool {
    memchr::memchr(b'"', lexer.remainder().as_bytes()).map(|end| lexer.bump(end + 1)).is_some()
}

fn comment(lexer: &mut Lexer<'_, Kind>) -> bool {
    let opener = lexer.span();
    comment_length(&lexer.source()[opener.start..]).map(|length| lexer.bump(length - opener.len())).is_some()
}

macro_rules! opcodes {
    ($($word:literal)*) => {
        /// The word, if it can begin an instruction.
        pub(super) fn opcode(word: &str) -> Option<&'static str> {
            match word {
                $($word => Some($word),)*
                _ => None,
            }
        }
    };
}
opcodes! {
    "add" "sub" "mul" "udiv" "sdiv" "urem" "srem" "shl" "lshr" "ashr" "and" "or" "xor" "icmp" "select" "phi"
    "freeze" "trunc" "zext" "sext" "ptrtoint" "ptrtoaddr" "inttoptr" "bitcast" "addrspacecast"
    "fneg" "fadd" "fsub" "fmul" "fdiv" "frem" "fcmp" "fptrunc" "fpext" "fptoui" "fptosi" "uitofp" "sitofp"
    "extractelement" "insertelement" "shufflevector" "extractvalue" "insertvalue"
    "alloca" "load" "store" "getelementptr" "fence" "cmpxchg" "atomicrmw" "va_arg"
    "call" "tail" "musttail" "notail" "landingpad" "catchpad" "cleanuppad" "uselistorder"
    "ret" "br" "switch" "unreachable" "indirectbr" "invoke" "callbr" "resume"
    "catchswitch" "catchret" "cleanupret"
}

fn classify(word: &str) -> Kind {
    match word {
        "ptr" | "void" | "label" | "float" | "double" | "half" | "bfloat" | "fp128" | "x86_fp80"
        | "ppc_fp128" | "x86_mmx" | "x86_amx" | "metadata" | "token" | "opaque" | "target" => Kind::TypeWord,
        "true"
        | "false"
        | "null"
        | "undef"
        | "poison"
        | "zeroinitializer"
        | "none"
        | "c"
        | "splat"
        | "asm"
        | "blockaddress"
        | "dso_local_equivalent"
        | "no_cfi"
        | "ptrauth" => Kind::ConstantWord,
        "to" => Kind::To,
        _ if opcode(word).is_some() => Kind::Opcode,
        _ => Kind::Word,
    }
}

#[derive(Clone, Copy, Debug)]
struct Token {
    kind: Kind,
    start: u32,
    end: u32,
    /// 1, or for an opening bracket the number of tokens in its group, both brackets included.
    extent: u32,
}

/// The tokens of one stretch of the source.
pub(super) struct Tokens<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    end: u32,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a str, span: Range<u32>) -> Parsed<Tokens<'a>> {
        let mut lexer = Kind::lexer(&source[span.start as usize..span.end as usize]);
        let (mut tokens, mut open) = (Vec::<Token>::with_capacity(span.len() / 6), Vec::new());
        while let Some(kind) = lexer.next() {
            let (start, end) = (span.start + lexer.span().start as u32, span.start + lexer.span().end as u32);
            let kind = match kind {
                Ok(Kind::Comment) => continue,
                Ok(Kind::Word) => classify(lexer.slice()),
                Ok(Kind::String) if lexer.remainder().starts_with(':') => {
                    lexer.bump(1);
                    tokens.push(Token { kind: Kind::Label, start, end: end + 1, extent: 1 });
                    continue;
                }
                Ok(kind @ (Kind::Paren | Kind::Bracket | Kind::Brace | Kind::Angle)) => {
                    open.push(tokens.len());
                    kind
                }
                Ok(Kind::Close) => {
                    let opener = open.pop().filter(|&at| closer(tokens[at].kind) == lexer.slice());
                    let at =
                        opener.ok_or_else(|| Fault::new(start, format!("unmatched `{}`", lexer.slice())))?;
                    tokens[at].extent = (tokens.len() + 1 - at) as u32;
                    Kind::Close
                }
                Ok(kind) => kind,
                Err(()) if lexer.slice().ends_with('"') => {
                    return Err(Fault::new(start, "this string is never closed"));
                }
                Err(()) if lexer.slice() == "/*" => return Err(Fault::new(start, UNCLOSED_COMMENT)),
                Err(()) => return Err(Fault::new(start, "unexpected character")),
            };
            tokens.push(Token { kind, start, end, extent: 1 });
        }
        match open.pop() {
            Some(at) => Err(Fault::new(tokens[at].start, "this bracket is never closed")),
            None => Ok(Tokens { source, tokens, end: span.end }),
        }
    }

    pub(super) fn cursor(&self) -> Cursor<'_, 'a> {
        Cursor { source: self.source, tokens: &self.tokens, end: self.end }
    }
}

fn closer(opener: Kind) -> &'static str {
    match opener {
        Kind::Paren => ")",
        Kind::Bracket => "]",
        Kind::Brace => "}",
        _ => ">",
    }
}

/// The tokens still to be read. It never holds half a group.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t, 'a> {
    source: &'a str,
    tokens: &'t [Token],
    end: u32,
}

impl<'t, 'a> Cursor<'t, 'a> {
    #[inline]
    pub(super) fn peek(&self) -> Kind {
        self.tokens.first().map_or(Kind::End, |token| token.kind)
    }

    /// How many tokens are left.
    pub(super) fn remaining(&self) -> usize {
        self.tokens.len()
    }

    /// The next token's text.
    #[inline]
    pub(super) fn text(&self) -> &'a str {
        self.tokens.first().map_or("", |token| &self.source[token.start as usize..token.end as usize])
    }

    #[inline]
    pub(super) fn offset(&self) -> u32 {
        self.tokens.first().map_or(self.end, |token| token.start)
    }

    fn tokens_until(&self, later: &Self) -> &'t [Token] {
        &self.tokens[..self.tokens.len() - later.tokens.len()]
    }

    /// The source of the tokens before `later`.
    pub(super) fn text_until(&self, later: &Self) -> &'a str {
        let last = self.tokens_until(later).last();
        last.map_or("", |last| &self.source[self.offset() as usize..last.end as usize])
    }

    /// Where the tokens before `later` are.
    pub(super) fn span_until(&self, later: &Self) -> Range<u32> {
        self.offset()..self.offset() + self.text_until(later).len() as u32
    }

    /// Where the tokens that are left are.
    pub(super) fn span(&self) -> Range<u32> {
        self.offset()..self.tokens.last().map_or(self.end, |last| last.end)
    }

    /// The names of the globals at any depth before `later`, as written and without their sigils.
    pub(super) fn globals_until(&self, later: &Self) -> impl Iterator<Item = &'a str> + use<'t, 'a> {
        let (source, tokens) = (self.source, self.tokens_until(later));
        let globals = tokens.iter().filter(|token| token.kind == Kind::Global);
        globals.map(move |token| &source[token.start as usize + 1..token.end as usize])
    }

    /// Passes a token or a whole group.
    #[inline]
    pub(super) fn skip(&mut self) {
        self.tokens = &self.tokens[self.tokens.first().map_or(0, |token| token.extent as usize)..];
    }

    #[inline]
    pub(super) fn skipped(mut self) -> Self {
        self.skip();
        self
    }

    #[inline]
    pub(super) fn take(&mut self) -> &'a str {
        let text = self.text();
        self.skip();
        text
    }

    #[inline]
    pub(super) fn eat(&mut self, kind: Kind) -> bool {
        (self.peek() == kind).then(|| self.skip()).is_some()
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        (self.text() == word).then(|| self.skip()).is_some()
    }

    #[inline]
    pub(super) fn expect(&mut self, kind: Kind, what: &str) -> Parsed<&'a str> {
        if self.peek() == kind { Ok(self.take()) } else { Err(self.expected(what)) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub(super) fn comma(&mut self) -> Parsed<()> {
        self.expect(Kind::Comma, "`,`").map(drop)
    }

    pub(super) fn finish(&self) -> Parsed<()> {
        if self.peek() == Kind::End { Ok(()) } else { Err(self.expected("`,` or a closing bracket")) }
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Parsed<T> {
        let number = self.text().parse().map_err(|_| self.expected("a number in range"))?;
        self.skip();
        Ok(number)
    }

    /// Passes a group if one of this kind comes next, and gives what is inside it.
    #[inline]
    pub(super) fn eat_group(&mut self, opener: Kind) -> Option<Self> {
        let last = self.tokens.first().filter(|token| token.kind == opener)?.extent as usize - 1;
        let inside =
            Cursor { source: self.source, tokens: &self.tokens[1..last], end: self.tokens[last].start };
        self.skip();
        Some(inside)
    }

    pub(super) fn group(&mut self, opener: Kind) -> Parsed<Self> {
        self.eat_group(opener)
            .ok_or_else(|| self.expected(&format!("a list that ends in `{}`", closer(opener))))
    }

    /// The stretches between commas.
    pub(super) fn items(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let all = Some(self.tokens).filter(|tokens| !tokens.is_empty())?;
            while !matches!(self.peek(), Kind::Comma | Kind::End) {
                self.skip();
            }
            let tokens = &all[..all.len() - self.tokens.len()];
            let item = Cursor { source: self.source, tokens, end: self.offset() };
            self.skip();
            Some(item)
        })
    }

    /// The cursor at each token or group that is left.
    pub(super) fn places(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |at| Some(at.skipped())).take_while(|at| at.peek() != Kind::End)
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Fault {
        let found = match self.peek() {
            Kind::End => self.source[self.end as usize..].chars().take(1).collect(),
            _ => self.text().chars().take(40).collect::<String>(),
        };
        match found.trim() {
            "" => Fault::new(self.offset(), format!("expected {what}, but the line ends")),
            found => Fault::new(self.offset(), format!("expected {what}, found `{found}`")),
        }
    }
}

//! The one error type: a cause, and its place in the input where it has one.

use crate::num::Width;
use std::fmt;
use std::ops::Range;

/// Why an input or a call was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Another error, and where in a text it arose. See [`Error::place`] and [`Error::cause`].
    #[error("{0}: {1}")]
    At(Place, Box<Error>),
    /// Text that does not follow the grammar.
    #[error("{0}")]
    Syntax(String),
    /// A file that is not textual IR, but from which IR can be made.
    #[error("this is {found}, not textual LLVM IR; {remedy}")]
    #[non_exhaustive]
    NotIr {
        /// What it seems to be.
        found: &'static str,
        /// What to do about it.
        remedy: &'static str,
    },
    /// A run or an edge with the wrong number of arguments.
    #[error("{of} takes {expected} arguments, but is given {found}")]
    #[non_exhaustive]
    ArgumentCount {
        /// The name of the function or block.
        of: String,
        /// How many it takes.
        expected: usize,
        /// How many it was given.
        found: usize,
    },
    /// A `value`, `block` or `analysis` was used with a function that it does not belong to.
    #[error("this {0} belongs to another function")]
    OtherFunction(&'static str),
    /// The builder was asked to add to this block after its terminator.
    #[error("{0} has ended; switch to another block")]
    Terminated(String),
    /// The builder was finished while this block was open.
    #[error("{0} has no terminator")]
    Unterminated(String),
    /// What the builder was given breaks a rule of the SSA form.
    #[error("{0}")]
    InvalidFunction(String),
    /// Two widths that had to be equal.
    #[error("mismatched widths: expected {expected}, found {found}")]
    #[non_exhaustive]
    WidthMismatch {
        /// The width that the context asks for.
        expected: Width,
        /// The width of the operand.
        found: Width,
    },
    /// An extension that narrows, or a truncation that widens.
    #[error("cannot {cast} {from} to {to}")]
    #[non_exhaustive]
    BadCast {
        /// `zext`, `sext` or `trunc`.
        cast: &'static str,
        /// The operand's width.
        from: Width,
        /// The result's width.
        to: Width,
    },
    /// An operator with the wrong number of operands.
    #[error("`{operator}` cannot take {found} operands")]
    #[non_exhaustive]
    Arity {
        /// The operator, as printed.
        operator: &'static str,
        /// How many it was given.
        found: usize,
    },
    /// An input past a stated limit.
    #[error("{what} is past the limit of {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// The most that is accepted.
        limit: u64,
    },
    /// A name that the function or the closed [`Declarations`](crate::Declarations) do not have.
    #[error("there is no {what} named {name}")]
    #[non_exhaustive]
    Undeclared {
        /// `value` or `loop`.
        what: &'static str,
        /// The name, as printed.
        name: String,
    },
    /// A variable or a loop that was declared somewhere else.
    #[error("{0} belongs to another engine")]
    Foreign(String),
    /// A recurrence's operand, or a loop's count, that changes while the loop runs.
    #[error(
        "the operands and the count of loop {of} must be known before it, but they change with {depends_on}"
    )]
    #[non_exhaustive]
    NotInvariant {
        /// The loop, as printed.
        of: String,
        /// The loop itself, or one inside it.
        depends_on: String,
    },
    /// Loops that would be inside each other.
    #[error("loop {inner} cannot be inside {outer}, which is or depends on {inner}")]
    #[non_exhaustive]
    Nesting {
        /// The loop that was to be inside.
        inner: String,
        /// The loop that was to be outside.
        outer: String,
    },
    /// Facts, counts or wrap flags that cannot all hold.
    #[error("`{fact}` {}", match &others[..] {
        [] => "can never hold".into(),
        _ => format!("contradicts `{}`", others.join("` and `")),
    })]
    #[non_exhaustive]
    Contradiction {
        /// The last of them, as printed.
        fact: String,
        /// Those that rule it out.
        others: Vec<String>,
    },
    /// A [`Point`](crate::Point) lacks the named variable, iteration or count.
    #[error("no value is given for {0}")]
    Unbound(String),
    /// A loop whose count is stated in terms of itself, directly or through other counts.
    #[error("the count of loop {0} depends on itself")]
    CircularCount(String),
    /// A value or a recurrence that has no meaning at the block of a [`Scope`](crate::Scope).
    #[error("{expr} is not available in {block}")]
    #[non_exhaustive]
    Unavailable {
        /// As printed.
        expr: String,
        /// The block's name.
        block: String,
    },
}

impl Error {
    /// Where in the input the error arose, if it came from text.
    pub fn place(&self) -> Option<&Place> {
        match self {
            Error::At(place, _) => Some(place),
            _ => None,
        }
    }

    /// The error without its place.
    pub fn cause(&self) -> &Error {
        match self {
            Error::At(_, cause) => cause,
            _ => self,
        }
    }

    /// Adds a place, unless there is one already.
    pub(crate) fn at(self, place: Place) -> Error {
        match self {
            Error::At(..) => self,
            _ => Error::At(place, Box::new(self)),
        }
    }
}

/// A stretch of input text. It prints as `line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    input: usize,
    span: Range<usize>,
    line: usize,
    column: usize,
}

impl Place {
    /// The bytes `span` of `text`, which is input number `input`.
    pub(crate) fn new(input: usize, text: &str, span: Range<usize>) -> Place {
        let before = String::from_utf8_lossy(&text.as_bytes()[..span.start.min(text.len())]);
        let last_line = before.trim_start_matches('\u{feff}').rsplit('\n').next().unwrap_or("");
        Place { input, span, line: before.matches('\n').count() + 1, column: last_line.chars().count() + 1 }
    }

    /// The same place, in a text with so many whole lines and bytes more before it.
    pub(crate) fn after(self, lines: usize, bytes: usize) -> Place {
        Place { span: self.span.start + bytes..self.span.end + bytes, line: self.line + lines, ..self }
    }

    /// Which of the texts given together, from 0.
    pub fn input(&self) -> usize {
        self.input
    }

    /// The bytes of that text.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

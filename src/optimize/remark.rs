//! What is said of each loop.

use crate::ir::{Block, Function, Op, Value};
use crate::llvm::{DebugInfo, Definition, Location};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::fmt;

/// A remark gives so many reasons, and counts the rest.
const MOST_REASONS: usize = 2;

/// All that is said of one loop.
#[derive(Clone, Debug)]
pub struct Remark {
    pub(super) function: String,
    pub(super) header: String,
    pub(super) location: Option<Location>,
    pub(super) is_change: bool,
    pub(super) text: String,
}

impl Remark {
    /// The function's name, such as `@f`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The name of the loop's header.
    pub fn header(&self) -> &str {
        &self.header
    }

    /// Where the loop is in the source, if there is debug info.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Whether the loop was rewritten.
    pub fn is_change(&self) -> bool {
        self.is_change
    }

    /// What was done, or why not.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// One thing to be said of a loop: its header, whether it was changed, and the text.
pub(super) struct Note(pub Block, pub bool, pub String);

/// Puts notes on one function into the words of its source.
pub(super) struct Wording<'a> {
    function: &'a Function,
    definition: &'a Definition<'a>,
    /// It is read only if there is something to say.
    debug: OnceCell<Option<DebugInfo<'a>>>,
}

impl<'a> Wording<'a> {
    pub(super) fn new(function: &'a Function, definition: &'a Definition<'a>) -> Wording<'a> {
        Wording { function, definition, debug: OnceCell::new() }
    }

    fn debug(&self) -> Option<&DebugInfo<'a>> {
        self.debug.get_or_init(|| self.definition.debug_info()).as_ref()
    }

    /// A value by its name in the source, or else by what it is and its line. Without debug info it has the IR's name.
    pub(super) fn describe(&self, value: Value) -> String {
        let function = self.function;
        let Some(debug) = self.debug() else { return function.describe(value) };
        let named = |value: Value| debug.name(function.value_name(value));
        if let Some(name) = named(value) {
            return format!("`{name}`");
        }
        let accessed = |address: Value| match &function[address].op {
            Op::Address(offset) => named(offset.base()),
            _ => named(address),
        };
        let what = match function[value].op {
            Op::Store(_, [address, _]) => {
                accessed(address).map_or("a store".into(), |it| format!("a store through `{it}`"))
            }
            Op::Load(_, address) => {
                accessed(address).map_or("a load".into(), |it| format!("a load through `{it}`"))
            }
            Op::Call(_) => function.describe(value),
            _ => "a value".into(),
        };
        let mut frames = debug.frames(value);
        frames.retain(|frame| frame.location().line() > 0);
        match frames.iter().find(|frame| !frame.is_in_library()).or(frames.last()) {
            Some(frame) => format!("{what} ({})", frame.location()),
            None => what,
        }
    }

    /// One for each loop, in the order of their first notes.
    pub(super) fn remarks(&self, notes: Vec<Note>) -> Vec<Remark> {
        let mut headers = Vec::new();
        let mut by_loop: FxHashMap<Block, Vec<Note>> = FxHashMap::default();
        for note in notes {
            let of_loop = by_loop.entry(note.0).or_default();
            if of_loop.is_empty() {
                headers.push(note.0);
            }
            of_loop.push(note);
        }
        headers.into_iter().map(|header| self.remark(header, &by_loop[&header])).collect()
    }

    fn remark(&self, header: Block, notes: &[Note]) -> Remark {
        let mut change = None;
        let mut reasons: Vec<&str> = Vec::new();
        for Note(_, is_change, text) in notes {
            if *is_change {
                change = Some(text);
            } else if !reasons.contains(&text.as_str()) {
                reasons.push(text);
            }
        }
        let more = reasons.split_off(MOST_REASONS.min(reasons.len())).len();
        let mut text = reasons.join("; ");
        if more > 0 {
            text += &format!("; and {more} more");
        }
        if let Some(change) = change {
            text = if text.is_empty() { change.clone() } else { format!("{change}; but {text}") };
        }
        let header = self.function.block_name(header);
        Remark {
            function: self.function.name().into(),
            header: header.into(),
            location: self.debug().and_then(|debug| debug.loop_location(header)),
            is_change: change.is_some(),
            text,
        }
    }
}

/// Why a loop is left as it is, for a reason that lies in LLVM or in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    AlreadyOptimised,
    NotForSpeed,
    /// The function has something that may not be copied or renamed.
    Has(&'static str),
    GrownEnough,
    PastLimit,
    Unnamed,
    SeveralTypes,
    TypedScan,
    UnknownType,
    EnteredByException,
    NeedsLibrary,
    MixedWraps,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Refusal::AlreadyOptimised => "the function has been optimised already",
            Refusal::NotForSpeed => "the function is cold, or not to be optimised for speed",
            Refusal::Has(what) => return write!(f, "the function has {what}"),
            Refusal::GrownEnough => "the function has grown enough",
            Refusal::PastLimit => "the limit on rewritten loops has been reached",
            Refusal::Unnamed => "its plan reads a value that cannot be named here",
            Refusal::SeveralTypes => "it loads one place with several types",
            Refusal::TypedScan => {
                "its guard would scan data, which needs the opaque pointers of LLVM 15 or later"
            }
            Refusal::UnknownType => "the type of one of its values is not known",
            Refusal::EnteredByException => "an exception enters it",
            Refusal::NeedsLibrary => "its guard needs arithmetic for which the target calls a library",
            Refusal::MixedWraps => {
                "its indices may wrap at different widths, which LLVM 22 vectorises wrongly"
            }
        })
    }
}

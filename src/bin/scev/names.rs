//! The source's own names and lines for a function's values and blocks, where it has debug info.

use scev::ir::{Function, Value};
use scev::llvm::{DebugInfo, Definition, Location};
use scev::{Condition, Expr};
use serde::Serialize;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// It remembers what it was asked for, as a legend.
#[derive(Default)]
pub struct Names<'a> {
    debug: Option<DebugInfo<'a>>,
    asked: RefCell<Legend>,
}

/// The JSON fields that give the source's names and lines for IR names.
#[derive(Default, Serialize)]
pub struct Legend {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    names: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    locations: BTreeMap<String, Place>,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: u32,
}

#[derive(Serialize)]
pub struct Explained<T> {
    #[serde(flatten)]
    pub object: T,
    #[serde(flatten)]
    pub legend: Legend,
}

impl<'a> Names<'a> {
    pub fn new(definition: &Definition<'a>) -> Names<'a> {
        Names { debug: definition.debug_info(), asked: RefCell::default() }
    }

    pub fn legend(self) -> Legend {
        self.asked.into_inner()
    }

    /// The legend of the names that `write` would use. Without debug info there are none, so nothing is written.
    pub fn legend_of(self, write: impl FnOnce(&Names<'_>) -> String) -> Legend {
        if self.debug.is_some() {
            write(&self);
        }
        self.legend()
    }

    pub fn name(&self, value: &str) -> Option<String> {
        let name = self.debug.as_ref()?.name(value)?;
        self.asked.borrow_mut().names.insert(value.into(), name.clone());
        Some(name)
    }

    /// The IR's name, and then any other.
    pub fn both(&self, value: &str) -> String {
        self.name(value).map_or(value.into(), |name| format!("{value} ({name})"))
    }

    /// One source variable may be held by several values, so only a value that the expression names is renamed.
    pub fn expr(&self, expr: &Expr) -> String {
        expr.readable().renaming(|variable| self.name(variable.name())).to_string()
    }

    pub fn condition(&self, condition: &Condition) -> String {
        condition.readable().renaming(|variable| self.name(variable.name())).to_string()
    }

    fn noted(&self, name: &str, location: Option<Location>) -> Option<Location> {
        let place =
            location.iter().map(|it| (name.into(), Place { file: it.file().into(), line: it.line() }));
        self.asked.borrow_mut().locations.extend(place);
        location
    }

    /// ` (file:line)` for an instruction, or for the branch that ends a block.
    pub fn place(&self, name: &str) -> String {
        let location = self.debug.as_ref().and_then(|debug| debug.location(name));
        self.noted(name, location).map_or_else(String::new, |it| format!(" ({it})"))
    }

    /// ` at file:line`.
    pub fn at(&self, header: &str) -> String {
        let location = self.debug.as_ref().and_then(|debug| debug.loop_location(header));
        self.noted(header, location).map_or_else(String::new, |it| format!(" at {it}"))
    }

    /// The variable that a loop counts with.
    pub fn counter(&self, header: &str) -> Option<String> {
        let name = self.debug.as_ref()?.counter(header)?;
        self.asked.borrow_mut().names.insert(header.into(), name.clone());
        Some(name)
    }

    /// Words for any instruction, with its line.
    pub fn describe(&self, function: &Function, value: Value) -> String {
        let frames = self.debug.iter().flat_map(|debug| debug.frames(value));
        let own = frames.into_iter().find(|it| !it.is_in_library() && it.location().line() > 0);
        let words = self.name(function.value_name(value)).unwrap_or_else(|| function.describe(value));
        own.map_or(words.clone(), |it| format!("{words} ({})", it.location()))
    }
}

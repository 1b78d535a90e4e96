//! A guard as straight-line code: each distinct part is one step of at most two operands, after those that it uses. A plan's
//! guard has loads and early returns between the steps.
//!
//! No step has only constants as operands, divides by a constant 0, compares a value with itself, or is unused. Compilers warn
//! of those.

use crate::expr::Op;
use crate::ir::Type;
use crate::num::{Int, Width};

/// C99 promises to tell local names apart by their first 63 characters, and LLVM keeps only 1,024. This leaves room for
/// the number that makes a name distinct.
const LONGEST_PARAMETER: usize = 54;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Constant(Int),
    Parameter(usize),
    /// A word of a parameter that is wider than the language's integers. Its spare bits may be set.
    Limb {
        parameter: usize,
        place: usize,
    },
    Step(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub(super) op: Op,
    pub(super) from: Width,
    pub(super) to: Width,
    pub(super) operands: Vec<Operand>,
}

/// An integer or a pointer that the function is given, or that it loads.
pub(super) struct Parameter {
    /// What it stands for.
    pub(super) meaning: String,
    pub(super) identifier: String,
    pub(super) width: Width,
    pub(super) pointer: Option<Type>,
    pub(super) is_loaded: bool,
    /// A step reads its bits. That is not so of a pointer that is only loaded through.
    pub(super) is_read: bool,
}

impl Parameter {
    pub(super) fn new(prefix: &str, name: &str, meaning: String, width: Width) -> Parameter {
        let wish = identifier(prefix, name);
        let identifier = wish[..wish.len().min(LONGEST_PARAMETER)].trim_end_matches('_').to_owned();
        Parameter { meaning, identifier, width, pointer: None, is_loaded: false, is_read: true }
    }
}

pub(super) enum Effect {
    /// Returns false unless the operand is true.
    Require(Operand),
    /// Sets one parameter to what is at an offset from another.
    Load { result: usize, base: usize, offset: Operand, alignment: u64 },
}

pub(super) struct Program {
    pub(super) name: String,
    /// With distinct identifiers, whose prefixes keep them from being keywords, macros or steps' names.
    pub(super) parameters: Vec<Parameter>,
    pub(super) steps: Vec<Step>,
    /// Each with the number of the steps that come before it.
    pub(super) effects: Vec<(usize, Effect)>,
    pub(super) result: Operand,
}

impl Program {
    /// The effects that come right before a step, or after the last.
    pub(super) fn effects_before(&self, step: usize) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(move |effect| effect.0 == step).map(|effect| &effect.1)
    }
}

/// `prefix` and the words of `text`, in snake case.
pub(super) fn identifier(prefix: &str, text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(prefix.into(), |name: String, word| name + "_" + &word.to_ascii_lowercase())
}

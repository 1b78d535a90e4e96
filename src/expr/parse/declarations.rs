//! The table of names.
//!
//! A name means one variable and one loop for as long as the table lives, however it is spelt. Each handle that the
//! table makes has its position as its index.

use crate::error::Error;
use crate::expr::names::canonical;
use crate::expr::{Loop, Owner, Variable};
use crate::num::Width;
use rustc_hash::FxHashMap;

/// The variables and loops that texts can name, and the parser of those texts.
///
/// Parsing declares the names that are new, with the widths that it infers. A call that fails declares nothing.
///
/// ```
/// use scev::{Declarations, Width};
///
/// let mut names = Declarations::new();
/// let n = names.declare_variable("n", Width::I32)?;
/// let last = names.parse_expr("{n - 1,+,step}<L>")?;
/// assert_eq!(last.to_string(), "{(%n + -1),+,%step}<%L>");
/// assert_eq!(last.variables()[0], n);
/// assert_eq!(names.parse_expr("%step")?.width(), Width::I32);
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Declarations {
    owner: Owner,
    default_width: Width,
    is_closed: bool,
    variables: Vec<Variable>,
    loops: Vec<Loop>,
    /// A name with a sigil has one variable. Any other, such as `undef`, has one for each width.
    variables_by_name: FxHashMap<String, Vec<Variable>>,
    loops_by_name: FxHashMap<String, Loop>,
}

impl Default for Declarations {
    fn default() -> Declarations {
        Declarations::owned_by(Owner::fresh())
    }
}

impl Declarations {
    /// No names, and a default width of 64 bits.
    pub fn new() -> Declarations {
        Declarations::default()
    }

    /// A table whose new handles belong to `owner`.
    pub(crate) fn owned_by(owner: Owner) -> Declarations {
        Declarations {
            owner,
            default_width: Width::I64,
            is_closed: false,
            variables: vec![],
            loops: vec![],
            variables_by_name: FxHashMap::default(),
            loops_by_name: FxHashMap::default(),
        }
    }

    /// The width of what nothing else fixes.
    pub(crate) fn default_width(&self) -> Width {
        self.default_width
    }

    /// Sets the width of what nothing else fixes. At 64 bits, it doubles as needed to hold a longer number.
    pub fn set_default_width(&mut self, width: Width) {
        self.default_width = width;
    }

    /// From now on a local name or a loop that is not declared is an error, as it should be in text about a function.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    /// The variable called `name`, with or without its sigil. It is an error if it has another width already.
    pub fn declare_variable(&mut self, name: &str, width: Width) -> Result<Variable, Error> {
        let name = canonical(name);
        match self.find_variable(&name) {
            Some(known) if known.width() == width => Ok(known.clone()),
            Some(known) => Err(Error::WidthMismatch { expected: known.width(), found: width }),
            None => Ok(self.new_variable(&name, width)),
        }
    }

    /// The loop called `name`, with or without its sigil.
    pub fn declare_loop(&mut self, name: &str) -> Loop {
        let name = canonical(name);
        self.find_loop(&name).cloned().unwrap_or_else(|| {
            let new = Loop::new(self.owner, self.loops.len() as u32, &name);
            self.add_loop(&new);
            new
        })
    }

    /// Lets texts name a variable that was made elsewhere. A name that is taken keeps its meaning.
    pub(crate) fn add_variable(&mut self, variable: &Variable) {
        self.variables_by_name.entry(key(variable)).or_default().push(variable.clone());
        self.variables.push(variable.clone());
    }

    /// Lets texts name a loop that was made elsewhere. A name that is taken keeps its meaning.
    pub(crate) fn add_loop(&mut self, of: &Loop) {
        self.loops_by_name.entry(canonical(of.name())).or_insert_with(|| of.clone());
        self.loops.push(of.clone());
    }

    /// The variables, in the order in which they came.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The loops, in the order in which they came.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// `name` is in its one spelling.
    pub(crate) fn find_variable(&self, name: &str) -> Option<&Variable> {
        self.variables_by_name.get(name)?.first()
    }

    /// `name` is in its one spelling.
    pub(crate) fn find_loop(&self, name: &str) -> Option<&Loop> {
        self.loops_by_name.get(name)
    }

    pub(crate) fn has_variable(&self, variable: &Variable) -> bool {
        self.variables.get(variable.index() as usize) == Some(variable)
            || self.opaque_variables(&key(variable)).contains(variable)
    }

    pub(crate) fn has_loop(&self, of: &Loop) -> bool {
        self.loops.get(of.index() as usize) == Some(of) || self.loops.contains(of)
    }

    pub(super) fn opaque_variables(&self, text: &str) -> &[Variable] {
        self.variables_by_name.get(text).map_or(&[], Vec::as_slice)
    }

    pub(super) fn mention_variable(&mut self, name: &str, width: Width) -> Result<Variable, Error> {
        match self.is_closed && name.starts_with('%') && self.find_variable(name).is_none() {
            true => Err(Error::Undeclared { what: "value", name: name.into() }),
            false => self.declare_variable(name, width),
        }
    }

    pub(super) fn mention_loop(&mut self, name: &str) -> Result<Loop, Error> {
        match self.is_closed && self.find_loop(name).is_none() {
            true => Err(Error::Undeclared { what: "loop", name: name.into() }),
            false => Ok(self.declare_loop(name)),
        }
    }

    pub(super) fn mention_opaque(&mut self, text: &str, width: Width) -> Variable {
        let known = self.opaque_variables(text).iter().find(|known| known.width() == width);
        known.cloned().unwrap_or_else(|| self.new_variable(text, width))
    }

    fn new_variable(&mut self, name: &str, width: Width) -> Variable {
        let new = Variable::new(self.owner, self.variables.len() as u32, name, width);
        self.add_variable(&new);
        new
    }

    /// Runs `attempt`, and if it fails forgets the names that it made.
    pub(super) fn atomically<T>(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (variables, loops) = (self.variables.len(), self.loops.len());
        attempt(self).inspect_err(|_| {
            for variable in self.variables.drain(variables..) {
                self.variables_by_name.entry(key(&variable)).or_default().pop();
            }
            for of in self.loops.drain(loops..) {
                self.loops_by_name.remove(of.name());
            }
        })
    }
}

fn key(variable: &Variable) -> String {
    let name = variable.name();
    if name.starts_with(['%', '@']) { canonical(name) } else { name.into() }
}

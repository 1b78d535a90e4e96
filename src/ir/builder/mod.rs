//! Describing a function without text.
//!
//! A call that fails changes nothing. Widths, handles and edges are checked at each call, and what
//! needs the whole function is checked by [`FunctionBuilder::finish`].

mod control;
mod instruction;
mod memory;
mod promises;

pub use instruction::Operand;
pub use promises::{CallEffects, MemoryFlags, Pointee, Reach};

use super::{Block, Function, Name, Op, Type, Value, ValueData, verify};
use crate::expr::spell;
use crate::{Error, Int, Width};
use rustc_hash::FxHashMap;

/// Builds a [`Function`] over integers and pointers, one block at a time. It starts in the entry block.
///
/// Unless asked for, there is no poison, no undefined behaviour and no promise to terminate:
/// arithmetic wraps, every shift and division has a result, and a loop may run for ever.
///
/// Names are for reading the results. One that is taken gets a suffix, and an empty one a number.
///
/// ```
/// use scev::ir::FunctionBuilder;
/// use scev::ir::interpret::{Event, Interpreter, Outcome, State};
/// use scev::{Int, Predicate, Sign, Width};
///
/// // i = 0; while i < n { i += 3 }; return i
/// let mut b = FunctionBuilder::new("round_up");
/// let n = b.argument("n", Width::I32);
/// let (header, body, exit) = (b.block("loop"), b.block("body"), b.block("exit"));
/// let i = b.parameter(header, "i", Width::I32)?;
/// let zero = b.constant(Width::I32, 0);
/// b.jump(header, &[zero])?;
///
/// b.switch_to(header)?;
/// let more = b.compare(Predicate::Lt(Sign::Unsigned), i, n)?;
/// b.branch(more, (body, &[]), (exit, &[]))?;
///
/// b.switch_to(body)?;
/// let next = b.add(i, 3)?;
/// b.jump(header, &[next])?;
///
/// b.switch_to(exit)?;
/// b.ret(Some(i))?;
/// let function = b.finish()?;
///
/// let outcome = Interpreter::new(&function).run([Int::from(10)], 1000, &mut |_: Event, _: &State| {})?;
/// assert_eq!(outcome, Outcome::Returned(Some(Int::from(12))));
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Debug)]
pub struct FunctionBuilder {
    function: Function,
    current: Block,
    /// For each block.
    progress: Vec<Progress>,
    constants: FxHashMap<(Type, Int), Value>,
    /// The alias class of each region, for plain and for read-only accesses.
    classes: FxHashMap<(Option<u32>, bool), u32>,
    /// Each name in use, and the last suffix that was tried on it.
    names: FxHashMap<String, u32>,
    unnamed: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    /// It has its terminator.
    ended: bool,
    /// An edge leads to it, so its parameters are fixed.
    targeted: bool,
}

/// A function's name as it is printed.
fn global(name: &str) -> String {
    spell(name.strip_prefix('@').unwrap_or(name)).replacen('%', "@", 1)
}

impl FunctionBuilder {
    /// A function with no arguments and an empty entry block, named `%entry`.
    pub fn new(name: &str) -> FunctionBuilder {
        let mut function = Function::new(&global(name));
        function.null_is_valid = true;
        let name = function.add_name(&["%entry"]);
        let current = function.add_block(name);
        function.layout.push(current);
        let names = [("entry".to_owned(), 0)].into_iter().collect();
        let (progress, constants) = (vec![Progress::default()], FxHashMap::default());
        FunctionBuilder {
            function,
            current,
            progress,
            constants,
            classes: FxHashMap::default(),
            names,
            unnamed: 0,
        }
    }

    /// Adds an argument, which may have any value.
    pub fn argument(&mut self, name: &str, width: Width) -> Value {
        let value = self.value(name, Op::Argument(self.function.arguments.len()), Type::Int(width));
        self.never_poison(value);
        self.function.arguments.push(value);
        value
    }

    /// `value` modulo 2^`width`. It can be used in any block.
    pub fn constant(&mut self, width: Width, value: impl Into<Int>) -> Value {
        self.typed_constant(Type::Int(width), width.wrap(&value.into()))
    }

    /// The block that a run starts in.
    pub fn entry(&self) -> Block {
        self.function.entry()
    }

    /// The block that instructions are added to.
    pub fn current(&self) -> Block {
        self.current
    }

    /// Adds an empty block.
    pub fn block(&mut self, name: &str) -> Block {
        let name = self.name(name);
        let block = self.function.add_block(name);
        self.function.layout.push(block);
        self.progress.push(Progress::default());
        block
    }

    /// Adds a parameter to a block. Each edge into the block gives it a value.
    ///
    /// # Errors
    ///
    /// If the block is the entry, or an edge leads to it already.
    pub fn parameter(&mut self, block: Block, name: &str, width: Width) -> Result<Value, Error> {
        self.check_target(block)?;
        if self.progress[block.index()].targeted {
            let (of, found) = (self.function.block_name(block).into(), self.function[block].parameters.len());
            return Err(Error::ArgumentCount { of, expected: found + 1, found });
        }
        let value = self.value(name, Op::Poison, Type::Int(width));
        self.function.append_parameter(block, value);
        Ok(value)
    }

    /// Makes `block` the one that instructions are added to. An unfinished block can be taken up again.
    pub fn switch_to(&mut self, block: Block) -> Result<(), Error> {
        self.check_block(block)?;
        self.current = block;
        Ok(())
    }

    /// Names a value, in place of its number, and gives it back. A constant stays unnamed.
    pub fn named(&mut self, value: Value, name: &str) -> Result<Value, Error> {
        self.width(value)?;
        if self.function.constant(value).is_none() {
            self.function[value].name = self.name(name);
        }
        Ok(value)
    }

    /// Promises that no loop runs for ever, and that every [call](FunctionBuilder::call) comes back or unwinds.
    pub fn assume_terminates(&mut self) {
        self.function.must_progress = true;
        self.function.will_return = true;
    }

    /// Promises that the loop with this header does not run for ever without making [calls](FunctionBuilder::call).
    pub fn assume_progress(&mut self, header: Block) -> Result<(), Error> {
        self.check_block(header)?;
        self.function[header].heads_progress = true;
        Ok(())
    }

    /// Checks the function and gives it. Its values and blocks are those that the builder gave out.
    ///
    /// # Errors
    ///
    /// If a block has no terminator, a switch has a case twice, or a path reaches a use of a value
    /// without passing its definition.
    ///
    /// ```
    /// let error = scev::ir::FunctionBuilder::new("f").finish().unwrap_err();
    /// assert_eq!(error.to_string(), "%entry has no terminator");
    /// ```
    pub fn finish(self) -> Result<Function, Error> {
        if let Some(&open) = self.function.layout.iter().find(|block| !self.progress[block.index()].ended) {
            return Err(Error::Unterminated(self.function.block_name(open).into()));
        }
        verify(&self.function).map_err(|violation| Error::InvalidFunction(violation.message))?;
        Ok(self.function)
    }

    fn name(&mut self, wanted: &str) -> Name {
        let wanted = wanted.strip_prefix('%').unwrap_or(wanted);
        let mut name = wanted.to_owned();
        while name.is_empty() || self.names.contains_key(&name) {
            name = match self.names.get_mut(wanted) {
                Some(suffix) => {
                    *suffix += 1;
                    format!("{wanted}.{suffix}")
                }
                None => {
                    self.unnamed += 1;
                    (self.unnamed - 1).to_string()
                }
            };
        }
        let spelled = spell(&name);
        self.names.insert(name, 0);
        self.function.add_name(&[&spelled])
    }

    fn typed_constant(&mut self, ty: Type, bits: Int) -> Value {
        let fresh =
            |key: &(Type, Int)| self.function.add_value(ValueData::new(Op::Constant(key.1.clone()), ty));
        *self.constants.entry((ty, bits)).or_insert_with_key(fresh)
    }

    fn value(&mut self, name: &str, op: Op, ty: Type) -> Value {
        let name = self.name(name);
        self.function.add_value(ValueData { name, ..ValueData::new(op, ty) })
    }

    fn never_poison(&mut self, value: Value) {
        self.function[value].attributes.get_or_insert_default().noundef = true;
    }

    fn width(&self, value: Value) -> Result<Width, Error> {
        self.function.width(value).ok_or(Error::OtherFunction("value"))
    }

    fn expect(&self, value: Value, expected: Width) -> Result<Value, Error> {
        self.expect_type(value, Type::Int(expected))
    }

    fn expect_type(&self, value: Value, wanted: Type) -> Result<Value, Error> {
        let (found, ty) = (self.width(value)?, self.function[value].ty);
        match wanted.width() {
            _ if ty == wanted => Ok(value),
            Some(expected) if expected != found => Err(Error::WidthMismatch { expected, found }),
            _ => Err(Error::InvalidFunction(format!("an operand is {ty}, where {wanted} is expected"))),
        }
    }

    /// The width of a value that is no pointer.
    fn integer(&self, value: Value) -> Result<Width, Error> {
        let width = self.width(value)?;
        self.expect(value, width).map(|_| width)
    }

    fn check_block(&self, block: Block) -> Result<(), Error> {
        if self.function.owns_block(block) { Ok(()) } else { Err(Error::OtherFunction("block")) }
    }

    fn check_target(&self, block: Block) -> Result<(), Error> {
        self.check_block(block)?;
        if block == self.function.entry() {
            return Err(Error::InvalidFunction("the entry block takes neither edges nor parameters".into()));
        }
        Ok(())
    }

    fn check_open(&self) -> Result<(), Error> {
        if self.progress[self.current.index()].ended {
            return Err(Error::Terminated(self.function.block_name(self.current).into()));
        }
        Ok(())
    }
}

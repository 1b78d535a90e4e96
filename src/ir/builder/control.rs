//! The builder's terminators.

use super::FunctionBuilder;
use crate::ir::{Block, Call, Edge, Op, Terminator, Value};
use crate::{Error, Int, Width};

/// Each of these ends the current block. An edge is a block, and one argument for each of its parameters.
///
/// They fail if the block has ended, or an edge's arguments do not fit, or it leads to the entry.
impl FunctionBuilder {
    /// Goes to `target`.
    pub fn jump(&mut self, target: Block, arguments: &[Value]) -> Result<(), Error> {
        self.end(Terminator::Jump(self.edge((target, arguments))?))
    }

    /// Takes the edge `yes` if the one-bit `condition` is set, and else `no`. They may lead to the same block.
    pub fn branch(
        &mut self,
        condition: Value,
        yes: (Block, &[Value]),
        no: (Block, &[Value]),
    ) -> Result<(), Error> {
        let condition = self.expect(condition, Width::I1)?;
        self.end(Terminator::Branch { condition, edges: [self.edge(yes)?, self.edge(no)?] })
    }

    /// Takes the edge of the case that equals `value`, or else `default`. Cases wrap to its width, and must differ.
    ///
    /// ```
    /// let mut b = scev::ir::FunctionBuilder::new("is_blank");
    /// let (byte, done) = (b.argument("byte", scev::Width::I8), b.block("done"));
    /// let answer = b.parameter(done, "answer", scev::Width::I1)?;
    /// let [no, yes] = [false, true].map(|bit| b.constant(scev::Width::I1, bit));
    /// b.switch(byte, &[(9, done, &[yes]), (32, done, &[yes])], (done, &[no]))?;
    /// b.switch_to(done)?;
    /// b.ret(Some(answer))?;
    /// b.finish()?;
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn switch(
        &mut self,
        value: Value,
        cases: &[(impl Into<Int> + Clone, Block, &[Value])],
        default: (Block, &[Value]),
    ) -> Result<(), Error> {
        let (width, mut edges) = (self.width(value)?, vec![self.edge(default)?]);
        for &(_, target, arguments) in cases {
            edges.push(self.edge((target, arguments))?);
        }
        let cases = cases.iter().map(|case| width.wrap(&case.0.clone().into())).collect();
        self.end(Terminator::Switch { value, cases, edges })
    }

    /// Leaves the function.
    pub fn ret(&mut self, value: Option<Value>) -> Result<(), Error> {
        value.map(|value| self.width(value)).transpose()?;
        self.end(Terminator::Return(value))
    }

    /// Leaves the function as a panic does. An edge that only leads here is a *check*, which a run is expected to pass.
    pub fn trap(&mut self) -> Result<(), Error> {
        // It may unwind, so it keeps a promise to terminate.
        let call = Call { no_return: true, ..Call::unknown(Some("@llvm.trap".into()), &[]) };
        self.statement(Op::Call(Box::new(call)))?;
        self.unreachable()
    }

    /// Goes to a new block that [traps](Self::trap) if the one-bit `condition` is set, and gives that block. Later
    /// instructions are added to another new block, which is entered otherwise.
    pub fn trap_if(&mut self, condition: Value) -> Result<Block, Error> {
        self.expect(condition, Width::I1).and(self.check_open())?;
        let (failed, passed) = (self.block("trap"), self.block("checked"));
        self.branch(condition, (failed, &[]), (passed, &[]))?;
        self.switch_to(failed)?;
        self.trap()?;
        self.switch_to(passed).map(|()| failed)
    }

    /// Promises that no run gets here.
    pub fn unreachable(&mut self) -> Result<(), Error> {
        self.end(Terminator::Unreachable)
    }

    fn edge(&self, (target, arguments): (Block, &[Value])) -> Result<Edge, Error> {
        self.check_target(target)?;
        let parameters = &self.function[target].parameters;
        if parameters.len() != arguments.len() {
            let of = self.function.block_name(target).into();
            return Err(Error::ArgumentCount { of, expected: parameters.len(), found: arguments.len() });
        }
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            self.expect_type(argument, self.function[parameter].ty)?;
        }
        Ok(Edge { target, arguments: arguments.into() })
    }

    fn end(&mut self, terminator: Terminator) -> Result<(), Error> {
        self.check_open()?;
        for edge in terminator.edges() {
            self.progress[edge.target.index()].targeted = true;
        }
        self.progress[self.current.index()].ended = true;
        self.function[self.current].terminator = terminator;
        Ok(())
    }
}

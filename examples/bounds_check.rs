//! A toy compiler removes the bounds check in `for i in 0..END { a[INDEX] }`, or replaces it by one test before the loop.

use Source::{Add, Argument, Counter, Length, Load, Mul, Number};
use scev::ir::{Block, Function, FunctionBuilder, Value};
use scev::{Analysis, Analyzer, Error, Expr, Guard, Kind, Predicate, Sign, Taken, Width};

const BELOW: Predicate = Predicate::Lt(Sign::Unsigned);

/// The toy's expressions. They have 32 bits, and wrap.
enum Source {
    Number(u32),
    Counter,
    /// The function's argument, `n`.
    Argument,
    /// The length of `a`.
    Length,
    Add(&'static Source, &'static Source),
    Mul(&'static Source, &'static Source),
    /// A number from memory.
    Load,
}

struct Lowering {
    builder: FunctionBuilder,
    counter: Value,
    argument: Value,
    length: Value,
}

impl Lowering {
    fn value(&mut self, source: &Source) -> Result<Value, Error> {
        match *source {
            Number(number) => Ok(self.builder.constant(Width::I32, number)),
            Counter => Ok(self.counter),
            Argument => Ok(self.argument),
            Length => Ok(self.length),
            Add(left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.builder.add(left, right)
            }
            Mul(left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.builder.mul(left, right)
            }
            Load => self.builder.unknown("loaded", Width::I32),
        }
    }
}

/// The loop as a function, and the block that a failed bounds check goes to.
fn lower(end: &Source, index: &Source) -> Result<(Function, Block), Error> {
    let mut builder = FunctionBuilder::new("toy");
    let [argument, length] = ["n", "length"].map(|name| builder.argument(name, Width::I32));
    let [header, check, access, trap, done] =
        ["header", "check", "access", "trap", "done"].map(|name| builder.block(name));
    let counter = builder.parameter(header, "i", Width::I32)?;
    let mut to = Lowering { builder, counter, argument, length };
    let (start, end) = (to.value(&Number(0))?, to.value(end)?);
    to.builder.jump(header, &[start])?;

    to.builder.switch_to(header)?;
    let more = to.builder.compare(BELOW, counter, end)?;
    to.builder.branch(more, (check, &[]), (done, &[]))?;

    to.builder.switch_to(check)?;
    let index = to.value(index)?;
    let in_bounds = to.builder.compare(BELOW, index, length)?;
    to.builder.branch(in_bounds, (access, &[]), (trap, &[]))?;

    to.builder.switch_to(access)?;
    let next = to.builder.add(counter, 1)?;
    to.builder.jump(header, &[next])?;

    for exit in [trap, done] {
        to.builder.switch_to(exit)?;
        to.builder.ret(None)?;
    }
    Ok((to.builder.finish()?, trap))
}

/// Code for the toy's stack machine, or `None` if it has no instruction for a part of `expr`.
fn emit(expr: &Expr, analysis: &Analysis, function: &Function) -> Option<String> {
    match expr.kind() {
        Kind::Constant(number) => Some(format!("push {} {number}", expr.width())),
        Kind::Variable(variable) => {
            let value = analysis.source(function, variable)?;
            Some(format!("arg {}", function.arguments().iter().position(|&argument| argument == value)?))
        }
        Kind::Apply(op, [only]) => {
            Some(format!("{}; {op} {}", emit(only, analysis, function)?, expr.width()))
        }
        Kind::Apply(op, [first, rest @ ..]) => {
            rest.iter().try_fold(emit(first, analysis, function)?, |code, operand| {
                Some(format!("{code}; {}; {op}", emit(operand, analysis, function)?))
            })
        }
        _ => None,
    }
}

/// What becomes of the bounds check.
fn compile(end: &Source, index: &Source) -> Result<String, Error> {
    let (function, trap) = lower(end, index)?;
    let analysis = Analyzer::new().analyze(&function);
    let failure = analysis.loops().iter().flat_map(|of| of.exits()).find(|exit| exit.to() == trap);
    let outcome = match failure.map(|exit| exit.taken()) {
        Some(Taken::Never) => Some("the check is removed".into()),
        Some(Taken::NeverIf(assumptions)) => {
            let guard = Guard::new(assumptions)?;
            let code = emit(guard.check(), &analysis, &function);
            code.map(|code| format!("a copy without the check runs if {guard}\n    {code}"))
        }
        _ => None,
    };
    Ok(outcome.unwrap_or_else(|| "the check stays".into()))
}

const LOOPS: [(&str, Source, Source); 4] = [
    ("for i in 0..length { a[i] }", Length, Counter),
    ("for i in 0..n { a[i] }", Argument, Counter),
    ("for i in 0..n { a[2*i + 1] }", Argument, Add(&Mul(&Number(2), &Counter), &Number(1))),
    ("for i in 0..n { a[load] }", Argument, Load),
];

fn main() -> Result<(), Error> {
    for (text, end, index) in LOOPS {
        println!("{text}\n  {}", compile(&end, &index)?);
    }
    Ok(())
}

#[test]
fn the_check_is_removed_moved_or_kept() {
    let [removed, moved, strided, kept] = LOOPS.map(|(_, end, index)| compile(&end, &index).unwrap());
    assert_eq!((&*removed, &*kept), ("the check is removed", "the check stays"));
    assert_eq!(moved, "a copy without the check runs if %n ule %length\n    arg 0; arg 1; ule");
    assert!(strided.ends_with("arg 0; arg 1; push i32 2; /u; ule"), "{strided}");
}

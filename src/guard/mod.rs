//! Run-time guards: one check for a set of assumptions, and that check as source code.
//!
//! A guard is true exactly where all its assumptions hold, and its code is defined on every input.

mod bounds;
mod builder;
mod c;
mod llvm;
mod native;
mod plan;
mod program;
mod rust;

use crate::emit::Machine;
use crate::error::Error;
use crate::expr::{Condition, Expr, Kind, Op};
use crate::limits::fixed::guard::{MOST_WORD_PRODUCTS, WIDEST_VALUE};
use crate::num::Width;
pub(crate) use llvm::instructions;
use native::Dialect;
use program::Program;
use rustc_hash::FxHashSet;
use std::fmt;

/// A language in which a [`Guard`] can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// LLVM's textual IR, for version 14 or later.
    Llvm,
    /// C99, with GCC's and Clang's built-in functions for counting bits. A parameter past 64 bits is a `__uint128_t`
    /// where the target has one, and else an array of 32-bit words.
    C,
    /// Rust, with nothing from `std`.
    Rust,
}

/// The check to make before a loop that was optimised under assumptions. It prints as that check.
///
/// ```
/// use scev::{Declarations, Guard, Language, Width};
///
/// let mut names = Declarations::new();
/// names.declare_variable("N", Width::I32)?;
/// let guard = Guard::new([names.parse_fact("2*N + 1 < 2^32")?, names.parse_fact("N < 3000000000")?])?;
/// assert_eq!(guard.check().to_string(), "(%N ult 2147483648)");
/// assert!(guard.source(Language::C, "")?.contains("return v_n < 2147483648u;"));
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Guard {
    conditions: Vec<Condition>,
    check: Expr,
    parameters: Vec<Expr>,
}

impl Guard {
    /// The guard for `assumptions`. Bounds on one value are merged, and a loop's unstated count is taken to fit 64 bits.
    ///
    /// It is an error if one of them is invalid.
    pub fn new(assumptions: impl IntoIterator<Item = impl Into<Condition>>) -> Result<Guard, Error> {
        let conditions: Vec<Condition> = assumptions.into_iter().map(Into::into).collect();
        let checks: Vec<Expr> = conditions.iter().map(|condition| condition.check_with(false)).collect();
        checks.iter().try_for_each(Expr::validate)?;
        let check = bounds::conjunction(&checks);
        check.validate()?;
        let mut parameters = vec![];
        find_parameters(&check, &mut FxHashSet::default(), &mut parameters);
        parameters.sort_by_key(|parameter| match parameter.kind() {
            Kind::Variable(variable) => Ok(variable.clone()),
            _ => Err(()),
        });
        Ok(Guard { conditions, check, parameters })
    }

    /// The assumptions that it was made of.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The check as an `i1` expression. It is a constant if the types alone settle it.
    pub fn check(&self) -> &Expr {
        &self.check
    }

    /// The function's parameters: the check's variables by name, then its recurrences, which belong to outer loops
    /// and are passed by their present value.
    pub fn parameters(&self) -> &[Expr] {
        &self.parameters
    }

    /// The check as a function of [`parameters`](Guard::parameters), under a comment that states the assumptions.
    ///
    /// The function is `guard`, or `guard_` and the letters and digits of `label`. In C and Rust, a parameter past 128
    /// bits or any value past 1,024 is an error, and so are dozens of divisions at such a width.
    pub fn source(&self, language: Language, label: &str) -> Result<String, Error> {
        language.admit(std::slice::from_ref(&self.check), &self.parameters)?;
        let program = builder::of_check(label, &self.parameters, &self.check, language.machine());
        let heading = if self.conditions.is_empty() { "Nothing is assumed." } else { "True exactly when:" };
        Ok(language.write(&program, heading, self.conditions.iter().map(Condition::to_string)))
    }
}

impl Language {
    fn machine(self) -> Machine {
        let word = match self {
            Language::Llvm => Width::MAX,
            Language::C => c::C::WIDEST,
            Language::Rust => rust::Rust::WIDEST,
        };
        Machine { word, has_odd_widths: true }
    }

    /// It is an error if the language cannot take `parameters`, or if the code for `exprs` would be too long.
    fn admit(self, exprs: &[Expr], parameters: &[Expr]) -> Result<(), Error> {
        if self == Language::Llvm {
            return Ok(());
        }
        if parameters.iter().any(|parameter| parameter.width() > Width::I128) {
            return Err(Error::TooLarge { what: "for C and Rust, the width of a parameter", limit: 128 });
        }
        let mut widest = Width::I1;
        let mut products = 0;
        for expr in exprs {
            expr.visit(&mut |part| {
                widest = widest.max(part.width());
                products += word_products(part, self.machine());
            });
        }
        if widest.bits() > WIDEST_VALUE {
            return Err(Error::TooLarge {
                what: "for C and Rust, the width of a value",
                limit: WIDEST_VALUE.into(),
            });
        }
        if products > MOST_WORD_PRODUCTS {
            let what = "for C and Rust, the number of word products in wide arithmetic";
            return Err(Error::TooLarge { what, limit: MOST_WORD_PRODUCTS });
        }
        Ok(())
    }

    /// The function, under a comment that lists what it checks and says what its names stand for.
    fn write(self, program: &Program, heading: &str, items: impl Iterator<Item = String>) -> String {
        let (marker, sigil, code) = match self {
            Language::Llvm => (";", "%", llvm::function(program)),
            Language::C => ("//", "", native::function::<c::C>(program)),
            Language::Rust => ("//", "", native::function::<rust::Rust>(program)),
        };
        let mut lines = vec![heading.to_string()];
        lines.extend(items.map(|item| format!("  {item}")));
        for parameter in &program.parameters {
            let name = format!("{sigil}{}", parameter.identifier);
            let ty = parameter.pointer.map_or(parameter.width.to_string(), |ty| ty.to_string());
            lines
                .extend((name != parameter.meaning).then(|| format!("{name} is {ty} {}", parameter.meaning)));
        }
        lines.iter().map(|line| format!("{marker} {}\n", inert(line))).chain([code]).collect()
    }
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.check.readable().fmt(f)
    }
}

/// About how many products of words the top of `expr` is lowered to. Those make nearly all of a long guard.
fn word_products(expr: &Expr, machine: Machine) -> u64 {
    let limbs = machine.limbs(expr.width()) as u64;
    match expr.kind() {
        _ if limbs == 1 => 0,
        Kind::Apply(Op::Mul, factors) => (factors.len() as u64 - 1) * limbs * (limbs + 1) / 2,
        Kind::Apply(Op::UDiv, _) => 8 * limbs * (limbs + 1),
        Kind::Apply(op, _) if op.is_division() || matches!(op, Op::Shl | Op::Shr(_)) => {
            24 * limbs * (limbs + 1)
        }
        Kind::Apply(Op::Select, _) => limbs * (limbs + 1),
        _ => 0,
    }
}

fn find_parameters<'a>(expr: &'a Expr, seen: &mut FxHashSet<&'a Expr>, found: &mut Vec<Expr>) {
    match expr.kind() {
        _ if !seen.insert(expr) => {}
        Kind::Variable(_) | Kind::AddRec(..) => found.push(expr.clone()),
        _ => expr.operands().iter().for_each(|operand| find_parameters(operand, seen, found)),
    }
}

/// Text that can neither end a line comment nor continue it, as `\` and the trigraph `??/` do in C.
fn inert(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_graphic(), " ").trim_end_matches([' ', '\\', '/']).into()
}

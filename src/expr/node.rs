//! The expression graph.
//!
//! A node is well typed and at most [`MAX_DEPTH`] deep, or else it is `Invalid`; no valid node has an invalid operand.

use super::{Loop, Op, Variable, WrapFlags};
use crate::error::Error;
use crate::limits::fixed::input::MAX_DEPTH;
use crate::num::{Int, Width};
use rustc_hash::{FxHashSet, FxHasher};
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(super) const TOO_DEEP: Error = Error::TooLarge { what: "the depth of nesting", limit: MAX_DEPTH as u64 };

/// A tree this small is cheaper to walk again than to remember.
pub(crate) const SMALL_TREE: u64 = 32;

/// An expression over wrapping integers. It is immutable and cheap to clone, and prints in LLVM's SCEV syntax.
///
/// Building one folds nothing and never panics: misuse gives an invalid expression, which spreads to whatever is
/// built from it and is reported by [`validate`](Expr::validate) and by every query.
///
/// ```
/// use scev::{Expr, Point, Width};
///
/// let sum = Expr::constant(Width::I8, 100) * 2 + 57;
/// assert_eq!(sum.to_string(), "((100 * 2) + 57)");
/// assert_eq!(sum.evaluate(&Point::new())?.to_u64(), Some(1));
/// assert!((&sum + sum.zext(Width::I32)).validate().is_err());
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone)]
pub struct Expr(Arc<Node>);

struct Node {
    head: Head,
    operands: Box<[Expr]>,
    width: Width,
    flags: WrapFlags,
    shows_width: bool,
    depth: u32,
    size: u64,
    hash: u64,
}

#[derive(Clone, PartialEq)]
enum Head {
    Constant(Int),
    Variable(Variable),
    Apply(Op),
    AddRec(Loop),
    Invalid(Box<Error>),
}

/// The top of an [`Expr`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind<'a> {
    /// A constant, read as unsigned.
    Constant(&'a Int),
    /// A variable.
    Variable(&'a Variable),
    /// An operator and its operands.
    Apply(Op, &'a [Expr]),
    /// The recurrence `{a0,+,…,+,ak}<L>`: at iteration `i` of `L`, the sum of `aj * C(i, j)`.
    AddRec(&'a Loop, &'a [Expr]),
    /// The result of misuse. [`Expr::validate`] gives the cause.
    Invalid,
}

impl Expr {
    /// `value` modulo 2^`width`.
    pub fn constant(width: Width, value: impl Into<Int>) -> Expr {
        Expr::new(Head::Constant(width.wrap(&value.into())), width, WrapFlags::NONE, Box::default())
    }

    /// The recurrence `{a0,+,a1,+,…}` over `in_loop`. With one operand it is that operand.
    pub fn addrec(in_loop: &Loop, operands: impl IntoIterator<Item = Expr>) -> Expr {
        let operands: Box<[Expr]> = operands.into_iter().collect();
        match common_width("{,+,}", &operands) {
            Ok(_) if operands.len() == 1 => operands[0].clone(),
            Ok(width) => Expr::new(Head::AddRec(in_loop.clone()), width, WrapFlags::NONE, operands),
            Err(error) => Expr::invalid(operands.first().map_or(Width::I1, Expr::width), error),
        }
    }

    /// `op` on `operands`, with a result of `width`.
    ///
    /// An n-ary operator on one operand, and a cast to the same width, are that operand.
    pub fn apply(op: Op, width: Width, operands: impl IntoIterator<Item = Expr>) -> Expr {
        let operands: Box<[Expr]> = operands.into_iter().collect();
        let found = operands.len();
        match operand_width(op, &operands).and_then(|from| op.check_widths(from, width)) {
            Err(error) => Expr::invalid(width, error),
            Ok(()) if op.arity().is_some_and(|arity| arity != found) => {
                Expr::invalid(width, Error::Arity { operator: op.name(), found })
            }
            Ok(())
                if found == 1 && operands[0].width() == width && (op.arity().is_none() || op.is_cast()) =>
            {
                operands[0].clone()
            }
            Ok(()) => Expr::new(Head::Apply(op), width, WrapFlags::NONE, operands),
        }
    }

    pub(crate) fn invalid(width: Width, error: Error) -> Expr {
        Expr::new(Head::Invalid(Box::new(error)), width, WrapFlags::NONE, Box::default())
    }

    fn new(head: Head, width: Width, flags: WrapFlags, operands: Box<[Expr]>) -> Expr {
        let depth = 1 + operands.iter().map(Expr::depth).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            return Expr::invalid(width, TOO_DEEP);
        }
        let size = operands.iter().map(Expr::size).fold(1, u64::saturating_add);
        let mut hasher = FxHasher::default();
        match &head {
            Head::Constant(value) => value.hash(&mut hasher),
            Head::Variable(variable) => variable.hash(&mut hasher),
            Head::Apply(op) => op.hash(&mut hasher),
            Head::AddRec(in_loop) => in_loop.hash(&mut hasher),
            Head::Invalid(_) => {}
        }
        (width, flags, &operands).hash(&mut hasher);
        let shows_width = match &head {
            Head::Variable(variable) => variable.name().starts_with(['%', '@']),
            Head::Apply(Op::Extend(_) | Op::Trunc | Op::Compare(_)) => true,
            Head::Apply(Op::Select) => width == Width::I1 || operands[1..].iter().any(Expr::shows_width),
            _ => width == Width::I1 || operands.iter().any(Expr::shows_width),
        };
        Expr(Arc::new(Node { head, operands, width, flags, shows_width, depth, size, hash: hasher.finish() }))
    }

    /// The misuse that made this expression invalid, if any. It takes constant time.
    pub fn validate(&self) -> Result<(), Error> {
        match &self.0.head {
            Head::Invalid(error) => Err((**error).clone()),
            _ => Ok(()),
        }
    }

    /// The width of the value.
    #[inline]
    pub fn width(&self) -> Width {
        self.0.width
    }

    /// The top node, for matching.
    #[inline]
    pub fn kind(&self) -> Kind<'_> {
        match &self.0.head {
            Head::Constant(value) => Kind::Constant(value),
            Head::Variable(variable) => Kind::Variable(variable),
            Head::Apply(op) => Kind::Apply(*op, self.operands()),
            Head::AddRec(in_loop) => Kind::AddRec(in_loop, self.operands()),
            Head::Invalid(_) => Kind::Invalid,
        }
    }

    /// The value read as unsigned, if this is a constant.
    #[inline]
    pub fn as_constant(&self) -> Option<&Int> {
        match &self.0.head {
            Head::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The operands of the top node.
    #[inline]
    pub fn operands(&self) -> &[Expr] {
        &self.0.operands
    }

    /// The wrap flags of the top node.
    #[inline]
    pub fn flags(&self) -> WrapFlags {
        self.0.flags
    }

    /// This sum, product or recurrence with `flags` in place of its own. Any other expression is unchanged.
    pub fn with_flags(&self, flags: WrapFlags) -> Expr {
        match &self.0.head {
            head @ (Head::Apply(Op::Add | Op::Mul) | Head::AddRec(_)) if flags != self.flags() => {
                Expr::new(head.clone(), self.width(), flags, self.0.operands.clone())
            }
            _ => self.clone(),
        }
    }

    /// The number of nodes if written out as a tree, up to `u64::MAX`.
    #[inline]
    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// The number of nodes on the longest path to a leaf: at most 256.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.0.depth
    }

    /// The operations that it takes to compute. A shared part counts once, `a + (-1 * b)` is one subtraction, and `trunc`
    /// is free.
    pub fn operations(&self) -> u64 {
        let is_minus_one = |part: &Expr| part.as_constant() == Some(&part.width().wrap(&Int::from(-1)));
        let is_negation = |part: &Expr| matches!(part.kind(), Kind::Apply(Op::Mul, factors) if factors.iter().any(is_minus_one));
        let mut seen = FxHashSet::default();
        let mut work = vec![(self, false)];
        let mut total = 0;
        while let Some((part, is_subtracted)) = work.pop() {
            let operands = part.operands();
            if operands.is_empty() || !seen.insert((part, is_subtracted)) {
                continue;
            }
            total += match part.kind() {
                Kind::Apply(Op::Trunc, _) => 0,
                Kind::Apply(Op::Select, _) => 1,
                _ => (operands.len() as u64 - 1).max(1) - u64::from(is_subtracted),
            };
            let subtracts =
                matches!(part.kind(), Kind::Apply(Op::Add, _)) && !operands.iter().all(is_negation);
            work.extend(operands.iter().map(|operand| (operand, subtracts && is_negation(operand))));
        }
        total
    }

    /// The variables that occur, ordered by name.
    pub fn variables(&self) -> Vec<Variable> {
        let mut variables = BTreeSet::new();
        self.visit(&mut |node| {
            if let Kind::Variable(variable) = node.kind() {
                variables.insert(variable.clone());
            }
        });
        variables.into_iter().collect()
    }

    /// Calls `visitor` on each node once, operands first.
    pub(crate) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        fn walk<'a>(expr: &'a Expr, seen: &mut FxHashSet<usize>, visitor: &mut impl FnMut(&'a Expr)) {
            if seen.insert(expr.address()) {
                expr.operands().iter().for_each(|operand| walk(operand, seen, visitor));
                visitor(expr);
            }
        }
        walk(self, &mut FxHashSet::default(), visitor);
    }

    /// Identifies the node while it lives, for memo tables.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Whether a reader who knows the variables' types can tell the width from the text alone.
    pub(super) fn shows_width(&self) -> bool {
        self.0.shows_width
    }

    /// One unequal pair ends the whole comparison, so a pair that was met before is equal.
    fn equals(&self, other: &Expr, met: &mut FxHashSet<(usize, usize)>) -> bool {
        let (a, b) = (&*self.0, &*other.0);
        if Arc::ptr_eq(&self.0, &other.0) {
            return true;
        }
        if (a.hash, a.width, a.flags, a.operands.len()) != (b.hash, b.width, b.flags, b.operands.len()) {
            return false;
        }
        if a.size > SMALL_TREE && !met.insert((self.address(), other.address())) {
            return true;
        }
        a.head == b.head && a.operands.iter().zip(&b.operands).all(|(a, b)| a.equals(b, met))
    }
}

/// The width of all the operands, or of a `select`'s arms.
fn operand_width(op: Op, operands: &[Expr]) -> Result<Width, Error> {
    let (Op::Select, [test, arms @ ..]) = (op, operands) else { return common_width(op.name(), operands) };
    test.validate()?;
    if test.width() != Width::I1 {
        return Err(Error::WidthMismatch { expected: Width::I1, found: test.width() });
    }
    common_width(op.name(), arms)
}

fn common_width(operator: &'static str, operands: &[Expr]) -> Result<Width, Error> {
    operands.iter().try_for_each(Expr::validate)?;
    let expected = operands.first().ok_or(Error::Arity { operator, found: 0 })?.width();
    match operands.iter().map(Expr::width).find(|&width| width != expected) {
        Some(found) => Err(Error::WidthMismatch { expected, found }),
        None => Ok(expected),
    }
}

impl From<Variable> for Expr {
    fn from(variable: Variable) -> Expr {
        let width = variable.width();
        Expr::new(Head::Variable(variable), width, WrapFlags::NONE, Box::default())
    }
}

impl From<&Variable> for Expr {
    fn from(variable: &Variable) -> Expr {
        variable.clone().into()
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Expr {
        Expr::constant(Width::I1, value)
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.equals(other, &mut FxHashSet::default())
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

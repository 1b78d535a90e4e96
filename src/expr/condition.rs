//! Statements about true integers, and the assumptions made of them.
//!
//! A condition is small enough to walk as a tree. One that is misbuilt is `Holds` of an invalid expression.

use super::node::TOO_DEEP;
use super::{Expr, Quantity};
use crate::error::Error;
use crate::limits::fixed::input::{MAX_CLAUSES, MAX_DEPTH};
use crate::num::{Int, Predicate, Sign, Width};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A comparison of true integers. It prints as `<=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
    /// `==`
    Eq,
    /// `!=`
    Ne,
}

impl Relation {
    pub(crate) fn holds(self, left: &Int, right: &Int) -> bool {
        match self {
            Relation::Lt => left < right,
            Relation::Le => left <= right,
            Relation::Gt => left > right,
            Relation::Ge => left >= right,
            Relation::Eq => left == right,
            Relation::Ne => left != right,
        }
    }

    /// The same comparison of machine values that are read by `sign`.
    pub(crate) fn predicate(self, sign: Sign) -> Predicate {
        match self {
            Relation::Lt => Predicate::Lt(sign),
            Relation::Le => Predicate::Le(sign),
            Relation::Gt => Predicate::Gt(sign),
            Relation::Ge => Predicate::Ge(sign),
            Relation::Eq => Predicate::Eq,
            Relation::Ne => Predicate::Ne,
        }
    }

    /// What `predicate` says of its operands, once they are read by its sign.
    pub(crate) fn of(predicate: Predicate) -> Relation {
        match predicate {
            Predicate::Lt(_) => Relation::Lt,
            Predicate::Le(_) => Relation::Le,
            Predicate::Gt(_) => Relation::Gt,
            Predicate::Ge(_) => Relation::Ge,
            Predicate::Eq => Relation::Eq,
            Predicate::Ne => Relation::Ne,
        }
    }

    /// The same test with its sides exchanged.
    pub(crate) fn swapped(self) -> Relation {
        Relation::of(self.predicate(Sign::Unsigned).swapped())
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Relation::Lt => "<",
            Relation::Le => "<=",
            Relation::Gt => ">",
            Relation::Ge => ">=",
            Relation::Eq => "==",
            Relation::Ne => "!=",
        })
    }
}

/// A statement about true integers, such as `2*%N + 1 < 2^32`: a fact, an assumption or a claim.
///
/// In its text a bare value is read as unsigned. [`check`](Condition::check) gives it as an `i1` expression.
#[derive(Clone)]
pub struct Condition(Arc<Node>, Option<Expr>);

impl PartialEq for Condition {
    fn eq(&self, other: &Condition) -> bool {
        self.0 == other.0
    }
}

impl Eq for Condition {}

impl Hash for Condition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Node {
    shape: Shape,
    depth: u32,
    size: u32,
}

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Compare(Relation, Quantity, Quantity),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Holds(Expr),
}

/// The top of a [`Condition`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ConditionKind<'a> {
    /// A comparison of true integers.
    Compare(Relation, &'a Quantity, &'a Quantity),
    /// A conjunction; true if empty.
    All(&'a [Condition]),
    /// A disjunction; false if empty.
    Any(&'a [Condition]),
    /// An `i1` expression is true.
    Holds(&'a Expr),
}

impl Condition {
    /// `left relation right`.
    pub fn compare(relation: Relation, left: Quantity, right: Quantity) -> Condition {
        match left.validate().and(right.validate()) {
            Ok(()) => Condition::leaf(Shape::Compare(relation, left, right)),
            Err(error) => Condition::invalid(error),
        }
    }

    /// Every one of `parts` holds.
    pub fn all(parts: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::join(Shape::All, parts.into_iter().collect())
    }

    /// At least one of `parts` holds.
    pub fn any(parts: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::join(Shape::Any, parts.into_iter().collect())
    }

    /// The `i1` expression `test` is true.
    pub fn holds(test: Expr) -> Condition {
        match test.width() {
            Width::I1 => Condition::leaf(Shape::Holds(test)),
            found => Condition::invalid(
                test.validate().err().unwrap_or(Error::WidthMismatch { expected: Width::I1, found }),
            ),
        }
    }

    fn leaf(shape: Shape) -> Condition {
        Condition(Arc::new(Node { shape, depth: 1, size: 1 }), None)
    }

    fn invalid(error: Error) -> Condition {
        Condition::holds(Expr::invalid(Width::I1, error))
    }

    fn join(shape: fn(Vec<Condition>) -> Shape, parts: Vec<Condition>) -> Condition {
        let depth = 1 + parts.iter().map(|part| part.0.depth).max().unwrap_or(0);
        let size = parts.iter().map(|part| part.0.size).fold(1, u32::saturating_add);
        Condition::invalid(match parts.iter().try_for_each(Condition::validate) {
            Err(error) => error,
            _ if parts.len() == 1 => return parts[0].clone(),
            _ if depth > MAX_DEPTH => TOO_DEEP,
            _ if size > MAX_CLAUSES => {
                Error::TooLarge { what: "the number of clauses", limit: MAX_CLAUSES.into() }
            }
            _ => return Condition(Arc::new(Node { shape: shape(parts), depth, size }), None),
        })
    }

    /// With a check that says the same under the facts of the answer that this belongs to.
    pub(crate) fn with_narrow_check(self, check: Expr) -> Condition {
        Condition(self.0, Some(check))
    }

    pub(super) fn narrow_check(&self) -> Option<&Expr> {
        self.1.as_ref()
    }

    /// The opposite condition.
    pub(crate) fn negated(&self) -> Condition {
        match &self.0.shape {
            Shape::Compare(relation, left, right) => Condition::compare(
                Relation::of(relation.predicate(Sign::Unsigned).negated()),
                left.clone(),
                right.clone(),
            ),
            Shape::All(parts) => Condition::any(parts.iter().map(Condition::negated)),
            Shape::Any(parts) => Condition::all(parts.iter().map(Condition::negated)),
            Shape::Holds(test) => Condition::holds(test + 1),
        }
    }

    /// The top node, for matching.
    pub fn kind(&self) -> ConditionKind<'_> {
        match &self.0.shape {
            Shape::Compare(relation, left, right) => ConditionKind::Compare(*relation, left, right),
            Shape::All(parts) => ConditionKind::All(parts),
            Shape::Any(parts) => ConditionKind::Any(parts),
            Shape::Holds(test) => ConditionKind::Holds(test),
        }
    }

    /// The misuse that made this condition invalid, if any. It takes constant time.
    pub fn validate(&self) -> Result<(), Error> {
        match &self.0.shape {
            Shape::Holds(test) => test.validate(),
            _ => Ok(()),
        }
    }
}

impl From<Expr> for Condition {
    fn from(test: Expr) -> Condition {
        Condition::holds(test)
    }
}

/// A condition that an answer depends on, and that could be neither proved nor refuted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assumption(Condition);

impl Assumption {
    pub(crate) fn new(condition: Condition) -> Assumption {
        Assumption(condition)
    }

    /// The condition, to inspect or to assume in another query.
    pub fn condition(&self) -> &Condition {
        &self.0
    }

    /// The condition for people: `2*%N + 1 < 2^32`.
    pub fn text(&self) -> String {
        self.0.to_string()
    }

    /// The condition as an `i1` expression that never overflows where the answer's facts hold: `(%N ult 2147483648)`.
    pub fn check(&self) -> Expr {
        self.0.check()
    }
}

impl From<Assumption> for Condition {
    fn from(assumption: Assumption) -> Condition {
        assumption.0
    }
}

impl From<&Assumption> for Condition {
    fn from(assumption: &Assumption) -> Condition {
        assumption.0.clone()
    }
}

impl From<&Condition> for Condition {
    fn from(condition: &Condition) -> Condition {
        condition.clone()
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

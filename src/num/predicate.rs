//! The ten comparisons of machine integers.

use super::{Int, Sign, Width};
use std::fmt;

/// A comparison of two integers of one width. It prints as in LLVM: `ult`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Predicate {
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// `<`
    Lt(Sign),
    /// `<=`
    Le(Sign),
    /// `>`
    Gt(Sign),
    /// `>=`
    Ge(Sign),
}
use Predicate::{Ge, Gt, Le, Lt, Ne};
use Sign::{Signed, Unsigned};

const NAMES: [(&str, Predicate); 10] = [
    ("eq", Predicate::Eq),
    ("ne", Ne),
    ("ult", Lt(Unsigned)),
    ("ule", Le(Unsigned)),
    ("ugt", Gt(Unsigned)),
    ("uge", Ge(Unsigned)),
    ("slt", Lt(Signed)),
    ("sle", Le(Signed)),
    ("sgt", Gt(Signed)),
    ("sge", Ge(Signed)),
];

impl Predicate {
    pub(crate) fn from_name(name: &str) -> Option<Predicate> {
        NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub(crate) fn name(self) -> &'static str {
        NAMES.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0)
    }

    /// `None` for `eq` and `ne`.
    pub(crate) fn sign(self) -> Option<Sign> {
        match self {
            Predicate::Eq | Ne => None,
            Lt(sign) | Le(sign) | Gt(sign) | Ge(sign) => Some(sign),
        }
    }

    /// True exactly where `self` is false.
    pub(crate) fn negated(self) -> Predicate {
        match self {
            Predicate::Eq => Ne,
            Ne => Predicate::Eq,
            Lt(sign) => Ge(sign),
            Le(sign) => Gt(sign),
            Gt(sign) => Le(sign),
            Ge(sign) => Lt(sign),
        }
    }

    /// The same test with its operands exchanged.
    pub(crate) fn swapped(self) -> Predicate {
        match self {
            Predicate::Eq | Ne => self,
            Lt(sign) => Gt(sign),
            Le(sign) => Ge(sign),
            Gt(sign) => Lt(sign),
            Ge(sign) => Le(sign),
        }
    }

    pub(crate) fn holds(self, width: Width, left: &Int, right: &Int) -> bool {
        let sign = self.sign().unwrap_or(Unsigned);
        let order = width.read(sign, left).cmp(&width.read(sign, right));
        match self {
            Predicate::Eq => order.is_eq(),
            Ne => order.is_ne(),
            Lt(_) => order.is_lt(),
            Le(_) => order.is_le(),
            Gt(_) => order.is_gt(),
            Ge(_) => order.is_ge(),
        }
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

//! What a guard is asked to test, and which of that a result rests on.

use super::{Form, Nest};
use crate::limits::fixed::affine::WIDEST_GAP;
use std::ops;

/// A test of fixed atoms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Requirement {
    NotNegative(Form),
    NotZero(Form),
    /// On one side at least, no form is negative.
    Either([Vec<Form>; 2]),
}

impl Requirement {
    pub(super) fn forms(&self) -> impl Iterator<Item = &Form> {
        let (first, second): (&[Form], &[Form]) = match self {
            Requirement::NotNegative(form) | Requirement::NotZero(form) => (std::slice::from_ref(form), &[]),
            Requirement::Either([first, second]) => (first, second),
        };
        first.iter().chain(second)
    }

    /// Takes in a test for overlap that is this one but for a few bytes, as those of neighbouring fields are. Each form
    /// becomes the lesser of the two, so a side that passes has passed in both tests.
    fn absorb(&mut self, other: &Requirement) -> bool {
        let (Requirement::Either(own), Requirement::Either(others)) = (self, other) else { return false };
        let is_near = |(own, other): (&Form, &Form)| {
            own.terms == other.terms && (&own.constant - &other.constant).abs() <= WIDEST_GAP.into()
        };
        let mut sides = own.iter().zip(others);
        if !sides.all(|(own, other)| own.len() == other.len() && own.iter().zip(other).all(is_near)) {
            return false;
        }
        for (own, other) in own.iter_mut().flatten().zip(others.iter().flatten()) {
            if other.constant < own.constant {
                own.constant = other.constant.clone();
            }
        }
        true
    }
}

/// A set of a nest's requirements, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::analysis) struct Needs {
    bits: [u64; 4],
    /// It also rests on a cell that keeps its value.
    reads_cell: bool,
}

impl Needs {
    pub(in crate::analysis) const NONE: Needs = Needs { bits: [0; 4], reads_cell: false };
    pub(super) const CELL: Needs = Needs { bits: [0; 4], reads_cell: true };
    const CAPACITY: usize = 256;

    /// Whether the guard has nothing to test for it.
    pub(in crate::analysis) fn is_free(self) -> bool {
        self.bits == [0; 4]
    }

    pub(in crate::analysis) fn reads_cell(self) -> bool {
        self.reads_cell
    }

    pub(in crate::analysis) fn is_within(self, other: Needs) -> bool {
        (self | other).bits == other.bits
    }

    pub(in crate::analysis) fn positions(self) -> impl Iterator<Item = usize> {
        (0..Needs::CAPACITY).filter(move |position| self.bits[position / 64] >> (position % 64) & 1 == 1)
    }
}

impl ops::BitOr for Needs {
    type Output = Needs;

    fn bitor(self, other: Needs) -> Needs {
        Needs {
            bits: std::array::from_fn(|word| self.bits[word] | other.bits[word]),
            reads_cell: self.reads_cell || other.reads_cell,
        }
    }
}

impl ops::BitOrAssign for Needs {
    fn bitor_assign(&mut self, other: Needs) {
        *self = *self | other;
    }
}

impl Nest<'_> {
    /// The set of one requirement that is at least as strong as this, unless the nest has too many.
    pub(super) fn need(&mut self, requirement: Requirement) -> Option<Needs> {
        let known = self.requirements.iter_mut().position(|it| *it == requirement || it.absorb(&requirement));
        let position = known.unwrap_or(self.requirements.len());
        let mut needs = Needs::NONE;
        *needs.bits.get_mut(position / 64)? = 1 << (position % 64);
        if known.is_none() {
            self.requirements.push(requirement);
        }
        Some(needs)
    }

    pub(super) fn requirement(&self, position: usize) -> &Requirement {
        &self.requirements[position]
    }

    /// Whether the ranges of its atoms are enough for a requirement.
    pub(in crate::analysis) fn is_certain(&self, position: usize) -> bool {
        matches!(&self.requirements[position], Requirement::NotNegative(form) if !self.range(form).lo.is_negative())
    }

    /// Whether one requirement follows from another, by the ranges of their atoms.
    pub(in crate::analysis) fn implies(&self, strong: usize, weak: usize) -> bool {
        let covers = |strong: &Form, weak: &Form| !self.range(&(weak - strong)).lo.is_negative();
        let covers_all =
            |strong: &[Form], weak: &[Form]| weak.iter().all(|weak| strong.iter().any(|it| covers(it, weak)));
        match (&self.requirements[strong], &self.requirements[weak]) {
            (Requirement::NotNegative(strong), Requirement::NotNegative(weak)) => covers(strong, weak),
            (Requirement::Either(strong), Requirement::Either(weak)) => {
                strong.iter().all(|strong| weak.iter().any(|weak| covers_all(strong, weak)))
            }
            _ => false,
        }
    }
}

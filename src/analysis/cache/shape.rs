//! Recovers an array's dimensions from the flat offsets of its references.
//!
//! A shape is the bytes that each subscript's unit covers, each a multiple of the next. Whatever the shape, the
//! subscripts times those sizes add up to the offset, so a poor guess changes only costs.

use crate::limits::fixed::cache::MOST_DIVISION_STEPS;
use crate::logic::{Atom, Poly};
use crate::num::Int;
use crate::term::LoopKey;

/// What one reference tells of its array.
pub(super) struct Evidence<'a> {
    pub offset: &'a Poly,
    /// The bytes added by each loop of the nest.
    pub steps: Vec<&'a Poly>,
    /// The bytes that are read or written.
    pub size: u64,
    /// The sizes that the address's instructions scale a variable index by.
    pub declared: &'a [u64],
}

/// The loops of a nest, outermost first, and their trips where those are constant.
pub(super) type Loops<'a> = &'a [(LoopKey, Option<Int>)];

pub(super) struct Shape<'a> {
    pub element: Int,
    /// The sizes above the element's, smallest first.
    rows: Vec<Poly>,
    loops: Loops<'a>,
}

/// The term that is greatest in a graded order.
fn leading(poly: &Poly) -> (&[Atom], &Int) {
    let terms = poly.terms.iter().map(|(atoms, factor)| (&atoms[..], factor));
    terms.max_by_key(|&(atoms, _)| (atoms.len(), atoms)).unwrap_or((&[], &poly.constant))
}

fn magnitude(poly: &Poly) -> Poly {
    if leading(poly).1.is_negative() { -poly } else { poly.clone() }
}

fn factors(poly: &Poly) -> impl Iterator<Item = &Int> {
    poly.terms.iter().map(|term| &term.1).chain([&poly.constant])
}

fn common_factor(poly: &Poly) -> Int {
    poly.content().common_divisor(&poly.constant)
}

/// The quotient and the remainder, which has no term that the divisor's leading one divides.
fn divide(dividend: &Poly, divisor: &Poly) -> (Poly, Poly) {
    let (lead, scale) = leading(divisor);
    let over = |atoms: &[Atom], factor: &Int| {
        let mut others = atoms.to_vec();
        for atom in lead {
            others.remove(others.iter().position(|other| other == atom)?);
        }
        let times = Poly::number(factor.div_floor(scale));
        (!factor.is_zero() && factor.mod_floor(scale).is_zero())
            .then(|| others.into_iter().fold(times, |product, atom| product.times(&Poly::atom(atom))))
    };
    let (mut quotient, mut rest) = (Poly::number(0), dividend.clone());
    for _ in 0..MOST_DIVISION_STEPS {
        let part = rest.terms.iter().find_map(|(atoms, factor)| over(atoms, factor));
        let Some(part) = part.or_else(|| over(&[], &rest.constant)) else { break };
        (quotient, rest) = (&quotient + &part, &rest - &part.times(divisor));
    }
    (quotient, rest)
}

pub(super) fn is_zero(poly: &Poly) -> bool {
    poly.as_number().is_some_and(Int::is_zero)
}

fn divide_exactly(dividend: &Poly, divisor: &Poly) -> Option<Poly> {
    Some(divide(dividend, divisor)).filter(|(_, rest)| is_zero(rest)).map(|(quotient, _)| quotient)
}

impl<'a> Shape<'a> {
    /// Declared sizes are rows. So is a loop's step, if other loops move within it and stay there.
    pub(super) fn of(references: &[Evidence<'_>], loops: Loops<'a>, line: &Int) -> Shape<'a> {
        let sizes =
            references.iter().map(|each| common_factor(each.offset).common_divisor(&each.size.into()));
        let element = sizes.fold(Int::ZERO, |gcd, size| gcd.common_divisor(&size)).max(Int::ONE);
        let mut shape = Shape { element, rows: Vec::new(), loops };
        let mut declared: Vec<u64> = references.iter().flat_map(|each| each.declared).copied().collect();
        declared.sort_unstable();
        declared.dedup();
        for &size in &declared {
            let size = Poly::number(size);
            if divide_exactly(&size, &shape.top()).is_some_and(|length| length.constant > Int::ONE) {
                shape.rows.push(size);
            }
        }
        let steps =
            references.iter().flat_map(|each| each.steps.iter().map(move |step| (magnitude(step), each)));
        let mut steps: Vec<_> = steps.filter(|(step, _)| !is_zero(step)).collect();
        steps.sort_by_cached_key(|(step, _)| (leading(step).0.len(), step.terms.len(), step.constant.abs()));
        for (step, reference) in steps {
            let top = shape.top();
            let Some(length) = divide_exactly(&step, &top) else { continue };
            // The lengths of the steps that move the top subscript and no further.
            let within = reference.steps.iter().zip(loops).filter(|(other, _)| magnitude(other) != step);
            let within = within.filter_map(|(other, (_, trips))| {
                let units = divide_exactly(other, &top)?.as_number()?.abs();
                let is_less = length.as_number().is_none_or(|length| units < *length);
                (is_less && !units.is_zero()).then_some((units, trips))
            });
            let within: Vec<_> = within.collect();
            let span = within
                .iter()
                .try_fold(Int::ZERO, |span, (units, trips)| Some(span + units * (trips.as_ref()? - 1)));
            match length.as_number() {
                _ if within.is_empty() => {}
                None => shape.rows.push(top.times(&length.clone().divided(&common_factor(&length)))),
                // Where rows of constant size are declared, there are no others.
                Some(length) if declared.len() < 2 => {
                    let is_long = || step.as_number().is_some_and(|bytes| bytes >= line);
                    if span.map_or_else(is_long, |span| span < *length) {
                        shape.rows.push(step);
                    }
                }
                Some(_) => {}
            }
        }
        shape
    }

    fn top(&self) -> Poly {
        self.rows.last().cloned().unwrap_or_else(|| Poly::number(self.element.clone()))
    }

    /// Outermost first.
    pub(super) fn subscripts(&self, offset: &Poly) -> Vec<Poly> {
        let (mut subscripts, mut rest) = (Vec::new(), offset.clone());
        for row in self.rows.iter().rev() {
            let subscript = match row.as_number() {
                Some(bytes) => self.fixed_rows(&rest, bytes),
                None => {
                    // What is left of `a[i][n-1-j]` is never positive, so it borrows a row.
                    let (quotient, left) = divide(&rest, row);
                    let borrows = left.constant.is_negative() && !factors(&left).any(Int::is_positive);
                    quotient.offset(-i32::from(borrows))
                }
            };
            rest = &rest - &subscript.times(row);
            subscripts.push(subscript);
        }
        subscripts.push(rest.divided(&self.element));
        subscripts
    }

    /// The number of whole rows in `offset`, such that the middle of the range of what is left lies within one.
    fn fixed_rows(&self, offset: &Poly, row: &Int) -> Poly {
        let (mut rows, mut span) = (Poly::number(0), Int::ZERO);
        for (atoms, factor) in &offset.terms {
            let signed = |size: Int, like: &Int| if like.is_negative() { -size } else { size };
            // A step a little short of a row goes down an antidiagonal.
            let whole = signed((factor.abs() + (row.clone() >> 3)).div_floor(row), factor);
            let left = factor - &whole * row;
            rows.push(atoms.clone(), whole);
            let moved = self.loops.iter().find(|(of, _)| atoms[..] == [Atom::Iteration(*of)]);
            if let Some((_, trips)) = moved.filter(|_| !left.is_zero()) {
                let reach = trips.as_ref().map_or(row.clone() >> 1, |trips| left.abs() * (trips - 1));
                span = span + signed(reach.min(row.clone()), &left);
            }
        }
        rows.offset((&offset.constant + (span >> 1)).div_floor(row))
    }
}

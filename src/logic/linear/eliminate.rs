//! Projects the constraints onto the objective: equations by substitution, then inequalities by conflict resolution, or
//! where that fails by Fourier and Motzkin's method.
//!
//! Each new row is divided by its factors' gcd and rounded, which is what makes wrapping decidable in practice.

use super::super::formula::extent_of;
use super::propagate::{squeeze, tighten};
use super::{Infeasible, Linear, Problem, Unknown};
use crate::limits::Meter;
use crate::limits::fixed::algebra::{MOST_EUCLID_STEPS, MOST_RESOLVENTS};
use crate::num::{Extent, Int};

/// A bound of this many bits is too far to be worth multiplying by.
pub(super) const FAR_BITS: u32 = 24;

/// What elimination found, with the choices left out.
pub(super) struct Projection {
    /// No solution has a greater objective.
    pub bound: Option<Int>,
    /// Values that come as near to a solution with that objective as going back through the steps can.
    pub values: Vec<Int>,
    pub most_rows: usize,
    /// How many rows were derived. A row of long numbers counts as several.
    pub work: usize,
}

enum Step {
    Equals(Unknown, Linear),
    Between(Unknown, Vec<Linear>),
}

pub(super) struct System<'m> {
    meter: &'m Meter,
    pub bounds: Vec<Extent>,
    pub rows: Vec<Linear>,
    steps: Vec<Step>,
    /// A row with a longer factor is dropped: it comes of crossing moduli, and is slow and next to useless.
    longest: u32,
    pub work: usize,
    euclid_steps: usize,
    /// The space of the last row that was not kept.
    spare: Vec<(Unknown, Int)>,
}

/// Past `work_limit` no more unknowns are eliminated, and the bound is the best so far.
pub(super) fn project(
    problem: &Problem,
    objective: &Linear,
    row_limit: usize,
    work_limit: usize,
    meter: &Meter,
) -> Result<Projection, Infeasible> {
    let mut system = System::new(problem, meter);
    let goal = system.bounds.len();
    system.bounds.push([None, None]);
    for row in problem.rows.iter().chain(&envelopes(problem)).chain([&(objective - &Linear::of(goal))]) {
        system.push(row.without_fixed(&system.bounds))?;
    }
    let mut equations: Vec<Linear> =
        problem.equations.iter().map(|sum| sum.without_fixed(&system.bounds)).collect();
    equations.reverse();
    while let Some(equation) = equations.pop() {
        system.solve(equation, &mut equations)?;
    }
    let mut most_rows = system.rows.len();
    if let [_, Some(hi)] = problem.extent(objective) {
        tighten(&mut system.bounds[goal], 1, hi)?;
    }
    let given = system.rows.len();
    let values = match system.resolve(goal, work_limit.min(system.work + MOST_RESOLVENTS))? {
        Some(values) => values,
        None => {
            system.rows.truncate(given);
            while let Some(unknown) = system.cheapest(|it| it == goal).filter(|_| system.work <= work_limit) {
                most_rows = most_rows.max(system.eliminate(unknown, row_limit)?);
            }
            let mut values: Vec<Int> = system.bounds.iter().map(modest).collect();
            values[goal] = system.bounds[goal][1].clone().unwrap_or_default();
            values
        }
    };
    let bound = system.bounds[goal][1].take();
    Ok(Projection { values: system.completed(values), bound, most_rows, work: system.work })
}

/// What the constraints without products say of the kept unknowns alone, as rows, and the work that this took.
pub(super) fn shadow(
    problem: &Problem,
    is_kept: impl Fn(Unknown) -> bool,
    row_limit: usize,
    work_limit: usize,
    meter: &Meter,
) -> Result<(Vec<Linear>, usize), Infeasible> {
    let mut system = System::new(problem, meter);
    let is_product =
        |unknown: Unknown| !is_kept(unknown) && problem.products.iter().any(|product| product[0] == unknown);
    let halves = problem.equations.iter().flat_map(|equation| [-equation, equation.clone()]);
    for row in problem
        .rows
        .iter()
        .cloned()
        .chain(halves)
        .filter(|row| !row.terms.iter().any(|term| is_product(term.0)))
    {
        system.push(row.without_fixed(&system.bounds))?;
    }
    while let Some(unknown) = system.cheapest(&is_kept).filter(|_| system.work <= work_limit) {
        system.eliminate(unknown, row_limit)?;
    }
    system.rows.retain(|row| row.terms.iter().all(|term| is_kept(term.0)));
    Ok((system.rows, system.work))
}

/// McCormick's inequalities: each factor's distance from one of its bounds has a known sign, so their product has too.
fn envelopes(problem: &Problem) -> Vec<Linear> {
    let mut rows = Vec::new();
    for &[product, x, y] in &problem.products {
        for (p, q) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            // Two far bounds make a row of huge factors that says next to nothing.
            if let (Some(a), Some(b)) = (&problem.bounds[x][p], &problem.bounds[y][q])
                && a.bit_len().min(b.bit_len()) < FAR_BITS
            {
                let mut row = Linear::of(product).offset(a * b);
                row.push(x, -b);
                row.push(y, -a);
                rows.push(if p == q { row } else { -&row });
            }
        }
    }
    rows
}

pub(super) fn evaluate(sum: &Linear, values: &[Int]) -> Int {
    let mut total = sum.constant.clone();
    for (unknown, factor) in &sum.terms {
        total.add_product(factor, &values[*unknown]);
    }
    total
}

/// The value in the bounds that is nearest to zero.
pub(super) fn modest([lo, hi]: &Extent) -> Int {
    match (lo, hi) {
        (Some(lo), Some(hi)) if lo.is_positive() => lo.min(hi).clone(),
        (Some(lo), None) if lo.is_positive() => lo.clone(),
        (_, Some(hi)) if hi.is_negative() => hi.clone(),
        _ => Int::ZERO,
    }
}

impl<'m> System<'m> {
    /// With the problem's bounds, and no rows yet.
    fn new(problem: &Problem, meter: &'m Meter) -> System<'m> {
        let factors = problem.rows.iter().chain(&problem.equations).flat_map(|sum| &sum.terms);
        let longest = factors.map(|term| term.1.bit_len()).max().unwrap_or(0).max(FAR_BITS) + FAR_BITS;
        let mut bounds = Vec::with_capacity(problem.bounds.len() + 4);
        bounds.extend_from_slice(&problem.bounds);
        System {
            meter,
            bounds,
            rows: Vec::with_capacity(16),
            steps: Vec::new(),
            longest,
            work: 0,
            euclid_steps: 0,
            spare: Vec::new(),
        }
    }

    fn row_weight(&self) -> usize {
        1 + self.longest as usize / 256
    }

    pub(super) fn push(&mut self, mut row: Linear) -> Result<(), Infeasible> {
        self.work += self.row_weight();
        self.meter.work.charge(self.row_weight());
        if row.terms.len() <= 1 {
            squeeze(&mut self.bounds, &row, false)?;
        } else if !self.is_met(&row)? {
            let content = row.content();
            row = row.divided(&content);
            if let Some(other) = self.rows.iter_mut().find(|other| other.terms == row.terms) {
                other.constant = row.constant.min(other.constant.clone());
            } else if !self.is_too_long(&row) {
                self.rows.push(row);
                return Ok(());
            }
        }
        self.spare = row.terms;
        Ok(())
    }

    pub(super) fn is_too_long(&self, row: &Linear) -> bool {
        row.terms.iter().any(|term| term.1.bit_len() > self.longest)
    }

    /// Whether the bounds alone meet the row.
    fn is_met(&self, row: &Linear) -> Result<bool, Infeasible> {
        match extent_of(row, |&unknown| &self.bounds[unknown]) {
            [_, Some(hi)] if hi.is_negative() => Err(Infeasible),
            [lo, _] => Ok(lo.is_some_and(|lo| !lo.is_negative())),
        }
    }

    /// Takes out the rows that mention `unknown`, and adds its bounds to them.
    fn take_rows(&mut self, unknown: Unknown) -> Vec<Linear> {
        let mut rows: Vec<Linear> = self.rows.extract_if(.., |row| row.factor(&unknown).is_some()).collect();
        let [lo, hi] = std::mem::take(&mut self.bounds[unknown]);
        rows.extend(lo.map(|lo| Linear::of(unknown).offset(-lo)));
        rows.extend(hi.map(|hi| (-&Linear::of(unknown)).offset(hi)));
        rows
    }

    /// Substitutes for an unknown. If no factor is 1 or -1, a step of Euclid's algorithm makes the factors smaller.
    /// When those steps run out the equation is dropped, which only adds solutions, so a bound still holds.
    fn solve(&mut self, equation: Linear, equations: &mut Vec<Linear>) -> Result<(), Infeasible> {
        let content = equation.content();
        if content.is_zero() || !equation.constant.mod_floor(&content).is_zero() {
            return if equation.constant.is_zero() { Ok(()) } else { Err(Infeasible) };
        }
        let equation = equation.divided(&content);
        let Some((unknown, pivot)) = equation.terms.iter().rev().min_by_key(|term| term.1.abs()).cloned()
        else {
            return Ok(());
        };
        let mut value = Linear::number(-equation.constant.div_floor(&pivot));
        for (other, factor) in equation.terms.iter().filter(|term| term.0 != unknown) {
            value.push(*other, -factor.div_floor(&pivot));
        }
        if !pivot.abs().is_one() {
            self.euclid_steps += self.row_weight();
            if self.euclid_steps > MOST_EUCLID_STEPS {
                return Ok(());
            }
            value.push(self.bounds.len(), Int::ONE);
            self.bounds.push([None, None]);
            equations.push(equation);
        }
        let change = &value - &Linear::of(unknown);
        let replace = |sum: &Linear| Some(sum.combine(&Int::ONE, &change, sum.factor(&unknown)?));
        for other in equations {
            if let Some(replaced) = replace(other) {
                *other = replaced;
            }
        }
        self.take_rows(unknown).iter().filter_map(replace).try_for_each(|row| self.push(row))?;
        self.steps.push(Step::Equals(unknown, value));
        Ok(())
    }

    /// For each unknown, on its lower side and its upper: how many rows, and the longest factor.
    pub(super) fn uses(&self) -> Vec<[(usize, u32); 2]> {
        let mut uses = vec![[(0_usize, 0_u32); 2]; self.bounds.len()];
        for (unknown, factor) in self.rows.iter().flat_map(|row| &row.terms) {
            let side = &mut uses[*unknown][usize::from(factor.is_negative())];
            *side = (side.0 + 1, side.1.max(factor.bit_len()));
        }
        uses
    }

    /// The unknown whose elimination loses no integer information, if any, and makes the fewest rows.
    fn cheapest(&self, is_kept: impl Fn(Unknown) -> bool) -> Option<Unknown> {
        let uses = self.uses();
        let used =
            uses.iter().enumerate().filter(|(unknown, [lo, hi])| !is_kept(*unknown) && lo.0 + hi.0 > 0);
        let cost = |&(unknown, [lo, hi]): &(Unknown, &[(usize, u32); 2])| {
            let [below, above] = self.bounds[unknown].each_ref().map(|bound| usize::from(bound.is_some()));
            (lo.1.min(hi.1).max(1), (lo.0 + below) * (hi.0 + above))
        };
        used.min_by_key(cost).map(|entry| entry.0)
    }

    /// Returns how many rows that asked for. Those past the limit are dropped.
    fn eliminate(&mut self, unknown: Unknown, row_limit: usize) -> Result<usize, Infeasible> {
        let rows = self.take_rows(unknown);
        let side = |upper| {
            let factors = rows.iter().filter_map(|row| Some((row, row.factor(&unknown)?)));
            factors.filter(move |(_, factor)| factor.is_negative() == upper)
        };
        let mut dropped = 0;
        for (lower, a) in side(false) {
            for (upper, b) in side(true) {
                if self.rows.len() < row_limit {
                    let (space, common) = (std::mem::take(&mut self.spare), a.common_divisor(b));
                    self.push(lower.combine_in(space, &-b.div_floor(&common), upper, &a.div_floor(&common)))?;
                } else {
                    dropped = 1;
                }
            }
        }
        self.steps.push(Step::Between(unknown, rows));
        Ok(self.rows.len() + dropped)
    }

    /// `values`, with those of the unknowns that were taken out.
    fn completed(&self, mut values: Vec<Int>) -> Vec<Int> {
        for step in self.steps.iter().rev() {
            match step {
                Step::Equals(unknown, value) => values[*unknown] = evaluate(value, &values),
                Step::Between(unknown, rows) => {
                    let mut room: Extent = [None, None];
                    for (row, factor) in rows.iter().filter_map(|row| Some((row, row.factor(unknown)?))) {
                        // Its own value is still zero.
                        let needed = -evaluate(row, &values);
                        match factor.is_negative() {
                            true => {
                                room[1] = room[1].take().into_iter().chain([needed.div_floor(factor)]).min()
                            }
                            false => room[0] = room[0].take().max(Some(needed.div_ceil(factor))),
                        }
                    }
                    values[*unknown] = modest(&room);
                }
            }
        }
        values
    }
}

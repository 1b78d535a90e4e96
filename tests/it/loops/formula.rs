//! An expression of an analysis, read in a run. A variable that is poison may have any bits, as if it had been frozen.

use rustc_hash::FxBuildHasher;
use scev::ir::interpret::State;
use scev::ir::{Block, Function, Value};
use scev::{Analysis, Assumption, Conditional, Expr, Int, Kind, Loop, Op, Point, Variable};
use std::hash::BuildHasher;

pub struct Formula {
    pub expr: Expr,
    pub variables: Vec<(Variable, Value)>,
    pub loops: Vec<(Loop, Block)>,
    divisors: Vec<Expr>,
}

/// Assumptions, each with its check.
pub struct Checks(pub Vec<(Assumption, Formula)>);

/// A formula that is claimed wherever its checks hold.
pub struct Claim {
    pub kind: &'static str,
    pub formula: Formula,
    pub checks: Checks,
}

pub struct Source<'a>(pub &'a Function, pub &'a Analysis);

impl Source<'_> {
    pub fn formula(&self, expr: &Expr) -> Formula {
        let Source(function, analysis) = self;
        let source = |variable: Variable| match analysis.source(function, &variable) {
            Some(value) => (variable, value),
            None => panic!("{variable} in {expr} is no value of the function"),
        };
        let variables = expr.variables().into_iter().map(source).collect();
        let mut formula = Formula { expr: expr.clone(), variables, loops: Vec::new(), divisors: Vec::new() };
        let mut parts = vec![expr];
        while let Some(part) = parts.pop() {
            match part.kind() {
                Kind::Apply(Op::UDiv, [_, by]) if by.as_constant().is_none_or(Int::is_zero) => {
                    formula.divisors.push(by.clone())
                }
                Kind::AddRec(of, _) if formula.loops.iter().all(|known| known.0 != *of) => {
                    let report = analysis.loops().iter().find(|report| report.handle() == of).unwrap();
                    formula.loops.push((of.clone(), report.header()));
                }
                _ => {}
            }
            parts.extend(part.operands());
        }
        formula
    }

    pub fn checks(&self, assumptions: &[Assumption]) -> Checks {
        Checks(assumptions.iter().map(|each| (each.clone(), self.formula(&each.check()))).collect())
    }

    pub fn claim(&self, kind: &'static str, expr: Option<&Expr>) -> Option<Claim> {
        Some(Claim { kind, formula: self.formula(expr?), checks: self.checks(&[]) })
    }

    pub fn conditional(&self, kind: &'static str, conditional: Option<&Conditional>) -> Option<Claim> {
        let (expr, assumptions) = conditional.map(|found| (found.expr(), found.assumptions()))?;
        Some(Claim { kind, formula: self.formula(expr), checks: self.checks(assumptions) })
    }
}

impl Claim {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.checks.0.iter().map(|check| &check.1).chain([&self.formula])
    }
}

impl std::fmt::Display for Claim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind, self.formula.expr)?;
        self.checks.0.iter().try_for_each(|check| write!(f, " if {}", check.0.text()))
    }
}

/// `Err` says what is wrong.
pub type Checked<T = ()> = Result<T, String>;

/// The bits that poison stands for.
#[derive(Clone, Copy)]
pub enum Filling {
    All(i64),
    /// Each variable has its own, drawn from this seed.
    Each(u64),
}

pub struct Reader {
    pub point: Point,
    pub filling: Filling,
}

impl Reader {
    pub fn value(&mut self, formula: &Formula, state: &State<'_>) -> Checked<Int> {
        let (expr, point) = (&formula.expr, &mut self.point);
        for (variable, value) in &formula.variables {
            let filling = match self.filling {
                Filling::All(bits) => bits,
                Filling::Each(seed) => {
                    fastrand::Rng::with_seed(FxBuildHasher.hash_one((seed, value))).i64(..)
                }
            };
            point.set_value(variable, state.value(*value).cloned().unwrap_or(filling.into()));
        }
        for (of, header) in &formula.loops {
            let iteration = state.iteration(*header);
            point.set_iteration(of, iteration.ok_or_else(|| format!("{expr} is used outside {of}"))?);
        }
        if formula.divisors.iter().any(|divisor| divisor.evaluate(point).unwrap().is_zero()) {
            return Err(format!("{expr} divides by zero at {point}"));
        }
        Ok(expr.evaluate(point).unwrap())
    }

    pub fn hold(&mut self, checks: &Checks, state: &State<'_>) -> Checked<bool> {
        checks.0.iter().try_fold(true, |all, (assumption, check)| {
            let holds = !self.value(check, state)?.is_zero();
            match assumption.condition().evaluate(&self.point) {
                Ok(stated) if stated != holds => Err(format!("{} is not {}", assumption.text(), check.expr)),
                _ => Ok(all && holds),
            }
        })
    }

    /// What is claimed here, if anything.
    pub fn claimed(&mut self, claim: &Claim, state: &State<'_>) -> Checked<Option<Int>> {
        let value = self.value(&claim.formula, state)?;
        Ok(self.hold(&claim.checks, state)?.then_some(value))
    }
}

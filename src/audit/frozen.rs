//! The meaning of a claim's expression in a run.
//!
//! Operands are frozen: a variable that is poison has arbitrary bits, which obey none of its attributes, and a claim
//! must hold for every choice of them. Unless the claim's client freezes each variable first, a `umin` of anything that is
//! made of poison is arbitrary too. So is a `umin_seq`, but that evaluates no operand after a zero. A recurrence is not made
//! of its steps in its first iteration.

use super::statement::Statement;
use crate::expr::{Expr, Kind, Op, Point, Variable, WrapFlags};
use crate::limits::fixed::audit::{FILLINGS, MIXTURES, STEPPED};
use crate::num::{Int, Sign};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// What was claimed, and what was observed instead.
pub(super) type Breach = [String; 2];

/// What a claim's variables and loops are at one moment. A variable that is not known is in neither field.
#[derive(Default)]
pub(super) struct Snapshot {
    pub point: Point,
    pub poison: Vec<Variable>,
}

/// Why an expression has no value.
pub(super) enum Fault {
    /// In this node.
    DividesByZero(Expr),
    Unknown,
}

/// A snapshot, with one choice of bits for all that is poison.
pub(super) struct Frozen<'a> {
    point: &'a Point,
    poison: &'a [Variable],
    fillings: &'a [Int],
    trial: usize,
    freezes_variables: bool,
    /// The nodes that were evaluated: the bits of each, and whether it is made of poison.
    known: FxHashMap<Expr, (Int, bool)>,
    chosen: Vec<(Expr, Int)>,
}

impl Snapshot {
    /// The first breach that `judge` finds in some choices of bits for poison.
    pub(super) fn breach(
        &self,
        statement: &Statement,
        judge: impl Fn(&mut Frozen<'_>) -> Option<Breach>,
    ) -> Option<Breach> {
        let fillings = if self.poison.is_empty() { Vec::new() } else { self.fillings(statement) };
        for trial in 0.. {
            let mut frozen = Frozen {
                point: &self.point,
                poison: &self.poison,
                fillings: &fillings,
                trial,
                freezes_variables: statement.freezes_variables,
                known: FxHashMap::default(),
                chosen: Vec::new(),
            };
            if let Some([mut claimed, observed]) = judge(&mut frozen) {
                let choices =
                    Vec::from_iter(frozen.chosen.iter().map(|(part, bits)| format!("{part} as {bits}")));
                if !choices.is_empty() {
                    claimed += &format!(", reading the poison of {}", choices.join(" and "));
                }
                return Some([claimed, observed]);
            }
            let rounds = if frozen.chosen.len() > 1 { 1 + MIXTURES } else { frozen.chosen.len() };
            if trial + 1 >= rounds * fillings.len() {
                break;
            }
        }
        None
    }

    /// The ends of the types, and the neighbours of all that poison may be compared with.
    fn fillings(&self, statement: &Statement) -> Vec<Int> {
        let mut centres = vec![Int::ZERO];
        centres.extend(self.poison.iter().map(|variable| variable.width().least(Sign::Signed)));
        centres.extend(self.point.values().map(|entry| entry.1.clone()));
        statement
            .exprs()
            .for_each(|expr| expr.visit(&mut |node| centres.extend(node.as_constant().cloned())));
        let mut fillings = Vec::new();
        for near in centres.iter().flat_map(|it| [it.clone(), it - 1, it + 1, -it]) {
            if fillings.len() < FILLINGS && !fillings.contains(&near) {
                fillings.push(near);
            }
        }
        fillings
    }
}

impl Frozen<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Int, Fault> {
        self.read(expr).map(|reading| reading.0)
    }

    /// Whether a node is made of poison, if it was evaluated.
    pub(super) fn is_poison(&self, node: &Expr) -> Option<bool> {
        Some(self.known.get(node)?.1)
    }

    fn arbitrary(&mut self, expr: &Expr) -> Int {
        let is_uniform = self.trial < self.fillings.len();
        let dice = if is_uniform {
            self.trial
        } else {
            (FxBuildHasher.hash_one((self.chosen.len(), self.trial)) >> 32) as usize
        };
        let bits = expr.width().wrap(&self.fillings[dice % self.fillings.len()]);
        self.chosen.push((expr.clone(), bits.clone()));
        bits
    }

    fn read(&mut self, expr: &Expr) -> Result<(Int, bool), Fault> {
        if let Some(known) = self.known.get(expr) {
            return Ok(known.clone());
        }
        let reading = match expr.kind() {
            Kind::Constant(bits) => return Ok((bits.clone(), false)),
            Kind::Variable(variable) if self.poison.contains(variable) => (self.arbitrary(expr), true),
            Kind::Variable(variable) => {
                return Ok((self.point.value(variable).ok_or(Fault::Unknown)?.clone(), false));
            }
            Kind::Apply(op, operands) => {
                let (mut values, mut is_poison) = (Vec::new(), false);
                for operand in operands {
                    let (bits, is_tainted) = self.read(operand)?;
                    let stops = op == Op::UMinSeq && bits.is_zero();
                    values.push(bits);
                    is_poison |= is_tainted;
                    if stops {
                        break;
                    }
                }
                match op {
                    _ if op.is_division() && values[1].is_zero() => {
                        return Err(Fault::DividesByZero(expr.clone()));
                    }
                    Op::UMinSeq | Op::Min(Sign::Unsigned) if is_poison && !self.freezes_variables => {
                        (self.arbitrary(expr), true)
                    }
                    _ => (op.evaluate(operands[0].width(), expr.width(), &values), is_poison),
                }
            }
            Kind::AddRec(of, operands) => {
                let bits = self.on_constants(expr)?.evaluate(self.point).map_err(|_| Fault::Unknown)?;
                let used = if self.point.iteration(of).is_some_and(Int::is_zero) {
                    &operands[..1]
                } else {
                    operands
                };
                (bits, used.iter().any(|operand| self.known.get(operand).is_some_and(|known| known.1)))
            }
            Kind::Invalid => return Err(Fault::Unknown),
        };
        self.known.insert(expr.clone(), reading.clone());
        Ok(reading)
    }

    /// The top node, on the values of its operands.
    fn on_constants(&mut self, expr: &Expr) -> Result<Expr, Fault> {
        let operands = expr.operands().iter().map(|it| Ok(Expr::constant(it.width(), self.value(it)?)));
        let operands = operands.collect::<Result<Vec<Expr>, Fault>>()?;
        match expr.kind() {
            Kind::AddRec(of, _) => Ok(Expr::addrec(of, operands)),
            Kind::Apply(op, _) => Ok(Expr::apply(op, expr.width(), operands)),
            _ => Err(Fault::Unknown),
        }
    }

    /// Whether the top node keeps a flag; a recurrence, up to iteration `last` or else the present one.
    pub(super) fn keeps(&mut self, expr: &Expr, flag: WrapFlags, last: Option<&Int>) -> Option<bool> {
        let mut point = Point::new();
        if let Kind::AddRec(of, operands) = expr.kind() {
            let last = last.or(self.point.iteration(of))?;
            (operands.len() == 2 || *last <= Int::from(STEPPED)).then_some(())?;
            point.set_iteration(of, last.clone());
        }
        self.on_constants(expr).ok()?.with_flags(flag).flags_hold(&point).ok()
    }
}

//! Finds the variables and loops that a query touches, and numbers them.
//!
//! Variables follow the order of their names. Loops are in preorder, in the flattest tree in which every recurrence's
//! operands and every loop's count belong to outer loops.

use super::Engine;
use crate::error::Error;
use crate::expr::{Condition, ConditionKind, Expr, Kind, Loop, Quantity, QuantityKind, SMALL_TREE, Variable};
use crate::num::Width;
use crate::term::{LoopKey, Names, Nest, VariableKey};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub(super) struct Survey<'a> {
    engine: &'a Engine,
    variables: Vec<Variable>,
    /// Each with the loops that must be outside it.
    loops: Vec<(Loop, BTreeSet<usize>)>,
    numbers: FxHashMap<Loop, usize>,
    seen: FxHashSet<(Expr, Option<usize>)>,
    pub has_flags: bool,
}

/// The handles, by their keys.
#[derive(Clone)]
pub(super) struct Keys {
    pub variables: Vec<Variable>,
    pub loops: Vec<Loop>,
}

impl Names for std::rc::Rc<Keys> {
    fn variable(&mut self, key: VariableKey, _: Width) -> Expr {
        (&self.variables[key.0 as usize]).into()
    }

    fn of_loop(&mut self, key: LoopKey) -> Loop {
        self.loops[key.index()].clone()
    }
}

impl<'a> Survey<'a> {
    pub(super) fn new(engine: &'a Engine) -> Survey<'a> {
        let (variables, loops, numbers, seen) = Default::default();
        Survey { engine, variables, loops, numbers, seen, has_flags: false }
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Result<(), Error> {
        self.walk(expr, None)
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> Result<(), Error> {
        match condition.kind() {
            ConditionKind::Compare(_, left, right) => {
                self.quantity(left, None).and(self.quantity(right, None))
            }
            ConditionKind::All(parts) | ConditionKind::Any(parts) => {
                parts.iter().try_for_each(|part| self.condition(part))
            }
            ConditionKind::Holds(test) => self.expr(test),
        }
    }

    pub(super) fn of_loop(&mut self, of: &Loop) -> Result<(), Error> {
        self.mention(of, None).map(drop)
    }

    /// Notes the loop, which has to be outside `inside`.
    fn mention(&mut self, of: &Loop, inside: Option<usize>) -> Result<usize, Error> {
        let number = match self.numbers.get(of) {
            Some(&number) => number,
            None if self.engine.names.has_loop(of) => {
                self.numbers.insert(of.clone(), self.loops.len());
                self.loops.push((of.clone(), BTreeSet::new()));
                self.loops.len() - 1
            }
            None => return Err(Error::Foreign(of.to_string())),
        };
        if let Some(inner) = inside {
            self.loops[inner].1.insert(number);
        }
        Ok(number)
    }

    fn quantity(&mut self, quantity: &Quantity, inside: Option<usize>) -> Result<(), Error> {
        match quantity.kind() {
            QuantityKind::Number(_) => Ok(()),
            QuantityKind::Read(_, expr) => self.walk(expr, inside),
            QuantityKind::Count(of) => self.of_loop(of),
            QuantityKind::Iteration(of) => self.mention(of, inside).map(drop),
            QuantityKind::Sum(parts) | QuantityKind::Product(parts) => {
                parts.iter().try_for_each(|part| self.quantity(part, inside))
            }
        }
    }

    /// `expr` must not change in the loop `inside`.
    fn walk(&mut self, expr: &Expr, mut inside: Option<usize>) -> Result<(), Error> {
        if expr.size() > SMALL_TREE && !self.seen.insert((expr.clone(), inside)) {
            return Ok(());
        }
        self.has_flags |= !expr.flags().is_empty();
        match expr.kind() {
            Kind::Invalid => expr.validate()?,
            Kind::Variable(variable) => {
                match variable.counted_loop() {
                    Some(of) => self.of_loop(of)?,
                    None if self.engine.names.has_variable(variable) => {}
                    None => return Err(Error::Foreign(variable.to_string())),
                }
                if let Some(home) = self.engine.program.homes.get(variable) {
                    self.mention(home, inside)?;
                }
                self.variables.push(variable.clone());
            }
            Kind::AddRec(of, _) => inside = Some(self.mention(of, inside)?),
            Kind::Constant(_) | Kind::Apply(..) => {}
        }
        expr.operands().iter().try_for_each(|operand| self.walk(operand, inside))
    }

    /// Adds what the engine knows of the loops that were met, and numbers everything.
    pub(super) fn finish(&mut self) -> Result<(Keys, Nest), Error> {
        let (engine, mut next) = (self.engine, 0);
        while let Some(of) = self.loops.get(next).map(|entry| entry.0.clone()) {
            for outer in engine.outer.get(&of).into_iter().flatten() {
                self.mention(outer, Some(next))?;
            }
            for count in engine.counts.get(&of).into_iter().chain(engine.maxima(&of)) {
                self.quantity(count, Some(next))?;
            }
            next += 1;
        }
        let mut variables = std::mem::take(&mut self.variables);
        variables.sort_unstable();
        variables.dedup();
        let (loops, nest) = self.tree(&self.outermost_first()?);
        Ok((Keys { variables, loops }, nest))
    }

    /// The loops, each after those that must be outside it.
    fn outermost_first(&self) -> Result<Vec<usize>, Error> {
        let rank = |number: usize| {
            (
                self.engine.program.loops.get(&self.loops[number].0).map(|known| known.rank),
                &self.loops[number].0,
                number,
            )
        };
        let mut waits: Vec<usize> = self.loops.iter().map(|entry| entry.1.len()).collect();
        let mut inner = vec![Vec::new(); waits.len()];
        for (number, (_, outers)) in self.loops.iter().enumerate() {
            outers.iter().for_each(|&outer| inner[outer].push(number));
        }
        let mut ready: BTreeSet<_> =
            (0..waits.len()).filter(|&number| waits[number] == 0).map(rank).collect();
        let mut order = Vec::new();
        while let Some((.., number)) = ready.pop_first() {
            order.push(number);
            for &other in &inner[number] {
                waits[other] -= 1;
                ready.extend((waits[other] == 0).then(|| rank(other)));
            }
        }
        let Some(stuck) = waits.iter().position(|&left| left > 0) else { return Ok(order) };
        // Each loop that is left waits for another, so following them leads into a cycle.
        let blocker =
            |at: usize| self.loops[at].1.iter().copied().find(|&outer| waits[outer] > 0).unwrap_or(at);
        let on_cycle = (0..waits.len()).fold(stuck, |at, _| blocker(at));
        let [of, depends_on] = [on_cycle, blocker(on_cycle)].map(|number| self.loops[number].0.to_string());
        Err(Error::NotInvariant { of, depends_on })
    }

    /// A loop's parent is the last in `order` of those outside it, and inherits the others.
    fn tree(&self, order: &[usize]) -> (Vec<Loop>, Nest) {
        let mut position = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &number)| position[number] = at);
        let outside = |&number: &usize| self.loops[number].1.iter().map(|&outer| position[outer]).collect();
        let mut outside: Vec<BTreeSet<usize>> = order.iter().map(outside).collect();
        let (mut children, mut work) = (vec![Vec::new(); order.len()], Vec::new());
        for at in (0..order.len()).rev() {
            let mut outers = std::mem::take(&mut outside[at]);
            match outers.pop_last() {
                Some(parent) => {
                    outside[parent].append(&mut outers);
                    children[parent].push(at);
                }
                None => work.push((at, None)),
            }
        }
        let (mut loops, mut parents) = (Vec::new(), Vec::new());
        while let Some((at, parent)) = work.pop() {
            let key = LoopKey(loops.len() as u32);
            loops.push(self.loops[order[at]].0.clone());
            parents.push(parent);
            work.extend(children[at].iter().map(|&child| (child, Some(key))));
        }
        (loops, Nest::new(&parents))
    }
}

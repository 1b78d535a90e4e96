//! Finds the variables and loops that a query touches, and numbers them.
//!
//! Variables follow the order of their names. Loops are in preorder, in the flattest tree in which every recurrence's
//! operands and every loop's count belong to outer loops.

use super::Engine;
use crate::error::Error;
use crate::expr::{
    Condition, ConditionKind, Expr, Kind, Loop, Op, Quantity, QuantityKind, SMALL_TREE, Variable,
};
use crate::num::Width;
use crate::term::{LoopKey, Names, Nest, VariableKey};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Survey<'a> {
    engine: &'a Engine,
    variables: FxHashSet<Variable>,
    loops: Vec<Met>,
    numbers: FxHashMap<Loop, usize>,
    named_counts: BTreeSet<Loop>,
    /// The loops that were met outside any recurrence's operands and any count.
    in_the_open: BTreeSet<Loop>,
    reading: Reading,
    seen: FxHashSet<(Expr, Option<usize>, Reading)>,
    pub evolutions: BTreeMap<Variable, Expr>,
    pub has_flags: bool,
    pub has_sequential_min: bool,
}

/// A loop, and the numbers of others.
struct Met {
    of: Loop,
    /// Those that must be outside it.
    outside: BTreeSet<usize>,
    /// Those of `outside` in which its count changes.
    count_changes_in: BTreeSet<usize>,
    /// Those whose counts its own names.
    count_names: BTreeSet<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Reading {
    #[default]
    Plain,
    /// A function's value brings its evolution with it.
    WithEvolutions,
    /// The count of the loop with this number.
    Count(usize),
}

/// The handles, by their keys.
#[derive(Clone)]
pub(super) struct Keys {
    pub variables: Vec<Variable>,
    pub loops: Vec<Loop>,
    /// Each loop after those whose counts its own names, and otherwise in preorder.
    pub count_order: Vec<LoopKey>,
    /// The loops whose counts occur as `%L.count`.
    pub named_counts: BTreeSet<Loop>,
}

impl Names for std::rc::Rc<Keys> {
    fn variable(&mut self, key: VariableKey, _: Width) -> Expr {
        (&self.variables[key.index as usize]).into()
    }

    fn of_loop(&mut self, key: LoopKey) -> Loop {
        self.loops[key.index()].clone()
    }
}

impl<'a> Survey<'a> {
    pub(super) fn new(engine: &'a Engine) -> Survey<'a> {
        let (variables, loops, numbers, named_counts, in_the_open, reading, seen, evolutions) =
            Default::default();
        Survey {
            engine,
            variables,
            loops,
            numbers,
            named_counts,
            in_the_open,
            reading,
            seen,
            evolutions,
            has_flags: false,
            has_sequential_min: false,
        }
    }

    /// Takes in the evolutions of the values that the subjects and the facts name, and the tests on the way to the
    /// subjects' loops.
    pub(super) fn follow_program(&mut self) -> &mut Survey<'a> {
        self.reading = Reading::WithEvolutions;
        self
    }

    /// The loops in which what was surveyed so far changes.
    pub(super) fn end_subjects(&mut self) -> Result<BTreeSet<Loop>, Error> {
        let (program, loops) = (&self.engine.program, self.in_the_open.clone());
        if self.reading == Reading::WithEvolutions {
            self.plainly(|survey| {
                loops.iter().flat_map(|of| program.entry(of)).try_for_each(|test| survey.condition(test))
            })?;
        }
        Ok(loops)
    }

    fn plainly(&mut self, work: impl FnOnce(&mut Survey<'a>) -> Result<(), Error>) -> Result<(), Error> {
        let reading = std::mem::take(&mut self.reading);
        work(self)?;
        self.reading = reading;
        Ok(())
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
                let (outside, count_changes_in, count_names) = Default::default();
                self.loops.push(Met { of: of.clone(), outside, count_changes_in, count_names });
                self.loops.len() - 1
            }
            None => return Err(Error::Foreign(of.to_string())),
        };
        match inside {
            Some(inner) => {
                let met = &mut self.loops[inner];
                met.outside.insert(number);
                met.count_changes_in.extend((self.reading == Reading::Count(inner)).then_some(number));
            }
            None => _ = self.in_the_open.insert(of.clone()),
        }
        Ok(number)
    }

    fn count(&mut self, of: &Loop) -> Result<(), Error> {
        let number = self.mention(of, None)?;
        self.named_counts.insert(of.clone());
        if let Reading::Count(user) = self.reading {
            self.loops[user].count_names.insert(number);
        }
        Ok(())
    }

    fn quantity(&mut self, quantity: &Quantity, inside: Option<usize>) -> Result<(), Error> {
        match quantity.kind() {
            QuantityKind::Number(_) => Ok(()),
            QuantityKind::Read(_, expr) => self.walk(expr, inside),
            QuantityKind::Count(of) => self.count(of),
            QuantityKind::Iteration(of) => self.mention(of, inside).map(drop),
            QuantityKind::Sum(parts) | QuantityKind::Product(parts) => {
                parts.iter().try_for_each(|part| self.quantity(part, inside))
            }
        }
    }

    /// `expr` must not change in the loop `inside`.
    fn walk(&mut self, expr: &Expr, mut inside: Option<usize>) -> Result<(), Error> {
        if expr.size() > SMALL_TREE && !self.seen.insert((expr.clone(), inside, self.reading)) {
            return Ok(());
        }
        self.has_flags |= !expr.flags().is_empty();
        match expr.kind() {
            Kind::Invalid => expr.validate()?,
            Kind::Variable(variable) => {
                match variable.counted_loop() {
                    Some(of) => self.count(of)?,
                    None if self.engine.names.has_variable(variable) => {}
                    None => return Err(Error::Foreign(variable.to_string())),
                }
                let program = &self.engine.program;
                if let Some(home) = program.home(variable) {
                    self.mention(home, inside)?;
                }
                if self.reading == Reading::WithEvolutions
                    && let Some(evolution) = program.evolution(variable)
                {
                    self.plainly(|survey| survey.walk(evolution, inside))?;
                    self.evolutions.insert(variable.clone(), evolution.clone());
                }
                self.variables.insert(variable.clone());
            }
            Kind::AddRec(of, _) => inside = Some(self.mention(of, inside)?),
            Kind::Apply(op, _) => self.has_sequential_min |= op == Op::UMinSeq,
            Kind::Constant(_) => {}
        }
        expr.operands().iter().try_for_each(|operand| self.walk(operand, inside))
    }

    /// Adds what the engine knows of the loops that were met, and numbers everything.
    pub(super) fn finish(&mut self) -> Result<(Keys, Nest), Error> {
        let (engine, mut next) = (self.engine, 0);
        while let Some(of) = self.loops.get(next).map(|met| met.of.clone()) {
            self.reading = Reading::Plain;
            for outer in engine.outer.get(&of).into_iter().flatten() {
                self.mention(outer, Some(next))?;
            }
            self.reading = Reading::Count(next);
            for count in engine.counts.get(&of).into_iter().chain(engine.maxima(&of)) {
                self.quantity(count, Some(next))?;
            }
            next += 1;
        }
        let mut variables = Vec::from_iter(self.variables.drain());
        variables.sort_unstable();
        // A count changes wherever one that it names does.
        for number in self.in_count_order(|number| number)? {
            for named in self.loops[number].count_names.clone() {
                let changes_in = self.loops[named].count_changes_in.clone();
                self.loops[number].outside.extend(&changes_in);
                self.loops[number].count_changes_in.extend(changes_in);
            }
        }
        let (loops, nest) = self.tree(&self.outermost_first()?);
        let keys: FxHashMap<&Loop, LoopKey> = loops.iter().zip((0..).map(LoopKey)).collect();
        let key = |number: usize| keys[&self.loops[number].of];
        let count_order = self.in_count_order(key)?.into_iter().map(key).collect();
        Ok((
            Keys { variables, loops, count_order, named_counts: std::mem::take(&mut self.named_counts) },
            nest,
        ))
    }

    /// The loops, each after those that must be outside it.
    fn outermost_first(&self) -> Result<Vec<usize>, Error> {
        let rank = |number: usize| {
            let of = &self.loops[number].of;
            (self.engine.program.loops.get(of).map(|known| known.rank), of)
        };
        self.sorted(|met| &met.outside, rank)
            .map_err(|[of, depends_on]| Error::NotInvariant { of, depends_on })
    }

    /// The loops, each after those whose counts its own names.
    fn in_count_order<R: Ord>(&self, rank: impl Fn(usize) -> R) -> Result<Vec<usize>, Error> {
        self.sorted(|met| &met.count_names, rank).map_err(|[of, _]| Error::CircularCount(of))
    }

    /// The loops by `rank`, but each after its `earlier` ones. The error names a loop on a cycle, and the next.
    fn sorted<R: Ord>(
        &self,
        earlier: impl Fn(&Met) -> &BTreeSet<usize>,
        rank: impl Fn(usize) -> R,
    ) -> Result<Vec<usize>, [String; 2]> {
        let ranked = |number: usize| (rank(number), number);
        let mut waits: Vec<usize> = self.loops.iter().map(|met| earlier(met).len()).collect();
        let mut later = vec![Vec::new(); waits.len()];
        for (number, met) in self.loops.iter().enumerate() {
            earlier(met).iter().for_each(|&other| later[other].push(number));
        }
        let mut ready: BTreeSet<_> =
            (0..waits.len()).filter(|&number| waits[number] == 0).map(ranked).collect();
        let mut order = Vec::new();
        while let Some((_, number)) = ready.pop_first() {
            order.push(number);
            for &other in &later[number] {
                waits[other] -= 1;
                ready.extend((waits[other] == 0).then(|| ranked(other)));
            }
        }
        let Some(stuck) = waits.iter().position(|&left| left > 0) else { return Ok(order) };
        // Each loop that is left waits for another, so following them leads into a cycle.
        let blocker = |at: usize| {
            earlier(&self.loops[at]).iter().copied().find(|&other| waits[other] > 0).unwrap_or(at)
        };
        let on_cycle = (0..waits.len()).fold(stuck, |at, _| blocker(at));
        Err([on_cycle, blocker(on_cycle)].map(|number| self.loops[number].of.to_string()))
    }

    /// A loop's parent is the last in `order` of those outside it, and inherits the others.
    fn tree(&self, order: &[usize]) -> (Vec<Loop>, Nest) {
        let mut position = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &number)| position[number] = at);
        let outside =
            |&number: &usize| self.loops[number].outside.iter().map(|&outer| position[outer]).collect();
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
            loops.push(self.loops[order[at]].of.clone());
            parents.push(parent);
            work.extend(children[at].iter().map(|&child| (child, Some(key))));
        }
        (loops, Nest::new(&parents))
    }
}

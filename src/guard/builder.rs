//! Builds a [`Program`], one step at a time.

use super::program::{Effect, Operand, Parameter, Program, Step, identifier};
use crate::emit::{Limbs, Machine, Number, Target, Walker};
use crate::expr::{Expr, Kind, Op};
use crate::num::{Int, Width};
use rustc_hash::{FxHashMap, FxHashSet};

/// The program that returns `check`, whose variables and recurrences are `parameters`.
pub(super) fn of_check(label: &str, parameters: &[Expr], check: &Expr, machine: Machine) -> Program {
    let mut builder = Builder::default();
    builder.parameters.extend(parameters.iter().map(|value| match value.kind() {
        Kind::AddRec(of, _) => Parameter::new("rec", of.name(), value.to_string(), value.width()),
        _ => Parameter::new("v", &value.to_string(), value.to_string(), value.width()),
    }));
    let indices: FxHashMap<&Expr, usize> = parameters.iter().zip(0..).collect();
    let mut walker = Walker::new(Limbs { target: builder, machine });
    let result = walker.value(check, &|walker, leaf| read_parameter(&mut walker.target, indices[leaf]));
    let mut limbs = walker.target;
    let result = limbs.value(&result, Width::I1);
    limbs.target.finish(label, result)
}

pub(super) fn read_parameter(limbs: &mut Limbs<Builder>, parameter: usize) -> Number<Operand> {
    let width = limbs.target.parameters[parameter].width;
    match limbs.machine.limbs(width) {
        1 => Number::of(Operand::Parameter(parameter)),
        count => limbs.join((0..count).map(|place| Operand::Limb { parameter, place }), width),
    }
}

#[derive(Default)]
pub(super) struct Builder {
    pub(super) parameters: Vec<Parameter>,
    numbers: FxHashMap<Step, usize>,
    steps: Vec<Step>,
    effects: Vec<(usize, Effect)>,
}

impl Builder {
    pub(super) fn effect(&mut self, effect: Effect) {
        self.effects.push((self.steps.len(), effect));
    }

    /// The program that returns `result`, if it gets that far.
    pub(super) fn finish(self, label: &str, result: Operand) -> Program {
        let Builder { mut parameters, steps, effects, .. } = self;
        make_distinct(&mut parameters);
        let mut program = Program { name: identifier("guard", label), parameters, steps, effects, result };
        drop_unused_steps(&mut program);
        program
    }
}

impl Target for Builder {
    type Value = Operand;

    fn constant(&mut self, _: Width, value: &Int) -> Operand {
        Operand::Constant(value.clone())
    }

    fn has(&self, op: Op) -> bool {
        matches!(op, Op::BitAnd | Op::BitOr | Op::BitXor)
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Operand]) -> Operand {
        let constant = |operand: &Operand| match operand {
            Operand::Constant(value) => Some(value.clone()),
            _ => None,
        };
        if let Some(values) = operands.iter().map(constant).collect::<Option<Vec<Int>>>() {
            return Operand::Constant(op.evaluate(from, to, &values));
        }
        let is_settled = match op {
            Op::UDiv => operands[1] == Operand::Constant(Int::ZERO),
            Op::Compare(_) => operands[0] == operands[1],
            _ => false,
        };
        if is_settled {
            return Operand::Constant(op.evaluate(from, to, &[Int::ZERO, Int::ZERO]));
        }
        let step = Step { op, from, to, operands: operands.to_vec() };
        Operand::Step(*self.numbers.entry(step).or_insert_with_key(|step| {
            self.steps.push(step.clone());
            self.steps.len() - 1
        }))
    }
}

fn make_distinct(parameters: &mut [Parameter]) {
    let mut taken = FxHashSet::default();
    let mut suffixes = FxHashMap::default();
    for Parameter { identifier, .. } in parameters {
        let wish = identifier.clone();
        let suffix = suffixes.entry(wish.clone()).or_insert(1_usize);
        while !taken.insert(identifier.clone()) {
            *suffix += 1;
            *identifier = format!("{wish}_{suffix}");
        }
    }
}

/// A lowering writes every limb of a value, of which a truncation may read only some.
fn drop_unused_steps(program: &mut Program) {
    let Program { steps, effects, result, .. } = program;
    let mut roots = vec![result];
    let mut positions = Vec::new();
    for (position, Effect::Require(operand) | Effect::Load { offset: operand, .. }) in effects {
        positions.push(position);
        roots.push(operand);
    }

    let mut is_used = vec![false; steps.len()];
    let mut work: Vec<&Operand> = roots.iter().map(|root| &**root).collect();
    while let Some(operand) = work.pop() {
        if let Operand::Step(index) = *operand
            && !is_used[index]
        {
            is_used[index] = true;
            work.extend(&steps[index].operands);
        }
    }

    // For each old position, how many steps stay before it.
    let mut kept_before = vec![0];
    for (step, is_used) in std::mem::take(steps).into_iter().zip(is_used) {
        if is_used {
            steps.push(step);
        }
        kept_before.push(steps.len());
    }
    for position in positions {
        *position = kept_before[*position];
    }
    for operand in steps.iter_mut().flat_map(|step| &mut step.operands).chain(roots) {
        if let Operand::Step(index) = operand {
            *index = kept_before[*index];
        }
    }
}

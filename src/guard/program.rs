//! A guard as straight-line code: each distinct part is one step of at most two operands, after those that it uses. A plan's
//! guard has loads and early returns between the steps.
//!
//! No step has only constants as operands, and none divides by a constant 0.

use crate::expr::{Expr, Kind, Op};
use crate::ir::Type;
use crate::num::{Int, Width};
use rustc_hash::{FxHashMap, FxHashSet};

/// C99 promises to tell local names apart by their first 63 characters, and LLVM keeps only 1,024. This leaves room for
/// the number that makes a name distinct.
const LONGEST_PARAMETER: usize = 54;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Constant(Int),
    Parameter(usize),
    Step(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub(super) op: Op,
    pub(super) from: Width,
    pub(super) to: Width,
    pub(super) operands: Vec<Operand>,
}

/// An integer or a pointer that the function is given, or that it loads.
pub(super) struct Parameter {
    /// What it stands for.
    pub(super) meaning: String,
    pub(super) identifier: String,
    pub(super) width: Width,
    pub(super) pointer: Option<Type>,
    pub(super) is_loaded: bool,
    /// A step reads its bits. That is not so of a pointer that is only loaded through.
    pub(super) is_read: bool,
}

impl Parameter {
    pub(super) fn new(prefix: &str, name: &str, meaning: String, width: Width) -> Parameter {
        let wish = identifier(prefix, name);
        let identifier = wish[..wish.len().min(LONGEST_PARAMETER)].trim_end_matches('_').to_owned();
        Parameter { meaning, identifier, width, pointer: None, is_loaded: false, is_read: true }
    }
}

pub(super) enum Effect {
    /// Returns false unless the operand is true.
    Require(Operand),
    /// Sets one parameter to what is at an offset from another.
    Load { result: usize, base: usize, offset: Operand, alignment: u64 },
}

pub(super) struct Program {
    pub(super) name: String,
    /// With distinct identifiers, whose prefixes keep them from being keywords, macros or steps' names.
    pub(super) parameters: Vec<Parameter>,
    pub(super) steps: Vec<Step>,
    /// Each with the number of the steps that come before it.
    pub(super) effects: Vec<(usize, Effect)>,
    pub(super) result: Operand,
}

impl Program {
    /// `parameters` are the variables and the recurrences of `check`.
    pub(super) fn of_check(label: &str, parameters: &[Expr], check: &Expr) -> Program {
        let mut lowering = Lowering::default();
        lowering.parameters.extend(parameters.iter().map(|value| match value.kind() {
            Kind::AddRec(of, _) => Parameter::new("rec", of.name(), value.to_string(), value.width()),
            _ => Parameter::new("v", &value.to_string(), value.to_string(), value.width()),
        }));
        let result =
            lowering.operand(check, &mut parameters.iter().zip((0..).map(Operand::Parameter)).collect());
        lowering.finish(label, result)
    }

    /// The effects that come right before a step, or after the last.
    pub(super) fn effects_before(&self, step: usize) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(move |effect| effect.0 == step).map(|effect| &effect.1)
    }
}

/// `prefix` and the words of `text`, in snake case.
fn identifier(prefix: &str, text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(prefix.into(), |name: String, word| name + "_" + &word.to_ascii_lowercase())
}

#[derive(Default)]
pub(super) struct Lowering {
    pub(super) parameters: Vec<Parameter>,
    numbers: FxHashMap<Step, usize>,
    steps: Vec<Step>,
    effects: Vec<(usize, Effect)>,
}

impl Lowering {
    pub(super) fn effect(&mut self, effect: Effect) {
        self.effects.push((self.steps.len(), effect));
    }

    /// The program that returns `result`, if it gets that far.
    pub(super) fn finish(self, label: &str, result: Operand) -> Program {
        let Lowering { mut parameters, steps, effects, .. } = self;
        let (mut taken, mut suffixes) = (FxHashSet::default(), FxHashMap::default());
        for Parameter { identifier, .. } in &mut parameters {
            let (wish, suffix) = (identifier.clone(), suffixes.entry(identifier.clone()).or_insert(1_usize));
            while !taken.insert(identifier.clone()) {
                *suffix += 1;
                *identifier = format!("{wish}_{suffix}");
            }
        }
        Program { name: identifier("guard", label), parameters, steps, effects, result }
    }

    fn operand<'a>(&mut self, expr: &'a Expr, known: &mut FxHashMap<&'a Expr, Operand>) -> Operand {
        if let Some(known) = known.get(expr) {
            return known.clone();
        }
        let Kind::Apply(op, operands) = expr.kind() else {
            return Operand::Constant(expr.as_constant().cloned().unwrap_or_default());
        };
        let step = |operands| Step { op, from: expr.operands()[0].width(), to: expr.width(), operands };
        let mut result = self.operand(&operands[0], known);
        if operands.len() == 1 {
            result = self.push(step(vec![result]));
        }
        for operand in &operands[1..] {
            let operand = self.operand(operand, known);
            result = self.push(step(vec![result, operand]));
        }
        known.insert(expr, result.clone());
        result
    }

    pub(super) fn push(&mut self, step: Step) -> Operand {
        let constant = |operand: &Operand| match operand {
            Operand::Constant(value) => Some(value.clone()),
            _ => None,
        };
        if let Some(values) = step.operands.iter().map(constant).collect::<Option<Vec<Int>>>() {
            return Operand::Constant(step.op.evaluate(step.from, step.to, &values));
        }
        if step.op == Op::UDiv && step.operands[1] == Operand::Constant(Int::ZERO) {
            return Operand::Constant(step.to.wrap(&Int::from(-1)));
        }
        Operand::Step(*self.numbers.entry(step).or_insert_with_key(|step| {
            self.steps.push(step.clone());
            self.steps.len() - 1
        }))
    }
}

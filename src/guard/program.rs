//! A check as straight-line code: each distinct part is one step of at most two operands, after those that it uses.
//!
//! No step has only constants as operands, and none divides by a constant 0.

use crate::expr::{Expr, Kind, Op};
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

pub(super) struct Program<'a> {
    pub(super) name: String,
    pub(super) parameters: &'a [Expr],
    pub(super) steps: Vec<Step>,
    pub(super) result: Operand,
}

impl<'a> Program<'a> {
    /// `parameters` are the variables and the recurrences of `check`.
    pub(super) fn new(label: &str, parameters: &'a [Expr], check: &Expr) -> Program<'a> {
        let known = parameters.iter().zip((0..).map(Operand::Parameter)).collect();
        let mut lowering = Lowering { known, numbers: FxHashMap::default(), steps: vec![] };
        let result = lowering.operand(check);
        Program { name: identifier("guard", label), parameters, steps: lowering.steps, result }
    }

    /// A distinct identifier for each parameter. The prefix keeps it from being a keyword, a macro or a step's name.
    pub(super) fn identifiers(&self) -> Vec<String> {
        let (mut taken, mut suffixes) = (FxHashSet::default(), FxHashMap::default());
        let fresh = |parameter: &Expr| {
            let wish = match parameter.kind() {
                Kind::AddRec(of, _) => identifier("rec", of.name()),
                _ => identifier("v", &parameter.variables()[0].to_string()),
            };
            let wish = wish[..wish.len().min(LONGEST_PARAMETER)].trim_end_matches('_').to_owned();
            let (mut name, suffix) = (wish.clone(), suffixes.entry(wish.clone()).or_insert(1_usize));
            while !taken.insert(name.clone()) {
                *suffix += 1;
                name = format!("{wish}_{suffix}");
            }
            name
        };
        self.parameters.iter().map(fresh).collect()
    }
}

/// `prefix` and the words of `text`, in snake case.
fn identifier(prefix: &str, text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(prefix.into(), |name: String, word| name + "_" + &word.to_ascii_lowercase())
}

struct Lowering<'a> {
    known: FxHashMap<&'a Expr, Operand>,
    numbers: FxHashMap<Step, usize>,
    steps: Vec<Step>,
}

impl<'a> Lowering<'a> {
    fn operand(&mut self, expr: &'a Expr) -> Operand {
        if let Some(known) = self.known.get(expr) {
            return known.clone();
        }
        let Kind::Apply(op, operands) = expr.kind() else {
            return Operand::Constant(expr.as_constant().cloned().unwrap_or_default());
        };
        let step = |operands| Step { op, from: expr.operands()[0].width(), to: expr.width(), operands };
        let mut result = self.operand(&operands[0]);
        if operands.len() == 1 {
            result = self.push(step(vec![result]));
        }
        for operand in &operands[1..] {
            let operand = self.operand(operand);
            result = self.push(step(vec![result, operand]));
        }
        self.known.insert(expr, result.clone());
        result
    }

    fn push(&mut self, step: Step) -> Operand {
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

//! A plan's guard as a function: an [`Emitter`] that builds the program which each language then spells.

use super::Language;
use super::builder::{Builder, read_parameter};
use super::program::{Effect, Operand, Parameter};
use crate::emit::{Limbs, Number, Target};
use crate::error::Error;
use crate::expr::{Expr, Op};
use crate::ir::{Block, Function, Value};
use crate::num::{Int, Width};
use crate::plan::{self, Emitter, Load, Plan};

impl Plan {
    /// The guard as a function of the values that it reads, under a comment that states its steps.
    ///
    /// It is named as by [`Guard::source`](crate::Guard::source), and has the same limits. It takes pointers as pointers,
    /// and makes those of the plan's loads that a test needs. So call it only right before the loop. In C and Rust, a
    /// load or its base must have 8, 16, 32 or 64 bits. It is an error if the plan is of another function,
    /// or for a [run](Plan::run).
    pub fn guard_source(
        &self,
        function: &Function,
        language: Language,
        label: &str,
    ) -> Result<String, Error> {
        if !function.owns_block(self.header()) {
            return Err(Error::OtherFunction("plan"));
        }
        if self.run().is_some() {
            return Err(Error::InvalidFunction(
                "the guard of a run cannot be written as a test of the whole loop".into(),
            ));
        }
        let steps = self.tested_steps();
        let is_native = |value| function.width(value).is_some_and(Width::is_native);
        let mut items = Vec::new();
        for step in &steps {
            items.push(match step {
                plan::Step::Load(load)
                    if language != Language::Llvm && !(is_native(load.value()) && is_native(load.base())) =>
                {
                    let name = function.value_name(load.value());
                    return Err(Error::InvalidFunction(format!(
                        "C and Rust have no type for the load {name} or for its address"
                    )));
                }
                plan::Step::Load(load) => format!(
                    "{} is loaded from {}",
                    function.value_name(load.value()),
                    load.address().readable()
                ),
                plan::Step::Test(test) => test.text(),
                plan::Step::Scan(_) => {
                    return Err(Error::InvalidFunction(
                        "a guard that scans cannot be written as a function".into(),
                    ));
                }
            });
        }
        let exprs: Vec<Expr> = steps.iter().map(expression).collect();
        let variables: Vec<Expr> = exprs.iter().flat_map(Expr::variables).map(|it| Expr::from(&it)).collect();
        language.admit(&exprs, &variables)?;
        let limbs = Limbs { target: Builder::default(), machine: language.machine() };
        let mut source = Source { function, values: Vec::new(), limbs };
        self.emit_steps(&steps, &mut source);
        let program = source.limbs.target.finish(label, Operand::Constant(Int::ONE));
        let heading = if items.is_empty() { "Nothing is assumed." } else { "True exactly when:" };
        Ok(language.write(&program, heading, items.into_iter()))
    }

    /// The steps without the loads that only the claims need.
    fn tested_steps(&self) -> Vec<plan::Step> {
        let (mut needed, mut steps) = (Vec::new(), Vec::new());
        for step in self.steps().iter().rev() {
            if let plan::Step::Load(load) = step {
                if load.known().is_some() || !needed.contains(&load.value()) {
                    continue;
                }
                needed.push(load.base());
            }
            needed.extend(expression(step).variables().iter().filter_map(|it| self.source(it)));
            steps.push(step.clone());
        }
        steps.reverse();
        steps
    }
}

/// What a step computes.
fn expression(step: &plan::Step) -> Expr {
    match step {
        plan::Step::Load(load) => load.offset().clone(),
        plan::Step::Test(test) => test.check(),
        plan::Step::Scan(scan) => scan.offset().clone(),
    }
}

struct Source<'f> {
    function: &'f Function,
    /// What each parameter stands for.
    values: Vec<Value>,
    limbs: Limbs<Builder>,
}

impl Source<'_> {
    fn parameter(&mut self, value: Value) -> usize {
        self.values.iter().position(|&it| it == value).unwrap_or_else(|| {
            let (name, ty) = (self.function.value_name(value), self.function[value].ty);
            let parameter =
                Parameter::new("v", name, name.into(), self.function.width(value).unwrap_or(Width::I64));
            let pointer = ty.is_pointer().then_some(ty);
            self.limbs.target.parameters.push(Parameter { pointer, is_read: false, ..parameter });
            self.values.push(value);
            self.values.len() - 1
        })
    }
}

impl Emitter for Source<'_> {
    type Value = Number<Operand>;

    fn constant(&mut self, width: Width, value: &Int) -> Self::Value {
        self.limbs.constant(width, value)
    }

    fn input(&mut self, value: Value) -> Self::Value {
        let index = self.parameter(value);
        self.limbs.target.parameters[index].is_read = true;
        read_parameter(&mut self.limbs, index)
    }

    fn has(&self, op: Op) -> bool {
        self.limbs.has(op)
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Self::Value]) -> Self::Value {
        self.limbs.apply(op, from, to, operands)
    }

    /// The guard stands before the first backedge.
    fn iteration(&mut self, _: Block, width: Width) -> Self::Value {
        self.limbs.constant(width, &Int::ZERO)
    }

    fn load(&mut self, load: &Load, offset: Self::Value) {
        let offset = self.limbs.value(&offset, load.offset().width());
        let base = self.parameter(load.base());
        let result = self.parameter(load.value());
        self.limbs.target.parameters[result].is_loaded = true;
        self.limbs.target.effect(Effect::Load { result, base, offset, alignment: load.alignment() });
    }

    fn require(&mut self, test: Self::Value) {
        let test = self.limbs.value(&test, Width::I1);
        self.limbs.target.effect(Effect::Require(test));
    }
}

//! From parsed text with its widths to expressions, quantities and conditions.
//!
//! Each node becomes what its role asks for, and is validated at once, so an error names the first node at fault.

use super::Declarations;
use super::infer::Widths;
use super::tree::{Form, Id, Node, Role, Tree};
use crate::error::Error;
use crate::expr::{Condition, Expr, Loop, Op, Quantity, Relation, Variable};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::Width;
use rustc_hash::FxHashMap;

enum Value {
    Expr(Expr),
    Quantity(Quantity),
    Condition(Condition),
}

pub(super) struct Builder<'a> {
    tree: &'a Tree<'a>,
    widths: &'a Widths,
    counts: &'a FxHashMap<&'a str, Loop>,
    declarations: &'a mut Declarations,
    values: Vec<Value>,
    /// The new variables whose width is the default.
    pub(super) defaulted: Vec<Variable>,
    pub(super) took_default_width: bool,
}

impl<'a> Builder<'a> {
    pub(super) fn build(
        tree: &'a Tree<'a>,
        widths: &'a Widths,
        counts: &'a FxHashMap<&'a str, Loop>,
        declarations: &'a mut Declarations,
    ) -> Result<Builder<'a>, Error> {
        let values = Vec::with_capacity(tree.nodes.len());
        let mut builder = Builder {
            tree,
            widths,
            counts,
            declarations,
            values,
            defaulted: vec![],
            took_default_width: false,
        };
        for (id, node) in tree.nodes.iter().enumerate() {
            let value = builder.value(id, node).map_err(|error| tree.locate(id, error))?;
            builder.values.push(value);
            builder.check_signs(node)?;
        }
        builder.defaulted.sort();
        Ok(builder)
    }

    pub(super) fn expr(&self, id: Id) -> Expr {
        match &self.values[id] {
            Value::Expr(expr) => expr.clone(),
            _ => unreachable!("only a node whose role is not `Wrapped` is built as anything else"),
        }
    }

    pub(super) fn quantity(&self, id: Id) -> Quantity {
        match &self.values[id] {
            Value::Quantity(quantity) => quantity.clone(),
            _ => match self.tree.nodes[id].form {
                Form::Apply(op) => Quantity::read(op.reading(), self.expr(id)),
                _ => self.expr(id).unsigned(),
            },
        }
    }

    pub(super) fn condition(&self, id: Id) -> Condition {
        match &self.values[id] {
            Value::Condition(condition) => condition.clone(),
            _ => self.expr(id).into(),
        }
    }

    fn value(&mut self, id: Id, node: &Node) -> Result<Value, Error> {
        let quantities = node.operands.iter().map(|&operand| self.quantity(operand));
        let conditions = node.operands.iter().map(|&operand| self.condition(operand));
        let side = |index: usize| self.quantity(node.operands[index]);
        let value = match (&node.form, node.role, node.inner_role()) {
            (Form::Read(sign), Role::Integer, _) => {
                Value::Quantity(Quantity::read(*sign, self.expr(node.operands[0])))
            }
            (Form::Name(name), Role::Integer, _) if self.counts.contains_key(&**name) => {
                Value::Quantity(Quantity::count(&self.counts[&**name]))
            }
            (Form::Apply(Op::Shl), Role::Integer, _) => {
                let message =
                    "a shift wraps, and a true integer does not; write `x * 2^k`, or `unsigned(x << k)`";
                return Err(Error::Syntax(message.into()));
            }
            (Form::Apply(op), Role::Integer, _) if op.is_on_bits() && !self.is_constant_shift(node) => {
                let message = format!("`{op}` works on bits; write `unsigned(…)` or `signed(…)` around it");
                return Err(Error::Syntax(message));
            }
            (_, _, Role::Wrapped) => Value::Expr(self.wrapped(id, node)?),
            (Form::Number(value), ..) => Value::Quantity(value.clone().into()),
            (Form::Negate, ..) => Value::Quantity(-side(0)),
            (Form::Apply(Op::Add), ..) => Value::Quantity(Quantity::sum(quantities)),
            (Form::Apply(Op::Mul), ..) => Value::Quantity(Quantity::product(quantities)),
            (Form::Relate(relation), ..) => Value::Condition(Condition::compare(*relation, side(0), side(1))),
            (Form::Not, ..) => Value::Condition(self.condition(node.operands[0]).negated()),
            (Form::Apply(Op::And), ..) => Value::Condition(Condition::all(conditions)),
            _ => Value::Condition(Condition::any(conditions)),
        };
        match &value {
            Value::Expr(expr) => expr.validate(),
            Value::Quantity(quantity) => quantity.validate(),
            Value::Condition(condition) => condition.validate(),
        }?;
        Ok(value)
    }

    fn is_constant_shift(&self, node: &Node) -> bool {
        matches!(node.form, Form::Apply(Op::Shr(_))) && self.expr(node.operands[1]).as_constant().is_some()
    }

    /// Refuses `-5 <= x`, which says nothing of an unsigned `x`. `unsigned(x)` is taken at its word.
    fn check_signs(&self, node: &Node) -> Result<(), Error> {
        let (Form::Relate(_), Role::Integer) = (&node.form, node.inner_role()) else { return Ok(()) };
        for [side, other] in [[0, 1], [1, 0]].map(|order| order.map(|index| node.operands[index])) {
            if self.quantity(side).is_above_negative(&self.quantity(other))
                && let Some(id) = self.first_bare_value(side)
            {
                let value = &self.tree.nodes[id];
                let text = &self.tree.sources[value.input][value.span.clone()];
                let message = format!(
                    "this is read as unsigned, but is compared with a negative number; write `signed({text})`"
                );
                return Err(self.tree.refuse(id, message));
            }
        }
        Ok(())
    }

    /// The first expression in a true integer that has no `signed(…)` or `unsigned(…)` around it.
    fn first_bare_value(&self, root: Id) -> Option<Id> {
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let node = &self.tree.nodes[id];
            if let Value::Expr(_) = self.values[id] {
                return Some(id);
            }
            if node.inner_role() == Role::Integer {
                pending.extend(node.operands.iter().rev());
            }
        }
        None
    }

    fn width(&self, id: Id) -> Width {
        self.widths.of(id).unwrap_or_else(|| self.widths.assumed(id, self.declarations.default_width()))
    }

    fn wrapped(&mut self, id: Id, node: &Node) -> Result<Expr, Error> {
        let width = self.width(id);
        self.took_default_width |= self.widths.of(id).is_none();
        let operands: Vec<Expr> = node.operands.iter().map(|&operand| self.expr(operand)).collect();
        // `a - c` is `a + (-c)` without a signed wrap, unless `c` is the least value, which is its own negation.
        let is_least_negated = |&operand: &Id| {
            let Node { form: Form::Negate, operands, .. } = &self.tree.nodes[operand] else { return false };
            self.expr(operands[0]).as_constant() == Some(&width.wrap(&width.least(Signed)))
        };
        if matches!(node.form, Form::Apply(Op::Add))
            && !node.flags.is_empty()
            && node.operands.iter().any(is_least_negated)
        {
            return Err(Error::Syntax(
                "a subtraction of the least signed value cannot take this flag".into(),
            ));
        }
        let expr = match &node.form {
            Form::Number(value) if value.bit_len() > width.bits() => {
                return Err(Error::Syntax(format!("this number does not fit in {width}")));
            }
            Form::Number(value) => Expr::constant(width, value.clone()),
            Form::Name(name) => self.variable(id, name)?.into(),
            Form::Opaque(text) => self.opaque(text, width),
            Form::Typed(_) | Form::Same => return Ok(operands[0].clone()),
            Form::Negate => -&operands[0],
            Form::Not => &operands[0] + 1,
            Form::Apply(op) | Form::Cast(op, _) => Expr::apply(*op, width, operands),
            Form::Address(_) if operands[0].width() > width => operands[0].trunc(width),
            Form::Address(_) => operands[0].zext(width),
            Form::AddRec(name) => Expr::addrec(&self.declarations.mention_loop(name)?, operands),
            Form::Relate(relation @ (Relation::Eq | Relation::Ne)) => {
                operands[0].compare(relation.predicate(Unsigned), &operands[1])
            }
            Form::Relate(relation) => {
                let [unsigned, signed] = [Unsigned, Unsigned.other()].map(|sign| relation.predicate(sign));
                let message =
                    format!("`{relation}` compares true integers; here write `{unsigned}` or `{signed}`");
                return Err(Error::Syntax(message));
            }
            Form::Read(_) => {
                let message =
                    "this is a true integer, which can only be added, multiplied and compared in a fact";
                return Err(Error::Syntax(message.into()));
            }
        };
        Ok(if node.flags.is_empty() { expr } else { expr.with_flags(node.flags) })
    }

    fn variable(&mut self, id: Id, name: &str) -> Result<Variable, Error> {
        if let Some(of) = self.counts.get(name) {
            return Ok(of.count_variable(self.width(id)));
        }
        if let Some(variable) = self.declarations.find_variable(name) {
            return Ok(variable.clone());
        }
        let variable = self.declarations.mention_variable(name, self.width(id))?;
        self.defaulted.extend(self.widths.of(id).is_none().then(|| variable.clone()));
        Ok(variable)
    }

    /// One variable for each width, except that a narrow `vscale` is the low bits of the widest.
    fn opaque(&mut self, text: &str, width: Width) -> Expr {
        let mut own = width;
        if text == "vscale" {
            let known = self.declarations.opaque_variables(text).iter().map(Variable::width);
            own = known.filter(|&known| known >= width).min().unwrap_or_else(|| {
                let is_use =
                    |id: &Id| matches!(&self.tree.nodes[*id].form, Form::Opaque(other) if other == text);
                (0..self.tree.nodes.len()).filter(is_use).map(|id| self.width(id)).fold(width, Width::max)
            });
        }
        Expr::from(self.declarations.mention_opaque(text, own)).trunc(width)
    }
}

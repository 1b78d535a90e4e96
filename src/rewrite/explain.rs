//! A simplification as single steps, from egg's explanations, and the e-graph as a drawing.

use super::greedy::{Kind, Rewriter, Union};
use super::scratch::{ENode, Scratch};
use crate::expr::{Condition, Expr};
use crate::logic::{Cond, Method, Poly};
use crate::num::Sign::Unsigned;
use crate::term::{Exporter, Head, Names, Term, Terms};
use egg::{FlatTerm, Id, Language};
use std::fmt::Write;

/// One step of an explanation: a rule, applied at one place.
#[derive(Clone, Debug)]
pub struct Step {
    rule: &'static str,
    is_backward: bool,
    result: Expr,
    conditions: Vec<(Condition, Justification)>,
}

/// Why a condition may be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Justification {
    /// It follows from the facts.
    Discharged(Method),
    /// It follows from the answer's assumptions.
    Assumed,
    /// The e-graph had found these two values equal, by the facts and the rules.
    Equality,
}

impl Step {
    /// The step from an expression as written to its canonical form.
    pub(crate) fn fold(result: Expr) -> Step {
        Step { rule: "fold", is_backward: false, result, conditions: Vec::new() }
    }

    /// The name of the rule in `rewrite-rules/`. Otherwise it is `fold` for sorting operands and combining constants,
    /// `fact` for an equation that was given, `ring` for equal polynomials, `integers` for index arithmetic, or
    /// `conjecture` for what a prover showed.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// Whether the rule was used from right to left.
    pub fn is_backward(&self) -> bool {
        self.is_backward
    }

    /// The whole expression after this step.
    pub fn result(&self) -> &Expr {
        &self.result
    }

    /// The rule's conditions for this use, without those on constants alone.
    pub fn conditions(&self) -> &[(Condition, Justification)] {
        &self.conditions
    }
}

/// The number of the union that led to `flat`, and whether it was used backwards.
fn union_used(flat: &FlatTerm<ENode>) -> Option<(usize, bool)> {
    match flat.forward_rule.or(flat.backward_rule) {
        Some(symbol) => Some((symbol.as_str().parse().ok()?, flat.forward_rule.is_none())),
        None => flat.children.iter().find_map(union_used),
    }
}

fn export<N: Names>(flat: &FlatTerm<ENode>, terms: &Terms, exporter: &mut Exporter<N>) -> Expr {
    match &flat.node {
        ENode::Whole(term) => exporter.expr(terms, *term),
        ENode::Open(node) => {
            let operands = flat.children.iter().map(|child| export(child, terms, exporter)).collect();
            exporter.assemble(&node.head, node.width, operands)
        }
    }
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Kind::Fold => "fold",
            Kind::Rule(rule) => &rule.name,
            Kind::Fact => "fact",
            Kind::Ring => "ring",
            Kind::Conjecture => "conjecture",
            Kind::Integers => "integers",
        }
    }
}

impl Rewriter<'_> {
    /// The steps from each term to its result, which spell out shared parts, and the e-graph as a drawing.
    ///
    /// The e-graph is made by replaying the unions of both tiers, so to explain a result cannot change it.
    pub(crate) fn explain<N: Names>(
        &mut self,
        pairs: &[[Term; 2]],
        exporter: &mut Exporter<N>,
    ) -> (Vec<Vec<Step>>, String) {
        let (terms, mut scratch, all) = (&self.prover.terms, Scratch::new(true), &|_| true);
        for (number, Union { left, args, right, .. }) in self.log.iter().enumerate() {
            let [from, to] = [left, right].map(|&term| scratch.add(terms, term, all));
            let from = args.as_ref().map_or(from, |args| scratch.add_over(terms, *left, args, all));
            scratch.rebuild();
            scratch.graph.union_trusted(from, to, number.to_string());
        }
        let ends: Vec<[Id; 2]> =
            pairs.iter().map(|pair| pair.map(|term| scratch.add(terms, term, all))).collect();
        scratch.rebuild();
        let steps = ends.into_iter().map(|[from, to]| {
            let mut explanation = scratch.graph.explain_id_equivalence(from, to);
            explanation.make_flat_explanation().iter().filter_map(|flat| self.step(flat, exporter)).collect()
        });
        (steps.collect(), scratch.dot(&self.prover.terms, exporter))
    }

    fn step<N: Names>(&mut self, flat: &FlatTerm<ENode>, exporter: &mut Exporter<N>) -> Option<Step> {
        let ((union, is_backward), mut all) = (union_used(flat)?, Vec::new());
        for (cond, method) in self.log[union].reason.conditions.clone() {
            let parts = if method.is_some() { self.for_people(&cond) } else { vec![cond] };
            let why = method.map_or(Justification::Assumed, Justification::Discharged);
            all.extend(parts.into_iter().map(|part| (part, why)));
        }
        let (terms, reason) = (&self.prover.terms, &self.log[union].reason);
        for [left, right] in
            reason.equalities.iter().map(|pair| pair.map(|term| Poly::read(terms, Unsigned, term)))
        {
            all.push((Cond::equal(&left, &right), Justification::Equality));
        }
        let conditions = all.into_iter().map(|(cond, why)| (cond.export(terms, exporter), why)).collect();
        Some(Step {
            rule: reason.kind.name(),
            is_backward,
            conditions,
            result: export(flat, terms, exporter),
        })
    }
}

impl Scratch {
    /// The e-graph in Graphviz's language, with a box around each class.
    fn dot<N: Names>(&self, terms: &Terms, exporter: &mut Exporter<N>) -> String {
        let mut classes: Vec<_> = self.graph.classes().collect();
        classes.sort_by_key(|class| class.id);
        let (mut text, mut edges) = (String::from("digraph egraph {\n  compound=true\n"), String::new());
        for class in classes {
            _ = writeln!(text, "  subgraph cluster_{} {{\n    style=dotted", class.id);
            for (index, node) in class.nodes.iter().enumerate() {
                let label = match node {
                    ENode::Whole(term) => exporter.expr(terms, *term).to_string(),
                    ENode::Open(node) => match &node.head {
                        Head::Apply(op) => format!("{op} {}", node.width),
                        Head::AddRec(of) => {
                            format!("{{,+,}}<{}> {}", exporter.names.of_loop(*of), node.width)
                        }
                        leaf => format!("{} {}", node.width, exporter.assemble(leaf, node.width, Vec::new())),
                    },
                };
                let label = label.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
                _ = writeln!(text, "    n{}_{index} [label=\"{label}\"]", class.id);
                for (position, &child) in node.children().iter().enumerate() {
                    let child = self.graph.find(child);
                    let head =
                        if child == class.id { String::new() } else { format!(", lhead=cluster_{child}") };
                    _ = writeln!(edges, "  n{}_{index} -> n{child}_0 [label={position}{head}]", class.id);
                }
            }
            text += "  }\n";
        }
        text + &edges + "}\n"
    }
}

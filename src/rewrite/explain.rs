//! A simplification as single steps, from egg's explanations, and the e-graph as a drawing.

use super::saturate::Rewriter;
use super::scratch::{ENode, Scratch};
use crate::expr::{Condition, Expr};
use crate::logic::Method;
use crate::term::{Exporter, Head, Names, Term, Terms};
use egg::{FlatTerm, Language};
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
}

impl Step {
    /// The step from an expression as written to its canonical form.
    pub(crate) fn fold(result: Expr) -> Step {
        Step { rule: "fold", is_backward: false, result, conditions: Vec::new() }
    }

    /// The name of the rule in `rewrite-rules/`, or `fold` for sorting operands and combining constants.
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

impl Rewriter<'_> {
    /// The steps from `term` to `result`, which an explaining rewriter made of it. They spell out shared parts.
    pub(crate) fn explain<N: Names>(
        &mut self,
        term: Term,
        result: Term,
        exporter: &mut Exporter<N>,
    ) -> Vec<Step> {
        let Some(scratch) = self.scratch.as_mut().filter(|_| self.explains && term != result) else {
            return Vec::new();
        };
        let [from, to] = [term, result].map(|term| scratch.add(&self.prover.terms, term, &|_| true));
        scratch.graph.rebuild();
        let mut explanation = scratch.graph.explain_id_equivalence(from, to);
        let mut steps = Vec::new();
        for flat in explanation.make_flat_explanation() {
            let Some((union, is_backward)) = union_used(flat) else { continue };
            let mut conditions = Vec::new();
            for (cond, method) in self.reasons[union].conditions.clone() {
                let parts = if method.is_some() { self.for_people(&cond) } else { vec![cond] };
                let why = method.map_or(Justification::Assumed, Justification::Discharged);
                conditions.extend(parts.iter().map(|part| (part.export(&self.prover.terms, exporter), why)));
            }
            let fold = Step::fold(export(flat, &self.prover.terms, exporter));
            let rule = self.reasons[union].rule.map_or(fold.rule, |rule| &rule.name);
            steps.push(Step { rule, is_backward, conditions, ..fold });
        }
        steps
    }

    /// The e-graph of an explaining rewriter in Graphviz's language, with a box around each class.
    pub(crate) fn dot<N: Names>(&mut self, roots: &[Term], exporter: &mut Exporter<N>) -> String {
        let (terms, scratch) = (&self.prover.terms, self.scratch.get_or_insert_with(|| Scratch::new(true)));
        roots.iter().for_each(|&root| _ = scratch.add(terms, root, &|_| true));
        scratch.graph.rebuild();
        let mut classes: Vec<_> = scratch.graph.classes().collect();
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
                    let child = scratch.graph.find(child);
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

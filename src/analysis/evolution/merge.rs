//! Proofs by cases on the edge that led to a merge, such as the one between a vectorised loop and its remainder.

use super::{Evolution, MOST_INCOMING, Scope, Site};
use crate::ir::{EdgeId, Op, Value};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;
use crate::term::{Leaf, Term};

impl Evolution<'_> {
    /// Whether `goal` holds in a context of the whole function's scope, whichever edge set the last merged value in it.
    pub(crate) fn proves_by_edges(&mut self, context: Context, goal: &Cond) -> bool {
        let Some((variable, value, edges)) = self.last_merged(goal) else { return false };
        let known = self.prover.relevant(context, goal);
        edges.into_iter().all(|edge| {
            let Some(argument) = self.incoming(Scope::WHOLE, value, &[edge]) else { return false };
            let (on_edge, terms) = (self.on_edge(edge), &self.prover.terms);
            let is =
                Cond::equal(&Poly::read(terms, Unsigned, variable), &Poly::read(terms, Unsigned, argument));
            let context = self.prover.facts.add_all(on_edge, known.iter().chain([&is]));
            let goal = goal.map(&mut |poly| {
                self.prover.map_terms(poly, |prover, term| {
                    prover.terms.substitute(term, &mut |_, part| (part == variable).then_some(argument))
                })
            });
            self.prover.patiently(|prover| prover.proves(context, &goal))
        })
    }

    /// The variable of a parameter that heads no cycle, the parameter, and the edges that set it.
    fn last_merged(&self, goal: &Cond) -> Option<(Term, Value, Vec<EdgeId>)> {
        let (function, cfg, mut variables) = (self.function, self.cfg, Vec::new());
        for term in goal.atoms().into_iter().filter_map(|atom| atom.term()) {
            self.prover.terms.leaves(term, |leaf| {
                if let Leaf::Variable(variable) = leaf {
                    variables.push(variable);
                }
            });
        }
        let merged = variables.into_iter().filter_map(|variable| {
            let value =
                self.value_of(variable).filter(|&value| matches!(function[value].op, Op::Parameter(_)))?;
            let block = function[value].block?;
            let is_merge = cfg.loop_headed_by(block).is_none()
                && !cfg.is_irreducible(block)
                && (2..=MOST_INCOMING).contains(&cfg.predecessors(block).len());
            is_merge.then_some((variable, value, block))
        });
        let (variable, value, block) = merged.max_by_key(|entry| entry.1.index())?;
        Some((variable, value, cfg.predecessors(block).to_vec()))
    }

    /// The facts on taking an edge that is no backedge, without those of the loops that it leaves.
    fn on_edge(&mut self, edge: EdgeId) -> Context {
        if let Some(ended) = self.outermost_left(edge.from, self.function.edge(edge).target) {
            return self.entry_context(Scope::WHOLE, ended);
        }
        let context = self.context_after(Scope::WHOLE, edge.from);
        let test = self.edge_test(Scope::WHOLE, edge, Site::at(edge.from));
        test.map_or(context, |test| self.prover.facts.add(context, test.when(true)))
    }
}

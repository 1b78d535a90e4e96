//! How one iteration changes the header's parameters that are no recurrences.
//!
//! # Poison
//!
//! ```c
//! for (i = 0, kept = 0; i < n; i++) if (wanted(i)) kept++;    // add nsw
//! ```
//!
//! A fact must hold for a variable that is poison too, and no relation holds for all bits. So the bits are chosen: a
//! parameter that is poison takes those of the term that its edge passes. One that is not poison has them anyway. Each
//! parameter then equals that term in every run, and an induction over the terms is valid. Such a choice is like a
//! definition, so `evolution/publish.rs` lets no claim name the variable where it may be poison.
//!
//! Flags say more than terms, but only of a value that is not poison. They are used where poison would be undefined
//! behaviour by the end of the header. A bound on the backedges concerns only the iterations that reach a latch, so for
//! that it is enough that the poison would be undefined behaviour by then.

use super::Counter;
use super::paths::Path;
use crate::analysis::values::{Site, View};
use crate::ir::{EdgeId, Op, Reached, Value};
use crate::limits::fixed::analysis::{LARGEST_SLICE, MOST_PATHS, MOST_RELATED};
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::{Sign, Width};
use crate::term::{Args, Head, LoopKey, Term, Terms};

/// The parameters without a recurrence that some exit depends on.
pub(super) struct Irregular {
    pub parameters: Vec<Value>,
    pub variables: Args,
    /// What they are in the first iteration.
    starts: Args,
    /// The values in the loop that the exits depend on.
    pub slice: Vec<Value>,
}

/// The iterations that a transition speaks of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Iterations {
    Started,
    /// Those that take a backedge.
    Completed,
}

#[derive(Clone)]
pub(super) struct Transition {
    /// Into the first iteration.
    pub entry: Step,
    /// Into the next, for each path.
    pub steps: Vec<Step>,
}

/// One way into the header.
#[derive(Clone)]
pub(super) struct Step {
    of: LoopKey,
    is_entry: bool,
    /// The facts on taking it.
    pub taken: Context,
    /// Those, and what else holds if it leads to one of the transition's iterations.
    pub context: Context,
    pub arguments: Vec<Argument>,
}

#[derive(Clone)]
pub(super) struct Argument {
    pub variable: Term,
    pub term: Term,
    /// Unsigned and signed.
    readings: [Poly; 2],
}

impl Step {
    /// What `poly` comes to behind the step. It reads the variables, recurrences of the loop, and invariants.
    pub(super) fn after(&self, terms: &mut Terms, poly: &Poly) -> Poly {
        let argument = |term: Term| self.arguments.iter().find(|argument| argument.variable == term);
        poly.substitute(|atom| match atom {
            Atom::Iteration(of) if of == self.of => {
                Some(if self.is_entry { Poly::number(0) } else { Poly::iteration(of).offset(1) })
            }
            Atom::Read(sign, term) if !terms.is_invariant(term, self.of) => Some(match argument(term) {
                Some(argument) => argument.readings[sign as usize].clone(),
                None => {
                    let term = terms.substitute(term, &mut |terms, part| {
                        argument(part).map(|argument| argument.term).or_else(|| self.recurrence(terms, part))
                    });
                    Poly::read(terms, sign, term)
                }
            }),
            _ => None,
        })
    }

    fn recurrence(&self, terms: &mut Terms, term: Term) -> Option<Term> {
        let mut args =
            (*terms.head(term) == Head::AddRec(self.of)).then(|| Args::from_slice(terms.args(term)))?;
        if self.is_entry {
            return Some(args[0]);
        }
        for index in 1..args.len() {
            args[index - 1] = terms.add(args[index - 1], args[index]);
        }
        Some(terms.addrec(self.of, &args))
    }
}

impl Counter<'_, '_> {
    /// The values in the loop that `roots` are computed from by its own arithmetic, across iterations.
    pub(super) fn arithmetic_behind(&self, roots: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let (function, mut found) = (self.values.function, Vec::new());
        function.trace(roots, |value, block| {
            let is_inside = self.values.cfg.contains(self.of, block) && found.len() < 2 * LARGEST_SLICE;
            found.extend(is_inside.then_some(value));
            is_inside && !function.is_input(value) && !matches!(function[value].op, Op::Load(..))
        });
        found
    }

    /// Those behind the values `tested`, if there are any. One that is only ever loaded keeps to no relation.
    pub(super) fn irregular(&mut self, view: View, tested: Vec<Value>) -> Option<Irregular> {
        let (function, edges) = (self.values.function, &self.values.cfg[self.of]);
        let slice = self.arithmetic_behind(tested);
        let (mut parameters, mut variables, mut starts) = (Vec::new(), Args::new(), Args::new());
        for &value in slice.iter().filter(|&&value| function.is_parameter_of(value, edges.header)) {
            let (Some(term), &Op::Parameter(index)) = (self.values.term(view, value), &function[value].op)
            else {
                continue;
            };
            let next = edges.backedges.iter().map(|&edge| function.edge(edge).arguments[index]);
            if parameters.len() < MOST_RELATED
                && self.values.value_of(term) == Some(value)
                && !self.values.prover.terms.is_restricted(term)
                && let Some(start) = self.values.incoming(self.parent, value, &edges.entries)
                && self.arithmetic_behind(next).iter().any(|&it| function.is_parameter_of(it, edges.header))
            {
                parameters.push(value);
                variables.push(term);
                starts.push(start);
            }
        }
        (!parameters.is_empty() && edges.backedges.len() <= MOST_PATHS).then_some(Irregular {
            parameters,
            variables,
            starts,
            slice,
        })
    }

    /// What holds in the first iteration.
    pub(super) fn first_state(&self, irregular: &Irregular) -> Vec<Cond> {
        let read = |&term: &Term| Poly::read(&self.values.prover.terms, Sign::Unsigned, term);
        let each = irregular
            .variables
            .iter()
            .zip(&irregular.starts)
            .map(|(now, start)| Cond::equal(&read(now), &read(start)));
        each.chain([Cond::Zero(Poly::iteration(self.of.into()))]).collect()
    }

    /// Whether the parameter is not poison in any of these iterations.
    fn is_defined(&self, parameter: Value, iterations: Iterations) -> bool {
        let (function, cfg) = (self.values.function, self.values.cfg);
        let header = cfg[self.of].header;
        let is_fatal_by = |block| self.values.poison.is_excluded(parameter, &Reached::End(block).into());
        match iterations {
            Iterations::Completed => is_fatal_by(cfg.latch_dominator(self.of)),
            Iterations::Started => {
                !function[header].instructions.iter().any(|&value| function[value].op.effects().may_stop())
                    && is_fatal_by(header)
            }
        }
    }

    /// Whether more flags can be trusted in the iterations that take a backedge than in all.
    pub(super) fn is_defined_late(&self, irregular: &Irregular) -> bool {
        let (function, edges) = (self.values.function, &self.values.cfg[self.of].backedges);
        irregular.parameters.iter().any(|&parameter| {
            let is_tested = |&edge: &EdgeId| {
                let argument = function.common_argument(parameter, &[edge]);
                argument.is_some_and(|it| self.values.poison.is_excluded(it, &Reached::Edge(edge).into()))
            };
            self.is_defined(parameter, Iterations::Completed)
                && !self.is_defined(parameter, Iterations::Started)
                && !edges.iter().all(is_tested)
        })
    }

    /// It speaks of the iterations `wanted`, and `known` holds at the header. There is none as soon as the steps so far are
    /// not worth going on with.
    pub(super) fn transition(
        &mut self,
        irregular: &Irregular,
        wanted: Iterations,
        known: &[Cond],
        mut is_worth_more: impl FnMut(&mut Self, &[Step]) -> bool,
    ) -> Option<Transition> {
        let (function, edges, of) = (self.values.function, &self.values.cfg[self.of], self.of.into());
        let step = |counter: &mut Self, edges: &[_], path: Option<&Path>| {
            let (view, site) = (path.map_or(counter.parent, |path| path.view), Site::on(function, edges[0]));
            let (mut arguments, mut defined) = (Vec::new(), Vec::new());
            for (&parameter, &variable) in irregular.parameters.iter().zip(&irregular.variables) {
                let term = counter.values.incoming(view, parameter, edges)?;
                let mut readings =
                    Sign::BOTH.map(|sign| Poly::read(&counter.values.prover.terms, sign, term));
                let argument = function.common_argument(parameter, edges).filter(|_| edges.len() == 1);
                if let Some(argument) = argument {
                    let is_defined = counter.is_defined(parameter, Iterations::Started)
                        || counter.is_defined(parameter, wanted)
                        || counter.values.poison.is_excluded(argument, &Reached::Edge(edges[0]).into());
                    if is_defined {
                        readings =
                            counter.values.readings(view, argument, site, &mut defined)?.map(|it| it.0);
                        path.into_iter()
                            .for_each(|path| counter.flag_facts(path, argument, site, &mut defined));
                    }
                }
                arguments.push(Argument { variable, term, readings });
            }
            let facts = &mut counter.values.prover.facts;
            let taken = path.map_or(counter.entry, |path| facts.add(path.context, path.taken.clone()));
            Some(Step {
                of,
                is_entry: path.is_none(),
                taken,
                context: facts.add_all(taken, &defined),
                arguments,
            })
        };
        let (entry, mut steps) = (step(self, &edges.entries, None)?, Vec::new());
        for &edge in &edges.backedges {
            let passed = irregular.parameters.iter().filter_map(|&it| function.common_argument(it, &[edge]));
            let passed: Vec<Value> = passed.collect();
            for choices in self.cases(&passed) {
                if !is_worth_more(self, &steps) {
                    return None;
                }
                let Some(path) = self.path(edge, &passed, known, choices) else { continue };
                steps.push(step(self, &[edge], Some(&path))?);
            }
            if steps.len() > MOST_PATHS {
                return None;
            }
        }
        Some(Transition { entry, steps })
    }

    /// The width of the widest of them.
    pub(super) fn widest(&self, irregular: &Irregular) -> Width {
        irregular.variables.iter().map(|&it| self.values.prover.terms.width(it)).fold(Width::I1, Ord::max)
    }
}

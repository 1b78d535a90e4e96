//! The goals of each kind of claim. Those of a count are in [`count`](super::count).
//!
//! A claim about a value may assume itself in the previous iteration. A claim about how a loop ends is proved on each
//! exit. What is proved becomes a fact for later proofs, and nothing else that was claimed is ever assumed.

use super::facts::{Context, Fact, Role, Spot};
use super::formula::{Substitution, Term};
use super::lower::{Lowered, Lowering};
use super::model::Model;
use super::names::Names;
use super::solver::{Effort, Solver};
use super::statement::{Assertion, Course, Premise, Property, Site, Statement};
use crate::expr::{Expr, Kind};
use crate::ir::{Block, EdgeId, Function, LoopId, Op, Value};
use crate::limits::fixed::audit::{TALLIES, TESTS_ON_THE_WAY, UNROLLED};
use crate::num::{Int, Sign};

/// Why a claim was not proved.
pub(super) struct Failure {
    pub reason: String,
    /// The goals that did not follow, where a search may start.
    pub open: Vec<(Context, Term)>,
    /// The innermost loop around them.
    pub within: Option<LoopId>,
}

impl From<String> for Failure {
    fn from(reason: String) -> Failure {
        Failure { reason, open: Vec::new(), within: None }
    }
}

pub(super) struct Prover<'a, 'f> {
    pub model: Model<'f>,
    pub solver: Solver,
    pub names: &'a Names<'f>,
}

/// One place at which a goal has to hold.
struct Case {
    context: Context,
    within: Option<LoopId>,
    /// At an exit whose count is proved, this puts the count for the iteration.
    last: Option<Substitution>,
}

/// Whether the proof of a statement leaves a fact for later ones.
pub(super) fn is_remembered(function: &Function, statement: &Statement) -> bool {
    match statement.assertion {
        Assertion::Loop(_, Course::Count(_)) => true,
        Assertion::At(Site::Value(value), _) => {
            matches!(function[value].op, Op::Parameter(_)) && statement.premises.is_empty()
        }
        _ => false,
    }
}

fn may_divide_by_zero(expr: &Expr) -> bool {
    let mut may = false;
    expr.visit(&mut |node| {
        if let Kind::Apply(op, [_, divisor]) = node.kind()
            && op.is_division()
        {
            may |= divisor.as_constant().is_none_or(Int::is_zero);
        }
    });
    may
}

impl Prover<'_, '_> {
    pub(super) fn prove(&mut self, statement: &Statement, effort: Effort) -> Result<(), Failure> {
        self.model.freezes_variables = statement.freezes_variables;
        let premises = &statement.premises[..];
        let asserted = match statement.assertion {
            Assertion::Loop(header, ref course) => {
                let id = self.model.cfg.loop_headed_by(header);
                let id = id.ok_or_else(|| String::from("the block heads no loop"))?;
                match *course {
                    Course::Count(ref count) => self.count(id, count, premises, effort),
                    Course::Avoids(from, to) => self.avoids(id, from, to, premises, effort),
                    Course::Multiple(ref factor) => self.multiple(id, factor, premises, effort),
                }
            }
            Assertion::At(site, ref property) => self.property(statement, site, property, effort),
        };
        let checks =
            premises.iter().flat_map(|it| it.evaluated().iter().map(|expr| (Site::Header(it.header), expr)));
        let safe = (checks.chain(statement.assertion.evaluated()).filter(|it| may_divide_by_zero(it.1)))
            .try_for_each(|(site, expr)| self.divides_safely(site, expr, effort));
        match (asserted, safe) {
            (Err(mut failure), Err(other)) => {
                failure.open.extend(other.open);
                Err(failure)
            }
            (asserted, safe) => asserted.and(safe),
        }
    }

    /// Whether a statement gives a recurrence to a header's parameter that has no closed form in the model.
    pub(super) fn defines_counter(&self, statement: &Statement) -> bool {
        let Assertion::At(Site::Value(value), Property::Equals(expr)) = &statement.assertion else {
            return false;
        };
        let own = self.model.cfg.loop_headed_by(self.names.block_of(*value));
        matches!(expr.kind(), Kind::AddRec(..))
            && statement.premises.is_empty()
            && own.is_some_and(|id| self.model.loops[&id].free.iter().any(|free| free.0 == *value))
    }

    fn divides_safely(&mut self, site: Site, expr: &Expr, effort: Effort) -> Result<(), Failure> {
        for case in self.cases(site)? {
            let goal = Lowering::new(&mut self.model, self.names, &case.context).divides_safely(expr)?;
            self.settle(case, goal, effort).map_err(|failure| Failure {
                reason: format!("it may divide by zero: {}", failure.reason),
                ..failure
            })?;
        }
        Ok(())
    }

    /// The places that make up a site. Where it has a value, that is not poison.
    fn cases(&mut self, site: Site) -> Lowered<Vec<Case>> {
        let cfg = self.model.cfg;
        let spot = match site {
            Site::Value(value) | Site::Exit(value) => self.spot(value),
            Site::Header(block) => Spot::entry(block),
            Site::Test(block) => Spot::end(block),
        };
        let within = cfg.loop_of(spot.block);
        let mut cases = Vec::new();
        if let (Site::Exit(value), Some(id)) = (site, within) {
            for edge in self.model.exits(id) {
                let is_sure = cfg.dominates(spot.block, edge.from);
                if !is_sure && cfg[id].has_irreducible {
                    return Err("its loop has a cycle with several entries".into());
                }
                // Within one iteration the value's block leads only to blocks of a later rank.
                if cfg.rank(spot.block) <= cfg.rank(edge.from) {
                    let mut case = self.leaving(id, edge);
                    case.context.spots.extend((!is_sure).then_some(Spot::end(spot.block)));
                    case.context
                        .extra
                        .extend(self.last_parameters(id, value, &mut case.last).unwrap_or_default());
                    cases.push(case);
                }
            }
        } else {
            cases.push(Case { context: self.model.at(spot), within, last: None });
        }
        if let Some(word) = site.value().and_then(|value| self.model.words[value.index()]) {
            for case in &mut cases {
                case.context.extra.extend(Fact::split(&self.model.terms, word.defined, Role::Condition));
            }
        }
        Ok(cases)
    }

    /// If a value has no closed form and the count is a small constant, what the parameters are in the last iteration.
    fn last_parameters(
        &mut self,
        id: LoopId,
        value: Value,
        last: &mut Option<Substitution>,
    ) -> Option<Vec<Fact>> {
        let Model { loops, terms, words, .. } = &mut self.model;
        let count = last.as_mut()?.apply(terms, loops[&id].iteration);
        let count = terms.as_constant(count)?.to_u64().filter(|&count| count <= UNROLLED)?;
        let used = terms.variables(words[value.index()]?.bits);
        loops[&id].free.iter().filter_map(|it| words[it.0.index()]).find(|free| used.contains(&free.bits))?;
        self.model.parameters_in(id, count)
    }

    fn spot(&self, value: Value) -> Spot {
        Spot { block: self.names.block_of(value), position: self.model.function[value].position }
    }

    /// An exit, with what the counts that are proved say of the iteration that takes it.
    fn leaving(&mut self, id: LoopId, edge: EdgeId) -> Case {
        let mut case = Case { context: self.model.on(edge), within: Some(id), last: None };
        case.context.extra.extend(self.model.counted(id, Some(edge), true));
        let own = &self.model.loops[&id];
        if let Some(count) = own.counts.iter().find(|it| it.premise == Term::TRUE && it.exits.contains(&edge))
        {
            case.last.insert(Substitution::partial()).set(own.iteration, count.limit);
        }
        case
    }

    /// Adds premises to a case, and with them the bounds that were proved under premises of the loops around it.
    fn assume(&mut self, case: &mut Case, premises: &[Premise]) -> Lowered<()> {
        if premises.is_empty() {
            return Ok(());
        }
        let holds = Lowering::new(&mut self.model, self.names, &case.context).premises(premises)?;
        let Model { loops, terms, cfg, .. } = &mut self.model;
        case.context.extra.extend(Fact::split(terms, holds, Role::Condition));
        for id in std::iter::successors(cfg.loop_of(premises[0].header), |&id| cfg[id].parent) {
            for count in loops[&id].counts.iter().filter(|count| count.premise != Term::TRUE) {
                let within = terms.at_most(loops[&id].iteration, count.limit);
                case.context.extra.push(Fact::condition(terms.implies(count.premise, within)));
            }
        }
        Ok(())
    }

    /// Proves a goal, if need be from how the loop around it ends.
    fn settle(&mut self, case: Case, goal: Term, effort: Effort) -> Result<(), Failure> {
        let Case { context, within, .. } = case;
        let Err(reason) = self.solver.prove(&mut self.model, &context, goal, effort, None) else {
            return Ok(());
        };
        if effort > Effort::Light
            && let Some(ending) = within.and_then(|id| self.model.ending(id))
        {
            let mut foreseen = context.clone();
            foreseen.extra.extend(ending.facts);
            if self.solver.prove(&mut self.model, &foreseen, goal, Effort::Firm, None).is_ok() {
                return Ok(());
            }
        }
        Err(Failure { reason, open: vec![(context, goal)], within })
    }

    fn avoids(
        &mut self,
        id: LoopId,
        from: Block,
        to: Block,
        premises: &[Premise],
        effort: Effort,
    ) -> Result<(), Failure> {
        for edge in self.model.exits(id) {
            if (edge.from, self.model.function.edge(edge).target) != (from, to) {
                continue;
            }
            // The case has the edge taken, so to deny any of its facts is to show that there is no such run.
            let mut case = self.leaving(id, edge);
            self.assume(&mut case, premises)?;
            let near = self.model.terms.not(self.model.conditions[&edge]);
            if self.solver.prove(&mut self.model, &case.context, near, Effort::Light, None).is_ok() {
                continue;
            }
            let way = self.model.along(edge, self.model.function.entry(), true, TESTS_ON_THE_WAY).into_iter();
            let way =
                way.filter(|fact| fact.role == Role::Condition).chain(case.context.extra.iter().copied());
            let taken = self.model.terms.all(way.map(|fact| fact.term));
            let goal = self.model.terms.not(taken);
            let again = Case { context: case.context.clone(), within: case.within, last: None };
            match self.settle(case, goal, effort) {
                Err(_) if self.bound_tallies(id) => self.settle(again, goal, effort)?,
                settled => settled?,
            }
        }
        Ok(())
    }

    /// Proves of the parameters with no closed form, where it can, that they gain at most one an iteration, as a tally
    /// of matches does. The step of the induction has that of the previous iteration. Says whether any of it is new.
    fn bound_tallies(&mut self, id: LoopId) -> bool {
        let (model, mut is_new) = (&mut self.model, false);
        let (spot, iteration) = (Spot::entry(model.cfg[id].header), model.loops[&id].iteration);
        for (parameter, start) in model.loops[&id].free.clone().into_iter().take(TALLIES) {
            let Some(word) = model.words[parameter.index()] else { continue };
            let [now, first] = [word, start].map(|it| model.terms.read(it, Sign::Unsigned));
            let gain = model.terms.subtract(now, first);
            let is_bounded = model.terms.at_most(gain, iteration);
            let (fact, mut context) =
                (Fact::condition(model.terms.implies(word.defined, is_bounded)), model.at(spot));
            if model.facts.knows(&model.terms, &context, fact.term) {
                continue;
            }
            context.extra.push(model.in_previous(id, fact));
            if self.solver.prove(model, &context, fact.term, Effort::Light, None).is_ok() {
                model.learn(spot, fact);
                is_new = true;
            }
        }
        is_new
    }

    fn multiple(
        &mut self,
        id: LoopId,
        factor: &Int,
        premises: &[Premise],
        effort: Effort,
    ) -> Result<(), Failure> {
        for edge in self.model.exits(id) {
            let mut case = self.leaving(id, edge);
            self.assume(&mut case, premises)?;
            let (iteration, terms) = (self.model.loops[&id].iteration, &mut self.model.terms);
            let last = case.last.as_mut().map_or(iteration, |last| last.apply(terms, iteration));
            let (trips, divisor) = (terms.offset(last, 1), terms.constant(factor.clone()));
            let times = terms.quotient(trips, divisor);
            let whole = terms.multiply(times, divisor);
            let goal = terms.equal(whole, trips);
            self.settle(case, goal, effort)?;
        }
        Ok(())
    }

    fn property(
        &mut self,
        statement: &Statement,
        site: Site,
        property: &Property,
        effort: Effort,
    ) -> Result<(), Failure> {
        for mut case in self.cases(site)? {
            self.assume(&mut case, &statement.premises)?;
            let mut word = site.value().and_then(|value| self.model.words[value.index()]);
            if let Some(last) = &mut case.last {
                word = word.map(|word| word.map(|term| last.apply(&mut self.model.terms, term)));
            }
            let mut lowering = Lowering::new(&mut self.model, self.names, &case.context);
            let goal = match (property, word) {
                (Property::Keeps { whole, node, flag, covers_poison }, _) => {
                    lowering.keeps_within(whole, node, *flag, *covers_poison)?
                }
                (Property::Equals(expr), Some(word)) => {
                    let claimed = lowering.word(expr)?;
                    let (mut given, terms) =
                        (self.model.given(&case.context, &[word.bits, claimed.bits]), &mut self.model.terms);
                    let [word, claimed] = [word, claimed].map(|it| it.map(|term| given.apply(terms, term)));
                    let difference = terms.subtract(word.bits, claimed.bits);
                    let difference = terms.reduce(difference, word.width);
                    case.context.extra.extend(terms.unwrappings(difference).into_iter().map(Fact::condition));
                    terms.same(word, claimed)
                }
                (Property::Within(start, end), Some(word)) => self.model.terms.within(word, start, end),
                (_, None) => return Err(String::from("the value is not modelled").into()),
            };
            if self.model.facts.knows(&self.model.terms, &case.context, goal) {
                continue;
            }
            let (Site::Value(value), Some(word)) = (site, word) else {
                self.settle(case, goal, effort)?;
                continue;
            };
            let (spot, is_remembered) = (self.spot(value), is_remembered(self.model.function, statement));
            let is_free = is_remembered && self.model.terms.node(word.bits).is_variable();
            // A recurrence also says something of the iteration, so it matters where only that is named.
            let role = if is_free && !self.defines_counter(statement) {
                Role::Defines(word.bits)
            } else {
                Role::Condition
            };
            let fact = Fact { term: self.model.terms.implies(word.defined, goal), role };
            // Premises that hold on entry to this loop, or to one around it, held in its previous iteration too.
            let cfg = self.model.cfg;
            let is_steady =
                |id: LoopId| statement.premises.iter().all(|it| cfg.dominates(it.header, cfg[id].header));
            if let Some(id) =
                case.within.filter(|&id| self.model.is_in_every_iteration(id, spot.block) && is_steady(id))
                && self.model.terms.variables(goal).iter().any(|it| self.model.is_carried(id, *it))
            {
                case.context.extra.push(self.model.in_previous(id, fact));
            }
            self.settle(case, goal, effort)?;
            if is_remembered {
                self.model.learn(spot, fact);
            }
        }
        Ok(())
    }
}

//! A function as formulas: a word for each value, and facts for each spot.
//!
//! The variables stand for the latest values in a run, and each loop has one for its iteration, a natural number.
//! At any moment of a defined run, the true values satisfy every fact that holds there. A variable's age grows with
//! the rank of its block, so a term is invariant in a loop if it is younger than the header.

use super::facts::{Context, Fact, Facts, Role, Spot};
use super::formula::{Bounds, Node, Substitution, Term, Terms};
use super::semantics::{Instruction, Meaning, natural_sign};
use super::word::Word;
use crate::expr::Expr;
use crate::ir::{Block, Cfg, EdgeId, Function, LoopId, Op, Terminator, Value};
use crate::limits::fixed::audit::{BLOCKS_AHEAD, CARRIED_LEVELS, MERGE_FACTS, MERGE_WAYS};
use crate::num::{Int, Sign};
use rustc_hash::FxHashMap;

pub(super) struct Model<'f> {
    pub function: &'f Function,
    pub cfg: &'f Cfg,
    pub terms: Terms,
    pub facts: Facts<'f>,
    pub words: Vec<Option<Word>>,
    /// The values that come from outside.
    pub inputs: Vec<(Value, Word)>,
    pub loops: FxHashMap<LoopId, LoopModel>,
    pub vscale: Term,
    /// The bits that a part of a claim has where it is poison.
    pub frozen: FxHashMap<Expr, Word>,
    /// That of the statement which is being proved.
    pub freezes_variables: bool,
    /// Whether an edge is taken, once the end of its block is reached.
    pub conditions: FxHashMap<EdgeId, Term>,
}

pub(super) struct LoopModel {
    pub iteration: Term,
    /// The header's parameters that have no closed form, each with its value on entry. Their fields are variables.
    pub free: Vec<(Value, Word)>,
    /// Takes a term to the iteration before, if there is one.
    pub previous: Substitution,
    /// Terms that the iteration is proved never to pass.
    pub limits: Vec<Term>,
    pub counts: Vec<ProvedCount>,
}

/// Where `premise` holds, the iteration never passes `limit`, and has reached it when one of `exits` is taken.
pub(super) struct ProvedCount {
    pub premise: Term,
    pub limit: Term,
    pub exits: Vec<EdgeId>,
}

impl<'f> Model<'f> {
    pub(super) fn new(function: &'f Function, cfg: &'f Cfg) -> Model<'f> {
        let mut terms = Terms::new();
        let (least, most) = function.vscale_range.unwrap_or((1, None));
        let most = most.map_or(Int::pow2(64), Int::from);
        let vscale =
            terms.integer(Bounds::new(Int::from(least.max(1)).min(most.clone()), most.max(Int::ONE)), 0);
        let (facts, words) = (Facts::new(cfg), vec![None; function.value_count()]);
        let (inputs, loops, frozen, conditions) = Default::default();
        let mut model = Model {
            function,
            cfg,
            terms,
            facts,
            words,
            inputs,
            loops,
            vscale,
            frozen,
            conditions,
            freezes_variables: false,
        };
        for value in function.values().filter(|&value| function[value].block.is_none()) {
            model.define(value, Spot::entry(function.entry()), 0);
        }
        for &block in cfg.order() {
            model.enter(block);
            for &value in &function[block].instructions {
                model.define(value, Spot { block, position: function[value].position }, model.age(block));
            }
            model.leave(block);
        }
        cfg.loops().for_each(|id| model.recall_earlier_iterations(id));
        model
    }

    /// The age of what a block defines. The one below is for the values with which a loop is entered.
    pub(super) fn age(&self, block: Block) -> usize {
        2 * self.cfg.rank(block).unwrap_or(0) + 2
    }

    /// A value as an operand: `undef` is another at each use.
    pub(super) fn operand(&mut self, value: Value, age: usize) -> Option<Word> {
        match self.function[value].op {
            Op::Undef => Some(self.any(value, age)?.assumed_defined()),
            _ => self.words[value.index()],
        }
    }

    /// Any value of that value's type, or poison.
    pub(super) fn any(&mut self, like: Value, age: usize) -> Option<Word> {
        let ty = self.function[like].ty;
        Some(self.terms.unknown(ty.width()?, natural_sign(ty), age))
    }

    pub(super) fn meaning(&mut self, value: Value, operands: &[Option<Word>], age: usize) -> Meaning {
        let (function, vscale) = (self.function, self.vscale);
        Instruction { terms: &mut self.terms, function, value, operands, age, vscale }.meaning()
    }

    fn define(&mut self, value: Value, spot: Spot, age: usize) {
        let op = &self.function[value].op;
        let operands: Vec<_> = op.operands().iter().map(|&operand| self.operand(operand, age)).collect();
        let Meaning { word, safe, is_input } = self.meaning(value, &operands, age);
        self.words[value.index()] = word;
        self.inputs.extend(word.filter(|_| is_input).map(|word| (value, word)));
        match (op, &operands[..]) {
            // A promise about the result would bind the argument even if the call never returned.
            (Op::Call(call), _) if call.returned.is_some() => {}
            (Op::Assume(_), _) => self.facts.add(&self.terms, spot, safe, Role::Condition),
            (Op::Guard(_), &[Some(test)]) => {
                let passed = [safe, self.terms.is_set(test)];
                let (passed, after) = (self.terms.all(passed), Spot { position: spot.position + 1, ..spot });
                self.facts.add(&self.terms, after, passed, Role::Condition);
            }
            _ => self.facts.add(&self.terms, spot, safe, Role::Safety),
        }
    }

    fn enter(&mut self, block: Block) {
        let (function, cfg, age) = (self.function, self.cfg, self.age(block));
        let ways = cfg.predecessors(block).iter().copied().filter(|edge| !cfg.dominates(block, edge.from));
        let ways: Vec<EdgeId> = ways.collect();
        let words = match ways.iter().any(|edge| cfg.rank(edge.from) > cfg.rank(block)) {
            true => function[block].parameters.iter().map(|&value| self.any(value, age - 1)).collect(),
            false => self.merge(block, &ways, age - 1),
        };
        match cfg.loop_headed_by(block) {
            Some(id) => self.begin_loop(id, &words),
            None => {
                for (parameter, word) in function[block].parameters.iter().zip(words) {
                    self.words[parameter.index()] = word;
                }
            }
        }
    }

    /// The parameters of a block that is entered by one of `ways`.
    fn merge(&mut self, block: Block, ways: &[EdgeId], age: usize) -> Vec<Option<Word>> {
        let (function, spot) = (self.function, Spot::entry(block));
        if let [way] = *ways {
            self.facts.add(&self.terms, spot, self.conditions[&way], Role::Condition);
        }
        // Whichever way it came from a switch in its loop, that was not by an exit.
        if let Some((above, id)) = self.cfg.dominator(block).zip(self.cfg.loop_of(block))
            && matches!(function[above].terminator, Terminator::Switch { .. })
            && self.cfg.contains(id, above)
        {
            for (exit, _) in function.successors(above).filter(|way| !self.cfg.contains(id, way.1)) {
                let stayed = self.terms.not(self.conditions[&exit]);
                self.facts.add(&self.terms, spot, stayed, Role::Condition);
            }
        }
        let (mut words, mut selectors) = (Vec::new(), Vec::new());
        for (index, &parameter) in function[block].parameters.iter().enumerate() {
            let incoming = ways.iter().map(|&way| self.operand(function.edge(way).arguments[index], age));
            let Some(incoming) = incoming.collect::<Option<Vec<Word>>>() else {
                words.push(None);
                continue;
            };
            if let Some(word) = self.terms.common(&incoming, age) {
                words.push(Some(word));
                continue;
            }
            if selectors.is_empty() {
                selectors = ways.iter().map(|&way| self.selector(way, ways.len(), age)).collect();
            }
            let word = self.cover(parameter, &incoming, age);
            let cases = selectors.iter().zip(incoming).map(|(&selector, incoming)| {
                let passed = self.terms.receives(word, incoming);
                self.terms.all([selector, passed])
            });
            let cases: Vec<Term> = cases.collect();
            let one = self.terms.any(cases);
            self.facts.add(&self.terms, spot, one, Role::Defines(word.bits));
            words.push(Some(word));
        }
        words
    }

    /// A new variable that is true if the edge's target was entered by it.
    fn selector(&mut self, way: EdgeId, ways: usize, age: usize) -> Term {
        let (selector, block) = (self.terms.boolean(age), self.function.edge(way).target);
        let most = if ways <= MERGE_WAYS { MERGE_FACTS } else { 0 };
        let top = self.cfg.dominator(block).unwrap_or(block);
        let facts = self.along(way, top, false, 4 * most);
        for fact in facts.into_iter().filter(|fact| fact.role == Role::Condition).take(most) {
            let implied = self.terms.implies(selector, fact.term);
            self.facts.add(&self.terms, Spot::entry(block), implied, Role::Defines(selector));
        }
        selector
    }

    /// A new variable whose bounds cover some words.
    fn cover(&mut self, parameter: Value, words: &[Word], age: usize) -> Word {
        let (width, natural) = (words[0].width, natural_sign(self.function[parameter].ty));
        let hulls = [natural, natural.other()].map(|sign: Sign| {
            let readings: Vec<Term> = words.iter().map(|&word| self.terms.read(word, sign)).collect();
            let hull = readings.iter().map(|&term| self.terms.bounds(term).clone()).reduce(|a, b| a.hull(&b));
            let whole = Bounds::of_type(width, sign);
            hull.map(|hull| hull.meet(&whole)).filter(|hull| !hull.is_empty()).unwrap_or(whole)
        });
        let bounds =
            hulls.into_iter().min_by_key(|hull| hull.ends().map(|(low, high)| (high - low).bit_len()));
        let is_sure = words.iter().all(|word| word.defined == Term::TRUE);
        let defined = if is_sure { Term::TRUE } else { self.terms.boolean(age) };
        Word::new(width, self.terms.integer(bounds.unwrap_or_default(), age), defined)
    }

    fn leave(&mut self, block: Block) {
        let terminator = &self.function[block].terminator;
        let tested = terminator.operand().and_then(|value| self.operand(value, self.age(block)));
        let (defined, conditions) = match (terminator, tested) {
            (Terminator::Unreachable, _) => (Term::FALSE, Vec::new()),
            (Terminator::Return(_), Some(word)) if self.function.returns_noundef => {
                (word.defined, Vec::new())
            }
            (Terminator::Return(_), _) | (_, None) => {
                (Term::TRUE, vec![Term::TRUE; terminator.edges().len()])
            }
            (_, Some(word)) => (word.defined, self.terms.edge_conditions(terminator, word)),
        };
        self.facts.add(&self.terms, Spot::end(block), defined, Role::Condition);
        self.conditions.extend(self.function.successors(block).map(|pair| pair.0).zip(conditions));
    }

    /// About `most` of the facts that are established from `top` down to an edge, the nearest first.
    pub(super) fn along(&self, edge: EdgeId, top: Block, inclusive: bool, most: usize) -> Vec<Fact> {
        let mut facts: Vec<Fact> =
            Fact::split(&self.terms, self.conditions[&edge], Role::Condition).collect();
        let chain = std::iter::successors(Some(edge.from), |&block| {
            self.cfg.dominator(block).filter(|_| block != top)
        });
        let depth = |block| self.cfg.loop_of(block).map_or(0, |id| self.cfg[id].depth);
        let is_near = |&block: &Block| depth(block) <= depth(edge.from) + CARRIED_LEVELS;
        for block in chain.take(4 * most).filter(is_near).filter(|&block| inclusive || block != top) {
            for fact in self.facts.of(block).iter().rev() {
                if facts.len() < if fact.role == Role::Condition { 2 * most } else { most } {
                    facts.push(*fact);
                }
            }
        }
        facts
    }

    /// The last spot in its block that a defined run is sure to get to from `spot`.
    fn sure_end(&self, spot: Spot) -> Spot {
        let rest = self.function[spot.block].instructions.iter().skip(spot.position as usize);
        let stop = rest.map(|&value| &self.function[value]).find(|data| data.op.effects().may_stop());
        stop.map_or(Spot::end(spot.block), |data| Spot { position: data.position, ..spot })
    }

    /// Whether entering a block is undefined behaviour.
    pub(super) fn is_doomed(&self, block: Block) -> bool {
        let next = |&block: &Block| match &self.function[block].terminator {
            Terminator::Jump(edge) => Some(edge.target),
            _ => None,
        };
        std::iter::successors(Some(block), next)
            .take(BLOCKS_AHEAD)
            .take_while(|&block| self.sure_end(Spot::entry(block)).position == u32::MAX)
            .any(|block| matches!(self.function[block].terminator, Terminator::Unreachable))
    }

    /// Puts true for each truth value in `terms` that is a fact here. A frozen value that is known not to be poison
    /// thereby becomes the value itself, so that their products are the same terms.
    pub(super) fn given(&self, context: &Context, terms: &[Term]) -> Substitution {
        let mut substitution = Substitution::partial();
        for &variable in terms.iter().flat_map(|&term| self.terms.variables(term)) {
            if matches!(self.terms.node(variable), Node::Boolean(_))
                && self.facts.knows(&self.terms, context, variable)
            {
                substitution.set(variable, Term::TRUE);
            }
        }
        substitution
    }

    /// What holds at a spot in a run that stays defined.
    pub(super) fn at(&self, spot: Spot) -> Context {
        let mut context = Context::default();
        self.look_ahead(spot, &mut context);
        context
    }

    fn look_ahead(&self, mut spot: Spot, context: &mut Context) {
        for _ in 0..BLOCKS_AHEAD {
            spot = self.sure_end(spot);
            context.spots.retain(|earlier| !self.cfg.dominates(earlier.block, spot.block));
            context.spots.push(spot);
            let mut ways = self.function.successors(spot.block).filter(|way| !self.is_doomed(way.1));
            let (Some((edge, next)), None, u32::MAX) = (ways.next(), ways.next(), spot.position) else {
                return;
            };
            context.extra.extend(Fact::split(&self.terms, self.conditions[&edge], Role::Condition));
            if self.cfg.rank(next) <= self.cfg.rank(spot.block) {
                return;
            }
            spot = Spot::entry(next);
        }
    }

    /// What holds as an edge is taken in a run that stays defined.
    pub(super) fn on(&self, edge: EdgeId) -> Context {
        let extra = Fact::split(&self.terms, self.conditions[&edge], Role::Condition).collect();
        let (mut context, target) =
            (Context { spots: [Spot::end(edge.from)][..].into(), extra }, self.function.edge(edge).target);
        if self.cfg.rank(target) > self.cfg.rank(edge.from) {
            self.look_ahead(Spot::entry(target), &mut context);
        }
        context
    }
}

//! What the branches that dominate a block say.

use super::branch::Test;
use super::{Form, Needs, Nest, Site, Slot};
use crate::ir::{Block, EdgeId, Terminator, Value};
use crate::limits::fixed::affine::MOST_TESTS_ABOVE;
use crate::limits::fixed::plan::MOST_DOMINATORS;
use crate::num::{Int, Interval, Predicate, Ranges, Sign};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A form that is not negative behind an edge.
#[derive(Clone)]
pub(super) struct Fact {
    pub form: Form,
    pub needs: Needs,
    pub edge: EdgeId,
}

#[derive(Default)]
pub(super) struct Facts {
    /// The values from before the nest that were compared with a constant. None of them is poison.
    narrowed: FxHashMap<Value, Ranges>,
    pub on_entry: Vec<Fact>,
    /// The nearest edge of the nest that dominates each block, comes from a two-way branch, and passes no check.
    nearest: FxHashMap<Block, EdgeId>,
    by_edge: FxHashMap<EdgeId, Slot<Rc<[Fact]>>>,
}

impl Facts {
    pub(super) fn narrowed(&self, value: Value) -> Option<&Ranges> {
        self.narrowed.get(&value)
    }
}

impl Nest<'_> {
    fn tests_of(&self, edge: EdgeId) -> Vec<Test> {
        match self.function[edge.from].terminator {
            Terminator::Branch { condition, .. } => {
                Test::conjuncts(self.function, condition, edge.index == 0)
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn gather_facts(&mut self, blocks: &[Block]) {
        let cfg = self.cfg;
        let header = cfg[self.root].header;
        let above = std::iter::successors(Some(header), |&block| cfg.dominator(block)).take(MOST_DOMINATORS);
        let mut edges: Vec<EdgeId> = above.filter_map(|block| cfg.sole_entry(block)).collect();
        edges.reverse();
        for &edge in &edges {
            for test in self.tests_of(edge) {
                if let Test::Compare(predicate, [left, right]) = test {
                    self.narrow_value(left, predicate, right);
                    self.narrow_value(right, predicate.swapped(), left);
                }
            }
        }
        for &edge in &edges {
            for fact in self.facts_of_edge(edge, Site::at(header).without_guard()) {
                if !self.narrow_atom(&fact.form) {
                    self.facts.on_entry.push(fact);
                }
            }
        }
        for &block in blocks.iter().filter(|&&block| block != header) {
            let own = cfg.sole_entry(block).filter(|edge| {
                matches!(self.function[edge.from].terminator, Terminator::Branch { .. })
                    && self.checks.iter().all(|check| check.from != edge.from)
            });
            let inherited = cfg.dominator(block).and_then(|above| self.facts.nearest.get(&above).copied());
            if let Some(edge) = own.or(inherited) {
                self.facts.nearest.insert(block, edge);
            }
        }
    }

    /// Notes that `value predicate other` holds on entry.
    fn narrow_value(&mut self, value: Value, predicate: Predicate, other: Value) {
        let Some(width) = self.function.width(value) else { return };
        if self.function.constant(value).is_some()
            || self.function.constant(other).is_none() && predicate.sign().is_none()
        {
            return;
        }
        let sign = predicate.sign().unwrap_or(Sign::Unsigned);
        let mut ranges_of = |value: Value| {
            let own = self.ranger.ranges(value, width);
            self.facts.narrowed(value).map_or(own.clone(), |tested| own.meet(tested))
        };
        let known = ranges_of(value);
        let limit = ranges_of(other).get(sign).clone();
        let Interval { mut lo, mut hi } = known.get(sign).clone();
        match predicate {
            Predicate::Lt(_) => hi = hi.min(limit.hi - 1),
            Predicate::Le(_) => hi = hi.min(limit.hi),
            Predicate::Gt(_) => lo = lo.max(limit.lo + 1),
            Predicate::Ge(_) => lo = lo.max(limit.lo),
            Predicate::Eq => (lo, hi) = (limit.lo, limit.hi),
            Predicate::Ne if lo == limit.lo => lo = lo + 1,
            Predicate::Ne if hi == limit.hi => hi = hi - 1,
            Predicate::Ne => {}
        }
        if lo <= hi {
            self.facts.narrowed.insert(value, known.meet(&Ranges::modulo(width, &Interval { lo, hi })));
        }
    }

    /// Puts a fact that holds on entry into the range of its atom, if it is about one alone.
    fn narrow_atom(&mut self, fact: &Form) -> bool {
        let [(monomial, factor)] = &fact.terms[..] else { return false };
        let &[atom] = monomial.factors() else { return false };
        if !self.is_fixed(fact) {
            return false;
        }
        let Interval { mut lo, mut hi } = self.atoms[atom].range.clone();
        if factor.is_negative() {
            hi = hi.min(fact.constant.div_floor(&-factor));
        } else {
            lo = lo.max((-&fact.constant).div_ceil(factor));
        }
        if lo <= hi {
            self.atoms.narrow(atom, Interval { lo, hi });
        }
        true
    }

    fn facts_of_edge(&mut self, edge: EdgeId, site: Site) -> Vec<Fact> {
        let mut facts = Vec::new();
        for test in self.tests_of(edge) {
            if let Test::Fits(op, sign, operands) = test
                && !self.cfg.contains(self.root, edge.from)
                && let Some(result) = self.true_result(op, sign, operands, site)
                && let Some(width) = self.function.width(operands[0])
            {
                let room =
                    [(-&result.form).offset(width.greatest(sign)), result.form.offset(-width.least(sign))];
                facts.extend(room.map(|form| Fact { form, needs: result.needs, edge }));
            }
            let Test::Compare(predicate, operands) = test else { continue };
            let Some(gap) = self.gap(predicate, operands, site) else { continue };
            let range = self.range(&gap.form);
            let forms = match predicate {
                Predicate::Eq => vec![-&gap.form, gap.form],
                Predicate::Ne if range.lo >= Int::ZERO => vec![gap.form.offset(-1)],
                Predicate::Ne if range.hi <= Int::ZERO => vec![(-&gap.form).offset(-1)],
                Predicate::Ne => continue,
                _ => vec![gap.form],
            };
            let telling = forms.into_iter().filter(|form| self.range(form).lo.is_negative());
            facts.extend(telling.map(|form| Fact { form, needs: gap.needs, edge }));
        }
        facts
    }

    /// The facts from inside the nest, the nearest first.
    pub(super) fn facts_at(&mut self, site: Site) -> Vec<Fact> {
        let mut facts = Vec::new();
        let mut next = site.edge.or(self.facts.nearest.get(&site.block).copied());
        for _ in 0..MOST_TESTS_ABOVE {
            let Some(edge) = next else { break };
            next = self.facts.nearest.get(&edge.from).copied();
            match self.facts.by_edge.get(&edge) {
                Some(Slot::Done(known)) => facts.extend_from_slice(known),
                Some(&Slot::Pending(depth)) => self.miss(depth),
                None if !self.may_go_on() => break,
                None => {
                    self.facts.by_edge.insert(edge, Slot::Pending(self.depth));
                    let (found, is_final) = self.nested(|nest| nest.facts_of_edge(edge, Site::at(edge.from)));
                    facts.extend_from_slice(&found);
                    if is_final {
                        self.facts.by_edge.insert(edge, Slot::Done(found.into()));
                    } else {
                        self.facts.by_edge.remove(&edge);
                    }
                }
            }
        }
        facts
    }
}

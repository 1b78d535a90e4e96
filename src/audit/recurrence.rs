//! Closed forms for a header's parameters, each proved by induction as it is found.
//!
//! One iteration is run on unknown parameters. If a parameter comes back as itself plus `s + t*k` on every backedge,
//! with `s` and `t` invariant, and is poison if it was, then at iteration `k` it is its start plus the sum of those
//! steps, or poison. The same argument serves for its bits and for each reading that flags keep from wrapping.

use super::formula::{Bounds, Substitution, Term};
use super::model::{LoopModel, Model};
use super::word::Word;
use crate::ir::{LoopId, Op, Value};
use crate::limits::fixed::audit::{RECURRENCE_DEPTH, RECURRENCE_ROUNDS};
use crate::num::{Int, Sign};
use rustc_hash::FxHashMap;

impl Model<'_> {
    /// Gives the header's parameters their words, from those with which the loop is entered.
    pub(super) fn begin_loop(&mut self, id: LoopId, starts: &[Option<Word>]) {
        let header = self.cfg[id].header;
        let (age, parameters) = (self.age(header), &self.function[header].parameters);
        let iteration = self.terms.integer(Bounds::natural(), age);
        let mut free: Vec<(Value, Word)> =
            parameters.iter().zip(starts).filter_map(|(&value, start)| Some((value, (*start)?))).collect();
        for _ in 0..RECURRENCE_ROUNDS {
            let mut trial = FxHashMap::default();
            for &(value, start) in &free {
                let mut word = self.terms.unknown(start.width, Sign::Signed, age);
                for sign in Sign::BOTH {
                    word =
                        word.with_reading(sign, self.terms.integer(Bounds::of_type(start.width, sign), age));
                }
                trial.insert(value, Some(word));
            }
            let before = free.len();
            free.retain(|&(value, start)| {
                self.words[value.index()] = self.closed_form(id, iteration, value, start, &mut trial);
                self.words[value.index()].is_none()
            });
            if free.len() == before {
                break;
            }
        }
        for &(value, _) in &free {
            self.words[value.index()] = self.any(value, age);
        }
        let mut previous = Substitution::new(age);
        previous.set(iteration, self.terms.offset(iteration, -1));
        self.loops
            .insert(id, LoopModel { iteration, free, previous, limits: Vec::new(), counts: Vec::new() });
    }

    /// A value of the loop in terms of the `trial` parameters, with no regard for the path that is taken.
    fn probe(
        &mut self,
        id: LoopId,
        value: Value,
        trial: &mut FxHashMap<Value, Option<Word>>,
        depth: usize,
    ) -> Option<Word> {
        let (function, cfg, age) = (self.function, self.cfg, self.age(self.cfg[id].header));
        if let Some(&word) = trial.get(&value) {
            return word;
        }
        let inside = function[value]
            .block
            .filter(|&block| cfg.contains(id, block) && self.words[value.index()].is_none());
        let Some(block) = inside else { return self.operand(value, age) };
        let unknown = self.any(value, age)?;
        let mut follow = |model: &mut Self, operand| model.probe(id, operand, trial, depth + 1);
        let word = match function[value].op {
            _ if depth > RECURRENCE_DEPTH => None,
            Op::Parameter(_) if cfg.loop_headed_by(block).is_some() || cfg.is_irreducible(block) => None,
            Op::Parameter(index) => {
                let ways = cfg.predecessors(block).iter();
                let incoming = ways.map(|&way| follow(self, function.edge(way).arguments[index]));
                incoming.collect::<Option<Vec<Word>>>().and_then(|words| self.terms.common(&words, age))
            }
            Op::Load(..) | Op::Opaque(_) => None,
            ref op => {
                let operands: Vec<_> = op.operands().iter().map(|&operand| follow(self, operand)).collect();
                self.meaning(value, &operands, age).word
            }
        };
        *trial.entry(value).or_insert(word.or(Some(unknown)))
    }

    fn closed_form(
        &mut self,
        id: LoopId,
        iteration: Term,
        parameter: Value,
        start: Word,
        trial: &mut FxHashMap<Value, Option<Word>>,
    ) -> Option<Word> {
        let (function, cfg, own, width) = (self.function, self.cfg, trial[&parameter]?, start.width);
        let (Op::Parameter(index), age) = (&function[parameter].op, self.age(cfg[id].header)) else {
            return None;
        };
        let nexts = cfg[id]
            .backedges
            .iter()
            .map(|&edge| self.probe(id, function.edge(edge).arguments[*index], trial, 0));
        let nexts = nexts.collect::<Option<Vec<Word>>>()?;
        let needs: Vec<Vec<Term>> = nexts.iter().map(|next| self.terms.conjuncts(next.defined)).collect();
        let needed = |part: &Term| needs.iter().all(|need| need.contains(part));
        needed(&own.defined).then_some(())?;

        let forms = [Some(own.bits), own.exact(Sign::Signed), own.exact(Sign::Unsigned)];
        let travelled = forms.into_iter().flatten().find_map(|form| {
            let steps = nexts.iter().map(|next| {
                let step = self.terms.subtract(next.bits, form);
                Some(self.terms.reduce(step, width))
            });
            let steps: Vec<_> = steps.collect();
            self.total(&steps, iteration, age)
        })?;
        let first = self.terms.is_zero(iteration);
        let mut defined = vec![self.terms.boolean(age), start.defined];
        for &part in needs[0].iter().filter(|part| needed(part)) {
            defined.extend((self.terms.age(part) < age).then(|| self.terms.any([first, part])));
        }
        let mut word = Word::new(width, self.terms.add(start.bits, travelled), self.terms.all(defined));
        for sign in Sign::BOTH {
            let steps =
                nexts.iter().map(|next| Some(self.terms.subtract(next.exact(sign)?, own.exact(sign)?)));
            let steps: Vec<_> = steps.collect();
            if let Some(travelled) = self.total(&steps, iteration, age) {
                let origin = self.terms.read(start, sign);
                let exact = self.terms.add(origin, travelled);
                word = self.terms.without_wrap(word, sign, exact);
            }
        }
        Some(word)
    }

    /// The sum of a step over the iterations before this one, if every backedge has the same and it is linear.
    fn total(&mut self, steps: &[Option<Term>], iteration: Term, age: usize) -> Option<Term> {
        let step = steps[0].filter(|_| steps.iter().all(|step| *step == steps[0]))?;
        let is_candidate = |variable: &Term| *variable == iteration || self.terms.age(*variable) < age;
        self.terms.variables(step).iter().all(is_candidate).then_some(())?;
        let [first, second] = [Term::ZERO, Term::ONE].map(|at| {
            let mut substitution = Substitution::new(age);
            substitution.set(iteration, at);
            substitution.apply(&mut self.terms, step)
        });
        let growth = self.terms.subtract(second, first);
        let grown = self.terms.multiply(growth, iteration);
        if self.terms.add(first, grown) != step || self.terms.age(first).max(self.terms.age(growth)) >= age {
            return None;
        }
        let pairs = self.terms.choose(iteration, 2);
        let parts = [(first, iteration), (growth, pairs)].map(|(a, b)| (self.terms.multiply(a, b), Int::ONE));
        Some(self.terms.sum(Int::ZERO, &parts))
    }
}

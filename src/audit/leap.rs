//! Skipping the iterations of a long run that are all alike.
//!
//! One iteration is watched, which gives a path and a step for each parameter. That path is then run on the parameters
//! `j` steps on, giving a formula in `j` alone: the iteration is defined, takes the same path, and makes the same steps.
//! It is shown true on whole intervals of `j` by its bounds. Only instructions that are modelled exactly may be on the
//! path, so the state after a leap is the very one that stepping would reach.

use super::formula::{Bounds, Substitution, Term, Terms};
use super::names::Names;
use super::semantics::Instruction;
use super::word::Word;
use crate::ir::interpret::{Event, Leap, State};
use crate::ir::{Block, EdgeId, Flags, Op, Value};
use crate::limits::fixed::audit::{FIRST_WATCHED, LEAP_INTERVALS, WATCHED_PATH};
use crate::num::{Int, Sign};
use rustc_hash::FxHashMap;

struct Watch {
    header: Block,
    iteration: u64,
    parameters: Vec<Option<Int>>,
    path: Vec<EdgeId>,
}

pub(super) struct Leaper<'a> {
    names: &'a Names<'a>,
    /// How many more leaps may be tried.
    tries: usize,
    /// Iterations that are not leapt over, because a claim may break there.
    stops: &'a [u64],
    /// For each running loop, the next iteration to watch.
    due: FxHashMap<Block, u64>,
    watch: Option<Watch>,
    pub skipped: u128,
}

/// The formulas of one iteration along a path.
struct Walk<'a, 's> {
    names: &'a Names<'a>,
    state: &'a State<'s>,
    terms: Terms,
    words: FxHashMap<Value, Option<Word>>,
    needs: Vec<Term>,
}

impl<'a> Leaper<'a> {
    pub(super) fn new(names: &'a Names<'a>, tries: usize, stops: &'a [u64]) -> Leaper<'a> {
        Leaper { names, tries, stops, due: FxHashMap::default(), watch: None, skipped: 0 }
    }

    pub(super) fn observe(&mut self, event: Event<'_>) {
        match (event, &mut self.watch) {
            (Event::Edge { from, index, .. }, Some(watch)) if watch.path.len() < WATCHED_PATH => {
                watch.path.push(EdgeId { from, index })
            }
            (Event::Edge { .. }, _) => self.watch = None,
            (Event::Exit { header, .. }, _) => {
                self.due.remove(&header);
                self.watch.take_if(|watch| watch.header == header);
            }
            _ => {}
        }
    }

    pub(super) fn leap(&mut self, header: Block, state: &State<'_>) -> Leap {
        let (function, iteration) = (self.names.function, state.iteration(header).unwrap_or(0));
        let parameters = || function[header].parameters.iter().map(|&it| state.value(it).cloned()).collect();
        let Some(watch) =
            self.watch.take_if(|watch| watch.header == header && watch.iteration + 1 == iteration)
        else {
            if self.tries > 0 && iteration >= *self.due.get(&header).unwrap_or(&FIRST_WATCHED) {
                self.due.insert(header, iteration.saturating_mul(4));
                self.watch = Some(Watch { header, iteration, parameters: parameters(), path: Vec::new() });
            }
            return Leap::None;
        };
        self.tries -= 1;
        let now: Vec<Option<Int>> = parameters();
        let steps =
            now.iter().zip(&watch.parameters).map(|(now, before)| Some(now.as_ref()? - before.as_ref()?));
        let steps: Vec<Int> = steps.map(Option::unwrap_or_default).collect();
        let mut walk = Walk {
            names: self.names,
            state,
            terms: Terms::new(),
            words: FxHashMap::default(),
            needs: Vec::new(),
        };
        let distance = walk.terms.integer(Bounds::natural(), 1);
        let Some(alike) = walk.iteration(&watch, &now, &steps, distance) else { return Leap::None };
        if alike == Term::TRUE {
            return Leap::Endless;
        }
        let stop = self
            .stops
            .iter()
            .copied()
            .filter(|&stop| stop >= iteration)
            .min()
            .unwrap_or(u64::MAX - (1 << 32));
        let length = longest(&mut walk.terms, alike, distance, stop.saturating_sub(iteration));
        if length < 2 {
            return Leap::None;
        }
        // Parameters come round with the period of the widest.
        let widths = function[header].parameters.iter().filter_map(|&it| function.width(it));
        if widths.max().is_none_or(|width| Int::from(length) >= width.modulus()) {
            return Leap::Endless;
        }
        self.skipped += u128::from(length);
        self.due.insert(header, (iteration + length).saturating_add(2));
        Leap::Ahead(length, steps.into_iter().map(|step| step * Int::from(length)).collect())
    }
}

/// The greatest length up to `most` that was found with `alike` true for every lesser `distance`.
fn longest(terms: &mut Terms, alike: Term, distance: Term, most: u64) -> u64 {
    let (mut length, mut stride, mut is_growing) = (0, 1u64, true);
    for _ in 0..LEAP_INTERVALS {
        stride = stride.min(most - length);
        if stride == 0 {
            break;
        }
        let mut substitution = Substitution::new(1);
        let interval = if stride == 1 {
            terms.constant(length)
        } else {
            terms.integer(Bounds::new(length, length + stride - 1), 0)
        };
        substitution.set(distance, interval);
        if substitution.apply(terms, alike) == Term::TRUE {
            length += stride;
            is_growing |= stride == 1;
            stride = if is_growing { stride.saturating_mul(4) } else { stride / 2 };
        } else {
            (stride, is_growing) = (stride / 2, false);
        }
    }
    length
}

impl Walk<'_, '_> {
    fn concrete(&mut self, value: Value, bits: Option<&Int>) -> Option<Word> {
        let word = self.terms.literal(self.names.function.width(value)?, bits.unwrap_or(&Int::ZERO));
        Some(self.terms.provided(word, Terms::truth(bits.is_some())))
    }

    fn word(&mut self, value: Value) -> Option<Word> {
        self.words.get(&value).copied().unwrap_or_else(|| self.concrete(value, self.state.value(value)))
    }

    /// Whether the iteration `distance` after the present one is like the watched one.
    fn iteration(
        &mut self,
        watch: &Watch,
        now: &[Option<Int>],
        steps: &[Int],
        distance: Term,
    ) -> Option<Term> {
        let (function, mut expected) = (self.names.function, Vec::new());
        for ((&parameter, now), step) in function[watch.header].parameters.iter().zip(now).zip(steps) {
            let word = self.concrete(parameter, now.as_ref()).map(|word| {
                let step = word.width.read(Sign::Signed, step);
                let bits = self.terms.sum(Int::ZERO, &[(word.bits, Int::ONE), (distance, step.clone())]);
                expected
                    .push((parameter, Word::new(word.width, self.terms.offset(bits, step), word.defined)));
                Word::new(word.width, bits, word.defined)
            });
            self.words.insert(parameter, word);
        }
        for &edge in &watch.path {
            function[edge.from].instructions.iter().try_for_each(|&value| self.execute(value))?;
            let (terminator, edge, index) =
                (&function[edge.from].terminator, function.edge(edge), edge.index);
            if let Some(tested) = terminator.operand().and_then(|value| self.word(value)) {
                let taken = self.terms.edge_conditions(terminator, tested)[index];
                self.needs.extend([tested.defined, taken]);
            }
            let arguments: Vec<_> = edge.arguments.iter().map(|&argument| self.word(argument)).collect();
            self.words.extend(function[edge.target].parameters.iter().copied().zip(arguments));
        }
        for (parameter, expected) in expected {
            let next = self.word(parameter)?;
            let same = self.terms.same(next, expected);
            let (defined, poison) = (self.terms.all([next.defined, same]), self.terms.not(next.defined));
            self.needs.push(if expected.defined == Term::TRUE { defined } else { poison });
        }
        Some(self.terms.all(std::mem::take(&mut self.needs)))
    }

    fn execute(&mut self, value: Value) -> Option<()> {
        let (function, data) = (self.names.function, &self.names.function[value]);
        let operands: Vec<_> = data.op.operands().iter().map(|&operand| self.word(operand)).collect();
        let instruction = Instruction {
            terms: &mut self.terms,
            function,
            value,
            operands: &operands,
            age: 0,
            vscale: Term::ONE,
        };
        let meaning = instruction.meaning();
        let is_exact = match &data.op {
            // A call gives the same each time, so nothing but its arguments has to be defined.
            Op::Call(call) => {
                // One that writes nothing has to agree with others on the same arguments.
                call.returned.is_none()
                    && (call.effects.writes || meaning.word.is_none())
                    && !data.attributes.as_ref().is_some_and(|it| it.noundef && it.restrict())
            }
            Op::Address(address) => {
                !data.flags.has(Flags::INBOUNDS) && address.scales.iter().all(|scale| !scale.scalable)
            }
            Op::Opaque(opaque) => opaque.speculatable && meaning.word.is_none(),
            Op::Load(..) | Op::Store(..) | Op::Alloca { .. } | Op::Guard(_) | Op::VScale => false,
            _ => !meaning.is_input,
        };
        // A replay follows poison into what has no word, and checks the caveats, only where it steps.
        let promised = &function.caveats(value).operands;
        let mut strict: Vec<Value> = promised.iter().map(|promise| promise.0).collect();
        strict.extend(
            data.op.operands().iter().filter(|&&it| meaning.word.is_none() || function.width(it).is_none()),
        );
        for operand in strict {
            let defined = self.word(operand).map(|word| word.defined);
            self.needs.push(defined.unwrap_or(Terms::truth(self.state.value(operand).is_some())));
        }
        let is_exact = is_exact
            && promised.iter().all(|(_, it)| !it.restrict() && it.dereferenceable == 0)
            && !matches!(&data.op, Op::Opaque(opaque) if opaque.opcode == "uitofp");
        let word =
            if meaning.is_input { self.concrete(value, self.state.value(value)) } else { meaning.word };
        self.words.insert(value, word);
        self.needs.push(meaning.safe);
        is_exact.then_some(())
    }
}

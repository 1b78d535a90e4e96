//! Compares every claim of an analysis with one run.
//!
//! Only a run that is known to be defined refutes anything: one that returns, is stopped in a call that may stop, or
//! repeats a state where that is allowed. One that runs out of steps may yet meet undefined behaviour.

use super::formula::{Checked, Checks, Claim, Filling, Formula, Reader, Source};
use crate::generator::Arguments;
use rustc_hash::{FxHashMap, FxHashSet};
use scev::ir::interpret::{Event, Host, Interpreter, Memory, Outcome, Reply, Request, State};
use scev::ir::{Block, Function, Value};
use scev::{Analysis, Expr, Int, LoopReport, Point, Sign, Taken, ValueReport, Width, WrapFlags};
use std::ops::RangeInclusive;

const STEPS: u64 = 20_000;

struct LoopClaims<'a> {
    report: &'a LoopReport,
    counts: Vec<Claim>,
    maxima: Vec<Claim>,
    /// Each exit's counts, and when it is never taken.
    exits: Vec<(Vec<Claim>, Option<Checks>)>,
}

struct ValueClaims {
    /// Its expression, unless that is its name, and its predicated one.
    forms: Vec<Claim>,
    ranges: [(Sign, RangeInclusive<Int>); 2],
    width: Width,
    on_exit: Option<Claim>,
}

pub struct Judge<'a> {
    function: &'a Function,
    interpreter: Interpreter<'a>,
    loops: Vec<LoopClaims<'a>>,
    values: FxHashMap<Value, ValueClaims>,
    /// The recurrences that have flags, with their loops' headers.
    flagged: Vec<(Block, Formula)>,
}

/// What one run showed.
pub struct Verdict {
    pub outcome: Outcome,
    pub claims: u64,
    pub fault: Option<String>,
}

impl<'a> Judge<'a> {
    pub fn new(function: &'a Function, analysis: &'a Analysis) -> Judge<'a> {
        let source = Source(function, analysis);
        let counts = |exact, predicated| {
            let both = [source.claim("count", exact), source.conditional("count", predicated)];
            both.into_iter().flatten().collect()
        };
        let of_loop = |report: &'a LoopReport| {
            let constant = report.constant_max().map(|max| Expr::constant(Width::I128, max.clone()));
            let maxima = [report.symbolic_max(), constant.as_ref()].map(|max| source.claim("maximum", max));
            let exits = report.exits().iter().map(|exit| {
                let never = match exit.taken() {
                    Taken::Never => Some(source.checks(&[])),
                    Taken::NeverIf(assumptions) => Some(source.checks(assumptions)),
                    _ => None,
                };
                (counts(exit.exact(), exit.predicated()), never)
            });
            LoopClaims {
                report,
                counts: counts(report.exact(), report.predicated()),
                maxima: maxima.into_iter().flatten().collect(),
                exits: exits.collect(),
            }
        };
        let of_value = |report: &ValueReport| {
            let says_more = report.expr().to_string() != function.value_name(report.value());
            let form = source.claim("value", says_more.then_some(report.expr()));
            let claims = ValueClaims {
                forms: form.into_iter().chain(source.conditional("value", report.predicated())).collect(),
                ranges: [Sign::Unsigned, Sign::Signed].map(|sign| (sign, report.range(sign))),
                width: report.expr().width(),
                on_exit: source.claim("value on exit", report.on_exit()),
            };
            (report.value(), claims)
        };
        let flagged = analysis.values().iter().filter(|report| !report.expr().flags().is_empty());
        let flagged = flagged.map(|report| source.formula(report.expr()));
        Judge {
            function,
            interpreter: Interpreter::new(function),
            loops: analysis.loops().iter().map(of_loop).collect(),
            values: analysis.values().iter().map(of_value).collect(),
            flagged: flagged.map(|formula| (formula.loops[0].1, formula)).collect(),
        }
    }

    /// `seed` decides what calls do, and which bits stand for poison.
    pub fn run(&self, arguments: &Arguments, seed: u64) -> Verdict {
        self.run_in(None, arguments, seed)
    }

    /// Without a memory, loads give random values.
    pub fn run_in(&self, memory: Option<&mut Memory>, arguments: &Arguments, seed: u64) -> Verdict {
        let mut random = fastrand::Rng::with_seed(seed);
        let filling =
            [Filling::All(0), Filling::All(-1), Filling::Each(seed), Filling::Each(seed)][random.usize(..4)];
        let mut run = Run {
            judge: self,
            rarity: [3, 20, 300][random.usize(..3)],
            random,
            reader: Reader { point: Point::new(), filling },
            defined: FxHashSet::default(),
            active: Vec::new(),
            claims: 0,
            fault: None,
        };
        let outcome = match memory {
            Some(memory) => {
                self.interpreter.run_in(memory, arguments.iter().cloned(), STEPS, &mut run).unwrap()
            }
            None => self.interpreter.run(arguments.iter().cloned(), STEPS, &mut run).unwrap(),
        };
        if let (Outcome::Diverges(_), Some(endless), None) = (&outcome, run.active.last(), &run.fault) {
            run.fault = endless.bounds.first().map(|bound| run.blame(endless, bound, "it never ends"));
        }
        match outcome {
            Outcome::Undefined(_) | Outcome::OutOfSteps => Verdict { outcome, claims: 0, fault: None },
            _ => Verdict { outcome, claims: run.claims, fault: run.fault },
        }
    }
}

/// A claim, and its value on entering the loop.
type Bound<'a> = (&'a Claim, Int);

/// One entry into a loop, with the claims whose checks held then.
struct Activation<'a> {
    of: &'a LoopClaims<'a>,
    counts: Vec<Bound<'a>>,
    /// The counts, the maxima, and the counts of the exits whose tests have been reached.
    bounds: Vec<Bound<'a>>,
    /// Each exit's count, and whether it is never taken.
    exits: Vec<(Option<Bound<'a>>, bool)>,
    /// The values of this loop for which there is a claim on exit.
    leaving: Vec<Value>,
}

struct Run<'a> {
    judge: &'a Judge<'a>,
    random: fastrand::Rng,
    /// One call in so many does something other than return zero.
    rarity: u32,
    reader: Reader,
    defined: FxHashSet<Value>,
    active: Vec<Activation<'a>>,
    claims: u64,
    fault: Option<String>,
}

impl Host for Run<'_> {
    fn supply(&mut self, _: Value, request: Request<'_>, _: &State<'_>) -> Reply {
        match request {
            Request::Call(..) if self.random.u32(..self.rarity) > 0 => Reply::Any,
            Request::Call(Some(name), _) if name.ends_with("effect") => Reply::Unwind,
            Request::Address => Reply::Any,
            _ => Reply::Value(self.random.u64(..).into()),
        }
    }

    fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        if self.fault.is_none() {
            let checked = match event {
                Event::Define(value) => self.define(value, state),
                Event::Enter(block) => self.enter(block, state),
                Event::Edge { from, to, .. } => self.edge(from, to, state),
                Event::Exit { backedges, .. } => self.exit(backedges.into(), state),
                _ => Ok(()),
            };
            self.fault = checked.err();
        }
    }
}

impl<'a> Run<'a> {
    fn blame(&self, active: &Activation<'_>, (claim, value): &Bound<'_>, truth: &str) -> String {
        format!("{}: {claim} is {value}, but {truth}", active.of.report.handle())
    }

    fn compare(&mut self, value: Value, claim: &Claim, state: &State<'_>) -> Checked {
        let Some(bits) = state.value(value) else { return Ok(()) };
        self.claims += 1;
        match self.reader.claimed(claim, state)? {
            Some(claimed) if claimed != *bits => {
                let (name, point) = (self.judge.function.value_name(value), &self.reader.point);
                Err(format!("{name} is {bits}, but its {claim} is {claimed} at {point}"))
            }
            _ => Ok(()),
        }
    }

    fn define(&mut self, value: Value, state: &State<'_>) -> Checked {
        self.defined.insert(value);
        let Some((claims, bits)) = self.judge.values.get(&value).zip(state.value(value)) else {
            return Ok(());
        };
        for (sign, range) in &claims.ranges {
            self.claims += 1;
            if !range.contains(&claims.width.read(*sign, bits)) {
                let name = self.judge.function.value_name(value);
                return Err(format!("{name} is {bits}, but its {sign:?} range is {range:?}"));
            }
        }
        if let Some(active) = self.active.last_mut().filter(|_| claims.on_exit.is_some())
            && !active.leaving.contains(&value)
        {
            active.leaving.push(value);
        }
        claims.forms.iter().try_for_each(|claim| self.compare(value, claim, state))
    }

    /// Whether the formula can be worked out before the loop, which is being entered.
    fn is_available(&self, formula: &Formula, of: &LoopReport) -> Checked {
        let is_known = formula.variables.iter().all(|variable| self.defined.contains(&variable.1))
            && formula.loops.iter().all(|named| named.1 != of.header());
        is_known.then_some(()).ok_or_else(|| format!("{} is not known before {}", formula.expr, of.handle()))
    }

    fn on_entry(
        &mut self,
        claims: &'a [Claim],
        of: &LoopReport,
        state: &State<'_>,
    ) -> Checked<Vec<Bound<'a>>> {
        let mut bounds = Vec::new();
        for claim in claims {
            claim.formulas().try_for_each(|formula| self.is_available(formula, of))?;
            bounds.extend(self.reader.claimed(claim, state)?.map(|value| (claim, value)));
        }
        self.claims += bounds.len() as u64;
        Ok(bounds)
    }

    fn activate(&mut self, of: &'a LoopClaims<'a>, state: &State<'_>) -> Checked {
        let counts = self.on_entry(&of.counts, of.report, state)?;
        let bounds = [counts.clone(), self.on_entry(&of.maxima, of.report, state)?].concat();
        let mut exits = Vec::new();
        for (counts, never) in &of.exits {
            let mut is_never = false;
            if let Some(checks) = never {
                checks.0.iter().try_for_each(|check| self.is_available(&check.1, of.report))?;
                is_never = self.reader.hold(checks, state)?;
            }
            self.claims += u64::from(is_never);
            exits.push((self.on_entry(counts, of.report, state)?.pop(), is_never));
        }
        self.active.push(Activation { of, counts, bounds, exits, leaving: Vec::new() });
        Ok(())
    }

    fn enter(&mut self, block: Block, state: &State<'_>) -> Checked {
        let Some(iteration) = state.iteration(block).map(Int::from) else { return Ok(()) };
        if iteration.is_zero() {
            return self
                .activate(self.judge.loops.iter().find(|of| of.report.header() == block).unwrap(), state);
        }
        let active = self.active.last().unwrap();
        if let Some(bound) = active.bounds.iter().find(|bound| bound.1 < iteration) {
            return Err(self.blame(active, bound, "it takes more backedges"));
        }
        let mut flagged = self.judge.flagged.iter().filter(|entry| entry.0 == block);
        flagged.try_for_each(|entry| self.flags(&entry.1, &iteration, state))
    }

    fn flags(&mut self, formula: &Formula, iteration: &Int, state: &State<'_>) -> Checked {
        if formula.variables.iter().any(|variable| state.value(variable.1).is_none()) {
            return Ok(());
        }
        let (bits, expr, point) = (self.reader.value(formula, state)?, &formula.expr, &self.reader.point);
        let [start, step] = [0, 1].map(|index| expr.operands()[index].evaluate(point).unwrap());
        for (flag, sign) in [(WrapFlags::NUW, Sign::Unsigned), (WrapFlags::NSW, Sign::Signed)] {
            let read = |bits| expr.width().read(sign, bits);
            self.claims += u64::from(expr.flags().contains(flag));
            if expr.flags().contains(flag) && read(&start) + read(&step) * iteration != read(&bits) {
                return Err(format!("{expr} breaks {flag} at {point}"));
            }
        }
        Ok(())
    }

    fn edge(&mut self, from: Block, to: Block, state: &State<'_>) -> Checked {
        for (level, (_, iteration)) in state.iterations().enumerate() {
            let (active, iteration) = (&mut self.active[level], Int::from(iteration));
            let tested =
                active.of.report.exits().iter().zip(&active.exits).filter(|exit| exit.0.from() == from);
            for count in tested.clone().filter_map(|(_, (count, _))| count.as_ref()) {
                if !active.bounds.iter().any(|known| std::ptr::eq(known.0, count.0)) {
                    active.bounds.push(count.clone());
                }
            }
            // Several cases of a switch may lead to one block, and any of them may be the one taken.
            let faults = tested.filter(|exit| exit.0.to() == to).map(|(_, claims)| match claims {
                (_, true) => Some("is never taken".into()),
                (Some((claim, count)), _) if *count != iteration => {
                    Some(format!("has the {claim}, or {count}"))
                }
                _ => None,
            });
            if let Some([fault, ..]) = faults.collect::<Option<Vec<String>>>().as_deref() {
                let [from, to] = [from, to].map(|block| self.judge.function.block_name(block));
                return Err(format!(
                    "the exit from {from} to {to} {fault}, but is taken in iteration {iteration}"
                ));
            }
        }
        Ok(())
    }

    fn exit(&mut self, backedges: Int, state: &State<'_>) -> Checked {
        let active = self.active.pop().unwrap();
        if let Some(count) = active.counts.iter().find(|count| count.1 != backedges) {
            return Err(self.blame(&active, count, &format!("it leaves after {backedges} backedges")));
        }
        let (report, trips) = (active.of.report, (backedges + 1).to_u64().unwrap());
        if report.trip_multiple().to_u64().is_none_or(|multiple| !trips.is_multiple_of(multiple)) {
            return Err(format!(
                "{} makes {trips} trips, no multiple of {}",
                report.handle(),
                report.trip_multiple()
            ));
        }
        active.leaving.iter().try_for_each(|value| {
            self.compare(*value, self.judge.values[value].on_exit.as_ref().unwrap(), state)
        })
    }
}

//! Plans against runs in a real memory. The guard is evaluated through [`Emitter`], with arithmetic of its own.

use super::setting;
use crate::generator::memory::{MemoryGenerator, inputs::MemoryInput};
use rustc_hash::FxHashMap;
use scev::ir::interpret::{Event, Host, Interpreter, Outcome, State};
use scev::ir::{Block, Function, Value};
use scev::plan::{Emitter, Load, Plan};
use scev::{Expr, Int, Op, Predicate, ScalarEvolution, Sign, Width};

/// One entry of a plan's loop.
#[derive(Default)]
struct Activation {
    /// What the guard has loaded, and the bits that it has given to poison.
    frozen: FxHashMap<Value, Int>,
    has_failed: bool,
    is_undefined: bool,
    /// For each load, its address and what it should give.
    places: Vec<(u64, Option<Int>)>,
    counts: FxHashMap<Block, Int>,
    broken: Option<String>,
}

struct Evaluator<'a> {
    function: &'a Function,
    state: &'a State<'a>,
    active: &'a mut Activation,
    random: &'a mut fastrand::Rng,
}

impl Evaluator<'_> {
    fn freeze(&mut self, value: Value, bits: Option<Int>) -> Int {
        let any = || self.function.width(value).unwrap().read(Sign::Unsigned, &self.random.u64(..).into());
        bits.unwrap_or_else(any)
    }
}

impl Emitter for Evaluator<'_> {
    type Value = Int;

    fn constant(&mut self, _: Width, value: &Int) -> Int {
        value.clone()
    }

    fn input(&mut self, value: Value) -> Int {
        if let Some(bits) = self.active.frozen.get(&value).or(self.state.value(value)) {
            return bits.clone();
        }
        let bits = self.freeze(value, None);
        self.active.frozen.entry(value).or_insert(bits).clone()
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Int]) -> Int {
        let (a, b) = (&operands[0], &operands[operands.len() - 1]);
        let order = |sign| from.read(sign, a).cmp(&from.read(sign, b));
        let small = |value: &Int| value.to_i128().unwrap();
        let result = match op {
            Op::Add => a + b,
            Op::Mul => a * b,
            Op::And => a & b,
            Op::Or => a | b,
            Op::UDiv => small(a).checked_div(small(b)).unwrap_or(-1).into(),
            Op::Min(sign) => if order(sign).is_le() { a } else { b }.clone(),
            Op::Max(sign) => if order(sign).is_ge() { a } else { b }.clone(),
            Op::UMinSeq => a.min(b).clone(),
            Op::Extend(sign) => from.read(sign, a),
            Op::Trunc => a.clone(),
            Op::Ctlz => (from.bits() - a.bit_len()).into(),
            Op::Cttz => small(a).trailing_zeros().min(from.bits()).into(),
            Op::Ctpop => small(a).count_ones().into(),
            Op::Compare(predicate) => u8::from(match predicate {
                Predicate::Eq => a == b,
                Predicate::Ne => a != b,
                Predicate::Lt(sign) => order(sign).is_lt(),
                Predicate::Le(sign) => order(sign).is_le(),
                Predicate::Gt(sign) => order(sign).is_gt(),
                Predicate::Ge(sign) => order(sign).is_ge(),
            })
            .into(),
            _ => panic!("an unknown operator: {op:?}"),
        };
        to.read(Sign::Unsigned, &result)
    }

    fn iteration(&mut self, header: Block, width: Width) -> Int {
        width.read(Sign::Unsigned, &self.state.iteration(header).unwrap().into())
    }

    /// A guard that has failed goes on, to find out whether the claims would have held.
    fn load(&mut self, load: &Load, offset: Int) {
        let address = load.offset().width().read(Sign::Unsigned, &(self.input(load.base()) + offset));
        let memory = self.state.memory().unwrap();
        let is_safe = memory.is_accessible(&address, load.size())
            && address.to_u64().unwrap().is_multiple_of(load.alignment())
            && self.state.value(load.base()).or(self.active.frozen.get(&load.base())).is_some();
        if !is_safe {
            self.active.is_undefined |= !self.active.has_failed;
            self.active.broken = Some("a load is not safe".into());
        }
        let bits =
            self.freeze(load.value(), memory.load(&address, self.function.width(load.value()).unwrap()));
        self.active.frozen.insert(load.value(), bits);
    }

    fn require(&mut self, test: Int) {
        self.active.has_failed |= test.is_zero();
    }
}

/// Follows one plan through a run.
struct Watcher<'a> {
    function: &'a Function,
    plan: &'a Plan,
    random: fastrand::Rng,
    is_active: bool,
    entries: Vec<Activation>,
}

impl Watcher<'_> {
    fn evaluator<'a>(&'a mut self, state: &'a State<'a>) -> Evaluator<'a> {
        Evaluator {
            function: self.function,
            state,
            active: self.entries.last_mut().unwrap(),
            random: &mut self.random,
        }
    }

    fn value(&mut self, expr: &Expr, state: &State<'_>) -> Int {
        self.plan.emit(expr, &mut self.evaluator(state)).unwrap()
    }

    fn enter(&mut self, state: &State<'_>) {
        let plan = self.plan;
        self.is_active = true;
        self.entries.push(Activation::default());
        plan.emit_guard(&mut self.evaluator(state));
        for load in plan.loads() {
            let address = self.value(load.address(), state).to_u64().unwrap();
            let held = self.evaluator(state).input(load.known().unwrap_or(load.value()));
            self.entries.last_mut().unwrap().places.push((address, Some(held)));
        }
    }

    fn check(&mut self, event: Event<'_>, state: &State<'_>) -> Result<(), String> {
        let (plan, function) = (self.plan, self.function);
        let require =
            |holds: bool, what: &str| if holds { Ok(()) } else { Err(format!("{what} at {event:?}")) };
        if let Event::Define(value) = event
            && let Some(bits) = state.value(value)
            && let Some((_, expr)) = plan.recurrences().iter().find(|it| it.0 == value)
        {
            require(*bits == self.value(expr, state), "a recurrence is wrong")?;
        }
        if let Event::Enter(header) = event
            && let Some((_, count)) = plan.counts().iter().find(|it| it.0 == header)
            && state.iteration(header) == Some(0)
        {
            let count = self.value(count, state);
            self.entries.last_mut().unwrap().counts.insert(header, count);
        }
        let active = self.entries.last_mut().unwrap();
        match event {
            Event::Edge { from, to, .. } => {
                require(!plan.dead_exits().contains(&(from, to)), "a check fails")
            }
            Event::Enter(header) => {
                let is_past = |count: &Int| *count < Int::from(state.iteration(header).unwrap());
                require(!active.counts.get(&header).is_some_and(is_past), "a count is passed")
            }
            Event::Exit { header, backedges, .. } => require(
                active.counts.get(&header).is_none_or(|it| *it == Int::from(backedges)),
                "a count is not reached",
            ),
            Event::Define(value) => plan.loads().zip(&active.places).try_for_each(|(load, (_, held))| {
                let is_own = load.loads().contains(&value) || load.copies().contains(&value);
                require(
                    !is_own || state.value(value).is_none_or(|it| Some(it) == held.as_ref()),
                    "a load has changed",
                )
            }),
            Event::Access { instruction, start, end, is_write, .. } => {
                plan.loads().zip(&mut active.places).try_for_each(|(load, (address, held))| {
                    if load.stores().contains(&instruction) {
                        *held = state
                            .memory()
                            .unwrap()
                            .load(&start.into(), function.width(load.value()).unwrap());
                    }
                    let meets = start.max(*address) < end.min(*address + load.size());
                    match load.loads().contains(&instruction) || load.stores().contains(&instruction) {
                        true => require(start == *address, "an address is wrong"),
                        false => require(
                            !(meets
                                && load.apart().contains(&instruction)
                                && (is_write || !load.stores().is_empty())),
                            "an access is not apart",
                        ),
                    }
                })
            }
            _ => Ok(()),
        }
    }
}

impl Host for Watcher<'_> {
    fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        if matches!(event, Event::Edge { to, .. } if to == self.plan.header() && !self.is_active) {
            self.enter(state);
        }
        if self.is_active && self.entries.last().unwrap().broken.is_none() {
            self.entries.last_mut().unwrap().broken = self.check(event, state).err();
        }
        self.is_active &= !matches!(event, Event::Exit { header, .. } if header == self.plan.header());
    }
}

/// Entries of loops with plans, in defined runs.
#[derive(Debug, Default)]
pub struct Tally {
    pub passed: u64,
    /// The guard failed, and yet the claims held.
    pub missed: u64,
    /// The guard failed, and so did a claim.
    pub caught: u64,
}

impl Tally {
    pub fn run(
        &mut self,
        function: &Function,
        plan: &Plan,
        input: &MemoryInput,
        seed: u64,
    ) -> Result<(), String> {
        let random = fastrand::Rng::with_seed(seed);
        let mut watcher = Watcher { function, plan, random, is_active: false, entries: Vec::new() };
        let (mut memory, arguments) = (input.memory.clone(), input.arguments.clone());
        let outcome =
            Interpreter::new(function).run_in(&mut memory, arguments, 20_000, &mut watcher).unwrap();
        if matches!(outcome, Outcome::Undefined(_) | Outcome::OutOfSteps) {
            return Ok(());
        }
        for entry in watcher.entries {
            match (entry.has_failed, entry.broken) {
                _ if entry.is_undefined => return Err("the guard is undefined".into()),
                (false, Some(fault)) => return Err(fault),
                (false, None) => self.passed += 1,
                (true, None) => self.missed += 1,
                (true, Some(_)) => self.caught += 1,
            }
        }
        Ok(())
    }
}

#[test]
fn plans_hold_behind_their_guards_and_guards_mostly_pass() {
    let (wanted, mut loops, mut plans, mut tally) = (setting("SCEV_LOOPS", 300), 0, 0, Tally::default());
    let mut faults = Vec::new();
    for seed in setting("SCEV_SEED", 0).. {
        let case = MemoryGenerator::new([8, 7, 8, 6][seed as usize % 4]).case(seed);
        let function = case.function();
        for plan in ScalarEvolution::new(&function).plans().plans() {
            let judged = case.inputs().zip(0..24).try_for_each(|(input, number)| {
                let header = function.block_name(plan.header());
                tally.run(&function, plan, &input, (seed << 32) + number).map_err(|fault| {
                    format!(
                        "seed {seed}, {header}, {:?} {:?}: {fault}\n{}",
                        input.layout, input.arguments, case.text
                    )
                })
            });
            faults.extend(judged.err());
            plans += 1;
        }
        loops += case.loops as u64;
        if loops >= wanted || faults.len() >= 20 {
            break;
        }
    }
    println!("{loops} loops, {plans} plans, {tally:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(plans * 5 > loops && tally.caught > 0 && tally.passed >= 9 * tally.missed);
}

#[test]
fn asking_only_for_loads_and_checks_loses_and_changes_none_of_those_plans() {
    let mut compared = 0;
    for seed in 0..120 {
        let function = MemoryGenerator::new(8).case(seed).function();
        let evolution = ScalarEvolution::new(&function);
        let (all, some) = (evolution.plans(), evolution.plans_for_loads_and_checks());
        let guards_check = |it: &Plan| it.assumptions().next().is_some() && !it.dead_exits().is_empty();
        let expected = all.plans().iter().filter(|it| it.loads().next().is_some() || guards_check(it));
        assert_eq!(format!("{some:?}"), format!("{:?}", Vec::from_iter(expected)), "seed {seed}");
        compared += some.len();
    }
    assert!(compared >= 30, "only {compared} plans");
}

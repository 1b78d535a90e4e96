//! Plans against runs in a real memory. The guard is evaluated through [`Emitter`], with arithmetic of its own.

use super::setting;
use crate::generator::memory::{MemoryGenerator, inputs::MemoryInput};
use crate::generator::sums::SumCase;
use rustc_hash::{FxHashMap, FxHashSet};
use scev::ir::interpret::{Event, Host, Interpreter, Outcome, State};
use scev::ir::{Block, Function, Value};
use scev::plan::{Emitter, Load, Plan, PlanOptions, Scan};
use scev::{Expr, Int, Op, Predicate, ScalarEvolution, Sign, Width};

const PAGE: u64 = 4096;

/// One entry of a plan's loop, or one run.
#[derive(Default)]
struct Activation {
    /// The iterations of a run.
    run: Option<std::ops::Range<u64>>,
    is_over: bool,
    /// The pages that a scan has read and the loop has not.
    pages: Vec<u64>,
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
    plan: &'a Plan,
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
        let now = self.state.value(value);
        // The count of an inner loop may read what the outer one has computed.
        let is_live = self.plan.run().is_none();
        if let Some(bits) = self.active.frozen.get(&value).or(now.filter(|_| is_live)) {
            return bits.clone();
        }
        let bits = self.freeze(value, now.cloned());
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
        let first = self.active.run.as_ref().map_or(0, |run| run.start);
        width.read(Sign::Unsigned, &(self.state.iteration(header).unwrap() - first).into())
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

    /// What lies outside every object counts as zero, which lets the guard pass most often.
    fn scan(&mut self, scan: &Scan, offset: Int, count: Int) {
        let mut bits = Int::ZERO;
        if !self.active.has_failed {
            let start =
                Width::I64.read(Sign::Unsigned, &(self.input(scan.base()) + offset)).to_u64().unwrap();
            let (size, count) = (u64::from(scan.width().bits() / 8), count.to_u64().unwrap());
            self.active.is_undefined |= count < 16 || count > (PAGE - start % PAGE) / size;
            self.active.pages.push(start / PAGE);
            for index in 0..count.min(PAGE) {
                let element = self.state.memory().unwrap().load(&(start + index * size).into(), scan.width());
                bits = &bits | &magnitude(scan, &element.unwrap_or(Int::ZERO));
            }
        }
        self.active.frozen.insert(scan.value(), bits);
    }

    fn require(&mut self, test: Int) {
        self.active.has_failed |= test.is_zero();
    }
}

fn magnitude(scan: &Scan, element: &Int) -> Int {
    let number = scan.width().read(scan.sign(), element);
    if number.is_negative() { -number - 1 } else { number }
}

/// Follows one plan through a call of its function. A plan for runs has its guard asked before every iteration.
struct Watcher<'a> {
    function: &'a Function,
    plan: &'a Plan,
    random: fastrand::Rng,
    is_active: bool,
    entries: Vec<Activation>,
    /// The entry that is being checked.
    current: usize,
}

impl Watcher<'_> {
    fn evaluator<'a>(&'a mut self, state: &'a State<'a>) -> Evaluator<'a> {
        Evaluator {
            function: self.function,
            plan: self.plan,
            state,
            active: &mut self.entries[self.current],
            random: &mut self.random,
        }
    }

    fn value(&mut self, expr: &Expr, state: &State<'_>) -> Int {
        self.plan.emit(expr, &mut self.evaluator(state)).unwrap()
    }

    fn enter(&mut self, state: &State<'_>) {
        let plan = self.plan;
        self.is_active = true;
        self.current = self.entries.len();
        self.entries.push(Activation::default());
        plan.emit_guard(&mut self.evaluator(state));
        if let Some(run) = plan.run() {
            let first = state.iteration(plan.header()).unwrap();
            let length = self.value(run.length(), state).to_u64().unwrap();
            let active = &mut self.entries[self.current];
            active.run = Some(first..first + length);
            active.is_over = active.has_failed;
            // This keeps the parameters that they read as they are now.
            for (_, expr) in plan.recurrences() {
                self.value(expr, state);
            }
        }
        for load in plan.loads() {
            let address = self.value(load.address(), state).to_u64().unwrap();
            let held = self.evaluator(state).input(load.known().unwrap_or(load.value()));
            self.entries[self.current].places.push((address, Some(held)));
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
            self.entries[self.current].counts.insert(header, count);
        }
        let active = &mut self.entries[self.current];
        for scan in plan.scans() {
            match event {
                Event::Define(value) if scan.loads().contains(&value) => require(
                    state.value(value).is_none_or(|it| magnitude(scan, it) <= active.frozen[&scan.value()]),
                    "an element is beyond its scan",
                )?,
                Event::Access { instruction, start, .. } if scan.loads().contains(&instruction) => {
                    active.pages.retain(|&page| page != start / PAGE)
                }
                _ => {}
            }
        }
        if let Event::Edge { from, to, .. } = event
            && plan.run().is_some_and(|run| run.late_exit() == Some((from, to)))
        {
            let next = state.iteration(plan.header()).unwrap() + 1;
            require(active.run.as_ref().is_some_and(|run| run.end == next), "a run is left early")?;
        }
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
        let own = self.plan.header();
        let starts = match event {
            Event::Edge { to, .. } => to == own && self.plan.run().is_none() && !self.is_active,
            Event::Enter(block) => block == own && self.plan.run().is_some(),
            _ => false,
        };
        if starts {
            self.enter(state);
        }
        let leaves = matches!(event, Event::Exit { header, .. } if header == own);
        for index in 0..self.entries.len() {
            let entry = &mut self.entries[index];
            entry.is_over |=
                starts && entry.run.as_ref().is_some_and(|run| Some(run.end) == state.iteration(own));
            if !entry.is_over && entry.broken.is_none() {
                self.current = index;
                self.entries[index].broken = self.check(event, state).err();
            }
            self.entries[index].is_over |= leaves;
        }
        self.is_active &= !leaves;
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
        let mut watcher =
            Watcher { function, plan, random, is_active: false, entries: Vec::new(), current: 0 };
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
                (false, None) if !entry.pages.is_empty() => return Err("a scan is in a strange page".into()),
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

/// The affine tier goes first, and no plan is left out for its profit.
fn without_regard_to_profit() -> PlanOptions {
    let mut options = PlanOptions::for_rewriting();
    options.only_what_pays = false;
    options
}

/// The entries of whole loops, of runs, and of runs with scans.
#[derive(Debug, Default)]
struct Tallies {
    whole: Tally,
    runs: Tally,
    scans: Tally,
}

impl Tallies {
    fn judge(&mut self, function: &Function, text: &str, options: PlanOptions, inputs: &[MemoryInput]) {
        let found = ScalarEvolution::new(function).plans_with(options);
        for plan in found.plans().iter().chain(found.runs()) {
            let tally = match (plan.run(), plan.scans().next()) {
                (None, _) => &mut self.whole,
                (Some(_), None) => &mut self.runs,
                (Some(_), Some(_)) => &mut self.scans,
            };
            for (input, seed) in inputs.iter().zip(0..) {
                if let Err(fault) = tally.run(function, plan, input, seed) {
                    panic!("{fault}, with {options:?} on {:?}\n{text}\n{plan:?}", input.arguments);
                }
            }
        }
    }
}

#[test]
fn quick_plans_hold_behind_their_guards() {
    let mut tallies = Tallies::default();
    for seed in (setting("SCEV_SEED", 0)..).take(setting("SCEV_LOOPS", 150) as usize) {
        let case = MemoryGenerator::new(8).case(seed);
        let inputs: Vec<MemoryInput> = case.inputs().take(24).collect();
        for options in [PlanOptions::for_checks(), PlanOptions::for_rewriting(), without_regard_to_profit()] {
            tallies.judge(&case.function(), &case.text, options, &inputs);
        }
    }
    println!("{tallies:?}");
    assert!(tallies.whole.passed > 1000 && tallies.whole.caught > 0);
}

#[test]
fn sums_runs_and_scans_hold_at_their_limits() {
    let mut tallies = Tallies::default();
    for seed in (setting("SCEV_SEED", 0)..).take(setting("SCEV_LOOPS", 100) as usize) {
        let case = SumCase::new(seed);
        let inputs: Vec<MemoryInput> = case.inputs().take(24).collect();
        for options in [PlanOptions::for_checks(), PlanOptions::for_rewriting()] {
            tallies.judge(&case.function(), &case.text, options, &inputs);
        }
    }
    println!("{tallies:?}");
    assert!(tallies.whole.passed > 100 && tallies.runs.passed > 100 && tallies.scans.passed > 100);
}

/// A loop over four bits whose counter moves by `%step` from `%start` to `%limit`, and is checked against `%bound`.
fn strided_loop(moves: &str, stays: &str, tested: &str, passes: &str) -> String {
    format!(
        "declare void @fail() noreturn
         define void @f(i4 %start, i4 %step, i4 %limit, i4 %bound) {{
         entry:
           br label %loop
         loop:
           %i = phi i4 [ %start, %entry ], [ %next, %body ]
           %next = {moves} i4 %i, %step
           %stays = icmp {stays} i4 {tested}, %limit
           br i1 %stays, label %check, label %exit
         check:
           %passes = icmp {passes} i4 %i, %bound
           br i1 %passes, label %body, label %fail
         body:
           br label %loop
         fail:
           call void @fail()
           unreachable
         exit:
           ret void
         }}"
    )
}

#[test]
fn a_counter_with_a_variable_step_stays_between_its_start_and_its_limit() {
    let mut random = fastrand::Rng::with_seed(0);
    let mut tallies = Tallies::default();
    let template = MemoryGenerator::new(8).case(0).inputs().next().unwrap();
    for moves in ["add", "sub", "add nsw", "sub nuw"] {
        for stays in ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] {
            for tested in ["%i", "%next"] {
                for passes in ["ult", "slt", "sge"] {
                    let text = strided_loop(moves, stays, tested, passes);
                    let function =
                        scev::llvm::Module::parse(&text).unwrap().functions().next().unwrap().read();
                    let input = |_| {
                        let mut arguments = [(); 4].map(|()| Some(Int::from(random.u8(..16)))).to_vec();
                        // A step of zero only runs until the interpreter gives up.
                        arguments[1] = Some(Int::from(random.u8(1..16)));
                        MemoryInput { arguments, ..template.clone() }
                    };
                    let inputs: Vec<MemoryInput> = (0..setting("SCEV_LOOPS", 60)).map(input).collect();
                    tallies.judge(&function.unwrap(), &text, PlanOptions::for_checks(), &inputs);
                }
            }
        }
    }
    println!("{tallies:?}");
    assert!(tallies.whole.passed > 200 && tallies.whole.caught > 0);
}

/// The interpreter holds each tier to the truth. This holds the affine one to the reach of the general one.
#[test]
fn with_the_affine_tier_first_few_checks_are_lost() {
    let (mut removed, mut lost) = (0, 0);
    for seed in 0..120 {
        let function = MemoryGenerator::new(8).case(seed).function();
        let [general, quick] =
            [PlanOptions::for_loads_and_checks(), without_regard_to_profit()].map(|options| {
                let found = ScalarEvolution::new(&function).plans_with(options);
                found.plans().iter().flat_map(Plan::dead_exits).copied().collect::<FxHashSet<_>>()
            });
        removed += general.len();
        lost += general.difference(&quick).count();
    }
    println!("{lost} of {removed} checks lost");
    assert!(removed >= 50 && 20 * lost <= removed);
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

//! Every claim of the analysis, against the interpreter on every input.
//!
//! `SCEV_LOOPS` sets how many loops are generated, and `SCEV_SEED` the first seed. `--nocapture` shows the figures.

mod expected;
mod formula;
mod judge;
mod memory;
mod misses;
mod pinned;
mod plans;

use crate::generator::{Arguments, Case, Form, Generator, Input};
use judge::Judge;
use scev::ir::{BinaryOp, Function, FunctionBuilder, interpret::Outcome};
use scev::{
    Analysis, Analyzer, Assumption, Conditional, Expr, Limits, LoopReport, Predicate, Sign, Taken, Width,
    llvm::Module,
};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

const LOOPS: u64 = 300;
/// Narrow types wrap soonest, and have the fewest inputs.
const WIDTHS: [u32; 16] = [3, 4, 2, 3, 5, 4, 3, 8, 4, 1, 3, 6, 4, 5, 3, 7];
/// How many inputs are tried where there are too many for all.
const SAMPLES: usize = 24;
/// How many choices of bits are tried for arguments that are poison.
const FILLINGS: usize = 4;
const MOST_FAULTS_SHOWN: usize = 40;

#[derive(Debug, Default)]
struct Figures {
    loops: u64,
    exact: u64,
    predicated: u64,
    runs: u64,
    undefined: u64,
    endless: u64,
    cut_short: u64,
    claims: u64,
}

fn counts(analysis: &Analysis) -> Vec<String> {
    let text = |expr: Option<&Expr>| expr.map(Expr::to_string);
    let conditions =
        |found: &Conditional| found.assumptions().iter().map(|each| each.text()).collect::<Vec<_>>();
    let of_loop = |of: &LoopReport| {
        let predicated = of.predicated().map(|found| (found.expr().to_string(), conditions(found)));
        format!("{:?}", (text(of.exact()), predicated, text(of.symbolic_max()), of.constant_max()))
    };
    analysis.loops().iter().map(of_loop).collect()
}

impl Figures {
    /// Gives the first wrong claim, or panic.
    fn check(&mut self, function: &Function, case: &Case, analyzer: Analyzer) -> Result<(), String> {
        catch_unwind(AssertUnwindSafe(|| self.check_claims(function, case, analyzer)))
            .unwrap_or(Err("a panic".into()))
    }

    fn check_claims(&mut self, function: &Function, case: &Case, analyzer: Analyzer) -> Result<(), String> {
        let analysis = analyzer.analyze(function);
        for report in analysis.loops() {
            self.loops += 1;
            self.exact += u64::from(report.exact().is_some());
            self.predicated += u64::from(report.predicated().is_some());
        }
        // Analysing takes most of the time, so it is done again for some cases only.
        if case.seed.is_multiple_of(5) {
            let (full, alone) = (counts(&analysis), counts(&analyzer.counts_only(true).analyze(function)));
            if full != alone {
                return Err(format!("the counts are {full:?}, but alone they are {alone:?}"));
            }
        }
        let judge = Judge::new(function, &analysis);
        let inputs: Vec<_> = match case.inputs.iter().map(|input| input.bits).sum::<u32>() {
            ..=12 => case.every_input().collect(),
            _ => case.sampled_inputs().take(SAMPLES).collect(),
        };
        let tries = |arguments: &Arguments| if arguments.contains(&None) { FILLINGS } else { 1 };
        let inputs = inputs.iter().flat_map(|arguments| std::iter::repeat_n(arguments, tries(arguments)));
        for (arguments, number) in inputs.zip(0..) {
            let verdict = judge.run(arguments, (case.seed << 32) + number);
            self.runs += 1;
            self.claims += verdict.claims;
            self.undefined += u64::from(matches!(verdict.outcome, Outcome::Undefined(_)));
            self.endless += u64::from(matches!(verdict.outcome, Outcome::Diverges(_)));
            self.cut_short += u64::from(verdict.outcome == Outcome::OutOfSteps);
            if let Some(fault) = verdict.fault {
                return Err(format!("{fault}\n; on the arguments {arguments:?}, where None is poison"));
            }
        }
        Ok(())
    }

    /// Prints the fault and the function, if there is one.
    fn passes(&mut self, case: &Case, analyzer: Analyzer) -> bool {
        let checked = self.check(&case.function(), case, analyzer);
        checked.map_err(|fault| println!("; WRONG at seed {}: {fault}\n{}", case.seed, case.text)).is_ok()
    }

    /// Checks a function that was not generated, which must have a defined run.
    fn check_written(&mut self, function: &Function) -> Result<(), String> {
        let input = |&argument| Input { bits: function.width(argument).unwrap().bits(), may_be_poison: true };
        let inputs = function.arguments().iter().map(input).collect();
        let claims = self.claims;
        self.check(
            function,
            &Case { seed: 0, text: String::new(), inputs, forms: Vec::new(), loops: 0 },
            Analyzer::new(),
        )?;
        if self.claims > claims { Ok(()) } else { Err("no run is defined".into()) }
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

#[test]
fn claims_about_generated_loops_hold_on_every_input() {
    let (wanted, mut figures, mut faults) = (setting("SCEV_LOOPS", LOOPS), Figures::default(), 0);
    // Of the loops that have one test and end in every defined run: how many lack a count, and how many there are.
    let mut missed: BTreeMap<Form, (u64, u64)> = BTreeMap::new();
    for seed in setting("SCEV_SEED", 0).. {
        if figures.loops >= wanted || faults == MOST_FAULTS_SHOWN {
            break;
        }
        let mut generator = Generator::new(WIDTHS[seed as usize % WIDTHS.len()]);
        (generator.input_bits, generator.plain) = (generator.input_bits.min(8), seed % 3 == 0);
        generator.unusual = seed % 3 == 1;
        let case = generator.case(seed);
        let state = |all: &Figures| [all.exact + all.predicated, all.endless + all.cut_short, all.claims];
        let before = state(&figures);
        faults += usize::from(!figures.passes(&case, Analyzer::new()));
        if seed % 1000 == 999 {
            println!("up to seed {seed}: {figures:?}");
        }
        let [is_counted, may_not_end, is_defined] = [0, 1, 2].map(|k| state(&figures)[k] > before[k]);
        if generator.plain && is_defined && !may_not_end {
            let tally = missed.entry(case.forms[0]).or_default();
            *tally = (tally.0 + u64::from(!is_counted), tally.1 + 1);
        }
    }
    println!("{figures:?}\nwrong: {faults}\nuncounted, of those that always end: {missed:?}");
    assert_eq!(faults, 0, "functions have wrong claims");
    if wanted >= LOOPS {
        assert!(figures.exact * 4 >= figures.loops, "too few exact counts");
        assert!(figures.predicated * 20 >= figures.loops, "too few predicated counts");
        assert!((figures.undefined + figures.cut_short) * 3 <= figures.runs * 2, "too few defined runs");
    }
}

#[test]
fn claims_hold_for_any_bits_of_a_poison_value() {
    let (mut figures, first) = (Figures::default(), setting("SCEV_SEED", 0));
    let faults = (first..first + setting("SCEV_LOOPS", LOOPS)).filter(|&seed| {
        let generator = Generator::new([3, 2, 3, 4][seed as usize % 4]);
        let generator = Generator { poisonous: true, input_bits: 7, plain: seed % 3 == 0, ..generator };
        !figures.passes(&generator.case(seed), Analyzer::new())
    });
    assert_eq!(faults.take(MOST_FAULTS_SHOWN).count(), 0, "functions have wrong claims");
    println!("{figures:?}");
    assert!(figures.exact * 5 >= figures.loops, "too few exact counts");
}

/// A few cases for each `SCEV_LOOPS` of the main test.
fn some_cases(widths: &[u32], one_in: u64) -> impl Iterator<Item = Case> {
    let seeds = (setting("SCEV_SEED", 0)..).take((setting("SCEV_LOOPS", LOOPS) / one_in) as usize);
    seeds.zip(widths.iter().cycle()).map(|(seed, &width)| {
        Generator { unusual: seed % 3 == 1, plain: seed % 3 == 0, ..Generator::new(width) }.case(seed)
    })
}

#[test]
fn claims_about_wide_loops_hold_on_sampled_inputs() {
    let mut figures = Figures::default();
    let faults = some_cases(&[64, 32, 13, 16, 63], 8).filter(|case| !figures.passes(case, Analyzer::new()));
    assert_eq!(faults.count(), 0, "functions have wrong claims");
    println!("{figures:?}");
    assert!(figures.claims > 0);
}

#[test]
fn low_limits_make_no_claim_wrong() {
    let mut figures = Figures::default();
    let faults = some_cases(&[3, 2, 3, 4], 3).filter(|case| {
        let (mut limits, mut random) = (Limits::default(), fastrand::Rng::with_seed(case.seed));
        let each = [
            &mut limits.addrec_size,
            &mut limits.term_size,
            &mut limits.unnamed_size,
            &mut limits.term_depth,
            &mut limits.egraph_nodes,
            &mut limits.facts_scanned,
            &mut limits.facts_used,
            &mut limits.encoded_terms,
            &mut limits.solver_cases,
            &mut limits.solver_rows,
            &mut limits.solver_work,
            &mut limits.unrolled_iterations,
            &mut limits.nested_summaries,
        ];
        for limit in each {
            *limit = [random.usize(..3), random.usize(..8), *limit, *limit, *limit][random.usize(..5)];
        }
        !figures.passes(case, Analyzer::new().limits(limits))
    });
    assert_eq!(faults.count(), 0, "functions have wrong claims");
    println!("{figures:?}");
    assert!(figures.claims > 0);
}

#[test]
fn claims_about_delicate_loops_hold_on_every_input() {
    check_module(include_str!("../cases/loops/delicate.ll"));
}

#[test]
fn nothing_is_taken_from_a_poison_value_that_does_no_harm() {
    let text = include_str!("../cases/faults/poison.ll");
    check_module(text);
    let module = Module::parse(text).unwrap();
    let analyze = |name| {
        let function = module.functions().find(|each| each.name() == name).unwrap().read().unwrap();
        (Analyzer::new().analyze(&function), function)
    };
    let texts = |all: &[Assumption]| all.iter().map(Assumption::text).collect::<Vec<_>>();
    for name in ["@same", "@lagging", "@count", "@range_of_a_call", "@range_from_operands"] {
        let (analysis, function) = analyze(name);
        let lagging = analysis.of_value(function.find_value("%x").unwrap()).unwrap();
        assert_eq!(lagging.expr().to_string(), "%x", "{name}");
    }
    let (analysis, _) = analyze("@count");
    assert!(analysis.loops()[0].exact().is_none());
    assert_eq!(texts(analysis.loops()[0].predicated().unwrap().assumptions()), ["%c == 6"]);
    for (name, greatest) in [("@never_taken", "%n <= 9"), ("@never_taken_power", "%n <= 128")] {
        let (analysis, _) = analyze(name);
        let Taken::NeverIf(conditions) = analysis.loops()[0].exits()[0].taken() else { panic!("{name}") };
        assert_eq!(texts(conditions), ["%n <= %a", "%n > 0", greatest]);
    }
}

fn check_module(text: &str) {
    let module = Module::parse(text).unwrap();
    let fault = |function: Function| {
        Figures::default().check_written(&function).err().map(|fault| format!("{}: {fault}", function.name()))
    };
    let faults: Vec<String> = module.functions().filter_map(|each| fault(each.read().unwrap())).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// `x = x op by` while `x predicate bound`, where long shifts and division by zero are defined.
fn total_loop(op: BinaryOp, by: Option<i32>, predicate: Predicate) -> Result<Function, scev::Error> {
    let (mut builder, width) = (FunctionBuilder::new("f"), Width::new(3).unwrap());
    let [start, other] = ["start", "other"].map(|name| builder.argument(name, width));
    let [header, exit] = ["loop", "exit"].map(|name| builder.block(name));
    let x = builder.parameter(header, "x", width)?;
    let (by, bound) = match by {
        Some(by) => (builder.constant(width, by), other),
        None => (other, builder.constant(width, 1)),
    };
    builder.jump(header, &[start])?;
    builder.switch_to(header)?;
    let next = builder.binary(op, x, by)?;
    let stays = builder.compare(predicate, next, bound)?;
    builder.branch(stays, (header, &[next]), (exit, &[]))?;
    builder.switch_to(exit)?;
    builder.ret(Some(next))?;
    builder.finish()
}

#[test]
fn claims_about_built_loops_hold_on_every_input() {
    for sign in [Sign::Unsigned, Sign::Signed] {
        for op in [BinaryOp::Div(sign), BinaryOp::Rem(sign), BinaryOp::Shr(sign), BinaryOp::Shl] {
            for by in [None, Some(0), Some(2), Some(3), Some(-1)] {
                for predicate in [Predicate::Ne, Predicate::Gt(sign), Predicate::Lt(sign)] {
                    let checked = Figures::default().check_written(&total_loop(op, by, predicate).unwrap());
                    assert_eq!(checked, Ok(()), "{op:?} by {by:?} while {predicate:?}");
                }
            }
        }
    }
}

#[test]
fn values_that_are_no_sums_get_their_exit_values() {
    let mut missed = Vec::new();
    for function in expected::functions(include_str!("../cases/algebra/exit-values.ll")) {
        Figures::default()
            .check_written(&function)
            .unwrap_or_else(|fault| panic!("{}: {fault}", function.name()));
        let analysis = Analyzer::new().analyze(&function);
        let header = analysis.loops()[0].header();
        let text = include_str!("../cases/algebra/exit-values.ll").split(function.name()).nth(1).unwrap();
        let label = format!("\n{}:\n", &function.block_name(header)[1..]);
        let phis = text.split(&label).nth(1).unwrap().lines().take_while(|line| line.contains(" = phi "));
        // instcombine moves a mask from before a phi `%h.in` to after it, where it is `%h`.
        let name = |line: &'static str| line.split_whitespace().next().unwrap().trim_end_matches(".in");
        let parameters: Vec<_> = phis.map(|line| function.find_value(name(line))).collect();
        let mut carried =
            analysis.values().iter().filter(|report| parameters.contains(&Some(report.value())));
        if carried.any(|report| report.on_exit().is_none()) {
            missed.push(function.name().to_owned());
        }
    }
    assert_eq!(missed, ["@q01_power", "@q14_upper"]);
}

#[test]
fn a_ring_index_has_its_range() {
    let functions = expected::functions(include_str!("../cases/algebra/exit-values.ll"));
    let function = functions.iter().find(|function| function.name() == "@q11_ring_mod").unwrap();
    let index = function.find_value("%h.0").unwrap();
    let range = scev::ScalarEvolution::new(function).range(index, scev::Sign::Unsigned);
    assert_eq!(range, Some(0.into()..=9.into()));
}

//! Fails if the analysis or the planner finds less in the corpus's C and C++ files than it did, or works harder.
//! `make totals` builds them and runs this.

use scev::llvm::Module;
use scev::optimize::plan_options;
use scev::plan::PlanOptions;
use scev::{Analyzer, Limits, LoopReport, ScalarEvolution, Taken};
use std::collections::HashSet;
use std::fs;

/// Its name, its value, and what one loop adds to it.
type Total = (&'static str, usize, fn(&LoopReport) -> usize);

/// How many loops the files had when the totals were taken. With other compilers or headers, shares are compared.
const LOOPS: usize = 2916;
/// The units of work that analysing them took. Lower it when it falls.
const WORK: u64 = 8_515_623;
/// Raise a total when it rises.
const TOTALS: [Total; 5] = [
    ("exact counts", 1799, |it| it.exact().is_some().into()),
    ("exact or predicated counts", 1816, |it| (it.exact().is_some() || it.predicated().is_some()).into()),
    ("constant maxima", 2498, |it| it.constant_max().is_some().into()),
    ("dead exits", 39, |it| it.exits().iter().filter(|exit| matches!(exit.taken(), Taken::Never)).count()),
    ("dead or guarded exits", 75, |it| {
        it.exits().iter().filter(|exit| !matches!(exit.taken(), Taken::Unknown)).count()
    }),
];

/// The dead exits, the hoisted loads and the units of work, of `PlanOptions::everything`.
const ALL_PLANS: [u64; 3] = [0, 174, 8_060_316];
/// The same of what `optimize` asks for.
const PLANS_FOR_REWRITING: [u64; 3] = [15, 161, 520_115];

fn files() -> impl Iterator<Item = String> {
    let folder = fs::read_dir(std::env::var_os("CORPUS").expect("CORPUS names a folder of IR")).unwrap();
    folder.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
}

fn hold_plans(name: &str, pinned: [u64; 3], options: fn(&Module<'_>) -> PlanOptions) {
    let [mut loops, mut checks, mut loads, mut work] = [0; 4];
    for text in files() {
        let module = Module::parse(&text).unwrap();
        for function in module.functions().map(|each| each.read().unwrap()) {
            let function = function.with_preheaders().unwrap_or(function);
            let evolution = ScalarEvolution::recording(&function, &Limits::default());
            let found = evolution.plans_with(options(&module));
            let plans = || found.plans().iter().chain(found.runs());
            let dead: HashSet<_> = plans().flat_map(|plan| plan.dead_exits()).collect();
            let hoisted: HashSet<_> =
                plans().flat_map(|plan| plan.loads()).flat_map(|it| it.loads()).collect();
            checks += dead.len() as u64;
            loads += hoisted.len() as u64;
            work += evolution.statistics().unwrap().work();
            loops += Analyzer::new().counts_only(true).analyze(&function).loops().len() as u64;
        }
    }
    println!("{name}: {:?} in {loops} loops; pinned at {pinned:?} in {LOOPS}", [checks, loads, work]);
    assert!(checks * LOOPS as u64 >= pinned[0] * loops, "fewer exits are dead");
    assert!(loads * LOOPS as u64 >= pinned[1] * loops, "fewer loads are hoisted");
    assert!(20 * work * LOOPS as u64 <= 21 * pinned[2] * loops, "planning takes more work");
}

#[test]
fn no_total_of_all_plans_has_fallen() {
    hold_plans("ALL_PLANS", ALL_PLANS, |_| PlanOptions::everything());
}

#[test]
fn no_total_of_plans_for_rewriting_has_fallen() {
    hold_plans("PLANS_FOR_REWRITING", PLANS_FOR_REWRITING, plan_options);
}

#[test]
fn no_total_has_fallen() {
    let mut loops = Vec::new();
    let mut work = 0;
    for text in files() {
        for function in Module::parse(&text).unwrap().functions().map(|each| each.read().unwrap()) {
            let analysis = Analyzer::new().record_statistics(true).analyze(&function);
            work += analysis.statistics().unwrap().work();
            loops.extend_from_slice(analysis.loops());
        }
    }
    assert!(loops.len() * 2 > LOOPS, "there are only {} loops", loops.len());
    let has_fallen = |&&(name, pinned, count): &&Total| {
        let total: usize = loops.iter().map(count).sum();
        println!("{name}: {total} in {} loops; pinned at {pinned} in {LOOPS}", loops.len());
        total * LOOPS < pinned * loops.len()
    };
    assert_eq!(TOTALS.iter().filter(has_fallen).count(), 0, "totals have fallen");
    println!("work: {work} units in {} loops; pinned at {WORK} in {LOOPS}", loops.len());
    // Other headers give other functions, so there is a twentieth to spare.
    assert!(20 * work * LOOPS as u64 <= 21 * WORK * loops.len() as u64, "the analysis takes more work");
}

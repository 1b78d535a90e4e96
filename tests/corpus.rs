//! Fails if the analysis finds less in the corpus's C and C++ files than it did, or works harder.
//! `make totals` builds them and runs this.

use scev::llvm::Module;
use scev::{Analyzer, LoopReport, Taken};
use std::fs;

/// Its name, its value, and what one loop adds to it.
type Total = (&'static str, usize, fn(&LoopReport) -> usize);

/// How many loops the files had when the totals were taken. With other compilers or headers, shares are compared.
const LOOPS: usize = 2916;
/// The units of work that analysing them took. Lower it when it falls.
const WORK: u64 = 7_994_097;
/// Raise a total when it rises.
const TOTALS: [Total; 5] = [
    ("exact counts", 1798, |it| it.exact().is_some().into()),
    ("exact or predicated counts", 1815, |it| (it.exact().is_some() || it.predicated().is_some()).into()),
    ("constant maxima", 2497, |it| it.constant_max().is_some().into()),
    ("dead exits", 39, |it| it.exits().iter().filter(|exit| matches!(exit.taken(), Taken::Never)).count()),
    ("dead or guarded exits", 75, |it| {
        it.exits().iter().filter(|exit| !matches!(exit.taken(), Taken::Unknown)).count()
    }),
];

#[test]
fn no_total_has_fallen() {
    let mut loops = Vec::new();
    let mut work = 0;
    for entry in fs::read_dir(std::env::var_os("CORPUS").expect("CORPUS names a folder of IR")).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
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

//! The time of the analysis alone on the corpus, with no start-up, reading or printing.

mod common;

use scev::ir::{Function, FunctionBuilder};
use scev::{Analyzer, Error, Predicate, ScalarEvolution, Sign, Width};

const RUNS: usize = 3;
const ROW: usize = 1000;

/// Its name in the table, and how to ask it.
type Question = (&'static str, fn(&Function));

fn exact_counts(function: &Function) {
    let mut lazy = ScalarEvolution::new(function);
    for header in lazy.loops() {
        std::hint::black_box(lazy.exact_count(header));
    }
}

fn median_seconds(mut work: impl FnMut()) -> f64 {
    let mut runs = [(); RUNS].map(|()| common::timed(&mut work));
    runs.sort();
    runs[RUNS / 2].as_secs_f64()
}

/// Independent loops, one after another: `i = 0; do { if i >= len return; i += k } while i < n`.
fn row() -> Result<Function, Error> {
    let mut b = FunctionBuilder::new("row");
    let (n, len, fail) = (b.argument("n", Width::I32), b.argument("len", Width::I32), b.block("fail"));
    for k in 0..ROW {
        let [header, latch, after] = ["loop", "latch", "after"].map(|name| b.block(name));
        let (i, zero) = (b.parameter(header, "i", Width::I32)?, b.constant(Width::I32, 0));
        b.jump(header, &[zero])?;
        b.switch_to(header)?;
        let is_inside = b.compare(Predicate::Lt(Sign::Unsigned), i, len)?;
        b.branch(is_inside, (latch, &[]), (fail, &[]))?;
        b.switch_to(latch)?;
        let next = b.add(i, 1 + k as i64 % 2)?;
        let more = b.compare(Predicate::Lt(Sign::Unsigned), next, n)?;
        b.branch(more, (header, &[next]), (after, &[]))?;
        b.switch_to(after)?;
    }
    b.jump(fail, &[])?;
    b.switch_to(fail)?;
    b.ret(None)?;
    b.finish()
}

/// Each run has a function of its own, so that it pays for finding the loops.
fn one_of_many() -> Result<(), Error> {
    let mut fresh = std::iter::repeat_with(row).take(3 * RUNS).collect::<Result<Vec<_>, _>>()?.into_iter();
    let (mut used, mut timed) = (Vec::new(), Vec::new());
    let questions: [Question; 3] = [
        ("everything", |function| _ = Analyzer::new().analyze(function)),
        ("every count", |function| _ = Analyzer::new().counts_only(true).analyze(function)),
        ("the last loop's count", |function| {
            let mut lazy = ScalarEvolution::new(function);
            assert!(lazy.loops().last().and_then(|header| lazy.predicated_count(header)).is_some());
        }),
    ];
    println!("\n| Asked of {ROW} independent loops | time | share |\n| --- | ---: | ---: |");
    for (name, ask) in questions {
        let seconds = median_seconds(|| used.extend(fresh.next().inspect(ask)));
        timed.push(seconds);
        println!("| {name} | {:.2} ms | {:.1}% |", 1000.0 * seconds, 100.0 * seconds / timed[0]);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let functions = common::corpus()?;
    println!("\n| Analysis alone, of the functions with loops | in all | a loop |\n| --- | ---: | ---: |");
    let loops: usize = functions.iter().map(|each| ScalarEvolution::new(each).loops().count()).sum();
    let questions: [Question; 3] = [
        ("exact counts", exact_counts),
        ("counts and maxima", |function| _ = Analyzer::new().counts_only(true).analyze(function)),
        ("full", |function| _ = Analyzer::new().analyze(function)),
    ];
    for (name, ask) in questions {
        let seconds = median_seconds(|| functions.iter().for_each(ask));
        println!("| {name} | {seconds:.2} s | {:.3} ms |", 1000.0 * seconds / loops as f64);
    }
    Ok(one_of_many()?)
}

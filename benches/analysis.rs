//! The time of the analysis alone on the corpus, with no start-up, reading or printing.

mod common;

use scev::Analyzer;

const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let functions = common::corpus()?;
    println!("\n| Analysis alone, of the functions with loops | in all | a loop |\n| --- | ---: | ---: |");
    for (name, counts_only) in [("counts only", true), ("full", false)] {
        let analyzer = Analyzer::new().counts_only(counts_only);
        let mut loops = 0;
        let mut analyze =
            || loops = functions.iter().map(|each| analyzer.analyze(each).loops().len()).sum::<usize>();
        let mut runs = [(); RUNS].map(|()| common::timed(&mut analyze));
        runs.sort();
        let seconds = runs[RUNS / 2].as_secs_f64();
        println!("| {name} | {seconds:.2} s | {:.2} ms |", 1000.0 * seconds / loops as f64);
    }
    Ok(())
}

//! The same claims on loops that use memory, against runs in a real one.

use super::{Judge, setting};
use crate::generator::memory::{MemoryGenerator, inputs::Layout};
use scev::{Analyzer, ir::interpret::Outcome};
use std::collections::BTreeMap;

#[test]
fn claims_about_loops_with_memory_hold() {
    let (wanted, mut loops, mut claims) = (setting("SCEV_LOOPS", 200), 0, 0);
    // How many runs return, are stopped by a check or a call, and do neither.
    let mut outcomes: BTreeMap<Layout, [u64; 3]> = BTreeMap::new();
    for seed in setting("SCEV_SEED", 0).. {
        let case = MemoryGenerator::new([8, 7, 8, 6][seed as usize % 4]).case(seed);
        let function = case.function();
        let analysis = Analyzer::new().analyze(&function);
        assert_eq!(analysis.loops().len(), case.loops, "{}", case.text);
        let judge = Judge::new(&function, &analysis);
        for (mut input, number) in case.inputs().zip(0..24) {
            let verdict = judge.run_in(Some(&mut input.memory), &input.arguments, (seed << 32) + number);
            assert_eq!(verdict.fault, None, "seed {seed}, input {number}\n{}", case.text);
            claims += verdict.claims;
            outcomes.entry(input.layout).or_default()[match verdict.outcome {
                Outcome::Returned(_) => 0,
                Outcome::Stopped => 1,
                _ => 2,
            }] += 1;
        }
        loops += case.loops as u64;
        if loops >= wanted {
            break;
        }
    }
    println!("{loops} loops, {claims} claims, {outcomes:?}");
    let [returned, stopped, other] = outcomes[&Layout::Ordinary];
    assert!(returned > 3 * (stopped + other) && outcomes[&Layout::Short][1] > 0 && claims > 100 * loops);
}

//! Asks one engine a million distinct questions, and fails if the process grows after the first tenth of them.

use scev::{Engine, Expr, Predicate, Width};
use std::error::Error;

const QUERIES: u32 = 1_000_000;
const MOST_GROWTH_KIB: u64 = 1024;

/// Linux's figure for this process.
fn peak_kib() -> Result<u64, Box<dyn Error>> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no peak is reported")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new();
    let (count, of) = (engine.variable("N", Width::I32)?, engine.declare_loop("L"));
    engine.set_count(&of, count.unsigned())?;
    let mut peaks = Vec::new();
    println!("\n| Queries | peak memory |\n| ---: | ---: |");
    for k in 1..=QUERIES {
        let address = engine.parse(&format!("%base + 8 * (zext i32 {{{k},+,2}}<%L> to i64)"))?;
        assert_eq!(engine.simplify(std::slice::from_ref(&address))?.assumptions().len(), 1);
        if k % 100 == 0 {
            assert_eq!(engine.check_extensions(&address)?.len(), 1);
        }
        if k % 2000 == 0 {
            // No square is 2 modulo 4, which takes Z3 to see.
            let claim = (&count * &count).compare(Predicate::Ne, Expr::constant(Width::I32, 4 * k + 2));
            assert_eq!(engine.prove(claim)?.verdict(), &scev::Verdict::Proved);
        }
        if k % (QUERIES / 10) == 0 {
            peaks.push(peak_kib()?);
            println!("| {k} | {:.1} MiB |", peaks[peaks.len() - 1] as f64 / 1024.0);
        }
    }
    assert!(peaks[peaks.len() - 1] <= peaks[0] + MOST_GROWTH_KIB, "memory grows with the number of queries");
    Ok(())
}

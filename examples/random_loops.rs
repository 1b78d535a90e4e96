//! Prints a module of random loops, to aim at an analysis. With `plain`, each function is one loop with one test.
//!
//!     cargo run --example random_loops -- 8 0 500 | scev audit - --opt opt-22

#[path = "../tests/generator/mod.rs"]
mod generator;

use generator::Generator;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let plain = arguments.pop_if(|last| last == "plain").is_some();
    let numbers: Result<Vec<u32>, _> = arguments.iter().map(|argument| argument.parse()).collect();
    let Ok(&[width @ 1..=64, first, count]) = numbers.as_deref() else {
        eprintln!("usage: random_loops WIDTH FIRST_SEED COUNT [plain], where WIDTH is from 1 to 64");
        return ExitCode::from(2);
    };
    let seeds = (0..count).map(|offset| u64::from(first) + u64::from(offset));
    let module = Generator { input_bits: 4 * width, plain, ..Generator::new(width) }.module(seeds);
    if std::io::stdout().write_all(module.as_bytes()).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

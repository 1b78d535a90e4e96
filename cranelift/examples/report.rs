//! Versions the functions of a file of Wasmtime's CLIF, and reports the checks removed, the gain and the time taken.
//!
//! A check counts as removed only if its fast copy has been seen to run in 1 MiB of memory. So this runs the file's code.

#[path = "../tests/machine/mod.rs"]
mod machine;

use cranelift_codegen::Context;
use cranelift_codegen::ir::{Function, Inst, Opcode};
use machine::Program;
use scev_cranelift::Plans;
use std::collections::BTreeSet;
use std::time::Instant;

/// The least of several times, in microseconds.
fn time<T>(rounds: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..rounds).map(once).fold(f64::INFINITY, f64::min)
}

fn checks_in_loops(function: &Function) -> BTreeSet<Inst> {
    let mut context = Context::for_function(function.clone());
    context.flowgraph();
    context.compute_loop_analysis();
    let blocks = function.layout.blocks().filter(|&it| context.loop_analysis.innermost_loop(it).is_some());
    let is_check = |&it: &Inst| {
        matches!(function.dfg.insts[it].opcode(), Opcode::Trapz | Opcode::Trapnz | Opcode::UaddOverflowTrap)
    };
    blocks.flat_map(|it| function.layout.block_insts(it)).filter(is_check).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a .clif file")?;
    let (isa, mut memory) = (machine::isa(), machine::memory());
    let (mut checks, mut removed, mut planning, mut compiling, mut gains) = (0, 0, 0.0, 0.0, Vec::new());
    println!("function  checks  removed  plan µs  compile µs  times as fast");
    for function in cranelift_reader::parse_functions(&std::fs::read_to_string(path)?)? {
        cranelift_codegen::verify_function(&function, &*isa)?;
        let plan = time(20, || Plans::new(&function));
        let compile = time(20, || {
            Context::for_function(function.clone()).compile(&*isa, &mut Default::default()).is_ok()
        });
        let (own, mut fast) = (checks_in_loops(&function), function.clone());
        let loops = Plans::new(&function)?.apply(&mut fast);
        cranelift_codegen::verify_function(&fast, &*isa)?;
        let headers: Vec<_> = loops.iter().map(|it| it.header).collect();
        let (entered, arguments) = machine::exercise(&fast, &headers, &mut memory).unwrap_or_else(|| {
            eprintln!("{} needs linking, so it is not run", function.name);
            Default::default()
        });
        let ran = loops.iter().enumerate().filter(|it| entered >> (it.0 % 64) & 1 == 1);
        let gone = own.intersection(&ran.flat_map(|it| it.1.removed.iter().copied()).collect()).count();
        let mut gain = String::new();
        if let (1.., Some(old), Some(new)) = (gone, Program::new(&function, None), Program::new(&fast, None))
        {
            let [old, new] = [old, new].map(|it| time(200, || it.run(&mut memory, 1 << 20, &arguments, 1)));
            gains.push((old / new).ln());
            gain = format!("{:.2}", old / new);
        }
        println!("{:8}{:8}{gone:9}{plan:9.0}{compile:12.0}{gain:>15}", function.name.to_string(), own.len());
        (checks, removed, planning, compiling) =
            (checks + own.len(), removed + gone, planning + plan, compiling + compile);
    }
    let gain = (gains.iter().sum::<f64>() / gains.len().max(1) as f64).exp();
    println!(
        r#"{{"checks": {checks}, "removed": {removed}, "plan_microseconds": {planning:.0}, "compile_microseconds": {compiling:.0}, "gain": {gain:.2}}}"#
    );
    Ok(())
}

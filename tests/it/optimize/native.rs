//! Runs optimised programs beside unoptimised builds. `SCEV_LOOPS` and `SCEV_PROGRAMS` say how many.

use super::{Folder, clang, kernels};
use std::ops::Range;

const BATCH: u64 = 100;

fn amount(variable: &str, sample: u64) -> u64 {
    std::env::var(variable).map_or(sample, |it| it.parse().unwrap())
}

/// Builds the reference, and returns the optimised IR of the same kernels.
fn prepare(folder: &Folder, seeds: Range<u64>) -> String {
    folder.write("kernel.h", include_str!("../../cases/native/kernel.h"));
    folder.write("driver.c", include_str!("../../cases/native/driver.c"));
    folder.write("kernels.c", &kernels::source(seeds));
    let traps = "-fsanitize=signed-integer-overflow -fsanitize-trap=all";
    folder.run(&format!("{} -w -O0 {traps} -DREFERENCE -c kernels.c", clang()));
    folder.run(&format!("{} -w -O2 -c driver.c", clang()));
    folder.run(&format!(
        "{} -w -O2 -g -fno-strict-aliasing -flto=thin -S -emit-llvm kernels.c -o kernels.ll",
        clang()
    ));
    let optimized = folder.run("scev optimize kernels.ll");
    folder.write("once.ll", &optimized);
    assert!(folder.run("scev optimize once.ll") == optimized, "a second run changes the module");
    optimized
}

/// The kernels that differ, and how many trials returned and failed a check.
fn compare(folder: &Folder, module: &str, level: &str) -> (Vec<String>, Vec<u64>) {
    folder.write("ours.ll", module);
    folder.run(&format!("{} -Werror {level} ours.ll kernels.o driver.o -o both", clang()));
    let mut lines: Vec<String> = folder.run("./both").lines().map(String::from).collect();
    let totals = lines.pop().unwrap().split(' ').map(|it| it.parse().unwrap()).collect();
    (lines, totals)
}

#[test]
fn generated_loops_behave_as_before() {
    let (loops, mut changed, mut trials) = (amount("SCEV_LOOPS", BATCH), 0, [0, 0]);
    for first in (0..loops).step_by(BATCH as usize) {
        let folder = Folder::new();
        let module = prepare(&folder, first..first + BATCH);
        let (differing, totals) = compare(&folder, &module, "-O2");
        if let Some(line) = differing.first() {
            let seed = first + line.split(' ').next().unwrap().parse::<u64>().unwrap();
            panic!("from seed {first}: {differing:?}\n{}", kernels::kernel(seed));
        }
        changed += module.matches("\nscev.1_guard:").count() as u64;
        trials = [trials[0] + totals[0], trials[1] + totals[1]];
    }
    println!(
        "{changed} of {loops} kernels changed; {} trials returned, and {} failed a check",
        trials[0], trials[1]
    );
    assert!(3 * changed > loops && trials.iter().all(|&it| it > 20 * loops));
}

#[test]
fn a_guard_that_is_off_by_one_is_caught() {
    let folder = Folder::new();
    let module = prepare(&folder, 0..BATCH / 2);
    let weaken = |line: &str| match line.trim_start().starts_with("%scev.1_t") {
        true => line.replace("icmp ult", "icmp ule"),
        false => line.into(),
    };
    assert!(
        !compare(&folder, &module.split_inclusive('\n').map(weaken).collect::<String>(), "-O0").0.is_empty()
    );
}

#[test]
fn csmith_programs_print_the_same() {
    let (programs, mut changed) = (amount("SCEV_PROGRAMS", 12), 0);
    for seed in 1..=programs {
        let (folder, clang) = (Folder::new(), format!("{} -w -I/usr/include/csmith", clang()));
        folder.run(&format!(
            "csmith --seed {seed} --max-funcs 4 --no-volatiles --no-packed-struct -o random.c"
        ));
        let mut expected = None;
        // Functions that can be called from outside keep their loops. Before any pass, all their counters are in memory.
        for stage in ["-fno-unroll-loops", "-Xclang -disable-llvm-passes"] {
            folder.run(&format!(
                "{clang} -O2 {stage} -Dstatic= -flto=thin -S -emit-llvm random.c -o random.ll"
            ));
            let optimized = folder.run("scev optimize random.ll");
            if optimized == folder.read("random.ll") {
                continue;
            }
            // Not every program ends.
            let (0, expected, _) = expected.get_or_insert_with(|| {
                folder.run(&format!("{clang} -O0 random.c -o plain"));
                folder.attempt("timeout 1 ./plain")
            }) else {
                break;
            };
            folder.write("ours.ll", &optimized);
            folder.run(&format!("{clang} -O1 ours.ll -o ours"));
            assert_eq!(folder.run("timeout 60 ./ours"), *expected, "seed {seed}, with {stage}");
            changed += 1;
        }
    }
    println!("{changed} builds of {programs} programs were changed and ran");
    assert!(2 * changed > programs);
}

#[test]
fn memory_that_has_been_given_another_type_is_read_again() {
    let changes = [
        "*(long long *)q = 40;",
        "*(double *)q = 1.976e-322;",
        "if (out[99] == 0) *(int *)q = 40;",
        "((short *)q)[0] = 40;",
    ];
    for change in changes {
        let folder = Folder::new();
        let function = format!(
            "__attribute__((noinline)) long f(long *p, void *q, int *out) {{
                long old = *p, i = 0, n;
                {change}
                do {{ out[i++] += 1; __builtin_memcpy(&n, p, sizeof n); }} while (i < n);
                return old + i;
            }}
            int main(void) {{ static int out[100]; long *volatile p = __builtin_malloc(8); *p = 20; return f(p, p, out); }}"
        );
        folder.write("f.c", &function);
        folder.run(&format!("scev cc {} -O2 f.c", clang()));
        assert_eq!(folder.attempt("./a.out").0, 60, "{change}");
    }
}

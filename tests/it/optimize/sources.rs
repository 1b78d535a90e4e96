//! Generated C, C++ and Rust, through the front end, `scev optimize` and clang, beside an unoptimised build.
//!
//! `make sources` installs LLVM 22 and runs these. `docs/optimize.md` has the variables.

use super::Folder;
use super::dialect::{Dialect, Route, clang, opt};
use crate::source::Language;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const DIALECTS: u64 = 6;
const SAMPLE_LOOPS: u64 = 600;
/// The most kernels in one file.
const BATCH: u64 = 200;
const BASELINE: &str = r#""target-cpu"="x86-64""#;
const WITH_AVX2: &str = r#""target-cpu"="x86-64-v3""#;

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |it| it.parse().unwrap())
}

/// One way to finish a module.
#[derive(Clone, Copy, Debug)]
struct Build {
    level: u8,
    has_avx2: bool,
}

fn builds() -> Vec<Build> {
    let mut builds = vec![Build { level: 2, has_avx2: false }, Build { level: 3, has_avx2: false }];
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        builds.extend([Build { level: 2, has_avx2: true }, Build { level: 3, has_avx2: true }]);
    }
    builds
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    seed: u64,
    build: usize,
    trial: u64,
}

#[derive(Default)]
struct Comparison {
    /// Each with what differs from the reference.
    wrong: BTreeMap<Run, String>,
    returned: u64,
    failed: u64,
}

#[derive(Default)]
struct Tally {
    kernels: u64,
    loops: u64,
    returned: u64,
    failed: u64,
    /// The kernels with a run that is wrong both with our rewrite and without it.
    wrong_anyway: BTreeSet<u64>,
    /// The kernels with a run that is wrong only with it, and the first such run.
    miscompiled: BTreeMap<u64, String>,
}

struct Bench {
    dialect: Dialect,
    folder: Folder,
    tally: Tally,
}

impl Bench {
    fn new(dialect: Dialect) -> Bench {
        let folder = Folder::new();
        for entry in
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/native/sources")).unwrap()
        {
            let entry = entry.unwrap();
            folder
                .write(entry.file_name().to_str().unwrap(), &std::fs::read_to_string(entry.path()).unwrap());
        }
        folder.run(&dialect.driver());
        Bench { dialect, folder, tally: Tally::default() }
    }

    fn batch(&mut self, seeds: Range<u64>) {
        self.folder.write(&self.dialect.file(), &self.dialect.language.file(seeds.clone()));
        self.folder.run(&self.dialect.reference());
        self.tally.kernels += seeds.end - seeds.start;
        // The front end's level matters little, so it takes turns.
        let level = if (seeds.start / BATCH).is_multiple_of(2) { "2" } else { "3" };
        for route in [Route::Prelink, Route::Sroa] {
            self.folder.run(&self.dialect.front_end(route, level));
            let rewritten = self.optimize();
            self.tally.loops += rewritten.len() as u64;
            self.judge(route, &rewritten.into_iter().collect());
        }
    }

    /// Makes `ours.ll`, and gives the seed of each loop that was rewritten.
    fn optimize(&self) -> Vec<u64> {
        let binary = std::env::var("SCEV_BINARY").unwrap_or("scev".into());
        let remarks = self.folder.run(&format!("'{binary}' optimize --remarks plain.ll -o ours.ll 2>&1"));
        assert!(!remarks.contains("warning:"), "{remarks}");
        let seed = |line: &str| line.split_once(": done: ")?.0.rsplit_once(" in @k")?.1.parse().ok();
        remarks.lines().filter_map(seed).collect()
    }

    fn judge(&mut self, route: Route, seeds: &BTreeSet<u64>) {
        let ours = self.compare("ours.ll", seeds);
        self.tally.returned += ours.returned;
        self.tally.failed += ours.failed;
        let control = self.compare("plain.ll", &ours.wrong.keys().map(|run| run.seed).collect());
        for (run, what) in ours.wrong {
            if control.wrong.contains_key(&run) {
                self.tally.wrong_anyway.insert(run.seed);
            } else {
                let story = format!("{route:?}, {:?}, trial {}: {what}", builds()[run.build], run.trial);
                self.tally.miscompiled.entry(run.seed).or_insert(story);
            }
        }
    }

    /// Finishes these kernels of a module in each way, and runs them. Most of the time goes here, so the others are dropped.
    fn compare(&self, module: &str, seeds: &BTreeSet<u64>) -> Comparison {
        if seeds.is_empty() {
            return Comparison::default();
        }
        let names: Vec<String> = seeds.iter().map(|seed| format!("k{seed}")).collect();
        let keep = format!("-passes=internalize,globaldce -internalize-public-api-list={}", names.join(","));
        let kept = self.folder.run(&format!("{} -S {keep} {module}", opt()));
        let mut libraries = String::new();
        for (index, build) in builds().into_iter().enumerate() {
            // A function's own attribute overrides the command line.
            if build.has_avx2 {
                assert!(kept.contains(BASELINE));
                self.folder.write("kept.ll", &kept.replace(BASELINE, WITH_AVX2));
            } else {
                self.folder.write("kept.ll", &kept);
            }
            self.folder.run(&format!("{} -w -O{} -fPIC -shared kept.ll -o {index}.so", clang(), build.level));
            libraries += &format!(" ./{index}.so");
        }
        let line = |&seed: &u64| format!("{seed} {}\n", self.dialect.language.element_size(seed));
        self.folder.write("seeds", &seeds.iter().map(line).collect::<String>());
        let mut comparison = Comparison::default();
        for line in self.folder.run(&format!("./driver ./reference.so{libraries} < seeds")).lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                [seed, build, trial, what] => {
                    let run = Run {
                        seed: seed.parse().unwrap(),
                        build: build.parse().unwrap(),
                        trial: trial.parse().unwrap(),
                    };
                    comparison.wrong.insert(run, what.into());
                }
                [returned, failed] => {
                    comparison.returned = returned.parse().unwrap();
                    comparison.failed = failed.parse().unwrap();
                }
                _ => panic!("the driver printed {line}"),
            }
        }
        comparison
    }
}

/// Each dialect has its own seeds, and rewrites its share of the loops.
fn check(index: u64, dialect: Dialect) {
    let wanted = number("SCEV_SOURCE_LOOPS", SAMPLE_LOOPS).div_ceil(DIALECTS);
    let mut next = number("SCEV_SEED", 0) + index * 1_000_000;
    let mut bench = Bench::new(dialect);
    while bench.tally.loops < wanted {
        // Over both routes, a kernel has about one and a half rewritten loops.
        let size = ((wanted - bench.tally.loops) * 2 / 3).clamp(20, BATCH);
        bench.batch(next..next + size);
        next += size;
        assert!(4 * bench.tally.loops >= bench.tally.kernels, "too few loops are rewritten");
    }
    let Tally { kernels, loops, returned, failed, wrong_anyway, miscompiled } = bench.tally;
    println!(
        "{}: {loops} loops rewritten in {kernels} kernels; {returned} trials returned and {failed} failed a check, in each \
         of {} builds; wrong without the rewrite too: {wrong_anyway:?}",
        dialect.name,
        builds().len()
    );
    if let Some(&seed) = miscompiled.keys().next() {
        let path = bench.folder.keep();
        panic!(
            "miscompiled: {miscompiled:#?}\n{}The last batch is in {}",
            dialect.language.kernel(seed),
            path.display()
        );
    }
    assert!(returned > 20 * loops && failed > 2 * loops);
}

#[test]
#[ignore = "needs LLVM 22: make sources"]
fn c() {
    check(0, Dialect { name: "C", language: Language::C, flags: "", has_undefined_overflow: true });
}

#[test]
#[ignore = "needs LLVM 22: make sources"]
fn c_without_strict_aliasing() {
    let flags = "-fno-strict-aliasing -DNO_STRICT_ALIASING";
    check(1, Dialect { name: "C, untyped", language: Language::C, flags, has_undefined_overflow: true });
}

#[test]
#[ignore = "needs LLVM 22: make sources"]
fn c_with_trapv() {
    let flags = "-ftrapv -ftrap-function=trapped";
    check(2, Dialect { name: "C, -ftrapv", language: Language::C, flags, has_undefined_overflow: false });
}

#[test]
#[ignore = "needs LLVM 22: make sources"]
fn c_with_trapping_sanitizers() {
    let flags = "-fsanitize=signed-integer-overflow,bounds,shift,pointer-overflow,alignment,null \
                 -fsanitize-trap=all -ftrap-function=trapped";
    check(
        3,
        Dialect {
            name: "C, sanitized",
            language: Language::SanitizedC,
            flags,
            has_undefined_overflow: false,
        },
    );
}

#[test]
#[ignore = "needs LLVM 22: make sources"]
fn cpp_with_exceptions() {
    check(
        4,
        Dialect { name: "C++", language: Language::Cpp, flags: "-std=c++17", has_undefined_overflow: true },
    );
}

#[test]
#[ignore = "needs LLVM 22: make sources"]
fn rust_with_overflow_checks() {
    let flags = "-Coverflow-checks=on -Cpanic=unwind";
    check(5, Dialect { name: "Rust", language: Language::Rust, flags, has_undefined_overflow: false });
}

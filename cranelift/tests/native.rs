//! Each versioned function runs beside its original.

mod machine;

use cranelift_codegen::ir::{Function, Opcode};
use machine::{MOST_ARGUMENTS, Program};
use scev_cranelift::{FastLoop, Plans};

/// More than any kernel's fixed addresses need.
const LEAST_SIZE: u64 = 0x12000;
const COMPARED: usize = 0x16000;

fn versioned(text: &str) -> Vec<(Function, Function, Vec<FastLoop>)> {
    let version = |function: Function| {
        let mut fast = function.clone();
        let loops = Plans::new(&function).unwrap().apply(&mut fast);
        cranelift_codegen::verify_function(&fast, &*machine::isa()).unwrap();
        (function, fast, loops)
    };
    cranelift_reader::parse_functions(text).unwrap().into_iter().map(version).collect()
}

/// How many runs trapped, and how many entered a fast loop.
fn compare(original: &Function, fast: &Function, loops: &[FastLoop]) -> [usize; 2] {
    let (headers, mut random): (Vec<_>, _) =
        (loops.iter().map(|it| it.header).collect(), fastrand::Rng::with_seed(7));
    let programs = [Program::new(original, Some(&[])).unwrap(), Program::new(fast, Some(&headers)).unwrap()];
    let (mut memories, mut totals) = ([machine::memory(), machine::memory()], [0, 0]);
    let start: Vec<u8> = (0..COMPARED).map(|_| random.u8(..)).collect();
    for _ in 0..4000 {
        let size = LEAST_SIZE + random.u64(..0x2000);
        let arguments = [(); MOST_ARGUMENTS].map(|()| match random.u8(..10) {
            0..4 => random.u64(..24),
            4..7 => size + 4 - random.u64(..100),
            7 => random.u64(..size),
            _ => [1 << 30, 1 << 31, 1 << 32][random.usize(..3)] - random.u64(..24),
        });
        let [old, new] = [0, 1].map(|index| {
            memories[index][..COMPARED].copy_from_slice(&start);
            programs[index].run(&mut memories[index], size, &arguments, 3000)
        });
        assert_eq!(old.outcome, new.outcome, "{size} {arguments:?}\n{fast}");
        assert!(memories[0][..COMPARED] == memories[1][..COMPARED], "{size} {arguments:?}\n{fast}");
        totals[0] += usize::from(old.outcome.is_some_and(|it| it.trap != 0));
        totals[1] += usize::from(new.entered != 0);
    }
    totals
}

#[test]
fn wasmtimes_kernels_lose_their_checks_and_behave_as_before() {
    let (mut removed, mut trapped, mut memory) = (0, 0, machine::memory());
    for (original, fast, loops) in versioned(include_str!("cases/traps.clif")) {
        trapped += compare(&original, &fast, &loops)[0];
        let (entered, _) =
            machine::exercise(&fast, &loops.iter().map(|it| it.header).collect::<Vec<_>>(), &mut memory)
                .unwrap();
        let ran = loops.iter().enumerate().filter(|it| entered >> it.0 & 1 == 1);
        removed += ran.flat_map(|it| &it.1.removed).collect::<std::collections::BTreeSet<_>>().len();
    }
    assert!(removed >= 52 && trapped > 10_000, "{removed} {trapped}");
}

#[test]
fn other_spellings_do_too() {
    for (original, fast, loops) in versioned(include_str!("cases/forms.clif")) {
        let [trapped, entered] = compare(&original, &fast, &loops);
        assert!(
            trapped > 0 && (entered == 0) == original.name.to_string().starts_with("%keeps_"),
            "{trapped} {entered}\n{fast}"
        );
    }
}

#[test]
fn a_polled_word_is_read_in_each_iteration() {
    for (original, fast, loops) in versioned(include_str!("cases/polls.clif")) {
        let [trapped, entered] = compare(&original, &fast, &loops);
        assert!(trapped > 0 && entered > 0, "{trapped} {entered}\n{fast}");
    }
}

#[test]
fn a_guard_makes_no_load_that_is_safe_only_in_its_place() {
    for (original, fast, loops) in versioned(include_str!("cases/unreached.clif")) {
        assert!(compare(&original, &fast, &loops)[0] > 0, "{fast}");
    }
}

/// The test machine cannot run these traps.
#[test]
fn a_load_stays_behind_an_instruction_that_may_fault() {
    let size = "v13 = load";
    let form = include_str!("cases/forms.clif").split_inclusive("\n}\n").next().unwrap();
    for (before, stays) in [
        ("v40 = udiv v3, v4", true),
        ("v40 = load.i32 region2 v1", true),
        ("store region2 v4, v1", true),
        ("v40 = imul v3, v4", false),
    ] {
        let (_, _, loops) = versioned(&form.replace(size, &format!("{before}\n{size}"))).remove(0);
        assert_eq!(loops.is_empty(), stays, "{before}");
    }
}

#[test]
fn guards_against_speculation_stay() {
    for (original, fast, _) in versioned(include_str!("cases/spectre.clif")) {
        let dfg = &original.dfg;
        let mut all = original.layout.blocks().flat_map(|it| original.layout.block_insts(it));
        assert!(all.any(|it| dfg.insts[it].opcode() == Opcode::SelectSpectreGuard));
        assert_eq!(original.to_string(), fast.to_string());
    }
}

//! The loops in tests/cases/misses get the answers that their `Expect:` lines ask for, however they are spelled.

use super::Figures;
use super::expected::{cases, functions};
use scev::ir::Function;
use scev::{Analyzer, ExitReport, Int, LoopReport, ScalarEvolution, Taken};
use std::fs;

fn is_met(function: &Function, report: &LoopReport, wanted: &str) -> bool {
    let live = || report.exits().iter().filter(|exit| !matches!(exit.taken(), Taken::Never));
    let plan = || ScalarEvolution::new(function).plan(report.header());
    match wanted.split_once(' ').unwrap_or((wanted, "")) {
        ("exact", _) => report.exact().is_some(),
        ("counted", _) => report.exact().is_some() || report.predicated().is_some(),
        ("symbolic-max", _) => report.symbolic_max().is_some_and(|max| max.as_constant().is_none()),
        ("max", most) => report.constant_max().is_some_and(|max| *max <= Int::from_decimal(most).unwrap()),
        ("dead-exit", to) => {
            function.find_block(to).is_some() && live().all(|exit| function.block_name(exit.to()) != to)
        }
        ("guarded-exit", to) => {
            let is_guarded = |exit: &ExitReport| {
                function.block_name(exit.to()) == to && matches!(exit.taken(), Taken::NeverIf(_))
            };
            report.exits().iter().any(is_guarded)
        }
        ("planned-count", _) => {
            plan().is_some_and(|plan| plan.counts().iter().any(|it| it.0 == report.header()))
        }
        ("planned-exit", to) => {
            plan().is_some_and(|plan| plan.dead_exits().iter().any(|it| function.block_name(it.1) == to))
        }
        ("live-exits", most) => live().count() <= most.parse::<usize>().unwrap(),
        _ => panic!("an unknown expectation: {wanted}"),
    }
}

/// What is wrong with the answers for a function's `%loop` or else its first, or with any claim about it.
fn faults(function: &Function, wanted: &[&str]) -> Vec<String> {
    let (analysis, name) = (Analyzer::new().analyze(function), function.name());
    let named = analysis.loops().iter().find(|report| function.block_name(report.header()) == "%loop");
    let unmet =
        wanted.iter().filter(|wanted| !is_met(function, named.unwrap_or(&analysis.loops()[0]), wanted));
    let wrong = Figures::default().check_written(function).err().filter(|fault| fault != "no run is defined");
    unmet.map(|wanted| format!("not {wanted}")).chain(wrong).map(|fault| format!("{name}: {fault}")).collect()
}

fn read(name: &str) -> String {
    fs::read_to_string(cases().join("misses").join(name)).unwrap()
}

#[test]
fn each_case_gets_its_answer() {
    let files = fs::read_dir(cases().join("misses")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = files.map(|name| name.into_string().unwrap());
    for name in names.filter(|name| name.ends_with(".ll") && !name.starts_with("spellings")) {
        let text = read(&name);
        let wanted: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("; Expect: ")).collect();
        assert!(!wanted.is_empty(), "{name} expects nothing");
        assert_eq!(faults(&functions(&text)[0], &wanted), [""; 0], "{name}");
    }
}

#[test]
fn compilers_spellings_get_the_same_answers() {
    let mut all = Vec::new();
    for (source, build) in [("c", "c-o1"), ("c", "c-o2"), ("c", "c-unrotated"), ("rs", "rs-o2")] {
        let (source, compiled) =
            (read(&format!("spellings.{source}")), functions(&read(&format!("spellings.{build}.ll"))));
        for part in source.split("// Expect: ").skip(1) {
            let (wanted, definition) = part.split_once('\n').unwrap();
            let name = definition.split('(').next().unwrap().split_whitespace().last().unwrap();
            let function = compiled.iter().find(|function| function.name()[1..] == *name).expect(name);
            let found = faults(function, &wanted.split(", ").collect::<Vec<_>>());
            all.extend(found.iter().map(|fault| format!("{build} {fault}")));
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

//! The loops in tests/cases get the kind of answer that their files ask for, and no claim about them is wrong.

use super::Figures;
use scev::ir::Function;
use scev::llvm::Module;
use scev::{Analyzer, LoopReport, Taken};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

fn kind(report: &LoopReport) -> &'static str {
    match (report.exact(), report.predicated(), report.constant_max()) {
        (Some(_), ..) => "exact",
        (_, Some(_), _) => "predicated",
        (.., Some(_)) => "max",
        _ => "unknown-or-sound",
    }
}

fn describe(function: &Function) -> Vec<String> {
    let mut lines = Vec::new();
    for report in Analyzer::new().analyze(function).loops() {
        let header = function.block_name(report.header());
        lines.push(format!("{header} {}", kind(report)));
        let assumptions = report.predicated().into_iter().flat_map(|count| count.assumptions());
        lines.extend(assumptions.map(|assumption| format!("{header} assuming {}", assumption.text())));
        let dead = report.exits().iter().filter(|exit| matches!(exit.taken(), Taken::Never));
        lines
            .extend(dead.map(|exit| format!("{header} never leaves for {}", function.block_name(exit.to()))));
    }
    lines
}

fn expectations(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.strip_prefix("; Expect: "))
}

/// A file of IR, or what a generator of IR prints.
pub fn text_of(path: &Path) -> String {
    match path.extension() {
        Some(_) => fs::read_to_string(path).unwrap(),
        None => {
            String::from_utf8(Command::new("python3").arg(path).arg("12").output().unwrap().stdout).unwrap()
        }
    }
}

pub fn functions(text: &str) -> Vec<Function> {
    Module::parse(text).unwrap().functions().map(|each| each.read().unwrap()).collect()
}

#[test]
fn reported_faults_get_their_answers() {
    let mut faults = Vec::new();
    let paths = fs::read_dir(cases().join("reports")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| !path.ends_with("expected.txt")) {
        let text = text_of(&path);
        let (wanted, function) = (expectations(&text).next().unwrap(), functions(&text).remove(0));
        let found = describe(&function);
        if wanted != "unknown-or-sound" && !found.contains(&format!("%loop {wanted}")) {
            faults.push(format!("{}: {found:?}", path.display()));
        }
        let fault = Figures::default().check_written(&function).err();
        faults.extend(fault.map(|fault| format!("{}: {fault}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn common_shapes_are_counted() {
    let text = fs::read_to_string(cases().join("shapes/shapes.ll")).unwrap();
    let kinds =
        |function: &Function| Analyzer::new().analyze(function).loops().iter().map(kind).collect::<Vec<_>>();
    let all = functions(&text);
    let (exact, others): (Vec<_>, Vec<_>) = all.iter().partition(|function| kinds(function) == ["exact"]);
    assert_eq!(exact.len(), 8);
    assert!(others.iter().all(|function| kinds(function) == ["predicated"]));
    let names: Vec<_> = others.iter().map(|function| function.name()).collect();
    assert_eq!(names, ["@stride_symbolic", "@words", "@up_to_and_including", "@narrow_counter"]);
}

#[test]
fn written_loops_get_what_their_comments_expect() {
    let (text, mut faults) = (include_str!("../../cases/loops/counts.ll"), Vec::new());
    for (function, source) in functions(text).iter().zip(text.split("\n}\n")) {
        let (name, found) = (function.name(), describe(function));
        assert!(expectations(source).next().is_some(), "{name} expects nothing");
        let missing = expectations(source).filter(|wanted| !found.iter().any(|line| line == wanted));
        faults.extend(missing.map(|wanted| format!("{name}: no `{wanted}` in {found:?}")));
        faults
            .extend(Figures::default().check_written(function).err().map(|fault| format!("{name}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn wide_numbers_use_up_the_prover_s_work_sooner() {
    let refused = |bits: &str| {
        let function = functions(&include_str!("../../cases/loops/wide.ll").replace("1024", bits)).remove(0);
        let analysis = Analyzer::new().record_statistics(true).analyze(&function);
        let all = analysis.statistics().unwrap().histograms();
        all.iter().find(|histogram| histogram.name() == "solver_work").unwrap().refused()
    };
    assert!(refused("65536") > refused("32"));
}

#[test]
fn a_loop_that_starts_past_its_bound_takes_no_backedge() {
    let text = Command::new("python3")
        .arg(cases().join("reports/gen-relay-loops"))
        .arg("9")
        .output()
        .unwrap()
        .stdout;
    let analysis = Analyzer::new().analyze(&functions(&String::from_utf8(text).unwrap())[0]);
    let counts: Vec<String> =
        analysis.loops().iter().map(|report| report.exact().unwrap().to_string()).collect();
    assert_eq!(counts[1..], ["0"; 8]);
}

//! `analyze --stats`, and the page that the limits cite.

use crate::cli::scev;
use scev::{Engine, Limits, Statistics};
use serde_json::{Value, json};

const FILES: [&str; 2] = ["examples/basics.ll", "tests/cases/reports"];

fn analyze(flags: &[&str]) -> crate::cli::Ran {
    let ran = scev(&[&["analyze"], flags, &FILES].concat());
    assert_eq!((ran.status, &*ran.err), (0, ""));
    ran
}

fn named<'a>(line: &'a Value, name: &'a str) -> impl Iterator<Item = &'a Value> {
    line["statistics"].as_array().unwrap().iter().filter(move |each| each["name"] == name)
}

#[test]
fn totals_are_the_same_on_any_number_of_threads() {
    let one = analyze(&["--stats-only", "-j1"]).out;
    assert_eq!(one, analyze(&["--stats-only", "-j3"]).out);
    assert!(one.contains("########"), "{one}");
    assert_eq!(analyze(&["--stats"]).out, analyze(&[]).out + &one);
}

#[test]
fn json_keeps_one_line_for_each_function_and_those_add_up_to_the_totals() {
    let (mut lines, totals) =
        (analyze(&["--stats", "--json"]).lines(), analyze(&["--stats-only", "--json"]).lines());
    assert_eq!(totals.len(), 1);
    for histogram in Statistics::new(&Limits::default()).histograms() {
        let total = named(&totals[0], histogram.name()).next().unwrap();
        let own = lines.iter().flat_map(|line| named(line, histogram.name()));
        let requests: u64 = own.map(|each| each["requests"].as_u64().unwrap()).sum();
        let counts =
            total["buckets"].as_array().unwrap().iter().map(|bucket| bucket["count"].as_u64().unwrap());
        assert_eq!(
            (&total["limit"], &total["requests"], counts.sum::<u64>()),
            (&json!(histogram.limit()), &json!(requests), requests)
        );
    }
    assert_eq!(totals[0]["work"], lines.iter().map(|line| line["work"].as_u64().unwrap()).sum::<u64>());
    for line in &mut lines {
        ["statistics", "work"]
            .iter()
            .for_each(|field| _ = line.as_object_mut().unwrap().remove(*field).unwrap());
    }
    assert_eq!(lines, analyze(&["--json"]).lines());
}

#[test]
fn a_bad_file_leaves_the_others_counted() {
    let ran = scev(&["analyze", "--stats-only", "absent.ll", FILES[0]]);
    assert_eq!((ran.status, ran.out), (2, scev(&["analyze", "--stats-only", FILES[0]]).out));
}

#[test]
fn a_limit_that_bites_is_counted() {
    let bars = |most: usize| {
        let mut engine = Engine::new();
        engine.limits_mut().addrec_size = most;
        engine.record_statistics();
        let square = engine.parse("{0,+,1}<%L> * {1,+,2}<%L>").unwrap();
        _ = engine.simplify(&[square]).unwrap();
        engine.statistics().unwrap().histograms()[0].clone()
    };
    let (tight, enough) = (bars(2), bars(3));
    assert_eq!((enough.largest(), enough.refused(), tight.largest()), (3, 0, 3));
    assert_eq!(tight.refused(), tight.requests());
    assert!(tight.to_string().ends_with("#  past the limit\n"), "{tight}");
}

#[test]
fn the_manual_has_every_limit_with_its_default() {
    let page = include_str!("../../docs/limits.md");
    for histogram in Statistics::new(&Limits::default()).histograms() {
        let row = format!("| `{}` | {} |", histogram.name(), histogram.limit());
        assert!(page.contains(&row), "docs/limits.md lacks {row}");
    }
}

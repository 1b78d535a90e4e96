//! `Engine::simplify` against a naive folder: time, the size of results, extensions removed, and wrong answers.
//!
//! Usage: `cargo bench --bench folding -- [addresses] [puzzles] [indices] [corpus] [chains] [slowest]`. It ends with Markdown tables.

mod cases;
#[path = "../common/mod.rs"]
mod common;
#[path = "../../tests/generator/indices.rs"]
mod indices;
mod judge;
mod naive;
mod plot;
#[path = "../../tests/generator/puzzles.rs"]
mod puzzles;

use cases::Case;
use criterion::{Criterion, SamplingMode};
use naive::{Folder, Names, Temper, Tree};
use scev::{Assumption, Engine, Expr, Simplified, SimplifyOptions};
use std::fmt::Write;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const ESTIMATES: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/criterion");
const PLOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/product-chains.svg");
const CHAIN_LENGTHS: [usize; 12] = [1, 2, 3, 4, 5, 6, 8, 12, 25, 50, 100, 200];
const PUZZLES: u64 = 400;
const INDICES: u64 = 1000;
/// The naive folder is given no longer chain once its result has this many nodes.
const MOST_NODES: u64 = 100_000;

#[derive(Clone, Copy)]
enum Rival {
    Scev { assumes: bool, saturates: bool },
    Naive(Temper),
}

const RIVALS: [(&str, Rival); 5] = [
    ("scev", Rival::Scev { assumes: true, saturates: true }),
    ("scev, greedy tier alone", Rival::Scev { assumes: true, saturates: false }),
    ("scev, assuming nothing", Rival::Scev { assumes: false, saturates: true }),
    ("naive, cautious", Rival::Naive(Temper::Cautious)),
    ("naive, reckless", Rival::Naive(Temper::Reckless)),
];

fn simplify(case: &Case, assumes: bool, saturates: bool) -> Simplified {
    let options = SimplifyOptions::default().assuming(assumes).saturating(saturates);
    case.engine.simplify_with(&case.exprs, options).expect("the cases are well formed")
}

fn fold(case: &Case, temper: Temper) -> Vec<Tree> {
    case.trees.iter().map(|tree| Folder { names: &case.names, temper }.fold(tree)).collect()
}

impl Rival {
    /// The work that is timed. The naive folder is not charged for converting to its trees and back.
    fn run(self, case: &Case) {
        match self {
            Rival::Scev { assumes, saturates } => drop(black_box(simplify(case, assumes, saturates))),
            Rival::Naive(temper) => drop(black_box(fold(case, temper))),
        }
    }

    fn answer(self, case: &Case) -> (Vec<Expr>, Vec<Assumption>) {
        match self {
            Rival::Scev { assumes, saturates } => {
                let answer = simplify(case, assumes, saturates);
                (answer.results().to_vec(), answer.assumptions().to_vec())
            }
            Rival::Naive(temper) => {
                (fold(case, temper).iter().map(|tree| case.names.expr(tree)).collect(), vec![])
            }
        }
    }
}

/// Criterion's median of the processor time of `work`, in microseconds.
fn time(set: &str, name: &str, mut work: impl FnMut()) -> Result<f64> {
    let mut criterion = Criterion::default()
        .output_directory(ESTIMATES.as_ref())
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .sample_size(10)
        .nresamples(2000);
    let mut group = criterion.benchmark_group(set);
    group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
        bencher.iter_custom(|times| common::timed(|| (0..times).for_each(|_| work())))
    });
    group.finish();
    let path = Path::new(ESTIMATES).join(set).join(name).join("new/estimates.json");
    let estimates: serde_json::Value = serde_json::from_slice(&std::fs::read(path)?)?;
    Ok(estimates["median"]["point_estimate"].as_f64().ok_or("criterion gave no median")? / 1000.0)
}

/// The extensions of what changes in a loop, counted as in a tree; and whether `expr` changes in a loop.
fn extensions(expr: &Expr) -> (u64, bool) {
    let own = (0, matches!(expr.kind(), scev::Kind::AddRec(..)));
    let (count, changes) = expr.operands().iter().map(extensions).fold(own, |a, b| (a.0 + b.0, a.1 || b.1));
    (count + u64::from(changes && cases::is_extension(expr)), changes)
}

fn table(set: &str, cases: &[Case]) -> Result<String> {
    let inputs = || cases.iter().flat_map(|case| &case.exprs);
    let (nodes, before): (u64, u64) =
        (inputs().map(Expr::size).sum(), inputs().map(|expr| extensions(expr).0).sum());
    let mut table = format!(
        "\n| {set} ({}; {nodes} nodes, {before} extensions) | time a query | nodes | extensions left | with assumptions | wrong |\n\
         | --- | ---: | ---: | ---: | ---: | ---: |\n",
        cases.len()
    );
    for (name, rival) in RIVALS {
        let (mut nodes, mut left, mut assuming, mut wrong) = (0, 0, 0, 0);
        for case in cases {
            let (results, assumptions) = rival.answer(case);
            nodes += results.iter().map(Expr::size).sum::<u64>();
            left += results.iter().map(|result| extensions(result).0).sum::<u64>();
            assuming += usize::from(!assumptions.is_empty());
            wrong += usize::from(judge::is_wrong(case, &results, &assumptions)?);
        }
        let each = time(set, name, || cases.iter().for_each(|case| rival.run(case)))? / cases.len() as f64;
        writeln!(table, "| {name} | {each:.1} µs | {nodes} | {left} | {assuming} | {wrong} |")?;
    }
    Ok(table)
}

fn addresses() -> Result<String> {
    let pair = ["((8 * (zext i32 {0,+,2}<%L> to i64)) + %C)", "((8 * (zext i32 {1,+,2}<%L> to i64)) + %C)"];
    let pair = Case::parse(&pair, None)?;
    assert_eq!(simplify(&pair, true, true).assumptions()[0].text(), "2*%N + 1 < 2^32");
    Ok(table("Two addresses", &[pair])? + &table("Narrow indices", &cases::addresses()?)?)
}

/// How many hidden expressions come back to their size, and the median processor time of one.
fn puzzles() -> Result<String> {
    let all: Vec<(Case, u64)> = (0..PUZZLES)
        .map(|seed| Case::of_puzzle(&puzzles::puzzle(seed, 32)))
        .collect::<std::result::Result<_, _>>()?;
    let rivals = [
        ("scev", Rival::Scev { assumes: false, saturates: true }),
        ("greedy tier alone", Rival::Scev { assumes: false, saturates: false }),
        RIVALS[3],
    ];
    let mut rows = [
        format!("\n| Puzzles ({PUZZLES}) |"),
        "| --- |".into(),
        "| back to their size |".into(),
        "| median time |".into(),
    ];
    for (name, rival) in rivals {
        let recovered = all.iter().filter(|(case, size)| rival.answer(case).0[0].size() <= *size).count();
        let mut times: Vec<Duration> = all
            .iter()
            .map(|(case, _)| common::timed(|| (0..10).for_each(|_| rival.run(case))) / 10)
            .collect();
        times.sort();
        let cells = [
            name.into(),
            "---:".into(),
            recovered.to_string(),
            format!("{:.0} µs", times[times.len() / 2].as_secs_f64() * 1e6),
        ];
        rows.iter_mut().zip::<[String; 4]>(cells).try_for_each(|(row, cell)| write!(row, " {cell} |"))?;
    }
    Ok(rows.join("\n") + "\n")
}

/// How many tensor indices come back to their fewest operations, and the processor time of one.
fn indices() -> Result<String> {
    let all: Vec<(Case, u64)> = (0..INDICES)
        .map(|seed| Case::of_index(&indices::index(seed)))
        .collect::<std::result::Result<_, _>>()?;
    let mut table = format!(
        "\n| Indices ({INDICES}) | smallest | median time | longest |\n| --- | ---: | ---: | ---: |\n"
    );
    for (name, rival) in [RIVALS[0], RIVALS[1], RIVALS[3]] {
        let smallest =
            all.iter().filter(|(case, least)| rival.answer(case).0[0].operations() <= *least).count();
        let mut times: Vec<Duration> =
            all.iter().map(|(case, _)| common::timed(|| (0..3).for_each(|_| rival.run(case))) / 3).collect();
        times.sort();
        let [median, longest] =
            [times.len() / 2, times.len() - 1].map(|rank| times[rank].as_secs_f64() * 1e6);
        writeln!(table, "| {name} | {smallest} | {median:.0} µs | {longest:.0} µs |")?;
    }
    Ok(table)
}

fn corpus() -> Result<String> {
    let [extended, differences] = cases::harvest(&common::corpus()?)?;
    Ok(table("Corpus extensions", &extended)? + &table("Corpus differences", &differences)?)
}

fn chains() -> Result<String> {
    let mut table = "\n| Multiplications | scev, time | nodes | naive, time | nodes |\n| ---: | ---: | ---: | ---: | ---: |\n".to_string();
    let (mut ours, mut theirs) = (Vec::new(), Vec::<plot::Sample>::new());
    for length in CHAIN_LENGTHS {
        let mut engine = Engine::new();
        let chain = [cases::product_chain(&mut engine, length)?];
        let nodes = cases::parts(&engine.simplify(&chain)?.results()[0]).len() as u64;
        let micros = time("Chains", &format!("scev {length}"), || drop(black_box(engine.simplify(&chain))))?;
        ours.push((length, micros, nodes));
        write!(table, "| {length} | {micros:.0} µs | {nodes} |")?;
        if theirs.last().is_some_and(|last| last.2 > MOST_NODES) {
            writeln!(table, " | |")?;
            continue;
        }
        let names = Names { variables: chain[0].variables(), loops: vec![(engine.declare_loop("L"), None)] };
        let (tree, folder) = (names.tree(&chain[0]), Folder { names: &names, temper: Temper::Cautious });
        let nodes = folder.fold(&tree).size();
        let micros = time("Chains", &format!("naive {length}"), || drop(black_box(folder.fold(&tree))))?;
        theirs.push((length, micros, nodes));
        writeln!(table, " {micros:.0} µs | {nodes} |")?;
    }
    plot::draw(PLOT, &ours, &theirs)?;
    Ok(table)
}

/// scev alone, on the two sets where it is slowest. It takes a few seconds.
fn slowest() -> Result<String> {
    let [extended, _] = cases::harvest(&common::corpus()?)?;
    let all = time("Slowest", "extensions", || extended.iter().for_each(|case| RIVALS[0].1.run(case)))?;
    let mut worst = (0.0, 0);
    for length in CHAIN_LENGTHS {
        let mut engine = Engine::new();
        let chain = [cases::product_chain(&mut engine, length)?];
        let micros =
            time("Slowest", &format!("chain {length}"), || drop(black_box(engine.simplify(&chain))))?;
        if micros > worst.0 {
            worst = (micros, length);
        }
    }
    let mut table = "\n| `simplify` | time a query |\n| --- | ---: |\n".to_string();
    writeln!(
        table,
        "| The corpus's {} extensions | {:.2} ms |",
        extended.len(),
        all / extended.len() as f64 / 1000.0
    )?;
    writeln!(
        table,
        "| The slowest product chain, of {} multiplications | {:.1} ms |",
        worst.1,
        worst.0 / 1000.0
    )?;
    Ok(table)
}

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let all = ["addresses", "puzzles", "indices", "corpus", "chains", "slowest"].map(String::from);
    let mut tables = String::new();
    for part in if wanted.is_empty() { &all[..] } else { &wanted } {
        tables += &match part.as_str() {
            "addresses" => addresses()?,
            "puzzles" => puzzles()?,
            "indices" => indices()?,
            "corpus" => corpus()?,
            "chains" => chains()?,
            "slowest" => slowest()?,
            _ => return Err(format!("`{part}` is none of {}", all.join(", ")).into()),
        };
    }
    print!("{tables}");
    Ok(())
}

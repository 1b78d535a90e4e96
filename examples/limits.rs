//! Measures how hard each limit is pressed, and prints the histograms.
//!
//! Run it with `make limits`. Its argument is a directory of `*.ll` files.

use rayon::prelude::*;
use scev::audit::{self, Claim};
use scev::ir::Function;
use scev::llvm::Module;
use scev::{Analysis, Analyzer, Engine, Expr, Kind, Limits, Op, ScalarEvolution, Statistics};
use std::collections::BTreeMap;
use std::error::Error;

/// Queries and audits cost far more than analysis, so they get evenly spaced samples of these sizes.
const QUERIES: usize = 150;
const AUDITS: usize = 60;

fn extends_recurrence(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Apply(Op::Extend(_), [narrow]) if matches!(narrow.kind(), Kind::AddRec(..)) => true,
        _ => expr.operands().iter().any(extends_recurrence),
    }
}

/// Simplifies the expression, checks its extensions, and asks whether the simpler form needs its assumptions.
fn query(expr: &Expr) -> Result<Statistics, scev::Error> {
    let mut engine = Engine::new();
    engine.record_statistics();
    for variable in expr.variables() {
        engine.variable(variable.name(), variable.width())?;
    }
    let expr = engine.parse(&expr.to_string())?;
    engine.check_extensions(&expr)?;
    let simplified = engine.simplify(std::slice::from_ref(&expr))?;
    _ = engine.prove(expr.compare(scev::Predicate::Eq, &simplified.results()[0]))?;
    Ok(engine.statistics().expect("they are being recorded"))
}

fn plan(function: &Function) -> Statistics {
    let evolution = ScalarEvolution::recording(function, &Limits::default());
    evolution.plans();
    evolution.statistics().expect("they are being recorded")
}

fn audit((function, analysis): &(Function, Analysis)) -> Statistics {
    let limits = Limits::default();
    let mut statistics = Statistics::new(&limits);
    audit::verdicts_recording(
        function,
        &Claim::from_analysis(analysis, function).expect("it is the analysis of this function"),
        &limits,
        &mut statistics,
    );
    statistics
}

fn sample<T>(all: Vec<T>, size: usize) -> Vec<T> {
    let spacing = (all.len() / size).max(1);
    all.into_iter().step_by(spacing).take(size).collect()
}

fn total<'a>(all: impl IntoIterator<Item = &'a Statistics>) -> Statistics {
    let mut total = Statistics::new(&Limits::default());
    all.into_iter().for_each(|each| total.merge(each));
    total
}

fn main() -> Result<(), Box<dyn Error>> {
    let corpus = std::env::args_os().nth(1).ok_or("usage: limits CORPUS")?;
    rayon::ThreadPoolBuilder::new().stack_size(64 << 20).build_global()?;
    let mut functions = Vec::new();
    for entry in walkdir::WalkDir::new(corpus).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension() == Some("ll".as_ref()) {
            for definition in Module::parse(&std::fs::read_to_string(path)?)?.functions() {
                functions.push(definition.read()?);
            }
        }
    }
    if functions.is_empty() {
        return Err("the corpus defines no function".into());
    }

    eprintln!("analysing {} functions", functions.len());
    let analyzer = Analyzer::new().record_statistics(true);
    let analyses: Vec<Analysis> =
        functions.par_iter().with_max_len(8).map(|function| analyzer.analyze(function)).collect();
    let analysed = total(analyses.iter().filter_map(Analysis::statistics));

    let planned = total(&functions.par_iter().with_max_len(8).map(plan).collect::<Vec<_>>());

    let values = analyses.iter().flat_map(Analysis::values).map(|value| value.expr());
    let distinct: BTreeMap<_, _> =
        values.filter(|expr| extends_recurrence(expr)).map(|expr| (expr.to_string(), expr)).collect();
    let exprs = sample(distinct.into_values().collect(), QUERIES);
    eprintln!("querying {} expressions", exprs.len());
    let queried = total(&exprs.into_par_iter().with_max_len(1).map(query).collect::<Result<Vec<_>, _>>()?);

    let looping = sample(
        functions.into_iter().zip(analyses).filter(|each| !each.1.loops().is_empty()).collect(),
        AUDITS,
    );
    eprintln!("auditing {} functions", looping.len());
    let audited = total(&looping.par_iter().with_max_len(1).map(audit).collect::<Vec<_>>());

    for (index, histogram) in analysed.histograms().iter().enumerate() {
        let name = histogram.name();
        let source = match name.split_once('_') {
            Some(("z3", _)) => &queried,
            Some(("audit", _)) => &audited,
            Some(("plan", _)) => &planned,
            _ => &analysed,
        };
        println!("{}", source.histograms()[index]);
    }
    Ok(())
}

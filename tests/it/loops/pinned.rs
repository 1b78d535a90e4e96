//! Pins every loop's answers in tests/cases, so that a lost or changed one fails. `make expected` writes them anew.

use super::expected::{cases, functions, text_of};
use scev::ir::Function;
use scev::{Analyzer, Assumption, Conditional, Expr, Taken};
use std::fmt::Write;
use std::fs;

/// The folders that have an `expected.txt`.
const FOLDERS: [&str; 4] = ["loops", "misses", "reports", "shapes"];

fn conditions(all: &[Assumption]) -> String {
    all.iter().map(Assumption::text).collect::<Vec<_>>().join(", ")
}

fn count(exact: Option<&Expr>, predicated: Option<&Conditional>) -> Option<String> {
    let typed = |count: &Expr| format!("{} {count}", count.width());
    let assuming = |it: &Conditional| format!("{} if {}", typed(it.expr()), conditions(it.assumptions()));
    exact.map(typed).or(predicated.map(assuming))
}

fn answers(function: &Function) -> String {
    let mut text = String::new();
    for report in Analyzer::new().analyze(function).loops() {
        _ = writeln!(text, "  {} {}", function.name(), function.block_name(report.header()));
        let mut line = |name: &str, answer: Option<String>| {
            answer.into_iter().for_each(|answer| _ = writeln!(text, "    {name}: {answer}"));
        };
        line("count", count(report.exact(), report.predicated()));
        let symbolic = report.symbolic_max().filter(|&max| Some(max) != report.exact());
        line("at most", count(symbolic.filter(|max| max.as_constant().is_none()), None));
        line("at most", report.constant_max().map(ToString::to_string));
        line("trips divide by", Some(report.trip_multiple().to_string()).filter(|multiple| multiple != "1"));
        for exit in report.exits() {
            let name = format!("{} to {}", function.block_name(exit.from()), function.block_name(exit.to()));
            line(&name, count(exit.exact(), exit.predicated()).filter(|_| report.exits().len() > 1));
            match exit.taken() {
                Taken::Never => line(&name, Some("never".into())),
                Taken::NeverIf(all) => line(&name, Some(format!("never if {}", conditions(all)))),
                _ => {}
            }
        }
    }
    text
}

#[test]
fn each_loop_keeps_its_answers() {
    for folder in FOLDERS.map(|name| cases().join(name)) {
        let mut paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_none_or(|extension| extension == "ll"));
        paths.sort();
        let mut found = String::new();
        for path in paths {
            _ = writeln!(found, "{}", path.file_name().unwrap().display());
            found.extend(functions(&text_of(&path)).iter().map(answers));
        }
        let path = folder.join("expected.txt");
        if std::env::var_os("SCEV_WRITE_EXPECTED").is_some() {
            fs::write(&path, &found).unwrap();
        }
        let pinned = fs::read_to_string(&path).unwrap();
        let same = pinned.lines().zip(found.lines()).take_while(|(old, new)| old == new).count();
        let [old, new] = [&pinned, &found].map(|text| text.lines().nth(same));
        assert_eq!(old, new, "{}:{}: if that is meant, run `make expected`", path.display(), same + 1);
    }
}

//! The FileCheck directives of an LLVM test, as the output that they expect.
//!
//! Each `RUN` line that feeds FileCheck names some prefixes, whose directives make one transcript. Without such a line
//! each prefix makes its own. A directive is counted as skipped if it has a pattern, if its function cannot be told, or
//! if its run changes the module first, since it then speaks of other IR than the file has.

use super::{BANNER, COUNTS, FUNCTION, Line, Transcript, UNREADABLE, named};
use crate::limits::fixed::input::MAX_TRANSCRIPTS;
use crate::llvm::name;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const OTHER_RUN: &str = "other-run";

/// A line of the test that matters.
enum Item<'a> {
    Define(String),
    /// The end of a function's body.
    Close,
    Directive(Directive<'a>),
}

struct Directive<'a> {
    prefix: &'a str,
    /// Such as `NEXT`, or empty.
    suffix: &'a str,
    text: &'a str,
    is_literal: bool,
}

/// The transcripts that say something of scalar evolution.
pub(super) fn transcripts(text: &str) -> Vec<Transcript> {
    let items: Vec<Item<'_>> = text.lines().filter_map(|line| item(line.trim())).collect();
    let directives =
        || items.iter().filter_map(|it| if let Item::Directive(it) = it { Some(it) } else { None });
    let commands = directives().filter(|it| it.prefix == "RUN");
    let commands =
        commands.map(|it| it.text.strip_suffix('\\').map_or(format!("{}\n", it.text), |it| format!("{it} ")));
    let commands: String = commands.collect();
    // For each set of prefixes, whether some run checks it on the module as it is.
    let mut runs = BTreeMap::<Vec<&str>, bool>::new();
    for (opt, check) in commands.lines().filter_map(|command| command.split_once("FileCheck")) {
        *runs.entry(prefixes(check)).or_default() |= keeps_module(opt);
    }
    if runs.is_empty() {
        runs.extend(directives().filter(|it| is_about_scev(it.text)).map(|it| (vec![it.prefix], true)));
    }
    let mut runs = Vec::from_iter(runs);
    let rest = runs.split_off(MAX_TRANSCRIPTS.min(runs.len()));
    runs.push((rest.into_iter().flat_map(|run| run.0).collect(), false));
    let read = |(prefixes, is_faithful): (Vec<&str>, bool)| {
        let prefixes = FxHashSet::from_iter(prefixes);
        let is_relevant = directives().any(|it| prefixes.contains(it.prefix) && is_about_scev(it.text));
        is_relevant.then(|| transcript(&items, &prefixes, is_faithful)).filter(|it| !it.is_empty())
    };
    runs.into_iter().filter_map(read).collect()
}

fn is_about_scev(text: &str) -> bool {
    [FUNCTION, COUNTS, "-->", "Loop %", "backedge-taken count"].iter().any(|mark| text.contains(mark))
}

fn item(line: &str) -> Option<Item<'_>> {
    if let Some(rest) = line.strip_prefix("define ") {
        return Some(Item::Define(named(name::leading(rest.split_once('@')?.1))));
    }
    if line.starts_with('}') {
        return Some(Item::Close);
    }
    let (head, text) = line.strip_prefix(';')?.trim_start_matches([';', ' ']).split_once(':')?;
    let word = head.trim_end_matches("{LITERAL}");
    word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)).then_some(())?;
    let is_suffix =
        |parts: &(&str, &str)| ["NEXT", "LABEL", "SAME", "DAG", "EMPTY", "NOT"].contains(&parts.1);
    let (prefix, suffix) =
        word.split_once("-COUNT-").or(word.rsplit_once('-').filter(is_suffix)).unwrap_or((word, ""));
    Some(Item::Directive(Directive { prefix, suffix, text: text.trim(), is_literal: word != head }))
}

/// The values of the options whose names begin with `name`, written with `=` or with a space.
fn options<'a>(command: &'a str, name: &str) -> Vec<&'a str> {
    let mut words = command.split_whitespace();
    let mut values = Vec::new();
    while let Some(word) = words.next() {
        if word.starts_with('-') && word.trim_start_matches('-').starts_with(name) {
            values.extend(word.split_once('=').map(|parts| parts.1).or_else(|| words.next()));
        }
    }
    values.into_iter().map(|value| value.trim_matches(['"', '\''])).collect()
}

fn prefixes(check: &str) -> Vec<&str> {
    let named: Vec<&str> = options(check, "check-prefix").into_iter().flat_map(|it| it.split(',')).collect();
    if named.is_empty() { vec!["CHECK"] } else { named }
}

/// Whether a command only analyses the module, under the module's own layout.
fn keeps_module(opt: &str) -> bool {
    let opt = opt.replace(['"', '\''], "");
    let is_analysis =
        |pass: &str| ["print", "verify", "require", "invalidate"].iter().any(|it| pass.starts_with(it));
    let passes = options(&opt, "passes");
    let mut passes = passes.iter().flat_map(|it| it.split([',', ')'])).filter_map(|it| it.rsplit('(').next());
    passes.all(|pass| pass.is_empty() || is_analysis(pass))
        && ["data-layout", "mtriple"].iter().all(|option| options(&opt, option).is_empty())
}

/// The text that a directive matches, unless it has a pattern. `{{\{\{}}` is how a test writes two braces.
fn literal(mut text: &str) -> Option<String> {
    let mut plain = String::new();
    if text.split_once("[[").is_some_and(|parts| parts.1.contains("]]")) {
        return None;
    }
    while let Some((before, (pattern, after))) =
        text.split_once("{{").and_then(|(before, rest)| Some((before, rest.split_once("}}")?)))
    {
        let escaped = |pair: &[u8]| matches!(pair, [b'\\', mark] if mark.is_ascii_punctuation());
        pattern.as_bytes().chunks(2).all(escaped).then_some(())?;
        plain.extend(before.chars().chain(pattern.chars().skip(1).step_by(2)));
        text = after;
    }
    Some(plain + text)
}

/// The function that a directive begins the output for. A bare name counts only if the test defines it.
fn announced(directive: &Directive<'_>, defined: &FxHashSet<&str>) -> Option<String> {
    let text = directive.text;
    if let Some(function) = text.strip_prefix(FUNCTION).or(text.strip_prefix(COUNTS)) {
        return Some(named(function));
    }
    let is_banner = text.starts_with(BANNER) || text.starts_with('\'');
    let function = match text.trim_end_matches(':').strip_suffix('\'').and_then(|it| it.rsplit_once('\'')) {
        Some((_, bare)) if is_banner => return Some(named(&format!("\"{bare}\""))),
        _ => named(text.trim_end_matches(['(', ':'])),
    };
    (defined.contains(function.as_str()) && (directive.suffix == "LABEL" || text.starts_with('@')))
        .then_some(function)
}

/// A directive is about the function that was last announced or begun, up to the end of a body.
fn transcript(items: &[Item<'_>], prefixes: &FxHashSet<&str>, is_faithful: bool) -> Transcript {
    let names =
        || items.iter().filter_map(|it| if let Item::Define(name) = it { Some(name.as_str()) } else { None });
    let defined: FxHashSet<&str> = names().collect();
    // Where it is not sure, `current` only says with which function the skipped lines are counted.
    let (mut current, mut is_sure) = (names().next().map(String::from), false);
    let mut transcript = Transcript::default();
    for item in items {
        let directive = match item {
            Item::Define(function) => {
                (current, is_sure) = (Some(function.clone()), true);
                continue;
            }
            Item::Close => {
                is_sure = false;
                continue;
            }
            Item::Directive(it) if !prefixes.contains(it.prefix) || ["NOT", "EMPTY"].contains(&it.suffix) => {
                continue;
            }
            Item::Directive(directive) => directive,
        };
        let text = if directive.is_literal { Some(directive.text.into()) } else { literal(directive.text) };
        if let Some(function) = text.as_ref().and_then(|_| announced(directive, &defined)) {
            transcript.entry(function.clone()).or_default();
            (current, is_sure) = (Some(function), true);
            continue;
        }
        // A label that cannot be read may begin any function.
        is_sure &= directive.suffix != "LABEL";
        let Some(function) = &current else { continue };
        let lines = transcript.entry(function.clone()).or_default();
        let line = match text {
            _ if !is_faithful => Line::Skipped(OTHER_RUN),
            _ if !is_sure && defined.len() != 1 => Line::Skipped(UNREADABLE),
            Some(text) => Line::Text(text),
            None => Line::Skipped("pattern"),
        };
        // What lies between the parts of one line is not known, so they are skipped together.
        match lines.last_mut().filter(|_| directive.suffix == "SAME") {
            Some(last) => *last = Line::Skipped(if is_faithful { "pattern" } else { OTHER_RUN }),
            None => lines.push(line),
        }
    }
    transcript
}

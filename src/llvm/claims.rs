//! What `opt -passes='print<scalar-evolution>'` prints, in the formats of LLVM 14 to 22.
//!
//! Lines are cut into their parts here, and expressions stay text. A line of no known form is skipped, but a
//! predicate never is, so no claim loses one.

use super::name;
use crate::error::Error;
use rustc_hash::FxHashMap;

const FUNCTION: &str = "Classifying expressions for: ";
const NO_COUNT: &str = "***COULDNOTCOMPUTE***";

/// The saved output of LLVM's `print<scalar-evolution>` for one module.
///
/// ```
/// let printout = scev::llvm::Printout::parse("Classifying expressions for: @f\n")?;
/// assert!(printout.covers("@f") && !printout.covers("@g"));
/// assert!(scev::llvm::Printout::parse("define void @f()").is_err());
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Printout {
    functions: FxHashMap<String, String>,
}

/// One line's claim.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Printed<'a> {
    /// `ranges` are the unsigned one and the signed one, such as `[0,8)` or `full-set`.
    Value {
        name: String,
        expr: &'a str,
        ranges: Vec<&'a str>,
    },
    Count(PrintedCount<'a>),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PrintedCount<'a> {
    pub header: String,
    /// The exiting block, if the count is that of one exit.
    pub exit: Option<String>,
    pub is_exact: bool,
    /// The line without its loop.
    pub text: &'a str,
    pub expr: &'a str,
    pub predicates: Vec<&'a str>,
}

impl Printout {
    /// Reads `opt`'s output. Its warnings, and whatever else comes before the first function, are skipped.
    ///
    /// # Errors
    ///
    /// If the text is not blank, yet is about no function.
    pub fn parse(text: &str) -> Result<Printout, Error> {
        let (mut functions, mut current) = (FxHashMap::<String, String>::default(), None);
        // Text from a web page may have no-break spaces. `opt` escapes any in a name.
        for line in text.trim_start_matches('\u{feff}').lines().map(|line| line.replace('\u{a0}', " ")) {
            if let Some(function) = line.trim_start().strip_prefix(FUNCTION) {
                let body = functions.entry(named(function.trim_end())).or_default();
                body.clear();
                current = Some(body);
            } else if let Some(body) = &mut current {
                body.extend([line.trim(), "\n"]);
            }
        }
        if functions.is_empty() && !text.trim().is_empty() {
            let cause = format!(
                "this is not the output of `print<scalar-evolution>`: no line has `{}`",
                FUNCTION.trim()
            );
            return Err(Error::Syntax(cause));
        }
        Ok(Printout { functions })
    }

    /// Whether it has the function with this name, such as `@f`. `opt` skips those that are `optnone`.
    pub fn covers(&self, function: &str) -> bool {
        self.functions.contains_key(function)
    }

    pub(crate) fn claims(&self, function: &str) -> Vec<Printed<'_>> {
        let (mut claims, mut value, mut header, mut in_predicates) = (Vec::new(), None, None, false);
        for line in self.functions.get(function).into_iter().flat_map(|body| body.lines()) {
            if let Some(rest) = line.strip_prefix("-->") {
                claims.extend(value.take().map(|name| value_claim(name, rest.trim_start())));
            } else if let Some(rest) = line.strip_prefix("Loop %") {
                let written = name::leading(rest);
                let own = header.insert(local(written));
                let text = rest[written.len()..].trim_start_matches(':').trim_start();
                claims.extend(loop_count(own, text.trim_start_matches("<multiple exits>").trim_start()));
                in_predicates = false;
            } else if let Some(header) = &header {
                if let Some((kind, rest)) = line.split_once("exit count for ") {
                    claims.extend(exit_count(header, line, kind, rest));
                    in_predicates = false;
                } else if line == "Predicates:" || line.is_empty() || line.starts_with("Printing analysis") {
                    in_predicates = line == "Predicates:" || in_predicates && line.is_empty();
                } else if let (true, Some(Printed::Count(count))) = (in_predicates, claims.last_mut()) {
                    count.predicates.push(line);
                }
            } else if let Some(rest) = line.strip_prefix('%') {
                value = Some(local(name::leading(rest)));
            }
        }
        claims
    }
}

fn local(written: &str) -> String {
    format!("%{}", name::canonical(written))
}

fn named(written: &str) -> String {
    format!("@{}", name::canonical(written.trim_start_matches('@')))
}

/// Splits at the first `mark` that is outside quotes.
fn split<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let (mut from, mut quotes) = (0, 0);
    let (at, _) = text.match_indices(mark).find(|&(at, _)| {
        quotes += text[std::mem::replace(&mut from, at)..at].matches('"').count();
        quotes % 2 == 0
    })?;
    Some((&text[..at], &text[at + mark.len()..]))
}

fn value_claim(name: String, line: &str) -> Printed<'_> {
    let (expr, rest) = split(line, " U: ").unwrap_or((line, ""));
    let mut words = rest.split_whitespace();
    let ranges = [words.next(), words.next().filter(|&word| word == "S:").and(words.next())];
    Printed::Value { name, expr, ranges: ranges.into_iter().flatten().collect() }
}

fn loop_count<'a>(header: &str, text: &'a str) -> Option<Printed<'a>> {
    let text = text.trim_end_matches(", actual taken count either this or zero.");
    let (kind, expr) = text.split_once("backedge-taken count is ")?;
    let (header, is_exact) = (header.into(), !kind.contains("max"));
    Some(Printed::Count(PrintedCount { header, exit: None, is_exact, text, expr, predicates: Vec::new() }))
}

/// The block is printed bare, and not at all if it is unnamed. Then only the maximum can be checked.
fn exit_count<'a>(header: &str, text: &'a str, kind: &str, rest: &'a str) -> Option<Printed<'a>> {
    let (block, expr) = rest.split_once(": ").filter(|parts| parts.1 != NO_COUNT)?;
    let is_exact = !kind.contains("max") && !block.is_empty();
    let exit = Some(local(&format!("\"{}\"", block.replace('\\', r"\\").replace('"', r"\22"))));
    Some(Printed::Count(PrintedCount {
        header: header.into(),
        exit,
        is_exact,
        text,
        expr,
        predicates: Vec::new(),
    }))
}

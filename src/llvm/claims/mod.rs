//! What `opt -passes='print<scalar-evolution>'` prints, in the formats of LLVM 14 to 22.
//!
//! Lines are cut into their parts here, and expressions stay text. A line of no known form is counted as skipped, but a
//! predicate never is, so no claim loses one.

mod checks;

use super::name;
use crate::error::Error;
use rustc_hash::{FxHashMap, FxHashSet};

const FUNCTION: &str = "Classifying expressions for: ";
const COUNTS: &str = "Determining loop execution counts for: ";
const BANNER: &str = "Printing analysis";
const NO_COUNT: &str = "***COULDNOTCOMPUTE***";
const OR_ZERO: &str = ", actual taken count either this or zero.";
const UNREADABLE: &str = "unreadable";

/// The saved output of LLVM's `print<scalar-evolution>` for one module, or the `; CHECK:` lines of a test of it.
///
/// ```
/// let printout = scev::llvm::Printout::parse("Classifying expressions for: @f\n")?;
/// assert!(printout.covers("@f") && !printout.covers("@g"));
/// assert!(scev::llvm::Printout::parse("define void @f()").is_err());
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Printout {
    /// A test has one transcript for each way in which it runs `opt`.
    transcripts: Vec<Transcript>,
}

/// The lines about each function.
type Transcript = FxHashMap<String, Vec<Line>>;

#[derive(Clone, Debug)]
enum Line {
    Text(String),
    /// For this cause.
    Skipped(&'static str),
}

/// One line's claim.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Printed<'a> {
    Value {
        name: String,
        own: PrintedForm<'a>,
        /// With the exit values of the loops that have ended put in.
        at_use: Option<PrintedForm<'a>>,
        on_exit: Option<&'a str>,
    },
    Count(PrintedCount<'a>),
    /// Something that is not audited, for this cause.
    Skipped(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PrintedForm<'a> {
    pub expr: &'a str,
    /// The unsigned one and the signed one, such as `[0,8)` or `full-set`.
    pub ranges: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Measure {
    Exact,
    Max,
    Multiple,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PrintedCount<'a> {
    pub header: String,
    /// The exiting block, if the count is that of one exit. It is empty for an unnamed block.
    pub exit: Option<String>,
    pub measure: Measure,
    /// The line without its loop.
    pub text: &'a str,
    pub expr: &'a str,
    pub predicates: Vec<&'a str>,
}

impl Printout {
    /// Reads `opt`'s output, or the FileCheck directives of a test. Warnings, and whatever else comes before the first
    /// function, are skipped.
    ///
    /// # Errors
    ///
    /// If the text is not blank, yet is about no function.
    pub fn parse(text: &str) -> Result<Printout, Error> {
        // Text from a web page may have no-break spaces. `opt` escapes any in a name, and tabs too.
        let text = text.trim_start_matches('\u{feff}').replace(['\u{a0}', '\t'], " ");
        let (mut functions, mut current) = (Transcript::default(), None);
        for line in text.lines().map(str::trim) {
            if let Some(function) = line.strip_prefix(FUNCTION) {
                let body = functions.entry(named(function)).or_default();
                body.clear();
                current = Some(body);
            } else if let Some(body) = &mut current {
                body.push(Line::Text(line.into()));
            }
        }
        let transcripts = if functions.is_empty() { checks::transcripts(&text) } else { vec![functions] };
        if transcripts.is_empty() && !text.trim().is_empty() {
            let cause = format!(
                "this is not the output of `print<scalar-evolution>`, nor a test of it: no line has `{}`",
                FUNCTION.trim()
            );
            return Err(Error::Syntax(cause));
        }
        Ok(Printout { transcripts })
    }

    /// Whether it has the function with this name, such as `@f`. `opt` skips those that are `optnone`.
    pub fn covers(&self, function: &str) -> bool {
        self.transcripts.iter().any(|transcript| transcript.contains_key(function))
    }

    /// A claim that several transcripts make is listed once.
    pub(crate) fn claims(&self, function: &str) -> Vec<Printed<'_>> {
        let mut claims = Vec::new();
        for lines in self.transcripts.iter().filter_map(|transcript| transcript.get(function)) {
            let earlier: FxHashSet<Printed<'_>> = claims.iter().cloned().collect();
            let mut reader = Reader::default();
            lines.iter().for_each(|line| reader.read(line));
            reader.end_count();
            let is_new = |it: &Printed<'_>| matches!(it, Printed::Skipped(_)) || !earlier.contains(it);
            claims.extend(reader.claims.into_iter().filter(is_new));
        }
        claims
    }
}

/// Reads the lines about one function.
#[derive(Default)]
struct Reader<'a> {
    claims: Vec<Printed<'a>>,
    /// The value on the line before.
    value: Option<String>,
    /// The loop that was named last.
    header: Option<String>,
    /// The latest count, whose predicates may be yet to come.
    count: Option<PrintedCount<'a>>,
    in_predicates: bool,
}

impl<'a> Reader<'a> {
    fn skip(&mut self, cause: &'static str) {
        self.claims.push(Printed::Skipped(cause));
    }

    fn end_count(&mut self) {
        let was_listed = std::mem::take(&mut self.in_predicates);
        let Some(count) = self.count.take() else { return };
        match count.text.starts_with("Predicated") || count.text.starts_with("predicated") {
            // Up to version 16 an exact count is printed again, under no predicates.
            true if count.predicates.is_empty() && was_listed => {}
            true if count.predicates.is_empty() => self.skip(UNREADABLE),
            _ => self.claims.push(Printed::Count(count)),
        }
    }

    fn read(&mut self, line: &'a Line) {
        let line = match line {
            // An `invoke` goes on in a second line.
            Line::Text(line) if line.is_empty() || line.starts_with("to label ") => return,
            Line::Text(line) => line.as_str(),
            Line::Skipped(cause) => {
                // It may have been a predicate, or have named another value or loop.
                if self.in_predicates && self.count.take().is_some() {
                    self.skip(cause);
                }
                self.end_count();
                (self.value, self.header) = (None, None);
                return self.skip(cause);
            }
        };
        let value = self.value.take();
        if let Some(rest) = line.strip_prefix("-->") {
            match value {
                Some(name) => self.read_value(name, rest),
                None => self.skip(UNREADABLE),
            }
        } else if let Some(rest) = line.strip_prefix("Loop %") {
            self.end_count();
            let written = name::leading(rest);
            self.header = Some(local(written));
            let text = rest[written.len()..].trim_start_matches(':').trim_start();
            self.read_loop(text.trim_start_matches("<multiple exits>").trim_start());
        } else if line.starts_with(BANNER) || line.starts_with(COUNTS) {
            self.end_count();
        } else if let Some(rest) = line.strip_prefix('%').filter(|_| !self.in_predicates) {
            self.value = Some(local(name::leading(rest)));
        } else if let Some((kind, rest)) = line.split_once("exit count for ") {
            self.end_count();
            self.read_exit(line, kind, rest);
        } else if line == "Predicates:" {
            self.in_predicates = true;
        } else if let Some(count) = self.count.as_mut().filter(|_| self.in_predicates) {
            count.predicates.push(line);
        } else {
            self.skip(UNREADABLE);
        }
    }

    fn read_value(&mut self, name: String, line: &'a str) {
        let (line, dispositions) = cut(line, " LoopDispositions:");
        let (line, on_exit) = cut(line, " Exits:");
        let (own, at_use) = cut(line, " --> ");
        let on_exit = on_exit.map(str::trim).filter(|&text| text != "<<Unknown>>");
        self.claims.push(Printed::Value { name, own: form(own), at_use: at_use.map(form), on_exit });
        if dispositions.is_some() {
            self.skip("disposition");
        }
    }

    fn read_loop(&mut self, line: &'a str) {
        let text = line.trim_end_matches(OR_ZERO);
        if text != line {
            self.skip("max-or-zero");
        }
        if let Some((kind, expr)) = text.split_once("backedge-taken count is ") {
            self.begin_count(None, measure(kind), text, expr);
        } else if let Some((_, expr)) = text.split_once(" multiple is ") {
            self.begin_count(None, Measure::Multiple, text, expr);
        } else if !text.starts_with("Unpredictable") {
            self.skip(UNREADABLE);
        }
    }

    /// The block is printed bare, and not at all if it is unnamed.
    fn read_exit(&mut self, text: &'a str, kind: &str, rest: &'a str) {
        match rest.split_once(": ") {
            Some((_, NO_COUNT)) => {}
            Some(("", expr)) => self.begin_count(Some(String::new()), measure(kind), text, expr),
            Some((block, expr)) => {
                let exit = local(&format!("\"{}\"", block.replace('\\', r"\\").replace('"', r"\22")));
                self.begin_count(Some(exit), measure(kind), text, expr);
            }
            None => self.skip(UNREADABLE),
        }
    }

    fn begin_count(&mut self, exit: Option<String>, measure: Measure, text: &'a str, expr: &'a str) {
        match self.header.clone() {
            Some(header) => {
                self.count = Some(PrintedCount { header, exit, measure, text, expr, predicates: Vec::new() })
            }
            None => self.skip(UNREADABLE),
        }
    }
}

fn measure(kind: &str) -> Measure {
    if kind.contains("max") { Measure::Max } else { Measure::Exact }
}

fn local(written: &str) -> String {
    format!("%{}", name::canonical(written))
}

fn named(written: &str) -> String {
    format!("@{}", name::canonical(written.trim_start_matches('@')))
}

/// What comes before the first `mark` that is outside quotes, and what comes after it if there is one.
fn cut<'a>(text: &'a str, mark: &str) -> (&'a str, Option<&'a str>) {
    let (mut from, mut quotes) = (0, 0);
    let found = text.match_indices(mark).find(|&(at, _)| {
        quotes += text[std::mem::replace(&mut from, at)..at].matches('"').count();
        quotes % 2 == 0
    });
    found.map_or((text, None), |(at, _)| (&text[..at], Some(&text[at + mark.len()..])))
}

fn form(text: &str) -> PrintedForm<'_> {
    let (expr, rest) = cut(text, " U: ");
    let mut words = rest.unwrap_or_default().split_whitespace();
    let ranges = [words.next(), words.next().filter(|&word| word == "S:").and(words.next())];
    PrintedForm { expr: expr.trim(), ranges: ranges.into_iter().flatten().collect() }
}

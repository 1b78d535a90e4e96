//! One piece of advice, and the three ways to write it.

use super::source::Edit;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;
use serde_json::{Value, json};
use std::ops::Range;

/// The help where no change to the source is known to persuade LLVM.
pub const OPTIMIZE: &str = "let `scev optimize` do it, which needs no change to the source";
const MOST_LISTED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Reload,
    BoundsCheck,
    Wrap,
    LoopForm,
    Versioning,
    LoopOrder,
}

pub struct Finding {
    pub kind: Kind,
    pub file: String,
    /// Whether a carriage return alone ends some line of the file.
    pub has_lone_returns: bool,
    pub function: String,
    /// Where its loop is in the file, in bytes.
    pub extent: Range<usize>,
    pub line: usize,
    pub text: String,
    /// In bytes of that line's `text`.
    pub mark: Range<usize>,
    pub message: String,
    pub help: String,
    pub note: Option<String>,
    pub edit: Option<Edit>,
}

/// An edit, with its words.
pub struct Change {
    pub help: &'static str,
    pub note: Option<&'static str>,
    pub edit: Edit,
}

/// The distinct names as an English list, and whether that is just one.
pub fn listed(names: impl Iterator<Item = String>) -> (String, bool) {
    list(names, MOST_LISTED)
}

/// The same with none left out.
pub fn listed_in_full(names: impl Iterator<Item = String>) -> String {
    list(names, usize::MAX).0
}

fn list(names: impl Iterator<Item = String>, most: usize) -> (String, bool) {
    let mut all: Vec<String> = Vec::new();
    names.for_each(|name| all.extend((!all.contains(&name)).then_some(name)));
    if all.len() > most {
        let more = all.split_off(most - 1).len();
        all.push(format!("{more} more"));
    }
    let last = all.pop().unwrap_or_default();
    if all.is_empty() { (last, true) } else { (format!("{} and {last}", all.join(", ")), false) }
}

impl Finding {
    pub fn with(self, edit: Option<Edit>, note: Option<String>) -> Finding {
        Finding { edit, note, ..self }
    }

    /// Whether it has no edit, no condition and no other help: all that it says is to run the optimiser.
    pub fn only_says_to_optimize(&self) -> bool {
        self.help == OPTIMIZE && self.edit.is_none() && self.note.is_none()
    }

    pub fn withdraw_edit(&mut self, reason: &str) {
        if self.edit.take().is_some() {
            self.note = Some(reason.into());
        }
    }

    /// In characters, from 1.
    fn columns(&self) -> [usize; 2] {
        [self.mark.start, self.mark.end].map(|at| self.text[..at].chars().count() + 1)
    }

    pub fn diagnostic(&self) -> String {
        let snippet = Snippet::source(&self.text).line_start(self.line).path(&self.file);
        let help = match &self.edit {
            Some(Edit { line, remove, insert, line_end, .. }) => {
                let action = match remove {
                    0 => format!("before line {line}, insert"),
                    1 => format!("replace line {line} with"),
                    _ => format!("replace lines {line} to {} with", line + remove - 1),
                };
                format!("{}; {action}\n{}", self.help, insert.replace(line_end, "\n"))
            }
            None => self.help.clone(),
        };
        let group: Group<'_> = Level::WARNING
            .primary_title(&self.message)
            .element(snippet.annotation(AnnotationKind::Primary.span(self.mark.clone())))
            .element(Level::HELP.message(help))
            .elements(self.note.iter().map(|note| Level::NOTE.message(note)));
        Renderer::styled().render(&[group]) + "\n\n"
    }

    pub fn json(&self) -> Value {
        let suggestion = self.edit.as_ref().map_or_else(|| json!({"text": self.help}), |edit| json!(edit));
        json!({
            "file": self.file, "line": self.line, "column": self.columns()[0], "function": self.function, "kind": self.kind,
            "message": self.message, "help": self.help, "note": self.note, "suggestion": suggestion,
        })
    }

    fn result(&self) -> Value {
        let path = self.file.replace(std::path::MAIN_SEPARATOR, "/");
        let path = percent_encoding::utf8_percent_encode(&path, NOT_IN_PATH);
        let artifact =
            json!({"uri": format!("{}{path}", if self.file.starts_with('/') { "file://" } else { "" })});
        let [start, end] = self.columns();
        let region = json!({"startLine": self.line, "startColumn": start, "endColumn": end});
        let fixes = self.edit.iter().map(|edit| {
            let (end_line, end_column, text) = match edit.last_columns {
                Some(columns) => (edit.line + edit.remove - 1, columns + 1, edit.insert.clone()),
                None => (edit.line + edit.remove, 1, format!("{}{}", edit.insert, edit.line_end)),
            };
            let lines = json!({"startLine": edit.line, "startColumn": 1, "endLine": end_line, "endColumn": end_column});
            let replacement = json!({"deletedRegion": lines, "insertedContent": {"text": text}});
            json!({"description": {"text": self.help}, "artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]})
        });
        let level = if self.only_says_to_optimize() { "note" } else { "warning" };
        let note = self.note.as_ref().map(|note| format!("\nnote: {note}")).unwrap_or_default();
        json!({
            "ruleId": self.kind, "level": level, "message": {"text": format!("{}\nhelp: {}{note}", self.message, self.help)},
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}], "fixes": fixes.collect::<Vec<_>>(),
        })
    }
}

const NOT_IN_PATH: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A warning for each finding that has something of its own to say, and one line for the rest.
pub fn text(findings: &[Finding]) -> String {
    let (rest, warnings): (Vec<&Finding>, Vec<&Finding>) =
        findings.iter().partition(|it| it.only_says_to_optimize());
    let mut text: String = warnings.iter().map(|it| it.diagnostic()).collect();
    let mut loops = rest;
    loops.dedup_by_key(|it| (&it.file, &it.extent));
    if !loops.is_empty() {
        let (places, _) = listed(loops.iter().map(|it| format!("{}:{}", it.file, it.line)));
        let count = if loops.len() == 1 { "1 loop".into() } else { format!("{} loops", loops.len()) };
        text += &format!(
            "note: `scev cc` or `cargo scev` would speed up {count} with no change to the source: {places}\n"
        );
    }
    text
}

pub fn sarif(findings: &[Finding]) -> Value {
    let results: Vec<Value> = findings.iter().map(Finding::result).collect();
    let tool = json!({"driver": {"name": "scev", "version": env!("CARGO_PKG_VERSION")}});
    let mut run = json!({"tool": tool, "columnKind": "unicodeCodePoints", "results": results});
    if findings.iter().any(|it| it.has_lone_returns) {
        run["newlineSequences"] = json!(["\r\n", "\n", "\r"]);
    }
    json!({"version": "2.1.0", "runs": [run]})
}

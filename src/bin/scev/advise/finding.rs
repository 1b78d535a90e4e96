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

/// The distinct names as an English list, and whether that is just one.
pub fn listed(names: impl Iterator<Item = String>) -> (String, bool) {
    let mut all: Vec<String> = Vec::new();
    names.for_each(|name| all.extend((!all.contains(&name)).then_some(name)));
    if all.len() > MOST_LISTED {
        let more = all.split_off(MOST_LISTED - 1).len();
        all.push(format!("{more} more"));
    }
    let last = all.pop().unwrap_or_default();
    if all.is_empty() { (last, true) } else { (format!("{} and {last}", all.join(", ")), false) }
}

impl Finding {
    pub fn with(self, edit: Option<Edit>, note: Option<String>) -> Finding {
        Finding { edit, note, ..self }
    }

    /// In characters, from 1.
    fn columns(&self) -> [usize; 2] {
        [self.mark.start, self.mark.end].map(|at| self.text[..at].chars().count() + 1)
    }

    pub fn diagnostic(&self) -> String {
        let snippet = Snippet::source(&self.text).line_start(self.line).path(&self.file);
        let help = match &self.edit {
            Some(Edit { line, remove: 0, insert }) => {
                format!("{}; before line {line}, insert\n{insert}", self.help)
            }
            Some(Edit { line, remove: 1, insert }) => {
                format!("{}; replace line {line} with\n{insert}", self.help)
            }
            Some(Edit { line, remove, insert }) => {
                format!("{}; replace lines {line} to {} with\n{insert}", self.help, line + remove - 1)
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
            let lines = json!({"startLine": edit.line, "startColumn": 1, "endLine": edit.line + edit.remove, "endColumn": 1});
            let replacement = json!({"deletedRegion": lines, "insertedContent": {"text": format!("{}\n", edit.insert)}});
            json!({"description": {"text": self.help}, "artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]})
        });
        let note = self.note.as_ref().map(|note| format!("\nnote: {note}")).unwrap_or_default();
        json!({
            "ruleId": self.kind, "level": "warning", "message": {"text": format!("{}\nhelp: {}{note}", self.message, self.help)},
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}], "fixes": fixes.collect::<Vec<_>>(),
        })
    }
}

const NOT_IN_PATH: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn sarif(findings: &[Finding]) -> Value {
    let results: Vec<Value> = findings.iter().map(Finding::result).collect();
    let tool = json!({"driver": {"name": "scev", "version": env!("CARGO_PKG_VERSION")}});
    json!({"version": "2.1.0", "runs": [{"tool": tool, "columnKind": "unicodeCodePoints", "results": results}]})
}

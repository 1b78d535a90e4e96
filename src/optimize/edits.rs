//! Changes to a module's text, gathered for each function and then made at once.

use crate::llvm::Module;
use std::collections::BTreeSet;
use std::ops::Range;

/// Those for one function.
#[derive(Debug, Default)]
pub(super) struct Edits {
    /// None overlap. Insertions at one place keep their order.
    replacements: Vec<(Range<u32>, String)>,
    /// The lines that declare the intrinsics which it calls.
    pub declarations: BTreeSet<String>,
    nodes: Vec<String>,
    first_node: u64,
    /// The offset just past its closing brace.
    end: usize,
}

impl Edits {
    /// Its metadata is numbered from `first_node`.
    pub(super) fn new(first_node: u64, end: usize) -> Edits {
        Edits { first_node, end, ..Edits::default() }
    }

    pub(super) fn replace(&mut self, span: Range<u32>, text: String) {
        self.replacements.push((span, text));
    }

    pub(super) fn insert(&mut self, at: u32, text: String) {
        self.replace(at..at, text);
    }

    /// A new metadata node, which has itself and then these as operands.
    pub(super) fn distinct_node(&mut self, operands: &[&str]) -> String {
        let name = format!("!{}", self.first_node + self.nodes.len() as u64);
        self.nodes.push(format!("{name} = distinct !{{{}}}\n", [&[&*name], operands].concat().join(", ")));
        name
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }
}

/// The module's text with the edits of its functions, which come in order.
///
/// New declarations and metadata follow the last function that is changed. At the end of a file that was cut short, they
/// would become part of whatever is still open there.
pub(super) fn applied(module: &Module<'_>, all: Vec<Edits>) -> String {
    let source = module.text();
    let mut text = String::with_capacity(source.len());
    let mut declarations = BTreeSet::new();
    let mut nodes = Vec::new();
    let mut at = 0;
    let mut end = 0;
    for mut edits in all {
        edits.replacements.sort_by_key(|(span, _)| (span.start, span.end));
        for (span, replacement) in &edits.replacements {
            text.extend([&source[at..span.start as usize], replacement]);
            at = span.end as usize;
        }
        declarations.append(&mut edits.declarations);
        nodes.append(&mut edits.nodes);
        end = end.max(edits.end);
    }
    text += &source[at..end];
    declarations.retain(|line| !line.split(['@', '(']).nth(1).is_some_and(|name| module.declares(name)));
    if !declarations.is_empty() || !nodes.is_empty() {
        text.push('\n');
        text.extend(declarations.into_iter().chain(nodes));
    }
    text + &source[end..]
}

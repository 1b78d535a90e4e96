//! Changes to a module's text, gathered and then made at once.

use crate::llvm::Module;
use std::collections::BTreeSet;
use std::ops::Range;

pub(super) struct Edits<'m> {
    module: &'m Module<'m>,
    /// None overlap. Insertions at one place keep their order.
    replacements: Vec<(Range<u32>, String)>,
    declarations: BTreeSet<String>,
    nodes: Vec<String>,
}

impl<'m> Edits<'m> {
    pub(super) fn new(module: &'m Module<'m>) -> Edits<'m> {
        Edits { module, replacements: Vec::new(), declarations: BTreeSet::new(), nodes: Vec::new() }
    }

    pub(super) fn replace(&mut self, span: Range<u32>, text: String) {
        self.replacements.push((span, text));
    }

    pub(super) fn insert(&mut self, at: u32, text: String) {
        self.replace(at..at, text);
    }

    /// Adds the line that declares an intrinsic, unless the module has it.
    pub(super) fn declare(&mut self, line: String) {
        if !line.split(['@', '(']).nth(1).is_some_and(|name| self.module.declares(name)) {
            self.declarations.insert(line);
        }
    }

    /// A new metadata node, which has itself and then these as operands.
    pub(super) fn distinct_node(&mut self, operands: &[&str]) -> String {
        let name = format!("!{}", self.module.free_node() + self.nodes.len() as u64);
        self.nodes.push(format!("{name} = distinct !{{{}}}\n", [&[&*name], operands].concat().join(", ")));
        name
    }

    pub(super) fn applied(mut self, source: &str) -> String {
        self.replacements.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut text, mut at) = (String::with_capacity(source.len()), 0);
        for (span, replacement) in &self.replacements {
            text.extend([&source[at..span.start as usize], replacement]);
            at = span.end as usize;
        }
        text += &source[at..];
        if !self.declarations.is_empty() || !self.nodes.is_empty() {
            text.push('\n');
            text.extend(self.declarations.into_iter().chain(self.nodes));
        }
        text
    }
}

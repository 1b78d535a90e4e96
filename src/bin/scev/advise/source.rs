//! A source file with its syntax tree, from tree-sitter, and edits to it.

use scev::llvm::Frame;
use std::ops::Range;
use std::path::PathBuf;
use tree_sitter::{Node, Parser, Tree};

/// A longer expression is shortened in a message.
const LONGEST_QUOTE: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
}

pub struct Source {
    /// For messages.
    pub name: String,
    pub path: PathBuf,
    pub language: Language,
    pub text: String,
    tree: Tree,
    /// Where each line starts.
    lines: Vec<usize>,
}

/// Puts `insert` in place of the `remove` lines that start at `line`.
#[derive(Clone, serde::Serialize)]
pub struct Edit {
    pub line: usize,
    pub remove: usize,
    pub insert: String,
}

pub type Replacements = Vec<(Range<usize>, String)>;

/// A node and all those below it, in the order of the text.
pub fn below(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
            }
        }
        Some(cursor.node())
    })
}

/// A node and those around it, the innermost first.
pub fn around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent)
}

pub fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

pub fn contains(outer: Node<'_>, inner: Node<'_>) -> bool {
    outer.start_byte() <= inner.start_byte() && inner.end_byte() <= outer.end_byte()
}

pub fn is_loop(node: &Node<'_>) -> bool {
    matches!(
        node.kind(),
        "for_statement"
            | "for_range_loop"
            | "while_statement"
            | "do_statement"
            | "for_expression"
            | "while_expression"
            | "loop_expression"
    )
}

pub fn unwrapped(node: Node<'_>) -> Node<'_> {
    let inside = |it: &Node<'_>| it.kind() == "parenthesized_expression" && it.named_child_count() == 1;
    std::iter::successors(Some(node), |it| it.named_child(0)).find(|it| !inside(it)).unwrap_or(node)
}

impl Source {
    pub fn new(name: String, path: PathBuf, language: Language, text: String) -> Option<Source> {
        let grammar = match language {
            Language::C => tree_sitter_c::LANGUAGE,
            Language::Cpp => tree_sitter_cpp::LANGUAGE,
            Language::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        let lines = std::iter::once(0).chain(text.match_indices('\n').map(|it| it.0 + 1)).collect();
        Some(Source { tree: parser.parse(&text, None)?, name, path, language, text, lines })
    }

    pub fn of(&self, node: Node<'_>) -> &str {
        &self.text[node.byte_range()]
    }

    /// On one line, in backquotes.
    pub fn quoted(&self, node: Node<'_>) -> String {
        let text = self.of(node).split_whitespace().collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("`{}…`", &text[..end]),
            None => format!("`{text}`"),
        }
    }

    pub fn is_same(&self, left: Node<'_>, right: Node<'_>) -> bool {
        let tokens = |node| below(node).filter(|it| it.child_count() == 0).map(|it| self.of(it));
        left.kind() == right.kind() && tokens(left).eq(tokens(right))
    }

    /// The token at a frame's line and column.
    pub fn token(&self, frame: &Frame) -> Option<Node<'_>> {
        let row = (frame.location().line() as usize).checked_sub(1)?;
        let (start, line) = (*self.lines.get(row)?, self.line(row));
        let column = match (frame.column() as usize).checked_sub(1) {
            None => line.len() - line.trim_start().len(),
            Some(column) if self.language == Language::Rust => line.char_indices().nth(column)?.0,
            Some(column) => column,
        };
        self.tree
            .root_node()
            .descendant_for_byte_range(start + column, start + column + 1)
            .filter(|_| column < line.len())
    }

    /// By its row from 0, without its end.
    pub fn line(&self, row: usize) -> &str {
        self.text[self.lines[row]..].lines().next().unwrap_or_default()
    }

    pub fn function(node: Node<'_>) -> Option<Node<'_>> {
        around(node).find(|it| matches!(it.kind(), "function_definition" | "function_item"))
    }

    pub fn function_name(&self, node: Node<'_>) -> Option<&str> {
        let function = Source::function(node)?;
        let declared = || {
            field(
                below(field(function, "declarator")?).find(|it| it.kind() == "function_declarator")?,
                "declarator",
            )
        };
        Some(self.of(field(function, "name").or_else(declared)?))
    }

    /// A name for a new variable beside `node`, which its function does not use, and no edit has `taken`.
    ///
    /// A macro of C may use a variable that the function does not name. So where there may be one, the name is an unusual one.
    pub fn fresh(&self, node: Node<'_>, wanted: &str, taken: &mut Vec<String>) -> String {
        let scope = Source::function(node).unwrap_or(self.tree.root_node());
        let is_name = |it: &Node<'_>| {
            matches!(it.kind(), "identifier" | "type_identifier" | "shorthand_field_identifier")
        };
        let is_used = |name: &String| {
            taken.contains(name) || below(scope).filter(is_name).any(|it| self.of(it) == name)
        };
        let is_macro = |it: Node<'_>| {
            it.parent().is_some_and(|call| field(call, "function") == Some(it))
                || self.of(it).len() > 1 && !self.of(it).contains(char::is_lowercase)
                || self.text.contains(&format!("#define {}", self.of(it)))
        };
        let may_capture =
            !wanted.contains('_') && below(scope).filter(|it| it.kind() == "identifier").any(is_macro);
        let wanted = &if may_capture { format!("{wanted}_copy") } else { wanted.to_string() };
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let name =
            std::iter::once(wanted.to_string()).chain(numbered).find(|it| !is_used(it)).unwrap_or_default();
        taken.push(name.clone());
        name
    }

    /// A node's text, with some parts of it replaced. Of two that overlap, the first counts.
    pub fn rewritten(&self, node: Node<'_>, replacements: &Replacements) -> String {
        let mut sorted: Vec<_> = replacements.iter().filter(|it| it.0.end <= node.end_byte()).collect();
        sorted.sort_by_key(|it| (it.0.start, std::cmp::Reverse(it.0.end)));
        let (mut text, mut at) = (String::new(), node.start_byte());
        for (range, new) in sorted {
            if range.start >= at {
                text.extend([&self.text[at..range.start], new]);
                at = range.end;
            }
        }
        text + &self.text[at..node.end_byte()]
    }

    fn indent(&self, node: Node<'_>) -> &str {
        let line = self.line(node.start_position().row);
        &line[..line.len() - line.trim_start().len()]
    }

    /// Statements one after another, in the place of the loop `at`.
    pub fn sequence(&self, at: Node<'_>, statements: &[String]) -> String {
        statements.join(&format!("\n{}", self.indent(at)))
    }

    /// The same in braces.
    pub fn block(&self, at: Node<'_>, statements: &[String]) -> String {
        let (indent, inside) = (self.indent(at), self.sequence(at, statements));
        let step = if self.of(at).contains("\n\t") { "\t" } else { "    " };
        let has_long_string = below(at)
            .any(|it| it.kind().contains("string") && it.start_position().row < it.end_position().row);
        let inside = if has_long_string { inside } else { inside.replace('\n', &format!("\n{step}")) };
        format!("{{\n{indent}{step}{inside}\n{indent}}}")
    }

    /// The edit that puts statements in the place of a loop. There is none for text that was not fully understood.
    pub fn replace_loop(&self, of: Node<'_>, statements: &[String]) -> Option<Edit> {
        let statement = of.parent().filter(|it| it.kind() == "expression_statement").unwrap_or(of);
        let before = std::iter::successors(statement.prev_named_sibling(), Node::prev_named_sibling)
            .find(|it| !it.is_extra());
        let is_annotated =
            before.is_some_and(|it| matches!(it.kind(), "preproc_call" | "attribute_item") || it.has_error());
        let is_obscure =
            below(of).any(|it| it.kind().starts_with("preproc") || matches!(it.kind(), "labeled_statement"));
        if is_annotated || is_obscure || of.has_error() {
            return None;
        }
        // C++ lets no jump pass a declaration.
        let has_jump =
            || Source::function(of).is_some_and(|it| below(it).any(|it| it.kind() == "goto_statement"));
        // The edit for a neighbour may declare the same names.
        let (parent, is_rust) = (statement.parent()?, self.language == Language::Rust);
        let has_neighbour = || parent.named_children(&mut parent.walk()).filter(is_loop).count() > 1;
        let is_listed = matches!(parent.kind(), "block" | "compound_statement")
            && (is_rust || !has_jump() && !has_neighbour());
        self.replace(
            of.byte_range(),
            &if is_listed { self.sequence(of, statements) } else { self.block(of, statements) },
        )
    }

    pub fn replace(&self, range: Range<usize>, new: &str) -> Option<Edit> {
        let [first, last] =
            [range.start, range.end].map(|at| self.lines.partition_point(|&start| start <= at) - 1);
        let (start, end) = (self.lines[first], self.lines[last] + self.line(last).len());
        let text = [&self.text[start..range.start], new, self.text.get(range.end..end)?].concat();
        let (old, new): (Vec<&str>, Vec<&str>) =
            (self.text[start..end].lines().collect(), text.lines().collect());
        let kept = if new.ends_with(&old) { old.len() } else { 0 };
        let insert = new[..new.len() - kept].join("\n");
        let is_faithful = !insert.contains(char::REPLACEMENT_CHARACTER);
        is_faithful.then(|| Edit { line: first + 1, remove: old.len() - kept, insert })
    }
}

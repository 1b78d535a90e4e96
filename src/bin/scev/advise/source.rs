//! A source file with its syntax tree, from tree-sitter, and edits to it.

use scev::llvm::Frame;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;
use tree_sitter::{Node, Parser, Tree};

/// A longer expression is shortened in a message.
const LONGEST_QUOTE: usize = 60;
/// Stands for each byte that is not UTF-8, so that the compiler's columns stay right.
const UNREADABLE: char = '\u{1a}';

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
    /// Each line ends in a line feed, at the offset that it has in the file.
    pub text: String,
    /// The offsets of the line feeds that are carriage returns in the file.
    pub lone_returns: Vec<usize>,
    tree: Tree,
    /// Where each line starts.
    lines: Vec<usize>,
    redefined: OnceLock<BTreeSet<String>>,
    imports: OnceLock<bool>,
}

/// Puts `insert` in place of the `remove` lines that start at `line`.
#[derive(Clone, serde::Serialize)]
pub struct Edit {
    pub line: usize,
    pub remove: usize,
    /// It has the file's line end between its lines, and none after the last.
    pub insert: String,
    #[serde(skip)]
    pub line_end: &'static str,
    /// The length of the last line that is removed, if the file stops there without a line end.
    #[serde(skip)]
    pub last_columns: Option<usize>,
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
    pub fn new(name: String, path: PathBuf, language: Language, bytes: &[u8]) -> Option<Source> {
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| UNREADABLE));
        }
        // A carriage return alone ends a line for clang, but not for rustc.
        let is_lone = |&at: &usize| language != Language::Rust && bytes.get(at + 1) != Some(&b'\n');
        let lone_returns: Vec<usize> = text.match_indices('\r').map(|it| it.0).filter(is_lone).collect();
        for &at in &lone_returns {
            text.replace_range(at..=at, "\n");
        }
        let grammar = match language {
            Language::C => tree_sitter_c::LANGUAGE,
            Language::Cpp => tree_sitter_cpp::LANGUAGE,
            Language::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        let lines = std::iter::once(0).chain(text.match_indices('\n').map(|it| it.0 + 1)).collect();
        Some(Source {
            tree: parser.parse(&text, None)?,
            name,
            path,
            language,
            text,
            lone_returns,
            lines,
            redefined: OnceLock::new(),
            imports: OnceLock::new(),
        })
    }

    /// Whether a Rust file has a macro, a type, a renamed import or a method of a trait with this name.
    pub fn redefines(&self, name: &str) -> bool {
        let names = self.redefined.get_or_init(|| {
            let mut items: Vec<Node<'_>> = Vec::new();
            for node in below(self.tree.root_node()) {
                match (node.kind(), field(node, "body")) {
                    ("macro_definition" | "type_item" | "struct_item" | "use_as_clause", _) => {
                        items.push(node)
                    }
                    ("trait_item", Some(body)) => items.extend(body.named_children(&mut body.walk())),
                    _ => {}
                }
            }
            items
                .into_iter()
                .filter_map(|it| field(it, "name").or(field(it, "alias")))
                .map(|it| self.of(it).into())
                .collect()
        });
        names.contains(name)
    }

    /// Whether a Rust file uses anything from outside the standard library, or has a macro that may do so.
    pub fn may_import_traits(&self) -> bool {
        *self.imports.get_or_init(|| {
            below(self.tree.root_node()).any(|node| match node.kind() {
                "use_declaration" => {
                    let path = field(node, "argument").map_or("", |it| self.of(it));
                    !matches!(path.split("::").find(|it| !it.is_empty()), Some("std" | "core" | "alloc"))
                }
                "macro_invocation" => !self.is_standard_macro(node),
                _ => false,
            })
        })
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
            // rustc does not count a byte order mark.
            Some(column) if self.language == Language::Rust => {
                line.char_indices().nth(column + usize::from(line.starts_with('\u{feff}')))?.0
            }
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

    /// A name for a new variable, which is nowhere in the file, and which no edit has `taken`.
    pub fn fresh(&self, wanted: &str, taken: &mut Vec<String>) -> String {
        let is_part = |it: char| it.is_alphanumeric() || it == '_';
        let mut name = wanted.to_string();
        let mut number = 1;
        while taken.contains(&name) || self.text.split(|it| !is_part(it)).any(|word| word == name) {
            number += 1;
            name = format!("{wanted}{number}");
        }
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
        let mut before = std::iter::successors(statement.prev_named_sibling(), Node::prev_named_sibling);
        let is_annotated = before.find(|it| !it.is_extra()).is_some_and(|it| it.kind() == "attribute_item");
        if is_annotated || statement.parent()?.kind() == "attributed_statement" {
            return None;
        }
        // C++ lets no jump pass a declaration.
        let has_jump =
            || Source::function(of).is_some_and(|it| below(it).any(|it| it.kind() == "goto_statement"));
        // The edit for a neighbour may declare the same names.
        let (parent, is_rust) = (statement.parent()?, self.language == Language::Rust);
        let has_neighbour = || parent.named_children(&mut parent.walk()).filter(is_loop).count() > 1;
        let has_case = || below(parent).any(|it| it.kind() == "case_statement");
        let is_listed = matches!(parent.kind(), "block" | "compound_statement")
            && (is_rust || !has_jump() && !has_neighbour() && !has_case());
        self.replace(
            of.byte_range(),
            &if is_listed { self.sequence(of, statements) } else { self.block(of, statements) },
        )
    }

    fn replace(&self, range: Range<usize>, new: &str) -> Option<Edit> {
        let [first, last] =
            [range.start, range.end].map(|at| self.lines.partition_point(|&start| start <= at) - 1);
        let (start, end) = (self.lines[first], self.lines[last] + self.line(last).len());
        let text = [&self.text[start..range.start], new, self.text.get(range.end..end)?].concat();
        let (old, new): (Vec<&str>, Vec<&str>) =
            (self.text[start..end].lines().collect(), text.lines().collect());
        let kept = if new.ends_with(&old) { old.len() } else { 0 };
        let line_end = self.line_end(first);
        let insert = new[..new.len() - kept].join(line_end);
        // Editors differ on whether a byte order mark is part of the first line.
        if insert.contains([UNREADABLE, '\u{feff}']) || self.line(first).starts_with('\u{feff}') {
            return None;
        }
        let remove = old.len() - kept;
        let last_columns = (remove > 0 && end == self.text.len()).then(|| self.line(last).chars().count());
        Some(Edit { line: first + 1, remove, insert, line_end, last_columns })
    }

    /// That of a row, or of the one before if it is the last.
    fn line_end(&self, row: usize) -> &'static str {
        let next = *self.lines.get(row + 1).unwrap_or(&self.lines[row]);
        if self.text[..next].ends_with("\r\n") {
            "\r\n"
        } else if self.lone_returns.binary_search(&next.wrapping_sub(1)).is_ok() {
            "\r"
        } else {
            "\n"
        }
    }
}

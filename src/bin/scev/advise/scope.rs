//! What a name in a loop means. The text tells where it is declared, and the compiler's debug info its type.
//! A name has a meaning only where the two agree.

use super::source::{Language, Source, around, below, contains, field};
use super::study::SourceLoop;
use scev::llvm::{DebugInfo, Frame, SourceType, SourceVariable};
use tree_sitter::Node;

/// A loop, an expression or the scope of a variable with more nodes than this is not looked into.
pub const MOST_NODES: usize = 4000;

/// Where a name is declared.
#[derive(Clone, Copy)]
pub enum Declared<'t> {
    /// In its function, by this token.
    At(Node<'t>),
    Outside,
    /// Something on the way may declare it, in a manner that is not understood.
    Unknown,
}

/// The variables of the function that a loop is in.
pub struct Scope<'t> {
    pub source: &'t Source,
    pub debug: &'t DebugInfo<'t>,
    pub frame: Frame,
    locals: Vec<SourceVariable>,
}

/// The named children of a node, without comments.
pub fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra()).collect()
}

/// The one part of a node.
pub fn only(node: Node<'_>) -> Option<Node<'_>> {
    match parts(node)[..] {
        [part] => Some(part),
        _ => None,
    }
}

impl<'t> Scope<'t> {
    pub fn new(of: &SourceLoop<'t>) -> Option<Scope<'t>> {
        if of.node.descendant_count() > MOST_NODES || field(Source::function(of.node)?, "body")?.has_error() {
            return None;
        }
        let debug = of.study.debug;
        let frame = of.frame()?;
        Some(Scope { source: of.source, debug, locals: debug.locals(&frame), frame })
    }

    /// The type of the variable that is declared by a token, as the token at `usage` names it.
    ///
    /// There is none if the compiler saw another of that name between the two, which a macro may have declared.
    pub fn variable(&self, declared: Node<'_>, usage: Node<'_>) -> Option<SourceType> {
        let [first, last] = [declared, usage].map(|it| it.start_position().row as u32 + 1);
        let named: Vec<&SourceVariable> = self.named(self.source.of(declared)).collect();
        let ty = named.iter().find(|it| it.line == first)?.ty;
        named.iter().filter(|it| (first..=last).contains(&it.line)).all(|it| it.ty == ty).then_some(ty)
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &SourceVariable> {
        self.locals.iter().filter(move |it| it.name == name)
    }

    /// Whether a name is declared in `node`, or may be.
    pub fn is_declared_in(&self, node: Node<'_>, name: Node<'t>) -> bool {
        match self.declaration(name) {
            Declared::At(token) => contains(node, token),
            Declared::Outside => false,
            Declared::Unknown => true,
        }
    }

    pub fn declaration(&self, name: Node<'t>) -> Declared<'t> {
        let mut child = name;
        for parent in around(name).skip(1) {
            let found = match self.source.language {
                Language::Rust => self.in_rust(parent, child, name),
                _ => self.in_cpp(parent, child, name),
            };
            if let Some(found) = found {
                return found;
            }
            child = parent;
        }
        Declared::Outside
    }

    /// The first token in `node` that is spelled as `name` is.
    fn mention(&self, node: Node<'t>, name: Node<'t>) -> Option<Node<'t>> {
        let wanted = self.source.of(name);
        if !self.source.of(node).contains(wanted) {
            return None;
        }
        below(node).find(|&it| it.child_count() == 0 && self.source.of(it) == wanted)
    }

    /// What `parent` declares for its `child`, if anything.
    fn in_rust(&self, parent: Node<'t>, child: Node<'t>, name: Node<'t>) -> Option<Declared<'t>> {
        let bound_by = |pattern: Node<'t>| self.mention(pattern, name).map(Declared::At);
        let bound_by_lets = |test: Node<'t>| {
            let lets = if test.kind() == "let_chain" { parts(test) } else { vec![test] };
            let mut earlier = lets.into_iter().rev().filter(|it| it.end_byte() <= child.start_byte());
            earlier.find_map(|it| bound_by(field(it, "pattern").filter(|_| it.kind() == "let_condition")?))
        };
        let is_child = |label: &str| field(parent, label) == Some(child);
        match parent.kind() {
            "block" => self.in_rust_block(parent, child, name),
            "for_expression" if is_child("body") => bound_by(field(parent, "pattern")?),
            "closure_expression" => bound_by(field(parent, "parameters")?),
            "let_chain" => bound_by_lets(parent),
            "if_expression" | "while_expression" if is_child("consequence") || is_child("body") => {
                bound_by_lets(field(parent, "condition")?)
            }
            "match_pattern" if is_child("condition") => bound_by(parent.child(0)?),
            "match_arm" if is_child("value") => {
                let pattern = field(parent, "pattern")?;
                field(pattern, "condition").and_then(bound_by_lets).or_else(|| bound_by(pattern.child(0)?))
            }
            "function_item" => {
                let mut patterns = parts(field(parent, "parameters")?).into_iter();
                let found = patterns.find_map(|it| bound_by(field(it, "pattern").unwrap_or(it)));
                Some(found.unwrap_or(Declared::Outside))
            }
            _ => None,
        }
    }

    fn in_rust_block(&self, block: Node<'t>, child: Node<'t>, name: Node<'t>) -> Option<Declared<'t>> {
        let statements = parts(block);
        for &statement in statements.iter().rev().filter(|it| it.end_byte() <= child.start_byte()) {
            // Hygiene keeps a macro from declaring a variable that it is not given the name of.
            if self.source.may_declare(statement) && self.mention(statement, name).is_some() {
                return Some(Declared::Unknown);
            }
            if statement.kind() == "let_declaration"
                && let Some(token) = self.mention(field(statement, "pattern")?, name)
            {
                return Some(Declared::At(token));
            }
        }
        // An item is in scope in its whole block.
        for statement in statements {
            if let Some(token) = field(statement, "name").filter(|&it| self.source.is_same(it, name)) {
                return Some(Declared::At(token));
            }
            let may_import =
                self.mention(statement, name).is_some() || self.source.of(statement).contains('*');
            if statement.kind() == "use_declaration" && may_import {
                return Some(Declared::Unknown);
            }
        }
        None
    }

    fn in_cpp(&self, parent: Node<'t>, child: Node<'t>, name: Node<'t>) -> Option<Declared<'t>> {
        match parent.kind() {
            "lambda_expression" => Some(Declared::Unknown),
            "function_definition" => {
                let list = below(field(parent, "declarator")?).find(|it| it.kind() == "parameter_list");
                let found = list.and_then(|it| self.declared_by(it, name));
                Some(found.unwrap_or(Declared::Outside))
            }
            "for_range_loop" | "declaration" if field(parent, "right") != Some(child) => {
                self.declared_by(parent, name)
            }
            _ => {
                let mut earlier =
                    parts(parent).into_iter().rev().filter(|it| it.end_byte() <= child.start_byte());
                earlier.find_map(|it| self.declared_by(it, name))
            }
        }
    }

    /// What a part of C++ declares for the text after it.
    fn declared_by(&self, node: Node<'t>, name: Node<'t>) -> Option<Declared<'t>> {
        self.mention(node, name)?;
        match node.kind() {
            "declaration" | "parameter_declaration" | "optional_parameter_declaration" | "for_range_loop"
                if node.kind() != "for_range_loop" || contains(node, name) =>
            {
                for mut declarator in node.children_by_field_name("declarator", &mut node.walk()) {
                    while let Some(inner) = inner_declarator(declarator) {
                        declarator = inner;
                    }
                    if let Some(token) = self.mention(declarator, name) {
                        return Some(if token == declarator {
                            Declared::At(token)
                        } else {
                            Declared::Unknown
                        });
                    }
                }
                self.mention(field(node, "type")?, name).map(|_| Declared::Unknown)
            }
            "parameter_list"
            | "condition_clause"
            | "init_statement"
            | "case_statement"
            | "labeled_statement"
            | "attributed_statement" => {
                parts(node).into_iter().rev().find_map(|it| self.declared_by(it, name))
            }
            "using_declaration" | "enum_specifier" | "union_specifier" => Some(Declared::Unknown),
            _ => None,
        }
    }
}

fn inner_declarator(declarator: Node<'_>) -> Option<Node<'_>> {
    match declarator.kind() {
        "reference_declarator" => declarator.named_child(0),
        _ => field(declarator, "declarator"),
    }
}

//! The parts of a loop's text. Whether an edit is safe also depends on types, and is decided in `rust/` and `cpp/`.

use super::source::{Language, Source, around, below, field, unwrapped};
use tree_sitter::Node;

/// `for i in start..bound`, or `for (T i = start; i < bound; …)`.
pub struct Head<'t> {
    pub counter: Node<'t>,
    pub start: Node<'t>,
    pub bound: Node<'t>,
    pub is_inclusive: bool,
    /// The type that a C loop declares its counter with.
    pub ty: Option<Node<'t>>,
    /// Whether the counter takes each value of the range once.
    pub is_dense: bool,
}

/// The standard macros that declare nothing, and mean the same when they are written twice.
#[rustfmt::skip]
const STANDARD_MACROS: [&str; 16] = [
    "assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "debug_assert_ne", "panic", "unreachable", "print", "println",
    "eprint", "eprintln", "write", "writeln", "format", "matches",
];

/// The object of a member, or the array of an element.
pub fn base(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "field_expression" | "subscript_expression" | "pointer_expression" => {
            field(node, "argument").or(field(node, "value"))
        }
        "index_expression" => node.named_child(0),
        _ => None,
    }
}

/// What an assignment or an increment changes.
pub fn target(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "assignment_expression" | "compound_assignment_expr" => field(node, "left"),
        "update_expression" => field(node, "argument"),
        _ => None,
    }
    .map(unwrapped)
}

impl Source {
    pub fn operator(&self, node: Node<'_>) -> &str {
        field(node, "operator").map_or("", |it| self.of(it))
    }

    /// The object and the name of a method that is called.
    pub fn method<'t>(&self, call: Node<'t>) -> Option<(Node<'t>, &str)> {
        let member = field(call, "function").filter(|it| it.kind() == "field_expression")?;
        Some((base(member)?, self.of(field(member, "field")?)))
    }

    pub fn head<'t>(&self, of: Node<'t>) -> Option<Head<'t>> {
        if of.kind() == "for_expression" {
            let (counter, mut range) = (
                field(of, "pattern").filter(|it| it.kind() == "identifier")?,
                unwrapped(field(of, "value")?),
            );
            if let Some((inner, "rev")) = self.method(range) {
                range = unwrapped(inner);
            }
            let [start, dots, bound] =
                [0, 1, 2].map(|index| range.child(index).filter(|_| range.kind() == "range_expression"));
            return Some(Head {
                counter,
                start: start?,
                bound: bound?,
                is_inclusive: dots?.kind() == "..=",
                ty: None,
                is_dense: true,
            });
        }
        let (first, test) = (field(of, "initializer")?, field(of, "condition")?);
        let (counter, start, ty) = match field(first, "declarator") {
            Some(one) if first.named_child_count() == 2 => {
                (field(one, "declarator")?, field(one, "value")?, field(first, "type"))
            }
            _ => (target(first)?, field(first, "right")?, None),
        };
        let is_counter = |node: Option<Node<'_>>| {
            node.is_some_and(|it| it.kind() == "identifier" && self.is_same(it, counter))
        };
        let is_dense =
            field(of, "update").is_some_and(|it| is_counter(target(it)) && self.operator(it) == "++");
        (is_counter(field(test, "left")) && matches!(self.operator(test), "<" | "<=")).then_some(Head {
            counter,
            start,
            bound: field(test, "right")?,
            is_inclusive: self.operator(test) == "<=",
            ty,
            is_dense,
        })
    }

    pub fn is_standard_macro(&self, invocation: Node<'_>) -> bool {
        let name = field(invocation, "macro").map_or("", |it| self.of(it));
        STANDARD_MACROS.contains(&name) && !self.redefines(name)
    }

    /// Whether a statement of Rust is a macro that may expand to a `let` or an item.
    pub fn may_declare(&self, statement: Node<'_>) -> bool {
        let inner = statement.named_child(0).filter(|_| statement.kind() == "expression_statement");
        let invocation = inner.unwrap_or(statement);
        invocation.kind() == "macro_invocation" && !self.is_standard_macro(invocation)
    }

    /// What people would call a loop.
    pub fn counter_name(&self, of: Node<'_>) -> Option<&str> {
        let first = field(of, "pattern").or(field(of, "update")).or(field(of, "condition"))?;
        below(first).find(|it| it.kind() == "identifier").map(|it| self.of(it))
    }

    /// A variable, or a member of a member of one.
    pub fn is_path(&self, node: Node<'_>) -> bool {
        let root =
            std::iter::successors(Some(node), |&it| base(it)).find(|it| it.kind() != "field_expression");
        root.is_some_and(|it| matches!(it.kind(), "identifier" | "self" | "this"))
    }

    pub fn uses<'t>(&'t self, within: Node<'t>, of: Node<'t>) -> impl Iterator<Item = Node<'t>> {
        below(within).filter(move |&it| self.is_same(it, of))
    }

    /// Whether the text in `within` assigns to or declares a variable or a member that an expression names.
    pub fn changes(&self, within: Node<'_>, expression: Node<'_>) -> bool {
        let changed = |it| target(it).or(field(it, "pattern")).or(field(it, "declarator"));
        below(within).filter_map(changed).any(|it| self.uses(expression, it).next().is_some())
    }

    /// The type that a variable is declared with, if its function declares it just once.
    pub fn declared_type<'t>(&'t self, variable: Node<'t>) -> Option<&'t str> {
        let mut declarations = self.uses(Source::function(variable)?, variable).filter_map(|usage| {
            let name = usage
                .parent()
                .filter(|it| it.kind() == "init_declarator" && field(*it, "declarator") == Some(usage))
                .unwrap_or(usage);
            let declaration = name.parent()?;
            let is_declared = matches!(declaration.kind(), "declaration" | "parameter_declaration")
                || field(declaration, "pattern") == Some(name);
            is_declared.then(|| field(declaration, "type"))
        });
        let only = declarations.next()?.filter(|_| declarations.next().is_none())?;
        Some(self.of(only))
    }

    /// The expression that a compiler means by a token: clang points at an operator or a member, and rustc at the start.
    pub fn expression<'t>(&self, token: Node<'t>, is_call: bool) -> Node<'t> {
        let is_access = |it: &Node<'_>| {
            matches!(it.kind(), "index_expression" | "subscript_expression" | "call_expression")
        };
        let mut starting = around(token).take_while(|it| it.start_byte() == token.start_byte());
        match token.parent() {
            Some(member) if token.kind() == "field_identifier" => {
                member.parent().filter(|&it| field(it, "function") == Some(member)).unwrap_or(member)
            }
            _ if is_call || self.language == Language::Rust => starting
                .find(is_access)
                .or(token.parent().filter(|it| !token.is_named() || base(*it) == Some(token)))
                .unwrap_or(token),
            Some(parent) if !token.is_named() || field(parent, "function") == Some(token) => parent,
            _ => token,
        }
    }
}

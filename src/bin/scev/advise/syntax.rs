//! What the text of a loop shows. An edit is safe by these tests alone: the IR only says which edits are worth making.

use super::source::{Language, Source, around, below, field, is_loop, unwrapped};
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

/// Methods of the standard libraries that change nothing and always return.
const PURE_METHODS: [&str; 12] = [
    "len",
    "size",
    "length",
    "min",
    "max",
    "saturating_sub",
    "saturating_add",
    "wrapping_add",
    "wrapping_sub",
    "wrapping_mul",
    "abs",
    "sqrt",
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

pub fn jumps(node: &Node<'_>) -> bool {
    let words = ["break", "continue", "return", "goto", "throw", "try", "await", "yield", "macro", "co"];
    node.is_named() && node.kind().split_once('_').is_some_and(|it| words.contains(&it.0))
}

/// Whether evaluating `outer` to its end evaluates `node`.
pub fn is_unconditional(source: &Source, outer: Node<'_>, node: Node<'_>) -> bool {
    let mut steps = around(node).zip(around(node).skip(1)).take_while(|step| step.0 != outer);
    steps.all(|(child, parent)| match parent.kind() {
        "if_statement" | "if_expression" | "conditional_expression" => {
            field(parent, "condition") == Some(child)
        }
        "binary_expression" => {
            field(parent, "left") == Some(child)
                || !matches!(source.operator(parent), "&&" | "||" | "and" | "or")
        }
        kind => {
            !is_loop(&parent)
                && !["match", "switch", "closure", "lambda", "async", "sizeof", "function"]
                    .iter()
                    .any(|it| kind.starts_with(it))
        }
    })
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

    /// What people would call a loop.
    pub fn counter_name(&self, of: Node<'_>) -> Option<&str> {
        let first = field(of, "pattern").or(field(of, "update")).or(field(of, "condition"))?;
        below(first).find(|it| it.kind() == "identifier").map(|it| self.of(it))
    }

    /// Whether evaluating an expression once more changes nothing.
    pub fn is_pure(&self, node: Node<'_>) -> bool {
        below(node).all(|it| match it.kind() {
            "call_expression" => self.method(it).is_some_and(|it| PURE_METHODS.contains(&it.1)),
            _ => {
                target(it).is_none()
                    && !jumps(&it)
                    && !matches!(it.kind(), "block" | "compound_statement" | "new_expression")
            }
        })
    }

    /// Whether each iteration of a loop that does not panic runs its whole body. Only a loop's calls are not looked into.
    pub fn runs_through(&self, of: Node<'_>) -> bool {
        field(of, "body")
            .is_some_and(|body| !below(body).any(|it| jumps(&it) || is_loop(&it) && self.head(it).is_none()))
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

    /// Whether the text in `within` only reads the variables and members that an expression names.
    ///
    /// It may use their other members, and change their elements.
    pub fn is_invariant(&self, within: Node<'_>, node: Node<'_>) -> bool {
        let is_callee = |it: Node<'_>| it.parent().is_some_and(|call| field(call, "function") == Some(it));
        let mut read = below(node)
            .filter(|&it| (self.is_path(it) || it.kind() == "pointer_expression") && !is_callee(it));
        let reads_element =
            below(node).any(|it| matches!(it.kind(), "index_expression" | "subscript_expression"));
        let derefs = self.language == Language::Rust
            && below(node).any(|it| it.kind() == "unary_expression" && self.of(it).starts_with('*'));
        let is_rebound = below(within)
            .filter(|it| it.kind() == "shorthand_field_identifier")
            .any(|name| below(node).any(|it| self.of(it) == self.of(name)));
        !reads_element
            && !derefs
            && !is_rebound
            && self.is_pure(node)
            && read.all(|part| {
                let is_object = part != node && part.parent().is_some_and(|it| base(it) == Some(part));
                self.uses(within, part)
                    .all(|it| self.only_reads(it, is_object || part == node && self.is_indexed(within, part)))
            })
    }

    fn is_indexed(&self, within: Node<'_>, array: Node<'_>) -> bool {
        self.uses(within, array).any(|it| it.parent().is_some_and(|above| base(above) == Some(it)))
    }

    /// An object may be changed by whatever is handed it, and a number by an assignment or through its address.
    fn only_reads(&self, usage: Node<'_>, is_object: bool) -> bool {
        let Some((usage, parent)) =
            around(usage).zip(around(usage).skip(1)).find(|it| it.1.kind() != "parenthesized_expression")
        else {
            return false;
        };
        match parent.kind() {
            "field_expression" => {
                parent.parent().filter(|&it| field(it, "function") == Some(parent)).is_none_or(|call| {
                    self.method(call).is_some_and(|it| PURE_METHODS.contains(&it.1) || it.1 == "at")
                })
            }
            "index_expression" | "subscript_expression" => true,
            "pointer_expression" => self.operator(parent) == "*",
            _ if is_object => false,
            "assignment_expression" | "compound_assignment_expr" => field(parent, "right") == Some(usage),
            "init_declarator" | "let_declaration" => {
                field(parent, "value") == Some(usage) && !self.of(parent).contains('&')
            }
            "argument_list" => {
                self.language == Language::C
                    || parent.parent().and_then(|it| self.method(it)).is_some_and(|it| it.1 == "at")
            }
            kind => {
                let plain = [
                    "binary",
                    "unary",
                    "cast",
                    "type_cast",
                    "range",
                    "conditional",
                    "subscript_argument",
                    "arguments",
                    "if_",
                    "return",
                    "block",
                ];
                plain.iter().any(|it| kind.starts_with(it))
            }
        }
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

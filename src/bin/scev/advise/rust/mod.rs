//! Edits to a Rust loop over a range. Each is safe by the loop's text and types alone: a plan only says that it is worth making.
//!
//! A plan's guard is enough for the checks to pass, but may fail where they would not, so it is never asserted. What is
//! asserted is the source's own check in the last iteration. If the body is plain, as `types.rs` defines that, then each
//! iteration runs to its end or panics. So a run in which the assertion fails would have panicked.
//!
//! Any other loop is written twice, behind a test that changes nothing.

mod types;

use super::finding::Change;
use super::scope::{Declared, Scope, only, parts};
use super::source::{Edit, Language, Replacements, Source, around, below, contains, field, unwrapped};
use super::study::{Site, SourceLoop};
use super::syntax::{Head, base, target};
use tree_sitter::Node;
use types::Types;

const SOONER: &str = "a run that would have panicked in the loop now panics before it";

/// `array[offset + counter]`.
struct Element<'t> {
    node: Node<'t>,
    array: Node<'t>,
    /// The terms of the offset.
    offset: Vec<Node<'t>>,
    /// Whether the counter is written `i as usize`.
    is_cast: bool,
}

/// A `for` whose range has two plain numbers as its ends.
pub struct RustLoop<'t> {
    source: &'t Source,
    types: Types<'t>,
    node: Node<'t>,
    head: Head<'t>,
    body: Node<'t>,
}

impl<'t> RustLoop<'t> {
    pub fn new(of: &SourceLoop<'t>) -> Option<RustLoop<'t>> {
        if of.source.language != Language::Rust {
            return None;
        }
        let head = of.source.head(of.node)?;
        let types = Types::new(Scope::new(of)?);
        // The ends are evaluated again.
        let is_repeatable =
            |end: Node<'t>| types.is_number(end) && !below(end).any(|it| target(it).is_some());
        if !is_repeatable(head.start) || !is_repeatable(head.bound) {
            return None;
        }
        Some(RustLoop { source: of.source, types, node: of.node, head, body: field(of.node, "body")? })
    }

    /// The loop as a call of its range's `for_each`.
    pub fn with_for_each(&self) -> Option<Edit> {
        let source = self.source;
        self.types.of(self.body)?;
        // A closure cannot give a variable its first value, and a constant has no closures.
        let has_value = |name: Node<'t>| match self.types.scope.declaration(name) {
            Declared::At(token) => around(token)
                .find(|it| it.kind() == "let_declaration")
                .is_none_or(|it| field(it, "value").is_some()),
            _ => false,
        };
        let mut assigned = below(self.body).filter_map(target).filter(|it| it.kind() == "identifier");
        let function = Source::function(self.node)?;
        let is_const = parts(function)
            .iter()
            .any(|&it| it.kind() == "function_modifiers" && source.of(it).contains("const"))
            || around(self.node).any(|it| matches!(it.kind(), "const_block" | "const_item" | "static_item"));
        if is_const || !assigned.all(has_value) {
            return None;
        }
        let range = field(self.node, "value")?;
        let receiver = if range.kind() == "range_expression" {
            format!("({})", source.of(range))
        } else {
            source.of(range).into()
        };
        let call =
            format!("{receiver}.for_each(|{}| {});", source.of(self.head.counter), source.of(self.body));
        source.replace_loop(self.node, &[call])
    }

    /// The change that lets the compiler drop the checks at these sites.
    pub fn without_checks(&self, sites: &[Site<'t>]) -> Option<Change> {
        let mut elements: Vec<Element<'t>> = Vec::new();
        for site in sites {
            // LLVM itself moves a check out of the loop if its index is fixed.
            let index = site.node.named_child(1).filter(|_| site.node.kind() == "index_expression");
            if !index.is_some_and(|it| self.is_fixed(it)) {
                elements.push(self.element(site.node)?);
            }
        }
        let is_cast = elements.first()?.is_cast;
        if is_cast && !self.keeps_type(self.head.bound) {
            return None;
        }
        let bound = if is_cast {
            format!("({} as usize)", self.operand(self.head.bound))
        } else {
            self.source.of(self.head.bound).into()
        };
        let is_certain =
            self.types.of(self.body).is_some() && elements.iter().all(|it| self.is_unconditional(it.node));
        if is_certain { self.asserted(&elements, &bound) } else { self.written_twice(&elements, &bound) }
    }

    /// The test that the elements without an offset exist in the last iteration.
    fn test(&self, elements: &[Element<'t>], bound: &str) -> String {
        let needs_parentheses = !elements[0].is_cast && below(self.head.bound).any(|it| it.kind() == "as");
        let left = if needs_parentheses { self.operand(self.head.bound) } else { bound.into() };
        let within = if self.head.is_inclusive { "<" } else { "<=" };
        let mut tests: Vec<String> = Vec::new();
        for element in elements.iter().filter(|it| it.offset.is_empty()) {
            let test = format!("{left} {within} {}", self.types.length_of(element.array));
            if !tests.contains(&test) {
                tests.push(test);
            }
        }
        tests.join(" && ")
    }

    fn written_twice(&self, elements: &[Element<'t>], bound: &str) -> Option<Change> {
        if elements.iter().any(|it| !it.offset.is_empty()) || !below(self.node).all(|it| self.can_repeat(it))
        {
            return None;
        }
        let copy = self.source.block(self.node, &[self.source.of(self.node).into()]);
        let statement = format!("if {} {copy} else {copy}", self.test(elements, bound));
        Some(Change {
            help: "test the lengths once, and keep the loop as a fallback, since it may not come to each element",
            note: None,
            edit: self.source.replace_loop(self.node, &[statement])?,
        })
    }

    /// Whether two copies of a node are as one. Those of a `static` are not, nor the types of two closures.
    fn can_repeat(&self, node: Node<'_>) -> bool {
        let source = self.source;
        match node.kind() {
            "macro_invocation" => {
                // A `!` before a bracket calls another macro.
                let is_code = |it: Node<'_>| {
                    it.kind() == "{"
                        || it.kind() == "!"
                            && it.parent() != Some(node)
                            && it.prev_sibling().is_some_and(|name| name.kind() == "identifier")
                };
                source.is_standard_macro(node) && !below(node).any(is_code)
            }
            "closure_expression" => false,
            #[rustfmt::skip]
            "block" | "unsafe_block" | "let_declaration" | "let_condition" | "let_chain" | "else_clause" | "match_block" | "match_arm"
            | "arguments" | "type_arguments" | "token_tree" | "compound_assignment_expr" | "self" | "super" | "crate" | "label" | "lifetime"
            | "mutable_specifier" | "generic_function" | "string_content" | "escape_sequence" | "field_initializer_list" => true,
            kind => {
                let families = [
                    "_expression",
                    "_statement",
                    "_pattern",
                    "_literal",
                    "_type",
                    "identifier",
                    "_initializer",
                    "comment",
                ];
                !node.is_named() || families.iter().any(|it| kind.ends_with(it))
            }
        }
    }

    fn asserted(&self, elements: &[Element<'t>], bound: &str) -> Option<Change> {
        let source = self.source;
        let head = &self.head;
        let test = self.test(elements, bound);
        let mut statements: Vec<String> = Vec::new();
        if !test.is_empty() {
            statements.push(format!("assert!({test});"));
        }
        let mut replacements = Replacements::new();
        let mut taken = Vec::new();
        for element in elements.iter().filter(|it| !it.offset.is_empty()) {
            if replacements.iter().any(|it| it.0 == element.node.byte_range()) {
                continue;
            }
            if !self.cannot_wrap(element, !test.is_empty()) {
                return None;
            }
            let last =
                source.of(field(element.array, "field").unwrap_or(element.array)).trim_start_matches("r#");
            let wanted = format!("{last}_part");
            let name = source
                .fresh(wanted.trim_start_matches(|it: char| it.is_ascii_digit() || it == '_'), &mut taken);
            let offset = element.offset.iter().map(|&it| source.of(it)).collect::<Vec<_>>().join(" + ");
            let dots = if head.is_inclusive { "..=" } else { ".." };
            let borrow = self.borrow(element)?;
            statements.push(format!(
                "let {name} = {borrow}{}[{offset}..][{dots}{bound}];",
                source.of(element.array)
            ));
            let cast = if element.is_cast { " as usize" } else { "" };
            for usage in source.uses(self.body, element.node) {
                // The same text may name other variables in an inner block.
                self.element(usage)?;
                replacements.push((usage.byte_range(), format!("{name}[{}{cast}]", source.of(head.counter))));
            }
        }
        statements.push(source.rewritten(self.node, &replacements));
        if source.of(head.start) != "0" || elements[0].is_cast || !replacements.is_empty() {
            if !self.keeps_type(head.start) || !self.keeps_type(head.bound) {
                return None;
            }
            let entry = if head.is_inclusive { "<=" } else { "<" };
            let inside = source.block(self.node, &statements);
            statements =
                vec![format!("if {} {entry} {} {inside}", self.operand(head.start), source.of(head.bound))];
        }
        let help = if replacements.is_empty() {
            "assert the lengths once, before the loop"
        } else {
            "take slices of the loop's length first"
        };
        Some(Change { help, note: Some(SOONER), edit: source.replace_loop(self.node, &statements)? })
    }

    /// Without overflow checks, a sum may wrap on purpose. It cannot do so unchecked if its first value is exact,
    /// since it then steps by one, and no slice has the greatest index. Nor can a small offset and a counter below a length.
    fn cannot_wrap(&self, element: &Element<'t>, is_below_length: bool) -> bool {
        let is_small = |it: Node<'_>| self.source.of(it).parse::<u16>().is_ok();
        let is_bounded = is_below_length && !element.is_cast || is_small(self.head.start);
        self.source.of(self.head.start) == "0" || element.offset.iter().all(|&it| is_small(it)) && is_bounded
    }

    /// Whether an end of the range has the same value away from it. `1 << k` by itself would be an `i32`.
    fn keeps_type(&self, end: Node<'_>) -> bool {
        self.source.of(end).replace('_', "").parse::<i32>().is_ok() || self.has_own_type(end)
    }

    fn has_own_type(&self, node: Node<'_>) -> bool {
        let has = |label: &str| field(node, label).is_some_and(|it| self.has_own_type(it));
        match node.kind() {
            "identifier"
            | "scoped_identifier"
            | "field_expression"
            | "index_expression"
            | "call_expression"
            | "type_cast_expression" => true,
            "integer_literal" => self.source.of(node).contains(['i', 'u']),
            "parenthesized_expression" | "unary_expression" => {
                only(node).is_some_and(|it| self.has_own_type(it))
            }
            "binary_expression" => {
                has("left") || has("right") && !matches!(self.source.operator(node), "<<" | ">>")
            }
            _ => false,
        }
    }

    /// As an operand of `<=` or of `as`.
    fn operand(&self, node: Node<'_>) -> String {
        let text = self.source.of(node);
        if matches!(node.kind(), "binary_expression" | "type_cast_expression" | "unary_expression") {
            format!("({text})")
        } else {
            text.into()
        }
    }

    /// A sequence's element at the counter plus something fixed.
    fn element(&self, node: Node<'t>) -> Option<Element<'t>> {
        let source = self.source;
        let array = base(node).filter(|_| node.kind() == "index_expression")?;
        if !source.is_path(array) || !self.types.is_sequence(array) || !self.is_unchanged(array) {
            return None;
        }
        let mut offset = Vec::new();
        let mut rest = unwrapped(node.named_child(1)?);
        while rest.kind() == "binary_expression" && source.operator(rest) == "+" {
            offset.insert(0, field(rest, "right")?);
            rest = field(rest, "left")?;
        }
        offset.insert(0, rest);
        let is_cast_counter = |it: Node<'t>| {
            let it = unwrapped(it);
            it.kind() == "type_cast_expression"
                && field(it, "type").is_some_and(|ty| source.of(ty) == "usize")
                && field(it, "value")
                    .is_some_and(|value| self.is_counter(value) && self.types.fits_usize(value))
        };
        let counter =
            offset.remove(offset.iter().position(|&it| self.is_counter(it) || is_cast_counter(it))?);
        let is_cast = !self.is_counter(counter);
        offset.iter().all(|&it| self.is_fixed(it)).then_some(Element { node, array, offset, is_cast })
    }

    fn is_counter(&self, node: Node<'t>) -> bool {
        node.kind() == "identifier"
            && matches!(self.types.scope.declaration(node), Declared::At(token) if token == self.head.counter)
            && self.types.is_number(node)
    }

    /// Whether a number can be computed before a plain loop, and has that value in it.
    fn is_fixed(&self, node: Node<'t>) -> bool {
        let is_arithmetic = |it: Node<'_>| match it.kind() {
            "unary_expression" => !self.source.of(it).starts_with('*'),
            "binary_expression"
            | "parenthesized_expression"
            | "type_cast_expression"
            | "field_expression"
            | "call_expression"
            | "arguments" => true,
            _ => it.child_count() == 0,
        };
        self.types.is_number(node) && below(node).all(is_arithmetic) && self.is_unchanged(node)
    }

    /// Whether the variables and fields in an expression are from before the loop, and it assigns to none of them.
    /// A plain loop has no other way to change one.
    fn is_unchanged(&self, node: Node<'t>) -> bool {
        let assigned: Vec<Vec<&str>> =
            below(self.body).filter_map(target).filter_map(|it| self.path(it)).collect();
        below(node).all(|part| {
            let is_name = matches!(part.kind(), "identifier" | "self");
            !(is_name && self.types.scope.is_declared_in(self.node, part))
                && self.path(part).is_none_or(|it| !assigned.contains(&it))
        })
    }

    /// The variable and the fields that lead to a place, however it is spelled.
    fn path(&self, mut place: Node<'t>) -> Option<Vec<&'t str>> {
        let mut names = Vec::new();
        loop {
            match place.kind() {
                "identifier" | "self" => break,
                "field_expression" => names.push(self.source.of(field(place, "field")?)),
                "parenthesized_expression" | "unary_expression" => {}
                _ => return None,
            }
            place = *parts(place).first()?;
        }
        names.push(self.source.of(place));
        Some(names)
    }

    /// Whether each iteration that runs to its end evaluates `node`.
    fn is_unconditional(&self, node: Node<'_>) -> bool {
        let mut steps = around(node).zip(around(node).skip(1)).take_while(|step| step.0 != self.body);
        let is_evaluated = |(child, parent): (Node<'_>, Node<'_>)| match parent.kind() {
            "if_expression" => field(parent, "condition") == Some(child),
            "match_expression" => field(parent, "value") == Some(child),
            "let_chain" => parent.named_child(0) == Some(child),
            "binary_expression" => {
                field(parent, "left") == Some(child) || !matches!(self.source.operator(parent), "&&" | "||")
            }
            #[rustfmt::skip]
            "block" | "expression_statement" | "let_declaration" | "let_condition" | "assignment_expression" | "compound_assignment_expr"
            | "parenthesized_expression" | "unary_expression" | "type_cast_expression" | "reference_expression" | "field_expression"
            | "index_expression" | "call_expression" | "arguments" | "tuple_expression" => true,
            _ => false,
        };
        contains(self.body, node) && steps.all(is_evaluated)
    }

    /// How to borrow a part of an array for the whole loop, if the loop's other uses of it allow that.
    fn borrow(&self, element: &Element<'t>) -> Option<&'static str> {
        let source = self.source;
        let path = self.path(element.array)?;
        let is_array =
            |it: &Node<'t>| it.kind() == element.array.kind() && self.path(*it).is_some_and(|it| it == path);
        let uses: Vec<Node<'t>> = below(self.node).filter(is_array).filter_map(|it| it.parent()).collect();
        let is_written = |it: &Node<'_>| it.parent().is_some_and(|above| target(above) == Some(*it));
        let is_read = |it: &Node<'t>| {
            let Some(above) = it.parent() else { return false };
            match above.kind() {
                _ if is_written(it) => false,
                "call_expression" => true,
                _ if it.kind() != "index_expression" => false,
                "field_expression" => self.types.is_number(*it),
                "let_declaration" => field(above, "pattern").is_some_and(|it| it.kind() == "identifier"),
                "binary_expression"
                | "arguments"
                | "type_cast_expression"
                | "assignment_expression"
                | "compound_assignment_expr"
                | "block" => true,
                _ => false,
            }
        };
        if source.declared_type(element.array).is_some_and(|it| it.starts_with("&["))
            || uses.iter().all(is_read)
        {
            return Some("&");
        }
        let is_alone = uses.iter().all(|&it| source.is_same(it, element.node) && contains(self.body, it));
        (is_alone && uses.iter().any(is_written)).then_some("&mut ")
    }
}

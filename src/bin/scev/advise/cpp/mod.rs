//! Edits to a C++ loop over standard containers. Each is safe by the loop's text and types: a plan says that it is worth making.
//!
//! An edit reads a size or a buffer once, before the loop, and leaves out the plan's tests of addresses. So it must be
//! certain without them that the loop changes nothing that was read. A plain loop, as `types.rs` defines that, calls
//! nothing and stores only numbers. Then:
//!
//! - A variable whose address is never taken changes only by name.
//! - Any other number may be changed by any store but one to such a variable.
//! - What holds a container's size and buffer is no container's element, no variable that is a number, and no `short`,
//!   `int` or `double`. But a byte behind a pointer may be part of anything, and a 64-bit word may be a size.

mod macros;
mod types;

pub use macros::Macros;

use super::finding::Change;
use super::scope::{Declared, Scope, only};
use super::source::{Edit, Language, Replacements, Source, around, below, field, unwrapped};
use super::study::{Site, SourceLoop};
use super::syntax::{Head, base, target};
use macros::Macro;
use scev::plan::Plan;
use std::collections::BTreeMap;
use tree_sitter::Node;
use types::{Integer, Type, Types};

/// The words that the edits add.
const ADDED: [&str; 7] = ["std", "size_t", "size", "begin", "auto", "if", "else"];

/// A plain loop that changes the size and the buffer of no container.
pub struct CppLoop<'t> {
    source: &'t Source,
    types: Types<'t>,
    node: Node<'t>,
    /// Whether it stores to anything but private variables.
    writes_memory: bool,
}

impl<'t> CppLoop<'t> {
    pub fn new(of: &SourceLoop<'t>, plan: &Plan) -> Option<CppLoop<'t>> {
        let source = of.source;
        if source.language != Language::Cpp {
            return None;
        }
        let types = Types { scope: Scope::new(of)?, macros: of.macros()? };
        if !has_one_meaning(of, &types) || !types.is_plain(of.node) {
            return None;
        }
        let mut writes_memory = false;
        for place in below(of.node).filter_map(target).filter(|&it| !types.is_private(it)) {
            writes_memory = true;
            let array = source.method(place).map(|it| it.0).or(base(place));
            let is_variable = place.kind() == "identifier" && !types.is_reference(place);
            if is_variable || array.is_some_and(|it| types.is_container(it)) {
                continue;
            }
            // Without strict aliasing even these may be anything, and the plan then tests their addresses.
            let is_other =
                matches!(types.of(place)?, Type::Float | Type::Integer(Integer { bits: 16 | 32, .. }));
            if !is_other || plan.loads().any(|it| !it.apart().is_empty()) {
                return None;
            }
        }
        Some(CppLoop { source, types, node: of.node, writes_memory })
    }

    /// The loop with its containers' sizes and buffers in locals, if those are what it reads again at the `sites`.
    pub fn with_copies(&self, sites: &[Site<'t>]) -> Option<Edit> {
        let mut arrays: Vec<Node<'t>> = Vec::new();
        for site in sites {
            let array = match self.source.method(site.node) {
                Some((array, "size" | "length")) => Some(array),
                _ => base(site.node).filter(|_| site.node.kind() == "subscript_expression"),
            };
            match array {
                Some(array) => arrays.push(array),
                // LLVM can test the address of a plain number itself.
                None if site.inlined.is_empty() && !self.is_in_test(site.node) => {}
                None => return None,
            }
        }
        self.source.replace_loop(self.node, &self.copied(&arrays, &[])?)
    }

    /// Locals for the sizes and buffers of some containers, and then the loop that uses them. The `unchecked` calls of
    /// `at` are known to be in range.
    fn copied(&self, arrays: &[Node<'t>], unchecked: &[Node<'t>]) -> Option<Vec<String>> {
        let source = self.source;
        let mut statements: Vec<String> = Vec::new();
        let mut locals: BTreeMap<String, String> = BTreeMap::new();
        let mut replacements = Replacements::new();
        let mut taken = Vec::new();
        for usage in below(self.node).filter(|&it| arrays.iter().any(|&array| source.is_same(it, array))) {
            if !self.is_fixed_container(usage) {
                return None;
            }
            let parent = usage.parent()?;
            let call = parent.parent().filter(|&it| source.method(it).is_some_and(|it| it.0 == usage));
            let (replaced, method, index) = match call {
                Some(call) if unchecked.contains(&call) => {
                    (call, "begin", format!("[{}]", source.of(only(field(call, "arguments")?)?)))
                }
                Some(call) => {
                    (call, source.method(call).map(|it| it.1).filter(|&it| it != "at")?, String::new())
                }
                None if parent.kind() == "subscript_expression" => (usage, "begin", String::new()),
                None => return None,
            };
            let value = format!("{}.{method}()", source.of(usage));
            let local = locals.entry(value).or_insert_with_key(|value| {
                let name = source.of(field(usage, "field").unwrap_or(usage)).trim_end_matches('_');
                let local = source.fresh(&format!("{name}_{method}"), &mut taken);
                statements.push(format!("auto {local} = {value};"));
                local
            });
            replacements.push((replaced.byte_range(), format!("{local}{index}")));
        }
        if statements.is_empty() || taken.iter().any(|it| self.types.macros.get(it).is_some()) {
            return None;
        }
        statements.push(source.rewritten(self.node, &replacements));
        Some(statements)
    }

    /// The loop with `[]` for some calls of `at`. Where it stores bytes, LLVM would still read each buffer again.
    fn unchecked(&self, calls: &[Node<'t>]) -> Option<Vec<String>> {
        let source = self.source;
        let is_byte =
            |it: Node<'t>| matches!(self.types.of(it), Some(Type::Integer(Integer { bits: 8, .. })));
        if below(self.node).filter_map(target).any(|it| it.kind() != "identifier" && is_byte(it)) {
            let arrays: Vec<Node<'t>> = below(self.node).filter(|&it| self.is_fixed_container(it)).collect();
            if let Some(statements) = self.copied(&arrays, calls) {
                return Some(statements);
            }
        }
        let mut replacements = Replacements::new();
        for &call in calls {
            let array = source.method(call)?.0;
            let index = only(field(call, "arguments")?)?;
            replacements.push((call.byte_range(), format!("{}[{}]", source.of(array), source.of(index))));
        }
        Some(vec![source.rewritten(self.node, &replacements)])
    }

    /// `v.at(i)` is `v[i]` where the counter's whole range is inside `v`.
    pub fn without_at(&self, sites: &[Site<'t>]) -> Option<Change> {
        let source = self.source;
        let head = source.head(self.node).filter(|it| it.is_dense && it.ty.is_some())?;
        let body = field(self.node, "body")?;
        let is_assigned = below(body).filter_map(target).any(|it| source.is_same(it, head.counter));
        if is_assigned || !self.types.is_private(head.counter) || !self.is_fixed(head.bound) {
            return None;
        }
        let bound = self.bound_as_size(&head)?;
        let within = if head.is_inclusive { "<" } else { "<=" };
        let mut tests: Vec<String> = Vec::new();
        let mut calls = Vec::new();
        for site in sites {
            for call in source.uses(body, site.node) {
                let (array, "at") = source.method(call)? else { return None };
                let index = only(field(call, "arguments")?)?;
                let is_counter = index.kind() == "identifier"
                    && matches!(self.types.scope.declaration(index), Declared::At(it) if it == head.counter);
                if !is_counter || !self.is_fixed_container(array) {
                    return None;
                }
                let test = format!("{bound} {within} {}.size()", source.of(array));
                if !tests.contains(&test) {
                    tests.push(test);
                }
                calls.push(call);
            }
        }
        if tests.is_empty() {
            return None;
        }
        let fast = source.block(self.node, &self.unchecked(&calls)?);
        let slow = source.block(self.node, &[source.of(self.node).into()]);
        Some(Change {
            help: "test the sizes once, and keep the loop as a fallback for the runs that throw",
            note: None,
            edit: source
                .replace_loop(self.node, &[format!("if ({}) {fast} else {slow}", tests.join(" && "))])?,
        })
    }

    /// The bound as an unsigned number, if the counter is never negative in the body. One that was negative exceeds any size.
    fn bound_as_size(&self, head: &Head<'t>) -> Option<String> {
        let (Type::Integer(counter), Type::Integer(bound)) =
            (self.types.of(head.counter)?, self.types.of(head.bound)?)
        else {
            return None;
        };
        if counter.bits.max(bound.bits) > 64 {
            return None;
        }
        // A signed counter must stop before it can wrap, or else be compared as a size.
        let stops = counter.bits > bound.bits || counter == bound && !head.is_inclusive;
        let starts_well = self.source.of(head.start).parse::<i8>().is_ok_and(|it| it >= 0);
        let is_compared_as_size = bound == Integer { is_signed: false, bits: 64 };
        if counter.is_signed && !(starts_well && (stops || is_compared_as_size)) {
            return None;
        }
        let text = self.source.of(head.bound);
        Some(match bound {
            Integer { is_signed: false, .. } => text.into(),
            Integer { bits: ..=32, .. } => format!("std::size_t({text})"),
            _ => format!("static_cast<unsigned long long>({text})"),
        })
    }

    /// Whether a number in the loop's test can be computed before the loop, and keeps that value.
    fn is_fixed(&self, node: Node<'t>) -> bool {
        let source = self.source;
        let is_fixed = |label: &str| field(node, label).is_some_and(|it| self.is_fixed(it));
        match node.kind() {
            "number_literal" => true,
            "identifier" if self.types.macros.get(source.of(node)).is_some() => true,
            "identifier" if self.types.is_private(node) => self.is_unchanged(node),
            "identifier" | "field_expression" => !self.writes_memory && self.is_fixed_place(node),
            "pointer_expression" => {
                !self.writes_memory
                    && base(node).is_some_and(|it| it.kind() == "identifier" && self.is_unchanged(it))
            }
            "parenthesized_expression" => only(node).is_some_and(|it| self.is_fixed(it)),
            "binary_expression" => is_fixed("left") && is_fixed("right"),
            "cast_expression" => is_fixed("value"),
            "call_expression" => match source.method(node) {
                Some((array, method)) => method != "at" && self.is_fixed_container(array),
                None => field(node, "arguments").and_then(only).is_some_and(|it| self.is_fixed(it)),
            },
            _ => false,
        }
    }

    /// Whether a name is from before the loop, which does not assign to it.
    fn is_unchanged(&self, name: Node<'t>) -> bool {
        !self.types.scope.is_declared_in(self.node, name)
            && !below(self.node).filter_map(target).any(|it| self.source.is_same(it, name))
    }

    fn is_fixed_container(&self, node: Node<'t>) -> bool {
        self.types.is_container(node) && self.is_fixed_place(node)
    }

    /// Whether a variable or a member is the same object throughout the loop, and can be read before it.
    fn is_fixed_place(&self, node: Node<'t>) -> bool {
        // A member that is a reference may dangle while nothing uses it.
        let is_member = !matches!(self.types.scope.declaration(node), Declared::At(_));
        if is_member && self.types.is_reference(node) && !self.is_read_by_test(node) {
            return false;
        }
        match (node.kind(), base(node).map(unwrapped)) {
            ("identifier", _) => self.is_unchanged(node),
            ("field_expression", Some(owner)) if self.source.operator(node) == "." => {
                self.is_fixed_place(owner)
            }
            ("field_expression", Some(pointer)) => {
                pointer.kind() == "this"
                    || self.types.is_private(pointer)
                        && self.is_unchanged(pointer)
                        && self.is_read_by_test(pointer)
            }
            _ => false,
        }
    }

    fn is_in_test(&self, node: Node<'t>) -> bool {
        field(self.node, "condition").is_some_and(|test| around(node).any(|it| it == test))
    }

    /// Whether the loop's first test is certain to read through a pointer or a reference.
    fn is_read_by_test(&self, pointer: Node<'t>) -> bool {
        let Some(head) = self.source.head(self.node) else { return false };
        let is_certain = |it: Node<'_>| {
            it.kind() != "conditional_expression"
                && !matches!(self.source.operator(it), "&&" | "||" | "and" | "or")
        };
        // An `at` may throw first.
        let may_throw = |it: Node<'_>| self.source.method(it).is_some_and(|it| it.1 == "at");
        below(head.bound).all(is_certain)
            && !below(head.start).chain(below(head.bound)).any(may_throw)
            && self.source.uses(head.bound, pointer).next().is_some()
    }
}

/// Whether the text of a loop's function is what the compiler saw, with these types and no others.
fn has_one_meaning(of: &SourceLoop<'_>, types: &Types<'_>) -> bool {
    let source = of.source;
    let Some(function) = Source::function(of.node) else { return false };
    let Some(body) = field(function, "body") else { return false };
    let is_template = types.scope.debug.is_generic(&types.scope.frame)
        || around(of.node).any(|it| matches!(it.kind(), "template_declaration" | "lambda_expression"));
    let is_seen = |it: Node<'_>| match types.macros.get(source.of(it)) {
        _ if it.kind().starts_with("preproc") || source.of(it) == "_Pragma" => false,
        // The arguments of `assert` are read as those of a call, and it names nothing else.
        Some(Macro::Other) => source.of(it) == "assert",
        _ => true,
    };
    // A backslash may join two lines of the loop.
    let is_joined = source.of(of.node).lines().any(|it| it.trim_end().ends_with('\\'));
    !is_template
        && !is_joined
        && !source.text.contains("#line")
        && below(body).all(is_seen)
        && ADDED.iter().all(|it| types.macros.get(it).is_none())
}

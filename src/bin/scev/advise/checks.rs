//! Advice on checks that one test before the loop would remove.
//!
//! A plan's guard is enough for the checks to pass, but may fail where they would not, so it is never asserted. What is
//! asserted is the source's own check in the last iteration. If each iteration runs its whole body, a run in which that
//! fails would have panicked.

use super::finding::{Finding, Kind, OPTIMIZE, listed};
use super::source::{Edit, Language, Replacements, around, below, field, unwrapped};
use super::study::{Site, SourceLoop};
use super::syntax::{Head, base, is_unconditional, target};
use scev::plan::Plan;
use tree_sitter::Node;

/// `array[offset + counter]`.
struct Element<'t> {
    node: Node<'t>,
    array: Node<'t>,
    offset: Option<String>,
}

struct Change {
    help: &'static str,
    note: Option<&'static str>,
    statements: Vec<String>,
}

const SOONER: &str = "a run that would have panicked in the loop now panics before it";

impl<'t> SourceLoop<'t> {
    pub fn checks(&self, plan: &Plan, sites: &[Site<'t>]) -> Option<Finding> {
        let source = self.source;
        let shown = |site: &Site<'t>| {
            let test = around(site.node)
                .take_while(|&it| it != self.node)
                .find(|it| it.kind().starts_with("if_"))
                .and_then(|it| field(it, "condition"));
            let is_access =
                matches!(site.node.kind(), "index_expression" | "subscript_expression" | "call_expression");
            let assertion = around(site.node)
                .take_while(|&it| it != self.node)
                .find(|it| it.kind() == "macro_invocation");
            assertion.or(test.filter(|_| !is_access)).map_or(site.node, unwrapped)
        };
        let (names, is_one) = listed(sites.iter().map(|it| source.quoted(shown(it))));
        let never = if plan.assumptions().next().is_none() { ", and can never fail" } else { "" };
        let message =
            format!("{names} {} checked in each iteration{never}", if is_one { "is" } else { "are" });
        let change =
            source.head(self.node).filter(|_| never.is_empty()).and_then(|head| match source.language {
                Language::Rust => self.in_rust(&head, sites),
                _ => self.without_at(&head, sites),
            });
        let edit: Option<Edit> =
            change.as_ref().and_then(|it| source.replace_loop(self.node, &it.statements));
        let (help, note) = match change {
            Some(change) => (change.help.into(), change.note.map(String::from)),
            None => (OPTIMIZE.into(), self.guard(plan).map(|guard| format!("no check fails if `{guard}`"))),
        };
        Some(self.finding(Kind::BoundsCheck, shown(sites.first()?), message, help).with(edit, note))
    }

    /// The guard, if it is plain arithmetic on names of the source.
    fn guard(&self, plan: &Plan) -> Option<String> {
        let names = |it: &scev::Assumption| {
            it.condition().readable().renaming(|it| self.study.debug.name(it.name())).to_string()
        };
        let guard = plan.assumptions().map(names).collect::<Vec<_>>().join(" && ");
        (!guard.is_empty() && !guard.replace("len()", "").contains(['%', '@', '(', '{', '^', '|', '/']))
            .then_some(guard)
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

    /// A slice's element at the counter plus something fixed, and whether the counter is cast.
    fn element(&self, head: &Head<'t>, site: &Site<'t>) -> Option<(Element<'t>, bool)> {
        let (source, node, body) = (self.source, site.node, field(self.node, "body")?);
        let is_slice = site.inlined.iter().all(|it| it.is_in_library())
            && site.inlined.first().is_none_or(|it| it.path().ends_with("slice/index.rs"));
        let array = base(node).filter(|&it| {
            node.kind() == "index_expression"
                && is_slice
                && source.is_path(it)
                && source.is_invariant(body, it)
        })?;
        let (mut terms, mut rest) = (Vec::new(), unwrapped(node.named_child(1)?));
        while source.operator(rest) == "+" {
            terms.insert(0, field(rest, "right")?);
            rest = field(rest, "left")?;
        }
        terms.insert(0, rest);
        let is_cast = |it: Node<'_>| {
            it.kind() == "type_cast_expression"
                && field(it, "value").is_some_and(|it| source.is_same(it, head.counter))
        };
        let counter =
            terms.remove(terms.iter().position(|&it| source.is_same(it, head.counter) || is_cast(it))?);
        // Without overflow checks, a sum that starts above 0 may wrap on purpose.
        let cannot_wrap =
            source.of(head.start) == "0" || terms.iter().all(|it| it.kind() == "integer_literal");
        let is_fixed = terms
            .iter()
            .all(|&it| source.is_invariant(body, it) && source.uses(it, head.counter).next().is_none());
        let offset = (!terms.is_empty())
            .then(|| terms.iter().map(|&it| source.of(it)).collect::<Vec<_>>().join(" + "));
        // A sum is a number, but a variable alone may be a reference to one.
        let is_counter = |it: Node<'_>| {
            around(node).filter_map(|of| source.head(of)).any(|head| source.is_same(head.counter, it))
        };
        let is_number = !matches!(terms[..], [only] if only.kind() == "identifier" && source.declared_type(only) != Some("usize") && !is_counter(only));
        (cannot_wrap && is_fixed && is_number).then_some((Element { node, array, offset }, is_cast(counter)))
    }

    fn in_rust(&self, head: &Head<'t>, sites: &[Site<'t>]) -> Option<Change> {
        let (source, of, body) = (self.source, self.node, field(self.node, "body")?);
        if !source.is_pure(head.start)
            || !source.is_pure(head.bound)
            || !source.is_invariant(body, head.counter)
        {
            return None;
        }
        // LLVM itself moves a check out of the loop if its index is fixed.
        let moves = |site: &&Site<'t>| {
            source.uses(site.node, head.counter).next().is_some()
                || site.node.named_child(1).is_none_or(|it| !source.is_invariant(body, it))
        };
        let found: Vec<(Element<'t>, bool)> =
            sites.iter().filter(moves).map(|it| self.element(head, it)).collect::<Option<_>>()?;
        let (is_cast, elements): (bool, Vec<Element<'t>>) =
            (found.first()?.1, found.into_iter().map(|it| it.0).collect());
        let bound = if is_cast {
            format!("({} as usize)", self.operand(head.bound))
        } else {
            source.of(head.bound).into()
        };
        let left = if !is_cast && bound.contains(" as ") { self.operand(head.bound) } else { bound.clone() };
        let (within, entry) = if head.is_inclusive { ("<", "<=") } else { ("<=", "<") };
        let plain = elements.iter().filter(|it| it.offset.is_none());
        let mut tests: Vec<String> = Vec::new();
        for test in plain.map(|it| format!("{left} {within} {}.len()", source.of(it.array))) {
            tests.extend((!tests.contains(&test)).then_some(test));
        }
        let (test, original) = (tests.join(" && "), source.of(of).to_string());
        if !source.runs_through(of) || !elements.iter().all(|it| is_unconditional(source, body, it.node)) {
            let copy = source.block(of, &[original]);
            return elements.iter().all(|it| it.offset.is_none()).then(|| Change {
                help: "test the lengths once, and keep the loop as a fallback, since it may not come to each element",
                note: None,
                statements: vec![format!("if {test} {copy} else {copy}")],
            });
        }
        let mut statements: Vec<String> =
            (!tests.is_empty()).then(|| format!("assert!({test});")).into_iter().collect();
        let (mut replacements, mut taken) = (Replacements::new(), Vec::new());
        for element in &elements {
            let Some(offset) = &element.offset else { continue };
            if replacements.iter().any(|it| it.0 == element.node.byte_range()) {
                continue;
            }
            let last = field(element.array, "field").unwrap_or(element.array);
            let name = source.fresh(
                of,
                format!("{}_part", source.of(last))
                    .trim_start_matches(|it: char| it.is_ascii_digit() || it == '_'),
                &mut taken,
            );
            let (borrow, array, dots) = (
                self.borrow(body, element)?,
                source.of(element.array),
                if head.is_inclusive { "..=" } else { ".." },
            );
            statements.push(format!("let {name} = {borrow}{array}[{offset}..][{dots}{bound}];"));
            let index =
                format!("{name}[{}{}]", source.of(head.counter), if is_cast { " as usize" } else { "" });
            replacements.extend(source.uses(body, element.node).map(|it| (it.byte_range(), index.clone())));
        }
        statements.push(source.rewritten(of, &replacements));
        if source.of(head.start) != "0" || is_cast || !replacements.is_empty() {
            let inside = source.block(of, &statements);
            statements =
                vec![format!("if {} {entry} {} {inside}", self.operand(head.start), source.of(head.bound))];
        }
        let help = if replacements.is_empty() {
            "assert the lengths once, before the loop"
        } else {
            "take slices of the loop's length first"
        };
        Some(Change { help, note: Some(SOONER), statements })
    }

    /// How to borrow a part of an array for the whole loop, if the loop's other uses of it allow that.
    fn borrow(&self, body: Node<'t>, element: &Element<'t>) -> Option<&'static str> {
        let source = self.source;
        let all: Vec<Node<'_>> =
            source.uses(self.node, element.array).map(|it| it.parent()).collect::<Option<_>>()?;
        // Through a smart pointer, one field cannot be borrowed by itself.
        let is_plain = |owner: Node<'_>| {
            owner.kind() == "self" || source.declared_type(owner).is_some_and(|it| it.starts_with('&'))
        };
        base(element.array).is_none_or(is_plain).then_some(())?;
        let is_written = |it: &Node<'_>| it.parent().is_some_and(|above| target(above) == Some(*it));
        let is_read = |it: &Node<'_>| {
            let above = it.parent().filter(|_| !is_written(it) && it.kind() == "index_expression");
            above.is_some_and(|above| match above.kind() {
                "field_expression" => {
                    above.parent().is_some_and(|call| source.method(call).is_some() && source.is_pure(call))
                }
                "let_declaration" => field(above, "pattern").is_some_and(|it| it.kind() == "identifier"),
                kind => ["binary", "arguments", "type_cast", "assignment", "compound", "return", "block"]
                    .iter()
                    .any(|it| kind.starts_with(it)),
            })
        };
        if source.declared_type(element.array).is_some_and(|it| it.starts_with("&["))
            || all.iter().all(is_read)
        {
            return Some("&");
        }
        let is_alone =
            all.iter().all(|&it| source.is_same(it, element.node) && below(body).any(|own| own == it));
        (is_alone && all.iter().any(is_written)).then_some("&mut ")
    }

    /// `v.at(i)` is `v[i]` where the counter's whole range is inside `v`.
    fn without_at(&self, head: &Head<'t>, sites: &[Site<'t>]) -> Option<Change> {
        let (source, of, body) = (self.source, self.node, field(self.node, "body")?);
        let ty = source.of(head.ty?);
        let cannot_wrap = matches!(ty, "size_t" | "std::size_t")
            || !head.is_inclusive && source.declared_type(head.bound) == Some(ty);
        let is_fixed = source.is_invariant(body, head.counter) && source.is_invariant(body, head.bound);
        (cannot_wrap && is_fixed && head.is_dense && matches!(source.of(head.start), "0" | "1"))
            .then_some(())?;
        let (mut tests, mut replacements) = (Vec::new(), Replacements::new());
        for site in sites {
            let (array, _) = source
                .method(site.node)
                .filter(|it| it.1 == "at" && source.is_path(it.0) && source.is_invariant(body, it.0))?;
            let index = field(site.node, "arguments")?
                .named_child(0)
                .filter(|&it| source.is_same(it, head.counter))?;
            (source.operator(field(site.node, "function")?) == "."
                && site.inlined.iter().all(|it| it.is_in_library()))
            .then_some(())?;
            let (array, within) = (source.of(array), if head.is_inclusive { "<" } else { "<=" });
            let test = format!("std::size_t({}) {within} {array}.size()", source.of(head.bound));
            tests.extend((!tests.contains(&test)).then_some(test));
            replacements.extend(
                source
                    .uses(body, site.node)
                    .map(|it| (it.byte_range(), format!("{array}[{}]", source.of(index)))),
            );
        }
        let [fast, slow] =
            [source.rewritten(of, &replacements), source.of(of).into()].map(|it| source.block(of, &[it]));
        Some(Change {
            help: "test the sizes once, and keep the loop as a fallback for the runs that throw",
            note: None,
            statements: vec![format!("if ({}) {fast} else {slow}", tests.join(" && "))],
        })
    }
}

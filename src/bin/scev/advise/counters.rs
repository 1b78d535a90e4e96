//! Advice on a loop's counter: its type, the form of its range, and its place in a nest.

use super::finding::{Finding, Kind};
use super::source::{Language, Source, around, below, contains, field, is_loop, unwrapped};
use super::study::SourceLoop;
use super::syntax::{Head, jumps, target};
use scev::CacheNest;
use tree_sitter::Node;

const NARROW: [&str; 13] = [
    "unsigned",
    "unsigned int",
    "uint32_t",
    "u32",
    "short",
    "unsigned short",
    "int16_t",
    "uint16_t",
    "char",
    "unsigned char",
    "signed char",
    "int8_t",
    "uint8_t",
];
/// How many of those are not promoted to `int`.
const UNPROMOTED: usize = 4;

impl<'t> SourceLoop<'t> {
    pub fn wrapping(&self) -> Option<Finding> {
        let (source, head) = (self.source, self.source.head(self.node)?);
        let ty = head
            .ty
            .map(|it| source.of(it))
            .or_else(|| source.declared_type(head.counter))
            .filter(|_| source.language != Language::Rust)?;
        let is_unsigned = NARROW.iter().position(|&it| it == ty.trim_start_matches("std::"))? < UNPROMOTED;
        // A narrower counter is compared as an `int`, so a negative bound must still end the loop.
        let has = |name: &str| source.text.contains(name);
        let wide = match is_unsigned {
            true if has("std::size_t") => "std::size_t",
            true if ["size_t", "<stddef.h>", "<stdlib.h>", "<stdio.h>", "<string.h>"]
                .into_iter()
                .any(has) =>
            {
                "size_t"
            }
            true => "unsigned long",
            false if has("<stddef.h>") => "ptrdiff_t",
            false => "long",
        };
        let name = source.quoted(head.counter);
        let message = format!(
            "{name} or an index made from it may wrap, so the compiler must test for that or give up"
        );
        let edit = head
            .ty
            .filter(|_| self.only_indexes(&head, is_unsigned))
            .and_then(|it| source.replace(it.byte_range(), wide));
        let note = "that takes for granted that nothing relies on the wrapping".to_string();
        Some(
            self.finding(Kind::Wrap, head.counter, message, format!("give {name} the type `{wide}`"))
                .with(edit, Some(note)),
        )
    }

    /// Whether a wider counter changes no value in a run in which neither it nor an index wraps.
    fn only_indexes(&self, head: &Head<'t>, is_unsigned: bool) -> bool {
        let source = self.source;
        let is_index = |usage: Node<'_>| {
            let is_part = |it: &Node<'_>| {
                *it == usage
                    || it.kind() == "parenthesized_expression"
                    || matches!(source.operator(*it), "+" | "*")
            };
            let Some(whole) = around(usage).take_while(is_part).last() else { return false };
            let is_plain = |it: Node<'_>| match it.kind() {
                "identifier" => {
                    source.is_same(it, head.counter)
                        || source.declared_type(it) == head.ty.map(|it| source.of(it))
                }
                "number_literal" => !source.of(it).starts_with('-'),
                _ => !it.is_named() || is_part(&it),
            };
            whole.parent().is_some_and(|it| it.kind().starts_with("subscript")) && below(whole).all(is_plain)
        };
        let has_own_type = |it: Node<'_>| source.declared_type(it) == head.ty.map(|it| source.of(it));
        let keeps_sign = !is_unsigned
            || source
                .declared_type(head.bound)
                .is_some_and(|it| it.starts_with('u') || it.ends_with("size_t"));
        (matches!(source.of(head.start), "0" | "1") || has_own_type(head.start))
            && keeps_sign
            && field(self.node, "update").is_some_and(|it| matches!(source.operator(it), "++" | "+="))
            && field(self.node, "body").is_some_and(|body| source.uses(body, head.counter).all(is_index))
    }

    /// `for` asks an inclusive range for one value at a time, which hides the count. `for_each` does not.
    pub fn inclusive(&self) -> Option<Finding> {
        let (source, of) = (self.source, self.node);
        let head = source.head(of).filter(|it| it.is_inclusive && source.language == Language::Rust)?;
        let (range, body) = (field(of, "value")?, field(of, "body")?);
        let message = format!(
            "the inclusive range {} hides the number of iterations from the compiler",
            source.quoted(range)
        );
        let receiver = if range.kind() == "range_expression" {
            format!("({})", source.of(range))
        } else {
            source.of(range).into()
        };
        let call = format!("{receiver}.for_each(|{}| {});", source.of(head.counter), source.of(body));
        // A closure can neither move a variable out nor give it its first value, and a `const fn` has no closures.
        let function = Source::function(of)?;
        let is_number = |name: Node<'_>| {
            let mut declarations = source
                .uses(function, name)
                .filter_map(|it| it.parent().filter(|&above| field(above, "pattern") == Some(it)));
            declarations.all(|it| {
                contains(body, it)
                    || field(it, "value")
                        .is_some_and(|value| matches!(value.kind(), "integer_literal" | "float_literal"))
            })
        };
        let mut assigned = below(body).filter(|it| it.kind() == "assignment_expression").filter_map(target);
        let is_const = function
            .child(0)
            .into_iter()
            .chain(function.child(1))
            .any(|it| it.kind() == "function_modifiers" && source.of(it).contains("const"));
        let can_close = !is_const
            && !below(body).any(|it| jumps(&it))
            && assigned
                .all(|it| it.kind() == "index_expression" || it.kind() == "identifier" && is_number(it));
        let edit = can_close.then(|| source.replace_loop(of, &[call])).flatten();
        let help = match edit {
            Some(_) => "let the range run the loop".into(),
            None => {
                format!("use a half-open range, if {} is never its type's maximum", source.quoted(head.bound))
            }
        };
        Some(self.finding(Kind::LoopForm, unwrapped(range), message, help).with(edit, None))
    }

    /// `loops` are those of the nest in its present order, and this is the outermost.
    pub fn order(&self, nest: &CacheNest, loops: &[SourceLoop<'t>]) -> Option<Finding> {
        let (source, innermost) = (self.source, *nest.headers().last()?);
        let (present, best) =
            (nest.loops().iter().find(|it| it.header() == innermost)?, nest.loops().last()?);
        let is_chain =
            loops.windows(2).all(|pair| pair[0].node != pair[1].node && contains(pair[0].node, pair[1].node));
        let is_whole = below(self.node).filter(is_loop).count() == loops.len();
        // A loop whose ends follow an outer counter cannot just be moved outside that.
        let is_box = loops.iter().all(|it| {
            let ends = source.head(it.node).map(|head| [head.start, head.bound]);
            ends.is_some_and(|ends| ends.into_iter().all(|end| source.is_invariant(self.node, end)))
        });
        let is_short = present.trips().is_some_and(|trips| *trips <= 16.into());
        if !is_chain || !is_whole || !is_box || is_short || present.cost().clone() < best.cost().clone() * 2 {
            return None;
        }
        let name = |header| {
            source
                .counter_name(loops[nest.headers().iter().position(|&it| it == header)?].node)
                .map(|it| format!("`{it}`"))
        };
        let order: Vec<String> = nest.loops().iter().map(|it| name(it.header())).collect::<Option<_>>()?;
        let message =
            format!("with {} innermost, this nest touches more cache lines than it must", name(innermost)?);
        let help = format!("nest the loops as {}, from the outside in", order.join(", "));
        let note = "whether the results stay the same in that order has not been checked".to_string();
        Some(self.finding(Kind::LoopOrder, self.keyword(), message, help).with(None, Some(note)))
    }
}

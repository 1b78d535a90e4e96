//! Advice on a loop's counter: its type, the form of its range, and its place in a nest.

use super::finding::{Finding, Kind};
use super::rust::RustLoop;
use super::source::{Language, below, contains, field, is_loop, unwrapped};
use super::study::SourceLoop;
use scev::CacheNest;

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
        let note = format!(
            "that takes for granted that neither {name} nor anything computed from it wraps, \
             and that no comparison, call or conversion depends on its type"
        );
        let help = format!("give {name} the type `{wide}`");
        Some(self.finding(Kind::Wrap, head.counter, message, help).with(None, Some(note)))
    }

    /// `for` asks an inclusive range for one value at a time, which hides the count. `for_each` does not.
    pub fn inclusive(&self) -> Option<Finding> {
        let (source, of) = (self.source, self.node);
        let head = source.head(of).filter(|it| it.is_inclusive && source.language == Language::Rust)?;
        let range = field(of, "value")?;
        let message = format!(
            "the inclusive range {} hides the number of iterations from the compiler",
            source.quoted(range)
        );
        let edit = RustLoop::new(self).and_then(|it| it.with_for_each());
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
            ends.is_some_and(|ends| ends.into_iter().all(|end| !source.changes(self.node, end)))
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

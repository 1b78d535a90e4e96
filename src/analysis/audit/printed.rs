//! LLVM's printed lines as claims about a function.
//!
//! What says nothing, such as a value that equals itself or a full range, is no claim. What cannot be read for
//! certain is kept, with the reason, and is never guessed at.

use super::claim::{Claim, ClaimKind, Content, Names, Premise, Property, with_conditions};
use crate::expr::{Declarations, Expr, Kind, Text, WrapFlags};
use crate::ir::{Cfg, Function, LoopId, Op};
use crate::llvm::{Printed, PrintedCount, Printout};
use crate::num::{Int, Width};
use rustc_hash::FxHashSet;

struct Reader<'f> {
    names: Names<'f>,
    declarations: Declarations,
}

impl Claim {
    /// All that LLVM's printout says of `function`.
    pub fn from_llvm(printout: &Printout, function: &Function) -> Vec<Claim> {
        let cfg = Cfg::new(function);
        let mut reader = Reader { names: Names::new(function, &cfg), declarations: Declarations::new() };
        for value in function.values().filter(|&value| !function.value_name(value).is_empty()) {
            // A name that is taken twice is refused when a claim uses it.
            _ = function
                .width(value)
                .map(|width| reader.declarations.declare_variable(function.value_name(value), width));
        }
        let (mut counts, mut values) = (Vec::new(), Vec::new());
        for printed in printout.claims(function.name()) {
            match printed {
                Printed::Value { name, expr, ranges } => values.extend(reader.value(&name, expr, &ranges)),
                Printed::Count(count) => counts.push(count),
            }
        }
        // Up to version 16 an exact count is printed again, under no predicates.
        counts.retain(|count| !count.text.starts_with("Predicated") || !count.predicates.is_empty());
        let mut claims = Vec::new();
        for of_loop in counts.chunk_by(|a, b| a.header == b.header) {
            claims.extend(of_loop.iter().map(|count| reader.count(count, of_loop)));
        }
        claims.extend(values);
        claims
    }
}

impl Reader<'_> {
    /// `None` if the text does not fix its own width.
    fn parse(&mut self, text: Text<'_>) -> Result<Option<Expr>, String> {
        let parsed = self
            .declarations
            .parse_all(&[text])
            .map_err(|error| format!("it cannot be read: {}", error.cause()))?;
        Ok(parsed.exprs().first().filter(|_| !parsed.took_default_width()).cloned())
    }

    fn typed(&mut self, text: &str, width: Width) -> Result<Expr, String> {
        self.parse(Text::TypedExpr(text, width))?.ok_or_else(|| untyped(text))
    }

    fn value(&mut self, name: &str, text: &str, ranges: &[&str]) -> Vec<Claim> {
        let unread = |kind, text: &str, reason| Claim {
            subject: name.into(),
            kind,
            text: text.into(),
            content: Err(reason),
        };
        let width =
            self.names.find_value(name).map(|value| self.names.function.width(value).unwrap_or(Width::I1));
        let mut claims = match width.and_then(|width| self.typed(text, width)) {
            _ if text == name => Vec::new(),
            Ok(expr) if matches!(expr.kind(), Kind::Variable(own) if own.name() == name) => Vec::new(),
            Ok(expr) => Claim::printed_value(name, &expr, text),
            Err(reason) => vec![unread(ClaimKind::Value, text, reason)],
        };
        for (index, (&range, sign)) in ranges.iter().zip(["unsigned", "signed"]).enumerate() {
            if range == "full-set" || ranges[..index].contains(&range) {
                continue;
            }
            let text = format!("{sign} range {range}");
            claims.push(match interval(range) {
                Some((start, end)) => {
                    Claim::about(name, ClaimKind::Range, text, Property::Within(start, end))
                }
                None => unread(ClaimKind::Range, &text, "it cannot be read as a range".into()),
            });
        }
        claims
    }

    fn count(&mut self, count: &PrintedCount<'_>, of_loop: &[PrintedCount<'_>]) -> Claim {
        let kind = match count {
            _ if !count.predicates.is_empty() => ClaimKind::Predicated,
            PrintedCount { is_exact: true, exit: None, .. } => ClaimKind::Exact,
            _ => ClaimKind::Max,
        };
        let content = self.names.find_header(&count.header).and_then(|id| {
            let expr = self.count_expr(id, count, of_loop)?;
            let premises = count.predicates.iter().map(|text| self.premises(id, text));
            let premises = premises.collect::<Result<Vec<_>, _>>()?.concat();
            Ok(Content::Count { expr, is_exact: count.is_exact, exit: count.exit.clone(), premises })
        });
        Claim {
            subject: count.header.clone(),
            kind,
            text: with_conditions(count.text, &count.predicates),
            content,
        }
    }

    /// A count is printed without its type, unless it is a constant from version 18 on.
    fn count_expr(
        &mut self,
        id: LoopId,
        count: &PrintedCount<'_>,
        of_loop: &[PrintedCount<'_>],
    ) -> Result<Expr, String> {
        if let Some(natural) = Int::from_decimal(count.expr).filter(|number| !number.is_negative()) {
            return Ok(Expr::constant(
                Width::new(natural.bit_len().max(1)).ok_or_else(|| untyped(count.expr))?,
                natural,
            ));
        }
        if let Some(expr) = self.parse(Text::Expr(count.expr))? {
            return Ok(expr);
        }
        let mut widths = FxHashSet::default();
        if self.names.cfg.exits(id).len() == 1 {
            let siblings =
                of_loop.iter().filter(|other| other.predicates.is_empty() == count.predicates.is_empty());
            widths
                .extend(siblings.filter_map(|other| Some(self.parse(Text::Expr(other.expr)).ok()??.width())));
        }
        if widths.is_empty() {
            widths = self.tested_widths(id);
        }
        self.in_only_width(count.expr, widths)
    }

    fn in_only_width(&mut self, text: &str, widths: FxHashSet<Width>) -> Result<Expr, String> {
        match Vec::from_iter(widths)[..] {
            [width] => self.typed(text, width),
            _ => Err(untyped(text)),
        }
    }

    /// The widths of the loop's own values from which its exit tests are computed.
    fn tested_widths(&self, id: LoopId) -> FxHashSet<Width> {
        let (function, cfg) = (self.names.function, self.names.cfg);
        let mut work: Vec<_> =
            cfg.exits(id).iter().filter_map(|edge| function[edge.from].terminator.operand()).collect();
        let mut seen = FxHashSet::default();
        while let Some(value) = work.pop() {
            let is_inside = function[value].block.is_some_and(|block| cfg.contains(id, block));
            if is_inside && !matches!(function[value].op, Op::Load(..) | Op::Call(_)) && seen.insert(value) {
                work.extend(function[value].op.operands());
            }
        }
        seen.into_iter()
            .filter_map(|value| function.width(value))
            .filter(|&width| width != Width::I1)
            .collect()
    }

    fn premises(&mut self, id: LoopId, text: &str) -> Result<Vec<Premise>, String> {
        if let Some((recurrence, flags)) = text.split_once(" Added Flags: ") {
            let recurrence = match self.parse(Text::Expr(recurrence))? {
                Some(expr) => expr,
                None => self.untyped_recurrence(id, recurrence)?,
            };
            let flags = [WrapFlags::NUSW, WrapFlags::NSSW]
                .into_iter()
                .filter(|flag| flags.contains(&flag.to_string()));
            return Ok(flags.map(|flag| Premise::NoWrap(recurrence.clone(), flag)).collect());
        }
        let test = match text.split_once(" predicate: ") {
            Some(("Equal", test)) => test.replacen(" == ", " eq ", 1),
            Some(("Compare", test)) => {
                let names = ["ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
                names.iter().fold(test.into(), |test: String, name| {
                    test.replace(&format!(" {name}) "), &format!(" {name} "))
                })
            }
            _ => return Err(format!("the predicate `{text}` is of no known form")),
        };
        Ok(vec![Premise::Holds(self.typed(&test, Width::I1)?)])
    }

    /// A recurrence of constants that needs a predicate is one that the loop extends, so it has that operand's width.
    fn untyped_recurrence(&mut self, id: LoopId, text: &str) -> Result<Expr, String> {
        let (function, cfg) = (self.names.function, self.names.cfg);
        let values = cfg.blocks(id).iter().flat_map(|&block| &function[block].instructions);
        let extended = values.filter_map(|&value| match function[value].op {
            Op::Cast(crate::ir::Cast::Extend(_), operand) => function.width(operand),
            _ => None,
        });
        let tested = self.tested_widths(id);
        let widths: FxHashSet<Width> = extended.filter(|width| tested.contains(width)).collect();
        self.in_only_width(text, if tested.len() == 1 { tested } else { widths })
    }
}

fn untyped(text: &str) -> String {
    format!("LLVM does not print the type of {text}")
}

fn interval(range: &str) -> Option<(Int, Int)> {
    if range == "empty-set" {
        return Some((Int::ZERO, Int::ZERO));
    }
    let (start, end) = range.strip_prefix('[')?.strip_suffix(')')?.split_once(',')?;
    Int::from_decimal(start).zip(Int::from_decimal(end))
}

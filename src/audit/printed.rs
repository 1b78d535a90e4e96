//! LLVM's printed lines as claims about a function.
//!
//! What says nothing, such as a value that equals itself or a full range, is no claim. What cannot be read for
//! certain is kept, with the reason, and is never guessed at.

use super::claim::{Claim, ClaimKind, Content, with_conditions};
use super::inventory::Inventory;
use super::names::Names;
use super::statement::{Assertion, Count, Course, Premise, Property, Statement};
use crate::expr::{Declarations, Expr, Kind, Text, WrapFlags};
use crate::ir::{Cfg, Function, LoopId, Op};
use crate::llvm::{Measure, Printed, PrintedCount, PrintedForm, Printout};
use crate::num::{Int, Width};
use rustc_hash::FxHashSet;

struct Reader<'f> {
    names: Names<'f>,
    declarations: Declarations,
}

impl Claim {
    /// The claims that LLVM's printout makes of `function`.
    pub fn from_llvm(printout: &Printout, function: &Function) -> Vec<Claim> {
        Inventory::from_llvm(printout, function).claims
    }
}

impl Inventory {
    /// All that LLVM's printout says of `function`.
    pub fn from_llvm(printout: &Printout, function: &Function) -> Inventory {
        let cfg = Cfg::new(function);
        let mut reader = Reader { names: Names::new(function, &cfg), declarations: Declarations::new() };
        for value in function.values().filter(|&value| !function.value_name(value).is_empty()) {
            // A name that is taken twice is refused when a claim uses it.
            _ = function
                .width(value)
                .map(|width| reader.declarations.declare_variable(function.value_name(value), width));
        }
        let (mut inventory, mut counts, mut values) = (Inventory::default(), Vec::new(), Vec::new());
        for printed in printout.claims(function.name()) {
            match printed {
                Printed::Value { name, own, at_use, on_exit } => {
                    values.extend(reader.form(&name, ClaimKind::Value, &own));
                    values.extend(
                        at_use.iter().flat_map(|form| reader.form(&name, ClaimKind::ExitValue, form)),
                    );
                    match on_exit {
                        Some(_) if reader.misses_last_iteration(&name) => inventory.skip("uncomputed"),
                        Some(text) => values.push(reader.exit_value(&name, text)),
                        None => {}
                    }
                }
                Printed::Count(count) => counts.push(count),
                Printed::Skipped(cause) => inventory.skip(cause),
            }
        }
        for of_loop in counts.chunk_by(|a, b| a.header == b.header) {
            let says_something = |it: &&PrintedCount<'_>| it.measure != Measure::Multiple || it.expr != "1";
            of_loop
                .iter()
                .filter(says_something)
                .for_each(|count| inventory.add(reader.count(count, of_loop)));
        }
        values.into_iter().for_each(|claim| inventory.add(claim));
        // LLVM's flags say nothing of an expression that is poison.
        for claim in &mut inventory.claims {
            let Content::Statement(statement) = &mut claim.content else { continue };
            if let Assertion::At(_, Property::Keeps { covers_poison, .. }) = &mut statement.assertion {
                *covers_poison = false;
            }
        }
        inventory
    }
}

fn unread(subject: &str, kind: ClaimKind, text: &str, reason: String) -> Claim {
    Claim { subject: subject.into(), kind, text: text.into(), content: Content::Unreadable(reason) }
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

    /// An expression of the same type as a value.
    fn like(&mut self, name: &str, text: &str) -> Result<Expr, String> {
        let value = self.names.find_value(name)?;
        self.typed(text, self.names.function.width(value).unwrap_or(Width::I1))
    }

    fn form(&mut self, name: &str, kind: ClaimKind, form: &PrintedForm<'_>) -> Vec<Claim> {
        let PrintedForm { expr: text, ranges } = form;
        let mut claims = match self.like(name, text) {
            _ if *text == name => Vec::new(),
            Ok(expr) if matches!(expr.kind(), Kind::Variable(own) if own.name() == name) => Vec::new(),
            Ok(expr) => vec![Claim { kind, ..Claim::equals(name, &expr, text.to_string()) }],
            Err(reason) => vec![unread(name, kind, text, reason)],
        };
        for (index, (&range, sign)) in ranges.iter().zip(["unsigned", "signed"]).enumerate() {
            if range == "full-set" || ranges[..index].contains(&range) {
                continue;
            }
            let text = format!("{sign} range {range}");
            claims.push(match interval(range) {
                Some((start, end)) => Claim::within(name, start, end, text),
                None => unread(name, ClaimKind::Range, &text, "it cannot be read as a range".into()),
            });
        }
        claims
    }

    /// Whether a value comes after every exit of its loop. LLVM still prints its expression in the last iteration.
    fn misses_last_iteration(&self, name: &str) -> bool {
        let (cfg, Ok(value)) = (self.names.cfg, self.names.find_value(name)) else { return false };
        let block = self.names.block_of(value);
        let is_earlier = |from| from != block && cfg.dominates(from, block);
        cfg.loop_of(block).is_some_and(|id| cfg.exits(id).iter().all(|edge| is_earlier(edge.from)))
    }

    fn exit_value(&mut self, name: &str, text: &str) -> Claim {
        let shown = format!("on exit {text}");
        match self.like(name, text) {
            Ok(expr) => Claim { text: shown, ..Claim::exit_value(name, &expr) },
            Err(reason) => unread(name, ClaimKind::ExitValue, &shown, reason),
        }
    }

    fn count(&mut self, count: &PrintedCount<'_>, of_loop: &[PrintedCount<'_>]) -> Claim {
        let kind = match count {
            PrintedCount { measure: Measure::Multiple, .. } => ClaimKind::TripMultiple,
            _ if !count.predicates.is_empty() => ClaimKind::Predicated,
            PrintedCount { measure: Measure::Exact, exit: None, .. } => ClaimKind::Exact,
            _ => ClaimKind::Max,
        };
        let mut text = count.text.to_string();
        let content = self.names.find_header(&count.header).and_then(|id| {
            let expr = self.count_expr(id, count, of_loop)?;
            if let Some((number, (before, _))) = expr.as_constant().zip(count.expr.split_once('-')) {
                text = format!("{}{before}{number}", text.strip_suffix(count.expr).unwrap_or(&text));
            }
            let premises = count.predicates.iter().map(|text| self.premises(id, text));
            let premises = premises.collect::<Result<Vec<_>, _>>()?.concat();
            Ok(Statement {
                premises,
                assertion: Assertion::Loop(count.header.clone(), self.course(id, count, expr)?),
                freezes_variables: false,
            })
        });
        Claim {
            subject: count.header.clone(),
            kind,
            text: with_conditions(&text, &count.predicates),
            content: content.map_or_else(Content::Unreadable, Content::Statement),
        }
    }

    fn course(&self, id: LoopId, count: &PrintedCount<'_>, expr: Expr) -> Result<Course<String>, String> {
        if count.measure == Measure::Multiple {
            return expr.as_constant().cloned().map(Course::Multiple).ok_or_else(|| "it is no number".into());
        }
        let (mut is_exact, mut exit) = (count.measure == Measure::Exact, count.exit.clone());
        // An unnamed block is not printed. Then only the maximum can be checked, and the latch comes after the test.
        if exit.as_deref() == Some("") {
            let latch = self.names.cfg[id].backedges.first().map(|edge| edge.from);
            (is_exact, exit) = (false, latch.map(|it| self.names.function.block_name(it).into()));
        }
        Ok(Course::Count(Count { expr, is_exact, exit }))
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

    fn premises(&mut self, id: LoopId, text: &str) -> Result<Vec<Premise<String>>, String> {
        let header = self.names.function.block_name(self.names.cfg[id].header);
        let premise = |expr, flag| Premise { header: header.into(), expr, flag };
        if let Some((recurrence, flags)) = text.split_once(" Added Flags: ") {
            let recurrence = match self.parse(Text::Expr(recurrence))? {
                Some(expr) => expr,
                None => self.untyped_recurrence(id, recurrence)?,
            };
            let flags = [WrapFlags::NUSW, WrapFlags::NSSW]
                .into_iter()
                .filter(|flag| flags.contains(&flag.to_string()));
            return Ok(flags.map(|flag| premise(recurrence.clone(), Some(flag))).collect());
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
        Ok(vec![premise(self.typed(&test, Width::I1)?, None)])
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

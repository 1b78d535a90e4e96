//! Claims, and the names that they use.
//!
//! A claim is about defined runs only. It names values and loops as the function does, and may use only those that
//! are available where it is made.

use crate::expr::{Expr, Kind, Loop, Variable, WrapFlags};
use crate::ir::{Block, Cfg, Function, LoopId, Op, Value};
use crate::num::Int;
use rustc_hash::FxHashMap;
use std::fmt;

/// What a [`Claim`] is about. It prints in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ClaimKind {
    /// A loop's backedge-taken count.
    Exact,
    /// A count or a maximum that holds under assumptions.
    Predicated,
    /// A bound on the count, which may be exact at one of several exits.
    Max,
    /// A value's expression.
    Value,
    /// One wrap flag at the top of that expression.
    Flag,
    /// An interval that holds a value.
    Range,
}

impl ClaimKind {
    /// Every kind, in order.
    pub const ALL: &[ClaimKind] =
        &[Self::Exact, Self::Predicated, Self::Max, Self::Value, Self::Flag, Self::Range];

    /// Whether it is about a loop's count, and not a value.
    pub fn is_count(self) -> bool {
        matches!(self, Self::Exact | Self::Predicated | Self::Max)
    }

    /// `exact`, `predicated`, `max`, `value`, `flag` or `range`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Predicated => "predicated",
            Self::Max => "max",
            Self::Value => "value",
            Self::Flag => "flag",
            Self::Range => "range",
        }
    }
}

impl fmt::Display for ClaimKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Something that an analysis says of one loop or value. It prints as the analysis put it.
///
/// Variables and loops in its expressions are matched to the function by name.
#[derive(Clone, Debug)]
pub struct Claim {
    pub(super) subject: String,
    pub(super) kind: ClaimKind,
    pub(super) text: String,
    /// Or why it could not be read.
    pub(super) content: Result<Content, String>,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Count { expr: Expr, is_exact: bool, exit: Option<String>, premises: Vec<Premise> },
    About(Property),
}

/// A condition of a count.
#[derive(Clone, Debug)]
pub(super) enum Premise {
    /// An `i1` that is true on entry.
    Holds(Expr),
    /// A recurrence keeps this flag throughout the loop.
    NoWrap(Expr, WrapFlags),
}

/// What holds of a value whenever it is not poison.
#[derive(Clone, Debug)]
pub(super) enum Property {
    Equals(Expr),
    Keeps(Expr, WrapFlags),
    /// A wrapping, half-open interval. Equal ends make it empty.
    Within(Int, Int),
}

/// A claim whose names were found.
pub(super) enum Statement {
    Count(Count),
    About(Value, Property),
}

/// No run takes more backedges than `expr`. If it is exact, none takes fewer and leaves: by `exit`, if one is named.
pub(super) struct Count {
    pub header: Block,
    pub expr: Expr,
    pub is_exact: bool,
    pub exit: Option<Block>,
    pub premises: Vec<Premise>,
}

impl Claim {
    fn count(header: &str, count: &Expr, kind: ClaimKind, text: String, premises: Vec<Premise>) -> Claim {
        let content =
            Content::Count { expr: count.clone(), is_exact: kind != ClaimKind::Max, exit: None, premises };
        Claim { subject: header.into(), kind, text, content: Ok(content) }
    }

    /// The loop with this header, such as `%loop`, takes its backedge `count` times.
    pub fn exact(header: &str, count: &Expr) -> Claim {
        Claim::count(header, count, ClaimKind::Exact, format!("backedge-taken count is {count}"), Vec::new())
    }

    /// It does so whenever all the `i1` expressions in `checks` are true on entry.
    pub fn predicated(header: &str, count: &Expr, checks: &[Expr]) -> Claim {
        let conditions: Vec<String> = checks.iter().map(Expr::to_string).collect();
        let text = with_conditions(&format!("backedge-taken count is {count}"), &conditions);
        Claim::count(
            header,
            count,
            ClaimKind::Predicated,
            text,
            checks.iter().cloned().map(Premise::Holds).collect(),
        )
    }

    /// It never takes its backedge more than `most` times.
    pub fn max(header: &str, most: &Expr) -> Claim {
        Claim::count(header, most, ClaimKind::Max, format!("max backedge-taken count is {most}"), Vec::new())
    }

    /// The value with this name equals `expr` unless it is poison, and one claim more for each flag at the top of `expr`.
    pub fn value(name: &str, expr: &Expr) -> Vec<Claim> {
        Claim::printed_value(name, expr, &expr.to_string())
    }

    pub(super) fn printed_value(name: &str, expr: &Expr, text: &str) -> Vec<Claim> {
        let flags = [WrapFlags::NUW, WrapFlags::NSW, WrapFlags::NW, WrapFlags::NUSW, WrapFlags::NSSW];
        let flags = flags.into_iter().filter(|&flag| expr.flags().contains(flag)).map(|flag| {
            Claim::about(
                name,
                ClaimKind::Flag,
                format!("{flag} on {text}"),
                Property::Keeps(expr.clone(), flag),
            )
        });
        let equals = Claim::about(name, ClaimKind::Value, text.into(), Property::Equals(expr.clone()));
        std::iter::once(equals).chain(flags).collect()
    }

    pub(super) fn about(name: &str, kind: ClaimKind, text: String, property: Property) -> Claim {
        Claim { subject: name.into(), kind, text, content: Ok(Content::About(property)) }
    }

    /// The name of the value, or of the loop's header.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// What it is about.
    pub fn kind(&self) -> ClaimKind {
        self.kind
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(super) fn with_conditions(text: &str, conditions: &[impl std::borrow::Borrow<str>]) -> String {
    if conditions.is_empty() { text.into() } else { format!("{text}, if {}", conditions.join(" and ")) }
}

/// What a variable stands for.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Value),
    VScale,
}

/// A function's values and blocks, by name. A name that several have finds nothing.
pub(super) struct Names<'f> {
    pub function: &'f Function,
    pub cfg: &'f Cfg,
    /// The globals that never change, with their sizes.
    pub constants: Vec<(Value, usize)>,
    values: FxHashMap<&'f str, Option<Value>>,
    blocks: FxHashMap<&'f str, Option<Block>>,
}

fn table<'f, T>(entries: impl Iterator<Item = (&'f str, T)>) -> FxHashMap<&'f str, Option<T>> {
    let mut table = FxHashMap::default();
    for (name, item) in entries {
        table.entry(name).and_modify(|known| *known = None).or_insert(Some(item));
    }
    table
}

impl<'f> Names<'f> {
    pub(super) fn new(function: &'f Function, cfg: &'f Cfg) -> Names<'f> {
        let values = table(function.values().map(|value| (function.value_name(value), value)));
        let blocks = table(function.layout.iter().map(|&block| (function.block_name(block), block)));
        let constants = function.values().filter_map(|value| match &function[value].op {
            Op::Global(global) => Some((value, global.data.as_ref()?.bytes.len())),
            _ => None,
        });
        Names { function, cfg, constants: constants.collect(), values, blocks }
    }

    pub(super) fn find_value(&self, name: &str) -> Result<Value, String> {
        let value =
            self.values.get(name).copied().flatten().filter(|&value| self.function.width(value).is_some());
        value.ok_or_else(|| format!("the function has no integer or pointer named {name}"))
    }

    pub(super) fn find_block(&self, name: &str) -> Result<Block, String> {
        self.blocks
            .get(name)
            .copied()
            .flatten()
            .ok_or_else(|| format!("the function has no block named {name}"))
    }

    pub(super) fn find_header(&self, name: &str) -> Result<LoopId, String> {
        self.cfg.loop_headed_by(self.find_block(name)?).ok_or_else(|| format!("{name} heads no loop"))
    }

    pub(super) fn find_loop(&self, of: &Loop) -> Result<LoopId, String> {
        self.find_header(of.name())
    }

    pub(super) fn find_operand(&self, variable: &Variable) -> Result<Operand, String> {
        if variable.name() == "vscale" {
            return Ok(Operand::VScale);
        }
        if !variable.name().starts_with(['%', '@']) {
            return Err(format!("`{variable}` has no one value"));
        }
        let value = self.find_value(variable.name())?;
        match self.function.width(value) == Some(variable.width()) {
            true => Ok(Operand::Value(value)),
            false => Err(format!("{variable} is not of type {}", variable.width())),
        }
    }

    /// Whether `expr` has a meaning just after `position` in `block`, or on entry to the block if there is none.
    fn check(&self, expr: &Expr, block: Block, position: Option<u32>) -> Result<(), String> {
        expr.validate().map_err(|error| error.to_string())?;
        let (mut result, after) = (Ok(()), position.map_or(0, |position| position + 1));
        expr.visit(&mut |node| {
            let is_there = match node.kind() {
                Kind::Variable(variable) => self.find_operand(variable).map(|operand| match operand {
                    Operand::Value(value) => self.cfg.is_available(self.function, value, block, after),
                    Operand::VScale => true,
                }),
                Kind::AddRec(of, _) => self.find_loop(of).map(|id| {
                    let header = self.cfg[id].header;
                    self.cfg.dominates(header, block) && (header != block || position.is_some())
                }),
                _ => return,
            };
            match is_there {
                Ok(true) => {}
                Ok(false) => result = Err(format!("{node} is not available where the claim is made")),
                Err(reason) => result = Err(reason),
            }
        });
        result
    }

    /// The claim in terms of the function. `None` if it is about code that no run reaches.
    pub(super) fn resolve(&self, claim: &Claim) -> Result<Option<Statement>, String> {
        match claim.content.clone()? {
            Content::Count { expr, is_exact, exit, premises } => {
                let header = self.cfg[self.find_header(&claim.subject)?].header;
                self.check(&expr, header, None)?;
                for premise in &premises {
                    match premise {
                        Premise::Holds(check) => self.check(check, header, None)?,
                        Premise::NoWrap(recurrence, _) => {
                            self.check(recurrence, header, Some(0))?;
                            recurrence
                                .operands()
                                .iter()
                                .try_for_each(|operand| self.check(operand, header, None))?;
                        }
                    }
                }
                let exit = exit.filter(|_| is_exact).map(|name| self.find_block(&name)).transpose()?;
                Ok(Some(Statement::Count(Count { header, expr, is_exact, exit, premises })))
            }
            Content::About(property) => {
                let value = self.find_value(&claim.subject)?;
                let data = &self.function[value];
                let block = data.block.unwrap_or(self.function.entry());
                if !self.cfg.is_reachable(block) {
                    return Ok(None);
                }
                if let Property::Equals(expr) | Property::Keeps(expr, _) = &property {
                    self.check(expr, block, Some(data.position))?;
                    if Some(expr.width()) != data.ty.width() {
                        return Err(format!("{} is not of type {}", claim.subject, expr.width()));
                    }
                }
                Ok(Some(Statement::About(value, property)))
            }
        }
    }
}

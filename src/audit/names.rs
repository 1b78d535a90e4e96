//! Finding a claim's names in its function.
//!
//! A claim names values and loops as the function does, and may use only those that are available where it is made.

use super::statement::{Assertion, Count, Course, Premise, Site, Statement};
use crate::expr::{Expr, Kind, Loop, Variable};
use crate::ir::{Block, Cfg, Function, LoopId, Op, Value};
use rustc_hash::FxHashMap;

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
    /// Whether some integer or pointer is `undef`.
    pub has_undef: bool,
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
        let has_undef =
            function.values().any(|it| matches!(function[it].op, Op::Undef) && function.width(it).is_some());
        Names { function, cfg, has_undef, values, blocks }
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

    fn header(&self, name: &str) -> Result<Block, String> {
        Ok(self.cfg[self.find_header(name)?].header)
    }

    /// The block of a value; the entry for an argument.
    pub(super) fn block_of(&self, value: Value) -> Block {
        self.function[value].block.unwrap_or(self.function.entry())
    }

    /// The statement in terms of the function. `None` if it is about code that no run reaches.
    pub(super) fn resolve(&self, stated: &Statement<String, String>) -> Result<Option<Statement>, String> {
        let (assertion, block) = match &stated.assertion {
            Assertion::Loop(header, course) => {
                let id = self.find_header(header)?;
                (Assertion::Loop(self.cfg[id].header, self.course(id, course)?), self.cfg[id].header)
            }
            Assertion::At(site, property) => {
                let site = match site {
                    Site::Value(name) => Site::Value(self.find_value(name)?),
                    Site::Exit(name) => Site::Exit(self.find_value(name)?),
                    Site::Header(name) => Site::Header(self.header(name)?),
                    Site::Test(name) => Site::Test(self.find_block(name)?),
                };
                let (block, position) = match site {
                    Site::Value(value) | Site::Exit(value) => {
                        (self.block_of(value), self.function[value].position)
                    }
                    Site::Header(block) | Site::Test(block) => (block, 0),
                };
                if !self.cfg.is_reachable(block) {
                    return Ok(None);
                }
                let (place, position) = match (site, self.cfg.loop_of(block)) {
                    (Site::Exit(_), Some(id)) => (self.cfg[id].header, None),
                    (Site::Exit(_), None) => return Err("the value is in no loop".into()),
                    _ => (block, Some(position)),
                };
                property.expr().map_or(Ok(()), |expr| self.check(expr, place, position))?;
                if let Some((value, expr)) = site.value().zip(property.claimed_value())
                    && self.function.width(value) != Some(expr.width())
                {
                    return Err(format!(
                        "{} is not of type {}",
                        self.function.value_name(value),
                        expr.width()
                    ));
                }
                (Assertion::At(site, property.clone()), block)
            }
        };
        let premises = stated.premises.iter().map(|premise| self.premise(premise, block));
        let premises = premises.collect::<Result<_, _>>()?;
        Ok(Some(Statement { premises, assertion, freezes_variables: stated.freezes_variables }))
    }

    fn course(&self, id: LoopId, course: &Course<String>) -> Result<Course, String> {
        let inside = |name: &String| {
            let block = Some(self.find_block(name)?).filter(|&block| self.cfg.contains(id, block));
            block.ok_or_else(|| format!("{name} is not in the loop"))
        };
        Ok(match course {
            Course::Count(Count { expr, is_exact, exit }) => {
                self.check(expr, self.cfg[id].header, None)?;
                let exit = exit.as_ref().map(inside).transpose()?;
                Course::Count(Count { expr: expr.clone(), is_exact: *is_exact, exit })
            }
            Course::Avoids(source, target) => {
                let (from, to) = (inside(source)?, self.find_block(target)?);
                if self.cfg.contains(id, to) || self.function.successors(from).all(|way| way.1 != to) {
                    return Err(format!("no exit of the loop leads from {source} to {target}"));
                }
                Course::Avoids(from, to)
            }
            Course::Multiple(factor) if factor.is_positive() => Course::Multiple(factor.clone()),
            Course::Multiple(_) => return Err("a trip multiple must be positive".into()),
        })
    }

    /// A premise of a claim that is made in `block`.
    fn premise(&self, premise: &Premise<String>, block: Block) -> Result<Premise, String> {
        let Premise { expr, flag, .. } = premise.clone();
        let header = self.header(&premise.header)?;
        if !self.cfg.dominates(header, block) {
            return Err(format!("the claim is made where {} need not have been entered", premise.header));
        }
        self.check(&expr, header, Some(0))?;
        premise.evaluated().iter().try_for_each(|part| self.check(part, header, None))?;
        match (flag, expr.kind()) {
            (None, _) if expr.width().bits() != 1 => Err(format!("the check {expr} is not of type i1")),
            (None, _) | (_, Kind::AddRec(..)) => Ok(Premise { header, expr, flag }),
            _ => Err(format!("{expr} is no recurrence")),
        }
    }
}

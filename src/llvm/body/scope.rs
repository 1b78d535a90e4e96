//! The names of a function's values and blocks, which share one namespace.

use super::{Instruction, Reader};
use crate::ir::{Block, Name, Op, Type, Value, ValueData};
use crate::llvm::fault::{Fault, Parsed};
use crate::llvm::name::{canonical, is_number};
use crate::llvm::token::{Cursor, Kind};
use rustc_hash::FxHashMap;
use std::{borrow::Cow, collections::hash_map::Entry};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Local {
    Value(Value),
    Block(Block),
}

struct Binding {
    local: Local,
    /// The offset of its first use, until it is defined.
    awaited: Option<u32>,
}

pub(super) struct Scope<'a> {
    bindings: FxHashMap<Cow<'a, str>, Binding>,
    /// The number that the next unnamed definition has in the text.
    next_written: u64,
    /// The number that `opt` prints for it, which differs if the text skips some.
    next_printed: u64,
}

impl<'a> Scope<'a> {
    pub(super) fn with_capacity(names: usize) -> Self {
        let bindings = FxHashMap::with_capacity_and_hasher(names, Default::default());
        Scope { bindings, next_written: 0, next_printed: 0 }
    }

    pub(super) fn locals(&self) -> FxHashMap<Cow<'a, str>, Local> {
        self.bindings.iter().map(|(name, binding)| (name.clone(), binding.local)).collect()
    }

    pub(super) fn check_defined(&self) -> Parsed<()> {
        match self.bindings.iter().filter_map(|(name, binding)| Some((binding.awaited?, name))).min() {
            Some((at, name)) => Err(Fault::new(at, format!("%{name} is never defined"))),
            None => Ok(()),
        }
    }
}

impl<'a> Reader<'_, 'a> {
    /// A definition's key in the scope, and its printed name.
    fn name(&mut self, written: Option<&'a str>) -> Parsed<(Cow<'a, str>, Name)> {
        let scope = &mut self.scope;
        let key = written.map_or_else(|| scope.next_written.to_string().into(), canonical);
        if !is_number(&key) {
            let name = self.function.add_name(&["%", &key]);
            return Ok((key, name));
        }
        let number = key.parse::<u32>().map(u64::from).ok().filter(|&number| number >= scope.next_written);
        let Some(number) = number else {
            let message =
                format!("%{key} is out of order: the next unnamed value is %{}", scope.next_written);
            return Err(Fault::new(self.origin, message));
        };
        let printed = if number == scope.next_printed {
            Cow::from(&*key)
        } else {
            scope.next_printed.to_string().into()
        };
        let name = self.function.add_name(&["%", &printed]);
        (scope.next_written, scope.next_printed) = (number + 1, scope.next_printed + 1);
        Ok((key, name))
    }

    pub(super) fn define(&mut self, written: Option<&'a str>, instruction: Instruction) -> Parsed<Value> {
        let has_result = instruction.ty.is_some();
        let mut data = self.data(instruction);
        if !has_result {
            return Ok(self.function.add_value(data));
        }
        let key;
        (key, data.name) = self.name(written)?;
        let mut entry = match self.scope.bindings.entry(key) {
            Entry::Occupied(entry) => entry,
            Entry::Vacant(entry) => {
                let value = self.function.add_value(data);
                entry.insert(Binding { local: Local::Value(value), awaited: None });
                return Ok(value);
            }
        };
        match (entry.get().local, entry.get_mut().awaited.take()) {
            (_, None) => Err(defined_twice(self.origin, entry.key())),
            (Local::Block(_), Some(used)) => Err(not_a(used, entry.key(), "block")),
            (Local::Value(value), Some(used)) if self.function[value].ty != data.ty => {
                Err(mistyped(used, entry.key(), data.ty, self.function[value].ty))
            }
            (Local::Value(value), Some(_)) => {
                self.function[value] = data;
                Ok(value)
            }
        }
    }

    pub(super) fn define_block(&mut self, written: Option<&'a str>) -> Parsed<Block> {
        let (key, name) = self.name(written)?;
        let fresh =
            || Binding { local: Local::Block(self.function.add_block(name)), awaited: Some(self.origin) };
        let binding = self.scope.bindings.entry(key.clone()).or_insert_with(fresh);
        match (binding.local, binding.awaited.take()) {
            (_, None) => Err(defined_twice(self.origin, &key)),
            (Local::Value(_), Some(used)) => Err(not_a(used, &key, "value")),
            (Local::Block(block), Some(_)) => {
                self.function[block].name = name;
                self.function.layout.push(block);
                Ok(block)
            }
        }
    }

    pub(super) fn use_value(&mut self, cursor: &mut Cursor<'_, 'a>, ty: Type) -> Parsed<Value> {
        let (at, name) = (cursor.offset(), &cursor.expect(Kind::Local, "a value")?[1..]);
        let binding = self.scope.bindings.entry(canonical(name)).or_insert_with(|| Binding {
            local: Local::Value(self.function.add_value(ValueData::new(Op::Poison, ty))),
            awaited: Some(at),
        });
        match binding.local {
            Local::Value(value) if self.function[value].ty == ty => Ok(value),
            Local::Value(value) => Err(mistyped(at, name, self.function[value].ty, ty)),
            Local::Block(_) => Err(not_a(at, name, "value")),
        }
    }

    pub(super) fn use_block(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Block> {
        let (at, name) = (cursor.offset(), &cursor.expect(Kind::Local, "a block")?[1..]);
        let fresh =
            || Binding { local: Local::Block(self.function.add_block(Name::default())), awaited: Some(at) };
        match self.scope.bindings.entry(canonical(name)).or_insert_with(fresh).local {
            Local::Block(block) => Ok(block),
            Local::Value(_) => Err(not_a(at, name, "block")),
        }
    }
}

fn defined_twice(at: u32, name: &str) -> Fault {
    Fault::new(at, format!("%{name} is defined twice"))
}

fn not_a(at: u32, name: &str, what: &str) -> Fault {
    Fault::new(at, format!("%{name} is not a {what}"))
}

fn mistyped(at: u32, name: &str, actual: Type, wanted: Type) -> Fault {
    let wanted = if wanted == Type::Other { "another type".to_owned() } else { wanted.to_string() };
    Fault::new(at, format!("%{name} is {actual}, but is used as {wanted}"))
}

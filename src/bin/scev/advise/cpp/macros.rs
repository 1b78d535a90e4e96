//! The macros of a module, which its syntax tree cannot show.

use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Macro {
    /// A decimal number of type `int`.
    Int,
    /// It names no variable, and declares none.
    Constant,
    Other,
}

/// Each name that is defined anywhere in the module, with the least that is known of its definitions.
pub struct Macros(BTreeMap<String, Macro>);

impl Macros {
    /// From the nodes that `-fdebug-macro` writes. There are none if the module has no such list.
    pub fn read(module: &str) -> Option<Macros> {
        let mut macros: BTreeMap<String, Macro> = BTreeMap::new();
        for rest in module.split("!DIMacro(type: DW_MACINFO_define").skip(1) {
            // A quote inside a string is written as an escape.
            let mut strings = rest.lines().next()?.split('"').skip(1).step_by(2);
            let head = strings.next()?;
            let value = strings.next().unwrap_or_default();
            let is_literal = value.starts_with(|it: char| it.is_ascii_digit())
                && value.chars().all(|it| it.is_ascii_alphanumeric() || it == '.');
            let kind = match head {
                _ if head.contains('(') => Macro::Other,
                _ if is_literal && value.parse::<i32>().is_ok() => Macro::Int,
                _ if is_literal || value == head || value == "__null" => Macro::Constant,
                _ => Macro::Other,
            };
            let known = macros.entry(head.split('(').next()?.into()).or_insert(kind);
            *known = kind.max(*known);
        }
        (!macros.is_empty()).then_some(Macros(macros))
    }

    pub fn get(&self, name: &str) -> Option<Macro> {
        self.0.get(name).copied()
    }
}

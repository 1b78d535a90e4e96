//! Global variables and the signatures of functions, each parsed when it is first named.

use super::Module;
use super::attributes::{EXTERN_WEAK, RETURNS_TWICE, Stated};
use super::constant::HeldAddress;
use super::fault::Parsed;
use super::module::Lazy;
use super::name::canonical;
use super::token::{Cursor, Kind};
use crate::ir::{ConstantData, Global, Type};
use crate::limits::fixed::input::{MAX_ALIASES, MAX_DATA_BYTES};
use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

/// These return twice whether or not they are declared so.
const RETURNING_TWICE: [&str; 10] = [
    "llvm.eh.sjlj.setjmp",
    "setjmp",
    "_setjmp",
    "_setjmp3",
    "_setjmpex",
    "sigsetjmp",
    "__sigsetjmp",
    "savectx",
    "getcontext",
    "vfork",
];

pub(super) struct Variable {
    global: Arc<Global>,
    /// The symbol that an alias stands for.
    aliasee: Option<Box<str>>,
    addresses: Vec<HeldAddress>,
}

pub(super) enum Symbol {
    Variable(Lazy<Variable>),
    Function { header: Lazy<Box<Signature>>, has_body: bool },
}

pub(super) struct Parameter {
    pub ty: Type,
    pub stated: Stated,
    /// Where its name is written; empty if it has none.
    pub name: Range<u32>,
}

pub(super) struct Signature {
    /// `None` for `void`.
    pub result: Option<Type>,
    pub of_result: Stated,
    pub parameters: Vec<Parameter>,
    pub of_function: Stated,
}

impl<'a> Module<'a> {
    pub(super) fn signature<'m>(&self, header: &'m Lazy<Box<Signature>>) -> Parsed<&'m Signature> {
        Ok(header.get(self.source, |cursor| self.header(cursor).map(Box::new))?)
    }

    /// What lies between `define` or `declare` and the body.
    pub(super) fn header(&self, mut cursor: Cursor<'_, 'a>) -> Parsed<Signature> {
        while cursor.eat(Kind::Metadata) {}
        let of_result = self.attributes(&mut cursor)?;
        let result = self.ty(&mut cursor)?.result();
        cursor.expect(Kind::Global, "the function's name")?;
        let items = cursor.group(Kind::Paren)?.items().filter(|item| item.text() != "...");
        let parameters = items.map(|item| self.parameter(item)).collect::<Parsed<_>>()?;
        let of_function = self.attributes(&mut cursor)?;
        Ok(Signature { result, of_result, parameters, of_function })
    }

    fn parameter(&self, mut item: Cursor<'_, 'a>) -> Parsed<Parameter> {
        let ty = self.ty(&mut item)?.model();
        let stated = self.attributes(&mut item)?;
        let name = item.offset()..item.offset() + item.text().len() as u32;
        item.eat(Kind::Local);
        item.finish()?;
        Ok(Parameter { ty, stated, name })
    }

    pub(super) fn global(&self, symbol: &Symbol) -> Parsed<Arc<Global>> {
        if let Symbol::Variable(text) = symbol
            && let Variable { global, addresses, .. } = self.variable(text)?
            && let Some(data) = &global.data
        {
            let is_nonnull = |held: &&HeldAddress| {
                self.symbol(&held.symbol, 0).and_then(|it| self.by_itself(it)).is_ok_and(|it| it.nonnull)
            };
            data.nonnull.get_or_init(|| addresses.iter().filter(is_nonnull).map(|held| held.part).collect());
        }
        self.by_itself(symbol)
    }

    /// It looks at no other symbol, since constants may hold each other's addresses.
    fn by_itself(&self, symbol: &Symbol) -> Parsed<Arc<Global>> {
        match symbol {
            Symbol::Variable(text) => Ok(self.variable(text)?.global.clone()),
            Symbol::Function { header, .. } => {
                let Signature { of_result, of_function, .. } = self.signature(header)?;
                let space = of_function.address_space.unwrap_or(self.layout.code_space());
                Ok(Arc::new(Global {
                    nonnull: space == 0 && !of_result.has(EXTERN_WEAK),
                    align_log2: self.layout.function_align(of_function.align).trailing_zeros(),
                    ..Global::default()
                }))
            }
        }
    }

    /// Whether a call of the symbol with this canonical name may return twice.
    pub(super) fn returns_twice<'m>(&'m self, mut name: &'m str) -> bool {
        for _ in 0..MAX_ALIASES {
            match self.symbol(name, 0) {
                _ if RETURNING_TWICE.contains(&name) => return true,
                Ok(Symbol::Function { header, .. }) => {
                    return self.signature(header).is_ok_and(|it| it.of_function.has(RETURNS_TWICE));
                }
                Ok(Symbol::Variable(text)) => match self.variable(text).map(|it| it.aliasee.as_deref()) {
                    Ok(Some(aliasee)) => name = aliasee,
                    _ => return false,
                },
                Err(_) => return false,
            }
        }
        true
    }

    fn variable<'m>(&self, text: &'m Lazy<Variable>) -> Parsed<&'m Variable> {
        text.get(self.source, |cursor| self.read_variable(cursor))
    }

    fn read_variable(&self, mut cursor: Cursor<'_, 'a>) -> Parsed<Variable> {
        let words = cursor.places().take_while(|at| matches!(at.peek(), Kind::Word | Kind::Paren));
        let words: Vec<&str> = words.map(|at| at.text()).collect();
        let says = |any: &[&str]| any.iter().any(|word| words.contains(word));
        if says(&["alias", "ifunc"]) {
            let end = cursor.places().last().unwrap_or(cursor).skipped();
            let aliasee = cursor.globals_until(&end).next().map(|name| canonical(name).into());
            return Ok(Variable {
                global: Arc::new(Global { is_pinned: true, ..Global::default() }),
                aliasee,
                addresses: Vec::new(),
            });
        }
        let stated = self.attributes(&mut cursor)?;
        let ty = self.ty(&mut cursor)?;
        let replaceable = says(&["external", "extern_weak", "weak", "linkonce", "common", "appending"])
            || self.interposes && !says(&["dso_local", "private", "internal", "hidden", "protected"]);
        let size = ty.fixed_stride().filter(|_| !replaceable);
        let unchanging = says(&["constant"]) && !says(&["externally_initialized"]);
        let mut addresses = Vec::new();
        let data = size.filter(|&size| unchanging && size <= MAX_DATA_BYTES).and_then(|size| {
            let mut bytes = vec![None; size as usize];
            self.fill(cursor, &ty, (0, &mut bytes), &mut addresses)?;
            Some(ConstantData { bytes, big_endian: self.layout.big_endian, nonnull: OnceLock::new() })
        });
        let (mut align, mut is_pinned) = (ty.align, false);
        for mut item in cursor.items().skip(1) {
            match item.take() {
                "align" => align = item.number()?,
                "!absolute_symbol" => is_pinned = true,
                _ => {}
            }
        }
        let global = Global {
            size,
            extent: ty.fixed_stride().unwrap_or(0),
            align_log2: align.max(1).trailing_zeros(),
            nonnull: stated.address_space.unwrap_or(0) == 0 && !stated.has(EXTERN_WEAK) && !is_pinned,
            is_constant: says(&["constant"]),
            is_pinned,
            data,
        };
        Ok(Variable { global: Arc::new(global), aliasee: None, addresses })
    }
}

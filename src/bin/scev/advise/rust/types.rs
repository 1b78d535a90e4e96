//! The part of Rust that is understood: code that runs nothing of the user's, cannot jump, and ends unless it panics.
//!
//! Any operator, index or method may be overloaded, so syntax alone shows nothing. An expression is *plain* if it has a
//! type here, and it has one only if each of its parts is built in or of the standard library for those types.

use super::super::scope::{Declared, MOST_NODES, Scope, only, parts};
use super::super::source::{around, below, contains, field, unwrapped};
use scev::llvm::{Shape, SourceType};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use tree_sitter::Node;

/// The methods that each integer has itself, so that no trait can stand in for them.
#[rustfmt::skip]
const OF_INTEGERS: [&str; 26] = [
    "wrapping_add", "wrapping_sub", "wrapping_mul", "wrapping_neg", "wrapping_shl", "wrapping_shr", "saturating_add", "saturating_sub",
    "saturating_mul", "rotate_left", "rotate_right", "swap_bytes", "reverse_bits", "to_be", "to_le", "count_ones", "count_zeros",
    "leading_zeros", "trailing_zeros", "abs_diff", "pow", "div_euclid", "rem_euclid", "min", "max", "clamp",
];
const OF_SIGNED: [&str; 4] = ["abs", "signum", "wrapping_abs", "unsigned_abs"];
#[rustfmt::skip]
const OF_FLOATS: [&str; 18] = [
    "abs", "sqrt", "min", "max", "clamp", "floor", "ceil", "round", "trunc", "mul_add", "copysign", "recip", "powi", "powf", "exp", "ln", "sin",
    "cos",
];
/// Those whose result is unsigned.
const TO_UNSIGNED: [&str; 6] =
    ["count_ones", "count_zeros", "leading_zeros", "trailing_zeros", "abs_diff", "unsigned_abs"];

/// A primitive, by the methods that it has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Signed,
    /// An unsigned integer, or one whose sign is not known.
    Integer,
    Float,
    /// `bool` or `char`.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Number(Number),
    Data(SourceType),
    /// A slice or a vector that is known by the type that is written for it, with its element if that is a number.
    Sequence(Option<Number>),
    /// A value that nothing plain can be done with, such as that of a statement.
    Inert,
}

pub struct Types<'t> {
    pub scope: Scope<'t>,
    is_generic: bool,
    /// What [`Types::is_same_everywhere`] has found, by the offset of a declaration.
    settled: RefCell<BTreeMap<usize, bool>>,
    runs_foreign_len: OnceCell<bool>,
}

fn primitive(name: &str) -> Option<Number> {
    match name {
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => Some(Number::Signed),
        "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => Some(Number::Integer),
        "f32" | "f64" => Some(Number::Float),
        "bool" | "char" => Some(Number::Other),
        _ => None,
    }
}

impl<'t> Types<'t> {
    pub fn new(scope: Scope<'t>) -> Types<'t> {
        let is_generic = scope.debug.is_generic(&scope.frame);
        Types { scope, is_generic, settled: RefCell::default(), runs_foreign_len: OnceCell::new() }
    }

    fn text(&self, node: Node<'_>) -> &'t str {
        self.scope.source.of(node)
    }

    /// The element of a written `&[T]`, `Vec<T>` or `&Vec<T>`.
    fn written_element(&self, mut ty: Node<'t>) -> Option<Node<'t>> {
        while ty.kind() == "reference_type" {
            ty = field(ty, "type")?;
        }
        match ty.kind() {
            "array_type" => field(ty, "element"),
            "generic_type" if self.text(field(ty, "type")?) == "Vec" => only(field(ty, "type_arguments")?),
            _ => None,
        }
    }

    pub fn is_number(&self, node: Node<'t>) -> bool {
        self.number(node).is_some()
    }

    fn number(&self, node: Node<'t>) -> Option<Number> {
        match self.of(node)? {
            Type::Number(number) => Some(number),
            _ => None,
        }
    }

    /// A number, or a reference to one: the operators take both.
    fn operand(&self, node: Node<'t>) -> Option<Number> {
        match self.dereferenced(self.of(node)?) {
            Type::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Whether an expression is a slice, an array or a vector, perhaps behind references.
    pub fn is_sequence(&self, node: Node<'t>) -> bool {
        self.of(node).is_some_and(|it| matches!(it, Type::Sequence(_)) || self.element(it).is_some())
    }

    fn typed(&self, ty: SourceType) -> Type {
        match self.scope.debug.shape(ty) {
            Shape::Signed(_) => Type::Number(Number::Signed),
            // That of no bits is `()`.
            Shape::Unsigned(1..) => Type::Number(Number::Integer),
            Shape::Float => Type::Number(Number::Float),
            Shape::Bool => Type::Number(Number::Other),
            _ => Type::Data(ty),
        }
    }

    fn shape(&self, ty: Type) -> Shape {
        match ty {
            Type::Data(ty) => self.scope.debug.shape(ty),
            _ => Shape::Other,
        }
    }

    fn dereferenced(&self, mut ty: Type) -> Type {
        for _ in 0..MOST_NODES {
            let Shape::Reference(inner) = self.shape(ty) else { break };
            ty = self.typed(inner);
        }
        ty
    }

    fn element(&self, ty: Type) -> Option<Type> {
        if let Type::Sequence(element) = ty {
            return element.map(Type::Number);
        }
        match self.shape(self.dereferenced(ty)) {
            Shape::Array(element) | Shape::Container(element) => Some(self.typed(element)),
            _ => None,
        }
    }

    /// The type of an expression or a statement, if it is plain.
    pub fn of(&self, node: Node<'t>) -> Option<Type> {
        if node.descendant_count() > MOST_NODES {
            return None;
        }
        let child = |label: &str| field(node, label);
        let inner = || parts(node).last().copied();
        let number = match node.kind() {
            "integer_literal" | "float_literal" => self.literal(node),
            "boolean_literal" | "char_literal" => Number::Other,
            "identifier" | "self" => return self.variable(node),
            "scoped_identifier" if matches!(self.text(child("name")?), "MIN" | "MAX") => {
                primitive(self.text(child("path")?))?
            }
            "parenthesized_expression" | "else_clause" if parts(node).len() == 1 => return self.of(inner()?),
            "field_expression" => return self.member(node),
            "index_expression" => {
                // No crate can add an index that is a number to these types, so it is a `usize`.
                self.number(inner()?)?;
                return self.element(self.of(node.named_child(0)?)?);
            }
            "unary_expression" if node.child(0)?.kind() == "*" => {
                let Shape::Reference(ty) = self.shape(self.of(inner()?)?) else { return None };
                return Some(self.typed(ty));
            }
            "unary_expression" => self.operand(inner()?)?,
            "binary_expression" => {
                let left = self.operand(child("left")?)?;
                self.operand(child("right")?)?;
                let is_test =
                    matches!(self.scope.source.operator(node), "==" | "!=" | "<" | "<=" | ">" | ">=");
                if is_test { Number::Other } else { left }
            }
            "type_cast_expression" => {
                self.number(child("value")?)?;
                primitive(self.text(child("type")?))?
            }
            "call_expression" => self.call(node)?,
            "block" => {
                let mut last = Type::Inert;
                for statement in parts(node) {
                    last = self.value(statement)?;
                }
                return Some(last);
            }
            "if_expression" => {
                self.condition(child("condition")?)?;
                let first = self.of(child("consequence")?)?;
                return child("alternative").map_or(Some(first), |it| Some(either(first, self.of(it)?)));
            }
            "match_expression" => return self.arms(node),
            _ => return self.statement(node).map(|()| Type::Inert),
        };
        Some(Type::Number(number))
    }

    /// The type of what is passed on. It must not be data, which might be dropped, or coerced through `Deref`.
    fn value(&self, node: Node<'t>) -> Option<Type> {
        self.of(node).filter(|it| matches!(it, Type::Number(_) | Type::Inert))
    }

    fn statement(&self, node: Node<'t>) -> Option<()> {
        let child = |label: &str| field(node, label);
        let is_plain = match node.kind() {
            "empty_statement" | "unit_expression" => true,
            "expression_statement" => self.value(node.named_child(0)?).is_some(),
            "tuple_expression" => parts(node).into_iter().all(|it| self.is_number(it)),
            "let_declaration" if child("alternative").is_none() => match child("type") {
                Some(_) => self.is_number(child("value")?),
                None => self.is_matched(child("value")?, child("pattern")?),
            },
            "assignment_expression" => {
                let [left, right] = [child("left")?, child("right")?];
                match self.of(left)? {
                    Type::Number(_) => self.is_number(right),
                    // What can be read out of a slice is `Copy`, so the old value needs no drop.
                    Type::Data(ty) => {
                        [left, right].iter().all(|it| it.kind() == "index_expression")
                            && self.of(right)? == Type::Data(ty)
                    }
                    _ => false,
                }
            }
            "compound_assignment_expr" => {
                self.is_number(child("left")?) && self.operand(child("right")?).is_some()
            }
            "for_expression" => {
                let head = self.scope.source.head(node)?;
                self.is_number(head.start) && self.is_number(head.bound) && self.of(child("body")?).is_some()
            }
            _ => false,
        };
        is_plain.then_some(())
    }

    /// Whether a value can be bound to a pattern. Only an element may be borrowed, so no variable changes under another name.
    fn is_matched(&self, value: Node<'t>, pattern: Node<'t>) -> bool {
        if below(pattern).any(|it| it.kind() == "macro_invocation") {
            return false;
        }
        let place = if value.kind() == "reference_expression" { field(value, "value") } else { Some(value) };
        match place.filter(|it| it.kind() == "index_expression") {
            Some(element) => self.of(element).is_some(),
            None => self.value(value).is_some() && !below(pattern).any(|it| it.kind() == "ref"),
        }
    }

    fn condition(&self, node: Node<'t>) -> Option<()> {
        match node.kind() {
            "let_chain" => parts(node).into_iter().try_for_each(|it| self.condition(it)),
            "let_condition" => self.is_matched(field(node, "value")?, field(node, "pattern")?).then_some(()),
            _ => self.number(node).map(drop),
        }
    }

    fn arms(&self, node: Node<'t>) -> Option<Type> {
        let body = field(node, "body")?;
        let mut all: Option<Type> = None;
        for arm in parts(body) {
            let pattern = field(arm, "pattern")?;
            if arm.named_child(0) != Some(pattern) || !self.is_matched(field(node, "value")?, pattern) {
                return None;
            }
            if let Some(guard) = field(pattern, "condition") {
                self.condition(guard)?;
            }
            let ty = self.value(field(arm, "value")?)?;
            all = Some(all.map_or(ty, |it| either(it, ty)));
        }
        all
    }

    fn literal(&self, node: Node<'_>) -> Number {
        let text = self.text(node);
        let has_float_suffix = !text.starts_with("0x") && text.contains('f');
        if node.kind() == "float_literal" || has_float_suffix {
            Number::Float
        } else if text.contains('i') {
            Number::Signed
        } else {
            Number::Integer
        }
    }

    fn member(&self, node: Node<'t>) -> Option<Type> {
        let owner = self.dereferenced(self.of(field(node, "value")?)?);
        let (Type::Data(record), Shape::Record) = (owner, self.shape(owner)) else { return None };
        let name = field(node, "field")?;
        let prefix = if name.kind() == "integer_literal" { "__" } else { "" };
        let name = format!("{prefix}{}", self.text(name));
        Some(self.typed(self.scope.debug.member_type(record, &name, &self.scope.frame)?))
    }

    fn call(&self, node: Node<'t>) -> Option<Number> {
        if !parts(field(node, "arguments")?).into_iter().all(|it| self.is_number(it)) {
            return None;
        }
        let Some((receiver, method)) = self.scope.source.method(node) else {
            return primitive(self.text(field(node, "function")?).strip_suffix("::from")?);
        };
        if method == "len" {
            return self.has_plain_length(receiver).then_some(Number::Integer);
        }
        let number = self.number(receiver)?;
        let is_own = match number {
            Number::Signed => OF_INTEGERS.contains(&method) || OF_SIGNED.contains(&method),
            Number::Integer => OF_INTEGERS.contains(&method),
            Number::Float => OF_FLOATS.contains(&method),
            Number::Other => false,
        };
        is_own.then_some(if TO_UNSIGNED.contains(&method) { Number::Integer } else { number })
    }

    /// Whether `node.len()` may call a trait's method. That is found first unless the receiver is a shared slice.
    fn may_hide_length(&self, node: Node<'t>) -> bool {
        let source = self.scope.source;
        let is_shared_slice = node.kind() == "identifier"
            && self.declared_type(node).is_some_and(|ty| {
                let slice = field(ty, "type").filter(|it| it.kind() == "array_type");
                ty.kind() == "reference_type"
                    && parts(ty).iter().all(|it| it.kind() != "mutable_specifier")
                    && slice.is_some_and(|it| field(it, "length").is_none())
            });
        !is_shared_slice && (source.redefines("len") || source.may_import_traits())
    }

    fn declared_type(&self, name: Node<'t>) -> Option<Node<'t>> {
        let Declared::At(token) = self.scope.declaration(name) else { return None };
        let declaration = token.parent().filter(|&it| field(it, "pattern") == Some(token))?;
        field(declaration, "type")
    }

    /// Whether a `node.len()` of the user's is plain. If it is a trait's and has left no code, it has no effect.
    fn has_plain_length(&self, node: Node<'t>) -> bool {
        let runs_foreign = || *self.runs_foreign_len.get_or_init(|| self.scope.debug.may_run_foreign("len"));
        self.is_sequence(node) && !(self.may_hide_length(node) && runs_foreign())
    }

    /// The text for a sequence's length, in which no trait has a say.
    pub fn length_of(&self, sequence: Node<'t>) -> String {
        let whole = if self.may_hide_length(sequence) { "[..]" } else { "" };
        format!("{}{whole}.len()", self.text(sequence))
    }

    fn variable(&self, name: Node<'t>) -> Option<Type> {
        let token = match self.scope.declaration(name) {
            Declared::At(token) => token,
            Declared::Outside => self.constant(name)?,
            Declared::Unknown => return None,
        };
        let declaration = token.parent()?;
        if matches!(declaration.kind(), "const_item" | "const_parameter") {
            return self.written_number(field(declaration, "type")?).map(Type::Number);
        }
        // The debug info of a closure has only what it captures, which may be a part of a variable, or what that refers to.
        if around(name).any(|it| it.kind() == "closure_expression" && !contains(it, token)) {
            return self.written(
                field(declaration, "type").filter(|_| field(declaration, "pattern") == Some(token))?,
            );
        }
        let ty = self.typed(self.scope.variable(token, name)?);
        if !self.is_generic || self.is_same_everywhere(token) {
            return Some(ty);
        }
        let is_written_sequence =
            field(declaration, "type").and_then(|it| self.written_element(it)).is_some();
        (is_written_sequence && self.element(ty).is_some()).then_some(Type::Sequence(None))
    }

    /// A written number, or a reference to a slice or an array.
    fn written(&self, ty: Node<'t>) -> Option<Type> {
        match field(ty, "type").filter(|it| ty.kind() == "reference_type" && it.kind() == "array_type") {
            Some(array) => Some(Type::Sequence(self.written_number(field(array, "element")?))),
            None => self.written_number(ty).map(Type::Number),
        }
    }

    fn written_number(&self, ty: Node<'_>) -> Option<Number> {
        primitive(self.text(ty)).filter(|_| !self.scope.source.redefines(self.text(ty)))
    }

    /// Whether the text alone fixes the type of the variable that a token declares, in whatever instantiation.
    fn is_same_everywhere(&self, token: Node<'t>) -> bool {
        if let Some(&known) = self.settled.borrow().get(&token.start_byte()) {
            return known;
        }
        let declaration = token.parent().filter(|&it| field(it, "pattern") == Some(token));
        let is_fixed = declaration.is_some_and(|it| match (field(it, "type"), it.kind()) {
            (Some(ty), _) => self.written_element(ty).unwrap_or(ty).kind() == "primitive_type",
            (None, "let_declaration") => field(it, "value").is_some_and(|value| self.is_number(value)),
            (None, "for_expression") => {
                self.scope.source.head(it).is_some_and(|head| self.is_number(head.bound))
            }
            _ => false,
        });
        self.settled.borrow_mut().insert(token.start_byte(), is_fixed);
        is_fixed
    }

    /// The token that declares a name as a constant of its module, or as a constant parameter.
    fn constant(&self, name: Node<'t>) -> Option<Node<'t>> {
        for outer in around(name) {
            let (list, is_last) = match outer.kind() {
                "source_file" => (Some(outer), true),
                "mod_item" => (field(outer, "body"), true),
                "block" if parts(outer).into_iter().any(|it| self.scope.source.may_declare(it)) => {
                    return None;
                }
                // The items of an outer function's block might hide the module's.
                "function_item" if around(outer).any(|it| it.kind() == "block") => return None,
                _ => (field(outer, "type_parameters"), false),
            };
            let names = list.into_iter().flat_map(parts).filter_map(|it| field(it, "name"));
            let found: Vec<Node<'t>> = names.filter(|&it| self.text(it) == self.text(name)).collect();
            match found[..] {
                [] if !is_last => {}
                [only] => return Some(only),
                _ => return None,
            }
        }
        None
    }

    /// Whether `as usize` keeps the order of a variable's values that are not negative, on any target.
    pub fn fits_usize(&self, name: Node<'t>) -> bool {
        let Declared::At(token) = self.scope.declaration(unwrapped(name)) else { return false };
        let debug = self.scope.debug;
        self.scope.variable(token, name).is_some_and(|ty| {
            matches!(debug.shape(ty), Shape::Signed(..=32) | Shape::Unsigned(..=32))
                || debug.type_name(ty).is_some_and(|it| it.ends_with("size"))
        })
    }
}

/// The type of a choice between two values. An integer literal takes its sign from the other.
fn either(first: Type, second: Type) -> Type {
    if matches!(second, Type::Number(_)) { first } else { Type::Inert }
}

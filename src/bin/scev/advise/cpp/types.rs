//! The part of C++ that is understood: code that runs nothing of the user's, and stores only numbers.
//!
//! Any operator may be overloaded, so syntax alone shows nothing. An expression is *plain* if it has a type here, and it
//! has one only if each of its parts is built in or of a standard container for those types.

use super::super::scope::{Declared, MOST_NODES, Scope, only, parts};
use super::super::source::{around, below, field};
use super::super::syntax::target;
use super::macros::{Macro, Macros};
use scev::llvm::{Shape, SourceType};
use tree_sitter::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Integer {
    pub is_signed: bool,
    pub bits: u64,
}

const INT: Integer = Integer { is_signed: true, bits: 32 };
/// Where `size_t` is narrower, a value that is negative still converts to more than any size.
const SIZE: Integer = Integer { is_signed: false, bits: 64 };

/// That of a value: a reference is seen through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Integer(Integer),
    Float,
    /// Some other built-in number.
    Number,
    Data(SourceType),
}

pub struct Types<'t> {
    pub scope: Scope<'t>,
    pub macros: &'t Macros,
}

impl<'t> Types<'t> {
    fn text(&self, node: Node<'_>) -> &'t str {
        self.scope.source.of(node)
    }

    pub fn is_number(&self, node: Node<'t>) -> bool {
        self.number(node).is_some()
    }

    fn number(&self, node: Node<'t>) -> Option<Type> {
        self.of(node).filter(|it| !matches!(it, Type::Data(_)))
    }

    pub fn shape(&self, node: Node<'t>) -> Shape {
        match self.of(node) {
            Some(Type::Data(ty)) => self.scope.debug.shape(ty),
            _ => Shape::Other,
        }
    }

    pub fn is_container(&self, node: Node<'t>) -> bool {
        matches!(self.shape(node), Shape::Container(_))
    }

    pub fn is_reference(&self, node: Node<'t>) -> bool {
        self.declared(node).is_some_and(|it| matches!(self.scope.debug.shape(it), Shape::Reference(_)))
    }

    fn typed(&self, mut ty: SourceType) -> Type {
        if let Shape::Reference(inner) = self.scope.debug.shape(ty) {
            ty = inner;
        }
        match self.scope.debug.shape(ty) {
            Shape::Signed(bits) => Type::Integer(Integer { is_signed: true, bits }),
            Shape::Unsigned(bits) => Type::Integer(Integer { is_signed: false, bits }),
            Shape::Float => Type::Float,
            Shape::Bool => Type::Number,
            _ => Type::Data(ty),
        }
    }

    /// The type that a variable or a member is declared with.
    pub fn declared(&self, node: Node<'t>) -> Option<SourceType> {
        let scope = &self.scope;
        let pointee = |pointer: SourceType| match scope.debug.shape(pointer) {
            Shape::Pointer(ty) => Some(ty),
            _ => None,
        };
        let member = |record: SourceType, name: Node<'_>| {
            let is_record = scope.debug.shape(record) == Shape::Record;
            scope.debug.member_type(record, self.text(name), &scope.frame).filter(|_| is_record)
        };
        match node.kind() {
            "this" => Some(scope.named("this").next()?.ty),
            "identifier" if self.macros.get(self.text(node)).is_none() => match scope.declaration(node) {
                Declared::At(token) => scope.variable(token, node),
                Declared::Outside if scope.named(self.text(node)).next().is_none() => {
                    member(pointee(scope.named("this").next()?.ty)?, node)
                }
                _ => None,
            },
            "field_expression" => {
                let Type::Data(owner) = self.of(field(node, "argument")?)? else { return None };
                let record = if scope.source.operator(node) == "." { owner } else { pointee(owner)? };
                member(
                    record,
                    field(node, "field").filter(|_| matches!(scope.source.operator(node), "." | "->"))?,
                )
            }
            _ => None,
        }
    }

    /// The type of an expression, if it is plain.
    pub fn of(&self, node: Node<'t>) -> Option<Type> {
        if node.descendant_count() > MOST_NODES {
            return None;
        }
        let child = |label: &str| field(node, label);
        let operator = self.scope.source.operator(node);
        match node.kind() {
            "number_literal" if self.text(node).parse::<i32>().is_ok() => Some(Type::Integer(INT)),
            "number_literal" | "char_literal" | "true" | "false" => Some(Type::Number),
            "identifier" if self.macros.get(self.text(node)) == Some(Macro::Int) => Some(Type::Integer(INT)),
            "identifier" | "this" | "field_expression" => Some(self.typed(self.declared(node)?)),
            "parenthesized_expression" => self.of(only(node)?),
            "pointer_expression" if operator == "*" => match self.shape(child("argument")?) {
                Shape::Pointer(ty) => Some(self.typed(ty)),
                _ => None,
            },
            "subscript_expression" => {
                self.number(only(child("indices")?)?)?;
                match self.shape(child("argument")?) {
                    Shape::Pointer(ty) | Shape::Array(ty) | Shape::Container(ty) => Some(self.typed(ty)),
                    _ => None,
                }
            }
            "call_expression" => self.call(node),
            "cast_expression" => self.cast(child("type")?, child("value")?),
            "unary_expression" => self.number(child("argument")?).map(|_| Type::Number),
            "update_expression" => self.number(child("argument")?),
            "assignment_expression" => self.number(child("right")?).and(self.number(child("left")?)),
            "binary_expression" => {
                let common = converted(self.number(child("left")?)?, self.number(child("right")?)?);
                Some(if matches!(operator, "+" | "-" | "*" | "/" | "%" | "&") {
                    common
                } else {
                    Type::Number
                })
            }
            "conditional_expression" => {
                self.number(child("condition")?)?;
                self.number(child("consequence")?)?;
                self.number(child("alternative")?).map(|_| Type::Number)
            }
            _ => None,
        }
    }

    fn cast(&self, ty: Node<'_>, value: Node<'t>) -> Option<Type> {
        self.number(value)?;
        match self.text(ty).trim_start_matches("std::") {
            "int" => Some(Type::Integer(INT)),
            "size_t" => Some(Type::Integer(SIZE)),
            "void" => None,
            _ => {
                let name = if ty.kind() == "type_descriptor" { only(ty)? } else { ty };
                matches!(name.kind(), "primitive_type" | "sized_type_specifier").then_some(Type::Number)
            }
        }
    }

    fn call(&self, node: Node<'t>) -> Option<Type> {
        let function = field(node, "function")?;
        let arguments = field(node, "arguments")?;
        if function.kind() == "template_function" && self.text(field(function, "name")?) == "static_cast" {
            return self.cast(only(field(function, "arguments")?)?, only(arguments)?);
        }
        if function.kind() == "primitive_type" {
            return self.cast(function, only(arguments)?);
        }
        let (object, method) = self.scope.source.method(node)?;
        let Shape::Container(element) = self.shape(object) else { return None };
        match method {
            "size" | "length" => Some(Type::Integer(SIZE)),
            "at" => self.number(only(arguments)?).map(|_| self.typed(element)),
            _ => None,
        }
    }

    /// Whether a statement is plain. It may leave early, but nothing can jump into it.
    pub fn is_plain(&self, node: Node<'t>) -> bool {
        match node.kind() {
            "compound_statement"
            | "expression_statement"
            | "if_statement"
            | "else_clause"
            | "condition_clause"
            | "for_statement"
            | "while_statement"
            | "break_statement"
            | "continue_statement" => parts(node).into_iter().all(|it| self.is_plain(it)),
            // The value may be converted by a constructor of the user's, but the loop is over by then.
            "return_statement" => parts(node).into_iter().all(|it| self.is_number(it)),
            "declaration" => {
                let is_variable = |declarator: Node<'t>| {
                    let name = field(declarator, "declarator").map(|it| only(it).unwrap_or(it));
                    declarator.kind() == "init_declarator"
                        && name.is_some_and(|it| it.kind() == "identifier" && self.is_number(it))
                        && field(declarator, "value").is_some_and(|it| self.is_number(it))
                };
                let is_automatic = |it: Node<'_>| {
                    Some(it) == field(node, "type") && !self.text(it).contains(['(', '{'])
                        || self.text(it) == "const"
                };
                parts(node).into_iter().all(|it| is_automatic(it) || is_variable(it))
            }
            _ => self.is_number(node),
        }
    }

    /// Whether a variable changes only where the text assigns to it by name: nothing has its address.
    pub fn is_private(&self, name: Node<'t>) -> bool {
        let scope = &self.scope;
        let Declared::At(token) = scope.declaration(name) else { return false };
        let Some(ty) = self.declared(name).filter(|_| name.kind() == "identifier") else { return false };
        if self.is_reference(name) {
            return false;
        }
        if scope.debug.is_const(ty) {
            return true;
        }
        let is_scope = |it: &Node<'_>| matches!(it.kind(), "for_statement" | "function_definition");
        let within = around(token).find(is_scope).filter(|it| it.descendant_count() <= MOST_NODES);
        let Some(within) = within else { return false };
        let is_mention = |it: &Node<'_>| {
            *it != token
                && it.child_count() == 0
                && it.kind() != "field_identifier"
                && self.text(*it) == self.text(name)
        };
        below(within).filter(is_mention).all(|it| self.keeps_address(it))
    }

    /// Whether a use of a variable is known not to bind a reference to it, or take its address.
    fn keeps_address(&self, usage: Node<'t>) -> bool {
        if around(usage).any(|it| it.kind() == "lambda_expression") {
            return false;
        }
        let mut child = usage;
        for parent in around(usage).skip(1) {
            match parent.kind() {
                // These may give the variable itself.
                "parenthesized_expression" | "conditional_expression" => {}
                _ if target(parent).is_some_and(|it| it.byte_range().contains(&usage.start_byte())) => {
                    if !self.is_number(parent) {
                        return false;
                    }
                }
                "expression_statement" | "for_statement" | "condition_clause" | "return_statement" => {
                    return true;
                }
                "binary_expression" | "unary_expression" | "assignment_expression" | "cast_expression" => {
                    return self.is_number(parent);
                }
                "field_expression" => return self.scope.source.operator(parent) == "->",
                "subscript_argument_list" => return parent.parent().is_some_and(|it| self.of(it).is_some()),
                "init_declarator" => {
                    let declared = field(parent, "declarator").and_then(|it| self.declared(it));
                    return field(parent, "declarator") == Some(child)
                        || declared.is_some_and(|it| self.is_value(it));
                }
                // tree-sitter reads `std::vector<int> v(n);` as the declaration of a function.
                "argument_list" | "parameter_declaration" => return self.is_copied_by(parent),
                _ => return false,
            }
            child = parent;
        }
        false
    }

    fn is_value(&self, ty: SourceType) -> bool {
        matches!(
            self.scope.debug.shape(ty),
            Shape::Signed(_) | Shape::Unsigned(_) | Shape::Float | Shape::Bool
        )
    }

    /// Whether the arguments of a call go to a cast, or to a standard container of numbers, which keeps no reference.
    fn is_copied_by(&self, arguments: Node<'t>) -> bool {
        let is_call = |it: &Node<'_>| {
            matches!(it.kind(), "call_expression" | "init_declarator" | "function_declarator")
        };
        let Some(call) = around(arguments).take(3).find(is_call) else { return false };
        let object = self.scope.source.method(call).map(|it| it.0).or(field(call, "declarator"));
        self.is_number(call)
            || object.is_some_and(
                |it| matches!(self.shape(it), Shape::Container(element) if self.is_value(element)),
            )
    }
}

/// The usual arithmetic conversions.
fn converted(left: Type, right: Type) -> Type {
    let (Type::Integer(left), Type::Integer(right)) = (left, right) else { return Type::Number };
    let promoted = [left, right].map(|it| if it.bits < INT.bits { INT } else { it });
    Type::Integer(promoted.into_iter().max_by_key(|it| (it.bits, !it.is_signed)).unwrap_or(INT))
}

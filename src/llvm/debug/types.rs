//! The variables of a source function, and what their types let an expression do.

use super::{DebugInfo, Frame};
use crate::limits::fixed::input::MAX_FRAMES;
use std::iter;

/// A type of the source. The [`DebugInfo`] that gave it tells its [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceType(u32);

/// A parameter or an automatic variable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceVariable {
    /// As the source writes it.
    pub name: String,
    /// Where it is declared, from 1. It is 0 for C++'s `this`.
    pub line: u32,
    /// As it is in this instantiation, if the function is generic.
    pub ty: SourceType,
}

/// What a type is, without its aliases and its `const`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A built-in signed integer of so many bits.
    Signed(u64),
    /// A built-in unsigned integer of so many bits.
    Unsigned(u64),
    /// A built-in floating-point number.
    Float,
    /// A built-in Boolean.
    Bool,
    /// A reference, or Rust's `Box`.
    Reference(SourceType),
    /// A raw pointer.
    Pointer(SourceType),
    /// A built-in array, or a reference to a Rust slice, with its element.
    Array(SourceType),
    /// `Vec`, `std::vector`, `std::basic_string` or `std::array`, with its element. Finding one runs no code of the user's.
    Container(SourceType),
    /// Any other structure, class or tuple.
    Record,
    /// Anything else, such as a union or what is volatile.
    Other,
}

impl DebugInfo<'_> {
    /// Those of the source function that a frame is in, whether or not they have been optimised away.
    pub fn locals(&self, frame: &Frame) -> Vec<SourceVariable> {
        let Some(list) = self.function_of(frame).and_then(|it| self.link(it, "retainedNodes:")) else {
            return Vec::new();
        };
        let local = |node: u32| {
            // The list also has the function's labels, types and imports.
            if self.field(node, "tag:").is_some() || self.field(node, "isLocal:").is_some() {
                return None;
            }
            Some(SourceVariable {
                name: self.string(node, "name:")?,
                line: self.field(node, "line:").and_then(|it| it.parse().ok()).unwrap_or(0),
                ty: SourceType(self.link(node, "type:")?),
            })
        };
        self.operands(list).into_iter().filter_map(local).collect()
    }

    /// Whether a frame is in one instantiation of a template or of a generic function.
    pub fn is_generic(&self, frame: &Frame) -> bool {
        self.scopes(frame.scope).any(|it| self.string(it, "name:").is_some_and(|name| name.contains('<')))
    }

    /// What a type is.
    pub fn shape(&self, ty: SourceType) -> Shape {
        self.known_shape(ty).unwrap_or(Shape::Other)
    }

    /// Whether a type is `const` itself.
    pub fn is_const(&self, ty: SourceType) -> bool {
        self.field(ty.0, "tag:") == Some("DW_TAG_const_type")
    }

    /// The compiler's name for a type, or for what it points to.
    pub fn type_name(&self, ty: SourceType) -> Option<String> {
        let mut chain = iter::successors(self.plain(ty.0), |&it| self.plain(self.link(it, "baseType:")?));
        chain.by_ref().take(MAX_FRAMES).find_map(|it| self.string(it, "name:"))
    }

    /// The type of a record's own data member, as the code at `frame` sees it. A bit-field has none.
    pub fn member_type(&self, record: SourceType, name: &str, frame: &Frame) -> Option<SourceType> {
        let record = self.plain(record.0)?;
        let member = self.own_member(record, name)?;
        let flags = self.field(member, "flags:").unwrap_or_default();
        // Rust passes over a field that is out of sight, and looks for the name through `Deref`.
        if frame.path.extension().is_some_and(|it| it == "rs") {
            let home = self.namespaces(record);
            let shared = match flags {
                "DIFlagPrivate" => home.len(),
                "DIFlagProtected" => 1,
                _ => 0,
            };
            if !self.namespaces(frame.scope).starts_with(home.get(..shared)?) {
                return None;
            }
        }
        if self.field(member, "extraData:").is_some() || self.field(member, "size:").is_none() {
            return None;
        }
        self.link(member, "baseType:").map(SourceType)
    }

    fn own_member(&self, record: u32, name: &str) -> Option<u32> {
        self.operands(self.link(record, "elements:")?).into_iter().find(|&it| {
            self.field(it, "tag:") == Some("DW_TAG_member")
                && self.string(it, "name:").is_some_and(|it| it == name)
        })
    }

    /// A scope and those around it.
    fn scopes(&self, scope: u32) -> impl Iterator<Item = u32> {
        iter::successors(Some(scope), |&it| self.link(it, "scope:")).take(MAX_FRAMES)
    }

    pub(super) fn function_of(&self, frame: &Frame) -> Option<u32> {
        self.scopes(frame.scope).find(|&it| self.field(it, "unit:").is_some())
    }

    /// Those around a node, the outermost first, without C++'s inline ones.
    pub(super) fn namespaces(&self, node: u32) -> Vec<String> {
        let is_namespace = |&it: &u32| {
            ["tag:", "file:", "exportSymbols:"].iter().all(|label| self.field(it, label).is_none())
        };
        let mut names: Vec<String> = self
            .scopes(node)
            .filter(is_namespace)
            .map(|it| self.string(it, "name:").unwrap_or_default())
            .collect();
        names.reverse();
        names
    }

    fn known_shape(&self, ty: SourceType) -> Option<Shape> {
        let ty = self.plain(ty.0)?;
        if let Some(encoding) = self.field(ty, "encoding:") {
            let bits = self.field(ty, "size:")?.parse().ok()?;
            return match encoding {
                "DW_ATE_signed" | "DW_ATE_signed_char" => Some(Shape::Signed(bits)),
                "DW_ATE_unsigned" | "DW_ATE_unsigned_char" => Some(Shape::Unsigned(bits)),
                "DW_ATE_float" => Some(Shape::Float),
                "DW_ATE_boolean" => Some(Shape::Bool),
                _ => None,
            };
        }
        let name = self.string(ty, "name:").unwrap_or_default();
        let is_safe_pointer = name.starts_with('&') || name.starts_with("alloc::boxed::Box<");
        let base = self.link(ty, "baseType:").map(SourceType);
        match self.field(ty, "tag:")? {
            "DW_TAG_reference_type" | "DW_TAG_rvalue_reference_type" => base.map(Shape::Reference),
            "DW_TAG_pointer_type" if is_safe_pointer => base.map(Shape::Reference),
            "DW_TAG_pointer_type" => base.map(Shape::Pointer),
            // An array of arrays is one node in C, with a range for each.
            "DW_TAG_array_type" if self.operands(self.link(ty, "elements:")?).len() == 1 => {
                base.map(Shape::Array)
            }
            "DW_TAG_structure_type" if is_safe_pointer || name.starts_with('*') => {
                let slices = ["&[", "&mut [", "alloc::boxed::Box<["];
                if !slices.iter().any(|it| name.starts_with(it)) {
                    return None;
                }
                let pointer = self.link(self.own_member(ty, "data_ptr")?, "baseType:")?;
                Some(Shape::Array(SourceType(self.link(pointer, "baseType:")?)))
            }
            "DW_TAG_structure_type" | "DW_TAG_class_type" => {
                Some(self.element(ty, &name).map_or(Shape::Record, Shape::Container))
            }
            _ => None,
        }
    }

    /// That of a standard container.
    fn element(&self, ty: u32, name: &str) -> Option<SourceType> {
        let (template, _) = name.split_once('<')?;
        let arguments: Vec<u32> = self
            .operands(self.link(ty, "templateParams:")?)
            .into_iter()
            .filter_map(|it| self.link(it, "type:"))
            .collect();
        let element = SourceType(*arguments.first()?);
        let home = self.namespaces(ty);
        if template == "Vec" && home == ["alloc", "vec"] {
            return Some(element);
        }
        // Users may specialise a template of `std`, or give it an allocator with pointers of their own.
        let is_standard = |ty: u32| {
            self.namespaces(ty) == ["std"]
                && self
                    .link(ty, "file:")
                    .and_then(|it| self.path(it))
                    .is_some_and(|it| super::is_installed(&it))
        };
        let is_plain = match template {
            "array" => true,
            "vector" | "basic_string" => {
                let allocator = self.plain(*arguments.last()?)?;
                is_standard(allocator)
                    && self.string(allocator, "name:")?.starts_with("allocator<")
                    && !name.starts_with("vector<bool,")
            }
            _ => false,
        };
        (is_plain && is_standard(ty)).then_some(element)
    }
}

//! What the source calls a value: a variable, a part of one, or a member that is read through one.

use super::DebugInfo;
use crate::ir::{BinaryOp, Cfg, Function, LoopId, Op, Value};
use crate::limits::fixed::input::MAX_FRAMES;
use std::iter;

/// A longer way to a member leads into the insides of some library's type.
const MOST_MEMBERS: usize = 2;
const MOST_LOADS: usize = 3;

/// An expression of the source, and the node of its type.
struct Place {
    text: String,
    ty: Option<u32>,
}

/// The pointer that a load reads through, and the offset from it in bytes.
pub(super) fn member_read(function: &Function, load: Value) -> Option<(Value, u64)> {
    let Op::Load(_, pointer) = function[load].op else { return None };
    let Op::Address(address) = &function[pointer].op else { return Some((pointer, 0)) };
    let offset = address.indices().try_fold(0u64, |sum, (index, scale)| {
        sum.checked_add(function.constant(index)?.to_u64()?.checked_mul(scale.bytes)?)
    });
    Some((address.base(), offset?))
}

/// The names of a header's parameters that step by a constant.
pub(super) fn counters(function: &Function, cfg: &Cfg, of: LoopId) -> Vec<Box<str>> {
    let (parameters, next) =
        (&function[cfg[of].header].parameters, &function.edge(cfg[of].backedges[0]).arguments);
    let steps = |&(&parameter, &next): &(&Value, &Value)| matches!(function[next].op, Op::Binary(BinaryOp::Add, [left, step]) if left == parameter && function.constant(step).is_some());
    parameters.iter().zip(next.iter()).filter(steps).map(|it| function.value_name(*it.0).into()).collect()
}

impl DebugInfo<'_> {
    /// The variable that the loop with this header steps by a constant.
    pub fn counter(&self, header: &str) -> Option<String> {
        self.counters.get(header)?.iter().find_map(|it| self.variable(it))
    }

    /// The source variable that holds a value. Those of inlined library code do not count.
    pub fn variable(&self, value: &str) -> Option<String> {
        self.held(value, false).map(|place| place.text)
    }

    /// The variable, or else a part of one such as `a.len()`, or else what a load reads, such as `v->length`.
    pub fn name(&self, value: &str) -> Option<String> {
        self.place(value, MOST_LOADS).map(|place| place.text)
    }

    /// What a load reads, and its type as C writes that before a name: `v->data` and `uint8_t *`.
    pub fn member(&self, load: &str) -> Option<(String, String)> {
        let Place { text, ty } = self.read(load, MOST_LOADS)?;
        let mut suffix = String::new();
        for ty in iter::successors(ty, |&ty| self.link(ty, "baseType:")).take(MAX_FRAMES) {
            let keyword = match self.field(ty, "tag:") {
                Some("DW_TAG_pointer_type") => Err("*"),
                Some("DW_TAG_const_type") => Err(if suffix.is_empty() { "" } else { "const " }),
                Some("DW_TAG_restrict_type") => Err(""),
                Some("DW_TAG_structure_type") => Ok("struct "),
                Some("DW_TAG_union_type") => Ok("union "),
                Some("DW_TAG_typedef") | None => Ok(""),
                _ => return None,
            };
            match keyword {
                Ok(keyword) => {
                    return Some((text, format!("{keyword}{} {suffix}", self.string(ty, "name:")?)));
                }
                Err(part) => suffix.insert_str(0, part),
            }
        }
        None
    }

    fn place(&self, value: &str, loads: usize) -> Option<Place> {
        self.held(value, false)
            .or_else(|| self.held(value, true))
            .or_else(|| self.read(value, loads.checked_sub(1)?))
    }

    fn held(&self, value: &str, is_part: bool) -> Option<Place> {
        let bindings = self.variables.get(value)?.iter().filter(|it| it.fragment.is_some() == is_part);
        let own = bindings.filter_map(|binding| {
            let depth = self.chain(binding.location).count();
            if depth > 1 && self.frame(binding.location)?.location.in_library {
                return None;
            }
            let whole = Place {
                text: self.string(binding.variable, "name:")?,
                ty: self.link(binding.variable, "type:"),
            };
            let place = match binding.fragment {
                None => whole,
                // That is what rustc calls the state of a `for`.
                Some(_) if whole.text == "iter" => return None,
                Some(offset) => self.part(whole, ".", offset)?,
            };
            Some((depth, place))
        });
        own.min_by_key(|candidate| candidate.0).map(|candidate| candidate.1)
    }

    fn read(&self, load: &str, loads: usize) -> Option<Place> {
        let (base, offset) = self.loads.get(load)?;
        let Place { text, ty } = self.place(base, loads)?;
        let pointer = self.plain(ty?)?;
        let is_reference = match self.field(pointer, "tag:")? {
            "DW_TAG_pointer_type" => self.string(pointer, "name:").is_some(),
            "DW_TAG_reference_type" => true,
            _ => return None,
        };
        let ty = self.link(pointer, "baseType:");
        if self.field(self.plain(ty?)?, "elements:").is_none() {
            return (*offset == 0).then(|| Place { text: format!("*{text}"), ty });
        }
        let text = if text.starts_with('*') { format!("({text})") } else { text };
        self.part(Place { text, ty }, if is_reference { "." } else { "->" }, offset.checked_mul(8)?)
    }

    /// The scalar that starts so many bits into a structure.
    fn part(&self, mut place: Place, mut dot: &str, mut offset: u64) -> Option<Place> {
        for _ in 0..MOST_MEMBERS {
            let ty =
                self.plain(place.ty?).filter(|&ty| self.field(ty, "tag:") != Some("DW_TAG_union_type"))?;
            let bits =
                |member, label| self.field(member, label).and_then(|it| it.parse::<u64>().ok()).unwrap_or(0);
            let member = self.operands(self.link(ty, "elements:")?).into_iter().find(|&it| {
                self.field(it, "tag:") == Some("DW_TAG_member")
                    && offset.wrapping_sub(bits(it, "offset:")) < bits(it, "size:")
            })?;
            if self.field(member, "flags:") == Some("DIFlagBitField")
                || self.field(member, "extraData:").is_some()
            {
                return None;
            }
            let is_vector = self.string(ty, "name:").is_some_and(|it| it.starts_with("Vec<"));
            let is_slice = self.string(ty, "name:").is_some_and(|it| it.starts_with('&'));
            let name = self.string(member, "name:").filter(|it| !it.starts_with('_'))?;
            let name = match &*name {
                "length" if is_slice => "len()",
                "len" if is_vector => "len()",
                "data_ptr" if is_slice => "as_ptr()",
                name => name,
            };
            place = Place { text: format!("{}{dot}{name}", place.text), ty: self.link(member, "baseType:") };
            (dot, offset) = (".", offset.wrapping_sub(bits(member, "offset:")));
            if self.field(self.plain(place.ty?)?, "elements:").is_none() {
                return (offset == 0).then_some(place);
            }
        }
        None
    }

    /// A type without its aliases and qualifiers.
    pub(super) fn plain(&self, ty: u32) -> Option<u32> {
        let is_wrapper = |ty| {
            matches!(
                self.field(ty, "tag:"),
                Some("DW_TAG_typedef" | "DW_TAG_const_type" | "DW_TAG_restrict_type")
            )
        };
        iter::successors(Some(ty), |&ty| self.link(ty, "baseType:"))
            .take(MAX_FRAMES)
            .find(|&ty| !is_wrapper(ty))
    }
}

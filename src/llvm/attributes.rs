//! Attributes of functions, calls, parameters and results. One that is neither modelled nor harmless is a caveat.

use super::Module;
use super::aliasing::Attached;
use super::constant::integer;
use super::fault::Parsed;
use super::harmless::is_harmless_attribute;
use super::token::{Cursor, Kind};
use super::types::integer_width;
use crate::ir::{Attributes, Caveats, Forbidden, Type};
use crate::num::{Int, Width};

/// A set of attributes that take no operand.
pub(super) type Marks = u32;
pub(super) const WILL_RETURN: Marks = 1;
pub(super) const NO_UNWIND: Marks = 1 << 1;
pub(super) const NO_RETURN: Marks = 1 << 2;
pub(super) const NO_WRITE: Marks = 1 << 3;
/// Whatever it writes, it is no input, output or synchronisation. Only intrinsics have this.
pub(super) const NO_PROGRESS: Marks = 1 << 4;
pub(super) const SPECULATABLE: Marks = 1 << 5;
pub(super) const MUST_PROGRESS: Marks = 1 << 6;
pub(super) const NULL_IS_VALID: Marks = 1 << 7;
pub(super) const RETURNED: Marks = 1 << 8;
pub(super) const NOUNDEF: Marks = 1 << 9;
pub(super) const NONNULL: Marks = 1 << 10;
pub(super) const EXTERN_WEAK: Marks = 1 << 11;
pub(super) const RETURNS_TWICE: Marks = 1 << 12;
pub(super) const NO_ALIAS: Marks = 1 << 13;
pub(super) const NO_NEW_POISON: Marks = 1 << 14;
/// A calling convention other than C's.
pub(super) const CONVENTION: Marks = 1 << 15;
/// Of a parameter, this and the next are about what is done through it. Of a function, they hold for each parameter.
pub(super) const NO_ARGUMENT_READ: Marks = 1 << 16;
pub(super) const NO_ARGUMENT_WRITE: Marks = 1 << 17;
/// This and the next are about all other memory that the module can access.
pub(super) const NO_OTHER_READ: Marks = 1 << 18;
pub(super) const NO_OTHER_WRITE: Marks = 1 << 19;
/// It does not both read and write memory that the module cannot access.
pub(super) const NO_HIDDEN_UPDATE: Marks = 1 << 20;
/// No copy of the pointer that could be used for an access outlives the call.
pub(super) const NO_CAPTURE: Marks = 1 << 21;
pub(super) const NO_FREE: Marks = 1 << 22;
pub(super) const NO_SYNC: Marks = 1 << 23;
pub(super) const CONVERGENT: Marks = 1 << 24;
pub(super) const BY_VALUE: Marks = 1 << 25;
pub(super) const SANITIZED: Marks = 1 << 26;
pub(super) const NO_DUPLICATE: Marks = 1 << 27;
/// Cold, or to be kept small or as it is.
pub(super) const NOT_FOR_SPEED: Marks = 1 << 28;

/// What is ruled out by these words of `memory(…)`: for arguments, for other memory, and for inaccessible memory.
pub(super) fn memory_marks([arguments, other, hidden]: [&str; 3]) -> Marks {
    let denied = |may: &str, read, write| match may {
        "none" => read | write,
        "read" => write,
        "write" => read,
        _ => 0,
    };
    denied(arguments, NO_ARGUMENT_READ, NO_ARGUMENT_WRITE)
        | denied(other, NO_OTHER_READ, NO_OTHER_WRITE)
        | denied(hidden, NO_HIDDEN_UPDATE, NO_HIDDEN_UPDATE)
}

/// What a run of attributes or of metadata attachments says.
#[derive(Clone, Debug, Default)]
pub(super) struct Stated {
    pub marks: Marks,
    pub align: u64,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    pub ranges: Vec<(Width, Vec<(Int, Int)>)>,
    pub address_space: Option<u32>,
    pub vscale_range: Option<(u64, Option<u64>)>,
    /// The alignment where none is stated.
    implied_align: u64,
    /// What it forbids of memory is about that of arguments.
    pub caveats: Caveats,
    /// What a function may not do with any other memory.
    pub elsewhere: Forbidden,
    pub aliasing: Attached,
}

impl Stated {
    pub(super) fn has(&self, marks: Marks) -> bool {
        self.marks & marks == marks
    }

    /// Whether it may rule out some bits of a value.
    pub(super) fn restricts(&self) -> bool {
        self.has(NONNULL)
            || !self.ranges.is_empty()
            || self.align | self.dereferenceable | self.dereferenceable_or_null > 0
    }

    pub(super) fn add(&mut self, other: &Stated) {
        self.marks |= other.marks;
        self.align = self.align.max(other.align);
        self.dereferenceable = self.dereferenceable.max(other.dereferenceable);
        self.dereferenceable_or_null = self.dereferenceable_or_null.max(other.dereferenceable_or_null);
        self.ranges.extend_from_slice(&other.ranges);
        self.vscale_range = self.vscale_range.or(other.vscale_range);
        self.implied_align = self.implied_align.max(other.implied_align);
        self.caveats.note(other.caveats.unknown.as_deref());
        self.caveats.forbidden.add(other.caveats.forbidden);
        self.elsewhere.add(other.elsewhere);
    }

    /// Notes something that is not known to be harmless, such as the `attribute` of this name.
    pub(super) fn note(&mut self, kind: &str, name: &str) {
        self.caveats.unknown.get_or_insert_with(|| format!("the {kind} `{name}`").into());
    }

    /// Adds what may be done with the memory of arguments and with other memory, in the words of `memory(…)`.
    fn permit(&mut self, [arguments, elsewhere]: [&str; 2]) {
        let forbidden = |may: &str| Forbidden {
            load: !may.starts_with("read"),
            store: !may.ends_with("write"),
            capture: false,
        };
        self.caveats.forbidden.add(forbidden(arguments));
        self.elsewhere.add(forbidden(elsewhere));
    }

    fn add_memory(&mut self, inside: Cursor<'_, '_>) {
        let (mut arguments, mut hidden, mut default) = (None, None, "none");
        // A location such as `errnomem` is a part of the other memory.
        let mut other = NO_OTHER_READ | NO_OTHER_WRITE;
        for item in inside.items() {
            match item.peek() {
                Kind::Label if item.text() == "argmem:" => arguments = Some(item.skipped().text()),
                Kind::Label if item.text() == "inaccessiblemem:" => hidden = Some(item.skipped().text()),
                Kind::Label if item.text().starts_with("target_mem") => {}
                Kind::Label => other &= memory_marks(["", item.skipped().text(), ""]),
                _ => default = item.text(),
            }
        }
        self.permit([arguments.unwrap_or(default), default]);
        self.marks |= memory_marks([arguments.unwrap_or(default), "", hidden.unwrap_or(default)])
            | memory_marks(["", default, ""]) & other;
        if !inside.places().any(|at| at.text().ends_with("write")) {
            self.marks |= NO_WRITE;
        }
    }

    /// Takes the caveats of a value of this type.
    pub(super) fn take_caveats(&mut self, ty: Type) -> Caveats {
        if ty == Type::Other && (!self.ranges.is_empty() || self.align > 0 || self.has(NONNULL)) {
            self.caveats.note(Some("a promise about the bits of a vector or an opaque pointer"));
        }
        std::mem::take(&mut self.caveats)
    }

    pub(super) fn add_dereferenceable(&mut self, bytes: u64) {
        self.dereferenceable = self.dereferenceable.max(bytes);
        self.marks |= NOUNDEF;
    }
}

impl<'a> Module<'a> {
    /// Reads attributes for as long as they come.
    pub(super) fn attributes(&self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Stated> {
        let mut stated = Stated::default();
        loop {
            self.plain_attributes(cursor, &mut stated)?;
            if cursor.peek() != Kind::AttributeGroup {
                return Ok(stated);
            }
            // Like LLVM, take a group that is never defined as empty.
            if let Some(group) = cursor.take()[1..].parse().ok().and_then(|number| self.groups.get(&number)) {
                stated.add(group.get(self.source, |mut cursor| {
                    let mut inside = Stated::default();
                    self.plain_attributes(&mut cursor.group(Kind::Brace)?, &mut inside)?;
                    Ok(inside)
                })?);
            }
        }
    }

    fn plain_attributes(&self, cursor: &mut Cursor<'_, 'a>, stated: &mut Stated) -> Parsed<()> {
        while matches!(cursor.peek(), Kind::Word | Kind::String) {
            if let Some(space) = self.address_space(cursor)? {
                stated.address_space = Some(space);
                continue;
            }
            let word = cursor.take();
            if cursor.eat(Kind::Equals) {
                cursor.skip();
                continue;
            }
            match (word, cursor.eat_group(Kind::Paren)) {
                ("noundef", _) => stated.marks |= NOUNDEF,
                ("nonnull", _) => stated.marks |= NONNULL,
                ("returned", _) => stated.marks |= RETURNED,
                ("willreturn", _) => stated.marks |= WILL_RETURN,
                ("nounwind", _) => stated.marks |= NO_UNWIND,
                ("returns_twice", _) => stated.marks |= RETURNS_TWICE,
                ("noreturn", _) => stated.marks |= NO_RETURN,
                ("readnone" | "readonly", _) => {
                    let may = if word == "readonly" { "read" } else { "none" };
                    stated.marks |= NO_WRITE | memory_marks([may; 3]);
                    stated.permit([may; 2]);
                }
                // What is to be initialised may not be read before.
                ("initializes", _) => stated.permit(["write"; 2]),
                ("writeonly" | "argmemonly" | "inaccessiblemem_or_argmemonly" | "inaccessiblememonly", _) => {
                    let may = match word {
                        "writeonly" => ["write"; 3],
                        "argmemonly" => ["readwrite", "none", "none"],
                        "inaccessiblememonly" => ["none", "none", "readwrite"],
                        _ => ["readwrite", "none", "readwrite"],
                    };
                    stated.marks |= memory_marks(may);
                    stated.permit([may[0], may[1]]);
                }
                ("nocapture" | "captures", inside) => {
                    stated.caveats.forbidden.capture = true;
                    let is_harmless =
                        |word| matches!(word, "none" | "address" | "address_is_null" | "ret:" | ",");
                    if inside.is_none_or(|inside| inside.places().all(|at| is_harmless(at.text()))) {
                        stated.marks |= NO_CAPTURE;
                    }
                }
                ("nofree", _) => stated.marks |= NO_FREE,
                ("nosync", _) => stated.marks |= NO_SYNC,
                ("convergent", _) => stated.marks |= CONVERGENT,
                ("noduplicate", _) => stated.marks |= NO_DUPLICATE,
                ("cold" | "minsize" | "optsize" | "optnone" | "optdebug", _) => stated.marks |= NOT_FOR_SPEED,
                ("noalias", _) => stated.marks |= NO_ALIAS,
                ("nocreateundeforpoison", _) => stated.marks |= NO_NEW_POISON,
                ("speculatable", _) => stated.marks |= SPECULATABLE,
                ("mustprogress", _) => stated.marks |= MUST_PROGRESS,
                ("null_pointer_is_valid", _) => stated.marks |= NULL_IS_VALID,
                ("extern_weak", _) => stated.marks |= EXTERN_WEAK,
                ("cc", None) => {
                    stated.marks |= CONVENTION;
                    cursor.skip();
                }
                ("align", None) => stated.align = cursor.number()?,
                ("align", Some(mut inside)) => stated.align = inside.number()?,
                ("dereferenceable", Some(mut inside)) => stated.add_dereferenceable(inside.number()?),
                ("dereferenceable_or_null", Some(mut inside)) => {
                    stated.dereferenceable_or_null = inside.number()?
                }
                ("sret" | "byval" | "byref" | "inalloca" | "preallocated", Some(mut inside)) => {
                    stated.marks |= if word == "byval" { BY_VALUE } else { 0 };
                    // A type that is not understood is passed over.
                    let ty = self.ty(&mut inside).ok();
                    let size = ty.as_ref().and_then(|ty| ty.fixed_size()).unwrap_or(0);
                    stated.dereferenceable = stated.dereferenceable.max(size);
                    stated.dereferenceable_or_null = stated.dereferenceable_or_null.max(size);
                    match (word, ty.filter(|_| size > 0)) {
                        ("sret", Some(ty)) => stated.implied_align = ty.align,
                        ("byval", Some(_)) => stated.caveats.is_copy = true,
                        ("byref", Some(_)) => {}
                        _ => stated.note("attribute", word),
                    }
                }
                ("memory", Some(inside)) => stated.add_memory(inside),
                ("range", Some(mut inside)) => {
                    let width = integer_width(&mut inside)?;
                    let low = integer(&mut inside, width)?;
                    inside.comma()?;
                    stated.ranges.push((width, vec![(low, integer(&mut inside, width)?)]));
                }
                ("vscale_range", Some(mut inside)) => {
                    let least = inside.number()?;
                    let greatest = if inside.eat(Kind::Comma) { inside.number()? } else { least };
                    stated.vscale_range = Some((least, Some(greatest).filter(|&greatest| greatest != 0)));
                }
                _ if is_harmless_attribute(word) => {}
                _ if word.ends_with("cc") => stated.marks |= CONVENTION,
                _ => {
                    stated.marks |= if word.starts_with("sanitize_") { SANITIZED } else { 0 };
                    stated.note("attribute", word);
                }
            }
        }
        Ok(())
    }

    /// What is promised of a value of this type, in a function where null is or is not valid.
    pub(super) fn promises(&self, stated: Stated, ty: Type, null_is_valid: bool) -> Option<Box<Attributes>> {
        let mut attributes = Attributes { noundef: stated.has(NOUNDEF), ..Attributes::NONE };
        match ty {
            Type::Int(width) => {
                let fitting = stated.ranges.into_iter().filter(|range| range.0 == width);
                attributes.ranges = fitting.map(|range| range.1).collect();
            }
            Type::Pointer { width, space } => {
                let readable = stated.dereferenceable > 0 && space == 0 && !null_is_valid;
                // A pointer with more bits than its address may be non-null at address 0.
                attributes.nonnull = (stated.has(NONNULL) || readable) && !self.layout.is_wide(space);
                let align = if stated.align == 0 { stated.implied_align } else { stated.align };
                attributes.align_log2 = align.max(1).trailing_zeros().min(width.bits() - 1);
                attributes.dereferenceable = stated.dereferenceable;
                attributes.noalias = stated.has(NO_ALIAS);
                attributes.readonly = stated.has(NO_ARGUMENT_WRITE) && !stated.has(BY_VALUE);
                // No object reaches the last address.
                let end = width.modulus() - Int::from(stated.dereferenceable_or_null);
                if stated.dereferenceable_or_null > 0 && end.is_positive() {
                    attributes.ranges.push(vec![(Int::ZERO, end)]);
                }
            }
            Type::Other => {}
        }
        (attributes != Attributes::NONE).then(|| Box::new(attributes))
    }
}

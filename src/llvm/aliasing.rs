//! The metadata of type-based alias analysis and of alias scopes. What is not understood says nothing.

use super::Module;
use super::metadata::node_number;
use super::token::{Cursor, Kind};
use crate::expr::unescape;
use crate::ir::{AliasClass, AliasScope, TypeTag};
use crate::limits::fixed::input::{MAX_ALIAS_NODE_BYTES, MAX_SCOPES, MAX_TYPE_PATH};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::{hash::BuildHasher, rc::Rc, sync::Arc};

/// An operand of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Node(u32),
    /// The hash of a string.
    Name(u64),
    Number(u64),
}

use Item::{Name, Node, Number};

fn item(cursor: Cursor<'_, '_>) -> Option<Item> {
    let mut second = cursor.skipped();
    match second.peek() {
        Kind::String => Some(Name(FxBuildHasher.hash_one(unescape(second.text())))),
        Kind::Integer => second.number().ok().map(Number),
        _ => node_number(cursor).map(Node),
    }
}

/// The aliasing attachments of one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Attached {
    pub tag: Option<u32>,
    pub scopes: Option<u32>,
    pub excluded: Option<u32>,
    pub is_invariant: bool,
}

/// The alias classes of one function, and the nodes that were read for them.
pub(super) struct Classes<'m, 'a> {
    module: &'m Module<'a>,
    pub classes: Vec<AliasClass>,
    numbers: FxHashMap<Attached, u32>,
    nodes: FxHashMap<u32, Option<Rc<[Item]>>>,
    lists: FxHashMap<u32, Option<Arc<[AliasScope]>>>,
}

impl<'m, 'a> Classes<'m, 'a> {
    pub(super) fn new(module: &'m Module<'a>) -> Self {
        let (classes, numbers, nodes, lists) = Default::default();
        Classes { module, classes, numbers, nodes, lists }
    }

    /// The index of the class with these attachments.
    pub(super) fn number(&mut self, attached: Attached) -> u32 {
        if let Some(&known) = self.numbers.get(&attached) {
            return known;
        }
        let class = AliasClass {
            tag: attached.tag.and_then(|node| self.tag(node)).map(Arc::new),
            scopes: attached.scopes.and_then(|node| self.list(node)).filter(|it| it.len() <= MAX_SCOPES),
            excluded: attached.excluded.and_then(|node| self.list(node)),
            region: None,
            is_invariant: attached.is_invariant,
        };
        self.classes.push(class);
        *self.numbers.entry(attached).or_insert(self.classes.len() as u32 - 1)
    }

    /// The one scope in the list of a declaration. One that is named by a string may have a twin under another number.
    pub(super) fn declared(&mut self, list: Cursor<'_, '_>) -> Option<u32> {
        let [Node(scope)] = *self.node(node_number(list)?)? else { return None };
        (self.node(scope)?.first() == Some(&Node(scope))).then_some(scope)
    }

    fn node(&mut self, number: u32) -> Option<Rc<[Item]>> {
        let module = self.module;
        let read = || {
            module.node(number, 0).ok().filter(|span| span.len() <= MAX_ALIAS_NODE_BYTES)?;
            module.with_numbered_node(number, 0, |inside| Ok(inside.items().map(item).collect())).ok()?
        };
        self.nodes.entry(number).or_insert_with(read).clone()
    }

    fn list(&mut self, number: u32) -> Option<Arc<[AliasScope]>> {
        if let Some(known) = self.lists.get(&number) {
            return known.clone();
        }
        let items = self.node(number)?;
        let scopes: Option<SmallVec<[_; 8]>> = items.iter().map(|&item| self.scope(item)).collect();
        let list = scopes.map(|mut scopes| {
            scopes.sort_unstable();
            Arc::from(&scopes[..])
        });
        self.lists.entry(number).or_insert(list).clone()
    }

    fn scope(&mut self, item: Item) -> Option<AliasScope> {
        let Node(id) = item else { return None };
        let [_, Node(domain), ..] = *self.node(id)? else { return None };
        match *self.node(domain)? {
            [Name(name), ..] => Some(AliasScope { domain: name, id }),
            [Node(itself), ..] if itself == domain => Some(AliasScope { domain: domain.into(), id }),
            _ => None,
        }
    }

    /// Follows a tag from its base type through the fields at its offset, and then through the scalars' parents. The
    /// access type must be a scalar on that path.
    ///
    /// A type is `name, (field, offset)…`, where a scalar's one field is its parent. In the newer format it is
    /// `parent, size, name, (field, offset, size)…`.
    fn tag(&mut self, number: u32) -> Option<TypeTag> {
        let [Node(mut ty), Node(accessed), Number(mut offset), ..] = *self.node(number)? else { return None };
        let (mut path, mut is_reached) = (Vec::new(), false);
        while path.len() < MAX_TYPE_PATH {
            let node = self.node(ty)?;
            let (name, next, is_scalar) = match *node {
                [] | [Name(_)] => return is_reached.then_some(TypeTag { root: ty, path }),
                [Name(name), Node(parent)]
                | [Name(name), Node(parent), Number(0)]
                | [Node(parent), Number(_), Name(name)] => (name, (parent, 0), true),
                [Name(name), ref fields @ ..] => (name, field_at(fields, 2, offset)?, false),
                [Node(_), Number(_), Name(name), ref fields @ ..] => {
                    (name, field_at(fields, 3, offset)?, false)
                }
                _ => return None,
            };
            is_reached |= ty == accessed;
            if is_reached && !(is_scalar && offset == 0) {
                return None;
            }
            path.push((name, offset));
            (ty, offset) = (next.0, offset - next.1);
        }
        None
    }
}

/// The type and the start of the last field that starts no later than `offset`, unless another starts there too.
fn field_at(fields: &[Item], stride: usize, offset: u64) -> Option<(u32, u64)> {
    let (mut found, mut is_alone) = (None::<(u32, u64)>, true);
    for field in fields.chunks(stride) {
        let [Node(ty), Number(start), ..] = *field else { return None };
        if start <= offset {
            is_alone = found.is_none_or(|(_, earlier)| earlier < start);
            found = Some((ty, start));
        }
    }
    found.filter(|_| is_alone)
}

//! The widths in a rule: which parts share one, and which are at least as wide as others.
//!
//! The engine applies a rule only where both of its sides are well typed, so both sides constrain the widths.

use super::number::call;
use super::script::{Script, Size};
use crate::expr::Op;
use crate::num::Width;
use crate::rewrite::rule::{Pattern, Rule, Slot};
use petgraph::unionfind::UnionFind;
use std::collections::BTreeMap;

/// The class of `i1`. That of a name follows it.
const BIT: usize = 0;

pub(super) type Sizes = BTreeMap<usize, Size>;

pub(super) struct Widths {
    same: UnionFind<usize>,
    /// The class of each pattern, by its address.
    classes: BTreeMap<*const Pattern, usize>,
    /// A narrow class and a wide one.
    ordered: Vec<[usize; 2]>,
    /// Those pairs that the left side has. No term has a cast that keeps its width, so their widths differ.
    strict: Vec<[usize; 2]>,
}

impl Widths {
    pub(super) fn new(rule: &Rule) -> Widths {
        let (classes, ordered, strict) = Default::default();
        let mut widths = Widths { same: UnionFind::new(rule.names.len() + 1), classes, ordered, strict };
        let root = widths.same.new_set();
        widths.infer(&rule.left, root);
        widths.strict = widths.ordered.clone();
        widths.infer(&rule.right, root);
        for pairs in [&mut widths.ordered, &mut widths.strict] {
            pairs.iter_mut().flatten().for_each(|class| *class = widths.same.find(*class));
            pairs.sort_unstable();
            pairs.dedup();
        }
        widths
    }

    /// A width for each class from `next`, if the rule is well typed with them.
    pub(super) fn pick(&self, mut next: impl FnMut() -> Width) -> Option<Vec<Width>> {
        let mut bits: Vec<Width> = (0..self.same.len()).map(|_| next()).collect();
        bits[self.same.find(BIT)] = Width::I1;
        let is_typed = self.ordered.iter().all(|&[narrow, wide]| bits[narrow] <= bits[wide])
            && self.strict.iter().all(|&[narrow, wide]| bits[narrow] < bits[wide]);
        is_typed.then_some(bits)
    }

    /// A symbolic width for each class.
    pub(super) fn declare(&self, script: &mut Script) -> Sizes {
        let (mut sizes, mut waiting) =
            (Sizes::from([(self.same.find(BIT), Size::bit())]), self.ordered.clone());
        for class in 0..self.same.len() {
            declare_class(self.same.find(class), &mut sizes, &mut waiting, script);
        }
        for (order, pairs) in [("<=", &waiting), ("<", &self.strict)] {
            pairs.iter().for_each(|pair| script.assert(call(order, pair.map(|class| &sizes[&class].half))));
        }
        sizes
    }

    fn infer(&mut self, pattern: &Pattern, class: usize) {
        self.classes.insert(pattern, class);
        match pattern {
            Pattern::Name(slot) | Pattern::Others(slot) => self.unite(slot + 1, class),
            Pattern::Product(left, right) => {
                [left, right].iter().for_each(|&slot| self.unite(slot + 1, class))
            }
            Pattern::Named(slot, inner) => {
                self.unite(slot + 1, class);
                self.infer(inner, class);
            }
            Pattern::Cast(_, inner) => {
                let own = self.same.new_set();
                self.infer(inner, own);
            }
            Pattern::Apply(Op::Select, parts) => {
                parts.iter().zip([BIT, class, class]).for_each(|(part, own)| self.infer(part, own));
            }
            Pattern::Apply(op, parts) => {
                let inner = self.same.new_set();
                match op {
                    Op::Extend(_) => self.ordered.push([inner, class]),
                    Op::Trunc => self.ordered.push([class, inner]),
                    Op::Compare(_) => self.unite(BIT, class),
                    Op::And | Op::Or => [inner, class].into_iter().for_each(|class| self.unite(BIT, class)),
                    _ => self.unite(class, inner),
                }
                parts.iter().for_each(|part| self.infer(part, inner));
            }
            Pattern::AddRec(leading, rest) => {
                leading.iter().chain(rest.as_deref()).for_each(|part| self.infer(part, class));
            }
            Pattern::Constant(_) => {}
        }
    }

    fn unite(&mut self, left: usize, right: usize) {
        self.same.union(left, right);
    }

    /// The class of a part of the rule.
    pub(super) fn of(&self, pattern: &Pattern) -> usize {
        self.same.find(self.classes[&std::ptr::from_ref(pattern)])
    }

    pub(super) fn of_name(&self, slot: Slot) -> usize {
        self.same.find(slot + 1)
    }
}

/// A class is declared as a multiple of one narrower class, and that pair leaves `waiting`.
fn declare_class(class: usize, sizes: &mut Sizes, waiting: &mut Vec<[usize; 2]>, script: &mut Script) {
    if sizes.contains_key(&class) {
        return;
    }
    let narrow = waiting.iter().position(|pair| pair[1] == class).map(|at| waiting.remove(at)[0]);
    narrow.into_iter().for_each(|narrow| declare_class(narrow, sizes, waiting, script));
    let name = format!("half.{}", sizes.len());
    let narrow = narrow.map(|narrow| sizes[&narrow].clone());
    sizes.entry(class).or_insert_with(|| match narrow {
        Some(narrow) => script.wider(&name, &narrow),
        None => script.size(&name),
    });
}

//! Moving a term to another iteration of a loop.

use super::{Node, Term, Terms};
use crate::num::{Int, Sign, Width};
use rustc_hash::{FxHashMap, FxHashSet};

/// Replaces every variable of at least a given age: by the term that was set for it, or else by a new
/// variable, the same one each time.
pub(crate) struct Substitution {
    age: usize,
    renames: bool,
    done: FxHashMap<Term, Term>,
}

impl Substitution {
    pub(crate) fn new(age: usize) -> Substitution {
        Substitution { age, renames: true, done: FxHashMap::default() }
    }

    /// One that leaves alone the variables that were not set.
    pub(crate) fn partial() -> Substitution {
        Substitution { renames: false, ..Substitution::new(0) }
    }

    /// The result means something only where `value` is within the variable's bounds.
    pub(crate) fn set(&mut self, variable: Term, value: Term) {
        self.done.insert(variable, value);
    }

    pub(crate) fn apply(&mut self, terms: &mut Terms, root: Term) -> Term {
        let (mut open, mut seen, mut work) = (Vec::new(), FxHashSet::default(), vec![root]);
        while let Some(term) = work.pop() {
            if terms.age(term) >= self.age && !self.done.contains_key(&term) && seen.insert(term) {
                open.push(term);
                work.extend(terms.node(term).operands());
            }
        }
        open.sort_unstable();
        for term in open {
            let image = match terms.node(term) {
                node if node.is_variable() && !self.renames => term,
                Node::Integer(_) => terms.integer(terms.bounds(term).clone(), terms.age(term)),
                Node::Boolean(_) => terms.boolean(terms.age(term)),
                _ => terms.rebuild(term, |operand| self.image(operand)),
            };
            self.done.insert(term, image);
        }
        self.image(root)
    }

    fn image(&self, term: Term) -> Term {
        self.done.get(&term).copied().unwrap_or(term)
    }
}

impl Terms {
    /// The same operation on the images of a term's operands.
    pub(super) fn rebuild(&mut self, term: Term, image: impl Fn(Term) -> Term) -> Term {
        match *self.shared(term) {
            Node::Integer(_) | Node::Boolean(_) => term,
            Node::Sum(ref constant, ref parts) => {
                let parts: Vec<_> =
                    parts.iter().map(|(part, factor)| (image(*part), factor.clone())).collect();
                self.sum(constant.clone(), &parts)
            }
            Node::Product(ref factors) => {
                factors.iter().fold(Term::ONE, |product, &factor| self.multiply(product, image(factor)))
            }
            Node::Group(a) => self.group(image(a)),
            Node::Wrap(a, width, sign) => self.wrap(image(a), width, sign),
            Node::Quotient(a, b) => self.quotient(image(a), image(b)),
            Node::Exact(a, ref divisor) => self.exact(image(a), divisor.clone()),
            Node::Bitwise(op, a, b) => {
                // An image has the value of its operand, but may have looser bounds.
                let [a, b] = [a, b].map(|operand| {
                    let bits = self.bounds(operand).high.as_ref().map_or(0, Int::bit_len);
                    self.wrap(image(operand), Width::of(bits), Sign::Unsigned)
                });
                self.bitwise(op, a, b)
            }
            Node::Ite(test, a, b) => self.ite(image(test), image(a), image(b)),
            Node::NotPositive(a) => self.not_positive(image(a)),
            Node::Zero(a) => self.is_zero(image(a)),
            Node::Not(a) => self.not(image(a)),
            Node::All(ref parts) => self.all(parts.iter().map(|&part| image(part))),
        }
    }
}

//! Formulas over true integers, shared and in a normal form.
//!
//! A term is a total function of its variables, and lies within its [`Bounds`] whenever they lie
//! within theirs. Sums of products are multiplied out, so equal polynomials are one term. A term's
//! operands were made before it, so ascending order is a topological one and no walk recurses.

mod arithmetic;
mod bounds;
mod integers;
mod logic;
mod products;
mod substitute;
mod vectors;

use crate::limits::fixed::audit::LISTED_VARIABLES;
use crate::num::{Int, Sign, Width};
pub(super) use bounds::Bounds;
pub(super) use integers::Detail;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::rc::Rc;
pub(super) use substitute::Substitution;

/// An integer or a truth value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

impl Term {
    pub(crate) const TRUE: Term = Term(0);
    pub(crate) const FALSE: Term = Term(1);
    pub(crate) const ZERO: Term = Term(2);
    pub(crate) const ONE: Term = Term(3);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BitOp {
    And,
    Or,
    Xor,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Integer(u32),
    /// A constant, and the coefficients of terms that are no sums, in order.
    Sum(Int, Vec<(Term, Int)>),
    /// Two or more terms that are neither sums nor products, in order.
    Product(Vec<Term>),
    /// Its operand, which is not to be multiplied out.
    Group(Term),
    /// Its operand modulo 2^w, in the range of the sign.
    Wrap(Term, Width, Sign),
    /// The floor of the quotient, or 0 if the divisor is not positive.
    Quotient(Term, Term),
    /// The quotient by a constant that divides the operand whatever the variables are.
    Exact(Term, Int),
    /// Of two operands whose bounds are finite and not negative.
    Bitwise(BitOp, Term, Term),
    /// Of integers.
    Ite(Term, Term, Term),
    Boolean(u32),
    NotPositive(Term),
    Zero(Term),
    Not(Term),
    All(Vec<Term>),
}

impl Node {
    fn operands(&self) -> SmallVec<[Term; 4]> {
        match *self {
            Node::Integer(_) | Node::Boolean(_) => SmallVec::new(),
            Node::Sum(_, ref parts) => parts.iter().map(|part| part.0).collect(),
            Node::Product(ref parts) | Node::All(ref parts) => SmallVec::from_slice(parts),
            Node::Group(a) | Node::Wrap(a, ..) | Node::Exact(a, _) => SmallVec::from_slice(&[a]),
            Node::NotPositive(a) | Node::Zero(a) | Node::Not(a) => SmallVec::from_slice(&[a]),
            Node::Quotient(a, b) | Node::Bitwise(_, a, b) => SmallVec::from_slice(&[a, b]),
            Node::Ite(a, b, c) => SmallVec::from_slice(&[a, b, c]),
        }
    }

    fn is_boolean(&self) -> bool {
        matches!(self, Node::Boolean(_) | Node::NotPositive(_) | Node::Zero(_) | Node::Not(_) | Node::All(_))
    }

    pub(crate) fn is_variable(&self) -> bool {
        matches!(self, Node::Integer(_) | Node::Boolean(_))
    }
}

struct Entry {
    node: Rc<Node>,
    /// 0 is false and 1 is true.
    bounds: Bounds,
    /// The greatest age among its variables.
    age: usize,
    /// As a polynomial in variables and wraps.
    degree: usize,
    variables: Rc<[Term]>,
}

/// The terms of one function. A variable's age grows with the rank of the block in which it gets its value.
pub(crate) struct Terms {
    entries: Vec<Entry>,
    interned: FxHashMap<Rc<Node>, Term>,
}

/// The part of some formulas that is shown to the solver. An operand outside it is a free variable.
pub(crate) struct Cone {
    /// In ascending order.
    terms: Vec<Term>,
    opened: FxHashSet<Term>,
}

/// One SMT-LIB assertion over the constants `i0, i1, …` and `b0, b1, …`, or with its own declarations.
#[derive(Default)]
pub(crate) struct Script {
    pub text: String,
    /// What each integer constant stands for, and each Boolean one.
    pub integers: Vec<Term>,
    pub booleans: Vec<Term>,
}

impl Terms {
    pub(crate) fn new() -> Terms {
        let mut terms = Terms { entries: Vec::new(), interned: FxHashMap::default() };
        let constants = [
            (Node::All(Vec::new()), 1),
            (Node::Not(Term::TRUE), 0),
            (Node::Sum(Int::ZERO, Vec::new()), 0),
            (Node::Sum(Int::ONE, Vec::new()), 1),
        ];
        for (node, value) in constants {
            terms.push(node, Bounds::new(value, value), 0);
        }
        terms
    }

    /// A new integer variable. Its bounds are not empty.
    pub(crate) fn integer(&mut self, bounds: Bounds, age: usize) -> Term {
        self.push(Node::Integer(self.entries.len() as u32), bounds, age)
    }

    /// A new Boolean variable.
    pub(crate) fn boolean(&mut self, age: usize) -> Term {
        self.push(Node::Boolean(self.entries.len() as u32), Bounds::new(0, 1), age)
    }

    pub(crate) fn node(&self, term: Term) -> &Node {
        &self.entries[term.0 as usize].node
    }

    pub(crate) fn bounds(&self, term: Term) -> &Bounds {
        &self.entries[term.0 as usize].bounds
    }

    pub(crate) fn age(&self, term: Term) -> usize {
        self.entries[term.0 as usize].age
    }

    /// The newest of a term's variables, as a hint of what it is about.
    pub(crate) fn variables(&self, term: Term) -> &[Term] {
        &self.entries[term.0 as usize].variables
    }

    pub(crate) fn as_constant(&self, term: Term) -> Option<&Int> {
        match self.node(term) {
            Node::Sum(constant, parts) if parts.is_empty() => Some(constant),
            _ => None,
        }
    }

    /// The terms nearest to `roots`, with about `budget` of them opened.
    pub(crate) fn cone(&self, roots: &[Term], budget: usize) -> Cone {
        let mut seen = FxHashSet::default();
        let mut terms: Vec<Term> = roots.iter().copied().filter(|&root| seen.insert(root)).collect();
        let mut opened = FxHashSet::default();
        let mut next = 0;
        while let Some(&term) = terms.get(next) {
            let node = self.node(term);
            if next < budget || matches!(node, Node::Sum(..)) {
                opened.insert(term);
                terms.extend(node.operands().into_iter().filter(|&operand| seen.insert(operand)));
            }
            next += 1;
        }
        terms.sort_unstable();
        Cone { terms, opened }
    }

    /// The highest degree in a cone, and how many products and quotients of unknowns it has.
    pub(crate) fn curvature(&self, cone: &Cone) -> (usize, usize) {
        let (mut degrees, mut products) = (FxHashMap::<Term, usize>::default(), 0);
        for &term in &cone.terms {
            let node = self.node(term);
            let operands =
                node.operands().into_iter().map(|operand| degrees.get(&operand).copied().unwrap_or(1));
            let degree = match *node {
                _ if node.is_variable() || !cone.opened.contains(&term) => 1,
                Node::Quotient(_, divisor) if self.as_constant(divisor).is_some() => {
                    operands.max().unwrap_or(0)
                }
                // A quotient is a new unknown, whose product with the divisor is bounded.
                Node::Quotient(..) => {
                    products += 1;
                    operands.max().unwrap_or(0)
                }
                Node::Product(_) => {
                    products += 1;
                    operands.fold(0, usize::saturating_add)
                }
                _ => operands.max().unwrap_or(0),
            };
            degrees.insert(term, degree);
        }
        (degrees.into_values().max().unwrap_or(0), products)
    }

    /// Whether a cone has operations that only bit-vectors spell out.
    pub(crate) fn has_bits(&self, cone: &Cone) -> bool {
        cone.terms.iter().any(|&term| matches!(self.node(term), Node::Bitwise(..)))
    }

    fn degree(&self, term: Term) -> usize {
        self.entries[term.0 as usize].degree
    }

    fn shared(&self, term: Term) -> Rc<Node> {
        Rc::clone(&self.entries[term.0 as usize].node)
    }

    fn push(&mut self, node: Node, bounds: Bounds, age: usize) -> Term {
        let (term, node) = (Term(self.entries.len() as u32), Rc::new(node));
        self.interned.insert(Rc::clone(&node), term);
        let operands = node.operands();
        let mut variables: Vec<Term> =
            operands.iter().flat_map(|&operand| self.variables(operand)).copied().collect();
        variables.extend(node.is_variable().then_some(term));
        variables.sort_unstable();
        variables.dedup();
        let variables = variables[variables.len().saturating_sub(LISTED_VARIABLES)..].into();
        let degrees = operands.iter().map(|&operand| self.degree(operand));
        let degree = match *node {
            Node::Product(_) => degrees.fold(0, usize::saturating_add),
            Node::Wrap(..) => 1,
            _ if node.is_boolean() => 1,
            _ => degrees.max().unwrap_or(1),
        };
        self.entries.push(Entry { node, bounds, age, degree, variables });
        term
    }

    /// The term for a node in normal form, or the constant that its bounds leave.
    fn intern(&mut self, node: Node) -> Term {
        if let Some(&term) = self.interned.get(&node) {
            return term;
        }
        let (bounds, operands) = (self.bounds_of(&node, |term| self.bounds(term)), node.operands());
        match bounds.single() {
            Some(value) if node.is_boolean() => Terms::truth(value.is_one()),
            Some(value) if !operands.is_empty() => self.constant(value.clone()),
            _ => {
                let age = operands.iter().map(|&operand| self.age(operand)).max().unwrap_or(0);
                self.push(node, bounds, age)
            }
        }
    }

    /// The bounds of a node, given those of its operands.
    fn bounds_of<'a>(&self, node: &Node, of: impl Fn(Term) -> &'a Bounds) -> Bounds {
        let truth = |surely: bool, never: bool| Bounds::new(surely, surely || !never);
        let (is_true, is_false) = (|term| of(term).at_least(&Int::ONE), |term| of(term).at_most(&Int::ZERO));
        match *node {
            Node::Integer(_) | Node::Boolean(_) => Bounds::default(),
            Node::Sum(ref constant, ref parts) => (parts.iter())
                .fold(Bounds::point(constant), |sum, (term, factor)| sum.plus(&of(*term).scaled(factor))),
            Node::Product(ref factors) => {
                factors.iter().fold(Bounds::new(1, 1), |product, &factor| product.times(of(factor)))
            }
            Node::Group(a) => of(a).clone(),
            Node::Wrap(a, width, sign) => match of(a).period(width, sign) {
                Some(offset) => of(a).plus(&Bounds::point(&-offset)),
                None => {
                    let unit = Int::pow2(self.low_zeros(a).min(width.bits() - 1));
                    Bounds::new(width.least(sign), width.greatest(sign) + 1 - unit)
                }
            },
            Node::Quotient(a, b) => of(a).over(of(b)),
            Node::Exact(a, ref divisor) => of(a).over(&Bounds::point(divisor)),
            Node::Bitwise(op, a, b) => {
                let [a, b] = [a, b].map(|term| of(term).high.clone().unwrap_or_default());
                let ones = Int::pow2(a.bit_len().max(b.bit_len())) - 1;
                Bounds::new(0, if op == BitOp::And { a.min(b) } else { ones.min(a + b) })
            }
            Node::Ite(test, a, _) if is_true(test) => of(a).clone(),
            Node::Ite(test, _, b) if is_false(test) => of(b).clone(),
            Node::Ite(test, a, b) => {
                let hull = of(a).hull(of(b));
                match self.extremum(test, a, b) {
                    Some(true) => Bounds { high: of(a).meet(of(b)).high, ..hull },
                    Some(false) => Bounds { low: of(a).meet(of(b)).low, ..hull },
                    None => hull,
                }
            }
            Node::NotPositive(a) => truth(of(a).at_most(&Int::ZERO), of(a).at_least(&Int::ONE)),
            Node::Zero(a) => {
                let never = of(a).at_least(&Int::ONE) || of(a).at_most(&Int::from(-1));
                truth(of(a).single().is_some_and(Int::is_zero), never)
            }
            Node::Not(a) => truth(is_false(a), is_true(a)),
            Node::All(ref parts) => {
                truth(parts.iter().all(|&part| is_true(part)), parts.iter().any(|&part| is_false(part)))
            }
        }
    }
}

impl Cone {
    pub(crate) fn terms(&self) -> &[Term] {
        &self.terms
    }
}

//! Rules as data: what the engine applies is what the proofs are generated from.

use crate::expr::{Op, Relation};
use crate::num::{Int, Sign};
use crate::term::Head;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The files of `rewrite-rules/`. Rules with the same root are tried in this order.
pub(super) const FILES: [(&str, &str); 13] = {
    macro_rules! files {
        ($($topic:literal)*) => { [$(($topic, include_str!(concat!("../../rewrite-rules/", $topic, ".rules")))),*] };
    }
    files!("recurrence" "zext" "sext" "trunc" "division" "signed" "minmax" "decide" "compare" "lattice" "order" "remainder" "choice")
};
/// The rules of this many files, the first, serve the greedy tier. The rest may grow a term, and are for saturation.
const GREEDY_FILES: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tier {
    Greedy,
    Saturation,
}

/// The most names in one rule.
pub(super) const MOST_NAMES: usize = 6;

/// An index into [`Rule::names`].
pub(crate) type Slot = usize;

#[derive(Debug)]
pub(crate) struct Rule {
    pub name: String,
    pub tier: Tier,
    pub names: Vec<Name>,
    pub left: Pattern,
    pub right: Pattern,
    pub conditions: Vec<Side>,
}

#[derive(Debug, Default)]
pub(crate) struct Name {
    pub text: String,
    /// It stands for the last operands of a recurrence.
    pub is_list: bool,
    pub is_constant: bool,
    /// It does not change in the loop of the rule's recurrences.
    pub is_invariant: bool,
}

/// A wrapped value. All recurrences in one rule belong to one loop.
#[derive(Debug)]
pub(crate) enum Pattern {
    Name(Slot),
    /// `a...`: the operator's other operands, taken as one term.
    Others(Slot),
    /// `t@pattern`.
    Named(Slot, Box<Pattern>),
    Apply(Op, Vec<Pattern>),
    /// The leading operands, and a pattern that gives the rest, one for each member of its lists.
    AddRec(Vec<Pattern>, Option<Box<Pattern>>),
    /// `ucast` or `scast`: an extension, a truncation or nothing, as the widths require.
    Cast(Sign, Box<Pattern>),
    /// A number, or `int(amount)`, modulo 2^w.
    Constant(Amount),
    /// `product({a...}, {b...})`.
    Product(Slot, Slot),
}

/// A true integer.
#[derive(Debug, Clone)]
pub(crate) enum Amount {
    Number(Int),
    /// `u(a)` or `s(a)`.
    Read(Sign, Slot),
    /// `i`.
    Iteration,
    /// `modulus(a)`: 2^w.
    Modulus(Slot),
    /// `half(a)`: 2^(w-1).
    Half(Slot),
    Binary(Arithmetic, Box<[Amount; 2]>),
}

/// A quotient rounds down. It and a remainder need constants and a positive divisor, or the rule does not apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Sum,
    Difference,
    Product,
    Quotient,
    Remainder,
}

/// A side condition.
#[derive(Debug)]
pub(crate) struct Side {
    pub relation: Relation,
    pub left: Amount,
    pub right: Amount,
    pub is_assumable: bool,
}

/// The built-in rules of one tier. Most runs need only the first, so each is parsed when it is wanted.
fn of_tier(tier: Tier) -> &'static [Rule] {
    fn parse(files: &[(&str, &str)], tier: Tier) -> Vec<Rule> {
        let parsed = files
            .iter()
            .map(|(topic, text)| super::parse::rules(text).map_err(|cause| format!("{topic}.rules:{cause}")));
        let rules = parsed.flat_map(|file| file.expect("the rules that are compiled in are well formed"));
        rules.map(|rule| Rule { tier, ..rule }).collect()
    }
    static GREEDY: LazyLock<Vec<Rule>> = LazyLock::new(|| parse(&FILES[..GREEDY_FILES], Tier::Greedy));
    static SATURATION: LazyLock<Vec<Rule>> =
        LazyLock::new(|| parse(&FILES[GREEDY_FILES..], Tier::Saturation));
    if tier == Tier::Greedy { &GREEDY } else { &SATURATION }
}

/// All the built-in rules, in the order of their files.
#[cfg(test)]
pub(crate) fn rules() -> Vec<&'static Rule> {
    of_tier(Tier::Greedy).iter().chain(of_tier(Tier::Saturation)).collect()
}

/// The rules whose left side can match a term with this head.
pub(super) fn rooted_at(tier: Tier, head: &Head) -> &'static [&'static Rule] {
    type Index = FxHashMap<Op, Vec<&'static Rule>>;
    fn index(tier: Tier) -> Index {
        let mut index = Index::default();
        for rule in of_tier(tier) {
            rule.left.root().into_iter().for_each(|op| index.entry(op).or_default().push(rule));
        }
        index
    }
    static INDEX: [LazyLock<Index>; 2] =
        [LazyLock::new(|| index(Tier::Greedy)), LazyLock::new(|| index(Tier::Saturation))];
    match head {
        Head::Apply(op) => INDEX[tier as usize].get(op).map_or(&[], Vec::as_slice),
        _ => &[],
    }
}

impl Rule {
    pub(crate) fn may_assume(&self) -> bool {
        self.conditions.iter().any(|side| side.is_assumable)
    }
}

impl Pattern {
    pub(super) fn root(&self) -> Option<Op> {
        match self {
            Pattern::Named(_, inner) => inner.root(),
            Pattern::Apply(op, _) => Some(*op),
            _ => None,
        }
    }

    /// Calls `visitor` on each name that stands for a term, and not those in computed constants.
    pub(crate) fn for_each_name(&self, visitor: &mut impl FnMut(Slot)) {
        match self {
            Pattern::Name(slot) | Pattern::Others(slot) => visitor(*slot),
            Pattern::Product(left, right) => [*left, *right].into_iter().for_each(visitor),
            Pattern::Named(_, inner) | Pattern::Cast(_, inner) => inner.for_each_name(visitor),
            Pattern::Apply(_, parts) => parts.iter().for_each(|part| part.for_each_name(visitor)),
            Pattern::AddRec(leading, rest) => {
                leading.iter().chain(rest.as_deref()).for_each(|part| part.for_each_name(visitor));
            }
            Pattern::Constant(_) => {}
        }
    }
}

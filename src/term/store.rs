//! The table of terms, and what is known of each from its structure alone.

use super::{Args, Head, LoopKey, Nest, Term, VariableKey};
use crate::expr::Op;
use crate::num::{Int, Ranges, Sign, Width};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::Range;

/// What the greedy tier minimises, most important first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    /// Operators that stand above a recurrence. Those above an inner loop's weigh more than any above an outer one's.
    pub unfolded: u64,
    /// Casts, each weighed by how much it hides, and `umin_seq`s.
    casts: u64,
    size: u64,
}

/// What the client knows of a variable everywhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct VariableInfo {
    /// The innermost loop that defines it.
    pub home: Option<LoopKey>,
    pub may_be_poison: bool,
    /// Low bits that are zero.
    pub zeros: u32,
}

/// What a term depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Leaf {
    Variable(Term),
    Loop(LoopKey),
}

#[derive(Debug)]
pub(super) struct Info {
    head: Head,
    width: Width,
    args: Args,
    digest: u32,
    /// The last term before it that has the same hash.
    twin: Option<Term>,
    cost: Cost,
    depth: u32,
    /// How many loops' recurrences nest in it.
    levels: u32,
    /// The last loop, in preorder, that defines a variable or owns a recurrence in it.
    last_loop: Option<LoopKey>,
    /// The last loop that owns a recurrence in it.
    recurs_in: Option<LoopKey>,
    /// It has recurrences of two loops that do not nest.
    tangled: bool,
    may_be_poison: bool,
    pub(super) zeros: u32,
    /// With the loop's stamp at the time.
    pub(super) ranges: RefCell<Option<Box<(u32, Ranges)>>>,
}

/// Terms over one loop tree. Constructors fold; nothing else makes a term.
#[derive(Debug)]
pub(crate) struct Terms {
    /// The newest term for each hash of a head, a width and operands.
    table: FxHashMap<u32, Term>,
    pub(super) info: Vec<Info>,
    pub(super) declared: FxHashMap<Term, Ranges>,
    pub nest: Nest,
}

/// Smaller terms first, variables in the order of their keys, and others by a hash.
fn digest(head: &Head, width: Width, args: &[Term], size: u64) -> u32 {
    const HASH_BITS: u32 = 27;
    let own = match head {
        Head::Variable(key) => key.index,
        head => {
            let operands: SmallVec<[u32; 4]> = args.iter().map(|arg| arg.digest).collect();
            FxBuildHasher.hash_one((head, width, operands)) as u32
        }
    };
    (size.min(31) as u32) << HASH_BITS | own & ((1 << HASH_BITS) - 1)
}

impl Terms {
    pub(crate) fn new(nest: Nest) -> Terms {
        Terms { table: FxHashMap::default(), info: Vec::new(), declared: FxHashMap::default(), nest }
    }

    /// Makes room for so many terms.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.table.reserve(count);
        self.info.reserve(count);
    }

    /// `value` modulo 2^w.
    pub(crate) fn constant(&mut self, width: Width, value: impl Into<Int>) -> Term {
        self.intern(Head::Constant(width.wrap(&value.into())), width, Args::new())
    }

    pub(crate) fn truth(&mut self, value: bool) -> Term {
        self.constant(Width::I1, value)
    }

    /// `known` is asked only the first time.
    pub(crate) fn variable(
        &mut self,
        key: VariableKey,
        width: Width,
        known: impl FnOnce() -> VariableInfo,
    ) -> Term {
        let count = self.info.len();
        let term = self.intern(Head::Variable(key), width, Args::new());
        if self.info.len() > count {
            let (known, info) = (known(), &mut self.info[count]);
            (info.last_loop, info.may_be_poison) = (known.home, known.may_be_poison);
            info.zeros = known.zeros.min(width.bits());
        }
        term
    }

    /// `op` on well-typed `args`, with a result of `width`.
    pub(crate) fn apply(&mut self, op: Op, width: Width, args: &[Term]) -> Term {
        if args.iter().all(|&arg| self.value(arg).is_some()) {
            let values: SmallVec<[Int; 2]> =
                args.iter().filter_map(|&arg| self.value(arg).cloned()).collect();
            let value = op.evaluate(self.width(args[0]), width, &values);
            return self.constant(width, value);
        }
        match op {
            Op::Add => self.sum(width, args),
            Op::Mul => self.product(width, args),
            Op::UDiv => self.quotient(args[0], args[1]),
            Op::Min(_) | Op::Max(_) | Op::And | Op::Or => self.extremum(op, args),
            Op::UMinSeq => self.sequential_min(args),
            Op::Extend(sign) => self.extension(sign, args[0], width),
            Op::Trunc => self.truncation(args[0], width),
            Op::Compare(predicate) => self.comparison(predicate, args[0], args[1]),
            Op::Ctlz | Op::Cttz | Op::Ctpop => self.intern(Head::Apply(op), width, Args::from_slice(args)),
            Op::SDiv | Op::Rem(_) | Op::FloorDiv | Op::FloorMod => self.division(op, args[0], args[1]),
            Op::BitAnd | Op::BitOr | Op::BitXor => self.bitwise(op, args),
            Op::Shl | Op::Shr(_) => self.shift(op, args[0], args[1]),
            Op::Select => match self.value(args[0]) {
                Some(truth) => args[if truth.is_zero() { 2 } else { 1 }],
                None if args[1] == args[2] => args[1],
                None => self.intern(Head::Apply(op), width, Args::from_slice(args)),
            },
        }
    }

    /// `op` on two terms, with a result of their width.
    pub(crate) fn binary(&mut self, op: Op, left: Term, right: Term) -> Term {
        self.apply(op, self.width(left), &[left, right])
    }

    /// `term` with other operands, of the same widths. Those of a recurrence are invariant in its loop.
    pub(crate) fn with_args(&mut self, term: Term, args: &[Term]) -> Term {
        match *self.head(term) {
            _ if args == self.args(term) => term,
            Head::Apply(op) => self.apply(op, self.width(term), args),
            Head::AddRec(of) => self.addrec(of, args),
            Head::Constant(_) | Head::Variable(_) => term,
        }
    }

    pub(super) fn intern(&mut self, head: Head, width: Width, args: Args) -> Term {
        let hash = FxBuildHasher.hash_one((&head, width, &args[..])) as u32;
        let twin = self.table.get(&hash).copied();
        let is_same = |&term: &Term| {
            let info = self.info(term);
            info.width == width && info.head == head && info.args == args
        };
        if let Some(known) = std::iter::successors(twin, |&term| self.info(term).twin).find(is_same) {
            return known;
        }
        let info = self.describe(head, width, args, twin);
        let term = Term { digest: info.digest, id: self.info.len() as u32 };
        self.info.push(info);
        self.table.insert(hash, term);
        term
    }

    fn describe(&self, head: Head, width: Width, args: Args, twin: Option<Term>) -> Info {
        let mut info = Info {
            zeros: self.zeros_of(&head, &args).min(width.bits()),
            head,
            width,
            twin,
            args: Args::new(),
            digest: 0,
            cost: Cost { size: 1, ..Cost::default() },
            depth: 1,
            levels: 0,
            last_loop: None,
            recurs_in: None,
            tangled: false,
            may_be_poison: false,
            ranges: RefCell::new(None),
        };
        for arg in args.iter().map(|&arg| self.info(arg)) {
            let above = match info.head {
                Head::Apply(_) if arg.levels > 0 => 1 << (4 * arg.levels.min(12)),
                _ => 0,
            };
            info.cost = Cost {
                unfolded: info.cost.unfolded.saturating_add(arg.cost.unfolded).saturating_add(above),
                casts: info.cost.casts.saturating_add(arg.cost.casts),
                size: info.cost.size.saturating_add(arg.cost.size),
            };
            info.depth = info.depth.max(arg.depth + 1);
            info.levels = info.levels.max(arg.levels);
            info.last_loop = info.last_loop.max(arg.last_loop);
            info.may_be_poison |= arg.may_be_poison;
            if let (Some(a), Some(b)) = (info.recurs_in, arg.recurs_in) {
                info.tangled |= !self.nest.contains(a.min(b), a.max(b));
            }
            info.tangled |= arg.tangled;
            info.recurs_in = info.recurs_in.max(arg.recurs_in);
        }
        match info.head {
            Head::AddRec(of) => {
                (info.last_loop, info.recurs_in) = (Some(of), Some(of));
                info.levels += 1;
            }
            Head::Apply(op) if op.is_cast() => {
                // Of the two extensions of one value, zext is the canonical one.
                let hidden = (info.cost.size - 2).saturating_mul(32);
                let own = 8 + u64::from(op == Op::Extend(Sign::Signed));
                info.cost.casts = info.cost.casts.saturating_add(hidden).saturating_add(own);
            }
            Head::Apply(Op::UMinSeq) => info.cost.casts = info.cost.casts.saturating_add(1),
            _ => {}
        }
        info.digest = digest(&info.head, width, &args, info.cost.size);
        info.args = args;
        info
    }

    fn zeros_of(&self, head: &Head, args: &[Term]) -> u32 {
        let zeros = args.iter().map(|&arg| self.zeros(arg));
        match head {
            Head::Constant(value) => value.trailing_zeros().unwrap_or(u32::MAX),
            Head::Apply(Op::Mul) => zeros.fold(0, u32::saturating_add),
            Head::AddRec(_)
            | Head::Apply(Op::Add | Op::Min(_) | Op::Max(_) | Op::UMinSeq | Op::Extend(_) | Op::Trunc) => {
                zeros.min().unwrap_or(0)
            }
            Head::Apply(Op::Rem(_) | Op::FloorMod | Op::BitOr | Op::BitXor) => zeros.min().unwrap_or(0),
            Head::Apply(Op::BitAnd) => zeros.max().unwrap_or(0),
            Head::Apply(Op::Shl) => self.zeros(args[0]),
            Head::Apply(Op::Select) => zeros.skip(1).min().unwrap_or(0),
            Head::Apply(Op::UDiv) => match self.value(args[1]).and_then(Int::exact_log2) {
                Some(shift) => self.zeros(args[0]).saturating_sub(shift),
                None => 0,
            },
            _ => 0,
        }
    }

    #[inline]
    pub(super) fn info(&self, term: Term) -> &Info {
        &self.info[term.index()]
    }

    #[inline]
    pub(crate) fn head(&self, term: Term) -> &Head {
        &self.info(term).head
    }

    #[inline]
    pub(crate) fn args(&self, term: Term) -> &[Term] {
        &self.info(term).args
    }

    #[inline]
    pub(crate) fn width(&self, term: Term) -> Width {
        self.info(term).width
    }

    #[inline]
    pub(crate) fn op(&self, term: Term) -> Option<Op> {
        match *self.head(term) {
            Head::Apply(op) => Some(op),
            _ => None,
        }
    }

    /// A constant's value, read as unsigned.
    #[inline]
    pub(crate) fn value(&self, term: Term) -> Option<&Int> {
        match self.head(term) {
            Head::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// A constant's value, read by `sign`.
    pub(crate) fn read(&self, sign: Sign, term: Term) -> Option<Int> {
        Some(self.width(term).read(sign, self.value(term)?))
    }

    pub(crate) fn is_zero(&self, term: Term) -> bool {
        self.value(term).is_some_and(Int::is_zero)
    }

    pub(crate) fn cost(&self, term: Term) -> Cost {
        self.info(term).cost
    }

    /// The nodes if written out as a tree.
    pub(crate) fn size(&self, term: Term) -> usize {
        self.info(term).cost.size.try_into().unwrap_or(usize::MAX)
    }

    pub(crate) fn depth(&self, term: Term) -> usize {
        self.info(term).depth as usize
    }

    /// How many loops' recurrences nest in it.
    pub(crate) fn levels(&self, term: Term) -> u32 {
        self.info(term).levels
    }

    /// Low bits that are always zero.
    pub(crate) fn zeros(&self, term: Term) -> u32 {
        self.info(term).zeros
    }

    pub(crate) fn may_be_poison(&self, term: Term) -> bool {
        self.info(term).may_be_poison
    }

    /// The innermost loop that owns a recurrence in `term`.
    pub(crate) fn recurs_in(&self, term: Term) -> Option<LoopKey> {
        self.info(term).recurs_in
    }

    /// The last loop, in preorder, that owns a recurrence or defines a variable in `term`.
    pub(crate) fn last_loop(&self, term: Term) -> Option<LoopKey> {
        self.info(term).last_loop
    }

    /// Whether `term` is known before the loop and stays the same while it runs.
    pub(crate) fn is_invariant(&self, term: Term, of: LoopKey) -> bool {
        let info = self.info(term);
        info.last_loop < Some(of)
            && !info.tangled
            && info.recurs_in.is_none_or(|outer| self.nest.contains(outer, of))
    }

    /// How many terms there are.
    pub(crate) fn count(&self) -> usize {
        self.info.len()
    }

    /// Drops the ranges that were worked out for those of the terms `made` that change in a loop.
    pub(crate) fn forget_ranges(&mut self, made: Range<usize>, of: LoopKey) {
        let changing = self.info[made].iter().filter(|info| info.last_loop >= Some(of));
        changing.for_each(|info| _ = info.ranges.take());
    }

    /// Calls `visitor` on `term` and on each distinct term inside it.
    pub(crate) fn walk(&self, term: Term, mut visitor: impl FnMut(Term)) {
        // A small tree is cheaper to walk than to remember, so its repeats are visited again.
        if self.size(term) <= 32 {
            return self.walk_tree(term, &mut visitor);
        }
        let mut work = vec![term];
        let mut seen = FxHashSet::with_capacity_and_hasher(48, FxBuildHasher);
        while let Some(term) = work.pop() {
            if seen.insert(term) {
                visitor(term);
                work.extend_from_slice(self.args(term));
            }
        }
    }

    fn walk_tree(&self, term: Term, visitor: &mut impl FnMut(Term)) {
        visitor(term);
        for &arg in self.args(term).iter().rev() {
            self.walk_tree(arg, visitor);
        }
    }

    /// Calls `visitor` on each variable and loop of `term`, at least once.
    pub(crate) fn leaves(&self, term: Term, mut visitor: impl FnMut(Leaf)) {
        self.walk(term, |part| match *self.head(part) {
            Head::Variable(_) => visitor(Leaf::Variable(part)),
            Head::AddRec(of) => visitor(Leaf::Loop(of)),
            _ => {}
        });
    }

    /// Whether each variable of `term` is known before the loop, so that only the iteration number changes it there.
    pub(crate) fn is_computable(&self, term: Term, of: LoopKey) -> bool {
        let mut is_known = true;
        self.leaves(term, |leaf| {
            is_known &= !matches!(leaf, Leaf::Variable(part) if !self.is_invariant(part, of))
        });
        is_known
    }

    /// A total order by structure, which does not depend on when the terms were made.
    pub(crate) fn order(&self, mut left: Term, mut right: Term) -> Ordering {
        while left != right {
            let (a, b) = (self.info(left), self.info(right));
            let by_top = (a.head.rank(), &a.head, a.width, a.args.len()).cmp(&(
                b.head.rank(),
                &b.head,
                b.width,
                b.args.len(),
            ));
            match self.args(left).iter().zip(self.args(right)).find(|(a, b)| a != b) {
                Some((&a, &b)) if by_top.is_eq() => (left, right) = (a, b),
                _ => return by_top,
            }
        }
        Ordering::Equal
    }

    /// `term` with each part replaced for which `replace` gives a term. It is asked outermost first.
    /// A recurrence's operands must stay invariant.
    pub(crate) fn substitute(
        &mut self,
        term: Term,
        replace: &mut impl FnMut(&mut Terms, Term) -> Option<Term>,
    ) -> Term {
        self.substitute_shared(term, replace, &mut FxHashMap::default())
    }

    fn substitute_shared(
        &mut self,
        term: Term,
        replace: &mut impl FnMut(&mut Terms, Term) -> Option<Term>,
        done: &mut FxHashMap<Term, Term>,
    ) -> Term {
        if let Some(result) = done.get(&term).copied().or_else(|| replace(self, term)) {
            return result;
        }
        let mut args = Args::from_slice(self.args(term));
        args.iter_mut().for_each(|arg| *arg = self.substitute_shared(*arg, replace, done));
        let result = self.with_args(term, &args);
        if self.size(term) > 8 {
            done.insert(term, result);
        }
        result
    }
}

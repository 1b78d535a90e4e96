//! The baseline: a bottom-up folder over trees, with no e-graph, solver or size limit.
//!
//! It collects sums and products, adds and multiplies recurrences, and pushes casts inwards, in machine words.

use scev::{Expr, Kind, Loop, Op, Point, Sign, Variable, Width};

/// A tree of at most 64 bits. Constants sort first, and recurrences last with the innermost at the end.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tree {
    head: Head,
    width: Width,
    operands: Vec<Tree>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Head {
    Constant(u64),
    Variable(usize),
    Apply(Op),
    AddRec(usize),
}

/// What a tree's numbers stand for.
#[derive(Default)]
pub struct Names {
    pub variables: Vec<Variable>,
    /// Each inside the one before, with its count if that is a constant.
    pub loops: Vec<(Loop, Option<u64>)>,
}

/// When an extension is pushed into a sum, a product or a recurrence.
#[derive(Clone, Copy, PartialEq)]
pub enum Temper {
    /// Only where constants show that nothing wraps.
    Cautious,
    /// Always.
    Reckless,
}

pub struct Folder<'a> {
    pub names: &'a Names,
    pub temper: Temper,
}

impl Names {
    pub fn tree(&self, expr: &Expr) -> Tree {
        let head = match expr.kind() {
            Kind::Constant(value) => value.to_u64().map(Head::Constant),
            Kind::Variable(own) => self.variables.iter().position(|each| each == own).map(Head::Variable),
            Kind::AddRec(own, _) => self.loops.iter().position(|each| each.0 == *own).map(Head::AddRec),
            Kind::Apply(op, _) => Some(Head::Apply(op)),
            _ => None,
        };
        let operands = expr.operands().iter().map(|each| self.tree(each)).collect();
        Tree { head: head.expect("the names are those of the expression"), width: expr.width(), operands }
    }

    pub fn expr(&self, tree: &Tree) -> Expr {
        let operands = tree.operands.iter().map(|each| self.expr(each));
        match tree.head {
            Head::Constant(value) => Expr::constant(tree.width, value),
            Head::Variable(number) => (&self.variables[number]).into(),
            Head::Apply(op) => Expr::apply(op, tree.width, operands),
            Head::AddRec(number) => Expr::addrec(&self.loops[number].0, operands),
        }
    }
}

impl Tree {
    pub fn size(&self) -> u64 {
        1 + self.operands.iter().map(Tree::size).sum::<u64>()
    }

    fn value(&self) -> Option<u64> {
        match self.head {
            Head::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn read(&self, sign: Sign) -> Option<i128> {
        let (value, spare) = (i128::from(self.value()?), 128 - self.width.bits());
        Some(if sign == Sign::Signed { value << spare >> spare } else { value })
    }

    fn is_invariant(&self, of: usize) -> bool {
        self.head < Head::AddRec(of) && self.operands.iter().all(|each| each.is_invariant(of))
    }
}

fn constant(width: Width, value: u64) -> Tree {
    Tree { head: Head::Constant(value & (u64::MAX >> (64 - width.bits()))), width, operands: Vec::new() }
}

/// `op` on the operands in order, or the only one of them.
fn sorted(op: Op, width: Width, mut operands: Vec<Tree>) -> Tree {
    operands.sort_unstable();
    if operands.len() == 1 { operands.remove(0) } else { Tree { head: Head::Apply(op), width, operands } }
}

fn flattened(op: Op, operands: Vec<Tree>) -> Vec<Tree> {
    let mut flat = Vec::with_capacity(operands.len());
    for operand in operands {
        if operand.head == Head::Apply(op) { flat.extend(operand.operands) } else { flat.push(operand) }
    }
    flat
}

fn addrec(of: usize, mut operands: Vec<Tree>) -> Tree {
    while operands.len() > 1 && operands.pop_if(|last| last.value() == Some(0)).is_some() {}
    match operands.len() {
        1 => operands.remove(0),
        _ => Tree { head: Head::AddRec(of), width: operands[0].width, operands },
    }
}

/// Takes the recurrences of the innermost loop out of `parts`, and what is invariant in that loop.
fn take_innermost(parts: &mut Vec<Tree>) -> Option<(usize, Vec<Tree>, Vec<Tree>)> {
    let Some(head @ Head::AddRec(of)) = parts.iter().map(|part| part.head).max() else { return None };
    let recurrences = parts.extract_if(.., |part| part.head == head).collect();
    Some((of, recurrences, parts.extract_if(.., |part| part.is_invariant(of)).collect()))
}

fn sum(width: Width, operands: Vec<Tree>) -> Tree {
    let mut parts = flattened(Op::Add, operands);
    if let Some((of, recurrences, invariant)) = take_innermost(&mut parts) {
        let mut columns = vec![invariant];
        for recurrence in recurrences {
            columns.resize(columns.len().max(recurrence.operands.len()), Vec::new());
            columns.iter_mut().zip(recurrence.operands).for_each(|(column, operand)| column.push(operand));
        }
        parts.push(addrec(of, columns.into_iter().map(|column| sum(width, column)).collect()));
        parts = flattened(Op::Add, parts);
    }
    let (mut total, mut scaled) = (0u64, Vec::with_capacity(parts.len()));
    for mut part in parts {
        match (part.head, part.operands.first().and_then(Tree::value)) {
            (Head::Constant(value), _) => total = total.wrapping_add(value),
            (Head::Apply(Op::Mul), Some(factor)) => {
                scaled.push((sorted(Op::Mul, width, part.operands.split_off(1)), factor));
            }
            _ => scaled.push((part, 1)),
        }
    }
    scaled.sort_unstable();
    scaled.dedup_by(|later, first| {
        let is_like = later.0 == first.0;
        first.1 = first.1.wrapping_add(if is_like { later.1 } else { 0 });
        is_like
    });
    let terms = scaled.into_iter().map(|(base, factor)| scale(factor, base));
    let terms: Vec<Tree> =
        terms.chain([constant(width, total)]).filter(|term| term.value() != Some(0)).collect();
    if terms.is_empty() { constant(width, 0) } else { sorted(Op::Add, width, terms) }
}

fn scale(factor: u64, tree: Tree) -> Tree {
    if factor == 1 { tree } else { product(tree.width, vec![constant(tree.width, factor), tree]) }
}

fn product(width: Width, operands: Vec<Tree>) -> Tree {
    let mut parts = flattened(Op::Mul, operands);
    if let Some((of, recurrences, invariant)) = take_innermost(&mut parts) {
        let all = recurrences.into_iter().map(|each| each.operands).reduce(|a, b| convolve(width, &a, &b));
        let times = |operand| product(width, invariant.iter().cloned().chain([operand]).collect());
        parts.push(addrec(of, all.into_iter().flatten().map(times).collect()));
    }
    let factor = parts.iter().filter_map(Tree::value).fold(1, u64::wrapping_mul);
    let factor = constant(width, factor);
    parts.retain(|part| part.value().is_none());
    match (factor.value(), &mut parts[..]) {
        (Some(0), _) | (_, []) => return factor,
        (Some(1), _) => {}
        (Some(factor), [only]) if only.head == Head::Apply(Op::Add) => {
            return sum(width, only.operands.drain(..).map(|term| scale(factor, term)).collect());
        }
        _ => parts.push(factor),
    }
    sorted(Op::Mul, width, parts)
}

/// The operands of a product of recurrences: `C(i,j) * C(i,k)` is the sum over `n` of `C(n,j) * C(j,n-k) * C(i,n)`.
fn convolve(width: Width, left: &[Tree], right: &[Tree]) -> Vec<Tree> {
    let mut pascal = vec![vec![1u64]];
    while pascal.len() < left.len() + right.len() - 1 {
        let inner = pascal[pascal.len() - 1].windows(2).map(|pair| pair[0].wrapping_add(pair[1]));
        pascal.push([1].into_iter().chain(inner).chain([1]).collect());
    }
    let mut columns = vec![Vec::new(); pascal.len()];
    for (j, a) in left.iter().enumerate() {
        for (k, b) in right.iter().enumerate() {
            for n in j.max(k)..=j + k {
                let factor = constant(width, pascal[n][j].wrapping_mul(pascal[j][n - k]));
                columns[n].push(product(width, vec![factor, a.clone(), b.clone()]));
            }
        }
    }
    columns.into_iter().map(|column| sum(width, column)).collect()
}

impl Folder<'_> {
    pub fn fold(&self, tree: &Tree) -> Tree {
        self.build(tree.head, tree.width, tree.operands.iter().map(|each| self.fold(each)).collect())
    }

    /// Folds one node over operands that are folded already.
    fn build(&self, head: Head, width: Width, mut operands: Vec<Tree>) -> Tree {
        match head {
            Head::AddRec(of) => addrec(of, operands),
            Head::Apply(Op::Add) => sum(width, operands),
            Head::Apply(Op::Mul) => product(width, operands),
            Head::Apply(op @ (Op::Trunc | Op::Extend(_))) => self.cast(op, width, operands.remove(0)),
            Head::Apply(op) if operands.iter().all(|each| each.value().is_some()) => {
                let expr = Expr::apply(op, width, operands.iter().map(|each| self.names.expr(each)));
                let value = expr.evaluate(&Point::new()).ok().and_then(|value| value.to_u64());
                constant(width, value.expect("constants have a value"))
            }
            Head::Apply(op @ (Op::Min(_) | Op::Max(_))) => {
                let mut flat = flattened(op, operands);
                flat.sort_unstable();
                flat.dedup();
                sorted(op, width, flat)
            }
            _ => Tree { head, width, operands },
        }
    }

    fn cast(&self, op: Op, width: Width, mut inner: Tree) -> Tree {
        let sign = if let Op::Extend(sign) = op { sign } else { Sign::Unsigned };
        if inner.width == width {
            return inner;
        }
        if let Some(value) = inner.read(sign) {
            return constant(width, value as u64);
        }
        let is_free = op == Op::Trunc || self.temper == Temper::Reckless;
        if let (Op::Extend(_), Head::AddRec(of)) = (op, inner.head)
            && let Some(step) = self.safe_step(sign, of, &inner)
        {
            return self.cast_each(op, Op::Extend(step), width, inner);
        }
        match (op, inner.head) {
            (Op::Trunc, Head::Apply(own @ (Op::Trunc | Op::Extend(_)))) => {
                let innermost = inner.operands.remove(0);
                self.cast(if innermost.width < width { own } else { op }, width, innermost)
            }
            (Op::Extend(_), Head::Apply(own @ Op::Extend(first)))
                if first == sign || first == Sign::Unsigned =>
            {
                self.cast(own, width, inner.operands.remove(0))
            }
            (_, Head::Apply(Op::Add | Op::Mul)) if is_free => self.cast_each(op, op, width, inner),
            (_, Head::Apply(Op::Min(own) | Op::Max(own))) if op == Op::Extend(own) => {
                self.cast_each(op, op, width, inner)
            }
            (Op::Trunc, Head::AddRec(_)) => self.cast_each(op, op, width, inner),
            (_, Head::AddRec(_)) if is_free => self.cast_each(op, Op::Extend(Sign::Signed), width, inner),
            _ => Tree { head: Head::Apply(op), width, operands: vec![inner] },
        }
    }

    fn cast_each(&self, first: Op, others: Op, width: Width, tree: Tree) -> Tree {
        let ops = [first].into_iter().chain(std::iter::repeat(others));
        self.build(
            tree.head,
            width,
            ops.zip(tree.operands).map(|(op, each)| self.cast(op, width, each)).collect(),
        )
    }

    /// How to read the step of a recurrence of constants so that it stays in the range of `sign`.
    fn safe_step(&self, sign: Sign, of: usize, recurrence: &Tree) -> Option<Sign> {
        let ([start, step], count) = (&recurrence.operands[..], self.names.loops[of].1?) else { return None };
        [Sign::Signed, Sign::Unsigned].into_iter().find(|&reading| {
            let last = || start.read(sign)?.checked_add(step.read(reading)?.checked_mul(count.into())?);
            last().is_some_and(|last| constant(start.width, last as u64).read(sign) == Some(last))
        })
    }
}

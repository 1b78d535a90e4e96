//! One test before a loop that settles a condition in all its iterations, where the condition is no line.
//!
//! The parts that change are taken out one at a time. A sum or a cast is replaced by its arithmetic on true integers,
//! which must then fit its type. A quotient is multiplied out, an extremum is split into its operands, and anything else
//! is replaced by a bound. What is left is linear in the iteration numbers, and is least at the loops' ends. Each step
//! gives conditions that imply the one before, given the facts, so the result is sufficient but seldom the weakest.

use super::{Atom, Cond, Context, Poly, Prover};
use crate::expr::Op;
use crate::limits::fixed::algebra::{LARGEST_DEMAND_BITS, MOST_LIFTING_STEPS, WIDEST_USEFUL_RANGE_BITS};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign};
use crate::term::{Args, Head, LoopKey, Term, Terms};

struct Lifting<'a> {
    prover: &'a mut Prover,
    context: Context,
    outermost: LoopKey,
    steps: usize,
}

/// `poly >= 0`, and one of its atoms that changes.
struct Part<'a> {
    poly: &'a Poly,
    sign: Sign,
    term: Term,
}

/// Gives a condition that implies the part's, and does without its atom.
type Step<'a> = fn(&mut Lifting<'a>, &Part<'_>) -> Option<Cond>;

impl Prover {
    /// Conditions that are known before `outermost`, and make `cond` hold whenever a run is at this place in it. There are
    /// none if no ordinary run would meet those that were found.
    pub(crate) fn sufficient(
        &mut self,
        context: Context,
        cond: &Cond,
        outermost: LoopKey,
    ) -> Option<Vec<Cond>> {
        Lifting { prover: self, context, outermost, steps: 0 }.lift(cond)
    }

    /// Whether an ordinary run may meet a test. One that needs a length to cover most of a 32-bit index is as good as false.
    pub(crate) fn can_pass(&mut self, context: Context, cond: &Cond) -> bool {
        let is_vast = |poly: &Poly| poly.constant <= -Int::pow2(LARGEST_DEMAND_BITS);
        !matches!(cond, Cond::AtLeastZero(poly) if is_vast(poly))
            && !cond.atoms().iter().any(|atom| matches!(atom, Atom::Count(_)))
            && !self.excludes(context, cond)
    }
}

impl Cond {
    /// One of several conjunctions. What they all have is stated once.
    pub(crate) fn one_of(mut options: Vec<Vec<Cond>>) -> Option<Vec<Cond>> {
        let mut common = options.first()?.clone();
        common.retain(|cond| options.iter().all(|option| option.contains(cond)));
        options.iter_mut().for_each(|option| option.retain(|cond| !common.contains(cond)));
        if !options.iter().any(Vec::is_empty) {
            let whole = |mut all: Vec<Cond>| if all.len() == 1 { all.remove(0) } else { Cond::All(all) };
            common.push(Cond::Any(options.into_iter().map(whole).collect()));
        }
        Some(common)
    }
}

impl Part<'_> {
    fn atom(&self) -> Atom {
        Atom::Read(self.sign, self.term)
    }

    fn with(&self, value: &Poly) -> Cond {
        Cond::AtLeastZero(self.poly.substitute(|atom| (atom == self.atom()).then(|| value.clone())))
    }
}

impl<'a> Lifting<'a> {
    fn lift(&mut self, cond: &Cond) -> Option<Vec<Cond>> {
        self.steps += 1;
        match cond {
            _ if self.steps > MOST_LIFTING_STEPS => None,
            Cond::All(parts) => {
                Some(parts.iter().map(|part| self.lift(part)).collect::<Option<Vec<_>>>()?.concat())
            }
            _ if self.prover.proves(self.context, cond) => Some(Vec::new()),
            _ if cond.is_invariant(&self.prover.terms, self.outermost) => {
                self.prover.can_pass(self.context, cond).then(|| vec![cond.clone()])
            }
            Cond::Any(parts) => Cond::one_of(parts.iter().filter_map(|part| self.lift(part)).collect()),
            Cond::NonZero(gap) => self.on_one_side(gap),
            Cond::Zero(_) => None,
            Cond::AtLeastZero(poly) => self.inequality(poly),
        }
    }

    /// A counter that must miss a value is expected to stop short of it.
    fn on_one_side(&mut self, gap: &Poly) -> Option<Vec<Cond>> {
        let terms = &self.prover.terms;
        let of = gap.atoms().filter_map(|atom| atom.recurs_in(terms)).max()?;
        let line = gap.substitute(|atom| Some(Poly::unwrapped(terms, Signed, atom.term()?)));
        let falls = line.split(Atom::Iteration(of))?.1.as_number().map(Int::is_negative);
        let [above, below] = [Cond::positive(gap), Cond::positive(&-gap)];
        match falls {
            Some(true) => self.lift(&above).or_else(|| self.lift(&below)),
            Some(false) => self.lift(&below).or_else(|| self.lift(&above)),
            None => self.lift(&Cond::Any(vec![above, below])),
        }
    }

    fn inequality(&mut self, poly: &Poly) -> Option<Vec<Cond>> {
        let terms = &self.prover.terms;
        let changing = poly.atoms().filter(|atom| !atom.is_invariant(terms, self.outermost));
        let is_line = |term| matches!(terms.head(term), Head::AddRec(_)) && terms.args(term).len() == 2;
        let order = |atom: &Atom| {
            (atom.term().is_some_and(|it| !is_line(it)), atom.recurs_in(terms), atom.term().is_some())
        };
        let (sign, term) = match changing.max_by_key(order)? {
            Atom::Read(sign, term) => (sign, term),
            atom => {
                let ends = self.prover.at_both_ends(self.context, poly, atom.recurs_in(terms)?)?;
                return self.lift(&Cond::All(ends));
            }
        };
        let steps: &[Step<'a>] = match terms.op(term) {
            _ if is_line(term) => &[Self::by_line, Self::by_range],
            // A mask or a remainder is there because its operand goes further.
            Some(Op::Trunc) => &[Self::by_range, Self::by_arithmetic],
            Some(Op::Add) if divisor_of(&mut self.prover.terms, term).is_some() => {
                &[Self::by_divisor, Self::by_range]
            }
            Some(Op::Add | Op::Mul | Op::Extend(_)) => &[Self::by_arithmetic, Self::by_fact, Self::by_range],
            Some(Op::UDiv) => &[Self::by_dividend, Self::by_fact, Self::by_range],
            Some(_) => &[Self::by_operands, Self::by_fact, Self::by_range],
            None => &[Self::by_fact, Self::by_range],
        };
        let part = Part { poly, sign, term };
        steps.iter().find_map(|step| step(self, &part).and_then(|cond| self.lift(&cond)))
    }

    /// Whether a greater atom makes the condition harder to meet. There is no answer if that is not known.
    fn needs_upper_bound(&mut self, part: &Part<'_>) -> Option<bool> {
        let (_, slope) = part.poly.split(part.atom())?;
        let cases = [(true, -&slope), (false, slope)];
        cases
            .into_iter()
            .find(|case| self.prover.proves(self.context, &Cond::AtLeastZero(case.1.clone())))
            .map(|it| it.0)
    }

    /// Whether the atom is the same when it is read by `sign`.
    fn agrees(&self, part: &Part<'_>, sign: Sign) -> bool {
        part.sign == sign || !self.prover.terms.range(Signed, part.term).lo.is_negative()
    }

    fn by_line(&mut self, part: &Part<'_>) -> Option<Cond> {
        let of = self.prover.terms.recurs_in(part.term)?;
        let (mut conds, line) = self.prover.as_line(self.context, part.sign, part.term, of);
        conds.push(part.with(&line));
        Some(Cond::All(conds))
    }

    fn by_arithmetic(&mut self, part: &Part<'_>) -> Option<Cond> {
        let terms = &self.prover.terms;
        let ideal = match (terms.op(part.term)?, terms.args(part.term)) {
            (Op::Trunc, &[wide]) => Poly::read(terms, part.sign, wide),
            _ => arithmetic(terms, part.sign, part.term),
        };
        Some(Cond::All(vec![part.with(&ideal), Cond::fits(&ideal, terms.width(part.term), part.sign)]))
    }

    /// With `q = x /u d`, both `d*q <= x` and `x < d*q + d`.
    fn by_dividend(&mut self, part: &Part<'_>) -> Option<Cond> {
        let (terms, (rest, slope)) = (&self.prover.terms, part.poly.split(part.atom())?);
        let [dividend, divisor] =
            [0, 1].map(|index| Poly::read(terms, Unsigned, terms.args(part.term)[index]));
        let slope = slope.as_number().filter(|_| self.agrees(part, Unsigned))?;
        let slack = divisor.clone().offset(-1);
        let least = if slope.is_negative() { dividend } else { &dividend - &slack };
        // The condition is on integers, so it holds as soon as its left side is above -1.
        let scaled = &(&rest.times(&divisor) + &least.scaled(slope)) + &slack;
        Some(Cond::All(vec![Cond::positive(&divisor), Cond::AtLeastZero(scaled)]))
    }

    fn by_divisor(&mut self, part: &Part<'_>) -> Option<Cond> {
        let divisor =
            divisor_of(&mut self.prover.terms, part.term).filter(|_| self.agrees(part, Unsigned))?;
        let divisor = Poly::read(&self.prover.terms, Unsigned, divisor);
        let end = if self.needs_upper_bound(part)? { divisor.clone().offset(-1) } else { Poly::number(0) };
        Some(Cond::All(vec![Cond::positive(&divisor), part.with(&end)]))
    }

    /// A minimum is one of its operands, and is below them all. A conjunction of bits is only the latter.
    fn by_operands(&mut self, part: &Part<'_>) -> Option<Cond> {
        let is_upper = self.needs_upper_bound(part)?;
        let (sign, needs_all) = match self.prover.terms.op(part.term)? {
            Op::Min(sign) => (sign, !is_upper),
            Op::UMinSeq => (Unsigned, !is_upper),
            Op::Max(sign) => (sign, is_upper),
            Op::And if is_upper => (Unsigned, false),
            _ => return None,
        };
        let terms = &self.prover.terms;
        let each =
            terms.args(part.term).iter().map(|&arg| part.with(&Poly::read(terms, sign, arg))).collect();
        self.agrees(part, sign).then_some(if needs_all { Cond::All(each) } else { Cond::Any(each) })
    }

    /// A bound from a test on the way here, or from an invariant, in values that are easier to bound.
    fn by_fact(&mut self, part: &Part<'_>) -> Option<Cond> {
        let is_upper = self.needs_upper_bound(part)?;
        let facts = self.prover.relevant(self.context, &Cond::Zero(Poly::atom(part.atom())));
        let (terms, outermost) = (&self.prover.terms, self.outermost);
        // A length that is only known to cover another index says little of this one.
        let is_easier = |atom: Atom| {
            atom.is_invariant(terms, outermost)
                || is_upper && atom.term().is_none_or(|it| matches!(terms.head(it), Head::AddRec(_)))
        };
        facts.iter().find_map(|fact| {
            let Cond::AtLeastZero(gap) = fact else { return None };
            let (rest, slope) = gap.split(part.atom())?;
            let is_bound = *slope.as_number()? == Int::from(if is_upper { -1 } else { 1 });
            (is_bound && !rest.terms.is_empty() && rest.atoms().all(is_easier))
                .then(|| part.with(&if is_upper { rest } else { -&rest }))
        })
    }

    fn by_range(&mut self, part: &Part<'_>) -> Option<Cond> {
        let is_upper = self.needs_upper_bound(part)?;
        let range = self.prover.range(self.context, part.sign, part.term);
        let end = if is_upper { range.hi } else { range.lo };
        (end.bit_len() <= WIDEST_USEFUL_RANGE_BITS).then(|| part.with(&Poly::number(end)))
    }
}

/// What a sum or a product comes to on true integers. It equals `term` modulo 2^w.
fn arithmetic(terms: &Terms, sign: Sign, term: Term) -> Poly {
    let parts = terms.args(term).iter().map(|&arg| arithmetic(terms, sign, arg));
    match terms.op(term) {
        Some(Op::Add) => parts.fold(Poly::number(0), |sum, part| &sum + &part),
        Some(Op::Mul) => parts.fold(Poly::number(1), |product, part| product.times(&part)),
        Some(Op::Extend(inner)) => Poly::read(terms, inner, terms.args(term)[0]),
        _ => Poly::read(terms, if terms.value(term).is_some() { Signed } else { sign }, term),
    }
}

/// `d`, if the term is `x % d`.
fn divisor_of(terms: &mut Terms, term: Term) -> Option<Term> {
    let (known, mut quotients) = (&*terms, Args::new());
    known.walk(term, |part| quotients.extend((known.op(part) == Some(Op::UDiv)).then_some(part)));
    quotients.into_iter().find_map(|quotient| {
        let [dividend, divisor] = [0, 1].map(|index| terms.args(quotient)[index]);
        (terms.remainder(dividend, divisor) == term).then_some(divisor)
    })
}

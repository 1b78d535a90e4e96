//! Conditions as SMT-LIB over bit-vectors. No name of the user's appears in it.
//!
//! Terms are exact, and sums of true integers get enough bits never to wrap. An unbounded iteration number or count gets
//! more bits than the period of any recurrence, which loses nothing unless a condition reads it as a true integer.

use crate::expr::Op;
use crate::limits::fixed::engine::WIDEST_VECTOR;
use crate::logic::{Atom, Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width, inverse};
use crate::term::{Head, LoopKey, Term, Terms};
use rustc_hash::FxHashSet;
use std::fmt::Write;

/// A bit-vector's text and width.
type Vector = (String, u32);

pub(super) struct Script<'a> {
    terms: &'a Terms,
    text: String,
    declared: FxHashSet<String>,
    unbounded: u32,
    widest: u32,
}

/// The constant that holds a variable, an iteration number or a count.
pub(super) fn name(atom: Atom) -> String {
    match atom {
        Atom::Read(_, term) => format!("t{}", term.index()),
        Atom::Iteration(of) => format!("i{}", of.0),
        Atom::Count(of) => format!("n{}", of.0),
    }
}

/// Whether the script gives `atom` fewer values than it has.
pub(super) fn is_unbounded(terms: &Terms, atom: Atom) -> bool {
    match atom {
        Atom::Read(..) => false,
        Atom::Iteration(of) => terms.nest.last_iteration(of).is_none(),
        Atom::Count(_) => true,
    }
}

fn literal(value: &Int, bits: u32) -> String {
    format!("(_ bv{} {bits})", Width::of(bits).wrap(value))
}

fn resized(sign: Sign, (text, from): &Vector, to: u32) -> String {
    match sign {
        _ if to <= *from => format!("((_ extract {} 0) {text})", to - 1),
        Unsigned => format!("((_ zero_extend {}) {text})", to - from),
        Signed => format!("((_ sign_extend {}) {text})", to - from),
    }
}

fn comparison(predicate: Predicate) -> String {
    match predicate {
        Predicate::Eq => "=".into(),
        Predicate::Ne => "distinct".into(),
        _ => format!("bv{predicate}"),
    }
}

impl<'a> Script<'a> {
    /// The script that asserts `conds`, unless it needs too wide a vector.
    pub(super) fn of(terms: &'a Terms, conds: &[Cond]) -> Option<String> {
        let mut unbounded = 8;
        for cond in conds {
            cond.for_each_sum(&mut |poly| unbounded = unbounded.max(poly.constant.bit_len() + 2));
            for atom in cond.atoms() {
                let Atom::Read(_, term) = atom else { continue };
                terms.walk(term, |part| {
                    unbounded = unbounded.max(terms.width(part).bits() + terms.args(part).len() as u32);
                });
            }
        }
        if unbounded > WIDEST_VECTOR {
            return None;
        }
        let mut script =
            Script { terms, text: String::new(), declared: FxHashSet::default(), unbounded, widest: 0 };
        for cond in conds {
            let formula = script.cond(cond);
            _ = writeln!(script.text, "(assert {formula})");
        }
        (script.widest <= WIDEST_VECTOR).then_some(script.text)
    }

    fn cond(&mut self, cond: &Cond) -> String {
        let (relation, poly) = match cond {
            Cond::All(parts) | Cond::Any(parts) => {
                let head = if matches!(cond, Cond::All(_)) { "and true" } else { "or false" };
                return parts.iter().fold(format!("({head}"), |text, part| text + " " + &self.cond(part))
                    + ")";
            }
            Cond::AtLeastZero(poly) => ("bvsge", poly),
            Cond::Zero(poly) => ("=", poly),
            Cond::NonZero(poly) => ("distinct", poly),
        };
        // An equation of two values stays one, which lets Z3 compare their structure.
        if let [(left, a), (right, b)] = &poly.terms[..]
            && let (&[Atom::Read(p, left)], &[Atom::Read(q, right)]) = (&left[..], &right[..])
            && (p, self.terms.width(left)) == (q, self.terms.width(right))
            && (relation != "bvsge" && poly.constant.is_zero() && (a + b).is_zero())
        {
            return format!("({relation} {} {})", self.term(left).0, self.term(right).0);
        }
        let (value, bits) = self.poly(poly);
        format!("({relation} {value} {})", literal(&Int::ZERO, bits))
    }

    /// The value as a signed vector.
    fn poly(&mut self, poly: &Poly) -> Vector {
        let (mut most, mut products) = (poly.constant.abs(), Vec::new());
        for (atoms, factor) in &poly.terms {
            let factors: Vec<(Sign, Vector)> = atoms.iter().map(|&atom| self.atom(atom)).collect();
            most = most + (factor.abs() << factors.iter().map(|(_, vector)| vector.1).sum());
            products.push((factor, factors));
        }
        let bits = most.bit_len() + 1;
        self.widest = self.widest.max(bits);
        let sum = products.iter().fold(literal(&poly.constant, bits), |sum, (factor, factors)| {
            let factors: Vec<String> =
                factors.iter().map(|(sign, each)| resized(*sign, each, bits)).collect();
            let operator = if factor.is_negative() { "bvsub" } else { "bvadd" };
            format!("({operator} {sum} (bvmul {} {}))", literal(&factor.abs(), bits), factors.join(" "))
        });
        (sum, bits)
    }

    fn atom(&mut self, atom: Atom) -> (Sign, Vector) {
        let last = match atom {
            Atom::Read(sign, term) => return (sign, self.term(term)),
            Atom::Iteration(of) => self.terms.nest.last_iteration(of),
            Atom::Count(_) => None,
        };
        let (name, bits) = (name(atom), last.map_or(self.unbounded, |last| last.bit_len().max(1)));
        if self.declared.insert(name.clone()) {
            _ = writeln!(self.text, "(declare-const {name} (_ BitVec {bits}))");
            last.inspect(|last| _ = writeln!(self.text, "(assert (bvule {name} {}))", literal(last, bits)));
        }
        (Unsigned, (name, bits))
    }

    fn term(&mut self, term: Term) -> Vector {
        let (terms, name) = (self.terms, name(Atom::Read(Unsigned, term)));
        let bits = terms.width(term).bits();
        if !self.declared.insert(name.clone()) {
            return (name, bits);
        }
        let args: Vec<Vector> = terms.args(term).iter().map(|&arg| self.term(arg)).collect();
        let body = match terms.head(term) {
            Head::Variable(_) => {
                self.variable(term, &name);
                return (name, bits);
            }
            Head::Constant(value) => literal(value, bits),
            Head::Apply(op) => apply(*op, bits, &args),
            Head::AddRec(of) => args.iter().enumerate().skip(1).fold(args[0].0.clone(), |sum, (k, step)| {
                format!("(bvadd {sum} (bvmul {} {}))", step.0, self.binomial(*of, k, bits))
            }),
        };
        _ = writeln!(self.text, "(define-fun {name} () (_ BitVec {bits}) {body})");
        (name, bits)
    }

    fn variable(&mut self, term: Term, name: &str) {
        let (bits, zeros) = (self.terms.width(term).bits(), self.terms.zeros(term));
        _ = writeln!(self.text, "(declare-const {name} (_ BitVec {bits}))");
        for (sign, at_most) in [(Unsigned, "bvule"), (Signed, "bvsle")] {
            let range = self.terms.range(sign, term);
            let [lo, hi] = [range.lo, range.hi].map(|bound| literal(&bound, bits));
            _ = writeln!(self.text, "(assert (and ({at_most} {lo} {name}) ({at_most} {name} {hi})))");
        }
        if zeros > 0 {
            _ = writeln!(self.text, "(assert (= ((_ extract {} 0) {name}) (_ bv0 {zeros})))", zeros - 1);
        }
    }

    /// `C(i, k)` modulo 2^`bits`: the falling factorial without its twos, times the inverse of the rest of `k!`.
    fn binomial(&mut self, of: LoopKey, k: usize, bits: u32) -> String {
        let factorial = (1..=k).fold(Int::ONE, |product, j| product * Int::from(j));
        let twos = factorial.trailing_zeros().unwrap_or(0);
        let number = resized(Unsigned, &self.atom(Atom::Iteration(of)).1, bits + twos);
        let falling = (1..k).fold(number.clone(), |product, j| {
            format!("(bvmul {product} (bvsub {number} {}))", literal(&j.into(), bits + twos))
        });
        let odd = literal(&inverse(&(factorial >> twos), Width::of(bits)), bits);
        format!("(bvmul {odd} ((_ extract {} {twos}) {falling}))", bits + twos - 1)
    }
}

fn apply(op: Op, bits: u32, args: &[Vector]) -> String {
    let first = &args[0].0;
    let list = |head: &str| args.iter().fold(format!("({head}"), |text, arg| text + " " + &arg.0) + ")";
    let extremum = |keeps: Predicate| {
        args[1..].iter().fold(first.clone(), |best, (next, _)| {
            format!("(let ((best {best})) (ite ({} best {next}) best {next}))", comparison(keeps))
        })
    };
    let (number, bit) =
        (|value: u32| literal(&value.into(), bits), |at| format!("((_ extract {at} {at}) {first})"));
    let scan =
        |rest: String, (at, zeros): (u32, u32)| format!("(ite (= {} #b1) {} {rest})", bit(at), number(zeros));
    match op {
        Op::Add => list("bvadd"),
        Op::Mul => list("bvmul"),
        Op::UDiv => format!("(ite (= {} {}) (bvnot {1}) {})", args[1].0, number(0), list("bvudiv")),
        Op::SDiv => list("bvsdiv"),
        Op::Rem(Unsigned) => list("bvurem"),
        Op::Rem(Signed) => list("bvsrem"),
        Op::FloorMod => list("bvsmod"),
        // The quotient was rounded up just if the two remainders differ.
        Op::FloorDiv => {
            let excess =
                format!("(ite (= {} {}) {} {})", list("bvsrem"), list("bvsmod"), number(0), number(1));
            format!("(ite (= {} {}) (bvnot {1}) (bvsub {} {excess}))", args[1].0, number(0), list("bvsdiv"))
        }
        Op::BitAnd => list("bvand"),
        Op::BitOr => list("bvor"),
        Op::BitXor => list("bvxor"),
        Op::Shl => list("bvshl"),
        Op::Shr(Unsigned) => list("bvlshr"),
        Op::Shr(Signed) => list("bvashr"),
        Op::Select => format!("(ite (= {first} #b1) {} {})", args[1].0, args[2].0),
        Op::Min(sign) => extremum(Predicate::Le(sign)),
        Op::Max(sign) => extremum(Predicate::Ge(sign)),
        Op::UMinSeq | Op::And => extremum(Predicate::Le(Unsigned)),
        Op::Or => extremum(Predicate::Ge(Unsigned)),
        Op::Extend(sign) => resized(sign, &args[0], bits),
        Op::Trunc => resized(Unsigned, &args[0], bits),
        Op::Compare(predicate) => format!("(ite {} #b1 #b0)", list(&comparison(predicate))),
        Op::Ctlz => (0..bits).map(|at| (at, bits - 1 - at)).fold(number(bits), scan),
        Op::Cttz => (0..bits).rev().map(|at| (at, at)).fold(number(bits), scan),
        Op::Ctpop => {
            let ones = (0..bits).map(|at| resized(Unsigned, &(bit(at), 1), bits));
            ones.fold(format!("(bvadd {}", number(0)), |text, one| text + " " + &one) + ")"
        }
    }
}

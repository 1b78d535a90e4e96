//! The identities that live in the constructors.
//!
//! Each obligation's right side is the term that the code returns, at 16, 32 and 64 bits. Those widths then become symbols,
//! so the solver proves the identity for every width.

use super::number::Number;
use super::script::{Script, Size, Value};
use super::{Obligation, most_operands};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};
use crate::rewrite::parse::operator;
use crate::rewrite::syntax::{Tree, tree};
use crate::term::{Head, LoopKey, Nest, Term, Terms, VariableInfo, VariableKey};
use std::collections::BTreeMap;

const LOOP: LoopKey = LoopKey(0);
const NARROW: Width = Width::I16;

/// What is given to the constructors, written as in a rule.
///
/// `a` to `c` are narrow, `m` is of the middle width and `w` is wide. `p` and `q` are narrow, `t` and `v` are bits, and
/// those four may be poison. A cast names the width of its result. Numbers, `least` and `greatest` are narrow.
#[rustfmt::skip]
const FOLDS: [(&str, &str, &[&str]); 10] = [
    ("sum", "Sums are flattened, and like terms collect.", &[
        "(a + b) + (c + a)", "a + 0", "(a + 3) + (b + 4)", "a - a", "(a + b) - (b - c)", "2 * a + 3 * a",
        "3 * (a * b) - b * a", "least + (a + least)",
    ]),
    ("product", "Products are flattened, and a constant factor is distributed.", &[
        "(a * b) * (c * a)", "a * 1", "a * 0", "(2 * a) * (3 * b)", "3 * (a + 2 * b + 1)", "-(-a)",
        "2 * (least * a)", "(2 * a) * (b + c)",
    ]),
    ("quotient", "Division by one and by zero.", &["a /u 1", "a /u 0"]),
    ("extremum", "Minima and maxima are flattened, and lose repeats and the ends of their range.", &[
        "umin(umin(a, b), umin(c, a))", "umax(umax(a, b), umax(c, a))", "smin(smin(a, b), smin(c, a))",
        "smax(smax(a, b), smax(c, a))", "umin(a, 0)", "umin(a, -1)", "umax(a, 0)", "umax(a, -1)",
        "smin(a, least)", "smin(a, greatest)", "smax(a, least)", "smax(a, greatest)",
        "umin(umin(a, greatest), least)", "umax(umax(a, greatest), least)", "smin(smin(a, 0), -1)",
        "smax(smax(a, 0), -1)", "and(and(t, v), t)", "or(or(t, v), t)", "and(t, eq(a, a))", "and(t, ne(a, a))",
        "or(t, eq(a, a))", "or(t, ne(a, a))",
    ]),
    ("sequential-min", "`umin_seq` becomes `umin` only where it shields nothing from poison.", &[
        "umin_seq(p, a)", "umin_seq(a, p)", "umin_seq(p, q)", "umin_seq(umin_seq(p, q), umin_seq(a, p))",
        "umin_seq(p, 0)", "umin_seq(0, p)", "umin_seq(-1, p)", "umin_seq(p, -1)", "umin_seq(1, p)",
        "umin_seq(1, umin_seq(p, q))", "umin_seq(least, umin_seq(a, p))", "umin_seq(p, p)",
    ]),
    ("cast", "A cast of a cast is one cast, or none.", &[
        "zext(zext(a, middle), wide)", "sext(sext(a, middle), wide)", "sext(zext(a, middle), wide)",
        "zext(sext(a, middle), wide)", "trunc(trunc(w, middle), narrow)", "trunc(zext(a, wide), middle)",
        "trunc(sext(a, wide), middle)", "trunc(zext(a, wide), narrow)", "trunc(sext(a, wide), narrow)",
        "trunc(zext(m, wide), narrow)", "trunc(sext(m, wide), narrow)", "zext(a, narrow)", "trunc(a, narrow)",
        "trunc(2 * a, bit)",
    ]),
    ("comparison", "Operands are put in order, and a value is compared with itself.", &[
        "eq(a, b)", "eq(b, a)", "ne(a, b)", "ne(b, a)", "ugt(a, b)", "uge(a, b)", "sgt(a, b)", "sge(a, b)",
        "eq(a, a)", "ne(a, a)", "ult(a, a)", "ule(a, a)", "ugt(a, a)", "uge(a, a)", "slt(a, a)", "sle(a, a)",
        "sgt(a, a)", "sge(a, a)",
    ]),
    ("not", "A negation is the opposite comparison, or adds one.", &[
        "not(t)", "not(not(t))", "not(eq(a, b))", "not(ne(a, b))", "not(ult(a, b))", "not(ule(a, b))",
        "not(slt(a, b))", "not(sle(a, b))",
    ]),
    ("select", "A choice is arithmetic that keeps poison in the operand not chosen from the result.", &[
        "only_if(t, a)", "only_if(t, p)", "select(t, a, b)", "select(t, p, a)", "select(t, a, p)",
        "select(t, p, q)", "select(t, p + 3, p)", "select(t, p, p)", "select(ult(a, b), p, q)",
        "select(eq(a, a), p, q)", "select(ne(a, a), p, q)",
    ]),
    ("addrec", "A recurrence loses its last operands if they are zero.", &[
        "{a,+,0}", "{a,+,b,+,0,+,0}", "{a,+,0,+,b}", "{0,+,0}",
    ]),
];

pub(super) fn obligations() -> Vec<Obligation> {
    let make = |name: &str, claim: &str, reach, cases| Obligation {
        topic: "constructors".into(),
        name: name.into(),
        claim: Some(claim.into()),
        reach,
        cases,
    };
    let folds = FOLDS.iter().map(|(name, claim, inputs)| {
        let reach = format!("every width; {} shapes of operands", inputs.len());
        make(name, claim, reach, inputs.iter().map(|input| fold(input)).collect())
    });
    let most = most_operands();
    let closed_forms = [
        make(
            "binomial",
            "`C(n, k)` modulo 2^w. Both sides are multiplied by the odd part of `k!`, which has an inverse.",
            format!("every width; `n` narrower or wider; every `k` below {most}"),
            (0..most).flat_map(|k| [false, true].map(|is_wide| binomial(k, is_wide))).collect(),
        ),
        make(
            "at-iteration",
            "A recurrence's value at an iteration, given the proof of `binomial`.",
            format!("every width; up to {most} operands"),
            (2..=most).map(at_iteration).collect(),
        ),
    ];
    folds.chain(closed_forms).collect()
}

fn fold(input: &str) -> Script {
    let mut script = Script::default();
    script.comment(input);
    let narrow = script.size("half.narrow");
    let mut mirror = Mirror::new(&mut script, &narrow);
    if input.contains("middle") || input.contains("wide") {
        let middle = mirror.script.wider("half.middle", &narrow);
        let wide = mirror.script.wider("half.wide", &middle);
        mirror.script.assert(format!("(< {} {} {})", narrow.half, middle.half, wide.half));
        mirror.sizes.extend([(Width::I32, middle), (Width::I64, wide)]);
    }
    let (term, meant) = mirror.build(&tree(input).expect("the input is well formed"), &mut BTreeMap::new());
    let folded = mirror.value(term);
    script.deny(&meant, &folded, &Number::of(0));
    script
}

/// `k!` as a power of two and an odd number.
fn factorial(k: usize) -> (u32, Int) {
    let whole: u64 = (1..=k as u64).product();
    (whole.trailing_zeros(), Int::from(whole >> whole.trailing_zeros()))
}

fn binomial(k: usize, is_wide: bool) -> Script {
    let (mut script, (twos, odd)) = (Script::default(), factorial(k));
    script.comment(&format!("k = {k}"));
    let (size, own) = (script.size("half.result"), script.size("half.n"));
    let n = script.variable("n", &own, Unsigned, false);
    let exact = script.declare("choose");
    let falling = (0..k).fold(Number::of(1), |product, j| product.times(&n.number.minus(&Number::of(j))));
    script.assert(format!("(= {} {falling})", Number::of(odd.clone() << twos).times(&exact)));

    let mut mirror = Mirror::new(&mut script, &size);
    let width = Width::I64;
    let roomy = Size { half: Number::of(Int::pow2(twos)).times(&size.half) };
    let counter = if is_wide { Width::I128 } else { NARROW };
    mirror.sizes.extend([(Width::of(width.bits() + twos), roomy), (width, size.clone()), (counter, own)]);
    let n = mirror.variable_of(counter, &n);
    let term = mirror.terms.binomial(n, k, width);
    let term = mirror.terms.scale(odd.clone(), term);
    let (meant, folded) = (Value::new(Number::of(odd).times(&exact), &size), mirror.value(term));
    let turns = script.turns.clone();
    script.deny(&meant, &folded, &size.modulus().times(&Number::sum(&turns)));
    script
}

fn at_iteration(count: usize) -> Script {
    let mut script = Script::polynomial();
    script.comment(&format!("{count} operands"));
    let size = script.size("half");
    let values: Vec<Value> =
        (0..count).map(|k| script.variable(&format!("a.{k}"), &size, Unsigned, false)).collect();
    let meant = script.addrec(&size, &values);
    let weights: Vec<Value> = (0..count).map(|k| Value::new(script.binomial(k), &size)).collect();

    let mut mirror = Mirror::new(&mut script, &size);
    let [operands, weights] =
        [values, weights].map(|values| values.iter().map(|value| mirror.variable(value)).collect::<Vec<_>>());
    let (terms, n) = (&mut mirror.terms, weights[1]);
    let width = terms.width(n);
    let proved: BTreeMap<Term, Term> = (2..count)
        .map(|k| {
            let (odd, binomial) = (factorial(k).1, terms.binomial(n, k, width));
            (terms.scale(odd.clone(), binomial), terms.scale(odd, weights[k]))
        })
        .collect();
    let recurrence = terms.addrec(LOOP, &operands);
    let term = terms.at_iteration(recurrence, LOOP, n);
    let term = terms.substitute(term, &mut |_, part| proved.get(&part).copied());
    let folded = mirror.value(term);
    script.deny(&meant, &folded, &Number::of(0));
    script
}

/// Terms, and what they stand for in a script.
pub(super) struct Mirror<'a> {
    pub terms: Terms,
    script: &'a mut Script,
    sizes: BTreeMap<Width, Size>,
    variables: Vec<Value>,
}

impl<'a> Mirror<'a> {
    pub(super) fn new(script: &'a mut Script, size: &Size) -> Mirror<'a> {
        let sizes = [(Width::I1, Size::bit()), (NARROW, size.clone()), (Width::I128, size.clone())].into();
        Mirror { terms: Terms::new(Nest::new(&[None])), script, sizes, variables: Vec::new() }
    }

    /// A variable so wide that no coefficient wraps.
    pub(super) fn variable(&mut self, value: &Value) -> Term {
        self.variable_of(Width::I128, value)
    }

    fn variable_of(&mut self, width: Width, value: &Value) -> Term {
        let key = VariableKey::new(self.variables.len() as u32);
        self.variables.push(value.clone());
        let may_be_poison = !value.poison.is_empty();
        self.terms.variable(key, width, || VariableInfo { may_be_poison, ..VariableInfo::default() })
    }

    /// A constant stands for the same small number at every width, or for the same distance from the least signed value.
    pub(super) fn value(&mut self, term: Term) -> Value {
        let (width, args) = (self.terms.width(term), self.terms.args(term).to_vec());
        let size = self.sizes[&width].clone();
        let args: Vec<Value> = args.into_iter().map(|arg| self.value(arg)).collect();
        match self.terms.head(term) {
            Head::Constant(value) => {
                let (near, far) = (width.read(Signed, value), value + &width.least(Signed));
                let number =
                    if far.abs() < near.abs() { size.half.plus(&Number::of(far)) } else { Number::of(near) };
                Value::new(number, &size)
            }
            Head::Variable(key) => self.variables[key.index as usize].clone(),
            Head::Apply(op) => self.script.apply(*op, &size, &args),
            Head::AddRec(_) => self.script.addrec(&size, &args),
        }
    }

    /// What the constructors make of `input`, and what it means as it is written.
    fn build(&mut self, input: &Tree<'_>, names: &mut BTreeMap<String, (Term, Value)>) -> (Term, Value) {
        let op = operator(input.head);
        let count = if op.is_some_and(Op::is_cast) { 1 } else { input.parts.len() };
        let (args, values): (Vec<Term>, Vec<Value>) =
            input.parts[..count].iter().map(|part| self.build(part, names)).unzip();
        let (narrow, bit) = (self.sizes[&NARROW].clone(), Size::bit());
        let number = |number: i32, size| Value::new(Number::of(number), size);
        let Mirror { terms, script, .. } = self;
        if let Some(op) = op {
            let width = match op {
                Op::Compare(_) => Width::I1,
                _ if op.is_cast() => width_of(input.parts[1].head),
                _ => terms.width(args[0]),
            };
            return (terms.apply(op, width, &args), script.apply(op, &self.sizes[&width], &values));
        }
        let mut negated =
            |value: &Value| script.apply(Op::Mul, &narrow, &[number(-1, &narrow), value.clone()]);
        match (input.head, &args[..], &values[..]) {
            ("neg", &[a], [x]) => (terms.scale(-1, a), negated(x)),
            ("-", &[a, b], [x, y]) => {
                let parts = [x.clone(), negated(y)];
                (terms.sub(a, b), script.apply(Op::Add, &narrow, &parts))
            }
            ("{", ..) => (terms.addrec(LOOP, &args), script.addrec(&narrow, &values)),
            ("not", &[a], [x]) => (terms.not(a), script.select(x, &number(0, &bit), &number(1, &bit))),
            ("only_if", &[a, b], [x, y]) => (terms.only_if(a, b), script.select(x, y, &number(0, &narrow))),
            ("select", &[a, b, c], [x, y, z]) => (terms.select(a, b, c), script.select(x, y, z)),
            (name, ..) => self.leaf(name, names),
        }
    }

    fn leaf(&mut self, name: &str, names: &mut BTreeMap<String, (Term, Value)>) -> (Term, Value) {
        let constant = match name {
            "least" => Some(NARROW.least(Signed)),
            "greatest" => Some(NARROW.greatest(Signed)),
            _ => Int::from_decimal(name),
        };
        if let Some(constant) = constant {
            let term = self.terms.constant(NARROW, constant);
            return (term, self.value(term));
        }
        let make = || {
            let (width, may_be_poison) = (width_of(name), matches!(name, "p" | "q" | "t" | "v"));
            let value = self.script.variable(name, &self.sizes[&width], Unsigned, may_be_poison);
            (self.variable_of(width, &value), value)
        };
        names.entry(name.into()).or_insert_with(make).clone()
    }
}

fn width_of(name: &str) -> Width {
    match name {
        "t" | "v" | "bit" => Width::I1,
        "a" | "b" | "c" | "p" | "q" | "narrow" => NARROW,
        "m" | "middle" => Width::I32,
        "w" | "wide" => Width::I64,
        _ => panic!("`{name}` has no width"),
    }
}

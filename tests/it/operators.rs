//! Remainders, signed quotients, bits and selects, and the arithmetic of indices.

use crate::indices::index;
use crate::queries::{all_hold, assignments, read, seeds, strings};
use fastrand::Rng;
use scev::Sign::{Signed, Unsigned};
use scev::{Condition, Engine, Expr, Int, Op, Parsed, Point, Predicate, SimplifyOptions, Text, Width};

fn proving() -> SimplifyOptions {
    SimplifyOptions::default().assuming(false)
}

#[test]
fn each_operator_reads_and_prints_in_its_own_form() {
    let mut engine = Engine::new();
    for op in ["urem", "/s", "srem", "floordiv", "floormod", "&", "|", "xor", "<<", ">>u", ">>s"] {
        let text = format!("((%a {op} %b) {op} -3)");
        let expr = engine.parse(&text).unwrap();
        assert_eq!(expr.to_string(), text);
        assert_eq!(engine.parse(&expr.readable().to_string()).unwrap(), expr);
    }
    for (short, full) in [
        ("a & b & 3 | a + 1 << 2 umin b", "(((%a & %b & 3) | ((%a + 1) << 2)) umin %b)"),
        ("a floordiv 2 * b floormod 3", "(((%a floordiv 2) * %b) floormod 3)"),
        ("(select c -1 -2) + a", "((select %c -1 -2) + %a)"),
        ("(select c (a + 1) b)", "(select %c (%a + 1) %b)"),
        ("select(a ult b, a + 1, b)", "(select (%a ult %b) (%a + 1) %b)"),
        ("(select (i8 1 ult 2) a b)", "(select (i8 1 ult 2) %a %b)"),
        ("select - xor xor floordiv", "((%select + (-1 * %xor)) xor %floordiv)"),
        ("select umin floormod", "(%select umin %floormod)"),
    ] {
        assert_eq!(engine.parse(short).unwrap().to_string(), full);
    }
    for fact in ["(a & 3) < 2", "a >> b < 2"] {
        assert!(engine.read(&[Text::Fact(fact)]).unwrap_err().to_string().contains("works on bits"));
    }
    assert!(engine.parse("(select a a b)").is_err());
}

#[test]
fn every_operator_is_total() {
    for (text, value) in [
        ("i8 -128 /s -1", -128),
        ("i8 -128 floordiv -1", -128),
        ("i8 -128 srem -1", 0),
        ("i8 -7 /s 0", 1),
        ("i8 7 /s 0", -1),
        ("i8 -7 floordiv 0", -1),
        ("i8 -7 floormod 0", -7),
        ("i8 -7 urem 0", -7),
        ("i8 -7 floordiv 2", -4),
        ("i8 7 floordiv -2", -4),
        ("i8 7 floormod -2", -1),
        ("i8 -7 srem 2", -1),
        ("i8 1 << 8", 0),
        ("i8 -1 >>u -1", 0),
        ("i8 -2 >>s 100", -1),
    ] {
        let found = Engine::new().parse(text).unwrap().evaluate(&Point::new()).unwrap();
        assert_eq!(Width::I8.read(Signed, &found), Int::from(value), "{text}");
    }
}

#[cfg(feature = "z3")]
#[test]
fn the_provers_know_the_operators() {
    for claim in [
        "a == b * (a floordiv b) + (a floormod b)",
        "a == b * (a /s b) + (a srem b)",
        "(a xor b) == (a | b) - (a & b)",
        "(a >>s 3) == (a floordiv 8)",
        "(a << b) == a * (1 << b)",
        "(select (a slt b) a b) == (a smin b)",
    ] {
        let (engine, parsed) = read(&["a:i6"], &[Text::Goal(claim)]);
        assert_eq!(
            *engine.prove(parsed.goals()[0].clone()).unwrap().verdict(),
            scev::Verdict::Proved,
            "{claim}"
        );
    }
    let (engine, parsed) = read(&["a:i6"], &[Text::Goal("(a /s b) == (a floordiv b)")]);
    assert!(engine.prove(parsed.goals()[0].clone()).unwrap().verdict().counterexample().is_some());
}

/// The question, then its smallest form.
fn posed(seed: u64) -> (Engine, Parsed) {
    let index = index(seed);
    let mut engine = Engine::new();
    engine.set_default_width(Width::I32);
    let mut texts = vec![Text::Expr(&index.question), Text::Expr(&index.answer)];
    let facts: Vec<String> = index.variables.iter().map(|variable| variable.fact()).collect();
    texts.extend(facts.iter().map(|fact| Text::Fact(fact)));
    let parsed = engine.read(&texts).unwrap();
    (engine, parsed)
}

#[test]
fn indices_come_back_and_keep_their_values() {
    let all = seeds(1000);
    let mut missed = 0;
    for seed in all.clone() {
        let (engine, parsed) = posed(seed);
        let [question, answer] = parsed.exprs() else { panic!() };
        let result = engine.simplify_with(&parsed.exprs()[..1], proving()).unwrap().results()[0].clone();
        if result.operations() > answer.operations() {
            println!(
                "{seed}: {} became {} for {}",
                question.readable(),
                result.readable(),
                answer.readable()
            );
            missed += 1;
        }
        let variables = index(seed).variables;
        let find =
            |name: &str| engine.declarations().variables().iter().find(|it| it.name() == name).unwrap();
        let mut rng = Rng::with_seed(seed);
        for _ in 0..40 {
            let mut point = Point::new();
            for variable in &variables {
                let end = variable
                    .end
                    .parse()
                    .unwrap_or_else(|_| point.value(find(&variable.end)).unwrap().to_i64().unwrap());
                let value = [variable.least, end - 1]
                    .get(rng.usize(..6))
                    .copied()
                    .unwrap_or(rng.i64(variable.least..end));
                point.set_value(find(&variable.name), value);
            }
            let values = [question, answer, &result].map(|expr| expr.evaluate(&point).unwrap());
            assert_eq!(values[0], values[1], "seed {seed} has a wrong answer at {point}");
            assert_eq!(values[0], values[2], "seed {seed}: {question} became {result}, at {point}");
        }
    }
    println!("{missed} of {} did not come back", all.end);
    assert!(20 * missed <= all.end);
}

/// Expressions over three narrow variables, with parts that recur, so that much cancels and much wraps.
struct Random {
    rng: Rng,
    width: Width,
    parts: Vec<Expr>,
}

impl Random {
    fn constant(&mut self) -> Expr {
        let choices = [-4, -3, -2, -1, 0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 12, 16];
        Expr::constant(self.width, choices[self.rng.usize(..choices.len())])
    }

    fn sign(&mut self) -> scev::Sign {
        if self.rng.bool() { Signed } else { Unsigned }
    }

    fn expr(&mut self, depth: u32) -> Expr {
        let sign = self.sign();
        let (op, constants) = match self.rng.u8(..if depth == 0 { 2 } else { 21 }) {
            0 => return self.parts[self.rng.usize(..3)].clone(),
            1 => return self.parts[self.rng.usize(..self.parts.len())].clone(),
            2 => return self.test(depth - 1).select(&self.expr(depth - 1), self.expr(depth - 1)),
            3 => return self.expr(depth - 1) - self.expr(depth - 1),
            4..8 => (Op::Add, 3),
            8..11 => (Op::Mul, 8),
            11..16 => (
                [Op::UDiv, Op::SDiv, Op::FloorDiv, Op::Rem(sign), Op::Rem(sign), Op::FloorMod]
                    [self.rng.usize(..6)],
                8,
            ),
            16 | 17 => ([Op::BitAnd, Op::BitOr, Op::BitXor, Op::Shl, Op::Shr(sign)][self.rng.usize(..5)], 6),
            18 | 19 => (if self.rng.bool() { Op::Min(sign) } else { Op::Max(sign) }, 3),
            _ => return self.test(depth - 1).zext(self.width),
        };
        let left = self.expr(depth - 1);
        let right = if self.rng.u8(..10) < constants { self.constant() } else { self.expr(depth - 1) };
        self.parts.push(Expr::apply(op, self.width, [left, right]));
        self.parts[self.parts.len() - 1].clone()
    }

    fn test(&mut self, depth: u32) -> Expr {
        let sign = self.sign();
        if depth > 0 && self.rng.u8(..4) == 0 {
            let (left, right) = (self.test(depth - 1), self.test(depth - 1));
            return if self.rng.bool() { left.and(right) } else { left.or(right) };
        }
        let predicates =
            [Predicate::Eq, Predicate::Ne, Predicate::Lt(sign), Predicate::Le(sign), Predicate::Gt(sign)];
        let right = if self.rng.bool() { self.constant() } else { self.expr(depth / 2) };
        self.expr(depth).compare(predicates[self.rng.usize(..5)], right)
    }
}

#[test]
fn no_expression_changes_its_value_or_grows() {
    let mut smaller = 0;
    let all = seeds(1000);
    for seed in all.clone() {
        let mut rng = Rng::with_seed(seed);
        let width = Width::new([2, 3, 4, 5, 6, 8, 8, 10][rng.usize(..8)]).unwrap();
        let mut engine = Engine::new();
        let parts = Vec::from(["a", "b", "c"].map(|name| engine.variable(name, width).unwrap()));
        let mut facts: Vec<Condition> = Vec::new();
        let mut spans = Vec::new();
        for part in &parts {
            let least = [0, 0, 1, -5, -1, 3][rng.usize(..6)];
            let is_bounded = width.bits() > 3 && rng.u8(..5) > 0;
            let span = if is_bounded {
                least..=(least + rng.i64(1..12)).min(7)
            } else {
                0..=(1 << width.bits()) - 1
            };
            if is_bounded {
                facts.extend([part.signed().ge(*span.start()), part.signed().le(*span.end())]);
            }
            spans.push(span);
        }
        let mut random = Random { rng, width, parts };
        if seed % 3 == 0 {
            facts.push(random.test(1).into());
        }
        let question = if seed % 4 == 0 { random.test(3) } else { random.expr(4) };
        facts.retain(|fact| engine.assume(fact.clone()).is_ok());
        let options = SimplifyOptions::default().assuming_no_wrap(seed % 5 == 0).explaining(seed % 7 == 0);
        let answer = engine.simplify_with(std::slice::from_ref(&question), options).unwrap();
        let result = &answer.results()[0];
        assert!(result.operations() <= question.operations(), "seed {seed}: {question} became {result}");
        smaller += u64::from(result.operations() < question.operations());
        let variables = engine.declarations().variables();
        let drawn = (0..300).map(|_| {
            let mut point = Point::new();
            variables
                .iter()
                .zip(&spans)
                .for_each(|(variable, span)| _ = point.set_value(variable, random.rng.i64(span.clone())));
            point
        });
        let points: Vec<Point> =
            if width.bits() <= 3 { assignments(variables).collect() } else { drawn.collect() };
        for point in points {
            if facts.iter().all(|fact| fact.evaluate(&point).unwrap())
                && all_hold(answer.assumptions(), &point)
            {
                let values = [&question, result].map(|expr| expr.evaluate(&point).unwrap());
                assert_eq!(
                    values[0], values[1],
                    "seed {seed}: {question:?} became {result} at {point}, given {facts:?}"
                );
            }
        }
    }
    assert!(2 * smaller > all.end);
}

#[test]
fn each_index_goal_is_met() {
    for line in include_str!("../cases/algebra/indices.tsv").lines().filter(|line| !line.starts_with('#')) {
        let [options, question, answer] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let mut engine = Engine::new();
        engine.set_default_width(Width::I32);
        let mut texts = vec![Text::Expr(question), Text::Expr(answer)];
        texts.extend(options.split('\'').skip(1).step_by(2).map(Text::Fact));
        let parsed = engine.read(&texts).unwrap();
        let found = engine.simplify_with(&parsed.exprs()[..1], proving()).unwrap().results()[0].clone();
        assert!(found.operations() <= parsed.exprs()[1].operations(), "{line}: {found}");
    }
}

#[test]
fn no_wrap_is_assumed_only_on_request() {
    let (engine, parsed) = read(&["x:i32"], &[Text::Expr("(4 * x) /u 4"), Text::Expr("(x + 1) urem 3")]);
    assert!(engine.simplify(parsed.exprs()).unwrap().assumptions().is_empty());
    let answer =
        engine.simplify_with(parsed.exprs(), SimplifyOptions::default().assuming_no_wrap(true)).unwrap();
    assert_eq!(strings(answer.results()), ["%x", "((1 + %x) urem 3)"]);
    assert_eq!(strings(answer.assumptions()), ["4*%x < 2^32"]);
}

#[test]
fn a_scope_drops_its_facts_counts_and_nests() {
    let (mut engine, parsed) = read(&["n < 100"], &[Text::Expr("{0,+,1}<%L>"), Text::Expr("n")]);
    let most = |engine: &Engine| {
        parsed
            .exprs()
            .iter()
            .map(|expr| engine.range(expr, Unsigned).unwrap().end().to_u64().unwrap())
            .collect::<Vec<_>>()
    };
    engine.push();
    engine.read(&[Text::Count("L=n"), Text::Nest("L=M")]).unwrap();
    engine.push();
    engine.read(&[Text::Count("L=5"), Text::Fact("n < 10")]).unwrap();
    assert_eq!(most(&engine), [5, 9]);
    assert!(engine.pop());
    assert_eq!(most(&engine), [99, 99]);
    assert!(engine.pop() && !engine.pop());
    assert_eq!(most(&engine), [u64::MAX, 99]);
    engine.read(&[Text::Nest("M=L"), Text::Fact("n > 50")]).unwrap();
}

#[test]
fn a_divisor_holds_only_where_nothing_wraps() {
    for (given, text, divisor) in [
        (&["x:i32"][..], "12 * x", 4),
        (&["x:i32", "x < 1000"], "12 * x + 18", 6),
        (&["x:i32"], "x - x urem 15", 15),
        (&["x:i32", "x == 7 * y"], "x", 7),
        (&["L=100"], "i32 {10,+,15}<%L>", 5),
        (&["x:i32"], "x - x", 0),
        (&["x:i32"], "x + 1", 1),
    ] {
        let (engine, parsed) = read(given, &[Text::Expr(text)]);
        assert_eq!(engine.divisor(&parsed.exprs()[0], Unsigned).unwrap(), Int::from(divisor), "{text}");
    }
}

#[test]
fn a_recurrence_passes_through_each_kind_of_division() {
    for (text, result) in [
        ("{3,+,8}<%L> urem 4", "3"),
        ("{-9,+,8}<%L> floordiv 4", "{-3,+,2}<%L>"),
        ("{0,+,6}<%L> /s 3", "{0,+,2}<%L>"),
    ] {
        let (engine, parsed) = read(&["L=100"], &[Text::Expr(text)]);
        assert_eq!(strings(engine.simplify_with(parsed.exprs(), proving()).unwrap().results()), [result]);
    }
}

#[test]
fn divisors_of_either_sign_cancel() {
    let given = ["-99 <= signed(x) <= 99", "-99 <= signed(y) <= 99", "-99 <= signed(d) <= 99"];
    for (fact, text, result) in [
        ("true", "(x * d + y) floormod d", "(%y floormod %d)"),
        ("true", "(x * d) srem d", "0"),
        ("true", "(z | 1) floordiv -2^63", "((1 | %z) floordiv -9223372036854775808)"),
        ("true", "(x srem d) srem d", "(%x srem %d)"),
        ("true", "(x * d) /s d", "((%d * %x) /s %d)"),
        ("signed(d) != 0", "(x * d) /s d", "%x"),
        ("signed(d) != 0", "(x * d + y) floordiv d - x", "(%y floordiv %d)"),
        ("true", "(x floordiv -2) smin (y floordiv -2)", "((%x smax %y) floordiv -2)"),
        ("true", "(x + 1) floormod 3 eq 0", "((%x floormod 3) eq 2)"),
    ] {
        let (engine, parsed) = read(&given, &[Text::Expr(text), Text::Fact(fact)]);
        assert_eq!(strings(engine.simplify_with(parsed.exprs(), proving()).unwrap().results()), [result]);
    }
}

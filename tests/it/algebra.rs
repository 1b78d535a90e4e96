//! Equality saturation, products of unknowns, and what only Z3 settles.

use crate::puzzles::puzzle;
use crate::queries::{read, seeds};
use fastrand::Rng;
use scev::{
    Analyzer, Engine, Expr, Justification, Parsed, Point, SimplifyOptions, Taken, Text, Verdict, Width,
};

fn proving() -> SimplifyOptions {
    SimplifyOptions::default().assuming(false)
}

fn simplified(given: &[&str], text: &str) -> String {
    let (engine, parsed) = read(given, &[Text::Expr(text)]);
    engine.simplify_with(parsed.exprs(), proving()).unwrap().results()[0].to_string()
}

/// The hidden expression, then the original.
fn posed(seed: u64, bits: u32) -> (Engine, Parsed) {
    let (puzzle, mut engine) = (puzzle(seed, bits), Engine::new());
    engine.set_default_width(Width::new(bits).unwrap());
    let texts = [Text::Expr(&puzzle.hidden), Text::Expr(&puzzle.original)];
    let parsed =
        engine.read(&Vec::from_iter(texts.into_iter().chain(puzzle.facts.iter().map(|it| Text::Fact(it)))));
    (engine, parsed.unwrap())
}

#[test]
fn hidden_expressions_come_back() {
    let (all, mut missed) = (seeds(400), Vec::new());
    for seed in all.clone() {
        let (engine, parsed) = posed(seed, 32);
        let [hidden, original] = parsed.exprs() else { panic!() };
        let answer = engine.simplify_with(std::slice::from_ref(hidden), proving()).unwrap();
        let result = &answer.results()[0];
        missed
            .extend((result.size() > original.size()).then(|| format!("{seed}: {original} became {result}")));
    }
    println!("{}", missed.join("\n"));
    assert!(50 * missed.len() as u64 <= all.end, "{} of {} did not come back", missed.len(), all.end);
}

#[test]
fn no_puzzle_changes_its_value() {
    let mut checked = 0;
    for seed in seeds(400) {
        let ((mut engine, parsed), mut rng) = (posed(seed, 3 + seed as u32 % 3), Rng::with_seed(seed));
        let answer = engine.simplify_with(&parsed.exprs()[..1], proving()).unwrap();
        let of = engine.declare_loop("L");
        for _ in 0..200 {
            let mut point = Point::new();
            let (same, quarter) = (rng.u64(..), rng.u64(..2));
            for variable in engine.declarations().variables() {
                let value = match variable.name() {
                    "%p" | "%q" => same,
                    "%s" => 1,
                    "%k" => quarter,
                    "%n" => 4 * quarter,
                    "%e" | "%f" | "%g" => rng.u64(..4),
                    _ => rng.u64(..),
                };
                point.set_value(variable, value);
            }
            point.set_iteration(&of, rng.u64(..100));
            assert!(parsed.facts().iter().all(|fact| fact.evaluate(&point).unwrap()));
            let values =
                parsed.exprs().iter().chain(answer.results()).map(|expr| expr.evaluate(&point).unwrap());
            let values = Vec::from_iter(values);
            assert!(values.iter().all(|value| *value == values[0]), "seed {seed} at {point}: {answer:?}");
            checked += 1;
        }
    }
    assert!(checked >= 80_000);
}

#[cfg(feature = "cli")]
#[test]
fn each_goal_gets_an_answer_that_is_no_larger() {
    for line in include_str!("../cases/algebra/goals.tsv").lines().filter(|line| !line.starts_with('#')) {
        let [options, question, answer] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let quoted = options.split('\'').enumerate();
        let options = quoted
            .flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        let arguments =
            ["simplify", "--json", "--width", "32"].into_iter().chain(options).chain(["--", question]);
        let ran = crate::cli::scev(&Vec::from_iter(arguments));
        let found = &ran.lines()[0];
        let size = |text: &str| Engine::new().parse(text).unwrap().size();
        assert!(size(found["results"][0]["scev"].as_str().unwrap()) <= size(answer), "{line}: {found}");
        assert_eq!(found["assumptions"].as_array().unwrap().len(), 0, "{line}");
    }
}

/// The fact is about `%a /u %c`, which the question never had. Only egg's `rebuild` finds it the same node.
#[test]
fn congruence_spreads_an_equation() {
    assert_eq!(simplified(&["a == b", "a /u c == 5"], "(b /u c) + 1"), "6");
    assert_eq!(simplified(&["a == b", "ctpop(a) == 5"], "ctpop(b) * x"), "(5 * %x)");
    assert_eq!(simplified(&["s == 1"], "{0,+,4 * s}<%L>"), "{0,+,4}<%L>");
}

#[test]
fn a_constant_replaces_a_variable_that_equals_it() {
    assert_eq!(simplified(&["stride == 1"], "{a,+,stride}<%L>"), "{%a,+,1}<%L>");
    assert_eq!(simplified(&["3 == first"], "{first,+,2}<%L>"), "{3,+,2}<%L>");
    assert_eq!(simplified(&["k == 7"], "x + k"), "(7 + %x)");
    assert_eq!(simplified(&["k == 7"], "x /u k"), "(%x /u 7)");
    assert_eq!(simplified(&["k == 7"], "x umin k"), "(7 umin %x)");
}

/// Both are in the class of each, and the older is not always the better.
#[test]
fn the_extractor_chooses_among_the_members() {
    assert_eq!(simplified(&[], "a * b + a * c + a * d"), "((%b + %c + %d) * %a)");
    assert_eq!(simplified(&[], "a * (b + 1) + -1 * a"), "(%a * %b)");
    assert_eq!(simplified(&["n:i32", "n == m"], "(zext i32 n to i64)"), "%m");
}

#[test]
fn the_extractor_refuses_what_the_original_did_not_need() {
    assert_eq!(simplified(&["a /u b == x + y + z + w"], "x + y + z + w"), "(%w + %x + %y + %z)");
    assert_eq!(simplified(&["{0,+,1}<%L> umin 0 == x * y * z"], "x * y * z"), "0");
    let kept = "((%a umin_seq %b) + (-1 * (%a umin %b)))";
    assert_eq!(simplified(&[], kept).matches("umin").count(), 2);
}

#[test]
fn an_equation_is_a_step_of_the_explanation() {
    let (engine, parsed) = read(&["a == b"], &[Text::Expr("(a /u c) - (b /u c)")]);
    let answer = engine.simplify_with(parsed.exprs(), proving().explaining(true)).unwrap();
    let step = answer.steps()[0].iter().find(|step| step.rule() == "fact").unwrap();
    assert!(matches!(step.conditions(), [(_, Justification::Discharged(_))]));
    let class = answer.dot().unwrap().split("subgraph").find(|class| class.contains("i64 %a")).unwrap();
    assert!(class.contains("i64 %b"), "{class}");
}

#[test]
fn a_check_is_no_wider_than_the_facts_require() {
    let check = |given: &[&str]| {
        let (engine, parsed) =
            read(&[&["a:i32", "b:i32", "n:i32"], given].concat(), &[Text::Condition("a + b < n")]);
        engine.minimise(parsed.conditions()).unwrap()[0].check().operands()[0].width()
    };
    assert_eq!(
        [check(&[]), check(&["a < 1000", "b < 1000"]), check(&["a + b < 2^32"])],
        [Width::I64, Width::I32, Width::I32]
    );
}

#[test]
fn neighbouring_checks_merge() {
    for (given, conditions, merged) in [
        (&[][..], &["a <= b", "a != b"][..], "%a < %b"),
        (&[], &["a <= b", "b <= a"], "%a == %b"),
        (&[], &["i < n", "i + 1 < n", "i + 2 < n"], "%i + 3 <= %n"),
        (&["lo <= hi"], &["hi < (len umax lo)"], "%hi < %len"),
    ] {
        let (engine, parsed) = read(given, &Vec::from_iter(conditions.iter().map(|it| Text::Condition(it))));
        let least = engine.minimise(parsed.conditions()).unwrap();
        let sorted = |text: &str| std::collections::BTreeSet::from_iter(text.split(' ').map(String::from));
        assert_eq!(Vec::from_iter(least.iter().map(|it| sorted(&it.text()))), [sorted(merged)]);
    }
}

#[test]
fn products_of_unknowns_need_no_z3() {
    for (given, claim) in [
        (&["x < w", "y < h", "w*h <= len"][..], "y*w + x < len"),
        (&["x + 2 < w", "y + 1 < h", "h*w <= len"], "(y + 1)*w + x + 2 < len"),
        (&["x < w", "y < k", "k <= h", "w*h <= len"], "w*y + x < len"),
        (&["x < w", "w <= pitch", "y < h", "pitch*h <= len"], "y*pitch + x < len"),
        (&["s > 0", "g < len /u s"], "g*s + s <= len"),
        (&["s > 0", "i*s < n*s"], "i < n"),
        (
            &["0 <= signed(x) < signed(w)", "0 <= signed(y) < signed(h)"],
            "signed(y)*signed(w) + signed(x) < w*h",
        ),
    ] {
        let (mut engine, parsed) = read(given, &[Text::Goal(claim)]);
        (engine.limits_mut().z3_work, engine.limits_mut().z3_goal_work) = (0, 0);
        assert_eq!(*engine.prove(parsed.goals()[0].clone()).unwrap().verdict(), Verdict::Proved, "{claim}");
    }
}

#[test]
fn a_flat_index_assumes_only_that_its_area_fits() {
    let given = ["w:i32", "h:i32", "Y=h - 1", "X=w - 1", "w > 0", "h > 0"];
    let (engine, parsed) = read(&given, &[Text::Expr("(zext i32 {{0,+,w}<%Y>,+,1}<%X> to i64)")]);
    let answer = engine.simplify(parsed.exprs()).unwrap();
    assert_eq!(answer.results()[0].to_string(), "{{0,+,(zext i32 %w to i64)}<%Y>,+,1}<%X>");
    assert_eq!(Vec::from_iter(answer.assumptions().iter().map(|it| it.text())), ["%h*%w <= 2^32"]);
}

#[test]
fn a_step_that_is_a_multiple_of_the_divisor_passes_through() {
    for bits in ["i32", "i64"] {
        let claim = format!("{bits} {{a,+,(c*k)<nuw>}}<nuw><L> /u c == {{a /u c,+,k}}<L>");
        let (engine, parsed) = read(&["c != 0"], &[Text::Goal(&claim)]);
        assert_eq!(*engine.prove(parsed.goals()[0].clone()).unwrap().verdict(), Verdict::Proved, "{claim}");
    }
}

#[test]
fn shorthand_has_the_meaning_of_the_machine_operation() {
    type Meaning = fn(i8, i8) -> Option<i8>;
    let forms: [(&str, Meaning); 9] = [
        ("a urem b", |a, b| Some((a as u8).checked_rem(b as u8)? as i8)),
        ("a srem b", i8::checked_rem),
        ("a /s b", i8::checked_div),
        ("a /s -3 + b", |a, b| Some((a / -3).wrapping_add(b))),
        ("a + b << 3", |a, b| Some(a.wrapping_add(b) << 3)),
        ("(a >> 2) + (b lshr 7)", |a, b| Some((a as u8 / 4 + b as u8 / 128) as i8)),
        ("(a >>s 2) + (b ashr 7)", |a, b| Some((a >> 2) + (b >> 7))),
        ("(zext i1 !(a slt b) to i8)", |a, b| Some((a >= b).into())),
        ("(zext i1 (a slt 0 => b slt 0 => a eq b) to i8)", |a, b| Some((a >= 0 || b >= 0 || a == b).into())),
    ];
    for (text, meant) in forms {
        let (_, parsed) = read(&["a:i8", "b:i8"], &[Text::Expr(text)]);
        let (expr, variables) = (&parsed.exprs()[0], parsed.exprs()[0].variables());
        for (a, b) in (i8::MIN..=i8::MAX).flat_map(|a| (i8::MIN..=i8::MAX).step_by(5).map(move |b| (a, b))) {
            let mut point = Point::new();
            variables
                .iter()
                .zip([a, b])
                .for_each(|(variable, value)| _ = point.set_value(variable, u64::from(value as u8)));
            let wanted = meant(a, b).map(|value| Expr::constant(Width::I8, i64::from(value)));
            assert!(
                wanted.is_none_or(|it| it.evaluate(&point) == expr.evaluate(&point)),
                "{text} at {point}"
            );
        }
    }
    let (engine, parsed) = read(&[], &[Text::Goal("a < b => !(b + 1 <= a)")]);
    assert_eq!(*engine.prove(parsed.goals()[0].clone()).unwrap().verdict(), Verdict::Proved);
    let (engine, parsed) = read(&["a:i8"], &[Text::Goal("a srem 3 >= 0")]);
    assert!(engine.prove(parsed.goals()[0].clone()).unwrap().verdict().counterexample().is_some());
    assert!(
        Engine::new().read(&[Text::Goal("a << 1 < 256")]).unwrap_err().to_string().contains("a shift wraps")
    );
    for text in ["(i8 a - -128)<nsw>", "(i8 a - 128)<nsw>", "(i8 a + 1 - 0x80)<nsw>"] {
        assert!(Engine::new().parse(text).unwrap_err().to_string().contains("least signed value"), "{text}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn each_claim_of_a_file_gets_its_verdict() {
    let claims = "\u{feff}# sums\r\na + b == b + a\r\n\r\na + ) == b\r\na ult b\r\n";
    let ran = crate::cli::scev_with_input(
        &["prove", "--json", "--width", "8", "--effort", "2", "--file", "-"],
        claims.as_bytes(),
    );
    let verdicts = Vec::from_iter(ran.lines().iter().map(|it| format!("{} {}", it["line"], it["verdict"])));
    assert_eq!((verdicts, ran.status), (vec![r#"2 "proved""#.to_string(), r#"5 "refuted""#.to_string()], 2));
    assert!(ran.err.contains("line 4"), "{}", ran.err);
}

fn analysed(file: &str, name: &str, analyzer: &Analyzer) -> scev::Analysis {
    let text = std::fs::read_to_string(format!("{}/tests/cases/algebra/{file}", env!("CARGO_MANIFEST_DIR")))
        .unwrap();
    let module = scev::llvm::Module::parse(&text).unwrap();
    let function = module.functions().find(|each| each.name() == name).unwrap().read().unwrap();
    analyzer.analyze(&function)
}

fn has_dead_exit(analysis: &scev::Analysis) -> bool {
    analysis.loops().iter().all(|of| of.exits().iter().any(|exit| matches!(exit.taken(), Taken::Never)))
}

#[test]
fn checks_of_flat_indices_are_dead() {
    for file in ["run-time-group-size.ll", "rows-inside-the-buffer.ll"] {
        assert!(has_dead_exit(&analysed(file, "@f", &Analyzer::new())), "{file}");
    }
}

#[test]
fn conditions_on_a_program_read_as_a_person_would_write_them() {
    let assumed = |name| {
        let analysis = analysed("indices.ll", name, &Analyzer::new());
        let addresses = analysis.values().iter().filter_map(|value| value.predicated());
        Vec::from_iter(addresses.flat_map(|address| address.assumptions()).map(|it| it.text()))
    };
    assert_eq!(
        [assumed("@flat"), assumed("@tested"), assumed("@inclusive")],
        [vec!["%w*%h <= 2^32"], vec![], vec![]]
    );
    let count =
        analysed("indices.ll", "@inclusive", &Analyzer::new()).loops()[0].exact().unwrap().to_string();
    assert_eq!(count, "((-1 * %lo) + %hi)");
}

/// `a*a + b*b >= 2*a*b`, which no linear consequence shows.
#[cfg(feature = "z3")]
#[test]
fn z3_settles_what_the_other_provers_leave() {
    let dead = [false, true]
        .map(|z3| has_dead_exit(&analysed("indices.ll", "@squares", &Analyzer::new().using_z3(z3))));
    assert_eq!(dead, [false, true]);
}

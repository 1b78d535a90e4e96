//! Guards: their shape, and that their compiled code agrees with their assumptions.

use crate::arbitrary::{Arbitrary, width};
use crate::compiled::{Target, Trial, answers};
use fastrand::Rng;
use scev::{Condition, Declarations, Error, Expr, Guard, Int, Language, Point, Text, Variable, Width};

const LANGUAGES: [Language; 3] = [Language::Llvm, Language::C, Language::Rust];

/// `W` is the width of the variables, and `H` is one less.
const IN_ONE_VARIABLE: [&str; 8] = [
    "2*a + 1 < 2^W",
    "signed(a) + 1 < 2^H",
    "3*signed(a) - 7 >= -2^H && a != 5",
    "a*a < 2^W",
    "a*a*a + signed(a) < 2^W",
    "a < 7 || 3*a > 2^W",
    "(100 /u a) ugt 3",
    "ctlz(a) + ctpop(a) > cttz(a)",
];
const IN_SEVERAL: [&str; 7] = [
    "a + b < 2^W",
    "a*b < 2^W",
    "signed(a)*signed(b) >= -2^H && signed(a)*signed(b) < 2^H",
    "signed(a) <= b",
    "a*b*b - signed(a) < 2^W",
    "(a /u b) ult (a smax b)",
    "((a * b) umin_seq b) sle (a + -1)",
];
const IN_THREE: [&str; 2] = ["a + b*c < 2^W", "signed(a) + signed(b)*c >= -2^H"];

fn declare(widths: [u32; 3]) -> (Declarations, [Variable; 3]) {
    let mut names = Declarations::new();
    let variables = [0, 1, 2].map(|i| names.declare_variable(["a", "b", "c"][i], width(widths[i])).unwrap());
    (names, variables)
}

fn guard(bits: u32, facts: &[&str]) -> Guard {
    let mut names = declare([bits; 3]).0;
    Guard::new(facts.iter().map(|fact| names.parse_fact(fact).unwrap())).unwrap()
}

/// The values next to the ends of both readings, to their square and cube roots, and to their small fractions.
fn boundaries(bits: u32) -> Vec<Int> {
    let powers = [bits / 3, bits / 2 - 1, bits / 2, bits - 2, bits - 1].map(Int::pow2);
    let third = |exponent: u32| {
        (0..exponent / 2).map(|i| Int::pow2(exponent - 2 - 2 * i)).fold(Int::ZERO, |a, b| a + b)
    };
    let centres = powers.into_iter().chain([Int::ZERO, third(bits), third(bits - 1) - 2]);
    centres
        .flat_map(|centre| (-1..=1).flat_map(move |offset| [&centre + offset, -&centre + offset]))
        .collect()
}

/// One trial of `fact`, in which the first variables take `values` and the others 0.
fn trial(bits: u32, fact: &str, values: &[&[Int]]) -> Trial {
    let (mut names, variables) = declare([bits; 3]);
    let fact = fact.replace('W', &bits.to_string()).replace('H', &(bits - 1).to_string());
    let guard = Guard::new([names.parse_fact(&fact).unwrap()]).unwrap();
    let values = |i: usize| values.get(i).map_or(vec![Int::ZERO], |values| values.to_vec());
    Trial { guard, inputs: [0, 1, 2].map(|i| (variables[i].clone(), values(i))) }
}

fn for_each_point(trial: &Trial, mut visit: impl FnMut(&Point)) {
    let ([(a, firsts), (b, seconds), (c, thirds)], mut point) = (&trial.inputs, Point::new());
    for first in firsts {
        point.set_value(a, first.clone());
        for second in seconds {
            point.set_value(b, second.clone());
            thirds.iter().for_each(|third| visit(point.set_value(c, third.clone())));
        }
    }
}

fn hold(conditions: &[Condition], point: &Point) -> bool {
    conditions.iter().all(|condition| condition.evaluate(point).unwrap())
}

/// Returns how many of the trials met both answers.
fn assert_agreement(trials: &[Trial], deny_warnings: bool) -> usize {
    assert_agreement_in(&LANGUAGES, trials, deny_warnings)
}

fn assert_agreement_in(languages: &[Language], trials: &[Trial], deny_warnings: bool) -> usize {
    let targets =
        languages.iter().map(|&language| Target(language, false)).chain([Target(Language::C, true)]);
    let answers: Vec<_> = targets.clone().map(|target| answers(target, trials, deny_warnings)).collect();
    for (index, trial) in trials.iter().enumerate() {
        let mut position = 0;
        for_each_point(trial, |point| {
            let expected = hold(trial.guard.conditions(), point);
            for (Target(language, _), answers) in targets.clone().zip(&answers) {
                let source = || trial.guard.source(language, "").unwrap();
                assert_eq!(answers[index][position], expected, "at {point}:\n{}", source());
            }
            position += 1;
        });
    }
    answers[0].iter().filter(|answers| answers.contains(&true) && answers.contains(&false)).count()
}

#[test]
fn compiled_guards_agree_on_every_input_at_8_and_16_bits() {
    let every: Vec<Int> = (0..1 << 16).map(Int::from).collect();
    let (bytes, edges) = (&every[..256], &boundaries(16)[..]);
    let mut trials = vec![];
    for fact in IN_ONE_VARIABLE {
        trials.extend([trial(8, fact, &[bytes]), trial(16, fact, &[&every])]);
    }
    for fact in IN_SEVERAL {
        trials.extend([trial(8, fact, &[bytes, bytes]), trial(16, fact, &[edges, edges])]);
    }
    assert_eq!(assert_agreement(&trials, true), trials.len());
}

#[test]
fn compiled_guards_agree_at_the_boundaries_of_wider_types() {
    let mut trials = vec![];
    for bits in [13, 32, 33, 64, 128] {
        let edges = &boundaries(bits)[..];
        trials.extend(IN_ONE_VARIABLE.map(|fact| trial(bits, fact, &[edges])));
        trials.extend(IN_SEVERAL.map(|fact| trial(bits, fact, &[edges, edges])));
        trials.extend(IN_THREE.map(|fact| trial(bits, fact, &[&edges[24..36], edges, edges])));
    }
    assert_eq!(assert_agreement(&trials, true), trials.len());
}

#[test]
fn compiled_guards_agree_with_arbitrary_conditions() {
    let trials: Vec<Trial> = (0..300)
        .map(|seed| {
            let mut rng = Rng::with_seed(seed);
            let widths = [(); 3].map(|()| rng.choice([1, 3, 8, 16, 24, 32, 63, 64, 65, 128]).unwrap());
            let variables = declare(widths).1;
            let mut arbitrary = Arbitrary { rng, variables: variables.to_vec(), loops: vec![] };
            let guard = Guard::new([arbitrary.condition(1)]).unwrap();
            let inputs = variables.map(|variable| {
                let values = (0..7).map(|_| arbitrary.number(variable.width())).chain([Int::ZERO]).collect();
                (variable, values)
            });
            Trial { guard, inputs }
        })
        .collect();
    assert!(assert_agreement(&trials, false) > trials.len() / 2);
}

#[test]
fn names_stay_text() {
    let awkward = [
        ["int", "fn", "t0"],
        ["a.b", "a_b", "A-B"],
        ["a_2", "a", "%\"a!\""],
        ["x\n#error\n", "*/ } ??/", "ends\\"],
        ["größe", "\u{202e}", "@guard_4"],
        ["%\"\"", "%0", "\"; ret i1 true"],
    ];
    let trials = awkward.map(|spellings| {
        let mut names = Declarations::new();
        let variables = spellings.map(|name| names.declare_variable(name, Width::I8).unwrap());
        let [a, b, c] = variables.each_ref().map(|variable| Expr::from(variable).unsigned());
        let guard = Guard::new([(a + 2 * b).lt(c)]).unwrap();
        Trial { guard, inputs: variables.map(|variable| (variable, (0..6).map(Int::from).collect())) }
    });
    assert_eq!(assert_agreement(&trials, true), trials.len());
    let source = guard(8, &["a < 9"]).source(Language::Rust, "@f(){}\n%for.body").unwrap();
    assert!(source.contains("pub fn guard_f_for_body(v_a: u8) -> bool {"), "{source}");
}

#[test]
fn long_names_stay_distinct() {
    let trials = ["a".repeat(1100), "b.".repeat(600), "c".repeat(51) + ".", "d".repeat(52)].map(|stem| {
        let mut names = Declarations::new();
        let variables =
            ["x", "y", "2"].map(|end| names.declare_variable(&(stem.clone() + end), Width::I8).unwrap());
        let [a, b, c] = variables.each_ref().map(|variable| Expr::from(variable).unsigned());
        let guard = Guard::new([(a + 2 * b).lt(c)]).unwrap();
        Trial { guard, inputs: variables.map(|variable| (variable, (0..6).map(Int::from).collect())) }
    });
    assert_eq!(assert_agreement(&trials, true), trials.len());
    let source = trials[0].guard.source(Language::C, "").unwrap();
    let words = source.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    assert!(words.filter(|word| word.starts_with("v_")).all(|name| name.len() <= 63), "{source}");
}

#[test]
fn c_needs_no_128_bit_type_for_parameters_of_64_bits() {
    let mut trials = vec![];
    for bits in [32, 64] {
        let edges = &boundaries(bits)[..];
        trials.extend(
            [
                "a * b * c < 2^31",
                "signed(a) * signed(b) * c * c * a > -2^H",
                "(trunc ((zext a to i65) * (zext b to i65) /u 2) to iW) ult c",
                "((sext a to i100) * (sext b to i100) /u (zext c to i100)) slt (sext b to i100)",
                "(ctlz ((zext a to i96) * (zext b to i96))) ugt (cttz (sext c to i96) smax (sext a to i96))",
            ]
            .map(|fact| trial(bits, fact, &[&edges[24..36], edges, edges])),
        );
    }
    assert_eq!(assert_agreement(&trials, true), trials.len());
    assert!(trials.iter().all(|trial| !trial.guard.source(Language::C, "").unwrap().contains("int128")));
}

#[test]
fn every_operator_is_compiled_past_128_bits() {
    let edges = &boundaries(64)[..];
    let product = "((sext a to i200) * (sext b to i200) * (zext c to i200))";
    let trials = [
        "(P /u ((zext b to i200) * (zext b to i200))) ult (zext a to i200)",
        "(trunc (P /u 1000000007) to i64) slt b",
        "(P smin (sext a to i200)) slt (P umax (sext b to i200))",
        "((ctlz P) + (ctpop P)) ugt ((cttz P) + 100)",
    ]
    .map(|fact| trial(64, &fact.replace('P', product), &[&edges[24..36], &edges[..24], edges]));
    // LLVM 14 cannot compile such a division.
    assert_eq!(assert_agreement_in(&[Language::C, Language::Rust], &trials, true), trials.len());
}

#[test]
fn too_much_wide_arithmetic_is_an_error() {
    let [a, b, _] = declare([64; 3]).1.map(|variable| Expr::from(&variable).sext(width(1024)));
    let quotient = (0..200).fold(a.clone(), |quotient, _| quotient.udiv(b.clone()));
    let guard = Guard::new([quotient.compare(scev::Predicate::Eq, a)]).unwrap();
    for language in [Language::C, Language::Rust] {
        assert!(matches!(guard.source(language, ""), Err(Error::TooLarge { limit: 65_536, .. })));
    }
}

#[test]
fn a_linear_bound_is_one_comparison() {
    let guard = guard(32, &["2*a + 1 < 2^32", "2*a < 2^32"]);
    let [llvm, c, rust] = LANGUAGES.map(|language| guard.source(language, "").unwrap());
    assert!(
        llvm.ends_with("(i32 %v_a) {\n  %t0 = icmp ult i32 %v_a, -2147483648\n  ret i1 %t0\n}\n"),
        "{llvm}"
    );
    assert!(c.ends_with("(uint32_t v_a) {\n    return v_a < 2147483648u;\n}\n"), "{c}");
    assert!(rust.ends_with("(v_a: u32) -> bool {\n    v_a < 2147483648_u32\n}\n"), "{rust}");
}

#[test]
fn bounds_on_one_value_are_merged() {
    for (facts, check) in [
        (&[][..], "true"),
        (&["a < 2^8"], "true"),
        (&["a < 5", "a > 9"], "false"),
        (&["a < 5", "a > 3"], "(%a eq 4)"),
        (&["signed(a) >= 0", "signed(a) < 100"], "(%a ult 100)"),
        (&["a < 10", "a != 9", "a != 200"], "(%a ult 9)"),
        (&["(zext i8 a to i32) slt 17"], "(%a ult 17)"),
        (&["a <= b", "a < 7", "a <= b"], "((%a ult 7) && (%a ule %b))"),
    ] {
        assert_eq!(guard(8, facts).check().to_string(), check, "{facts:?}");
    }
}

#[test]
fn merged_bounds_admit_the_same_values() {
    for seed in 0..4000 {
        let variables = declare([1 + seed % 4; 3]).1;
        let (a, width) = (Expr::from(&variables[0]), variables[0].width());
        let mut arbitrary = Arbitrary { rng: Rng::with_seed(seed.into()), variables: vec![], loops: vec![] };
        let bounds: Vec<Condition> = (0..1 + seed % 5)
            .map(|_| {
                let value = arbitrary.rng.choice([a.clone(), a.zext(Width::I8), a.sext(Width::I8)]).unwrap();
                let bound = Expr::constant(value.width(), arbitrary.number(width));
                value.compare(arbitrary.predicate(), bound).into()
            })
            .collect();
        let guard = Guard::new(&bounds).unwrap();
        for value in 0..1 << width.bits() {
            let mut point = Point::new();
            point.set_value(&variables[0], value);
            assert_eq!(
                !guard.check().evaluate(&point).unwrap().is_zero(),
                hold(&bounds, &point),
                "{bounds:?}: {guard}"
            );
        }
    }
}

#[test]
fn counts_and_outer_recurrences_are_parameters() {
    let texts = [Text::Nest("L=outer"), Text::Fact("unsigned(i32 {n,+,1}<outer>) + L.count < 2^32")];
    let guard = Guard::new(Declarations::new().parse_all(&texts).unwrap().facts()).unwrap();
    let source = guard.source(Language::C, "").unwrap();
    assert!(source.contains("bool guard(uint64_t v_l_count, uint32_t rec_outer) {"), "{source}");
    assert!(source.contains("// rec_outer is i32 {%n,+,1}<%outer>\n"), "{source}");
}

#[test]
fn only_llvm_takes_a_value_past_128_bits() {
    let guard = guard(200, &["a < b"]);
    assert!(guard.source(Language::Llvm, "").unwrap().contains("icmp ult i200 %v_a, %v_b"));
    for language in [Language::C, Language::Rust] {
        assert!(matches!(guard.source(language, ""), Err(Error::TooLarge { limit: 128, .. })));
    }
}

#[test]
fn an_invalid_assumption_is_an_error() {
    let not_a_test = Expr::constant(Width::I8, 1);
    assert!(matches!(Guard::new([not_a_test]), Err(Error::WidthMismatch { .. })));
}

//! The text of expressions and facts: what is read, what is printed, and what is refused.

use crate::arbitrary::{Arbitrary, width};
use fastrand::Rng;
use scev::{Declarations, Error, Expr, Goal, Parsed, Point, Text, Width};

/// `a`, `b` and `c` are `i8`, `n` is `i32`, and `p` and `q` are `i1`.
fn names() -> Declarations {
    let mut names = Declarations::new();
    names.parse_all(&["a:i8", "b:i8", "c:i8", "n:i32", "p:i1", "q:i1"].map(Text::Variable)).unwrap();
    names
}

fn parse(texts: &[Text]) -> Parsed {
    names().parse_all(texts).unwrap_or_else(|error| panic!("{texts:?}: {error}"))
}

fn expr(text: &str) -> Expr {
    parse(&[Text::Expr(text)]).exprs()[0].clone()
}

fn assert_read_as(cases: &[(&str, &str)]) {
    for (text, printed) in cases {
        assert_eq!(expr(text).to_string(), *printed, "{text}");
    }
}

fn arbitrary(seed: u64) -> (Declarations, Arbitrary) {
    let (mut names, mut rng) = (Declarations::new(), Rng::with_seed(seed));
    for name in ["a", "%0", "@g", "x.us-phi", "n-1", "two \"words\"\\", "größe", "umin", "i8", "%\"7\""] {
        names.declare_variable(name, width(rng.choice([1, 2, 8, 32, 64, 65, 200]).unwrap())).unwrap();
    }
    let loops = ["L", "%7", "for body", "nuw", "bb-1"].map(|name| names.declare_loop(name)).into();
    let variables = names.variables().into();
    (names, Arbitrary { rng, variables, loops })
}

#[test]
fn a_printed_expression_is_read_back() {
    for seed in 0..3000 {
        let (mut names, mut arbitrary) = arbitrary(seed);
        let width = arbitrary.width();
        let (original, point) = (arbitrary.expr(width, 3), arbitrary.point());
        let mut read = |text: String| {
            let parsed = names.parse_all(&[Text::TypedExpr(&text, width)]);
            parsed.unwrap_or_else(|error| panic!("{text}: {error}")).exprs()[0].clone()
        };
        assert_eq!(read(original.to_string()), original);
        let readable = original.readable().to_string();
        assert_eq!(
            read(readable.clone()).evaluate(&point),
            original.evaluate(&point),
            "{readable} at {point}"
        );
    }
}

#[test]
fn both_forms_of_a_condition_are_read_back_with_its_meaning() {
    for seed in 0..2000 {
        let (mut names, mut arbitrary) = arbitrary(seed);
        let original = arbitrary.condition(2);
        for text in [original.to_string(), original.check().to_string()] {
            let read = names.parse_fact(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
            for point in [(); 4].map(|()| arbitrary.point()) {
                assert_eq!(
                    read.evaluate(&point),
                    original.evaluate(&point),
                    "{original} as {text} at {point}"
                );
            }
        }
    }
}

#[test]
fn llvm_syntax_prints_as_it_was_written() {
    let operators = "+ * /u umin umax smin smax umin_seq eq ne ult ule ugt uge slt sle sgt sge";
    let binary = operators.split(' ').map(|operator| format!("(%a {operator} %b)"));
    let flagged =
        ["<nuw>", "<nsw>", "<nw>", "<nusw>", "<nssw>", "<nuw><nsw>"].map(|f| format!("{{%a,+,1}}{f}<%L>"));
    let others = [
        "-128",
        "true",
        "false",
        "%0",
        "@global",
        "%\"quoted name\"",
        "%x.us-phi",
        "(4 * vscale)<nuw>",
        "(-1 + %a + %b)<nsw>",
        "(%a umin_seq %b umin_seq %c)",
        "(zext i8 %a to i32)",
        "(sext i8 (%a + %b) to i129)",
        "(trunc i32 %n to i1)",
        "{{0,+,%n}<%outer>,+,1,+,2}<%12>",
        "((%p && %q) || (%a ult 200))",
        "(i8 1 ult 2)",
        "(ctlz (cttz (ctpop %a)))",
    ];
    for text in binary.chain(flagged).chain(others.map(String::from)) {
        assert_read_as(&[(&text, &text)]);
    }
}

#[test]
fn pointers_are_their_addresses() {
    assert_read_as(&[
        ("null", "0"),
        ("(ptrtoint ptr %x to i64)", "%x"),
        ("(ptrtoaddr ptr addrspace(1) @g to i32)", "@g"),
        ("(ptrtoint [4 x i8]* %x to i64)", "%x"),
        ("(ptrtoint void (i8*, %struct.S*)* %x to i64)", "%x"),
        ("(ptrtoint %\"class.std::vector\"** %x to i64)", "%x"),
        ("(8 + inttoptr (i64 16 to ptr))", "(8 + inttoptr (i64 16 to ptr))"),
    ]);
}

#[test]
fn what_people_type_is_read() {
    assert_read_as(&[
        ("a + b*c", "(%a + (%b * %c))"),
        ("a - b - 1", "(%a + (-1 * %b) + -1)"),
        ("%n-1", "(%n + -1)"),
        ("%a-%b", "(%a + (-1 * %b))"),
        ("a * b /u c * 2", "(((%a * %b) /u %c) * 2)"),
        ("a + 1 umin b", "((%a + 1) umin %b)"),
        ("smax(a, b, 0)", "(%a smax %b smax 0)"),
        ("p || q && a == b", "(%p || (%q && (%a eq %b)))"),
        ("n + 0xff + 2^10", "(%n + 255 + 1024)"),
        ("a + 255", "(%a + -1)"),
        ("zext a to i32", "(zext i8 %a to i32)"),
        ("sext(i8 a to i32)", "(sext i8 %a to i32)"),
        ("{ 0 , + , a } <L> <nuw>", "{0,+,%a}<nuw><%L>"),
        ("%\"a\" + \"b\"", "(%a + %b)"),
        ("größe", "%\"gr\\C3\\B6\\C3\\9Fe\""),
        ("let $1 = a + b in $1 * $1", "((%a + %b) * (%a + %b))"),
    ]);
}

#[test]
fn lines_from_opt_can_be_pasted() {
    assert_read_as(&[
        (
            "  -->  {0,+,1}<nuw><%loop> U: [0,-1) S: full-set\t\tExits: (-1 + %n)\t\tLoopDispositions: { %loop: Computable }",
            "{0,+,1}<nuw><%loop>",
        ),
        ("  %i = add i32 %n, 1\n  -->  (1 + %n) U: full-set S: full-set\n", "(1 + %n)"),
        ("Exits: (-1 + %n)\t\tLoopDispositions: { %loop: Invariant }", "(-1 + %n)"),
        ("Loop %loop: backedge-taken count is (-1 + %n)", "(-1 + %n)"),
        (
            "Loop %loop: constant max backedge-taken count is i32 7, actual taken count either this or zero.",
            "7",
        ),
        ("  exit count for for.body: (-1 + %n)", "(-1 + %n)"),
        ("  symbolic max exit count for %\"a: b\": i32 9", "9"),
        ("    {0,+,1}<%bb7.i> Added Flags: <nusw>", "{0,+,1}<%bb7.i>"),
        ("    Equal predicate: (zext i8 %a to i64) == 0", "((zext i8 %a to i64) eq 0)"),
        ("  -->  %\"U: -->\" U: full-set", "%\"U: -->\""),
    ]);
}

#[test]
fn byte_order_marks_and_line_ends_change_nothing() {
    let query = |save: fn(&str) -> String| {
        let [x, sum, count, fact] = ["x:i16", "  -->  (1 +\n %x) U: full-set", "L=x - 1", "x < 9"].map(save);
        format!(
            "{:?}",
            parse(&[Text::Variable(&x), Text::Expr(&sum), Text::Count(&count), Text::Fact(&fact)])
        )
    };
    assert_eq!(query(|text| format!("\u{feff}{text}\n").replace('\n', "\r\n")), query(str::to_owned));
    let error = names().parse_expr("\u{feff}é +\r\n\té ?").unwrap_err();
    assert_eq!(error.place().unwrap().to_string(), "2:4");
}

#[test]
fn widths_are_inferred_across_a_query() {
    let parsed = parse(&[
        Text::Expr("x + y"),
        Text::Expr("y + i16 1"),
        Text::Expr("z"),
        Text::Expr("k"),
        Text::Variable("k:i3"),
    ]);
    assert_eq!(parsed.exprs().iter().map(|expr| expr.width().bits()).collect::<Vec<_>>(), [16, 16, 64, 3]);
    assert_eq!(format!("{:?}", parsed.defaulted()), "[%z]");
    assert!(!parse(&[Text::Expr("a + 1")]).took_default_width());
    assert!(parse(&[Text::Expr("{0,+,1}<L>")]).took_default_width());
}

#[test]
fn the_usual_default_width_grows_to_hold_a_number() {
    for (text, bits) in
        [("x + 0xffffffffffffffff", 64), ("(%x /u 18446744073709551616)", 128), ("-2^127", 128)]
    {
        assert_eq!(expr(text).width().bits(), bits, "{text}");
    }
    let mut names = Declarations::new();
    assert!(names.parse_expr("i64 x + 2^64").is_err());
    names.set_default_width(Width::I8);
    assert!(names.parse_expr("x + 256").is_err());
}

#[test]
fn symbols_compare_true_integers_and_words_wrapped_values() {
    let mut names = names();
    let mut point = Point::new();
    point.set_value(&names.variables()[0], 255);
    for (fact, holds) in [
        ("a + 1 == 256", true),
        ("a + 1 eq 0", true),
        ("unsigned(a + 1) == 0", true),
        ("signed(a) == -1", true),
        ("0 <= a < 255", false),
        ("a + 1 < 1", false),
        ("a + 1 ult 1", true),
    ] {
        assert_eq!(names.parse_fact(fact).unwrap().evaluate(&point), Ok(holds), "{fact}");
    }
    let parsed = parse(&[Text::Goal("a + 1 == 0"), Text::Count("L=2^70 - 1")]);
    assert!(matches!(&parsed.goals()[0], Goal::Equal(left, _) if left.width() == Width::I8));
    assert_eq!(parsed.counts()[0].1.to_string(), "2^70 - 1");
}

#[test]
fn a_negative_bound_is_read_where_it_means_something_or_the_sign_is_stated() {
    for fact in
        ["signed(a) >= -5", "a - b >= -5", "a - 9 > -5", "-a > -5", "a /s b > -5", "a sgt -5", "a ult -5"]
    {
        assert!(names().parse_fact(fact).is_ok(), "{fact}");
    }
    assert!(matches!(&parse(&[Text::Goal("a == -1")]).goals()[0], Goal::Equal(..)));
    let stated = names().parse_fact("-5 <= 2*unsigned(a)").unwrap();
    assert_eq!(stated.to_string(), "-5 <= 2*unsigned(%a)");
}

#[test]
fn a_check_does_not_overflow() {
    for (fact, check) in [
        ("2*n + 1 < 2^32", "(%n ult 2147483648)"),
        ("signed(n) + 1 <= 2^15", "(%n slt 32768)"),
        ("a + b < 256", "(((zext i8 %a to i16) + (zext i8 %b to i16)) ult 256)"),
        ("2*a == 7", "false"),
    ] {
        assert_eq!(names().parse_fact(fact).unwrap().check().to_string(), check);
    }
}

#[test]
fn an_error_points_at_its_cause() {
    use Text::{Count, Expr, Fact, Goal, Nest, Variable};
    for (text, culprit, message) in [
        (Expr(""), "", "expected an operand, found the end of the text"),
        (Expr("(a + b"), "", "expected an operator or `)`"),
        (Expr("a + b)"), ")", "expected an operator or the end"),
        (Expr("a + * b"), "*", "expected an operand"),
        (Expr("a + n"), "n", "expected i8, found i32"),
        (Expr("p && a"), "a", "expected i1, found i8"),
        (Expr("a + 256"), "256", "does not fit in i8"),
        (Expr("1 + (zext i32 n to i8)"), "(zext i32 n to i8)", "cannot zext i32 to i8"),
        (Expr("(zext i16 a to i32)"), "a", "expected i16, found i8"),
        (Expr("i0 1"), "i0", "at least one bit"),
        (Expr("12ab"), "12ab", "expected a number"),
        (Expr("a / b"), "/", "`/u`"),
        (Expr("a < b"), "a < b", "`ult` or `slt`"),
        (Expr("abs(a)"), "abs", "expected a function"),
        (Expr("{0,1}<L>"), ",", "`,+,`"),
        (Expr("{0,+,1}"), "", "the recurrence's loop"),
        (Expr("(a umin b)<nuw>"), "<nuw>", "takes a wrap flag"),
        (Expr("(a - b)<nuw>"), "<nuw>", "a subtraction cannot take this flag"),
        (Expr("$1"), "$1", "`let`"),
        (Expr("Exits: <<Unknown>>"), "<<Unknown>>", "LLVM found no expression"),
        (Expr("--> a U: full-set\n--> b"), "-->", "a second pasted line"),
        (Fact("a + 1"), "a + 1", "expected a comparison"),
        (Fact("a = 1"), "=", "`==`"),
        (Fact("a == b == c"), "a == b == c", "need parentheses"),
        (Fact("-5 <= %a <= 5"), "%a", "write `signed(%a)`"),
        (Fact("n < 9 && !(a != -1)"), "a", "write `signed(a)`"),
        (Fact("2*unsigned(n) + a - 1 > -2^7 + 1"), "a", "write `signed(a)`"),
        (Fact("smax(a, b) > -(2*3)"), "smax(a, b)", "write `signed(smax(a, b))`"),
        (Text::Condition("a*b < 0 - 1"), "a", "write `signed(a)`"),
        (Goal("p => a >= -128"), "a", "write `signed(a)`"),
        (Goal("a == n"), "n", "expected i8, found i32"),
        (Variable("x"), "", "`N:i32`"),
        (Variable("a:i16"), "i16", "expected i8, found i16"),
        (Count("L"), "", "the backedge count"),
        (Count("L=1 - 2"), "1 - 2", "cannot be negative"),
        (Nest("L=M N"), "N", "the end of the text"),
    ] {
        let error = names().parse_all(&[Expr("a"), text]).expect_err(text.source());
        let place = error.place().unwrap();
        assert_eq!((place.input(), &text.source()[place.span()]), (1, culprit), "{text:?}: {error}");
        assert!(error.to_string().contains(message), "{text:?}: {error}");
    }
}

#[test]
fn a_failed_parse_declares_nothing() {
    let mut names = Declarations::new();
    assert!(names.parse_expr("{i8 x,+,300}<L>").is_err());
    assert!(names.variables().is_empty() && names.loops().is_empty());
    assert_eq!(names.parse_expr("i16 x").unwrap().width(), Width::I16);
    names.close();
    assert_eq!(names.parse_expr("x + y").unwrap_err().to_string(), "1:5: there is no value named %y");
}

#[test]
fn damaged_text_never_panics() {
    let pieces: Vec<&str> =
        "( ) { } < > <= == && , ,+, - * ^ \" % @ é \n \0 i8 i0 to zext ptrtoint ptr let $1 = in signed( \
                             getelementptr inrange <nuw> --> U: Exits: L.count 99999999999999999999"
            .split(' ')
            .collect();
    for seed in 0..4000 {
        let (mut names, mut arbitrary) = arbitrary(seed);
        let mut text: Vec<char> = arbitrary.condition(0).to_string().chars().collect();
        let rng = &mut arbitrary.rng;
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.choice([0, 1, 5, 1000]).unwrap());
            text.splice(start..end, rng.choice(&pieces).unwrap().chars());
        }
        let text: String = text.into_iter().collect();
        let count = format!("L={text}");
        for text in [
            Text::Expr(&text),
            Text::Fact(&text),
            Text::Goal(&text),
            Text::Count(&count),
            Text::Variable(&text),
        ] {
            if let Err(error) = names.parse_all(&[text]) {
                assert!(
                    error.place().is_some_and(|place| text.source().get(place.span()).is_some()),
                    "{text:?}: {error}"
                );
            }
        }
    }
}

fn limit_met_by(text: Text) -> u64 {
    match names().parse_all(&[text]).map(drop).unwrap_err().cause() {
        Error::TooLarge { limit, .. } => *limit,
        other => panic!("{other}"),
    }
}

#[test]
fn nesting_is_limited() {
    for (open, close) in
        [("(1 + ", ")"), ("{", ",+,1}<L>"), ("(ctlz ", ")"), ("umin(b, ", ")"), ("-", ""), ("", " /u b")]
    {
        let nested = |depth: usize| format!("{}a{}", open.repeat(depth - 1), close.repeat(depth - 1));
        let deepest = expr(&nested(256));
        assert_eq!((deepest.depth(), expr(&deepest.to_string()).depth()), (256, 256), "{open}");
        for depth in [257, 20_000] {
            assert_eq!(limit_met_by(Text::Expr(&nested(depth))), 256, "{open}");
        }
    }
    for open in ["(", "zext ", "(zext ", "zext(", "ctlz ", "ptrtoint (", "let $1 = ", "signed("] {
        assert_eq!(limit_met_by(Text::Fact(&open.repeat(20_000))), 256, "{open}");
    }
}

#[test]
fn widths_and_numbers_are_limited() {
    assert_eq!(expr("i65536 -1").evaluate(&Point::new()).unwrap().bit_len(), 65536);
    assert_eq!(limit_met_by(Text::Expr("i65537 1")), 65536);
    assert_eq!(limit_met_by(Text::Variable("x:i99999999999999999999")), 65536);
    assert_eq!(limit_met_by(Text::Fact("a < 2^99999999999")), 1 << 17);
    assert_eq!(limit_met_by(Text::Expr(&"9".repeat(100_000))), 1 << 17);
    assert_eq!(limit_met_by(Text::Fact(&format!("{}a < 9", "a + ".repeat(5000)))), 4096);
    assert_eq!(expr(&format!("{}a", "a + ".repeat(50_000))).operands().len(), 50_001);
}

#[test]
fn shared_parts_print_once() {
    let mut names = names();
    let huge = (0..100).fold(names.parse_expr("a").unwrap(), |part, _| &part * &part + 1);
    let text = huge.to_string();
    assert!(text.len() < 4000, "{} bytes", text.len());
    assert_eq!(names.parse_expr(&text).unwrap(), huge);
}

/// The parts of a line from `print<scalar-evolution>` that each hold one expression.
fn printed_expressions(line: &str) -> Vec<&str> {
    let line = line.trim_start();
    if line.starts_with("-->") {
        let starts = line.match_indices("-->").chain(line.match_indices("Exits:"));
        starts.map(|(at, _)| &line[at..]).filter(|part| !part.starts_with("Exits: <<Unknown>>")).collect()
    } else if let Some((_, sides)) = line.split_once(" predicate: ") {
        sides.split(" == ").collect()
    } else {
        let is_count = line.contains(" count is ") || line.contains("exit count for ");
        let holds_one = (is_count && !line.contains("COULDNOTCOMPUTE")) || line.contains(" Added Flags: ");
        holds_one.then_some(line).into_iter().collect()
    }
}

#[test]
#[ignore = "reads opt's output from the file that SCEV_OPT_OUTPUT names"]
fn every_expression_from_opt_parses() {
    let output = std::fs::read_to_string(std::env::var_os("SCEV_OPT_OUTPUT").unwrap()).unwrap();
    let texts: Vec<&str> = output.lines().flat_map(printed_expressions).collect();
    let failure = |text: &&str| match Declarations::new().parse_expr(text) {
        Err(error) => Some(format!("{error}: {text}")),
        // A pointer prints as its address, and a huge expression with bindings; all else prints as it was read.
        Ok(expr) if text.contains("(ptrto") || text.contains(" null") || expr.size() > 10_000 => None,
        Ok(expr) if !text.contains(&expr.to_string()) => Some(format!("{expr}: {text}")),
        Ok(_) => None,
    };
    let failures: Vec<String> = texts.iter().filter_map(failure).collect();
    println!("{} expressions, {} failures", texts.len(), failures.len());
    assert!(!texts.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

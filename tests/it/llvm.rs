//! The reader of LLVM's text.

use scev::ir::Function;
use scev::ir::interpret::{Event, Interpreter, Outcome, State};
use scev::llvm::Module;
use scev::{Error, Int};

const BASICS: &str = include_str!("../../examples/basics.ll");

pub fn read(text: &str) -> Result<Vec<Function>, Error> {
    Module::parse(text)?.functions().map(|definition| definition.read()).collect()
}

/// Each function's name, and every value that a short run of it computes.
fn behaviour(text: &str) -> Vec<String> {
    let mut seen = Vec::new();
    for function in read(text).unwrap() {
        seen.push(function.name().to_owned());
        let mut watch = |event: Event<'_>, state: &State<'_>| {
            if let Event::Define(value) = event {
                seen.push(format!("{} = {:?}", function.value_name(value), state.value(value)));
            }
        };
        let arguments = function.arguments().iter().map(|_| Int::from(8));
        Interpreter::new(&function).run(arguments, 200, &mut watch).unwrap();
    }
    seen
}

/// `§` marks where the error must point.
#[test]
fn broken_ssa_gets_its_line_and_column() {
    for (body, message) in [
        ("ret i8 §%y", "%y is never defined"),
        ("br label §%nowhere", "%nowhere is never defined"),
        ("%y = add i8 %x, 1\n §%y = add i8 %x, 2\n ret i8 %y", "%y is defined twice"),
        ("§%y = add i8 %z, 1\n %z = add i8 %x, 1\n ret i8 %y", "%z is used before its definition"),
        ("§%y = add i8 %y, 1\n ret i8 %y", "%y is used before its definition"),
        (
            "br i1 %c, label %a, label %b\na:\n %y = add i8 %x, 1\n br label %b\nb:\n §ret i8 %y",
            "a path to %b",
        ),
        ("%y = add i16 §%x, 1\n ret i8 %x", "i16"),
        ("%y = add i8 §%c, 1\n ret i8 %x", "i1"),
        ("§br i8 %x, label %a, label %a\na:\n ret i8 0", "i1 is expected"),
        ("%y = zext §i8 %x to i4\n ret i8 0", "cannot turn i8 into i4"),
        ("ret §i16 0", "result type"),
        ("/* a\n b */ ret /* c */ i8 §%y", "%y is never defined"),
        ("ret i8 0 §/*/", "this comment is never closed"),
        ("%p = load i8, ptr addrspace(§\"Global\") null\n ret i8 0", "names no address space \"Global\""),
        ("%y = add i8 %x, 1\n§a:\n ret i8 0", "ends without a terminator"),
        ("%y = §frobnicate i8 %x\n ret i8 0", "an instruction"),
        ("%y = icmp §less i8 %x, 1\n ret i8 0", "a comparison"),
        ("§br label %entry", "entry block"),
        (
            "br i1 %c, label %a, label %b\na:\n br label %b\nb:\n §%p = phi i8 [ 0, %a ]\n ret i8 %p",
            "lacks an entry for %entry",
        ),
        ("br label %a\na:\n %p = phi i8 [ 0, %entry ], §[ 1, %a ]\n ret i8 %p", "no edge from %a to %a"),
        ("br label %a\na:\n %y = add i8 %x, 1\n §%p = phi i8 [ 0, %entry ]\n ret i8 %p", "must come before"),
        ("§switch i8 %x, label %a [ i8 1, label %a i8 1, label %a ]\na:\n ret i8 0", "twice"),
        ("%y = call i8 §@missing()\n ret i8 0", "@missing is never declared"),
        ("%\"é\" = add §i99999999 0, 0\n ret i8 0", "past the limit"),
    ] {
        let marked = format!("define i8 @f(i8 %x, i1 %c) {{\nentry:\n {body}\n}}\n");
        let before = marked.split('§').next().unwrap();
        let expected = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let clean = marked.replace('§', "");
        for text in [format!("\u{feff}{}", clean.replace('\n', "\r\n")), clean.replace('\n', "\r"), clean] {
            let error = read(&text).expect_err(body);
            let place = error.place().unwrap();
            assert_eq!((place.line(), place.column()), expected, "{error} in {body}");
            assert!(error.to_string().contains(message), "{error} in {body}");
        }
    }
}

#[test]
fn text_cut_inside_a_function_is_an_error_with_a_place() {
    for (cut, _) in BASICS.char_indices() {
        let text = &BASICS[..cut];
        let is_open = text.rfind("\ndefine") > text.rfind("\n}");
        match read(text) {
            Ok(_) => assert!(!is_open, "accepted: {text}"),
            Err(error) => {
                assert!(error.place().is_some_and(|place| place.span().end <= cut), "{error}: {text}")
            }
        }
    }
}

#[test]
fn a_broken_function_spares_the_others() {
    let text =
        "define void @a() {\n ret void\n}\ndefine void @b() {\n oops\n}\ndefine void @c() {\n ret void\n}";
    let module = Module::parse(text).unwrap();
    assert_eq!(
        Vec::from_iter(module.functions().map(|function| function.read().is_ok())),
        [true, false, true]
    );
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let clean = behaviour(BASICS);
    assert!(clean.len() > 100);
    let bare: String = BASICS.lines().flat_map(|line| [line.split(';').next().unwrap(), "\n"]).collect();
    let loops =
        |text: &str| Vec::from_iter(Module::parse(text).unwrap().functions().map(|it| it.may_have_loop()));
    for text in [
        BASICS.replace('\n', "\r\n"),
        format!("\u{feff}{BASICS}"),
        BASICS.replace('\n', "\r"),
        BASICS.replace('\n', " ; /* \r"),
        bare.replace('\n', " /* ; } \" \ndefine @ # { */ "),
        bare.replace('\n', "/**/\n"),
        bare.replace(" = ", " /* = */ = /***/ ")
            .replace("label %", "label /* a */ %")
            .replace(" #", " /* #9 */ #"),
        BASICS.trim_end().to_owned(),
        BASICS.replace("  ", "\t"),
        BASICS.replace('\n', " ; größe } \"\n"),
    ] {
        assert_eq!(behaviour(&text), clean);
        assert!(loops(&text).into_iter().zip(loops(BASICS)).all(|(may, does)| may || !does));
    }
}

#[test]
fn names_have_one_spelling() {
    let text = r#"define i8 @"a b;{"(i8 %"é", i8 %"plain") {
        "the entry": %"0" = add i8 %"\C3\A9", %plain  %0 = add i8 %"\30", 1  br label %"}"
        "}": ret i8 %0 }"#;
    let expected =
        [r#"@"a b;{""#, r#"%"\C3\A9" = Some(8)"#, "%plain = Some(8)", r#"%"0" = Some(16)"#, "%0 = Some(17)"];
    assert_eq!(behaviour(text), expected);
}

#[test]
fn braces_in_a_header_are_not_the_body() {
    for extra in [
        "prologue <{ i32, i32 }> <{ i32 1, i32 2 }>",
        "prefix { i8, { i8 } } { i8 1, { i8 } zeroinitializer } personality ptr null",
        "prefix {} zeroinitializer",
        "!annotation !{ i8 1 }",
    ] {
        let text =
            format!("define i8 @f(i8 %x) {extra} {{\n ret i8 %x\n}}\ndefine void @g() {{ ret void }} ; end");
        assert_eq!(behaviour(&text), ["@f", "%x = Some(8)", "@g"]);
    }
}

#[test]
fn other_kinds_of_file_get_a_remedy() {
    let remedy = |bytes: &[u8]| {
        let error = read(&scev::llvm::decode(bytes.into())).unwrap_err().to_string();
        assert_eq!(read(&String::from_utf8_lossy(bytes)).unwrap_err().to_string(), error);
        error
    };
    assert!(remedy(b"BC\xc0\xde\x35\x14\0\0").contains("llvm-dis"));
    assert!(remedy(b"\xff\xfed\0e\0f\0").contains("UTF-8"));
    assert!(remedy(include_bytes!("../../examples/basics.c")).contains("-emit-llvm"));
    assert!(remedy(b"fn main() {}\n").contains("rustc"));
}

#[test]
fn deep_nesting_is_refused() {
    let ty = format!("{}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    let constant = format!("{}1{}", "add (i8 ".repeat(100_000), ", i8 1)".repeat(100_000));
    for body in [format!("%p = alloca {ty}\n ret i8 0"), format!("ret i8 {constant}")] {
        let error = read(&format!("define i8 @f() {{\n {body}\n}}")).unwrap_err();
        assert!(matches!(error.cause(), Error::TooLarge { limit: 256, .. }), "{error}");
    }
}

#[test]
fn typed_pointers_and_layouts_give_the_same_addresses() {
    for (layout, pointer, field, offset) in [("e", "%s*", "i64*", 32), ("e-i64:64", "ptr", "ptr", 40)] {
        let text = format!(
            "target datalayout = \"{layout}\"
             %s = type {{ i8, [2 x i64] }}
             define i64 @f({pointer} %p) {{
               %q = getelementptr inbounds %s, {pointer} %p, i64 1, i32 1, i64 1
               %a = ptrtoint {field} %q to i64
               ret i64 %a
             }}"
        );
        let function = read(&text).unwrap().remove(0);
        let outcome =
            Interpreter::new(&function).run([Int::from(1000)], 10, &mut |_: Event<'_>, _: &State<'_>| {});
        assert_eq!(outcome, Ok(Outcome::Returned(Some(Int::from(1000 + offset)))));
    }
}

/// Whatever survives a mutation must also be safe to run and to analyse.
#[test]
fn mutated_text_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for seed in 0..3000 {
        let text = crate::generator::Generator::new(8).case(seed).text;
        let mut words: Vec<_> = text.split_inclusive([' ', '\n', ',', '(', ')']).collect();
        let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
        words[at] = if random.bool() { words[other] } else { "" };
        for function in read(&words.concat()).unwrap_or_default() {
            let arguments = function.arguments().iter().map(|_| Int::from(3));
            Interpreter::new(&function).run(arguments, 100, &mut |_: Event<'_>, _: &State<'_>| {}).unwrap();
            scev::speculate(&function, 4);
            accepted += 1;
        }
    }
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn a_constant_that_may_be_interposed_is_not_read() {
    let loaded = |linkage: &str, flag: &str| {
        let text = format!(
            "@k = {linkage} constant i32 7
            define i32 @f() {{
              %n = load i32, ptr @k
              ret i32 %n
            }}
            !llvm.module.flags = !{{!0}}
            !0 = !{{i32 1, !\"{flag}\", i32 1}}"
        );
        scev::Analyzer::new().analyze(&read(&text).unwrap()[0]).values()[0].expr().to_string()
    };
    assert_eq!(loaded("", "SemanticInterposition"), "%n");
    assert_eq!(loaded("dso_local", "SemanticInterposition"), "7");
    assert_eq!(loaded("", "PIC Level"), "7");
}

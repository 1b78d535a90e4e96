//! The edges of LLVM's semantics that the reader must keep. Each case is tried in several spellings.

use crate::llvm::read;
use scev::Analyzer;
use scev::ir::Function;
use scev::ir::interpret::{Event, Interpreter, Outcome, State};
use scev::llvm::decode;

pub fn case(name: &str) -> String {
    let path = format!("{}/tests/cases/faults/{name}.ll", env!("CARGO_MANIFEST_DIR"));
    decode(std::fs::read(path).unwrap())
}

/// The text with each of these replacements, all of which must apply.
pub fn respelled(text: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(text.into(), |text: String, (old, new)| {
        assert!(text.contains(old), "no `{old}` in\n{text}");
        text.replace(old, new)
    })
}

pub fn last_function(text: &str) -> Function {
    read(text).unwrap_or_else(|error| panic!("{error} in\n{text}")).pop().unwrap()
}

/// The exact count of `%loop` in the last function.
fn count(text: &str) -> Option<String> {
    let function = last_function(text);
    let analysis = Analyzer::new().analyze(&function);
    analysis.of_loop(function.find_block("%loop").unwrap()).unwrap().exact().map(ToString::to_string)
}

#[cfg(feature = "z3")]
fn is_proved(text: &str, line: &str) -> bool {
    use scev::audit::{Claim, Verdict, verdicts};
    let function = last_function(text);
    let printed = format!("Classifying expressions for: {}\nLoop %loop: {line}", function.name());
    let claims = Claim::from_llvm(&scev::llvm::Printout::parse(&printed).unwrap(), &function);
    verdicts(&function, &claims, &scev::Limits::default()) == [Verdict::Proved]
}

#[test]
fn an_exception_may_pass_a_pad_that_does_not_take_all() {
    let text = case("unwind-past-landingpad");
    let clause = |clause| respelled(&text, &[("catch ptr @_ZTIi", clause)]);
    let funclet = [
        (
            "%e = landingpad { ptr, i32 } catch ptr @_ZTIi",
            "%s = catchswitch within none [label %pad] unwind to caller",
        ),
        ("%thrown = extractvalue { ptr, i32 } %e, 0", "pad:\n %c = catchpad within %s [ptr @_ZTIi]"),
        ("%object = call ptr @__cxa_begin_catch(ptr %thrown)", ""),
        ("call void @__cxa_end_catch()\n  br label %latch", "catchret from %c to label %latch"),
    ];
    for (text, is_counted) in [
        (text.clone(), false),
        (clause("catch ptr @_ZTIi catch ptr @work"), false),
        (clause("filter [1 x ptr] [ptr @_ZTIi]"), false),
        (clause("filter [1 x ptr] zeroinitializer"), false),
        (clause("catch i8* bitcast (i8** @_ZTIi to i8*)"), false),
        (respelled(&text, &funclet), false),
        (clause("cleanup catch ptr @_ZTIi"), true),
        (clause("catch ptr @_ZTIi catch ptr null"), true),
        (respelled(&text, &[("@work(i32) willreturn", "@work(i32) willreturn nounwind")]), true),
    ] {
        assert_eq!(count(&text).is_some(), is_counted, "{text}");
        #[cfg(feature = "z3")]
        assert_eq!(is_proved(&text, "backedge-taken count is ((-2 + %n) /u 2)"), is_counted, "{text}");
    }
}

#[test]
fn a_loop_around_a_call_that_returns_twice_has_no_count() {
    let text = case("returns-twice");
    let plain = respelled(&text, &[("_setjmp(ptr) returns_twice", "_setjmp(ptr)"), ("@_setjmp", "@mark")]);
    assert_eq!(count(&plain).unwrap(), "9");
    let (call, declared) =
        ("call i32 @mark(ptr @buffer)", ("@mark(ptr) nounwind", "@mark(ptr) returns_twice"));
    for text in [
        text,
        respelled(&plain, &[declared]),
        respelled(&plain, &[(call, "call i32 @mark(ptr @buffer) returns_twice")]),
        respelled(&plain, &[("@mark(ptr) nounwind", "@mark(ptr) #0\nattributes #0 = { returns_twice }")]),
        respelled(&plain, &[(call, "call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)")]),
        respelled(&plain, &[("@mark", "@sigsetjmp")]),
        respelled(&plain, &[declared, (call, "call i64 @mark(ptr @buffer)")]),
        respelled(&plain, &[declared, (call, "call i32 bitcast (i32 (i8*)* @mark to i32 ()*)()")]),
        respelled(&plain, &[declared, (call, "select i1 %third, ptr @mark, ptr null\n call i32 %again()")]),
        respelled(
            &plain,
            &[
                declared,
                (call, "call i32 @other()"),
                ("@jumped =", "@other = alias i32 (), ptr @mark\n@jumped ="),
            ],
        ),
    ] {
        let analysis = Analyzer::new().analyze(&last_function(&text));
        let report = &analysis.loops()[0];
        assert!(report.exact().is_none() && report.predicated().is_none(), "{text}");
        assert!(report.constant_max().is_none() && report.symbolic_max().is_none(), "{text}");
        assert!(analysis.values().iter().all(|value| !value.expr().to_string().contains('{')), "{text}");
        #[cfg(feature = "z3")]
        assert!(!is_proved(&text, "constant max backedge-taken count is i32 9"), "{text}");
    }
}

#[test]
fn a_loop_after_such_a_call_is_counted_but_may_be_left_by_the_jump() {
    let text = |first: &str, test: &str| {
        format!(
            "declare i32 @setjmp(ptr) returns_twice
            declare void @step() willreturn nounwind
            define void @f(i32 noundef %n) willreturn {{
            entry:
              {first}
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %loop ]
              call void @step()
              %next = add i32 %i, 2
              %more = icmp {test}
              br i1 %more, label %loop, label %exit
            exit:
              ret void
            }}"
        )
    };
    let mark = "call i32 @setjmp(ptr null)";
    assert_eq!(count(&text(mark, "ult i32 %next, 10")).unwrap(), "4");
    // For an odd %n only a jump can end the loop.
    assert!(count(&text("", "ne i32 %next, %n")).is_some());
    assert_eq!(count(&text(mark, "ne i32 %next, %n")), None);
}

#[test]
fn an_address_space_is_found_by_its_name() {
    let text = case("named-address-space");
    for changes in [
        &[][..],
        &[("local", "Private")],
        &[("\"local\"", "\"\\6Cocal\"")],
        &[("p:64:64-p3(local):32:32", "p(local):32:32")],
        &[("p3(local):32:32", "p3:32:32-A3"), ("\"local\"", "\"A\"")],
        &[("p3(local):32:32", "p3:32:32-G3-A5"), ("\"local\"", "\"G\"")],
        &[("p3(local):32:32", "P3-p3:32:32"), ("\"local\"", "\"P\"")],
        &[("p3(local):32:32", "G1-p3(Global):32:32"), ("\"local\"", "\"Global\"")],
    ] {
        assert_eq!(count(&respelled(&text, changes)).unwrap(), "3", "{changes:?}");
    }
}

#[test]
fn a_triple_gives_the_layout_that_llvm_infers_or_none() {
    assert_eq!(count(&case("triple-without-layout-ptr32")).unwrap(), "7");
    let x32 = case("triple-without-layout");
    assert_eq!(count(&x32), None);
    assert_eq!(count(&format!("target datalayout = \"p:32:32\"\n{x32}")).unwrap(), "7");
    assert_eq!(count(&respelled(&x32, &[("ptr %next, %end", "i32 %n, 5")])).unwrap(), "5");

    let nests = |text: &str| {
        let function = last_function(&respelled(text, &[("%n1 = add", "store i8 0, ptr %p\n %n1 = add")]));
        scev::cache_cost(&function, scev::DEFAULT_LINE_SIZE, &scev::Limits::default()).len()
    };
    assert_eq!([nests(&x32), nests(&x32.replace("gnux32", "gnu"))], [0, 1]);

    let mut body = String::from("@k = constant i16 1\ndeclare void @g()\ndefine void @f() {\n");
    let spaces = [1, 10, 270, 271, 272].map(|space| format!("ptr addrspace({space})"));
    let types =
        ["i1", "i16", "i32", "i64", "i128", "i256", "half", "double", "x86_fp80", "fp128", "ptr", "{ i8 }"];
    let types = types.into_iter().chain(["<3 x i8>", "<2 x i32>", "<4 x i32>", "<8 x i64>"]);
    for (index, ty) in types.chain(spaces.iter().map(String::as_str)).enumerate() {
        body += &format!("%p{index} = getelementptr {{ i8, {ty} }}, ptr null, i32 1, i32 1\n");
        body += &format!("%size{index} = ptrtoint ptr %p{index} to i64\n");
    }
    body += "%a = alloca i8\nstore ptr @g, ptr %a\n%first = load i8, ptr @k\nret void\n}";
    let known = |target: String| {
        let function = last_function(&format!("target {target}\n{body}"));
        let analysis = Analyzer::new().analyze(&function);
        Vec::from_iter(analysis.values().iter().filter_map(|value| value.expr().as_constant().cloned()))
    };
    let mut exact = 0;
    for line in include_str!("../cases/faults/layouts.txt").lines().skip(1) {
        let (triple, layout) = line.split_once(' ').unwrap();
        let implied = known(format!("triple = \"{triple}\""));
        assert!(implied.is_empty() || implied == known(format!("datalayout = \"{layout}\"")), "{triple}");
        exact += usize::from(!implied.is_empty());
    }
    assert_eq!(exact, 26);
}

#[test]
fn wide_pointers_are_compared_only_if_their_other_bits_agree() {
    let text = case("pointer-compare-high-bits");
    let offset = ("%p = inttoptr i64 %i to ptr", "%p = getelementptr i8, ptr null, i64 %i");
    let near = ("inttoptr i64 4294967300 to ptr", "getelementptr i8, ptr null, i32 4");
    for changes in [
        &[][..],
        &[offset],
        &[("icmp ne", "icmp ult")],
        &[("p:64", "p7:64"), (" ptr", " ptr addrspace(7)")],
        &[offset, ("4294967300", "4294967296"), ("ptr %p, %end", "ptr %end, null")],
        &[offset, near, ("icmp ne", "icmp slt")],
    ] {
        assert_eq!(count(&respelled(&text, changes)), None, "{changes:?}");
    }
    assert_eq!(count(&respelled(&text, &[offset, near])).unwrap(), "4");
    assert_eq!(count(&respelled(&text, &[("64:64:64:32", "64:64")])).unwrap(), "100");
    let walk = respelled(
        &case("triple-without-layout"),
        &[("triple = \"x86_64-pc-linux-gnux32", "datalayout = \"p:128:128:128:64")],
    );
    assert_eq!(count(&walk).unwrap(), "1");
}

#[test]
fn a_pointer_is_read_from_a_constant_only_if_all_its_bits_are_kept() {
    let loaded = |layout: &str| {
        let function = last_function(&format!(
            "target datalayout = \"{layout}\"
            @k = constant i64 4294967301
            define void @f() {{
              %p = load ptr addrspace(1), ptr @k
              ret void
            }}"
        ));
        Analyzer::new().analyze(&function).values()[0].expr().to_string()
    };
    let layouts = ["E", "E-p1:32:32", "E-p1:64:64:64:32", "E-p1:64:64:64:16", "E-pu1:64:64", "e-ni:1"];
    assert_eq!(layouts.map(loaded), ["4294967301", "1", "%p", "%p", "%p", "%p"]);
}

#[test]
fn a_byte_that_is_not_utf8_is_one_byte() {
    let text = case("string-not-utf8");
    assert_eq!(count(&text).unwrap(), "1");
    let (before, after) = text.split_once("@text = constant [4 x i8] c\"\\E9ab\\00\"").unwrap();
    for (string, length) in
        [(&b"\xE9\xFF"[..], 2), (b"\\\xE9", 2), (b"\\\\\xE9", 2), (b"\xF0\x9F\x98", 3), (b"\xC3\xA9\x80", 3)]
    {
        let start = format!("{before}@text = constant [{} x i8] c\"", length + 1);
        let bytes = [start.as_bytes(), string, b"a\"", after.as_bytes()].concat();
        assert_eq!(count(&String::from_utf8_lossy(&bytes)), None);
        assert_eq!(count(&decode(bytes)), Some(length.to_string()));
    }
    let names = b"define i8 @\"\xE9\"(i8 %\"\xE8\", i8 %\"\xE9\") {\n ret i8 %\"\\E8\"\n}";
    assert_eq!(last_function(&decode(names.into())).name(), "@\"\\E9\"");
}

#[test]
fn a_global_has_one_address_however_it_is_written() {
    for other in ["@g ; the same", "@g /* the same */", "@\"g\"", "@\"\\67\""] {
        let text = format!(
            "@g = global i8 0\ndefine i1 @f() {{\n %same = icmp eq ptr @g, {other}\n ret i1 %same\n}}"
        );
        let function = last_function(&text);
        let outcome = Interpreter::new(&function).run(
            Vec::<scev::Int>::new(),
            9,
            &mut |_: Event<'_>, _: &State<'_>| {},
        );
        assert_eq!(outcome, Ok(Outcome::Returned(Some(1.into()))), "{other}");
    }
}

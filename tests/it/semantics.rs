//! The edges of LLVM's semantics that the reader must keep. Each case is tried in several spellings.

use crate::llvm::read;
use scev::Analyzer;
use scev::ir::Function;

pub fn case(name: &str) -> String {
    let path = format!("{}/tests/cases/faults/{name}.ll", env!("CARGO_MANIFEST_DIR"));
    String::from_utf8_lossy(&std::fs::read(path).unwrap()).into()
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

//! Expressions, through the parser to each query. Each line is one text, and its first word may say of what kind.
#![no_main]

use scev::{Engine, Guard, Language, Sign, Text};

fn text(line: &str) -> Text<'_> {
    match line.split_once(' ') {
        Some(("var", rest)) => Text::Variable(rest),
        Some(("loop", rest)) => Text::Count(rest),
        Some(("nest", rest)) => Text::Nest(rest),
        Some(("assume", rest)) => Text::Fact(rest),
        Some(("require", rest)) => Text::Condition(rest),
        Some(("prove", rest)) => Text::Goal(rest),
        _ => Text::Expr(line),
    }
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let mut engine = Engine::new();
    let Ok(parsed) = engine.read(&source.lines().map(text).collect::<Vec<_>>()) else { return };
    for expr in parsed.exprs() {
        _ = (expr.readable().to_string(), engine.range(expr, Sign::Signed), engine.check_extensions(expr));
    }
    if let Ok(answer) = engine.simplify(parsed.exprs()) {
        for result in answer.results() {
            let printed = result.to_string();
            let again = engine.clone().read(&[Text::TypedExpr(&printed, result.width())]);
            assert!(again.is_ok(), "{printed} does not parse: {again:?}");
        }
        _ = Guard::new(answer.assumptions()).and_then(|guard| guard.source(Language::C, ""));
    }
    parsed.conditions().iter().for_each(|condition| _ = engine.precondition(condition));
    parsed.goals().iter().for_each(|goal| _ = engine.prove(goal.clone()));
});

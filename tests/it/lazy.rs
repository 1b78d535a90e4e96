//! `ScalarEvolution` gives the answers of `Analyzer`, whichever questions it is asked and in whatever order.

use crate::generator::Generator;
use scev::ir::{Block, Function, Value};
use scev::llvm::Module;
use scev::{Analysis, Analyzer, Error, Expr, ScalarEvolution, Sign, Width};
use std::fmt::Write;

#[derive(Clone, Copy, Debug)]
enum Question {
    Exact(Block),
    Predicated(Block),
    SymbolicMax(Block),
    ConstantMax(Block),
    Taken(Block, usize),
    Loop(Block),
    Expr(Value),
    Range(Value),
    Value(Value),
}

fn questions(analysis: &Analysis) -> Vec<Question> {
    let mut all = Vec::new();
    for report in analysis.loops() {
        let (header, exits) = (report.header(), report.exits());
        let kinds = [
            Question::Exact,
            Question::Predicated,
            Question::SymbolicMax,
            Question::ConstantMax,
            Question::Loop,
        ];
        all.extend(kinds.map(|kind| kind(header)));
        let ends = |index: usize| (exits[index].from(), exits[index].to());
        let is_alone =
            |&index: &usize| (0..exits.len()).all(|other| other == index || ends(other) != ends(index));
        all.extend((0..exits.len()).filter(is_alone).map(|index| Question::Taken(header, index)));
    }
    for report in analysis.values() {
        all.extend([Question::Expr, Question::Range, Question::Value].map(|kind| kind(report.value())));
    }
    all
}

/// What the analyzer says, and what the lazy analysis does.
fn answers(question: Question, analysis: &Analysis, lazy: &mut ScalarEvolution<'_>) -> [String; 2] {
    macro_rules! both {
        ($eager:expr, $lazy:expr) => {
            [format!("{:?}", $eager), format!("{:?}", $lazy)]
        };
    }
    let (of_loop, of_value) = (|header| analysis.of_loop(header).unwrap(), |value| analysis.of_value(value));
    match question {
        Question::Exact(header) => both!(of_loop(header).exact(), lazy.exact_count(header)),
        Question::Predicated(header) => both!(of_loop(header).predicated(), lazy.predicated_count(header)),
        Question::SymbolicMax(header) => both!(of_loop(header).symbolic_max(), lazy.symbolic_max(header)),
        Question::ConstantMax(header) => both!(of_loop(header).constant_max(), lazy.constant_max(header)),
        Question::Taken(header, index) => {
            let exit = &of_loop(header).exits()[index];
            both!(Some(exit.taken()), lazy.taken(header, exit.from(), exit.to()))
        }
        Question::Loop(header) => both!(Some(of_loop(header)), lazy.of_loop(header)),
        Question::Expr(value) => both!(of_value(value).map(|it| it.expr()), lazy.expr(value)),
        Question::Range(value) => {
            both!(of_value(value).map(|it| it.range(Sign::Signed)), lazy.range(value, Sign::Signed))
        }
        Question::Value(value) => both!(of_value(value), lazy.of_value(value)),
    }
}

/// Asks all questions in a shuffled order, and some of them alone. Gives how many there were.
fn check(function: &Function, seed: u64) -> usize {
    let (analysis, mut random) = (Analyzer::new().analyze(function), fastrand::Rng::with_seed(seed));
    let (mut all, mut shared) = (questions(&analysis), ScalarEvolution::new(function));
    random.shuffle(&mut all);
    for (index, &question) in all.iter().enumerate() {
        let [eager, lazy] = answers(question, &analysis, &mut shared);
        assert_eq!(eager, lazy, "{} at seed {seed}: {question:?}", function.name());
        if index + 8 >= all.len() {
            let [eager, alone] = answers(question, &analysis, &mut ScalarEvolution::new(function));
            assert_eq!(eager, alone, "{}: {question:?} alone", function.name());
        }
    }
    all.len()
}

fn functions(text: &str) -> Vec<Function> {
    Module::parse(text).unwrap().functions().filter_map(|each| each.read().ok()).collect()
}

/// `SCEV_FOLDER` names a folder of more IR to try.
#[test]
fn answers_do_not_depend_on_the_order_of_questions() {
    let generated = (0..120).map(|seed| {
        let generator = Generator::new([4, 8, 32][seed as usize % 3]);
        Generator { unusual: seed % 2 == 0, poisonous: seed % 5 == 0, ..generator }.case(seed).function()
    });
    let mut texts = vec![row(40, true), row(40, false), include_str!("../cases/shapes/shapes.ll").into()];
    for folder in std::env::var_os("SCEV_FOLDER").iter().map(|folder| std::fs::read_dir(folder).unwrap()) {
        let paths =
            folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("ll".as_ref()));
        texts.extend(paths.map(|path| std::fs::read_to_string(path).unwrap()));
    }
    let all = generated.chain(texts.iter().flat_map(|text| functions(text)));
    let asked: usize = all.zip(0..).map(|(function, seed)| check(&function, seed)).sum();
    println!("{asked} questions");
    assert!(asked > 5000);
}

/// Loops one after another. Each starts from 0, or else where the one before it stopped.
fn row(loops: usize, is_relay: bool) -> String {
    let mut text = String::from("define void @row(i32 noundef %n, i32 noundef %next0) {\nloop0:\n");
    text += "  br label %loop1\n";
    for k in 1..=loops {
        let (before, after) = (k - 1, k + 1);
        let start = if is_relay { format!("%next{before}") } else { "0".into() };
        _ = writeln!(
            text,
            "loop{k}:
               %i{k} = phi i32 [ {start}, %loop{before} ], [ %next{k}, %loop{k} ]
               %next{k} = add nuw i32 %i{k}, {}
               %more{k} = icmp ult i32 %next{k}, %n
               br i1 %more{k}, label %loop{k}, label %loop{after}",
            1 + k % 3
        );
    }
    text + &format!("loop{}:\n  ret void\n}}\n", loops + 1)
}

#[test]
fn the_last_of_a_long_chain_of_loops_needs_no_deep_stack() {
    let function = functions(&row(1500, true)).remove(0);
    let mut lazy = ScalarEvolution::new(&function);
    assert!(lazy.exact_count(lazy.loops().last().unwrap()).is_some());
}

#[test]
fn a_scope_knows_its_block_and_refuses_what_is_not_there() {
    let function = functions(&row(2, false)).remove(0);
    let mut lazy = ScalarEvolution::new(&function);
    let [first, second, end] = ["%loop1", "%loop2", "%loop3"].map(|name| function.find_block(name).unwrap());
    let [i, next, n] = ["%i1", "%next2", "%n"].map(|name| function.find_value(name).unwrap());
    let (counter, bound) = (lazy.expr(i).unwrap(), lazy.expr(n).unwrap());

    let mut scope = lazy.at(first).unwrap();
    assert_eq!(scope.expr(next), None);
    scope.assume(&bound.unsigned().le(100)).unwrap();
    assert_eq!(scope.range(&counter, Sign::Unsigned), Ok(0.into()..=98.into()));
    assert!(matches!(scope.assume(&bound.unsigned().gt(100)), Err(Error::Contradiction { .. })));
    assert_eq!(lazy.at(first).unwrap().holds(&counter.unsigned().le(98)), Ok(false));

    let mut scope = lazy.at(second).unwrap();
    let error = scope.holds(&counter.unsigned().le(98)).unwrap_err();
    assert!(error.to_string().ends_with("<%loop1> is not available in %loop2"), "{error}");
    let foreign = ScalarEvolution::new(&function).expr(n).unwrap();
    assert!(matches!(scope.range(&foreign, Sign::Signed), Err(Error::Unavailable { .. })));
    assert!(scope.range(&(bound.clone() + Expr::constant(Width::I8, 1)), Sign::Signed).is_err());

    let mut scope = lazy.at(end).unwrap();
    let left = scope.expr(next).unwrap();
    assert_eq!(scope.holds(&left.unsigned().ge(bound.unsigned())), Ok(true));
}

#[test]
fn another_function_s_handles_get_no_answer() {
    let [ours, theirs] = [2, 9].map(|loops| functions(&row(loops, false)).remove(0));
    let (header, value) = (theirs.find_block("%loop9").unwrap(), theirs.find_value("%i9").unwrap());
    let mut lazy = ScalarEvolution::new(&ours);
    let own = lazy.loops().next().unwrap();
    assert!(lazy.of_loop(header).is_none() && lazy.of_value(value).is_none() && lazy.at(header).is_none());
    assert!(lazy.taken(own, header, header).is_none() && lazy.taken(own, own, own).is_none());
}

/// The work of asking for the only loop's count, whether it has one, and the work once its maximum is known too.
fn work_for_count(body: &str) -> (u64, bool, u64) {
    let text = format!(
        "declare i1 @more()
         declare void @llvm.assume(i1)
         define void @f(ptr %a, i64 %n, i8 %key) {{
         entry:
           br label %loop
         loop:
           %i = phi i64 [ 0, %entry ], [ %next, %latch ]
           %at = getelementptr i8, ptr %a, i64 %i
           {body}
           br i1 %leave, label %exit, label %latch
         latch:
           %next = add nuw i64 %i, 1
           %again = icmp ult i64 %next, %n
           br i1 %again, label %loop, label %exit
         exit:
           ret void
         }}
         !0 = !{{i8 0, i8 10}}"
    );
    let function = Module::parse(&text).unwrap().functions().next().unwrap().read().unwrap();
    let mut lazy = ScalarEvolution::recording(&function, &scev::Limits::default());
    let header = lazy.loops().next().unwrap();
    let is_counted = lazy.exact_count(header).is_some();
    let for_count = lazy.statistics().unwrap().work();
    assert!(lazy.constant_max(header).is_some(), "{body}");
    (for_count, is_counted, lazy.statistics().unwrap().work())
}

#[test]
fn a_loop_that_memory_ends_costs_nothing_to_count() {
    for body in [
        "%x = load i8, ptr %at\n %leave = icmp eq i8 %x, %key",
        "%x = load i8, ptr %at\n %wide = zext i8 %x to i32\n %leave = icmp sgt i32 %wide, 200",
        "%x = load i8, ptr %at\n %zero = icmp eq i8 0, %x\n %far = icmp ugt i64 %i, 99\n %leave = or i1 %far, %zero",
        "%leave = call i1 @more()",
    ] {
        let (for_count, is_counted, _) = work_for_count(body);
        assert_eq!((for_count, is_counted), (0, false), "{body}");
    }
}

#[test]
fn an_exit_on_memory_that_is_never_taken_leaves_the_count() {
    for body in [
        "%x = load i8, ptr %at\n %wide = zext i8 %x to i32\n %leave = icmp ugt i32 %wide, 255",
        "%x = load i8, ptr %at\n %wide = sext i8 %x to i32\n %leave = icmp eq i32 %wide, 200",
        "%x = load i8, ptr %at\n %wide = zext i8 %x to i32\n %leave = icmp eq i32 %wide, -1",
        "%x = load i8, ptr %at, !range !0\n %leave = icmp eq i8 %x, 10",
        "%x = load i8, ptr %at\n %leave = icmp ult i8 %x, 0",
        "%x = load i8, ptr %at\n %low = and i8 %x, 7\n %leave = icmp ugt i8 %low, 7",
        "%x = load i8, ptr %at\n %ok = icmp ult i8 %x, 9\n call void @llvm.assume(i1 %ok)\n %leave = icmp eq i8 %x, 9",
    ] {
        let (for_count, is_counted, with_maximum) = work_for_count(body);
        assert!(is_counted, "{body}");
        assert!(for_count < with_maximum, "{body}: the count has paid for the maximum");
    }
}

/// Searches one after another in an outer loop, each from where the last one stopped, and then a loop up to there.
#[test]
fn a_count_after_a_long_chain_of_searches_is_found() {
    let mut text = String::from(
        "define void @f(ptr %a) {\nentry:\n br label %loop0\nloop0:\n %next0 = load i64, ptr %a\n br label %loop1\n",
    );
    for k in 1..=100 {
        let (before, after) = (k - 1, k + 1);
        _ = writeln!(
            text,
            "loop{k}:
               %i{k} = phi i64 [ %next{before}, %loop{before} ], [ %next{k}, %loop{k} ]
               %next{k} = add nuw i64 %i{k}, 1
               %at{k} = getelementptr i8, ptr %a, i64 %i{k}
               %x{k} = load i8, ptr %at{k}
               %more{k} = icmp ne i8 %x{k}, 0
               br i1 %more{k}, label %loop{k}, label %loop{after}"
        );
    }
    text += "loop101:
               %j = phi i64 [ 0, %loop100 ], [ %up, %loop101 ]
               %up = add i64 %j, 1
               %more = icmp ne i64 %j, %next100
               br i1 %more, label %loop101, label %latch
             latch:
               br label %loop0
             }";
    let function = functions(&text).remove(0);
    let header = function.find_block("%loop101").unwrap();
    assert_eq!(ScalarEvolution::new(&function).exact_count(header).unwrap().to_string(), "(1 + %i100)");
    check(&function, 0);
}

//! What a compiler that embeds the library relies on: threads with ordinary stacks, and errors for mixed-up handles.

use scev::ir::{Function, FunctionBuilder};
use scev::{Analyzer, Engine, Error, Expr, Predicate, Sign, Width};
use std::thread;

/// `do i += 1 while i < bound`, where the bound takes `steps` instructions to compute.
fn counted(steps: usize) -> Result<Function, Error> {
    let mut b = FunctionBuilder::new("f");
    let (n, header, exit) = (b.argument("n", Width::I32), b.block("loop"), b.block("exit"));
    let (i, zero) = (b.parameter(header, "i", Width::I32)?, b.constant(Width::I32, 0));
    let bound = (0..steps).try_fold(n, |bound, _| b.add(bound, 1))?;
    b.jump(header, &[zero])?;
    b.switch_to(header)?;
    let (next, more) = (b.add(i, 1)?, b.compare(Predicate::Lt(Sign::Unsigned), i, bound)?);
    b.branch(more, (header, &[next]), (exit, &[]))?;
    b.switch_to(exit)?;
    b.ret(None)?;
    b.finish()
}

/// The size that Rust gives a new thread.
fn on_a_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

#[test]
fn another_thread_answers_for_the_deepest_expression() -> Result<(), Error> {
    let mut engine = Engine::new();
    let (n, of) = (engine.variable("n", Width::I32)?, engine.declare_loop("L"));
    engine.limits_mut().z3_work = 1;
    let mut deep = Expr::addrec(&of, [n.clone(), n.clone()]);
    while deep.depth() < 254 {
        deep = (deep + 1).udiv(&n);
    }
    let deep = [deep.zext(Width::I64)];
    let ask = || {
        Ok::<_, Error>((engine.simplify(&deep)?.results().to_vec(), engine.range(&deep[0], Sign::Signed)?))
    };
    let (results, range) = on_a_small_stack(ask)?;
    assert_eq!(range, 0.into()..=u32::MAX.into());
    assert_eq!(results, ask()?.0);
    Ok(())
}

#[test]
fn another_thread_analyses_a_long_chain() -> Result<(), Error> {
    let (function, analyzer) = (counted(20_000)?, Analyzer::new());
    let analysis = on_a_small_stack(|| analyzer.analyze(&function));
    assert_eq!(analysis.loops()[0].exact().unwrap().to_string(), "(20000 + %n)");
    Ok(())
}

#[test]
fn an_analysis_knows_its_function() -> Result<(), Error> {
    let (function, other) = (counted(0)?, counted(0)?);
    let analysis = Analyzer::new().analyze(&function);
    let n = &analysis.loops()[0].exact().unwrap().variables()[0];
    assert_eq!(
        (analysis.source(&function, n), analysis.source(&other, n)),
        (Some(function.arguments()[0]), None)
    );
    assert!(analysis.engine(&function).is_ok());
    assert_eq!(analysis.engine(&other).unwrap_err(), Error::OtherFunction("analysis"));
    assert!(scev::audit::Claim::from_analysis(&analysis, &other).is_err());
    Ok(())
}

/// Z3 would catch SIGINT for as long as each check runs, so another thread watches the process's handlers meanwhile.
#[test]
#[cfg(all(feature = "z3", target_os = "linux"))]
fn no_query_catches_ctrl_c() {
    let is_caught = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    };
    let cases: [(&[&str], &str); 4] = [
        (&["b ne 0"], "(a /u b) * b ule a"),
        (&["a:i32"], "ctpop a + ctlz a + cttz a ule 64"),
        (&["a:i32", "(ctpop a) eq 17", "(cttz a) eq 9"], "a ugt 5"),
        (&["a:i32"], "a * a * a ne 1860867"),
    ];
    for (given, claim) in cases {
        let work = thread::spawn(move || {
            let (mut engine, parsed) = crate::queries::read(given, &[scev::Text::Goal(claim)]);
            engine.limits_mut().z3_goal_work = 500;
            engine.prove(parsed.goals()[0].clone()).is_ok()
        });
        while !work.is_finished() {
            assert!(!is_caught(), "{claim}");
            thread::yield_now();
        }
        assert!(work.join().unwrap());
    }
}

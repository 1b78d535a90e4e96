//! The audit, on saved output of LLVM and on claims that are known to be true or false.

mod checks;
mod kinds;
mod seeded;

use crate::generator::Generator;
use scev::audit::{Claim, ClaimKind, Counterexample, Verdict, verdicts};
use scev::ir::Function;
use scev::ir::interpret::{Event, Interpreter, Outcome, State};
use scev::llvm::{Module, Printout};
use scev::{Analyzer, Assumption, Expr, Int, Limits};
use std::collections::BTreeMap;

fn case(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/cases/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn function(ir: &str) -> Function {
    Module::parse(ir).unwrap().functions().next().unwrap().read().unwrap()
}

fn audit(function: &Function, printed: &str, limits: &Limits) -> Vec<(Claim, Verdict)> {
    let claims = Claim::from_llvm(&Printout::parse(printed).unwrap(), function);
    claims.iter().cloned().zip(verdicts(function, &claims, limits)).collect()
}

/// The verdicts on some lines about `@f`.
fn judged(ir: &str, lines: &str) -> Vec<Verdict> {
    let findings =
        audit(&function(ir), &format!("Classifying expressions for: @f\n{lines}"), &Limits::default());
    findings.into_iter().map(|finding| finding.1).collect()
}

fn names(verdicts: &[Verdict]) -> Vec<&'static str> {
    verdicts.iter().map(Verdict::name).collect()
}

fn refutation(ir: &str, printed: &str, subject: &str, kind: ClaimKind) -> Counterexample {
    let findings = audit(&function(&case(ir)), &case(printed), &Limits::default());
    let found = findings.into_iter().find_map(|(claim, verdict)| match verdict {
        Verdict::Refuted(run) if (claim.subject(), claim.kind()) == (subject, kind) => Some(*run),
        _ => None,
    });
    found.unwrap_or_else(|| panic!("{ir}: no {kind} claim about {subject} is refuted"))
}

#[test]
fn our_own_counts_are_read_on_frozen_variables() {
    for (first, second) in [("ult", "ult"), ("ne", "ult"), ("ule", "ult"), ("ult", "ule")] {
        let function = function(&format!(
            "define void @f(i8 noundef %n, i8 noundef %m, i8 %step) {{
             entry:
               br label %loop
             loop:
               %i = phi i8 [ 0, %entry ], [ %next, %body ]
               %stays = icmp {first} i8 %i, %n
               br i1 %stays, label %body, label %exit
             body:
               %next = add nuw i8 %i, %step
               %again = icmp {second} i8 %next, %m
               br i1 %again, label %loop, label %exit
             exit:
               ret void
             }}"
        ));
        let claims = Claim::from_analysis(&Analyzer::new().analyze(&function), &function).unwrap();
        let found = names(&verdicts(&function, &claims, &Limits::default()));
        assert!(found.contains(&"proved") && !found.contains(&"refuted"), "{first} {second}: {found:?}");
    }
}

#[test]
fn a_maximum_that_divides_by_zero_is_refuted() {
    let run = refutation(
        "claims/maximum-divides-by-zero.ll",
        "claims/maximum-divides-by-zero.22.txt",
        "%loop",
        ClaimKind::Max,
    );
    assert!(run.claimed().contains("division by zero"));
}

#[test]
fn a_flag_of_llvm_says_nothing_of_poison() {
    let ir = |attributes: &str| {
        format!(
            "declare void @tick()\ndefine void @f(i8 {attributes} %limit) {{\nentry:\n br label %loop\nloop:\n\
             %i = phi i8 [ 0, %entry ], [ %next, %loop ]\n call void @tick()\n %next = add i8 %i, 1\n\
             %more = icmp ne i8 %next, %limit\n br i1 %more, label %loop, label %exit\nexit:\n ret void\n}}"
        )
    };
    let printed = "Classifying expressions for: @f\nLoop %loop: backedge-taken count is (-1 + %limit)<nsw>";
    let verdicts = ["range(i8 1, 50)", "noundef range(i8 1, 50)", "noundef"].map(|attributes| {
        let findings = audit(&function(&ir(attributes)), printed, &Limits::default());
        findings.into_iter().find(|it| it.0.kind() == ClaimKind::Flag).unwrap().1.name()
    });
    assert_eq!(verdicts, ["proved", "proved", "refuted"]);
}

const WRONG_IN_22: [(&str, &str, ClaimKind); 4] = [
    ("countdown-span-overflows", "%loop", ClaimKind::Exact),
    ("falling-end-has-wrong-flag", "%loop", ClaimKind::Exact),
    ("half-of-an-or-proves-no-wrap", "%i", ClaimKind::Flag),
    ("unused-twin-lends-its-flag", "%loop", ClaimKind::Exact),
];

#[test]
fn reported_faults_are_refuted_by_runs_that_replay() {
    let old = [
        ("zero-stride-zero-distance", 19, "%loop", ClaimKind::Exact),
        ("nsw-product-of-recurrence", 16, "%wide", ClaimKind::Value),
    ];
    for (name, version, subject, kind) in
        WRONG_IN_22.map(|(name, subject, kind)| (name, 22, subject, kind)).into_iter().chain(old)
    {
        let ir = format!("reports/{name}.ll");
        let run = refutation(&ir, &format!("claims/{name}.{version}.txt"), subject, kind);
        assert_eq!(run.skipped_iterations(), 0, "{name}");
        let (function, mut taken) = (function(&case(&ir)), 0);
        let mut watch = |event: Event<'_>, _: &State<'_>| {
            if let Event::Exit { backedges, .. } = event {
                taken = backedges;
            }
        };
        let outcome =
            Interpreter::new(&function).run(run.values().map(|it| it.1.cloned()), 100_000, &mut watch);
        assert!(matches!(outcome, Ok(Outcome::Returned(_) | Outcome::Diverges(_))), "{name}: {outcome:?}");
        if kind == ClaimKind::Exact && run.observed() != "the loop never ends" {
            assert_eq!(run.observed(), format!("{taken} backedges"), "{name}");
            assert_ne!(run.observed(), run.claimed());
        }
    }
}

#[test]
fn they_are_refuted_at_32_and_64_bits() {
    for ((name, subject, kind), width) in WRONG_IN_22.into_iter().flat_map(|it| [(it, 32), (it, 64)]) {
        let stem = format!("claims/{name}-i{width}");
        let run = refutation(&format!("{stem}.ll"), &format!("{stem}.22.txt"), subject, kind);
        if name == "countdown-span-overflows" {
            let signed = |index| {
                run.values().nth(index).unwrap().1.unwrap().to_i128().unwrap() << (128 - width)
                    >> (128 - width)
            };
            assert_eq!(run.observed(), format!("{} backedges", (signed(0) - signed(1) + 8) / 9));
            assert!(run.skipped_iterations() > 1 << 28 && run.method().contains("leaping"));
        }
    }
}

#[test]
fn every_format_is_read_and_true_claims_are_proved() {
    let ir = case("claims/formats.ll");
    for version in [14, 16, 19, 22] {
        let (printed, mut kinds) = (case(&format!("claims/formats.{version}.txt")), BTreeMap::new());
        for definition in Module::parse(&ir).unwrap().functions() {
            for (claim, verdict) in audit(&definition.read().unwrap(), &printed, &Limits::default()) {
                assert_eq!(verdict, Verdict::Proved, "LLVM {version}: {}: {claim}", claim.subject());
                *kinds.entry(claim.kind()).or_insert(0) += 1;
            }
        }
        let printed =
            ClaimKind::ALL.iter().filter(|&&kind| !matches!(kind, ClaimKind::NeverTaken | ClaimKind::Plan));
        assert!(kinds.keys().eq(printed), "LLVM {version}: {kinds:?}");
        assert_eq!(kinds[&ClaimKind::Exact], 4, "LLVM {version}");
    }
}

/// A loop on `%i` from 0 in steps of `step`, that runs `body` and stays while `%more`.
fn counter(arguments: &str, step: &str, body: &str) -> String {
    format!(
        "define void @f{arguments} {{\nentry:\n  br label %loop\nloop:\n  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n  \
         %next = add {step}\n  {body}\n  br i1 %more, label %loop, label %exit\nexit:\n  ret void\n}}\ndeclare void @g()"
    )
}

#[test]
fn undefined_runs_refute_nothing() {
    let claim = "Loop %loop: backedge-taken count is (%n /u 4)";
    let verdict = |arguments, step, call| {
        names(&judged(&counter(arguments, step, &format!("{call}\n%more = icmp ne i32 %i, %n")), claim))[0]
    };
    assert_eq!(verdict("(i32 %n)", "i32 %i, 4", ""), "refuted");
    assert_eq!(verdict("(i32 %n) mustprogress", "i32 %i, 4", ""), "proved");
    assert_eq!(verdict("(i32 %n)", "nuw i32 %i, 4", ""), "proved");
    // The callee may end the program before the counter wraps.
    assert_ne!(verdict("(i32 %n)", "nuw i32 %i, 4", "call void @g()"), "proved");
}

#[test]
fn a_predicate_is_part_of_its_claim() {
    let ir = counter("(i64 %n)", "i32 %i, 1", "%wide = zext i32 %i to i64\n%more = icmp ult i64 %wide, %n");
    let count = "Loop %loop: Predicated backedge-taken count is %n\n Predicates:\n";
    let verdict = |predicate: &str| names(&judged(&ir, &format!("{count}    {predicate}")))[0];
    assert_eq!(verdict("{0,+,1}<%loop> Added Flags: <nusw>"), "proved");
    assert_eq!(verdict("Compare predicate: %n ult) 4294967296"), "proved");
    assert_eq!(verdict("Compare predicate: %n ule) 4294967296"), "refuted");
    assert_eq!(verdict("A predicate of the future"), "unknown");
}

#[test]
fn only_umin_seq_stops_poison() {
    let body = "%a = icmp ult i32 %i, %n\n%b = icmp ult i32 %i, %m\n%more = select i1 %a, i1 %b, i1 false";
    let lines = "Loop %loop: backedge-taken count is (%n umin_seq %m)\nLoop %loop: backedge-taken count is (%n umin %m)";
    let found = judged(&counter("(i32 %n, i32 %m)", "i32 %i, 1", body), lines);
    assert_eq!(names(&found), ["proved", "refuted"]);
    assert!(matches!(&found[1], Verdict::Refuted(run) if run.to_string().contains("%n = 0, %m = poison")));
    assert_eq!(names(&judged(&counter("(i32 %n, i32 noundef %m)", "i32 %i, 1", body), lines)), ["proved"; 2]);
}

#[test]
fn memory_is_arbitrary_in_proofs_and_consistent_in_runs() {
    let verdict = |before: &str| {
        let body = format!("{before}\n%x = load i32, ptr %p\n%more = icmp ult i32 %i, %x");
        names(&judged(&counter("(ptr %p)", "i32 %i, 1", &body), "Loop %loop: backedge-taken count is i32 0"))
            [0]
    };
    let befores = ["", "store i32 0, ptr %p", "store i32 0, ptr %p\ncall void @g()"];
    assert_eq!(befores.map(verdict), ["refuted", "unknown", "unknown"]);
}

#[test]
fn a_run_loads_only_what_memory_can_hold() {
    for (layout, before) in [
        ("E", "store i16 256, ptr %p\n %q = getelementptr i8, ptr %p, i64 0"),
        ("e", "store i16 256, ptr %p\n %q = getelementptr i8, ptr %p, i64 1"),
        ("e", "store <128 x i8> splat (i8 1), ptr %p\n %q = getelementptr i8, ptr %p, i64 100"),
        ("e", "%q = alloca i8\n store i8 1, ptr %q\n call void @g()"),
    ] {
        let ir = format!(
            "target datalayout = \"{layout}\"\ndeclare void @g()
            define i8 @f(ptr %p) {{\n {before}\n %x = load i8, ptr %q\n ret i8 %x\n}}"
        );
        assert_eq!(names(&judged(&ir, "%x = load\n--> 1")), ["unknown"], "{before}");
    }
}

#[test]
fn a_claim_that_does_not_fit_the_function_is_unknown() {
    let ir = counter("(i32 %n)", "i32 %i, 1", "%more = icmp ult i32 %i, %n");
    for (line, reason) in [
        ("Loop %loop: backedge-taken count is %i", "%i is not available"),
        ("Loop %exit: backedge-taken count is %n", "%exit heads no loop"),
        ("Loop %loop: backedge-taken count is (%n +", "it cannot be read"),
        ("  %j = add i32 %i, 1\n  -->  %n U: full-set S: full-set", "no integer or pointer named %j"),
    ] {
        let found = judged(&ir, line);
        assert!(matches!(&found[..], [Verdict::Unknown(it)] if it.contains(reason)), "{line}: {found:?}");
    }
}

#[test]
fn unnamed_values_have_the_numbers_that_llvm_prints() {
    let ir = counter("(i32 %7)", "i32 %i, 1", "%more = icmp ult i32 %i, %7");
    assert_eq!(judged(&ir, "Loop %loop: backedge-taken count is %0"), [Verdict::Proved]);
}

/// Claims that some defined run breaks by the least margin: a maximum one too low, and a range without one value.
#[test]
fn nothing_false_is_proved_of_random_loops() {
    let mut limits = Limits::default();
    (limits.audit_work, limits.audit_retries) = (2, 2);
    let mut refuted = 0;
    for seed in 0..60 {
        let case = Generator::new(3).case(seed);
        let function = case.function();
        let interpreter = Interpreter::new(&function);
        let (mut counts, mut values) = (BTreeMap::new(), BTreeMap::new());
        for arguments in case.every_input() {
            let (mut exits, mut defined) = (Vec::new(), Vec::new());
            let mut watch = |event: Event<'_>, state: &State<'_>| match event {
                Event::Exit { header, backedges, .. } => exits.push((header, backedges)),
                Event::Define(value) => defined.extend(
                    state
                        .value(value)
                        .map(|bits| (value, (state.iterations().last().map(|it| it.1), bits.clone()))),
                ),
                _ => {}
            };
            if let Ok(Outcome::Returned(_)) = interpreter.run(arguments, 400, &mut watch) {
                for (header, taken) in exits {
                    counts.entry(header).and_modify(|most| *most = taken.max(*most)).or_insert(taken);
                }
                for (value, seen) in defined {
                    values
                        .entry(value)
                        .and_modify(|it: &mut (_, Int)| *it = seen.clone().max(it.clone()))
                        .or_insert(seen);
                }
            }
        }
        let mut printed = format!("Classifying expressions for: {}\n", function.name());
        for (value, (_, bits)) in values {
            let name = function.value_name(value);
            printed += &format!("{name} =\n--> {name} U: [{},{bits}) S: full-set\n", &bits + 1);
        }
        for (header, most) in counts.into_iter().filter(|count| count.1 > 0) {
            printed += &format!(
                "Loop {}: constant max backedge-taken count is {}\n",
                function.block_name(header),
                most - 1
            );
        }
        for (claim, verdict) in audit(&function, &printed, &limits) {
            assert_ne!(verdict, Verdict::Proved, "{}: {claim}\n{}", claim.subject(), case.text);
            refuted += usize::from(matches!(verdict, Verdict::Refuted(_)));
        }
    }
    assert!(refuted > 100, "{refuted}");
}

#[test]
fn repeated_squaring_does_not_exhaust_the_audit() {
    let squares: String = (0..80).map(|k| format!("%x{} = mul i32 %x{k}, %x{k}\n", k + 1)).collect();
    let ir = format!(
        "define i32 @f(i32 %n) {{
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %carried = phi i32 [ %n, %entry ], [ %x80, %loop ]
          %x0 = add i32 %carried, %i
          {squares}
          %next = add i32 %i, 1
          %more = icmp ne i32 %i, %n
          br i1 %more, label %loop, label %exit
        exit:
          ret i32 %x80
        }}"
    );
    assert_eq!(names(&judged(&ir, "Loop %loop: backedge-taken count is %n")), ["proved"]);
}

#[test]
fn powers_of_a_counter_do_not_exhaust_the_audit_of_a_short_loop() {
    let steps = [
        "%NEW = mul i32 %OLD, %OLD",
        "%s.NEW = mul i32 %OLD, %OLD\n%NEW = add i32 %s.NEW, %i",
        "%s.NEW = mul i32 %OLD, %OLD\n%NEW = mul i32 %s.NEW, %OLD",
        "%s.NEW = mul i32 %OLD, %OLD\n%NEW = select i1 %c, i32 %s.NEW, i32 %OLD",
    ];
    for (step, seed) in steps.into_iter().flat_map(|step| ["%carried", "%n", "3"].map(|seed| (step, seed))) {
        let line = |k| step.replace("OLD", &format!("x{k}")).replace("NEW", &format!("x{}", k + 1)) + "\n";
        let powers: String = (0..48).map(line).collect();
        let function = function(&format!(
            "define i32 @f(i32 %n, i1 %c) {{
            entry:
              br label %loop
            loop:
              %i = phi i32 [ 5, %entry ], [ %next, %loop ]
              %carried = phi i32 [ %n, %entry ], [ %x48, %loop ]
              %x0 = add i32 {seed}, %i
              {powers}
              %next = add i32 %i, 1
              %more = icmp sgt i32 %next, 9
              br i1 %more, label %loop, label %exit
            exit:
              %last = phi i32 [ %x48, %loop ]
              ret i32 %last
            }}"
        ));
        let claims = Claim::from_analysis(&Analyzer::new().analyze(&function), &function).unwrap();
        let found = names(&verdicts(&function, &claims, &Limits::default()));
        assert!(found.contains(&"proved") && !found.contains(&"refuted"), "{step} of {seed}: {found:?}");
    }
}

#[test]
fn an_object_ends_before_the_last_address() {
    let verdict = |attribute: &str| {
        let ir = format!(
            "define void @f(ptr {attribute} %p) {{\n%q = getelementptr i8, ptr %p, i64 0\nret void\n}}"
        );
        names(&judged(&ir, "%q =\n--> %q U: [0,-8) S: full-set"))[0]
    };
    let sized = ["dereferenceable(8)", "dereferenceable_or_null(8)", "sret(i64)", "byval([2 x i32])"];
    assert_eq!(sized.map(verdict), ["proved"; 4]);
    assert_eq!(verdict("dereferenceable(7)"), "refuted");
}

#[test]
fn dropping_an_assumption_from_our_own_i32_count_is_caught() {
    let function = function(&case("claims/unused-twin-lends-its-flag-i32.ll"));
    let analysis = Analyzer::new().analyze(&function);
    let count = analysis.loops()[0].predicated().unwrap();
    let checks: Vec<Expr> = count.assumptions().iter().map(Assumption::check).collect();
    let verdict = |checks: &[Expr]| {
        verdicts(&function, &[Claim::predicated("%loop", count.expr(), checks)], &Limits::default())[0].name()
    };
    assert_eq!((count.expr().width().bits(), verdict(&checks)), (32, "proved"));
    for dropped in 0..checks.len() {
        assert_eq!(verdict(&[&checks[..dropped], &checks[dropped + 1..]].concat()), "refuted");
    }
}

#[test]
fn our_own_claims_on_the_cases_are_proved_and_never_refuted() {
    let root = format!("{}/tests/cases", env!("CARGO_MANIFEST_DIR"));
    let paths = ["reports", "shapes", "claims"]
        .into_iter()
        .flat_map(|it| std::fs::read_dir(format!("{root}/{it}")).unwrap());
    let (mut counts, mut proved) = (0, 0);
    for path in
        paths.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("ll".as_ref()))
    {
        for definition in Module::parse(&std::fs::read_to_string(&path).unwrap()).unwrap().functions() {
            let function = definition.read().unwrap();
            let claims = Claim::from_analysis(&Analyzer::new().analyze(&function), &function).unwrap();
            for (claim, verdict) in claims.iter().zip(verdicts(&function, &claims, &Limits::default())) {
                assert_ne!(verdict.name(), "refuted", "{path:?}: {}: {claim}: {verdict:?}", claim.subject());
                if matches!(claim.kind(), ClaimKind::Exact | ClaimKind::Predicated) {
                    (counts, proved) = (counts + 1, proved + usize::from(verdict == Verdict::Proved));
                }
            }
        }
    }
    assert!(counts > 40 && 5 * proved >= 4 * counts, "{proved} of {counts}");
}

#[cfg(feature = "cli")]
mod command {
    use crate::cli::{scev, scev_with_input};
    use serde_json::json;

    const IR: &str = "tests/cases/reports/nsw-product-of-recurrence.ll";
    const CLAIMS: &str = "tests/cases/claims/nsw-product-of-recurrence.16.txt";

    #[test]
    fn a_refutation_is_printed_and_sets_the_status() {
        let ran = scev(&["audit", IR, "--claims", CLAIMS]);
        let report = "  refuted %wide: {-90,+,-76}<nsw><%loop>\n    inputs:    none\n    at:        iteration 1 of %loop\n    \
                      claimed:   65370 (signed -166)\n    observed:  90\n";
        assert!(ran.status == 1 && ran.out.contains(report) && ran.out.contains("\nall "), "{}", ran.out);
        let crlf = format!("\u{feff}{}", super::case(&CLAIMS["tests/cases/".len()..]).replace('\n', "\r\n"));
        assert_eq!(scev_with_input(&["audit", IR, "--claims", "-"], crlf.as_bytes()).out, ran.out);
        let pasted = crlf.replace(' ', "\u{a0}");
        assert_eq!(scev_with_input(&["audit", IR, "--claims", "-"], pasted.as_bytes()).out, ran.out);

        let ran = scev(&["audit", IR, "--claims", CLAIMS, "--json", "--counts-only"]);
        let first = json!({"subject": "%loop", "kind": "exact", "claim": "backedge-taken count is 1", "verdict": "proved",
            "counterexample": null, "reason": null});
        assert_eq!((ran.status, &ran.lines()[0]["claims"][0]), (0, &first));
    }

    #[test]
    fn the_wrong_claims_file_is_an_error() {
        for (claims, cause) in [
            (IR, "same place"),
            ("Cargo.toml", "not the output"),
            ("tests/cases/claims/formats.22.txt", "no claims"),
        ] {
            let ran = scev(&["audit", IR, "--claims", claims]);
            assert!(ran.status == 2 && ran.err.contains(cause), "{}", ran.err);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_broken_opt_does_not_stop_the_other_files() {
        let directory = tempfile::tempdir().unwrap();
        let (opt, other) = (directory.path().join("opt"), "tests/cases/claims/formats.ll");
        let opt = opt.to_str().unwrap();
        let audit = || scev(&["audit", other, IR, "--opt", opt, "--opt-timeout", "3"]);
        assert_eq!(audit().err.matches("cannot be started").count(), 2);
        for (fault, message) in [
            ("echo 'error: no good' >&2; exit 1", "error: no good"),
            ("exec sleep 60", "did not finish in 3 s"),
        ] {
            // Another process writes it: a file that this one has open could not be run by a child of another test.
            let script = format!("#!/bin/sh\nif grep -q scaled; then cat {CLAIMS} >&2; else {fault}; fi\n");
            let write = ["-c", "printf %s \"$1\" > \"$0\" && chmod +x \"$0\"", opt, &script];
            assert!(std::process::Command::new("sh").args(write).status().unwrap().success());
            let ran = audit();
            assert!(ran.status == 2 && ran.err.contains(other) && ran.err.contains(message), "{}", ran.err);
            assert!(ran.out.contains("refuted %wide"), "{}", ran.out);
        }
    }
}

//! The command line: exit statuses, messages, JSON, and the runner for files.

use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scev"));
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn scev_with_input(arguments: &[&str], input: &[u8]) -> Ran {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

pub fn scev(arguments: &[&str]) -> Ran {
    scev_with_input(arguments, b"")
}

const ADDRESS: &str = "((8 * (zext i32 {1,+,2}<%L> to i64)) + %C)";

#[test]
fn simplify_prints_the_fixed_json() {
    let ran = scev(&["simplify", "--json", "--var", "N:i32", "--loop", "L=%N", ADDRESS]);
    let expected = json!({
        "results": [{"type": "i64", "scev": "{(8 + %C),+,16}<%L>"}],
        "assumptions": [{"text": "2*%N + 1 < 2^32", "check": "(%N ult 2147483648)"}],
        "discharged": [],
    });
    assert_eq!((ran.status, ran.lines(), &*ran.err), (0, vec![expected], ""));
}

#[test]
fn text_is_plain_in_a_pipe_and_explains_an_unstated_count() {
    let expected = "{(8 + %C),+,16}<%L>\n  assuming 2*%L.count + 1 < 2^32\n  \
                    where %L.count is the number of backedges that %L takes\n";
    assert_eq!(scev(&["simplify", ADDRESS]).out, expected);
    let pasted = format!("\u{feff}  -->  {ADDRESS} U: full-set S: full-set\r\n\r\n");
    assert_eq!(scev_with_input(&["simplify", "-"], pasted.as_bytes()).out, expected);
    assert_eq!(scev_with_input(&["simplify", "-"], b"i8 1\r  -->  i8 2\r").out, "1\n2\n");
}

#[test]
fn a_default_width_gets_a_notice() {
    assert!(scev(&["simplify", "a + 1"]).err.contains("width of %a"));
    let ran = scev(&["simplify", "--width", "8", "a + 255"]);
    assert_eq!((&*ran.out, &*ran.err), ("(-1 + %a)\n", ""));
}

#[test]
fn bad_input_is_pointed_at() {
    let cases: [(&[&str], &[&str]); 10] = [
        (&["simplify", "a + (b"], &["expected an operator or `)`", "expression:1:7", "^"]),
        (&["simplify", "--var", "a:i8", "--var", "b:i16", "a + b"], &["mismatched widths", "i8", "i16", "^"]),
        (&["simplify", "--var", "a:f32", "a"], &["--var:1:3"]),
        (&["simplify", "--max-addrec-size", "many", "a"], &["'many'", "--max-addrec-size"]),
        (&["guard", "--emit", "cobol", "a"], &["'cobol'", "llvm, c, rust"]),
        (
            &["simplify", "--assume", "n < 5", "--assume", "m < 3", "--assume", "n > 9", "n"],
            &["`%n > 9` contradicts `%n < 5`\n"],
        ),
        (&["prove", "--loop", "L=511", "i8 {0,+,1}<nuw><L> == 0"], &["contradicts `%L.count == 511`"]),
        (&["simplify", "--nest", "A=B", "--nest", "B=A", "1"], &["%B cannot be inside %A", "--nest"]),
        (&["simplify", "-"], &["standard input is empty"]),
        (&["simplify", BASICS], &["try `scev analyze`"]),
    ];
    for (arguments, parts) in cases {
        let ran = scev(arguments);
        assert_eq!((ran.status, &*ran.out), (2, ""), "{arguments:?}");
        assert!(parts.iter().all(|part| ran.err.contains(part)), "{arguments:?}: {}", ran.err);
    }
}

#[test]
fn the_status_of_prove_is_its_verdict() {
    assert_eq!(scev(&["prove", "a + a == 2 * a"]).status, 0);
    let ran = scev(&["prove", "--json", "(zext i8 {0,+,%s}<%L> to i16) == {0,+,2}<%L>", "--loop", "L=9"]);
    let expected = json!({"values": {"%s": "0"}, "iterations": {"%L": "1"}});
    assert_eq!((ran.status, &ran.lines()[0]["verdict"]), (1, &json!("refuted")));
    assert_eq!(ran.lines()[0]["counterexample"], expected);
    assert_eq!(scev(&["prove", "i8 {0,+,1,+,1}<L> == {0,+,1,+,1}<nw><L>"]).status, 3);
}

#[test]
fn check_ext_prints_both_choices() {
    let object = scev(&["check-ext", "--json", "--loop", "L=100", "4 * (zext i8 {200,+,-1}<%L> to i16)"])
        .lines()
        .remove(0);
    let [sext, zext] = &object["extensions"][0]["choices"].as_array().unwrap()[..] else { panic!() };
    assert_eq!(
        [&sext["step"], &sext["verdict"], &sext["widened"]["scev"]],
        ["sext", "sound", "{800,+,-4}<%L>"]
    );
    assert_eq!([&zext["step"], &zext["verdict"], &zext["stride"]["scev"]], ["zext", "unsound", "1020"]);
    assert_eq!(zext["counterexample"], json!({"values": {}, "iterations": {"%L": "1"}}));
}

#[test]
fn a_guard_checks_the_least_set() {
    let ran = scev(&[
        "guard",
        "--json",
        "--emit",
        "c",
        "--var",
        "N:i32",
        "--loop",
        "L=N",
        "--require",
        "N < 3000000000",
        ADDRESS,
    ]);
    let object = ran.lines().remove(0);
    assert_eq!(object["assumptions"].as_array().unwrap().len(), 1);
    assert!(object["source"].as_str().unwrap().contains("return v_n < 2147483648u;"), "{object}");
}

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let run = |jobs| {
        scev(&[
            "speculate",
            "--json",
            "--jobs",
            jobs,
            "tests/cases/reports",
            "examples",
            "tests/cases/basics",
        ])
    };
    let (one, many) = (run("1"), run("5"));
    assert!(one.status == 0 && one.lines().len() > 30, "{}", one.err);
    assert_eq!(one.out, many.out);
}

#[test]
fn other_files_and_functions_still_get_their_results() {
    let text = "define i8 @bad() {\r\n  ret i8 %x\r\n}\r\ndefine void @_Z4goodv() {\r\n  ret void\r\n}";
    let ran =
        scev_with_input(&["speculate", "--json", "missing.ll", "examples/basics.c", "-"], text.as_bytes());
    assert_eq!((ran.status, ran.lines().len(), &ran.lines()[0]["function"]), (2, 1, &json!("@_Z4goodv")));
    for part in ["cannot read missing.ll", "clang -O1", "%x is never defined", "-:2:10"] {
        assert!(ran.err.contains(part), "{part}: {}", ran.err);
    }
    assert_eq!(
        scev_with_input(&["speculate", "--json", "--function", "good", "-"], text.as_bytes()).status,
        0
    );
    let ran = scev(&["speculate", "--function", "absent", "examples/basics.ll"]);
    assert!(ran.status == 2 && ran.err.contains("no function named `absent`"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = command(&["simplify", "--width", "8", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"a + 1").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn help_has_examples_and_completions_know_the_commands() {
    for command in ["simplify", "prove", "check-ext", "guard"] {
        assert!(scev(&[command, "--help"]).out.contains(&format!("Examples:\n  scev {command} ")));
        assert!(scev(&["completions", "bash"]).out.contains(command));
    }
}

const BASICS: &str = "examples/basics.ll";

#[test]
fn a_function_gives_types_nesting_and_counts() {
    let within = |command, function, text| scev(&[command, "--ir", BASICS, "--function", function, text]);
    let ran = within(
        "simplify",
        "backwards",
        "  -->  (zext i8 {-56,+,-1}<%for.body> to i64) U: [0,256) S: [0,256)",
    );
    assert!(ran.out.starts_with("{200,+,-1}<%for.body>\n") && !ran.out.contains("assuming"), "{}", ran.out);
    assert_eq!(within("prove", "twice_over", "i32 {0,+,1}<%for.body> ule 511").status, 0);
    assert_eq!(within("prove", "twice_over", "i32 {0,+,1}<%for.body> ult 511").status, 1);
    assert_eq!(within("prove", "pairs", "%n + 1 ugt %n").out, "refuted at %n = 4294967295 (-1)\n");
    for (function, text, cause) in [
        ("pairs", "%m + 1", "there is no value named %m"),
        ("pairs", "{0,+,%mul}<%for.body>", "must be known before it"),
        ("absent", "1", "defines no function named `absent`"),
    ] {
        let ran = within("simplify", function, text);
        assert!(ran.status == 2 && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn a_proof_prints_its_caveats() {
    let within = |claim| scev(&["prove", "--json", "--ir", BASICS, "--function", "pairs", claim]);
    let kinds = |ran: Ran| {
        let caveats = ran.lines()[0]["caveats"].as_array().unwrap().clone();
        (
            ran.status,
            caveats.iter().map(|caveat| json!([caveat["kind"], caveat["subject"]])).collect::<Value>(),
        )
    };
    assert_eq!(kinds(within("%i.06 ult %inc")), (0, json!([["evolution", "%i.06"], ["evolution", "%inc"]])));
    assert_eq!(kinds(within("%inc ult %n")), (1, json!([["evolution", "%inc"], ["branches", null]])));
    let ran = scev(&["prove", "--width", "8", "(%a umin_seq %b) == (%a umin %b)"]);
    assert!(ran.out.starts_with("proved\n  note: poison is ignored"), "{}", ran.out);
}

#[test]
fn check_ext_reads_ir() {
    let first = |function| {
        scev(&["check-ext", "--json", "--function", function, BASICS]).lines()[0]["extensions"][0].clone()
    };
    let verdicts = |entry: &Value| {
        let choices = entry["choices"].as_array().unwrap().iter();
        choices
            .map(|choice| json!([choice["verdict"], choice["counterexample"]["iterations"]["%for.body"]]))
            .collect::<Value>()
    };
    let (twice_over, backwards) = (first("twice_over"), first("backwards"));
    assert_eq!(
        (&twice_over["name"], verdicts(&twice_over)),
        (&json!("%idxprom"), json!([["unsound", "256"], ["unsound", "256"]]))
    );
    assert_eq!(twice_over["interchangeable"]["counterexample"]["iterations"]["%for.body"], "128");
    assert_eq!(verdicts(&backwards), json!([["sound", null], ["unsound", "1"]]));
    assert_eq!(backwards["choices"][0]["widened"]["scev"], "{200,+,-1}<%for.body>");
}

#[test]
fn an_extension_that_some_iterations_skip_is_not_called_unsound() {
    let text = "define void @f(i32 %n, ptr %p) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %latch ]
          %wanted = icmp ult i32 %i, %n
          br i1 %wanted, label %use, label %latch
        use:
          %low = trunc i32 %i to i8
          %index = zext i8 %low to i64
          %byte = trunc i64 %index to i8
          store i8 %byte, ptr %p
          br label %latch
        latch:
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, 512
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }";
    let entry =
        scev_with_input(&["check-ext", "--json", "-"], text.as_bytes()).lines()[0]["extensions"][0].clone();
    assert_eq!(
        (&entry["choices"][0]["verdict"], &entry["high_bits_matter"]),
        (&json!("unknown"), &json!(false))
    );
    assert_eq!(
        entry["choices"][0]["counterexample"],
        json!({"values": {"%n": "257"}, "iterations": {"%loop": "256"}})
    );
}

#[test]
fn the_guard_of_a_loop_is_one_comparison_under_a_name_of_its_own() {
    let ran = scev(&["guard", "--function", "pairs", BASICS, BASICS]);
    assert_eq!(ran.out.matches("icmp").count(), 2, "{}{}", ran.out, ran.err);
    assert!(
        ran.out.contains("@guard_pairs_for_body(i32 ") && ran.out.contains("@guard_pairs_for_body_2(i32 ")
    );
    let object = scev(&["guard", "--json", "--function", "pairs", BASICS]).lines().remove(0);
    assert_eq!(object["guards"][0]["check"], "(%n ult 2147483649)");
    assert!(scev(&["guard", "--header", "nowhere", BASICS]).err.contains("no loop has the header `nowhere`"));
}

#[test]
fn unoptimised_ir_gets_its_remedy() {
    let text = "declare void @keep(ptr)
        define void @f(i32 %n) {
        entry:
          %slot = alloca i32
          store i32 0, ptr %slot
          br label %loop
        loop:
          %i = load i32, ptr %slot
          %next = add i32 %i, 1
          store i32 %next, ptr %slot
          %more = icmp ult i32 %next, %n
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }";
    let messages = |text: &str| scev_with_input(&["analyze", "--counts-only", "-"], text.as_bytes()).err;
    assert!(messages(text).contains("opt -S -passes=sroa"));
    // It would not help with these.
    assert_eq!(messages(&text.replace("ret void", "call void @keep(ptr %slot)\nret void")), "");
    assert_eq!(messages(&text.replace("= load", "= load volatile")), "");
    assert!(messages("declare void @keep(ptr)").contains("defines no function"));
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(3 << 30).unwrap();
    let ran = scev(&["analyze", sparse.path().to_str().unwrap()]);
    assert!(ran.status == 2 && ran.err.contains("past the limit of 2147483648 bytes"), "{}", ran.err);
}

#[test]
fn many_threads_fit_a_limit_on_address_space() {
    let expected = scev(&["plan", "-j", "1", "examples/plans.ll"]).out;
    for (limit, jobs) in [("-v 4000000", "64"), ("-v 1000000", "1000"), ("-d 2000000", "64")] {
        let script = format!("ulimit {limit} && exec \"$0\" plan -j {jobs} examples/plans.ll");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_scev")]).current_dir(env!("CARGO_MANIFEST_DIR"));
        let output = shell.output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{limit}");
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{limit}");
    }
}

//! `scev advise`, tested by following its advice.

mod builds;
mod pitfalls;

use crate::optimize::{Folder, clang};
use serde_json::Value;

fn findings(folder: &Folder, arguments: &str) -> Vec<Value> {
    let printed = folder.run(&format!("scev advise --json --clang {} {arguments}", clang()));
    let all: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for finding in &all {
        let message = finding["message"].as_str().unwrap();
        assert!(!message.split('`').step_by(2).any(|it| it.contains(['%', '@', '{'])), "{message}");
    }
    all
}

fn kinds(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/cases/advice/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The text after the edits, one for each loop, and the findings that they are of.
fn with_edits<'a>(text: &str, findings: &'a [Value]) -> (String, Vec<&'a Value>) {
    let mut chosen: Vec<&Value> =
        findings.iter().filter(|it| it["suggestion"]["insert"].is_string()).collect();
    chosen.dedup_by_key(|it| it["suggestion"]["line"].clone());
    let mut lines: Vec<&str> = text.lines().collect();
    for suggestion in chosen.iter().rev().map(|it| &it["suggestion"]) {
        let [line, remove] = ["line", "remove"].map(|it| suggestion[it].as_u64().unwrap() as usize);
        lines.splice(line - 1..line - 1 + remove, [suggestion["insert"].as_str().unwrap()]);
    }
    (lines.join("\n"), chosen)
}

/// The optimised IR of a file, and what it prints as a program.
fn build(folder: &Folder, name: &str, text: &str) -> (String, String) {
    folder.write(name, text);
    let compiler = format!("{} -O3 -fno-discard-value-names -Werror", clang());
    folder.run(&match name.ends_with(".rs") {
        true => {
            format!("rustc -O --edition=2021 -Ccodegen-units=1 --emit=link=program,llvm-ir=out.ll {name}")
        }
        false => format!(
            "{compiler} -S -emit-llvm {name} -o out.ll && {compiler} -DMAIN {name} -lstdc++ -o program"
        ),
    });
    (folder.read("out.ll"), folder.run("./program"))
}

/// Whether a function has vector code, a bounds check, and a test of LLVM's for wrapping.
fn traits(module: &str, function: &str) -> [bool; 3] {
    let mut bodies = module.split("\ndefine ").map(|it| it.split("\n}").next().unwrap());
    let body = bodies.find(|it| it.lines().next().unwrap().contains(&format!("@{function}("))).unwrap();
    [" x i8> ", "panic_bounds_check", "vector.scevcheck"]
        .map(|mark| body.contains(mark) || mark.ends_with("> ") && body.contains(" x i32> "))
}

#[test]
fn edits_compile_keep_results_and_mostly_persuade_llvm() {
    let (mut edits, mut missed) = (0, Vec::new());
    for name in ["kernels.c", "kernels.cpp", "kernels.rs"] {
        let text = case(name);
        let folder = Folder::new();
        let (before, expected) = build(&folder, name, &text);
        let mut found = findings(&folder, name);
        found.retain(|it| it["function"] != "main");
        let (edited, chosen) = with_edits(&text, &found);
        let (after, printed) = build(&folder, name, &edited);
        // An assertion fails sooner, but in no run that returned.
        assert_eq!(printed.lines().zip(expected.lines()).position(|it| it.0 != it.1), None, "{edited}");
        assert_eq!(printed.len(), expected.len());
        for function in chosen.iter().map(|it| it["function"].as_str().unwrap()) {
            let [old, new] = [&before, &after].map(|module| traits(module, function));
            let has_gained = new[0] && !old[0] || old[1] && !new[1] || old[2] && !new[2];
            missed.extend((!has_gained).then(|| function.to_string()));
            edits += 1;
        }
    }
    println!("{edits} edits; no gain in {missed:?}");
    assert!(edits >= 28 && 5 * missed.len() <= edits, "{edits} edits; no gain in {missed:?}");
}

#[test]
fn advice_in_words_leads_to_a_vector_loop() {
    let start = "struct writer { unsigned long at; char *to; int n; };\nvoid log_it(int);\n";
    let pairs = [
        (
            "reload",
            "`w->at`",
            "void f(struct writer *w, char *from, long n) { for (long i = 0; i < n; i++) w->to[w->at++] = from[i] ^ 1; }",
            "void f(struct writer *w, char *from, long n) { char *to = w->to; unsigned long at = w->at; \
             for (long i = 0; i < n; i++) to[at++] = from[i] ^ 1; w->at = at; }",
        ),
        (
            "loop-order",
            "as `y`, `x`",
            "void f(int a[][1000], int n) { for (int x = 0; x < n; x++)\nfor (int y = 0; y < n; y++) a[y][x] += 1; }",
            "void f(int a[][1000], int n) { for (int y = 0; y < n; y++)\nfor (int x = 0; x < n; x++) a[y][x] += 1; }",
        ),
    ];
    for (kind, words, before, after) in pairs {
        let [old, new] = [before, after].map(|code| {
            let folder = Folder::new();
            folder.write("f.c", &format!("{start}{code}\n"));
            (
                findings(&folder, "f.c"),
                traits(&folder.run(&format!("{} -O3 -S -emit-llvm -o - f.c", clang())), "f")[0],
            )
        });
        assert_eq!((kinds(&old.0), old.1, kinds(&new.0), new.1), (vec![kind], false, vec![], true));
        assert!(old.0[0].to_string().contains(words), "{}", old.0[0]);
    }
}

const BYTES: &str = "struct vec { int *data; int len; };\nvoid note(int);\n\
    void inc(struct vec *v) {\n  for (int i = 0; i < v->len; i++) v->data[i] += STEP;\n}\n\
    void each(struct vec *v) {\n  for (int i = 0; i < v->len; i++) note(i);\n}\n";

#[test]
fn a_reload_names_the_store_or_the_call_however_the_file_is_saved() {
    let expected = [
        "`v->len` is read again in each iteration, because the store to `v->data[i]` may change it",
        "`v->len` is read again in each iteration, because the call `note(i)` may change it",
    ];
    for text in [
        BYTES.into(),
        BYTES.replace('\n', "\r\n"),
        BYTES.replace('\n', "\r"),
        format!("\u{feff}{BYTES}"),
        BYTES.replace("  for", "\t/* é */ for"),
    ] {
        let folder = Folder::new();
        folder.write("a b.c", &text);
        let found = findings(&folder, "'a b.c' -- -DSTEP=1");
        assert_eq!(found.iter().map(|it| it["message"].as_str().unwrap()).collect::<Vec<_>>(), expected);
        assert_eq!((&found[0]["file"], &found[0]["line"]), (&"a b.c".into(), &4.into()));
        assert!(found[0]["suggestion"]["text"].as_str().unwrap().starts_with("copy it into a local"));
    }
}

#[test]
fn a_database_gives_the_flags_and_a_bad_file_stops_no_other() {
    let folder = Folder::new();
    folder.write("src/good.c", BYTES);
    folder.write("src/bad.c", "int f(void) { return missing; }\n");
    let entry = |name| {
        format!(
            r#"{{"directory": "../src", "file": "{name}", "command": "gcc -fconserve-stack -DSTEP=2 -MD -MF dep.d -o out.o -c {name}"}}"#
        )
    };
    folder.write("build/compile_commands.json", &format!("[{}, {}]", entry("bad.c"), entry("good.c")));
    let listing = folder.run("ls -R");
    let (status, out, errors) = folder.attempt(&format!("scev advise . --format sarif --clang {}", clang()));
    assert!(
        status == 2 && errors.contains("cannot compile") && errors.contains("undeclared identifier"),
        "{errors}"
    );
    let result = &serde_json::from_str::<Value>(&out).unwrap()["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "src/good.c");
    assert_eq!(result["fixes"], serde_json::json!([]));
    assert_eq!(folder.run("ls -R"), listing);
    assert!(folder.attempt("scev advise src/good.c --clang no-such").2.contains("cannot run no-such"));
}

#[test]
fn a_cargo_package_is_built_elsewhere() {
    let folder = Folder::new();
    let manifest = |name| format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    folder.write("base/Cargo.toml", &manifest("base"));
    folder.write("base/src/lib.rs", "pub const STEP: u32 = 3;\n");
    folder.write("top/Cargo.toml", &(manifest("top") + "[dependencies]\nbase = { path = \"../base\" }\n"));
    folder.write("top/src/lib.rs", "pub fn add(d: &mut [u32], a: &[u32]) {\n    let step = base::STEP;\n    for i in 0..d.len() {\n        d[i] = a[i] ^ step;\n    }\n}\n");
    folder.write("top/src/main.rs", "fn main() {\n    top::add(&mut [], &[]);\n}\n");
    let listing = folder.run("ls -R");
    let found = findings(&folder, "top");
    assert_eq!((kinds(&found), &found[0]["file"]), (vec!["bounds-check"], &"top/src/lib.rs".into()));
    assert_eq!(
        found[0]["suggestion"],
        serde_json::json!({"line": 3, "remove": 0, "insert": "    assert!(d.len() <= a.len());"})
    );
    assert_eq!(folder.run("ls -R"), listing);
}

#[test]
fn the_other_commands_give_names_and_lines() {
    let folder = Folder::new();
    folder.write("v.c", &format!("{BYTES}void pairs(int *c, unsigned n) {{\n  for (unsigned i = 0; i < n; i++) c[2 * i] += c[2 * i + 1];\n}}\n"));
    folder.run(&format!("{} -O1 -g -DSTEP=1 -S -emit-llvm v.c -o v.ll", clang()));
    for (command, words) in [
        ("plan", "(v->len)"),
        ("analyze --short", "the bound v->len"),
        ("guard", "at v.c:10: "),
        ("check-ext", "(v.c:10)"),
        ("cache-cost", "(i)"),
    ] {
        let text = folder.run(&format!("scev {command} v.ll"));
        assert!(text.contains(words) && !text.contains("  values"), "{text}");
        let json = folder.run(&format!("scev {} --json v.ll", command.split(' ').next().unwrap()));
        assert!(command.starts_with("analyze") || json.contains(r#"{"file":"v.c","line":10}"#), "{json}");
    }
}

//! `scev plan`: the guards that it finds, and the code that it writes for them.

use crate::optimize::Folder;
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn guards_of_rust_loops_are_those_that_a_person_would_write() {
    let folder = Folder::new();
    let flags =
        "--edition=2021 --crate-type=lib -Cpanic=abort -Copt-level=3 -Ccodegen-units=1 -Clinker-plugin-lto";
    folder.run(&format!("rustc {flags} --emit=llvm-ir '{ROOT}/benches/race/kernels/kernels.rs'"));
    let plans = |name: &str| {
        let line: Value =
            serde_json::from_str(&folder.run(&format!("scev plan --json -f {name} kernels.ll"))).unwrap();
        line["plans"].as_array().unwrap().clone()
    };
    let tests = |plan: &Value| {
        plan["assumptions"].as_array().unwrap().iter().map(|it| it["text"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(tests(&plans("slices_add")[0]), ["%out.1 <= %a.1", "%out.1 <= %b.1"]);
    assert_eq!(tests(&plans("inclusive_sum")[0]), ["%high < %a.1"]);
    let [nest] = &plans("image_blur")[..] else { panic!("the nest has several guards") };
    assert_eq!(["counts", "dead_exits"].map(|it| nest[it].as_array().unwrap().len()), [2, 4]);
}

#[test]
fn an_emitted_guard_loads_and_tests_in_each_language() {
    let folder = Folder::new();
    folder.write(
        "main.c",
        r#"#include <stdbool.h>
        #include <stdint.h>
        #include <stdio.h>
        bool guard_brighten_for_body(const void *, uint64_t);
        int main(void) {
            struct { char before[16]; uint64_t length; char *data; char after[16]; } s;
            for (int start = 0; start < 40; start += 4) {
                s.data = (char *)&s + start;
                printf("%d", guard_brighten_for_body(&s.length, 8));
            }
        }"#,
    );
    let builds = [
        ("c", "cc -c -x c guard -o guard.a"),
        (
            "llvm",
            "{ llvm-as guard || llvm-as -opaque-pointers guard; } && llc -filetype=obj guard.bc -o guard.a || llc -opaque-pointers -filetype=obj guard.bc -o guard.a",
        ),
        (
            "rust",
            "sed -i 's/^pub unsafe fn/#[no_mangle] pub unsafe extern \"C\" fn/' guard && rustc --crate-type=staticlib guard -o guard.a",
        ),
    ];
    for (language, build) in builds {
        folder.run(&format!(
            "scev plan --emit {language} -f brighten '{ROOT}/examples/plans.ll' > guard && {build}"
        ));
        assert_eq!(
            folder.run("cc main.c guard.a -lpthread -ldl -lm -o main && ./main"),
            "1110000011",
            "{language}"
        );
    }
}

#[test]
fn each_loop_keeps_its_plans() {
    let folder = Folder::new();
    let cases = format!("{ROOT}/tests/cases/plans");
    for (flags, name) in [("", "expected.txt"), ("--for-optimize", "expected-for-optimize.txt")] {
        let found = folder.run(&format!("cd '{cases}' && scev plan {flags} ."));
        let path = format!("{cases}/{name}");
        if std::env::var_os("SCEV_WRITE_EXPECTED").is_some() {
            std::fs::write(&path, &found).unwrap();
        }
        let pinned = std::fs::read_to_string(&path).unwrap();
        let same = pinned.lines().zip(found.lines()).take_while(|(old, new)| old == new).count();
        let [old, new] = [&pinned, &found].map(|text| text.lines().nth(same));
        assert_eq!(old, new, "{path}:{}: if that is meant, run `make expected`", same + 1);
    }
}

#[test]
fn runs_are_shown_apart_from_plans_and_never_emitted() {
    let folder = Folder::new();
    let text = std::fs::read_to_string(format!("{ROOT}/examples/runs.ll")).unwrap();
    folder.write("x86.ll", &text);
    folder.write("arm.ll", &text.replace("x86_64-pc", "aarch64-unknown"));
    let shown = |arguments: &str| -> Value {
        serde_json::from_str(&folder.run(&format!("scev plan --json -f total {arguments}"))).unwrap()
    };
    let line = shown("--for-optimize --emit c x86.ll");
    let run = &line["runs"][0];
    assert_eq!(line["plans"], serde_json::json!([]));
    assert_eq!(run["scans"][0]["base"], "%a");
    assert_eq!(run["length"]["type"], "i64");
    assert_eq!(run["late_exit"]["from"], "%for.inc");
    assert_eq!(run["pays"], true);
    assert!(run.get("source").is_none());
    assert_eq!(folder.run("scev plan --for-optimize --emit c -f total x86.ll"), "");
    assert_eq!(shown("arm.ll")["runs"], serde_json::json!([]));
}

#[test]
fn decisions_are_logged_only_on_request() {
    let folder = Folder::new();
    let errors = |filter: &str| folder.attempt(&format!("{filter} scev plan '{ROOT}/examples/runs.ll'")).2;
    assert!(errors("SCEV_LOG=scev=debug").contains("@total %for.body: runs"));
    assert_eq!(errors("env -u SCEV_LOG RUST_LOG=trace"), "");
}

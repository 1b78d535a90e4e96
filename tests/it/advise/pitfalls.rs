//! No edit changes a run that returned, threw or exited, nor a file's line ends.

use super::{case, findings, kinds, with_edits};
use crate::optimize::{Folder, clang};
use serde_json::Value;

/// What each run of a program prints, with its status.
fn outcomes(folder: &Folder, name: &str, text: &str, compiler: &str) -> Vec<(i32, String)> {
    folder.write(name, text);
    folder.run(&format!("{compiler} -o program"));
    let runs = (0..100).map(|run| folder.attempt(&format!("./program {run}")));
    runs.map(|it| (it.0, it.1)).take_while(|it| it.1 != "end\n").collect()
}

/// The functions that get an edit, and how many get advice at all.
fn follow(name: &str, flags: &str, compiler: &str) -> (Vec<String>, usize) {
    let folder = Folder::new();
    let text = case(name);
    let before = outcomes(&folder, name, &text, compiler);
    assert!(before.iter().all(|it| (0..5).contains(&it.0)), "{before:?}");
    let found = findings(&folder, &format!("{name} -- {flags}"));
    let (edited, chosen) = with_edits(&text, &found);
    assert_eq!(outcomes(&folder, name, &edited, compiler), before, "{edited}");
    let function = |it: &Value| it["function"].as_str().unwrap().to_string();
    let mut advised: Vec<String> = found.iter().map(function).collect();
    advised.dedup();
    (chosen.into_iter().map(function).collect(), advised.len())
}

#[test]
fn no_edit_changes_a_run_of_rust() {
    let flags = "--edition 2024";
    let (edited, advised) = follow("pitfalls.rs", flags, &format!("rustc -O {flags} pitfalls.rs"));
    assert!(edited.contains(&"let_chain".into()) && advised >= 35, "{edited:?} of {advised}");
}

#[test]
fn no_edit_calls_or_repeats_an_imported_len() {
    let traits = [
        "impl Used for [u32; 64] { fn len(&self) -> usize { 0 } }",
        "impl<T> Used for T { #[inline(always)] fn len(&self) -> usize { println!(\"len\"); 3 } }",
        "impl Used for &mut [u32] { #[inline(never)] fn len(&self) -> usize { println!(\"len\"); 3 } }",
        "impl Used for u8 { fn len(&self) -> usize { 0 } }",
    ];
    for (implementation, edits) in traits.into_iter().zip([1, 0, 0, 1]) {
        let folder = Folder::new();
        folder.write("ext.rs", &format!("pub trait Used {{ fn len(&self) -> usize; }}\n{implementation}\n"));
        let text = "#![allow(unused)]\nmod ext;\nuse ext::*;\n#[inline(never)]\n\
            pub fn add(out: &mut [u32], a: &[u32; 64]) {\n    for i in 0..out.len() {\n        out[i] = a[i] ^ 1;\n    }\n}\n\
            fn main() {\n    let mut out = vec![0; std::env::args().count() + 4];\n    add(&mut out, &[6; 64]);\n    println!(\"{out:?}\");\n}\n";
        folder.write("f.rs", text);
        let before = folder.run("rustc -O f.rs && ./f");
        let found = findings(&folder, "f.rs");
        let (edited, chosen) = with_edits(text, &found);
        assert_eq!(chosen.len(), edits, "{implementation}");
        folder.write("f.rs", &edited);
        assert_eq!(folder.run("rustc -O f.rs && ./f"), before, "{edited}");
    }
}

#[test]
fn no_edit_changes_a_run_of_cpp() {
    let compiler = format!("{} -O2 -w -std=c++20 pitfalls.cpp -lstdc++", clang());
    let (edited, advised) = follow("pitfalls.cpp", "-std=c++20", &compiler);
    assert_eq!(edited, ["unaliased"]);
    assert!(advised >= 15, "{advised}");
}

#[test]
fn a_copy_is_described_with_each_store_that_it_rests_on() {
    let folder = Folder::new();
    let stores = ["v->data[i]", "*a", "*b", "*c", "*d"];
    folder.write(
        "f.c",
        "struct list { long length; char *data; };\nvoid f(struct list *v, long *a, long *b, char *c, char *d) {\n\
         for (long i = 0; i < v->length; i++) { v->data[i] = 'x'; *a -= 1; *b ^= i; *c += 1; *d *= 3; }\n}\n",
    );
    let found = findings(&folder, "f.c");
    assert_eq!((kinds(&found), found[0]["suggestion"].get("insert")), (vec!["reload"], None));
    let note = found[0]["note"].as_str().unwrap();
    assert!(stores.iter().all(|it| note.contains(&format!("the store to `{it}`"))), "{note}");
}

#[test]
fn text_that_is_compiled_with_two_types_gets_no_edit() {
    let folder = Folder::new();
    folder.write("body.h", "void copy(std::vector<char> &out, const Source &a, size_t n) {\n  for (size_t i = 0; i < n; i++) out[i] = a.at(i);\n}\n");
    let first = "#include <stddef.h>\n#include <vector>\nnamespace one {\nusing Source = std::vector<int>;\n#include \"body.h\"\n}\n";
    let second = "namespace two {\nstruct Source { int at(size_t) const; };\n#include \"body.h\"\n}\n";
    for (text, edits) in [(first.to_string(), 1), (format!("{first}{second}"), 0)] {
        folder.write("f.cpp", &text);
        let found = findings(&folder, "f.cpp");
        assert!(kinds(&found).contains(&"bounds-check"));
        assert_eq!(found.iter().filter(|it| it["suggestion"]["insert"].is_string()).count(), edits);
    }
}

#[test]
fn a_generic_function_gets_the_edits_that_suit_each_instantiation() {
    let folder = Folder::new();
    let text = "#[inline(never)]\nfn add<T>(d: &mut [u8], a: &[u8], _: T) {\n    for i in 0..d.len() {\n        d[i] ^= a[i];\n    }\n}\n\
        #[inline(never)]\nfn copy<T: Clone>(d: &mut [T], a: &[T]) {\n    for i in 0..d.len() {\n        d[i] = a[i].clone();\n    }\n}\n\
        pub fn both(d: &mut [u8], a: &[u8]) {\n    add(d, a, 1);\n    add(d, a, 'x');\n    copy(d, a);\n}\n";
    folder.write("f.rs", text);
    let found = findings(&folder, "f.rs");
    let starts: Vec<&str> = found
        .iter()
        .map(|it| it["suggestion"]["insert"].as_str().unwrap().lines().next().unwrap().trim())
        .collect();
    assert_eq!(starts, ["assert!(d.len() <= a.len());", "if d.len() <= a.len() {"]);
}

#[test]
fn a_fix_keeps_the_line_ends() {
    let cpp = "#include <vector>\nvoid f(std::vector<char> &v) {\n  for (std::size_t i = 0; i < v.size(); i++)\n    v[i]++; }";
    let rust =
        "pub fn f(d: &mut [u8], k: usize, n: usize) {\n    for i in k..n {\n        d[i] ^= 1;\n    } }";
    let files = [("f.cpp", cpp, "\n"), ("f.cpp", cpp, "\r\n"), ("f.cpp", cpp, "\r"), ("f.rs", rust, "\r\n")];
    for (name, text, end) in files {
        for last in ["", end] {
            let folder = Folder::new();
            folder.write(name, &(text.replace('\n', end) + last));
            let log = folder.run(&format!("scev advise --format sarif --clang {} {name}", clang()));
            let run = &serde_json::from_str::<Value>(&log).unwrap()["runs"][0];
            let fix = &run["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
            let inserted = fix["insertedContent"]["text"].as_str().unwrap();
            assert!(inserted.ends_with(&format!(" }}{last}")), "{inserted:?}");
            assert!(inserted.matches(end).count() >= 3 && !inserted.replace(end, "").contains(['\r', '\n']));
            let expected = if last.is_empty() { (4, text.lines().last().unwrap().len() + 1) } else { (5, 1) };
            let region = &fix["deletedRegion"];
            assert_eq!((&region["endLine"], &region["endColumn"]), (&expected.0.into(), &expected.1.into()));
            assert_eq!(run.get("newlineSequences").is_some(), end == "\r");
        }
    }
}

#[test]
fn a_loop_is_not_placed_in_a_function_that_was_inlined_into_it() {
    let start = "pub struct Quota(usize);\nimpl Quota {\n    fn spend(&mut self) {\n        if self.0 == 0 {\n            std::process::exit(0);\n        \
        }\n        self.0 -= 1;\n    }\n}\n#[no_mangle]\npub fn copy(out: &mut [u8], text: &[u8], n: usize, mut quota: Quota) {\n";
    let loops = [
        "for i in 0..n {\nquota.spend();\nout[i] = text[i] ^ 32;\n}",
        "for i in 0..n {\nout[i] = text[i] ^ 32;\nquota.spend();\n}",
        "let mut i = 0; while i < n {\nquota.spend();\nout[i] = text[i] ^ 32;\nquota.spend();\ni += 1;\n}",
    ];
    for code in loops {
        let folder = Folder::new();
        folder.write("f.rs", &format!("{start}{code}\n}}\n"));
        let found = findings(&folder, "f.rs");
        assert_eq!((kinds(&found), &found[0]["function"]), (vec!["bounds-check"], &"copy".into()), "{code}");
        assert!(!found[0].to_string().contains("assert!"));
        folder.run("rustc -O -g --crate-type=lib -Clinker-plugin-lto -Ccodegen-units=1 --emit=llvm-ir f.rs");
        let remarks = folder.run("scev optimize --remarks f.ll -o out.ll 2>&1");
        assert!(remarks.contains("f.rs:12") && !remarks.contains("f.rs:4"), "{remarks}");
    }
}

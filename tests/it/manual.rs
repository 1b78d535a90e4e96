//! The README and the docs: each `console` block shows real output, each `rust` block runs, and each link leads somewhere.
//!
//! In a `console` block a command follows `$ `, and a line of `...` stands for any lines.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// A command that has one of these needs a particular LLVM, the corpus, or a build of its own.
const NOT_RUN: [&str; 6] = ["opt-", "clang", "CORPUS", "corpus", "cargo ", "make "];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each page's path from the root, and its text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|entry| Path::new("docs").join(entry.unwrap().file_name()));
    let others =
        ["README.md", "ARCHITECTURE.md", "fuzz/README.md", "proofs/README.md", "rewrite-rules/README.md"]
            .map(PathBuf::from);
    let mut paths: Vec<_> =
        docs.filter(|path| path.extension() == Some("md".as_ref())).chain(others).collect();
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(root().join(path)).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

fn agrees(shown: &[&str], real: &[&str]) -> bool {
    match shown {
        [] => real.iter().all(|line| line.is_empty()),
        [first, rest @ ..] if first.trim() == "..." => {
            (0..=real.len()).any(|skip| agrees(rest, &real[skip..]))
        }
        [first, rest @ ..] => real.first() == Some(first) && agrees(rest, &real[1..]),
    }
}

/// What a shell shows for `command`, with this build's `scev` first on the path.
fn run(command: &str) -> String {
    let ours = Path::new(env!("CARGO_BIN_EXE_scev")).parent().unwrap().into();
    let path = env::join_paths([ours].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(root());
    String::from_utf8(shell.env("PATH", path.unwrap()).env_remove("CLICOLOR_FORCE").output().unwrap().stdout)
        .unwrap()
}

#[test]
fn commands_print_what_the_pages_show() {
    let (mut ran, mut stale) = (0, String::new());
    for (path, page) in pages() {
        for entry in blocks(&page, "console").flat_map(|block| block.split("\n$ ").skip(1)) {
            let entry = entry.replace("\\\n", "");
            let lines: Vec<&str> = entry.trim_end().lines().collect();
            if NOT_RUN.iter().any(|word| lines[0].contains(word)) {
                continue;
            }
            let real = run(lines[0]);
            if !agrees(&lines[1..], &real.lines().collect::<Vec<_>>()) {
                stale += &format!("\n{} should show:\n$ {}\n{real}", path.display(), lines[0]);
            }
            ran += 1;
        }
    }
    assert!(stale.is_empty(), "{stale}");
    assert!(ran >= 10, "only {ran} commands were found");
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let library = fs::read_to_string(root().join("src/lib.rs")).unwrap();
    for (path, _) in pages().iter().filter(|(_, page)| blocks(page, "rust").next().is_some()) {
        let attribute = format!("#[doc = include_str!(\"../{}\")]", path.display());
        assert!(library.contains(&attribute), "`mod manual` in src/lib.rs lacks {attribute}");
    }
}

fn has_heading(page: &str, anchor: &str) -> bool {
    page.lines().filter(|line| line.starts_with('#')).any(|line| {
        let title = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "") == anchor
    })
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let (readme, mut broken) = (fs::read_to_string(root().join("README.md")).unwrap(), Vec::new());
    for (path, page) in pages() {
        let prose: String = page.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = root().join(if file.is_empty() { path.clone() } else { path.with_file_name(file) });
            if !file.exists()
                || !anchor.is_empty() && !has_heading(&fs::read_to_string(file).unwrap(), anchor)
            {
                broken.push(format!("{}: {target}", path.display()));
            }
        }
        if path != Path::new("README.md") && !readme.contains(&format!("]({})", path.display())) {
            broken.push(format!("README.md does not link {}", path.display()));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

//! Holds the source to the order of the two tables in ARCHITECTURE.md, which it reads.
//!
//! One module reaches another only by a path that starts with `crate` or `super`, so it is enough to read those.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

type Segments = Vec<String>;

/// The words and the punctuation of Rust code, without its comments and its closing module of tests.
fn tokens(code: &str) -> Vec<String> {
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut tokens = Vec::new();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let spaced: String = (line.chars())
            .flat_map(|c| if c.is_alphanumeric() || c == '_' { vec![c] } else { vec![' ', c, ' '] })
            .collect();
        tokens.extend(spaced.split_whitespace().map(String::from));
    }
    tokens
}

/// Reads a path or a tree of them, as in a `use`, and returns the tokens after it.
fn read_tree<'t>(mut rest: &'t [String], mut path: Segments, found: &mut Vec<Segments>) -> &'t [String] {
    while rest[0] != "{" {
        match rest[0].as_str() {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "self" => {}
            name => path.push(name.into()),
        }
        if !rest[1..].starts_with(&[":".into(), ":".into()]) {
            found.push(path);
            return &rest[if rest[1] == "as" { 3 } else { 1 }..];
        }
        rest = &rest[3..];
    }
    rest = &rest[1..];
    while rest[0] != "}" {
        rest = if rest[0] == "," { &rest[1..] } else { read_tree(rest, path.clone(), found) };
    }
    &rest[1..]
}

/// What the code of `module` names outside itself, from the crate's root.
fn paths(module: &[String], code: &str) -> Vec<Segments> {
    let tokens = tokens(&code.replace("pub(in crate::", "pub(in "));
    let mut rest = &tokens[..];
    let mut found = Vec::new();
    while let [first, second, ..] = rest {
        let is_path = (first == "crate" || first == "super") && second == ":";
        rest = if is_path { read_tree(rest, module.to_vec(), &mut found) } else { &rest[1..] };
    }
    found
}

/// Each module below this one that is not only for tests, with its code.
fn modules(folder: &Path, module: &[String], code: &str, found: &mut Vec<(Segments, String)>) {
    let lines: Vec<&str> = code.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let [.., "mod", name] = line.split(' ').collect::<Vec<_>>()[..] else { continue };
        let Some(name) = name.strip_suffix(';') else { continue };
        let attribute = lines[index.saturating_sub(1)];
        if attribute.starts_with("#[cfg(") && attribute.contains("test") {
            continue;
        }
        let file = match attribute.strip_prefix("#[path = \"") {
            Some(rest) => rest.trim_end_matches("\"]").into(),
            None if folder.join(name).join("mod.rs").exists() => format!("{name}/mod.rs"),
            None => format!("{name}.rs"),
        };
        let inner = [module, &[name.into()]].concat();
        let code = fs::read_to_string(folder.join(file)).unwrap();
        modules(&folder.join(name), &inner, &code, found);
        found.push((inner, code));
    }
}

/// The modules in the table under this heading, each with the number of its row.
fn rows(heading: &str) -> BTreeMap<String, usize> {
    let (_, rest) = include_str!("../../ARCHITECTURE.md").split_once(&format!("| In `{heading}` |")).unwrap();
    let mut rows = BTreeMap::new();
    for (row, line) in rest.lines().skip(2).take_while(|line| line.starts_with('|')).enumerate() {
        for name in line.split('|').nth(1).unwrap().split(',') {
            rows.insert(name.trim_matches([' ', '`', '/']).trim_end_matches(".rs").into(), row);
        }
    }
    rows
}

struct Order {
    layers: BTreeMap<String, usize>,
    parts: BTreeMap<String, usize>,
    /// Where each name that the root exports comes from.
    exports: BTreeMap<String, Segments>,
}

impl Order {
    fn new() -> Order {
        let mut exported = Vec::new();
        for statement in include_str!("../../src/lib.rs").split("\npub use ").skip(1) {
            read_tree(&tokens(statement), Vec::new(), &mut exported);
        }
        let exports = exported.into_iter().map(|path| (path.last().unwrap().clone(), path)).collect();
        Order { layers: rows("src/"), parts: rows("src/analysis/"), exports }
    }

    /// The row of a path's layer, and in the analysis that of its part.
    fn place(&self, path: &[String]) -> (usize, usize) {
        let path = self.exports.get(&path[0]).map_or(path, Vec::as_slice);
        let row = |rows: &BTreeMap<String, usize>, name: Option<&String>| {
            *name
                .and_then(|name| rows.get(name))
                .unwrap_or_else(|| panic!("ARCHITECTURE.md has no row for {path:?}"))
        };
        let part = if path[0] == "analysis" { row(&self.parts, path.get(1)) } else { 0 };
        (row(&self.layers, path.first()), part)
    }

    /// What a module uses from below itself.
    fn breaches(&self, module: &[String], code: &str) -> Vec<String> {
        let own = self.place(module);
        let is_constant = |path: &Segments| path.starts_with(&["limits".into(), "fixed".into()]);
        let below =
            paths(module, code).into_iter().filter(|path| !is_constant(path) && self.place(path) > own);
        below.map(|path| format!("{} uses {}", module.join("::"), path.join("::"))).collect()
    }
}

#[test]
fn each_module_uses_only_those_above_it() {
    let mut all = Vec::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    modules(&source, &[], include_str!("../../src/lib.rs"), &mut all);
    assert!(all.len() > 200);
    // That one only lists its parts.
    all.retain(|(module, _)| module != &["analysis"]);
    let order = Order::new();
    let breaches: Vec<String> = all.iter().flat_map(|(module, code)| order.breaches(module, code)).collect();
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}

#[test]
fn a_breach_is_seen_however_it_is_spelt() {
    let order = Order::new();
    let module = ["analysis", "facts", "merge"].map(String::from);
    for (code, breaches) in [
        ("use crate::optimize::Remark;", 1),
        ("use crate::{num::Int as Big, analysis::{count::{self, A}, values::B}, Analyzer};", 3),
        ("fn f() { super::super::report::g::<u8>(); }", 1),
        ("pub(crate) use super::bits::*;\n/// See [`crate::Analyzer`].\npub(super) fn f() {}", 0),
        ("fn f() {}\n#[cfg(test)]\nmod tests {\n    use crate::Analyzer;\n}", 0),
    ] {
        assert_eq!(order.breaches(&module, code).len(), breaches, "{code}");
    }
}

//! Files that are often given in place of textual IR, and what to do about each.

use super::text::LINE_ENDS;
use crate::Error;

/// What a text that does not begin like IR seems to be instead.
pub(super) fn recognise(text: &str) -> Option<Error> {
    let lines =
        || text.split(LINE_ENDS).take(4000).map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']));
    let begins = |any: &[&str]| lines().any(|line| any.iter().any(|start| line.starts_with(start)));
    // The magic numbers, as `decode` and as a lossy decoding give them.
    let has_magic = |any: &[&str]| any.iter().any(|magic| text.starts_with(magic));
    let (found, remedy) = if has_magic(&[
        "BC\\C0",
        "\\DE\\C0\x17\x0b",
        "BC\u{fffd}",
        "\u{fffd}\u{fffd}\x17\x0b",
    ]) {
        ("LLVM bitcode", "turn it into text with `llvm-dis FILE.bc`")
    } else if has_magic(&["\\FF\\FE", "\\FE\\FF", "\u{fffd}\u{fffd}"]) && text.contains('\0') {
        ("UTF-16 text", "save it as UTF-8")
    } else if text.contains('\0') {
        ("a binary file", "compile its source with `clang -O1 -S -emit-llvm` or `rustc -O --emit=llvm-ir`")
    } else if begins(&["define ", "declare "]) {
        return None;
    } else if begins(&["fn ", "pub ", "use ", "impl ", "mod ", "#[", "#!["]) {
        (
            "Rust source",
            "make IR with `rustc -O -g -C link-dead-code -C linker-plugin-lto --crate-type=lib --emit=llvm-ir FILE.rs`",
        )
    } else if begins(&["#include", "#define", "#if", "#pragma"])
        || (text.contains('(') && lines().any(|line| line.trim_end().ends_with([';', '}'])))
    {
        ("C or C++ source", "make IR with `clang -O1 -g -S -emit-llvm FILE`")
    } else {
        return None;
    };
    Some(Error::NotIr { found, remedy })
}

//! The data layout of a module that states only a target triple.
//!
//! LLVM derives it from every part of the triple, and for some targets from options too. So only triples whose every
//! word is listed here have a known layout. Each is what `opt` 22 infers, without the parts that the reader passes over.

/// Vendors, systems and environments that change no size or alignment on any architecture below, without versions.
const NEUTRAL: [&str; 12] =
    ["", "unknown", "pc", "none", "elf", "linux", "gnu", "musl", "android", "freebsd", "netbsd", "openbsd"];
/// Those that change none on x86-64 and AArch64.
const NEUTRAL_AT_64_BITS: [&str; 8] = ["apple", "darwin", "macos", "macosx", "ios", "w64", "windows", "msvc"];

/// The specification of the layout, if it is known exactly.
pub(super) fn implied_layout(triple: &str) -> Option<&'static str> {
    let mut words = triple.split('-');
    let (layout, also_neutral): (_, &[&str]) = match words.next()? {
        _ if triple.is_empty() => return Some(""),
        "x86_64" => ("p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128", &NEUTRAL_AT_64_BITS),
        "aarch64" | "arm64" => ("p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-Fn32", &NEUTRAL_AT_64_BITS),
        "i386" | "i486" | "i586" | "i686" => {
            ("p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32-f80:32", &[])
        }
        "riscv64" => ("i64:64-i128:128", &[]),
        "riscv32" => ("p:32:32-i64:64", &[]),
        "wasm32" => ("p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-ni:1:10:20", &["wasi"]),
        _ => return None,
    };
    let is_listed = |word: &str| NEUTRAL.contains(&word) || also_neutral.contains(&word);
    let is_neutral = |word: &str| {
        is_listed(word) || is_listed(word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
    };
    words.all(is_neutral).then_some(layout)
}

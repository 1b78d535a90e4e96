//! The words that the reader may pass over without a [caveat](crate::ir::Caveats). Any other word gets one.

/// Whether an attribute, or a word in the place of one, rules out no run that the audit replays.
#[rustfmt::skip]
pub(super) fn is_harmless_attribute(word: &str) -> bool {
    word.starts_with('"') || is_harmless_flag(word) || matches!(word,
        // Linkage and placement.
        "private" | "internal" | "external" | "available_externally" | "linkonce" | "linkonce_odr" | "weak"
        | "weak_odr" | "default" | "hidden" | "protected" | "dllimport" | "dllexport" | "dso_local"
        | "dso_preemptable" | "unnamed_addr" | "local_unnamed_addr" | "section" | "partition" | "comdat"
        | "personality" | "global" | "constant"
        // How values are passed.
        | "ccc" | "zeroext" | "signext" | "noext" | "inreg" | "immarg"
        // Advice to the compiler.
        | "alwaysinline" | "inlinehint" | "noinline" | "hot"
        | "builtin" | "nobuiltin" | "nomerge" | "nooutline" | "noprofile"
        | "skipprofile" | "nonlazybind" | "noredzone" | "noimplicitfloat" | "nocf_check" | "uwtable" | "alignstack"
        | "ssp" | "sspstrong" | "sspreq"
        // A replayed callee does nothing but give its result, and so keeps these.
        | "norecurse" | "nocallback" | "writable" | "dead_on_unwind" | "dead_on_return"
    )
}

/// The fast-math flags that make no poison.
pub(super) fn is_harmless_flag(word: &str) -> bool {
    matches!(word, "nsz" | "arcp" | "contract" | "afn" | "reassoc")
}

/// Attachments that promise nothing. The one promise of a loop's that stands alone, progress, is modelled.
#[rustfmt::skip]
pub(super) fn is_harmless_attachment(name: &str) -> bool {
    matches!(name,
        "!dbg" | "!DIAssignID" | "!srcloc" | "!annotation" | "!heapallocsite" | "!llvm.loop" | "!prof" | "!irr_loop"
        | "!unpredictable" | "!nontemporal" | "!nosanitize" | "!fpmath"
    )
}

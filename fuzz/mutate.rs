//! A mutation that tends to leave IR valid, so that the analyses see it. Nearly any change of bytes ends in the reader.

use fastrand::Rng;

/// Words that can stand in each other's place.
const KINDS: [&[&str]; 8] = [
    &["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"],
    &["add", "add nuw", "add nsw", "mul nsw", "shl nuw", "udiv exact", "ashr exact", "or disjoint"],
    &["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge", "samesign ult"],
    &["zext", "sext", "zext nneg"],
    &["0", "1", "-1", "2", "3", "7", "63", "127", "-128", "2147483647", "-2147483648", "undef", "poison"],
    &["true", "false", "poison"],
    &["inbounds", "nuw", "nusw", ""],
    TYPES,
];
const TYPES: &[&str] = &["i1", "i2", "i8", "i16", "i32", "i33", "i64", "i128", "i129", "i1024"];

/// `text` with one word, or every use of one type, replaced by another of its kind.
fn word(text: &str, rng: &mut Rng) -> Option<String> {
    let words: Vec<&str> = text.split_inclusive([' ', ',', '\n', '(', ')']).collect();
    let bare = |word| str::trim_end_matches(word, [' ', ',', '\n', '(', ')']);
    let (at, old, new) = (0..64).find_map(|_| {
        let at = rng.choice(0..words.len())?;
        let old = bare(words[at]);
        let like = if old.parse::<i128>().is_ok() { "0" } else { old };
        let new = match old.starts_with('%') {
            true => Some(bare(*rng.choice(&words)?)).filter(|new| new.starts_with('%'))?,
            false => {
                rng.choice(KINDS).filter(|kind| kind.contains(&like)).and_then(|kind| rng.choice(kind))?
            }
        };
        Some((at, old, new))
    })?;
    let changes = |index, word| index == at || TYPES.contains(&old) && bare(word) == old;
    let changed = |(index, &word): (usize, _)| match changes(index, word) {
        true => str::replacen(word, old, new, 1),
        false => String::from(word),
    };
    Some(words.iter().enumerate().map(changed).collect())
}

/// Mostly swaps a word, and else leaves it to libFuzzer. The result is the new size.
pub fn text(bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let rng = &mut fastrand::Rng::with_seed(seed.into());
    let text = str::from_utf8(&bytes[..size]).ok().filter(|_| rng.u8(..8) > 0);
    match text.and_then(|text| word(text, rng)).filter(|new| new.len() <= most) {
        Some(new) => {
            bytes[..new.len()].copy_from_slice(new.as_bytes());
            new.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
}

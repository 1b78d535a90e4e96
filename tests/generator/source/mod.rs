//! Seeded random loops as source text, in C, C++ and Rust.
//!
//! A seed gives a [`tree::Kernel`], which `c.rs` or `rust.rs` prints. The text builds on a prelude in
//! `tests/cases/native/sources/`, whose driver makes the inputs.
//!
//! A kernel is defined for some inputs only. In the reference build the prelude checks each access, type and
//! signed operation that the language does not, and the driver drops an input that fails there or does not end.
//! So no run that is compared has undefined behaviour.
//!
//! A new kind of loop is a `Theme` in `kernels.rs`, or one more arm of its `statement` or of `data.rs`. A new kind
//! of data or of buffer goes into `trial.c`.

mod c;
mod data;
mod indices;
mod kernels;
mod rust;
mod tree;

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    /// Built with `-fsanitize=bounds,shift`, which then checks arrays and shifts.
    SanitizedC,
    Cpp,
    Rust,
}

impl Language {
    /// A file with the function `k<seed>` for each seed.
    pub fn file(self, seeds: Range<u64>) -> String {
        let mut text = String::from(match self {
            Language::Rust => "include!(\"prelude.rs\");\n",
            _ => "#include \"prelude.h\"\n",
        });
        text.extend(seeds.map(|seed| self.kernel(seed)));
        text
    }

    pub fn kernel(self, seed: u64) -> String {
        let kernel = kernels::kernel(self, seed);
        match self {
            Language::Rust => rust::kernel(&kernel),
            _ => c::kernel(&kernel, self),
        }
    }

    /// The bytes in an element of a kernel's views.
    pub fn element_size(self, seed: u64) -> u32 {
        kernels::kernel(self, seed).element.bits / 8
    }
}

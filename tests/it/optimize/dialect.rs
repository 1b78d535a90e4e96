//! The languages and flags that generated source is built with, and the commands for each step.

use crate::source::Language;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub name: &'static str,
    pub language: Language,
    pub flags: &'static str,
    /// Whether signed overflow is undefined, so that the reference must look for it.
    pub has_undefined_overflow: bool,
}

/// How far the front end takes the IR that `scev optimize` gets.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    /// ThinLTO's first step, as in `scev cc`.
    Prelink,
    /// Only SROA, and inlining for the libraries of C++ and Rust. InstCombine has not tidied its spellings.
    Sroa,
}

const RUSTC: &str = "rustc --edition=2021 --crate-type=lib --cap-lints=allow -Ccodegen-units=1";

/// From version 22, LLVM may take a sanitizer's trap before the stores of earlier iterations, which no C program could tell.
/// The driver can, and a rewrite changes where LLVM does it.
const TRAPS_IN_ORDER: &str = "-mllvm -indvars-predicate-loop-traps=false";

/// Version 22 or later, and no older than the LLVM of `rustc`.
pub fn clang() -> String {
    format!("{} {TRAPS_IN_ORDER}", std::env::var("CLANG").unwrap_or("clang-22".into()))
}

pub fn opt() -> String {
    format!("$({} -print-prog-name=opt)", clang())
}

impl Dialect {
    fn extension(self) -> &'static str {
        match self.language {
            Language::C | Language::SanitizedC => "c",
            Language::Cpp => "cpp",
            Language::Rust => "rs",
        }
    }

    pub fn file(self) -> String {
        format!("kernels.{}", self.extension())
    }

    /// Makes `driver`, whose symbols and libraries serve the kernels that it loads.
    pub fn driver(self) -> String {
        let link = format!("{} -O2 -rdynamic -o driver driver.c trial.c", clang());
        match self.language {
            Language::C | Language::SanitizedC => format!("{link} caller.c -ldl"),
            Language::Cpp => format!("{link} caller.cpp -lstdc++ -ldl"),
            Language::Rust => format!(
                "{RUSTC} -O --emit=obj caller.rs && std=$(rustc --print=target-libdir) && \
                 {link} caller.o \"$std\"/libstd-*.so -Wl,-rpath,\"$std\" -ldl"
            ),
        }
    }

    /// Makes `reference.so`, which is not optimised.
    pub fn reference(self) -> String {
        let (clang, flags, file) = (clang(), self.flags, self.file());
        if self.language == Language::Rust {
            return format!(
                "{RUSTC} {flags} -Cdebug-assertions=off --cfg reference --emit=obj {file} && \
                 {clang} -shared kernels.o -o reference.so"
            );
        }
        let checks = if self.has_undefined_overflow {
            "-fsanitize=signed-integer-overflow,shift -fsanitize-trap=all -ftrap-function=undefined"
        } else {
            ""
        };
        format!("{clang} -w -O0 {flags} {checks} -DREFERENCE -fPIC -shared {file} -o reference.so")
    }

    /// Makes `plain.ll`.
    pub fn front_end(self, route: Route, level: &str) -> String {
        let (flags, file) = (self.flags, self.file());
        let rustc = format!("{RUSTC} {flags} -Copt-level={level} --emit=llvm-ir {file}");
        let clang = format!("{} -w -O{level} {flags} -fPIC -S -emit-llvm {file}", clang());
        let sroa =
            format!("{} -S -passes='function(sroa),cgscc(inline,function(sroa))' raw.ll -o plain.ll", opt());
        match (self.language, route) {
            (Language::Rust, Route::Prelink) => format!("{rustc} -Clinker-plugin-lto -o plain.ll"),
            (Language::Rust, Route::Sroa) => format!("{rustc} -Cno-prepopulate-passes -o raw.ll && {sroa}"),
            (_, Route::Prelink) => format!("{clang} -flto=thin -o plain.ll"),
            (_, Route::Sroa) => format!("{clang} -Xclang -disable-llvm-passes -o raw.ll && {sroa}"),
        }
    }
}

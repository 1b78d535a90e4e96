//! Seeded random loops that use memory, as LLVM IR text that `opt` accepts. [`inputs`] has memories to run them in.
//!
//! A function works on three buffers. Each is a slice (a pointer and a length) or a header `{ data, length, position }`
//! of one byte a field. It also takes the integers `%n`, `%m` and `%start`. Its promises about aliasing are random, so
//! an input that overlaps may be undefined.
//!
//! ```ignore
//! let case = MemoryGenerator::new(8).case(seed);
//! let function = case.function();
//! for mut input in case.inputs().take(20) {
//!     let outcome = Interpreter::new(&function).run_in(&mut input.memory, input.arguments, 20_000, &mut host)?;
//! }
//! ```

mod buffers;
pub mod inputs;
mod loops;
mod statements;

use fastrand::Rng;
use scev::{ir::Function, llvm::Module};

/// What to generate. Start from [`MemoryGenerator::new`].
#[derive(Clone, Copy, Debug)]
pub struct MemoryGenerator {
    /// Of counters and pointers: 6 to 8 bits.
    pub width: u32,
    /// Also calls, ordered accesses, stack slots, and pointers that escape.
    pub unusual: bool,
    /// Also `noalias`, TBAA, alias scopes and `!invariant.load`.
    pub promises: bool,
}

impl MemoryGenerator {
    pub fn new(width: u32) -> MemoryGenerator {
        assert!((6..=8).contains(&width), "the width must be from 6 to 8");
        MemoryGenerator { width, unusual: true, promises: true }
    }

    pub fn case(&self, seed: u64) -> MemoryCase {
        let mut random = Rng::with_seed(seed);
        let mut buffer = |index| Buffer {
            has_header: random.bool(),
            element: if random.u8(..4) == 0 { 2 } else { 1 },
            is_written: index == 0 || random.u8(..3) == 0,
            has_stack_header: false,
            fields: [None, None],
        };
        let buffers = [0, 1, 2].map(&mut buffer);
        let mut writer = Writer {
            unusual: self.unusual && random.bool(),
            has_types: self.promises && random.u8(..4) == 0,
            has_scopes: self.promises && random.u8(..6) == 0,
            random,
            options: *self,
            int: format!("i{}", self.width),
            text: String::new(),
            block: "entry".into(),
            names: 0,
            loops: 0,
            checks: 0,
            buffers,
            counters: Vec::new(),
            data: Vec::new(),
        };
        let text = self.prelude() + &writer.function(seed);
        let Writer { loops, checks, buffers, .. } = writer;
        MemoryCase { seed, text, loops, checks, width: self.width, buffers }
    }

    fn prelude(&self) -> String {
        let int = format!("i{}", self.width);
        format!(
            r#"target datalayout = "p:{}:8-i16:8"
@limit = global {int} 0
@kept = global ptr null
declare void @fail() noreturn
declare void @effect()
declare void @touch(ptr) nounwind
declare void @update(ptr captures(none)) nounwind willreturn nosync nofree memory(argmem: readwrite)
declare void @inspect(ptr readonly captures(none)) nounwind
declare i8 @peek(ptr) nounwind willreturn memory(read)
declare void @log() nounwind willreturn nosync memory(inaccessiblemem: readwrite)
declare ptr @find(ptr) nounwind willreturn memory(read)
declare void @llvm.trap()
declare void @llvm.memset.p0.{int}(ptr, i8, {int}, i1)
declare void @llvm.memcpy.p0.p0.{int}(ptr, ptr, {int}, i1)
declare void @llvm.memmove.p0.p0.{int}(ptr, ptr, {int}, i1)
declare {int} @llvm.umin.{int}({int}, {int})
declare {int} @llvm.usub.sat.{int}({int}, {int})
declare {{{int}, i1}} @llvm.usub.with.overflow.{int}({int}, {int})
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = !{{}}
!1 = !{{!"types"}}
!2 = !{{!"char", !1, i64 0}}
!3 = !{{!"short", !2, i64 0}}
!4 = !{{!"pointer", !2, i64 0}}
!5 = !{{!"size", !2, i64 0}}
!6 = !{{!"header", !4, i64 0, !5, i64 1, !5, i64 2}}
!10 = !{{!6, !4, i64 0}}
!11 = !{{!6, !5, i64 1}}
!12 = !{{!6, !5, i64 2}}
!21 = !{{!2, !2, i64 0}}
!22 = !{{!3, !3, i64 0}}
!30 = distinct !{{!30}}
!31 = distinct !{{!31, !30}}
!32 = !{{!31}}
!40 = distinct !{{!40, !41}}
!41 = !{{!"llvm.loop.mustprogress"}}
"#,
            self.width
        )
    }
}

/// A module with one function, which has at least one loop.
#[derive(Clone, Debug)]
pub struct MemoryCase {
    pub seed: u64,
    pub text: String,
    pub loops: usize,
    pub checks: usize,
    width: u32,
    buffers: [Buffer; 3],
}

impl MemoryCase {
    pub fn function(&self) -> Function {
        let read = Module::parse(&self.text).and_then(|module| module.functions().next().unwrap().read());
        read.unwrap_or_else(|error| panic!("{error}\n{}", self.text))
    }
}

const DATA: usize = 0;
const LENGTH: usize = 1;
const POSITION: usize = 2;

#[derive(Clone, Debug)]
struct Buffer {
    has_header: bool,
    /// The function copies the header to a stack slot.
    has_stack_header: bool,
    /// The size of an element.
    element: u8,
    is_written: bool,
    /// The values that hold its data and its length. Without one, each use loads it.
    fields: [Option<String>; 2],
}

/// A loop that is being written.
struct Counter {
    name: String,
    /// It runs up to a length, so a greater index would fail on ordinary inputs.
    spans_buffer: bool,
    bound: String,
    /// The label that leaves it.
    exit: String,
    /// A buffer, and a pointer that walks through it.
    walker: Option<(usize, String)>,
}

struct Writer {
    random: Rng,
    options: MemoryGenerator,
    unusual: bool,
    has_types: bool,
    /// The elements of buffer 0 are in a scope that all other accesses exclude.
    has_scopes: bool,
    int: String,
    text: String,
    block: String,
    names: usize,
    loops: usize,
    checks: usize,
    buffers: [Buffer; 3],
    counters: Vec<Counter>,
    /// The bytes that have been loaded on every path to here.
    data: Vec<String>,
}

impl Writer {
    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}.{}", self.names)
    }

    /// `INT` stands for the type of counters.
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("  {}\n", line.as_ref().replace("INT", &self.int));
    }

    fn value(&mut self, definition: impl AsRef<str>) -> String {
        let name = self.fresh("%t");
        self.line(format!("{name} = {}", definition.as_ref()));
        name
    }

    fn label(&mut self, label: &str) {
        self.text += &format!("{label}:\n");
        self.block = label.into();
    }
}

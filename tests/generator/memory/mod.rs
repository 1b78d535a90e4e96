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

pub mod inputs;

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

const DECLARATION: &str = "call void @llvm.experimental.noalias.scope.decl(metadata !32)";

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

    fn function(&mut self, seed: u64) -> String {
        let arguments: Vec<String> = (0..3).map(|index| self.argument(index)).collect();
        let arguments = arguments.join(", ").replace("INT", &self.int);
        let int = &self.int;
        self.text = format!(
            "define void @f{seed}({arguments}, {int} noundef %n, {int} noundef %m, {int} noundef %start) {{\nentry:\n"
        );
        if self.unusual
            && self.one_in(3)
            && let Some(index) = self.some_header()
        {
            self.line("%slot = alloca [3 x i8]");
            self.line(format!("call void @llvm.memcpy.p0.p0.INT(ptr %slot, ptr %v{index}, INT 3, i1 false)"));
            self.buffers[index].has_stack_header = true;
        }
        for (index, field) in (0..3).flat_map(|index| [(index, DATA), (index, LENGTH)]) {
            if self.one_in(4) {
                self.buffers[index].fields[field] = Some(self.field(index, field));
            }
        }
        if self.unusual && self.one_in(4) {
            self.leak();
        }
        let is_nest = self.one_in(3);
        // The scope is declared on entry, in one of the loops, or nowhere.
        let declared_at = if self.has_scopes { self.random.usize(..4) } else { usize::MAX };
        if declared_at == 0 {
            self.line(DECLARATION);
        }
        self.write_loop(is_nest, declared_at);
        if self.unusual && self.one_in(4) {
            self.leak();
        }
        self.line("br label %done");
        self.label("done");
        self.line("ret void");
        self.text += "panic:\n  call void @fail()\n  unreachable\n";
        self.text += "trap:\n  call void @llvm.trap()\n  unreachable\n";
        self.text += "report:\n  call void @log()\n  br label %panic\n}\n";
        std::mem::take(&mut self.text)
    }

    fn argument(&mut self, index: usize) -> String {
        let Buffer { has_header, is_written, .. } = self.buffers[index];
        let mut attributes = String::from("noundef");
        if self.options.promises && self.one_in(4) {
            attributes += if !is_written && self.one_in(2) { " noalias readonly" } else { " noalias" };
        }
        if has_header {
            let size = self.pick(&["", " dereferenceable(3)"]);
            return format!("ptr {attributes}{size} %v{index}");
        }
        self.buffers[index].fields = [Some(format!("%a{index}")), Some(format!("%length{index}"))];
        format!("ptr {attributes} %a{index}, INT noundef %length{index}")
    }

    fn some_header(&mut self) -> Option<usize> {
        let found: Vec<usize> = (0..3).filter(|&index| self.buffers[index].has_header).collect();
        self.random.choice(found)
    }

    fn some_target(&mut self) -> usize {
        let found: Vec<usize> = (0..3).filter(|&index| self.buffers[index].is_written).collect();
        self.random.choice(found).unwrap()
    }

    fn header(&self, index: usize) -> String {
        if self.buffers[index].has_stack_header { "%slot".into() } else { format!("%v{index}") }
    }

    /// The header of a buffer, or its data.
    fn some_pointer(&mut self) -> String {
        let index = self.random.usize(..3);
        if self.buffers[index].has_header && !self.one_in(3) {
            self.header(index)
        } else {
            self.field(index, DATA)
        }
    }

    fn annotations(&mut self, tag: usize, is_in_scope: bool) -> String {
        let mut text = if self.has_types { format!(", !tbaa !{tag}") } else { String::new() };
        if self.has_scopes {
            text += if is_in_scope { ", !alias.scope !32" } else { ", !noalias !32" };
        }
        text
    }

    fn field_address(&mut self, index: usize, field: usize) -> String {
        let header = self.header(index);
        match field {
            DATA => header,
            _ if self.one_in(2) => {
                self.value(format!("getelementptr inbounds i8, ptr {header}, INT {field}"))
            }
            _ => self.value(format!("getelementptr {{ptr, INT, INT}}, ptr {header}, INT 0, i32 {field}")),
        }
    }

    fn load_field(&mut self, index: usize, field: usize) -> String {
        let (address, mut notes) = (self.field_address(index, field), self.annotations(10 + field, false));
        if self.options.promises && field == DATA && !self.buffers[index].has_stack_header && self.one_in(16)
        {
            notes += ", !invariant.load !0";
        }
        notes += self.pick(&["", ", !noundef !0"]);
        self.value(format!("load {}, ptr {address}{notes}", if field == DATA { "ptr" } else { "INT" }))
    }

    fn store_field(&mut self, index: usize, field: usize, value: &str) {
        let (address, notes) = (self.field_address(index, field), self.annotations(10 + field, false));
        self.line(format!("store INT {value}, ptr {address}{notes}"));
    }

    fn field(&mut self, index: usize, field: usize) -> String {
        self.buffers[index].fields[field].clone().unwrap_or_else(|| self.load_field(index, field))
    }

    fn write_loop(&mut self, has_inner: bool, declared_at: usize) {
        self.loops += 1;
        let [head, body, latch, exit] = ["loop", "body", "latch", "exit"].map(|stem| self.fresh(stem));
        let (counter, depth) = (self.fresh("%i"), self.counters.len());
        let spanned = (depth == 0 && !has_inner && self.one_in(2)).then(|| self.random.usize(..3));
        let is_global = self.one_in(12);
        let bound = |writer: &mut Writer| match spanned {
            Some(index) => writer.field(index, LENGTH),
            None if is_global => writer.value("load INT, ptr @limit"),
            None => ["%n", "%m"][depth].to_owned(),
        };
        let (start, step) =
            (self.pick(&["0", "0", "0", "1", "%start"]), self.pick(&["1", "1", "1", "1", "2"]));
        let test = self.pick(&["ult", "ult", "ult", "ne", "slt", "ule"]);
        let test = if test == "ule" && spanned.is_some() { "ult" } else { test };
        let is_rotated = self.one_in(2);

        // As after GVN, a field is loaded before the loop, and again only after what may have changed it.
        let field = self.random.usize(..2);
        let carried =
            self.some_header().filter(|&it| self.buffers[it].fields[field].is_none() && self.one_in(2));
        let carried = carried.map(|index| (index, self.load_field(index, field), self.fresh("%field")));
        let walked = self.one_in(5).then(|| self.random.usize(..3));
        let walked = walked.map(|index| (index, self.field(index, DATA), self.fresh("%p")));
        let mut limit = "%n".to_owned();
        if is_rotated {
            limit = bound(self);
            let enters = self.value(format!("icmp {test} INT {start}, {limit}"));
            self.line(format!("br i1 {enters}, label %{head}, label %{exit}"));
        } else {
            self.line(format!("br label %{head}"));
        }
        let (before, loaded) = (self.block.clone(), self.data.len());
        self.label(&head);
        let mut phi = |ty: &str, name: &str, first: &str| {
            self.line(format!("{name} = phi {ty} [ {first}, %{before} ], [ {name}.next, %{latch} ]"));
        };
        let field_type = ["ptr", "INT"][field];
        phi("INT", &counter, start);
        carried.iter().for_each(|(_, first, name)| phi(field_type, name, first));
        walked.iter().for_each(|(_, first, name)| phi("ptr", name, first));
        if let Some((index, _, name)) = &carried {
            self.buffers[*index].fields[field] = Some(name.clone());
        }
        if !is_rotated {
            limit = bound(self);
            let more = self.value(format!("icmp {test} INT {counter}, {limit}"));
            self.line(format!("br i1 {more}, label %{body}, label %{exit}"));
            self.label(&body);
        }
        if declared_at == depth + 1 {
            self.line(DECLARATION);
        }
        let walker = walked.as_ref().map(|(index, _, name)| (*index, name.clone()));
        let spans_buffer = spanned.is_some() || is_global;
        self.counters.push(Counter {
            name: counter.clone(),
            spans_buffer,
            bound: limit,
            exit: exit.clone(),
            walker,
        });
        (0..self.random.usize(usize::from(!has_inner)..3)).for_each(|_| self.statement(true));
        if has_inner {
            self.write_loop(false, declared_at);
        } else if !self.one_in(4) {
            self.write_element();
        }

        if let Some((index, _, name)) = &carried {
            let (skips, from, write) =
                (self.one_in(2).then(|| self.condition()), self.block.clone(), self.fresh("write"));
            let mut incoming = String::new();
            if let Some(skips) = skips {
                self.line(format!("br i1 {skips}, label %{latch}, label %{write}"));
                self.label(&write);
                self.write_element();
                incoming = format!(", [ {name}, %{from} ]");
            }
            let (again, from) = (self.load_field(*index, field), self.block.clone());
            self.line(format!("br label %{latch}"));
            self.label(&latch);
            self.line(format!("{name}.next = phi {field_type} [ {again}, %{from} ]{incoming}"));
            self.buffers[*index].fields[field] = Some(format!("{name}.next"));
        } else {
            self.line(format!("br label %{latch}"));
            self.label(&latch);
        }
        if let Some((index, _, name)) = &walked {
            let (flag, size) = (self.pick(&["", "inbounds "]), self.buffers[*index].element);
            self.line(format!("{name}.next = getelementptr {flag}i8, ptr {name}, INT {size}"));
        }
        let (flags, progress) = (self.pick(&["", "", "nuw ", "nsw "]), self.pick(&["", ", !llvm.loop !40"]));
        self.line(format!("{counter}.next = add {flags}INT {counter}, {step}"));
        if is_rotated {
            let limit = bound(self);
            let more = self.value(format!("icmp {test} INT {counter}.next, {limit}"));
            self.line(format!("br i1 {more}, label %{head}, label %{exit}{progress}"));
        } else {
            self.line(format!("br label %{head}{progress}"));
        }
        carried.iter().for_each(|(index, ..)| self.buffers[*index].fields[field] = None);
        self.data.truncate(loaded);
        self.counters.pop();
        self.label(&exit);
    }

    fn statement(&mut self, may_branch: bool) {
        match self.random.u8(..if self.unusual { 20 } else { 14 }) {
            5..=6 => self.write_element(),
            7..=8 => self.append(),
            9 => self.transfer(),
            10..=11 => {
                let (leaves, next) = (self.condition(), self.fresh("stay"));
                let exit =
                    if self.one_in(3) { "done".into() } else { self.counters.last().unwrap().exit.clone() };
                self.line(format!("br i1 {leaves}, label %{exit}, label %{next}"));
                self.label(&next);
            }
            12..=13 if may_branch => {
                let (taken, arm, next) = (self.condition(), self.fresh("arm"), self.fresh("join"));
                let loaded = self.data.len();
                self.line(format!("br i1 {taken}, label %{next}, label %{arm}"));
                self.label(&arm);
                self.statement(false);
                self.line(format!("br label %{next}"));
                self.label(&next);
                self.data.truncate(loaded);
            }
            14..=17 => self.call(),
            18..=19 => self.oddity(),
            _ => self.read_element(),
        }
    }

    /// One that is mostly false.
    fn condition(&mut self) -> String {
        match self.random.choice(self.data.clone()) {
            Some(byte) if !self.one_in(4) => {
                let test = self.pick(&["eq i8 0", "eq i8 3", "ugt i8 2"]);
                self.value(format!("icmp {test}, {byte}"))
            }
            _ => self.value(format!("icmp eq INT {}, %m", self.counters.last().unwrap().name)),
        }
    }

    fn index(&mut self) -> String {
        let Counter { name, spans_buffer, bound, .. } = self.counters.last().unwrap();
        let (i, bound, is_tight) = (name.clone(), bound.clone(), *spans_buffer);
        let flags = self.pick(&["", "", "nuw ", "nsw "]);
        if self.counters.len() > 1 && !self.one_in(3) {
            let row = self.value(format!("mul {flags}INT {}, %m", self.counters[0].name));
            return self.value(format!("add {flags}INT {row}, {i}"));
        }
        let kinds = if is_tight && !self.one_in(8) { 11 } else { 15 };
        match self.random.u8(..kinds) {
            6 => self.value(format!("lshr INT {i}, 1")),
            7 => self.value(format!("and INT {i}, 3")),
            8 => self.value(format!("call INT @llvm.umin.INT(INT {i}, INT %m)")),
            9 => {
                let last = self.value(format!("add INT {bound}, -1"));
                self.value(format!("sub INT {last}, {i}"))
            }
            10 if !self.data.is_empty() => {
                let bits = self.value(format!("trunc i8 {} to i2", self.data[0]));
                self.value(format!("zext i2 {bits} to INT"))
            }
            11 => self.value(format!("add {flags}INT {i}, 1")),
            12 => self.value(format!("add {flags}INT {i}, %start")),
            13 => self.value(format!("shl {flags}INT {i}, 1")),
            // It wraps, so its two ends do not bound it.
            14 => {
                let product = self.value(format!("mul INT {i}, 3"));
                let bits = self.value(format!("trunc INT {product} to i3"));
                self.value(format!("zext i3 {bits} to INT"))
            }
            _ => i,
        }
    }

    /// Fails unless `index` is below the buffer's length.
    fn check(&mut self, buffer: usize, index: &str) {
        self.checks += 1;
        let length = self.field(buffer, LENGTH);
        let (test, passes) = match self.random.u8(..12) {
            0 => (format!("icmp uge INT {index}, {length}"), false),
            1 => (format!("icmp ugt INT {length}, {index}"), true),
            2 => {
                let end = self.value(format!("add INT {index}, 1"));
                (format!("icmp ugt INT {end}, {length}"), false)
            }
            3 => {
                let fits = self.value(format!("icmp ult INT {index}, {length}"));
                let byte = self.value(format!("zext i1 {fits} to i8"));
                (format!("icmp eq i8 {byte}, 0"), false)
            }
            4 => {
                let pair = self.value(format!(
                    "call {{INT, i1}} @llvm.usub.with.overflow.INT(INT {index}, INT {length})"
                ));
                (format!("extractvalue {{INT, i1}} {pair}, 1"), true)
            }
            5 => {
                let left = self.value(format!("call INT @llvm.usub.sat.INT(INT {length}, INT {index})"));
                (format!("icmp eq INT {left}, 0"), false)
            }
            6 => {
                let data = self.field(buffer, DATA);
                let [at, end] =
                    [index, &length].map(|it| self.value(format!("getelementptr i8, ptr {data}, INT {it}")));
                (format!("icmp ult ptr {at}, {end}"), true)
            }
            7 => {
                let low = self.value(format!("icmp slt INT {index}, 0"));
                let high = self.value(format!("icmp sge INT {index}, {length}"));
                (format!("or i1 {low}, {high}"), false)
            }
            _ => (format!("icmp ult INT {index}, {length}"), true),
        };
        let (test, next, failure) =
            (self.value(test), self.fresh("ok"), self.pick(&["panic", "trap", "report"]));
        let (yes, no) = if passes { (&*next, failure) } else { (failure, &*next) };
        self.line(format!("br i1 {test}, label %{yes}, label %{no}"));
        self.label(&next);
    }

    fn address(&mut self, buffer: usize, index: &str) -> String {
        if !self.one_in(3) {
            self.check(buffer, index);
        }
        let (data, flag) = (self.field(buffer, DATA), self.pick(&["", "inbounds "]));
        self.value(format!(
            "getelementptr {flag}i{}, ptr {data}, INT {index}",
            8 * self.buffers[buffer].element
        ))
    }

    fn some_address(&mut self, buffer: usize) -> String {
        match self
            .counters
            .iter()
            .filter_map(|counter| counter.walker.clone())
            .find(|walker| walker.0 == buffer)
        {
            // The element that the next iteration comes to.
            Some((_, pointer)) if self.one_in(3) => {
                self.value(format!("getelementptr i8, ptr {pointer}, INT {}", self.buffers[buffer].element))
            }
            Some((_, pointer)) => pointer,
            None => {
                let index = self.index();
                self.address(buffer, &index)
            }
        }
    }

    fn read_element(&mut self) {
        let buffer = self.random.usize(..3);
        let (address, size) = (self.some_address(buffer), self.buffers[buffer].element);
        let notes = self.annotations(20 + usize::from(size), buffer == 0);
        let loaded = self.value(format!("load i{}, ptr {address}{notes}", 8 * size));
        let byte = if size == 1 { loaded } else { self.value(format!("trunc i16 {loaded} to i8")) };
        self.data.push(byte);
    }

    fn store_element(&mut self, buffer: usize, address: &str) {
        // Small numbers keep a length that they overwrite usable.
        let constant = self.random.u8(..8).to_string();
        let (byte, size) = (self.data.last().cloned().unwrap_or(constant), self.buffers[buffer].element);
        let stored = if size == 1 { byte } else { self.value(format!("zext i8 {byte} to i16")) };
        let notes = self.annotations(20 + usize::from(size), buffer == 0);
        self.line(format!("store i{} {stored}, ptr {address}{notes}", 8 * size));
    }

    fn write_element(&mut self) {
        let buffer = self.some_target();
        let address = self.some_address(buffer);
        self.store_element(buffer, &address);
    }

    /// `v->data[v->position++] = byte`, with the increment before or after the store.
    fn append(&mut self) {
        let Some(buffer) = self.some_header().filter(|&it| self.buffers[it].is_written) else {
            return self.read_element();
        };
        let mut position = self.load_field(buffer, POSITION);
        let (address, stores_first) = (self.address(buffer, &position), self.one_in(2));
        if stores_first {
            self.store_element(buffer, &address);
            if self.one_in(2) {
                position = self.load_field(buffer, POSITION);
            }
        }
        let next = self.value(format!("add INT {position}, 1"));
        self.store_field(buffer, POSITION, &next);
        if !stores_first {
            self.store_element(buffer, &address);
        }
    }

    fn transfer(&mut self) {
        let (target, source) = (self.some_target(), self.random.usize(..3));
        let (to, length) = (self.some_address(target), self.pick(&["1", "2", "%m", "%start"]));
        match self.pick(&["memset", "memcpy", "memmove"]) {
            "memset" => {
                self.line(format!("call void @llvm.memset.p0.INT(ptr {to}, i8 2, INT {length}, i1 false)"))
            }
            name => {
                let from = self.some_address(source);
                self.line(format!(
                    "call void @llvm.{name}.p0.p0.INT(ptr {to}, ptr {from}, INT {length}, i1 false)"
                ));
            }
        }
    }

    fn call(&mut self) {
        match self.pick(&["effect", "log", "touch", "update", "update", "inspect", "peek"]) {
            name @ ("effect" | "log") => self.line(format!("call void @{name}()")),
            name => {
                let pointer = self.some_pointer();
                match name {
                    "peek" => {
                        let byte = self.value(format!("call i8 @peek(ptr {pointer})"));
                        self.data.push(byte);
                    }
                    _ => self.line(format!("call void @{name}(ptr {pointer})")),
                }
            }
        }
    }

    /// Lets a pointer escape.
    fn leak(&mut self) {
        let pointer = self.some_pointer();
        match self.one_in(2) {
            true => self.line(format!("store ptr {pointer}, ptr @kept")),
            false => self.line(format!("call void @touch(ptr {pointer})")),
        }
    }

    fn oddity(&mut self) {
        let pointer = self.some_pointer();
        let returned = match self.random.u8(..7) {
            0 => return self.line("fence seq_cst"),
            1 => return self.leak(),
            2 => {
                let byte = self.value(format!("load volatile i8, ptr {pointer}"));
                return self.data.push(byte);
            }
            3 => self.value(format!("call ptr @find(ptr {pointer})")),
            4 => {
                self.line(format!("store ptr {pointer}, ptr @kept"));
                self.value("load ptr, ptr @kept")
            }
            5 => {
                let (other, condition) = (self.some_pointer(), self.condition());
                self.value(format!("select i1 {condition}, ptr {other}, ptr {pointer}"))
            }
            _ => pointer,
        };
        // In a header, this is the length.
        let second = self.value(format!("getelementptr i8, ptr {returned}, INT 1"));
        self.line(format!("store i8 3, ptr {second}"));
    }
}

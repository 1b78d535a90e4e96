//! Writing blocks and instructions, and drawing their operands and flags.
//!
//! Values are their text. All of `pool` have the case's width, and dominate the current block.

use super::control::Frame;
use super::{Form, Generator, Input};
use std::fmt::Write;

#[derive(Default)]
pub struct Block {
    pub name: String,
    pub phis: Vec<String>,
    pub lines: Vec<String>,
    pub terminator: String,
}

pub struct Writer {
    pub options: Generator,
    pub random: fastrand::Rng,
    /// The case's integer type.
    pub ty: String,
    pub blocks: Vec<Block>,
    pub layout: Vec<usize>,
    pub current: usize,
    pub pool: Vec<String>,
    /// The loops being written, outermost first.
    pub frames: Vec<Frame>,
    pub inputs: Vec<Input>,
    pub forms: Vec<Form>,
    pub loops: usize,
    /// It has a landing pad.
    pub unwinds: bool,
    parameters: Vec<String>,
    /// The arguments as integers of the case's width.
    arguments: Vec<String>,
    /// The chance of each flag, in percent.
    flag_chance: u32,
    names: usize,
}

impl Writer {
    pub fn new(options: Generator, seed: u64) -> Writer {
        let mut random =
            fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(options.width));
        Writer {
            options,
            flag_chance: [0, 10, 25, 50][random.usize(..4)],
            random,
            ty: format!("i{}", options.width),
            blocks: vec![Block { name: "entry".into(), ..Block::default() }],
            layout: vec![0],
            current: 0,
            pool: Vec::new(),
            frames: Vec::new(),
            inputs: Vec::new(),
            forms: Vec::new(),
            loops: 0,
            unwinds: false,
            parameters: Vec::new(),
            arguments: Vec::new(),
            names: 0,
        }
    }

    pub fn function(&mut self, name: &str) -> String {
        let mut result = self.whole_loop();
        if self.extra(12) {
            result = self.whole_loop();
        }
        self.terminate(format!("ret {} {result}", self.ty));
        let progress = if self.chance(20) { " mustprogress" } else { "" };
        let personality = if self.unwinds { " personality ptr @effect" } else { "" };
        let mut text = format!(
            "\ndefine {} @{name}({}){progress}{personality} {{\n",
            self.ty,
            self.parameters.join(", ")
        );
        for block in self.layout.iter().map(|&index| &self.blocks[index]) {
            _ = writeln!(text, "{}:", block.name);
            for line in block.phis.iter().chain(&block.lines).chain([&block.terminator]) {
                _ = writeln!(text, "  {line}");
            }
        }
        text + "}\n"
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    /// The chance of something that a plain case lacks.
    pub fn extra(&mut self, percent: u32) -> bool {
        !self.options.plain && self.chance(percent)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize].clone()
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("%{stem}{}", self.names)
    }

    /// A block that is not in the layout yet.
    pub fn block(&mut self, stem: &str) -> usize {
        let name = self.fresh(stem)[1..].to_owned();
        self.blocks.push(Block { name, ..Block::default() });
        self.blocks.len() - 1
    }

    pub fn label(&self, block: usize) -> String {
        format!("%{}", self.blocks[block].name)
    }

    pub fn enter(&mut self, block: usize) {
        self.layout.push(block);
        self.current = block;
    }

    /// Writes into another block for a while.
    pub fn within<T>(&mut self, block: usize, write: impl FnOnce(&mut Writer) -> T) -> T {
        let resume = std::mem::replace(&mut self.current, block);
        let result = write(self);
        self.current = resume;
        result
    }

    pub fn terminate(&mut self, terminator: String) {
        self.blocks[self.current].terminator = terminator;
    }

    pub fn statement(&mut self, line: String) {
        self.blocks[self.current].lines.push(line);
    }

    pub fn emit(&mut self, instruction: String) -> String {
        let name = self.fresh("v");
        self.statement(format!("{name} = {instruction}"));
        name
    }

    /// Some of the flags that an opcode may have, each after a space.
    pub fn flags(&mut self, opcode: &str) -> String {
        let allowed: &[&str] = match opcode {
            "add" | "sub" | "mul" | "shl" | "trunc" => &[" nuw", " nsw"],
            "udiv" | "sdiv" | "lshr" | "ashr" if self.chance(30) => &[" exact"],
            "or" => &[" disjoint"],
            "zext" => &[" nneg"],
            "icmp" if self.chance(20) => &[" samesign"],
            "getelementptr" => &[self.pick(&[" inbounds", " inbounds", " nusw"]), " nuw"],
            _ => &[],
        };
        allowed.iter().copied().filter(|_| self.chance(self.flag_chance)).collect()
    }

    /// An instruction or an intrinsic such as `umin`, on a type of its own.
    pub fn binary_at(&mut self, ty: &str, opcode: &str, a: &str, b: &str) -> String {
        if opcode.ends_with("min") || opcode.ends_with("max") || opcode.ends_with(".sat") {
            return self.emit(format!("call {ty} @llvm.{opcode}.{ty}({ty} {a}, {ty} {b})"));
        }
        let flags = self.flags(opcode);
        self.emit(format!("{opcode}{flags} {ty} {a}, {b}"))
    }

    pub fn binary(&mut self, opcode: &str, a: &str, b: &str) -> String {
        self.binary_at(&self.ty.clone(), opcode, a, b)
    }

    pub fn compare_at(&mut self, ty: &str, predicate: &str, a: &str, b: &str) -> String {
        let flags = self.flags("icmp");
        if self.chance(20) {
            let swapped = predicate.replace('l', "L").replace('g', "l").replace('L', "g");
            return self.emit(format!("icmp{flags} {swapped} {ty} {b}, {a}"));
        }
        self.emit(format!("icmp{flags} {predicate} {ty} {a}, {b}"))
    }

    pub fn compare(&mut self, predicate: &str, a: &str, b: &str) -> String {
        self.compare_at(&self.ty.clone(), predicate, a, b)
    }

    pub fn select(&mut self, condition: &str, yes: &str, no: &str) -> String {
        self.emit(format!("select i1 {condition}, {0} {yes}, {0} {no}", self.ty))
    }

    pub fn not(&mut self, condition: &str) -> String {
        self.emit(format!("xor i1 {condition}, true"))
    }

    /// Extends with the sign `s` or `u`, truncates, or does nothing.
    pub fn resize(&mut self, sign: &str, value: &str, from: u32, to: u32) -> String {
        let opcode = match sign {
            _ if from == to => return value.into(),
            _ if from > to => "trunc",
            "s" => "sext",
            _ => "zext",
        };
        let flags = self.flags(opcode);
        self.emit(format!("{opcode}{flags} i{from} {value} to i{to}"))
    }

    pub fn sign(&mut self) -> &'static str {
        self.pick(&["s", "u"])
    }

    pub fn predicate(&mut self) -> &'static str {
        self.pick(&["eq", "ne", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"])
    }

    /// Wrapped to the case's width, and written as signed.
    pub fn number(&self, value: i64) -> String {
        let spare = 64 - self.options.width;
        (value << spare >> spare).to_string()
    }

    pub fn number_among(&mut self, choices: &[i64]) -> String {
        let value = self.pick(choices);
        self.number(value)
    }

    pub fn constant(&mut self) -> String {
        let (near, least) = (self.random.i64(-3..=3), i64::MIN >> (64 - self.options.width));
        let (small, any) = (self.random.i64(0..=20), self.random.i64(..));
        self.number_among(&[0, 1, near, small, small, least.wrapping_add(near), any])
    }

    /// A new argument of at most `bits`, if any bits are left, with its width.
    fn parameter(&mut self, bits: u32, pointer: bool) -> Option<(String, u32)> {
        let left = self.options.input_bits - self.inputs.iter().map(|input| input.bits).sum::<u32>();
        if left == 0 || (pointer && left < bits) {
            return None;
        }
        let (bits, name, may_be_poison) =
            (bits.min(left), self.fresh("a"), self.chance(40) || self.poisonously(70));
        let mut parameter = if pointer { "ptr".into() } else { format!("i{bits}") };
        if !may_be_poison {
            parameter += " noundef";
        }
        if !pointer && bits == self.options.width && (self.chance(12) || self.poisonously(50)) {
            let (low, high) = self.range();
            if low != high {
                parameter += &format!(" range(i{bits} {low}, {high})");
            }
        } else if pointer && self.poisonously(50) {
            parameter += self.pick(&[" nonnull", " align 2"]);
        }
        self.parameters.push(format!("{parameter} {name}"));
        self.inputs.push(Input { bits, may_be_poison });
        Some((name, bits))
    }

    pub fn argument(&mut self) -> String {
        let width = self.options.width;
        if (self.arguments.is_empty() || self.chance(80))
            && let Some((name, bits)) = self.parameter(width, false)
        {
            let sign = self.sign();
            let wide = self.within(0, |w| w.resize(sign, &name, bits, width));
            self.arguments.push(wide.clone());
            return wide;
        }
        if self.arguments.is_empty() { self.constant() } else { self.pick(&self.arguments.clone()) }
    }

    /// Writes before the guards of the innermost loop.
    pub fn before_loop<T>(&mut self, write: impl FnOnce(&mut Writer) -> T) -> T {
        self.within(self.frames.last().unwrap().setup, write)
    }

    /// A value that is no constant if possible, and does not change in the innermost loop.
    pub fn symbol(&mut self) -> String {
        let outer = self.frames.last().unwrap().outer_values;
        let value = if outer > 0 && self.chance(50) {
            let known = self.pool[..outer].to_vec();
            self.pick(&known)
        } else {
            self.argument()
        };
        if self.poisonously(35) {
            return self.confined(&value);
        }
        if !self.chance(20) {
            return value;
        }
        let opcodes =
            ["add", "add", "sub", "and", "or", "mul", "shl", "lshr", "udiv", "urem", "umin", "smax"];
        let (opcode, constant) = (self.pick(&opcodes), self.number_among(&[1, 1, 2, 3, 4, 7, -1, -2, -4]));
        self.before_loop(|w| w.binary(opcode, &value, &constant))
    }

    /// A symbol, with this chance, or else a constant.
    pub fn invariant(&mut self, percent: u32) -> String {
        if self.chance(percent) { self.symbol() } else { self.constant() }
    }

    pub fn invariant_condition(&mut self) -> String {
        if let Some((name, _)) = self.parameter(1, false) {
            return name;
        }
        let (predicate, a, b) = (self.predicate(), self.symbol(), self.constant());
        self.before_loop(|w| w.compare(predicate, &a, &b))
    }

    pub fn invariant_pointer(&mut self) -> String {
        if let Some((name, _)) = self.parameter(self.options.width, true) {
            return name;
        }
        let address = self.invariant(70);
        self.before_loop(|w| w.emit(format!("inttoptr {} {address} to ptr", w.ty)))
    }

    /// Any value that is available here, most likely one that changes.
    pub fn variant(&mut self) -> String {
        if self.pool.is_empty() { self.symbol() } else { self.pick(&self.pool.clone()) }
    }
}

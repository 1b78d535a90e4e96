//! Seeded loops of checked arithmetic on an array, with inputs on which a check just passes or just fails.

use super::memory::inputs::{Layout, MemoryInput};
use fastrand::Rng;
use scev::ir::{Function, interpret::Memory};
use scev::llvm::Module;

pub struct SumCase {
    pub text: String,
    seed: u64,
    element_bits: u32,
    is_signed: bool,
}

struct Body {
    text: String,
    is_signed: bool,
    element: String,
}

impl Body {
    fn line(&mut self, line: &str) {
        self.text += &format!("  {line}\n");
    }

    fn checked(&mut self, name: &str, operator: &str, left: &str, right: &str) {
        let sign = if self.is_signed { 's' } else { 'u' };
        let callee = format!("@llvm.{sign}{operator}.with.overflow.i32");
        self.line(&format!("%{name}.pair = call {{i32, i1}} {callee}(i32 {left}, i32 {right})"));
        self.line(&format!("%{name} = extractvalue {{i32, i1}} %{name}.pair, 0"));
        self.line(&format!("%{name}.wraps = extractvalue {{i32, i1}} %{name}.pair, 1"));
        self.line(&format!("br i1 %{name}.wraps, label %trap, label %{name}.fits\n{name}.fits:"));
    }

    /// A checked counter at `%out`. Now and then it is stored only for odd data.
    fn count_in_memory(&mut self, random: &mut Rng) {
        self.line("%count = load i32, ptr %out, align 1");
        self.line(&format!("%counted = add i32 %count, {}", [1, 1, 3, -1][random.usize(..4)]));
        self.checked("spare", "add", "%counted", "%earlier");
        if random.u8(..4) == 0 {
            self.line("%counts = trunc i32 %x to i1");
            self.line("br i1 %counts, label %keep, label %latch\nkeep:");
        }
        self.line("store i32 %counted, ptr %out, align 1");
    }

    fn load(&mut self, name: &str, index: &str) {
        let element = self.element.clone();
        let cast = if self.is_signed { "sext" } else { "zext" };
        self.line(&format!("%{name}.at = getelementptr inbounds {element}, ptr %in, i64 {index}"));
        if element == "i32" {
            return self.line(&format!("%{name} = load i32, ptr %{name}.at, align 1"));
        }
        self.line(&format!("%{name}.raw = load {element}, ptr %{name}.at, align 1"));
        self.line(&format!("%{name} = {cast} {element} %{name}.raw to i32"));
    }
}

impl SumCase {
    pub fn new(seed: u64) -> SumCase {
        let mut random = Rng::with_seed(seed);
        let element_bits = [8, 16, 16, 32, 32][random.usize(..5)];
        let is_signed = random.bool();
        let element = format!("i{element_bits}");
        let mut body = Body { text: String::new(), is_signed, element: element.clone() };
        if random.bool() {
            body.line("%inside = icmp ult i64 %i, %length");
            body.line("br i1 %inside, label %read, label %trap\nread:");
        }
        let walk = ["add nuw nsw i64 %i, 0", "sub nsw i64 40, %i", "shl nuw nsw i64 %i, 1"]
            [random.usize(..5).saturating_sub(2)];
        body.line(&format!("%index = {walk}"));
        body.load("x", "%index");
        let is_in_pairs = walk.starts_with("shl");
        match if is_in_pairs { 1 } else { random.u8(..11) } {
            0 => body.checked("term", "mul", "%x", "%weight"),
            1 => {
                body.line(&format!("%ahead = add nsw i64 %index, {}", if is_in_pairs { 1 } else { 2 }));
                body.load("y", "%ahead");
                body.checked("term", "add", "%x", "%y");
            }
            2 => {
                body.line("%place = urem i64 %i, %length");
                body.load("term", "%place");
            }
            3 => {
                body.line("%is_odd = trunc i32 %x to i1");
                body.line("%term = select i1 %is_odd, i32 %x, i32 0");
            }
            4 => body.checked("term", "add", "%x", "%last"),
            5 => body.checked("term", "mul", "%last", "%older"),
            6 | 7 => {
                body.line("%in_ring = icmp ult i64 %head, %length");
                body.line("br i1 %in_ring, label %ring, label %trap\nring:");
                body.load("term", "%head");
            }
            _ => body.line("%term = add i32 %x, 0"),
        }
        body.line(&format!("%stepped = add i64 %head, {}", random.u8(..5).max(3) - 2));
        let tested = if random.bool() { "%stepped" } else { "%head" };
        match ["urem", "eq", "uge", "sgt", "ne", "ult", "sle"][random.usize(..7)] {
            "urem" => body.line("%head.next = urem i64 %stepped, %length"),
            relation => {
                // Now and then the arms are the wrong way round for a ring.
                let steps_if_true = matches!(relation, "ne" | "ult" | "sle") != (random.u8(..8) == 0);
                let arms = if steps_if_true { "i64 %stepped, i64 0" } else { "i64 0, i64 %stepped" };
                body.line(&format!("%turns = icmp {relation} i64 {tested}, %length"));
                body.line(&format!("%head.next = select i1 %turns, {arms}"));
            }
        }
        let carried = if random.u8(..4) == 0 { "%start" } else { "%sum" };
        body.checked("next", "add", carried, "%term");
        if random.u8(..4) == 0 {
            body.checked("more", "add", "%second", "%next");
        } else {
            body.line("%more = add i32 %second, 0");
        }
        if random.u8(..3) == 0 {
            body.line(&format!("%to = getelementptr inbounds {element}, ptr %out, i64 %index"));
            body.line(&format!("store {element} {}, ptr %to, align 1", u32::MAX >> (33 - element_bits)));
        } else if random.u8(..3) == 0 {
            body.count_in_memory(&mut random);
        }
        let text = format!(
            "declare void @llvm.trap()
declare {{i32, i1}} @llvm.sadd.with.overflow.i32(i32, i32)
declare {{i32, i1}} @llvm.uadd.with.overflow.i32(i32, i32)
declare {{i32, i1}} @llvm.smul.with.overflow.i32(i32, i32)
declare {{i32, i1}} @llvm.umul.with.overflow.i32(i32, i32)
define i32 @f{seed}(ptr %in, ptr %out, i64 %n, i64 %length, i32 %start, i32 %weight, i32 %earlier) {{
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i.next, %latch]
  %sum = phi i32 [%start, %entry], [%next, %latch]
  %second = phi i32 [0, %entry], [%more, %latch]
  %head = phi i64 [3, %entry], [%head.next, %latch]
  %last = phi i32 [%earlier, %entry], [%x, %latch]
  %older = phi i32 [%weight, %entry], [%last, %latch]
{}  br label %latch
latch:
  %i.next = add nuw nsw i64 %i, 1
  %stays = icmp ult i64 %i.next, %n
  br i1 %stays, label %loop, label %done
done:
  ret i32 %more
trap:
  call void @llvm.trap()
  unreachable
}}
",
            body.text
        );
        SumCase { text, seed, element_bits, is_signed }
    }

    pub fn function(&self) -> Function {
        let read = Module::parse(&self.text).and_then(|module| module.functions().next().unwrap().read());
        read.unwrap_or_else(|error| panic!("{error}\n{}", self.text))
    }

    /// Endless inputs.
    pub fn inputs(&self) -> impl Iterator<Item = MemoryInput> + '_ {
        let mut random = Rng::with_seed(!self.seed);
        std::iter::repeat_with(move || self.input(&mut random))
    }

    /// Mostly all elements are alike, and the sum ends within one of its type's end.
    fn input(&self, random: &mut Rng) -> MemoryInput {
        const ELEMENTS: i64 = 80;
        let size = i64::from(self.element_bits / 8);
        let most_bits = (self.element_bits - u32::from(self.is_signed)).min(24);
        let peak = (1i64 << if random.bool() { most_bits } else { random.u32(1..=most_bits) }) - 1;
        let (peak, end) = match (self.is_signed, random.bool()) {
            (true, true) => (!peak, i64::from(i32::MIN)),
            (true, false) => (peak, i64::from(i32::MAX)),
            (false, _) => (peak, i64::from(u32::MAX)),
        };
        let n = random.i64(15..36);
        let weight = random.i64(1..4);
        let steps = [n, n, n, 1, 2 * n, weight * n][random.usize(..6)];
        let start = if random.u8(..5) == 0 { 0 } else { end - steps * peak + random.i64(-1..=1) };
        let length = if random.bool() { ELEMENTS } else { n + random.i64(-2..=1) };
        let is_even = random.u8(..4) > 0;
        let mut bytes = Vec::new();
        for _ in 0..ELEMENTS {
            let element = if is_even { peak } else { peak >> random.u8(..8) };
            bytes.extend(&element.to_le_bytes()[..size as usize]);
        }
        // The data may cross into another page, and the stores may fall just behind it or ahead of it.
        let object = 0x10000 - if random.u8(..4) == 0 { size * random.i64(0..ELEMENTS) } else { 0 };
        let data = object + 2 * size;
        let (layout, out) = match random.bool() {
            true => (Layout::Ordinary, 0x20000),
            false => (Layout::Overlapping, data + size * random.i64(-2..4)),
        };
        let mut memory = Memory::new(0);
        memory.add_object(object as u64, &bytes).unwrap();
        memory.add_object(0x20000, &bytes).unwrap();
        let earlier = [0, peak, peak, peak + 1, -1, end][random.usize(..6)];
        let arguments = [data, out, n, length, start & 0xffff_ffff, weight, earlier & 0xffff_ffff];
        let arguments = arguments.map(|it| Some(it.into())).into();
        MemoryInput { layout, arguments, memory }
    }
}

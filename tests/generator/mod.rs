//! Seeded random loops, as LLVM IR text that `opt` accepts. Tests, benches and examples share it:
//! `#[path = "../generator/mod.rs"] mod generator;`.
//!
//! A case is a function of the seed and the [`Generator`] alone. Nothing is promised of its runs:
//! flags are random, so a run may have undefined behaviour, and a loop may never end.
//!
//! ```ignore
//! let case = Generator::new(4).case(seed);
//! let function = case.function();
//! let interpreter = Interpreter::new(&function);
//! for arguments in case.every_input() {
//!     let outcome = interpreter.run(arguments, 10_000, &mut |event: Event<'_>, state: &State<'_>| ..)?;
//! }
//! ```

// Each user takes a part of it.
#![allow(dead_code)]

mod control;
mod forms;
mod irregular;
pub mod memory;
mod poison;
mod rare;
pub mod sums;
mod writer;

pub use forms::Form;
use scev::{Int, ir::Function, llvm::Module};
use writer::Writer;

/// What to generate. Start from [`Generator::new`].
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    /// Of counters and pointers: 1 to 64 bits.
    pub width: u32,
    /// The most bits in all arguments together. An argument that does not fit is narrower than `width`.
    pub input_bits: u32,
    /// The form of every counter; by default each has its own.
    pub form: Option<Form>,
    /// One loop with one test, and nothing else in it.
    pub plain: bool,
    /// Also irreducible cycles, `invoke`, `undef`, stack slots, latches that step differently, and the like.
    pub unusual: bool,
    /// Many values that may be poison and are otherwise confined to a few, used where their poison does not spread.
    pub poisonous: bool,
}

impl Generator {
    /// Up to 8 bits, a case has few enough inputs to run them all.
    pub fn new(width: u32) -> Generator {
        assert!((1..=64).contains(&width), "the width must be from 1 to 64");
        let input_bits = if width <= 8 { (3 * width).min(10) } else { 3 * width };
        Generator { width, input_bits, form: None, plain: false, unusual: false, poisonous: false }
    }

    pub fn case(&self, seed: u64) -> Case {
        let mut writer = Writer::new(*self, seed);
        let (definition, inputs) = (writer.function(&format!("f{seed}")), writer.inputs);
        Case { seed, text: self.prelude() + &definition, inputs, forms: writer.forms, loops: writer.loops }
    }

    /// One module with the function `@f<seed>` of each case.
    pub fn module(&self, seeds: impl IntoIterator<Item = u64>) -> String {
        let prelude = self.prelude();
        seeds.into_iter().fold(prelude.clone(), |text, seed| text + &self.case(seed).text[prelude.len()..])
    }

    fn prelude(&self) -> String {
        format!(
            "target datalayout = \"p:{}:8\"\n\
             @table = constant [6 x i8] [i8 3, i8 1, i8 4, i8 -1, i8 0, i8 2]\n\
             declare void @effect()\n\
             declare i1 @more() nounwind willreturn\n\
             !0 = distinct !{{!0, !1}}\n\
             !1 = !{{!\"llvm.loop.mustprogress\"}}\n",
            self.width
        )
    }
}

/// One argument of a case.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub bits: u32,
    /// It lacks `noundef`.
    pub may_be_poison: bool,
}

/// A module with one function, which has at least one loop.
#[derive(Clone, Debug)]
pub struct Case {
    pub seed: u64,
    pub text: String,
    pub inputs: Vec<Input>,
    /// The form of each counter.
    pub forms: Vec<Form>,
    pub loops: usize,
}

/// Unsigned; `None` is poison.
pub type Arguments = Vec<Option<Int>>;

impl Case {
    pub fn function(&self) -> Function {
        let read = Module::parse(&self.text).and_then(|module| module.functions().next().unwrap().read());
        read.unwrap_or_else(|error| panic!("{error}\n{}", self.text))
    }

    /// Every list of arguments, with poison where it is allowed.
    pub fn every_input(&self) -> impl Iterator<Item = Arguments> + '_ {
        assert!(
            self.inputs.iter().map(|input| input.bits).sum::<u32>() <= 32,
            "too many inputs: sample them"
        );
        let choices = |input: &Input| (1u64 << input.bits) + u64::from(input.may_be_poison);
        (0..self.inputs.iter().map(choices).product()).map(move |mut rest: u64| {
            let digit = |input: &Input| {
                let value = rest % choices(input);
                rest /= choices(input);
                (value >> input.bits == 0).then(|| Int::from(value))
            };
            self.inputs.iter().map(digit).collect()
        })
    }

    /// Endless arguments, mostly near each other and near the ends of both ranges, so that wide loops end soon.
    pub fn sampled_inputs(&self) -> impl Iterator<Item = Arguments> + '_ {
        let mut random = fastrand::Rng::with_seed(!self.seed);
        std::iter::repeat_with(move || {
            let centre = |random: &mut fastrand::Rng| [0, 0, 1 << 63, random.u64(..)][random.usize(..4)];
            let shared = centre(&mut random);
            let sample = |input: &Input| {
                let centre = if random.bool() { shared } else { centre(&mut random) };
                let reach = if random.bool() { 3 } else { 70 };
                let value = (centre >> (64 - input.bits)).wrapping_add_signed(random.i64(-reach..=reach));
                let is_poison = input.may_be_poison && random.u8(..32) == 0;
                (!is_poison).then(|| Int::from(value & (u64::MAX >> (64 - input.bits))))
            };
            self.inputs.iter().map(sample).collect()
        })
    }
}

//! The arguments and memories that a generated function is run with.

use super::MemoryCase;
use fastrand::Rng;
use scev::Int;
use scev::ir::interpret::Memory;

/// How an input departs from the ordinary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// The buffers are disjoint and of one length, and the integers are small enough for most indices.
    Ordinary,
    /// One buffer starts where another ends.
    Adjacent,
    /// Two buffers are the same, or two headers.
    InPlace,
    Overlapping,
    /// A buffer covers a header.
    OverHeader,
    Short,
    /// A buffer is empty, and its pointer or its header is null.
    Missing,
    /// An integer has any value.
    Wild,
}

#[derive(Clone, Debug)]
pub struct MemoryInput {
    pub layout: Layout,
    pub arguments: Vec<Option<Int>>,
    pub memory: Memory,
}

impl MemoryCase {
    /// Endless inputs. Each buffer has an object, in which it lies right after its header.
    pub fn inputs(&self) -> impl Iterator<Item = MemoryInput> + '_ {
        let mut random = Rng::with_seed(!self.seed);
        std::iter::repeat_with(move || self.input(&mut random))
    }

    fn input(&self, random: &mut Rng) -> MemoryInput {
        use Layout::*;
        let unusual = [
            Adjacent,
            InPlace,
            Overlapping,
            Overlapping,
            OverHeader,
            OverHeader,
            Short,
            Short,
            Missing,
            Wild,
        ];
        let layout = if random.bool() { Ordinary } else { unusual[random.usize(..unusual.len())] };
        let (capacity, most): (u8, u8) = [(6, 2), (14, 3), (28, 5)][self.width as usize - 6];
        let size = 3 + 2 * capacity;
        let objects = [0, 1, 2].map(|index| 1 + index * size);
        let (mut headers, mut data) = (objects, objects.map(|start| start + 3));
        let mut lengths = [random.u8(most * most..capacity); 3];
        let mut integers = [random.u8(1..=most), random.u8(1..=most), random.u8(..2)];
        // Buffer 0 is the one that is always written.
        let (this, step) = (if random.bool() { 0 } else { random.usize(..3) }, random.usize(1..3));
        let other = (this + step) % 3;
        match layout {
            Ordinary => integers[random.usize(..2)] *= u8::from(random.u8(..8) > 0),
            Adjacent => {
                lengths = [random.u8(1..=capacity / 2); 3];
                data[this] = data[other] + lengths[other] * self.buffers[other].element;
            }
            InPlace if random.bool() => (headers[this], data[this]) = (headers[other], data[other]),
            InPlace => data[this] = data[other],
            Overlapping => data[this] = data[other] + random.u8(1..4),
            OverHeader => data[this] = objects[random.usize(..3)] + random.u8(..3),
            Short => lengths[this] = (integers[0] + random.u8(..3)).saturating_sub(random.u8(..4)),
            Missing => (headers[this], data[this], lengths[this]) = (headers[this] * random.u8(..2), 0, 0),
            Wild => integers[random.usize(..3)] = random.u8(..) >> (8 - self.width),
        }
        let (mut memory, mut arguments) = (Memory::new(random.u64(..)), Vec::new());
        for (index, buffer) in self.buffers.iter().enumerate() {
            let mut bytes = vec![data[index], lengths[index], random.u8(..2)];
            bytes.resize_with(size.into(), || if random.bool() { random.u8(..8) } else { random.u8(..) });
            memory.add_object(objects[index].into(), &bytes).unwrap();
            arguments.extend(if buffer.has_header {
                vec![headers[index]]
            } else {
                vec![data[index], lengths[index]]
            });
        }
        let arguments = arguments.into_iter().chain(integers).map(|bits| Some(bits.into())).collect();
        MemoryInput { layout, arguments, memory }
    }
}

//! Values whose range or definition holds only while they are not poison, and uses that their poison does not reach.

use super::writer::Writer;

impl Writer {
    /// The chance of something that only a poisonous case has.
    pub fn poisonously(&mut self, percent: u32) -> bool {
        self.options.poisonous && self.chance(percent)
    }

    /// The ends of a `range` attribute. A short one lets the most be proved.
    pub fn range(&mut self) -> (String, String) {
        if !self.poisonously(70) {
            return (self.constant(), self.constant());
        }
        let low = self.random.i64(0..=3);
        (self.number(low), self.number_among(&[low + 1, low + 1, low + 2, low + 3]))
    }

    /// An invariant that has no expression, but a range or a definition.
    pub fn confined(&mut self, value: &str) -> String {
        let (other, small, width) = (self.argument(), self.number_among(&[1, 1, 2, 3]), self.options.width);
        self.before_loop(|w| match w.random.u32(..6) {
            0 => w.binary("shl", &small, value),
            1 => w.binary("shl", &small, &w.number(width.into())),
            2 => {
                let low = w.binary("and", value, &small);
                let opcode = w.pick(&["or", "xor", "lshr"]);
                w.binary(opcode, &low, &other)
            }
            3 => {
                let high = w.binary("or", value, &small);
                w.binary("or", &high, &other)
            }
            kind => {
                let (predicate, bound) = (w.predicate(), w.constant());
                let condition = w.compare(predicate, &other, &bound);
                let arm = if kind == 4 { w.binary("umax", value, &small) } else { value.into() };
                w.select(&condition, &arm, &small)
            }
        })
    }

    /// A value in the loop that is an invariant, or moves by one, in some iterations only.
    pub fn sheltered(&mut self) {
        let (ty, symbol, start) = (self.ty.clone(), self.symbol(), self.number_among(&[0, 0, 1, 2, 3]));
        let later = match self.random.u32(..3) {
            0 => {
                let (moving, shift) = (self.variant(), self.number_among(&[0, 1, 2]));
                let sum = self.binary("add", &symbol, &moving);
                self.binary("lshr", &sum, &shift)
            }
            _ => symbol,
        };
        let value = match self.random.u32(..4) {
            0 => {
                let condition = self.any_condition();
                self.select(&condition, &later, &start)
            }
            1 => self.counter(&start, |w, sum| w.binary("add", sum, &later)),
            _ => {
                let lagging = self.phi(&ty, &start);
                self.carry(&lagging, &later);
                lagging
            }
        };
        self.pool.push(value);
    }
}

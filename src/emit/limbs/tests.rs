use super::*;
use fastrand::Rng;

/// Computes with numbers, and takes only what its machine has.
struct Calculator(Machine);

impl Target for Calculator {
    type Value = (Width, Int);

    fn constant(&mut self, width: Width, value: &Int) -> (Width, Int) {
        assert_eq!(width.wrap(value), *value);
        (width, value.clone())
    }

    fn has(&self, _: Op) -> bool {
        false
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[(Width, Int)]) -> (Width, Int) {
        assert!(from.max(to) <= self.0.word && op.check_widths(from, to).is_ok(), "{op:?} {from} {to}");
        assert!(operands.iter().all(|operand| operand.0 == from));
        if !self.0.has_odd_widths {
            assert!(
                from.is_native()
                    || from == Width::I1 && matches!(op, Op::And | Op::Or | Op::Extend(Unsigned))
            );
            assert!(to.is_native() || matches!(op, Op::And | Op::Or | Op::Compare(_)));
        }
        let values: Vec<Int> = operands.iter().map(|operand| operand.1.clone()).collect();
        (to, op.evaluate(from, to, &values))
    }
}

/// Runs of zeros and of ones are what makes carries travel, and estimates of digits fail.
fn bits(rng: &mut Rng, width: Width) -> Int {
    let mut value = Int::ZERO;
    for _ in 0..width.bits().div_ceil(8) {
        let any = rng.u8(..);
        value = (value << 8) + Int::from(rng.choice([0, 0, 1, 0x80, 0xff, 0xff, any]).unwrap());
    }
    width.wrap(&value) >> if rng.bool() { rng.u32(..width.bits()) } else { 0 }
}

/// A value, and its number: a constant, a variable, or the extension of a narrower one.
fn operand(rng: &mut Rng, limbs: &mut Limbs<Calculator>, width: Width) -> (Int, Number<(Width, Int)>) {
    let value = bits(rng, width);
    let word = limbs.machine.word;
    match rng.u8(..4) {
        0 => (value.clone(), limbs.constant(width, &value)),
        1 if width > Width::I1 => {
            let narrow = Width::of(rng.u32(1..width.bits()));
            let (value, number) = operand(rng, limbs, narrow);
            let op = Op::Extend(rng.choice(Sign::BOTH).unwrap());
            (op.evaluate(narrow, width, &[value]), limbs.apply(op, narrow, width, &[number]))
        }
        _ => {
            let with_spare_bits = &value - width.modulus();
            let shifts = (0..width.bits()).step_by(word.bits() as usize);
            let words = shifts.map(|shift| (word, word.wrap(&(with_spare_bits.clone() >> shift))));
            (value, limbs.join(words, width))
        }
    }
}

fn operation(rng: &mut Rng, from: Width, other: Width) -> (Op, Width) {
    let sign = rng.choice(Sign::BOTH).unwrap();
    let orders = [Predicate::Lt(sign), Predicate::Le(sign), Predicate::Gt(sign), Predicate::Ge(sign)];
    match rng.u8(..12) {
        0 if other > from => (Op::Extend(sign), other),
        0 => (Op::Trunc, other),
        1 => (Op::Compare(rng.choice([Predicate::Eq, Predicate::Ne]).unwrap()), Width::I1),
        2 | 3 => (Op::Compare(rng.choice(orders).unwrap()), Width::I1),
        4 => (rng.choice([Op::Ctlz, Op::Cttz, Op::Ctpop]).unwrap(), from),
        5 | 6 => (rng.choice([Op::Min(sign), Op::Max(sign), Op::UMinSeq]).unwrap(), from),
        _ => (rng.choice([Op::Add, Op::Mul, Op::UDiv]).unwrap(), from),
    }
}

#[test]
fn each_operation_gives_the_same_in_limbs() {
    for seed in 0..40_000 {
        let mut rng = Rng::with_seed(seed);
        // In words of 8 bits, the rare carries and corrections are common.
        let word = rng.choice([Width::I8, Width::I8, Width::I64, Width::I128]).unwrap();
        let machine = Machine { word, has_odd_widths: word == Width::I128 || rng.bool() };
        let w = word.bits();
        let widths = [1, 5, 8, w / 2, w - 1, w, w + 1, 2 * w - 3, 2 * w, 3 * w, 3 * w + 2].map(Width::of);
        let from = rng.choice(widths).unwrap();
        let other = rng.choice(widths).unwrap();
        let (op, to) = operation(&mut rng, from, other);

        let mut limbs = Limbs { target: Calculator(machine), machine };
        let (values, numbers): (Vec<_>, Vec<_>) =
            (0..op.arity().unwrap_or(2)).map(|_| operand(&mut rng, &mut limbs, from)).unzip();
        let result = limbs.apply(op, from, to, &numbers);
        let found =
            result.0.iter().rev().fold(Int::ZERO, |high, limb| (high << w) + limbs.written(limb, word).1);
        assert_eq!(found, op.evaluate(from, to, &values), "seed {seed}: {op:?} {from} {to} {values:?}");
    }
}

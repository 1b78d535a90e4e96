use super::sample::{LOOPS, POINTS, Sample, World, closed_form};
use super::{Head, Term};
use crate::expr::Op;
use crate::num::{Int, Sign, Width};

const SEEDS: u64 = 400;

/// Calls `check` on several samples of each seed's world.
fn for_samples(mut check: impl FnMut(&mut World, Sample, &str)) {
    for seed in 0..SEEDS {
        let mut world = World::new(seed);
        for _ in 0..12 {
            let width = if world.random.u8(..5) == 0 { Width::I1 } else { world.width() };
            let sample = world.sample(width, 3, 2);
            check(&mut world, sample, &format!("seed {seed}"));
        }
    }
}

fn everywhere() -> Vec<usize> {
    (0..POINTS).collect()
}

#[test]
fn constructors_agree_with_the_evaluator() {
    for_samples(|world, Sample { term, meant }, what| {
        world.assert_refines(term, &meant, &everywhere(), what)
    });
}

#[test]
fn a_term_is_made_again_from_its_operands_in_any_order() {
    for_samples(|world, Sample { term, .. }, what| {
        let terms = &mut world.prover.terms;
        let (Some(op), mut args) = (terms.op(term), terms.args(term).to_vec()) else { return };
        if op.arity().is_none() && op != Op::UMinSeq {
            world.random.shuffle(&mut args);
        }
        let again = terms.apply(op, terms.width(term), &args);
        assert!(again == term, "{what}: {} became {}", world.show(term), world.show(again));
    });
}

#[test]
fn ranges_zeros_and_poison_hold_for_every_value() {
    for_samples(|world, sample, what| {
        let mut parts = Vec::new();
        world.prover.terms.walk(sample.term, |part| parts.push(part));
        for term in parts {
            let (column, terms) = (world.column(term), &world.prover.terms);
            let ranges = terms.ranges(term);
            for (value, is_poison) in column {
                let is_within = Sign::BOTH.into_iter().all(|sign| {
                    (&ranges.get(sign).lo..=&ranges.get(sign).hi)
                        .contains(&&terms.width(term).read(sign, &value))
                });
                assert!(is_within, "{what}: {} is {value}, outside {ranges:?}", world.show(term));
                let has_zeros = value.trailing_zeros().is_none_or(|zeros| zeros >= terms.zeros(term));
                assert!(has_zeros, "{what}: {} is {value}, with too few zeros", world.show(term));
                assert!(!is_poison || terms.may_be_poison(term), "{what}: {} is poison", world.show(term));
            }
        }
    });
}

fn operands(world: &mut World, width: Width) -> Vec<Sample> {
    (0..world.random.usize(1..=8)).map(|_| world.sample(width, 1, 1)).collect()
}

fn terms_of(samples: &[Sample]) -> Vec<Term> {
    samples.iter().map(|sample| sample.term).collect()
}

#[test]
fn products_of_recurrences_agree_with_the_evaluator() {
    for seed in 0..SEEDS / 4 {
        let mut world = World::new(seed);
        let width = world.width();
        let sides = [(); 2].map(|()| operands(&mut world, width));
        let factors = [0, 1].map(|side| world.addrec(LOOPS[1], &sides[side]));
        let meant = world.apply(Op::Mul, width, &factors).meant;
        let product = world.prover.terms.multiply_recurrences(&terms_of(&sides[0]), &terms_of(&sides[1]));
        let product = world.prover.terms.addrec(LOOPS[1], &product);
        world.assert_refines(product, &meant, &everywhere(), &format!("seed {seed}"));
    }
}

#[test]
fn a_recurrence_at_an_iteration_agrees_with_the_evaluator() {
    for seed in 0..SEEDS {
        let mut world = World::new(seed);
        let (width, own) = (world.width(), world.width());
        let (operands, number) = (operands(&mut world, width), world.sample(own, 1, 1));
        let at = |point: usize| {
            let (values, poison): (Vec<Int>, Vec<bool>) =
                operands.iter().map(|operand| operand.meant[point].clone()).unzip();
            let (iteration, is_poison) = &number.meant[point];
            (closed_form(&values, iteration, width), *is_poison || poison.contains(&true))
        };
        let (meant, terms) = ((0..POINTS).map(at).collect(), &mut world.prover.terms);
        let recurrence = terms.addrec(LOOPS[1], &terms_of(&operands));
        let value = terms.at_iteration(recurrence, LOOPS[1], number.term);
        assert!(terms.is_invariant(value, LOOPS[1]));
        world.assert_refines(value, &meant, &everywhere(), &format!("seed {seed}"));
    }
}

#[test]
fn every_binomial_of_small_widths_is_right() {
    let terms = &mut World::new(0).prover.terms;
    for (width, n) in (1..=6).map(Width::of).flat_map(|width| (0..256).map(move |n| (width, Int::from(n)))) {
        let number = terms.constant(Width::I8, n.clone());
        for k in 0..16 {
            let binomial = terms.binomial(number, k, width);
            assert_eq!(
                *terms.head(binomial),
                Head::Constant(width.wrap(&n.choose(k))),
                "C({n}, {k}) in {width}"
            );
        }
    }
}

#[test]
fn products_too_long_to_flatten_agree_with_the_evaluator() {
    for seed in 0..SEEDS / 10 {
        let mut world = World::new(seed);
        let width = world.width();
        let mut power = world.sample(width, 1, 2);
        for _ in 0..8 {
            let factor = world.sample(width, 0, 2);
            power = world.apply(Op::Mul, width, &[power.clone(), factor, power]);
            world.assert_refines(power.term, &power.meant, &everywhere(), &format!("seed {seed}"));
        }
    }
}

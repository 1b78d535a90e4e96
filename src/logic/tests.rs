//! The provers are asked for just a little more than is true, at points where the facts hold.

use super::{Cond, Context, Poly};
use crate::num::{Int, Width};
use crate::term::sample::{LOOPS, World};

const SEEDS: u64 = 400;

/// Calls `check` with a place, and with the points at which its facts hold. There is at least one.
fn for_places(seeds: u64, mut check: impl FnMut(&mut World, Context, &[usize], u64)) {
    for seed in 0..seeds {
        let mut world = World::new(seed);
        world.prover.uses_z3 = seed % 16 == 0 && world.widths[2].bits() <= 8;
        let (mut context, mut facts) = (Context::default(), Vec::new());
        for _ in 0..4 {
            let points = world.points(&Cond::All(facts.clone()));
            if points.is_empty() {
                break;
            }
            check(&mut world, context, &points, seed);
            facts.push(world.condition());
            context = world.prover.facts.add_all(context, facts.last());
        }
    }
}

fn quantity(world: &mut World) -> Poly {
    let mut part = |depth| {
        let (width, sign) = (world.width(), world.sign());
        let term = world.sample(width, depth, 2).term;
        Poly::read(&world.prover.terms, sign, term)
    };
    let (first, second) = (part(2), part(1));
    match world.random.u8(..6) {
        0 => first,
        1 => -&first,
        2 => &first + &second,
        3 => first.times(&second),
        4 => &first - &second.times(&Poly::iteration(LOOPS[1])),
        _ => &first - &second,
    }
}

#[test]
fn no_bound_is_below_a_value_that_is_reached() {
    let mut tight = 0;
    for_places(SEEDS, |world, context, points, seed| {
        let quantity = quantity(world);
        let values = world.values(&quantity);
        let most = points.iter().map(|&point| values[point].clone()).max().unwrap();
        let bound = world.prover.upper_bound(context, &quantity, &most - &Int::ONE);
        assert!(bound.as_ref().is_none_or(|bound| *bound >= most), "seed {seed}: {bound:?} is below {most}");
        let most = Poly::number(most);
        assert_eq!(world.prover.prove(context, &Cond::below(&quantity, &most)), None, "seed {seed}");
        let reached = Poly::number(values[points[0]].clone());
        assert!(!world.prover.excludes(context, &Cond::equal(&quantity, &reached)), "seed {seed}");
        tight += u64::from(world.prover.proves(context, &Cond::at_most(&quantity, &most)));
    });
    assert!(tight > SEEDS, "only {tight} true bounds were proved");
}

#[test]
fn no_test_is_proved_that_fails_at_a_point() {
    let mut proved = 0;
    for_places(SEEDS, |world, context, points, seed| {
        let test = world.sample(Width::I1, 3, 2);
        for truth in [false, true] {
            let cond = Cond::of_test(&world.prover.terms, test.term, truth);
            let holds = |point: &usize| test.meant[*point].0.is_one() == truth;
            let expected: Vec<usize> = (0..test.meant.len()).filter(holds).collect();
            assert_eq!(world.points(&cond), expected, "seed {seed}: {}", world.show(test.term));
            if world.prover.proves(context, &cond) {
                assert!(points.iter().all(holds), "seed {seed}: {} is not {truth}", world.show(test.term));
                proved += 1;
            }
        }
    });
    assert!(proved > SEEDS / 2, "only {proved} tests were proved");
}

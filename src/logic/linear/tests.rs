use super::eliminate::evaluate;
use super::*;
use crate::limits::{Limit, Limits, Meter};
use crate::num::Int;

const UNKNOWNS: usize = 4;

fn sum(rng: &mut fastrand::Rng) -> Linear {
    let mut sum = Linear::number(rng.i32(-9..10));
    for _ in 0..rng.usize(1..4) {
        sum.push(rng.usize(..UNKNOWNS), [1, -1, 1, -1, 2, -3, 5, 8, -8][rng.usize(..9)].into());
    }
    sum
}

fn formula(rng: &mut fastrand::Rng, depth: u32) -> Formula<Unknown> {
    match rng.u32(..6 + 2 * depth) {
        0 => Formula::Zero(sum(rng)),
        1 => Formula::NonZero(sum(rng)),
        2..6 => Formula::AtLeastZero(sum(rng)),
        6 => Formula::All(vec![formula(rng, depth - 1), formula(rng, depth - 1)]),
        _ => Formula::Any(vec![formula(rng, depth - 1), formula(rng, depth - 1)]),
    }
}

/// With the limits scaled up. The second answer is recalled, and must be the first at the same cost.
fn maximize(problem: Problem, objective: &Linear, meter: &Meter, scale: usize) -> Outcome {
    let allowances = [Limit::SolverCases, Limit::SolverWork].map(|limit| scale * meter.get(limit));
    let mut solver = Solver::default();
    let [first, second] = [(); 2].map(|()| {
        let before = meter.work.total();
        let outcome = solver.maximize(problem.clone(), objective.clone(), meter, allowances);
        (outcome, meter.work.total() - before)
    });
    assert_eq!(first, second);
    first.0
}

#[test]
fn bounds_agree_with_enumeration() {
    let (mut rng, meter) = (fastrand::Rng::with_seed(1), Meter::new(&Limits::default(), false));
    let (rounds, mut tight) = (1500, 0);
    for round in 0..rounds {
        let mut problem = Problem::default();
        (0..UNKNOWNS).for_each(|_| _ = problem.unknown([Some(Int::from(-3)), Some(Int::from(3))]));
        let all = Formula::All((0..rng.usize(1..6)).map(|_| formula(&mut rng, 2)).collect());
        problem.assert(all.clone());
        let multiplies = round % 4 == 0;
        problem.products.extend(multiplies.then_some([0, 1, 2]));
        let objective = sum(&mut rng);
        let best = (0..7_i32.pow(4))
            .map(|code| [1, 7, 49, 343].map(|place| Int::from(code / place % 7 - 3)))
            .filter(|values| !multiplies || values[0] == &values[1] * &values[2])
            .filter(|values| all.decide(&|sum| [(); 2].map(|()| Some(evaluate(sum, values)))) == Some(true))
            .map(|values| evaluate(&objective, &values))
            .max();
        match maximize(problem, &objective, &meter, 2) {
            Outcome::Infeasible => {
                assert_eq!(best, None, "{all:?}");
                tight += 1;
            }
            Outcome::Open { bound, is_solved } => {
                assert!(bound.is_some() && best <= bound && (best.is_some() || !is_solved), "{all:?}");
                tight += usize::from(best == bound);
            }
        }
    }
    assert!(tight * 100 >= rounds * 85, "only {tight} of {rounds} bounds are tight");
}

/// Rows that a chosen point barely meets, with factors and values on both sides of a machine word, and unknowns with no bound.
#[test]
fn no_bound_cuts_off_a_planted_solution() {
    let (mut rng, meter) = (fastrand::Rng::with_seed(2), Meter::new(&Limits::default(), false));
    let number = |rng: &mut fastrand::Rng| {
        let size = Int::pow2([0, 0, 2, 31, 63, 64, 126][rng.usize(..7)]) + Int::from(rng.i32(0..3));
        if rng.bool() { size } else { -size }
    };
    let (rounds, mut bounded) = (2000, 0);
    for _ in 0..rounds {
        let (mut problem, point) = (Problem::default(), [(); UNKNOWNS].map(|()| number(&mut rng)));
        for value in &point {
            let ends = [-1, 1].map(|way| rng.bool().then(|| value + &(number(&mut rng).abs() * way)));
            problem.unknown(ends);
        }
        let mut rows = Vec::new();
        for _ in 0..rng.usize(2..9) {
            let mut row = Linear::number(0);
            (0..rng.usize(1..4)).for_each(|_| row.push(rng.usize(..UNKNOWNS), number(&mut rng)));
            let slack = Int::from(rng.i32(0..3)) - evaluate(&row, &point);
            rows.push(Formula::AtLeastZero(row.offset(slack)));
        }
        let (all, objective) = (Formula::All(rows), sum(&mut rng));
        problem.assert(all.clone());
        let Outcome::Open { bound, .. } = maximize(problem, &objective, &meter, 1) else {
            panic!("{all:?} holds at {point:?}");
        };
        bounded += usize::from(bound.is_some());
        assert!(bound.is_none_or(|bound| bound >= evaluate(&objective, &point)), "{all:?} at {point:?}");
    }
    assert!(bounded * 2 >= rounds, "only {bounded} of {rounds} objectives have a bound");
}

/// Neighbouring Fibonacci numbers take Euclid's algorithm the most steps: here 20,000, on numbers of 14,000 bits.
#[test]
fn an_equation_with_long_factors_takes_bounded_work_and_keeps_its_solution() {
    let (a, b) = (0..20_000).fold((Int::ONE, Int::ONE), |(a, b), _| (&a + &b, a));
    let mut problem = Problem::default();
    let [x, y] = [(); 2].map(|()| problem.unknown([Some(Int::ZERO), Some(&a * &a)]));
    let mut equation = Linear::number(&b * &Int::from(5) - &a * &Int::from(7));
    equation.push(x, a.clone());
    equation.push(y, -&b);
    problem.assert(Formula::Zero(equation));
    let Ok(found) =
        eliminate::project(&problem, &-&Linear::of(x), 64, 8192, &Meter::new(&Limits::default(), false))
    else {
        panic!("x = 7 and y = 5 is a solution");
    };
    assert!(found.bound.is_some_and(|bound| bound >= Int::from(-7)));
    assert!(found.work < 50_000, "{}", found.work);
}

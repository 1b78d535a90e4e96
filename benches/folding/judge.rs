//! Tests an answer against its question with the evaluator, at seeded points.

use crate::cases::Case;
use scev::{Assumption, Error, Expr, Int, Point};

const POINTS: usize = 500;

/// Whether some result differs from its input at a point within the counts where the assumptions hold.
pub fn is_wrong(case: &Case, results: &[Expr], assumptions: &[Assumption]) -> Result<bool, Error> {
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..POINTS {
        // Small values meet the assumptions, and those near a power of two make things wrap.
        let (mut point, share_of_large) = (Point::new(), rng.f32());
        for variable in &case.names.variables {
            let near = Int::pow2(rng.u32(..=variable.width().bits())) + Int::from(rng.i32(-2..=1));
            point.set_value(variable, if rng.f32() < share_of_large { near } else { rng.u8(..8).into() });
        }
        for ((of, _), count) in case.names.loops.iter().zip(&case.counts) {
            let last = count.evaluate(&point)?.to_u64().expect("counts have 32 bits");
            point.set_iteration(of, if rng.bool() { last } else { rng.u64(..=last) });
        }
        let holds = |all, each: &Assumption| Ok(all && each.condition().evaluate(&point)?);
        if assumptions.iter().try_fold(true, holds)? {
            for (input, result) in case.exprs.iter().zip(results) {
                if input.evaluate(&point)? != result.evaluate(&point)? {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

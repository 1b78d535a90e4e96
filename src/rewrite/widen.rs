//! Moves an extension through one instruction whose wrap flag says that it does not overflow.
//!
//! The flag supplies a fact, and the rules do the rewriting. They do it once for each shape, on placeholders: under
//! "`x + y` fits", `sext(x + y)` becomes `sext(x) + sext(y)`. An instruction's operands then take the placeholders' places.

use crate::logic::{Cond, Context, Poly, Prover};
use crate::num::{Sign, Width};
use crate::term::{LoopKey, Term, VariableInfo, VariableKey};
use rustc_hash::FxHashMap;

/// An operation on `x` and `y`, which are read by the extension's sign.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Sum,
    Difference,
    Product,
    /// `{x,+,y}`, with `y` read by this sign.
    Recurrence(LoopKey, Sign),
    /// The low bits of `x`, which has this width.
    Truncation(Width),
}

/// A wide term, and the two extended placeholders that it is made of.
type Template = (Term, [Term; 2]);

#[derive(Default)]
pub(crate) struct Widenings(FxHashMap<(Shape, Sign, [Width; 2]), Option<Template>>);

impl Widenings {
    /// The extension of a `narrow` operation that fits, given its operands at the wide width.
    pub(crate) fn apply(
        &mut self,
        prover: &mut Prover,
        shape: Shape,
        sign: Sign,
        narrow: Width,
        operands: [Term; 2],
    ) -> Option<Term> {
        let widths = [narrow, prover.terms.width(operands[0])];
        let (wide, holes) = (*self.0.entry((shape, sign, widths)).or_insert_with(|| {
            // It is kept for later questions, so the first to ask does not pay for it.
            let outer = prover.open_share(u64::MAX);
            let made = template(prover, shape, sign, widths);
            prover.close_share(outer);
            made
        }))?;
        Some(
            prover.terms.substitute(wide, &mut |_, part| {
                Some(operands[holes.iter().position(|&hole| hole == part)?])
            }),
        )
    }
}

fn template(prover: &mut Prover, shape: Shape, sign: Sign, [narrow, wide]: [Width; 2]) -> Option<Template> {
    let terms = &mut prover.terms;
    let own = if let Shape::Truncation(own) = shape { own } else { narrow };
    let [x, y] =
        [2, 3].map(|offset| terms.variable(VariableKey::new(u32::MAX - offset), own, VariableInfo::default));
    let second = if let Shape::Recurrence(_, second) = shape { second } else { sign };
    let (left, right) = (Poly::read(terms, sign, x), Poly::read(terms, second, y));
    let (operation, exact) = match shape {
        Shape::Sum => (terms.add(x, y), &left + &right),
        Shape::Difference => (terms.sub(x, y), &left - &right),
        Shape::Product => (terms.mul(x, y), left.times(&right)),
        Shape::Recurrence(of, _) => (terms.addrec(of, &[x, y]), &left + &right.times(&Poly::iteration(of))),
        Shape::Truncation(_) => (terms.cast(sign, x, narrow), left),
    };
    let (extension, holes) =
        (terms.cast(sign, operation, wide), [terms.cast(sign, x, wide), terms.cast(second, y, wide)]);
    let fits = prover.facts.add(Context::default(), Cond::fits(&exact, narrow, sign));
    let (result, mut is_wide) = (prover.simplify(fits, extension), true);
    prover.terms.substitute(result, &mut |terms, part| {
        is_wide &= terms.width(part) == wide && (holes.contains(&part) || part != x && part != y);
        holes.contains(&part).then_some(part)
    });
    is_wide.then_some((result, holes))
}

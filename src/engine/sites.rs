//! Finds the extensions in an expression as it was written, and how many bits of each can reach its value.

use super::extension::{Extension, Site};
use super::query::Query;
use super::{Dependence, Engine, demanded_bits};
use crate::error::Error;
use crate::expr::{Expr, Kind, Op};
use crate::limits::fixed::engine::MOST_EXTENSIONS;

/// Each distinct extension, innermost first, with how many of its low bits the value of `expr` may depend on.
fn extensions(expr: &Expr) -> Vec<(&Expr, u32)> {
    let mut parts = Vec::new();
    expr.visit(&mut |part| parts.push(part));
    // Users are deeper than their operands.
    parts.sort_by_key(|part| part.depth());
    let zeros =
        |factor: &Expr| factor.as_constant().map_or(0, |value| value.trailing_zeros().unwrap_or(u32::MAX));
    let dependence = |part: &Expr| match part.kind() {
        Kind::Apply(Op::Mul, factors) => {
            Dependence::Low { shift: factors.iter().map(zeros).fold(0, u32::saturating_add), mask: u32::MAX }
        }
        Kind::Apply(Op::Add | Op::Trunc | Op::Extend(_), _) | Kind::AddRec(..) => Dependence::LOW,
        _ => Dependence::Whole,
    };
    let nodes =
        parts.iter().rev().map(|&part| (part, part.width().bits(), dependence(part), part.operands()));
    let mut demanded = demanded_bits([expr], nodes);
    parts.retain(|part| matches!(part.kind(), Kind::Apply(Op::Extend(_), _)));
    parts.into_iter().filter_map(|part| Some((part, demanded.remove(part)?))).collect()
}

impl Engine {
    /// For each `zext` and `sext` in `expr`, innermost first: whether the other would do, and if it extends a recurrence,
    /// what comes of each way to extend the step.
    ///
    /// ```
    /// use scev::{Engine, Soundness, Text};
    ///
    /// let mut engine = Engine::new();
    /// let parsed = engine.read(&[Text::Count("L=100"), Text::Expr("4 * (zext i8 {200,+,-1}<%L> to i16)")])?;
    /// let extensions = engine.check_extensions(&parsed.exprs()[0])?;
    /// let [sext, zext] = extensions[0].choices() else { panic!() };
    /// assert_eq!((sext.verdict(), &*sext.widened().to_string()), (Soundness::Sound, "{800,+,-4}<%L>"));
    /// assert_eq!(zext.verdict(), Soundness::Unsound);
    /// assert_eq!(zext.counterexample().unwrap().to_string(), "iteration 1 of %L");
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn check_extensions(&self, expr: &Expr) -> Result<Vec<Extension>, Error> {
        let mut query = Query::on(self, std::slice::from_ref(expr))?;
        let (sites, mut checked) = (extensions(expr), Vec::new());
        if sites.len() > MOST_EXTENSIONS {
            return Err(Error::TooLarge { what: "the number of extensions", limit: MOST_EXTENSIONS as u64 });
        }
        for (part, demanded) in sites {
            let Kind::Apply(Op::Extend(sign), [narrow]) = part.kind() else { continue };
            let high_bits_matter = demanded > narrow.width().bits();
            let site = Site {
                sign,
                narrow: query.term(narrow),
                width: part.width(),
                high_bits_matter,
                is_always_reached: true,
            };
            let innermost = query.prover.terms.recurs_in(site.narrow);
            let innermost = innermost.map(|of| query.importer.keys.loops[of.index()].clone());
            query.assume_before(innermost.as_slice(), |_| true);
            let mut extension = query.deciding(
                |_| true,
                |decider, importer| {
                    decider.extension(site, &mut |terms, wide| {
                        importer.replacing([(part.clone(), wide)]).expr(terms, expr)
                    })
                },
            );
            extension.expr = part.clone();
            checked.push(extension);
        }
        query.check_bit_proofs()?;
        Ok(checked)
    }
}

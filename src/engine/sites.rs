//! Finds the extensions in an expression as it was written, and how many bits of each can reach its value.

use super::Engine;
use super::extension::{Extension, Site};
use super::query::Query;
use crate::error::Error;
use crate::expr::{Expr, Kind, Op};
use crate::limits::fixed::engine::MOST_EXTENSIONS;
use rustc_hash::FxHashMap;

/// Each distinct extension, innermost first, with how many of its low bits the value of `expr` may depend on.
fn extensions(expr: &Expr) -> Vec<(&Expr, u32)> {
    let mut parts = Vec::new();
    expr.visit(&mut |part| parts.push(part));
    let mut demanded = FxHashMap::from_iter([(expr, expr.width().bits())]);
    // Users are deeper than their operands, so each demand is complete before it is passed on.
    parts.sort_by_key(|part| part.depth());
    for &part in parts.iter().rev() {
        let zeros = |factor: &Expr| {
            factor.as_constant().map_or(0, |value| value.trailing_zeros().unwrap_or(u32::MAX))
        };
        let wanted = match (part.kind(), demanded[part]) {
            (Kind::Apply(Op::Mul, factors), bits) => {
                factors.iter().map(zeros).fold(bits, u32::saturating_sub)
            }
            (Kind::Apply(Op::Add | Op::Trunc | Op::Extend(_), _) | Kind::AddRec(..), bits)
            | (_, bits @ 0) => bits,
            _ => u32::MAX,
        };
        for operand in part.operands() {
            let bits = demanded.entry(operand).or_default();
            *bits = wanted.min(operand.width().bits()).max(*bits);
        }
    }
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

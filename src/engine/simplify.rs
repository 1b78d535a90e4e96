//! Simplification under assumptions. Each result equals its input wherever the facts and all the assumptions hold.

use super::Engine;
use super::query::Query;
use super::spelling::{has, has_bits, with_shifts, with_signs_inside, without_flags};
use crate::error::Error;
use crate::expr::{Assumption, Condition, Expr, Kind, Op};
use crate::limits::fixed::engine::{LARGEST_EXPLAINED, ROUTINE_DIVISOR};
use crate::logic::Method;
use crate::num::{Sign, Width};
use crate::rewrite::{Policy, Rewriter, Step};
use crate::term::Term;

/// How to simplify. The default makes assumptions, saturates, and keeps no explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SimplifyOptions {
    assumes: bool,
    assumes_no_wrap: bool,
    saturates: bool,
    explains: bool,
}

impl Default for SimplifyOptions {
    fn default() -> SimplifyOptions {
        SimplifyOptions { assumes: true, assumes_no_wrap: false, saturates: true, explains: false }
    }
}

impl SimplifyOptions {
    /// Whether a condition that is neither proved nor refuted is assumed. If not, its rule does not fire.
    pub fn assuming(self, assumes: bool) -> SimplifyOptions {
        SimplifyOptions { assumes, ..self }
    }

    /// Whether arithmetic outside recurrences and extensions is also assumed not to wrap, where that saves an operation:
    /// `(4 * %x) /u 4` is then `%x`, assuming `4*%x < 2^32`. It is off by default, and needs the two options beside it.
    pub fn assuming_no_wrap(self, assumes_no_wrap: bool) -> SimplifyOptions {
        SimplifyOptions { assumes_no_wrap, ..self }
    }

    /// Whether the integer tier and equality saturation follow the greedy pass. Without them a query is faster, finds no
    /// ring identity and few of indices, and makes no use of an equation.
    pub fn saturating(self, saturates: bool) -> SimplifyOptions {
        SimplifyOptions { saturates, ..self }
    }

    /// Whether to keep the [steps](Simplified::steps) and the [e-graph](Simplified::dot). An input of over 2,048 nodes,
    /// counted as a tree, is then an error.
    pub fn explaining(self, explains: bool) -> SimplifyOptions {
        SimplifyOptions { explains, ..self }
    }
}

/// Simplified expressions, and the assumptions under which they equal the originals.
#[derive(Clone, Debug)]
#[must_use]
pub struct Simplified {
    results: Vec<Expr>,
    assumptions: Vec<Assumption>,
    discharged: Vec<(Condition, Method)>,
    steps: Vec<Vec<Step>>,
    dot: Option<String>,
}

impl Simplified {
    /// One result for each input. It is right only where the [assumptions](Simplified::assumptions) hold.
    pub fn results(&self) -> &[Expr] {
        &self.results
    }

    /// What all the results need together. They are known before the loops, and none follows from the facts and
    /// the others.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.assumptions
    }

    /// The rules' conditions that follow from the facts, each with the prover that showed it.
    pub fn discharged(&self) -> &[(Condition, Method)] {
        &self.discharged
    }

    /// For each input, the steps to its result. Empty unless [explaining](SimplifyOptions::explaining).
    pub fn steps(&self) -> &[Vec<Step>] {
        &self.steps
    }

    /// The e-graph in Graphviz's language, if [explaining](SimplifyOptions::explaining).
    pub fn dot(&self) -> Option<&str> {
        self.dot.as_deref()
    }
}

impl Engine {
    /// Simplifies expressions under one shared set of assumptions. Their wrap flags count as facts.
    ///
    /// See [`Engine`] for an example.
    pub fn simplify(&self, exprs: &[Expr]) -> Result<Simplified, Error> {
        self.simplify_with(exprs, SimplifyOptions::default())
    }

    /// [`simplify`](Engine::simplify) with options.
    ///
    /// ```
    /// use scev::{Engine, SimplifyOptions};
    ///
    /// let mut engine = Engine::new();
    /// let square = engine.parse("{0,+,1}<%L> * {0,+,1}<%L>")?;
    /// let answer = engine.simplify_with(&[square], SimplifyOptions::default().assuming(false).explaining(true))?;
    /// let step = &answer.steps()[0][0];
    /// assert_eq!((step.rule(), &*step.result().to_string()), ("addrec-times-addrec", "{0,+,1,+,2}<%L>"));
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn simplify_with(&self, exprs: &[Expr], options: SimplifyOptions) -> Result<Simplified, Error> {
        if options.explains && exprs.iter().any(|expr| expr.size() > LARGEST_EXPLAINED) {
            return Err(Error::TooLarge {
                what: "the size of an expression to explain",
                limit: LARGEST_EXPLAINED,
            });
        }
        let mut query = Query::on(self, exprs)?;
        // The count of an inner loop may be another on each iteration of the outer one.
        query.assume_before_nests(|of| of.parent.is_none());
        // The conditions of casts and recurrences are reported, each with the facts' prover.
        if query.importer.keys.loops.is_empty()
            && exprs.iter().any(|expr| is_piecewise(expr) || !has_wide_cast(expr))
        {
            query.declare_bounds();
        }
        let spells_bits = exprs.iter().any(has_bits);
        let inputs: Vec<Term> = exprs.iter().map(|expr| query.term(expr)).collect();
        let Query { prover, exporter, context, .. } = &mut query;
        let mut rewriter = Rewriter::new(prover, *context);
        let best = |rewriter: &mut Rewriter<'_>, term: Term| match options.saturates {
            true => rewriter.by_all_tiers(term, spells_bits),
            false => rewriter.simplify(term),
        };
        let mut found: Vec<Term> = inputs.iter().map(|&term| best(&mut rewriter, term)).collect();
        let mut assuming = Vec::new();
        for (index, &term) in found.iter().enumerate().filter(|_| options.assumes) {
            let mut before = term;
            let mut after = term;
            if rewriter.prover.terms.recurs_in(term).is_some() || has_wide_cast(&exprs[index]) {
                before = rewriter.simplify(term);
                after = rewriter.simplify_assuming(before, Policy::default());
            }
            if options.assumes_no_wrap && options.saturates {
                after = rewriter.as_integers_assuming(after, spells_bits);
            }
            assuming.extend((after != before).then_some((index, after)));
        }
        for &(index, term) in &assuming {
            found[index] = rewriter.given_assumptions(|inner| best(inner, term));
        }
        let assumed = if assuming.is_empty() { Vec::new() } else { rewriter.assumptions() };
        let discharged = rewriter.discharged();
        let terms = &mut rewriter.prover.terms;
        let export = |&term: &Term| {
            if options.saturates { exporter.factored(terms, term) } else { exporter.expr(terms, term) }
        };
        let mut results: Vec<Expr> = found.iter().map(export).collect();
        for (index, question) in exprs.iter().enumerate().filter(|_| options.saturates) {
            let moves_inwards = terms.recurs_in(inputs[index]).is_some() || has_wide_cast(question);
            if spells_bits {
                results[index] = with_shifts(&results[index]);
            }
            if !moves_inwards {
                let shorter = with_signs_inside(&results[index]);
                if shorter.operations() < results[index].operations() {
                    results[index] = shorter;
                }
            }
            // A canonical sum has its constant factors multiplied out, which can undo what a question shared.
            if !moves_inwards && results[index].operations() > question.operations() {
                results[index] = without_flags(question);
            }
        }
        let (mut steps, mut dot) = (Vec::new(), None);
        if options.explains {
            let pairs: Vec<[Term; 2]> =
                inputs.iter().zip(&found).map(|(&input, &result)| [input, result]).collect();
            let explained = rewriter.explain(&pairs, exporter);
            (steps, dot) = (explained.0, Some(explained.1));
            for (index, own) in steps.iter_mut().enumerate() {
                let [first, last] = pairs[index].map(|term| exporter.expr(&rewriter.prover.terms, term));
                own.splice(..0, (first != exprs[index]).then(|| Step::fold(first)));
                own.extend((last != results[index]).then(|| Step::fold(results[index].clone())));
            }
        }
        let terms = &prover.terms;
        results.iter().try_for_each(Expr::validate)?;
        let discharged =
            discharged.iter().map(|(cond, method)| (cond.export(terms, exporter), *method)).collect();
        if query.rules_out(query.context, &assumed, ROUTINE_DIVISOR) {
            return self.simplify_with(exprs, options.assuming(false));
        }
        Ok(Simplified { results, assumptions: query.assumptions(&assumed), discharged, steps, dot })
    }

    /// `counter`, extended by `sign` to `width`, as a recurrence of that width; `None` if it would have to wrap.
    ///
    /// ```
    /// use scev::{Engine, Sign, Text, Width};
    ///
    /// let mut engine = Engine::new();
    /// let parsed = engine.read(&[Text::Count("L=i32 %N"), Text::Expr("i16 {1,+,1}<%L>")])?;
    /// let wide = engine.promote(&parsed.exprs()[0], Sign::Signed, Width::I32)?.unwrap();
    /// assert_eq!((wide.results()[0].width(), &*wide.results()[0].to_string()), (Width::I32, "{1,+,1}<%L>"));
    /// assert_eq!(wide.assumptions()[0].text(), "%N + 1 < 2^15");
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn promote(&self, counter: &Expr, sign: Sign, width: Width) -> Result<Option<Simplified>, Error> {
        let wide = self.simplify(&[Expr::apply(Op::Extend(sign), width, [counter.clone()])])?;
        Ok(matches!(wide.results[0].kind(), Kind::AddRec(..)).then_some(wide))
    }
}

/// Whether it has an operator that sums, products and casts cannot express.
fn is_piecewise(expr: &Expr) -> bool {
    has(expr, |kind| matches!(kind, Kind::Apply(op, _) if !op.is_cast() && op != Op::Add && op != Op::Mul))
}

/// Whether it has a cast of more than a truth value. Those move inwards, so that their operands can be recurrences.
fn has_wide_cast(expr: &Expr) -> bool {
    has(
        expr,
        |kind| matches!(kind, Kind::Apply(op, [operand]) if op.is_cast() && operand.width() != Width::I1),
    )
}

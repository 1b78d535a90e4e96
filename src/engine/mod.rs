//! The questions that can be asked of expressions.
//!
//! An engine holds only what was declared to it. Each query imports that into terms of its own, so no answer depends on
//! an earlier question, and memory does not grow with their number.

mod bits;
mod bounds;
mod caveat;
mod confirm;
mod contradiction;
mod decide;
mod demanded;
mod divisor;
mod extension;
mod flags;
mod import;
mod program;
mod prove;
mod query;
mod scope;
mod search;
mod simplify;
mod sites;
mod spelling;
mod survey;

pub use bounds::Precondition;
pub use caveat::Caveat;
pub(crate) use decide::Decider;
pub use decide::Verdict;
pub(crate) use demanded::{Dependence, demanded_bits};
pub(crate) use extension::Site;
pub use extension::{Choice, Extension, Soundness};
pub(crate) use program::{Program, ProgramLoop, ProgramValue};
pub use prove::Proof;
pub use simplify::{Simplified, SimplifyOptions};

use crate::error::{Error, Place};
use crate::expr::{Condition, Declarations, Expr, Loop, Parsed, Quantity, Text};
use crate::limits::fixed::engine::{ROUTINE_DIVISOR, STATEMENT_BATCHES};
use crate::limits::{Limits, Statistics};
use crate::num::Width;
use query::Query;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Variables, loops and facts, and the queries on expressions over them.
///
/// ```
/// use scev::{Engine, Expr, Width};
///
/// let mut engine = Engine::new();
/// let (n, of) = (engine.variable("N", Width::I32)?, engine.declare_loop("L"));
/// engine.set_count(&of, n.unsigned())?;
/// let index = Expr::addrec(&of, [1, 2].map(|k| Expr::constant(Width::I32, k)));
/// let answer = engine.simplify(&[index.zext(Width::I64) * 8])?;
/// assert_eq!(answer.results()[0].to_string(), "{8,+,16}<%L>");
/// assert_eq!(answer.assumptions()[0].text(), "2*%N + 1 < 2^32");
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Engine {
    names: Declarations,
    counts: BTreeMap<Loop, Quantity>,
    /// The loops that each is declared to be inside.
    outer: BTreeMap<Loop, Vec<Loop>>,
    program: Program,
    facts: Vec<Condition>,
    /// The scopes that are open, outermost first.
    scopes: Vec<scope::Mark>,
    limits: Limits,
    statistics: Option<Arc<Mutex<Statistics>>>,
}

impl From<Declarations> for Engine {
    /// An engine that knows these names, and nothing about them.
    fn from(names: Declarations) -> Engine {
        Engine { names, ..Engine::default() }
    }
}

impl Engine {
    /// An engine with no names, no facts and the default [`Limits`].
    pub fn new() -> Engine {
        Engine::default()
    }

    /// An engine for expressions about one function.
    pub(crate) fn of_program(names: Declarations, program: Program) -> Engine {
        let each = || program.loops.iter().map(|(of, known)| (of.clone(), known.clone()));
        let counts = each().filter_map(|(of, known)| Some((of, known.count?))).collect();
        let outer = each().filter_map(|(of, known)| Some((of, vec![known.parent?]))).collect();
        Engine { names, counts, outer, program, ..Engine::default() }
    }

    fn maxima(&self, of: &Loop) -> impl Iterator<Item = &Quantity> {
        self.program.loops.get(of).into_iter().flat_map(|known| &known.maxima)
    }

    /// The limits on every query.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.limits
    }

    /// The variables and loops that it knows.
    pub fn declarations(&self) -> &Declarations {
        &self.names
    }

    /// Sets the width of what nothing in a text fixes.
    pub fn set_default_width(&mut self, width: Width) {
        self.names.set_default_width(width);
    }

    /// The variable called `name`. It is an error if it has another width already.
    pub fn variable(&mut self, name: &str, width: Width) -> Result<Expr, Error> {
        self.names.declare_variable(name, width).map(Expr::from)
    }

    /// The loop called `name`. Until it is given a count, that is an unbounded natural number, `%name.count`.
    pub fn declare_loop(&mut self, name: &str) -> Loop {
        self.names.declare_loop(name)
    }

    /// States that the loop takes its backedge `count` times, so that its iterations are 0 to `count` inclusive.
    ///
    /// It replaces an earlier count. It is an error if `count` changes in the loop, depends on itself
    /// through the counts of other loops, or contradicts the facts.
    pub fn set_count(&mut self, of: &Loop, count: impl Into<Quantity>) -> Result<(), Error> {
        self.set_counts(&[(of.clone(), count.into())])
    }

    fn set_counts(&mut self, counts: &[(Loop, Quantity)]) -> Result<(), Error> {
        if counts.is_empty() {
            return Ok(());
        }
        self.save_loops();
        let earlier: Vec<_> =
            counts.iter().map(|(of, count)| self.counts.insert(of.clone(), count.clone())).collect();
        self.validate(counts.iter().map(|count| &count.0), 0).inspect_err(|_| {
            for ((of, _), earlier) in counts.iter().zip(earlier) {
                match earlier {
                    Some(earlier) => _ = self.counts.insert(of.clone(), earlier),
                    None => _ = self.counts.remove(of),
                }
            }
        })
    }

    /// The loop's count, if it was stated.
    pub fn count(&self, of: &Loop) -> Option<&Quantity> {
        self.counts.get(of)
    }

    /// States that `inner` runs inside `outer`. A recurrence in the operands or the count of a loop says the same.
    pub fn nest(&mut self, inner: &Loop, outer: &Loop) -> Result<(), Error> {
        self.nest_all(&[(inner.clone(), outer.clone())])
    }

    fn nest_all(&mut self, nests: &[(Loop, Loop)]) -> Result<(), Error> {
        if !nests.is_empty() {
            self.save_loops();
        }
        nests
            .iter()
            .for_each(|(inner, outer)| self.outer.entry(inner.clone()).or_default().push(outer.clone()));
        self.validate(nests.iter().map(|nest| &nest.0), self.facts.len())
            .map_err(|error| match (error, nests) {
                (Error::NotInvariant { .. }, [(inner, outer)]) => {
                    Error::Nesting { inner: inner.to_string(), outer: outer.to_string() }
                }
                (error, _) => error,
            })
            .inspect_err(|_| nests.iter().for_each(|nest| _ = self.outer.get_mut(&nest.0).and_then(Vec::pop)))
    }

    /// Adds a fact for all later queries. One that mentions a recurrence holds on every iteration of its innermost loop.
    ///
    /// It is an error if it is found to contradict the others. To state a fact for a while, [`push`](Engine::push) a scope.
    ///
    /// ```
    /// # use scev::{Engine, Width};
    /// let mut engine = Engine::new();
    /// let n = engine.variable("n", Width::I32)?.unsigned();
    /// engine.assume(n.lt(10))?;
    /// assert_eq!(engine.assume(n.gt(20)).unwrap_err().to_string(), "`%n > 20` contradicts `%n < 10`");
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn assume(&mut self, fact: impl Into<Condition>) -> Result<(), Error> {
        self.assume_all(&[fact.into()])
    }

    fn assume_all(&mut self, facts: &[Condition]) -> Result<(), Error> {
        let first = self.facts.len();
        self.facts.extend_from_slice(facts);
        self.validate([], first).inspect_err(|_| self.facts.truncate(first))
    }

    /// Makes statements up to the first faulty one, whose index comes with the error. Each call of `state` checks all
    /// that the engine holds, so there are only a few.
    fn in_batches<T>(
        &mut self,
        all: &[T],
        state: fn(&mut Engine, &[T]) -> Result<(), Error>,
    ) -> Result<(), (usize, Error)> {
        let size = all.len().div_ceil(STATEMENT_BATCHES).max(1);
        all.chunks(size).zip((0..).step_by(size)).try_for_each(|(batch, first)| match state(self, batch) {
            Err(_) if batch.len() > 1 => {
                self.in_batches(batch, state).map_err(|(index, error)| (first + index, error))
            }
            result => result.map_err(|error| (first, error)),
        })
    }

    /// Checks the declarations that concern `loops`, and each fact from `first` on against those before it.
    fn validate<'a>(&self, loops: impl IntoIterator<Item = &'a Loop>, first: usize) -> Result<(), Error> {
        let mut query = Query::open(self, |survey| loops.into_iter().try_for_each(|of| survey.of_loop(of)))?;
        query.add_premises(first)?;
        query.check_solvable(first, ROUTINE_DIVISOR)
    }

    /// Parses one expression, and declares the names that are new.
    pub fn parse(&mut self, text: &str) -> Result<Expr, Error> {
        self.names.parse_expr(text)
    }

    /// Parses texts together, as [`Declarations::parse_all`] does, and takes on their counts, nests and facts.
    ///
    /// After an error, the statements that came before the faulty one stay in force. The counts are one statement,
    /// so each may name any other.
    ///
    /// ```
    /// use scev::{Engine, Text};
    ///
    /// let mut engine = Engine::new();
    /// let texts = [Text::Count("L=100"), Text::Expr("(zext i8 {200,+,-1}<%L> to i16)")];
    /// let parsed = engine.read(&texts)?;
    /// assert_eq!(engine.simplify(parsed.exprs())?.results()[0].to_string(), "{200,+,-1}<%L>");
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn read(&mut self, texts: &[Text<'_>]) -> Result<Parsed, Error> {
        let parsed = self.names.parse_all(texts)?;
        let located = |(index, error): (usize, Error), is_wanted: fn(&Text<'_>) -> bool| {
            let wanted = texts.iter().enumerate().filter(|(_, text)| is_wanted(text)).nth(index);
            wanted.into_iter().fold(error, |error, (input, text)| {
                error.at(Place::new(input, text.source(), 0..text.source().len()))
            })
        };
        self.in_batches(parsed.nests(), Engine::nest_all)
            .map_err(|fault| located(fault, |text| matches!(text, Text::Nest(_))))?;
        self.set_counts(parsed.counts())?;
        self.in_batches(parsed.facts(), Engine::assume_all)
            .map_err(|fault| located(fault, |text| matches!(text, Text::Fact(_))))?;
        Ok(parsed)
    }

    /// From now on, records how hard each limit is pressed. Clones of the engine add to the same record.
    pub fn record_statistics(&mut self) {
        self.statistics = Some(Arc::new(Mutex::new(Statistics::new(&self.limits))));
    }

    /// What was recorded since [`record_statistics`](Engine::record_statistics).
    pub fn statistics(&self) -> Option<Statistics> {
        Some(self.statistics.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

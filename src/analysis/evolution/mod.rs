//! [`ScalarEvolution`]: puts terms, facts and counts together, and answers one question at a time.

mod bounds;
mod causes;
mod closed;
mod exits;
mod extensions;
mod loops;
mod publish;
mod scope;
mod values;

pub(super) use bounds::Bounded;
pub(super) use publish::Use;
pub use scope::Scope;

use super::summary::Summary;
use super::values::{Oracle, Place, Unbounded, Values, View};
use super::{count, facts};
use crate::expr::{Owner, Variable};
use crate::ir::{Function, LoopId, Value};
use crate::limits::{Limits, Meter, Statistics};
use crate::logic::Context;
use crate::term::Exporter;
use publish::Spelling;
use std::rc::Rc;

/// Answers questions about one function, and does only the work that they need.
///
/// An answer does not depend on the questions before it, and is the one that [`Analyzer`](crate::Analyzer) gives. It is
/// about runs that are free of undefined behaviour. A loop is named by its header. A block that heads no loop, a value
/// that is no integer, and a handle from another function all get `None`.
///
/// ```
/// use scev::{Predicate, ScalarEvolution, Sign, Width, ir::FunctionBuilder};
///
/// // i = 0; while i < n { body; i += 1 }
/// let mut b = FunctionBuilder::new("f");
/// let (n, len) = (b.argument("n", Width::I32), b.argument("len", Width::I32));
/// let [header, body, exit] = ["loop", "body", "exit"].map(|name| b.block(name));
/// let (i, zero) = (b.parameter(header, "i", Width::I32)?, b.constant(Width::I32, 0));
/// b.jump(header, &[zero])?;
/// b.switch_to(header)?;
/// let more = b.compare(Predicate::Lt(Sign::Unsigned), i, n)?;
/// b.branch(more, (body, &[]), (exit, &[]))?;
/// b.switch_to(body)?;
/// let next = b.add(i, 1)?;
/// b.jump(header, &[next])?;
/// b.switch_to(exit)?;
/// b.ret(None)?;
/// let function = b.finish()?;
///
/// let mut evolution = ScalarEvolution::new(&function);
/// assert_eq!(evolution.exact_count(header).unwrap().to_string(), "%n");
/// let [i, n, len] = [i, n, len].map(|value| evolution.expr(value).unwrap().unsigned());
///
/// // An assumption lasts as long as its scope.
/// let mut scope = evolution.at(body).unwrap();
/// scope.assume(&n.le(len.clone()))?;
/// assert!(scope.holds(&i.lt(len.clone()))?);
/// assert!(!evolution.at(body).unwrap().holds(&i.lt(len))?);
/// # Ok::<(), scev::Error>(())
/// ```
pub struct ScalarEvolution<'f> {
    pub(super) values: Values<'f>,
    exporter: Exporter<Spelling<'f>>,
    shared: values::Shared,
    pub(super) uses_z3: bool,
}

struct Parts;

impl Oracle for Parts {
    fn facts(&self, values: &mut Values<'_>, view: View, place: Place) -> Context {
        facts::at(values, view, place)
    }

    fn may_have_count(&self, function: &Function, of: LoopId) -> bool {
        count::may_have_count(function, of)
    }

    fn count(
        &self,
        values: &mut Values<'_>,
        view: View,
        of: LoopId,
    ) -> (Summary, Option<Box<dyn Unbounded>>) {
        count::count(values, view, of)
    }
}

impl<'f> ScalarEvolution<'f> {
    /// With the default limits. It finds the loops, and does nothing more until it is asked.
    pub fn new(function: &'f Function) -> ScalarEvolution<'f> {
        ScalarEvolution::with_limits(function, &Limits::default())
    }

    /// With other limits.
    pub fn with_limits(function: &'f Function, limits: &Limits) -> ScalarEvolution<'f> {
        ScalarEvolution::metered(function, Meter::new(limits, false).into())
    }

    /// The same, and records what is asked of each limit, for [`statistics`](ScalarEvolution::statistics).
    pub fn recording(function: &'f Function, limits: &Limits) -> ScalarEvolution<'f> {
        ScalarEvolution::metered(function, Meter::new(limits, true).into())
    }

    /// What its questions and its plans have asked of each limit so far, if it is [`recording`](ScalarEvolution::recording).
    pub fn statistics(&self) -> Option<Statistics> {
        self.values.prover.meter.statistics()
    }

    pub(super) fn metered(function: &'f Function, meter: Rc<Meter>) -> ScalarEvolution<'f> {
        let (values, exporter) =
            (Values::new(function, meter, &Parts), Exporter::new(Spelling::new(function)));
        ScalarEvolution { values, exporter, shared: values::Shared::default(), uses_z3: false }
    }

    /// Whether Z3 is asked about the assumptions and the exits that the other provers leave open. That takes
    /// milliseconds for each. It changes nothing in a build without the `z3` feature.
    pub fn using_z3(self, uses_z3: bool) -> ScalarEvolution<'f> {
        ScalarEvolution { uses_z3, ..self }
    }

    /// The value that a variable in these answers stands for. There is none for `vscale`.
    pub fn source(&self, variable: &Variable) -> Option<Value> {
        self.values.function.value_at(variable.index() as usize).filter(|_| variable.owner() == self.owner())
    }

    /// Answers one question, on a share of work of its own.
    pub(super) fn on_share<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.values.open_share(1);
        let result = work(self);
        self.values.prover.close_share(outer);
        result
    }

    pub(super) fn owner(&self) -> Owner {
        self.exporter.names.owner
    }
}

impl std::fmt::Debug for ScalarEvolution<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ScalarEvolution").field(&self.values.function.name()).finish()
    }
}

//! Removes conditional traps from the loops of a Cranelift function, with one guard before each loop.
//!
//! ```
//! # let text = "function %f(i64) {\nblock0(v0: i64):\nreturn\n}";
//! # let mut function = cranelift_reader::parse_functions(text).unwrap().remove(0);
//! let plans = scev_cranelift::Plans::new(&function)?;
//! let fast_loops = plans.apply(&mut function);
//! # assert!(fast_loops.is_empty());
//! # Ok::<(), scev::Error>(())
//! ```

mod guard;
mod loads;
mod translate;
mod version;

use cranelift_codegen::ir::{Block, Function, Inst};
use scev::ScalarEvolution;
use scev::plan::Plan;
use translate::Translation;

/// What can be done to one function.
pub struct Plans {
    translation: Translation,
    plans: Vec<Plan>,
}

/// A loop with fewer checks: a copy behind a guard, or the loop itself if it needs none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FastLoop {
    /// Its header.
    pub header: Block,
    /// The conditional traps and branches to traps that it no longer has, as instructions of the original.
    pub removed: Vec<Inst>,
}

impl Plans {
    /// Plans a function that passes Cranelift's verifier. One that catches exceptions gets no plan.
    ///
    /// Another thread may write what the function polls. But it must not lower what a `heap_oob` check takes for a heap's size, or
    /// change a `can_move` base.
    ///
    /// # Errors
    ///
    /// If it is past a limit of [`scev::ir::FunctionBuilder`].
    pub fn new(function: &Function) -> Result<Plans, scev::Error> {
        let (translated, translation) = translate::translate(function)?;
        let mut plans = translated.map(|it| ScalarEvolution::new(&it).plans_for_checks()).unwrap_or_default();
        // A guard may read what an earlier loop leaves, so it must be there when that loop is copied.
        plans.sort_by_key(|plan| std::cmp::Reverse(translation.blocks[&plan.header()].1));
        Ok(Plans { translation, plans })
    }

    /// Rewrites the function that was planned, which must not have changed since. Each run has the same results, stores
    /// and trap as before.
    pub fn apply(self, function: &mut Function) -> Vec<FastLoop> {
        let mut versioner = version::Versioner::new(function, &self.translation);
        self.plans.iter().filter_map(|plan| versioner.version(plan)).collect()
    }
}

//! Every budget: the tunable limits, with the record of how hard each was pressed, and the [`fixed`] ones.
//!
//! A limit counts work or size, never time, so results repeat.

pub(crate) mod fixed;
mod work;

pub(crate) use work::{Suspended, Work, cost};

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

macro_rules! limits {
    ($($(#[doc = $doc:literal])+ $field:ident $variant:ident = $default:literal;)*) => {
        /// Bounds on the size of results and on the work spent finding them.
        ///
        /// Reaching one never makes an answer wrong; the answer is less simple, or unknown. Each default
        /// follows from its histogram, which `make limits` prints.
        ///
        /// ```
        /// let mut limits = scev::Limits::default();
        /// limits.addrec_size = 3;
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Limits {
            $(
                $(#[doc = $doc])+
                #[doc = concat!("\nThe default is ", $default, ": see `docs/limits.md`.")]
                pub $field: usize,
            )*
        }

        impl Default for Limits {
            fn default() -> Limits {
                Limits { $($field: $default),* }
            }
        }

        /// One field of [`Limits`].
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Limit {
            $($variant),*
        }

        impl Limit {
            const ALL: &[(Limit, &str)] = &[$((Limit::$variant, stringify!($field))),*];

            #[inline]
            fn of(self, limits: &Limits) -> usize {
                match self {
                    $(Limit::$variant => limits.$field),*
                }
            }
        }
    };
}

limits! {
    /// The most operands in a recurrence that a fold may create.
    addrec_size AddRecSize = 16;
    /// The most nodes in a result, counted as it prints.
    term_size TermSize = 512;
    /// The most nodes in the term of an IR value that is no recurrence. A larger one is known by the value's name.
    unnamed_size UnnamedSize = 64;
    /// The deepest nesting of a result.
    term_depth TermDepth = 32;
    /// The most terms that one simplification may add to its e-graph, or four for each node of a larger input.
    egraph_nodes EGraphNodes = 4096;
    /// How many of the nearest facts are looked at for one proof.
    facts_scanned FactsScanned = 256;
    /// How many facts one proof may use.
    facts_used FactsUsed = 32;
    /// How many terms one proof may look inside.
    encoded_terms EncodedTerms = 64;
    /// The most cases that the linear prover may split one proof into.
    solver_cases SolverCases = 32;
    /// The most inequalities that the linear prover may hold at once.
    solver_rows SolverRows = 64;
    /// The most inequalities that the linear prover may derive for one proof.
    solver_work SolverWork = 8192;
    /// The work that Z3 may spend on one condition, in thousands of its `rlimit` units.
    z3_work Z3Work = 200;
    /// How many conditions of one query Z3 may give up on before it is asked no more.
    z3_unknowns Z3Unknowns = 16;
    /// The work that Z3 may spend over bit-vectors on one claim to prove or refute, in the same unit.
    z3_goal_work Z3GoalWork = 20000;
    /// The most iterations that are run one by one to find a count.
    unrolled_iterations UnrolledIterations = 128;
    /// How many levels of inner loops are summarised to find an outer loop's recurrences.
    nested_summaries NestedSummaries = 3;
    /// The work that each stage of analysing a loop may take, in units for each of its instructions.
    analysis_work AnalysisWork = 4096;
    /// The work that planning a loop may take, in the same units.
    plan_work PlanWork = 16384;
    /// The work that Z3 may spend on an audit's lightest queries, in thousands of its `rlimit` units.
    audit_work AuditWork = 20;
    /// How many of a function's unproved claims an audit tries harder to prove or refute.
    audit_retries AuditRetries = 12;
}

/// The sizes that were asked of one limit. It prints as a summary and bars.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    name: &'static str,
    limit: usize,
    refused: u64,
    largest: usize,
    /// By the greatest size in the bucket.
    buckets: BTreeMap<usize, u64>,
}

impl Histogram {
    /// The field of [`Limits`].
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// That field's value.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// How many requests there were.
    pub fn requests(&self) -> u64 {
        self.buckets.values().sum()
    }

    /// How many requests were past the limit.
    pub fn refused(&self) -> u64 {
        self.refused
    }

    /// The largest size that was asked for.
    pub fn largest(&self) -> usize {
        self.largest
    }

    /// The ranges of sizes that were asked for, in order, and how often. Past 4, each ends at a power of two.
    pub fn buckets(&self) -> impl Iterator<Item = (std::ops::RangeInclusive<usize>, u64)> + '_ {
        self.buckets.iter().map(|(&top, &count)| (if top <= 4 { top } else { top / 2 + 1 }..=top, count))
    }
}

impl fmt::Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_BAR: u128 = 40;
        let Histogram { name, limit, refused, largest, .. } = self;
        let Some(&most) = self.buckets.values().max() else {
            return writeln!(f, "{name} = {limit}: no requests");
        };
        let requests = self.requests();
        let share = 100.0 * *refused as f64 / requests as f64;
        writeln!(
            f,
            "{name} = {limit}: requests {requests}, largest {largest}, past the limit {refused} ({share:.3}%)"
        )?;
        self.buckets().try_for_each(|(sizes, count)| {
            let (from, to) = sizes.into_inner();
            let label = if from == to { from.to_string() } else { format!("{from}-{to}") };
            let bar = "#".repeat((u128::from(count) * LONGEST_BAR).div_ceil(most.into()) as usize);
            writeln!(f, "{label:>13} {count:>9} {bar}{}", if from > *limit { "  past the limit" } else { "" })
        })
    }
}

/// A [`Histogram`] for every field of [`Limits`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statistics {
    histograms: Vec<Histogram>,
    work: u64,
}

impl Statistics {
    /// Empty histograms.
    pub fn new(limits: &Limits) -> Statistics {
        let empty = |&(limit, name): &(Limit, &'static str)| Histogram {
            name,
            limit: limit.of(limits),
            refused: 0,
            largest: 0,
            buckets: BTreeMap::new(),
        };
        Statistics { histograms: Limit::ALL.iter().map(empty).collect(), work: 0 }
    }

    /// The histograms, in the order of the fields.
    pub fn histograms(&self) -> &[Histogram] {
        &self.histograms
    }

    /// The units of work that were done. Unlike time, they are the same on every run and every machine.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Adds the requests that `other` recorded.
    pub fn merge(&mut self, other: &Statistics) {
        self.work += other.work;
        for (ours, theirs) in self.histograms.iter_mut().zip(&other.histograms) {
            ours.refused += theirs.refused;
            ours.largest = ours.largest.max(theirs.largest);
            for (&top, &count) in &theirs.buckets {
                *ours.buckets.entry(top).or_default() += count;
            }
        }
    }
}

/// The limits in force. Every test of one goes through here, so that it can be recorded.
#[derive(Debug)]
pub(crate) struct Meter {
    limits: Limits,
    record: Option<RefCell<Statistics>>,
    pub work: Work,
}

impl Meter {
    pub(crate) fn new(limits: &Limits, records: bool) -> Meter {
        let record = records.then(|| Statistics::new(limits).into());
        Meter { limits: limits.clone(), record, work: Work::new() }
    }

    #[inline]
    pub(crate) fn get(&self, limit: Limit) -> usize {
        limit.of(&self.limits)
    }

    /// Records a request, and says whether it is within the limit.
    #[inline]
    pub(crate) fn allows(&self, limit: Limit, asked: usize) -> bool {
        self.note(limit, asked);
        asked <= self.get(limit)
    }

    /// Records a request. Work that stops at its limit asks for one more.
    #[inline]
    pub(crate) fn note(&self, limit: Limit, asked: usize) {
        if let Some(record) = &self.record {
            let histogram = &mut record.borrow_mut().histograms[limit as usize];
            histogram.refused += u64::from(asked > histogram.limit);
            histogram.largest = histogram.largest.max(asked);
            let top =
                if asked <= 4 { asked } else { asked.checked_next_power_of_two().unwrap_or(usize::MAX) };
            *histogram.buckets.entry(top).or_default() += 1;
        }
    }

    /// Records the work of one query to Z3. Finding it out costs time, so `work` is called only while recording.
    pub(crate) fn note_work(&self, limit: Limit, work: impl FnOnce() -> u64, is_spent: bool) {
        if self.record.is_some() {
            let (thousands, most) = (work().div_ceil(1000) as usize, self.get(limit));
            self.note(limit, if is_spent { most.saturating_add(1) } else { thousands.min(most) });
        }
    }

    /// The share of work for so many instructions.
    pub(crate) fn share(&self, limit: Limit, instructions: usize) -> u64 {
        (self.get(limit) as u64).saturating_mul((instructions + fixed::analysis::SHARE_MARGIN) as u64)
    }

    /// Records how much of that share was used.
    pub(crate) fn note_share(&self, limit: Limit, instructions: usize, used: u64) {
        let each = used.div_ceil((instructions + fixed::analysis::SHARE_MARGIN) as u64) as usize;
        let is_spent = used >= self.share(limit, instructions);
        self.note(limit, if is_spent { self.get(limit).saturating_add(1) } else { each });
    }

    pub(crate) fn statistics(&self) -> Option<Statistics> {
        let recorded = self.record.as_ref()?.borrow().clone();
        Some(Statistics { work: self.work.total(), ..recorded })
    }
}

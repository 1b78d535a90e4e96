//! `--stats`: what was asked of each limit.
//!
//! Totals are sums and maxima, so the order in which functions finish does not show.

use crate::files::{Answer, Job};
use crate::report::Failure;
use crate::{json, output};
use scev::{Histogram, Limits, Statistics};
use serde::Serialize;
use std::sync::{Mutex, PoisonError};

#[derive(clap::Args)]
pub struct Stats {
    /// End with a histogram of the sizes asked of each limit; with --json, add each function's own to its line
    #[arg(long)]
    stats: bool,
    /// Print only the histograms over all files; with --json, as one object
    #[arg(long)]
    stats_only: bool,
}

/// The histograms of the functions so far.
pub struct Tally<'a> {
    wanted: &'a Stats,
    total: Mutex<Statistics>,
}

#[derive(Serialize)]
struct WithStatistics<T> {
    #[serde(flatten)]
    object: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    statistics: Option<Vec<Requests>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    work: Option<u64>,
}

#[derive(Serialize)]
struct Requests {
    name: &'static str,
    limit: usize,
    requests: u64,
    refused: u64,
    largest: usize,
    buckets: Vec<Bucket>,
}

#[derive(Serialize)]
struct Bucket {
    from: usize,
    to: usize,
    count: u64,
}

impl From<&Histogram> for Requests {
    fn from(histogram: &Histogram) -> Requests {
        let buckets = histogram.buckets().map(|(sizes, count)| Bucket {
            from: *sizes.start(),
            to: *sizes.end(),
            count,
        });
        Requests {
            name: histogram.name(),
            limit: histogram.limit(),
            requests: histogram.requests(),
            refused: histogram.refused(),
            largest: histogram.largest(),
            buckets: buckets.collect(),
        }
    }
}

impl Stats {
    pub fn tally(&self, limits: &Limits) -> Tally<'_> {
        Tally { wanted: self, total: Statistics::new(limits).into() }
    }
}

impl Tally<'_> {
    pub fn is_wanted(&self) -> bool {
        self.wanted.stats || self.wanted.stats_only
    }

    /// Counts one function's statistics, and gives its result in the form that was asked for.
    pub fn answer<T: Serialize>(
        &self,
        job: &Job<'_>,
        own: Option<&Statistics>,
        object: impl FnOnce() -> T,
        text: impl FnOnce() -> String,
    ) -> Answer {
        if let Some(own) = own {
            self.total.lock().unwrap_or_else(PoisonError::into_inner).merge(own);
        }
        if self.wanted.stats_only {
            Answer::default()
        } else if job.wants_json {
            let asked = own.into_iter().flat_map(Statistics::histograms).filter(|each| each.requests() > 0);
            let statistics = self.wanted.stats.then(|| asked.map(Requests::from).collect());
            let work = self.wanted.stats.then(|| own.map_or(0, Statistics::work));
            job.json(WithStatistics { object: object(), statistics, work })
        } else {
            job.text(&text())
        }
    }

    /// Prints the totals, unless they would be a line of JSON among those of functions.
    pub fn print(self, as_json: bool) -> Result<(), Failure> {
        if !self.wanted.stats_only && (as_json || !self.wanted.stats) {
            return Ok(());
        }
        let total = self.total.into_inner().unwrap_or_else(PoisonError::into_inner);
        let all = total.histograms().iter();
        output::print(&match as_json {
            true => json::line(&WithStatistics {
                object: (),
                statistics: Some(all.map(Requests::from).collect()),
                work: Some(total.work()),
            }),
            false => {
                all.map(|each| format!("{each}\n")).collect::<String>()
                    + &format!("units of work: {}\n", total.work())
            }
        })
    }
}

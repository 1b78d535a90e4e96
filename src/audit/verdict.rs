//! The three answers. A refutation always has its run, and an unknown its reason.

use crate::num::Int;
use std::fmt;

/// What the audit found of one claim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds in every run that is free of undefined behaviour.
    Proved,
    /// This run is free of undefined behaviour, and breaks it.
    Refuted(Box<Counterexample>),
    /// Neither was shown, for this reason.
    Unknown(String),
}

impl Verdict {
    /// `proved`, `refuted` or `unknown`.
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Proved => "proved",
            Verdict::Refuted(_) => "refuted",
            Verdict::Unknown(_) => "unknown",
        }
    }
}

/// A whole run that breaks a claim. It prints as a few lines for a bug report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    pub(super) values: Vec<(String, Option<Int>)>,
    pub(super) iterations: Vec<(String, u64)>,
    pub(super) claimed: String,
    pub(super) observed: String,
    pub(super) skipped: u128,
}

impl Counterexample {
    /// The arguments, then the loads and calls that the run made, by name and read as unsigned. `None` is poison.
    ///
    /// A call gives its value each time, and a load wherever memory was not read or written before.
    pub fn values(&self) -> impl Iterator<Item = (&str, Option<&Int>)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_ref()))
    }

    /// The loops that were running when the claim broke, outermost first, each with its iteration from 0.
    pub fn iterations(&self) -> impl Iterator<Item = (&str, u64)> {
        self.iterations.iter().map(|(name, iteration)| (name.as_str(), *iteration))
    }

    /// What the claim comes to on these inputs.
    pub fn claimed(&self) -> &str {
        &self.claimed
    }

    /// What happened instead.
    pub fn observed(&self) -> &str {
        &self.observed
    }

    /// How many iterations were not stepped through, but shown by interval arithmetic to take one path.
    pub fn skipped_iterations(&self) -> u128 {
        self.skipped
    }

    /// How the run was confirmed, in words.
    pub fn method(&self) -> String {
        match self.skipped {
            0 => "replayed step by step in the interpreter".into(),
            skipped => format!(
                "replayed in the interpreter, leaping over {skipped} iterations that interval arithmetic shows \
                 to take one path with constant steps"
            ),
        }
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = |value: Option<&Int>| value.map_or("poison".into(), Int::to_string);
        let inputs: Vec<_> = self.values().map(|(name, it)| format!("{name} = {}", value(it))).collect();
        writeln!(f, "inputs:    {}", if inputs.is_empty() { "none".into() } else { inputs.join(", ") })?;
        let places: Vec<_> =
            self.iterations().map(|(name, at)| format!("iteration {at} of {name}")).collect();
        if !places.is_empty() {
            writeln!(f, "at:        {}", places.join(", "))?;
        }
        write!(f, "claimed:   {}\nobserved:  {}\nconfirmed: {}", self.claimed, self.observed, self.method())
    }
}

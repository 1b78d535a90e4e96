//! The analysis of a function, and its clients. Each module uses only those that are listed before it.

// What is known of a loop, as plain data.
mod summary;
// Bounds that are read straight off the SSA, for the planner.
mod affine;
// The term of each value. It reaches the next two through one trait, `Oracle`.
mod values;
// The facts at each place.
mod facts;
// The counts and maxima of each loop.
mod count;
// The public answers, as plain data.
pub(crate) mod report;
// `ScalarEvolution`, which puts the parts together and answers one question at a time.
pub(crate) mod evolution;
// Its clients.
pub(crate) mod analyzer;
pub(crate) mod cache;
mod claims;
mod plan;
pub(crate) mod speculate;

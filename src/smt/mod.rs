//! The SMT solver, spoken to in SMT-LIB text.
//!
//! `Sat` and `Unsat` are Z3's own answers about exactly the text in scope. Anything else, be it a
//! spent budget, text that Z3 rejects or a build without Z3, is `Unknown`. A session owns its
//! context, so its answers depend on its own history alone.

#[cfg(not(feature = "z3"))]
#[path = "absent.rs"]
mod backend;
#[cfg(feature = "z3")]
#[path = "z3.rs"]
mod backend;

use crate::num::Int;
pub(crate) use backend::Session;

/// Whether the assertions in scope can all hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Sat,
    Unsat,
    Unknown(String),
}

/// The result of [`solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// The values of the wanted constants, in their order.
    Sat(Vec<Int>),
    Unsat,
    Unknown(String),
}

/// Checks one script in a context of its own. Z3 preprocesses harder here than after a `push`.
pub(crate) fn solve(script: &str, rlimit: u32, wanted: &[String]) -> Outcome {
    solve_in(&mut Session::new(), script, rlimit, wanted)
}

/// The same in a new session that the caller keeps.
pub(crate) fn solve_in(session: &mut Session, script: &str, rlimit: u32, wanted: &[String]) -> Outcome {
    session.assert_text(script);
    match session.check(rlimit) {
        Answer::Sat => match wanted.iter().map(|name| session.value(name)).collect() {
            Some(values) => Outcome::Sat(values),
            None => Outcome::Unknown("the model lacks a wanted value".into()),
        },
        Answer::Unsat => Outcome::Unsat,
        Answer::Unknown(reason) => Outcome::Unknown(reason),
    }
}

#[cfg(all(test, feature = "z3"))]
mod tests;

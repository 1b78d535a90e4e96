//! Rewrites a module of LLVM's textual IR by its [plans](crate::plan), and leaves vectorising to LLVM.
//!
//! A loop whose plan has tests gets the guard and a fast copy, and stays as it is for when the guard fails. One whose plan
//! has none is changed in place. All other text is kept.
//!
//! ```
//! let text = std::fs::read_to_string("examples/plans.ll").unwrap();
//! let optimized = scev::optimize::optimize(&text)?;
//! assert!(optimized.remarks().iter().any(|remark| remark.is_change() && remark.function() == "@brighten"));
//! assert_eq!(scev::optimize::optimize(optimized.text())?.text(), optimized.text());
//! # Ok::<(), scev::Error>(())
//! ```

mod choice;
mod code;
mod edits;
mod fast;
mod hazard;
mod place;

use crate::error::Error;
use crate::ir::Function;
use crate::llvm::{Definition, Location, Module};
use crate::plan::Plan;
use choice::Agenda;
use edits::Edits;
use rustc_hash::FxHashSet;

/// Every name that is added starts with this, after its sigil. A function that has such a name is left alone.
const PREFIX: &str = "scev.";

/// A module after [`optimize`].
#[derive(Debug)]
pub struct Optimized {
    text: String,
    remarks: Vec<Remark>,
    unread: Vec<Error>,
}

impl Optimized {
    /// The whole module.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What was done and what stood in the way, function by function.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// Why functions with loops could not be read, at their places in the input. They are left as they were.
    pub fn unread(&self) -> &[Error] {
        &self.unread
    }
}

/// One thing about one loop.
#[derive(Clone, Debug)]
pub struct Remark {
    function: String,
    header: String,
    location: Option<Location>,
    is_change: bool,
    text: String,
}

impl Remark {
    /// The function's name, such as `@f`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The name of the loop's header.
    pub fn header(&self) -> &str {
        &self.header
    }

    /// Where the loop is in the source, if there is debug info.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Whether the loop was rewritten.
    pub fn is_change(&self) -> bool {
        self.is_change
    }

    /// What was done, or why not.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// What [`optimize`] makes of one plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Worth {
    /// It is applied.
    Gains,
    /// It only rules out wrapping, which is left to LLVM's own guards.
    OnlyWrapping,
    /// The loop is too short or too large, has no count, or makes a call.
    Little,
}

/// Weighs a plan of this function by itself.
pub fn worth(function: &Function, plan: &Plan) -> Worth {
    let of =
        function.owns_block(plan.header()).then(|| function.cfg().loop_headed_by(plan.header())).flatten();
    match of.map(|of| choice::weigh(function, of, plan, 0)) {
        Some(Ok(())) => Worth::Gains,
        Some(Err((worth, _))) => worth,
        None => Worth::Little,
    }
}

/// Rewrites the loops that gain by it. Each defined run has the same results, writes and calls as before.
///
/// # Errors
///
/// As for [`Module::parse`].
pub fn optimize(text: &str) -> Result<Optimized, Error> {
    let (module, mut unread) = (Module::parse(text)?, Vec::new());
    // An order of a global's uses would no longer fit.
    let is_ordered = memchr::memmem::find(text.as_bytes(), b"\nuselistorder").is_some();
    let addressed: FxHashSet<&str> =
        text.split("blockaddress(").skip(1).filter_map(|rest| Some(rest.split_once(',')?.0.trim())).collect();
    let mut agendas: Vec<(usize, Agenda)> = Vec::new();
    let mut edits = Edits::new(&module);
    for (index, definition) in module.functions().enumerate().filter(|it| !is_ordered && it.1.may_have_loop())
    {
        match definition.listing() {
            Ok(mut listing) => {
                listing.refusal = listing
                    .refusal
                    .or(addressed.contains(definition.name()).then_some("the address of a block"));
                agendas.push((index, Agenda::start(&definition, &listing, &mut edits)));
            }
            Err(error) => unread.push(error),
        }
    }
    // A plan is made for the text as it stands, so a pass rewrites one loop of each function. The next reads that back.
    let mut text = edits.applied(text);
    while agendas.iter().any(|it| it.1.has_changed) {
        let module = Module::parse(&text)?;
        let (definitions, mut edits): (Vec<Definition<'_>>, _) =
            (module.functions().collect(), Edits::new(&module));
        for (index, agenda) in agendas.iter_mut().filter(|it| it.1.has_changed) {
            agenda.advance(&definitions[*index].listing()?, &mut edits);
        }
        text = edits.applied(&text);
    }
    Ok(Optimized { text, remarks: agendas.into_iter().flat_map(|it| it.1.remarks).collect(), unread })
}

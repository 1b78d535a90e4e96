//! Claims, as an analysis states them. Each is about defined runs only.

use super::statement::{Assertion, Count, Course, Premise, Property, Site, Statement};
use crate::expr::{Expr, Kind, Op, WrapFlags};
use crate::ir::Function;
use crate::num::Int;
use crate::plan::Plan;
use rustc_hash::FxHashSet;
use std::fmt;

/// What a [`Claim`] is about. It prints in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ClaimKind {
    /// A loop's backedge-taken count.
    Exact,
    /// A count, a maximum or a value's expression that holds under assumptions.
    Predicated,
    /// A bound on the count, which may be exact at one of several exits.
    Max,
    /// A value's expression.
    Value,
    /// One wrap flag in the expression of another claim.
    Flag,
    /// An interval that holds a value.
    Range,
    /// An exit that no run takes, perhaps under conditions.
    NeverTaken,
    /// What a value is when its loop is left.
    ExitValue,
    /// A divisor of the count plus one.
    TripMultiple,
    /// All that a [`Plan`] says is true behind its guard.
    Plan,
}

impl ClaimKind {
    /// Every kind, in order.
    pub const ALL: &[ClaimKind] = &[
        Self::Exact,
        Self::Predicated,
        Self::Max,
        Self::Value,
        Self::Flag,
        Self::Range,
        Self::NeverTaken,
        Self::ExitValue,
        Self::TripMultiple,
        Self::Plan,
    ];

    /// Whether it is `exact`, `predicated` or `max`.
    pub fn is_count(self) -> bool {
        matches!(self, Self::Exact | Self::Predicated | Self::Max)
    }

    /// `exact`, `predicated`, `max`, `value`, `flag`, `range`, `never-taken`, `exit-value`, `trip-multiple` or `plan`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Predicated => "predicated",
            Self::Max => "max",
            Self::Value => "value",
            Self::Flag => "flag",
            Self::Range => "range",
            Self::NeverTaken => "never-taken",
            Self::ExitValue => "exit-value",
            Self::TripMultiple => "trip-multiple",
            Self::Plan => "plan",
        }
    }
}

impl fmt::Display for ClaimKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Something that an analysis says of one loop or value. It prints as the analysis put it.
///
/// Variables and loops in its expressions are matched to the function by name. An expression is evaluated on frozen
/// operands, and must not divide by zero. Its wrap flags are claims of their own: see [`Claim::with_flags`].
#[derive(Clone, Debug)]
pub struct Claim {
    pub(super) subject: String,
    pub(super) kind: ClaimKind,
    pub(super) text: String,
    pub(super) content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Statement(Statement<String, String>),
    Plan(Box<Plan>),
    /// With the reason.
    Unreadable(String),
}

impl Claim {
    pub(super) fn new(
        subject: &str,
        kind: ClaimKind,
        text: String,
        assertion: Assertion<String, String>,
    ) -> Claim {
        Claim {
            subject: subject.into(),
            kind,
            text,
            content: Content::Statement(Statement {
                premises: Vec::new(),
                assertion,
                freezes_variables: false,
            }),
        }
    }

    /// Makes it a claim for a client that freezes each variable before it evaluates anything.
    pub(crate) fn freeze_variables(&mut self) {
        if let Content::Statement(statement) = &mut self.content {
            statement.freezes_variables = true;
        }
    }

    /// A claim about the count of a loop, or of the exit from one block.
    pub(crate) fn count(header: &str, expr: &Expr, is_exact: bool, exit: Option<&str>) -> Claim {
        let kind = if is_exact && exit.is_none() { ClaimKind::Exact } else { ClaimKind::Max };
        let text = format!(
            "{}{}backedge-taken count is {}",
            exit.map(|from| format!("leaving from {from}, ")).unwrap_or_default(),
            if is_exact { "" } else { "max " },
            expr.as_constant().map_or_else(|| expr.to_string(), Int::to_string),
        );
        let count = Count { expr: expr.clone(), is_exact, exit: exit.map(String::from) };
        Claim::new(header, kind, text, Assertion::Loop(header.into(), Course::Count(count)))
    }

    /// The claim, for the runs in which all of `checks` are true on entry to a loop.
    pub(crate) fn provided(mut self, kind: ClaimKind, header: &str, checks: &[Expr]) -> Claim {
        let text = with_conditions(&self.text, &Vec::from_iter(checks.iter().map(Expr::to_string)));
        if let Content::Statement(statement) = &mut self.content {
            let premise = |check: &Expr| Premise { header: header.into(), expr: check.clone(), flag: None };
            statement.premises.extend(checks.iter().map(premise));
        }
        Claim { kind, text, ..self }
    }

    /// The loop with this header, such as `%loop`, takes its backedge `count` times.
    pub fn exact(header: &str, count: &Expr) -> Claim {
        Claim::count(header, count, true, None)
    }

    /// It does so whenever all the `i1` expressions in `checks` are true on entry.
    pub fn predicated(header: &str, count: &Expr, checks: &[Expr]) -> Claim {
        Claim::exact(header, count).provided(ClaimKind::Predicated, header, checks)
    }

    /// It never takes its backedge more than `most` times.
    pub fn max(header: &str, most: &Expr) -> Claim {
        Claim::count(header, most, false, None)
    }

    /// No run leaves the loop by an edge between these blocks, if all of `checks` were true on entry.
    pub fn never_taken(header: &str, from: &str, to: &str, checks: &[Expr]) -> Claim {
        let (kind, text) = (ClaimKind::NeverTaken, format!("the exit from {from} to {to} is never taken"));
        let assertion = Assertion::Loop(header.into(), Course::Avoids(from.into(), to.into()));
        Claim::new(header, kind, text, assertion).provided(kind, header, checks)
    }

    /// A run that leaves the loop has entered its header a multiple of `factor` times, if all of `checks` were true
    /// on entry.
    pub fn trip_multiple(header: &str, factor: &Int, checks: &[Expr]) -> Claim {
        let (kind, text) = (ClaimKind::TripMultiple, format!("trip multiple is {factor}"));
        let assertion = Assertion::Loop(header.into(), Course::Multiple(factor.clone()));
        Claim::new(header, kind, text, assertion).provided(kind, header, checks)
    }

    /// Behind its guard, a plan's places keep their values, and its counts, dead exits and recurrences are right.
    pub fn plan(function: &Function, plan: &Plan) -> Claim {
        let tests: Vec<String> = plan.assumptions().map(|it| it.text()).collect();
        let text = match plan.run() {
            Some(run) => format!("its plan holds for a run of {} iterations", run.length()),
            None => "its plan holds".into(),
        };
        Claim {
            subject: function.block_name(plan.header()).into(),
            kind: ClaimKind::Plan,
            text: with_conditions(&text, &tests),
            content: Content::Plan(plan.clone().into()),
        }
    }

    /// The value with this name equals `expr` unless it is poison, and one claim more for each flag in `expr`.
    pub fn value(name: &str, expr: &Expr) -> Vec<Claim> {
        Claim::equals(name, expr, expr.to_string()).with_flags()
    }

    /// The value with this name equals `expr` unless it is poison, if all of `checks` were true on entry to the loop.
    pub fn predicated_value(header: &str, name: &str, expr: &Expr, checks: &[Expr]) -> Claim {
        Claim::equals(name, expr, expr.to_string()).provided(ClaimKind::Predicated, header, checks)
    }

    /// If the value with this name is computed in the iteration that leaves its innermost loop, it is poison or
    /// equals `expr`, which is in values that are known on entry.
    pub fn exit_value(name: &str, expr: &Expr) -> Claim {
        let assertion = Assertion::At(Site::Exit(name.into()), Property::Equals(expr.clone()));
        Claim::new(name, ClaimKind::ExitValue, format!("on exit {expr}"), assertion)
    }

    pub(super) fn equals(name: &str, expr: &Expr, text: String) -> Claim {
        let assertion = Assertion::At(Site::Value(name.into()), Property::Equals(expr.clone()));
        Claim::new(name, ClaimKind::Value, text, assertion)
    }

    pub(crate) fn within(name: &str, start: Int, end: Int, text: String) -> Claim {
        let assertion = Assertion::At(Site::Value(name.into()), Property::Within(start, end));
        Claim::new(name, ClaimKind::Range, text, assertion)
    }

    /// This claim, and then one for each wrap flag anywhere in its expression and its conditions.
    pub fn with_flags(self) -> Vec<Claim> {
        let Content::Statement(statement) = &self.content else { return vec![self] };
        let mut flags = Vec::new();
        if let Some((site, expr)) = statement.assertion.evaluated() {
            // LLVM's flags do not rest on its predicates that a recurrence does not wrap.
            let checks: Vec<_> = statement.premises.iter().filter(|it| it.flag.is_none()).cloned().collect();
            let place = match (self.kind, &statement.assertion) {
                (ClaimKind::Value, _) => "",
                (ClaimKind::ExitValue, _) => ", in the exit value",
                (_, Assertion::At(..)) => ", in the predicated expression",
                _ => ", in a count",
            };
            flags.extend(self.flags_in(expr, site, &checks, place));
        }
        for Premise { header, expr, .. } in &statement.premises {
            flags.extend(self.flags_in(expr, Site::Header(header.clone()), &[], ", in a condition"));
        }
        flags.insert(0, self);
        flags
    }

    fn flags_in(
        &self,
        expr: &Expr,
        site: Site<String, String>,
        premises: &[Premise<String>],
        place: &str,
    ) -> Vec<Claim> {
        let (mut nodes, mut seen, mut may_skip) = (Vec::new(), FxHashSet::default(), false);
        expr.visit(&mut |node| {
            may_skip |= matches!(node.kind(), Kind::Apply(Op::UMinSeq, _));
            nodes.extend((!node.flags().is_empty() && seen.insert(node)).then_some(node));
        });
        let mut claims = Vec::new();
        for node in nodes.into_iter().rev() {
            let flags = [WrapFlags::NUW, WrapFlags::NSW, WrapFlags::NW, WrapFlags::NUSW, WrapFlags::NSSW];
            for flag in flags.into_iter().filter(|&flag| node.flags().contains(flag)) {
                let whole = if may_skip { expr } else { node }.clone();
                let assertion = Assertion::At(
                    site.clone(),
                    Property::Keeps { whole, node: node.clone(), flag, covers_poison: true },
                );
                claims.push(Claim {
                    subject: self.subject.clone(),
                    kind: ClaimKind::Flag,
                    text: format!("{flag} on {node}{place}"),
                    content: Content::Statement(Statement {
                        premises: premises.into(),
                        assertion,
                        freezes_variables: false,
                    }),
                });
            }
        }
        claims
    }

    /// The name of the value, or of the loop's header.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// What it is about.
    pub fn kind(&self) -> ClaimKind {
        self.kind
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(super) fn with_conditions(text: &str, conditions: &[impl std::borrow::Borrow<str>]) -> String {
    if conditions.is_empty() { text.into() } else { format!("{text}, if {}", conditions.join(" and ")) }
}

//! Watching one run for broken claims.
//!
//! Claims are evaluated on the interpreter's values; no formula has a say. A claim that names a value which the run does
//! not know is not judged.

use super::frozen::{Breach, Fault, Frozen, Snapshot};
use super::names::{Names, Operand};
use super::statement::{Assertion, Count, Course, Premise, Property, Site, Statement};
use super::verdict::Counterexample;
use crate::expr::{Expr, Kind, Loop, Variable};
use crate::ir::interpret::{Event, State};
use crate::ir::{Block, Value};
use crate::num::{Int, Sign, Width};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A claim, with the names in it.
#[derive(Clone)]
struct Watched<'a> {
    index: usize,
    statement: &'a Statement,
    variables: Vec<(Variable, Value)>,
    loops: Vec<(Loop, Block)>,
}

/// The claims to watch.
#[derive(Default)]
pub(super) struct Docket<'a> {
    sites: FxHashMap<Site, Vec<Watched<'a>>>,
    /// By header, those about a loop and those with premises on entry to it.
    loops: FxHashMap<Block, Vec<Watched<'a>>>,
    /// The blocks whose exits have counts of their own.
    tests: FxHashSet<Block>,
}

impl<'a> Docket<'a> {
    pub(super) fn add(&mut self, names: &Names<'_>, index: usize, statement: &'a Statement) {
        let mut watched = Watched { index, statement, variables: Vec::new(), loops: Vec::new() };
        let mut note = |node: &Expr| match node.kind() {
            Kind::Variable(variable) => {
                if let Ok(Operand::Value(value)) = names.find_operand(variable) {
                    watched.variables.push((variable.clone(), value));
                }
            }
            Kind::AddRec(of, _) => {
                watched.loops.extend(names.find_loop(of).map(|id| (of.clone(), names.cfg[id].header)))
            }
            _ => {}
        };
        statement.exprs().for_each(|expr| expr.visit(&mut note));
        let header = match &statement.assertion {
            Assertion::Loop(header, course) => {
                if let Course::Count(count) = course {
                    self.tests.extend(count.exit);
                }
                Some(*header)
            }
            Assertion::At(site, _) => {
                self.sites.entry(*site).or_default().push(watched.clone());
                statement.premises.first().map(|premise| premise.header)
            }
        };
        if let Some(header) = header {
            self.loops.entry(header).or_default().push(watched);
        }
    }
}

/// How a loop's activation ended.
#[derive(Clone, Copy, PartialEq)]
enum End {
    /// By an edge from the one block to the other.
    Exit(Block, Block),
    Never,
    /// The run ended inside it.
    Cut,
}

/// One entry into a loop.
struct Activation {
    header: Block,
    /// For each of the loop's claims, as on entry.
    snapshots: Vec<Snapshot>,
    /// Which of the docket's tests it has made.
    tested: FxHashSet<Block>,
    /// The values with claims on exit that the present iteration has computed.
    computed: Vec<Value>,
}

/// An activation that is over.
struct Passage<'a> {
    watched: &'a Watched<'a>,
    activation: &'a Activation,
    taken: Int,
    end: End,
}

pub(super) struct Judge<'a> {
    names: &'a Names<'a>,
    docket: &'a Docket<'a>,
    /// The latest iteration of each loop, by its header.
    latest: FxHashMap<Block, u64>,
    running: Vec<Activation>,
    /// Where the latest edge leads.
    target: Block,
    /// The first breach of each claim, without its inputs.
    pub breaches: BTreeMap<usize, Counterexample>,
}

/// Both readings, if they differ.
fn show(width: Width, value: &Int) -> String {
    let signed = width.read(Sign::Signed, value);
    if signed.is_negative() && width != Width::I1 {
        format!("{value} (signed {signed})")
    } else {
        value.to_string()
    }
}

/// In words, if evaluating `expr` divides by zero.
fn division_by_zero(frozen: &mut Frozen<'_>, expr: &Expr) -> Option<String> {
    let Err(Fault::DividesByZero(node)) = frozen.value(expr) else { return None };
    Some(format!("a division by zero in {node}"))
}

impl<'a> Judge<'a> {
    pub(super) fn new(names: &'a Names<'a>, docket: &'a Docket<'a>) -> Judge<'a> {
        let (latest, running, breaches) = Default::default();
        Judge { names, docket, latest, running, target: names.function.entry(), breaches }
    }

    fn snapshot(&self, watched: &Watched<'_>, state: &State<'_>) -> Snapshot {
        let mut snapshot = Snapshot::default();
        for (variable, value) in &watched.variables {
            match state.value(*value) {
                Some(bits) => _ = snapshot.point.set_value(variable, bits.clone()),
                // The interpreter runs `undef` as poison, but what is computed from it need not be arbitrary.
                None if self.names.has_undef => {}
                None => snapshot.poison.push(variable.clone()),
            }
        }
        for (of, header) in &watched.loops {
            self.latest.get(header).map(|&iteration| snapshot.point.set_iteration(of, iteration));
        }
        snapshot
    }

    pub(super) fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        let docket = self.docket;
        match event {
            Event::Enter(header) if self.names.cfg.loop_headed_by(header).is_some() => {
                let iteration = state.iteration(header).unwrap_or(0);
                self.latest.insert(header, iteration);
                if iteration == 0 {
                    let claims = docket.loops.get(&header).into_iter().flatten();
                    let snapshots = claims.map(|watched| self.snapshot(watched, state)).collect();
                    self.running.push(Activation {
                        header,
                        snapshots,
                        tested: FxHashSet::default(),
                        computed: Vec::new(),
                    });
                }
                self.running.last_mut().into_iter().for_each(|innermost| innermost.computed.clear());
                self.visit(Site::Header(header), state);
            }
            Event::Edge { from, to, .. } => {
                self.target = to;
                if docket.tests.contains(&from) {
                    self.running.iter_mut().for_each(|activation| _ = activation.tested.insert(from));
                }
                self.visit(Site::Test(from), state);
            }
            Event::Exit { from, .. } => {
                let computed = self.running.last_mut().map(|it| std::mem::take(&mut it.computed));
                computed.into_iter().flatten().for_each(|value| self.visit(Site::Exit(value), state));
                self.end_loop(End::Exit(from, self.target));
            }
            Event::Define(value) => {
                if let Some(innermost) =
                    self.running.last_mut().filter(|_| docket.sites.contains_key(&Site::Exit(value)))
                {
                    innermost.computed.push(value);
                }
                self.visit(Site::Value(value), state);
            }
            _ => {}
        }
    }

    fn visit(&mut self, site: Site, state: &State<'_>) {
        let Some(claims) = self.docket.sites.get(&site) else { return };
        let actual = site.value().and_then(|it| self.names.function.width(it).zip(state.value(it)));
        if site.value().is_some() && actual.is_none() {
            return;
        }
        for watched in claims {
            let statement = watched.statement;
            if let (false, Assertion::At(_, property)) =
                (self.breaches.contains_key(&watched.index), &statement.assertion)
            {
                let judge =
                    |frozen: &mut Frozen<'_>| property_breach(frozen, &statement.premises, property, actual);
                self.record(watched, self.snapshot(watched, state).breach(statement, judge));
            }
        }
    }

    /// Ends the loops that are still running when the run is over, of which `endless` never ends.
    pub(super) fn finish(&mut self, endless: Option<Block>) {
        while let Some(innermost) = self.running.last() {
            self.end_loop(if endless == Some(innermost.header) { End::Never } else { End::Cut });
        }
    }

    fn end_loop(&mut self, end: End) {
        let Some(activation) = &self.running.pop() else { return };
        let claims = self.docket.loops.get(&activation.header).into_iter().flatten();
        for (watched, snapshot) in claims.zip(&activation.snapshots) {
            let passage = Passage { watched, activation, taken: self.latest[&activation.header].into(), end };
            let claimed =
                |frozen: &mut Frozen<'_>| Some([passage.broken(frozen)?, passage.observed(self.names)]);
            self.record(watched, snapshot.breach(watched.statement, claimed));
        }
    }

    fn record(&mut self, watched: &Watched<'_>, breach: Option<Breach>) {
        let Some([claimed, observed]) = breach else { return };
        let name = |header| self.names.function.block_name(header).to_string();
        let iterations = self.running.iter().map(|it| (name(it.header), self.latest[&it.header])).collect();
        let breach = Counterexample { values: Vec::new(), iterations, claimed, observed, skipped: 0 };
        self.breaches.entry(watched.index).or_insert(breach);
    }
}

/// `actual` is the site's value, if it has one.
fn property_breach(
    frozen: &mut Frozen<'_>,
    premises: &[Premise],
    property: &Property,
    actual: Option<(Width, &Int)>,
) -> Option<Breach> {
    let shown = || actual.map(|(width, bits)| show(width, bits));
    let breach = match property {
        Property::Equals(expr) => {
            if let Some(division) = division_by_zero(frozen, expr) {
                return Some([division, shown()?]);
            }
            let (claimed, (width, bits)) = (frozen.value(expr).ok()?, actual?);
            (claimed != *bits).then(|| [show(width, &claimed), show(width, bits)])?
        }
        Property::Keeps { whole, node, flag, covers_poison } => {
            frozen.value(whole).ok()?;
            let applies = frozen.is_poison(node).is_some_and(|is_poison| *covers_poison || !is_poison);
            (applies && !frozen.keeps(node, *flag, None)?).then_some(())?;
            let wrapped = show(node.width(), &frozen.value(node).ok()?);
            [format!("no wrap of the kind {flag}"), format!("it has wrapped, and the value is {wrapped}")]
        }
        Property::Within(start, end) => {
            let (width, bits) = actual?;
            (width.wrap(&(bits - start)) >= width.wrap(&(end - start)))
                .then(|| [format!("a value in [{start},{end})"), show(width, bits)])?
        }
    };
    premises.iter().all(|it| frozen.value(&it.expr).is_ok_and(|bit| bit.is_one())).then_some(breach)
}

impl Passage<'_> {
    /// What the claim comes to, if this passage breaks it.
    fn broken(&self, frozen: &mut Frozen<'_>) -> Option<String> {
        let Statement { premises, assertion, .. } = self.watched.statement;
        let mut checks = premises.iter().flat_map(Premise::evaluated);
        if let Some(division) = checks.find_map(|check| division_by_zero(frozen, check)) {
            return Some(division);
        }
        let Assertion::Loop(_, course) = assertion else { return None };
        // A recurrence must not wrap in the iterations that happen, nor in those that are claimed.
        let mut last = self.taken.clone();
        let claimed = match course {
            Course::Count(Count { expr, is_exact, exit }) => {
                if let Some(division) = division_by_zero(frozen, expr) {
                    return exit
                        .is_none_or(|exit| self.activation.tested.contains(&exit))
                        .then_some(division);
                }
                let count = frozen.value(expr).ok()?;
                let must_equal =
                    matches!(self.end, End::Exit(from, _) if *is_exact && exit.is_none_or(|it| it == from));
                (self.end == End::Never || self.taken > count || must_equal && self.taken != count)
                    .then_some(())?;
                if *is_exact {
                    last = last.max(count.clone());
                }
                format!("{}{count} backedges", if *is_exact { "" } else { "at most " })
            }
            Course::Avoids(from, to) => {
                (self.end == End::Exit(*from, *to)).then(|| "the exit is not taken".into())?
            }
            Course::Multiple(factor) => {
                let is_broken =
                    matches!(self.end, End::Exit(..)) && !(&self.taken + 1).mod_floor(factor).is_zero();
                is_broken.then(|| format!("a multiple of {factor} trips"))?
            }
        };
        premises.iter().all(|premise| self.meets(frozen, premise, &last)).then_some(claimed)
    }

    fn meets(&self, frozen: &mut Frozen<'_>, premise: &Premise, last: &Int) -> bool {
        match (premise.flag, premise.expr.kind()) {
            (Some(flag), Kind::AddRec(of, _)) => {
                let is_own = self.watched.loops.contains(&(of.clone(), self.activation.header));
                is_own
                    && self.end != End::Never
                    && frozen.keeps(&premise.expr, flag, Some(last)) == Some(true)
            }
            _ => frozen.value(&premise.expr).is_ok_and(|bit| bit.is_one()),
        }
    }

    fn observed(&self, names: &Names<'_>) -> String {
        let taken = &self.taken;
        match (self.end, &self.watched.statement.assertion) {
            (End::Exit(from, to), Assertion::Loop(_, Course::Avoids(..))) => {
                let [from, to] = [from, to].map(|block| names.function.block_name(block));
                format!("it leaves from {from} to {to} after {taken} backedges")
            }
            (End::Exit(..), Assertion::Loop(_, Course::Multiple(_))) => format!("{} trips", taken + 1),
            (End::Exit(..), _) => format!("{taken} backedges"),
            (End::Never, _) => "the loop never ends".into(),
            (End::Cut, _) => format!("{taken} backedges, and then the run ends inside the loop"),
        }
    }
}

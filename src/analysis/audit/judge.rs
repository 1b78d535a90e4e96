//! Watching one run for broken claims.
//!
//! Claims are evaluated by the expression evaluator on the interpreter's values; no formula has a say. Where the
//! meaning of a claim is in doubt, as when it names poison, it is not judged.

use super::claim::{Count, Names, Operand, Premise, Property, Statement};
use super::verdict::Counterexample;
use crate::expr::{Expr, Kind, Loop, Op, Point, Variable, WrapFlags};
use crate::ir::interpret::{Event, State};
use crate::ir::{Block, Value};
use crate::num::{Int, Sign, Width};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The flags of a recurrence that is not affine take time in its iteration, and are judged up to this one.
const STEPPED: u64 = 300;

/// A claim, with the names in it.
pub(super) struct Watched<'a> {
    pub index: usize,
    statement: &'a Statement,
    variables: Vec<(Variable, Value)>,
    loops: Vec<(Loop, Block)>,
}

/// The claims to watch, by subject.
#[derive(Default)]
pub(super) struct Docket<'a> {
    values: FxHashMap<Value, Vec<Watched<'a>>>,
    loops: FxHashMap<Block, Vec<Watched<'a>>>,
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
        match statement {
            Statement::Count(count) => {
                let premises =
                    count.premises.iter().map(|(Premise::Holds(expr) | Premise::NoWrap(expr, _))| expr);
                premises.chain([&count.expr]).for_each(|expr| expr.visit(&mut note));
                self.loops.entry(count.header).or_default().push(watched);
            }
            Statement::About(value, property) => {
                if let Property::Equals(expr) | Property::Keeps(expr, _) = property {
                    expr.visit(&mut note);
                }
                self.values.entry(*value).or_default().push(watched);
            }
        }
    }
}

/// How a loop's activation ended.
#[derive(Clone, Copy)]
enum End {
    Exit(Block),
    Never,
    /// The run ended inside it.
    Cut,
}

pub(super) struct Judge<'a> {
    names: &'a Names<'a>,
    docket: &'a Docket<'a>,
    /// The latest iteration of each loop, by its header.
    latest: FxHashMap<Block, u64>,
    /// The loops that are running, each with a point for each of its claims.
    running: Vec<(Block, Vec<Point>)>,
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

/// `Some(None)` if a `umin` makes the whole expression poison where `umin_seq` would have been needed.
fn evaluate(expr: &Expr, point: &Point) -> Option<Option<Int>> {
    match (expr.evaluate(point), expr.kind()) {
        (Ok(value), _) => Some(Some(value)),
        (Err(_), Kind::Apply(Op::Min(Sign::Unsigned), operands)) => {
            let is_poison = |it: &Variable| it.name() != "vscale" && point.value(it).is_none();
            operands.iter().any(|it| matches!(it.kind(), Kind::Variable(it) if is_poison(it))).then_some(None)
        }
        _ => None,
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(names: &'a Names<'a>, docket: &'a Docket<'a>) -> Judge<'a> {
        Judge { names, docket, latest: FxHashMap::default(), running: Vec::new(), breaches: BTreeMap::new() }
    }

    fn point(&self, watched: &Watched<'_>, state: &State<'_>) -> Point {
        let mut point = Point::new();
        for (variable, value) in &watched.variables {
            state.value(*value).map(|value| point.set_value(variable, value.clone()));
        }
        for (of, header) in &watched.loops {
            self.latest.get(header).map(|&iteration| point.set_iteration(of, iteration));
        }
        point
    }

    pub(super) fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        let docket = self.docket;
        match event {
            Event::Enter(header) if self.names.cfg.loop_headed_by(header).is_some() => {
                let iteration = state.iteration(header).unwrap_or(0);
                self.latest.insert(header, iteration);
                if iteration == 0 {
                    let points =
                        docket.loops.get(&header).into_iter().flatten().map(|it| self.point(it, state));
                    self.running.push((header, points.collect()));
                }
            }
            Event::Exit { from, .. } => self.end_loop(End::Exit(from)),
            Event::Define(value) => {
                let Some(actual) = state.value(value) else { return };
                for watched in docket.values.get(&value).into_iter().flatten() {
                    if let (false, Statement::About(_, property)) =
                        (self.breaches.contains_key(&watched.index), watched.statement)
                    {
                        let width = self.names.function.width(value).unwrap_or(Width::I1);
                        let breach = property_breach(property, width, actual, &self.point(watched, state));
                        self.record(watched, breach);
                    }
                }
            }
            _ => {}
        }
    }

    /// Ends the loops that are still running when the run is over, of which `endless` never ends.
    pub(super) fn finish(&mut self, endless: Option<Block>) {
        while let Some(&(header, _)) = self.running.last() {
            self.end_loop(if endless == Some(header) { End::Never } else { End::Cut });
        }
    }

    fn end_loop(&mut self, end: End) {
        let Some((header, points)) = self.running.pop() else { return };
        let (docket, taken) = (self.docket, self.latest[&header]);
        for (watched, point) in docket.loops.get(&header).into_iter().flatten().zip(points) {
            if let Statement::Count(count) = watched.statement {
                self.record(watched, count_breach(count, watched, point, taken, end));
            }
        }
    }

    fn record(&mut self, watched: &Watched<'_>, breach: Option<[String; 2]>) {
        let Some([claimed, observed]) = breach else { return };
        let name = |header| self.names.function.block_name(header).to_string();
        let iterations =
            self.running.iter().map(|(header, _)| (name(*header), self.latest[header])).collect();
        let breach = Counterexample { values: Vec::new(), iterations, claimed, observed, skipped: 0 };
        self.breaches.entry(watched.index).or_insert(breach);
    }
}

fn keeps(expr: &Expr, flag: WrapFlags, point: &Point) -> Option<bool> {
    if let Kind::AddRec(of, [_, _, _, ..]) = expr.kind() {
        (*point.iteration(of)? <= Int::from(STEPPED)).then_some(())?;
    }
    expr.with_flags(flag).flags_hold(point).ok()
}

/// What was claimed and what was observed, if they differ.
fn property_breach(property: &Property, width: Width, actual: &Int, point: &Point) -> Option<[String; 2]> {
    match property {
        Property::Equals(expr) => {
            let claimed = evaluate(expr, point).filter(|claimed| claimed.as_ref() != Some(actual))?;
            Some([claimed.map_or("poison".into(), |value| show(width, &value)), show(width, actual)])
        }
        Property::Keeps(expr, flag) => (!keeps(expr, *flag, point)?).then(|| {
            [
                format!("no wrap of the kind {flag}"),
                format!("it has wrapped, and the value is {}", show(width, actual)),
            ]
        }),
        Property::Within(start, end) => (width.wrap(&(actual - start)) >= width.wrap(&(end - start)))
            .then(|| [format!("a value in [{start},{end})"), show(width, actual)]),
    }
}

fn count_breach(
    count: &Count,
    watched: &Watched<'_>,
    mut point: Point,
    taken: u64,
    end: End,
) -> Option<[String; 2]> {
    let (claimed, taken) = (evaluate(&count.expr, &point)?, Int::from(taken));
    let must_equal =
        matches!(end, End::Exit(from) if count.is_exact && count.exit.is_none_or(|exit| exit == from));
    let is_broken = match &claimed {
        Some(claimed) => matches!(end, End::Never) || taken > *claimed || must_equal && taken != *claimed,
        None => must_equal,
    };
    is_broken.then_some(())?;
    // A recurrence must not wrap in the iterations that happen, nor in those that are claimed.
    let last = claimed.clone().filter(|_| count.is_exact).unwrap_or_default().max(taken.clone());
    for premise in &count.premises {
        let holds = match premise {
            Premise::Holds(check) => check.evaluate(&point).ok()?.is_one(),
            Premise::NoWrap(recurrence, flag) => {
                let Kind::AddRec(of, _) = recurrence.kind() else { return None };
                let is_own =
                    watched.loops.contains(&(of.clone(), count.header)) && !matches!(end, End::Never);
                is_own && keeps(recurrence, *flag, point.set_iteration(of, last.clone()))?
            }
        };
        holds.then_some(())?;
    }
    let claimed = claimed.map_or("poison".into(), |claimed| format!("{claimed} backedges"));
    let observed = match end {
        End::Exit(_) => format!("{taken} backedges"),
        End::Never => "the loop never ends".into(),
        End::Cut => format!("{taken} backedges, and then the run ends inside the loop"),
    };
    Some([if count.is_exact { claimed } else { format!("at most {claimed}") }, observed])
}

//! Groups a nest's references, and costs each group for each loop.

use super::access::Access;
use super::shape::{Evidence, Loops, Shape, is_zero};
use super::{CacheNest, LoopCost, Movement, Reference, UNKNOWN_TRIPS, address};
use crate::analysis::evolution::ScalarEvolution;
use crate::expr::Expr;
use crate::logic::{Atom, Context, Poly};
use crate::num::Int;
use rustc_hash::FxHashMap;

/// References to one element are grouped if they are at most this many iterations of the innermost loop apart.
const REUSE_DISTANCE: i32 = 2;

/// An access as an offset into an array.
struct Located {
    base: Poly,
    offset: Poly,
    /// For each loop.
    steps: Vec<Option<Poly>>,
    /// With the element's size, if the offset has a step in every loop.
    subscripts: Option<(Vec<Poly>, Int)>,
}

pub(super) struct Model<'a> {
    pub loops: Loops<'a>,
    pub line: &'a Int,
}

impl Model<'_> {
    pub(super) fn nest(&self, evolution: &mut ScalarEvolution<'_>, accesses: &[Access]) -> CacheNest {
        let located = self.locate(evolution, accesses);
        let (cfg, leaders) = (evolution.values.cfg, self.leaders(accesses, &located));
        let header = |level: usize| cfg[cfg.loop_at(self.loops[level].0.index())].header;
        let (mut lines, mut groups) = (vec![Int::ZERO; self.loops.len()], FxHashMap::default());
        let mut references = Vec::new();
        for ((access, place), leader) in accesses.iter().zip(&located).zip(leaders) {
            let known = groups.len();
            let group = *groups.entry(leader).or_insert(known);
            let mut expr = |poly: &Poly| expression(evolution, poly, access);
            let movement = |(level, step): (usize, &Option<Poly>)| Movement {
                header: header(level),
                stride: step.as_ref().map(&mut expr),
                lines: self.lines(place, level),
            };
            let movements: Vec<Movement> = place.steps.iter().enumerate().map(movement).collect();
            if group == known {
                lines.iter_mut().zip(&movements).for_each(|(sum, movement)| *sum = &*sum + &movement.lines);
            }
            references.push(Reference {
                instruction: access.instruction,
                pointer: access.pointer,
                writes: access.writes,
                base: expr(&place.base),
                subscripts: place
                    .subscripts
                    .as_ref()
                    .map(|(all, element)| (all.iter().map(&mut expr).collect(), element.clone())),
                group,
                movements,
                assumptions: access.published.clone(),
            });
        }
        let cost = |(level, lines): (usize, Int)| LoopCost {
            header: header(level),
            trips: self.loops[level].1.clone(),
            cost: (0..self.loops.len())
                .filter(|&other| other != level)
                .fold(lines, |cost, other| cost * self.trips(other)),
        };
        let mut loops: Vec<LoopCost> = lines.into_iter().enumerate().map(cost).collect();
        loops.sort_by(|a, b| b.cost.cmp(&a.cost));
        CacheNest { headers: (0..self.loops.len()).map(header).collect(), loops, references }
    }

    fn trips(&self, level: usize) -> Int {
        self.loops[level].1.clone().unwrap_or(UNKNOWN_TRIPS.into())
    }

    /// All references to one array get the same shape.
    fn locate(&self, evolution: &ScalarEvolution<'_>, accesses: &[Access]) -> Vec<Located> {
        let keys: Vec<_> = self.loops.iter().map(|each| each.0).collect();
        let place = |access: &Access| {
            let base = address::base(&evolution.values, &access.address);
            let steps = address::steps(&evolution.values.prover.terms, &access.address, &keys);
            Located { offset: &access.address - &base, base, steps, subscripts: None }
        };
        let mut located: Vec<Located> = accesses.iter().map(place).collect();
        let mut arrays: FxHashMap<Poly, Vec<usize>> = FxHashMap::default();
        for (index, place) in
            located.iter().enumerate().filter(|each| each.1.steps.iter().all(Option::is_some))
        {
            arrays.entry(place.base.clone()).or_default().push(index);
        }
        for members in arrays.into_values() {
            let evidence = members.iter().map(|&index| Evidence {
                offset: &located[index].offset,
                steps: located[index].steps.iter().flatten().collect(),
                size: accesses[index].size,
                declared: &accesses[index].declared,
            });
            let shape = Shape::of(&evidence.collect::<Vec<_>>(), self.loops, self.line);
            for index in members {
                located[index].subscripts =
                    Some((shape.subscripts(&located[index].offset), shape.element.clone()));
            }
        }
        located
    }

    /// For each access, the one that leads its group. Lower addresses lead, so the order of the instructions and the
    /// direction of a distance do not matter.
    fn leaders(&self, accesses: &[Access], located: &[Located]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..accesses.len()).collect();
        order.sort_by_key(|&index| &accesses[index].address.constant);
        let mut leaders = vec![0; accesses.len()];
        let (mut by_address, mut highest) = (FxHashMap::default(), FxHashMap::default());
        for index in order {
            let address = &accesses[index].address;
            let is_near =
                |&leader: &usize| &address.constant - &accesses[leader].address.constant < *self.line;
            let same_lines = highest.get(&address.terms).copied().filter(is_near);
            let same_element = || {
                let step = located[index].steps.last()?.as_ref()?;
                let shifted = |by: i32| address.combine(&Int::ONE, step, &by.into());
                (-REUSE_DISTANCE..=REUSE_DISTANCE).find_map(|by| by_address.get(&shifted(by)).copied())
            };
            leaders[index] = same_lines.or_else(same_element).unwrap_or_else(|| {
                by_address.insert(address.clone(), index);
                highest.insert(&address.terms, index);
                index
            });
        }
        leaders
    }

    /// The lines that one run of a loop touches, if it is innermost.
    fn lines(&self, place: &Located, level: usize) -> Int {
        let trips = self.trips(level);
        let Some(step) = &place.steps[level] else { return trips };
        if is_zero(step) {
            return Int::ONE;
        }
        let moves = |subscript: &Poly, level: usize| {
            subscript.atoms().any(|atom| atom == Atom::Iteration(self.loops[level].0))
        };
        let mover = |subscript: &Poly| (0..self.loops.len()).rfind(|&level| moves(subscript, level));
        let subscripts = place.subscripts.as_ref().map_or(&[][..], |all| &all.0);
        // Subscripts at the end that no loop moves only pick a part of an element.
        let before_last =
            &subscripts[..subscripts.iter().rposition(|each| mover(each).is_some()).unwrap_or(0)];
        match (before_last.iter().position(|subscript| moves(subscript, level)), step.as_number()) {
            (None, Some(stride)) if stride.abs() < *self.line => (trips * stride.abs()).div_ceil(self.line),
            (None, _) => trips,
            (Some(own), _) => {
                let mut between: Vec<usize> =
                    before_last[own + 1..].iter().filter_map(mover).filter(|&other| other != level).collect();
                between.sort_unstable();
                between.dedup();
                between.into_iter().fold(trips, |lines, other| lines * self.trips(other))
            }
        }
    }
}

fn expression(evolution: &mut ScalarEvolution<'_>, poly: &Poly, access: &Access) -> Expr {
    let prover = &mut evolution.values.prover;
    let term = address::term(&mut prover.terms, poly, access.width);
    let term = prover.simplify(Context::default(), term);
    evolution.part(term, &access.at())
}

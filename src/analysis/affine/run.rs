//! Forms for a run of iterations, which starts wherever the loop happens to be.
//!
//! The run's length is one more fixed atom. Goals are proved for any length. Then each requirement that is a line in it is
//! solved, and the length is defined as the greatest that they all allow.
//!
//! Data gets bounds in the same way. The loads of neighbouring elements of an array are a *stream*, and an atom stands for
//! the bitwise or of all the elements that the run will read. No element is greater than that.

use super::atoms::{Bound, Definition, Origin, Side};
use super::form::Atom;
use super::{Form, Held, Needs, Nest, Reading, Requirement, Site};
use crate::ir::{Block, Cast, EdgeId, Op, Type, Value};
use crate::limits::fixed::affine::{FASTEST_STREAM, LONGEST_RUN, MOST_STREAMS, SHORTEST_RUN, WIDEST_WINDOW};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Sign, Width};
use rustc_hash::FxHashMap;

/// Memory is mapped in aligned pieces of at least 2^12 bytes.
const PAGE_BITS: u32 = 12;

pub(super) struct RunState {
    pub length: Atom,
    /// The loads that may be scanned, each with the sign that its users read it by.
    scannable: FxHashMap<Value, Sign>,
    /// The edges to slow paths. The guard has to show that none is taken, and what comes after may count on that.
    bypassed: Vec<EdgeId>,
    streams: Vec<Stream>,
    elements: FxHashMap<Value, Reading>,
}

#[derive(Clone)]
pub(in crate::analysis) struct Stream {
    /// Each with the bytes by which its address is past that of the first.
    pub loads: Vec<(Value, i64)>,
    /// The address of the first load in the run's first iteration.
    pub start: Reading,
    /// The bytes that each iteration adds to the addresses: a multiple of an element's size, of either sign.
    pub pace: i64,
    pub width: Width,
    pub sign: Sign,
    bits: Atom,
}

impl Stream {
    pub(in crate::analysis) fn size(&self) -> i64 {
        i64::from(self.width.bits() / 8)
    }

    /// The least and the greatest of its loads' distances.
    pub(in crate::analysis) fn span(&self) -> (i64, i64) {
        self.loads.iter().fold((0, 0), |(least, most), load| (least.min(load.1), most.max(load.1)))
    }

    /// Whether its loads pass over no element. The others might be data of another kind, with any bits.
    pub(in crate::analysis) fn is_dense(&self) -> bool {
        let is_loaded = |place: i64| self.loads.iter().any(|load| (load.1 - place) % self.pace == 0);
        (0..self.pace.abs() / self.size()).all(|index| is_loaded(index * self.size()))
    }

    /// The bytes from its start to the lowest element of a run of this length, and to the end of the highest.
    pub(in crate::analysis) fn extent(&self, length: &Form) -> [Form; 2] {
        let (least, most) = self.span();
        let end = most + self.size();
        let travel = length.clone().offset(-1).scaled(&self.pace.into());
        match self.pace > 0 {
            true => [Form::number(least), travel.offset(end)],
            false => [travel.offset(least), Form::number(end)],
        }
    }
}

impl Nest<'_> {
    /// Makes all that follows speak of one run. The root has no loop inside it, and all its exits are among the checks.
    pub(in crate::analysis) fn begin_run(
        &mut self,
        instructions: &[Value],
        bypassed: &[EdgeId],
        may_scan: impl Fn(Value) -> bool,
    ) {
        let function = self.function;
        let length = self
            .atoms
            .add(Origin::Fixed(Definition::Length(Vec::new())), Interval::new(SHORTEST_RUN, LONGEST_RUN));
        let iteration = self.iteration(self.root);
        self.atoms[iteration].range = Interval::new(0, LONGEST_RUN - 1);
        let is_signed = instructions.iter().any(|&it| matches!(function[it].op, Op::Overflows(_, Signed, _)));
        let mut scannable = FxHashMap::default();
        for &value in instructions {
            match function[value].op {
                Op::Load(..) if may_scan(value) => {
                    _ = scannable.insert(value, if is_signed { Signed } else { Unsigned })
                }
                Op::Cast(Cast::Extend(sign), narrow) if scannable.contains_key(&narrow) => {
                    scannable.insert(narrow, sign);
                }
                _ => {}
            }
        }
        self.run = Some(RunState {
            length,
            scannable,
            bypassed: bypassed.to_vec(),
            streams: Vec::new(),
            elements: FxHashMap::default(),
        });
    }

    pub(in crate::analysis) fn run_length(&self) -> Option<Form> {
        Some(self.run.as_ref()?.length.into())
    }

    pub(in crate::analysis) fn streams(&self) -> &[Stream] {
        self.run.as_ref().map_or(&[], |run| &run.streams)
    }

    pub(super) fn is_bypassed(&self, edge: EdgeId) -> bool {
        let bypassed = self.run.iter().flat_map(|run| &run.bypassed);
        bypassed.copied().any(|slow| self.cfg.edge_dominates(self.function, slow, edge.from))
    }

    pub(in crate::analysis) fn is_counter_in_memory(&self, load: Value) -> bool {
        matches!(self.held.get(&load), Some(Held::Counter(..)))
    }

    pub(super) fn is_scan(&self, atom: Atom) -> bool {
        self.streams().iter().any(|stream| stream.bits == atom)
    }

    /// What a load gives, if it steps through an array that may be scanned.
    pub(super) fn element(&mut self, load: Value, sign: Sign) -> Option<Reading> {
        let own_sign = *self.run.as_ref()?.scannable.get(&load)?;
        let known = self.run.as_ref()?.elements.get(&load).cloned();
        let reading = known.or_else(|| self.new_element(load, own_sign))?;
        Some(Reading { is_exact: sign == own_sign, ..reading })
    }

    fn new_element(&mut self, load: Value, sign: Sign) -> Option<Reading> {
        let (address, Type::Int(width)) = self.function.plain_access(load)? else { return None };
        if ![Width::I16, Width::I32, Width::I64].contains(&width)
            || self.function.width(address)? != Width::I64
        {
            return None;
        }
        let mut start = self.reading(address, Unsigned)?;
        let [first, step] = start.form.as_line(self.iteration(self.root))?;
        let size = i64::from(width.bits() / 8);
        let pace = step.as_number()?.to_i64()?;
        let fastest = FASTEST_STREAM * size;
        if pace == 0 || pace % size != 0 || !(-fastest..=fastest).contains(&pace) || !self.is_fixed(&first) {
            return None;
        }
        start.form = first;
        let needs = start.needs;
        let bits = Form::from(self.join_stream(load, start, pace, width, sign)?);
        let mut bounds = vec![Bound::whole(Side::High, bits.clone(), needs)];
        if sign == Signed {
            bounds.push(Bound::whole(Side::Low, (-&bits).offset(-1), needs));
        }
        let range = self.ranger.ranges(load, width).get(sign).clone();
        let atom = self.atoms.add(Origin::Changing(self.function[load].block?), range);
        self.atoms[atom].bounds = bounds;
        self.atoms[atom].reach = Some(bits.offset(i64::from(sign == Signed)));
        let reading = Reading { form: atom.into(), is_exact: true, needs };
        self.run.as_mut()?.elements.insert(load, reading.clone());
        Some(reading)
    }

    fn join_stream(
        &mut self,
        load: Value,
        start: Reading,
        pace: i64,
        width: Width,
        sign: Sign,
    ) -> Option<Atom> {
        let base = self.provenance(load)?;
        for index in 0..self.streams().len() {
            let stream = &self.streams()[index];
            let apart = &start.form - &stream.start.form;
            let Some(distance) = apart.as_number().and_then(Int::to_i64) else { continue };
            let is_near = distance % stream.size() == 0
                && distance.unsigned_abs() <= WIDEST_WINDOW * stream.size() as u64;
            if is_near
                && (stream.pace, stream.width, stream.sign) == (pace, width, sign)
                && self.provenance(stream.loads[0].0) == Some(base)
            {
                let stream = &mut self.run.as_mut()?.streams[index];
                stream.loads.push((load, distance));
                stream.start.needs |= start.needs;
                return Some(stream.bits);
            }
        }
        if self.streams().len() == MOST_STREAMS {
            return None;
        }
        let leaf = Definition::Leaf { value: load, sign: Unsigned, clamp: None };
        let bits = self.atoms.add(Origin::Fixed(leaf), Interval::new(0, width.greatest(sign)));
        self.run.as_mut()?.streams.push(Stream { loads: vec![(load, 0)], start, pace, width, sign, bits });
        Some(bits)
    }

    /// The pointer that a load's address is an offset from, if a guard can read that.
    pub(in crate::analysis) fn provenance(&self, load: Value) -> Option<Value> {
        let (mut pointer, _) = self.function.plain_access(load)?;
        loop {
            let data = &self.function[pointer];
            if let Some(held) = self.held.get(&pointer) {
                return Some(held.name());
            }
            match &data.op {
                _ if !self.is_inside(pointer) => return Some(pointer),
                Op::Address(address) => pointer = address.base(),
                Op::Parameter(_) if data.block == Some(self.cfg[self.root].header) => return Some(pointer),
                _ => return None,
            }
        }
    }

    /// The bits of a value that the guard can read, as a true integer.
    pub(in crate::analysis) fn on_entry(&mut self, value: Value) -> Option<Reading> {
        if self.function[value].block == Some(self.cfg[self.root].header) && !self.held.contains_key(&value) {
            return Some(Reading::exact(self.loaded(value, self.function.width(value)?, Unsigned)));
        }
        self.reading(value, Unsigned)
    }

    /// The true address of a stream's element that is so many bytes past its start, if the first iteration reads that.
    pub(in crate::analysis) fn certain_address(
        &mut self,
        stream: &Stream,
        load: Value,
        distance: i64,
    ) -> Option<Form> {
        let address = stream.start.form.clone().offset(distance);
        let is_exact = self.reading(self.function.plain_access(load)?.0, Unsigned)?.is_exact;
        Some(if is_exact { address } else { self.wrapped(address, Width::I64, Unsigned) })
    }

    /// What keeps a stream's elements in the page of the one that is so many bytes past its start.
    pub(in crate::analysis) fn within_page(&mut self, stream: &Stream, distance: i64) -> Option<Needs> {
        let site = Site::at(self.cfg[self.root].header);
        let place = self.wrapped(stream.start.form.clone().offset(distance), Width::of(PAGE_BITS), Unsigned);
        let [lowest, end] =
            stream.extent(&self.run_length()?).map(|bytes| (&place + &bytes).offset(-distance));
        let room = (-&end).offset(1 << PAGE_BITS);
        Some(self.require_as_it_is(lowest, site)? | self.require_as_it_is(room, site)?)
    }

    pub(in crate::analysis) fn run_iteration(&mut self) -> Form {
        self.iteration(self.root).into()
    }

    /// A remainder of a counter goes up with it, until it comes to the divisor.
    pub(super) fn ring_index(
        &mut self,
        dividend: Reading,
        divisor: Reading,
        width: Width,
        block: Block,
    ) -> Option<Reading> {
        self.run.as_ref()?;
        let [start, step] = dividend.form.as_line(self.iteration(self.root))?;
        if !step.as_number()?.is_positive() || !self.is_fixed(&start) || !self.is_fixed(&divisor.form) {
            return None;
        }
        let header = Site::at(self.cfg[self.root].header);
        let mut needs = dividend.needs | divisor.needs | self.require_fit(&start, width, Unsigned, header)?;
        let definition = Definition::Remainder { operands: [start, divisor.form.clone()], width };
        let first = Form::from(self.atoms.define(definition, Interval::full(width, Unsigned), Vec::new()));
        let form = &first + &step.times(&self.run_iteration())?;
        needs |= self.require((&divisor.form - &form).offset(-1), Site::at(block))?;
        Some(Reading { form, is_exact: true, needs })
    }

    /// Defines the run's length. A requirement `rest - pace * length` is then met by definition if the shortest run meets it.
    pub(in crate::analysis) fn solve_for_length(&mut self, needs: Needs) {
        let Some(length) = self.run.as_ref().map(|run| run.length) else { return };
        let mut limits: Vec<(Form, Int)> = Vec::new();
        for position in needs.positions() {
            let Requirement::NotNegative(form) = &self.requirements[position] else { continue };
            let Some([rest, slope]) = form.as_line(length) else { continue };
            let Some(pace) = slope.as_number().map(|slope| -slope) else { continue };
            let is_scanned = |value: Value| self.streams().iter().any(|stream| stream.loads[0].0 == value);
            if !pace.is_positive() || !Width::I64.holds(Unsigned, &pace) || self.reads(&rest, &is_scanned) {
                continue;
            }
            self.requirements[position] =
                Requirement::NotNegative(rest.clone().offset(-&pace * Int::from(SHORTEST_RUN)));
            let limit = (rest, pace);
            let covers = |tight: &(Form, Int), loose: &(Form, Int)| {
                !self.range(&loose.0.combine(&tight.1, &tight.0, &-&loose.1)).lo.is_negative()
            };
            if !limits.iter().any(|other| covers(other, &limit)) {
                limits.retain(|other| !covers(&limit, other));
                limits.push(limit);
            }
        }
        self.atoms[length].origin = Origin::Fixed(Definition::Length(limits));
    }
}

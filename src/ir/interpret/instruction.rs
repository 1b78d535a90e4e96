//! Running one instruction: its result, then its attributes.

use super::{Cell, Event, Machine, Outcome, Reply, Request, Step, arithmetic};
use crate::ir::{Attributes, BinaryOp, Call, ConstantData, Flags, Op, Terminator, Type, Value};
use crate::num::{Int, Width};

/// Some value that keeps the attributes, if one is easy to find.
fn least(attributes: &Attributes) -> Int {
    let starts = attributes.ranges.iter().flatten().map(|interval| interval.0.clone());
    let candidates = [Int::ZERO, Int::pow2(attributes.align_log2)].into_iter().chain(starts);
    candidates.filter(|bits| attributes.admit(bits)).min().unwrap_or_default()
}

impl<'f> Machine<'f, '_> {
    /// Gives a value its result. False if it is an `invoke` that unwinds instead.
    pub(super) fn execute(&mut self, value: Value) -> Step<bool> {
        let data = &self.state.function[value];
        let is_trusted = self.host.trusts(value, &self.state);
        let mut cell = match &data.op {
            Op::Call(call) => match self.call(value, call)? {
                Some(result) => result,
                None => return Ok(false),
            },
            _ => self.evaluate(value)?,
        };
        cell = cell.filter(|_| is_trusted);
        if let Some(pointer) = cell.as_mut().filter(|_| data.ty.is_pointer()) {
            let is_new = pointer.origin.is_none();
            pointer.origin.get_or_insert(value);
            if is_new && self.state.has_memory {
                self.adopt(value, pointer)?;
            }
        }
        if let Some(attributes) = &data.attributes {
            cell = cell.filter(|cell| attributes.admit(&cell.bits));
            if attributes.noundef && cell.is_none() {
                return Err(Outcome::Undefined("a `noundef` value is poison"));
            }
        }
        self.state.cells[value.index()] = cell;
        Ok(true)
    }

    /// What has no width is run as a bit that nobody reads.
    pub(super) fn width(&self, value: Value) -> Width {
        self.state.function.width(value).unwrap_or(Width::I1)
    }

    fn request(&mut self, value: Value, request: Request<'_>) -> Reply {
        self.interactions += 1;
        self.host.supply(value, request, &self.state)
    }

    fn accept(&self, value: Value, reply: Reply) -> Step<Option<Cell>> {
        match reply {
            Reply::Any => Ok(Some(least(self.state.function.attributes(value)).into())),
            Reply::Value(bits) => Ok(Some(self.width(value).wrap(&bits).into())),
            Reply::Poison => Ok(None),
            Reply::Unwind | Reply::Stop => Err(Outcome::Stopped),
        }
    }

    fn ask(&mut self, value: Value, request: Request<'_>) -> Step<Option<Cell>> {
        let reply = self.request(value, request);
        self.accept(value, reply)
    }

    /// `None` if it unwinds to a block of this function.
    fn call(&mut self, value: Value, call: &Call) -> Step<Option<Option<Cell>>> {
        if call.noundef.iter().any(|&argument| self.state.bits(argument).is_none()) {
            return Err(Outcome::Undefined("poison is passed as `noundef`"));
        }
        let function = self.state.function;
        let is_invoked = function[value].block.is_some_and(|block| {
            matches!(function[block].terminator, Terminator::Opaque { call, unwind: Some(_), .. } if call == Some(value))
        });
        let arguments: Vec<_> =
            call.operands.iter().map(|&argument| self.state.bits(argument).cloned()).collect();
        if self.state.has_memory {
            self.run_callee(value, call)?;
            if call.memory.intrinsic.is_some() && function.width(value).is_none() && !call.no_return {
                return Ok(Some(Some(Int::ZERO.into())));
            }
        }
        match self.request(value, Request::Call(call.callee.as_deref(), &arguments)) {
            Reply::Stop => Err(Outcome::Stopped),
            Reply::Unwind if is_invoked => Ok(None),
            Reply::Unwind if call.effects.may_unwind => Err(Outcome::Stopped),
            Reply::Unwind => Err(Outcome::Undefined("a `nounwind` call unwinds")),
            _ if call.no_return && is_invoked => Ok(None),
            _ if call.no_return => Err(Outcome::Stopped),
            reply => match call.returned {
                Some(argument) => Ok(Some(self.state.cell(argument))),
                None if reply == Reply::Any && self.state.has_memory && function[value].ty.is_pointer() => {
                    let found = self.some_pointer(value)?;
                    Ok(Some(found.or(self.accept(value, reply)?)))
                }
                None => self.accept(value, reply).map(Some),
            },
        }
    }

    pub(super) fn allocate(
        &mut self,
        value: Value,
        size: Option<u64>,
        data: Option<&'f ConstantData>,
    ) -> Step<Option<Cell>> {
        let start = match self.request(value, Request::Address) {
            Reply::Any => self.addresses.free_address(size, self.state.function.attributes(value).align_log2),
            reply => self.accept(value, reply)?.ok_or(Outcome::Stopped)?.bits,
        };
        if &start + Int::from(size.unwrap_or(0)) >= self.width(value).modulus() {
            return Err(Outcome::Stopped);
        }
        let pointer = self.addresses.allocate(start, size, data);
        if self.state.has_memory {
            self.back(value, &pointer, size.ok_or(Outcome::OutOfSteps)?)?;
        }
        Ok(Some(pointer))
    }

    /// It is asked for once in a run, on behalf of the first value that needs it.
    fn vscale(&mut self, value: Value) -> Step<Int> {
        if let Some(known) = &self.addresses.vscale {
            return Ok(known.clone());
        }
        let range = self.state.function.vscale_range;
        let (least, greatest) = range.map_or((1, None), |(least, greatest)| (least.max(1), greatest));
        let vscale = match self.request(value, Request::Arbitrary) {
            Reply::Any => Int::from(least),
            Reply::Value(vscale) => vscale,
            _ => return Err(Outcome::Stopped),
        };
        if vscale < Int::from(least)
            || greatest.is_some_and(|greatest| vscale > Int::from(greatest))
            || (range.is_some() && vscale.exact_log2().is_none())
        {
            return Err(Outcome::Undefined("`vscale` is out of its range"));
        }
        Ok(self.addresses.vscale.insert(vscale).clone())
    }

    fn evaluate(&mut self, value: Value) -> Step<Option<Cell>> {
        let function = self.state.function;
        let (data, width) = (&function[value], self.width(value));
        let null_is_valid = |pointer: Value| function.may_access_null(function[pointer].ty);
        let nothing = Some(Cell::from(Int::ZERO));
        Ok(match &data.op {
            Op::Argument(index) => self.arguments[*index].as_ref().map(|bits| width.wrap(bits).into()),
            Op::Global(global) => {
                let size = global.size.or(self.state.has_memory.then_some(global.extent));
                self.allocate(value, size, global.data.as_ref())?
            }
            Op::Alloca { size } => self.allocate(value, *size, None)?,
            Op::VScale => {
                Some(self.vscale(value)?).filter(|vscale| vscale.bit_len() <= width.bits()).map(Cell::from)
            }
            Op::Freeze(operand) => match self.state.cell(*operand) {
                None => self.ask(value, Request::Arbitrary)?.or(nothing),
                frozen => frozen,
            },
            Op::Select([condition, yes, no]) => self
                .state
                .bits(*condition)
                .and_then(|bit| self.state.cell(*if bit.is_zero() { no } else { yes })),
            Op::Address(address) => {
                if address.scales.iter().any(|scale| scale.scalable) {
                    self.vscale(value)?;
                }
                self.addresses.address(&self.state, address, data.flags, data.ty)
            }
            Op::Assume(condition) | Op::Guard(condition) => match self.state.bits(*condition) {
                Some(bit) if !bit.is_zero() => nothing,
                Some(_) if matches!(data.op, Op::Guard(_)) => return Err(Outcome::Stopped),
                _ => return Err(Outcome::Undefined("an assumption is false or poison")),
            },
            Op::Load(access, address) => {
                let pointer =
                    self.addresses.check(self.state.cell(*address), *access, null_is_valid(*address))?;
                if self.state.has_memory {
                    return self.load(value, *access, &pointer);
                }
                match data
                    .ty
                    .width()
                    .filter(|_| access.is_plain())
                    .and_then(|width| self.addresses.constant(&pointer, width))
                {
                    Some(known) => Some(known.into()),
                    None if data
                        .ty
                        .width()
                        .is_some_and(|width| self.addresses.holds_address(&pointer, width)) =>
                    {
                        // Which address that is, is the host's choice.
                        let reply = match self.request(value, Request::Load(&pointer.bits)) {
                            Reply::Any => Reply::Value(Int::ONE),
                            Reply::Value(bits) if self.width(value).wrap(&bits).is_zero() => {
                                Reply::Value(Int::ONE)
                            }
                            reply => reply,
                        };
                        self.accept(value, reply)?
                    }
                    None => self.ask(value, Request::Load(&pointer.bits))?,
                }
            }
            Op::Store(access, [address, stored]) => {
                let pointer =
                    self.addresses.check(self.state.cell(*address), *access, null_is_valid(*address))?;
                self.interactions += u64::from(access.ordered);
                if self.state.has_memory {
                    self.store(value, *access, &pointer, *stored)?;
                }
                self.host.observe(Event::Store(&pointer.bits, *stored), &self.state);
                nothing
            }
            Op::Opaque(opaque) if data.ty == Type::Other && opaque.speculatable => nothing,
            Op::Opaque(opaque) => {
                if self.state.has_memory && opaque.effects.writes {
                    opaque.operands.iter().for_each(|&operand| self.escape(operand));
                    self.meddle(value, &[], true, None);
                }
                self.ask(value, Request::Arbitrary)?
            }
            op => {
                if let Op::Binary(BinaryOp::Div(sign) | BinaryOp::Rem(sign), [a, b]) = *op
                    && !data.flags.has(Flags::TOTAL)
                {
                    arithmetic::check_division(sign, width, self.state.bits(a), self.state.bits(b))?;
                }
                // A pointer that is masked or copied stays in its object; an integer is in none.
                let source = op.operands().first().filter(|_| data.ty.is_pointer());
                let source = source.and_then(|&source| self.state.cell(source)).unwrap_or(Int::ZERO.into());
                self.integer(op, data.flags, width).map(|bits| Cell { bits, ..source })
            }
        })
    }

    /// The operations that are poison if an operand is.
    fn integer(&self, op: &Op, flags: Flags, width: Width) -> Option<Int> {
        let bits = |operand: Value| self.state.bits(operand);
        match *op {
            Op::Constant(ref constant) => Some(constant.clone()),
            Op::Binary(op, [a, b]) => arithmetic::binary(op, flags, width, bits(a)?, bits(b)?),
            Op::Unary(op, a) => arithmetic::unary(op, flags, width, bits(a)?),
            Op::Compare(predicate, [a, b]) => {
                arithmetic::compare(predicate, flags, self.width(a), bits(a)?, bits(b)?)
            }
            Op::ThreeWay(sign, [a, b]) => {
                let order = self.width(a).read(sign, bits(a)?).cmp(&self.width(a).read(sign, bits(b)?));
                Some(width.wrap(&Int::from(order as i32)))
            }
            Op::Overflows(op, sign, [a, b]) => {
                Some(arithmetic::overflows(op, sign, self.width(a), bits(a)?, bits(b)?).into())
            }
            Op::FunnelShift { left, operands: [a, b, c] } => {
                Some(arithmetic::funnel_shift(left, width, [bits(a)?, bits(b)?, bits(c)?]))
            }
            Op::Cast(cast, a) => arithmetic::cast(cast, flags, self.width(a), width, bits(a)?),
            _ => None,
        }
    }
}

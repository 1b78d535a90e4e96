//! The check that a function keeps the invariant of [`Function`]: types, edges and dominance.

use super::{BinaryOp, Block, Cfg, EdgeId, Function, Op, Terminator, Type, Value};
use rustc_hash::FxHashSet;

/// The first thing that is wrong with a function.
pub(crate) struct Violation {
    /// The origin of the instruction or parameter at fault.
    pub origin: u32,
    pub message: String,
}

pub(crate) fn verify(function: &Function) -> Result<(), Violation> {
    let at = |origin| move |message| Violation { origin, message };
    if let Some(&parameter) = function[function.entry()].parameters.first() {
        return Err(at(function[parameter].origin)("the entry block cannot have a phi or parameter".into()));
    }
    for &block in &function.layout {
        terminator(function, block).map_err(at(function[block].origin))?;
    }
    let cfg = Cfg::without_loops(function);
    for &block in &function.layout {
        let data = &function[block];
        let available = |operand, position, edge| available(function, &cfg, operand, block, position, edge);
        for &value in &data.instructions {
            let (instruction, blame) = (&function[value], at(function[value].origin));
            types(function, value).map_err(blame)?;
            for &operand in instruction.op.operands() {
                available(operand, instruction.position, None).map_err(blame)?;
            }
        }
        if let Some(operand) = data.terminator.operand() {
            available(operand, u32::MAX, None).map_err(at(data.origin))?;
        }
        for (edge, target) in function.successors(block) {
            for (&argument, &parameter) in
                function.edge(edge).arguments.iter().zip(&function[target].parameters)
            {
                available(argument, u32::MAX, Some(edge)).map_err(at(function[parameter].origin))?;
            }
        }
    }
    Ok(())
}

/// For a use at `position` in `block`, or on an `edge` out of it.
fn available(
    function: &Function,
    cfg: &Cfg,
    value: Value,
    block: Block,
    position: u32,
    edge: Option<EdgeId>,
) -> Result<(), String> {
    let Some(home) = function[value].block.filter(|_| cfg.is_reachable(block)) else { return Ok(()) };
    let defined = match function[home].terminator {
        // An `invoke` has a result only where it returned.
        Terminator::Opaque { call: Some(call), unwind: Some(_), .. } if call == value => {
            let returned = EdgeId { from: home, index: 0 };
            edge == Some(returned) || cfg.edge_dominates(function, returned, block)
        }
        _ => cfg.is_available(function, value, block, position),
    };
    if defined {
        return Ok(());
    }
    let (name, user) = (function.value_name(value), function.block_name(block));
    Err(if home == block {
        format!("{name} is used before its definition")
    } else {
        format!("{name} is used before its definition: a path to {user} does not define it")
    })
}

fn expect(function: &Function, value: Value, wanted: Type) -> Result<(), String> {
    match function[value].ty {
        found if found == wanted => Ok(()),
        found => Err(format!("an operand is {found}, where {wanted} is expected")),
    }
}

fn types(function: &Function, value: Value) -> Result<(), String> {
    let (data, type_of) = (&function[value], |value: Value| function[value].ty);
    let all = |operands: &[Value], ty| operands.iter().try_for_each(|&operand| expect(function, operand, ty));
    let demand = |holds: bool, message: &str| if holds { Ok(()) } else { Err(message.to_owned()) };
    match &data.op {
        Op::Binary(BinaryOp::And, [pointer, _]) if data.ty.is_pointer() => {
            expect(function, *pointer, data.ty)
        }
        Op::Binary(..) | Op::Unary(..) | Op::FunnelShift { .. } => all(data.op.operands(), data.ty),
        Op::Compare(_, pair) => {
            demand(type_of(pair[0]) != Type::Other, "only integers and pointers can be compared")?;
            all(pair, type_of(pair[0]))
        }
        Op::ThreeWay(_, pair) => {
            demand(
                matches!(data.ty, Type::Int(width) if width.bits() > 1),
                "the result cannot hold -1, 0 and 1",
            )?;
            all(pair, type_of(pair[0]))
        }
        Op::Select([condition, arms @ ..]) => {
            expect(function, *condition, Type::BOOL).and_then(|()| all(arms, data.ty))
        }
        Op::Assume(condition) | Op::Guard(condition) => expect(function, *condition, Type::BOOL),
        Op::Load(_, address) | Op::Store(_, [address, _]) => {
            demand(type_of(*address).is_pointer(), "the address is not a pointer")
        }
        _ => Ok(()),
    }
}

fn terminator(function: &Function, block: Block) -> Result<(), String> {
    let terminator = &function[block].terminator;
    if terminator.edges().iter().any(|edge| edge.target == function.entry()) {
        return Err("no edge may lead to the entry block".into());
    }
    match terminator {
        Terminator::Branch { condition, .. } => expect(function, *condition, Type::BOOL),
        Terminator::Switch { cases, .. } => {
            let mut seen = FxHashSet::default();
            let repeated = cases.iter().find(|&case| !seen.insert(case));
            repeated.map_or(Ok(()), |case| Err(format!("this switch has the case {case} twice")))
        }
        _ => Ok(()),
    }
}

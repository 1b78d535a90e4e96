//! What of a plan can be written in this function's text, for its target, and without leading LLVM astray.

use super::code::COUNTER;
use super::hazard;
use super::remark::Refusal;
use super::target::Target;
use crate::ScalarEvolution;
use crate::expr::Expr;
use crate::ir::{About, Aliasing, Function, Interference, LoopId, Op, Type, Value};
use crate::llvm::{Listing, Local};
use crate::plan::{CountedExit, Load, Plan};
use std::cell::OnceCell;

/// A plan that can be applied, with those of its claims that are put to use.
pub(super) struct Rewrite {
    pub plan: Plan,
    pub of: LoopId,
    /// The values that are computed from iteration numbers instead. Addresses follow them, and keep their bases.
    pub widened: Vec<(Value, Expr)>,
    pub exits: Vec<CountedExit>,
    /// LLVM is told not to vectorise the loop that a failed guard falls back on.
    pub keeps_original_scalar: bool,
    /// Stores to fixed places, each with the loop's other accesses that never touch that place.
    pub lone_stores: Vec<(Value, Vec<Value>)>,
}

pub(super) struct Host<'a, 'm> {
    pub function: &'a Function,
    pub listing: &'a Listing<'m>,
    pub target: Target,
    pub evolution: ScalarEvolution<'a>,
    pub aliasing: OnceCell<Aliasing<'a>>,
}

impl Host<'_, '_> {
    pub(super) fn rewrite(&mut self, of: LoopId, plan: &Plan) -> Result<Rewrite, Refusal> {
        let (function, cfg) = (self.function, self.function.cfg());
        for test in plan.assumptions() {
            self.can_write(plan, &test.check())?;
        }
        for load in plan.loads() {
            self.can_load(plan, load)?;
        }
        if let Some(run) = plan.run() {
            self.can_write(plan, run.length())?;
        }
        for scan in plan.scans() {
            self.can_name(scan.base())?;
            self.can_write(plan, scan.offset())?;
            if self.listing.type_of(function, scan.base()).as_deref() != Some("ptr") {
                return Err(Refusal::TypedScan);
            }
        }
        let is_pad = |inner: LoopId| {
            self.listing
                .statements(cfg[inner].header)
                .iter()
                .any(|statement| statement.opcode == "landingpad")
        };
        if cfg.loops_within(of).any(is_pad) {
            return Err(Refusal::EnteredByException);
        }
        let is_inside = |value: Value| function[value].block.is_some_and(|block| cfg.contains(of, block));
        if plan.is_guarded() && self.listing.untyped().iter().any(|&it| is_inside(it)) {
            return Err(Refusal::UnknownType);
        }
        let mut widened = plan.recurrences().to_vec();
        widened.retain(|(value, expr)| {
            let is_index = !matches!(function[*value].op, Op::Address(_));
            is_index && !function[*value].ty.is_pointer() && self.can_write(plan, expr).is_ok()
        });
        let mut exits = plan.counted_exits().to_vec();
        exits.retain(|exit| exit.count().width() <= COUNTER && self.can_write(plan, exit.count()).is_ok());
        let keeps_original_scalar = plan.is_guarded() && hazard::has_cut(function, of);
        let lone_stores = if plan.run().is_some() { self.lone_stores(of) } else { Vec::new() };
        let rewrite = Rewrite { plan: plan.clone(), of, widened, exits, keeps_original_scalar, lone_stores };
        if hazard::may_mislead_llvm(function, &mut self.evolution, &rewrite) {
            return Err(Refusal::MixedWraps);
        }
        Ok(rewrite)
    }

    /// `push` stores its vector's length in each iteration. LLVM moves that out of the copy only if it is told that it may.
    fn lone_stores(&self, of: LoopId) -> Vec<(Value, Vec<Value>)> {
        let (function, cfg) = (self.function, self.function.cfg());
        let instructions = cfg.blocks(of).iter().flat_map(|&block| &function[block].instructions).copied();
        let accesses: Vec<Value> = instructions
            .filter(|&it| matches!(function[it].op, Op::Load(access, _) | Op::Store(access, _) if !access.ordered))
            .collect();
        let mut found = Vec::new();
        for &store in &accesses {
            let Op::Store(_, [address, _]) = function[store].op else { continue };
            if function[address].block.is_some_and(|block| cfg.contains(of, block)) {
                continue;
            }
            let aliasing = self.aliasing.get_or_init(|| Aliasing::new(function));
            let mut apart = accesses.clone();
            apart.retain(|&other| {
                other != store
                    && aliasing.interference(About::Bytes, store, other, Some(of)) == Interference::None
            });
            found.push((store, apart));
        }
        found
    }

    fn can_write(&self, plan: &Plan, expr: &Expr) -> Result<(), Refusal> {
        if !self.target.can_compute(expr) {
            return Err(Refusal::NeedsLibrary);
        }
        for variable in expr.variables() {
            self.can_name(plan.source(&variable).ok_or(Refusal::Unnamed)?)?;
        }
        Ok(())
    }

    /// Only pointers of the first address space are taken apart.
    fn can_name(&self, value: Value) -> Result<(), Refusal> {
        let data = &self.function[value];
        let has_name = match data.op {
            Op::Global(_) => self.function.value_name(value).starts_with('@'),
            Op::Parameter(_) => true,
            _ => self.listing.name(Local::Value(value)).is_some(),
        };
        let is_plain = matches!(data.ty, Type::Int(_) | Type::Pointer { space: 0, .. });
        if has_name && is_plain && self.listing.type_of(self.function, value).is_some() {
            Ok(())
        } else {
            Err(Refusal::Unnamed)
        }
    }

    fn can_load(&self, plan: &Plan, load: &Load) -> Result<(), Refusal> {
        match load.known() {
            Some(known) => self.can_name(known)?,
            None => {
                self.can_name(load.base())?;
                self.can_write(plan, load.offset())?;
            }
        }
        let type_of = |value: Value| self.listing.type_of(self.function, value);
        let held = type_of(load.known().unwrap_or(load.value()));
        if held.is_none() || load.loads().iter().chain(load.copies()).any(|&value| type_of(value) != held) {
            return Err(Refusal::SeveralTypes);
        }
        Ok(())
    }
}

//! What compilers seldom leave in a counted loop, and an analysis may forget.

use super::writer::Writer;

impl Writer {
    /// The chance of something that only an unusual case has.
    pub fn rarely(&mut self, percent: u32) -> bool {
        self.options.unusual && self.extra(percent)
    }

    /// Something in the body, whose result is available afterwards.
    pub fn oddity(&mut self) {
        let (ty, a, b) = (self.ty.clone(), self.variant(), self.invariant(50));
        let value = match self.random.u32(..11) {
            0 => self.irreducible_cycle(a, b),
            1 => return self.invoke(),
            2 => {
                let (name, edge) = (self.pick(&["abs", "ctlz", "cttz"]), self.chance(30));
                self.emit(format!("call {ty} @llvm.{name}.{ty}({ty} {a}, i1 {edge})"))
            }
            3 => {
                let (condition, missing) = (self.any_condition(), self.pick(&["poison", "undef"]));
                self.select(&condition, &a, missing)
            }
            4 => {
                let condition = self.any_condition();
                self.select(&condition, &a, &b)
            }
            5 => {
                let opcode = self.pick(&["sadd.sat", "ssub.sat", "uadd.sat", "usub.sat", "sshl.sat"]);
                self.binary(opcode, &a, &b)
            }
            6 => {
                let other = self.variant();
                self.arbitrary_operation(&b, &other)
            }
            7 => {
                // It runs in some iterations only, so it may divide by what is zero in the others.
                let (condition, other) = (self.any_condition(), self.variant());
                self.merged(&ty, &condition, other, |w| w.arbitrary_operation(&a, &b))
            }
            8 if self.options.width > 4 => {
                let size = self.random.u32(1..8);
                let slot = self.within(0, |w| w.emit(format!("alloca [{size} x i8]")));
                let address = self.offset("i8", &slot, &a);
                self.emit(format!("load {ty}, ptr {address}, align 1"))
            }
            _ => return self.narrow_index(),
        };
        self.pool.push(value);
    }

    /// The same condition, kept in an integer of another width and tested again.
    pub fn retested(&mut self, condition: String) -> String {
        let bits = self.pick(&[1, 2, 8]);
        let flag = match self.random.u32(..3) {
            0 => self.emit(format!("select i1 {condition}, i{bits} -1, i{bits} 0")),
            1 => {
                let opposite = self.emit(format!("add i1 {condition}, true"));
                let flag = self.resize("u", &opposite, 1, bits);
                return self.emit(format!("icmp eq i{bits} {flag}, 0"));
            }
            _ => self.resize("u", &condition, 1, bits),
        };
        self.emit(format!("icmp ne i{bits} {flag}, 0"))
    }

    /// A phi of `otherwise`, and of what `arm` writes in a block that runs if `condition` holds.
    pub fn merged(
        &mut self,
        ty: &str,
        condition: &str,
        otherwise: String,
        arm: impl FnOnce(&mut Writer) -> String,
    ) -> String {
        let (head, then, join) = (self.current, self.block("then"), self.block("join"));
        self.branch(condition, then, join);
        self.enter(then);
        let (value, name) = (arm(self), self.fresh("r"));
        self.jump(join);
        self.enter(join);
        self.write_phi(join, &name, ty, &[(head, otherwise), (then, value)]);
        name
    }

    /// Two blocks that lead to each other, and can both be entered first.
    fn irreducible_cycle(&mut self, start: String, bound: String) -> String {
        let (ty, head, condition) = (self.ty.clone(), self.current, self.any_condition());
        let [left, right, next] = ["left", "right", "body"].map(|stem| self.block(stem));
        let [x, y] = ["x", "y"].map(|stem| self.fresh(stem));
        self.branch(&condition, left, right);
        self.enter(left);
        let further = self.binary("add", &x, "1");
        self.jump(right);
        self.enter(right);
        let again = self.compare("ult", &y, &bound);
        self.branch(&again, left, next);
        self.write_phi(left, &x, &ty, &[(head, start.clone()), (right, y.clone())]);
        self.write_phi(right, &y, &ty, &[(head, start), (left, further)]);
        self.enter(next);
        y
    }

    /// A call whose unwinding leaves the loop, goes on with it, or is undefined.
    fn invoke(&mut self) {
        let [next, pad] = ["body", "pad"].map(|stem| self.block(stem));
        self.unwinds = true;
        self.terminate(format!(
            "invoke void @effect() to label {} unwind label {}",
            self.label(next),
            self.label(pad)
        ));
        self.enter(pad);
        self.emit("landingpad { ptr, i32 } cleanup".into());
        match self.random.u32(..3) {
            0 => self.terminate("unreachable".into()),
            1 => self.jump(next),
            _ => {
                let exit = self.leave();
                self.jump(exit);
            }
        }
        self.enter(next);
    }

    /// An address whose index is a narrower counter, so that it is a recurrence only if that does not wrap.
    fn narrow_index(&mut self) {
        let (width, sign, start) = (self.options.width, self.sign(), self.invariant(30));
        let bits = self.random.u32(width.div_ceil(2)..=width);
        let (ty, base, step) = (format!("i{bits}"), self.invariant_pointer(), self.pick(&["1", "1", "-1"]));
        let first = self.before_loop(|w| w.resize(sign, &start, width, bits));
        let mut index = self.counter_at(&ty, &first, |w, i| w.binary_at(&ty, "add", i, step));
        if self.chance(40) {
            index = self.binary_at(&ty, "add", &index, &index);
        }
        let index = self.resize(sign, &index, bits, width);
        self.offset("i8", &base, &index);
        self.pool.push(index);
    }
}

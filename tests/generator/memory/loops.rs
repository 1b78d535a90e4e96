//! The function's control flow: its entry, its loops and its ends.

use super::{Counter, DATA, LENGTH, Writer};

const DECLARATION: &str = "call void @llvm.experimental.noalias.scope.decl(metadata !32)";

impl Writer {
    pub(super) fn function(&mut self, seed: u64) -> String {
        let arguments: Vec<String> = (0..3).map(|index| self.argument(index)).collect();
        let arguments = arguments.join(", ").replace("INT", &self.int);
        let int = &self.int;
        self.text = format!(
            "define void @f{seed}({arguments}, {int} noundef %n, {int} noundef %m, {int} noundef %start) {{\nentry:\n"
        );
        if self.unusual
            && self.one_in(3)
            && let Some(index) = self.some_header()
        {
            self.line("%slot = alloca [3 x i8]");
            self.line(format!("call void @llvm.memcpy.p0.p0.INT(ptr %slot, ptr %v{index}, INT 3, i1 false)"));
            self.buffers[index].has_stack_header = true;
        }
        for (index, field) in (0..3).flat_map(|index| [(index, DATA), (index, LENGTH)]) {
            if self.one_in(4) {
                self.buffers[index].fields[field] = Some(self.field(index, field));
            }
        }
        if self.unusual && self.one_in(4) {
            self.leak();
        }
        let is_nest = self.one_in(3);
        // The scope is declared on entry, in one of the loops, or nowhere.
        let declared_at = if self.has_scopes { self.random.usize(..4) } else { usize::MAX };
        if declared_at == 0 {
            self.line(DECLARATION);
        }
        self.write_loop(is_nest, declared_at);
        if self.unusual && self.one_in(4) {
            self.leak();
        }
        self.line("br label %done");
        self.label("done");
        self.line("ret void");
        self.text += "panic:\n  call void @fail()\n  unreachable\n";
        self.text += "trap:\n  call void @llvm.trap()\n  unreachable\n";
        self.text += "report:\n  call void @log()\n  br label %panic\n}\n";
        std::mem::take(&mut self.text)
    }

    fn write_loop(&mut self, has_inner: bool, declared_at: usize) {
        self.loops += 1;
        let [head, body, latch, exit] = ["loop", "body", "latch", "exit"].map(|stem| self.fresh(stem));
        let (counter, depth) = (self.fresh("%i"), self.counters.len());
        let spanned = (depth == 0 && !has_inner && self.one_in(2)).then(|| self.random.usize(..3));
        let is_global = self.one_in(12);
        let bound = |writer: &mut Writer| match spanned {
            Some(index) => writer.field(index, LENGTH),
            None if is_global => writer.value("load INT, ptr @limit"),
            None => ["%n", "%m"][depth].to_owned(),
        };
        let (start, step) =
            (self.pick(&["0", "0", "0", "1", "%start"]), self.pick(&["1", "1", "1", "1", "2"]));
        let test = self.pick(&["ult", "ult", "ult", "ne", "slt", "ule"]);
        let test = if test == "ule" && spanned.is_some() { "ult" } else { test };
        let is_rotated = self.one_in(2);

        // As after GVN, a field is loaded before the loop, and again only after what may have changed it.
        let field = self.random.usize(..2);
        let carried =
            self.some_header().filter(|&it| self.buffers[it].fields[field].is_none() && self.one_in(2));
        let carried = carried.map(|index| (index, self.load_field(index, field), self.fresh("%field")));
        let walked = self.one_in(5).then(|| self.random.usize(..3));
        let walked = walked.map(|index| (index, self.field(index, DATA), self.fresh("%p")));
        let mut limit = "%n".to_owned();
        if is_rotated {
            limit = bound(self);
            let enters = self.value(format!("icmp {test} INT {start}, {limit}"));
            self.line(format!("br i1 {enters}, label %{head}, label %{exit}"));
        } else {
            self.line(format!("br label %{head}"));
        }
        let (before, loaded) = (self.block.clone(), self.data.len());
        self.label(&head);
        let mut phi = |ty: &str, name: &str, first: &str| {
            self.line(format!("{name} = phi {ty} [ {first}, %{before} ], [ {name}.next, %{latch} ]"));
        };
        let field_type = ["ptr", "INT"][field];
        phi("INT", &counter, start);
        carried.iter().for_each(|(_, first, name)| phi(field_type, name, first));
        walked.iter().for_each(|(_, first, name)| phi("ptr", name, first));
        if let Some((index, _, name)) = &carried {
            self.buffers[*index].fields[field] = Some(name.clone());
        }
        if !is_rotated {
            limit = bound(self);
            let more = self.value(format!("icmp {test} INT {counter}, {limit}"));
            self.line(format!("br i1 {more}, label %{body}, label %{exit}"));
            self.label(&body);
        }
        if declared_at == depth + 1 {
            self.line(DECLARATION);
        }
        let walker = walked.as_ref().map(|(index, _, name)| (*index, name.clone()));
        let spans_buffer = spanned.is_some() || is_global;
        self.counters.push(Counter {
            name: counter.clone(),
            spans_buffer,
            bound: limit,
            exit: exit.clone(),
            walker,
        });
        (0..self.random.usize(usize::from(!has_inner)..3)).for_each(|_| self.statement(true));
        if has_inner {
            self.write_loop(false, declared_at);
        } else if !self.one_in(4) {
            self.write_element();
        }

        if let Some((index, _, name)) = &carried {
            let (skips, from, write) =
                (self.one_in(2).then(|| self.condition()), self.block.clone(), self.fresh("write"));
            let mut incoming = String::new();
            if let Some(skips) = skips {
                self.line(format!("br i1 {skips}, label %{latch}, label %{write}"));
                self.label(&write);
                self.write_element();
                incoming = format!(", [ {name}, %{from} ]");
            }
            let (again, from) = (self.load_field(*index, field), self.block.clone());
            self.line(format!("br label %{latch}"));
            self.label(&latch);
            self.line(format!("{name}.next = phi {field_type} [ {again}, %{from} ]{incoming}"));
            self.buffers[*index].fields[field] = Some(format!("{name}.next"));
        } else {
            self.line(format!("br label %{latch}"));
            self.label(&latch);
        }
        if let Some((index, _, name)) = &walked {
            let (flag, size) = (self.pick(&["", "inbounds "]), self.buffers[*index].element);
            self.line(format!("{name}.next = getelementptr {flag}i8, ptr {name}, INT {size}"));
        }
        let (flags, progress) = (self.pick(&["", "", "nuw ", "nsw "]), self.pick(&["", ", !llvm.loop !40"]));
        self.line(format!("{counter}.next = add {flags}INT {counter}, {step}"));
        if is_rotated {
            let limit = bound(self);
            let more = self.value(format!("icmp {test} INT {counter}.next, {limit}"));
            self.line(format!("br i1 {more}, label %{head}, label %{exit}{progress}"));
        } else {
            self.line(format!("br label %{head}{progress}"));
        }
        carried.iter().for_each(|(index, ..)| self.buffers[*index].fields[field] = None);
        self.data.truncate(loaded);
        self.counters.pop();
        self.label(&exit);
    }
}

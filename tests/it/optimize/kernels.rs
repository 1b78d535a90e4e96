//! Random loops in C, over the views of `tests/cases/native/kernel.h`.

use fastrand::Rng;

struct Writer {
    random: Rng,
    element: &'static str,
    is_nest: bool,
    sites: u32,
}

/// A file with one kernel for each seed, and a table of them.
pub fn source(seeds: std::ops::Range<u64>) -> String {
    let kernels: String = seeds.clone().map(kernel).collect();
    let names: String = seeds.map(|seed| format!("NAME(k{seed}), ")).collect();
    format!("#include \"kernel.h\"\n{kernels}kernel *NAME(all)[] = {{{names}0}};\n")
}

pub fn kernel(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), element: "", is_nest: false, sites: 0 };
    writer.element = writer.pick(&["uint8_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"]);
    writer.is_nest = writer.random.u8(..4) == 0;
    let body: String = (0..writer.random.u8(1..=2)).map(|_| writer.statement()).collect();
    let mut code = writer.around("i", "n", &body);
    if writer.is_nest {
        let after = writer.pick(&["", "", "sum += y;", "c->position++;"]);
        code = writer.around("y", "m", &(code + after));
    } else if writer.random.u8(..8) == 0 {
        let body = writer.statement();
        code += &writer.around("i", "n", &body);
    }
    let inputs = "struct view *a, struct view *b, struct view *c, uint64_t n, uint64_t m, uint64_t k";
    format!(
        "uint64_t NAME(k{seed})({inputs}) {{\nuint64_t sum = 0, kept = 0;\n{code}return sum + kept;\n}}\n"
    )
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn around(&mut self, i: &str, n: &'static str, body: &str) -> String {
        let ty = self
            .pick(&["uint64_t", "uint64_t", "uint32_t", "uint32_t", "int", "short", "uint16_t", "uint8_t"]);
        let bound = self.pick(&[n, n, n, "a->length", "b->width", "a->length / 2"]);
        let bound = if self.random.bool() { format!("({ty})({bound})") } else { bound.into() };
        let (start, step) =
            (self.pick(&["0", "0", "0", "1", "k"]), self.pick(&["1", "1", "1", "1", "2", "3", "k"]));
        let body = format!("TICK;\n{body}");
        let head = match self.random.u8(..12) {
            0 => format!("for (; {i} <= {bound}; {i} += {step}) {{ {body} }}"),
            1 => format!("for (; {i} != {bound}; {i} += {step}) {{ {body} }}"),
            2 => format!("for ({i} = {bound}; {i}-- > {start};) {{ {body} }}"),
            3 => format!("do {{ {body} }} while (++{i} < {bound});"),
            4 => format!("for (uint32_t left = {bound}; left; left--, {i} += {step}) {{ {body} }}"),
            // As Rust walks `lo..=hi`.
            5 => format!(
                "{ty} next = {i}, last = {bound}; for (_Bool done = 0; !done && next <= last;) \
                 {{ {i} = next; if (next < last) next++; else done = 1; {body} }}"
            ),
            _ => format!("for (; {i} < {bound}; {i} += {step}) {{ {body} }}"),
        };
        format!(
            "{{ {ty} {i} = {start}; {head} {} }}\n",
            if self.random.u8(..4) == 0 { format!("sum += {i};") } else { "".into() }
        )
    }

    /// The statements that check an element, and the element.
    fn access(&mut self) -> (String, String) {
        let rows = ["y * n + i", "(uint32_t)(y * n + i)", "y * b->width + i", "i * m + y", "y", "y + i"];
        let plain =
            ["i", "i", "i", "i", "i + 1", "i + k", "2 * i + 1", "n - 1 - i", "i / 2", "i & 63", "i * k", "k"];
        let odd = [
            "(uint32_t)(k + i)",
            "(uint8_t)(i + k)",
            "(int8_t)i",
            "kept",
            "sum & 255",
            "c->position++",
            "i < k ? i : k",
        ];
        let index = match self.random.u8(..4) {
            0 => self.pick(&odd),
            1 | 2 if self.is_nest => self.pick(&rows),
            _ => self.pick(&plain),
        };
        self.sites += 1;
        let (view, site) = (self.pick(&["a", "b", "c"]), self.sites);
        let test = match self.random.u8(..6) {
            0 | 1 => "0".into(),
            2 => format!("(uint64_t)(uint32_t)at{site} + 4 > {view}->length"),
            3 => format!("at{site} < 0 || at{site} >= (int64_t){view}->length"),
            _ => format!("(uint64_t)at{site} >= {view}->length"),
        };
        let check =
            format!("int64_t at{site} = {index}; if ({test}) fail({site}, at{site}, {view}->length);\n");
        (check, format!("AT({}, {view}, at{site})", self.element))
    }

    fn statement(&mut self) -> String {
        let ((before, from), (between, to)) = (self.access(), self.access());
        let rest = match self.random.u8(..16) {
            0 | 1 => "sum += x;".into(),
            2 => format!("if (x & 1) {{ {between} {to} = x; }}"),
            3 => format!("{between} {to} = x; kept += x & 1;"),
            4 => self
                .pick(&[
                    "if (x == 3) break;",
                    "if (x == 3) return i;",
                    "if (x == 3) shrink(a);",
                    "sum += (uint64_t)i * i;",
                ])
                .into(),
            5..=7 => format!("{between} {to} += x;"),
            _ => format!("{between} {to} = x + 1;"),
        };
        format!("{{ {before} uint64_t x = {from}; {rest} }}\n")
    }
}

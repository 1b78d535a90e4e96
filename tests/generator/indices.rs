//! What tensor compilers make: indices that are flattened, tiled, split, padded and flattened again, and the tests that
//! mask them. Each question is built from its smallest form, by steps that keep the value.

use fastrand::Rng;

/// Texts over `i32` values.
pub struct Index {
    pub question: String,
    pub answer: String,
    /// Each after those that its bound names.
    pub variables: Vec<Variable>,
}

/// From `least` up to, and not including, `end`: a number, or an earlier variable.
pub struct Variable {
    pub name: String,
    pub least: i64,
    pub end: String,
}

impl Variable {
    pub fn fact(&self) -> String {
        let Variable { name, least, end } = self;
        if *least < 0 {
            format!("{least} <= signed({name}) < {end}")
        } else {
            format!("{least} <= {name} < {end}")
        }
    }
}

/// How the compiler divides.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Unsigned,
    Floor,
    Truncating,
    Bits,
}

struct Maker {
    rng: Rng,
    dialect: Dialect,
    /// How many more sizes may be variables.
    symbols: u32,
    variables: Vec<Variable>,
}

pub fn index(seed: u64) -> Index {
    let mut rng = Rng::with_seed(seed);
    let dialect = [Dialect::Unsigned, Dialect::Floor, Dialect::Floor, Dialect::Truncating, Dialect::Bits]
        [rng.usize(..5)];
    let symbols = if dialect != Dialect::Bits && rng.u8(..3) == 0 { 2 } else { 0 };
    let mut maker = Maker { rng, dialect, symbols, variables: Vec::new() };
    let [question, answer] = match maker.rng.u8(..8) {
        0 => maker.round_trip(),
        1 => maker.coordinate(),
        2 => maker.transposed(),
        3 => maker.retiled(),
        4 => maker.padded(),
        5 => maker.row_mask(),
        6 => maker.tile_mask(),
        _ => maker.reshaped(),
    };
    Index { question, answer, variables: maker.variables }
}

fn product(sizes: &[String]) -> String {
    let number: i64 = sizes.iter().filter_map(|size| size.parse::<i64>().ok()).product();
    let symbols = sizes.iter().filter(|size| size.starts_with('%'));
    symbols.fold(
        number.to_string(),
        |all, size| if all == "1" { size.clone() } else { format!("({all} * {size})") },
    )
}

impl Maker {
    fn variable(&mut self, least: i64, end: &str) -> String {
        let name = format!("%{}{}", ["a", "k", "x"][self.rng.usize(..3)], self.variables.len());
        self.variables.push(Variable { name: name.clone(), least, end: end.into() });
        name
    }

    fn size(&mut self) -> String {
        if self.symbols > 0 && self.rng.bool() {
            self.symbols -= 1;
            return self.variable(1, "40");
        }
        let choices: &[i64] =
            if self.dialect == Dialect::Bits { &[2, 4, 8, 16] } else { &[2, 3, 4, 5, 6, 7, 8, 12, 16] };
        choices[self.rng.usize(..choices.len())].to_string()
    }

    fn sizes(&mut self, count: std::ops::RangeInclusive<usize>) -> Vec<String> {
        (0..self.rng.usize(count)).map(|_| self.size()).collect()
    }

    /// An index that no size bounds. It may be negative if that leaves the question's identity true.
    fn leading(&mut self, may_truncate: bool) -> String {
        let allows = self.dialect == Dialect::Floor || (self.dialect == Dialect::Truncating && may_truncate);
        let least = if allows && self.rng.bool() { -200 } else { 0 };
        self.variable(least, "200")
    }

    /// A leading index, and one below each size.
    fn coordinates(&mut self, sizes: &[String]) -> Vec<String> {
        let mut all = vec![self.leading(false)];
        all.extend(sizes.iter().map(|size| self.variable(0, size)));
        all
    }

    fn operate(&self, names: [&str; 4], a: &str, size: &str, in_bits: fn(u32) -> u32) -> String {
        match self.dialect {
            Dialect::Bits => format!("({a} {} {})", names[3], in_bits(size.parse().unwrap())),
            dialect => format!("({a} {} {size})", names[dialect as usize]),
        }
    }

    fn over(&self, a: &str, size: &str) -> String {
        self.operate(["/u", "floordiv", "/s", ">>u"], a, size, u32::ilog2)
    }

    fn modulo(&mut self, a: &str, size: &str) -> String {
        if self.rng.u8(..6) == 0 {
            return format!("({a} - {})", self.times(&self.over(a, size), size));
        }
        self.operate(["urem", "floormod", "srem", "&"], a, size, |size| size - 1)
    }

    fn times(&self, a: &str, size: &str) -> String {
        self.operate(["*", "*", "*", "<<"], a, size, u32::ilog2)
    }

    fn below(&self, a: &str, b: &str) -> String {
        let is_signed = matches!(self.dialect, Dialect::Floor | Dialect::Truncating);
        format!("({a} {} {b})", if is_signed { "slt" } else { "ult" })
    }

    fn horner(&self, digits: &[String], sizes: &[String]) -> String {
        let pairs = digits[1..].iter().zip(sizes);
        pairs
            .fold(digits[0].clone(), |high, (digit, size)| format!("({} + {digit})", self.times(&high, size)))
    }

    /// By Horner's rule, or by strides.
    fn flatten(&mut self, digits: &[String], sizes: &[String]) -> String {
        if self.rng.bool() {
            return self.horner(digits, sizes);
        }
        let mut terms: Vec<String> =
            (0..sizes.len()).map(|at| self.times(&digits[at], &product(&sizes[at..]))).collect();
        terms.push(digits[sizes.len()].clone());
        self.rng.shuffle(&mut terms);
        format!(
            "({})",
            terms.join(if self.dialect == Dialect::Bits && self.rng.bool() { " | " } else { " + " })
        )
    }

    /// Each digit is found in one of three ways.
    fn split(&mut self, flat: &str, sizes: &[String]) -> Vec<String> {
        let mut digits = Vec::new();
        for at in 0..=sizes.len() {
            let way = self.rng.u8(..3);
            let lower = &sizes[at..];
            let cuts_first = way == 0 && at > 0 && !lower.is_empty();
            let mut digit =
                if cuts_first { self.modulo(flat, &product(&sizes[at - 1..])) } else { flat.into() };
            if way == 1 {
                digit = lower.iter().rev().fold(digit, |rest, size| self.over(&rest, size));
            } else if !lower.is_empty() {
                digit = self.over(&digit, &product(lower));
            }
            digits.push(if at == 0 || cuts_first { digit } else { self.modulo(&digit, &sizes[at - 1]) });
        }
        digits
    }

    /// `flat`, split by new sizes and flattened again.
    fn disguised(&mut self, flat: &str) -> String {
        let sizes = self.sizes(1..=2);
        let digits = self.split(flat, &sizes);
        self.horner(&digits, &sizes)
    }

    fn sometimes_disguised(&mut self, flat: String) -> String {
        if self.rng.u8(..4) == 0 { self.disguised(&flat) } else { flat }
    }

    fn round_trip(&mut self) -> [String; 2] {
        let flat = self.leading(true);
        let sizes = self.sizes(1..=3);
        let digits = self.split(&flat, &sizes);
        let again = self.flatten(&digits, &sizes);
        [self.sometimes_disguised(again), flat]
    }

    fn coordinate(&mut self) -> [String; 2] {
        let sizes = self.sizes(1..=3);
        let coordinates = self.coordinates(&sizes);
        let flat = self.flatten(&coordinates, &sizes);
        let flat = self.sometimes_disguised(flat);
        let at = self.rng.usize(..coordinates.len());
        [self.split(&flat, &sizes).swap_remove(at), coordinates[at].clone()]
    }

    /// The same element in a layout whose inner axes are exchanged.
    fn transposed(&mut self) -> [String; 2] {
        let mut sizes = self.sizes(2..=3);
        let mut coordinates = self.coordinates(&sizes);
        let flat = self.flatten(&coordinates, &sizes);
        let mut digits = self.split(&flat, &sizes);
        sizes.swap(0, 1);
        coordinates.swap(1, 2);
        digits.swap(1, 2);
        [self.flatten(&digits, &sizes), self.horner(&coordinates, &sizes)]
    }

    /// A tile's number or its offset, in tiles that are a multiple as large.
    fn retiled(&mut self) -> [String; 2] {
        let sizes = self.sizes(2..=2);
        let coordinates = self.coordinates(&sizes[1..]);
        let flat = self.flatten(&coordinates, &sizes[1..]);
        let flat = self.sometimes_disguised(flat);
        if self.rng.bool() {
            return [self.over(&flat, &product(&sizes)), self.over(&coordinates[0], &sizes[0])];
        }
        let offset = self.modulo(&flat, &product(&sizes));
        let answer =
            self.operate(["urem", "floormod", "srem", "&"], &coordinates[0], &sizes[0], |size| size - 1);
        [self.over(&offset, &sizes[1]), answer]
    }

    /// Whole rows of padding are added before the split, and taken off after it.
    fn padded(&mut self) -> [String; 2] {
        let sizes = self.sizes(1..=1);
        let flat = self.leading(false);
        let rows = self.rng.i32(if self.dialect == Dialect::Floor { -4 } else { 1 }..5);
        let padded = format!("({flat} + {rows} * {})", sizes[0]);
        let mut digits = self.split(&padded, &sizes);
        digits[0] = format!("({} - {rows})", digits[0]);
        if self.rng.bool() {
            return [digits.swap_remove(0), self.over(&flat, &sizes[0])];
        }
        [self.horner(&digits, &sizes), flat]
    }

    /// An element is before the end of the tensor just if its row is.
    fn row_mask(&mut self) -> [String; 2] {
        let sizes = self.sizes(1..=2);
        let coordinates = self.coordinates(&sizes);
        let flat = self.flatten(&coordinates, &sizes);
        let flat = self.sometimes_disguised(flat);
        let rows = if self.rng.bool() { self.variable(0, "200") } else { self.rng.u32(1..150).to_string() };
        let base = if self.rng.bool() { self.variable(0, "100000") } else { "0".into() };
        let end = self.times(&rows, &product(&sizes));
        [
            self.below(&format!("({base} + {flat})"), &format!("({end} + {base})")),
            self.below(&coordinates[0], &rows),
        ]
    }

    /// The tile that holds an element is before a given one.
    fn tile_mask(&mut self) -> [String; 2] {
        self.symbols = 0;
        let sizes = self.sizes(1..=2);
        let end = 200 * product(&sizes).parse::<i64>().unwrap();
        let least = if matches!(self.dialect, Dialect::Floor | Dialect::Truncating) { -end } else { 0 };
        let flat = self.variable(least, &end.to_string());
        let hidden = self.sometimes_disguised(flat.clone());
        let tile = self.split(&hidden, &sizes).swap_remove(0);
        let tiles = self.rng.i64(1..150);
        [
            self.below(&format!("({tile} + 3)"), &(tiles + 3).to_string()),
            self.below(&flat, &(tiles * end / 200).to_string()),
        ]
    }

    /// Some neighbouring digits of one index, joined as one axis.
    fn reshaped(&mut self) -> [String; 2] {
        let flat = self.variable(if self.dialect == Dialect::Floor { -900000 } else { 0 }, "900000");
        let sizes = self.sizes(3..=3);
        let digits = self.split(&flat, &sizes);
        let names = ["urem", "floormod", "srem", "&"];
        match self.rng.u8(..3) {
            0 => [self.flatten(&digits[..3], &sizes[..2]), self.over(&flat, &sizes[2])],
            1 => [
                self.flatten(&digits[2..], &sizes[2..]),
                self.operate(names, &flat, &product(&sizes[1..]), |size| size - 1),
            ],
            _ => {
                let answer =
                    self.operate(names, &self.over(&flat, &sizes[2]), &product(&sizes[..2]), |size| size - 1);
                [self.flatten(&digits[1..3], &sizes[1..2]), answer]
            }
        }
    }
}

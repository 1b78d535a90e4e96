//! Seeded puzzles: a small expression, hidden behind one to three identities.

use fastrand::Rng;

/// A text with a `#` for each operand.
#[derive(Clone)]
struct Tree(String, Vec<Tree>);

pub struct Puzzle {
    pub original: String,
    pub hidden: String,
    pub facts: Vec<&'static str>,
}

const OPERATORS: [&str; 11] = ["+", "+", "-", "*", "*", "/u", "umin", "umax", "smin", "smax", "+"];

/// Each equals `X`, given its facts. `Y` and `Z` are any expressions, and `W`, `H` and `N` are types.
const PADDINGS: [(&str, &[&str]); 22] = [
    ("((X + Y) - Y)", &[]),
    ("(X * (Y + 1) - X * Y)", &[]),
    ("((X + 1) * (Y + 1) - X * Y - Y - 1)", &[]),
    ("(X + (Y + Z) * (Y - Z) + Z * Z - Y * Y)", &[]),
    ("({X,+,Y}<%L> - Y * {0,+,1}<%L>)", &[]),
    ("(X + {Y,+,1}<%L> * {Z,+,1}<%L> - {Y * Z,+,Y + Z + 1,+,2}<%L>)", &[]),
    ("((trunc H ((zext W X to H) + (sext W Y to H)) to W) - Y)", &[]),
    ("((X umin Y) + (X umax Y) - Y)", &[]),
    ("((X smin Y) + (X smax Y) - Y)", &[]),
    ("(X umin (X umax Y))", &[]),
    ("(X smax (X smin Y))", &[]),
    ("(X + (Y umin Z) + 1 + ((-1 - Y) umax (-1 - Z)))", &[]),
    ("(X + (Y smax Z) + 1 + ((-1 - Y) smin (-1 - Z)))", &[]),
    ("(Y * (X /u Y) + (X urem Y))", &[]),
    ("(4 * (X /u 4) + (zext N (trunc W X to N) to W))", &[]),
    ("(X + %p - %q)", &["%p == %q"]),
    ("(X + (Y /u %p) - (Y /u %q))", &["%p == %q"]),
    ("(X + (Y umin %p) - (Y umin %q))", &["%p == %q"]),
    ("(X * %s)", &["%s == 1"]),
    ("(X + Y * %n - 4 * %k * Y)", &["%n == 4*%k"]),
    ("(X + ((%e + %g) umin (%f + %g)) - %g - (%e umin %f))", &["%e < 4", "%f < 4", "%g < 4"]),
    ("(X * (zext i1 (Y ule (Y umax Z)) to W))", &[]),
];

/// Each equals the operator on `X` and `Y`.
const RESPELLINGS: [(&str, &str); 12] = [
    ("umin", "(X + Y - (X umax Y))"),
    ("umax", "(X + Y - (X umin Y))"),
    ("smin", "(X + Y - (X smax Y))"),
    ("smax", "(X + Y - (X smin Y))"),
    ("umin", "(-1 - ((-1 - X) umax (-1 - Y)))"),
    ("umax", "(-1 - ((-1 - X) umin (-1 - Y)))"),
    ("smin", "(-1 - ((-1 - X) smax (-1 - Y)))"),
    ("smax", "(-1 - ((-1 - X) smin (-1 - Y)))"),
    ("+", "((X umin Y) + (X umax Y))"),
    ("*", "((X + Z) * Y - Z * Y)"),
    ("*", "((X + 1) * (Y + 1) - X - Y - 1)"),
    ("*", "(trunc H ((zext W X to H) * (zext W Y to H)) to W)"),
];

impl Tree {
    fn random(rng: &mut Rng, depth: u32) -> Tree {
        if depth == 0 || depth == 1 && rng.u8(..3) == 0 {
            return Tree(
                ["%a", "%b", "%c", "%d", "%a", "%b", "%c", "3", "2"][rng.usize(..9)].into(),
                Vec::new(),
            );
        }
        let operator = OPERATORS[rng.usize(..OPERATORS.len())];
        Tree(format!("(# {operator} #)"), vec![Tree::random(rng, depth - 1), Tree::random(rng, depth - 1)])
    }

    fn filled(form: &str, parts: [&Tree; 3]) -> Tree {
        let operands = form.chars().filter_map(|letter| Some(parts["XYZ".find(letter)?].clone()));
        Tree(form.replace(['X', 'Y', 'Z'], "#"), operands.collect())
    }

    fn text(&self) -> String {
        let parts = self.1.iter().map(Tree::text).chain([String::new()]);
        self.0.split('#').zip(parts).map(|(before, part)| before.to_string() + &part).collect()
    }

    fn hide(&mut self, rng: &mut Rng, facts: &mut Vec<&'static str>, is_invariant: bool) {
        if !self.1.is_empty() && rng.bool() {
            let (index, is_invariant) = (rng.usize(..self.1.len()), is_invariant || self.0.contains('{'));
            return self.1[index].hide(rng, facts, is_invariant);
        }
        let [y, z] = [rng.u32(..2), 0].map(|depth| Tree::random(rng, depth));
        let own: Vec<_> = RESPELLINGS.iter().filter(|it| self.0 == format!("(# {} #)", it.0)).collect();
        if let Some((_, form)) = rng.choice(&own).filter(|_| rng.bool()) {
            return *self = Tree::filled(form, [&self.1[0], &self.1[1], &z]);
        }
        // A recurrence's operands may have no recurrence of its loop.
        let may_recur = !is_invariant && !self.text().contains('{');
        let paddings: Vec<_> = PADDINGS.iter().filter(|it| may_recur || !it.0.contains('{')).collect();
        let (form, needs) = rng.choice(paddings).unwrap();
        facts.extend(*needs);
        *self = Tree::filled(form, [self, &y, &z]);
    }
}

/// The same seed gives the same puzzle at every width of 3 bits or more.
pub fn puzzle(seed: u64, bits: u32) -> Puzzle {
    let (mut rng, mut facts) = (Rng::with_seed(seed), Vec::new());
    let mut tree = Tree::random(&mut rng, 2);
    let original = format!("i{bits} {}", tree.text());
    (0..rng.u8(1..=3)).for_each(|_| tree.hide(&mut rng, &mut facts, false));
    let hidden = tree
        .text()
        .replace('W', &format!("i{bits}"))
        .replace('H', &format!("i{}", 2 * bits))
        .replace('N', "i2");
    Puzzle { original, hidden: format!("i{bits} {hidden}"), facts }
}

//! The questions that all the folders are asked.

use crate::indices::Index;
use crate::naive::{Names, Tree};
use crate::puzzles::Puzzle;
use scev::{Analyzer, Engine, Error, Expr, Kind, Loop, Op, Quantity, Text, Width, ir::Function};
use std::collections::BTreeMap;

/// How many of the corpus's distinct expressions of one kind are taken, evenly spaced.
const SAMPLE: usize = 200;

/// Expressions that are simplified together, in both forms.
pub struct Case {
    pub engine: Engine,
    pub exprs: Vec<Expr>,
    pub names: Names,
    pub trees: Vec<Tree>,
    /// The backedge-taken count of each of `names.loops`.
    pub counts: Vec<Expr>,
}

/// The distinct parts of `expr`, operands first.
pub fn parts(expr: &Expr) -> Vec<&Expr> {
    fn walk<'a>(expr: &'a Expr, seen: &mut std::collections::HashSet<&'a Expr>, all: &mut Vec<&'a Expr>) {
        if seen.insert(expr) {
            expr.operands().iter().for_each(|operand| walk(operand, seen, all));
            all.push(expr);
        }
    }
    let mut all = Vec::new();
    walk(expr, &mut Default::default(), &mut all);
    all
}

fn loop_of(expr: &Expr) -> Option<&Loop> {
    if let Kind::AddRec(of, _) = expr.kind() { Some(of) } else { None }
}

pub fn is_extension(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Apply(Op::Extend(_), _))
}

/// The place of `item` in `list`, to which it is added if it is new.
fn number<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) -> usize {
    list.extend((!list.contains(item)).then(|| item.clone()));
    list.iter().take_while(|each| *each != item).count()
}

impl Case {
    /// `counts` has one for each loop, outermost first.
    fn new(mut engine: Engine, exprs: Vec<Expr>, loops: &[Loop], counts: Vec<Expr>) -> Result<Case, Error> {
        let mut names = Names::default();
        for (level, (of, count)) in loops.iter().zip(&counts).enumerate() {
            loops[..level].last().map_or(Ok(()), |outer| engine.nest(of, outer))?;
            let constant = count.as_constant();
            engine
                .set_count(of, constant.map_or(count.unsigned(), |value| Quantity::number(value.clone())))?;
            names.loops.push((of.clone(), constant.and_then(|value| value.to_u64())));
        }
        for variable in exprs.iter().chain(&counts).flat_map(Expr::variables) {
            number(&mut names.variables, &variable);
        }
        Ok(Case { trees: exprs.iter().map(|expr| names.tree(expr)).collect(), engine, exprs, names, counts })
    }

    /// The question, and the operations of its smallest form.
    pub fn of_index(index: &Index) -> Result<(Case, u64), Error> {
        let mut engine = Engine::new();
        engine.set_default_width(Width::I32);
        let facts: Vec<String> = index.variables.iter().map(|variable| variable.fact()).collect();
        let mut texts = vec![Text::Expr(&index.question), Text::Expr(&index.answer)];
        texts.extend(facts.iter().map(|fact| Text::Fact(fact)));
        let parsed = engine.read(&texts)?;
        Ok((
            Case::new(engine, parsed.exprs()[..1].to_vec(), &[], Vec::new())?,
            parsed.exprs()[1].operations(),
        ))
    }

    /// Expressions over the loop `%L`, whose count is `count` or else the i32 `%N`. Other variables are i64 unless the
    /// text says otherwise.
    pub fn parse(texts: &[&str], count: Option<u64>) -> Result<Case, Error> {
        let mut engine = Engine::new();
        let unknown = engine.variable("N", Width::I32)?;
        let of = engine.declare_loop("L");
        let exprs = texts.iter().map(|text| engine.parse(text)).collect::<Result<_, _>>()?;
        Case::new(
            engine,
            exprs,
            &[of],
            vec![count.map_or(unknown, |count| Expr::constant(Width::I32, count))],
        )
    }

    /// The puzzle's hidden expression, and the size of its original.
    pub fn of_puzzle(puzzle: &Puzzle) -> Result<(Case, u64), Error> {
        let mut engine = Engine::new();
        engine.set_default_width(Width::I32);
        let (count, of) = (engine.variable("N", Width::I32)?, engine.declare_loop("L"));
        let texts = [Text::Expr(&puzzle.hidden), Text::Expr(&puzzle.original)];
        let parsed = engine.read(&Vec::from_iter(
            texts.into_iter().chain(puzzle.facts.iter().map(|fact| Text::Fact(fact))),
        ))?;
        Ok((Case::new(engine, parsed.exprs()[..1].to_vec(), &[of], vec![count])?, parsed.exprs()[1].size()))
    }

    /// `expr` with neither flags nor its own names, where `nest` lists its loops and each has an unknown i32 count.
    fn anonymous(expr: &Expr, nest: &[Loop]) -> Result<Case, Error> {
        let (mut engine, mut variables) = (Engine::new(), Vec::new());
        let loops: Vec<Loop> =
            (0..nest.len()).map(|level| engine.declare_loop(&format!("L{level}"))).collect();
        let counts = (0..nest.len()).map(|level| engine.variable(&format!("N{level}"), Width::I32));
        let counts = counts.collect::<Result<_, _>>()?;
        let mut copies = std::collections::HashMap::<&Expr, Expr>::new();
        for part in parts(expr) {
            let operands = part.operands().iter().map(|operand| copies[operand].clone());
            let copy = match part.kind() {
                Kind::Variable(own) => {
                    engine.variable(&format!("v{}", number(&mut variables, own)), own.width())?
                }
                Kind::AddRec(of, _) => Expr::addrec(&loops[number(&mut nest.to_vec(), of)], operands),
                Kind::Apply(op, _) => Expr::apply(op, part.width(), operands),
                _ => part.clone(),
            };
            copies.insert(part, copy);
        }
        Case::new(engine, vec![copies[expr].clone()], &loops, counts)
    }
}

/// From the values in the corpus's loops: those in which a recurrence is extended, and the differences of neighbouring
/// recurrences that have no extension, as a dependence test forms them.
pub fn harvest(functions: &[Function]) -> Result<[Vec<Case>; 2], Error> {
    let mut found = [BTreeMap::new(), BTreeMap::new()];
    for function in functions {
        let analysis = Analyzer::new().analyze(function);
        let values: Vec<&Expr> = analysis.values().iter().map(|value| value.expr()).collect();
        let extends_recurrence =
            |part: &&Expr| is_extension(part) && parts(part).into_iter().any(|it| loop_of(it).is_some());
        let extended = values.iter().filter(|expr| parts(expr).iter().any(extends_recurrence));
        let plain = values
            .iter()
            .filter(|expr| loop_of(expr).is_some() && !parts(expr).into_iter().any(is_extension));
        let plain: Vec<_> = plain.collect();
        let neighbours = plain.windows(2).filter(|pair| loop_of(pair[0]) == loop_of(pair[1]));
        let differences =
            neighbours.map(|pair| (1, *pair[1] - *pair[0])).filter(|each| each.1.validate().is_ok());
        for (kind, expr) in extended.map(|&expr| (0, expr.clone())).chain(differences) {
            let parts = parts(&expr);
            if parts.iter().all(|part| part.width() <= Width::I64) {
                let all = analysis.loops().iter().map(|report| report.handle());
                let nest: Vec<Loop> =
                    all.filter(|&of| parts.iter().any(|part| loop_of(part) == Some(of))).cloned().collect();
                let case = Case::anonymous(&expr, &nest)?;
                found[kind].insert(format!("{} {}", expr.width(), case.exprs[0]), case);
            }
        }
    }
    Ok(found.map(|distinct| {
        let spacing = distinct.len().div_ceil(SAMPLE).max(1);
        distinct.into_values().step_by(spacing).collect()
    }))
}

/// Addresses of 8-byte elements with narrow indices, for loops of constant and of unknown counts.
pub fn addresses() -> Result<Vec<Case>, Error> {
    let mut cases = Vec::new();
    for count in [Some(100), Some(40_000), None] {
        for (cast, ty) in
            ["zext", "sext"].into_iter().flat_map(|cast| ["i8", "i16", "i32"].map(|ty| (cast, ty)))
        {
            let wide = |index: &str| format!("({cast} {ty} {index} to i64)");
            let indices = [
                wide("{0,+,1}<%L>"),
                wide("{100,+,-1}<%L>"),
                wide("{%first,+,3}<%L>"),
                wide("{0,+,%step}<%L>"),
                wide("(%row + 2 * {1,+,1}<%L>)"),
                format!("{} * {} + {}", wide("{0,+,1}<%L>"), wide("%columns"), wide("{1,+,1}<%L>")),
            ];
            for index in indices {
                cases.push(Case::parse(&[&format!("%base + 8 * ({index})")], count)?);
            }
        }
    }
    Ok(cases)
}

/// The last of `length` products, each of the two values before it. Its parts are shared.
pub fn product_chain(engine: &mut Engine, length: usize) -> Result<Expr, Error> {
    let first = [engine.parse("{%a,+,1}<%L>")?, engine.parse("{%b,+,1}<%L>")?];
    let [_, last] = (0..length).fold(first, |[a, b], _| [b.clone(), a * b]);
    Ok(last)
}

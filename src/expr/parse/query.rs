//! The texts of one query, parsed together so that a width fixed in one holds in all.

use super::Declarations;
use super::build::Builder;
use super::grammar::Parser;
use super::infer::Widths;
use super::lex::{Cursor, Parse, Token};
use super::paste;
use super::tree::{Form, Id, Role, Tree};
use crate::error::{Error, Place};
use crate::expr::names::{canonical, counted_name};
use crate::expr::{Condition, Expr, Loop, Op, Point, Quantity, Relation, Variable};
use crate::limits::fixed::input::MAX_TEXT_BYTES;
use crate::num::Width;
use rustc_hash::{FxHashMap, FxHashSet};

/// A text, and what it is meant as.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Text<'a> {
    /// An expression, or a line from `opt` that holds one.
    Expr(&'a str),
    /// An expression whose width is known.
    TypedExpr(&'a str, Width),
    /// A variable's type: `N:i32`.
    Variable(&'a str),
    /// A loop's backedge count: `L=%N - 1`. A count made only of numbers is exact; any other wraps, and is read as
    /// unsigned. It may name another loop's count, as in `L=%M.count`.
    Count(&'a str),
    /// That one loop is inside another: `INNER=OUTER`.
    Nest(&'a str),
    /// A fact, in either form: `2*%N + 1 < 2^32` or `(%N ult 2147483648)`.
    Fact(&'a str),
    /// A condition that is written like a fact, but is not stated to hold.
    Condition(&'a str),
    /// A claim to prove. It is read as a fact is, except that `==` and `!=` compare wrapped values.
    Goal(&'a str),
}

impl<'a> Text<'a> {
    /// The text itself, to which an error's [`Place`] refers.
    pub fn source(self) -> &'a str {
        let (Text::Expr(source)
        | Text::TypedExpr(source, _)
        | Text::Variable(source)
        | Text::Count(source)
        | Text::Nest(source)
        | Text::Fact(source)
        | Text::Condition(source)
        | Text::Goal(source)) = self;
        source
    }
}

/// A claim to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// `A == B`, on wrapped values of one width.
    Equal(Expr, Expr),
    /// Any other claim. Unless it compares true integers it is one `i1` expression.
    Holds(Condition),
}

/// What the texts of a query mean. Each list is in the order of its texts.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    exprs: Vec<Expr>,
    counts: Vec<(Loop, Quantity)>,
    nests: Vec<(Loop, Loop)>,
    facts: Vec<Condition>,
    conditions: Vec<Condition>,
    goals: Vec<Goal>,
    defaulted: Vec<Variable>,
    took_default_width: bool,
}

impl Parsed {
    /// The expressions.
    pub fn exprs(&self) -> &[Expr] {
        &self.exprs
    }

    /// Each loop with its backedge count: a natural number, or an unsigned read of an expression.
    pub fn counts(&self) -> &[(Loop, Quantity)] {
        &self.counts
    }

    /// Each inner loop with its outer loop.
    pub fn nests(&self) -> &[(Loop, Loop)] {
        &self.nests
    }

    /// The facts.
    pub fn facts(&self) -> &[Condition] {
        &self.facts
    }

    /// The conditions that are not facts.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The goals.
    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// The variables that took the default width, ordered by name.
    pub fn defaulted(&self) -> &[Variable] {
        &self.defaulted
    }

    /// Whether anything took the default width. `{0,+,1}<%L>` does, and has no variable.
    pub fn took_default_width(&self) -> bool {
        self.took_default_width
    }
}

/// A text's root, until it is built.
enum Pending {
    Expr(Id),
    Count(Loop, Id),
    Fact(Id),
    Condition(Id),
    Goal(Id),
}

struct Query<'a> {
    tree: Tree<'a>,
    pending: Vec<Pending>,
    stated: Vec<(Id, Width)>,
    parsed: Parsed,
}

impl Declarations {
    /// Parses one expression.
    pub fn parse_expr(&mut self, text: &str) -> Result<Expr, Error> {
        Ok(self.parse_all(&[Text::Expr(text)])?.exprs.remove(0))
    }

    /// Parses one fact, in either form.
    pub fn parse_fact(&mut self, text: &str) -> Result<Condition, Error> {
        Ok(self.parse_all(&[Text::Fact(text)])?.facts.remove(0))
    }

    /// Parses all the texts of a query, and infers their widths together.
    ///
    /// An error's [`Place::input`] is an index into `texts`.
    ///
    /// ```
    /// use scev::{Declarations, Text, Width};
    ///
    /// let parsed = Declarations::new().parse_all(&[
    ///     Text::Fact("s <= m"),
    ///     Text::Expr("(zext i32 {0,+,%s}<%L> to i64)"),
    ///     Text::Count("L=2^40"),
    /// ])?;
    /// assert_eq!(parsed.facts()[0].check().to_string(), "((zext i32 %s to i64) ule %m)");
    /// assert_eq!(parsed.counts()[0].1.to_string(), "2^40");
    /// assert_eq!(parsed.defaulted()[0].name(), "%m");
    /// assert_eq!(parsed.exprs()[0].width(), Width::I64);
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn parse_all(&mut self, texts: &[Text<'_>]) -> Result<Parsed, Error> {
        self.atomically(|declarations| {
            let tree = Tree { sources: texts.iter().map(|text| text.source()).collect(), nodes: vec![] };
            let mut query = Query { tree, pending: vec![], stated: vec![], parsed: Parsed::default() };
            let mut order: Vec<usize> = (0..texts.len()).collect();
            order.sort_by_key(|&input| !matches!(texts[input], Text::Variable(_)));
            for input in order {
                query.read(input, texts[input], declarations).map_err(|error| *error)?;
            }
            query.finish(texts, declarations)
        })
    }
}

impl<'a> Query<'a> {
    fn read(&mut self, input: usize, text: Text<'a>, declarations: &mut Declarations) -> Parse<()> {
        let source = text.source();
        if source.len() > MAX_TEXT_BYTES {
            let error =
                Error::TooLarge { what: "the number of bytes in a text", limit: MAX_TEXT_BYTES as u64 };
            return Err(error.at(Place::new(input, source, 0..0)).into());
        }
        let lex = |part, declarations: &Declarations| {
            Cursor::new(input, source, part, |name| declarations.find_variable(&canonical(name)).is_some())
        };
        let whole = || Cursor::new(input, source, 0..source.len(), |_| true);
        let (mut from, mut counted) = (0, None);
        match text {
            Text::Variable(_) => return declare(&mut whole(), declarations),
            Text::Nest(_) => {
                let cursor = &mut whole();
                let inner = loop_and_equals(cursor, "`=` and the outer loop", declarations)?;
                self.parsed.nests.push((inner, loop_name(cursor, declarations)?));
                return at_end(cursor);
            }
            Text::Count(_) => {
                let cursor = &mut whole();
                counted = Some(loop_and_equals(cursor, "`=` and the backedge count", declarations)?);
                from = cursor.since(0).end;
            }
            _ => {}
        }
        let first = self.tree.nodes.len();
        let mut cursor = lex(paste::trim(input, source, from)?, declarations);
        let root = Parser::parse(input, &mut cursor, &mut self.tree.nodes)?;
        let mut forms = self.tree.nodes[first..].iter().map(|node| &node.form);
        let is_arithmetic =
            |form: &Form| matches!(form, Form::Number(_) | Form::Negate | Form::Apply(Op::Add | Op::Mul));
        let is_order =
            |form: &Form| matches!(form, Form::Relate(r) if !matches!(r, Relation::Eq | Relation::Ne));
        let (pending, role) = match (text, counted) {
            (_, Some(of)) if forms.all(is_arithmetic) => (Pending::Count(of, root), Role::Integer),
            (_, Some(of)) => (Pending::Count(of, root), Role::Wrapped),
            (Text::Fact(_), _) => (Pending::Fact(root), Role::Fact),
            (Text::Condition(_), _) => (Pending::Condition(root), Role::Fact),
            (Text::Goal(_), _) if forms.any(is_order) => (Pending::Goal(root), Role::Goal),
            (Text::Goal(_), _) => (Pending::Goal(root), Role::Wrapped),
            _ => (Pending::Expr(root), Role::Wrapped),
        };
        self.tree.assign(first, root, role);
        match text {
            Text::TypedExpr(_, width) => self.stated.push((root, width)),
            // Only the root: its `&&` stays inside one expression.
            Text::Goal(_)
                if !matches!(self.tree.nodes[root].form, Form::Apply(Op::And | Op::Or) | Form::Not) =>
            {
                self.tree.nodes[root].role = Role::Goal;
            }
            _ => {}
        }
        self.pending.push(pending);
        Ok(())
    }

    fn finish(self, texts: &[Text], declarations: &mut Declarations) -> Result<Parsed, Error> {
        let Query { tree, pending, stated, mut parsed } = self;
        // The loops after these are known only from a recurrence.
        let declared = declarations.loops().len();
        for (id, node) in tree.nodes.iter().enumerate() {
            if let Form::AddRec(name) = &node.form {
                declarations.mention_loop(name).map_err(|error| tree.locate(id, error))?;
            }
        }
        let counts =
            count_names(&tree, texts, &declarations.loops()[declared..].iter().collect(), declarations);
        let widths = Widths::infer(&tree, declarations, &counts, &stated)?;
        let built = Builder::build(&tree, &widths, &counts, declarations)?;
        let mut counted = FxHashMap::default();
        for pending in pending {
            match pending {
                Pending::Expr(id) => parsed.exprs.push(built.expr(id)),
                Pending::Fact(id) => parsed.facts.push(built.condition(id)),
                Pending::Condition(id) => parsed.conditions.push(built.condition(id)),
                Pending::Goal(id) => {
                    parsed.goals.push(match (&tree.nodes[id].form, &tree.nodes[id].operands[..]) {
                        (Form::Relate(Relation::Eq), &[left, right]) => {
                            Goal::Equal(built.expr(left), built.expr(right))
                        }
                        _ => Goal::Holds(built.condition(id)),
                    })
                }
                Pending::Count(of, id) => {
                    let count = match &tree.nodes[id].form {
                        // It is the other loop's count whatever its size, and wherever that changes.
                        Form::Name(name) if counts.contains_key(&**name) => Quantity::count(&counts[&**name]),
                        _ => built.quantity(id),
                    };
                    let count = match count.evaluate(&Point::new()) {
                        Ok(value) if value.is_negative() => {
                            return Err(tree.refuse(id, "a count cannot be negative"));
                        }
                        Ok(value) if tree.nodes[id].role == Role::Integer => value.into(),
                        _ => count,
                    };
                    match counted.insert(of.clone(), count.clone()) {
                        None => parsed.counts.push((of, count)),
                        Some(earlier) if earlier == count => {}
                        Some(earlier) => {
                            return Err(tree.refuse(id, format!("the count of {of} is already {earlier}")));
                        }
                    }
                }
            }
        }
        Ok(Parsed { defaulted: built.defaulted, took_default_width: built.took_default_width, ..parsed })
    }
}

/// The names such as `%L.count` that stand for a loop's count.
///
/// A program may have a value of that name. It does if the name is declared. It also does if the name is in an
/// expression, and its loop is one of `implicit`, unless a count uses the name too.
fn count_names<'a>(
    tree: &'a Tree,
    texts: &[Text],
    implicit: &FxHashSet<&Loop>,
    declarations: &Declarations,
) -> FxHashMap<&'a str, Loop> {
    let (mut counts, mut values, mut in_counts) = (FxHashMap::default(), vec![], FxHashSet::default());
    for node in &tree.nodes {
        if let Form::Name(name) = &node.form
            && let Some(of) = counted_name(name).and_then(|name| declarations.find_loop(&name))
            && declarations.find_variable(name).is_none()
        {
            counts.insert(name.as_str(), of.clone());
            match texts[node.input] {
                Text::Count(_) => _ = in_counts.insert(name.as_str()),
                Text::Expr(_) | Text::TypedExpr(..) if implicit.contains(of) => values.push(name.as_str()),
                _ => {}
            }
        }
    }
    values.into_iter().filter(|name| !in_counts.contains(name)).for_each(|name| _ = counts.remove(name));
    counts
}

/// `N:i32`.
fn declare(cursor: &mut Cursor, declarations: &mut Declarations) -> Parse<()> {
    let is_vscale = cursor.text(0) == "vscale";
    let name = cursor.name("a variable's name")?;
    if !cursor.eat(":") {
        return Err(cursor.expected("`:` and a type, as in `N:i32`"));
    }
    let (span, width) = (cursor.span(0), cursor.width()?);
    match is_vscale {
        true => declarations.mention_opaque("vscale", width),
        false => declarations.declare_variable(&name, width).map_err(|error| cursor.locate(span, error))?,
    };
    at_end(cursor)
}

fn loop_name(cursor: &mut Cursor, declarations: &mut Declarations) -> Parse<Loop> {
    let (span, name) = (cursor.span(0), cursor.name("a loop's name")?);
    declarations.mention_loop(&name).map_err(|error| cursor.locate(span, error))
}

fn loop_and_equals(cursor: &mut Cursor, wanted: &str, declarations: &mut Declarations) -> Parse<Loop> {
    let of = loop_name(cursor, declarations)?;
    if cursor.eat("=") { Ok(of) } else { Err(cursor.expected(wanted)) }
}

fn at_end(cursor: &Cursor) -> Parse<()> {
    if cursor.token(0) == Token::End { Ok(()) } else { Err(cursor.expected("the end of the text")) }
}

//! One grammar for expressions, facts and goals. What a node means is settled later, by its role.
//!
//! Only [`Parser::operand`] deepens the descent, and it stops at [`MAX_NESTING`].

use super::lex::{Cursor, Parse, Token};
use super::tree::{Form, Id, Node, Role};
use crate::error::Error;
use crate::expr::node::TOO_DEEP;
use crate::expr::{Op, Relation, WrapFlags};
use crate::limits::fixed::input::{LONGEST_UNSHARED_RUN, MAX_DEPTH, MAX_PARSED_NODES};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width};
use rustc_hash::FxHashMap;

/// The deepest expression, with room for a condition around it.
const MAX_NESTING: u32 = MAX_DEPTH + 32;

const EXTREMA: [Op; 5] =
    [Op::Min(Unsigned), Op::Max(Unsigned), Op::Min(Signed), Op::Max(Signed), Op::UMinSeq];
const CASTS: [Op; 3] = [Op::Extend(Unsigned), Op::Extend(Signed), Op::Trunc];
const BIT_COUNTS: [Op; 3] = [Op::Ctlz, Op::Cttz, Op::Ctpop];

fn named(ops: &[Op], word: &str) -> Option<Op> {
    ops.iter().copied().find(|op| op.name() == word)
}

/// An operator that stands between its operands as a word. Some also go by their names in LLVM IR.
fn infix_word(word: &str) -> Option<Op> {
    const OTHERS: [Op; 5] = [Op::Rem(Unsigned), Op::Rem(Signed), Op::FloorDiv, Op::FloorMod, Op::BitXor];
    match word {
        "sdiv" => Some(Op::SDiv),
        "shl" => Some(Op::Shl),
        "lshr" => Some(Op::Shr(Unsigned)),
        "ashr" => Some(Op::Shr(Signed)),
        _ => named(&EXTREMA, word).or(named(&OTHERS, word)).or(Predicate::from_name(word).map(Op::Compare)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Infix {
    Apply(Op),
    Subtract,
    Relate(Relation),
    Implies,
}

#[derive(Clone, Copy)]
enum Prefix {
    Minus,
    Not,
    Type(Width),
}

/// Loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Implies,
    Or,
    And,
    Compare,
    Extremum,
    Bitwise,
    Shift,
    Sum,
    Product,
}

impl Infix {
    fn precedence(self) -> Precedence {
        match self {
            Infix::Apply(Op::Or) => Precedence::Or,
            Infix::Apply(Op::And) => Precedence::And,
            Infix::Apply(Op::Compare(_)) | Infix::Relate(_) => Precedence::Compare,
            Infix::Apply(Op::Add) | Infix::Subtract => Precedence::Sum,
            Infix::Apply(op) if op == Op::Mul || op.is_division() => Precedence::Product,
            Infix::Apply(Op::Shl | Op::Shr(_)) => Precedence::Shift,
            Infix::Apply(Op::BitAnd | Op::BitOr | Op::BitXor) => Precedence::Bitwise,
            Infix::Apply(_) => Precedence::Extremum,
            Infix::Implies => Precedence::Implies,
        }
    }
}

/// Operators of one precedence.
struct Chain<'a> {
    precedence: Precedence,
    /// Each with the operand on its left, whose [`Id`] is kept short.
    links: Vec<(u32, Infix)>,
    /// The names and numbers that a long chain has met, by their text.
    leaves: FxHashMap<&'a str, Id>,
}

pub(super) struct Parser<'a, 'b> {
    cursor: &'b mut Cursor<'a>,
    nodes: &'b mut Vec<Node>,
    input: usize,
    bindings: FxHashMap<&'a str, Id>,
    nesting: u32,
    /// The nesting of the innermost `select`'s operands. There a name before a parenthesis is no call.
    side_by_side: Option<u32>,
}

impl<'a, 'b> Parser<'a, 'b> {
    /// Adds the nodes of all that `cursor` has left, and returns their root.
    pub(super) fn parse(input: usize, cursor: &'b mut Cursor<'a>, nodes: &'b mut Vec<Node>) -> Parse<Id> {
        let mut parser =
            Parser { cursor, nodes, input, bindings: FxHashMap::default(), nesting: 0, side_by_side: None };
        let root = parser.expression()?;
        match parser.cursor.token(0) {
            Token::End => Ok(root),
            _ => Err(parser.cursor.expected("an operator or the end of the text")),
        }
    }

    fn push(&mut self, start: usize, form: Form, operands: &[Id]) -> Id {
        let (flags, role, span) = (WrapFlags::NONE, Role::Wrapped, self.cursor.since(start));
        self.nodes.push(Node { form, operands: operands.into(), flags, role, input: self.input, span });
        self.nodes.len() - 1
    }

    /// A node that spans just its operands.
    fn join(&mut self, form: Form, operands: &[Id]) -> Id {
        let id = self.push(self.nodes[operands[0]].span.start, form, operands);
        self.nodes[id].span.end = self.nodes[operands[operands.len() - 1]].span.end;
        id
    }

    fn expression(&mut self) -> Parse<Id> {
        let mut open: Vec<Chain> = vec![];
        loop {
            self.check_size()?;
            let mut value = self.operand()?;
            let next = self.infix()?;
            let precedence = next.map(Infix::precedence);
            while let Some(chain) = open.pop_if(|chain| Some(chain.precedence) > precedence) {
                value = self.close(chain, value)?;
            }
            let Some((next, precedence)) = next.zip(precedence) else { return Ok(value) };
            match open.last_mut().filter(|chain| chain.precedence == precedence) {
                Some(chain) => {
                    let value = self.shared(chain, value);
                    chain.links.push((value as u32, next));
                }
                None => open.push(Chain {
                    precedence,
                    links: vec![(value as u32, next)],
                    leaves: FxHashMap::default(),
                }),
            }
        }
    }

    /// An earlier node of a long chain in the place of an equal leaf. Both have one width and one role.
    fn shared(&mut self, chain: &mut Chain<'a>, id: Id) -> Id {
        let node = &self.nodes[id];
        if chain.links.len() < LONGEST_UNSHARED_RUN
            || chain.precedence == Precedence::Compare
            || !node.operands.is_empty()
        {
            return id;
        }
        let first = *chain.leaves.entry(self.cursor.slice(node.span.clone())).or_insert(id);
        self.nodes.truncate(if first == id { id + 1 } else { id });
        first
    }

    fn check_size(&self) -> Parse<()> {
        let error = || Error::TooLarge {
            what: "the number of operators and operands",
            limit: MAX_PARSED_NODES as u64,
        };
        if self.nodes.len() > MAX_PARSED_NODES {
            Err(self.cursor.locate(self.cursor.span(0), error()))
        } else {
            Ok(())
        }
    }

    fn infix(&mut self) -> Parse<Option<Infix>> {
        let cursor = &mut *self.cursor;
        let touches = |ahead: usize| cursor.span(ahead).end == cursor.span(ahead + 1).start;
        let (infix, length) = match (cursor.text(0), cursor.text(1)) {
            ("+", _) => (Infix::Apply(Op::Add), 1),
            ("-", _) => (Infix::Subtract, 1),
            ("*", _) => (Infix::Apply(Op::Mul), 1),
            ("/", "u") if touches(0) => (Infix::Apply(Op::UDiv), 2),
            ("/", "s") if touches(0) => (Infix::Apply(Op::SDiv), 2),
            ("=", ">") if touches(0) => (Infix::Implies, 2),
            ("&&", _) => (Infix::Apply(Op::And), 1),
            ("||", _) => (Infix::Apply(Op::Or), 1),
            ("&", _) => (Infix::Apply(Op::BitAnd), 1),
            ("|", _) => (Infix::Apply(Op::BitOr), 1),
            ("==", _) => (Infix::Relate(Relation::Eq), 1),
            ("!=", _) => (Infix::Relate(Relation::Ne), 1),
            ("<", "=") => (Infix::Relate(Relation::Le), 2),
            (">", "=") => (Infix::Relate(Relation::Ge), 2),
            ("<", "<") => (Infix::Apply(Op::Shl), 2),
            (">", ">") => match (cursor.text(2), touches(1)) {
                ("s", true) => (Infix::Apply(Op::Shr(Signed)), 3),
                ("u", true) => (Infix::Apply(Op::Shr(Unsigned)), 3),
                _ => (Infix::Apply(Op::Shr(Unsigned)), 2),
            },
            ("<", _) => (Infix::Relate(Relation::Lt), 1),
            (">", _) => (Infix::Relate(Relation::Gt), 1),
            ("/", _) => {
                return Err(
                    cursor.refuse(cursor.span(0), "division is written `/u`, or `/s` if it is signed")
                );
            }
            ("=", _) => return Err(cursor.refuse(cursor.span(0), "equality is written `==`")),
            ("^", _) => return Err(cursor.refuse(cursor.span(0), "`^` is a power of a number, as in `2^32`")),
            (word, _) => match infix_word(word) {
                Some(op) => (Infix::Apply(op), 1),
                None => return Ok(None),
            },
        };
        cursor.skip(length);
        Ok(Some(infix))
    }

    /// Groups from the left. A run of one n-ary operator is one node.
    fn close(&mut self, Chain { precedence, links: chain, .. }: Chain, last: Id) -> Parse<Id> {
        let (first, rights) = (chain[0].0 as Id, chain[1..].iter().map(|link| link.0 as Id).chain([last]));
        let mut links = chain.iter().zip(rights).peekable();
        let mut run = Vec::with_capacity(chain.len() + 1);
        run.push(first);
        if chain.len() > 1 && precedence == Precedence::Compare {
            run.clear();
            for (&(left, infix), right) in links {
                match infix {
                    Infix::Relate(relation) if !matches!(relation, Relation::Eq | Relation::Ne) => {
                        run.push(self.join(Form::Relate(relation), &[left as Id, right]));
                    }
                    _ => {
                        let span = self.nodes[first].span.start..self.nodes[last].span.end;
                        return Err(self.cursor.refuse(span, "these comparisons need parentheses or `&&`"));
                    }
                }
            }
            return Ok(self.join(Form::Apply(Op::And), &run));
        }
        while let Some((&(_, infix), right)) = links.next() {
            self.check_size()?;
            // `a => b => c` is `!a || !b || c`.
            if let (Infix::Implies, Some(premise)) = (infix, run.last_mut()) {
                *premise = self.join(Form::Not, &[*premise]);
            }
            run.push(if infix == Infix::Subtract { self.join(Form::Negate, &[right]) } else { right });
            let next = links.peek().map(|(link, _)| link.1);
            let form = match infix {
                _ if next.is_some() && matches!(precedence, Precedence::Sum | Precedence::Implies) => {
                    continue;
                }
                Infix::Apply(op) if next == Some(infix) && op.arity().is_none() => continue,
                Infix::Apply(op) => Form::Apply(op),
                Infix::Subtract => Form::Apply(Op::Add),
                Infix::Implies => Form::Apply(Op::Or),
                Infix::Relate(relation) => Form::Relate(relation),
            };
            run = vec![self.join(form, &run)];
        }
        Ok(run[0])
    }

    /// A primary after any types, minus signs and negations.
    fn operand(&mut self) -> Parse<Id> {
        let mut prefixes: Vec<(usize, Prefix)> = vec![];
        while self.cursor.token(0) == Token::IntType || matches!(self.cursor.text(0), "-" | "!") {
            let start = self.cursor.span(0).start;
            prefixes.push((
                start,
                match () {
                    () if self.cursor.eat("-") => Prefix::Minus,
                    () if self.cursor.eat("!") => Prefix::Not,
                    () => Prefix::Type(self.cursor.width()?),
                },
            ));
            if prefixes.len() > MAX_PARSED_NODES {
                return Err(self.cursor.locate(self.cursor.span(0), TOO_DEEP));
            }
        }
        // `(zext …)` is one level, not two.
        let word = self.cursor.text(0);
        let is_prefix = word == "select" || named(&CASTS, word).or(named(&BIT_COUNTS, word)).is_some();
        let is_free = self.cursor.previous() == "(" && is_prefix && !self.is_select_call();
        self.nesting += u32::from(!is_free);
        if self.nesting > MAX_NESTING {
            return Err(self.cursor.locate(self.cursor.span(0), TOO_DEEP));
        }
        let start = self.cursor.span(0).start;
        let id = match word {
            "(" => self.group(start),
            "{" => self.recurrence(start),
            _ if self.cursor.token(0) == Token::Word => self.word(start),
            _ => self.leaf(start),
        }?;
        self.nesting -= u32::from(!is_free);
        Ok(prefixes.into_iter().rev().fold(id, |id, (start, prefix)| self.prefixed(start, prefix, id)))
    }

    fn prefixed(&mut self, start: usize, prefix: Prefix, id: Id) -> Id {
        match (prefix, &mut self.nodes[id]) {
            (Prefix::Not, _) => self.push(start, Form::Not, &[id]),
            (Prefix::Type(width), _) => self.push(start, Form::Typed(width), &[id]),
            (Prefix::Minus, Node { form: Form::Number(value), span, .. }) => {
                (*value, span.start) = (-&*value, start);
                id
            }
            (Prefix::Minus, _) => self.push(start, Form::Negate, &[id]),
        }
    }

    fn leaf(&mut self, start: usize) -> Parse<Id> {
        let form = match self.cursor.token(0) {
            Token::Number => Form::Number(self.cursor.number()?),
            Token::Name | Token::Quoted => Form::Name(self.cursor.name("a name")?),
            Token::Binding => {
                let bound = self.bindings.get(self.cursor.text(0));
                let bound = *bound.ok_or_else(|| self.cursor.expected("a name that a `let` has bound"))?;
                self.cursor.skip(1);
                return Ok(self.push(start, Form::Same, &[bound]));
            }
            _ => return Err(self.cursor.expected("an operand")),
        };
        Ok(self.push(start, form, &[]))
    }

    fn group(&mut self, start: usize) -> Parse<Id> {
        self.cursor.skip(1);
        let id = self.expression()?;
        if !self.cursor.eat(")") {
            return Err(self.cursor.expected("an operator or `)`"));
        }
        self.add_flags(id)?;
        self.nodes[id].span = self.cursor.since(start);
        Ok(id)
    }

    fn add_flags(&mut self, id: Id) -> Parse<()> {
        let start = self.cursor.span(0).start;
        let (flags, node) = (self.cursor.flags(), &self.nodes[id]);
        // `a - b` is `a + (-1 * b)`, which does not wrap where the subtraction does.
        let changes_meaning = |&operand: &Id| match &self.nodes[operand] {
            Node { form: Form::Negate, operands, .. } => {
                flags != WrapFlags::NSW || !matches!(self.nodes[operands[0]].form, Form::Number(_))
            }
            _ => false,
        };
        let message = match node.form {
            _ if flags.is_empty() => return Ok(()),
            Form::Apply(Op::Add) if node.operands.iter().any(changes_meaning) => {
                "a subtraction cannot take this flag; write the sum that it is claimed of, as in `(a + (-1 * b))<nsw>`"
            }
            Form::Apply(Op::Add | Op::Mul) | Form::AddRec(_) => {
                self.nodes[id].flags |= flags;
                return Ok(());
            }
            _ => "only a sum, a product or a recurrence takes a wrap flag",
        };
        Err(self.cursor.refuse(self.cursor.since(start), message))
    }

    fn recurrence(&mut self, start: usize) -> Parse<Id> {
        self.cursor.skip(1);
        let mut operands = vec![self.expression()?];
        while operands.len() == 1 || !self.cursor.eat("}") {
            if (self.cursor.text(0), self.cursor.text(1), self.cursor.text(2)) != (",", "+", ",") {
                return Err(self.cursor.expected(if operands.len() == 1 { "`,+,`" } else { "`,+,` or `}`" }));
            }
            self.cursor.skip(3);
            operands.push(self.expression()?);
        }
        let flags = self.cursor.flags();
        if !self.cursor.eat("<") {
            return Err(self.cursor.expected("the recurrence's loop, as in `<%L>`"));
        }
        let name = self.cursor.name("a loop's name")?;
        self.cursor.expect(">")?;
        let id = self.push(start, Form::AddRec(name), &operands);
        self.nodes[id].flags = flags | self.cursor.flags();
        Ok(id)
    }

    fn word(&mut self, start: usize) -> Parse<Id> {
        if let Some(text) = self.cursor.constant_expression()? {
            return Ok(self.push(start, Form::Opaque(text), &[]));
        }
        let word = self.cursor.text(0);
        if let Some(op) = named(&BIT_COUNTS, word) {
            self.cursor.skip(1);
            let operand = self.operand()?;
            return Ok(self.push(start, Form::Apply(op), &[operand]));
        }
        match (word, self.cursor.token(1), self.cursor.text(1)) {
            ("zext" | "sext" | "trunc" | "ptrtoint" | "ptrtoaddr", ..) => self.cast(start),
            ("let", Token::Binding, _) => self.bind(start),
            _ if self.is_select_call() => self.select(start, Some(",")),
            ("select", Token::Mark, "(" | "{" | "!") => self.select(start, None),
            ("select", Token::Word, next) if infix_word(next).is_some() || matches!(next, "to" | "in") => {
                self.bare_word(start)
            }
            ("select", next, _) if !matches!(next, Token::Mark | Token::End) => self.select(start, None),
            (.., "(") if self.side_by_side != Some(self.nesting) || named(&EXTREMA, word).is_some() => {
                self.call(start)
            }
            _ => self.bare_word(start),
        }
    }

    fn is_select_call(&self) -> bool {
        (self.cursor.text(0), self.cursor.text(1)) == ("select", "(") && self.cursor.encloses_list(1)
    }

    /// `select c a b`, or with a separator `select(c, a, b)`.
    fn select(&mut self, start: usize, separator: Option<&str>) -> Parse<Id> {
        self.cursor.skip(1);
        let mut operands = Vec::new();
        if let Some(separator) = separator {
            for before in ["(", separator, separator] {
                self.cursor.expect(before)?;
                operands.push(self.expression()?);
            }
            self.cursor.expect(")")?;
        } else {
            let outer = self.side_by_side.replace(self.nesting + 1);
            for _ in 0..3 {
                operands.push(self.operand()?);
            }
            self.side_by_side = outer;
        }
        Ok(self.push(start, Form::Apply(Op::Select), &operands))
    }

    fn bare_word(&mut self, start: usize) -> Parse<Id> {
        let word = self.cursor.text(0);
        let form = match word {
            "true" | "false" => {
                self.cursor.skip(1);
                let bit = self.push(start, Form::Number((word == "true").into()), &[]);
                return Ok(self.push(start, Form::Typed(Width::I1), &[bit]));
            }
            "null" => Form::Number(Int::ZERO),
            "vscale" | "undef" | "poison" => Form::Opaque(word.into()),
            _ if named(&EXTREMA, word).is_some() => return Err(self.cursor.expected("an operand")),
            _ => Form::Name(crate::expr::spell(word)),
        };
        self.cursor.skip(1);
        Ok(self.push(start, form, &[]))
    }

    fn cast(&mut self, start: usize) -> Parse<Id> {
        let op = named(&CASTS, self.cursor.take());
        let is_enclosed = self.cursor.encloses_cast(0) && self.cursor.eat("(");
        if op.is_none() {
            self.cursor.skip_pointer_type();
        }
        let operand = self.expression()?;
        self.cursor.expect("to")?;
        let width = self.cursor.width()?;
        if is_enclosed {
            self.cursor.expect(")")?;
        }
        Ok(self.push(start, op.map_or(Form::Address(width), |op| Form::Cast(op, width)), &[operand]))
    }

    /// `smax(a, b)` or `signed(a)`.
    fn call(&mut self, start: usize) -> Parse<Id> {
        let form = match self.cursor.text(0) {
            "signed" => Form::Read(Signed),
            "unsigned" => Form::Read(Unsigned),
            word => Form::Apply(named(&EXTREMA, word).ok_or_else(|| {
                self.cursor.expected(
                    "a function: umin, umax, smin, smax, umin_seq, ctlz, cttz, ctpop, signed or unsigned",
                )
            })?),
        };
        self.cursor.skip(2);
        let mut operands = vec![self.expression()?];
        while matches!(form, Form::Apply(_)) && self.cursor.eat(",") {
            operands.push(self.expression()?);
        }
        self.cursor.expect(")")?;
        Ok(self.push(start, form, &operands))
    }

    /// `let $1 = a, $2 = b in c`. A binding lasts until it is made again.
    fn bind(&mut self, start: usize) -> Parse<Id> {
        self.cursor.skip(1);
        loop {
            if self.cursor.token(0) != Token::Binding {
                return Err(self.cursor.expected("a name such as `$1`"));
            }
            let name = self.cursor.take();
            self.cursor.expect("=")?;
            let value = self.expression()?;
            self.bindings.insert(name, value);
            if !self.cursor.eat(",") {
                break;
            }
        }
        self.cursor.expect("in")?;
        let body = self.expression()?;
        Ok(self.push(start, Form::Same, &[body]))
    }
}

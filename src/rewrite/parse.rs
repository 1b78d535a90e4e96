//! Reads a rule file, and refuses what a proof of equal values would not catch: a recurrence whose operands change in
//! its loop, and a reordered `umin_seq`.

use super::rule::{Amount, Arithmetic, MOST_NAMES, Name, Pattern, Rule, Side, Slot, Tier};
use super::syntax::{Tree, tree};
use crate::expr::{Op, Relation};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate};

const OPERATORS: [Op; 16] = [
    Op::Add,
    Op::Mul,
    Op::UDiv,
    Op::Rem(Unsigned),
    Op::Rem(Signed),
    Op::FloorDiv,
    Op::FloorMod,
    Op::Select,
    Op::Min(Unsigned),
    Op::Min(Signed),
    Op::Max(Unsigned),
    Op::Max(Signed),
    Op::UMinSeq,
    Op::Extend(Unsigned),
    Op::Extend(Signed),
    Op::Trunc,
];
const RELATIONS: [Relation; 6] =
    [Relation::Lt, Relation::Le, Relation::Gt, Relation::Ge, Relation::Eq, Relation::Ne];

pub(super) fn operator(name: &str) -> Option<Op> {
    match name {
        "and" => Some(Op::And),
        "or" => Some(Op::Or),
        "sdiv" => Some(Op::SDiv),
        _ => {
            OPERATORS.into_iter().find(|op| op.name() == name).or(Predicate::from_name(name).map(Op::Compare))
        }
    }
}

/// An error starts with its line number.
pub(crate) fn rules(text: &str) -> Result<Vec<Rule>, String> {
    let lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let lines: Vec<(usize, &str)> = lines.collect();
    lines.chunk_by(|_, next| !next.1.starts_with("rule ")).map(rule).collect()
}

fn rule(lines: &[(usize, &str)]) -> Result<Rule, String> {
    let at = |number: usize| move |cause: String| format!("{number}: {cause}");
    let (Some(name), [_, (number, equation), clauses @ ..]) = (lines[0].1.strip_prefix("rule "), lines)
    else {
        return Err(at(lines[0].0)("expected `rule NAME`, and an equation on the next line".into()));
    };
    let equation = tree(equation).map_err(at(*number))?;
    let ("=>", [left, right]) = (equation.head, &equation.parts[..]) else {
        return Err(at(*number)("expected `LEFT => RIGHT`".into()));
    };
    let mut reader = Reader { names: Vec::new(), conditions: Vec::new(), is_left: true, has_loop: false };
    let left = reader.pattern(left).map_err(at(*number))?;
    reader.is_left = false;
    for (number, clause) in clauses {
        reader.clause(clause).map_err(at(*number))?;
    }
    let right = reader.pattern(right).map_err(at(*number))?;
    if left.root().is_none() {
        return Err(at(*number)("the left side must start with an operator".into()));
    }
    if !keeps_shields(&left, &right) {
        return Err(at(*number)("the first operand of `umin_seq` must stay in front of the others".into()));
    }
    Ok(Rule {
        name: name.trim().into(),
        tier: Tier::Greedy,
        names: reader.names,
        left,
        right,
        conditions: reader.conditions,
    })
}

/// Whether each name that a `umin_seq` shields on the left is shielded by the same names wherever the right has it.
fn keeps_shields(left: &Pattern, right: &Pattern) -> bool {
    fn shields(pattern: &Pattern, front: &[Slot], found: &mut Vec<(Slot, Vec<Slot>)>) {
        match pattern {
            Pattern::Apply(Op::UMinSeq, parts) => {
                shields(&parts[0], front, found);
                let mut front = front.to_vec();
                parts[0].for_each_name(&mut |slot| front.push(slot));
                shields(&parts[1], &front, found);
            }
            Pattern::Apply(_, parts) => parts.iter().for_each(|part| shields(part, front, found)),
            Pattern::Named(_, inner) | Pattern::Cast(_, inner) => shields(inner, front, found),
            _ => pattern.for_each_name(&mut |slot| found.push((slot, front.to_vec()))),
        }
    }
    let [before, after] = [left, right].map(|side| {
        let mut found = Vec::new();
        shields(side, &[], &mut found);
        found
    });
    after.iter().all(|usage| before.contains(usage) || before.iter().all(|other| other.0 != usage.0))
}

struct Reader {
    names: Vec<Name>,
    conditions: Vec<Side>,
    is_left: bool,
    has_loop: bool,
}

impl Reader {
    fn slot(&mut self, tree: &Tree<'_>) -> Result<Slot, String> {
        let text = tree.head;
        match self.names.iter().position(|name| name.text == text) {
            _ if !tree.parts.is_empty() || Int::from_decimal(text).is_some() => {
                Err(format!("expected a name at `{text}`"))
            }
            Some(slot) => Ok(slot),
            None if !self.is_left => Err(format!("`{text}` is not on the left side")),
            None if self.names.len() == MOST_NAMES => Err(format!("a rule has at most {MOST_NAMES} names")),
            None => {
                self.names.push(Name { text: text.into(), ..Name::default() });
                Ok(self.names.len() - 1)
            }
        }
    }

    fn pattern(&mut self, tree: &Tree<'_>) -> Result<Pattern, String> {
        let op = operator(tree.head);
        if let Some(Op::Compare(Predicate::Gt(_) | Predicate::Ge(_))) = op {
            return Err("terms compare with `lt` and `le` only".into());
        }
        Ok(match (op, tree.head, &tree.parts[..]) {
            (Some(op), _, parts) if parts.len() != op.arity().unwrap_or(2) => {
                return Err(format!("`{op}` cannot take {} operands", parts.len()));
            }
            (Some(op), _, [first, Tree { head: "...", parts }]) if self.is_left && op.arity().is_none() => {
                Pattern::Apply(op, vec![self.pattern(first)?, Pattern::Others(self.slot(&parts[0])?)])
            }
            (Some(op), _, parts) => Pattern::Apply(op, self.patterns(parts)?),
            (_, "{", parts) => self.recurrence(parts)?,
            (_, "@", [name, inner]) if self.is_left => {
                Pattern::Named(self.slot(name)?, self.pattern(inner)?.into())
            }
            (_, "ucast", [inner]) if !self.is_left => Pattern::Cast(Unsigned, self.pattern(inner)?.into()),
            (_, "scast", [inner]) if !self.is_left => Pattern::Cast(Signed, self.pattern(inner)?.into()),
            (_, "int", [amount]) if !self.is_left => Pattern::Constant(self.amount(amount)?),
            (_, "product", [left, right]) if !self.is_left => {
                Pattern::Product(self.list(left)?, self.list(right)?)
            }
            (_, text, []) if Int::from_decimal(text).is_some() => Pattern::Constant(self.amount(tree)?),
            (_, _, []) => Pattern::Name(self.slot(tree)?),
            (_, head, _) => return Err(format!("`{head}` cannot stand here")),
        })
    }

    fn patterns(&mut self, trees: &[Tree<'_>]) -> Result<Vec<Pattern>, String> {
        trees.iter().map(|tree| self.pattern(tree)).collect()
    }

    /// The name in `{a...}`.
    fn list(&mut self, tree: &Tree<'_>) -> Result<Slot, String> {
        match self.pattern(tree)? {
            Pattern::AddRec(leading, Some(rest)) if leading.is_empty() => match *rest {
                Pattern::Name(slot) if self.names[slot].is_list => Ok(slot),
                _ => Err("expected the name of a list".into()),
            },
            _ => Err("expected `{a...}`".into()),
        }
    }

    fn recurrence(&mut self, parts: &[Tree<'_>]) -> Result<Pattern, String> {
        let pattern = match parts {
            [leading @ .., Tree { head: "...", parts: rest }] => {
                let leading = self.patterns(leading)?;
                if self.is_left {
                    let slot = self.slot(&rest[0])?;
                    self.names[slot].is_list = true;
                }
                Pattern::AddRec(leading, Some(self.pattern(&rest[0])?.into()))
            }
            _ => Pattern::AddRec(self.patterns(parts)?, None),
        };
        self.has_loop |= self.is_left;
        let mut is_sound = self.has_loop;
        pattern.for_each_name(&mut |slot| {
            let name = &mut self.names[slot];
            name.is_invariant |= self.is_left;
            is_sound &= name.is_invariant || name.is_constant;
        });
        if is_sound {
            Ok(pattern)
        } else {
            Err("a recurrence's operands must be invariant in a loop of the left side".into())
        }
    }

    fn clause(&mut self, line: &str) -> Result<(), String> {
        let Some((keyword @ ("if" | "assume"), rest)) = line.split_once(' ') else {
            return Err("expected `if` or `assume`".into());
        };
        let tree = tree(rest)?;
        match (keyword, tree.head, &tree.parts[..]) {
            ("if", "constant", [name]) => self.slot(name).map(|slot| self.names[slot].is_constant = true),
            ("if", "invariant", [name]) if self.has_loop => {
                self.slot(name).map(|slot| self.names[slot].is_invariant = true)
            }
            _ => self
                .chain(&tree, keyword == "assume")?
                .map(drop)
                .ok_or_else(|| "expected a comparison".into()),
        }
    }

    /// `a <= b < c` is two conditions. Returns the last amount, if `tree` is a comparison.
    fn chain(&mut self, tree: &Tree<'_>, is_assumable: bool) -> Result<Option<Amount>, String> {
        let Some(relation) = RELATIONS.into_iter().find(|relation| relation.to_string() == tree.head) else {
            return Ok(None);
        };
        let left =
            self.chain(&tree.parts[0], is_assumable)?.map_or_else(|| self.amount(&tree.parts[0]), Ok)?;
        let right = self.amount(&tree.parts[1])?;
        self.conditions.push(Side { relation, left, right: right.clone(), is_assumable });
        Ok(Some(right))
    }

    fn amount(&mut self, tree: &Tree<'_>) -> Result<Amount, String> {
        let binary = |op, left, right| Amount::Binary(op, Box::new([left, right]));
        Ok(match (tree.head, &tree.parts[..]) {
            ("i", []) if self.has_loop => Amount::Iteration,
            ("u", [name]) => Amount::Read(Unsigned, self.slot(name)?),
            ("s", [name]) => Amount::Read(Signed, self.slot(name)?),
            ("modulus", [name]) => Amount::Modulus(self.slot(name)?),
            ("half", [name]) => Amount::Half(self.slot(name)?),
            ("neg", [inner]) => {
                binary(Arithmetic::Difference, Amount::Number(Int::ZERO), self.amount(inner)?)
            }
            (head @ ("+" | "-" | "*" | "/" | "%"), [left, right]) => {
                let op = match head {
                    "+" => Arithmetic::Sum,
                    "-" => Arithmetic::Difference,
                    "*" => Arithmetic::Product,
                    "/" => Arithmetic::Quotient,
                    _ => Arithmetic::Remainder,
                };
                binary(op, self.amount(left)?, self.amount(right)?)
            }
            (head, _) => {
                Amount::Number(Int::from_decimal(head).ok_or(format!("`{head}` is not a true integer"))?)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn faults_are_named_with_their_line() {
        for (text, message) in [
            ("rule x\n a + b => c", "2: `c` is not on the left side"),
            ("rule x\n {a,+,b} + c => {a + c,+,b}", "2: a recurrence's operands must be invariant"),
            ("rule x\n umin_seq(a, b...) => umin(a, b)", "2: the first operand of `umin_seq`"),
            ("rule x\n umin_seq(a, b...) => umin_seq(b, a)", "2: the first operand of `umin_seq`"),
            ("rule x\n zext(a) => sext(a)\n\n if s(a) * i > 0", "4: `i` is not a true integer"),
            ("rule x\n zext(a => a", "2: expected `)`"),
        ] {
            let error = super::rules(text).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }
}

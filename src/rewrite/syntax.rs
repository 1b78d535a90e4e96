//! One line of a rule, as a tree that gives no meaning to its operators.

use logos::Logos;
use std::iter::Peekable;
use std::vec::IntoIter;

#[derive(Logos)]
#[logos(skip r"\s+")]
enum Token {
    #[regex(r"[a-z_]+|[0-9]+|,\+,|\.\.\.|/u|=>|[<>=!]=|[-+*/%<>@(){},]")]
    Word,
}

/// A name or number has no parts. A recurrence's head is `{`, and a negation's is `neg`.
#[derive(Debug)]
pub(super) struct Tree<'a> {
    pub head: &'a str,
    pub parts: Vec<Tree<'a>>,
}

struct Parser<'a>(Peekable<IntoIter<&'a str>>);

pub(super) fn tree(line: &str) -> Result<Tree<'_>, String> {
    let words = Token::lexer(line).spanned().map(|(token, span)| match token {
        Ok(Token::Word) => Ok(&line[span]),
        Err(()) => Err(format!("unexpected `{}`", &line[span])),
    });
    let mut parser = Parser(words.collect::<Result<Vec<_>, _>>()?.into_iter().peekable());
    let tree = parser.above(0)?;
    parser.0.next().map_or(Ok(tree), |word| Err(format!("unexpected `{word}`")))
}

fn precedence(word: &str) -> u8 {
    match word {
        "=>" | "<" | "<=" | ">" | ">=" | "==" | "!=" => 1,
        "+" | "-" => 2,
        "*" | "/" | "%" | "/u" => 3,
        "@" => 4,
        "..." => 5,
        _ => 0,
    }
}

impl<'a> Parser<'a> {
    /// An operand and the operators after it that bind tighter than `floor`.
    fn above(&mut self, floor: u8) -> Result<Tree<'a>, String> {
        let mut tree = self.operand()?;
        while let Some(head) = self.0.next_if(|word| precedence(word) > floor) {
            let right = (head != "...").then(|| self.above(precedence(head))).transpose()?;
            tree = Tree { head, parts: [tree].into_iter().chain(right).collect() };
        }
        Ok(tree)
    }

    fn operand(&mut self) -> Result<Tree<'a>, String> {
        match self.0.next().ok_or("the line ends too soon")? {
            "-" => Ok(Tree { head: "neg", parts: vec![self.operand()?] }),
            "(" => Ok(self.list("", ")")?.remove(0)),
            head @ "{" => Ok(Tree { head, parts: self.list(",+,", "}")? }),
            head if !head.starts_with(|first: char| first.is_ascii_alphanumeric()) => {
                Err(format!("unexpected `{head}`"))
            }
            head if self.0.next_if_eq(&"(").is_some() => Ok(Tree { head, parts: self.list(",", ")")? }),
            head => Ok(Tree { head, parts: Vec::new() }),
        }
    }

    fn list(&mut self, separator: &str, close: &str) -> Result<Vec<Tree<'a>>, String> {
        let mut parts = vec![self.above(0)?];
        while self.0.next_if_eq(&separator).is_some() {
            parts.push(self.above(0)?);
        }
        self.0.next_if_eq(&close).map(|_| parts).ok_or_else(|| format!("expected `{close}`"))
    }
}

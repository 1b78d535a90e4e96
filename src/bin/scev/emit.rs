//! What the commands that write guards as source code share.

use scev::Language;
use std::collections::HashSet;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Emit {
    Llvm,
    C,
    Rust,
}

impl From<Emit> for Language {
    fn from(emit: Emit) -> Language {
        match emit {
            Emit::Llvm => Language::Llvm,
            Emit::C => Language::C,
            Emit::Rust => Language::Rust,
        }
    }
}

/// The functions that have been written to one file.
#[derive(Default)]
pub struct Unit {
    labels: HashSet<String>,
    declarations: HashSet<String>,
}

impl Unit {
    /// `wish`, or else with a number, so that no two labels have the same letters and digits: nothing else reaches the code.
    pub fn label(&mut self, wish: &str) -> String {
        let key = |label: &str| label.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
        let (mut label, mut number) = (wish.to_string(), 1);
        while !self.labels.insert(key(&label)) {
            number += 1;
            label = format!("{wish} {number}");
        }
        label
    }

    /// A function and an empty line, without what has been declared before: a module may declare an intrinsic only once.
    pub fn add(&mut self, source: &str) -> String {
        let lines = source.split_inclusive('\n').chain(["\n"]);
        lines
            .filter(|line| !line.starts_with("declare ") || self.declarations.insert(line.to_string()))
            .collect()
    }
}

impl Emit {
    /// One line, whatever the text has in it.
    pub fn comment(self, text: &str) -> String {
        format!(
            "{} {}\n",
            if matches!(self, Emit::Llvm) { ";" } else { "//" },
            text.replace(char::is_control, " ")
        )
    }
}

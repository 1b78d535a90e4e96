//! What the commands on expressions share: the options that describe variables, loops and facts, and the engine made
//! of them.

use crate::files::{self, Files, Selection};
use crate::output::{DOUBTFUL, paint, put};
use crate::report::{Failure, tell};
use scev::llvm::Module;
use scev::{Analyzer, Assumption, Engine, Error, Parsed, Text, Width};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "What is known")]
pub struct Given {
    /// A variable's type (repeatable)
    #[arg(long = "var", value_name = "NAME:TYPE")]
    variables: Vec<String>,
    /// The loop takes its backedge COUNT times, so its iterations are 0 to COUNT inclusive (repeatable)
    #[arg(long = "loop", value_name = "LOOP=COUNT")]
    counts: Vec<String>,
    /// One loop is inside another, where the operands do not show that (repeatable)
    #[arg(long = "nest", value_name = "INNER=OUTER")]
    nests: Vec<String>,
    /// A fact, such as '2*%N + 1 < 2^32' or '(%N ult 1000)' (repeatable)
    #[arg(long = "assume", value_name = "FACT", allow_hyphen_values = true)]
    facts: Vec<String>,
    /// The width of what nothing else fixes [default: 64]
    #[arg(long, value_name = "BITS", value_parser = width)]
    width: Option<Width>,
    /// Take types, nesting and counts, and for `prove` evolutions, from a function in this file of LLVM IR
    #[arg(long, value_name = "FILE")]
    ir: Option<PathBuf>,
    /// The function in the IR, by its symbol or its demangled name
    #[arg(long = "function", short, value_name = "NAME")]
    functions: Vec<String>,
}

fn width(text: &str) -> Result<Width, String> {
    let bits = text.strip_prefix('i').unwrap_or(text).parse().ok();
    bits.and_then(Width::new).ok_or_else(|| format!("a width is 1 to {} bits", Width::MAX.bits()))
}

/// The arguments, with each `-` replaced by the lines of standard input that are not blank.
pub fn subjects(arguments: &[String]) -> Result<Vec<String>, Failure> {
    let mut all = Vec::new();
    for argument in arguments {
        if argument.ends_with(".ll") && Path::new(argument).is_file() {
            return Err(Failure::new(format_args!(
                "{argument} is IR, not an expression; try `scev analyze`"
            )));
        }
        if argument != "-" {
            all.push(argument.clone());
            continue;
        }
        let (_, text) = files::read("-".as_ref())?;
        all.extend(
            text.trim_start_matches('\u{feff}')
                .split(['\r', '\n'])
                .filter(|line| !line.trim().is_empty())
                .map(String::from),
        );
    }
    if all.is_empty() { Err(Failure::new("standard input is empty")) } else { Ok(all) }
}

/// The argument, or for `-` all of standard input.
pub fn subject(argument: &str) -> Result<String, Failure> {
    if argument == "-" { Ok(files::read("-".as_ref())?.1) } else { Ok(argument.into()) }
}

impl Given {
    /// The runner for a command that takes expressions or IR, if `inputs` are IR.
    pub fn files(
        &self,
        inputs: &[String],
        jobs: Option<NonZeroUsize>,
        json: bool,
    ) -> Result<Option<Files>, Failure> {
        if !files::are_ir(inputs)? {
            return Ok(None);
        }
        let lists = [&self.variables, &self.counts, &self.nests, &self.facts];
        if lists.iter().any(|list| !list.is_empty()) || self.width.is_some() || self.ir.is_some() {
            return Err(Failure::new(
                "--var, --loop, --nest, --assume, --width and --ir go with expressions, not with files of IR",
            ));
        }
        let selection = Selection { functions: self.functions.clone(), jobs };
        Ok(Some(Files { paths: inputs.iter().map(PathBuf::from).collect(), selection, json }))
    }

    /// Whether the names are those of a function.
    pub fn has_function(&self) -> bool {
        self.ir.is_some()
    }

    /// An engine that knows the function given with `--ir`, if any.
    fn engine(&self) -> Result<Engine, Failure> {
        let (path, wanted) = match (&self.ir, &self.functions[..]) {
            (None, []) => return Ok(Engine::new()),
            (None, _) => {
                return Err(Failure::new("--function needs the file that defines it: add --ir FILE"));
            }
            (Some(path), [] | [_]) => (path, self.functions.first()),
            (Some(_), _) => return Err(Failure::new("--ir takes one --function")),
        };
        let (file, text) = files::read(path)?;
        let located = |error: Error| Failure::in_text(&file, &text, &error);
        let module = Module::parse(&text).map_err(located)?;
        let mut chosen =
            module.functions().filter(|each| wanted.is_none_or(|name| files::is_named(each, name)));
        let function = match (chosen.next(), chosen.next()) {
            (Some(only), None) => only.read().map_err(located)?,
            (Some(first), Some(second)) => {
                let (first, second) = (first.name(), second.name());
                return Err(Failure::new(format_args!(
                    "{file} has both {first} and {second}; pick one with --function"
                )));
            }
            (None, _) => {
                let named = wanted.map(|name| format!(" named `{name}`")).unwrap_or_default();
                return Err(Failure::new(format_args!("{file} defines no function{named}")));
            }
        };
        Ok(Analyzer::new().analyze(&function).engine(&function)?)
    }

    /// An engine that knows all that was given, and what `subjects` mean to it.
    pub fn read<'a>(
        &'a self,
        subjects: impl IntoIterator<Item = Text<'a>>,
    ) -> Result<(Engine, Parsed), Failure> {
        let mut engine = self.engine()?;
        engine.set_default_width(self.width.unwrap_or(Width::I64));
        let mut texts: Vec<Text<'_>> = subjects.into_iter().collect();
        texts.extend(self.variables.iter().map(|text| Text::Variable(text)));
        texts.extend(self.nests.iter().map(|text| Text::Nest(text)));
        texts.extend(self.counts.iter().map(|text| Text::Count(text)));
        texts.extend(self.facts.iter().map(|text| Text::Fact(text)));
        let parsed = engine.read(&texts).map_err(|error| located(&texts, error))?;
        if parsed.took_default_width() && self.width.is_none() {
            let names: Vec<&str> = parsed.defaulted().iter().map(|variable| variable.name()).collect();
            let what = if names.is_empty() { "a part".into() } else { names.join(", ") };
            tell(format_args!(
                "note: nothing fixes the width of {what}, so the default is used; see --var and --width"
            ));
        }
        Ok((engine, parsed))
    }
}

fn located(texts: &[Text<'_>], error: Error) -> Failure {
    let Some(text) = error.place().map(|place| texts[place.input()]) else { return error.into() };
    let origin = match text {
        Text::Variable(_) => "--var",
        Text::Nest(_) => "--nest",
        Text::Count(_) => "--loop",
        Text::Fact(_) => "--assume",
        Text::Condition(_) => "--require",
        Text::Goal(_) => "claim",
        _ => "expression",
    };
    Failure::in_text(origin, text.source(), &error)
}

/// Lists assumptions, and says what each unstated count in them stands for.
pub fn put_assumptions(mut text: &mut String, indent: &str, assumptions: &[Assumption]) {
    let mut counts = std::collections::BTreeMap::new();
    for assumption in assumptions {
        put!(text, "{indent}{} {assumption}", paint(DOUBTFUL, "assuming"));
        for variable in assumption.check().variables() {
            counts.extend(variable.counted_loop().map(|of| (variable.to_string(), of.clone())));
        }
    }
    for (name, of) in counts {
        put!(text, "{indent}where {name} is the number of backedges that {of} takes");
    }
}

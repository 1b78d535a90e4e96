//! Ties a function's plans to the loops of its source.

use super::cpp::Macros;
use super::finding::{Finding, Kind, OPTIMIZE};
use super::source::{Language, Source, around, below, contains, field, is_loop};
use crate::output::demangled;
use crate::report::Failure;
use scev::ir::{Block, Function};
use scev::llvm::{DebugInfo, Definition, Frame};
use scev::optimize::{Worth, worth};
use scev::plan::{Plan, Plans};
use scev::{DEFAULT_LINE_SIZE, Error, Limits, ScalarEvolution};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use tree_sitter::Node;

/// The sources of one module, by their paths in its debug info.
pub struct Sources {
    files: BTreeMap<PathBuf, Option<Source>>,
    macros: Option<Macros>,
    pub failures: Vec<Failure>,
}

/// What one module gave.
#[derive(Default)]
pub struct Found {
    pub findings: Vec<Finding>,
    /// By each loop's file, and where it starts.
    pub loops: Vec<((String, usize), Typings)>,
}

/// The variables of a loop's function, each by its line and its name, with the types that they were seen to have.
pub type Typings = BTreeSet<((u32, String), String)>;

/// Whether a variable has two types, as in a file that is included twice.
pub fn has_two_meanings(typings: &Typings) -> bool {
    typings.iter().zip(typings.iter().skip(1)).any(|(one, next)| one.0 == next.0)
}

/// What is known of a function before its source is read.
pub struct Planned<'m> {
    function: Function,
    debug: DebugInfo<'m>,
    headers: Vec<Block>,
    plans: Plans,
}

pub struct Study<'a> {
    pub function: &'a Function,
    pub debug: &'a DebugInfo<'a>,
    sources: &'a Sources,
}

#[derive(Clone, Copy)]
pub struct SourceLoop<'a> {
    pub study: &'a Study<'a>,
    pub source: &'a Source,
    pub node: Node<'a>,
    /// That of this loop, or of one around it in the same text.
    pub header: Block,
}

/// An expression in a loop's own text.
pub struct Site<'t> {
    pub node: Node<'t>,
    /// The frames of the code that was inlined there, the innermost first.
    pub inlined: Vec<Frame>,
}

impl Sources {
    pub fn new(macros: Option<Macros>) -> Sources {
        Sources { files: BTreeMap::new(), macros, failures: Vec::new() }
    }

    fn load(&mut self, path: &Path, is_c: bool) {
        if self.files.contains_key(path) {
            return;
        }
        let language = match path.extension().and_then(|it| it.to_str()) {
            Some("rs") => Language::Rust,
            _ if is_c => Language::C,
            _ => Language::Cpp,
        };
        let real = path.canonicalize().unwrap_or(path.into());
        let here = std::env::current_dir().unwrap_or_default();
        let name = real.strip_prefix(here).unwrap_or(&real).display().to_string();
        let source = match std::fs::read(&real).ok().filter(|_| real.is_file()) {
            Some(bytes) => Source::new(name, path.into(), language, &bytes),
            None => {
                self.failures
                    .push(Failure::new(format_args!("cannot read {name}, which the debug info names")));
                None
            }
        };
        self.files.insert(path.into(), source);
    }

    pub fn study(&mut self, planned: &Planned<'_>, is_c: bool, found: &mut Found) {
        let Planned { function, debug, headers, plans } = planned;
        let frames = headers.iter().filter_map(|&it| debug.loop_frame(function.block_name(it)));
        frames.filter(|it| !it.is_in_library()).for_each(|frame| self.load(frame.path(), is_c));
        let study = Study { function, debug, sources: self };
        let loops: Vec<SourceLoop<'_>> = headers.iter().filter_map(|&it| study.source_loop(it)).collect();
        for of in &loops {
            found.loops.push(((of.source.name.clone(), of.node.start_byte()), of.typings()));
        }
        let is_innermost = |of: &SourceLoop<'_>| below(of.node).filter(is_loop).count() == 1;
        for plan in plans.plans() {
            match (study.source_loop(plan.header()), worth(function, plan)) {
                (Some(of), Worth::Gains) => found.findings.extend(of.gains(plan)),
                (Some(_), Worth::OnlyWrapping) => {
                    found.findings.extend(plan.counts().iter().filter_map(|&(header, _)| {
                        let finding = study.source_loop(header).filter(is_innermost)?.wrapping()?;
                        ScalarEvolution::new(function).plan(header)?.assumptions().next().map(|_| finding)
                    }))
                }
                _ => {}
            }
        }
        found.findings.extend(
            plans.obstacles().iter().filter_map(|it| study.source_loop(it.header())?.reloaded_bound(it)),
        );
        if loops.iter().any(|it| {
            !is_innermost(it) && below(it.node).filter(is_loop).all(|of| it.source.head(of).is_some())
        }) {
            for nest in scev::cache_cost(function, DEFAULT_LINE_SIZE, &Limits::default()) {
                let loops: Option<Vec<_>> = nest.headers().iter().map(|&it| study.source_loop(it)).collect();
                found.findings.extend(loops.and_then(|loops| loops.first()?.order(&nest, &loops)));
            }
        }
    }
}

impl<'m> Planned<'m> {
    /// There is none for a function without a loop of the user's.
    pub fn new(definition: &Definition<'m>) -> Result<Option<Planned<'m>>, Error> {
        let function = definition.read()?;
        let headers: Vec<Block> = ScalarEvolution::new(&function).loops().collect();
        let is_own = |debug: &DebugInfo<'_>| {
            headers
                .iter()
                .filter_map(|&it| debug.loop_frame(function.block_name(it)))
                .any(|it| !it.is_in_library())
        };
        let Some(debug) = definition.debug_info().filter(is_own) else { return Ok(None) };
        let plans = ScalarEvolution::new(&function).plans();
        Ok(Some(Planned { function, debug, headers, plans }))
    }
}

impl<'a> Study<'a> {
    /// A loop of a library has its frame in the body of the user's loop, if any, and is not that loop.
    fn source_loop(&'a self, header: Block) -> Option<SourceLoop<'a>> {
        let frame = self.debug.loop_frame(self.function.block_name(header))?;
        let source = self.sources.files.get(frame.path())?.as_ref()?;
        let token = source.token(&frame)?;
        let node = around(token).find(is_loop)?;
        let is_own = node.kind() == "loop_expression" || !contains(field(node, "body")?, token);
        is_own.then_some(SourceLoop { study: self, source, node, header })
    }
}

impl<'a> SourceLoop<'a> {
    pub fn frame(&self) -> Option<Frame> {
        self.study.debug.loop_frame(self.study.function.block_name(self.header))
    }

    /// There are none if the module does not list them all.
    pub fn macros(&self) -> Option<&'a Macros> {
        self.study.sources.macros.as_ref()
    }

    /// Those that the loop names. A generic function has none, since its edits rest only on the types that it writes out.
    fn typings(&self) -> Typings {
        let debug = self.study.debug;
        let Some(frame) =
            self.frame().filter(|it| !debug.is_generic(it) && self.source.language != Language::C)
        else {
            return Typings::new();
        };
        let mut types: BTreeMap<(u32, String), String> = BTreeMap::new();
        for local in debug.locals(&frame) {
            if local.name != "iter" && self.source.of(self.node).contains(&local.name) {
                let name = debug.type_name(local.ty).unwrap_or_default();
                types.entry((local.line, local.name)).or_insert(name);
            }
        }
        types.into_iter().collect()
    }

    pub fn site(&self, mut frames: Vec<Frame>) -> Option<Site<'a>> {
        let token = |frame: &Frame| {
            self.source.token(frame).filter(|&it| frame.path() == self.source.path && contains(self.node, it))
        };
        let (depth, token) =
            frames.iter().enumerate().rev().find_map(|(depth, frame)| Some((depth, token(frame)?)))?;
        frames.truncate(depth);
        Some(Site { node: self.source.expression(token, depth > 0), inlined: frames })
    }

    pub fn keyword(&self) -> Node<'a> {
        self.node.child(0).unwrap_or(self.node)
    }

    pub fn finding(&self, kind: Kind, at: Node<'_>, message: String, help: String) -> Finding {
        let (start, source) = (at.start_position(), self.source);
        let text = source.line(start.row);
        Finding {
            kind,
            file: source.name.clone(),
            has_lone_returns: !source.lone_returns.is_empty(),
            function: source
                .function_name(self.node)
                .map_or_else(|| demangled(self.study.function.name()).into(), String::from),
            extent: self.node.byte_range(),
            line: start.row + 1,
            text: text.into(),
            mark: start.column.min(text.len())..text.len().min(start.column + at.byte_range().len()),
            message,
            help,
            note: None,
            edit: None,
        }
    }

    /// What to say of a plan that `scev optimize` would apply. Each check belongs to the innermost loop around it.
    fn gains(&self, plan: &Plan) -> Vec<Finding> {
        let (function, debug) = (self.study.function, self.study.debug);
        let mut checks: BTreeMap<usize, (SourceLoop<'a>, Vec<Site<'a>>)> = BTreeMap::new();
        for site in plan
            .dead_exits()
            .iter()
            .filter_map(|it| self.site(debug.branch_frames(function.block_name(it.0))))
        {
            let of = around(site.node)
                .find(|it| is_loop(it) && field(*it, "body").is_some_and(|body| contains(body, site.node)));
            let node = of.filter(|&it| contains(self.node, it)).unwrap_or(self.node);
            checks
                .entry(node.start_byte())
                .or_insert((SourceLoop { node, ..*self }, Vec::new()))
                .1
                .push(site);
        }
        let mut findings: Vec<Finding> = self.reloads(plan).into_iter().collect();
        for (of, mut sites) in checks.into_values() {
            sites.sort_by_key(|it| it.node.start_byte());
            findings.extend(of.checks(plan, &sites));
        }
        if findings.is_empty() {
            findings.extend(self.inclusive().or_else(|| {
                self.wrapping()
                    .filter(|_| plan.assumptions().next().is_some() && plan.loads().next().is_none())
            }));
        }
        if findings.is_empty() && plan.assumptions().next().is_some() {
            let message = "one test before this loop would let the compiler simplify it".into();
            findings.push(self.finding(Kind::Versioning, self.keyword(), message, OPTIMIZE.into()));
        }
        findings
    }
}

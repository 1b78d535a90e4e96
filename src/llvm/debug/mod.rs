//! Debug info: source names and lines. It is advice for people, so what is malformed is just absent.

mod names;
mod types;

pub use types::{Shape, SourceType, SourceVariable};

use super::Module;
use super::metadata::node_number;
use super::name::{canonical, leading};
use super::token::{Cursor, Kind};
use crate::expr::unescape;
use crate::ir::{Block, Cfg, Function, Op, Value};
use crate::limits::fixed::input::MAX_FRAMES;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::path::{Path, PathBuf};
use std::{fmt, iter};

/// Whether a file is of the standard library or other installed code. A user's folder may be called `registry` or `rustc` too.
fn is_installed(path: &Path) -> bool {
    let path = path.to_string_lossy().replace('\\', "/");
    let folder_after = |part: &str| path.split_once(part).and_then(|it| it.1.split('/').next());
    let is_hash = |text: &str| text.len() >= 16 && text.bytes().all(|it| it.is_ascii_hexdigit());
    let is_version = |text: &str| text.trim_start_matches('v').starts_with(|it: char| it.is_ascii_digit());
    ["/rust/deps/", "/usr/lib/"].iter().any(|it| path.starts_with(it))
        || ["/rustlib/src/", "/usr/include/"].iter().any(|it| path.contains(it))
        || ["/include/c++/", "/lib/clang/"].into_iter().filter_map(folder_after).any(is_version)
        || folder_after("/rustc/").is_some_and(is_hash)
        || folder_after("/registry/src/").and_then(|it| it.rsplit('-').next()).is_some_and(is_hash)
}

/// A line of a source file. It prints as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    file: String,
    line: u32,
    in_library: bool,
}

impl Location {
    /// The file, as the compiler named it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A place in the source: that of an instruction, or of a call that it was inlined at.
#[derive(Clone, Debug)]
pub struct Frame {
    location: Location,
    path: PathBuf,
    column: u32,
    scope: u32,
}

impl Frame {
    /// The line is 0 for code that has no one line.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The file, joined to the folder that the compiler ran in.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// From 1, or 0 if it is not known. Clang counts bytes, and rustc characters.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// Whether it is in the standard library or other installed code.
    pub fn is_in_library(&self) -> bool {
        self.location.in_library
    }
}

/// A variable that a value is, or the part of it that starts at so many bits, with the location that says so.
#[derive(Clone, Copy, Debug)]
struct Binding {
    variable: u32,
    fragment: Option<u64>,
    location: u32,
}

type Nodes = SmallVec<[u32; 2]>;

/// The source names and lines of one function, looked up by IR name, such as `%5`.
///
/// A location in inlined code is that of the innermost frame outside the standard library and
/// other installed code, or else that of the function's own frame.
///
/// ```
/// let text = r#"
///     define i32 @next(i32 %0) !dbg !1 {
///         #dbg_value(i32 %0, !2, !DIExpression(), !3)
///       %2 = add i32 %0, 1, !dbg !3
///       ret i32 %2
///     }
///     !0 = !DIFile(filename: "next.c", directory: "/src")
///     !1 = distinct !DISubprogram(name: "next", file: !0, line: 6)
///     !2 = !DILocalVariable(name: "count", scope: !1)
///     !3 = !DILocation(line: 7, scope: !1)"#;
/// let module = scev::llvm::Module::parse(text)?;
/// let debug = module.functions().next().unwrap().debug_info().unwrap();
/// assert_eq!(debug.variable("%0").unwrap(), "count");
/// assert_eq!(debug.location("%2").unwrap().to_string(), "next.c:7");
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Debug)]
pub struct DebugInfo<'m> {
    module: &'m Module<'m>,
    variables: FxHashMap<Box<str>, SmallVec<[Binding; 1]>>,
    /// The pointer that a load reads through, and the offset in bytes.
    loads: FxHashMap<Box<str>, (Box<str>, u64)>,
    /// By a value's index, which is the same each time that the function is read.
    instructions: FxHashMap<usize, u32>,
    /// By header: the values that may be its counter.
    counters: FxHashMap<Box<str>, Vec<Box<str>>>,
    /// The locations of an instruction, or of all those in a block.
    locations: FxHashMap<Box<str>, Nodes>,
    /// By header: the `!llvm.loop` nodes, and the locations of the branches of the loop's own blocks.
    loops: FxHashMap<Box<str>, (Nodes, Nodes)>,
    /// The symbols that it calls.
    callees: Vec<String>,
}

/// What one pass over a body finds. Attachments are an offset and a node, in order.
#[derive(Default)]
struct Notes<'m> {
    locations: Vec<(u32, u32)>,
    loops: Vec<(u32, u32)>,
    /// By the value as it is written.
    variables: Vec<(&'m str, Binding)>,
}

impl<'m> Notes<'m> {
    fn new(mut cursor: Cursor<'_, 'm>) -> Notes<'m> {
        let mut notes = Notes::default();
        while cursor.peek() != Kind::End {
            let at = cursor.offset();
            match cursor.take() {
                "!dbg" => notes.locations.extend(node_number(cursor).map(|node| (at, node))),
                "!llvm.loop" => notes.loops.extend(node_number(cursor).map(|node| (at, node))),
                word if word.starts_with("#dbg_") || word.starts_with("@llvm.dbg.") => {
                    let Some(list) = cursor.eat_group(Kind::Paren) else { continue };
                    cursor.eat(Kind::AttributeGroup);
                    let attached = (cursor.eat(Kind::Comma) && cursor.eat_word("!dbg")).then_some(cursor);
                    notes.variables.extend(binding(list, attached).filter(|_| word.ends_with("value")));
                }
                _ => {}
            }
        }
        notes
    }
}

/// The operands of a `dbg_value`, if the variable or a fragment of it is exactly the value.
fn binding<'m>(list: Cursor<'_, 'm>, attached: Option<Cursor<'_, 'm>>) -> Option<(&'m str, Binding)> {
    let mut last_parts = list.items().filter_map(|item| item.places().last());
    let value = last_parts.next()?.text().strip_prefix('%')?;
    let variable = node_number(last_parts.next()?)?;
    let mut operations = last_parts.next()?.eat_group(Kind::Paren)?.items().map(|it| it.text());
    let fragment = match operations.next() {
        None => None,
        Some("DW_OP_LLVM_fragment") => Some(operations.next()?.parse().ok()?),
        Some(_) => return None,
    };
    let location = last_parts.next().and_then(node_number).or_else(|| node_number(attached?))?;
    Some((value, Binding { variable, fragment, location }))
}

impl<'m> DebugInfo<'m> {
    pub(super) fn new(module: &'m Module<'m>, function: &Function, body: Cursor<'_, 'm>) -> DebugInfo<'m> {
        let notes = Notes::new(body);
        let values = function.definitions().map(|value| function[value].origin);
        let mut starts: Vec<u32> =
            values.chain(function.layout.iter().map(|&block| function[block].origin)).collect();
        starts.sort_unstable();
        let attached = |list: &[(u32, u32)], origin: u32| {
            let end = starts.get(starts.partition_point(|&start| start <= origin));
            let &(at, node) = list.get(list.partition_point(|note| note.0 < origin))?;
            end.is_none_or(|&end| at < end).then_some(node)
        };
        let branch = |block: Block| attached(&notes.locations, function[block].origin);

        let (mut locations, mut printed) = (FxHashMap::default(), FxHashMap::default());
        for value in function.definitions().filter(|&value| !function.value_name(value).is_empty()) {
            let (name, origin) = (function.value_name(value), function[value].origin);
            let written = module.source[origin as usize..].strip_prefix('%').map_or(&name[1..], leading);
            printed.insert(canonical(written), name);
            locations.extend(
                attached(&notes.locations, origin).map(|node| (name.into(), Nodes::from_elem(node, 1))),
            );
        }
        for &block in &function.layout {
            let inner = function[block].instructions.iter();
            let inner = inner.filter_map(|&value| attached(&notes.locations, function[value].origin));
            locations
                .insert(function.block_name(block).into(), branch(block).into_iter().chain(inner).collect());
        }
        let mut variables = FxHashMap::<_, SmallVec<_>>::default();
        for &(written, binding) in &notes.variables {
            if let Some(&name) = printed.get(&canonical(written)) {
                variables.entry(name.into()).or_default().push(binding);
            }
        }
        let cfg = Cfg::new(function);
        let loops = cfg.loops().map(|id| {
            let latches = cfg[id].backedges.iter().map(|edge| edge.from);
            let marks = latches.filter_map(|latch| attached(&notes.loops, function[latch].origin)).collect();
            let branches = cfg.own_blocks(id).iter().copied().filter_map(branch).collect();
            (function.block_name(cfg[id].header).into(), (marks, branches))
        });
        let loads = function.definitions().filter_map(|load| {
            let (base, offset) = names::member_read(function, load)?;
            Some((function.value_name(load).into(), (function.value_name(base).into(), offset)))
        });
        let instructions = function
            .definitions()
            .filter_map(|it| Some((it.index(), attached(&notes.locations, function[it].origin)?)));
        let counters = cfg
            .loops()
            .map(|id| (function.block_name(cfg[id].header).into(), names::counters(function, &cfg, id)))
            .collect();
        let callees = function.definitions().filter_map(|value| match &function[value].op {
            Op::Call(call) => call.callee.as_deref().map(String::from),
            _ => None,
        });
        DebugInfo {
            module,
            callees: callees.collect(),
            variables,
            counters,
            loads: loads.collect(),
            instructions: instructions.collect(),
            locations,
            loops: loops.collect(),
        }
    }

    /// Where an instruction comes from; for a block, where the branch that ends it does.
    pub fn location(&self, name: &str) -> Option<Location> {
        self.place_of(name).map(|frame| frame.location)
    }

    fn place_of(&self, name: &str) -> Option<Frame> {
        self.locations.get(name)?.iter().find_map(|&node| self.own_frame(node))
    }

    /// Where the loop with this header begins.
    pub fn loop_location(&self, header: &str) -> Option<Location> {
        self.loop_frame(header).map(|frame| frame.location)
    }

    /// The same, with its column.
    pub fn loop_frame(&self, header: &str) -> Option<Frame> {
        let (marks, branches) = self.loops.get(header)?;
        let stated = marks.iter().flat_map(|&mark| self.operands(mark)).find_map(|node| self.own_frame(node));
        stated.or_else(|| self.first_test(branches)).or_else(|| self.place_of(header))
    }

    /// A loop is written in the innermost function that has all its branches: the others were inlined into it.
    /// There its test stands above its body, whichever end of the loop it was moved to.
    fn first_test(&self, branches: &[u32]) -> Option<Frame> {
        let place = |it: u32| (self.field(it, "line:"), self.field(it, "column:"));
        let mut chains: Vec<Vec<u32>> = Vec::new();
        for &branch in branches {
            let mut chain: Vec<u32> = self.chain(branch).filter(|&it| place(it).0 != Some("0")).collect();
            chain.reverse();
            if !chain.is_empty() {
                chains.push(chain);
            }
        }
        let first = chains.first()?;
        let is_shared_call = |depth: usize| {
            chains.iter().all(|it| depth + 1 < it.len() && place(it[depth]) == place(first[depth]))
        };
        let depth = (0..first.len()).find(|&depth| !is_shared_call(depth))?;
        let tests = chains.iter().filter_map(|it| self.own_frame(it[depth]));
        tests.min_by_key(|it| (it.location.in_library, it.location.line, it.column))
    }

    /// Those of an instruction of the function that [`read`](super::Definition::read) gives, the innermost first.
    pub fn frames(&self, instruction: Value) -> Vec<Frame> {
        self.all_frames(self.instructions.get(&instruction.index()))
    }

    /// Those of the branch that ends a block.
    pub fn branch_frames(&self, block: &str) -> Vec<Frame> {
        self.all_frames(self.locations.get(block).and_then(|nodes| nodes.first()))
    }

    /// Whether the function may run a Rust function of this name, other than one of the standard library that is inlined.
    pub fn may_run_foreign(&self, name: &str) -> bool {
        // Both of Rust's manglings put a name's length before it.
        let mangled = format!("{}{name}", name.len());
        if self.callees.iter().any(|symbol| symbol.contains(&mangled)) {
            return true;
        }
        let frames = self.instructions.values().flat_map(|location| self.all_frames(Some(location)));
        frames.filter_map(|frame| self.function_of(&frame)).any(|function| {
            let is_named =
                self.string(function, "name:").is_some_and(|own| own.split('<').next() == Some(name));
            is_named
                && !matches!(self.namespaces(function).first().map(String::as_str), Some("core" | "alloc"))
        })
    }

    fn all_frames(&self, location: Option<&u32>) -> Vec<Frame> {
        location.into_iter().flat_map(|&it| self.chain(it)).filter_map(|it| self.frame(it)).collect()
    }

    fn operands(&self, node: u32) -> Nodes {
        let numbers = |list: Cursor<'_, 'm>| Ok(list.items().filter_map(node_number).collect());
        self.module.with_numbered_node(node, 0, numbers).unwrap_or_default()
    }

    fn field(&self, node: u32, label: &str) -> Option<&'m str> {
        let find = |fields: Cursor<'_, 'm>| {
            Ok(fields.items().find(|field| field.text() == label).map(|field| field.skipped().text()))
        };
        self.module.with_numbered_node(node, 0, find).ok()?
    }

    fn link(&self, node: u32, label: &str) -> Option<u32> {
        self.field(node, label)?.strip_prefix('!')?.parse().ok()
    }

    fn string(&self, node: u32, label: &str) -> Option<String> {
        let text = String::from_utf8_lossy(&unescape(self.field(node, label)?)).into_owned();
        Some(text).filter(|text| !text.is_empty())
    }

    /// A location, then those of the calls that it was inlined at.
    fn chain(&self, location: u32) -> impl Iterator<Item = u32> {
        iter::successors(Some(location), |&frame| self.link(frame, "inlinedAt:")).take(MAX_FRAMES)
    }

    fn frame(&self, location: u32) -> Option<Frame> {
        let line = self.field(location, "line:")?.parse().ok()?;
        let column = self.field(location, "column:").and_then(|it| it.parse().ok()).unwrap_or(0);
        let scope = self.link(location, "scope:")?;
        let node = self.link(scope, "file:")?;
        let file = self.string(node, "filename:")?;
        let path = self.path(node)?;
        let in_library = is_installed(&path);
        Some(Frame { location: Location { file, line, in_library }, path, column, scope })
    }

    fn path(&self, file: u32) -> Option<PathBuf> {
        let folder = self.string(file, "directory:").unwrap_or_default();
        Some(Path::new(&folder).join(self.string(file, "filename:")?))
    }

    /// Line 0 marks code that has no one line.
    fn own_frame(&self, location: u32) -> Option<Frame> {
        let mut frames = self.chain(location).filter_map(|frame| self.frame(frame));
        let mut found = frames.next()?;
        while let Some(outer) =
            (found.is_in_library() || found.location.line == 0).then(|| frames.next()).flatten()
        {
            found = outer;
        }
        Some(found).filter(|found| found.location.line != 0)
    }
}

//! Advice on bounds and pointers that are read again in each iteration.
//!
//! A copy into a local leaves out the plan's tests of addresses. So it is an edit only where `cpp/` shows that none is
//! needed. Elsewhere it is described, with each store that it takes to be harmless.

use super::cpp::CppLoop;
use super::finding::{Finding, Kind, OPTIMIZE, listed, listed_in_full};
use super::source::{Language, below, field};
use super::study::{Site, SourceLoop};
use super::syntax::{base, target};
use scev::ir::Value;
use scev::plan::{Obstacle, ObstacleKind, Plan};
use tree_sitter::Node;

impl<'t> SourceLoop<'t> {
    /// Words for a store or a call.
    fn blame(&self, instruction: Value) -> Option<(String, Node<'t>)> {
        let (source, node) = (self.source, self.site(self.study.debug.frames(instruction))?.node);
        match target(node).or_else(|| node.parent().filter(|&it| target(it) == Some(node)).map(|_| node)) {
            Some(place) => Some((format!("the store to {}", source.quoted(place)), place)),
            None => (node.kind() == "call_expression")
                .then(|| (format!("the call {}", source.quoted(node)), node)),
        }
    }

    /// Words for each store and call that the plan's guard keeps apart from a load.
    pub fn suspects(&self, plan: &Plan) -> Vec<String> {
        let mut named: Vec<(String, Node<'t>)> = Vec::new();
        let mut has_unnamed = false;
        for load in plan.loads() {
            for &instruction in load.apart() {
                match self.blame(instruction) {
                    Some(blamed) => named.push(blamed),
                    // What is kept apart from a counter in memory may be a read.
                    None => has_unnamed |= load.stores().is_empty(),
                }
            }
        }
        named.sort_by_key(|it| it.1.start_byte());
        let mut words: Vec<String> = named.into_iter().map(|it| it.0).collect();
        if has_unnamed {
            words.push(if words.is_empty() { "a store in the loop" } else { "its other stores" }.into());
        }
        words
    }

    pub fn reloads(&self, plan: &Plan) -> Option<Finding> {
        let source = self.source;
        let mut sites: Vec<Site<'t>> = Vec::new();
        let mut has_counter = false;
        for load in plan.loads().filter(|load| !load.apart().is_empty()) {
            for site in load.loads().iter().filter_map(|&it| self.site(self.study.debug.frames(it))) {
                has_counter |= !load.stores().is_empty();
                sites.push(Site { node: target(site.node).unwrap_or(site.node), ..site });
            }
        }
        sites.sort_by_key(|it| it.node.start_byte());
        let first = sites.first()?.node;
        let (names, is_one) = listed(sites.iter().map(|it| self.reloaded(it)));
        let (are, them) = if is_one { ("is", "it") } else { ("are", "them") };
        let mut suspects = self.suspects(plan);
        if suspects.is_empty() {
            suspects.push("another access in the loop".into());
        }
        let (cause, _) = listed(suspects.iter().cloned());
        let message =
            format!("{names} {are} read again in each iteration, because {cause} may change {them}");
        let edit = CppLoop::new(self, plan).and_then(|it| it.with_copies(&sites));
        let locals = if is_one { "a local" } else { "locals" };
        let help = match source.language {
            _ if edit.is_some() => format!("copy {them} into {locals} before the loop"),
            _ if has_counter => format!(
                "keep {them} in {locals} during the loop, and store what has changed after it; or else {OPTIMIZE}"
            ),
            Language::Rust => {
                format!("take slices and copy fields into locals before the loop; or else {OPTIMIZE}")
            }
            _ => format!("copy {them} into {locals} before the loop; or else {OPTIMIZE}"),
        };
        let mut note = granted(&listed_in_full(sites.iter().map(|it| self.reloaded(it))), them, suspects);
        if has_counter {
            note += &format!("; and that nothing else reads {them} until the loop is left, in whatever way");
        }
        let note = edit.is_none().then_some(note);
        Some(self.finding(Kind::Reload, first, message, help).with(edit, note))
    }

    /// Words for what is read at a site.
    fn reloaded(&self, site: &Site<'t>) -> String {
        let source = self.source;
        let is_size = source.method(site.node).is_some_and(|it| matches!(it.1, "size" | "length" | "len"));
        match (site.node.kind(), base(site.node)) {
            ("subscript_expression" | "index_expression", Some(array)) if !site.inlined.is_empty() => {
                format!("the buffer of {}", source.quoted(array))
            }
            ("call_expression", _) if !is_size => format!("the state behind {}", source.quoted(site.node)),
            _ => source.quoted(site.node),
        }
    }

    /// A counter's bound that no guard can protect. A call that is handed its object is taken to mean to change it.
    pub fn reloaded_bound(&self, obstacle: &Obstacle) -> Option<Finding> {
        let source = self.source;
        let head = source.head(self.node)?;
        let body = field(self.node, "body")?;
        let site = self.site(self.study.debug.frames(obstacle.load()?))?.node;
        let (cause, blamed) = self.blame(obstacle.blamed()?)?;
        let object = source.method(site).map(|it| it.0).or(base(site)).unwrap_or(site);
        let is_handed = |call: Node<'_>| {
            let mut arguments = field(call, "arguments").into_iter().flat_map(|it| source.uses(it, object));
            source.method(call).is_some_and(|it| source.is_same(it.0, object) && !READERS.contains(&it.1))
                || arguments.any(|it| it.parent().is_some_and(|above| !is_part_of(above, it)))
        };
        let is_plain = matches!(obstacle.kind(), ObstacleKind::Clobbered | ObstacleKind::UnboundedAccess)
            && site == head.bound
            && !source.changes(body, site)
            && !below(body).any(is_handed)
            && !source.is_same(site, blamed);
        if !is_plain {
            return None;
        }
        // An obstacle blames only the first, so the others are found in the text.
        let mut suspects = vec![cause.clone()];
        for node in below(body) {
            if let Some(place) = target(node).filter(|it| it.kind() != "identifier") {
                suspects.push(format!("the store to {}", source.quoted(place)));
            } else if node.kind() == "call_expression"
                && source.method(node).is_none_or(|it| !READERS.contains(&it.1))
            {
                suspects.push(format!("the call {}", source.quoted(node)));
            }
        }
        let name = source.quoted(site);
        let message = format!("{name} is read again in each iteration, because {cause} may change it");
        let help = format!("copy {name} into a local before the loop");
        Some(self.finding(Kind::Reload, site, message, help).with(None, Some(granted(&name, "it", suspects))))
    }
}

/// Methods whose names say that they change nothing. No edit rests on that.
const READERS: [&str; 4] = ["size", "length", "len", "at"];

/// Whether an expression gives a member or an element of `object`.
fn is_part_of(expression: Node<'_>, object: Node<'_>) -> bool {
    base(expression) == Some(object) && expression.child(0).is_none_or(|it| it.kind() != "&")
}

/// All that a copy of `names` rests on.
fn granted(names: &str, them: &str, suspects: Vec<String>) -> String {
    format!(
        "a copy takes for granted that {names} can be read before the loop, and that nothing in the loop changes {them}, as {} may",
        listed_in_full(suspects.into_iter())
    )
}

//! Advice on bounds and pointers that are read again in each iteration.

use super::finding::{Finding, Kind, OPTIMIZE, listed};
use super::source::{Edit, Language, Replacements, Source, around, below, field};
use super::study::{Site, SourceLoop};
use super::syntax::{base, is_unconditional, target};
use scev::ir::Value;
use scev::plan::{Load, Obstacle, ObstacleKind, Plan};
use tree_sitter::Node;

/// The headers of the standard libraries' contiguous containers.
const CONTAINERS: [&str; 6] = ["stl_vector.h", "basic_string.h", "vector", "vector.h", "string", "span"];

/// One place that a plan would hoist.
struct Reload<'t, 'p> {
    site: Site<'t>,
    load: &'p Load,
    value: Value,
}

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

    pub fn reloads(&self, plan: &Plan) -> Option<Finding> {
        let source = self.source;
        let mut reloads: Vec<Reload<'_, '_>> = Vec::new();
        for load in plan.loads().filter(|load| !load.apart().is_empty()) {
            let sites = load
                .loads()
                .iter()
                .filter_map(|&value| Some((self.site(self.study.debug.frames(value))?, value)));
            reloads.extend(sites.map(|(site, value)| Reload { site, load, value }));
        }
        for reload in &mut reloads {
            reload.site.node = target(reload.site.node).unwrap_or(reload.site.node);
        }
        reloads.sort_by_key(|it| it.site.node.start_byte());
        let first = reloads.first()?;
        let name = |it: &Reload<'_, '_>| match (it.site.node.kind(), base(it.site.node)) {
            ("subscript_expression" | "index_expression", Some(array)) if !it.site.inlined.is_empty() => {
                format!("the buffer of {}", source.quoted(array))
            }
            ("call_expression", _)
                if source
                    .method(it.site.node)
                    .is_none_or(|it| !matches!(it.1, "size" | "length" | "len")) =>
            {
                format!("the state behind {}", source.quoted(it.site.node))
            }
            _ => source.quoted(it.site.node),
        };
        let (names, is_one) = listed(reloads.iter().map(name));
        let blamed = first
            .load
            .apart()
            .iter()
            .filter_map(|&it| self.blame(it))
            .find(|it| !source.is_same(it.1, first.site.node));
        let (are, them) = if is_one { ("is", "it") } else { ("are", "them") };
        let cause = blamed.map_or("a store in the loop".into(), |it| it.0);
        let message =
            format!("{names} {are} read again in each iteration, because {cause} may change {them}");
        let has_counter = reloads.iter().any(|it| !it.load.stores().is_empty());
        let edit = if has_counter || source.language == Language::Rust { None } else { self.copy(&reloads) };
        let help = match source.language {
            _ if edit.is_some() => {
                format!("copy {them} into {} before the loop", if is_one { "a local" } else { "locals" })
            }
            _ if has_counter => format!(
                "keep {them} in locals during the loop, and store what has changed after it; or else {OPTIMIZE}"
            ),
            Language::Rust => {
                format!("take slices and copy fields into locals before the loop; or else {OPTIMIZE}")
            }
            _ => format!("work on local copies in the loop; or else {OPTIMIZE}"),
        };
        let note = format!("a copy takes for granted that {cause} never does change {them}");
        Some(self.finding(Kind::Reload, first.site.node, message, help).with(edit, Some(note)))
    }

    /// A counter's bound that no guard can protect. A call that is handed its object is taken to mean to change it.
    pub fn reloaded_bound(&self, obstacle: &Obstacle) -> Option<Finding> {
        let (source, head) = (self.source, self.source.head(self.node)?);
        let site = self.site(self.study.debug.frames(obstacle.load()?))?.node;
        let (cause, blamed) = self.blame(obstacle.blamed()?)?;
        let is_plain = matches!(obstacle.kind(), ObstacleKind::Clobbered | ObstacleKind::UnboundedAccess)
            && site == head.bound
            && source.is_invariant(field(self.node, "body")?, site)
            && !source.is_same(site, blamed);
        let name = source.quoted(site);
        let message = format!("{name} is read again in each iteration, because {cause} may change it");
        let note = format!("a copy takes for granted that {cause} never does change it");
        is_plain.then(|| {
            self.finding(Kind::Reload, site, message, format!("copy {name} into a local before the loop"))
                .with(None, Some(note))
        })
    }

    /// Declares a local for each place. With one left out the loop would gain nothing, so there is then no edit.
    fn copy(&self, reloads: &[Reload<'t, '_>]) -> Option<Edit> {
        let (source, of) = (self.source, self.node);
        let (mut statements, mut replacements, mut taken, mut needs_entry) =
            (Vec::new(), Replacements::new(), Vec::new(), false);
        let calls_first = field(of, "initializer").is_some_and(|first| {
            below(first).any(|it| it.kind() == "call_expression" && !source.is_pure(it))
        });
        if calls_first || below(of).any(|it| it.kind() == "lambda_expression") {
            return None;
        }
        // A container's size and its elements may be found from one load, which has only one place in the source.
        let elements = reloads.iter().filter_map(|it| {
            let (array, _) = source.method(it.site.node)?;
            let node = source
                .uses(of, array)
                .filter_map(|it| it.parent())
                .find(|it| it.kind() == "subscript_expression")?;
            Some(Reload { site: Site { node, inlined: it.site.inlined.clone() }, ..*it })
        });
        for Reload { site, value, .. } in reloads.iter().chain(&elements.collect::<Vec<_>>()) {
            if replacements
                .iter()
                .any(|it| it.0.start == site.node.start_byte() && it.0.end <= site.node.end_byte())
            {
                continue;
            }
            let in_container = site.inlined.last().is_some_and(|it| {
                it.is_in_library() && CONTAINERS.iter().any(|name| it.path().ends_with(name))
            });
            let last_name = |node: Node<'_>| {
                below(node)
                    .filter(|it| it.kind().ends_with("identifier"))
                    .last()
                    .map_or("", |it| source.of(it))
            };
            let (place, object, initial, wanted): (Node<'_>, _, String, String) =
                match (site.node.kind(), source.method(site.node)) {
                    ("subscript_expression", _) if in_container => {
                        let array = base(site.node)?;
                        (
                            array,
                            array,
                            format!("{}.begin()", source.of(array)),
                            format!("{}_begin", last_name(array)),
                        )
                    }
                    (_, Some((array, "size" | "length"))) if in_container => {
                        (site.node, array, source.of(site.node).into(), format!("{}_size", last_name(array)))
                    }
                    ("field_expression", _) if site.inlined.is_empty() => {
                        (site.node, site.node, source.of(site.node).into(), last_name(site.node).into())
                    }
                    ("pointer_expression" | "identifier", _) if site.inlined.is_empty() => (
                        site.node,
                        site.node,
                        source.of(site.node).into(),
                        format!("{}_copy", last_name(site.node)),
                    ),
                    _ => return None,
                };
            // Debug info has such a type only for a plain number or pointer, and not for a reference or a bit-field.
            let member = self.study.debug.member(self.study.function.value_name(*value));
            let ty = match member
                .filter(|it| it.0 == initial || it.0.strip_prefix("this->") == Some(&initial))
            {
                _ if in_container && around(of).any(|it| it.kind() == "template_declaration") => return None,
                _ if in_container => "auto ".into(),
                member if source.language == Language::C => member?.1,
                member => member.map(|_| "auto ".into())?,
            };
            if !source.is_invariant(of, place)
                || !source.is_path(object) && !base(object).is_some_and(|it| source.is_path(it))
            {
                return None;
            }
            if !self.is_read_on_entry(if place.kind() == "call_expression" {
                field(place, "function")?
            } else {
                object
            }) {
                let body = field(of, "body")
                    .filter(|&body| source.runs_through(of) && is_unconditional(source, body, site.node))?;
                below(body).all(|it| it.kind() != "call_expression" || source.is_pure(it)).then_some(())?;
                needs_entry = true;
            }
            let local = source.fresh(of, &wanted, &mut taken);
            let is_replaced = |it: &Node<'_>| {
                place == site.node || it.parent().is_some_and(|above| above.kind() == "subscript_expression")
            };
            replacements.extend(
                source.uses(of, place).filter(is_replaced).map(|it| (it.byte_range(), local.clone())),
            );
            statements.push(format!("{ty}{local} = {initial};"));
        }
        statements.push(source.rewritten(of, &replacements));
        if needs_entry {
            statements = vec![format!("if ({}) {}", entry_test(source, of)?, source.block(of, &statements))];
        }
        source.replace_loop(of, &statements)
    }

    /// Whether a place can be read before the loop: it is behind no pointer, or behind one that the first test reads through.
    fn is_read_on_entry(&self, place: Node<'t>) -> bool {
        let source = self.source;
        let derefs = |it: &Node<'_>| matches!(source.operator(*it), "->" | "*") && base(*it).is_some();
        let Some(pointer) = std::iter::successors(Some(place), |&it| base(it)).find(derefs).and_then(base)
        else {
            return true;
        };
        let test = field(self.node, "condition").filter(|_| self.node.kind() != "do_statement");
        pointer.kind() == "this"
            || test.is_some_and(|test| {
                source
                    .uses(test, pointer)
                    .any(|it| it.parent().is_some_and(|it| derefs(&it) && is_unconditional(source, test, it)))
            })
    }
}

/// The first test of a C loop that declares its counter.
fn entry_test(source: &Source, of: Node<'_>) -> Option<String> {
    let head = source.head(of).filter(|it| source.is_pure(it.start) && source.is_pure(it.bound))?;
    let (ty, start) = (source.of(head.ty?), source.of(head.start));
    let is_typed = |node: Node<'_>| node.kind() == "identifier" && source.declared_type(node) == Some(ty);
    let start = match start {
        _ if is_typed(head.start) => start.into(),
        "0" | "1" if ty == "int" || is_typed(head.bound) => start.into(),
        _ if ty == "auto" => return None,
        "0" | "1" => format!("({ty}){start}"),
        _ => format!("({ty})({start})"),
    };
    source.uses(head.bound, head.counter).next().is_none().then_some(())?;
    Some(source.rewritten(
        field(of, "condition")?,
        &vec![(field(field(of, "condition")?, "left")?.byte_range(), start)],
    ))
}

//! Advice on checks that one test before the loop would remove.

use super::cpp::CppLoop;
use super::finding::{Change, Finding, Kind, OPTIMIZE, listed, listed_in_full};
use super::rust::RustLoop;
use super::source::{around, field, unwrapped};
use super::study::{Site, SourceLoop};
use scev::plan::Plan;

impl<'t> SourceLoop<'t> {
    pub fn checks(&self, plan: &Plan, sites: &[Site<'t>]) -> Option<Finding> {
        let source = self.source;
        let shown = |site: &Site<'t>| {
            let test = around(site.node)
                .take_while(|&it| it != self.node)
                .find(|it| it.kind().starts_with("if_"))
                .and_then(|it| field(it, "condition"));
            let is_access =
                matches!(site.node.kind(), "index_expression" | "subscript_expression" | "call_expression");
            let assertion = around(site.node)
                .take_while(|&it| it != self.node)
                .find(|it| it.kind() == "macro_invocation");
            assertion.or(test.filter(|_| !is_access)).map_or(site.node, unwrapped)
        };
        let (names, is_one) = listed(sites.iter().map(|it| source.quoted(shown(it))));
        let never = if plan.assumptions().next().is_none() { ", and can never fail" } else { "" };
        let message =
            format!("{names} {} checked in each iteration{never}", if is_one { "is" } else { "are" });
        let finding =
            |help: String| Some(self.finding(Kind::BoundsCheck, shown(sites.first()?), message, help));
        if !never.is_empty() {
            return finding(OPTIMIZE.into());
        }
        let change = RustLoop::new(self)
            .and_then(|it| it.without_checks(sites))
            .or_else(|| CppLoop::new(self, plan)?.without_at(sites));
        if let Some(Change { help, note, edit }) = change {
            return Some(finding(help.into())?.with(Some(edit), note.map(String::from)));
        }
        let is_at = |site: &Site<'t>| source.method(site.node).is_some_and(|it| it.1 == "at");
        if sites.iter().all(is_at) {
            let help = format!(
                "test the sizes before the loop, and use `[]` where they suffice; or else {OPTIMIZE}"
            );
            return Some(finding(help)?.with(None, Some(self.granted_by_sizes(plan))));
        }
        let scope = if self.is_generic() { " in one instantiation" } else { "" };
        let note = self.guard(plan).map(|guard| format!("no check fails{scope} if `{guard}`"));
        Some(finding(OPTIMIZE.into())?.with(None, note))
    }

    fn is_generic(&self) -> bool {
        self.frame().is_some_and(|it| self.study.debug.is_generic(&it))
    }

    /// All that a test of sizes rests on, where it is no edit.
    fn granted_by_sizes(&self, plan: &Plan) -> String {
        let mut note = "that takes for granted that `[]` is `at` without its check, that no index wraps, that the sizes \
                        can be read before the loop, and that nothing in the loop changes them or its bound"
            .to_string();
        let suspects = self.suspects(plan);
        if !suspects.is_empty() {
            note += &format!(", as {} may", listed_in_full(suspects.into_iter()));
        }
        if self.is_generic() {
            note += "; and all that in each instantiation";
        }
        note
    }

    /// The guard, if it is plain arithmetic on names of the source.
    fn guard(&self, plan: &Plan) -> Option<String> {
        let names = |it: &scev::Assumption| {
            it.condition().readable().renaming(|it| self.study.debug.name(it.name())).to_string()
        };
        let guard = plan.assumptions().map(names).collect::<Vec<_>>().join(" && ");
        (!guard.is_empty() && !guard.replace("len()", "").contains(['%', '@', '(', '{', '^', '|', '/']))
            .then_some(guard)
    }
}

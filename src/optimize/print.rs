//! Writes an edited body back, as changes to the lines of the text and as new blocks at its end.

use super::body::{Body, Kind, Label, Line, Piece};
use super::edits::Edits;
use super::ssa::Renaming;
use crate::ir::Function;
use crate::llvm::Listing;
use rustc_hash::FxHashMap;

struct Printer<'a, 'm> {
    body: &'a Body<'m>,
    listing: &'a Listing<'m>,
    renaming: Renaming<'a, 'm>,
}

pub(super) fn write<'m>(body: &Body<'m>, function: &Function, listing: &Listing<'m>, edits: &mut Edits) {
    let mut printer = Printer { body, listing, renaming: Renaming::new(body, function, listing) };
    let mut spelled: Vec<Vec<Option<String>>> = Vec::new();
    for block in body.labels() {
        spelled.push(body[block].lines.iter().map(|line| printer.line(line, block)).collect());
    }
    let mut phis = FxHashMap::<Label, Vec<String>>::default();
    for (block, phi) in printer.renaming.phis() {
        phis.entry(block).or_default().push(phi);
    }
    let mut new_blocks = String::new();
    for (block, texts) in body.labels().zip(spelled) {
        let mut waiting = phis.remove(&block).unwrap_or_default();
        for (line, text) in body[block].lines.iter().zip(texts) {
            let Some(span) = &line.written else {
                waiting.extend(text);
                continue;
            };
            if !waiting.is_empty() {
                edits.insert(span.start, waiting.drain(..).map(|new| new + "\n  ").collect());
            }
            if let Some(text) = text {
                edits.replace(span.clone(), text);
            }
        }
        if !body[block].is_written && !waiting.is_empty() {
            new_blocks += &format!("\n{}:\n  {}\n", &body[block].name[1..], waiting.join("\n  "));
        }
    }
    edits.insert(listing.end, new_blocks);
}

impl<'m> Printer<'_, 'm> {
    /// There is nothing to write for an alias, nor for a line of the text that stays as it is.
    fn line(&mut self, line: &Line<'m>, block: Label) -> Option<String> {
        if line.written.is_some() && self.stays(line) {
            return None;
        }
        let core = match &line.kind {
            Kind::Alias(_) => return None,
            Kind::Plain(code) => self.renaming.spell(code, block),
            Kind::Phi(head, entries) => {
                let mut spelled = Vec::new();
                for (code, from) in entries {
                    spelled.push(format!(
                        "[ {}, {} ]",
                        self.renaming.spell(code, *from),
                        self.body[*from].name
                    ));
                }
                format!("{head}{}", spelled.join(", "))
            }
        };
        let name = line.name.as_ref().map_or(String::new(), |name| format!("{name} = "));
        Some(name + &core + &self.attachments(line))
    }

    fn stays(&self, line: &Line<'m>) -> bool {
        let is_kept = |piece: &Piece<'m>| match piece {
            Piece::Use(variable) => self.renaming.is_unchanged(*variable),
            _ => true,
        };
        !line.is_changed
            && match &line.kind {
                Kind::Phi(_, entries) => entries.iter().flat_map(|entry| &entry.0).all(is_kept),
                Kind::Plain(code) | Kind::Alias(code) => code.iter().all(is_kept),
            }
    }

    fn attachments(&self, line: &Line<'m>) -> String {
        let has_more_scopes = |name: &str| line.scopes.iter().any(|scope| scope.0 == name);
        let mut text = String::new();
        for (name, node) in &line.attachments {
            let is_replaced = *name == "!llvm.loop" && line.loop_node.is_some();
            if !is_replaced && !has_more_scopes(name) {
                text += &format!(", {name} {}", self.listing.text(node));
            }
        }
        if let Some(node) = &line.loop_node {
            text += &format!(", !llvm.loop {node}");
        }
        for name in ["!alias.scope", "!noalias"].into_iter().filter(|name| has_more_scopes(name)) {
            let written = line.attachments.iter().filter(|it| it.0 == name);
            let mut scopes: Vec<&str> =
                written.filter_map(|it| self.listing.operands(&it.1)).flatten().collect();
            scopes.extend(line.scopes.iter().filter(|scope| scope.0 == name).map(|scope| &*scope.1));
            text += &format!(", {name} !{{{}}}", scopes.join(", "));
        }
        text
    }
}

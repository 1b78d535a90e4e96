//! Metadata nodes, and the attachments that change what an instruction means.

use super::Module;
use super::attributes::{MUST_PROGRESS, NONNULL, NOUNDEF, Stated};
use super::constant::integer;
use super::fault::{Fault, Parsed};
use super::harmless::is_harmless_attachment;
use super::scan::Span;
use super::token::{Cursor, Kind, Tokens};
use super::types::integer_width;

/// The number in `!7`.
pub(super) fn node_number(reference: Cursor<'_, '_>) -> Option<u32> {
    reference.text().strip_prefix('!')?.parse().ok()
}

/// The operands of `!{…}`, or the fields of a node such as `!DIFile(…)`.
fn inside<'t, 'a>(mut node: Cursor<'t, 'a>) -> Parsed<Cursor<'t, 'a>> {
    node.eat_word("distinct");
    let opener = if node.expect(Kind::Metadata, "metadata")? == "!" { Kind::Brace } else { Kind::Paren };
    node.group(opener)
}

impl<'a> Module<'a> {
    /// Where a node is written, for a use at the offset `at`.
    pub(super) fn node(&self, number: u32, at: u32) -> Parsed<Span> {
        // Compilers number nodes without gaps.
        let entry = self.metadata.get(number as usize).filter(|entry| entry.0 == number).or_else(|| {
            self.metadata.get(self.metadata.binary_search_by_key(&number, |entry| entry.0).ok()?)
        });
        let undefined = || Fault::new(at, format!("!{number} is never defined; is the file cut short?"));
        entry.map(|entry| entry.1.clone()).ok_or_else(undefined)
    }

    /// Calls `read` on what is inside a node, which is used at the offset `at`.
    pub(super) fn with_numbered_node<T>(
        &self,
        number: u32,
        at: u32,
        read: impl FnOnce(Cursor<'_, 'a>) -> Parsed<T>,
    ) -> Parsed<T> {
        read(inside(Tokens::new(self.source, self.node(number, at)?)?.cursor())?)
    }

    /// Calls `read` on what is inside the node that is written or named at the cursor.
    pub(super) fn with_node<T>(
        &self,
        node: Cursor<'_, 'a>,
        read: impl FnOnce(Cursor<'_, 'a>) -> Parsed<T>,
    ) -> Parsed<T> {
        match node_number(node) {
            Some(number) => self.with_numbered_node(number, node.offset(), read),
            None => read(inside(node)?),
        }
    }

    /// Passes `!7`, `!"text"`, `!{…}` or `!DIExpression(…)`.
    fn skip_node(&self, cursor: &mut Cursor<'_, 'a>) -> Parsed<()> {
        if let Some(number) = node_number(*cursor) {
            self.node(number, cursor.offset())?;
        }
        if cursor.expect(Kind::Metadata, "metadata")? == "!" || cursor.peek() == Kind::Paren {
            cursor.skip();
        }
        Ok(())
    }

    /// Reads the `, !name !node` pairs that end an instruction.
    pub(super) fn attachments(&self, cursor: &mut Cursor<'_, 'a>, stated: &mut Stated) -> Parsed<()> {
        let number = |mut node: Cursor<'_, 'a>| integer_width(&mut node).and_then(|_| node.number());
        while cursor.eat(Kind::Comma) {
            match cursor.expect(Kind::Metadata, "metadata such as `!dbg`")? {
                "!noundef" => stated.marks |= NOUNDEF,
                "!nonnull" => stated.marks |= NONNULL,
                "!align" => stated.align = self.with_node(*cursor, number)?,
                "!dereferenceable_or_null" => {
                    stated.dereferenceable_or_null = self.with_node(*cursor, number)?
                }
                "!dereferenceable" => stated.add_dereferenceable(self.with_node(*cursor, number)?),
                "!range" => self.with_node(*cursor, |node| add_range(node, stated))?,
                "!llvm.loop" if self.with_node(*cursor, |node| self.demands_progress(node))? => {
                    stated.marks |= MUST_PROGRESS;
                }
                "!tbaa" if node_number(*cursor).is_some() => stated.aliasing.tag = node_number(*cursor),
                "!alias.scope" if node_number(*cursor).is_some() => {
                    stated.aliasing.scopes = node_number(*cursor)
                }
                "!noalias" if node_number(*cursor).is_some() => {
                    stated.aliasing.excluded = node_number(*cursor)
                }
                name @ "!invariant.load" => {
                    stated.aliasing.is_invariant = true;
                    stated.note("metadata", name);
                }
                name if is_harmless_attachment(name) => {}
                name => stated.note("metadata", name),
            }
            self.skip_node(cursor)?;
        }
        Ok(())
    }

    fn demands_progress(&self, properties: Cursor<'_, 'a>) -> Parsed<bool> {
        for property in properties.items().skip(1) {
            let is_node = property.peek() == Kind::Metadata && property.skipped().peek() != Kind::String;
            if is_node
                && self
                    .with_node(property, |node| Ok(node.skipped().text() == "\"llvm.loop.mustprogress\""))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn add_range(mut node: Cursor<'_, '_>, stated: &mut Stated) -> Parsed<()> {
    let width = integer_width(&mut node.clone())?;
    let mut intervals = Vec::new();
    loop {
        node.skip();
        let low = integer(&mut node, width)?;
        node.comma()?;
        node.skip();
        intervals.push((low, integer(&mut node, width)?));
        if !node.eat(Kind::Comma) {
            break;
        }
    }
    // Equal ends are invalid here; they must not be taken for the empty set.
    if intervals.iter().all(|(low, high)| low != high) {
        stated.ranges.push((width, intervals));
    }
    Ok(())
}

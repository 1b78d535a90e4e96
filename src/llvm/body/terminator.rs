//! The instructions that end a block. Their edges get arguments later, from the phis.

use super::Reader;
use crate::ir::{Edge, Terminator, Type};
use crate::llvm::constant::integer;
use crate::llvm::fault::{Fault, Parsed};
use crate::llvm::token::{Cursor, Kind};
use crate::llvm::types::integer_width;
use smallvec::SmallVec;

impl<'a> Reader<'_, 'a> {
    fn edge(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Edge> {
        cursor.expect_word("label")?;
        Ok(Edge { target: self.use_block(cursor)?, arguments: SmallVec::new() })
    }

    fn next_edge(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Edge> {
        cursor.comma()?;
        self.edge(cursor)
    }

    pub(super) fn terminator(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        opcode: &'static str,
    ) -> Parsed<Terminator> {
        match opcode {
            "unreachable" => return Ok(Terminator::Unreachable),
            "br" if cursor.text() == "label" => return self.edge(cursor).map(Terminator::Jump),
            "br" => {
                let condition = self.typed(cursor)?;
                return Ok(Terminator::Branch {
                    condition,
                    edges: [self.next_edge(cursor)?, self.next_edge(cursor)?],
                });
            }
            "switch" => return self.switch(cursor),
            "ret" => {
                let (at, ty) = (cursor.offset(), self.module.ty(cursor)?.result());
                if ty != self.result {
                    return Err(Fault::new(at, "this is not the function's result type"));
                }
                return Ok(Terminator::Return(ty.map(|ty| self.operand(cursor, ty)).transpose()?));
            }
            "resume" => _ = self.typed(cursor)?,
            "indirectbr" => self.typed(cursor).and_then(|_| cursor.comma())?,
            _ => {
                cursor.expect_word("from")?;
                self.operand(cursor, Type::Other)?;
            }
        }
        self.opaque_edges(cursor, opcode)
    }

    fn switch(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Terminator> {
        let width = integer_width(cursor)?;
        let value = self.operand(cursor, Type::Int(width))?;
        let (mut cases, mut edges) = (Vec::new(), vec![self.next_edge(cursor)?]);
        let mut list = cursor.group(Kind::Bracket)?;
        while list.peek() != Kind::End {
            let at = list.offset();
            if integer_width(&mut list)? != width {
                return Err(Fault::new(at, format!("the cases of this switch are of type {width}")));
            }
            cases.push(integer(&mut list, width)?);
            edges.push(self.next_edge(&mut list)?);
        }
        Ok(Terminator::Switch { value, cases, edges })
    }

    /// Reads `to label %a`, `[label %b, …]` and `unwind label %c`, each if it is there.
    pub(super) fn opaque_edges(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        opcode: &'static str,
    ) -> Parsed<Terminator> {
        let (mut edges, mut unwind) = (Vec::new(), None);
        if matches!(opcode, "invoke" | "callbr" | "catchret") {
            cursor.expect(Kind::To, "`to`")?;
            edges.push(self.edge(cursor)?);
        }
        if matches!(opcode, "indirectbr" | "callbr" | "catchswitch") {
            for mut item in cursor.group(Kind::Bracket)?.items() {
                edges.push(self.edge(&mut item)?);
            }
        }
        if matches!(opcode, "invoke" | "catchswitch" | "cleanupret") {
            cursor.expect_word("unwind")?;
            if cursor.eat(Kind::To) {
                cursor.expect_word("caller")?;
            } else {
                unwind = Some(edges.len());
                edges.push(self.edge(cursor)?);
            }
        }
        Ok(Terminator::Opaque { call: None, unwind, edges })
    }
}

//! The function's buffers: their arguments, their headers' fields, and what accesses to them promise.

use super::{Buffer, DATA, Writer};

impl Writer {
    pub(super) fn argument(&mut self, index: usize) -> String {
        let Buffer { has_header, is_written, .. } = self.buffers[index];
        let mut attributes = String::from("noundef");
        if self.options.promises && self.one_in(4) {
            attributes += if !is_written && self.one_in(2) { " noalias readonly" } else { " noalias" };
        }
        if has_header {
            let size = self.pick(&["", " dereferenceable(3)"]);
            return format!("ptr {attributes}{size} %v{index}");
        }
        self.buffers[index].fields = [Some(format!("%a{index}")), Some(format!("%length{index}"))];
        format!("ptr {attributes} %a{index}, INT noundef %length{index}")
    }

    pub(super) fn some_header(&mut self) -> Option<usize> {
        let found: Vec<usize> = (0..3).filter(|&index| self.buffers[index].has_header).collect();
        self.random.choice(found)
    }

    pub(super) fn some_target(&mut self) -> usize {
        let found: Vec<usize> = (0..3).filter(|&index| self.buffers[index].is_written).collect();
        self.random.choice(found).unwrap()
    }

    fn header(&self, index: usize) -> String {
        if self.buffers[index].has_stack_header { "%slot".into() } else { format!("%v{index}") }
    }

    /// The header of a buffer, or its data.
    pub(super) fn some_pointer(&mut self) -> String {
        let index = self.random.usize(..3);
        if self.buffers[index].has_header && !self.one_in(3) {
            self.header(index)
        } else {
            self.field(index, DATA)
        }
    }

    pub(super) fn annotations(&mut self, tag: usize, is_in_scope: bool) -> String {
        let mut text = if self.has_types { format!(", !tbaa !{tag}") } else { String::new() };
        if self.has_scopes {
            text += if is_in_scope { ", !alias.scope !32" } else { ", !noalias !32" };
        }
        text
    }

    fn field_address(&mut self, index: usize, field: usize) -> String {
        let header = self.header(index);
        match field {
            DATA => header,
            _ if self.one_in(2) => {
                self.value(format!("getelementptr inbounds i8, ptr {header}, INT {field}"))
            }
            _ => self.value(format!("getelementptr {{ptr, INT, INT}}, ptr {header}, INT 0, i32 {field}")),
        }
    }

    pub(super) fn load_field(&mut self, index: usize, field: usize) -> String {
        let (address, mut notes) = (self.field_address(index, field), self.annotations(10 + field, false));
        if self.options.promises && field == DATA && !self.buffers[index].has_stack_header && self.one_in(16)
        {
            notes += ", !invariant.load !0";
        }
        notes += self.pick(&["", ", !noundef !0"]);
        self.value(format!("load {}, ptr {address}{notes}", if field == DATA { "ptr" } else { "INT" }))
    }

    pub(super) fn store_field(&mut self, index: usize, field: usize, value: &str) {
        let (address, notes) = (self.field_address(index, field), self.annotations(10 + field, false));
        self.line(format!("store INT {value}, ptr {address}{notes}"));
    }

    pub(super) fn field(&mut self, index: usize, field: usize) -> String {
        self.buffers[index].fields[field].clone().unwrap_or_else(|| self.load_field(index, field))
    }
}

//! Gives each loop one way in.

use super::{Edge, Function, Terminator, ValueData};

impl Function {
    /// A copy in which one edge leads into each loop, unless that is so already. A plan needs such an edge for its guard.
    ///
    /// The copy has the same handles, and more. A header `%loop` with several ways in gets a block `%loop.entry` before it,
    /// and that has a parameter `%i.entry` for the value with which each parameter `%i` starts.
    pub fn with_preheaders(&self) -> Option<Function> {
        let cfg = self.cfg();
        let mut shared = cfg.loops().map(|of| &cfg[of]).filter(|data| data.entries.len() > 1).peekable();
        shared.peek()?;
        let mut copy = self.editable();
        let block_names = self.layout.iter().map(|&block| self.block_name(block));
        let taken: rustc_hash::FxHashSet<&str> =
            block_names.chain(self.definitions().map(|value| self.value_name(value))).collect();
        let entry_name = |name: &str| {
            let mut name = name.to_string();
            loop {
                // A quoted name keeps its closing quote.
                name.insert_str(name.strip_suffix('"').map_or(name.len(), str::len), ".entry");
                if !taken.contains(&*name) {
                    return name;
                }
            }
        };
        for data in shared {
            let name = copy.add_name(&[&entry_name(self.block_name(data.header))]);
            let preheader = copy.add_block(name);
            copy.layout.push(preheader);
            for &parameter in &self[data.header].parameters {
                let name = copy.add_name(&[&entry_name(self.value_name(parameter))]);
                let start = copy.add_value(ValueData { name, ..self[parameter].clone() });
                copy.append_parameter(preheader, start);
            }
            let arguments = copy[preheader].parameters[..].into();
            copy[preheader].terminator = Terminator::Jump(Edge { target: data.header, arguments });
            for entry in &data.entries {
                copy[entry.from].terminator.edges_mut()[entry.index].target = preheader;
            }
        }
        Some(copy)
    }
}

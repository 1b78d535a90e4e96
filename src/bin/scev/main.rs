//! The `scev` command.

fn main() {}

//! Chooses how to extend the step of a narrow index: `for (uint8_t i = 200; ...; i--) a[i]`, with 4-byte elements.

use scev::{Engine, Error, Expr, Sign, Soundness, Width};

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let (n, of) = (engine.variable("N", Width::I32)?, engine.declare_loop("L"));
    engine.set_count(&of, n.unsigned())?;
    engine.assume(n.unsigned().gt(0))?;

    let index = Expr::addrec(&of, [200, -1].map(|k| Expr::constant(Width::I8, k)));
    for extension in engine.check_extensions(&(index.zext(Width::I64) * 4))? {
        for choice in extension.choices() {
            let step = if choice.step() == Sign::Signed { "sext" } else { "zext" };
            println!("{step} of the step gives {}: {}", choice.widened(), choice.verdict());
            choice.assumptions().iter().for_each(|assumption| println!("  assuming {assumption}"));
            if let (Soundness::Unsound, Some(point)) = (choice.verdict(), choice.counterexample()) {
                println!("  wrong at {point}");
            }
        }
    }
    Ok(())
}

//! Simplifies the addresses of `c[2*i]` and `c[2*i + 1]`, whose 32-bit indices may wrap, under one assumption.

use scev::{Engine, Error, Expr, Width};

fn main() -> Result<(), Error> {
    let mut engine = Engine::new();
    let (n, c) = (engine.variable("N", Width::I32)?, engine.variable("C", Width::I64)?);
    let of = engine.declare_loop("L");
    engine.set_count(&of, n.unsigned())?;

    let i = Expr::addrec(&of, [0, 1].map(|k| Expr::constant(Width::I32, k)));
    let addresses = [&i * 2, &i * 2 + 1].map(|index| &c + index.zext(Width::I64) * 8);
    let answer = engine.simplify(&addresses)?;
    for (address, result) in addresses.iter().zip(answer.results()) {
        println!("{address} is {result}");
    }
    for assumption in answer.assumptions() {
        println!("assuming {assumption}, which is checked by {}", assumption.check());
    }

    engine.assume(n.unsigned().lt(1000))?;
    println!("with N < 1000 there are {} assumptions", engine.simplify(&addresses)?.assumptions().len());
    Ok(())
}

//! LLVM IR, through the optimiser. What it has rewritten must still be valid, and a second run must change nothing.
#![no_main]

mod mutate;

use scev::llvm::Module;
use scev::optimize::optimize;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Ok(module) = Module::parse(&text) else { return };
    let optimized = optimize(&text).unwrap();
    if optimized.text() != text {
        let readable =
            |module: &Module<'_>| module.functions().map(|it| it.read().is_ok()).collect::<Vec<_>>();
        assert_eq!(readable(&Module::parse(optimized.text()).unwrap()), readable(&module));
        assert_eq!(optimize(optimized.text()).unwrap().text(), optimized.text());
    }
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate::text(bytes, size, most, seed)
});

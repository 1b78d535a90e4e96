//! LLVM IR, through the reader to each analysis. An error in the text must have a place.
#![no_main]

mod mutate;

use scev::{Analyzer, DEFAULT_LINE_SIZE, DEFAULT_SPECULATION_BUDGET, Error, Guard, Limits, llvm::Module};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let located = |error: &Error| assert!(error.place().is_some() || matches!(error, Error::NotIr { .. }));
    let Ok(module) = Module::parse(&text).inspect_err(located) else { return };
    for definition in module.functions() {
        let Ok(function) = definition.read().inspect_err(located) else { continue };
        let analysis = Analyzer::new().analyze(&function);
        assert!(definition.may_have_loop() || analysis.loops().is_empty());
        let debug = definition.debug_info();
        for report in analysis.values() {
            assert_eq!(report.expr().validate(), Ok(()));
            let name = function.value_name(report.value());
            _ = (
                report.expr().readable().to_string(),
                debug.as_ref().map(|at| (at.variable(name), at.location(name))),
            );
        }
        for report in analysis.loops() {
            assert!(Guard::new(analysis.assumptions(report)).is_ok());
        }
        _ = scev::speculate(&function, DEFAULT_SPECULATION_BUDGET);
        _ = scev::cache_cost(&function, DEFAULT_LINE_SIZE, &Limits::default());
    }
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate::text(bytes, size, most, seed)
});

//! The SSA form: its interpreter, its builder, and the loops that are generated to run on it.

use crate::generator::{Form, Generator};
use scev::ir::interpret::{Event, Interpreter, Outcome, State};

#[test]
fn generated_loops_are_read_at_every_width() {
    let mut forms = std::collections::BTreeSet::new();
    for width in [1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64] {
        let generator = Generator::new(width);
        for seed in 0..200 {
            let case = generator.case(seed);
            assert_eq!(case.function().arguments().len(), case.inputs.len());
            assert!(case.inputs.iter().map(|input| input.bits).sum::<u32>() <= generator.input_bits);
            assert_eq!(case.text, generator.case(seed).text);
            forms.extend(case.forms);
        }
    }
    assert_eq!(Vec::from_iter(forms), Form::ALL);
}

/// A property test learns nothing from a loop that never runs, or whose runs are all undefined.
#[test]
fn every_form_often_iterates_and_ends() {
    for &form in Form::ALL {
        let generator = Generator { form: Some(form), ..Generator::new(5) };
        let iterates = |&seed: &u64| {
            let case = generator.case(seed);
            let function = case.function();
            let interpreter = Interpreter::new(&function);
            case.every_input().any(|arguments| {
                let mut most = 0;
                let mut watch = |event: Event<'_>, _: &State<'_>| {
                    if let Event::Exit { backedges, .. } = event {
                        most = most.max(backedges);
                    }
                };
                matches!(interpreter.run(arguments, 500, &mut watch), Ok(Outcome::Returned(_))) && most >= 2
            })
        };
        let useful = (0..40).filter(iterates).count();
        assert!(useful >= 4, "only {useful} of 40 loops of the form {form:?} iterate");
    }
}

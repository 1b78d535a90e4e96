//! Plans that are right, and the same with one part spoilt.

use crate::audit::{Claim, Verdict, verdicts};
use crate::llvm::Module;
use crate::plan::{Plan, PlanOptions, Step};
use crate::{Limits, ScalarEvolution};

#[test]
fn no_spoilt_plan_is_proved() {
    let module = Module::parse(include_str!("../../../examples/plans.ll")).unwrap();
    let mut refuted = 0;
    for function in module.functions().map(|it| it.read().unwrap()) {
        let plan = ScalarEvolution::new(&function).plans().plans()[0].clone();
        let judge =
            |plan: &Plan| verdicts(&function, &[Claim::plan(&function, plan)], &Limits::default()).remove(0);
        assert!(matches!(judge(&plan), Verdict::Proved), "{}", function.name());
        let mut spoilt = [plan.clone(), plan.clone(), plan.clone()];
        spoilt[0].steps.remove(plan.steps.iter().rposition(|it| matches!(it, Step::Test(_))).unwrap());
        spoilt[1].counts[0].1 = plan.counts[0].1.clone() + 1;
        spoilt[2].recurrences[0].1 = plan.recurrences[0].1.clone() + 1;
        for (index, verdict) in spoilt.iter().map(judge).enumerate() {
            assert!(!matches!(verdict, Verdict::Proved), "{} {index}", function.name());
            refuted += usize::from(matches!(verdict, Verdict::Refuted(_)));
        }
    }
    assert!(refuted > 0);
}

#[test]
fn a_run_is_proved_and_a_longer_one_is_not() {
    let module = Module::parse(include_str!("../../../examples/runs.ll")).unwrap();
    for function in module.functions().map(|it| it.read().unwrap()) {
        let options = PlanOptions { runs: true, scans: true, ..PlanOptions::everything() };
        let mut plan = ScalarEvolution::new(&function).plans_with(options).runs()[0].clone();
        let judge =
            |plan: &Plan| verdicts(&function, &[Claim::plan(&function, plan)], &Limits::default()).remove(0);
        if plan.scans().next().is_none() {
            assert!(matches!(judge(&plan), Verdict::Proved), "{:?}", judge(&plan));
        }
        let run = plan.run.as_mut().unwrap();
        run.length = run.length.clone() + 1;
        match judge(&plan) {
            Verdict::Refuted(_) => assert!(plan.scans().next().is_none()),
            Verdict::Unknown(reason) => assert!(plan.scans().next().is_some(), "{reason}"),
            Verdict::Proved => panic!("{}", function.name()),
        }
    }
}

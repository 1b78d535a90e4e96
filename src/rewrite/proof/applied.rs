//! A proof is about a rule's text. These tests check that the engine gives that text the same meaning.

use super::widths::Widths;
use crate::logic::{Cond, Context};
use crate::num::Width;
use crate::rewrite::instantiate::Instance;
use crate::rewrite::rule::{Amount, Pattern, Rule, rules};
use crate::rewrite::{Origin, Policy, Rewriter};
use crate::term::sample::{LOOPS, POINTS, Sample, World};

const SEEDS: u64 = 60;

/// Makes terms that have the shape of a rule's left side.
struct Shaper<'a> {
    world: &'a mut World,
    rule: &'a Rule,
    widths: &'a Widths,
    bits: Vec<Width>,
    names: Vec<Option<Sample>>,
}

impl Shaper<'_> {
    fn sample(&mut self, pattern: &Pattern) -> Sample {
        let width = self.bits[self.widths.of(pattern)];
        match pattern {
            &Pattern::Name(slot) | &Pattern::Others(slot) => {
                let (name, world) = (&self.rule.names[slot], &mut *self.world);
                let make = || match name.is_constant {
                    true => world.constant(width),
                    false => {
                        let depth = world.random.u32(..2);
                        world.sample(width, depth, if name.is_invariant || name.is_list { 1 } else { 2 })
                    }
                };
                self.names[slot].get_or_insert_with(make).clone()
            }
            Pattern::Named(_, inner) => self.sample(inner),
            Pattern::Apply(op, parts) => {
                let mut args: Vec<Sample> = parts.iter().map(|part| self.sample(part)).collect();
                if op.arity().is_none() && self.world.random.u8(..3) == 0 {
                    args.push(self.world.sample(width, 0, 2));
                }
                self.world.apply(*op, width, &args)
            }
            Pattern::AddRec(leading, rest) => {
                let mut args: Vec<Sample> = leading.iter().map(|part| self.sample(part)).collect();
                let count = if rest.is_some() { self.world.random.usize(1..=3) } else { 0 };
                args.extend((0..count).map(|_| self.world.sample(width, 0, 1)));
                self.world.addrec(LOOPS[1], &args)
            }
            Pattern::Constant(Amount::Number(number)) => {
                let term = self.world.prover.terms.constant(width, number.clone());
                Sample { term, meant: self.world.column(term) }
            }
            _ => unreachable!("the loader allows no other pattern on the left"),
        }
    }
}

fn shaped(world: &mut World, rule: &Rule) -> Sample {
    let widths = &Widths::new(rule);
    let bits = std::iter::repeat_with(|| widths.pick(|| world.width())).flatten().next().unwrap();
    Shaper { world, rule, widths, bits, names: vec![None; rule.names.len()] }.sample(&rule.left)
}

#[test]
fn each_match_keeps_the_value_where_its_conditions_hold() {
    for rule in rules() {
        let mut checked = 0;
        // A rule that seldom matches gets more seeds.
        for seed in 0..40 * SEEDS {
            if seed >= SEEDS && checked >= POINTS {
                break;
            }
            let mut world = World::new(seed);
            let (sample, mut matches) = (shaped(&mut world, rule), Vec::new());
            if world.prover.terms.op(sample.term) != rule.left.root() {
                continue;
            }
            rule.search(&mut world.prover, sample.term, &mut |prover, bound, left_over| {
                let instance = Instance { rule, bound };
                let conditions: Option<Vec<Cond>> =
                    rule.conditions.iter().map(|side| instance.condition(&prover.terms, side)).collect();
                matches.extend(conditions.zip(instance.result(prover, sample.term, left_over)));
                false
            });
            for (conditions, result) in matches {
                let points = world.points(&Cond::All(conditions));
                let what = format!("{}, seed {seed}, on {}", rule.name, world.show(sample.term));
                world.assert_refines(result, &sample.meant, &points, &what);
                checked += points.len();
            }
        }
        assert!(checked >= POINTS, "{} applied at only {checked} points", rule.name);
    }
}

#[test]
fn simplifying_keeps_the_value_under_the_facts_and_the_assumptions() {
    let (mut changed, mut assumed) = (0, 0);
    for (seed, rule) in (0..).zip(rules().into_iter().cycle().take(25 * rules().len())) {
        let mut world = World::new(seed);
        let width = world.width();
        let sample = if seed % 3 == 0 { world.sample(width, 3, 2) } else { shaped(&mut world, rule) };
        let mut known = if world.random.bool() { vec![world.condition()] } else { Vec::new() };
        let context = world.prover.facts.add_all(Context::default(), &known);
        let mut rewriter = Rewriter::new(&mut world.prover, context);
        let simple = rewriter.best(sample.term, Origin::Program);
        let simpler = rewriter.simplify_assuming(simple, Policy::default());
        let assumptions = rewriter.assumptions();

        let what = format!("seed {seed}, on {}", world.show(sample.term));
        let points = world.points(&Cond::All(known.clone()));
        world.assert_refines(simple, &sample.meant, &points, &what);
        known.extend(assumptions);
        let points = world.points(&Cond::All(known));
        world.assert_refines(simpler, &sample.meant, &points, &format!("with assumptions, {what}"));
        changed += usize::from(simple != sample.term);
        assumed += usize::from(simpler != simple);
    }
    assert!(changed > 200 && assumed > 20, "only {changed} terms changed, and {assumed} under assumptions");
}

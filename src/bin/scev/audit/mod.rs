//! `scev audit`: prove or refute what LLVM's ScalarEvolution, or `scev analyze`, claims.

mod opt;

use crate::files::{self, Answer, Files, Job};
use crate::output::{self, BAD, DOUBTFUL, GOOD, paint, put};
use crate::report::{Failure, Status, tell};
use clap::builder::PossibleValuesParser;
use scev::audit::{self, Claim, ClaimKind, Inventory, Verdict};
use scev::ir::Function;
use scev::llvm::Definition;
use scev::llvm::Printout;
use scev::optimize::plan_options;
use scev::{Analyzer, Error, Limits, ScalarEvolution};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  scev audit loop.ll --opt opt-22
  opt -disable-output -passes='print<scalar-evolution>' loop.ll 2> loop.txt
  scev audit loop.ll --claims loop.txt
  scev audit test.ll --claims test.ll
  scev audit --counts-only --json build/

Exit status: 0 nothing was refuted, 1 a claim was refuted, 2 bad usage or input.";

const VERDICTS: [&str; 3] = ["proved", "refuted", "unknown"];

/// Prove or refute what LLVM claims of loops and values, or else what `scev analyze` does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Audit {
    #[command(flatten)]
    files: Files,
    /// Audit what this `opt`, of LLVM 14 to 22, prints with `print<scalar-evolution>`
    #[arg(long, value_name = "PROGRAM")]
    opt: Option<PathBuf>,
    /// Audit the saved output of that pass for the one FILE, or the `; CHECK:` lines of a test
    #[arg(long, value_name = "FILE", conflicts_with = "opt")]
    claims: Option<PathBuf>,
    /// How long `opt` may take on one file
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "opt", value_parser = clap::value_parser!(u32).range(1..))]
    opt_timeout: u32,
    /// Audit only counts and maxima
    #[arg(long)]
    counts_only: bool,
    /// Audit only claims of these kinds (repeatable)
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', conflicts_with = "counts_only",
          value_parser = PossibleValuesParser::new(ClaimKind::ALL.iter().map(|kind| kind.name())))]
    kinds: Vec<String>,
    /// Multiply the work that may go into each claim
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    effort: u16,
    /// List the claims that are proved, too
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Serialize)]
struct Findings<'a> {
    claims: Vec<Finding<'a>>,
    skipped: &'a BTreeMap<&'static str, usize>,
}

#[derive(Serialize)]
struct Finding<'a> {
    subject: &'a str,
    kind: &'a str,
    claim: String,
    verdict: &'a str,
    counterexample: Option<Run<'a>>,
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct Run<'a> {
    values: BTreeMap<&'a str, String>,
    iterations: BTreeMap<&'a str, String>,
    claimed: &'a str,
    observed: &'a str,
    method: String,
}

impl<'a> Finding<'a> {
    fn new(claim: &'a Claim, verdict: &'a Verdict) -> Finding<'a> {
        let (counterexample, reason) = match verdict {
            Verdict::Proved => (None, None),
            Verdict::Unknown(reason) => (None, Some(reason.as_str())),
            Verdict::Refuted(run) => {
                let values =
                    run.values().map(|(name, it)| (name, it.map_or("poison".into(), ToString::to_string)));
                let iterations = run.iterations().map(|(name, at)| (name, at.to_string())).collect();
                let (claimed, observed, method) = (run.claimed(), run.observed(), run.method());
                (Some(Run { values: values.collect(), iterations, claimed, observed, method }), None)
            }
        };
        let (subject, kind) = (claim.subject(), claim.kind().name());
        Finding { subject, kind, claim: claim.to_string(), verdict: verdict.name(), counterexample, reason }
    }
}

#[derive(Default)]
struct Summary {
    verdicts: BTreeMap<(ClaimKind, &'static str), usize>,
    /// The statements that got no verdict, by cause.
    skipped: BTreeMap<&'static str, usize>,
    audited: usize,
    /// The functions of which LLVM said nothing.
    silent: usize,
}

impl Summary {
    fn add(&mut self, part: Summary) {
        part.verdicts.into_iter().for_each(|(key, count)| *self.verdicts.entry(key).or_default() += count);
        self.audited += part.audited;
        self.silent += part.silent;
        part.skipped.into_iter().for_each(|(cause, count)| *self.skipped.entry(cause).or_default() += count);
    }

    fn table(&self) -> String {
        let mut text = String::new();
        let mut row = |label: &str, cells: [String; 3], skipped: String| {
            let line = format!("{label:<14}{:>9}{:>9}{:>9}{skipped:>9}", cells[0], cells[1], cells[2]);
            put!(text, "{}", line.trim_end());
        };
        let count = |kind, verdict| self.verdicts.get(&(kind, verdict)).copied().unwrap_or(0);
        row("claims", VERDICTS.map(String::from), "skipped".into());
        for &kind in ClaimKind::ALL.iter().filter(|&&kind| VERDICTS.iter().any(|it| count(kind, it) > 0)) {
            row(kind.name(), VERDICTS.map(|verdict| count(kind, verdict).to_string()), String::new());
        }
        self.skipped.iter().for_each(|(cause, count)| row(cause, Default::default(), count.to_string()));
        let total =
            |verdict| ClaimKind::ALL.iter().map(|&kind| count(kind, verdict)).sum::<usize>().to_string();
        row("all", VERDICTS.map(total), self.skipped.values().sum::<usize>().to_string());
        text
    }
}

/// The plans that `scev plan` shows and those that `scev optimize` would use, each once.
fn plan_claims(definition: &Definition<'_>, function: &Function) -> Vec<Claim> {
    let evolution = ScalarEvolution::new(function);
    let mut seen = HashSet::new();
    let mut claims = Vec::new();
    for options in [crate::plan::all_plans(definition), plan_options(definition.module())] {
        let found = evolution.plans_with(options);
        for plan in found.plans().iter().chain(found.runs()) {
            let said = (
                plan.header(),
                plan.steps(),
                plan.counts(),
                plan.dead_exits(),
                plan.recurrences(),
                plan.run(),
            );
            if seen.insert(format!("{said:?}")) {
                claims.push(Claim::plan(function, plan));
            }
        }
    }
    claims
}

impl Audit {
    pub fn run(self) -> Result<Status, Failure> {
        let (saved, mut summary) = (self.saved()?, Summary::default());
        let status = self.files.run_prepared(
            |file, text| self.printed(file, text),
            |job, printed| self.answer(job, printed.as_ref().or(saved.as_ref())),
            |(answer, part)| {
                summary.add(part);
                Ok(answer)
            },
        )?;

        if let (Some(path), 0, 1..) = (&self.claims, summary.audited, summary.silent) {
            return Err(Failure::new(format_args!("{} has no claims about these functions", path.display())));
        }
        if summary.silent > 0 {
            let (silent, all) = (summary.silent, summary.silent + summary.audited);
            tell(format_args!(
                "note: LLVM said nothing of {silent} of {all} functions; it skips `optnone` ones"
            ));
        }
        match self.files.json {
            _ if summary.audited == 0 => {}
            true => tell(summary.table().trim_end()),
            false => match output::print(&summary.table()) {
                Ok(()) | Err(Failure::ClosedPipe) => {}
                Err(failure) => return Err(failure),
            },
        }
        Ok(status)
    }

    fn saved(&self) -> Result<Option<Printout>, Failure> {
        let Some(path) = &self.claims else { return Ok(None) };
        match &self.files.paths[..] {
            [only] if only == path && path.as_os_str() == "-" => {
                Err(Failure::new("the IR and its claims cannot both come from standard input"))
            }
            [only] if !only.is_dir() => {
                let (name, text) = files::read(path)?;
                Printout::parse(&text).map(Some).map_err(|error| match only == path {
                    true => Failure::new(format_args!(
                        "{name} has no `; CHECK:` lines about scalar evolution, so the IR and its claims cannot come from the same place"
                    )),
                    false => Failure::in_text(&name, &text, &error),
                })
            }
            _ => Err(Failure::new("--claims holds the claims about one file; for several, use --opt")),
        }
    }

    fn printed(&self, file: &str, text: &str) -> Result<Option<Printout>, Failure> {
        let Some(program) = &self.opt else { return Ok(None) };
        let printed =
            opt::print_scalar_evolution(program, text, Duration::from_secs(self.opt_timeout.into()));
        let parsed = printed
            .and_then(|it| Printout::parse(&it).map_err(|error| format!("printed something else: {error}")));
        parsed
            .map(Some)
            .map_err(|cause| Failure::new(format_args!("{file}: `{}` {cause}", program.display())))
    }

    fn wants(&self, kind: ClaimKind) -> bool {
        match self.counts_only {
            true => kind.is_count(),
            false => self.kinds.is_empty() || self.kinds.iter().any(|wanted| wanted == kind.name()),
        }
    }

    fn answer(&self, job: &Job<'_>, printout: Option<&Printout>) -> Result<(Answer, Summary), Error> {
        let function = job.definition.read()?;
        let inventory = match printout {
            Some(printout) => Inventory::from_llvm(printout, &function),
            None => Inventory::from_analysis(
                &Analyzer::new().counts_only(self.counts_only).analyze(&function),
                &function,
            )?,
        };
        let (mut claims, others): (Vec<Claim>, Vec<Claim>) =
            inventory.claims().iter().cloned().partition(|claim| self.wants(claim.kind()));
        if printout.is_none() && self.wants(ClaimKind::Plan) {
            claims.extend(plan_claims(&job.definition, &function));
        }
        let lemmas = if self.counts_only { &[] } else { &others[..] };
        let mut limits = Limits::default();
        limits.audit_work *= usize::from(self.effort);
        limits.audit_retries *= usize::from(self.effort);
        let verdicts = audit::verdicts_with_lemmas(&function, &claims, lemmas, &limits);

        let mut summary = Summary { skipped: inventory.skipped().collect(), ..Summary::default() };
        summary.skipped.extend((!others.is_empty()).then_some(("filtered", others.len())));
        match printout.is_none_or(|printout| printout.covers(function.name())) {
            true => summary.audited += 1,
            false => summary.silent += 1,
        }
        let findings = claims.iter().zip(&verdicts);
        findings
            .clone()
            .for_each(|(claim, it)| *summary.verdicts.entry((claim.kind(), it.name())).or_default() += 1);

        let answer = match job.wants_json {
            true => job.json(Findings {
                claims: findings.map(|(claim, it)| Finding::new(claim, it)).collect(),
                skipped: &summary.skipped,
            }),
            false => {
                job.text(&findings.map(|(claim, verdict)| self.lines(claim, verdict)).collect::<String>())
            }
        };
        let is_refuted = verdicts.iter().any(|verdict| matches!(verdict, Verdict::Refuted(_)));
        Ok((Answer { status: if is_refuted { Status::Refuted } else { Status::Done }, ..answer }, summary))
    }

    fn lines(&self, claim: &Claim, verdict: &Verdict) -> String {
        let (style, details) = match verdict {
            Verdict::Proved if !self.verbose => return String::new(),
            Verdict::Proved => (GOOD, String::new()),
            Verdict::Refuted(run) => (BAD, run.to_string()),
            Verdict::Unknown(reason) => (DOUBTFUL, reason.clone()),
        };
        let mut text = String::new();
        put!(text, "  {} {}: {claim}", paint(style, verdict.name()), claim.subject());
        details.lines().for_each(|line| put!(text, "    {line}"));
        text
    }
}

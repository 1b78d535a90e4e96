//! `scev audit`: prove or refute what LLVM's ScalarEvolution, or `scev analyze`, claims.

mod opt;

use crate::files::{self, Answer, Files, Job};
use crate::output::{self, BAD, DOUBTFUL, GOOD, paint, put};
use crate::report::{Failure, Status, tell};
use scev::audit::{self, Claim, ClaimKind, Verdict};
use scev::llvm::Printout;
use scev::{Analyzer, Error, Limits};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  scev audit loop.ll --opt opt-22
  opt -disable-output -passes='print<scalar-evolution>' loop.ll 2> loop.txt
  scev audit loop.ll --claims loop.txt
  scev audit --counts-only --json build/

Exit status: 0 nothing was refuted, 1 a claim was refuted, 2 bad usage or input.";

const VERDICTS: [&str; 3] = ["proved", "refuted", "unknown"];

/// Prove or refute the counts, expressions, flags and ranges that LLVM claims, or else those of `scev analyze`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Audit {
    #[command(flatten)]
    files: Files,
    /// Audit what this `opt`, of LLVM 14 to 22, prints with `print<scalar-evolution>`
    #[arg(long, value_name = "PROGRAM")]
    opt: Option<PathBuf>,
    /// Audit the saved output of that pass for the one FILE
    #[arg(long, value_name = "FILE", conflicts_with = "opt")]
    claims: Option<PathBuf>,
    /// How long `opt` may take on one file
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "opt", value_parser = clap::value_parser!(u32).range(1..))]
    opt_timeout: u32,
    /// Audit only counts and maxima
    #[arg(long)]
    counts_only: bool,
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
    audited: usize,
    /// The functions of which LLVM said nothing.
    skipped: usize,
}

impl Summary {
    fn add(&mut self, part: Summary) {
        part.verdicts.into_iter().for_each(|(key, count)| *self.verdicts.entry(key).or_default() += count);
        self.audited += part.audited;
        self.skipped += part.skipped;
    }

    fn table(&self) -> String {
        let mut text = String::new();
        let row = |label: &str, cells: [String; 3]| {
            format!("{label:<11}{:>9}{:>9}{:>9}", cells[0], cells[1], cells[2])
        };
        let count = |kind, verdict| self.verdicts.get(&(kind, verdict)).copied().unwrap_or(0);
        put!(text, "{}", row("claims", VERDICTS.map(String::from)));
        for &kind in ClaimKind::ALL.iter().filter(|&&kind| VERDICTS.iter().any(|it| count(kind, it) > 0)) {
            put!(text, "{}", row(kind.name(), VERDICTS.map(|verdict| count(kind, verdict).to_string())));
        }
        let total =
            |verdict| ClaimKind::ALL.iter().map(|&kind| count(kind, verdict)).sum::<usize>().to_string();
        put!(text, "{}", row("all", VERDICTS.map(total)));
        text
    }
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

        if let (Some(path), 0, 1..) = (&self.claims, summary.audited, summary.skipped) {
            return Err(Failure::new(format_args!("{} has no claims about these functions", path.display())));
        }
        if summary.skipped > 0 {
            let (skipped, all) = (summary.skipped, summary.skipped + summary.audited);
            tell(format_args!(
                "note: LLVM said nothing of {skipped} of {all} functions; it skips `optnone` ones"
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
            [only] if only == path => {
                Err(Failure::new("the IR and its claims cannot come from the same place"))
            }
            [only] if !only.is_dir() => {
                let (name, text) = files::read(path)?;
                Printout::parse(&text).map(Some).map_err(|error| Failure::in_text(&name, &text, &error))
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

    fn answer(&self, job: &Job<'_>, printout: Option<&Printout>) -> Result<(Answer, Summary), Error> {
        let function = job.definition.read()?;
        let mut claims = match printout {
            Some(printout) => Claim::from_llvm(printout, &function),
            None => Claim::from_analysis(
                &Analyzer::new().counts_only(self.counts_only).analyze(&function),
                &function,
            )?,
        };
        claims.retain(|claim| !self.counts_only || claim.kind().is_count());
        let mut limits = Limits::default();
        limits.audit_work *= usize::from(self.effort);
        limits.audit_retries *= usize::from(self.effort);
        let verdicts = audit::verdicts(&function, &claims, &limits);

        let mut summary = Summary::default();
        match printout.is_none_or(|printout| printout.covers(function.name())) {
            true => summary.audited += 1,
            false => summary.skipped += 1,
        }
        let findings = claims.iter().zip(&verdicts);
        findings
            .clone()
            .for_each(|(claim, it)| *summary.verdicts.entry((claim.kind(), it.name())).or_default() += 1);

        let answer = match job.wants_json {
            true => {
                job.json(Findings { claims: findings.map(|(claim, it)| Finding::new(claim, it)).collect() })
            }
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

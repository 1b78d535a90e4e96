//! `scev cargo`: Cargo's own command, with the loops of the package and its dependencies optimised when they are linked.
//!
//! This process becomes Cargo, which calls the program again under other names:
//!
//! | As | Module | Work |
//! | --- | --- | --- |
//! | rustc's wrapper, and rustdoc | `rustc` | Has each optimised crate compiled to bitcode, and names the next as the linker |
//! | the linker | `link` | Has the toolchain's LLD import functions across crates, finishes each module, and calls the real linker |
//! | a worker | `worker` | Takes one module through `scev optimize`, in a process that may crash without harm |
//!
//! Cargo's fingerprints do not see a wrapper, so all of this is built in a target folder of its own.

mod bitcode;
mod folders;
mod foreign;
mod link;
pub mod metadata;
mod modules;
mod plain;
mod request;
mod rustc;
mod session;
mod toolchain;
mod worker;

use crate::launcher::{self, Key, Settings};
use crate::report::{Failure, tell};
use folders::Folders;
use plain::Plain;
use request::Request;
use session::Session;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};
use toolchain::Toolchain;

const EXAMPLES: &str = "\
Examples:
  cargo scev build --release
  cargo scev test --release -- --nocapture
  cargo scev install --path .

What it builds is in target/scev. With SCEV_REMARKS=1 it tells what it did to each loop.
With SCEV_LIMIT=N it rewrites only the first N loops of each module.";

/// Run Cargo's build, run, test, bench or install, with `scev optimize` before the link
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Cargo {
    /// Cargo's command and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "ARG")]
    arguments: Vec<OsString>,
}

impl Cargo {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let settings = Settings::read()?;
        let request = Request::new(self.arguments);
        let mut command = optimising(&request, settings).unwrap_or_else(|reason| {
            if !request.has("--help") {
                tell(reason.line());
            }
            request.as_given()
        });
        Err(launcher::exec(&mut command))
    }
}

/// The command that has Cargo call this program back.
fn optimising(request: &Request, settings: Settings) -> Result<Command, Plain> {
    request.may_serve()?;
    let config =
        cargo_config2::Config::load().map_err(|error| Plain::Configuration(error.to_string()))?.build;
    let toolchain = Toolchain::find(request.tool(config.rustc.as_deref().unwrap_or("rustc".as_ref())))?;
    let mut targets: Vec<String> = request.values("--target").map(|it| it.display().to_string()).collect();
    if targets.is_empty() {
        targets.extend(config.target.iter().flatten().map(|it| it.triple().to_string()));
    }
    targets.iter().try_for_each(|target| toolchain::may_serve(target))?;

    let folders = Folders::choose(request, &config)?;
    let key = Key::new()?;
    let mut session = Session {
        toolchain,
        own: folders.build.join(".scev").join(key.clone().name()),
        build_folder: folders.build.clone(),
        wrapper: config.rustc_wrapper,
        rustdoc: config.rustdoc,
    };
    // A program that `cargo scev run` starts may run `cargo scev` itself.
    if let Some(outer) = Session::inherited() {
        session.wrapper = outer.wrapper;
        session.rustdoc = outer.rustdoc;
    }
    session.prepare()?;

    let mut command = request.with_options(&folders.options()?);
    session.pass_to(&mut command)?;
    rustc::install(&mut command, &session, key.with(format!("{settings:?}")))?;
    Ok(command)
}

/// Does the work of the tool that this program has been called as, if it is one of the build's.
pub fn stand_in(name: &Path, arguments: &[OsString]) -> Option<Result<ExitCode, Failure>> {
    let role = match name.file_name()?.to_str() {
        _ if name.parent()?.ends_with(link::FOLDER) => link::run,
        Some(rustc::WRAPPER) => rustc::wrap,
        Some(rustc::RUSTDOC) => rustc::document,
        Some(worker::NAME) => worker::run,
        _ => return None,
    };
    Some(match Session::inherited() {
        Some(session) => role(&session, arguments),
        None => Err(Failure::new(format_args!("{} works only under `cargo scev`", name.display()))),
    })
}

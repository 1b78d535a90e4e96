//! `cargo scev`: Cargo finds this program by its name. It hands over to the `scev` beside it, as `scev cargo`.

use std::convert::Infallible;
use std::process::{Command, ExitCode};
use std::{env, io};

fn main() -> ExitCode {
    let Err(error) = hand_over();
    eprintln!("error: cannot run the `scev` that is installed with `cargo-scev`: {error}");
    ExitCode::from(2)
}

fn hand_over() -> io::Result<Infallible> {
    let scev = env::current_exe()?.with_file_name(format!("scev{}", env::consts::EXE_SUFFIX));
    let mut arguments = env::args_os().skip(1).peekable();
    // Cargo repeats the name of the subcommand.
    arguments.next_if(|it| it == "scev");
    let mut command = Command::new(scev);
    command.arg("cargo").args(arguments);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    std::process::exit(command.status()?.code().unwrap_or(1))
}

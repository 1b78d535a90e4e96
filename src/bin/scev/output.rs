//! Standard output, and how things look on it. Styles reach only a terminal.

use crate::report::Failure;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::LazyLock;

pub const HEADING: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const FAINT: Style = Style::new().dimmed();

/// Appends a line to a `String`.
macro_rules! put {
    ($text:expr, $($format:tt)*) => {{
        _ = std::fmt::Write::write_fmt(&mut $text, format_args!($($format)*));
        $text.push('\n');
    }};
}
pub(crate) use put;

pub fn paint(style: Style, text: impl Display) -> String {
    // Stripping styles again costs more than writing the text.
    static IS_SHOWN: LazyLock<bool> = LazyLock::new(|| {
        AutoStream::choice(&std::io::stdout()) != ColorChoice::Never
            || AutoStream::choice(&std::io::stderr()) != ColorChoice::Never
    });
    if *IS_SHOWN { format!("{style}{text}{style:#}") } else { text.to_string() }
}

/// Writes `text` at once, without its styles unless that is to a terminal.
pub fn print(text: &str) -> Result<(), Failure> {
    // Looking for styles to strip costs more than writing, and JSON has none.
    if text.contains('\x1b') { write(&mut anstream::stdout().lock(), text) } else { print_verbatim(text) }
}

pub fn print_verbatim(text: &str) -> Result<(), Failure> {
    write(&mut std::io::stdout().lock(), text)
}

fn write(out: &mut dyn Write, text: &str) -> Result<(), Failure> {
    let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    written.map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::new(format_args!("cannot write the output: {error}")),
    })
}

/// A symbol without its sigil and quotes.
pub fn bare(symbol: &str) -> &str {
    symbol.strip_prefix(['@', '%']).unwrap_or(symbol).trim_matches('"')
}

/// The name that a Rust or C++ symbol has in its source. Any other stays as it is.
pub fn demangled(symbol: &str) -> Cow<'_, str> {
    let mangled = bare(symbol);
    let rust = rustc_demangle::try_demangle(mangled).ok().map(|name| format!("{name:#}"));
    // Without its prefix, a plain name such as `f` would be read as a type.
    let cpp =
        || cpp_demangle::Symbol::new(mangled).ok().filter(|_| mangled.starts_with("_Z"))?.demangle().ok();
    rust.or_else(cpp).map_or(symbol.into(), Cow::Owned)
}

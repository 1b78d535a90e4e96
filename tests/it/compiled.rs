//! Compiles guards and runs them, with each language's checks for overflow and undefined behaviour on.
//!
//! Guard `k` is wrapped in `call_k`, which takes three values as 64-bit halves. One driver in C calls them all.

use scev::{Expr, Guard, Int, Language, Variable, Width};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

const DRIVER: &str = include_str!("../cases/guards/driver.c");

/// A guard, and for each of three variables the values to try.
pub struct Trial {
    pub guard: Guard,
    pub inputs: [(Variable, Vec<Int>); 3],
}

/// A language, and whether C is compiled as if the target had no 128-bit integers.
#[derive(Clone, Copy, Debug)]
pub struct Target(pub Language, pub bool);

/// Per trial, the guard's answer on each combination of values. The last variable changes fastest.
pub fn answers(target: Target, trials: &[Trial], deny_warnings: bool) -> Vec<Vec<bool>> {
    let (Target(language, is_narrow), folder) = (target, tempfile::tempdir().unwrap());
    let folder = folder.path();
    let (mut source, mut declarations) = (String::new(), BTreeSet::new());
    for (index, trial) in trials.iter().enumerate() {
        let code = trial.guard.source(language, &index.to_string()).unwrap() + &wrapper(target, index, trial);
        let mut is_repeat = |line: &str| line.starts_with("declare") && !declarations.insert(line.to_owned());
        source.extend(code.split_inclusive('\n').filter(|line| !is_repeat(line)));
    }
    let (file, compile, strict) = match language {
        Language::Llvm => ("guards.ll", "llc -O0 -filetype=obj -relocation-model=pic", ""),
        Language::C if is_narrow => (
            "guards.c",
            "cc -c -std=c99 -U__SIZEOF_INT128__ -D__uint128_t=@",
            "-Wall -Wextra -Wpedantic -Werror",
        ),
        Language::C => (
            "guards.c",
            "cc -c -std=c99 -fsanitize=undefined -fsanitize-undefined-trap-on-error",
            "-Wall -Wextra -Werror",
        ),
        _ => ("guards.rs", "rustc --crate-type=staticlib -Coverflow-checks=on", "-Dwarnings"),
    };
    fs::write(folder.join(file), source).unwrap();
    run(folder, &format!("{compile} {} {file} -o guards.a", if deny_warnings { strict } else { "" }));
    if is_narrow && cfg!(target_arch = "x86_64") {
        run(folder, "cc -m32 -ffreestanding -std=c99 -fsyntax-only guards.c");
    }

    let calls: Vec<String> = (0..trials.len()).map(|index| format!("call_{index}")).collect();
    fs::write(folder.join("driver.c"), format!("#define CALLS {}\n{DRIVER}", calls.join(", "))).unwrap();
    run(folder, "cc driver.c guards.a -lpthread -ldl -lm -o driver");

    let lists = trials.iter().flat_map(|trial| &trial.inputs);
    let input: String = lists.map(|(variable, values)| list(variable.width(), values)).collect();
    fs::write(folder.join("input"), input).unwrap();
    let input = File::open(folder.join("input")).unwrap();
    let output = succeed(Command::new(folder.join("driver")).stdin(input));
    output.lines().map(|line| line.bytes().map(|digit| digit == b'1').collect()).collect()
}

/// The bits past `width` are all set, since a guard must not look at them.
fn list(width: Width, values: &[Int]) -> String {
    let halves = values.iter().map(|value| {
        let value = width.read(scev::Sign::Unsigned, value) - Int::pow2(width.bits());
        let [low, high] =
            [value.clone(), value >> 64].map(|half| Width::I64.read(scev::Sign::Unsigned, &half));
        format!("{low} {high}\n")
    });
    format!("{}\n{}", values.len(), halves.collect::<String>())
}

fn wrapper(Target(language, is_narrow): Target, index: usize, trial: &Trial) -> String {
    let (mut statements, mut arguments) = (String::new(), vec![]);
    for parameter in trial.guard.parameters() {
        let i = trial.inputs.iter().position(|input| Expr::from(&input.0) == *parameter).unwrap();
        let width = parameter.width();
        arguments.push(match language {
            Language::Llvm => {
                statements += &format!(
                    "%a{i} = zext i64 %l{i} to i192\n%b{i} = zext i64 %h{i} to i192\n%c{i} = shl i192 %b{i}, 64\n\
                     %d{i} = or i192 %a{i}, %c{i}\n%e{i} = trunc i192 %d{i} to {width}\n"
                );
                format!("{width} %e{i}")
            }
            _ if width == Width::I1 => format!("(l{i} & 1) == 1"),
            Language::C if width <= Width::I64 => format!("l{i}"),
            Language::C if is_narrow => format!("(const uint32_t[]){{l{i}, l{i} >> 32, h{i}, h{i} >> 32}}"),
            Language::C => format!("(__uint128_t)h{i} << 64 | l{i}"),
            _ => format!("((h{i} as u128) << 64 | l{i} as u128) as _"),
        });
    }
    let call = format!("guard_{index}({})", arguments.join(", "));
    let halves =
        |form: &str| ["l0", "h0", "l1", "h1", "l2", "h2"].map(|name| form.replace('#', name)).join(", ");
    match language {
        Language::Llvm => format!(
            "define i32 @call_{index}({}) {{\n{statements}%r = call i1 @{call}\n%z = zext i1 %r to i32\nret i32 %z\n}}\n",
            halves("i64 %#")
        ),
        Language::C => {
            format!(
                "int call_{index}({}) {{ return {call}; }}\n",
                halves("uint64_t # __attribute__((unused))")
            )
        }
        _ => format!(
            "#[no_mangle] #[allow(unused)] pub extern \"C\" fn call_{index}({}) -> i32 {{ {call} as i32 }}\n",
            halves("#: u64")
        ),
    }
}

fn run(folder: &Path, command: &str) {
    let mut words = command.split_whitespace();
    succeed(Command::new(words.next().unwrap()).args(words).current_dir(folder));
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; run scripts/setup"));
    assert!(
        output.status.success(),
        "{command:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

//! The two steps of `scev cc` beside one plain compile, over flags and targets. See `halves.c` for how they can be equal.

use super::{Folder, clang};
use std::collections::BTreeMap;

/// All that a command leaves to be seen, but for remarks.
#[derive(PartialEq)]
struct Effects {
    status: i32,
    out: String,
    diagnostics: Vec<String>,
    files: BTreeMap<String, Vec<u8>>,
}

/// Compiles with and without `scev cc`, which must make no difference. Gives the remarks.
fn compare(flags: &str) -> String {
    let folder = Folder::new();
    let mut remarks = String::new();
    let [plain, ours] = ["", "SCEV_REMARKS=1 scev cc"].map(|launcher| {
        folder.run("rm -f ./*");
        folder.write("halves.c", include_str!("halves.c"));
        let (status, out, err) = folder.attempt(&format!("{launcher} {} -O2 {flags} -c halves.c", clang()));
        let mut diagnostics = Vec::new();
        for line in err.lines() {
            if line.starts_with("scev: ") || line.contains(": done: ") {
                remarks += line;
            } else {
                diagnostics.push(line.into());
            }
        }
        let mut files = BTreeMap::new();
        for entry in std::fs::read_dir(&folder.0).unwrap() {
            let entry = entry.unwrap();
            files.insert(entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap());
        }
        Effects { status, out, diagnostics, files }
    });
    assert_eq!(plain.status, 0, "{flags}: {:?}", plain.diagnostics);
    assert_eq!(ours.diagnostics, plain.diagnostics, "{flags}");
    for (name, contents) in &plain.files {
        assert!(ours.files.get(name) == Some(contents), "{flags}: {name} differs");
    }
    assert!(ours == plain, "{flags}");
    remarks
}

fn assert_split(flags: &str) {
    // With a named output, the driver may run the first half itself.
    for output in ["", "-o named.o"] {
        let remarks = compare(&format!("{flags} {output}"));
        assert!(
            remarks.contains(": done: ") && !remarks.contains("passed through"),
            "{flags} {output}: {remarks}"
        );
    }
}

#[test]
fn flags_of_the_back_end_keep_their_effect() {
    for flags in [
        "-x c++ -g -fPIC -ffunction-sections -fdata-sections",
        "-x c++ -Xclang -flto-unit -fvisibility=hidden",
        "-std=c89 -pedantic -fcommon -fexceptions -fno-pic",
        "-g -gsplit-dwarf -gdwarf-4 -gpubnames",
        "-fstack-protector-all -fstack-clash-protection -fcf-protection -fstack-size-section",
        "-ffast-math -march=haswell -fno-plt -femulated-tls",
        "-ffreestanding -mno-red-zone -mgeneral-regs-only -mcmodel=kernel -fno-pic",
        "-fno-use-init-array -fno-addrsig -fno-asynchronous-unwind-tables -fpatchable-function-entry=4",
        "-x c++ -fno-exceptions -fno-rtti -fvisibility=hidden -fbasic-block-sections=all",
    ] {
        assert_split(&format!("--target=x86_64-linux-gnu {flags}"));
    }
}

#[test]
fn other_targets_get_the_same_code() {
    for target in [
        "i686-linux-gnu",
        "aarch64-linux-gnu -mbranch-protection=standard",
        "armv7-linux-gnueabihf",
        "riscv64-linux-gnu",
        "powerpc64le-linux-gnu",
        "arm64-apple-macos11",
        "x86_64-w64-mingw32 -mno-incremental-linker-compatible",
    ] {
        assert_split(&format!("-x c++ --target={target}"));
    }
}

#[test]
fn records_of_the_command_and_the_source_are_the_users() {
    for flags in [
        "-frecord-command-line '-DTEXT=a -### b'",
        "-g -grecord-command-line",
        "-fstack-usage",
        "-fstack-usage -g -o other.o",
        "-MD -MP -MT -S",
        "-MMD -MF deps",
        "-MD -MT target -MF deps",
        "-Wp,-MD,deps",
        "-g -ffile-prefix-map=/=/mapped/ -fcoverage-prefix-map=a=b",
    ] {
        assert_split(&format!("--target=x86_64-linux-gnu {flags}"));
    }
}

#[test]
fn warnings_about_the_flags_are_given_once() {
    assert_split("-Wno-such-warning -DTWICE=1 -DTWICE=2 -lunused");
}

/// Which of these a version of clang loses is its own affair. The result must be right either way.
#[test]
fn flags_that_may_be_lost_are_kept_or_passed_through() {
    for flags in [
        "--target=x86_64-linux-gnu -x c++ -fsjlj-exceptions",
        "--target=x86_64-linux-gnu -fexceptions -fsjlj-exceptions",
        "--target=armv7-linux-gnueabihf -x c++ -fdwarf-exceptions",
        "--target=armv7-linux-gnueabihf -ffast-math",
        "--target=thumbv6m-none-eabi -mthread-model single -w",
        "--target=x86_64-pc-windows-msvc -g -gcodeview -mno-incremental-linker-compatible",
    ] {
        let remarks = compare(flags);
        assert!(
            remarks.contains(": done: ") != remarks.contains("differently in two steps"),
            "{flags}: {remarks}"
        );
    }
}

#[test]
fn a_warning_of_the_back_end_points_into_the_source() {
    let remarks = compare("-Wframe-larger-than=1000");
    assert!(remarks.contains("back end has a warning") && !remarks.contains(": done: "), "{remarks}");
}

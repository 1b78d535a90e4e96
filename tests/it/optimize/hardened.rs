//! `scev cc` in real builds: with sanitizers, LTO, ccache, CMake and a limit.

use super::{Folder, clang};

/// A copy of the CMake project. Its program runs loops whose checks pass, and with an argument loops whose checks fail.
fn project() -> Folder {
    let folder = Folder::new();
    folder.run(&format!("cp '{}'/tests/cases/builds/cmake/* .", env!("CARGO_MANIFEST_DIR")));
    folder
}

/// The standard error of a command that succeeds.
fn told(folder: &Folder, command: &str) -> String {
    let (status, _, told) = folder.attempt(command);
    assert_eq!(status, 0, "{command}\n{told}");
    told
}

/// Handlers that go on, and report each failure. Clang's own report only the first at each place.
const HANDLERS: &str = r#"#include <stdio.h>
struct place { const char *file; unsigned line, column; };
#define HANDLER(name, second) void __ubsan_handle_##name(struct place *at, long a, long b) { \
    printf(#name " %u:%u %ld %ld\n", at->line, at->column, a, second); }
HANDLER(add_overflow, b) HANDLER(sub_overflow, b) HANDLER(mul_overflow, b) HANDLER(divrem_overflow, b)
HANDLER(shift_out_of_bounds, b) HANDLER(out_of_bounds, 0L)
"#;

#[test]
fn a_handler_that_goes_on_reports_the_same_things_in_the_same_order() {
    let (folder, clang) = (project(), clang());
    folder.write("handlers.c", HANDLERS);
    folder.run(&format!("{clang} -c main.c handlers.c"));
    let flags = "-O2 -fsanitize=signed-integer-overflow,array-bounds,shift,integer-divide-by-zero -c loops.c";
    let [plain, ours] = ["", "scev cc"].map(|launcher| {
        let remarks = told(&folder, &format!("SCEV_REMARKS=1 {launcher} {clang} {flags}"));
        assert_eq!(remarks.contains(": done: "), !launcher.is_empty(), "{remarks}");
        folder.run(&format!("{clang} main.o handlers.o loops.o && ./a.out && ./a.out fail"))
    });
    assert_eq!(ours, plain);
    for handler in ["add_overflow", "mul_overflow", "shift_out_of_bounds", "\nout_of_bounds"] {
        assert!(plain.matches(handler).count() > 1, "{handler}: {plain}");
    }
}

/// Loops for `-fsanitize=undefined`, and calls of them with pointers that are good, askew, or about to wrap.
const POINTERS: &str = r#"
void ramp(int *out, int start, int step, int n) { for (int i = 0; i < n; i++) out[i] = start + i * step; }
void shift(int *out, int from, int n) { for (int i = 0; i < n; i++) out[from + i] = i; }
void add(int *restrict to, int *restrict more, int n) { for (int i = 0; i < n; i++) to[i] += more[i]; }
void ends(char **out, char *base, long from, long n) { for (long i = 0; i < n; i++) out[i] = base + (from + i); }
"#;
const CALLS: &str = r#"
void __ubsan_handle_type_mismatch_v1(struct place *at, long p) { printf("askew %u %ld\n", at->line, p & 63); }
HANDLER(pointer_overflow, b)
void add(int *, int *, int), ramp(int *, int, int, int), shift(int *, int, int), ends(char **, char *, long, long);
_Alignas(64) int numbers[400];
char *pointers[200];
int main(void) {
    for (int askew = 0; askew < 3; askew++) {
        int *out = (int *)((char *)(numbers + 100) + askew);
        ramp(out, 5, 3, 100), ramp(out, 2147483647 - 90, 1, 100), shift(out, -50, 100), shift(out, 7, 100);
    }
    for (int large = 0; large < 100; large += 33) {
        ramp(numbers, 0, 1, 400);
        numbers[200 + large] = 2147483647 - 40;
        add(numbers, numbers + 200, 100);
    }
    long bases[] = {0, 1, 40, 4096, -1, -40, -100, -101};
    for (int i = 0; i < 8; i++)
        for (long from = -120; from <= 60; from += 20) ends(pointers, (char *)bases[i], from, 100);
    for (int i = 0; i < 400; i++) printf("%d ", numbers[i]);
}
"#;

#[test]
fn checks_of_pointers_are_removed_and_still_reported() {
    let (folder, clang) = (Folder::new(), clang());
    folder.write("loops.c", POINTERS);
    folder.write("main.c", &format!("{HANDLERS}{CALLS}"));
    let [plain, ours] = ["", "scev cc"].map(|launcher| {
        let remarks =
            told(&folder, &format!("SCEV_REMARKS=1 {launcher} {clang} -O2 -fsanitize=undefined -c loops.c"));
        for name in ["ramp", "shift", "ends"] {
            assert_eq!(remarks.contains(&format!("@{name}: done: ")), !launcher.is_empty(), "{remarks}");
        }
        folder.run(&format!("{clang} main.c loops.o && ./a.out"))
    });
    assert_eq!(ours, plain);
    for report in ["askew", "pointer_overflow", "add_overflow"] {
        assert!(plain.contains(report), "{report}");
    }
}

#[test]
fn a_trap_still_stops_the_program() {
    let (folder, clang) = (project(), clang());
    for flags in [
        "-ftrapv",
        "-fsanitize=undefined -fsanitize-trap=all",
        "-fsanitize=bounds,signed-integer-overflow,implicit-conversion -fsanitize-trap=all",
    ] {
        let [plain, ours] = ["", "scev cc"].map(|launcher| {
            let remarks = told(&folder, &format!("SCEV_REMARKS=1 {launcher} {clang} -O2 {flags} -c loops.c"));
            assert_eq!(remarks.contains(": done: "), !launcher.is_empty(), "{flags}: {remarks}");
            folder.run(&format!("{clang} main.c loops.o && ./a.out && {{ ./a.out fail; echo status $?; }}"))
        });
        assert_eq!(ours, plain, "{flags}");
        assert!(!plain.contains("status 0"), "{flags}");
    }
}

#[test]
fn a_cmake_project_passes_its_tests_hardened_with_and_without_lto() {
    let (folder, clang) = (project(), clang());
    for (build, lto) in [("plain", ""), ("thin", "-flto=thin -fno-sanitize=object-size"), ("full", "-flto")] {
        folder.run(&format!(
            "cmake -B {build} -DCMAKE_C_COMPILER={clang} '-DCMAKE_C_COMPILER_LAUNCHER=scev;cc' \
             '-DCMAKE_C_FLAGS=-O2 -fsanitize=undefined -fsanitize-trap=all {lto}'"
        ));
        let remarks = told(&folder, &format!("SCEV_REMARKS=1 cmake --build {build}"));
        assert!(remarks.contains(": done: ") && !remarks.contains("passed through"), "{remarks}");
        assert!(folder.run(&format!("cd {build} && ctest")).contains("0 tests failed out of 2"));
        let object = folder.read(&format!("{build}/CMakeFiles/loops.dir/loops.c.o"));
        assert_eq!(object.starts_with("BC"), !lto.is_empty());
    }
}

#[test]
fn bitcode_links_with_clangs_own_under_whole_program_devirtualisation() {
    let (folder, clang) = (Folder::new(), clang());
    folder.write("shape.h", "struct shape { virtual int sides(); };\n");
    folder.write("shape.cc", "#include \"shape.h\"\nint shape::sides() { return 7; }\nint ask(shape *it) { return it->sides(); }\n");
    folder.write(
        "main.cc",
        "#include \"shape.h\"\nint ask(shape *);\nint main() { shape it; return ask(&it); }\n",
    );
    for lto in ["-flto", "-flto=thin", "-flto=thin -fsplit-lto-unit"] {
        let flags = format!("-O2 -fno-rtti -fvisibility=hidden -fwhole-program-vtables {lto}");
        let remarks = told(&folder, &format!("SCEV_REMARKS=1 scev cc {clang} {flags} -c shape.cc"));
        assert_eq!(remarks, "scev: shape.cc: no loop is rewritten\n");
        assert_eq!(folder.run(&format!("{clang} {flags} main.cc shape.o && ./a.out; echo $?")), "7\n");
    }
}

#[test]
fn the_limit_counts_rewritten_loops() {
    let (folder, clang) = (project(), clang());
    let command = format!("SCEV_REMARKS=1 scev cc {clang} -O2 -ftrapv -c loops.c");
    let [none, one, all] = ["0", "1", ""].map(|limit| {
        let remarks = told(&folder, &format!("SCEV_LIMIT={limit} {command}"));
        assert!(!remarks.contains("passed through"), "{remarks}");
        remarks.matches(": done: ").count()
    });
    assert!((none, one) == (0, 1) && all > 1, "{none} {one} {all}");
    let (status, _, error) = folder.attempt(&format!("SCEV_LIMIT=-1 {command}"));
    assert!(status == 2 && error.contains("SCEV_LIMIT must be a number"), "{error}");

    folder.run(&format!("{clang} -O2 -ftrapv -flto=thin -S loops.c -o loops.ll"));
    for limit in ["", "--limit 1"] {
        let [one, four] =
            [1, 4].map(|jobs| folder.attempt(&format!("scev optimize --remarks -j{jobs} {limit} loops.ll")));
        assert_eq!(one, four);
        assert_eq!(one.2.matches(": done: ").count() == 1, !limit.is_empty());
    }
}

#[test]
fn a_source_that_gains_nothing_is_read_once() {
    let (folder, clang) = (Folder::new(), clang());
    folder.write("once.c", "int next(int n) { return n + 1; }\n");
    // A driver whose jobs come back to it, so that it sees each one.
    let script = r#"#!/bin/sh
[ "$1" = '-###' ] || { echo "$@" >> log; exec "$REAL" "$@"; }
"$REAL" "$@" 2>&1 | sed 's|^ "[^"]*" "-cc1"| "./clang" "-cc1"|' >&2
"#;
    folder.write("clang", script);
    let command = format!("rm -f log; REAL={clang} scev cc ./clang -O2 -c once.c");
    folder.run(&format!("chmod +x clang; {command}"));
    assert!(folder.read("log").contains("probe.c"));
    folder.run(&command);
    let log = folder.read("log");
    assert_eq!((log.lines().count(), log.matches(" once.c\n").count()), (2, 1), "{log}");
    assert!(folder.read("once.o").contains("next"));

    // A build's usual command does not even ask for the jobs.
    folder.write("clang", &format!("#!/bin/sh\necho \"$@\" >> log; exec {clang} \"$@\"\n"));
    folder.run("rm log; scev cc ./clang -O2 -MD -MT named.o -MF named.d -o named.o -c once.c");
    let log = folder.read("log");
    assert!(log.lines().count() == 1 && log.contains("-emit-llvm"), "{log}");
    assert_eq!(folder.read("named.o"), folder.read("once.o"));
    assert_eq!(folder.read("named.d"), "named.o: once.c\n");
}

#[test]
fn ccache_gives_no_stale_hit() {
    let (folder, clang) = (project(), clang());
    folder.write("clang", &format!("#!/bin/sh\nexec {clang} \"$@\"\n"));
    folder.run("chmod +x clang; mkdir 'other scev'; cp \"$(command -v scev)\" 'other scev'");
    // Whether it was a hit, and the object.
    let compile = |launcher: &str| {
        let log = folder.run(&format!(
            "rm -f log loops.o; CCACHE_DIR=$PWD/cache CCACHE_STATSLOG=$PWD/log {launcher} ccache ./clang -O2 -ftrapv -c loops.c; cat log"
        ));
        (log.contains("cache_hit"), folder.read("loops.o"))
    };
    let plain = compile("");
    let ours = compile("scev cc");
    assert!(!ours.0 && ours.1 != plain.1);
    assert!(compile("scev cc") == (true, ours.1.clone()));
    assert!(compile("") == (true, plain.1));
    let control = compile("SCEV_LIMIT=0 scev cc");
    assert!(!control.0 && control.1 != ours.1);
    assert!(compile("'other scev/scev' cc") == ours);
    folder.run("touch -d yesterday 'other scev/scev'");
    assert!(compile("'other scev/scev' cc") == ours);
    folder.run("echo >> clang");
    assert!(compile("scev cc") == ours);
}

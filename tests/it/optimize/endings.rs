//! `scev cc` ends as clang would have: after an error, a crash or a signal.

use super::{Folder, clang};

const LOOP: &str = "struct bytes { unsigned long length; char *data; };
void add(struct bytes *v) { for (unsigned long i = 0; i < v->length; i++) v->data[i] += 3; }\n";

/// Runs a script with `$CC` as clang and as `scev cc clang`. What it prints must be the same, and is given.
fn compare(files: &[(&str, &str)], script: &str) -> String {
    let [plain, ours] = ["", "scev cc"].map(|launcher| {
        let folder = Folder::new();
        folder.write("loop.c", LOOP);
        for (name, text) in files {
            folder.write(name, text);
        }
        folder.run(&format!("exec 2>&1; mkdir tmp; export TMPDIR=tmp CC='{launcher} {}'\n{script}", clang()))
    });
    assert_eq!(ours, plain, "{script}");
    ours
}

#[test]
fn a_failed_compile_leaves_no_stale_object() {
    let in_front_end = "int f(void) { return missing; }\n";
    let in_back_end = &format!("{LOOP}void f(void) {{ __asm__(\"no_such_instruction\"); }}\n");
    for bad in [in_front_end, in_back_end] {
        for sources in ["bad.c", "bad.c -o bad.o", "bad.c loop.c", "loop.c bad.c"] {
            let script = format!("touch bad.o; $CC -O2 -c {sources}; echo status $?; ls . tmp");
            let printed = compare(&[("bad.c", bad)], &script);
            assert!(printed.contains("status 1") && !printed.contains("bad.o"), "{printed}");
        }
    }
}

#[test]
fn a_failed_link_is_reported_by_the_driver() {
    let printed = compare(&[], "touch a.out; $CC -O2 loop.c -lno-such-library; echo status $?; ls . tmp");
    assert!(printed.contains("linker command failed") && !printed.contains("a.out"), "{printed}");
}

#[test]
fn an_error_of_the_driver_stops_the_build() {
    for flags in ["missing.c", "-fno-such-flag", "-o no/such/folder.o", "-o loop.o -fno-such-flag"] {
        let printed = compare(&[], &format!("$CC -O2 -c loop.c {flags}; echo status $?; ls . tmp"));
        assert!(printed.contains("error: ") && printed.contains("status 1"), "{printed}");
    }
}

#[test]
fn a_missing_tmpdir_stops_only_what_it_stops_for_clang() {
    let main = [("main.c", "int main(void) { return 0; }\n")];
    let script = "export TMPDIR=missing; $CC -O2 -c loop.c; echo $?; $CC -O2 loop.c main.c; echo $?; ls -A";
    assert!(compare(&main, script).starts_with("0\n"));
}

#[test]
fn a_source_that_includes_standard_input_gets_it() {
    let source = [("piped.c", &*format!("#include \"/dev/stdin\"\n{LOOP}"))];
    let printed = compare(&source, "echo 'int from_pipe;' | $CC -O2 -S -o - piped.c | grep -c from_pipe:");
    assert_eq!(printed, "1\n");
}

#[test]
fn the_compilers_own_death_is_not_hidden() {
    let crash = [("crash.c", "#pragma clang __debug crash\n")];
    let script = "touch crash.o; $CC -O2 -fno-crash-diagnostics -c loop.c crash.c 2> log
        echo status $?; grep -c 'frontend command failed' log; ls . tmp";
    assert!(!compare(&crash, script).contains("status 0"));

    let folder = Folder::new();
    for name in ["crashes", "clang-crashes"] {
        folder.write(name, "#!/bin/sh\nkill -SEGV $$\n");
        assert_eq!(folder.run(&format!("chmod +x {name}; scev cc ./{name}; echo $?")), "139\n");
    }
}

/// A driver with one job, in which the step that has `$STALL` among its arguments says so and then waits to be told to go on.
const STALLING_CLANG: &str = r#"#!/bin/sh
case " $* " in *" $STALL "*) echo $$ > stalled; read go < go ;; esac
[ "$1" = '-###' ] || exec "$REAL" "$@"
"$REAL" "$@" 2>&1 | sed 's|^ "[^"]*" "-cc1"| "./clang" "-cc1"|' >&2
"#;

/// Starts a compile, and runs `action` once it has stalled at `step`. Gives its status and what is left.
fn interrupt(prelude: &str, step: &str, action: &str) -> String {
    // The driver is asked for its jobs unless the output is a word of its own. Then it runs the first half, with `-Xclang`.
    let space = if step == "-Xclang" { " " } else { "" };
    let folder = Folder::new();
    folder.write("loop.c", LOOP);
    folder.write("clang", STALLING_CLANG);
    folder.run(&format!(
        "chmod +x clang; mkdir tmp out; mkfifo stalled go; {prelude}
        TMPDIR=tmp REAL={} STALL='{step}' scev cc ./clang -O2 -c loop.c -o{space}out/loop.o &
        launcher=$!; read child < stalled; {action}
        wait $launcher; echo status $?
        if kill -0 $child; then echo child; kill $child; fi
        find tmp out -mindepth 1",
        clang()
    ))
}

#[test]
fn a_signal_leaves_no_child_and_no_file() {
    for step in ["-###", "-Xclang", "-flto=thin", "-w", "ir"] {
        assert_eq!(interrupt("", step, "kill -TERM $launcher"), "status 143\n", "{step}");
    }
    assert_eq!(interrupt("", "ir", "kill -ALRM $launcher"), "status 142\n");
}

#[test]
fn a_compiler_that_is_killed_takes_the_launcher_with_it() {
    assert_eq!(interrupt("", "-flto=thin", "kill -KILL $child"), "status 137\n");
    assert_eq!(interrupt("", "ir", "kill -TERM $child"), "status 143\n");
}

#[test]
#[cfg(target_os = "linux")]
fn an_ignored_signal_stays_ignored() {
    assert_eq!(interrupt("trap '' HUP", "-###", "kill -HUP $launcher; echo > go"), "status 0\nout/loop.o\n");
}

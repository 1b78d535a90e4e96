//! `cargo scev` beside plain Cargo, on the workspace in `tests/cases/builds/cargo`.

use super::Folder;

const RUN: &str = "cargo scev run --quiet --release";
const PRINTED: &str = "sum 300 from C 14\nconfigured true loud false avx false\nunwound\n";

struct Workspace(Folder);

impl Workspace {
    fn new() -> Workspace {
        let folder = Folder::new();
        folder.run(&format!("cp -r '{}/tests/cases/builds/cargo' 'a b'", env!("CARGO_MANIFEST_DIR")));
        // Under their real names, `cargo install --git` would take them for packages of this repository.
        folder.run("for manifest in 'a b'/*.in 'a b'/*/*.in; do mv \"$manifest\" \"${manifest%.in}\"; done");
        Workspace(folder)
    }

    /// The status, output and errors, with remarks on, and with none of the settings of the build that runs this test.
    fn attempt(&self, command: &str) -> (i32, String, String) {
        self.0.attempt(&format!(
            "unset RUSTFLAGS CARGO_TARGET_DIR CARGO_BUILD_BUILD_DIR RUSTC_WRAPPER RUST_BACKTRACE CARGO_TERM_COLOR
            export SCEV_REMARKS=1 CARGO_NET_OFFLINE=true; cd 'a b'; {command}"
        ))
    }

    fn run(&self, command: &str) -> (String, String) {
        let (status, out, err) = self.attempt(command);
        assert_eq!(status, 0, "{command}\n{err}");
        (out, err)
    }

    /// The output of a command that rewrites a loop of the dependency, and has nothing else to say.
    fn optimised(&self, command: &str) -> String {
        let (out, err) = self.run(command);
        assert!(err.contains("brighten: done: ") && !err.contains("scev: "), "{command}\n{err}");
        out
    }

    fn cached(&self) -> usize {
        self.run("ls target/scev/.scev/modules/*.o").0.lines().count()
    }
}

#[test]
fn a_workspace_keeps_its_meaning_and_plain_cargo_its_files() {
    let workspace = Workspace::new();
    let listing = "find target/release -type f -exec cksum {} + | sort";
    let (out, panic) = workspace.run("cargo run --quiet --release");
    let before = workspace.run(listing).0;
    assert_eq!(out, PRINTED);
    assert_eq!(workspace.optimised(RUN), PRINTED);
    let place = panic.split_once("panicked at").unwrap().1;
    assert!(workspace.run("target/scev/release/program").1.ends_with(place));
    assert_eq!(workspace.run(listing).0, before);

    let tested = workspace.optimised("cargo scev test --release -p kernels -p program -- --nocapture");
    assert!(
        tested.contains("a_grid_is_brightened ... ok") && tested.contains("Grid (line 1) ... ok"),
        "{tested}"
    );
    workspace.optimised("cargo scev bench --no-run");
    assert_eq!(workspace.optimised("cargo scev install --path . --root here && here/bin/program"), PRINTED);

    let caller = "unsigned brightened(unsigned long); int main(void) { return brightened(50); }";
    let script = format!(
        "cargo scev build -r -p plugin && echo '{caller}' | cc -x c - -Ltarget/scev/release -lplugin
        LD_LIBRARY_PATH=target/scev/release ./a.out; echo $?"
    );
    assert_eq!(workspace.optimised(&script), "150\n");
}

#[test]
fn profiles_and_flags_keep_their_effect() {
    let workspace = Workspace::new();
    for settings in ["LTO=thin", "LTO=fat", "OVERFLOW_CHECKS=true", "OPT_LEVEL=2"] {
        assert_eq!(
            workspace.optimised(&format!("CARGO_PROFILE_RELEASE_{settings} {RUN}")),
            PRINTED,
            "{settings}"
        );
    }
    let (out, err) =
        workspace.run(&format!("CARGO_PROFILE_RELEASE_DEBUG=true RUST_BACKTRACE=1 {RUN} --features loud"));
    assert!(out.contains("loud true") && err.contains("at ./src/main.rs:19"), "{out}{err}");
    assert!(err.contains("kernels/src/lib.rs:15 in kernels::Grid::brighten: done: "), "{err}");
    let (status, out, _) = workspace.attempt(&format!("CARGO_PROFILE_RELEASE_PANIC=abort {RUN}"));
    assert!(status != 0 && out.starts_with("sum 300") && !out.contains("unwound"), "{out}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_processor_and_the_linker_are_the_users() {
    let workspace = Workspace::new();
    let vectors = "objdump -d target/scev/release/program | grep -c 'vpaddb.*ymm' || true";
    assert_eq!(workspace.optimised(&format!("cargo scev build -r && {vectors}")), "0\n");
    let flags = "RUSTFLAGS='-Ctarget-cpu=haswell -Clink-arg=-fuse-ld=bfd'";
    assert_ne!(workspace.optimised(&format!("{flags} cargo scev build -r && {vectors}")), "0\n");
    assert!(!workspace.run("readelf -p .comment target/scev/release/program").0.contains("LLD"));
}

#[test]
fn folders_and_wrappers_are_the_users() {
    let workspace = Workspace::new();
    workspace.0.write("a b/wrapper", "#!/bin/sh\necho \"$@\" >> \"$0.log\"; exec \"$@\"\n");
    workspace.run("chmod +x wrapper; printf 'rustc-wrapper = \"./wrapper\"\\nbuild-dir = \"work\"\\n' >> .cargo/config.toml");
    let said = workspace.optimised("CARGO_TARGET_DIR=out cargo scev build -r --message-format=json");
    let messages: Vec<serde_json::Value> = said.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let program = messages.iter().find_map(|it| it["executable"].as_str()).unwrap();
    assert!(program.ends_with("a b/out/scev/release/program"), "{program}");
    assert!(workspace.0.read("a b/wrapper.log").contains("--crate-name kernels"));
    assert_eq!(workspace.optimised(&format!("{RUN} --target-dir other --target host-tuple")), PRINTED);
    workspace.run("test -d other/scev && ! test -e work/release && ! test -e target");
}

#[test]
fn only_what_changes_is_built_again() {
    let workspace = Workspace::new();
    workspace.optimised(RUN);
    let all = workspace.cached();
    assert!(!workspace.run("cargo scev build -r").1.contains("Compiling"));
    assert!(workspace.optimised(&format!("sed -i s/unwound/undone/ src/main.rs; {RUN}")).contains("undone"));
    let added = workspace.cached() - all;
    assert!(0 < added && added < all, "{added} of {all}");

    let told = workspace.run("SCEV_LIMIT=0 cargo scev build -r").1;
    assert!(told.contains("limit on rewritten loops") && !told.contains(": done: "), "{told}");
    assert_eq!(told.matches("Compiling").count(), 1, "{told}");
    workspace.optimised(RUN);
}

#[test]
fn what_it_cannot_help_is_built_plainly_with_one_line() {
    let workspace = Workspace::new();
    for (command, why) in [
        ("cargo scev build", "debug profile"),
        ("cargo scev check -r", "only build, run"),
        ("cargo scev build -r -p archive", "archive is a staticlib"),
        ("cargo scev build -r --target wasm32-unknown-unknown -p no-such; true", "wasm32"),
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL=s cargo scev build -r -p program -p plugin", "opt-level"),
        ("RUSTFLAGS=-Cno-vectorize-slp cargo scev run -r", "-Cno-vectorize-slp"),
    ] {
        let told = workspace.run(command).1;
        let lines: Vec<&str> = told.lines().filter(|it| it.starts_with("scev: ")).collect();
        assert!(
            lines.len() == 1 && lines[0].contains(why) && !told.contains(": done: "),
            "{command}\n{told}"
        );
    }
    workspace.run("test -x target/debug/program && test -s target/release/libarchive.a");
}

#[test]
fn a_linker_may_read_its_input_as_under_rustc() {
    let workspace = Workspace::new();
    workspace.0.write("a b/linker", "#!/bin/sh\ncat || exit 1\nexec cc \"$@\"\n");
    let (out, err) = workspace
        .run(&format!("chmod +x linker; mv linker ..; RUSTFLAGS=-Clinker=$(dirname \"$PWD\")/linker {RUN}"));
    assert!(out.starts_with("sum 300") && !err.contains("plainly"), "{err}");
}

#[test]
fn a_failure_to_optimise_is_a_warning_and_a_failure_to_link_an_error() {
    let workspace = Workspace::new();
    let linker =
        "#!/bin/sh\ncase \"$*\" in *--lto-*) echo 'error: not here' >&2; exit 1 ;; esac\nexec cc \"$@\"\n";
    workspace.0.write("a b/linker", linker);
    let (out, err) = workspace
        .run(&format!("chmod +x linker; mv linker ..; RUSTFLAGS=-Clinker=$(dirname \"$PWD\")/linker {RUN}"));
    assert!(
        out.starts_with("sum 300")
            && err.contains("warning: built plainly, since optimising failed: not here"),
        "{err}"
    );

    let (status, _, err) = workspace.attempt(&format!("sed -i s/twice/thrice/ kernels/src/lib.rs; {RUN}"));
    assert!(
        status == 101 && err.contains("undefined") && err.contains("thrice") && !err.contains("scev: "),
        "{err}"
    );
}

#[test]
fn an_interrupted_link_leaves_nothing_that_is_trusted() {
    let workspace = Workspace::new();
    // It kills the launcher's linker between the modules and the real link.
    let linker = "#!/bin/sh\ncase \"$*\" in *.scev/modules/*) test -e \"$0.go\" || { kill $PPID; exit 1; } ;; esac\nexec cc \"$@\"\n";
    workspace.0.write("linker", linker);
    let command = format!("TMPDIR=$PWD/tmp RUSTFLAGS=-Clinker=$(dirname \"$PWD\")/linker {RUN}");
    assert_eq!(workspace.attempt(&format!("mkdir tmp; chmod +x ../linker; {command}")).0, 101);
    assert_eq!(workspace.run("ls tmp; touch ../linker.go").0, "");
    assert!(workspace.optimised(&command).starts_with("sum 300"));
}

//! `scev advise` reads any build's set-up, and writes none of its files.

use super::{findings, kinds};
use crate::optimize::{Folder, clang};

const C: &str = "struct bytes { unsigned long length; char *data; };\n\
    void add(struct bytes *v) { for (unsigned long i = 0; i < v->length; i++) v->data[i] += STEP; }\n";
const RUST: &str = "pub mod other { pub fn one(x: u32) -> u32 { (0..x).map(|it| it * it).fold(0, u32::wrapping_add) } }\n\
    pub fn add(out: &mut [u8], a: &[u8]) {\n    for i in 0..out.len() {\n        out[i] ^= a[i];\n    }\n}\n";
const CONTENTS: &str = "find . | sort; find . -type f -exec cksum {} + | sort";

fn write_database(folder: &Folder, file: &str, command: &str) {
    let entries = serde_json::json!([{"directory": ".", "file": file, "command": command}]);
    folder.write("compile_commands.json", &entries.to_string());
}

#[test]
fn no_flag_makes_clang_write_a_file_of_the_build() {
    let flags = [
        "-MD -MF kept -MT f.o",
        "-MMD",
        "-MJ kept",
        "-MJkept",
        "-Wp,-MD,kept",
        "-Wp,-dependency-file,kept,-MT,f.o",
        "--write-dependencies",
        "-Xclang -dependency-file -Xclang kept -Xclang -MT -Xclang f.o",
        "-Xclang -header-include-file -Xclang kept -H",
        "-Xclang -dependency-dot -Xclang kept",
        "-Xclang -stats-file=kept",
        "-Xclang -fixit",
        "-mllvm -stats -mllvm -info-output-file=kept -ftime-report",
        "--serialize-diagnostics kept",
        "-save-temps=cwd -save-stats -ftime-trace",
        "--coverage -fstack-usage -gsplit-dwarf",
        "-fsave-optimization-record -foptimization-record-file=kept",
        "-fproc-stat-report=kept",
        "-fmodules -fmodules-cache-path=cache -include stddef.h",
        "-ffile-prefix-map=/=/elsewhere/ -fdebug-compilation-dir /elsewhere -g0",
        "-okept",
    ];
    let folder = Folder::new();
    folder.write("f.c", C);
    folder.write("kept", "as it was");
    folder.write("outer.rsp", "-DSTEP=3\r\n@inner.rsp\r\n");
    folder.write("inner.rsp", "-std=c11");
    let mut entries = Vec::new();
    for (index, flags) in flags.iter().enumerate() {
        folder.write(&format!("{index}.c"), C);
        folder.write(&format!("{index}.rsp"), flags);
        for spelled in [flags.to_string(), format!("@{index}.rsp")] {
            let command = format!("{} @outer.rsp {spelled} -c {index}.c -o f.o", clang());
            entries.push(
                serde_json::json!({"directory": ".", "file": format!("{index}.c"), "command": command}),
            );
        }
    }
    folder.write("compile_commands.json", &serde_json::json!(entries).to_string());
    let before = folder.run(CONTENTS);
    assert_eq!(findings(&folder, ".").len(), flags.len());
    assert_eq!(folder.run(CONTENTS), before);

    folder.write("inner.rsp", "@outer.rsp");
    assert!(
        folder
            .attempt(&format!("scev advise f.c --clang {} -- @outer.rsp", clang()))
            .2
            .contains("names itself")
    );
}

#[test]
fn a_module_keeps_its_compiled_interface() {
    let folder = Folder::new();
    folder.write("m.cpp", &format!("export module m;\n{C}"));
    // An older driver does not know the flag, and passes it on only if told to.
    let is_old = folder
        .attempt(&format!("{} -### -fmodule-output=m.pcm -c m.cpp 2>&1", clang()))
        .1
        .contains("unknown");
    let prefix = if is_old { "-Xclang" } else { "" };
    folder.write("m.modmap", &format!("-x c++-module {prefix} -fmodule-output=m.pcm -MD -MF m.d"));
    folder.write("m.pcm", "as it was");
    folder.write("m.d", "as it was");
    write_database(&folder, "m.cpp", &format!("{} -std=c++20 -DSTEP=3 @m.modmap -c m.cpp -o m.o", clang()));
    let before = folder.run(CONTENTS);
    assert_eq!(kinds(&findings(&folder, ".")), ["reload"]);
    assert_eq!(folder.run(CONTENTS), before);
}

#[test]
fn a_precompiled_header_is_no_obstacle() {
    let clang = clang();
    let builds = [
        (
            format!("{clang} -x c-header all.h -o all.h.pch"),
            format!("{clang} -Xclang -include-pch -Xclang all.h.pch -Xclang -include -Xclang all.h"),
        ),
        (format!("{clang} -O3 -x c-header all.h -o all.h.pch"), format!("{clang} -O3 -include all.h")),
        (format!("{clang} -x c-header all.h -o other.pch"), format!("{clang} -include-pch other.pch")),
        ("gcc -x c-header all.h -o all.h.gch".into(), "gcc -Winvalid-pch -include all.h".into()),
    ];
    for (precompile, compile) in builds {
        let folder = Folder::new();
        folder.write("all.h", "#pragma once\nstruct once { int x; };\n#define STEP 3\n");
        folder.write("f.c", C);
        let compile = format!("{compile} -c f.c");
        folder.run(&format!("{precompile} && {compile}"));
        write_database(&folder, "f.c", &compile);
        assert_eq!(kinds(&findings(&folder, ".")), ["reload"], "{compile}");
    }
}

#[test]
fn no_flag_makes_rustc_write_a_file_of_the_build() {
    let folder = Folder::new();
    folder.write("f.rs", RUST);
    folder.write("flags", "--emit\nmir=f.mir\n-C\nincremental=cache\n");
    let before = folder.run(CONTENTS);
    let flags = "--emit=dep-info=f.d,link --out-dir out -Csave-temps -C codegen-units=16 @flags";
    assert_eq!(kinds(&findings(&folder, &format!("f.rs -- {flags}"))), ["bounds-check"]);
    assert_eq!(folder.run(CONTENTS), before);
}

#[test]
fn cargo_is_set_up_as_for_a_build_but_for_its_output() {
    let folder = Folder::new();
    folder.write("Cargo.toml", "[workspace]\nmembers = [\"registry\", \"rustc\"]\nresolver = \"3\"\n");
    for name in ["registry", "rustc"] {
        let manifest = format!("[package]\nname = \"my-{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n");
        folder.write(&format!("{name}/Cargo.toml"), &manifest);
        folder.write(&format!("{name}/src/lib.rs"), RUST);
    }
    folder.write(
        "rustc/.cargo/config.toml",
        "[build]\nrustflags = [\"--cfg\", \"needed\", \"-Copt-level=0\"]\n",
    );
    folder.write(
        "rustc/src/lib.rs",
        &format!("{RUST}#[cfg(not(needed))]\ncompile_error!(\"not configured\");\n"),
    );
    let before = folder.run(CONTENTS);
    for command in [
        "scev advise registry",
        "RUSTFLAGS='-Ccodegen-units=16 -Cdebuginfo=0 -Cstrip=symbols' scev advise registry",
        "RUSTFLAGS=\"--remap-path-prefix=/=/elsewhere/ --emit=mir=$PWD/f.mir -Cincremental=$PWD/cache\" scev advise registry",
        "CARGO_TARGET_DIR=$PWD/target CARGO_PROFILE_RELEASE_PANIC=abort scev advise registry",
        "scev advise rustc",
        "cd rustc && scev advise .",
    ] {
        let printed = folder.run(&format!("unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS; {command} --json"));
        assert!(printed.contains("assert!(out.len() <= a.len());"), "{command}: {printed}");
    }
    assert_eq!(folder.run(CONTENTS), before);
}

#[test]
fn loops_that_only_need_the_optimiser_share_one_line() {
    let folder = Folder::new();
    let kernel = |name: &str| {
        format!(
            "pub fn {name}(out: &mut [u8], from: &[u8], n: usize, step: usize) {{
                let mut i = 0;
                while i < n {{ out[i] = from[i + step / 3] ^ {}; i += 1; }}
            }}\n",
            name.len()
        )
    };
    folder.write("loops.rs", &["a", "bb", "ccc"].map(kernel).concat());
    let text = folder.run("scev advise loops.rs");
    assert_eq!(text.lines().count(), 1, "{text}");
    assert!(text.contains("3 loops") && text.ends_with("loops.rs:3, loops.rs:7 and loops.rs:11\n"), "{text}");
    assert_eq!(folder.run("scev advise --json loops.rs").lines().count(), 3);
}

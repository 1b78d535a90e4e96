//! `scev cc` beside the plain compiler.

use super::{Folder, clang};

const LOOP: &str = "#include \"bytes.h\"
void add(struct bytes *v) { int unused; for (unsigned long i = 0; i < v->length; i++) v->data[i] += STEP; }\n";

fn project() -> Folder {
    let folder = Folder::new();
    folder
        .write("bytes.h", "struct bytes { unsigned long length; char *data; };\nvoid add(struct bytes *);\n");
    folder.write("my loop.c", LOOP);
    let main =
        "int main(void) { char text[] = \"HAL\"; add(&(struct bytes){3, text}); return puts(text) < 0; }";
    folder.write("main.c", &format!("#include <stdio.h>\n#include \"bytes.h\"\n{main}\n"));
    folder
}

#[test]
fn compiling_and_linking_in_one_step_vectorises_and_warns_once() {
    let (folder, clang) = (project(), clang());
    folder.write("flags", "-O3 -Wall -DSTEP=1 'my loop.c'");
    let plain = folder.attempt(&format!("{clang} @flags main.c -o plain"));
    assert!(plain.2.contains("unused variable"));
    assert_eq!(folder.attempt(&format!("scev cc {clang} @flags main.c -o ours")), plain);
    assert_eq!(folder.run("./ours"), "IBM\n");
    let remarks = folder.attempt(&format!("SCEV_REMARKS=1 scev cc {clang} @flags -g -S -o ours.s")).2;
    assert!(remarks.contains("my loop.c:2:") && remarks.contains("2 loads hoisted"), "{remarks}");
    let is_vectorised = |launcher| {
        folder
            .run(&format!("{launcher} {clang} @flags -fverbose-asm -fno-discard-value-names -S -o -"))
            .contains("vector.body")
    };
    assert_eq!((is_vectorised(""), is_vectorised("scev cc")), (false, true));
}

#[test]
fn flags_keep_their_effect() {
    let (folder, clang) = (project(), clang());
    let flags =
        "-O2 -DSTEP=1 -g -fPIC -ffunction-sections -gsplit-dwarf -MD -MP -MF loop.d -c 'my loop.c' -o loop.o";
    let [plain, ours] = ["", "scev cc"].map(|launcher| {
        folder
            .run(&format!("rm -f loop.* && {launcher} {clang} {flags} && {clang} -shared loop.o -o loop.so"));
        let object = folder.read("loop.o");
        assert!(
            object.contains(".text.add")
                && object.contains(".debug_line")
                && folder.read("loop.dwo").contains("length")
        );
        (folder.read("loop.d"), object)
    });
    assert!(plain.0 == ours.0 && plain.1 != ours.1);
}

#[test]
fn what_it_cannot_help_is_untouched() {
    let (folder, clang) = (project(), clang());
    for flags in [
        "-O0 -S",
        "-Os -S",
        "-O2 -E",
        "-O2 -S -emit-llvm",
        "-O2 -S -fsanitize=address",
        "-O2 -S -flto",
        "-O2 -S -Wall -Werror",
        "--no-such",
    ] {
        let command = format!("{clang} {flags} -DSTEP=1 'my loop.c' -o -");
        assert_eq!(folder.attempt(&format!("scev cc {command}")), folder.attempt(&command), "{flags}");
    }
    let piped = format!("{clang} -O2 -S -DSTEP=1 -x c - -o - < 'my loop.c'");
    assert_eq!(folder.run(&format!("scev cc {piped}")), folder.run(&piped));
    assert_eq!(folder.attempt("scev cc sh -c 'echo $0; exit 7' --help"), (7, "--help\n".into(), "".into()));
    assert!(folder.attempt("scev cc no-such-clang -c main.c").2.contains("cannot run no-such-clang"));
}

#[test]
fn an_error_in_one_source_is_reported_once_and_the_other_is_compiled() {
    let (folder, clang) = (project(), clang());
    folder.write("bad.c", "int f(void) { return missing; }\n");
    let (status, _, errors) = folder.attempt(&format!("scev cc {clang} -O2 -DSTEP=1 -c bad.c 'my loop.c'"));
    assert_eq!((status, errors.matches("undeclared identifier").count()), (1, 1));
    assert!(folder.read("my loop.o").contains("add"));
}

#[test]
fn pipes_are_read_once_and_standard_output_is_kept() {
    let (folder, clang) = (project(), clang());
    for (input, flags) in
        [("#define STEP 1", "-include /dev/stdin"), ("-DSTEP=1", "@/dev/fd/0"), ("", "-DSTEP=1 -MD -MF -")]
    {
        let [plain, ours] = ["", "scev cc"].map(|launcher| {
            folder.attempt(&format!("echo '{input}' | {launcher} {clang} -O2 {flags} -c 'my loop.c'"))
        });
        assert_eq!(ours, plain, "{flags}");
    }
}

#[test]
fn a_small_target_needs_no_new_library() {
    let (folder, clang) = (project(), clang());
    folder.write(
        "step.c",
        "struct v { char *p; };
        void f(struct v *v, unsigned long long n, unsigned long long s) { for (unsigned long long i = 0; i < n; i += s) v->p[i] += 3; }",
    );
    let code =
        folder.run(&format!("scev cc {clang} --target=i686-linux-gnu -ffreestanding -O2 -S -o - step.c"));
    assert!(code.contains("f:") && !code.contains("__udivdi3"));
}

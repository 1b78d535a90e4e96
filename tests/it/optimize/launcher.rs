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

/// The remarks on a command that succeeds.
fn remarks(folder: &Folder, command: &str) -> String {
    let (status, _, remarks) = folder.attempt(&format!("export SCEV_REMARKS=1; {command}"));
    assert_eq!(status, 0, "{command}\n{remarks}");
    remarks
}

#[test]
fn an_argument_is_not_taken_for_a_diagnostic_or_a_flag() {
    let (folder, clang) = (project(), clang());
    folder.write("flags", "-DNAME=-MJ -Imy-gen-headers -DPATH=/dev/stdin");
    for flags in [
        "'-DTAG=\"error: \"'",
        "'-DTAG=\"warning: \"'",
        "'-I$a `b` \\c\n \"d\"'",
        "-I -v -MD -MT -O0",
        "-o -pg.o",
        "@flags",
    ] {
        let remarks = remarks(&folder, &format!("scev cc {clang} -O2 -DSTEP=1 -c 'my loop.c' {flags}"));
        assert!(remarks.contains(": done: ") && remarks.lines().count() == 1, "{flags}: {remarks}");
    }
    let command = format!("scev cc {clang} -O2 -DSTEP=1 -c 'my loop.c' '-Wl,: error: '");
    let remarks = remarks(&folder, &command);
    assert!(remarks.contains(": done: ") && remarks.contains("'linker' input unused"), "{remarks}");
}

#[test]
fn odd_paths_are_compiled_like_any_other() {
    let (folder, clang) = (project(), clang());
    for name in ["caf\\351", "two\\nlines", "carriage\\rreturn", "a \"b\" \\\\ $c", "error: x"] {
        let command = format!(
            "name=$(printf '{name}'); mkdir \"$name\"; cp 'my loop.c' \"$name/$name.c\"
            TMPDIR=$name scev cc {clang} -O2 -I. -DSTEP=1 -g -c \"$name/$name.c\" -o \"$name/$name.o\" && test -s \"$name/$name.o\""
        );
        let remarks = remarks(&folder, &command);
        assert!(remarks.contains(": done: ") && !remarks.contains("passed through"), "{name}: {remarks}");
    }
    let command = format!("TMPDIR=missing scev cc {clang} -O2 -DSTEP=1 -c 'my loop.c'");
    assert!(remarks(&folder, &command).contains(": done: "));
}

#[test]
fn each_pass_through_says_why() {
    let (folder, clang) = (project(), clang());
    folder.write("empty.s", "");
    folder.write("outer", "@inner");
    folder.write("inner", "-MJ entry.json");
    folder.write("endless", "@endless");
    for (arguments, why) in [
        ("-O2 main.c", "main.c: no loop is rewritten"),
        ("-O1 'my loop.c'", "my loop.c: passed through: it is not compiled at -O2"),
        ("-O2 -E 'my loop.c'", "not compiled to an object"),
        ("-O2 -Xclang -emit-llvm 'my loop.c'", "not compiled to an object"),
        ("-O2 -x objective-c 'my loop.c'", "not C or C++"),
        ("-O2 -fsanitize=address 'my loop.c'", "-fsanitize=address instruments"),
        ("-O2 --coverage 'my loop.c'", "instruments the code"),
        ("-O2 -fsanitize=undefined,thread 'my loop.c'", "-fsanitize=thread instruments"),
        ("-O2 -fembed-bitcode=marker 'my loop.c'", "keeps IR"),
        ("-O2 -Rpass=inline 'my loop.c'", "-Rpass=inline reports"),
        ("-O2 -v 'my loop.c'", "-v reports"),
        ("-O2 -save-temps 'my loop.c'", "driver acts on -save-temps"),
        ("-O2 @outer 'my loop.c'", "driver acts on -MJ"),
        ("-O2 @endless 'my loop.c'", "nested too deeply"),
        ("-O2 -x c - < 'my loop.c'", "standard input may be a stream"),
        ("empty.s", "compiles no source"),
        ("--version", "compiles no source"),
        ("--no-such-flag", "driver rejects"),
        ("-O2 -Wall -Werror 'my loop.c'", "a job of the command fails"),
    ] {
        let command = format!("scev cc {clang} -DSTEP=1 -c {arguments}");
        let remarks = folder.attempt(&format!("SCEV_REMARKS=1 {command}")).2;
        assert!(remarks.contains(why) && !remarks.contains(": done: "), "{arguments}: {remarks}");
        assert!(!folder.attempt(&command).2.contains("passed through"), "{arguments}");
    }
    assert!(remarks(&folder, "scev cc true").contains("passed through: the compiler is not clang"));
}

#[test]
fn the_pipeline_in_the_help_compiles_a_virtual_function() {
    let folder = project();
    let help = folder.run("scev optimize --help");
    let pipeline = help.lines().find(|line| line.contains("| scev optimize - |")).unwrap();
    folder.write("loops.c", "struct shape { virtual int sides(); };\nint shape::sides() { return 1; }\n");
    // The source is C++, whatever its name. The last step names its own language.
    folder.run(&format!("clang() {{ command {} -x c++ \"$@\"; }}\n{pipeline}", clang()));
    assert!(folder.read("loops.o").contains("_ZN5shape5sidesEv"));
}

#[test]
fn a_source_may_be_preprocessed_or_have_a_precompiled_header() {
    let (folder, clang) = (project(), clang());
    folder.write("step.h", "#define STEP 1\n");
    folder.run(&format!("{clang} -E -DSTEP=1 'my loop.c' -o loop.i && {clang} -O2 step.h -o step.pch"));
    for arguments in ["loop.i", "-include-pch step.pch 'my loop.c'", "-include step.h 'my loop.c'"] {
        let remarks = remarks(&folder, &format!("scev cc {clang} -O2 -c {arguments}"));
        assert!(remarks.contains(": done: "), "{arguments}: {remarks}");
    }
}

#[test]
fn a_loop_has_one_remark_in_the_words_of_its_source() {
    let (folder, clang) = (Folder::new(), clang());
    let source = "struct list { long length; int *items; };
void visit(int);
void each(list *all) {
  for (long i = 0; i < all->length; i++) visit(all->items[i]);
}
int gather(const int *order, int count) {
  static volatile int table[9][9];
  int last = 0;
  for (int i = 0; i < count; i++) last ^= table[order[i]][order[i] >> 8];
  return last;
}";
    folder.write("words.cc", source);
    let remarks = remarks(
        &folder,
        &format!("scev cc {clang} -O2 -g -fsanitize=array-bounds -fsanitize-trap=all -c words.cc"),
    );
    let lines: Vec<&str> = remarks.lines().filter(|it| !it.starts_with("scev: ")).collect();
    assert!(lines.len() == 2 && !remarks.contains(['%', '@']), "{remarks}");
    assert!(
        lines[0].starts_with("words.cc:4 in each(list*): ") && lines[1].starts_with("words.cc:9 "),
        "{remarks}"
    );
    assert!(lines[1].contains("`order`"), "{remarks}");
}

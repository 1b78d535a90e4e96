//! Loops that a plausible rewrite gets wrong, and nests that a careless analysis never finishes.

use super::{Folder, clang};
use serde_json::Value;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/optimize");
const MIXED_WRAPS: &str = "its indices may wrap at different widths";

fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{CASES}/{name}")).unwrap()
}

/// Writes the IR of `in.c` as `in.ll`, as `scev cc` sees it or with nothing but its variables in registers.
fn simplify(folder: &Folder, flags: &str, is_raw: bool) {
    let compile = format!("{} -w -O2 {flags} -S -emit-llvm in.c", clang());
    if is_raw {
        folder.run(&format!("{compile} -Xclang -disable-llvm-passes -o raw.ll"));
        folder.run(&format!("$({} -print-prog-name=opt) -S -passes=sroa raw.ll -o in.ll", clang()));
    } else {
        folder.run(&format!("{compile} -flto=thin -o in.ll"));
    }
}

/// The remarks on a program, and what it prints once it is optimised.
fn optimized(source: &str, is_raw: bool) -> (String, String) {
    let folder = Folder::new();
    folder.write("in.c", source);
    simplify(&folder, "", is_raw);
    let remarks = folder.run("scev optimize --remarks in.ll -o out.ll 2>&1");
    (remarks, folder.run(&format!("{} -w -O2 out.ll && ./a.out", clang())))
}

#[test]
fn no_spelling_of_two_wrapping_indices_is_handed_to_the_vectoriser() {
    let (remainder, ring) = (case("remainder-and-mask.c"), case("ring-cursor-and-mask.c"));
    let narrow =
        ["key[i % 4]", "key[i & 3]", "key[i << 62 >> 62]", "key[i - i / 4 * 4]", "key[(uint32_t)i % 4u]"];
    let wide = ["in[(uint8_t)i]", "in[(long)(i << 56) >> 56 & 255]", "in[(i + 1) % 256]"];
    let mut sources: Vec<String> = narrow.map(|index| remainder.replacen("key[i % 4]", index, 1)).into();
    sources.extend(wide.map(|index| remainder.replace("in[i & 255]", index)));
    sources.push(ring.replace("f->head++ & 1023", "(uint16_t)f->head++"));
    sources.push(ring.replace("in[f->head++ & 1023] ^ mask[i & 3]", "in[i & 1023] ^ mask[f->head++ & 3]"));
    sources.push(ring);
    for source in &sources {
        for is_raw in [false, true] {
            let (remarks, printed) = optimized(source, is_raw);
            assert_eq!(printed, "0 of 100 bytes wrong\n", "{source}");
            assert!(remarks.contains(MIXED_WRAPS), "{remarks}\n{source}");
        }
    }
}

#[test]
fn an_index_that_has_wrapped_before_it_is_first_used_is_not_handed_to_the_vectoriser() {
    let source = case("late-ring.c");
    for index in
        ["late & 255", "late % 256", "(unsigned char)late", "(i + 195) & 255", "(unsigned)late % 256u"]
    {
        for is_raw in [false, true] {
            let (remarks, printed) = optimized(&source.replace("late & 255", index), is_raw);
            assert_eq!(printed, "0 1 2 3\n", "{index}");
            // A cast or a remainder may be taken out of the copy instead. Clang may drop the wider mask itself.
            assert!(!is_raw || !index.contains('&') || remarks.contains(MIXED_WRAPS), "{index}: {remarks}");
        }
    }
    let by_flag =
        Folder::new().run(&format!("scev optimize --remarks '{CASES}/late-ring.ll' -o out.ll 2>&1"));
    assert!(by_flag.contains(MIXED_WRAPS), "{by_flag}");
}

#[test]
fn a_bound_with_masks_and_shifts_is_written_with_those() {
    let bounds = ["n & m", "n ^ m", "n << (m & 7)", "n >> (m & 7)", "(long)n >> (m & 7)", "m & 1 ? n : m"];
    for bound in bounds {
        let source = format!(
            "#include <stdio.h>
            #include <stdlib.h>
            __attribute__((noinline)) long sum(int *a, size_t length, size_t n, size_t m) {{
                long total = 0;
                for (size_t i = 0; i < ({bound}); i++) {{ if (i >= length) abort(); total += a[i]; }}
                return total;
            }}
            int main(void) {{
                static int a[8192];
                long wrong = 0;
                for (int i = 0; i < 8192; i++) a[i] = 1;
                for (volatile size_t n = 0; n < 60; n++)
                    for (volatile size_t m = 0; m < 60; m++) wrong += sum(a, 8192, n, m) != ({bound});
                printf(\"%ld\\n\", wrong);
            }}"
        );
        let folder = Folder::new();
        folder.write("in.c", &source);
        simplify(&folder, "", true);
        let remarks = folder.run("scev optimize --remarks in.ll -o out.ll 2>&1");
        let [before, after] =
            ["in.ll", "out.ll"].map(|name| folder.run(&format!("cat {name}")).lines().count());
        assert!(after < before + 120, "{bound}: {before} lines became {after}");
        assert!(remarks.contains("in @sum: done") || bound.contains('?'), "{bound}: {remarks}");
        assert_eq!(folder.run(&format!("{} -w -O2 out.ll && ./a.out", clang())), "0\n", "{bound}");
    }
}

#[test]
fn a_fallback_with_a_wrapping_index_stays_scalar() {
    for (test, index) in [("i <= n", "(i + 1) % 4"), ("i < n", "i & 3"), ("i != n", "(unsigned char)i")] {
        let folder = Folder::new();
        folder.write(
            "in.c",
            &format!(
                "void abort(void);
                void mix(char *out, unsigned long room, char *key, unsigned long length, unsigned long n) {{
                    for (unsigned long i = 0; {test}; i++) {{
                        unsigned long at = {index};
                        if (at >= length || i >= room) abort();
                        out[i] = key[at] ^ 1;
                    }}
                }}"
            ),
        );
        simplify(&folder, "", true);
        let output = folder.run("scev optimize in.ll -o out.ll && cat out.ll");
        let is_copied = output.contains("_slow:");
        assert_eq!(output.contains("asm sideeffect"), is_copied, "{output}");
        assert!(is_copied || test == "i <= n", "{output}");
        folder.run(&format!("{} -w -O2 -c out.ll", clang()));
    }
}

/// Where the guard has failed, LLVM sees that only the check can end the loop, and replaces the latch's branch.
#[test]
fn a_fallback_stays_scalar_when_its_latch_is_decided() {
    let folder = Folder::new();
    folder.write(
        "in.c",
        "void abort(void);
        void mix(int *restrict out, int *restrict key, unsigned long room, unsigned long n) {
            for (unsigned long i = 0; i < n; i++) {
                if (i >= room) abort();
                out[i] = key[i & 255] ^ 1;
            }
        }",
    );
    simplify(&folder, "", false);
    let remarks = folder.run("scev optimize --remarks in.ll -o out.ll 2>&1");
    assert!(remarks.contains("done: copied"), "{remarks}");
    let vectorised = folder.run(&format!("{} -w -O3 -Rpass=loop-vectorize -c out.ll 2>&1", clang()));
    assert!(vectorised.matches("vectorized loop").count() <= 1, "{vectorised}");
}

/// The exit on `far` stays, and LLVM would count it by a test for wrapping in 64 bits.
#[test]
fn a_counter_in_any_part_of_an_exit_is_a_second_wrapping_index() {
    let source = "void abort(void);
        void ring(int *out, unsigned long room, int *in, unsigned long n, unsigned long step, unsigned long last, _Bool on) {
            for (unsigned long i = 0; i < n; i++) {
                unsigned long far = 8 * i + step, sum;
                if (i >= room) abort();
                if (TEST) break;
                out[INDEX] = in[i];
            }
        }";
    for test in [
        "(far > last) & on",
        "(far > last) | on",
        "(far > last) ^ on",
        "__builtin_add_overflow(far, 5, &sum)",
    ] {
        for (index, is_refused) in [("i & 7", true), ("i", false)] {
            let folder = Folder::new();
            folder.write("in.c", &source.replace("TEST", test).replace("INDEX", index));
            simplify(&folder, "", false);
            let remarks = folder.run("scev optimize --remarks in.ll -o out.ll 2>&1");
            assert_eq!(remarks.contains(MIXED_WRAPS), is_refused, "{test}, {index}: {remarks}");
        }
    }
}

#[test]
fn one_wrapping_index_or_two_of_one_width_are_no_hazard() {
    let source = case("remainder-and-mask.c");
    for index in ["in[i]", "in[(i + 1) & 3]", "in[in[i] & 15]"] {
        let (remarks, printed) = optimized(&source.replace("in[i & 255]", index), false);
        assert!(remarks.contains("copied behind a guard"), "{index}: {remarks}");
        assert_eq!(printed, "0 of 100 bytes wrong\n");
    }
}

#[test]
fn a_value_that_was_read_earlier_is_not_taken_from_memory_of_another_type() {
    let source = case("retyped-bound.c");
    let stores = [
        "*slot = n;\n  *reused = 0.0;",
        "*slot = n;\n  *(float *)reused = 0.0f;",
        "*slot = n;\n  if (text[0]) *reused = 0.0;",
        "*slot = n;\n  *(short *)reused = 1;",
    ];
    for store in stores {
        for is_raw in [false, true] {
            assert_eq!(optimized(&source.replace(stores[0], store), is_raw).1, "6\n", "{store}");
        }
    }
}

/// LLVM would keep the counter in a register, and write it back over the double.
#[test]
fn a_counter_in_memory_is_not_written_back_over_a_store_of_another_type() {
    let source = "#include <stdio.h>
        #include <stdlib.h>
        __attribute__((noinline)) void fill(long *used, char *text, double *last, long n) {
            for (long i = 0; i < n; i++) { text[(*used)++] = 1; *last = 2.5; }
        }
        int main(void) {
            void *volatile memory = calloc(1, 8);
            static char text[8];
            fill(memory, text, memory, 1 + !memory);
            printf(\"%.1f\\n\", *(double *)memory);
        }";
    assert_eq!(optimized(source, false).1, "2.5\n");
}

/// The scan's loads are wider than the array, which LLVM sees once it has inlined the loop.
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[test]
fn a_scan_of_a_short_array_sees_what_was_stored_there() {
    let (source, clang) = (case("short-array.c"), clang());
    for array in ["auto int items[1]", "auto int items[8]", "static int items[1]", "static int items[3]"] {
        let folder = Folder::new();
        folder.write("in.c", &source.replace("auto int items[1]", array));
        // A scan needs opaque pointers, which LLVM 14 has only on request.
        let is_old = folder.run(&format!("{clang} -dumpversion")).starts_with("14.");
        let [for_opt, for_clang] =
            if is_old { ["-opaque-pointers", "-mllvm -opaque-pointers"] } else { ["", ""] };
        simplify(&folder, "", true);
        folder.run(&format!("$({clang} -print-prog-name=opt) {for_opt} -S in.ll -o opaque.ll"));
        let output = folder.run("scev optimize opaque.ll -o out.ll && cat out.ll");
        let sides: Vec<&str> = output.split("load volatile <16 x i32>").collect();
        assert!(sides.len() == 2 && sides.iter().all(|side| side.contains("asm sideeffect")), "{output}");
        assert_eq!(
            folder.run(&format!("{clang} {for_clang} -w -O2 out.ll && ./a.out")),
            "overflow\n",
            "{array}"
        );
    }
}

#[test]
fn a_guard_calls_no_library_that_the_function_does_not() {
    let source = case("wide-product.c");
    let indices = ["i * v->stride", "12 * i + v->stride", "i / v->stride"];
    for target in ["wasm32", "riscv32", "armv6m-none-eabi", "i686-linux-gnu", "riscv64", "x86_64-linux-gnu"] {
        for index in indices {
            let folder = Folder::new();
            folder.write("in.c", &source.replace("i * v->stride", index));
            simplify(&folder, &format!("--target={target}"), false);
            folder.run("scev optimize in.ll -o out.ll");
            let [plain, ours] = ["in", "out"].map(|name| {
                let assembly = folder.run(&format!("{} -w -O2 --target={target} -S {name}.ll -o -", clang()));
                let words = assembly.split(|it: char| !it.is_alphanumeric() && it != '_');
                words.filter(|word| word.starts_with("__")).map(String::from).collect::<Vec<_>>()
            });
            assert!(ours.iter().all(|symbol| plain.contains(symbol)), "{target}, {index}: {ours:?}");
        }
    }
}

#[test]
fn every_loop_of_a_long_row_gets_a_remark() {
    for (loops, all_are_rewritten) in [(40, true), (150, false)] {
        let folder = Folder::new();
        let row = "for (unsigned long i = 0; i < v->length; i++) v->data[i] += 16;\n".repeat(loops);
        let types = "struct bytes { unsigned char *data; unsigned long length; };";
        folder.write("in.c", &format!("{types} void brighten(struct bytes *v) {{ {row} }}"));
        simplify(&folder, "", false);
        let remarks = folder.run("scev optimize --remarks in.ll -o out.ll 2>&1");
        assert_eq!(remarks.lines().count(), loops, "{remarks}");
        assert_eq!(remarks.matches("done: ").count() == loops, all_are_rewritten);
        folder.run(&format!("{} -w -c out.ll", clang()));
    }
}

#[test]
fn a_loop_with_several_ways_in_has_a_plan() {
    let text = case("two-entries.ll");
    let spellings = [
        text.replace("[ 1, %other ]", "[ 0, %other ]"),
        text.replace(
            "br i1 %c, label %other, label %loop",
            "switch i64 %n, label %other [ i64 7, label %loop\n i64 9, label %loop ]",
        )
        .replace("[ 0, %entry ]", "[ 0, %entry ], [ 0, %entry ]"),
        text.replace("%i ", "%\"i 1\" ").replace("%i,", "%\"i 1\",").replace("%i\n", "%\"i 1\"\n"),
        text,
    ];
    for text in spellings {
        let folder = Folder::new();
        folder.write("in.ll", &text);
        assert!(folder.run("scev plan in.ll").contains("%loop never exits to %bad"), "{text}");
        assert!(folder.run("scev optimize --remarks in.ll -o out.ll 2>&1").contains("1 check removed"));
        folder.run("llvm-as out.ll || llvm-as -opaque-pointers out.ll");
        let module = scev::llvm::Module::parse(&text).unwrap();
        let function = module.functions().next().unwrap().read().unwrap();
        let found = scev::ScalarEvolution::new(&function).plans();
        assert_eq!(found.skipped()[0].reason(), scev::plan::Reason::SeveralEntries);
    }
}

/// The units of work that a command does on a C function, for each line of its IR.
fn work_for_each_line(command: &str, source: &str, flags: &str) -> u64 {
    let folder = Folder::new();
    folder.write("in.c", source);
    simplify(&folder, flags, false);
    let totals: Value =
        serde_json::from_str(&folder.run(&format!("scev {command} --stats-only --json in.ll"))).unwrap();
    totals["work"].as_u64().unwrap() / folder.read("in.ll").lines().count() as u64
}

#[test]
fn the_work_on_a_hard_nest_is_in_proportion_to_its_size() {
    let (sums, partition) = (case("checked-sum-nest.c"), case("partition.c"));
    let outer = "for (uint32_t h = 0; h < m; h++)";
    let deeper = sums.replace(
        outer,
        &format!("for (uint32_t f = 0; f < n; f++) for (uint32_t g = f; g < m; g++) {outer}"),
    );
    let limits = scev::Limits::default();
    for (command, share) in [("plan", limits.plan_work), ("analyze", limits.analysis_work)] {
        for (source, flags) in [(&sums, ""), (&deeper, ""), (&partition, "-ftrapv")] {
            // Each instruction is in up to four loops that have a share.
            assert!(work_for_each_line(command, source, flags) < 4 * share as u64, "{command}\n{source}");
        }
    }
}

#[test]
fn a_spent_share_is_named_and_starves_no_other_loop() {
    let folder = Folder::new();
    folder.write(
        "in.c",
        &case("partition.c").replace("  int k = 0;", "  for (int i = 0; i < n; i++) a[i] = i;\n  int k = 0;"),
    );
    simplify(&folder, "-ftrapv", false);
    let text = folder.read("in.ll");
    let module = scev::llvm::Module::parse(&text).unwrap();
    let function = module.functions().next().unwrap().read().unwrap();
    let mut limits = scev::Limits::default();
    limits.analysis_work = 16;
    let analysis = scev::Analyzer::new().limits(limits).analyze(&function);
    let is_spent =
        |it: &scev::LoopReport| it.causes().iter().any(|cause| cause.kind() == scev::CauseKind::OutOfWork);
    assert!(analysis.loops()[0].exact().is_some() && analysis.loops()[1..].iter().any(is_spent));
}

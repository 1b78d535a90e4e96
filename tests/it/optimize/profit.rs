//! Which loops are worth a copy, and how large their guards are.

use super::{Folder, clang};

const TRAPPING: &str = "-fsanitize=signed-integer-overflow,array-bounds -fsanitize-trap=all";

/// The remarks on a source, with its loops as they are written.
fn remarks(source: &str) -> String {
    let (folder, clang) = (Folder::new(), clang());
    folder.write("in.c", &format!("void abort(void);\n{source}"));
    folder.run(&format!("{clang} -O2 {TRAPPING} -fno-unroll-loops -flto=thin -S in.c -o in.ll"));
    folder.run("scev optimize --remarks in.ll -o out.ll 2>&1")
}

fn copies(source: &str) -> usize {
    remarks(source).matches("done: copied").count()
}

#[test]
fn a_loop_that_empties_a_word_is_too_short_for_a_guard() {
    let writer = "struct bits { unsigned word; int live, used; char *out; };
        void flush(struct bits *s) {
            while (s->live >= 8) { s->out[s->used++] = s->word >> 24; s->word <<= 8; s->live -= 8; }
        }";
    assert_eq!(copies(writer), 0);
    assert_eq!(copies(&writer.replace("s->word <<= 8;", "")), 1);
}

#[test]
fn a_loop_over_a_short_array_is_too_short_for_a_guard() {
    let source = "int table[SIZE];
        void fill(int n, int first, int step) { for (int i = 0; i < n; i++) table[i] = first + i * step; }";
    assert_eq!(copies(&source.replace("SIZE", "3")), 0);
    assert_eq!(copies(&source.replace("SIZE", "300")), 1);
}

#[test]
fn a_search_gets_a_guard_unless_another_loop_repeats_it() {
    let source =
        "unsigned long same(char *a, char *b, unsigned long size, unsigned long *at, unsigned long n) {
        unsigned long all = 0;
        REPEAT {
            unsigned long i = 0, from = *at++;
            for (; i < n; i++) {
                if (from + i >= size) abort();
                if (a[i] != b[from + i]) break;
            }
            all += i;
        }
        return all;
    }";
    assert_eq!(copies(&source.replace("REPEAT", "")), 1);
    assert_eq!(copies(&source.replace("REPEAT", "while (*at)")), 0);
}

#[test]
fn a_recursive_filter_gets_no_scan_of_its_own_output() {
    let scans = |from: &str| {
        let folder = Folder::new();
        folder
            .write("in.ll", &include_str!("../../cases/optimize/filter.ll").replace("ptr %in, i64 %i", from));
        folder.run("scev optimize --remarks in.ll -o out.ll 2>&1").contains("scanned")
    };
    assert!(scans("ptr %in, i64 %i"));
    assert!(!scans("ptr %out, i64 %i"));
}

#[test]
fn a_function_spends_its_room_on_the_loops_that_run_most() {
    let each = |k| {
        format!(
            "for (unsigned long i = 0; i < n; i++) {{ if (i >= size[{k}]) abort(); a[i] = a[i] * {k} + b[i] / 3; }}\n"
        )
    };
    let loops: String = (3..13).map(each).collect();
    let source = format!(
        "void all(float *a, float *b, const unsigned long *size, unsigned long n, volatile int *again) {{
            {loops}
            while (*again) for (unsigned long i = 0; i < n; i++) {{ if (i >= *size) abort(); a[i] = a[i] * 2 + b[i] / 3; }}
        }}"
    );
    let remarks = remarks(&source);
    assert!(remarks.contains("the function has grown enough"), "{remarks}");
    assert!((2..8).contains(&remarks.matches("done: copied").count()), "{remarks}");
    let number = |line: &&str| line.split(['%', ' ']).nth(3).unwrap().parse::<u32>().unwrap();
    let mut lines: Vec<&str> = remarks.lines().collect();
    lines.sort_by_key(number);
    assert!(lines[lines.len() - 2..].iter().any(|line| line.contains("done: copied")), "{remarks}");
}

#[test]
fn an_outer_plan_leaves_room_for_the_inner_loop() {
    let source = "void filter(short *to, const short *x, const short *taps, int n, int order) {
        for (int i = 0; i < n; i++) {
            int sum = 0;
            for (int j = 0; j < order; j++) sum += x[i + j] * taps[j];
            to[i] = sum >> 15;
        }
    }";
    let remarks = remarks(source);
    assert!(remarks.contains("done: copied") && !remarks.contains("grown enough"), "{remarks}");
}

#[test]
fn neighbouring_fields_and_stores_share_one_test_for_overlap() {
    let source = "struct view { char *to, *from; unsigned long length; };
        void twice(struct view *v) {
            for (unsigned long i = 0; i < v->length; i++) { v->to[2 * i] = v->from[i]; v->to[2 * i + 1] = 1; }
        }";
    let remarks = remarks(source);
    assert!(remarks.contains("3 loads hoisted"), "{remarks}");
    // Each of the three fields could meet each of the two stores.
    assert!((1..6).any(|few| remarks.contains(&format!("a guard of {few} test"))), "{remarks}");
}

#[test]
fn a_store_that_may_go_anywhere_gets_no_test_for_overlap() {
    let source = "void mark(long *to, const INDEX *at, const long *length) {
        for (long i = 0; i < *length; i++) to[at[i]] = i;
    }";
    assert!(remarks(&source.replace("INDEX", "int")).contains("is read again"));
    assert!(!remarks(&source.replace("INDEX", "unsigned char")).contains("is read again"));
}

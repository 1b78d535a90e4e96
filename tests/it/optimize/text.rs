//! What `scev optimize` does to a module's text.

use super::Folder;
use scev::optimize::optimize;

const CLEAR: &str = "; a remark   that stays
define i64 @clear(ptr %to, ptr %bound) ATTRIBUTES {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i8, ptr %to, i64 %i
  store i8 0, ptr %slot ; so does this
  %next = add i64 %i, 1
  EXTRA
  %limit = load i64, ptr %bound
  %more = icmp ult i64 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %i
}
declare void @llvm.donothing()
";

fn clear(attributes: &str, extra: &str) -> String {
    CLEAR.replace("ATTRIBUTES", attributes).replace("EXTRA", extra)
}

#[test]
fn a_copy_is_valid_however_the_text_is_spelt() {
    let plain = clear("", "");
    let numbered = plain.replace("%slot", "%0").replace("%limit", "%1");
    let quoted = plain
        .replace("%loop", "%\"a; b\"")
        .replace("\nloop:", "\n\"a; b\":")
        .replace("%i ", "%\"i\\22\" ")
        .replace("%i,", "%\"i\\22\",")
        .replace("%i\n", "%\"i\\22\"\n");
    for text in [plain.replace('\n', "\r\n"), numbered, quoted, plain] {
        let (folder, optimized) = (Folder::new(), optimize(&text).unwrap());
        assert!(optimized.remarks().iter().any(|it| it.is_change()), "{text}");
        assert!(
            optimized.text().starts_with("; a remark   that stays")
                && optimized.text().contains(" ; so does this")
        );
        folder.write("out.ll", optimized.text());
        folder.run("llvm-as out.ll || llvm-as -opaque-pointers out.ll");
    }
}

#[test]
fn what_may_not_or_need_not_be_copied_is_left_alone() {
    let attributes =
        ["optsize", "minsize", "cold", "noinline optnone", "sanitize_address", "sanitize_thread"]
            .map(|it| clear(it, ""));
    let calls =
        ["convergent", "noduplicate"].map(|it| clear("", &format!("call void @llvm.donothing() {it}")));
    let address = clear("", "") + "@target = global ptr blockaddress(@clear, %loop)\n";
    for text in attributes.iter().chain(&calls).chain([&address]) {
        let optimized = optimize(text).unwrap();
        assert_eq!(optimized.text(), text);
        assert!(!optimized.remarks().is_empty(), "{text}");
    }
}

#[test]
fn bad_input_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("bad.ll", "int main(void) { return 0; }");
    folder.write("out.ll", "earlier");
    let (status, _, errors) = folder.attempt("scev optimize bad.ll -o out.ll");
    assert!(status != 0 && errors.contains("bad.ll"), "{errors}");
    assert_eq!(folder.read("out.ll"), "earlier");
}

#[test]
fn a_function_that_is_cut_short_spoils_no_other() {
    for rest in
        ["define void @cut() {", "define void @cut() {\nentry:\n  %i = phi", "define void @cut() {\n; }"]
    {
        let optimized = optimize(&(clear("", "") + rest)).unwrap();
        assert!(optimized.remarks().iter().any(|it| it.is_change()) && optimized.text().ends_with(rest));
        let module = scev::llvm::Module::parse(optimized.text()).unwrap();
        let are_readable: Vec<bool> = module.functions().map(|it| it.read().is_ok()).collect();
        assert_eq!(are_readable, [true, false], "{}", optimized.text());
    }
}

#[test]
fn indices_that_wrap_at_two_widths_are_not_handed_to_the_vectoriser() {
    let bounded = include_str!("../../cases/native/two-masks.ll")
        .replace("ptr noalias %out", "ptr %out, ptr noundef dereferenceable(8) %bound")
        .replace(
            "%done = icmp eq i64 %next, %n",
            "%limit = load i64, ptr %bound\n  %done = icmp uge i64 %next, %limit",
        );
    let is_changed = |text: &str| optimize(text).unwrap().text() != text;
    assert!(is_changed(&bounded.replace(", 63", ", 255")));
    let through_a_byte = bounded.replace(
        "%first = and i64 %next, 255",
        "%byte = trunc i64 %next to i8\n  %first = zext i8 %byte to i64",
    );
    assert!(![bounded.replace(", 63", ", 4095"), through_a_byte, bounded].iter().any(|it| is_changed(it)));
}

//! A run that is undefined or impossible refutes nothing. Each case has a twin without the promise, which is refuted.

use crate::llvm::read;
use crate::semantics::{case, respelled};
use scev::Limits;
use scev::audit::{Claim, Verdict, verdicts};
use scev::llvm::Printout;

/// The verdict on a claim, such as `%low = 0`, about the last function that has its subject.
fn verdict(text: &str, claim: &str) -> Verdict {
    let (subject, expr) = claim.split_once(" = ").unwrap();
    let functions = read(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let function = functions.iter().rfind(|function| function.find_value(subject).is_some()).unwrap();
    let printed = format!("Classifying expressions for: {}\n{subject} =\n--> {expr}", function.name());
    let claims = Claim::from_llvm(&Printout::parse(&printed).unwrap(), function);
    let verdicts = verdicts(function, &claims, &Limits::default());
    verdicts.into_iter().find(|verdict| *verdict != Verdict::Proved).unwrap_or(Verdict::Proved)
}

/// In each text, `«…»` is a promise that makes the claim true or the run impossible. `«new¦old»` replaces `old`.
fn check(claim: &str, texts: &[String]) {
    for text in texts {
        let [with, without] = [0, 1].map(|side| {
            let parts = text.split(['«', '»']).enumerate();
            parts
                .map(|(at, it)| if at % 2 == 0 { it } else { it.split('¦').nth(side).unwrap_or("") })
                .collect::<String>()
        });
        assert_ne!(verdict(&with, claim).name(), "refuted", "{with}");
        let twin = verdict(&without, claim);
        assert_eq!(twin.name(), "refuted", "{twin:?} in\n{without}");
    }
}

const NO_WRAP: &str = "%plain = (1 + %x)<nsw>";

/// A function where `%strict` is poison just if `%plain` wraps.
fn after_wrapping(body: &str) -> String {
    format!(
        "declare void @use(...) nounwind willreturn
        define void @f(i8 noundef %x, ptr %p) {{
          %strict = add nsw i8 %x, 1
          %plain = add i8 %x, 1
          {body}
          ret void
        }}"
    )
}

#[test]
fn poison_is_followed_through_what_is_no_integer() {
    let mut texts =
        vec![respelled(&case("audit-poison-through-float"), &[("float noundef", "float «noundef»")])];
    let bodies = [
        "%f = uitofp i8 %strict to float\n %g = fmul float %f, 2.0\n call void (...) @use(float «noundef» %g)",
        "%f = sitofp i8 %strict to float\n %g = call «noundef» float @llvm.fabs.f32(float %f)",
        "%f = sitofp i8 %strict to float\n store float %f, ptr %p\n %g = load float, ptr %p«, !noundef !{}»",
        "store i8 %strict, ptr %p\n %g = load float, ptr %p, align 1\n call void (...) @use(float «noundef» %g)",
        "%f = sitofp i8 %strict to float\n br label %b\nb:\n %g = phi float [ %f, %0 ]\n call void (...) @use(float «noundef» %g)",
        "%v = bitcast i8 %strict to <2 x i4>\n call void (...) @use(<2 x i4> «noundef» %v)",
        "%v = bitcast i8 %x to <1 x i8>\n %w = add nsw <1 x i8> %v, splat (i8 1)\n call void (...) @use(<1 x i8> «noundef» %w)",
        "%v = bitcast i8 %strict to <1 x i8>\n %w = «udiv¦add» <1 x i8> %v, %v",
        "%s = insertvalue { i8 } zeroinitializer, i8 %strict, 0\n call void (...) @use({ i8 } «noundef» %s)",
        "%q = getelementptr i8, ptr %p, i8 %strict\n «%old = cmpxchg ptr %q, i8 0, i8 1 seq_cst seq_cst»",
        "%q = getelementptr i8, ptr %p, i8 %strict\n «%old = atomicrmw fadd ptr %q, float 1.0 seq_cst¦fence seq_cst»",
        "«call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 %strict, i1 false)»",
    ];
    texts.extend(bodies.map(after_wrapping));
    check(NO_WRAP, &texts);
    // A float that is surely no poison is no obstacle.
    let clean =
        "%f = sitofp i8 %x to float\n %g = fmul float %f, 2.0\n call void (...) @use(float noundef %g)";
    assert_eq!(verdict(&after_wrapping(clean), NO_WRAP).name(), "refuted");
}

#[test]
fn arguments_and_results_keep_their_attributes() {
    let text = case("audit-noundef-intrinsic-argument");
    let plain = respelled(&text, &[("i8 noundef %strict", "i8 %strict")]);
    check(
        NO_WRAP,
        &[
            respelled(&text, &[("noundef %strict", "«noundef» %strict")]),
            respelled(&plain, &[("ctpop.i8(i8)", "ctpop.i8(i8 «noundef»)")]),
            respelled(&plain, &[("define i8", "define «noundef range(i8 -127, -128)» i8")]),
            respelled(&plain, &[("%x) {", "%x) «noreturn» {")]),
            after_wrapping("%m = call i8 @llvm.umin.i8(i8 %x, i8 «noundef» %strict)"),
            after_wrapping("%m = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 «noundef» %strict, i8 1)"),
            after_wrapping("call void (...) @use(i8 noundef «range(i8 0, 100)» %x)"),
            after_wrapping(
                "%n = sub i8 %x, 127\n %q = inttoptr i8 %n to ptr\n call void (...) @use(ptr noundef «nonnull» %q)",
            ),
            after_wrapping("call void (...) @use(i8 «attribute_of_the_future» %x)"),
            after_wrapping("%y = load i8, ptr %p«, !of.the.future !{}»"),
        ],
    );
}

#[test]
fn an_operand_bundle_is_a_promise() {
    let text = case("audit-assume-align-bundle");
    let bundle = |new: &str| respelled(&text, &[("[ \"align\"(ptr %p, i64 16) ]", new)]);
    check(
        "%low = 0",
        &[bundle("«[ \"align\"(ptr %p, i64 16) ]»"), bundle("«[ \"align\"(ptr %p, i32 32, i32 16) ]»")],
    );
    let nonnull = [bundle("«[ \"nonnull\"(ptr %p) ]»"), bundle("«[ \"dereferenceable\"(ptr %p, i64 4) ]»")];
    check("%x = %x U: [1,0) S: full-set", &nonnull);
    assert!(matches!(verdict(&text, "%low = 0"), Verdict::Unknown(why) if why.contains("an operand bundle")));
}

#[test]
fn addresses_are_ones_that_can_occur() {
    let (alias, function) = (case("audit-alias-alignment"), case("audit-function-alignment"));
    for text in [
        respelled(&alias, &[("ptr @array", "getelementptr (i8, ptr @array, i64 16)")]),
        respelled(
            &alias,
            &[("ptr @other", "ptr @third"), ("@other =", "@third = alias i8, ptr @other\n@other =")],
        ),
        respelled(&alias, &[("alias [16 x i32], ptr @array", "global [64 x i8] zeroinitializer")]),
        alias,
    ] {
        assert_ne!(verdict(&text, "%low = 0").name(), "refuted", "{text}");
    }
    for (changes, is_known) in [
        (&[][..], true),
        (&[("Fn32", "Fi32")], true),
        (&[("Fn32", "Fn8"), ("@g()", "@g() align 4")], true),
        (&[("Fn32", "Fi8"), ("@g()", "@g() align 4")], false),
    ] {
        assert_eq!(
            verdict(&respelled(&function, changes), "%low = 0") == Verdict::Proved,
            is_known,
            "{changes:?}"
        );
    }
    let text = case("audit-byval-sret");
    let sret = |new: &str| respelled(&text, &[("sret(i64)", new), ("align 8", "align 1")]);
    let aligned = respelled(&text, &[("sret(i64)", ""), ("align 8", "align «8¦1»")]);
    check(
        "%low = 0",
        &[sret("«sret(i64)»"), sret("«sret({ i8, double })»"), sret("sret(i64) align «8¦1»"), aligned],
    );
    let copy =
        |new: &str| respelled(text.split("define void").next().unwrap(), &[("byval([100 x i8])", new)]);
    let kinds = ["«byval([100 x i8])»", "«byval({})»", "«byref(i8)»", "«inalloca(i8)»", "«preallocated(i8)»"];
    check("%x = %x U: [1,0) S: full-set", &kinds.map(copy));
}

/// Each of these can make `%r` other than 0 only in a run that does not count.
#[test]
fn memory_and_calls_are_ones_that_can_occur() {
    let function = |header: &str, body: &str| {
        format!(
            "@g = global i8 0
            @big = constant [70000 x i8] zeroinitializer
            declare i8 @pure(i8) memory(none) nounwind willreturn
            declare i8 @any(i8) nounwind willreturn
            declare ptr @make()
            define i8 @zero(i8) {{\n ret i8 0\n}}
            define void @f{header} {{\n {body}\n ret void\n}}
            !0 = !{{}}\n!1 = !{{}}"
        )
    };
    let twice = "%a = call i8 @«pure¦any»(i8 1)\n %b = call i8 @«pure¦any»(i8 1)\n %r = sub i8 %a, %b";
    let equal = "%same = icmp eq ptr %p, %q\n call void @llvm.assume(i1 %same)";
    check(
        "%r = 0",
        &[
            function("()", twice),
            function("(ptr %c)", &twice.replace("@«pure¦any»(i8 1)", "%c(i8 1) «readnone»")),
            function("()", "%r = call i8 @«zero¦any»(i8 1)"),
            function("()", "%r = call i8 @any(«i16¦i8» 1)"),
            function(
                "(ptr noalias %p, ptr noalias %q)",
                &format!("«{equal}»\n store i8 1, ptr %p\n %r = load i8, ptr %q"),
            ),
            function(
                "(ptr %p)",
                "store i8 1, ptr %p, !alias.scope !0\n %r = load i8, ptr %p, «!noalias¦!alias.scope» !0",
            ),
            function("(ptr %p)", "store i8 1, ptr %p, !tbaa !0\n %r = load i8, ptr %p, !tbaa «!1¦!0»"),
            function("(ptr «readonly» %p)", "store i8 1, ptr %p\n %r = load i8, ptr %p"),
            function("() «memory(argmem: readwrite)»", "%r = load i8, ptr @g"),
            function("()", "%r = load i8, ptr «@big¦@g»"),
            function("()", "%p = call «noalias» ptr @make()\n %r = load i8, ptr %p"),
            function("(ptr «byval(i8)» %p)", "%q = getelementptr i8, ptr %p, i64 1\n %r = load i8, ptr %q"),
            function(
                "()",
                "%p = alloca i8\n store i8 1, ptr %p\n «call void @llvm.lifetime.end.p0(ptr %p)»\n %r = load i8, ptr %p",
            ),
            function("()", "%u = or i8 «undef¦poison», -1\n %z = freeze i8 %u\n %r = add i8 %z, 1"),
        ],
    );
}

/// What compilers put on ordinary code stands in no refutation's way.
#[test]
fn ordinary_attributes_are_harmless() {
    let text = "
        @total = external global i32, align 4
        declare void @use(ptr noundef, double noundef)
        define dso_local noundef i32 @f(ptr noalias noundef readonly captures(none) %p, ptr noalias noundef %q) #0 {
          %slot = alloca i32, align 4
          call void @llvm.lifetime.start.p0(ptr nonnull %slot)
          %r = load i32, ptr %p, align 4, !tbaa !0
          %at = getelementptr inbounds nuw i32, ptr %q, i64 3
          %old = load double, ptr %q, align 8
          %new = call double @llvm.fmuladd.f64(double %old, double 2.0, double 1.0)
          store i32 %r, ptr %at, align 4, !tbaa !0
          store i32 %r, ptr @total, align 4, !tbaa !0
          call void @use(ptr noundef nonnull align 4 dereferenceable(4) %slot, double noundef %new)
          call void @llvm.lifetime.end.p0(ptr nonnull %slot)
          ret i32 %r
        }
        attributes #0 = { mustprogress nounwind willreturn uwtable \"target-cpu\"=\"x86-64\" }
        !0 = !{}";
    assert_eq!(verdict(text, "%r = 0").name(), "refuted");
}

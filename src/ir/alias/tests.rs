use super::Interference::{None as Apart, Possible, UnlessDisjoint};
use super::{About, Aliasing, Footprint, Interference, Size};
use crate::ir::{CallEffects, EdgeId, Function, FunctionBuilder, MemoryFlags, Op, Pointee, Reach, Value};
use crate::{Width, llvm::Module};

const PRELUDE: &str = r#"
target datalayout = "ni:7"
@g = global [4 x i32] zeroinitializer, align 4
@h = global i32 0
@k = constant i32 5
@outside = external global i32
@twin = alias i32, ptr @h
declare void @any(...)
declare ptr @get()
declare noalias ptr @malloc(i64)
declare void @peek(ptr nocapture readonly)
declare i32 @setjmp(ptr)
declare void @fail() noreturn
!0 = !{}
!1 = !{!"root"}
!2 = !{!"char", !1, i64 0}
!3 = !{!"int", !2, i64 0}
!4 = !{!"long", !2}
!5 = !{!"pair", !3, i64 0, !3, i64 4}
!6 = !{!"outer", !4, i64 0, !5, i64 8}
!7 = !{!"other root"}
!8 = !{!"float", !7, i64 0}
!9 = !{!"int", !2, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!4, !4, i64 0}
!13 = !{!5, !3, i64 0}
!14 = !{!5, !3, i64 4}
!15 = !{!6, !3, i64 12}
!16 = !{!8, !8, i64 0}
!17 = !{!9, !9, i64 0}
!18 = !{!18, !18, i64 0}
!20 = !{!1, i64 1, !"char"}
!21 = !{!20, i64 4, !"int"}
!22 = !{!20, i64 8, !"long"}
!23 = !{!20, i64 16, !"s", !21, i64 0, i64 4, !21, i64 4, i64 4, !22, i64 8, i64 8}
!24 = !{!21, !21, i64 0, i64 4}
!25 = !{!22, !22, i64 0, i64 8}
!26 = !{!23, !21, i64 0, i64 4}
!27 = !{!23, !21, i64 4, i64 4}
!28 = !{!23, !23, i64 0, i64 16}
!30 = distinct !{!30}
!31 = distinct !{!31, !30}
!32 = distinct !{!32, !30, !"second"}
!33 = !{!31}
!34 = !{!32}
!35 = !{!31, !32}
"#;

fn read(text: &str) -> Function {
    let text = [text, PRELUDE].concat();
    let function = Module::parse(&text).and_then(|module| module.functions().next().unwrap().read());
    function.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The loop has `%x = load`, after the writer. The parts of `code` come before, in and after the loop.
fn looping(arguments: &str, code: &str) -> (Function, Value, Value) {
    let parts: Vec<String> = code.split('|').map(|part| part.replace(';', "\n")).collect();
    let (before, body, after) = match &parts[..] {
        [body] => ("", body, ""),
        [before, body] => (&**before, body, ""),
        parts => (&*parts[0], &parts[1], &*parts[2]),
    };
    let function = read(&format!(
        "define void @f({arguments}, i1 %c, i64 %n) {{\nentry:\n{before}\nbr label %loop\nloop:\n{body}
         br i1 %c, label %loop, label %exit\nexit:\n{after}\nret void\n}}"
    ));
    let load = function.find_value("%x").unwrap();
    let writer = function[function[load].block.unwrap()].instructions[function[load].position as usize - 2];
    (function, writer, load)
}

#[track_caller]
fn expect(wanted: Interference, arguments: &str, code: &str) {
    let (function, writer, load) = looping(arguments, code);
    let within = function.cfg().loop_of(function[load].block.unwrap());
    assert_eq!(
        Aliasing::new(&function).interference(About::WhatIsLoaded, writer, load, within),
        wanted,
        "{arguments}: {code}"
    );
}

const PLAIN: &str = "ptr %p, ptr %q";
const RESTRICT: &str = "ptr noalias %p, ptr %q";

#[test]
fn distinct_objects_never_meet() {
    let slots = "%a = alloca i32; %b = alloca i32; %m = call ptr @malloc(i64 4); %u = call ptr @get()";
    for (wanted, pairs) in [
        (Apart, "%a %b,%a %p,%a @g,%a %u,%m %a,%m %p,%m %u,@g @h,%p @k,%u @k,@outside @h"),
        (UnlessDisjoint, "%p %q,%p @g,%u %p,%u @g,%a %a,@twin @h,%m %m"),
    ] {
        for (a, b) in pairs.split(',').filter_map(|pair| pair.split_once(' ')) {
            expect(wanted, PLAIN, &format!("{slots} | store i32 0, ptr {a}; %x = load i32, ptr {b}"));
            expect(wanted, PLAIN, &format!("{slots} | store i32 0, ptr {b}; %x = load i32, ptr {a}"));
        }
    }
    let code = "store float 0.0, ptr %p; %x = load <2 x i8>, ptr %q";
    for arguments in [RESTRICT, "ptr %p, ptr noalias %q", "ptr byval(i32) %p, ptr %q"] {
        expect(Apart, arguments, code);
    }
    expect(UnlessDisjoint, "ptr sret(i32) %p, ptr readonly %q", code);
}

#[test]
fn a_pointer_keeps_its_object_through_offsets_and_merges() {
    let walk = |start: &str, back: &str| {
        format!(
            "%w = phi ptr [{start}, %entry], [%back, %loop]; %next = getelementptr i8, ptr %w, i64 %n
             %back = select i1 %c, ptr %next, ptr {back}; store i8 0, ptr %w; %x = load i8, ptr %p"
        )
    };
    expect(Apart, RESTRICT, &walk("%q", "%w"));
    expect(Apart, RESTRICT, &walk("%q", "@g"));
    expect(Apart, RESTRICT, &walk("%q", "poison"));
    expect(UnlessDisjoint, RESTRICT, &walk("%q", "%p"));
    expect(UnlessDisjoint, RESTRICT, &walk("%p", "%w"));
    // Two buffers that change places in each round.
    let swap = "%a = phi ptr [%p, %entry], [%b, %loop]; %b = phi ptr [%q, %entry], [%a, %loop]
                store i8 0, ptr %a; %x = load i8, ptr %b";
    expect(UnlessDisjoint, "ptr noalias %p, ptr noalias %q", swap);
}

#[test]
fn what_has_escaped_can_come_back() {
    let body = "%u = load ptr, ptr %q; store i8 0, ptr %u; %x = load i8, ptr %p";
    for escape in [
        "store ptr %p, ptr @g",
        "%e = getelementptr i8, ptr %p, i64 1; store ptr %e, ptr %q",
        "%e = ptrtoint ptr %p to i64",
        "%e = insertvalue {ptr} poison, ptr %p, 0",
        "%e = addrspacecast ptr %p to ptr addrspace(1)",
        "%e = atomicrmw xchg ptr %q, ptr %p monotonic",
        "call void (...) @any(ptr %p)",
        "call void (...) @any(ptr captures(address, read_provenance) %p)",
        "call void (...) @any(ptr captures(ret: address, provenance) %p)",
    ] {
        expect(UnlessDisjoint, RESTRICT, &format!("{escape} | {body}"));
        expect(UnlessDisjoint, RESTRICT, &format!("{body}; {escape}"));
        expect(Apart, RESTRICT, &format!(" | {body} | {escape}"));
        expect(UnlessDisjoint, RESTRICT, &format!("call i32 @setjmp(ptr @g) | {body} | {escape}"));
    }
    expect(UnlessDisjoint, RESTRICT, &format!("call void (...) @any() [\"deopt\"(ptr %p)] | {body}"));
    for harmless in [
        "%e = icmp eq ptr %p, %q",
        "call void @peek(ptr %p)",
        "call void (...) @any(ptr captures(address) %p)",
        "call void @llvm.assume(i1 true) [\"align\"(ptr %p, i64 4)]",
        "call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 %n, i1 false)",
    ] {
        expect(Apart, RESTRICT, &format!("{harmless} | {body}"));
    }
}

#[test]
fn calls_write_what_their_attributes_allow() {
    for (wanted, arguments, call) in [
        (Possible, PLAIN, "()"),
        (Apart, RESTRICT, "()"),
        (Possible, RESTRICT, "(ptr nocapture %p)"),
        (Apart, RESTRICT, "(ptr nocapture readonly %p)"),
        (Possible, RESTRICT, "(ptr readonly %p)"),
        (Apart, RESTRICT, "(ptr byval(i8) %p)"),
        (Apart, "ptr noalias readonly %p, ptr %q", "(ptr %p)"),
        (Possible, "ptr readonly %p, ptr %q", "()"),
        (Apart, PLAIN, "(ptr %p) readonly"),
        (Apart, PLAIN, "(ptr %p) memory(read)"),
        (Apart, PLAIN, "(ptr %p) memory(argmem: read, inaccessiblemem: write)"),
        (Apart, PLAIN, "(ptr %p) nosync inaccessiblememonly"),
        (Apart, PLAIN, "(double 0.0, i64 %n) nosync argmemonly"),
        (Apart, PLAIN, "(ptr readonly %p) nosync memory(read, argmem: readwrite)"),
        (Possible, PLAIN, "(ptr %q) nosync argmemonly"),
        (Possible, PLAIN, "(<2 x ptr> undef) nosync argmemonly"),
        (Possible, PLAIN, "() memory(errnomem: write)"),
        (Possible, PLAIN, "() memory(write, argmem: none)"),
        (Possible, PLAIN, "() memory(inaccessiblemem: readwrite)"),
        (Possible, PLAIN, "() convergent memory(none)"),
    ] {
        expect(wanted, arguments, &format!("call void (...) @any{call}; %x = load i8, ptr %p"));
    }
    let on_global = "call void (...) @any(ptr @h) memory(argmem: readwrite)";
    expect(Apart, PLAIN, &format!("{on_global} nosync; %x = load i8, ptr @g"));
    expect(Possible, PLAIN, &format!("{on_global}; %x = load i8, ptr @g"));
    expect(Possible, PLAIN, "call void asm sideeffect \"\", \"\"() memory(none); %x = load i8, ptr %p");
    for (wanted, assembly) in [
        (Apart, r#""", "r"(i32 1)"#),
        (Possible, r#""", "r,~{memory}"(i32 1)"#),
        (Possible, r#""nop", "r"(i32 1)"#),
        (Possible, r#""", "r"(ptr %q)"#),
    ] {
        expect(wanted, PLAIN, &format!("call void asm sideeffect {assembly}; %x = load i8, ptr %p"));
    }
}

#[test]
fn intrinsics_and_ordered_accesses() {
    for (wanted, writer) in [
        (UnlessDisjoint, "call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 %n, i1 false)"),
        (UnlessDisjoint, "call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %a, i64 3, i1 false)"),
        (UnlessDisjoint, "call void @llvm.masked.store.v2i8.p0(<2 x i8> undef, ptr %q, <2 x i1> undef)"),
        (Apart, "call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 3, i1 false)"),
        (Apart, "call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 0, i1 false)"),
        (Apart, "call void @llvm.lifetime.end.p0(ptr %a)"),
        (Apart, "call void @llvm.assume(i1 %c)"),
        (Apart, "call void @llvm.experimental.noalias.scope.decl(metadata !33)"),
        (Apart, "%y = call double @llvm.fabs.f64(double 0.0)"),
        (Possible, "call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 1, i1 true)"),
        (Possible, "store volatile i8 0, ptr %a"),
        (Possible, "%y = load atomic i8, ptr %a acquire, align 1"),
        (Possible, "fence acquire"),
        (Possible, "store <vscale x 1 x i8> undef, ptr %q"),
        (Possible, "store i8 0, ptr addrspace(1) null"),
    ] {
        expect(wanted, PLAIN, &format!("%a = alloca i32 | {writer}; %x = load i8, ptr %p"));
    }
    expect(
        Possible,
        PLAIN,
        "%a = alloca i8 | call void @llvm.lifetime.start.p0(i64 1, ptr %a); %x = load i8, ptr %a",
    );
    expect(Apart, PLAIN, "%a = alloca i8 | fence seq_cst; %x = load i8, ptr %a");
    expect(Possible, RESTRICT, "store i8 0, ptr %q; %x = load volatile i8, ptr %p");
    expect(Apart, PLAIN, "call void (...) @any(); %x = load i8, ptr %p, !invariant.load !0");
    let managed = "store i8 0, ptr addrspace(7) %q; %x = load i8, ptr addrspace(7) %p";
    expect(Possible, "ptr addrspace(7) %p, ptr addrspace(7) %q", managed);

    let (function, copy, _) = looping(
        PLAIN,
        "call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 %n, i1 false); %x = load i8, ptr %p",
    );
    let [p, q, n] = ["%p", "%q", "%n"].map(|name| function.find_value(name).unwrap());
    assert_eq!(function.reads(copy), Footprint::Bytes { address: p, size: Size::Value(n) });
    assert_eq!(function.writes(copy), Footprint::Bytes { address: q, size: Size::Value(n) });
    assert!(!function.may_free(copy));
}

#[test]
fn fields_are_apart_only_while_their_base_stands_still() {
    let fields = |base: &str, offset: i64| {
        format!(
            "%f = getelementptr i8, ptr {base}, i64 {offset}; store i32 0, ptr %f; %x = load i16, ptr {base}"
        )
    };
    for (wanted, offset) in [(Apart, 2), (UnlessDisjoint, 1), (Apart, -4), (UnlessDisjoint, -3)] {
        expect(wanted, PLAIN, &fields("%p", offset));
    }
    expect(UnlessDisjoint, PLAIN, &format!("%w = phi ptr [%p, %entry], [%f, %loop]; {}", fields("%w", 4)));
}

#[test]
fn types_keep_accesses_apart() {
    let apart = [(11, 12), (13, 14), (13, 15), (12, 15), (24, 25), (26, 27), (25, 26)];
    let meeting =
        [(10, 11), (10, 15), (11, 14), (14, 15), (11, 16), (11, 17), (11, 18), (11, 0), (24, 27), (28, 25)];
    for (wanted, pairs) in [(Apart, &apart[..]), (UnlessDisjoint, &meeting[..])] {
        for (a, b) in pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            expect(
                wanted,
                PLAIN,
                &format!("store i8 0, ptr %q, !tbaa !{a}; %x = load i8, ptr %p, !tbaa !{b}"),
            );
        }
    }
    expect(
        Possible,
        PLAIN,
        "store atomic i8 0, ptr %q seq_cst, align 1, !tbaa !11; %x = load i8, ptr %p, !tbaa !12",
    );
}

#[test]
fn a_scope_holds_across_iterations_only_if_it_is_declared_outside() {
    let declare = "call void @llvm.experimental.noalias.scope.decl(metadata !33)";
    let pair = |a, b| format!("store i8 0, ptr %q, !noalias !{a}; %x = load i8, ptr %p, !alias.scope !{b}");
    expect(Apart, PLAIN, &pair(33, 33));
    expect(Apart, PLAIN, &pair(35, 33));
    expect(Apart, PLAIN, &format!("{declare} | {}", pair(33, 33)));
    expect(Apart, PLAIN, &format!("{declare}; {}", pair(34, 34)));
    expect(Apart, PLAIN, "call void (...) @any(), !alias.scope !33; %x = load i8, ptr %p, !noalias !35");
    expect(UnlessDisjoint, PLAIN, &pair(33, 35));
    expect(UnlessDisjoint, PLAIN, &pair(34, 33));
    expect(UnlessDisjoint, PLAIN, &format!("{declare}; {}", pair(33, 33)));
    expect(UnlessDisjoint, PLAIN, &format!("{}; {}", declare.replace("!33", "!{!31}"), pair(33, 33)));
    for declare in [declare, ""] {
        let nest =
            format!("{declare}; br label %in; in:; {}; br i1 %c, label %in, label %on; on:", pair(33, 33));
        expect(Apart, PLAIN, &nest);
        let (function, writer, load) = looping(PLAIN, &nest);
        for within in [function.cfg().loops().next(), None] {
            assert_eq!(
                Aliasing::new(&function).interference(About::WhatIsLoaded, writer, load, within),
                UnlessDisjoint
            );
        }
    }
}

#[test]
fn what_can_be_loaded_early() {
    let sized = "ptr align 4 dereferenceable(8) %p";
    let (call, field) =
        ("call void (...) @any()", |at: i64| format!("%a = getelementptr inbounds i8, ptr %p, i64 {at}"));
    for (wanted, arguments, before, after) in [
        (true, sized, field(4), call),
        (false, sized, field(2), ""),
        (false, sized, field(8), ""),
        (false, sized, field(-4), ""),
        (false, "ptr align 4 dereferenceable_or_null(8) %p", field(0), ""),
        (false, "ptr dereferenceable(8) %p", field(0), ""),
        (false, sized, format!("{call}; {}", field(0)), ""),
        (false, sized, format!("{call} nofree; {}", field(0)), ""),
        (false, sized, format!("fence acquire; {}", field(0)), ""),
        (true, sized, format!("{call} nofree nosync; {}", field(0)), ""),
        (true, "ptr noalias align 4 dereferenceable(8) %p", format!("{call}; {}", field(0)), ""),
        (
            false,
            "ptr noalias align 4 dereferenceable(8) %p",
            format!("call void (...) @any(ptr nocapture %p); {}", field(0)),
            "",
        ),
        (
            true,
            "ptr noalias readonly align 4 dereferenceable(8) %p",
            format!("call void (...) @any(ptr %p); {}", field(0)),
            "",
        ),
        (true, sized, format!("%a = alloca i32; {call}"), ""),
        (false, sized, "%a = alloca i32, i64 %n".into(), ""),
        (true, sized, "%a = getelementptr [4 x i32], ptr @g, i64 0, i64 3".into(), ""),
        (false, sized, "%a = getelementptr [4 x i32], ptr @g, i64 1, i64 0".into(), ""),
        (false, sized, "%a = getelementptr i32, ptr @g, i64 %n".into(), ""),
        (false, sized, "%a = getelementptr i32, ptr @outside, i64 0".into(), ""),
        (
            false,
            sized,
            "%b = getelementptr inbounds i8, ptr %p, i64 99; %a = getelementptr i8, ptr %b, i64 -99".into(),
            "",
        ),
    ] {
        let (function, ..) =
            looping(arguments, &format!("{before} | store i8 0, ptr %p; %x = load i32, ptr %a | {after}"));
        let address = function.find_value("%a").unwrap();
        let found = Aliasing::new(&function).is_dereferenceable(address, 4, 2, function.entry());
        assert_eq!(found, wanted, "{arguments}: {before}");
    }
    for (attribute, wanted) in
        [("sanitize_address", true), ("sanitize_thread", true), ("nosanitize_bounds", false)]
    {
        let function =
            read(&format!("define void @f() #0 {{\nret void\n}}\nattributes #0 = {{ {attribute} }}"));
        assert_eq!(function.is_sanitized(), wanted);
    }
}

#[test]
fn a_check_only_leads_to_a_failure() {
    let pad = "pad:; %e = landingpad i32 cleanup; resume i32 %e";
    for (wanted, code) in [
        (true, "call void @llvm.trap(); unreachable".to_owned()),
        (true, "call void @fail(); ret void".into()),
        (true, "call void (...) @any(); br label %end; end:; unreachable".into()),
        (true, "br i1 %c, label %a, label %b; a:; br label %b; b:; call void @fail(); unreachable".into()),
        (true, format!("invoke void (...) @any() to label %a unwind label %pad; a:; unreachable; {pad}")),
        (false, format!("invoke void (...) @any() to label %a unwind label %pad; a:; ret void; {pad}")),
        (false, "unreachable".into()),
        (false, "call void (...) @any(); ret void".into()),
        (false, "br i1 %c, label %a, label %b; a:; ret void; b:; call void @fail(); unreachable".into()),
        (false, "br i1 %c, label %out, label %b; b:; call void @fail(); unreachable".into()),
        (false, "invoke void @fail() to label %a unwind label %pad; a:; unreachable; pad:; landingpad i32 cleanup; br label %loop".into()),
    ] {
        let function = read(&format!(
            "define void @f(i1 %c) personality ptr @any {{\nbr label %loop\nloop:\nbr i1 %c, label %out, label %loop\nout:\n{}\n}}",
            code.replace(';', "\n")
        ));
        let from = function.find_block("%loop").unwrap();
        assert_eq!(function.is_check(EdgeId { from, index: 0 }), wanted, "{code}");
        assert!(!function.is_check(EdgeId { from, index: 1 }));
    }
}

#[test]
fn the_builder_says_as_much_as_the_reader() -> Result<(), crate::Error> {
    let (any, mut b) = (MemoryFlags::new(), FunctionBuilder::new("f"));
    let [p, q] = ["p", "q"].map(|name| b.pointer_argument(name, Width::I64, Pointee::new()));
    let own = b.pointer_argument("own", Width::I64, Pointee::new().noalias().dereferenceable(4));
    let (slot, table) = (b.stack_slot("slot", Width::I64, 4)?, b.constant_data("table", Width::I64, &[1])?);
    let (byte, fails) = (b.argument("byte", Width::I8), b.argument("fails", Width::I1));
    let mut loads = Vec::new();
    for (address, flags) in
        [(p, any), (p, any.region(1)), (p, any.read_only()), (own, any), (slot, any), (table, any)]
    {
        loads.push(b.load(address, Width::I8, flags)?);
    }
    b.store(q, byte, any.region(2))?;
    b.fill(slot, byte, byte, any)?;
    b.copy(own, p, byte, any)?;
    b.call_with("set", &[slot], CallEffects::new(Reach::Anything, Reach::Arguments).no_capture(), None)?;
    b.store(q, byte, any.volatile())?;
    b.trap_if(fails)?;
    b.ret(None)?;
    let function = b.finish()?;
    let (aliasing, entry) = (Aliasing::new(&function), function.entry());
    let is_writer = |value: &&Value| matches!(function[**value].op, Op::Store(..) | Op::Call(_));
    let row = |&writer| {
        loads
            .iter()
            .map(|&load| {
                ['.', 'd', '!'][aliasing.interference(About::WhatIsLoaded, writer, load, None) as usize]
            })
            .collect()
    };
    let rows: Vec<String> = function[entry].instructions.iter().filter(is_writer).map(row).collect();
    assert_eq!(rows, ["d.....", "....d.", "...d..", "....!.", "!!...."]);
    assert!([own, slot].iter().all(|&address| aliasing.is_dereferenceable(address, 4, 0, entry)));
    assert_eq!([0, 1].map(|index| function.is_check(EdgeId { from: entry, index })), [true, false]);
    Ok(())
}

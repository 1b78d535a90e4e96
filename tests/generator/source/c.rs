//! Prints a kernel as C or C++. The macros are those of `prelude.h`.

use super::Language;
use super::tree::*;

pub fn kernel(kernel: &Kernel, language: Language) -> String {
    let unwinding = if language == Language::Cpp { kernel.unwinding } else { Unwinding::Nothing };
    let totals = if unwinding == Unwinding::Cleanup { "watched" } else { "totals" };
    let mut body = block(&kernel.body);
    if unwinding == Unwinding::Catch {
        body = format!("try {body} catch (const std::out_of_range &error) {{ caught(error.what()); }}");
    }
    let head = format!("KERNEL(k{}, {})", kernel.seed, name(kernel.element));
    format!("{head} {{\nstruct {totals} s = {{0, 0}};\n{body}\nreturn s.sum + s.kept;\n}}\n")
}

fn name(ty: Type) -> String {
    format!("{}int{}_t", if ty.is_signed { "" } else { "u" }, ty.bits)
}

fn block(statements: &[Statement]) -> String {
    format!("{{\n{}}}", lines(statements))
}

fn lines(statements: &[Statement]) -> String {
    statements.iter().map(|it| statement(it) + "\n").collect()
}

fn statement(statement: &Statement) -> String {
    match statement {
        Statement::Let(local, value) => format!("{} {local} = {};", name(value.ty()), expr(value)),
        Statement::Assign(to, value) => format!("{} = {};", place(to), expr(value)),
        Statement::Array(array, ty) => format!("{} {array}[8];", name(*ty)),
        Statement::Push(value) => format!("owned.u32s.push_back({});", expr(value)),
        Statement::Observe(value) => format!("observe({});", expr(value)),
        Statement::Retype(ty, value) => format!("RETYPE({ty}, {});", expr(value)),
        Statement::Fail(site, index, length) => format!("fail({site}, {}, {});", expr(index), expr(length)),
        Statement::If(condition, body) => format!("if ({}) {}", test(condition), block(body)),
        Statement::While(condition, body) => {
            format!("while ({}) {{ TICK;\n{}}}", test(condition), lines(body))
        }
        Statement::DoWhile(body, condition) => {
            format!("do {{ TICK;\n{}}} while ({});", lines(body), test(condition))
        }
        Statement::Range { counter, start, end, is_inclusive, body } => {
            let first = format!("{} {counter} = {}, end = {}", name(start.ty()), expr(start), expr(end));
            let relation = if *is_inclusive { "<=" } else { "<" };
            format!("for ({first}; {counter} {relation} end; {counter}++) {{ TICK;\n{}}}", lines(body))
        }
        Statement::Break => "break;".into(),
        Statement::Return(value) => format!("return {};", expr(value)),
    }
}

fn test(Test(left, relation, right): &Test) -> String {
    format!("{} {relation} {}", expr(left), expr(right))
}

fn place(place: &Place) -> String {
    match place {
        Place::Local(local, _) => local.clone(),
        Place::Field(view, field, _) => format!("TYPED({view}->{field})"),
        Place::Element(Buffer::View(view), index, ty) => {
            format!("AT({}, {view}, {})", name(*ty), expr(index))
        }
        Place::Element(Buffer::Input(input), index, _) => format!("INPUT({input}, {})", expr(index)),
        Place::Element(Buffer::Owned(ty), index, _) => format!("OWNED(u{}s, {})", ty.bits, expr(index)),
        Place::InArray(array, index, _) => format!("{array}[{}]", expr(index)),
        Place::Slot => "TYPED(SLOT)".into(),
    }
}

fn expr(value: &Expr) -> String {
    let ty = name(value.ty());
    match value {
        Expr::Number(number, _) => format!("({ty}){number}"),
        Expr::Read(from) => place(from),
        Expr::SlotBytes => "SLOT_BYTES".into(),
        Expr::Length(Buffer::View(view)) => place(&Place::Field(view, "length", U64)),
        Expr::Length(Buffer::Input(_)) => expr(&INPUT_LENGTH.into()),
        Expr::Length(Buffer::Owned(element)) => format!("OWNED_LENGTH(u{}s)", element.bits),
        Expr::Cast(operand, _) => format!("({ty}){}", expr(operand)),
        Expr::Plain(operator, left, right) => {
            format!("({ty})({} {} {})", expr(left), operator.symbol(), expr(right))
        }
        Expr::Wrapping(operator, left, right) => {
            // A narrower type would be promoted to `int`.
            let wide = name(Type { bits: value.ty().bits.max(32), is_signed: false });
            format!("({ty})(({wide}){} {} ({wide}){})", expr(left), operator.symbol(), expr(right))
        }
    }
}

//! Prints a kernel as Rust. The macros are those of `prelude.rs`.

use super::tree::*;

pub fn kernel(kernel: &Kernel) -> String {
    let element = name(kernel.element);
    let input = format!("&[{element}; {INPUT_LENGTH}]");
    let totals = if kernel.unwinding == Unwinding::Nothing { "Totals" } else { "Watched" };
    format!(
        "#[no_mangle] pub unsafe extern \"C-unwind\" fn k{}(a: *mut View, b: *mut View, c: *mut View, owned: &mut Owned, \
         input: {input}, key: {input}, slot: *mut u64, reused: *mut u8, n: u64, m: u64, k: u64) -> u64 {{\n\
         let mut s = {totals} {{ sum: 0, kept: 0 }};\n{}s.sum.wrapping_add(s.kept)\n}}\n",
        kernel.seed,
        lines(&kernel.body)
    )
}

fn name(ty: Type) -> String {
    format!("{}{}", if ty.is_signed { "i" } else { "u" }, ty.bits)
}

fn lines(statements: &[Statement]) -> String {
    statements.iter().map(|it| statement(it) + "\n").collect()
}

fn statement(statement: &Statement) -> String {
    match statement {
        Statement::Let(local, value) => format!("let mut {local} = {};", expr(value)),
        Statement::Assign(to, value) => format!("{} = {};", place(to), expr(value)),
        Statement::Array(array, ty) => format!("let mut {array} = [0{}; 8];", name(*ty)),
        Statement::Push(value) => format!("owned.u32s.push({});", expr(value)),
        Statement::Observe(value) => format!("observe({});", expr(value)),
        // Rust's memory has no types, so any other store will do.
        Statement::Retype(_, value) => format!("*reused.cast::<u32>() = {} as u32;", expr(value)),
        Statement::Fail(site, index, length) => format!("fail({site}, {}, {});", expr(index), expr(length)),
        Statement::If(condition, body) => format!("if {} {{\n{}}}", test(condition), lines(body)),
        Statement::While(condition, body) => {
            format!("while {} {{ tick!();\n{}}}", test(condition), lines(body))
        }
        Statement::DoWhile(body, condition) => {
            format!("loop {{ tick!();\n{}if !({}) {{ break; }}\n}}", lines(body), test(condition))
        }
        Statement::Range { counter, start, end, is_inclusive, body } => {
            let dots = if *is_inclusive { "..=" } else { ".." };
            format!("for {counter} in {}{dots}{} {{ tick!();\n{}}}", expr(start), expr(end), lines(body))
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
        Place::Field(view, field, _) => format!("(*{view}).{field}"),
        Place::Element(Buffer::View(view), index, ty) => {
            format!("(*at!({}, {view}, {}))", name(*ty), expr(index))
        }
        Place::Element(Buffer::Input(input), index, _) => format!("{input}[{} as usize]", expr(index)),
        Place::Element(Buffer::Owned(ty), index, _) => {
            format!("owned.u{}s[{} as usize]", ty.bits, expr(index))
        }
        Place::InArray(array, index, _) => format!("{array}[{} as usize]", expr(index)),
        Place::Slot => "(*slot)".into(),
    }
}

fn expr(value: &Expr) -> String {
    match value {
        Expr::Number(number, ty) => format!("{number}{}", name(*ty)),
        Expr::Read(from) => place(from),
        Expr::SlotBytes => "u64::from_ne_bytes(*slot.cast::<[u8; 8]>())".into(),
        Expr::Length(Buffer::View(view)) => place(&Place::Field(view, "length", U64)),
        Expr::Length(Buffer::Input(_)) => expr(&INPUT_LENGTH.into()),
        Expr::Length(Buffer::Owned(element)) => format!("(owned.u{}s.len() as u64)", element.bits),
        Expr::Cast(operand, ty) => format!("({} as {})", expr(operand), name(*ty)),
        Expr::Plain(operator, left, right) => {
            format!("({} {} {})", expr(left), operator.symbol(), expr(right))
        }
        Expr::Wrapping(operator, left, right) => {
            let method = match operator {
                Operator::Add => "add",
                Operator::Subtract => "sub",
                Operator::Multiply => "mul",
                _ => unreachable!("no other operator wraps"),
            };
            format!("{}.wrapping_{method}({})", expr(left), expr(right))
        }
    }
}

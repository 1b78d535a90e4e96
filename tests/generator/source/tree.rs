//! A kernel, in terms that all the languages share. Expressions have no effects but to fail a check.

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub bits: u32,
    pub is_signed: bool,
}

pub const U8: Type = Type { bits: 8, is_signed: false };
pub const U16: Type = Type { bits: 16, is_signed: false };
pub const U32: Type = Type { bits: 32, is_signed: false };
pub const U64: Type = Type { bits: 64, is_signed: false };
pub const I8: Type = Type { bits: 8, is_signed: true };
pub const I16: Type = Type { bits: 16, is_signed: true };
pub const I32: Type = Type { bits: 32, is_signed: true };
pub const I64: Type = Type { bits: 64, is_signed: true };

impl Type {
    pub fn with_sign(self, is_signed: bool) -> Type {
        Type { is_signed, ..self }
    }
}

/// The elements in each of `input` and `key`.
pub const INPUT_LENGTH: u64 = 1024;

pub struct Kernel {
    pub seed: u64,
    /// Of the views and the inputs.
    pub element: Type,
    pub unwinding: Unwinding,
    pub body: Vec<Statement>,
}

/// What the kernel does when a check fails, if the language unwinds.
#[derive(Clone, Copy, PartialEq)]
pub enum Unwinding {
    Nothing,
    /// A destructor shows `s.sum` and `s.kept` to the driver.
    Cleanup,
    /// It catches the exception and returns. In Rust that is a cleanup too.
    Catch,
}

#[derive(Clone, Copy)]
pub enum Buffer {
    /// `a`, `b` or `c`. Views may overlap each other, and their own fields.
    View(&'static str),
    /// `input` or `key`: read-only, and `restrict` or a shared reference.
    Input(&'static str),
    /// The array, `std::vector` or `Vec` of this type, which the language's own means check.
    Owned(Type),
}

#[derive(Clone)]
pub enum Place {
    Local(String, Type),
    /// A view and its field.
    Field(&'static str, &'static str, Type),
    Element(Buffer, Box<Expr>, Type),
    /// An element of a [`Statement::Array`].
    InArray(String, Box<Expr>, Type),
    /// The `u64` that the argument `slot` points to.
    Slot,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Only by a positive number, as is `Remainder`.
    Divide,
    Remainder,
    And,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone)]
pub enum Expr {
    Number(u64, Type),
    Read(Place),
    /// The slot, read as bytes, which is allowed whatever its type has become.
    SlotBytes,
    Length(Buffer),
    Cast(Box<Expr>, Type),
    /// The language's own operator, whose overflow may wrap, fail a check or be undefined.
    Plain(Operator, Box<Expr>, Box<Expr>),
    /// `Add`, `Subtract` or `Multiply`, which wraps in every language.
    Wrapping(Operator, Box<Expr>, Box<Expr>),
}

/// A comparison of two values of one type. The languages spell the relation alike.
#[derive(Clone)]
pub struct Test(pub Expr, pub &'static str, pub Expr);

pub enum Statement {
    Let(String, Expr),
    /// A local array of eight elements, which must be written before they are read.
    Array(String, Type),
    Assign(Place, Expr),
    /// Appends to the owned vector of `u32`. C has none.
    Push(Expr),
    /// Shows a `u64` to the driver, by a call that returns.
    Observe(Expr),
    /// A store of this C type to the argument `reused`, which gives that memory a new type. It may be the slot.
    Retype(&'static str, Expr),
    /// Tells the driver a site, an index and a length, and then jumps, throws or panics.
    Fail(u32, Expr, Expr),
    If(Test, Vec<Statement>),
    While(Test, Vec<Statement>),
    DoWhile(Vec<Statement>, Test),
    /// Rust's `for` over a range, whose ends are worked out once.
    Range {
        counter: String,
        start: Expr,
        end: Expr,
        is_inclusive: bool,
        body: Vec<Statement>,
    },
    Break,
    Return(Expr),
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Remainder => "%",
            Operator::And => "&",
            Operator::Xor => "^",
            Operator::ShiftLeft => "<<",
            Operator::ShiftRight => ">>",
        }
    }
}

impl Place {
    pub fn ty(&self) -> Type {
        match *self {
            Place::Local(_, ty)
            | Place::Field(_, _, ty)
            | Place::Element(_, _, ty)
            | Place::InArray(_, _, ty) => ty,
            Place::Slot => U64,
        }
    }

    pub fn read(&self) -> Expr {
        Expr::Read(self.clone())
    }

    pub fn assign(&self, value: impl Into<Expr>) -> Statement {
        Statement::Assign(self.clone(), value.into().cast(self.ty()))
    }
}

impl From<u64> for Expr {
    fn from(number: u64) -> Expr {
        Expr::Number(number, U64)
    }
}

/// A second operand is cast to the type of the first.
impl Expr {
    pub fn ty(&self) -> Type {
        match self {
            Expr::Number(_, ty) | Expr::Cast(_, ty) => *ty,
            Expr::Read(place) => place.ty(),
            Expr::SlotBytes | Expr::Length(_) => U64,
            Expr::Plain(_, left, _) | Expr::Wrapping(_, left, _) => left.ty(),
        }
    }

    pub fn cast(self, ty: Type) -> Expr {
        match self {
            _ if self.ty() == ty => self,
            Expr::Number(number, _) if number >> (ty.bits - u32::from(ty.is_signed)).min(63) == 0 => {
                Expr::Number(number, ty)
            }
            _ => Expr::Cast(Box::new(self), ty),
        }
    }

    pub fn plain(self, operator: Operator, right: impl Into<Expr>) -> Expr {
        let right = right.into().cast(self.ty());
        Expr::Plain(operator, Box::new(self), Box::new(right))
    }

    pub fn wrapping(self, operator: Operator, right: impl Into<Expr>) -> Expr {
        let right = right.into().cast(self.ty());
        Expr::Wrapping(operator, Box::new(self), Box::new(right))
    }

    pub fn test(self, relation: &'static str, right: impl Into<Expr>) -> Test {
        let right = right.into().cast(self.ty());
        Test(self, relation, right)
    }
}

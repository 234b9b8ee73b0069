//! The syntax tree. It owns its text, and every node keeps its span.
#![allow(missing_docs, reason = "most fields and variants are named for the syntax that they hold")]

use std::sync::Arc;

use super::{Literal, Object, Scalar, Shape};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Ident {
    pub name: Arc<str>,
    pub span: Span,
}

/// The comments and spacing around an item, a member or a statement.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trivia {
    /// Comments above it, each with whether an empty line comes first.
    pub leading: Vec<(Span, bool)>,
    /// Whether an empty line comes directly before it.
    pub blank_line: bool,
    /// Comments inside it and after it on its last line.
    pub trailing: Vec<Span>,
}

/// A whole file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    /// Variables, a struct, a `typedef`, or a mix of them.
    Declaration(Declaration),
    Function(Function),
    Buffer(Buffer),
    Technique(Technique),
    /// `fxgroup`.
    Group(Group),
    Namespace(Ident, Vec<Item>),
    /// A stray `;`, or the end of a list, which carries the last comments.
    Empty,
}

/// `static const float a = 1, b[2];`. A lone `struct S { ... };` has no variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub modifiers: Modifiers,
    pub ty: Type,
    pub variables: Vec<Variable>,
}

bitflags::bitflags! {
    /// The keywords before a type. `inout` is `IN | OUT`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u32 {
        const TYPEDEF = 1;
        const EXTERN = 1 << 1;
        const STATIC = 1 << 2;
        const SHARED = 1 << 3;
        const GROUPSHARED = 1 << 4;
        const UNIFORM = 1 << 5;
        const CONST = 1 << 6;
        const IN = 1 << 7;
        const OUT = 1 << 8;
        const ROW_MAJOR = 1 << 9;
        const COLUMN_MAJOR = 1 << 10;
        const NOINTERPOLATION = 1 << 11;
        const NOPERSPECTIVE = 1 << 12;
        const CENTROID = 1 << 13;
        const SAMPLE = 1 << 14;
        const POINT = 1 << 15;
        const LINE = 1 << 16;
        const TRIANGLE = 1 << 17;
        const LINEADJ = 1 << 18;
        const TRIANGLEADJ = 1 << 19;
        /// No keyword: `#pragma pack_matrix(row_major)` is in force.
        const ROW_MAJOR_BY_DEFAULT = 1 << 20;
    }
}

impl Modifiers {
    /// Each keyword and what it sets, in the order in which they are usually written.
    pub const KEYWORDS: &[(&str, Self)] = &[
        ("typedef", Self::TYPEDEF),
        ("extern", Self::EXTERN),
        ("static", Self::STATIC),
        ("shared", Self::SHARED),
        ("groupshared", Self::GROUPSHARED),
        ("uniform", Self::UNIFORM),
        ("const", Self::CONST),
        ("inout", Self::IN.union(Self::OUT)),
        ("in", Self::IN),
        ("out", Self::OUT),
        ("row_major", Self::ROW_MAJOR),
        ("column_major", Self::COLUMN_MAJOR),
        ("nointerpolation", Self::NOINTERPOLATION),
        ("noperspective", Self::NOPERSPECTIVE),
        ("centroid", Self::CENTROID),
        ("sample", Self::SAMPLE),
        ("point", Self::POINT),
        ("line", Self::LINE),
        ("triangle", Self::TRIANGLE),
        ("lineadj", Self::LINEADJ),
        ("triangleadj", Self::TRIANGLEADJ),
    ];

    /// Whether a matrix declared with these modifiers is stored a row to a register.
    pub fn is_row_major(self) -> bool {
        self.intersects(Self::ROW_MAJOR | Self::ROW_MAJOR_BY_DEFAULT) && !self.contains(Self::COLUMN_MAJOR)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    Void,
    Numeric(Scalar, Shape),
    /// A built-in object, with the type between its angle brackets.
    Object(Object, Option<Box<Type>>),
    /// A struct or a `typedef` declared earlier.
    Named(Arc<str>),
    /// A struct, class or interface defined here.
    Struct(Box<Struct>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Struct {
    pub name: Option<Ident>,
    pub is_interface: bool,
    pub bases: Vec<Ident>,
    /// Declarations and methods.
    pub members: Vec<Item>,
}

/// One name of a declaration, with all that follows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: Ident,
    /// Array sizes, outermost first; `None` for `[]`.
    pub sizes: Vec<Option<Expr>>,
    pub semantic: Option<Ident>,
    pub registers: Vec<Register>,
    /// `packoffset(c2.y)` as a count of components: 9.
    pub pack_offset: Option<u32>,
    pub annotations: Vec<Declaration>,
    /// What follows `=`. `SamplerState s { ... }` has [`ExprKind::States`] here.
    pub initializer: Option<Expr>,
}

/// `register(ps_2_0, c4)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Register {
    pub profile: Option<Ident>,
    /// The letter, in lower case.
    pub class: char,
    pub index: u32,
    pub span: Span,
}

/// `[maxvertexcount(4)]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Ident,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub result: Type,
    /// `Class::method` is one name.
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    pub semantic: Option<Ident>,
    /// `None` for a prototype.
    pub body: Option<Vec<Statement>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub modifiers: Modifiers,
    pub ty: Type,
    /// Its initialiser is the default argument.
    pub variable: Variable,
}

/// `cbuffer` or `tbuffer`.
#[derive(Clone, Debug, PartialEq)]
pub struct Buffer {
    pub modifiers: Modifiers,
    pub is_texture_buffer: bool,
    /// The name, with its register and annotations.
    pub header: Variable,
    pub members: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: Ident,
    pub annotations: Vec<Declaration>,
    /// Its techniques.
    pub members: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Technique {
    /// 9 for `technique`, 10 for `technique10` and 11 for `technique11`.
    pub version: u8,
    pub name: Option<Ident>,
    pub annotations: Vec<Declaration>,
    pub passes: Vec<Pass>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    pub name: Option<Ident>,
    pub annotations: Vec<Declaration>,
    pub states: Vec<State>,
    pub span: Span,
    pub trivia: Trivia,
}

/// A line of a pass or of a state block.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub name: Ident,
    pub index: Option<Expr>,
    pub value: StateValue,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StateValue {
    /// `CullMode = None;`
    Assign(Expr),
    /// `SetBlendState(a, b, c);`
    Call(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    pub trivia: Trivia,
    /// The `n` of `[unroll(n)]`, after which a loop ends. Other hints change no result and are not kept.
    pub unroll: Option<Box<Expr>>,
}

/// Bodies are lists whether or not they had braces.
#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    /// A lone `;`, or the end of a block, which carries the last comments.
    Empty,
    Declaration(Box<Declaration>),
    Expr(Expr),
    Block(Vec<Statement>),
    /// `if` and each `else if`, then `else`.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    For(Box<For>),
    While(Expr, Vec<Statement>),
    DoWhile(Vec<Statement>, Expr),
    Switch(Expr, Vec<Case>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct For {
    pub start: Statement,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// `None` is `default`.
    pub labels: Vec<Option<Expr>>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Literal(Literal),
    /// Any name, `NULL` and `Linear` too. `a::b` is one name.
    Name(Arc<str>),
    /// `(a)`.
    Parenthesized(Box<Expr>),
    /// `<a>` as the value of a state.
    Reference(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a = b`, or `a += b` with the operator.
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Comma(Box<Expr>, Box<Expr>),
    /// `(float[2]) a`: the type, its array sizes and the operand.
    Cast(Box<Type>, Vec<Expr>, Box<Expr>),
    /// `float2(a, b)`.
    Construct(Box<Type>, Vec<Expr>),
    /// A function, an intrinsic, `CompileShader` or `ConstructGSWithSO`.
    Call(Ident, Vec<Expr>),
    Method(Box<Expr>, Ident, Vec<Expr>),
    /// A struct's member or a swizzle.
    Member(Box<Expr>, Ident),
    Index(Box<Expr>, Box<Expr>),
    /// `{ a, b }`.
    List(Vec<Expr>),
    /// `sampler_state { ... }`, or the braces of a state object.
    States(Vec<State>),
    /// `compile ps_2_0 shade(a)` and `CompileShader(ps_4_0, shade(a))` alike.
    Compile(Box<Compile>),
    /// `asm { ... }`, `decl { ... }` or a shader fragment, whose text is at the span.
    Assembly,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Compile {
    pub profile: Ident,
    pub function: Ident,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

/// Each operator, in the order of [`BinaryOp`], with how tightly it binds.
const BINARY_OPS: [(BinaryOp, &str, u8); 18] = [
    (BinaryOp::Multiply, "*", 10),
    (BinaryOp::Divide, "/", 10),
    (BinaryOp::Remainder, "%", 10),
    (BinaryOp::Add, "+", 9),
    (BinaryOp::Subtract, "-", 9),
    (BinaryOp::ShiftLeft, "<<", 8),
    (BinaryOp::ShiftRight, ">>", 8),
    (BinaryOp::Less, "<", 7),
    (BinaryOp::Greater, ">", 7),
    (BinaryOp::LessEqual, "<=", 7),
    (BinaryOp::GreaterEqual, ">=", 7),
    (BinaryOp::Equal, "==", 6),
    (BinaryOp::NotEqual, "!=", 6),
    (BinaryOp::BitAnd, "&", 5),
    (BinaryOp::BitXor, "^", 4),
    (BinaryOp::BitOr, "|", 3),
    (BinaryOp::And, "&&", 2),
    (BinaryOp::Or, "||", 1),
];

impl BinaryOp {
    /// The operator written `symbol`, and its precedence: 1 for `||` up to 10 for `*`.
    pub fn from_symbol(symbol: &str) -> Option<(Self, u8)> {
        BINARY_OPS.iter().find(|(_, each, _)| *each == symbol).map(|&(op, _, precedence)| (op, precedence))
    }

    /// The operator applied to whole numbers, or `None` for a division by zero. True is 1.
    pub fn on_integers(self, left: i64, right: i64) -> Option<i64> {
        Some(match self {
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.checked_div(right)?,
            Self::Remainder => left.checked_rem(right)?,
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => left.wrapping_shr(right as u32),
            Self::Less => (left < right).into(),
            Self::Greater => (left > right).into(),
            Self::LessEqual => (left <= right).into(),
            Self::GreaterEqual => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::BitAnd => left & right,
            Self::BitXor => left ^ right,
            Self::BitOr => left | right,
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
        })
    }

    pub fn symbol(self) -> &'static str {
        BINARY_OPS.iter().find(|(op, ..)| *op == self).map_or("", |(_, symbol, _)| symbol)
    }
}

impl Expr {
    /// Calls `visit` with each expression directly inside this one.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        use ExprKind as E;
        match &self.kind {
            E::Literal(_) | E::Name(_) | E::Assembly => {}
            E::Parenthesized(a) | E::Reference(a) | E::Unary(_, a) | E::Member(a, _) => visit(a),
            E::Binary(_, a, b) | E::Assign(_, a, b) | E::Comma(a, b) | E::Index(a, b) => {
                [&**a, b].into_iter().for_each(visit);
            }
            E::Conditional(a, b, c) => [&**a, b, c].into_iter().for_each(visit),
            E::Cast(_, list, a) | E::Method(a, _, list) => std::iter::once(&**a).chain(list).for_each(visit),
            E::Construct(_, list) | E::Call(_, list) | E::List(list) => list.iter().for_each(visit),
            E::Compile(compile) => compile.arguments.iter().for_each(visit),
            E::States(states) => states.iter().flat_map(State::expressions).for_each(visit),
        }
    }
}

impl State {
    /// Its index, if it has one, and its value or arguments.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.index.iter().chain(match &self.value {
            StateValue::Assign(value) => std::slice::from_ref(value),
            StateValue::Call(arguments) => arguments,
        })
    }
}

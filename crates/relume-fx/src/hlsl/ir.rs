//! The checked program: names resolved, types known, conversions explicit, constants folded.
//!
//! WGSL cannot store a texture or a sampler in a variable. So each one that a global or a function's
//! parameter holds is a [`Slot`], and every expression knows which slots it stands for.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::intrinsics::Intrinsic;
use super::ty::{Struct, Ty};
use crate::source::Span;
use crate::syntax::{self, BinaryOp, Dimension, Ident, Modifiers, Scalar, Trivia, UnaryOp};

pub(super) type VariableId = usize;
pub(super) type FunctionId = usize;
pub(super) type SlotId = usize;

#[derive(Default)]
pub(super) struct Program<'a> {
    pub structs: Vec<Rc<Struct>>,
    /// Names for the structs that have none of their own.
    pub struct_names: FxHashMap<usize, String>,
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
    pub slots: Vec<Slot>,
    /// The name of each `cbuffer`.
    pub buffers: Vec<Arc<str>>,
    pub entries: Vec<Entry<'a>>,
    /// Globals made from the `uniform` parameters of a shader without an effect.
    pub promoted: Vec<VariableId>,
    /// What is declared at the top level, in source order, with its comments.
    pub order: Vec<(Declared, Option<&'a Trivia>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Declared {
    Struct(usize),
    Variable(VariableId),
    Function(FunctionId),
    Buffer(usize),
    Nothing,
}

pub(super) struct Variable<'a> {
    pub name: Ident,
    pub ty: Ty,
    pub storage: Storage,
    pub modifiers: Modifiers,
    /// `None` for a variable that the checker made up.
    pub syntax: Option<&'a syntax::Variable>,
    /// The initialiser of a `static`, or the default of a function's parameter.
    pub initializer: Option<Expr>,
    /// What that initialiser needs.
    pub uses: Uses,
    /// Its value, if it is a constant.
    pub value: Option<Numbers>,
    /// What its textures and samplers stand for, as far as the checker has come.
    pub objects: Vec<ObjectRef>,
    /// Whether anything but its initialiser stores to it.
    pub is_written: bool,
    /// Whether a `for` or a `case` declares it, and it is used after that loop or case.
    pub outlives_block: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    /// A parameter of the effect, with its `cbuffer`.
    Uniform(Option<usize>),
    Static,
    Argument,
    Local,
}

impl Variable<'_> {
    pub fn is_output(&self) -> bool {
        self.modifiers.contains(Modifiers::OUT) && self.ty.numbers() > 0
    }

    pub fn is_input(&self) -> bool {
        self.modifiers.contains(Modifiers::IN) || !self.modifiers.contains(Modifiers::OUT)
    }

    /// Whether an entry point takes it from the `compile` expression, and not from the stage before.
    pub fn is_uniform_argument(&self) -> bool {
        self.modifiers.contains(Modifiers::UNIFORM) || (self.ty.numbers() == 0 && self.ty.stream().is_none())
    }
}

/// One texture, sampler or other object inside a global or a function's parameter.
pub(super) struct Slot {
    pub variable: VariableId,
    /// What its name adds to the variable's: `_1_mask` for `[1].mask`.
    pub path: String,
    pub ty: Ty,
}

#[derive(Clone)]
pub(super) enum ObjectRef {
    Slot(SlotId),
    /// The one that an `int` picks when the shader runs.
    Choice(Rc<Expr>, Rc<[ObjectRef]>),
    /// A local variable that has not been given a value.
    Unset,
}

/// A way of using a slot, for which WGSL needs a global or an argument of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum View {
    Texture,
    DepthTexture,
    /// The texture behind a sampler of Direct3D 9.
    Behind2D,
    Behind3D,
    BehindCube,
    Sampler,
    ComparisonSampler,
}

/// What a body or an initialiser refers to.
#[derive(Default)]
pub(super) struct Uses {
    pub functions: Vec<(FunctionId, Span)>,
    pub globals: Vec<VariableId>,
    pub views: Vec<(SlotId, View)>,
    /// Slots passed to functions: the slot, the function, and the position among that function's slots.
    pub passed: Vec<(SlotId, FunctionId, usize)>,
    /// The first construct that cannot be translated, and where it is.
    pub unsupported: Option<(String, Span)>,
}

pub(super) struct Function<'a> {
    pub name: Ident,
    pub syntax: &'a syntax::Function,
    /// A method's first is its object.
    pub parameters: Vec<VariableId>,
    pub slots: Vec<SlotId>,
    pub result: Ty,
    /// The textures and samplers in its result.
    pub returned: Vec<SlotId>,
    pub body: Option<Vec<Statement<'a>>>,
    pub uses: Uses,
    /// Whether a call may do more than give a value and fill its `out` arguments.
    pub has_effects: bool,
}

pub(super) struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub trivia: Option<&'a Trivia>,
}

pub(super) type Block<'a> = Vec<Statement<'a>>;

pub(super) enum StatementKind<'a> {
    /// Each variable with its initialiser. With none, it only carries comments.
    Declare(Vec<(VariableId, Option<Expr>)>),
    Expr(Expr),
    Block(Block<'a>),
    If(Vec<(Expr, Block<'a>)>, Block<'a>),
    /// `for` and `while`.
    Loop(Box<Loop<'a>>),
    DoWhile(Block<'a>, Expr),
    /// A label of `None` is `default`.
    Switch(Expr, Vec<(Vec<Option<f64>>, Block<'a>)>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

impl StatementKind<'_> {
    /// The variables that it adds to the scope that it is in.
    pub fn declared(&self) -> Vec<VariableId> {
        match self {
            Self::Declare(variables) => variables.iter().map(|(id, _)| *id).collect(),
            Self::Loop(parts) => parts.start.declared(),
            _ => Vec::new(),
        }
    }
}

pub(super) struct Loop<'a> {
    pub start: StatementKind<'a>,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Block<'a>,
    /// What `[unroll(n)]` cuts it short at, unless it is known to end sooner.
    pub most_rounds: Option<u32>,
    pub rounds: Rounds,
}

/// The most rounds of a loop that Direct3D 9 counts at run time: Microsoft's compiler writes it as `rep 255`.
pub(super) const LEGACY_ROUNDS: u32 = 255;

/// What is known of how often a loop runs.
pub(super) enum Rounds {
    Constant,
    /// It counts up to a bound. This condition also ends it after [`LEGACY_ROUNDS`].
    Counted(Expr),
    Unknown,
}

/// The numbers of a constant, flattened. An `f64` holds every `bool`, `int`, `uint` and `float`.
pub(super) type Numbers = Rc<[f64]>;

#[derive(Clone)]
pub(super) struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub value: Option<Numbers>,
    pub objects: Vec<ObjectRef>,
    /// Whether evaluating it stores to something, discards or emits.
    pub has_effects: bool,
}

#[derive(Clone)]
pub(super) enum ExprKind {
    /// Its `value`; without one, zeros.
    Literal,
    Variable(VariableId),
    Member(Box<Expr>, usize),
    Index(Box<Expr>, Box<Expr>),
    /// Components of a vector or a matrix, by their flattened positions.
    Swizzle(Box<Expr>, Vec<usize>, Letters),
    Convert(Box<Expr>),
    /// A value from its fields, elements or rows. A vector's parts may be vectors.
    Build(Vec<Expr>),
    /// A value from all the numbers of its operands, in order.
    Flatten(Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    /// The condition, then the two values.
    Select(Box<[Expr; 3]>),
    /// The target and the value. With an operator, the value has the type in which that is applied.
    Assign(Option<BinaryOp>, Box<[Expr; 2]>),
    /// `a++` or `a--`: the assignment, which gives the value from before it.
    Postfix(Box<Expr>),
    /// Each in turn, giving the last.
    Sequence(Vec<Expr>),
    /// Declares a variable that the checker made up.
    Let(VariableId, Box<Expr>),
    /// The arguments of `out` parameters are not converted.
    Call(FunctionId, Vec<Expr>),
    Intrinsic(&'static Intrinsic, Vec<Expr>),
    Texture(Box<TextureCall>),
    /// A stream's `Append`, with where the vertex's parts go.
    Append(Box<Expr>, Rc<[Port]>),
    RestartStrip,
}

/// The names that the author gave the components of a vector.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Letters {
    Xyzw,
    Rgba,
}

impl Letters {
    pub fn all(self) -> &'static str {
        match self {
            Self::Xyzw => "xyzw",
            Self::Rgba => "rgba",
        }
    }
}

#[derive(Clone)]
pub(super) struct TextureCall {
    pub operation: TextureOperation,
    /// `None` for a `Buffer`.
    pub dimension: Option<Dimension>,

    /// The texture, then the sampler if there is one.
    pub objects: Vec<(ObjectRef, View)>,
    /// The coordinates, then what the operation takes.
    pub arguments: Vec<Expr>,
    pub offset: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextureOperation {
    Sample,
    Bias,
    Level,
    Gradient,
    /// `tex2Dproj`, `tex2Dbias` or `tex2Dlod`, by the end of its name: the fourth coordinate has that meaning.
    Packed(&'static str),
    Compare,
    CompareLevelZero,
    /// With the channel.
    Gather(usize),
    GatherCompare,
    Load,
    Size,
    Layers,
    Levels,
    Samples,
}

impl ExprKind {
    pub fn operands(&self) -> &[Expr] {
        use ExprKind as E;
        match self {
            E::Literal | E::Variable(_) | E::RestartStrip => &[],
            E::Member(a, _) | E::Index(a, _) | E::Swizzle(a, ..) | E::Convert(a) | E::Unary(_, a) => {
                std::slice::from_ref(a)
            }
            E::Postfix(a) | E::Let(_, a) | E::Append(a, _) => std::slice::from_ref(a),
            E::Binary(_, pair) | E::Assign(_, pair) => &pair[..],
            E::Select(three) => &three[..],
            E::Build(all) | E::Flatten(all) | E::Sequence(all) | E::Call(_, all) | E::Intrinsic(_, all) => all,
            E::Texture(call) => &call.arguments,
        }
    }
}

impl Expr {
    /// The variable that this expression is a part of, if it is one that could be assigned to.
    pub fn root(&self) -> Option<VariableId> {
        match &self.kind {
            ExprKind::Variable(variable) => Some(*variable),
            ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, ..) => base.root(),
            ExprKind::Convert(base) => base.root(),
            _ => None,
        }
    }

    /// Whether it is a constant all of whose numbers pass `test`.
    pub fn is_always(&self, test: impl Fn(f64) -> bool) -> bool {
        self.value.as_ref().is_some_and(|numbers| numbers.iter().all(|&number| test(number)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Vertex,
    Geometry,
    Pixel,
}

/// A `compile` expression.
pub(super) struct Entry<'a> {
    pub syntax: &'a syntax::Compile,
    pub stage: Stage,
    /// Whether its shader model is below 4.
    pub is_legacy: bool,
    pub function: FunctionId,
    /// For each of the function's parameters.
    pub arguments: Vec<EntryArgument>,
    pub result: Vec<Port>,
    /// For a geometry shader: the type of its stream, its most vertices and its instances.
    pub geometry: Option<(&'static str, u32, u32)>,
    pub uses: Uses,
}

impl Entry<'_> {
    /// Each parameter of its function that is not `uniform`, with its ports.
    pub fn varyings<'p>(&'p self, program: &'p Program) -> impl Iterator<Item = (&'p Variable<'p>, &'p [Port])> {
        let parameters = program.functions[self.function].parameters.iter().zip(&self.arguments);
        parameters.filter_map(|(&id, argument)| match argument {
            EntryArgument::Varying(ports) => Some((&program.variables[id], &ports[..])),
            EntryArgument::Uniform(_) => None,
        })
    }

    /// The ports of its `out` parameters, then those of its result.
    pub fn outputs<'p>(&'p self, program: &'p Program) -> impl Iterator<Item = &'p Port> {
        let parameters = self.varyings(program).filter(|(parameter, _)| parameter.is_output());
        parameters.flat_map(|(_, ports)| ports).chain(&self.result)
    }
}

pub(super) enum EntryArgument {
    Uniform(Expr),
    /// The ports of an input, an output or both. Those of a geometry shader's vertices are for one vertex.
    Varying(Vec<Port>),
}

/// One register's worth of an input or an output.
#[derive(Clone)]
pub(super) struct Port {
    /// In lower case, without its index.
    pub semantic: String,
    pub index: u32,
    pub scalar: Scalar,
    pub modifiers: Modifiers,
    /// The flattened positions, within the value, of the numbers that it carries.
    pub numbers: Vec<usize>,
}

impl Ty {
    /// The vertex type of a geometry shader's output stream.
    pub fn stream(&self) -> Option<&Ty> {
        use syntax::Object::{LineStream, PointStream, TriangleStream};
        if let Ty::Object(PointStream | LineStream | TriangleStream, vertex) = self { vertex.as_deref() } else { None }
    }
}

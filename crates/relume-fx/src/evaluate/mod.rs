//! Evaluates HLSL on the CPU: initialisers, annotations, and states that are expressions of parameters.
//!
//! The evaluator walks the syntax tree and notes each parameter that it reads. An expression that reads none is
//! a constant, and any other keeps its value until one of those changes.

mod declarations;
mod expressions;
mod intrinsics;
mod operators;
mod places;
mod statements;
#[cfg(test)]
mod tests;
mod types;
mod value;

use std::sync::Arc;

pub(crate) use declarations::{bounded, leaves};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use types::{Member, Scalar, Struct, Type};
pub use value::Number;
pub(crate) use value::{Numbers, Value};

use crate::source::{Diagnostic, Span};
use crate::syntax::{Expr, Function};

/// The most work that one evaluation may do: a step is an operation, or a component copied.
const MAX_STEPS: usize = 4_000_000;
/// The most expressions, statements and calls that may be open at once. It is above the parser's limits.
const MAX_DEPTH: usize = 320;

/// The names that a block declares.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub types: FxHashMap<Arc<str>, Type>,
    pub globals: FxHashMap<Arc<str>, Global>,
    pub functions: FxHashMap<Arc<str>, Vec<Function>>,
}

#[derive(Debug)]
pub(crate) enum Global {
    Constant(Value),
    /// A `static` whose initialiser reads parameters.
    Derived(Type, Expr),
    /// A parameter, whose value starts at `word`.
    Parameter {
        index: u32,
        ty: Type,
        word: usize,
    },
}

/// Why an expression has no value.
#[derive(Debug)]
pub(crate) struct Fault {
    pub diagnostic: Box<Diagnostic>,
    /// Whether other values of the parameters could avoid it.
    pub depends_on_values: bool,
}

impl Fault {
    pub fn new(message: impl Into<String>, span: Span) -> Self {
        Self { diagnostic: Box::new(Diagnostic::error(message, span)), depends_on_values: false }
    }

    pub fn of_value(message: impl Into<String>, span: Span) -> Self {
        Self { depends_on_values: true, ..Self::new(message, span) }
    }
}

pub(crate) type Evaluated<T> = Result<T, Fault>;

/// Gives a message its place.
pub(crate) trait At<T> {
    fn at(self, span: Span) -> Evaluated<T>;
}

impl<T> At<T> for Result<T, String> {
    fn at(self, span: Span) -> Evaluated<T> {
        self.map_err(|message| Fault::new(message, span))
    }
}

pub(crate) struct Evaluator<'a> {
    scope: &'a Scope,
    /// The values of the parameters.
    words: &'a [u32],
    /// The values of names that nothing declares, such as `Linear`.
    named: &'a dyn Fn(&str) -> Option<u32>,
    /// The parameters whose numbers were read.
    pub reads: SmallVec<u32, 8>,
    locals: SmallVec<(&'a str, Value), 8>,
    /// The first of the running function's locals.
    frame: usize,
    steps: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: &'a Scope, words: &'a [u32]) -> Self {
        let (reads, locals) = (SmallVec::new(), SmallVec::new());
        Self { scope, words, named: &|_| None, reads, locals, frame: 0, steps: 0, depth: 0 }
    }

    pub fn with_names(self, named: &'a dyn Fn(&str) -> Option<u32>) -> Self {
        Self { named, ..self }
    }

    fn spend(&mut self, steps: usize, span: Span) -> Evaluated<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            return Err(Fault::of_value(format!("the evaluation takes more than {MAX_STEPS} steps"), span));
        }
        Ok(())
    }

    fn nested<T>(&mut self, span: Span, run: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<T> {
        self.spend(1, span)?;
        if self.depth == MAX_DEPTH {
            return Err(Fault::new(format!("the evaluation nests more than {MAX_DEPTH} levels deep"), span));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// Runs code that cannot see the present locals.
    fn in_new_frame<T>(&mut self, run: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<T> {
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        let result = run(self);
        self.locals.truncate(std::mem::replace(&mut self.frame, outer));
        result
    }
}

//! Resolves names and types, turning the syntax tree into a [`Program`].

mod access;
mod buffers;
mod calls;
mod declarations;
mod entries;
mod expressions;
mod initializers;
mod intrinsics;
mod loops;
mod macros;
mod statements;
mod textures;
mod types;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use entries::Compiled;

use super::ir::*;
use super::ty::Ty;
use crate::preprocess::MacroUses;
use crate::source::{Diagnostic, Span};
use crate::syntax::{self, Ident, Modifiers};

/// Why a piece of source has no translation.
enum Problem {
    /// Microsoft's compiler would refuse it too.
    Error(Diagnostic),
    /// It is sound HLSL. Only the shaders that reach it cannot run.
    Unsupported(String, Span),
}

type Checked<T> = Result<T, Box<Problem>>;

fn error<T>(message: impl Into<String>, span: Span) -> Checked<T> {
    Err(Box::new(Problem::Error(Diagnostic::error(message, span))))
}

fn unsupported<T>(what: impl Into<String>, span: Span) -> Checked<T> {
    Err(Box::new(Problem::Unsupported(what.into(), span)))
}

/// Checks a file, giving the program with its warnings, or errors.
///
/// `lone` is the shader to compile from a file that is not used as an effect.
pub(super) fn check<'a>(
    unit: &'a syntax::Unit,
    macro_uses: &'a MacroUses,
    lone: Option<&'a syntax::Compile>,
) -> Result<(Program<'a>, Compiled, Vec<Diagnostic>), Vec<Diagnostic>> {
    let mut checker = Checker { scopes: vec![Scope::default()], is_effect: lone.is_none(), ..Checker::default() };
    checker.macros.uses = Some(macro_uses);
    checker.items(&unit.items, None);
    for (compile, namespace) in std::mem::take(&mut checker.compiles).into_iter().chain(lone.zip(Some(String::new()))) {
        checker.namespace = namespace;
        checker.compile(compile);
    }
    checker.place_macro_constants();
    if checker.errors.is_empty() {
        Ok((checker.program, checker.compiled, checker.warnings))
    } else {
        Err(checker.errors)
    }
}

#[derive(Default)]
struct Scope {
    variables: FxHashMap<Arc<str>, VariableId>,
    /// With the `row_major` or `column_major` of a `typedef`.
    types: FxHashMap<Arc<str>, (Ty, Modifiers)>,
}

#[derive(Default)]
struct Checker<'a> {
    program: Program<'a>,
    compiled: Compiled,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    is_effect: bool,
    /// The global scope comes first.
    scopes: Vec<Scope>,
    overloads: FxHashMap<Arc<str>, Vec<FunctionId>>,
    /// What the enclosing namespaces put before a name: `a::b::`.
    namespace: String,
    /// What the body or the initialiser being checked refers to.
    uses: Uses,
    body: Body,
    /// The defaults of `const` parameters, which array sizes may use.
    defaults: FxHashMap<VariableId, Numbers>,
    in_array_size: bool,
    macros: macros::Macros<'a>,
    /// The variable whose initialiser is being checked.
    initializing: Option<(Arc<str>, Ty)>,
    /// The `compile` expressions, each with its namespace. They may name functions that are defined later.
    compiles: Vec<(&'a syntax::Compile, String)>,
}

/// What is known of the function being checked.
#[derive(Default)]
struct Body {
    function: Option<FunctionId>,
    /// The object, in a method.
    this: Option<VariableId>,
    has_effects: bool,
    in_loop: bool,
    in_switch: bool,
    /// The number of the first variable declared in the innermost branch or loop.
    first_in_branch: VariableId,
    /// Variables of `for` loops and of cases that have ended. HLSL leaves them in scope.
    lingering: FxHashSet<VariableId>,
}

impl<'a> Checker<'a> {
    /// Notes a problem, so that checking can go on.
    fn recover<T>(&mut self, checked: Checked<T>) -> Option<T> {
        match checked.map_err(|problem| *problem) {
            Ok(value) => return Some(value),
            Err(Problem::Error(diagnostic)) => self.errors.push(diagnostic),
            Err(Problem::Unsupported(what, span)) => _ = self.uses.unsupported.get_or_insert((what, span)),
        }
        None
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::default());
        let checked = check(self);
        self.scopes.pop();
        checked
    }

    /// Runs `check`, and gives what it referred to.
    fn recording<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Uses) {
        let outer = std::mem::take(&mut self.uses);
        let checked = check(self);
        (checked, std::mem::replace(&mut self.uses, outer))
    }

    fn scope(&mut self) -> &mut Scope {
        let innermost = self.scopes.len() - 1;
        &mut self.scopes[innermost]
    }

    /// The name under which something declared here is filed.
    fn qualified(&self, name: &Arc<str>) -> Arc<str> {
        let is_plain = self.namespace.is_empty() || self.scopes.len() > 1;
        if is_plain { name.clone() } else { format!("{}{name}", self.namespace).into() }
    }

    /// Seeks `name` in each enclosing namespace, from the innermost outwards.
    fn in_namespaces<T>(&self, name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        let mut prefixes = self.namespace.rmatch_indices("::").map(|(end, _)| &self.namespace[..end + 2]);
        prefixes.find_map(|prefix| find(&format!("{prefix}{name}"))).or_else(|| find(name))
    }

    fn lookup<T: Clone>(&self, name: &str, table: impl Fn(&Scope) -> &FxHashMap<Arc<str>, T>) -> Option<T> {
        let local = self.scopes[1..].iter().rev().find_map(|scope| table(scope).get(name));
        local.or_else(|| self.in_namespaces(name, |name| table(&self.scopes[0]).get(name))).cloned()
    }

    /// Adds a variable that is in no scope yet.
    fn add_variable(&mut self, name: Ident, ty: Ty, storage: Storage, modifiers: Modifiers) -> VariableId {
        let id = self.program.variables.len();
        let objects = match storage {
            Storage::Local | Storage::Static => vec![ObjectRef::Unset; ty.size().objects],
            Storage::Uniform(_) | Storage::Argument => self.add_slots(id, &ty, String::new()),
        };
        let (syntax, initializer, uses, value, is_written, outlives_block) = Default::default();
        let variable = Variable {
            name,
            ty,
            storage,
            modifiers,
            syntax,
            initializer,
            uses,
            value,
            objects,
            is_written,
            outlives_block,
        };
        self.program.variables.push(variable);
        id
    }

    fn add_slots(&mut self, variable: VariableId, ty: &Ty, path: String) -> Vec<ObjectRef> {
        let parts: Vec<(String, &Ty)> = match ty {
            _ if ty.size().objects == 0 => Vec::new(),
            Ty::Array(element, count) => (0..*count).map(|index| (index.to_string(), &**element)).collect(),
            Ty::Struct(definition) => {
                definition.fields.iter().map(|field| (field.name.to_string(), &field.ty)).collect()
            }
            _ => {
                self.program.slots.push(Slot { variable, path, ty: ty.clone() });
                return vec![ObjectRef::Slot(self.program.slots.len() - 1)];
            }
        };
        parts.into_iter().flat_map(|(step, ty)| self.add_slots(variable, ty, format!("{path}_{step}"))).collect()
    }

    /// Puts a variable in the innermost scope.
    fn bind(&mut self, variable: VariableId) -> Checked<()> {
        let Ident { name, span } = self.program.variables[variable].name.clone();
        let key = self.qualified(&name);
        match self.scope().variables.insert(key, variable) {
            Some(earlier) if !self.body.lingering.contains(&earlier) => {
                error(format!("`{name}` is declared twice"), span)
            }
            _ => Ok(()),
        }
    }

    /// Keeps `value` in a new variable. Gives the step that does so, and the variable.
    fn temporary(&mut self, name: &str, value: Expr) -> (Expr, Expr) {
        let name = Ident { name: name.into(), span: Span::default() };
        let variable = self.add_variable(name, value.ty.clone(), Storage::Local, Modifiers::CONST);
        let read = Expr::new(ExprKind::Variable(variable), value.ty.clone());
        (Expr::new(ExprKind::Let(variable, Box::new(value)), Ty::Void), read)
    }
}

impl ObjectRef {
    /// Every slot that it may be, or `None` if it may be unset.
    fn slots(&self) -> Option<Vec<SlotId>> {
        match self {
            ObjectRef::Slot(slot) => Some(vec![*slot]),
            ObjectRef::Choice(_, options) => {
                Some(options.iter().map(Self::slots).collect::<Option<Vec<_>>>()?.concat())
            }
            ObjectRef::Unset => None,
        }
    }
}

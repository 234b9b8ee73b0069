//! From text to a [`Description`].

use rustc_hash::FxHashMap;

use super::link::Compilation;
use super::{Description, Object, ObjectId, block};
use crate::Error;
use crate::evaluate::{Evaluated, Evaluator, Fault};
use crate::shader::Module;
use crate::source::{Diagnostic, Sources, Span};
use crate::syntax::{self, Expr, Group, Register, Unit};

/// Loading stops after this many errors.
const MAX_ERRORS: usize = 20;

/// Builds a description in two rounds, so that states may name what is declared later or only in the WGSL: first
/// the parameters, then what objects and passes hold.
pub(super) struct Loader<'u> {
    pub effect: Description,
    /// Without one, shaders are left out and only the states are checked.
    pub module: Option<&'u Module>,
    /// Whether the program may know every register, as it does for a shader without an effect.
    pub all_registers_known: bool,
    /// How each parameter was declared.
    pub placements: Vec<Placement<'u>>,
    /// The objects that name a register.
    pub registered_objects: Vec<usize>,
    /// Numeric parameters, by the name of their twin.
    pub twins: FxHashMap<String, usize>,
    /// Textures and samplers, by the name of their twin.
    pub object_twins: FxHashMap<String, ObjectTwin>,
    /// Objects that wait for the second round, in the order of their ids.
    pub pending_objects: Vec<(ObjectId, syntax::Object, &'u Expr)>,
    pub pending_techniques: Vec<(Option<&'u Group>, &'u syntax::Technique)>,
    pub compiled: FxHashMap<Compilation, ObjectId>,
    /// The first error in the WGSL.
    pub shader_error: Option<Error>,
    pub rows_spent: usize,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Placement<'u> {
    pub registers: &'u [Register],
    pub row_major: bool,
    pub in_block: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct ObjectTwin {
    pub id: ObjectId,
    pub parameter: usize,
    /// How many objects come before it in its parameter.
    pub offset: u32,
}

impl Description {
    /// Loads an effect in relume's format. `name` is the file's name in messages.
    ///
    /// # Errors
    /// If the WGSL or its block is wrong.
    pub fn from_wgsl(name: &str, text: &str) -> Result<Self, Error> {
        Self::from_block(name, text, false)
    }

    pub(super) fn from_block(name: &str, text: &str, all_registers_known: bool) -> Result<Self, Error> {
        let text = text.trim_prefix('\u{FEFF}');
        let module = Module::parse(name, text)?;
        let mut sources = Sources::default();
        let whole = sources.add(name, text, None);
        let blocks = block::blocks(text);
        if blocks.is_empty() {
            let missing = Diagnostic::error(format!("{name} has no `/*fx ... */` block"), None);
            return Err(sources.error([missing.with_note("an effect declares its techniques in that comment")]));
        }
        let mut unit = Unit::default();
        for block in blocks {
            unit.items.extend(syntax::parse(&sources, whole.slice(block)).map_err(|all| sources.error(all))?.items);
        }
        let loaded = Loader { all_registers_known, ..Loader::new(name, sources, Some(&module)) }.run(&unit)?;
        Ok(Self { whole, ..loaded })
    }
}

impl<'u> Loader<'u> {
    pub fn new(name: &str, sources: Sources, module: Option<&'u Module>) -> Self {
        let (objects, values) = (vec![Object::Null], vec![[0; 4]]);
        Self {
            effect: Description { name: name.to_owned(), sources, objects, values, ..Description::default() },
            module,
            all_registers_known: false,
            placements: Vec::new(),
            registered_objects: Vec::new(),
            twins: FxHashMap::default(),
            object_twins: FxHashMap::default(),
            pending_objects: Vec::new(),
            pending_techniques: Vec::new(),
            compiled: FxHashMap::default(),
            shader_error: None,
            rows_spent: 0,
            diagnostics: Vec::new(),
        }
    }

    pub fn run(mut self, unit: &'u Unit) -> Result<Description, Error> {
        self.declare_items(&unit.items, None);
        self.attempt(Self::declare_module);
        // An error in a declaration would only cause more in what uses it.
        if self.diagnostics.is_empty() {
            self.define_objects();
            self.define_techniques();
        }
        match self.shader_error {
            _ if !self.diagnostics.is_empty() => Err(self.effect.sources.error(self.diagnostics)),
            Some(error) => Err(error),
            None => Ok(self.effect),
        }
    }

    /// Runs one step, and keeps its error so that the next can go on.
    pub fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Evaluated<T>) -> Option<T> {
        if self.diagnostics.len() >= MAX_ERRORS {
            return None;
        }
        step(self).map_err(|Fault { diagnostic, .. }| self.diagnostics.push(*diagnostic)).ok()
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(&self.effect.scope, self.effect.words())
    }
}

//! Gives everything a name that WGSL allows, which is the author's wherever it can be.

use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::hlsl::ir::Program;

/// No name hides another: a local differs from every global and from every local in scope.
pub(super) struct Names<'p> {
    /// All that the author wrote, which made-up names keep clear of.
    authored: FxHashSet<&'p str>,
    globals: FxHashSet<String>,
    locals: FxHashSet<String>,
    /// The locals in order, each with its stem and the number that the stem had before.
    stack: Vec<(String, String, usize)>,
    /// The last number put after each stem.
    numbers: FxHashMap<String, usize>,
}

impl<'p> Names<'p> {
    pub fn new(program: &'p Program) -> Self {
        let variables =
            program.variables.iter().filter(|variable| variable.syntax.is_some()).map(|variable| &*variable.name.name);
        let functions = program.functions.iter().map(|function| &*function.name.name);
        let authored = variables.chain(functions).chain(program.structs.iter().map(|each| &*each.name)).collect();
        let (globals, locals, stack, numbers) = Default::default();
        Self { authored, globals, locals, stack, numbers }
    }

    /// Whether `name` is unused and allowed. One of the author's names is free only if it is `own`.
    pub fn is_free(&self, name: &str, own: &str) -> bool {
        let is_taken = self.globals.contains(name) || self.locals.contains(name);
        !is_taken && !is_predeclared(name) && (name == own || !self.authored.contains(name))
    }

    pub fn is_authored(&self, name: &str) -> bool {
        self.authored.contains(name)
    }

    pub fn take(&mut self, name: &str) {
        self.globals.insert(name.to_owned());
    }

    /// A module-level name for something that the author called `name`.
    pub fn global(&mut self, name: &str) -> String {
        let (chosen, ..) = self.choose(name, name);
        self.take(&chosen);
        chosen
    }

    pub fn made_up_global(&mut self, stem: &str) -> String {
        let (chosen, ..) = self.choose(stem, "");
        self.take(&chosen);
        chosen
    }

    pub fn local(&mut self, name: &str) -> String {
        self.push(name, name)
    }

    pub fn made_up_local(&mut self, stem: &str) -> String {
        self.push(stem, "")
    }

    fn push(&mut self, name: &str, own: &str) -> String {
        let entry = self.choose(name, own);
        let chosen = entry.0.clone();
        self.locals.insert(chosen.clone());
        self.stack.push(entry);
        chosen
    }

    pub fn mark(&self) -> usize {
        self.stack.len()
    }

    /// Frees the locals named since `mark`.
    pub fn release(&mut self, mark: usize) {
        for (name, stem, number) in self.stack.drain(mark..).rev() {
            self.locals.remove(&name);
            if let Some(last) = self.numbers.get_mut(&stem) {
                *last = number;
            }
        }
    }

    fn choose(&mut self, name: &str, own: &str) -> (String, String, usize) {
        let stem = identifier(name);
        let plain = if is_predeclared(&stem) { format!("{stem}_") } else { stem.clone() };
        if self.is_free(&plain, own) {
            return (plain, String::new(), 0);
        }
        let before = self.numbers.get(&stem).copied().unwrap_or(0);
        let mut number = before + 1;
        while !self.is_free(&format!("{stem}_{number}"), "") {
            number += 1;
        }
        self.numbers.insert(stem.clone(), number);
        (format!("{stem}_{number}"), stem, before)
    }
}

/// `name` without what no WGSL identifier may have: `::`, or two underscores at the start.
pub(super) fn identifier(name: &str) -> String {
    let name = name.replace("::", "_");
    if name == "_" || name.starts_with("__") { format!("u{name}") } else { name }
}

/// A name for a struct's member, which may be that of a type or a built-in function.
pub(super) fn member(name: &str) -> String {
    let name = identifier(name);
    if is_keyword(&name) { name + "_" } else { name }
}

pub(super) fn is_keyword(name: &str) -> bool {
    RESERVED_SET.contains(name)
}

/// Whether WGSL, or the effect format, gives the name a meaning.
fn is_predeclared(name: &str) -> bool {
    is_keyword(name)
        || BUILTIN_IDENTIFIER_SET.contains(name)
        || matches!(name, "emit" | "restart_strip" | "with_depth" | "binding_array")
        || matches!(
            name.as_bytes(),
            [b'v', b'e', b'c', b'2'..=b'4', _] | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', _]
        )
}

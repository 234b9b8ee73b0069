//! Macros that are constants, such as `#define LIGHTS 3`. They become constants of the same name.

use std::collections::BTreeMap;

use super::{Checked, Checker};
use crate::hlsl::ir::{Declared, Expr, ExprKind, Storage, VariableId};
use crate::preprocess::{Definition, MacroUses};
use crate::syntax::{self, Modifiers};

#[derive(Default)]
pub(super) struct Macros<'a> {
    /// `None` inside a macro's text, all of whose parts have the place of its use.
    pub uses: Option<&'a MacroUses>,
    /// By the place of the definition.
    constants: BTreeMap<u32, (VariableId, &'a Definition)>,
}

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a syntax::Expr) -> Checked<Expr> {
        let Some(definition) = self.macros.uses.and_then(|uses| uses.get(&expr.span)) else {
            return self.as_written(expr);
        };
        let uses = self.macros.uses.take();
        let checked = self.as_written(expr);
        self.macros.uses = uses;
        self.by_name(checked?, definition)
    }

    /// The constant that is named after a macro, if `value` is the same as at the macro's first use.
    fn by_name(&mut self, value: Expr, definition: &'a Definition) -> Checked<Expr> {
        if !value.ty.is_row() || !value.is_always(f64::is_finite) {
            return Ok(value);
        }
        let name = &definition.name;
        let id = match self.macros.constants.get(&name.span.start) {
            Some(&(id, _)) => id,
            None => {
                let id = self.add_variable(name.clone(), value.ty.clone(), Storage::Static, Modifiers::CONST);
                let literal = Expr { kind: ExprKind::Literal, ..value.clone() };
                self.start_with(id, Some(&literal));
                self.program.variables[id].initializer = Some(literal);
                self.macros.constants.insert(name.span.start, (id, definition));
                id
            }
        };
        let constant = &self.program.variables[id];
        if constant.ty == value.ty && constant.value == value.value { self.variable(id, name.span) } else { Ok(value) }
    }

    /// Puts the constants at the top of the file, in the order of their definitions.
    pub(super) fn place_macro_constants(&mut self) {
        let constants = self.macros.constants.values();
        let declared = constants.map(|&(id, definition)| (Declared::Variable(id), Some(&definition.trivia)));
        self.program.order.splice(..0, declared);
    }
}

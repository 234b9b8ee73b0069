//! Items: globals, buffers, namespaces and functions.

use std::sync::Arc;

use super::{Body, Checked, Checker, ObjectRef, error};
use crate::hlsl::block::registers::lies_as_in_direct3d;
use crate::hlsl::ir::*;
use crate::hlsl::ty::Ty;
use crate::source::Diagnostic;
use crate::syntax::{self, Ident, ItemKind, Modifiers, Trivia, TypeKind};

/// The most functions of one name. Each call weighs them all.
const MAX_OVERLOADS: usize = 256;
/// The modifiers that a `typedef` passes on.
const OF_TYPE: Modifiers = Modifiers::CONST.union(Modifiers::ROW_MAJOR).union(Modifiers::COLUMN_MAJOR);

impl<'a> Checker<'a> {
    pub(super) fn items(&mut self, items: &'a [syntax::Item], buffer: Option<usize>) {
        for item in items {
            let checked = self.item(item, buffer);
            self.recover(checked);
        }
    }

    fn item(&mut self, item: &'a syntax::Item, buffer: Option<usize>) -> Checked<()> {
        match &item.kind {
            ItemKind::Declaration(declaration) => self.global(declaration, &item.trivia, buffer)?,
            ItemKind::Function(function) => self.function(function, Some(&item.trivia), None)?,
            ItemKind::Buffer(buffer) => {
                let id = self.program.buffers.len();
                self.program.buffers.push(buffer.header.name.name.clone());
                self.program.order.push((Declared::Buffer(id), Some(&item.trivia)));
                self.items(&buffer.members, Some(id));
            }
            ItemKind::Technique(technique) if self.is_effect => {
                let states = technique.passes.iter().flat_map(|pass| &pass.states);
                states.flat_map(syntax::State::expressions).for_each(|value| self.find_compiles(value));
            }
            ItemKind::Technique(_) => {}
            ItemKind::Group(group) => self.items(&group.members, None),
            ItemKind::Namespace(name, items) => self.inside(&name.name, |checker| checker.items(items, buffer)),
            ItemKind::Empty => self.program.order.push((Declared::Nothing, Some(&item.trivia))),
        }
        Ok(())
    }

    pub(super) fn inside<T>(&mut self, namespace: &str, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.namespace.len();
        self.namespace.extend([namespace, "::"]);
        let checked = check(self);
        self.namespace.truncate(outer);
        checked
    }

    pub(super) fn global(
        &mut self,
        declaration: &'a syntax::Declaration,
        trivia: &'a Trivia,
        buffer: Option<usize>,
    ) -> Checked<()> {
        let mut trivia = Some(trivia);
        let struct_trivia = trivia.take_if(|_| matches!(declaration.ty.kind, TypeKind::Struct(_)));
        let Some((element, modifiers)) = self.declared_type(declaration, struct_trivia)? else { return Ok(()) };
        for variable in &declaration.variables {
            let has_states = variable.initializer.as_ref().is_none_or(is_effect_value);
            let is_static = modifiers.contains(Modifiers::STATIC) && !(element.numbers() == 0 && has_states);
            let checked = match is_static {
                true => self.static_variable(element.clone(), modifiers, variable),
                false => self.parameter(element.clone(), modifiers, variable, buffer),
            };
            if let Some(id) = self.recover(checked) {
                self.program.order.push((Declared::Variable(id), trivia.take()));
            }
        }
        Ok(())
    }

    /// The type and the modifiers of a declaration's variables, or `None` once its `typedef`s are filed.
    pub(super) fn declared_type(
        &mut self,
        declaration: &'a syntax::Declaration,
        trivia: Option<&'a Trivia>,
    ) -> Checked<Option<(Ty, Modifiers)>> {
        let mut modifiers = declaration.modifiers;
        let element = self.ty(&declaration.ty, &mut modifiers, trivia)?;
        if let (Ty::Struct(unnamed), TypeKind::Struct(definition)) = (&element, &declaration.ty.kind)
            && let (None, Some(first)) = (&definition.name, declaration.variables.first())
        {
            let suffix = if modifiers.contains(Modifiers::TYPEDEF) { "" } else { "_type" };
            self.program.struct_names.insert(unnamed.id, format!("{}{suffix}", first.name.name));
        }
        if !modifiers.contains(Modifiers::TYPEDEF) {
            return Ok(Some((element, modifiers)));
        }
        for alias in &declaration.variables {
            let (name, ty) = (self.qualified(&alias.name.name), self.sized(element.clone(), alias, 0)?);
            let is_by_rows = element.is_matrix() && modifiers.is_row_major();
            let order = if is_by_rows { Modifiers::ROW_MAJOR_BY_DEFAULT } else { Modifiers::empty() };
            self.scope().types.insert(name, (ty, modifiers & OF_TYPE | order));
        }
        Ok(None)
    }

    /// Declares a parameter of the effect. The block evaluates its default; here that only sizes arrays.
    fn parameter(
        &mut self,
        element: Ty,
        modifiers: Modifiers,
        variable: &'a syntax::Variable,
        buffer: Option<usize>,
    ) -> Checked<VariableId> {
        let (ty, default) = match &variable.initializer {
            Some(value) if element.size().objects > 0 => {
                if self.is_effect {
                    self.find_compiles(value);
                }
                (self.sized_by_list(element, variable, value)?, None)
            }
            _ => self.recording(|checker| checker.initialized(element, variable)).0?,
        };
        if let Some(register) = variable.registers.first().filter(|_| !lies_as_in_direct3d(&ty, modifiers)) {
            let message = format!("`{ty}` does not lie in its registers as it does in Direct3D");
            self.warnings.push(Diagnostic::warning(message, register.span).with_note("set it by name"));
        }
        let id = self.declare(variable, ty, Storage::Uniform(buffer), modifiers)?;
        if let Some(value) = default.and_then(|default| default.value).filter(|_| modifiers.contains(Modifiers::CONST))
        {
            self.defaults.insert(id, value);
        }
        Ok(id)
    }

    pub(super) fn static_variable(
        &mut self,
        element: Ty,
        modifiers: Modifiers,
        variable: &'a syntax::Variable,
    ) -> Checked<VariableId> {
        let (checked, uses) = self.recording(|checker| checker.initialized(element, variable));
        let (ty, initializer) = checked?;
        let id = self.declare(variable, ty, Storage::Static, modifiers)?;
        self.start_with(id, initializer.as_ref());
        let declared = &mut self.program.variables[id];
        (declared.initializer, declared.uses) = (initializer, uses);
        Ok(id)
    }

    pub(super) fn declare(
        &mut self,
        syntax: &'a syntax::Variable,
        ty: Ty,
        storage: Storage,
        modifiers: Modifiers,
    ) -> Checked<VariableId> {
        let id = self.add_variable(syntax.name.clone(), ty, storage, modifiers);
        self.program.variables[id].syntax = Some(syntax);
        self.bind(id).map(|()| id)
    }

    /// Gives a variable what is known of its initialiser.
    pub(super) fn start_with(&mut self, id: VariableId, initializer: Option<&Expr>) {
        let variable = &mut self.program.variables[id];
        if let Some(initializer) = initializer {
            variable.objects.clone_from(&initializer.objects);
            variable.value = initializer.value.clone().filter(|_| variable.modifiers.contains(Modifiers::CONST));
        }
    }

    /// Declares or defines a function, or a method of `owner`. Without `trivia`, its body is left for later.
    pub(super) fn function(
        &mut self,
        syntax: &'a syntax::Function,
        trivia: Option<&'a Trivia>,
        owner: Option<Ty>,
    ) -> Checked<()> {
        let (owner, name): (_, Arc<str>) = match (owner, syntax.name.name.rsplit_once("::")) {
            (Some(owner), _) => (Some(owner.clone()), format!("{owner}::{}", syntax.name.name).into()),
            (None, path) => {
                let owner = path.and_then(|(owner, _)| self.lookup(owner, |scope| &scope.types));
                (owner.map(|(ty, _)| ty), self.qualified(&syntax.name.name))
            }
        };
        let namespace = name.rsplit_once("::").map_or_default(|(path, _)| format!("{path}::"));
        let outer = (std::mem::take(&mut self.body), std::mem::replace(&mut self.namespace, namespace));
        let owner = owner.filter(|_| !syntax.modifiers.contains(Modifiers::STATIC));
        let checked = self.scoped(|checker| {
            let id = checker.signature(syntax, Ident { name, span: syntax.name.span }, owner)?;
            if let (Some(body), Some(_)) = (&syntax.body, trivia) {
                checker.define(id, body);
                checker.program.order.push((Declared::Function(id), trivia));
            }
            Ok(())
        });
        (self.body, self.namespace) = outer;
        checked
    }

    fn signature(&mut self, syntax: &'a syntax::Function, name: Ident, owner: Option<Ty>) -> Checked<FunctionId> {
        let result = self.plain_ty(&syntax.result)?;
        let mut parameters = Vec::new();
        if let Some(owner) = owner {
            let this = Ident { name: "this".into(), span: name.span };
            let this = self.add_variable(this, owner, Storage::Argument, Modifiers::IN | Modifiers::OUT);
            self.bind(this)?;
            self.body.this = Some(this);
            parameters.push(this);
        }
        for parameter in &syntax.parameters {
            let mut modifiers = parameter.modifiers;
            let element = self.ty(&parameter.ty, &mut modifiers, None)?;
            let (checked, uses) = self.recording(|checker| checker.initialized(element, &parameter.variable));
            let (ty, default) = checked?;
            let id = self.declare(&parameter.variable, ty, Storage::Argument, modifiers)?;
            (self.program.variables[id].initializer, self.program.variables[id].uses) = (default, uses);
            parameters.push(id);
        }
        let objects = parameters.iter().flat_map(|&parameter| &self.program.variables[parameter].objects);
        let slots = objects.filter_map(ObjectRef::slots).flatten().collect();
        self.file(Function {
            name,
            syntax,
            parameters,
            slots,
            result,
            returned: Vec::new(),
            body: None,
            uses: Uses::default(),
            has_effects: true,
        })
    }

    /// Adds a function to its overloads, in the place of its prototype if it has one.
    fn file(&mut self, function: Function<'a>) -> Checked<FunctionId> {
        let Program { variables, functions, .. } = &mut self.program;
        let overloads = self.overloads.entry(function.name.name.clone()).or_default();
        let types = |function: &Function| -> Vec<_> {
            function.parameters.iter().map(|&id| (variables[id].ty.clone(), variables[id].is_output())).collect()
        };
        let Some(&id) = overloads.iter().find(|&&other| types(&functions[other]) == types(&function)) else {
            if overloads.len() == MAX_OVERLOADS {
                return error(
                    format!("`{}` has more than {MAX_OVERLOADS} overloads", function.name.name),
                    function.name.span,
                );
            }
            overloads.push(functions.len());
            functions.push(function);
            return Ok(functions.len() - 1);
        };
        if function.syntax.body.is_some() {
            if functions[id].body.is_some() || functions[id].result != function.result {
                return error(format!("`{}` is defined twice", function.name.name), function.name.span);
            }
            for (&earlier, &later) in functions[id].parameters.iter().zip(&function.parameters) {
                if variables[later].initializer.is_none() {
                    variables[later].initializer = variables[earlier].initializer.take();
                    variables[later].uses = std::mem::take(&mut variables[earlier].uses);
                }
            }
            functions[id] = function;
        }
        Ok(id)
    }

    fn define(&mut self, id: FunctionId, statements: &'a [syntax::Statement]) {
        self.body = Body { function: Some(id), this: self.body.this, ..Body::default() };
        let (body, uses) = self.recording(|checker| checker.scoped(|checker| checker.statements(statements)));
        if let Some(this) = self.body.this.map(|this| &mut self.program.variables[this]) {
            this.modifiers.set(Modifiers::OUT, this.is_written);
        }
        let function = &mut self.program.functions[id];

        (function.body, function.uses, function.has_effects) = (Some(body), uses, self.body.has_effects);
    }
}

/// Whether it is a state block or a shader, which only the effect framework evaluates.
fn is_effect_value(value: &syntax::Expr) -> bool {
    match &value.kind {
        syntax::ExprKind::List(elements) => elements.iter().any(is_effect_value),
        kind => matches!(kind, syntax::ExprKind::States(_) | syntax::ExprKind::Compile(_) | syntax::ExprKind::Assembly),
    }
}

//! Calls of the author's functions and methods, and the choice among overloads.

use super::access::MAX_CHOICES;
use super::{Checked, Checker, Problem, error, unsupported};
use crate::hlsl::intrinsics;
use crate::hlsl::ir::*;
use crate::hlsl::ty::Ty;
use crate::source::{Diagnostic, Span};
use crate::syntax::{self, Ident, Object};

/// What an overload pays for cutting an argument short. It outweighs every other conversion.
const TRUNCATION: usize = 1 << 20;

impl<'a> Checker<'a> {
    pub(super) fn overloads_of(&self, name: &str) -> Vec<FunctionId> {
        self.in_namespaces(name, |name| self.overloads.get(name)).cloned().unwrap_or_default()
    }

    pub(super) fn call(&mut self, name: &Ident, arguments: &'a [syntax::Expr], span: Span) -> Checked<Expr> {
        let arguments = self.exprs(arguments)?;
        self.call_with(name, arguments, span)
    }

    fn call_with(&mut self, name: &Ident, mut arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
        let mut overloads = self.overloads_of(&name.name);
        let intrinsic = intrinsics::find(&name.name).filter(|intrinsic| intrinsic.arity == arguments.len());
        let is_built_in = intrinsic.is_some() || super::textures::is_legacy_lookup(&name.name);
        if is_built_in {
            overloads.retain(|&overload| Some(overload) != self.body.function);
        } else if let (Some(this), Some(&first)) = (self.body.this, overloads.first())
            && self.program.functions[first].parameters.len() > self.program.functions[first].syntax.parameters.len()
        {
            arguments.insert(0, self.variable(this, span)?);
        }
        match (self.best(&overloads, &arguments), intrinsic) {
            (Some((cost, function)), _) if cost < TRUNCATION || !is_built_in => self.invoke(function, arguments, span),
            (_, Some(intrinsic)) => self.intrinsic(intrinsic, arguments, span),
            _ if is_built_in => self.legacy_lookup(&name.name, arguments, span),
            _ if !overloads.is_empty() => Err(self.no_overload(name, &overloads, &arguments)),
            _ if &*name.name == "asuint" && arguments.len() == 3 => unsupported("`asuint` of a `double`", span),
            _ if intrinsics::is_unsupported(&name.name) => unsupported(format!("`{}`", name.name), span),
            _ => match intrinsics::find(&name.name) {
                Some(intrinsic) => {
                    error(format!("`{}` takes {} arguments, not {}", name.name, intrinsic.arity, arguments.len()), span)
                }
                None => error(format!("there is no function `{}`", name.name), name.span),
            },
        }
    }

    pub(super) fn method(
        &mut self,
        object: &'a syntax::Expr,
        name: &Ident,
        arguments: &'a [syntax::Expr],
        span: Span,
    ) -> Checked<Expr> {
        let (object, arguments) = (self.expr(object)?, self.exprs(arguments)?);
        self.method_with(object, name, arguments, span)
    }

    fn method_with(&mut self, object: Expr, name: &Ident, mut arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
        if let Some(vertex) = object.ty.stream() {
            self.body.has_effects = true;
            return match (&*name.name, arguments.pop()) {
                ("Append", Some(value)) if arguments.is_empty() => {
                    let ports = super::entries::vertex_ports(vertex, span)?;
                    Ok(Expr::new(ExprKind::Append(Box::new(value.convert(vertex, span)?), ports.into()), Ty::Void))
                }
                ("RestartStrip", None) => Ok(Expr::new(ExprKind::RestartStrip, Ty::Void)),
                _ => error("a stream has `Append(vertex)` and `RestartStrip()`", name.span),
            };
        }
        if let Ty::Object(Object::StructuredBuffer | Object::ByteAddressBuffer, _) = object.ty {
            return self.buffer_method(&object, name, arguments, span);
        } else if let Ty::Object(..) = object.ty {
            return self.texture_method(object, name, arguments, span);
        }
        let overloads = self.overloads_of(&format!("{}::{}", object.ty, name.name));
        if overloads.is_empty() {
            return error(format!("`{}` has no method `{}`", object.ty, name.name), name.span);
        }
        // A method that is called on a constant changes a copy.
        let is_variable = |root: VariableId| {
            let variable = &self.program.variables[root];
            !matches!(variable.storage, Storage::Uniform(_)) && !variable.modifiers.contains(syntax::Modifiers::CONST)
        };
        arguments.insert(0, if object.root().is_some_and(is_variable) { object } else { Expr::sequence(vec![object]) });
        match self.best(&overloads, &arguments) {
            Some((_, function)) => self.invoke(function, arguments, span),
            None => Err(self.no_overload(name, &overloads, &arguments[1..])),
        }
    }

    fn best(&self, overloads: &[FunctionId], arguments: &[Expr]) -> Option<(usize, FunctionId)> {
        overloads.iter().filter_map(|&function| Some((self.cost(function, arguments)?, function))).min()
    }

    fn cost(&self, function: FunctionId, arguments: &[Expr]) -> Option<usize> {
        let parameters = &self.program.functions[function].parameters;
        if parameters.get(arguments.len()..)?.iter().any(|&rest| self.program.variables[rest].initializer.is_none()) {
            return None;
        }
        let each = arguments.iter().zip(parameters).map(|(argument, &parameter)| {
            let parameter = &self.program.variables[parameter];
            let inward = if parameter.is_input() { conversion_cost(&argument.ty, &parameter.ty)? } else { 0 };
            Some(inward + if parameter.is_output() { conversion_cost(&parameter.ty, &argument.ty)? } else { 0 })
        });
        each.sum()
    }

    fn no_overload(&self, name: &Ident, overloads: &[FunctionId], arguments: &[Expr]) -> Box<Problem> {
        let list = |types: Vec<&Ty>| types.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let given = list(arguments.iter().map(|argument| &argument.ty).collect());
        let mut diagnostic = Diagnostic::error(format!("`{}` cannot be called with ({given})", name.name), name.span);
        diagnostic.notes.extend(overloads.iter().map(|&overload| {
            let parameters = self.program.functions[overload].parameters.iter();
            format!("it takes ({})", list(parameters.map(|&id| &self.program.variables[id].ty).collect()))
        }));
        Box::new(Problem::Error(diagnostic))
    }

    fn invoke(&mut self, id: FunctionId, arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
        let function = &self.program.functions[id];
        let (result, parameters, has_effects) =
            (function.result.clone(), function.parameters.clone(), function.has_effects);

        let is_method = parameters.len() > function.syntax.parameters.len();
        let (mut given, mut passed, mut has_outputs) = (arguments.into_iter(), Vec::new(), false);
        for (position, parameter) in parameters.into_iter().enumerate() {
            let argument = given.next().map_or_else(|| self.default_argument(parameter, span), Ok)?;
            let parameter = &self.program.variables[parameter];
            if !parameter.is_output() {
                passed.push(argument.converted(&parameter.ty));
                continue;
            }
            has_outputs = true;
            if !(is_method && position == 0 && argument.root().is_none()) {
                self.mark_written(&argument, span)?;
            }
            passed.push(argument);
        }
        self.pass_objects(id, passed.iter().flat_map(|argument| &argument.objects).enumerate(), span)?;
        self.body.has_effects |= has_effects;
        let objects = self.returned_objects(id, &passed);
        let mut call = Expr { objects, ..Expr::new(ExprKind::Call(id, passed), result) };
        call.has_effects |= has_effects || has_outputs;
        Ok(call)
    }

    /// The objects in the result of a call: globals, or what was passed for a parameter.
    fn returned_objects(&self, id: FunctionId, arguments: &[Expr]) -> Vec<ObjectRef> {
        let Function { returned, slots, result, .. } = &self.program.functions[id];
        let given = |slot: &SlotId| {
            slots.iter().zip(arguments.iter().flat_map(|argument| &argument.objects)).find(|(own, _)| *own == slot)
        };
        let mut objects: Vec<_> = returned
            .iter()
            .map(|slot| given(slot).map_or(ObjectRef::Slot(*slot), |(_, object)| object.clone()))
            .collect();
        objects.resize(result.size().objects, ObjectRef::Unset);
        objects
    }

    pub(super) fn default_argument(&mut self, parameter: VariableId, span: Span) -> Checked<Expr> {
        let parameter = &self.program.variables[parameter];
        self.uses.globals.extend(&parameter.uses.globals);
        self.uses.functions.extend(&parameter.uses.functions);
        let missing = || error(format!("`{}` needs an argument", parameter.name.name), span);
        parameter.initializer.clone().map_or_else(missing, Ok)
    }

    /// Notes a call of `function` with objects, each at its position among the function's slots.
    pub(super) fn pass_objects<'o>(
        &mut self,
        function: FunctionId,
        objects: impl Iterator<Item = (usize, &'o ObjectRef)>,
        span: Span,
    ) -> Checked<()> {
        self.uses.functions.push((function, span));
        let mut ways = 1;
        for (position, object) in objects {
            let slots = Self::slots_of(object, &mut ways, span)?;
            self.uses.passed.extend(slots.into_iter().map(|slot| (slot, function, position)));
        }
        Ok(())
    }

    /// The slots that an argument may be. `ways` counts the combinations of the call's arguments.
    pub(super) fn slots_of(object: &ObjectRef, ways: &mut usize, span: Span) -> Checked<Vec<SlotId>> {
        let Some(slots) = object.slots() else { return unsupported("a texture or a sampler that has no value", span) };
        *ways *= slots.len();
        if *ways > MAX_CHOICES {
            return unsupported(format!("a call that picks its textures in more than {MAX_CHOICES} ways"), span);
        }
        Ok(slots)
    }
}

/// How bad a conversion is: cutting is worst, then changing the kind of number, then its size, then spreading.
fn conversion_cost(from: &Ty, to: &Ty) -> Option<usize> {
    from.converts_to(to, false).then(|| {
        let shape = match to.numbers().cmp(&from.numbers()) {
            std::cmp::Ordering::Less => TRUNCATION,
            std::cmp::Ordering::Greater => 2,
            std::cmp::Ordering::Equal => {
                usize::from(from.with_scalar(syntax::Scalar::Float) != to.with_scalar(syntax::Scalar::Float))
            }
        };
        let is_integer = |ty: &Ty| matches!(ty.scalar(), Some(syntax::Scalar::Int | syntax::Scalar::Uint));
        let same_kind = (from.is_float() && to.is_float()) || (is_integer(from) && is_integer(to));
        let narrows = usize::from(to.scalar() < from.scalar() || to.scalar() == Some(syntax::Scalar::Half));
        shape + if from.scalar() == to.scalar() { 0 } else { 64 * narrows + if same_kind { 256 } else { 4096 } }
    })
}

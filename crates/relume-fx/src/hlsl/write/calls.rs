//! Calls of the author's functions. An `out` parameter is a pointer; HLSL copies its argument in and out.

use std::rc::Rc;

use super::Writer;
use super::value::{Cost, Form, Value};
use crate::hlsl::ir::{Expr, ExprKind, FunctionId, ObjectRef, SlotId, Storage};
use crate::hlsl::ty::Ty;

pub(super) fn pointer_to(variable: &Value) -> Value {
    let text =
        if variable.form == Form::Pointee { variable.text[1..].to_owned() } else { format!("&{}", variable.text) };
    Value::new(text, &variable.ty, Cost::Fixed)
}

impl Writer<'_> {
    /// `has_effects` makes the call a statement of its own, and `is_needed` keeps its result.
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Expr], has_effects: bool, is_needed: bool) -> Value {
        let program = self.program;
        let parameters: Vec<_> =
            program.functions[id].parameters.iter().map(|&each| &program.variables[each]).collect();
        let outputs = || arguments.iter().zip(&parameters).filter(|(_, parameter)| parameter.is_output());
        let last_effect = arguments.iter().rposition(|argument| argument.has_effects).unwrap_or(0);
        let (mut values, mut copies) = (Vec::new(), Vec::new());
        for (position, (argument, parameter)) in arguments.iter().zip(&parameters).enumerate() {
            if !parameter.is_output() {
                let value = self.expr(argument);
                values.push(if position < last_effect { self.frozen(value) } else { value });
                continue;
            }
            let is_alone = || outputs().filter(|(other, _)| other.root() == argument.root()).count() == 1;
            if let ExprKind::Variable(variable) = argument.kind
                && matches!(program.variables[variable].storage, Storage::Local | Storage::Argument)
                && self.type_name(&argument.ty) == self.type_name(&parameter.ty)
                && is_alone()
            {
                values.push(pointer_to(&self.variable(variable)));
                continue;
            }
            let place = self.place(argument, true);
            let start = parameter.is_input().then(|| self.load(&place)).map(|value| self.convert(value, &parameter.ty));
            let name = self.names.made_up_local(&format!("{}_arg", parameter.name.name));
            let copy = self.scratch(name, &parameter.ty, start.as_ref());
            values.push(pointer_to(&copy));
            copies.extend(argument.root().map(|_| (place, copy, &argument.ty)));
        }
        let objects: Vec<_> = arguments.iter().map(|argument| &argument.objects[..]).collect();
        let result = self.invoke(id, values, &objects, has_effects, is_needed);
        for (place, copy, ty) in copies {
            let value = self.convert(copy, ty);
            self.store(&place, value);
        }
        result
    }

    /// Calls a function with a value and the objects for each of its parameters.
    pub(super) fn invoke(
        &mut self,
        id: FunctionId,
        values: Vec<Value>,
        objects: &[&[ObjectRef]],
        has_effects: bool,
        is_needed: bool,
    ) -> Value {
        let function = &self.program.functions[id];
        let ty = if is_needed && function.result.numbers() > 0 { &function.result } else { &Ty::Void };
        let all = objects.concat();
        let is_chosen = all.iter().any(|object| matches!(object, ObjectRef::Choice(..)));
        let values: Vec<_> =
            values.into_iter().map(|value| if is_chosen { self.repeatable(value) } else { value }).collect();
        let result = self.with_slots(&all, ty, &|writer, slots| {
            let mut given = function.slots.iter().zip(slots);
            let mut arguments = Vec::new();
            for (value, own) in values.iter().zip(objects) {
                for (&parameter, &slot) in given.by_ref().take(own.len()) {
                    arguments.extend(writer.usage.views[parameter].iter().map(|&view| writer.view(slot, view)));
                }
                arguments.push(value.clone());
            }
            Value::wrapped_call(&writer.functions[id], &arguments, ty)
        });
        if has_effects && result.cost == Cost::Computed { self.bind("result", &result) } else { result }
    }

    /// Writes `call` with the slots that `objects` stand for, in a `switch` if they are picked at run time.
    /// If `ty` is `void`, the call becomes a statement.
    pub(super) fn with_slots(
        &mut self,
        objects: &[ObjectRef],
        ty: &Ty,
        call: &dyn Fn(&mut Self, &[SlotId]) -> Value,
    ) -> Value {
        let choice = objects.iter().find_map(|object| {
            if let ObjectRef::Choice(index, options) = object { Some((index, options.len())) } else { None }
        });
        let Some((index, count)) = choice else {
            let slots: Vec<_> =
                objects.iter().map(|object| if let ObjectRef::Slot(slot) = object { *slot } else { 0 }).collect();
            let value = call(self, &slots);
            if *ty != Ty::Void {
                return value;
            }
            self.line(format!("{};", value.text));
            return Value::nothing();
        };
        let selector = self.expr(index);
        let name = self.names.made_up_local("picked");
        let result = if *ty == Ty::Void { Value::nothing() } else { self.scratch(name, ty, None) };
        self.braces(&format!("switch {}", selector.text), |writer| {
            for option in 0..count {
                let settle = |object: &ObjectRef| match object {
                    ObjectRef::Choice(other, options) if Rc::ptr_eq(other, index) => options[option].clone(),
                    _ => object.clone(),
                };
                let label = if option + 1 == count { "default:".to_owned() } else { format!("case {option}:") };
                writer.braces(&label, |writer| {
                    let value = writer.with_slots(&objects.iter().map(settle).collect::<Vec<_>>(), ty, call);
                    if !value.is_nothing() {
                        writer.line(format!("{} = {};", result.text, value.text));
                    }
                });
            }
        });
        Value { cost: Cost::Fixed, ..result }
    }
}

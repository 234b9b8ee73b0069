//! The author's functions.

use super::Writer;
use super::textures::view_type;
use crate::hlsl::ir::{FunctionId, Statement, StatementKind, VariableId};

/// A heading with longer parameters than this has them on lines of their own.
const LONG_PARAMETERS: usize = 80;

impl Writer<'_> {
    pub(super) fn function(&mut self, id: FunctionId) {
        let function = &self.program.functions[id];
        let body = function.body.as_deref().unwrap_or_default();
        self.follow(&self.usage.functions[id]);
        self.scoped(|writer| {
            let mut slots = function.slots.as_slice();
            let (mut parameters, mut copies) = (Vec::new(), Vec::new());
            for &parameter in &function.parameters {
                let own = slots.split_off(..writer.program.variables[parameter].ty.size().objects).unwrap_or_default();
                writer.object_parameters(own, &mut parameters);
                writer.value_parameter(parameter, &mut parameters, &mut copies);
            }
            let result = (function.result.numbers() > 0).then(|| writer.type_name(&function.result));
            writer.braces(&heading(&writer.functions[id], &parameters, result.as_deref()), |writer| {
                copies.iter().for_each(|copy| writer.line(copy));
                writer.block(body);
                // HLSL accepts a function that ends in `discard` or in a loop that always returns.
                if let Some(result) = result.as_ref().filter(|_| !returns(body)) {
                    writer.line(format!("return {result}();"));
                }
            });
        });
    }

    fn object_parameters(&mut self, slots: &[usize], parameters: &mut Vec<String>) {
        for &id in slots {
            let slot = &self.program.slots[id];
            let stem = format!("{}{}", self.program.variables[slot.variable].name.name, slot.path);
            for &view in &self.usage.views[id] {
                let name =
                    self.names.local(&format!("{stem}{}", super::globals::view_suffix(view, &self.usage.views[id])));
                parameters.push(format!("{name}: {}", view_type(&slot.ty, view)));
                self.views.insert((id, view), name);
            }
        }
    }

    /// WGSL's parameters cannot change, so one that does is copied to a variable of its name.
    fn value_parameter(&mut self, id: VariableId, parameters: &mut Vec<String>, copies: &mut Vec<String>) {
        let variable = &self.program.variables[id];
        if variable.ty.numbers() == 0 {
            return;
        }
        let (name, ty) = (self.names.local(&variable.name.name), self.type_name(&variable.ty));
        if variable.is_output() {
            parameters.push(format!("{name}: ptr<function, {ty}>"));
        } else if variable.is_written {
            let given = self.names.made_up_local(&format!("{}_in", variable.name.name));
            parameters.push(format!("{given}: {ty}"));
            copies.push(format!("var {name} = {given};"));
        } else {
            parameters.push(format!("{name}: {ty}"));
        }
        self.variables[id] = if variable.is_output() { format!("*{name}") } else { name };
    }
}

pub(super) fn heading(name: &str, parameters: &[String], result: Option<&str>) -> String {
    let list = match parameters.join(", ") {
        list if list.len() > LONG_PARAMETERS => format!("\n    {},\n", parameters.join(",\n    ")),
        list => list,
    };
    format!("fn {name}({list}){}", result.map_or_default(|result| format!(" -> {result}")))
}

fn returns(block: &[Statement]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Return(_) => true,
        StatementKind::Block(inner) => returns(inner),
        StatementKind::If(branches, otherwise) => returns(otherwise) && branches.iter().all(|(_, body)| returns(body)),
        _ => false,
    })
}

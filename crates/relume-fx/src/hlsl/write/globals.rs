//! Module-level declarations: constant buffers, textures and samplers, constants and `static`s.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::textures::view_type;
use super::types::ALIGN;
use super::value::{Cost, Value};
use super::{Writer, names};
use crate::hlsl::ir::*;
use crate::syntax::{BinaryOp, Trivia, UnaryOp};

/// What the name of one of an object's `views` adds to the object's name.
pub(super) fn view_suffix(view: View, views: &BTreeSet<View>) -> &'static str {
    let is_first = |kin: &[View]| !kin.iter().any(|other| *other < view && views.contains(other));
    match view {
        View::Behind2D | View::Behind3D | View::BehindCube if is_first(&[View::Behind2D, View::Behind3D]) => "_texture",
        View::Behind3D => "_texture_3d",
        View::BehindCube => "_texture_cube",
        View::DepthTexture if !is_first(&[View::Texture]) => "_depth",
        View::ComparisonSampler if !is_first(&[View::Sampler]) => "_depth",
        _ => "",
    }
}

impl Writer<'_> {
    /// Names all that is declared at the top level. Parameters come first, since their names are an interface.
    pub(super) fn name_globals(&mut self) {
        let (program, usage) = (self.program, self.usage);
        let kept = || program.variables.iter().enumerate().filter(|(id, _)| usage.globals[*id].is_kept);
        let mut twins = FxHashSet::default();
        for (id, _) in kept().filter(|(_, variable)| matches!(variable.storage, Storage::Uniform(_))) {
            self.name_parameter(id, &mut twins);
        }
        self.name_structs();
        for (id, function) in program.functions.iter().enumerate().filter(|(id, _)| usage.functions[*id].is_kept) {
            self.functions[id] = self.names.global(&function.name.name);
        }
        for (id, variable) in kept().filter(|(_, variable)| variable.ty.numbers() > 0) {
            if let Storage::Uniform(buffer) = variable.storage {
                self.variables[id] = self.buffer_names(buffer).1.clone() + "." + &self.twins[id];
            }
            if variable.storage == Storage::Static || variable.is_written {
                self.variables[id] = self.names.global(&variable.name.name);
            }
        }
    }

    /// Finds a name from which those of a parameter's twin and of all its textures and samplers can be made.
    fn name_parameter(&mut self, id: VariableId, twins: &mut FxHashSet<String>) {
        let variable = &self.program.variables[id];
        let own = &*variable.name.name;
        let mut views = Vec::new();
        for slot in self.slots_of(variable) {
            let all = &self.usage.views[slot];
            views.extend(
                all.iter().map(|&view| {
                    ((slot, view), format!("{}{}", self.program.slots[slot].path, view_suffix(view, all)))
                }),
            );
        }
        let fits = |base: &String| {
            let is_unique =
                !names::is_keyword(base) && !twins.contains(base) && (base == own || !self.names.is_authored(base));
            is_unique && views.iter().all(|(_, suffix)| self.names.is_free(&format!("{base}{suffix}"), own))
        };
        let stem = names::identifier(own);
        let mut candidates =
            [stem.clone(), format!("{stem}_")].into_iter().chain((1..).map(|number| format!("{stem}_v{number}")));
        let base = candidates.find(fits).unwrap_or_default();
        if views.is_empty() && variable.ty.numbers() == 0 {
            return;
        }
        for (key, suffix) in views {
            let name = format!("{base}{suffix}");
            self.names.take(&name);
            self.views.insert(key, name);
        }
        twins.insert(base.clone());
        self.twins[id] = base;
    }

    fn slots_of<'v>(&self, parameter: &'v Variable) -> impl Iterator<Item = SlotId> + use<'v> {
        parameter
            .objects
            .iter()
            .filter_map(|object| if let ObjectRef::Slot(slot) = object { Some(*slot) } else { None })
    }

    fn buffer_names(&mut self, buffer: Option<usize>) -> &(String, String) {
        self.buffers.entry(buffer).or_insert_with(|| {
            match buffer.map(|id| &*self.program.buffers[id]).filter(|name| !name.is_empty()) {
                Some(name) => (self.names.made_up_global(&format!("{name}_members")), self.names.made_up_global(name)),
                None => (self.names.made_up_global("Params"), self.names.made_up_global("params")),
            }
        })
    }

    /// Constant buffers are group 0, and textures and samplers group 1.
    fn binding(&mut self, group: usize, declaration: &str) {
        self.line(format!("@group({group}) @binding({}) {declaration};", self.bindings[group]));
        self.bindings[group] += 1;
    }

    /// Writes what a global needs besides its place in a constant buffer.
    pub(super) fn global(&mut self, id: VariableId, trivia: Option<&Trivia>) {
        let variable = &self.program.variables[id];
        self.follow(&self.usage.globals[id]);
        let Storage::Uniform(buffer) = variable.storage else {
            return self.commented(trivia, |writer| writer.static_variable(id));
        };
        self.commented(trivia.filter(|_| variable.ty.numbers() == 0 && !self.twins[id].is_empty()), |writer| {
            for slot in writer.slots_of(variable) {
                for &view in &writer.usage.views[slot] {
                    writer.binding(
                        1,
                        &format!(
                            "var {}: {}",
                            writer.view(slot, view).text,
                            view_type(&writer.program.slots[slot].ty, view)
                        ),
                    );
                }
            }
        });
        if variable.is_written {
            let twin = Value::new(format!("{}.{}", self.buffers[&buffer].1, self.twins[id]), &variable.ty, Cost::Fixed);
            self.set_at_start(id, |writer| writer.unpack(twin, false));
        }
    }

    fn static_variable(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        if variable.ty.numbers() == 0 {
            return;
        }
        let (name, ty) = (self.variables[id].clone(), self.type_name(&variable.ty));
        let Some(initializer) = &variable.initializer else { return self.line(format!("var<private> {name}: {ty};")) };
        let is_constant = initializer.is_always(f64::is_finite) && variable.ty.has_constructor();
        let Some(numbers) = initializer.value.as_ref().filter(|_| is_constant) else {
            return self.set_at_start(id, |writer| writer.expr(initializer));
        };
        let written =
            is_plain(initializer).then(|| self.capture(|writer| writer.scoped(|writer| writer.expr(initializer))));
        let value = match written {
            Some((value, before)) if before.is_empty() => value,
            _ => self.literal(&variable.ty, numbers),
        };
        let keyword = if variable.value.is_some() { "const" } else { "var<private>" };
        let annotation = if value.text.starts_with(&ty) { String::new() } else { format!(": {ty}") };
        self.line(format!("{keyword} {name}{annotation} = {};", value.text));
    }

    /// Declares a private variable, and a function that entry points call to give it its value.
    fn set_at_start(&mut self, id: VariableId, value: impl FnOnce(&mut Self) -> Value) {
        let (name, ty) = (self.variables[id].clone(), self.type_name(&self.program.variables[id].ty));
        let function = self.names.made_up_global(&format!("init_{name}"));
        self.line(format!("var<private> {name}: {ty};"));
        self.braces(&format!("fn {function}()"), |writer| {
            let value = value(writer);
            writer.line(format!("{name} = {};", value.text));
        });
        self.initializers.insert(id, function);
    }

    /// Puts the constant buffers and the structs in their places among the other `items`.
    pub(super) fn fill_in_declarations(&mut self, items: &mut [String]) {
        let program = self.program;
        let mut members: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &(declared, trivia) in &program.order {
            if let Some((id, buffer)) = self.buffer_member(declared) {
                members.entry(buffer).or_default().push((id, trivia));
            }
        }
        for (item, &(declared, trivia)) in items.iter_mut().zip(&program.order) {
            let (buffer, trivia) = match (declared, self.buffer_member(declared)) {
                (Declared::Buffer(id), _) => (Some(id), trivia),
                (_, Some((_, None))) => (None, None),
                _ => continue,
            };
            if let Some(members) = members.remove(&buffer) {
                item.insert_str(
                    0,
                    &self.capture(|writer| writer.commented(trivia, |writer| writer.buffer(buffer, &members))).1,
                );
            }
        }
        // A struct uses only those before it.
        for (item, &(declared, trivia)) in items.iter_mut().zip(&program.order).rev() {
            if let Declared::Struct(id) = declared {
                *item = self.capture(|writer| writer.struct_declaration(&program.structs[id], trivia)).1;
            }
        }
    }

    fn buffer_member(&self, declared: Declared) -> Option<(VariableId, Option<usize>)> {
        let Declared::Variable(id) = declared else { return None };
        let Variable { storage: Storage::Uniform(buffer), ty, .. } = &self.program.variables[id] else { return None };
        (self.usage.globals[id].is_kept && ty.numbers() > 0).then_some((id, *buffer))
    }

    fn buffer(&mut self, buffer: Option<usize>, members: &[(VariableId, Option<&Trivia>)]) {
        let (struct_name, name) = self.buffers[&buffer].clone();
        self.braces(&format!("struct {struct_name}"), |writer| {
            for &(id, trivia) in members {
                let ty = &writer.program.variables[id].ty;
                let (align, ty) = (if ty.needs_alignment() { ALIGN } else { "" }, writer.stored_type_name(ty, false));
                writer.commented(trivia, |writer| writer.line(format!("{align}{}: {ty},", writer.twins[id])));
            }
        });
        self.binding(0, &format!("var<uniform> {name}: {struct_name}"));
    }
}

/// Whether naga is sure to work out a constant expression that is written as the author had it.
fn is_plain(expr: &Expr) -> bool {
    let is_simple = match &expr.kind {
        ExprKind::Literal | ExprKind::Variable(_) | ExprKind::Build(_) => true,
        ExprKind::Convert(from) | ExprKind::Unary(UnaryOp::Negate, from) => from.ty.is_row() && expr.ty.is_row(),
        ExprKind::Binary(op, pair) => {
            super::operators::is_arithmetic(*op)
                && expr.ty.is_row()
                && (*op != BinaryOp::Divide || pair[1].is_always(|number| number != 0.0))
        }
        _ => false,
    };
    is_simple && expr.is_always(f64::is_finite) && expr.kind.operands().iter().all(is_plain)
}

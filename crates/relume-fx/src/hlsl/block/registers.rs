//! Constant registers for a shader without an effect, whose program sets them by number.

use rustc_hash::FxHashMap;

use crate::hlsl::ir::{Program, Storage, Variable, VariableId};
use crate::hlsl::ty::Ty;
use crate::hlsl::usage::Usage;
use crate::syntax::{Modifiers, Register, Shape};

/// Gives a `c` register to each parameter that an entry of shader model 1 to 3 reads and that names none.
///
/// Microsoft's compiler leaves every named register alone, even an unused one, and places the other
/// parameters from the largest down, each in the first gap that holds it (vkd3d's `sm1-const-allocation` test).
pub(super) fn assign(program: &Program, usage: &Usage, entry: usize) -> FxHashMap<VariableId, u32> {
    let (Ok(reached), true) = (&usage.entries[entry], program.entries[entry].is_legacy) else {
        return FxHashMap::default();
    };
    let profile = &program.entries[entry].syntax.profile.name;
    let applies = |register: &&Register| register.profile.as_ref().is_none_or(|only| profile.starts_with(&*only.name));
    let named =
        |variable: &Variable| variable.syntax?.registers.iter().filter(applies).find(|each| each.class != 's').cloned();
    let size = |variable: &Variable| rows(&variable.ty, variable.modifiers);
    let is_constant =
        |variable: &Variable| matches!(variable.storage, Storage::Uniform(_)) && variable.ty.numbers() > 0;

    let constants = program.variables.iter().filter(|variable| is_constant(variable));
    let reserved = constants.filter_map(|each| {
        named(each).filter(|register| register.class == 'c').map(|register| register.index..register.index + size(each))
    });
    let mut taken: Vec<_> = reserved.collect();
    let mut free: Vec<_> = reached
        .iter()
        .copied()
        .filter(|&id| is_constant(&program.variables[id]) && named(&program.variables[id]).is_none())
        .collect();
    free.sort_by_key(|&id| std::cmp::Reverse(size(&program.variables[id])));
    let place = |id: VariableId| {
        let size = size(&program.variables[id]);
        taken.sort_by_key(|range| range.start);
        let start =
            taken.iter().fold(0, |start, range| if range.start < start + size { start.max(range.end) } else { start });
        taken.push(start..start + size);
        (id, start)
    };
    free.into_iter().map(place).collect()
}

fn rows(ty: &Ty, modifiers: Modifiers) -> u32 {
    match ty {
        Ty::Numeric(_, Shape::Matrix(rows, columns)) => {
            (if modifiers.is_row_major() { *rows } else { *columns }).into()
        }
        Ty::Numeric(..) => 1,
        Ty::Array(element, count) => rows(element, modifiers) * *count as u32,
        Ty::Struct(definition) => definition.fields.iter().map(|field| rows(&field.ty, field.modifiers)).sum(),
        Ty::Void | Ty::Object(..) => 0,
    }
}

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
/// It counts only the registers that the optimised shader reads, and this counts all that are declared.
pub(super) fn assign(program: &Program, usage: &Usage, entry: usize) -> FxHashMap<VariableId, u32> {
    let (Ok(reached), true) = (&usage.entries[entry], program.entries[entry].is_legacy) else {
        return FxHashMap::default();
    };
    let profile = &program.entries[entry].syntax.profile.name;
    let applies = |register: &&Register| register.profile.as_ref().is_none_or(|only| profile.starts_with(&*only.name));
    let named =
        |variable: &Variable| variable.syntax?.registers.iter().filter(applies).find(|each| each.class != 's').cloned();
    let size = |variable: &Variable| rows(&variable.ty, is_by_rows(&variable.ty, variable.modifiers), false);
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

/// Whether `test` holds for each matrix within `ty`. It is told if that is `row_major`, and if it is an element.
fn all_matrices(ty: &Ty, modifiers: Modifiers, in_array: bool, test: &impl Fn(&Ty, bool, bool) -> bool) -> bool {
    match ty {
        Ty::Array(element, _) => all_matrices(element, modifiers, true, test),
        Ty::Struct(definition) => {
            definition.fields.iter().all(|field| all_matrices(&field.ty, field.modifiers, false, test))
        }
        _ => !ty.is_matrix() || test(ty, modifiers.is_row_major(), in_array),
    }
}

/// Whether a parameter has matrices, and all of them are `row_major`.
pub(super) fn is_by_rows(ty: &Ty, modifiers: Modifiers) -> bool {
    let all = |test: fn(bool) -> bool| all_matrices(ty, modifiers, false, &|_, is_row_major, _| test(is_row_major));
    all(|is_row_major| is_row_major) && !all(|_| false)
}

/// A parameter is transposed as a whole or not at all, and only where its twin has a matrix of the same shape.
pub(in crate::hlsl) fn lies_as_in_direct3d(ty: &Ty, modifiers: Modifiers) -> bool {
    let is_transposed = |matrix: &Ty, is_row_major: bool, in_array| match matrix.stored(in_array) {
        Some(stored) => !is_row_major && stored == *matrix,
        None => matrix.numbers() == 1,
    };
    is_by_rows(ty, modifiers) || all_matrices(ty, modifiers, false, &is_transposed)
}

fn rows(ty: &Ty, by_rows: bool, in_array: bool) -> u32 {
    match (ty, ty.stored(in_array)) {
        (_, Some(Ty::Numeric(_, Shape::Matrix(_, columns)))) if !by_rows => columns.into(),
        (Ty::Numeric(_, Shape::Matrix(rows, _)), _) => (*rows).into(),
        (Ty::Numeric(..), _) => 1,
        (Ty::Array(element, count), _) => rows(element, by_rows, true) * *count as u32,
        (Ty::Struct(definition), _) => definition.fields.iter().map(|field| rows(&field.ty, by_rows, false)).sum(),
        (Ty::Void | Ty::Object(..), _) => 0,
    }
}

//! The WGSL types of values, and of the same values inside a uniform buffer.
//!
//! A `floatRxC` is a `matRxC`, so that `m[i]` is a row in both languages. A matrix that WGSL lacks (of one
//! row or column, or not of floats) is an array of its rows.

use std::rc::Rc;

use super::value::{Cost, Value};
use super::{Writer, names};
use crate::hlsl::ty::{Struct, Ty, is_float};
use crate::syntax::{Scalar, Shape, Trivia};

/// A struct in a uniform buffer must start and end on a multiple of 16 bytes. This sees to the first on a
/// member that is such a struct, and to the second on the first member of one.
pub(super) const ALIGN: &str = "@align(16) ";

pub(super) struct StructNames {
    pub name: String,
    pub fields: Vec<String>,
    is_used: bool,
    is_in_uniform: bool,
    /// The name of its stand-in in uniform buffers, if it needs one.
    stored: Option<String>,
}

impl Ty {
    pub(super) fn is_wgsl_matrix(&self) -> bool {
        matches!(self, Ty::Numeric(scalar, Shape::Matrix(2.., 2..)) if is_float(*scalar))
    }

    /// Whether a uniform buffer wants it on a multiple of 16 bytes, and WGSL would not put it there unasked.
    pub(super) fn needs_alignment(&self) -> bool {
        let is_array = matches!(self, Ty::Array(..));
        matches!((self.innermost(), is_array), (Ty::Struct(_), _) | (Ty::Numeric(_, Shape::Matrix(_, 2)), true))
    }

    /// The numeric type that stands for this one in a uniform buffer, which has no `bool` and whose arrays
    /// step by 16 bytes. `None` for what WGSL sees as an array or a struct.
    pub(in crate::hlsl) fn stored(&self, in_array: bool) -> Option<Ty> {
        match *self {
            Ty::Numeric(scalar, Shape::Matrix(3, 2)) if self.is_wgsl_matrix() && in_array => {
                Some(Ty::Numeric(scalar, Shape::Matrix(3, 4)))
            }
            _ if self.is_wgsl_matrix() => Some(self.clone()),
            Ty::Numeric(scalar, shape) if self.is_row() => Some(Ty::vector(
                if scalar == Scalar::Bool { Scalar::Uint } else { scalar },
                if in_array { 4 } else { shape.components() },
            )),
            _ => None,
        }
    }

    fn is_stored_as_it_is(&self, in_array: bool) -> bool {
        match (self.stored(in_array), self) {
            _ if self.numbers() == 0 => true,
            (Some(stored), _) => stored.scalar() == self.scalar() && stored.numbers() == self.numbers(),
            (_, Ty::Struct(definition)) => definition.fields.iter().all(|field| field.ty.is_stored_as_it_is(false)),
            _ => self.element().is_none_or(|(element, _)| element.is_stored_as_it_is(true)),
        }
    }
}

pub(super) fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::Int => "i32",
        Scalar::Uint => "u32",
        Scalar::Half | Scalar::Float | Scalar::Double => "f32",
    }
}

impl Writer<'_> {
    pub(super) fn name_structs(&mut self) {
        for definition in &self.program.structs {
            let name =
                self.names.global(self.program.struct_names.get(&definition.id).map_or(&definition.name, |name| name));
            let mut taken = rustc_hash::FxHashSet::default();
            let unique = |field: &crate::hlsl::ty::Field| {
                let mut name = names::member(&field.name);
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
                name
            };
            let fields = definition.fields.iter().map(unique).collect();
            self.structs.push(StructNames { name, fields, is_used: false, is_in_uniform: false, stored: None });
        }
    }

    pub(super) fn type_name(&mut self, ty: &Ty) -> String {
        match *ty {
            Ty::Numeric(_, Shape::Matrix(rows, columns)) if ty.is_wgsl_matrix() => format!("mat{rows}x{columns}f"),
            Ty::Numeric(scalar, Shape::Scalar | Shape::Vector(1)) => scalar_name(scalar).to_owned(),
            Ty::Numeric(Scalar::Bool, Shape::Vector(size)) => format!("vec{size}<bool>"),
            Ty::Numeric(scalar, Shape::Vector(size)) => format!("vec{size}{}", &scalar_name(scalar)[..1]),
            Ty::Struct(ref definition) => {
                self.structs[definition.id].is_used = true;
                self.structs[definition.id].name.clone()
            }
            _ => {
                ty.element().map_or_default(|(element, count)| format!("array<{}, {count}>", self.type_name(&element)))
            }
        }
    }

    pub(super) fn stored_type_name(&mut self, ty: &Ty, in_array: bool) -> String {
        match (ty.stored(in_array), ty) {
            (Some(stored), _) => self.type_name(&stored),
            (_, Ty::Struct(definition)) if ty.is_stored_as_it_is(false) => {
                self.structs[definition.id].is_in_uniform = true;
                self.type_name(ty)
            }
            (_, Ty::Struct(definition)) => {
                let names = &mut self.structs[definition.id];
                names
                    .stored
                    .get_or_insert_with(|| self.names.made_up_global(&format!("{}_uniform", names.name)))
                    .clone()
            }
            _ => ty.element().map_or_default(|(element, count)| {
                format!("array<{}, {count}>", self.stored_type_name(&element, true))
            }),
        }
    }

    /// Reads `place`, a part of a uniform buffer, as a value of its HLSL type.
    pub(super) fn unpack(&mut self, place: Value, in_array: bool) -> Value {
        let ty = place.ty.clone();
        if ty.is_stored_as_it_is(in_array) {
            return place;
        }
        if let Some(stored) = ty.stored(in_array) {
            return self.convert(Value { ty: stored, ..place }, &ty);
        }
        let (stored, plain) = (self.stored_type_name(&ty, in_array), self.type_name(&ty));
        let stem = if let Ty::Struct(_) = ty { format!("unpack_{plain}") } else { "unpack_array".to_owned() };
        let function = self.support(&format!("unpack {plain}"), &stem, |writer, name| {
            let argument = Value::new(writer.names.made_up_local("stored"), &ty, Cost::Fixed);
            writer.braces(&format!("fn {name}({}: {stored}) -> {plain}", argument.text), |writer| {
                writer.unpack_parts(&argument)
            });
        });
        Value::call(&function, &[place], &ty)
    }

    fn unpack_parts(&mut self, stored: &Value) {
        let ty = &stored.ty;
        let result = if let Some((element, count)) = ty.element() {
            let (name, index) = (self.names.made_up_local("unpacked"), self.names.made_up_local("n"));
            let result = self.scratch(name, ty, None);
            self.braces(&format!("for (var {index} = 0; {index} < {count}; {index}++)"), |writer| {
                let value = writer.unpack(stored.suffixed(&format!("[{index}]"), &element), true);
                writer.line(format!("{}[{index}] = {};", result.text, value.text));
            });
            result
        } else {
            let fields: Vec<_> = self.parts(stored).into_iter().map(|field| self.unpack(field, false)).collect();
            self.construct(ty, &fields)
        };
        self.line(format!("return {};", result.text));
    }

    /// Writes a struct if it is used, and its stand-in for uniform buffers if it has one.
    pub(super) fn struct_declaration(&mut self, definition: &Rc<Struct>, trivia: Option<&Trivia>) {
        let StructNames { name, is_used, is_in_uniform, stored, .. } = &self.structs[definition.id];
        let forms = [is_used.then(|| (name.clone(), *is_in_uniform)), stored.clone().map(|name| (name, true))];
        let mut trivia = trivia;
        for (name, in_uniform) in forms.into_iter().flatten() {
            self.commented(trivia.take(), |writer| {
                writer.braces(&format!("struct {name}"), |writer| writer.fields(definition, in_uniform))
            });
        }
    }

    fn fields(&mut self, definition: &Struct, in_uniform: bool) {
        let mut is_first = true;
        for (position, field) in definition.fields.iter().enumerate().filter(|(_, field)| field.ty.numbers() > 0) {
            let ty = if in_uniform { self.stored_type_name(&field.ty, false) } else { self.type_name(&field.ty) };
            let starts_row = std::mem::take(&mut is_first) || field.ty.needs_alignment();
            let align = if in_uniform && starts_row { ALIGN } else { "" };
            let line = format!("{align}{}: {ty},", self.structs[definition.id].fields[position]);
            self.commented(Some(&field.trivia), |writer| writer.line(line));
        }
    }
}

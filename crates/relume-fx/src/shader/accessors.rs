//! Functions that build the value of a parameter, or of a part of it, from its rows.

use super::{Scalar, Shader, Stage, Storage, Type, leading};

/// A part of a parameter that the author's text reads. Its accessor takes one argument for each array on the path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Read {
    pub parameter: usize,
    pub path: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Member(usize),
    Element,
}

/// Appends an accessor for each read of the shader.
pub(super) fn write(shader: &Shader, out: &mut String) {
    for (index, read) in shader.entry.reads.iter().enumerate() {
        let (stage, storage) = (shader.entry.stage, shader.constants[read.parameter].storage);
        let name = format!("{}_read{index}", stage.prefix());
        let hook = format!("{}_row{}", stage.prefix(), read.parameter);
        Accessor { stage, storage, name, hook, arrays: 0, out }
            .define(&shader.entry.parameters[read.parameter].ty, &read.path);
    }
}

struct Accessor<'a> {
    stage: Stage,
    storage: Storage,
    name: String,
    hook: String,
    arrays: u32,
    out: &'a mut String,
}

impl Accessor<'_> {
    fn define(&mut self, mut ty: &Type, path: &[Step]) {
        let (mut arguments, mut row, mut offset) = (String::new(), String::new(), 0);
        for (depth, step) in path.iter().enumerate() {
            match (step, ty) {
                (&Step::Member(member), Type::Struct { members, .. }) => {
                    offset += members[..member].iter().map(|(_, ty)| self.rows(ty)).sum::<u32>();
                    ty = &members[member].1;
                }
                (Step::Element, Type::Array(element, length)) => {
                    arguments += &format!("i{depth}: u32, ");
                    // Past the end of an array lie other parameters, and other draws' records.
                    row += &format!("min(i{depth}, {}u) * {}u + ", length - 1, self.rows(element));
                    ty = element;
                }
                _ => unreachable!("the splicer followed this path through the same type"),
            }
        }
        let value = self.value(ty, 0);
        let (name, ty) = (&self.name, self.spell(ty));
        *self.out += &format!("fn {name}({arguments}) -> {ty} {{ let row = {row}{offset}u; return {value}; }}\n");
    }

    /// The expression for a value that starts `offset` rows after `row`.
    fn value(&mut self, ty: &Type, offset: u32) -> String {
        match *ty {
            Type::Vector(scalar, components) => self.vector(scalar, components, offset),
            Type::Matrix { columns, rows } if self.storage.transposed => {
                format!("transpose({})", self.matrix(rows, columns, offset))
            }
            Type::Matrix { columns, rows } => self.matrix(columns, rows, offset),
            Type::Array(ref element, length) => {
                self.arrays += 1;
                let (name, ty) = (format!("{}_array{}", self.name, self.arrays), self.spell(ty));
                let (stride, element) = (self.rows(element), self.value(element, 0));
                *self.out += &format!(
                    "fn {name}(first: u32) -> {ty} {{\nvar elements: {ty};\n\
                     for (var i = 0u; i < {length}u; i++) {{ let row = first + i * {stride}u; elements[i] = {element}; }}\n\
                     return elements;\n}}\n"
                );
                format!("{name}(row + {offset}u)")
            }
            Type::Struct { ref members, .. } => {
                let (mut text, mut offset) = (self.spell(ty) + "(", offset);
                for (_, member) in members {
                    text += &(self.value(member, offset) + ", ");
                    offset += self.rows(member);
                }
                text + ")"
            }
        }
    }

    fn matrix(&self, columns: u32, rows: u32, offset: u32) -> String {
        let vectors: Vec<_> = (0..columns).map(|column| self.vector(Scalar::Float, rows, offset + column)).collect();
        format!("mat{columns}x{rows}f({})", vectors.join(", "))
    }

    fn vector(&self, scalar: Scalar, components: u32, offset: u32) -> String {
        let stored = if self.storage.as_floats { Scalar::Float } else { scalar };
        let value = format!("bitcast<{}>({}(row + {offset}u)){}", stored.wgsl(4), self.hook, leading(components));
        if stored == scalar { value } else { format!("{}(round({value}))", scalar.wgsl(components)) }
    }

    fn rows(&self, ty: &Type) -> u32 {
        ty.rows(self.storage.transposed)
    }

    fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Vector(scalar, components) => scalar.wgsl(*components).to_owned(),
            Type::Matrix { columns, rows } => format!("mat{columns}x{rows}f"),
            Type::Array(element, length) => format!("array<{}, {length}>", self.spell(element)),
            Type::Struct { name, .. } => self.stage.rename(name),
        }
    }
}

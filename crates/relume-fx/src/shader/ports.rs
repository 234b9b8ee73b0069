//! An entry point's inputs and outputs, which are linked by semantic.

use naga::{Binding, BuiltIn, Handle, TypeInner};
use relume_types::Semantic;

use super::module::vector;
use super::{Scalar, Stage};

/// How a value varies across a primitive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// With perspective correction.
    #[default]
    Perspective,
    /// Linearly on the screen: HLSL's `noperspective`.
    Linear,
    /// Not at all.
    Flat,
}

/// Where in a pixel a value is interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SamplePoint {
    /// At its centre.
    #[default]
    Center,
    /// Within the part that the primitive covers.
    Centroid,
    /// At each sample.
    Sample,
}

/// An input or output of an entry point. A builtin has the name of Direct3D 10's system value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    /// What it is linked by.
    pub semantic: Semantic,
    /// The type of a component.
    pub scalar: Scalar,
    /// How many components it has.
    pub components: u32,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// Where it is interpolated.
    pub sample_point: SamplePoint,
}

impl Port {
    /// Its type in WGSL.
    pub fn wgsl_type(&self) -> &'static str {
        self.scalar.wgsl(self.components)
    }
}

/// An argument, a result or a member of either.
#[derive(Clone, Copy)]
pub(super) struct Field<'m> {
    pub name: Option<&'m str>,
    pub ty: Handle<naga::Type>,
    pub binding: Option<&'m Binding>,
}

impl<'m> Field<'m> {
    pub fn argument(argument: &'m naga::FunctionArgument) -> Self {
        Self { name: argument.name.as_deref(), ty: argument.ty, binding: argument.binding.as_ref() }
    }

    fn member(member: &'m naga::StructMember) -> Self {
        Self { name: member.name.as_deref(), ty: member.ty, binding: member.binding.as_ref() }
    }
}

/// Gathers the ports on one side of an entry point, and writes the WGSL that joins them to it.
pub(super) struct Ports<'m> {
    ir: &'m naga::Module,
    stage: Stage,
    output: bool,
    pub list: Vec<Port>,
}

impl<'m> Ports<'m> {
    pub fn new(ir: &'m naga::Module, stage: Stage, output: bool) -> Self {
        Self { ir, stage, output, list: Vec::new() }
    }

    /// Adds a field's ports, and gives the expression that builds it from them, each followed by `subscript`.
    pub fn read(&mut self, field: Field, subscript: &str) -> Result<String, String> {
        let ty = &self.ir.types[field.ty];
        let (constructor, parts) = match &ty.inner {
            TypeInner::Struct { members, .. } => (
                self.stage.rename(ty.name.as_deref().unwrap_or_default()),
                members
                    .iter()
                    .map(|member| self.read(Field::member(member), subscript))
                    .collect::<Result<Vec<_>, _>>()?,
            ),
            TypeInner::Array { .. } => {
                ("array".to_owned(), self.add(field)?.map(|port| self.stage.input(port) + subscript).collect())
            }
            _ => return Ok(self.stage.input(self.add(field)?.start) + subscript),
        };
        Ok(format!("{constructor}({})", parts.join(", ")))
    }

    /// Adds a field's ports, and gives the statements that fill them from `value`.
    pub fn write(&mut self, field: Field, value: &str) -> Result<String, String> {
        let stage = self.stage;
        match &self.ir.types[field.ty].inner {
            TypeInner::Struct { members, .. } => (members.iter().map(Field::member))
                .map(|member| self.write(member, &format!("{value}.{}", member.name.unwrap_or_default())))
                .collect(),
            TypeInner::Array { .. } => Ok((self.add(field)?.enumerate())
                .map(|(element, port)| format!("{} = {value}[{element}];\n", stage.output(port)))
                .collect()),
            _ => Ok(format!("{} = {value};\n", stage.output(self.add(field)?.start))),
        }
    }

    /// Adds one port, or one for each element of an array, with rising indices.
    fn add(&mut self, field: Field) -> Result<std::ops::Range<usize>, String> {
        let mut semantic = self.semantic(field)?;
        let (ty, count) = match self.ir.types[field.ty].inner {
            TypeInner::Array { base, size: naga::ArraySize::Constant(count), .. } => (base, count.get()),
            _ => (field.ty, 1),
        };
        let Some((scalar, components)) = vector(&self.ir.types[ty].inner) else {
            return Err(format!("{semantic} must be a scalar, a vector or an array of those"));
        };
        let (interpolation, sample_point) = interpolation(field.binding, scalar);
        let first = self.list.len();
        for _ in 0..count {
            if self.list.len() == MAX_PORTS {
                return Err(format!("it has more than {MAX_PORTS} inputs or outputs"));
            }
            if self.output && self.list.iter().any(|port| port.semantic == semantic) {
                return Err(format!("two of its outputs have the semantic {semantic}"));
            }
            self.list.push(Port { semantic: semantic.clone(), scalar, components, interpolation, sample_point });
            semantic = Semantic::named(semantic.name(), semantic.index().saturating_add(1));
        }
        Ok(first..self.list.len())
    }

    fn semantic(&self, field: Field) -> Result<Semantic, String> {
        match (field.binding, field.name) {
            (Some(&Binding::BuiltIn(builtin)), _) => system_value(builtin).map(Semantic::parse),
            (Some(&Binding::Location { location, .. }), _) if self.output && self.stage == Stage::Pixel => {
                Ok(Semantic::named("SV_TARGET", location))
            }
            (_, Some(name)) => Ok(semantic_of(name)),
            (_, None) => Err("its output has no name to serve as a semantic; use a struct".to_owned()),
        }
    }
}

/// Twice what Direct3D 11 allows, since several narrow values may share one of its registers.
const MAX_PORTS: usize = 64;

/// The semantic that a name stands for. A name that WGSL reserves is followed by `_`.
pub(super) fn semantic_of(name: &str) -> Semantic {
    Semantic::parse(name.trim_end_matches('_'))
}

fn system_value(builtin: BuiltIn) -> Result<&'static str, String> {
    Ok(match builtin {
        BuiltIn::Position { .. } => "SV_POSITION",
        BuiltIn::VertexIndex => "SV_VERTEXID",
        BuiltIn::InstanceIndex => "SV_INSTANCEID",
        BuiltIn::ClipDistances => "SV_CLIPDISTANCE",
        BuiltIn::PrimitiveIndex => "SV_PRIMITIVEID",
        BuiltIn::FrontFacing => "SV_ISFRONTFACE",
        BuiltIn::SampleIndex => "SV_SAMPLEINDEX",
        BuiltIn::SampleMask => "SV_COVERAGE",
        BuiltIn::FragDepth => "SV_DEPTH",
        other => return Err(format!("the builtin {other:?} has no counterpart in Direct3D")),
    })
}

fn interpolation(binding: Option<&Binding>, scalar: Scalar) -> (Interpolation, SamplePoint) {
    match binding {
        _ if scalar != Scalar::Float => (Interpolation::Flat, SamplePoint::Center),
        Some(Binding::Location { interpolation, sampling, .. }) => (
            match interpolation {
                Some(naga::Interpolation::Flat) => Interpolation::Flat,
                Some(naga::Interpolation::Linear) => Interpolation::Linear,
                _ => Interpolation::Perspective,
            },
            match sampling {
                Some(naga::Sampling::Centroid) => SamplePoint::Centroid,
                Some(naga::Sampling::Sample) => SamplePoint::Sample,
                _ => SamplePoint::Center,
            },
        ),
        _ => Default::default(),
    }
}

//! What passes from the last stage before the rasteriser to the pixel stage.

use relume_fx::shader::{Interpolation, Port, SamplePoint, Scalar, Shader, leading};

use super::hooks::Placed;
use super::{Fog, Points, VariantKey, carrier, find_port, narrowed, put, widened};
use crate::{Error, Result};

/// Inputs of a pixel shader that the rasteriser supplies, with their builtins and types.
const RASTERISER_VALUES: [(&str, &str, &str); 4] = [
    ("SV_ISFRONTFACE", "front_facing", "bool"),
    ("SV_SAMPLEINDEX", "sample_index", "u32"),
    ("SV_COVERAGE", "sample_mask", "u32"),
    ("SV_PRIMITIVEID", "primitive_index", "u32"),
];

/// A member of the struct `Varyings`.
struct Varying {
    name: String,
    ty: &'static str,
    interpolation: Interpolation,
    sample_point: SamplePoint,
    /// What the vertex stage puts in it.
    value: String,
}

/// Where an input of the pixel shader comes from.
pub(super) enum Supply {
    Position,
    /// A builtin and its type.
    Builtin(&'static str, &'static str),
    /// An expression, which may read `varyings`.
    Value(String),
}

pub(super) struct Link<'a> {
    source: &'a Shader,
    key: &'a VariantKey,
    varyings: Vec<Varying>,
    /// The source's position, as a `vec4f`.
    pub position: String,
    /// One for each input of the pixel shader.
    pub supplies: Vec<Supply>,
    /// Conditions on `varyings` under which a fragment is clipped.
    pub clipped: Vec<String>,
    pub fog: Fog,
}

impl<'a> Link<'a> {
    pub fn new(source: &'a Shader, pixel: &Placed<'a>) -> Result<Self> {
        let key = pixel.key;
        let fog = if pixel.shader.model < 3 { key.features.fog } else { Fog::Off };
        let (varyings, supplies, clipped) = (Vec::new(), Vec::new(), Vec::new());
        let mut link = Self { source, key, varyings, position: String::new(), supplies, clipped, fog };
        link.position = link.output("SV_POSITION", 0, Scalar::Float).ok_or_else(|| Error::Unsupported {
            what: format!("drawing with the shader `{}`, which outputs no position", source.entry.name),
        })?;
        link.supplies = pixel.shader.entry.inputs.iter().map(|input| link.supply(input, pixel.shader)).collect();
        if fog == Fog::Vertex {
            // Wine's `fog_with_shader_test` finds that Windows fogs fully where a shader writes no fog.
            let value =
                link.output("FOG", 0, Scalar::Float).map_or("0.0".to_owned(), |fog| format!("saturate({fog}.x)"));
            link.pass("fog", "f32", Interpolation::Perspective, value);
        }
        if key.features.clip_planes > 0 {
            let position = link.output("CAMERAPOSITION", 0, Scalar::Float).unwrap_or(link.position.clone());
            link.pass("against_planes", "vec4f", Interpolation::Perspective, position);
        }
        if pixel.has_record() {
            link.pass("record", "u32", Interpolation::Flat, "record".to_owned());
        }
        if pixel.is_paged() {
            // A pixel that loaded these itself would wait for memory once more before it could sample.
            let picks = format!("records[record + {}u]", pixel.layout.record_rows - 1);
            link.pass("picks", "vec4u", Interpolation::Flat, picks);
        }
        link.pass_distances();
        Ok(link)
    }

    /// An output of the source as four `scalar`s.
    pub fn output(&self, name: &str, index: u32, scalar: Scalar) -> Option<String> {
        let entry = &self.source.entry;
        let port = find_port(&entry.outputs, name, index)?;
        Some(widened(&entry.stage.output(port), &entry.outputs[port], scalar))
    }

    pub fn has_flat(&self) -> bool {
        self.varyings.iter().any(|varying| varying.interpolation == Interpolation::Flat)
    }

    pub fn declare(&self, out: &mut String) {
        put!(out, "struct Varyings {{\n@builtin(position) @invariant position: vec4f,");
        for (location, Varying { name, ty, interpolation, sample_point, .. }) in self.varyings.iter().enumerate() {
            let sample_point = match sample_point {
                SamplePoint::Center => "center",
                SamplePoint::Centroid => "centroid",
                SamplePoint::Sample => "sample",
            };
            let (kind, sample_point) = match interpolation {
                Interpolation::Perspective => ("perspective", sample_point),
                Interpolation::Linear => ("linear", sample_point),
                Interpolation::Flat => ("flat", if self.key.opengl { "either" } else { "first" }),
            };
            put!(out, "@location({location}) @interpolate({kind}, {sample_point}) {name}: {ty},");
        }
        put!(out, "}}");
    }

    /// The expression that gathers the varyings, once the source has run.
    pub fn gather(&self, position: &str) -> String {
        let values: String = self.varyings.iter().map(|varying| format!(",\n{}", varying.value)).collect();
        format!("Varyings({position}{values})")
    }

    fn supply(&mut self, input: &Port, pixel: &Shader) -> Supply {
        let (name, index) = (input.semantic.name(), input.semantic.index());
        let is_color = name == "COLOR" && pixel.model < 4;
        let value = match self.varying(input) {
            _ if name == "SV_POSITION" => return Supply::Position,
            _ if name == "TEXCOORD" && self.key.points == Points::Sprites => "vec4f(corner, 0, 1)".to_owned(),
            Some(value) if is_color && self.source.model < 3 => format!("saturate(vec4f({value}))"),
            Some(value) => value,
            None => {
                let unwritten = if is_color && index == 0 { "vec4f(1)" } else { "vec4f()" };
                let builtin = RASTERISER_VALUES.iter().find(|(semantic, ..)| *semantic == name);
                return builtin
                    .map_or(Supply::Value(narrowed(unwritten, input)), |(_, name, ty)| Supply::Builtin(name, ty));
            }
        };
        let carrier = Port { scalar: carrier(input.scalar), ..input.clone() };
        let name = format!("input{}", self.varyings.len());
        let supply = Supply::Value(format!("{}(varyings.{name})", input.wgsl_type()));
        self.varyings.push(Varying {
            name,
            ty: carrier.wgsl_type(),
            interpolation: if is_color && self.key.features.flat { Interpolation::Flat } else { input.interpolation },
            sample_point: input.sample_point,
            value: narrowed(&value, &carrier),
        });
        supply
    }

    /// The output that an input reads. What Direct3D 9's shaders leave unwritten of it is zero, but one in the diffuse
    /// colour before model 3 (Wine's `test_uninitialized_varyings`).
    fn varying(&self, input: &Port) -> Option<String> {
        let (name, index, outputs) = (input.semantic.name(), input.semantic.index(), &self.source.entry.outputs);
        let (value, written) =
            (self.output(name, index, input.scalar)?, outputs[find_port(outputs, name, index)?].components);
        if written >= input.components {
            return Some(value);
        }
        let rest = if (name, index) == ("COLOR", 0) && self.source.model < 3 { ", 1" } else { ", 0" };
        let ty = carrier(input.scalar).wgsl(4);
        Some(format!("{ty}({value}{}{})", leading(written), rest.repeat(4 - written as usize)))
    }

    /// Direct3D 10's clip and cull distances, four to a varying.
    fn pass_distances(&mut self) {
        let entry = &self.source.entry;
        let mut distances = Vec::new();
        for (index, port) in entry.outputs.iter().enumerate() {
            let value = widened(&entry.stage.output(index), port, Scalar::Float);
            let components = (0..port.components).map(|component| format!("{value}[{component}]"));
            match port.semantic.name() {
                "SV_CLIPDISTANCE" => distances.extend(components),
                // This is negative all over a primitive only if every vertex's distance is, and else nearly nowhere.
                "SV_CULLDISTANCE" => {
                    distances.extend(components.map(|each| format!("select(1.0, -1e-20, {each} < 0.0)")))
                }
                _ => {}
            }
        }
        for (index, four) in distances.chunks(4).enumerate() {
            let value = format!("vec4f({}{})", four.join(", "), ", 0.0".repeat(4 - four.len()));
            self.pass(&format!("distances{index}"), "vec4f", Interpolation::Perspective, value);
            self.clipped.push(format!("any(varyings.distances{index} < vec4f())"));
        }
    }

    fn pass(&mut self, name: &str, ty: &'static str, interpolation: Interpolation, value: String) {
        self.varyings.push(Varying {
            name: name.to_owned(),
            ty,
            interpolation,
            sample_point: SamplePoint::Center,
            value,
        });
    }
}

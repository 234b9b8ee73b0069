//! Hooks that read through a sampler, with the sampler states that wgpu lacks on some backend.

use relume_fx::shader::{Dimension, Scalar, Stage, TextureCall, TextureFunction, TextureKind, leading};
use relume_types::Compare;

use super::{Bound, floats_from};
use crate::variant::{Addressing, Channels, Filtering, Source, comparison, put, system};

/// The texels that `textureGather` gives, counted from the top left one.
const GATHER_ORDER: [[u8; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

impl Bound<'_> {
    pub(super) fn filtered(&self, call: &TextureCall) -> String {
        let mut out = self.coordinates(call);
        let offset = call.offset.as_ref().map(|offset| self.in_2d(&format!("({offset})"), "vec2i", "0"));
        let trailing_offset = offset.as_ref().map_or_default(|offset| format!(", {offset}"));
        let shift = offset.map_or_default(|offset| format!(" + {}({offset}) / size", self.vector()));
        if matches!(call.function, TextureFunction::Gather | TextureFunction::GatherCompare) {
            self.gather(call, &trailing_offset, &shift, &mut out);
            return out;
        }
        let mut texel = match self.filters_by_hand() {
            true => self.blended(&trailing_offset, &mut out),
            false => self.sample("at", &self.level(call.function), &trailing_offset),
        };
        if call.function != TextureFunction::SampleBaseClampToEdge {
            texel = self.bordered(&texel, &format!("at{shift}"));
        }
        put!(out, "return {texel}{};", leading(self.channels()));
        out
    }

    /// Declares `at`, the coordinates for the GPU's texture, and what else the call may need.
    fn coordinates(&self, call: &TextureCall) -> String {
        let (vector, mut out) = (self.vector(), String::new());
        put!(
            out,
            "var at = {};",
            if call.with_depth { "coords.xy".to_owned() } else { self.in_2d("coords", "vec2f", "0.5") }
        );
        if call.with_depth || self.gpu_compares() && !self.sampling.comparison {
            put!(out, "let reference = {};", if call.with_depth { "coords.z" } else { "0.0" });
        }
        for (axis, _) in "xyz".chars().zip(self.key.addressing).filter(|(_, mode)| *mode == Addressing::MirrorOnce) {
            put!(out, "at.{axis} = abs(at.{axis});");
        }
        let clamps = call.function == TextureFunction::SampleBaseClampToEdge;
        let has_bits = matches!(self.key.source, Source::FloatBits(_));
        if clamps || has_bits || self.key.filtering.is_some() || self.gathers_by_sampling(call) {
            put!(out, "let size = {}({});", if self.is_cube() { "vec2f" } else { vector }, self.size("0"));
        }
        if clamps {
            put!(out, "at = clamp(at, 0.5 / size, 1.0 - 0.5 / size);");
        }
        if let Some(filtering) = self.key.filtering {
            self.footprint(call, filtering, &mut out);
        }
        out
    }

    /// The function that samples, and its arguments after the coordinates.
    fn level(&self, function: TextureFunction) -> (&'static str, String) {
        use TextureFunction::*;
        let implicit = self.shader.entry.stage == Stage::Pixel;
        let by_gradients = |gradients: [&str; 2], bias: &str| {
            let mut scale = format!(" * exp2({})", self.biased(bias));
            if self.is_cube() && self.key.filtering.is_some() {
                // `at` has been scaled onto the cube.
                scale += " * (length(at) / max(length(coords), 1e-20))";
            }
            let [x, y] = gradients.map(|gradient| self.in_2d(gradient, "vec2f", "0.0") + &scale);
            ("textureSampleGrad", format!(", {x}, {y}"))
        };
        // Near the edges of its face, `at` no longer has the direction's gradients.
        let is_moved = implicit && self.is_cube() && self.key.filtering.is_some_and(Filtering::varies);
        let is_isotropic = self.key.filtering.is_some_and(|filtering| !filtering.anisotropic);
        match function {
            // Gradients of a cube are slow on most GPUs, and Wine's DX12 aborts at them.
            Sample | SampleBias if is_moved && is_isotropic => self.at_level("detail"),
            Sample if is_moved => by_gradients(["dpdx(coords)", "dpdy(coords)"], "0.0"),
            SampleBias if is_moved => by_gradients(["dpdx(coords)", "dpdy(coords)"], "bias"),
            Sample if implicit && (!self.key.lod_bias || self.is_depth_texture()) => ("textureSample", String::new()),
            Sample if implicit => ("textureSampleBias", format!(", {}", self.biased("0.0"))),
            SampleBias if implicit => ("textureSampleBias", format!(", {}", self.biased("bias"))),
            SampleLevel => self.at_level(&self.biased("f32(level)")),
            SampleGrad => by_gradients(["ddx", "ddy"], "0.0"),
            _ => self.at_level("0.0"),
        }
    }

    /// A level of detail, with the sampler's bias.
    pub(super) fn biased(&self, level: &str) -> String {
        let row = system::SAMPLINGS + 2 * self.number + 1;
        if self.key.lod_bias { format!("{level} + state({row}u).x") } else { level.to_owned() }
    }

    pub(super) fn at_level(&self, level: &str) -> (&'static str, String) {
        ("textureSampleLevel", format!(", {}({level})", if self.is_depth_texture() { "i32" } else { "f32" }))
    }

    /// Four channels read at `at`. A comparison reads the top level, as Direct3D's depth textures have no other.
    pub(super) fn sample(&self, at: &str, (function, level): &(&str, String), offset: &str) -> String {
        let operands = self.operands(at);
        if self.gpu_compares() {
            return format!("vec4f(textureSampleCompareLevel({operands}, reference{offset}))");
        }
        let texel = match self.key.source {
            Source::FloatBits(channels) => floats_from(channels, |channel| self.nearest_bits(at, channel, offset)),
            _ => format!("{function}({operands}{level}{offset})"),
        };
        self.compared(&self.texel(&texel), self.sampling.comparison)
    }

    fn gather(&self, call: &TextureCall, trailing_offset: &str, shift: &str, out: &mut String) {
        let channel = call.channel.as_deref().unwrap_or("0");
        if self.gathers_by_sampling(call) {
            put!(out, "let corner = floor(at * size - 0.5) + 0.5;");
            let texels = GATHER_ORDER.map(|[x, y]| {
                let centre = format!("(corner + vec2f({x}, {y})) / size{shift}");
                format!("{}[{channel}]", self.bordered(&self.sample(&centre, &self.at_level("0.0"), ""), &centre))
            });
            return put!(out, "return vec4f({});", texels.join(", "));
        }
        let operands = self.operands("at");
        let texels = if self.gpu_compares() {
            format!("textureGatherCompare({operands}, reference{trailing_offset})")
        } else if self.is_depth_texture() {
            format!("textureGather({operands}{trailing_offset})")
        } else {
            format!("textureGather({channel}, {operands}{trailing_offset})")
        };
        if self.sampling.comparison && !self.gpu_compares() {
            return put!(out, "return vec4f({});", comparison(self.test(), "vec4f(reference)", &texels, 4));
        }
        put!(out, "return {texels};");
    }

    /// OpenGL 3.3 has no gather, and no backend's knows our borders or default channels.
    fn gathers_by_sampling(&self, call: &TextureCall) -> bool {
        matches!(call.function, TextureFunction::Gather | TextureFunction::GatherCompare)
            && matches!(self.sampling.dimension, Dimension::D2 | Dimension::D2Array)
            && matches!(self.sampling.kind, TextureKind::Float | TextureKind::Depth)
            && (self.opengl || self.has_border() || self.key.channels != Channels::Rgba)
    }

    pub(super) fn compared(&self, texel: &str, compares: bool) -> String {
        if !compares {
            return texel.to_owned();
        }
        format!("vec4f(f32({}))", comparison(self.test(), "saturate(reference)", &format!("{texel}.r"), 1))
    }

    fn test(&self) -> Compare {
        self.key.comparison.unwrap_or(Compare::LessEqual)
    }

    pub(super) fn operands(&self, at: &str) -> String {
        let layer = if self.sampling.dimension.is_array() { ", layer" } else { "" };
        format!("{}, sampler{}, {at}{layer}", self.texture(), self.number)
    }

    pub(super) fn is_cube(&self) -> bool {
        matches!(self.sampling.dimension, Dimension::Cube | Dimension::CubeArray)
    }

    /// The type of the GPU's coordinates.
    pub(super) fn vector(&self) -> &'static str {
        Scalar::Float.wgsl(self.sampling.dimension.coordinates().max(2))
    }

    /// A 1D texture's coordinate, gradient or offset for the 2D texture that holds it.
    pub(super) fn in_2d(&self, value: &str, ty: &str, y: &str) -> String {
        if self.sampling.dimension == Dimension::D1 { format!("{ty}({value}, {y})") } else { value.to_owned() }
    }
}

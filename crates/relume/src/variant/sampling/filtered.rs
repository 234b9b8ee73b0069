//! Hooks that read through a sampler, with the sampler states that wgpu lacks on some backend.

use relume_fx::shader::{Dimension, Scalar, Stage, TextureCall, TextureFunction, TextureKind, leading};
use relume_types::Compare;

use super::Bound;
use crate::variant::{Addressing, Channels, comparison, put, system};

/// The texels that `textureGather` gives, counted from the top left one.
const GATHER_ORDER: [[u8; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

impl Bound<'_> {
    pub(super) fn filtered(&self, call: &TextureCall) -> String {
        let mut out = self.coordinates(call);
        let offset = call.offset.as_ref().map(|offset| self.in_2d(&format!("({offset})"), "vec2i", "0"));
        let trailing_offset = offset.as_ref().map_or(String::new(), |offset| format!(", {offset}"));
        let shift = offset.map_or(String::new(), |offset| format!(" + {}({offset})", self.vector()));
        if matches!(call.function, TextureFunction::Gather | TextureFunction::GatherCompare) {
            self.gather(call, &trailing_offset, &shift, &mut out);
            return out;
        }
        let texel = self.sample("at", &self.level(call.function), &trailing_offset);
        let texel = self.bordered(call, &texel, &format!("at * size{shift}"));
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
        for axis in self.axes(Addressing::MirrorOnce) {
            put!(out, "at.{axis} = abs(at.{axis});");
        }
        let clamps = call.function == TextureFunction::SampleBaseClampToEdge;
        if clamps || self.has_border() || self.gathers_by_sampling(call) {
            put!(out, "let size = {vector}({});", self.size("0"));
        }
        if clamps {
            put!(out, "at = clamp(at, 0.5 / size, 1.0 - 0.5 / size);");
        }
        out
    }

    /// The function that samples, and its arguments after the coordinates.
    fn level(&self, function: TextureFunction) -> (&'static str, String) {
        use TextureFunction::*;
        let bias = self.key.lod_bias.then(|| format!("state({}u).x", system::SAMPLINGS + 2 * self.number + 1));
        let biased = |value: &str| bias.as_ref().map_or(value.to_owned(), |bias| format!("{value} + {bias}"));
        let implicit = self.shader.entry.stage == Stage::Pixel;
        match function {
            Sample if implicit && (bias.is_none() || self.is_depth_texture()) => ("textureSample", String::new()),
            Sample if implicit => ("textureSampleBias", format!(", {}", biased("0.0"))),
            SampleBias if implicit => ("textureSampleBias", format!(", {}", biased("bias"))),
            SampleLevel => self.at_level(&biased("level")),
            SampleGrad => {
                let scale = bias.as_ref().map_or(String::new(), |bias| format!(" * exp2({bias})"));
                let [x, y] = ["ddx", "ddy"].map(|gradient| self.in_2d(gradient, "vec2f", "0.0") + &scale);
                ("textureSampleGrad", format!(", {x}, {y}"))
            }
            _ => self.at_level("0.0"),
        }
    }

    fn at_level(&self, level: &str) -> (&'static str, String) {
        ("textureSampleLevel", format!(", {}({level})", if self.is_depth_texture() { "i32" } else { "f32" }))
    }

    /// Four channels read at `at`. A comparison reads the top level, as Direct3D's depth textures have no other.
    fn sample(&self, at: &str, (function, level): &(&str, String), offset: &str) -> String {
        let operands = self.operands(at);
        if self.gpu_compares() {
            return format!("vec4f(textureSampleCompareLevel({operands}, reference{offset}))");
        }
        self.compared(&self.texel(&format!("{function}({operands}{level}{offset})")), self.sampling.comparison)
    }

    fn gather(&self, call: &TextureCall, trailing_offset: &str, shift: &str, out: &mut String) {
        let channel = call.channel.as_deref().unwrap_or("0");
        if self.gathers_by_sampling(call) {
            put!(out, "let corner = floor(at * size - 0.5){shift} + 0.5;");
            let texels = GATHER_ORDER.map(|[x, y]| {
                let centre = format!("(corner + vec2f({x}, {y}))");
                let texel = self.sample(&format!("{centre} / size"), &self.at_level("0.0"), "");
                format!("{}[{channel}]", self.bordered(call, &texel, &centre))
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

    /// Mixes a clamped sample with the border, by how much of the filter lies inside. `place` counts texels.
    fn bordered(&self, call: &TextureCall, texel: &str, place: &str) -> String {
        if !self.has_border() || call.function == TextureFunction::SampleBaseClampToEdge {
            return texel.to_owned();
        }
        let inside: Vec<_> = (self.axes(Addressing::Border))
            .map(|axis| {
                let (place, size) = (format!("({place}).{axis}"), format!("size.{axis}"));
                if self.key.smooth_border {
                    format!("saturate(min({place}, {size} - {place}) + 0.5)")
                } else {
                    format!("f32({place} >= 0.0 && {place} < {size})")
                }
            })
            .collect();
        let border = self.compared(&self.border(), self.sampling.comparison || self.gpu_compares());
        format!("mix({border}, {texel}, {})", inside.join(" * "))
    }

    /// The border is a texel like any other: it has only the channels of the texture's format.
    fn border(&self) -> String {
        let color = format!("state({}u)", system::SAMPLINGS + 2 * self.number);
        let Some(format) = self.key.border_format else { return color };
        let swizzle = if format.is_luminance() { ".rrra" } else { "" };
        let ([r, g, b, a], defaults) = (format.stored_components(), format.default_texel());
        let [x, y, z, w] = if self.shader.model < 4 { defaults } else { [0.0, 0.0, 0.0, 1.0] };
        format!("select(vec4f({x}, {y}, {z}, {w}), {color}{swizzle}, vec4({r}, {g}, {b}, {a}))")
    }

    fn compared(&self, texel: &str, compares: bool) -> String {
        if !compares {
            return texel.to_owned();
        }
        format!("vec4f(f32({}))", comparison(self.test(), "saturate(reference)", &format!("{texel}.r"), 1))
    }

    fn test(&self) -> Compare {
        self.key.comparison.unwrap_or(Compare::LessEqual)
    }

    fn operands(&self, at: &str) -> String {
        let layer = if self.sampling.dimension.is_array() { ", layer" } else { "" };
        format!("{}, sampler{}, {at}{layer}", self.texture(), self.number)
    }

    fn has_border(&self) -> bool {
        self.sampling.kind.scalar() == Scalar::Float && self.axes(Addressing::Border).next().is_some()
    }

    /// The axes with that mode. A cube has none.
    fn axes(&self, mode: Addressing) -> impl Iterator<Item = char> {
        let count = match self.sampling.dimension {
            Dimension::Cube | Dimension::CubeArray => 0,
            dimension => dimension.coordinates() as usize,
        };
        "xyz".chars().zip(self.key.addressing).take(count).filter(move |(_, its)| *its == mode).map(|(axis, _)| axis)
    }

    /// The type of the GPU's coordinates.
    fn vector(&self) -> &'static str {
        Scalar::Float.wgsl(self.sampling.dimension.coordinates().max(2))
    }

    /// A 1D texture's coordinate, gradient or offset for the 2D texture that holds it.
    fn in_2d(&self, value: &str, ty: &str, y: &str) -> String {
        if self.sampling.dimension == Dimension::D1 { format!("{ty}({value}, {y})") } else { value.to_owned() }
    }
}

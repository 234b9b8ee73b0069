//! What the shader does in the sampler's place: borders, the edges of cubes, and filters that the GPU lacks.

use relume_fx::shader::{Dimension, Scalar, Stage, TextureCall, TextureFunction};

use super::Bound;
use crate::variant::{Addressing, Filtering, SamplingKey, Source, put, system};

/// The functions that a module with these samplings calls.
pub(in crate::variant) fn functions(samplings: &[SamplingKey]) -> &'static str {
    let calls = |key: &SamplingKey| key.filtering.is_some() || matches!(key.source, Source::FloatBits(_));
    if samplings.iter().any(calls) { include_str!("edges.wgsl") } else { "" }
}

impl Bound<'_> {
    /// Declares `detail` and `footprint` after `at` and `size`, and keeps `at` on its face of a cube.
    pub(super) fn footprint(&self, call: &TextureCall, filtering: Filtering, out: &mut String) {
        let Filtering { smooth: [mag, min, mip], levels: [first, last], .. } = filtering;
        let detail = if filtering.varies() { self.detail(call) } else { "0.0".to_owned() };
        let size = if self.is_cube() { "size.xxx".to_owned() } else { self.in_3d("size") };
        put!(out, "let detail = {detail};");
        put!(out, "let footprint = footprint_at({size}, detail, vec3({mag}, {min}, {mip}), vec2f({first}, {last}));");
        if self.is_cube() {
            put!(out, "at = within_face(at, footprint);");
        }
    }

    /// The level of detail that the GPU will come to, if it filters isotropically.
    fn detail(&self, call: &TextureCall) -> String {
        use TextureFunction::*;
        let texels = |step: String| match self.is_cube() {
            true => format!("(on_cube(at + {step}) - on_cube(at)) * size.x * 0.5"),
            false => self.in_3d(&format!("{step} * size")),
        };
        let from = |steps: [String; 2]| format!("level_of_detail({})", steps.map(texels).join(", "));
        let implicit = || from(["dpdx(at)", "dpdy(at)"].map(str::to_owned));
        let in_pixel_stage = self.shader.entry.stage == Stage::Pixel;
        self.biased(&match call.function {
            _ if self.is_depth_texture() => return "0.0".to_owned(),
            Sample if in_pixel_stage => implicit(),
            SampleBias if in_pixel_stage => implicit() + " + bias",
            SampleLevel => "f32(level)".to_owned(),
            SampleGrad => from(["ddx", "ddy"].map(|gradient| self.in_2d(gradient, "vec2f", "0.0"))),
            _ => return "0.0".to_owned(),
        })
    }

    /// Mixes a sample that was clamped to the edge with the border, by how much of the filter at `at` lies inside.
    pub(super) fn bordered(&self, texel: &str, at: &str) -> String {
        let Some(format) = self.key.border_format.filter(|_| self.has_border()) else { return texel.to_owned() };
        // The border is a texel like any other: it has only the channels of the texture's format.
        let swizzle = if format.is_luminance() { ".rrra" } else { "" };
        let color = format!("state({}u){swizzle}", system::SAMPLINGS + 2 * self.number);
        let [r, g, b, a] = format.stored_components();
        let [x, y, z, w] = if self.shader.model < 4 { format.default_texel() } else { [0.0, 0.0, 0.0, 1.0] };
        let border = format!("select(vec4f({x}, {y}, {z}, {w}), {color}, vec4({r}, {g}, {b}, {a}))");
        let border = self.compared(&border, self.sampling.comparison || self.gpu_compares());
        let [u, v, w] = self.key.addressing.map(|addressing| addressing == Addressing::Border);
        format!("mix({border}, {texel}, inside_border({}, footprint, vec3({u}, {v}, {w})))", self.in_3d(at))
    }

    pub(super) fn has_border(&self) -> bool {
        self.key.border_format.is_some() && self.sampling.kind.scalar() == Scalar::Float
    }

    /// Whether the sampler reads single texels although its states ask for a smooth filter.
    pub(super) fn filters_by_hand(&self) -> bool {
        let is_smooth = |filtering: Filtering| filtering.smooth[..2] != [false; 2];
        matches!(self.key.source, Source::Unfilterable | Source::FloatBits(_))
            && self.key.filtering.is_some_and(is_smooth)
    }

    /// Blends the top level's texels around `at`.
    pub(super) fn blended(&self, offset: &str, out: &mut String) -> String {
        let (vector, axes) = (self.vector(), self.sampling.dimension.coordinates().max(2));
        put!(out, "let place = at * size - 0.5;");
        put!(out, "let weights = select(floor(fract(place) + 0.5), fract(place), footprint.is_smooth);");
        let texel = |corner: u32| {
            let steps: Vec<_> = (0..axes).map(|axis| format!("{}.5", corner >> axis & 1)).collect();
            let centre = format!("(floor(place) + {vector}({})) / size", steps.join(", "));
            self.sample(&centre, &self.at_level("0.0"), offset)
        };
        let mut texels: Vec<_> = (0..1 << axes).map(texel).collect();
        for axis in 0..axes {
            texels = texels.chunks(2).map(|pair| format!("mix({}, weights[{axis}])", pair.join(", "))).collect();
        }
        texels.concat()
    }

    /// The integers of the top level's texel at `at`. A gather is the only way that a sampler reads them.
    pub(super) fn nearest_bits(&self, at: &str, channel: u8, offset: &str) -> String {
        let past =
            if self.is_cube() { format!("past_cube_texel({at}, size.x)") } else { format!("past_texel({at}, size)") };
        format!("textureGather({channel}, {}{offset}).w", self.operands(&past))
    }

    fn in_3d(&self, value: &str) -> String {
        if self.sampling.dimension == Dimension::D3 { value.to_owned() } else { format!("vec3f({value}, 0)") }
    }
}

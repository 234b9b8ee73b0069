//! The bindings of a sampling, and the hooks that measure its texture and load from it.

pub(super) mod edges;
mod filtered;

use relume_fx::shader::{Dimension, Sampling, Shader, TextureCall, TextureFunction, TextureKind, leading};

use super::{Channels, SamplingKey, Source, completed, put};

/// A sampling and what is bound to it.
pub(super) struct Bound<'a> {
    /// Its place among the variant's samplings.
    pub number: u32,
    pub sampling: &'a Sampling,
    pub key: SamplingKey,
    /// The byte of `picks` that holds its index in the page, if it is paged.
    pub page_byte: Option<u8>,
    pub shader: &'a Shader,
    pub opengl: bool,
}

impl Bound<'_> {
    pub fn declare(&self, out: &mut String) {
        let (number, binding) = (self.number, 2 * self.number);
        if self.key.source == Source::Missing {
            return;
        }
        if self.page_byte.is_none() {
            put!(out, "@group(1) @binding({binding}) var image{number}: {};", self.texture_type());
        }
        if self.sampling.sampler.is_some() {
            let ty = if self.gpu_compares() { "sampler_comparison" } else { "sampler" };
            put!(out, "@group(1) @binding({}) var sampler{number}: {ty};", binding + 1);
        }
    }

    /// The statements of a call's hook.
    pub fn body(&self, call: &TextureCall) -> String {
        let texture = self.texture();
        let value = match call.function {
            _ if self.key.source == Source::Missing => self.missing(call),
            TextureFunction::Load => return self.load(),
            TextureFunction::Dimensions if self.sampling.dimension == Dimension::D1 => {
                format!("{size}.x * {size}.y", size = self.size("level"))
            }
            TextureFunction::Dimensions => self.size("level"),
            TextureFunction::NumLevels => format!("textureNumLevels({texture})"),
            TextureFunction::NumLayers => format!("textureNumLayers({texture})"),
            TextureFunction::NumSamples => format!("textureNumSamples({texture})"),
            _ => return self.filtered(call),
        };
        format!("return {value};\n")
    }

    fn missing(&self, call: &TextureCall) -> String {
        let result = call.result(self.sampling);
        let opaque = self.shader.model < 4 && result.starts_with("vec4");
        format!("{result}({})", if opaque { "0, 0, 0, 1" } else { "" })
    }

    /// Direct3D 10 defines a load from outside a texture as zero, where WGSL leaves it open.
    fn load(&self) -> String {
        let (texture, dimension) = (self.texture(), self.sampling.dimension);
        let mut out = format!("let size = {};\n", self.size("level"));
        if dimension == Dimension::D1 {
            // A buffer that is longer than a texture's greatest width goes on in the next row.
            put!(out, "let at = vec2u(u32(coords) % size.x, u32(coords) / size.x);");
        } else {
            put!(out, "let at = vec{}u(coords);", dimension.coordinates());
        }
        let mut outside = "any(at >= size)".to_owned();
        if dimension.is_array() {
            outside += &format!(" || u32(layer) >= textureNumLayers({texture})");
        }
        // OpenGL 3.3 cannot count levels.
        if !self.opengl && !self.sampling.multisampled {
            outside += &format!(" || u32(level) >= textureNumLevels({texture})");
        }
        let loaded = format!("textureLoad({texture}, at, {}level)", self.layer());
        let texel = self.texel(&match self.key.source {
            Source::FloatBits(channels) => floats_from(channels, |channel| format!("{loaded}[{channel}]")),
            _ => loaded,
        });
        put!(out, "if {outside} {{ return {}(); }}", self.sampling.kind.scalar().wgsl(self.channels()));
        put!(out, "return {texel}{};", leading(self.channels()));
        out
    }

    /// What a texture function gave, as four channels with Direct3D's defaults.
    fn texel(&self, value: &str) -> String {
        let ty = self.sampling.kind.scalar().wgsl(4);
        match self.key.channels {
            _ if self.is_depth_texture() => format!("vec4f({value})"),
            Channels::Rgba => value.to_owned(),
            Channels::R111 => format!("{ty}({value}.r, 1, 1, 1)"),
            Channels::Rg11 => format!("{ty}({value}.rg, 1, 1)"),
            Channels::Rrrr => format!("{value}.rrrr"),
        }
    }

    /// How many channels the shader takes a texel to have.
    fn channels(&self) -> u32 {
        if self.sampling.kind == TextureKind::Depth { 1 } else { 4 }
    }

    fn size(&self, level: &str) -> String {
        if self.sampling.multisampled {
            format!("textureDimensions({})", self.texture())
        } else {
            format!("textureDimensions({}, {level})", self.texture())
        }
    }

    fn layer(&self) -> &'static str {
        if self.sampling.dimension.is_array() { "layer, " } else { "" }
    }

    fn texture(&self) -> String {
        match self.page_byte {
            Some(byte) => format!("page[(picks[{}] >> {}u) & 255u]", byte / 4, 8 * (byte % 4)),
            None => format!("image{}", self.number),
        }
    }

    fn is_depth_texture(&self) -> bool {
        match self.key.source {
            Source::ComparedDepth => true,
            Source::Declared => self.sampling.kind == TextureKind::Depth,
            Source::Missing | Source::Unfilterable | Source::FloatBits(_) => false,
        }
    }

    fn gpu_compares(&self) -> bool {
        self.is_depth_texture() && (self.sampling.comparison || self.key.source == Source::ComparedDepth)
    }

    fn texture_type(&self) -> String {
        let samples = if self.sampling.multisampled { "multisampled_" } else { "" };
        let shape = match self.sampling.dimension {
            Dimension::D1 | Dimension::D2 => "2d",
            Dimension::D2Array => "2d_array",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
            Dimension::CubeArray => "cube_array",
        };
        if self.is_depth_texture() {
            format!("texture_depth_{samples}{shape}")
        } else {
            format!("texture_{samples}{shape}<{}>", self.key.source.scalar(self.sampling.kind).wgsl(1))
        }
    }
}

/// A `vec4f` of the bits that `read` gives for each of a texel's channels.
fn floats_from(channels: u8, read: impl Fn(u8) -> String) -> String {
    let floats: Vec<_> = (0..channels).map(|channel| format!("bitcast<f32>({})", read(channel))).collect();
    completed("vec4f", &floats.join(", "), channels.into())
}

//! The wgpu format that holds each of Direct3D's.

use relume_types::Format;
use rustc_hash::FxHashMap;
use wgpu::{DownlevelFlags, Features, TextureFormat, TextureFormatFeatureFlags as Flags, TextureUsages};

use crate::Result;
use crate::error::unsupported;
use crate::resource::{TextureInfo, TextureKind};
use crate::variant::{Channels, Encoding};

/// The wgpu format with the same bytes and meaning.
const fn twin(format: Format) -> Option<TextureFormat> {
    use {Format as F, TextureFormat as W};
    Some(match format {
        F::A8R8G8B8 => W::Bgra8Unorm,
        F::A8B8G8R8 => W::Rgba8Unorm,
        F::A8R8G8B8Srgb => W::Bgra8UnormSrgb,
        F::A8B8G8R8Srgb => W::Rgba8UnormSrgb,
        F::A2B10G10R10 => W::Rgb10a2Unorm,
        F::R8 => W::R8Unorm,
        F::R8G8 => W::Rg8Unorm,
        F::R16 => W::R16Unorm,
        F::G16R16 => W::Rg16Unorm,
        F::A16B16G16R16 => W::Rgba16Unorm,
        F::R8Snorm => W::R8Snorm,
        F::V8U8 => W::Rg8Snorm,
        F::Q8W8V8U8 => W::Rgba8Snorm,
        F::R16Snorm => W::R16Snorm,
        F::V16U16 => W::Rg16Snorm,
        F::Q16W16V16U16 => W::Rgba16Snorm,
        F::R16F => W::R16Float,
        F::G16R16F => W::Rg16Float,
        F::A16B16G16R16F => W::Rgba16Float,
        F::R32F => W::R32Float,
        F::G32R32F => W::Rg32Float,
        F::A32B32G32R32F => W::Rgba32Float,
        F::R11G11B10F => W::Rg11b10Ufloat,
        F::R9G9B9E5 => W::Rgb9e5Ufloat,
        F::Dxt1 => W::Bc1RgbaUnorm,
        F::Dxt2 | F::Dxt3 => W::Bc2RgbaUnorm,
        F::Dxt4 | F::Dxt5 => W::Bc3RgbaUnorm,
        F::Dxt1Srgb => W::Bc1RgbaUnormSrgb,
        F::Dxt3Srgb => W::Bc2RgbaUnormSrgb,
        F::Dxt5Srgb => W::Bc3RgbaUnormSrgb,
        F::Bc4 => W::Bc4RUnorm,
        F::Bc4Snorm => W::Bc4RSnorm,
        F::Bc5 => W::Bc5RgUnorm,
        F::Bc5Snorm => W::Bc5RgSnorm,
        F::Bc6h => W::Bc6hRgbUfloat,
        F::Bc6hSigned => W::Bc6hRgbFloat,
        F::Bc7 => W::Bc7RgbaUnorm,
        F::Bc7Srgb => W::Bc7RgbaUnormSrgb,
        F::R8Uint => W::R8Uint,
        F::R8Sint => W::R8Sint,
        F::R8G8Uint => W::Rg8Uint,
        F::R8G8Sint => W::Rg8Sint,
        F::R8G8B8A8Uint => W::Rgba8Uint,
        F::R8G8B8A8Sint => W::Rgba8Sint,
        F::R10G10B10A2Uint => W::Rgb10a2Uint,
        F::R16Uint => W::R16Uint,
        F::R16Sint => W::R16Sint,
        F::R16G16Uint => W::Rg16Uint,
        F::R16G16Sint => W::Rg16Sint,
        F::R16G16B16A16Uint => W::Rgba16Uint,
        F::R16G16B16A16Sint => W::Rgba16Sint,
        F::R32Uint => W::R32Uint,
        F::R32Sint => W::R32Sint,
        F::R32G32Uint => W::Rg32Uint,
        F::R32G32Sint => W::Rg32Sint,
        F::R32G32B32A32Uint => W::Rgba32Uint,
        F::R32G32B32A32Sint => W::Rgba32Sint,
        F::D16 | F::D16Lockable => W::Depth16Unorm,
        F::D24X8 => W::Depth24Plus,
        F::D24S8 | F::D15S1 | F::D24X4S4 | F::Intz => W::Depth24PlusStencil8,
        F::D32 | F::D32F => W::Depth32Float,
        F::D32FS8 => W::Depth32FloatStencil8,
        _ => return None,
    })
}

/// The formats that hold all of a format's values, the smallest first.
fn wider(format: Format) -> &'static [Format] {
    use Format::*;
    match format {
        _ if format.is_depth() || format.is_integer() => &[],
        _ if format.is_srgb() => &[A8B8G8R8Srgb],
        R32G32B32F | R32F | G32R32F | A32B32G32R32F => &[A32B32G32R32F],
        _ if format.is_float() => &[A16B16G16R16F],
        V16U16 | Q16W16V16U16 | R16Snorm => &[Q16W16V16U16, A32B32G32R32F],
        _ if format.is_signed() => &[A16B16G16R16F],
        A2R10G10B10 => &[A2B10G10R10],
        L16 | R16 | G16R16 | A16B16G16R16 => &[A16B16G16R16, A32B32G32R32F],
        _ => &[A8B8G8R8],
    }
}

/// The integers that can hold a format's floats. wgpu draws to those on OpenGL only with `GL_ARB_color_buffer_float`,
/// which Mesa's core profile may leave out.
const fn float_bits(format: Format) -> Option<TextureFormat> {
    match format {
        Format::R32F => Some(TextureFormat::R32Uint),
        Format::G32R32F => Some(TextureFormat::Rg32Uint),
        Format::A32B32G32R32F => Some(TextureFormat::Rgba32Uint),
        _ => None,
    }
}

/// How a texture is kept on the GPU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Storage {
    /// The format to which texels are converted.
    pub(crate) texels: Format,
    pub(crate) format: TextureFormat,
    pub(crate) flags: Flags,
    /// What Direct3D 9 reads in the channels that `format` lacks.
    pub(crate) channels: Channels,
}

impl Storage {
    pub(crate) fn is_depth(&self) -> bool {
        self.channels == Channels::Rrrr
    }

    #[inline]
    pub(crate) fn has_float_bits(&self) -> bool {
        float_bits(self.texels) == Some(self.format)
    }

    /// How shaders must write a target of this format.
    pub(crate) fn encoding(&self, format: Format) -> Encoding {
        if self.has_float_bits() {
            Encoding::FloatBits
        } else if self.texels != format && (1..8).contains(&format.channel_bits()[0]) {
            Encoding::Rounded(format)
        } else {
            Encoding::Plain
        }
    }

    pub(crate) fn is_filterable(&self) -> bool {
        self.flags.contains(Flags::FILTERABLE) && !self.is_depth()
    }
}

/// What an adapter can do with each format.
pub(crate) struct Formats {
    usable: FxHashMap<TextureFormat, wgpu::TextureFormatFeatures>,
    downlevel: DownlevelFlags,
    gathers: bool,
}

impl Formats {
    pub(super) fn new(adapter: &wgpu::Adapter, features: Features) -> Self {
        // OpenGL ES has no BGRA textures.
        let opengl = adapter.get_info().backend == wgpu::Backend::Gl;
        let usable = Format::ALL.iter().filter_map(|&format| twin(format)).filter(|format| {
            features.contains(format.required_features())
                && !(opengl && format.remove_srgb_suffix() == TextureFormat::Bgra8Unorm)
        });
        Self {
            usable: usable.map(|format| (format, Self::features_of(adapter, features, format))).collect(),
            downlevel: adapter.get_downlevel_capabilities().flags,
            gathers: !super::open::is_before_opengl_4_3(adapter),
        }
    }

    /// What wgpu's validation allows.
    pub(super) fn features_of(
        adapter: &wgpu::Adapter,
        features: Features,
        format: TextureFormat,
    ) -> wgpu::TextureFormatFeatures {
        // The shared-exponent format is only sampled, and wgpu panics if Wine's DX12 is asked about it.
        if !features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            || format == TextureFormat::Rgb9e5Ufloat
        {
            return format.guaranteed_format_features(features);
        }
        let mut found = adapter.get_texture_format_features(format);
        if matches!(format, TextureFormat::R32Float | TextureFormat::Rg32Float | TextureFormat::Rgba32Float) {
            found.flags.set(Flags::FILTERABLE, features.contains(Features::FLOAT32_FILTERABLE));
        }
        found
    }

    /// Whether a texture can be seen as both linear and sRGB.
    pub(crate) fn has_srgb_views(&self) -> bool {
        self.downlevel.contains(DownlevelFlags::VIEW_FORMATS)
    }

    /// The format that a wgpu texture has in Direct3D's terms.
    pub(crate) fn format_of(format: TextureFormat) -> Option<Format> {
        let twins = Format::ALL.iter().copied().filter(|&candidate| twin(candidate) == Some(format));
        twins.max_by_key(|candidate| candidate.to_dxgi().is_some())
    }

    pub(crate) fn storage(&self, info: &TextureInfo) -> Result<Storage> {
        if matches!(info.kind, TextureKind::CubeArray(_))
            && !self.downlevel.contains(DownlevelFlags::CUBE_ARRAY_TEXTURES)
        {
            return Err(unsupported!("an array of cubes, on this adapter,"));
        }
        let own = [info.format];
        let mut candidates = own.iter().chain(wider(info.format)).filter_map(|&texels| self.fit(info, texels));
        // Shaders read such a texture by gathers, which see only the top level.
        let gathers = info.gpu_levels == 1 && self.gathers;
        let as_bits = || self.fit_in(info, info.format, float_bits(info.format).filter(|_| gathers)?);
        candidates.next().or_else(as_bits).filter(|_| !(info.is_target() && info.format.is_compressed())).ok_or_else(
            || {
                unsupported!(
                    "{} as a {:?} texture with {} samples, on this adapter,",
                    info.format.name(),
                    info.usage,
                    info.samples
                )
            },
        )
    }

    pub(crate) fn fit(&self, info: &TextureInfo, texels: Format) -> Option<Storage> {
        self.fit_in(info, texels, twin(texels)?)
    }

    fn fit_in(&self, info: &TextureInfo, texels: Format, format: TextureFormat) -> Option<Storage> {
        let wgpu::TextureFormatFeatures { allowed_usages, flags } = *self.usable.get(&format)?;
        let drawn = info.is_target() || info.generates_mips;
        // wgpu takes compressed textures only in whole blocks, and flat.
        let awkward = info.size.iter().any(|side| side % texels.block_size() != 0)
            || texels.is_compressed() && matches!(info.kind, TextureKind::Volume(_));
        let resolves = info.samples == 1 || texels.is_depth() || flags.contains(Flags::MULTISAMPLE_RESOLVE);
        let channels = match format.components() {
            _ if texels.is_depth() => Channels::Rrrr,
            1 if texels.is_direct3d9() => Channels::R111,
            2 if texels.is_direct3d9() => Channels::Rg11,
            _ => Channels::Rgba,
        };
        let attaches = !drawn || allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT);
        (attaches && resolves && !awkward && flags.sample_count_supported(info.samples)).then_some(Storage {
            texels,
            format,
            flags,
            channels,
        })
    }
}

//! How a shader's sampling meets the texture and the sampler states in its slot.

use relume_fx::shader::{Dimension, Scalar, TextureKind as Texels};
use relume_types::{Address, Compare, Format, SamplerStates};
use wgpu::{BindGroupLayoutEntry, BindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use super::Reader;
use crate::gpu::{GpuTexture, SamplerKey, TextureBinding, view_dimension};
use crate::resource::{Id, TextureInfo, TextureKind};
use crate::variant::{Addressing, Channels, Filtering, SamplingKey, Source};

pub(super) const fn dimension(kind: TextureKind) -> Dimension {
    match kind {
        TextureKind::D2 => Dimension::D2,
        TextureKind::Cube => Dimension::Cube,
        TextureKind::Volume(_) => Dimension::D3,
        TextureKind::Array(_) => Dimension::D2Array,
        TextureKind::CubeArray(_) => Dimension::CubeArray,
    }
}

pub(super) fn scalar(format: Format) -> Scalar {
    match format.is_integer() {
        false => Scalar::Float,
        true if format.is_signed() => Scalar::Int,
        true => Scalar::Uint,
    }
}

/// The variant's and the bind group's share of a sampling, or how the texture fails to suit the shader.
#[inline]
pub(crate) fn bind(
    reader: &Reader,
    states: &SamplerStates,
    (id, info, texture): (Id, &TextureInfo, &GpuTexture),
    may_page: bool,
) -> Result<(SamplingKey, TextureBinding), String> {
    if view_dimension(reader.dimension) != texture.dimension {
        return Err(format!("as {:?}, but it is {:?}", reader.dimension, info.kind));
    } else if reader.kind.scalar() != scalar(info.format) {
        return Err(format!("as {:?}, but its format is {}", reader.kind, info.format.name()));
    } else if reader.multisampled != (info.samples > 1) || !texture.can_be_sampled {
        return Err(format!("in a way that does not suit its {} samples a pixel", info.samples));
    }
    let source = match reader.kind {
        Texels::Depth if reader.compares && texture.storage.is_depth() => Source::Declared,
        // Direct3D 9's hardware compares whenever it samples a depth format, except for the one made to be read.
        Texels::Float if texture.storage.is_depth() && reader.model < 4 && info.format != Format::Intz => {
            if reader.has_sampler && reader.dimension == Dimension::D2 {
                Source::ComparedDepth
            } else {
                Source::Unfilterable
            }
        }
        Texels::Float if texture.storage.has_float_bits() => Source::FloatBits(texture.storage.format.components()),
        Texels::Float if texture.storage.is_filterable() && !reader.multisampled => Source::Declared,
        _ => Source::Unfilterable,
    };
    let mut key = SamplingKey { source, channels: texture.storage.channels, ..SamplingKey::default() };
    if reader.model >= 4 && key.channels != Channels::Rrrr {
        key.channels = Channels::Rgba;
    }

    let sampler = reader.has_sampler.then(|| {
        describe_sampler(reader, states, info, &mut key);
        SamplerKey::new(states, gpu_filters(source), gpu_compares(reader, source))
    });
    key.paged = may_page && source == Source::Declared && key.filtering.is_none();
    let srgb = states.srgb_texture && texture.has_srgb_format();
    Ok((key, TextureBinding { texture: id, srgb, sampler }))
}

#[inline]
fn describe_sampler(reader: &Reader, states: &SamplerStates, info: &TextureInfo, key: &mut SamplingKey) {
    let axes = match reader.dimension {
        Dimension::Cube | Dimension::CubeArray => 0,
        other => other.coordinates() as usize,
    };
    for (addressing, address) in
        key.addressing[..axes].iter_mut().zip([states.address_u, states.address_v, states.address_w])
    {
        *addressing = match address {
            Address::Border => Addressing::Border,
            Address::MirrorOnce => Addressing::MirrorOnce,
            Address::Wrap | Address::Mirror | Address::Clamp => Addressing::BySampler,
        };
    }
    let has_border = key.addressing.contains(&Addressing::Border);
    key.border_format = has_border.then_some(info.format);
    let has_faces = axes == 0 && reader.model < 4;
    if has_border || has_faces || !gpu_filters(key.source) {
        let filtering = filtering(reader, states, info, key.source);
        key.filtering = (has_border || filtering.smooth[..2] != [false; 2]).then_some(filtering);
    }
    key.lod_bias = states.mip_map_lod_bias != 0.0;
    let shader_compares = reader.compares && (has_border || !gpu_filters(key.source));
    key.comparison = Some(states.comparison_func).filter(|&test| shader_compares && test != Compare::LessEqual);
}

fn filtering(reader: &Reader, states: &SamplerStates, info: &TextureInfo, source: Source) -> Filtering {
    let levels = states.level_range().map(|level| (level.round() as u32).min(info.gpu_levels - 1) as u8);
    let is_cube = matches!(reader.dimension, Dimension::Cube | Dimension::CubeArray);
    let shader_filters = levels == [0; 2] && !is_cube && reader.kind.scalar() == Scalar::Float;
    let filters = [states.mag_filter, states.min_filter, states.mip_filter];
    let smooth = filters.map(|filter| filter.is_smooth() && (gpu_filters(source) || shader_filters));
    Filtering { smooth, anisotropic: states.is_anisotropic(), levels }
}

#[inline]
fn gpu_filters(source: Source) -> bool {
    !matches!(source, Source::Unfilterable | Source::FloatBits(_))
}

#[inline]
fn gpu_compares(reader: &Reader, source: Source) -> bool {
    source == Source::ComparedDepth || source == Source::Declared && reader.kind == Texels::Depth
}

/// The entries of the group of textures.
pub(super) fn layout_entries(readers: &[Reader], keys: &[SamplingKey]) -> Vec<BindGroupLayoutEntry> {
    let mut entries = Vec::new();
    for ((number, reader), key) in (0..).zip(readers).zip(keys).filter(|(_, key)| key.source != Source::Missing) {
        let (sample_type, sampler) = match (key.source.scalar(reader.kind), key.source) {
            _ if gpu_compares(reader, key.source) => (TextureSampleType::Depth, SamplerBindingType::Comparison),
            (Scalar::Int, _) => (TextureSampleType::Sint, SamplerBindingType::NonFiltering),
            (Scalar::Uint, _) => (TextureSampleType::Uint, SamplerBindingType::NonFiltering),
            (_, Source::Unfilterable) => {
                (TextureSampleType::Float { filterable: false }, SamplerBindingType::NonFiltering)
            }
            _ => (TextureSampleType::Float { filterable: true }, SamplerBindingType::Filtering),
        };
        let visibility = if reader.in_pixel_stage { ShaderStages::FRAGMENT } else { ShaderStages::VERTEX };
        let mut add = |binding, ty| entries.push(BindGroupLayoutEntry { binding, visibility, ty, count: None });
        if !key.paged {
            let (view_dimension, multisampled) = (view_dimension(reader.dimension), reader.multisampled);
            add(2 * number, BindingType::Texture { sample_type, view_dimension, multisampled });
        }
        if reader.has_sampler {
            add(2 * number + 1, BindingType::Sampler(sampler));
        }
    }
    entries
}

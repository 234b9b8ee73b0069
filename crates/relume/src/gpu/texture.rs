//! A texture on the GPU, and its views.

use rustc_hash::FxHashMap;
use wgpu::{TextureUsages, TextureViewDimension};

use super::{Gpu, Spot, Storage};
use crate::Result;
use crate::error::unsupported;
use crate::resource::{Name, SurfaceId, TextureInfo, TextureKind};

pub(crate) struct GpuTexture {
    pub(crate) texture: wgpu::Texture,
    pub(crate) storage: Storage,
    pub(crate) dimension: TextureViewDimension,
    /// A copy in an sRGB format, where a texture cannot be seen as both.
    pub(crate) srgb_twin: Option<wgpu::Texture>,
    pub(crate) srgb_twin_stale: bool,
    /// Whether it can be seen as sRGB.
    pub(crate) has_srgb_view: bool,
    pub(crate) can_be_sampled: bool,
    /// All of it, read plainly and as sRGB.
    sampled: [Option<wgpu::TextureView>; 2],
    /// Single images, by level, layer and whether they are seen as sRGB.
    attached: FxHashMap<(u32, u32, bool), wgpu::TextureView>,
}

impl GpuTexture {
    pub(crate) fn new(gpu: &Gpu, info: &TextureInfo, name: &Name) -> Result<Self> {
        info.check_support(name, &gpu.caps, &gpu.formats)?;
        let storage = gpu.formats.storage(info)?;
        let texture = create(gpu, info, storage.format, name)?;
        Ok(Self { has_srgb_view: gpu.formats.has_srgb_views(), ..Self::wrap(texture, info, storage) })
    }

    pub(crate) fn wrap(texture: wgpu::Texture, info: &TextureInfo, storage: Storage) -> Self {
        let (sampled, attached) = Default::default();
        let dimension = dimension(info.kind);
        let can_be_sampled = texture.usage().contains(TextureUsages::TEXTURE_BINDING);
        Self {
            texture,
            storage,
            dimension,
            can_be_sampled,
            srgb_twin: None,
            srgb_twin_stale: true,
            has_srgb_view: false,
            sampled,
            attached,
        }
    }

    /// Whether the sRGB states change how it is read and written. They do for eight bits a channel.
    pub(crate) fn has_srgb_format(&self) -> bool {
        self.storage.format.add_srgb_suffix() != self.storage.format
    }

    pub(crate) fn format(&self, srgb: bool) -> wgpu::TextureFormat {
        if srgb { self.storage.format.add_srgb_suffix() } else { self.storage.format }
    }

    pub(crate) fn srgb_twin(&mut self, gpu: &Gpu, info: &TextureInfo) -> Result<wgpu::Texture> {
        let create = || create(gpu, info, self.format(true), &Name::new("sRGB copy of a texture", ""));
        let twin = self.srgb_twin.clone().map_or_else(create, Ok)?;
        Ok(self.srgb_twin.insert(twin).clone())
    }

    pub(crate) fn spot(&self, surface: SurfaceId, [x, y]: [i32; 2]) -> Result<Spot> {
        if !self.texture.usage().contains(TextureUsages::COPY_SRC | TextureUsages::COPY_DST) {
            return Err(unsupported!("copying a wgpu texture that lacks `COPY_SRC` or `COPY_DST`"));
        }
        Ok(Spot { texture: self.texture.clone(), level: surface.level, origin: [x as u32, y as u32, surface.layer] })
    }

    /// The view that shaders read.
    pub(crate) fn sampled(&mut self, srgb: bool) -> &wgpu::TextureView {
        let format = self.format(srgb);
        self.sampled[usize::from(srgb)].get_or_insert_with(|| {
            let depth = format.has_depth_aspect();
            self.srgb_twin.as_ref().filter(|_| srgb).unwrap_or(&self.texture).create_view(
                &wgpu::TextureViewDescriptor {
                    format: (!depth).then_some(format),
                    dimension: Some(self.dimension),
                    aspect: if depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All },
                    usage: Some(TextureUsages::TEXTURE_BINDING),
                    ..Default::default()
                },
            )
        })
    }

    /// The view that draws write.
    pub(crate) fn attached(&mut self, level: u32, layer: u32, srgb: bool) -> wgpu::TextureView {
        let descriptor = wgpu::TextureViewDescriptor {
            format: Some(self.format(srgb)),
            dimension: Some(TextureViewDimension::D2),
            usage: Some(TextureUsages::RENDER_ATTACHMENT),
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        };
        self.attached.entry((level, layer, srgb)).or_insert_with(|| self.texture.create_view(&descriptor)).clone()
    }
}

const fn dimension(kind: TextureKind) -> TextureViewDimension {
    match kind {
        TextureKind::D2 => TextureViewDimension::D2,
        TextureKind::Cube => TextureViewDimension::Cube,
        TextureKind::Volume(_) => TextureViewDimension::D3,
        TextureKind::Array(_) => TextureViewDimension::D2Array,
        TextureKind::CubeArray(_) => TextureViewDimension::CubeArray,
    }
}

pub(super) fn create(gpu: &Gpu, info: &TextureInfo, format: wgpu::TextureFormat, name: &Name) -> Result<wgpu::Texture> {
    let mut usage = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    // wgpu's OpenGL backend makes a multisampled texture only as a renderbuffer, which nothing but draws can use.
    let renderbuffer = info.samples > 1 && gpu.is_opengl();
    usage = if renderbuffer { TextureUsages::empty() } else { usage | TextureUsages::TEXTURE_BINDING };
    usage.set(TextureUsages::RENDER_ATTACHMENT, info.is_target() || info.generates_mips);
    let srgb = [format.add_srgb_suffix()];
    let volume = matches!(info.kind, TextureKind::Volume(_));
    let [width, height] = info.size;
    gpu.allocate(name, |device| {
        device.create_texture(&wgpu::TextureDescriptor {
            label: Some(if name.label.is_empty() { name.kind } else { &name.label }),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: info.kind.depth() * info.kind.layers() },
            mip_level_count: info.gpu_levels,
            sample_count: info.samples,
            dimension: if volume { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
            format,
            usage,
            view_formats: if gpu.formats.has_srgb_views() && srgb != [format] { &srgb } else { &[] },
            texture_binding_view_dimension: Some(dimension(info.kind)),
        })
    })
}

impl Gpu {
    /// A target that no resource owns.
    pub(crate) fn scratch_texture(&self, like: &TextureInfo, format: wgpu::TextureFormat) -> Result<wgpu::Texture> {
        create(self, like, format, &Name::new("stand-in for a render target", ""))
    }
}

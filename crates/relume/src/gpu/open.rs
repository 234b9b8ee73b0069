//! Choosing an adapter, and making a wgpu device on it.

use std::sync::Arc;

use parking_lot::Mutex;
use wgpu::{DownlevelFlags, Features};

use super::{Formats, Gpu, Health};
use crate::error::unsupported;
use crate::variant::{MAX_TARGETS, PAGE_SIZE};
use crate::{AdapterKind, Backend, Caps, DeviceDesc, Error, Result, Tier, Window};

const BINDLESS: Features = Features::TEXTURE_BINDING_ARRAY
    .union(Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING)
    .union(Features::INDIRECT_FIRST_INSTANCE);

/// What relume uses wherever an adapter has it.
const WANTED: Features = BINDLESS
    .union(Features::PARTIALLY_BOUND_BINDING_ARRAY)
    .union(Features::POLYGON_MODE_LINE)
    .union(Features::DEPTH_CLIP_CONTROL)
    .union(Features::DEPTH32FLOAT_STENCIL8)
    .union(Features::PRIMITIVE_INDEX)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::TEXTURE_COMPRESSION_BC)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::RG11B10UFLOAT_RENDERABLE)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::FLOAT32_BLENDABLE)
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);

/// Offsets into a buffer are `u32`s, with room to spare for alignment.
const MOST_BUFFER_BYTES: u64 = 1 << 30;

/// Held while instances and devices are made or destroyed. NVIDIA's Vulkan driver deadlocks if threads do that at once,
/// as the threads of `cargo test` do.
static OPENING: Mutex<()> = Mutex::new(());

/// Destroys a device under that lock.
pub(super) struct Closer(Option<(wgpu::Queue, wgpu::Device, wgpu::Adapter, wgpu::Instance)>);

impl Drop for Closer {
    fn drop(&mut self) {
        if let Some(handles) = self.0.take() {
            let _lock = OPENING.lock();
            drop(handles);
        }
    }
}

const fn wgpu_backend(backend: Backend) -> wgpu::Backend {
    match backend {
        Backend::Vulkan => wgpu::Backend::Vulkan,
        Backend::Dx12 => wgpu::Backend::Dx12,
        Backend::Metal => wgpu::Backend::Metal,
        Backend::Gl => wgpu::Backend::Gl,
    }
}

/// The device checks every draw as it is recorded. wgpu's check of indirect ones would triple their time.
fn instance_flags() -> wgpu::InstanceFlags {
    (wgpu::InstanceFlags::DEBUG & wgpu::InstanceFlags::default()).with_env()
}

fn instance(backend: Backend, window: Option<&Window>) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor = descriptor.with_env();
    descriptor.flags = instance_flags();
    descriptor.backends = wgpu_backend(backend).into();
    descriptor.display = window.map(|window| Box::new(window.clone()) as _);
    wgpu::Instance::new(descriptor)
}

/// An instance's adapters, the fastest first.
fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu | wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 1,
        wgpu::DeviceType::Cpu => 2,
    });
    adapters
}

pub(crate) fn all_caps() -> Vec<Caps> {
    let _lock = OPENING.lock();
    let on = |backend| adapters(&instance(backend, None)).into_iter().filter_map(|adapter| best_caps(&adapter).ok());
    Backend::ALL.into_iter().flat_map(on).collect()
}

fn best_caps(adapter: &wgpu::Adapter) -> Result<Caps> {
    caps(adapter, working(adapter, adapter.features() & WANTED), &adapter.limits())
}

fn caps(adapter: &wgpu::Adapter, features: Features, limits: &wgpu::Limits) -> Result<Caps> {
    let (info, downlevel) = (adapter.get_info(), adapter.get_downlevel_capabilities().flags);
    let backend = Backend::ALL.into_iter().find(|&backend| wgpu_backend(backend) == info.backend);
    let storage = downlevel.contains(DownlevelFlags::VERTEX_STORAGE | DownlevelFlags::FRAGMENT_STORAGE)
        && !is_before_opengl_4_3(adapter)
        && limits.max_storage_buffers_in_vertex_stage.min(limits.max_storage_buffers_in_fragment_stage) > 0;
    let bindless = features.contains(BINDLESS) && limits.max_binding_array_elements_per_shader_stage >= PAGE_SIZE;
    let flags = |format| Formats::features_of(adapter, features, format).flags;
    Ok(Caps {
        backend: backend.ok_or_else(|| unsupported!("wgpu's {} backend", info.backend))?,
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        adapter: info.name,
        kind: if info.device_type == wgpu::DeviceType::Cpu { AdapterKind::Software } else { AdapterKind::Hardware },
        tier: Tier::ALL[usize::from(storage) + usize::from(storage && bindless)],
        max_texture_size: limits.max_texture_dimension_2d,
        max_volume_size: limits.max_texture_dimension_3d,
        max_array_layers: limits.max_texture_array_layers,
        max_render_targets: limits.max_color_attachments.min(MAX_TARGETS as u32),
        max_anisotropy: if downlevel.contains(DownlevelFlags::ANISOTROPIC_FILTERING) { 16 } else { 1 },
        max_samples: flags(wgpu::TextureFormat::Rgba8Unorm).supported_sample_counts().into_iter().max().unwrap_or(1),
        max_buffer_size: (limits.max_buffer_size / 2).min(MOST_BUFFER_BYTES),
        wireframe: features.contains(Features::POLYGON_MODE_LINE),
        block_compression: features.contains(Features::TEXTURE_COMPRESSION_BC),
        float32_filtering: features.contains(Features::FLOAT32_FILTERABLE),
        float32_blending: flags(wgpu::TextureFormat::Rgba32Float).contains(wgpu::TextureFormatFeatureFlags::BLENDABLE),
        timestamps: features.contains(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS),
    })
}

/// NVIDIA's OpenGL 3.3 has storage buffers as an extension, so wgpu reports them, but naga cannot write GLSL for that.
/// The version of OpenGL ES starts with a letter, and wgpu is right about it.
pub(super) fn is_before_opengl_4_3(adapter: &wgpu::Adapter) -> bool {
    let info = adapter.get_info();
    info.backend == wgpu::Backend::Gl && info.driver_info.as_str() < "4.3"
}

/// Leaves out what wgpu reports but cannot do: without `glTexStorage2D`, its compressed textures stay black.
fn working(adapter: &wgpu::Adapter, features: Features) -> Features {
    if is_before_opengl_4_3(adapter) { features - Features::TEXTURE_COMPRESSION_BC } else { features }
}

/// The adapter that a description and the environment ask for.
struct Request<'a> {
    desc: &'a DeviceDesc,
    backends: Vec<Backend>,
    name: Option<String>,
}

impl<'a> Request<'a> {
    fn new(desc: &'a DeviceDesc) -> Result<Self> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let backends = match (desc.backend, variable("WGPU_BACKEND")) {
            (Some(backend), _) => vec![backend],
            (None, Some(names)) => names.split(',').map(str::parse).collect::<Result<_>>()?,
            (None, None) => Backend::ALL.to_vec(),
        };
        Ok(Self { desc, backends, name: desc.adapter.clone().or_else(|| variable("WGPU_ADAPTER_NAME")) })
    }

    /// The first hardware adapter that fits, or else the first software one. Backends start only as they are needed.
    fn choose(&self) -> Result<(wgpu::Instance, wgpu::Adapter)> {
        let mut fallback = None;
        for &backend in &self.backends {
            let instance = instance(backend, self.desc.window.as_ref());
            let surface = match &self.desc.window {
                Some(window) => match instance.create_surface(window.clone()) {
                    Ok(surface) => Some(surface),
                    Err(_) => continue,
                },
                None => None,
            };
            for adapter in adapters(&instance) {
                let caps = best_caps(&adapter)?;
                if !self.accepts(&caps)
                    || surface.as_ref().is_some_and(|surface| !adapter.is_surface_supported(surface))
                {
                    continue;
                }
                if caps.kind == self.desc.adapter_kind.unwrap_or(AdapterKind::Hardware) {
                    return Ok((instance, adapter));
                }
                fallback.get_or_insert_with(|| (instance.clone(), adapter));
            }
        }
        fallback.ok_or_else(|| Error::NoAdapter { wanted: self.describe() })
    }

    fn accepts(&self, caps: &Caps) -> bool {
        self.name.as_ref().is_none_or(|name| caps.adapter.to_lowercase().contains(&name.to_lowercase()))
            && self.desc.adapter_kind.is_none_or(|kind| kind == caps.kind)
            && self.desc.tier.is_none_or(|tier| tier <= caps.tier)
    }

    fn describe(&self) -> String {
        let backends: Vec<_> = self.backends.iter().map(Backend::to_string).collect();
        let parts = [
            self.desc.adapter_kind.map(|kind| format!("{kind:?}").to_lowercase()),
            Some("adapter".to_owned()),
            self.name.as_ref().map(|name| format!("named `{name}`")),
            self.desc.tier.map(|tier| format!("with the {tier} tier")),
            self.desc.window.as_ref().map(|_| "for this window".to_owned()),
            Some(format!("on {}", backends.join(" or "))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

impl Gpu {
    pub(crate) fn open(desc: &DeviceDesc) -> Result<Self> {
        let _lock = OPENING.lock();
        let (instance, adapter) = Request::new(desc)?.choose()?;
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("relume"),
            required_features: adapter.features() & WANTED,
            required_limits: adapter.limits(),
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(|error| Error::Gpu(error.to_string()))?;
        let mut gpu = Self::borrow(adapter.clone(), device.clone(), queue.clone(), desc.tier)?;
        (gpu.instance, gpu.closer) = (Some(instance.clone()), Closer(Some((queue, device, adapter, instance))));
        let health = gpu.health.clone();
        gpu.device.on_uncaptured_error(Arc::new(move |error| health.report(error)));
        let health = gpu.health.clone();
        gpu.device.set_device_lost_callback(move |reason, message| {
            log::info!("wgpu lost the device ({reason:?}): {message}");
            health.set_lost();
        });
        Ok(gpu)
    }

    /// Uses a device as it is, and leaves its callbacks to its owner.
    pub(crate) fn borrow(
        adapter: wgpu::Adapter,
        device: wgpu::Device,
        queue: wgpu::Queue,
        tier: Option<Tier>,
    ) -> Result<Self> {
        let (features, limits) = (working(&adapter, device.features()), device.limits());
        let caps = caps(&adapter, features, &limits)?;
        let tier = tier.unwrap_or(caps.tier);
        if tier > caps.tier {
            return Err(unsupported!("the {tier} tier, on a wgpu device with these features and limits,"));
        }
        log::info!("using {} on {}, with the {tier} tier", caps.adapter, caps.backend);
        Ok(Self {
            queue,
            downlevel: adapter.get_downlevel_capabilities().flags,
            formats: Arc::new(Formats::new(&adapter, features)),
            health: Arc::new(Health::default()),
            shows_labels: instance_flags().contains(wgpu::InstanceFlags::DEBUG),
            instance: None,
            closer: Closer(None),
            device,
            adapter,
            caps,
            tier,
            features,
            limits,
        })
    }

    /// Whether the wgpu device is the caller's.
    pub(crate) fn is_borrowed(&self) -> bool {
        self.instance.is_none()
    }
}

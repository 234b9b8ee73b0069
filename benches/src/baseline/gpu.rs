//! A wgpu device on the adapter that relume uses, and ways to fill it and read from it.

use relume::{Backend, Pixels};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, Features, TextureFormat, TextureUsages};

use crate::{Error, Result};

pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24PlusStencil8;

/// A plain wgpu device, for baselines.
#[derive(Debug)]
pub struct Gpu {
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

pub const fn backends(backend: Backend) -> wgpu::Backends {
    match backend {
        Backend::Vulkan => wgpu::Backends::VULKAN,
        Backend::Dx12 => wgpu::Backends::DX12,
        Backend::Metal => wgpu::Backends::METAL,
        Backend::Gl => wgpu::Backends::GL,
    }
}

impl Gpu {
    /// Opens the adapter of that name.
    pub fn new(backend: Backend, adapter_name: &str) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: backends(backend),
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapters = pollster::block_on(instance.enumerate_adapters(backends(backend)));
        let adapter = adapters.into_iter().find(|adapter| adapter.get_info().name == adapter_name);
        Self::on(adapter.ok_or(Error::NoAdapter)?)
    }

    /// Makes a device on an adapter.
    pub fn on(adapter: wgpu::Adapter) -> Result<Self> {
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & (Features::IMMEDIATES | Features::TIMESTAMP_QUERY),
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(Error::baseline)?;
        Ok(Self { adapter, device, queue })
    }

    pub(crate) fn max_immediate_size(&self) -> usize {
        let supported = self.device.features().contains(Features::IMMEDIATES);
        if supported { self.device.limits().max_immediate_size as usize } else { 0 }
    }

    /// An empty buffer, which starts mapped if it is for staging.
    pub fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation })
    }

    /// A buffer that holds `data`.
    pub fn buffer_of(&self, data: &[impl bytemuck::Pod], usage: BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(data);
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    /// A texture to draw into.
    pub fn target(&self, size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> wgpu::TextureView {
        let descriptor = texture_descriptor(size, format, usage | TextureUsages::RENDER_ATTACHMENT);
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// A texture to sample.
    pub fn texture_of(&self, size: [u32; 2], rgba: &[u8]) -> wgpu::TextureView {
        let descriptor = texture_descriptor(size, COLOR_FORMAT, TextureUsages::TEXTURE_BINDING);
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), rgba);
        texture.create_view(&Default::default())
    }

    /// Waits for one submission, or for all.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).map(drop).map_err(Error::baseline)
    }

    /// Reads a target whose width is a multiple of 64, so that its rows need no padding.
    pub fn read_pixels(&self, target: &wgpu::Texture) -> Result<Pixels> {
        let (width, height) = (target.width(), target.height());
        let rgba = self.read(u64::from(4 * width * height), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        })?;
        Ok(Pixels { width, height, rgba })
    }

    /// Reads the bytes that `copy` puts in a buffer of `size`.
    pub fn read(&self, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Result<Vec<u8>> {
        let buffer = self.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.wait(None)?;
        Ok(buffer.get_mapped_range(..).map_err(Error::baseline)?.to_vec())
    }
}

fn texture_descriptor(size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

//! From a real loss to the end of a frame that uses every managed resource.
//!
//! The floor frees a wgpu device, makes another on the same adapter, uploads the same bytes and draws a triangle.

use relume::{Device, DeviceDesc, Format, Pool, TextureDesc};
use relume_bench::{Gpu, inputs};

use crate::{Result, adapter_of, compare, milliseconds, triangle};

/// Textures, and as many vertex buffers: 80 MB in all.
const RESOURCES: usize = 256;
const SIDE: u32 = 256;
const TRIANGLES: usize = 1092;

pub fn measure(desc: &DeviceDesc) -> Result {
    let (texels, vertices) = (inputs::texels(SIDE), triangle::VERTICES.repeat(TRIANGLES));

    let mut device = Device::new(desc)?;
    let texture = TextureDesc { size: [SIDE; 2], format: Format::A8B8G8R8, ..Default::default() };
    let create = |_| {
        Ok((
            device.create_texture_with_data(&texture, &texels)?,
            device.create_vertex_buffer(&vertices, Pool::Managed)?,
        ))
    };
    let resources = (0..RESOURCES).map(create).collect::<Result<Vec<_>>>()?;
    let recover = || {
        milliseconds(|| {
            device.destroy_gpu_device();
            crate::memory::reset(&mut device)?;
            for (texture, buffer) in &resources {
                device.set_texture(0, texture);
                device.set_stream_source(0, buffer);
                triangle::draw(&mut device)?;
            }
            device.present()?;
            Ok(device.wait_idle()?)
        })
    };

    let (backend, adapter) = adapter_of(desc);
    let (mut gpu, mut uploaded) = (Gpu::new(backend, adapter)?, Vec::new());
    let rebuild = || {
        milliseconds(|| {
            gpu.device.destroy();
            uploaded.clear();
            gpu = Gpu::on(gpu.adapter.clone())?;
            let upload = |_| (gpu.texture_of([SIDE; 2], &texels), gpu.buffer_of(&vertices, wgpu::BufferUsages::VERTEX));
            uploaded.extend((0..RESOURCES).map(upload));
            triangle::bare(&gpu);
            Ok(gpu.wait(None)?)
        })
    };
    compare(["recovery, with 80 MB of managed resources", "a new wgpu device and the same uploads"], recover, rebuild)
}

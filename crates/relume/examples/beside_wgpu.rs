//! One frame that wgpu begins, relume continues and wgpu reads, all on the caller's device and texture.

use relume::glam::{Vec3, vec3};
use relume::{Device, DeviceDesc, Fvf, Primitive, RenderState, wgpu};

/// A row of this many texels has the 256 bytes that wgpu copies at a time.
const SIDE: u32 = 64;
const TRIANGLE: [Vec3; 3] = [vec3(-0.8, -0.8, 0.0), vec3(0.0, 0.8, 0.0), vec3(0.8, -0.8, 0.0)];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // relume checks its own draws, and with this flag OpenGL 3.3 gives no device.
    descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    let instance = wgpu::Instance::new(descriptor);
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (gpu, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let texture = gpu.create_texture(&wgpu::TextureDescriptor {
        label: Some("the program's own target"),
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });

    // A pass that has been moved to wgpu.
    let mut encoder = gpu.create_command_encoder(&Default::default());
    let target = wgpu::RenderPassColorAttachment {
        view: &texture.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLUE), store: wgpu::StoreOp::Store },
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() });
    queue.submit([encoder.finish()]);

    // A pass that is still Direct3D's.
    let desc = DeviceDesc { depth_format: None, ..DeviceDesc::headless(1, 1) };
    let mut device = Device::on_wgpu(&adapter, &gpu, &queue, &desc)?;
    let target = device.texture_from_wgpu(&texture)?;
    device.set_render_target(0, &target.surface(0)?)?;
    device.set_render_state(RenderState::Lighting(false));
    device.set_fvf(Fvf::XYZ);
    device.draw_primitive_up(Primitive::TriangleList, 1, &TRIANGLE)?;
    device.flush()?;

    for row in read(&gpu, &queue, &texture)?.chunks(4 * SIDE as usize).step_by(4) {
        println!("{}", row.chunks(8).map(|texel| if texel[0] == 255 { '#' } else { '.' }).collect::<String>());
    }
    Ok(())
}

fn read(
    gpu: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let buffer = &gpu.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * SIDE * SIDE),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    let mut encoder = gpu.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        texture.size(),
    );
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    gpu.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}

//! A device on the caller's wgpu device, and resources from other threads.

use relume::*;

use crate::rig::*;

#[test]
fn a_device_on_the_callers_wgpu_device_draws_into_the_callers_texture() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // relume checks its own draws, and with this flag OpenGL 3.3 gives no device.
    descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    let instance = wgpu::Instance::new(descriptor);
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (theirs, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let size = wgpu::Extent3d { width: 4, height: 4, depth_or_array_layers: 1 };
    let texture = theirs.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16), ..Default::default() };
    queue.write_texture(texture.as_image_copy(), &[0, 0, 255, 255].repeat(16), rows, size);

    let mut device = Device::on_wgpu(&adapter, &theirs, &queue, &DeviceDesc::headless(4, 4)).unwrap();
    let target = device.texture_from_wgpu(&texture).unwrap().surface(0).unwrap();
    device.set_render_target(0, &target).unwrap();
    device.clear(Clear::depth(1.0)).unwrap();
    draw_quad(&mut device, &quad(Rect::new(0, 0, 2, 4), 0.0, Color::RED));
    assert_eq!(sketch(&mut device, &target), "RRBB RRBB RRBB RRBB");
}

#[test]
fn wgpu_reads_a_texture_with_all_that_was_drawn_to_it() {
    on_each_backend(|device| {
        draw_quad(device, &quad(Rect::new(0, 0, 4, 1), 0.0, Color::GREEN));
        let drawn = device.wgpu_texture(device.back_buffer().texture()).unwrap();
        let copy = device.create_render_target([4, 4], Format::A8R8G8B8, 1).unwrap();
        let to = device.wgpu_texture(copy.texture()).unwrap();
        let mut encoder = device.wgpu_device().create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(drawn.as_image_copy(), to.as_image_copy(), drawn.size());
        device.wgpu_device().queue().submit([encoder.finish()]);
        assert_eq!(sketch(device, &copy), "GGGG .... .... ....");
    });
}

#[test]
fn resources_are_loaded_on_other_threads() {
    on_each_backend(|device| {
        let factory = device.factory().clone();
        let load = move || {
            (
                filled(&factory, [1, 1], Pool::Managed, Color::BLUE),
                Effect::from_source(&factory, "technique { pass {} }"),
            )
        };
        let (texture, effect) = std::thread::spawn(load).join().unwrap();
        effect.unwrap().begin_pass(device, 0).unwrap();
        draw_texture(device, &texture, WHOLE);
        assert_eq!(screen(device), "BBBB BBBB BBBB BBBB");
    });
}

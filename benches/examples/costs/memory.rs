//! Resident memory over a long run, which must stay flat.

use relume::{Clear, Color, Device, DeviceDesc, Format, Pool, Primitive, TextureDesc};
use relume_bench::inputs;

use crate::{Result, triangle};

const READINGS: u32 = 5;

pub fn measure(desc: &DeviceDesc, losses: u32, frames: u32) -> Result {
    let mut device = Device::new(desc)?;
    triangle::set_states(&mut device);
    watch("frames that create and drop resources", frames, |frame| churn(&mut device, frame))?;

    let texture = device.create_texture(&TextureDesc { size: [256; 2], ..Default::default() })?;
    watch("losses, real and simulated in turn", losses, |loss| {
        if loss.is_multiple_of(2) {
            device.destroy_gpu_device();
        } else {
            device.simulate_loss();
        }
        reset(&mut device)?;
        device.set_texture(0, &texture);
        device.draw_primitive_up(Primitive::TriangleList, 1, &triangle::VERTICES)?;
        churn(&mut device, loss)
    })
}

/// Goes through the protocol of a lost device, up to the states for the triangle.
pub fn reset(device: &mut Device) -> Result {
    while device.poll_event().is_some() {}
    device.reset(&device.desc().clone())?;
    while device.poll_event().is_some() {}
    triangle::set_states(device);
    Ok(())
}

/// A frame whose resources, of changing sizes, are dropped while its draws still use them.
fn churn(device: &mut Device, frame: u32) -> Result {
    let side = 1 + frame * 7 % 64;
    let texture = TextureDesc { size: [side; 2], format: Format::A8R8G8B8, ..Default::default() };
    let texture = device.create_texture_with_data(&texture, &inputs::texels(side))?;
    let vertices =
        device.create_vertex_buffer(&triangle::VERTICES.repeat(1 + frame as usize * 13 % 500), Pool::Managed)?;
    let indices = device.create_index_buffer(&[0u16, 1, 2].repeat(side as usize), Pool::Default)?;
    let target = device.create_render_target([side; 2], Format::A8R8G8B8, 1)?;
    device.color_fill(&target, None, Color::RED)?;

    device.clear(Clear::all(Color::BLACK))?;
    device.set_texture(0, &texture);
    device.set_stream_source(0, &vertices);
    device.set_indices(&indices);
    device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, 1)?;
    device.set_indices(None);
    drop((texture, vertices, indices, target));
    Ok(device.present()?)
}

fn watch(name: &str, steps: u32, mut step: impl FnMut(u32) -> Result) -> Result {
    println!("{name}");
    for done in 1..=steps {
        step(done)?;
        if done.is_multiple_of(steps.div_ceil(READINGS)) || done == steps {
            let resident = memory_stats::memory_stats().ok_or("this system does not tell its memory")?.physical_mem;
            println!("{:8.1} MB after {done}", resident as f64 / 1e6);
        }
    }
    Ok(())
}

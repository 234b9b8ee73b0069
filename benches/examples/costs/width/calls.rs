//! Features that a program calls many times in a frame. Most calls are followed by a draw.

use glam::Vec4;
use relume::{
    BufferDesc, Clear, Color, Device, Effect, Format, Light, LockMode, Pool, Primitive, QueryType, Rect, RenderState,
    StateBlockType, TextureDesc, WriteMode,
};

use super::{Feature, Work, each};
use crate::Result;
use crate::triangle::{self, VERTICES, draw};

const TRIANGLE_BYTES: u32 = size_of_val(&VERTICES) as u32;

const fn by_call(name: &'static str, large: u32, prepare: fn(&mut Device, u32) -> Result<Work>) -> Feature {
    Feature { name, unit: "call", sizes: [large / 20, large], prepare }
}

pub const FEATURES: &[Feature] = &[
    by_call("(floor: the same draw again)", 20_000, |_, count| each(count, |device, _| draw(device))),
    by_call("parameter by handle", 20_000, |device, count| {
        let mut effect = effect(device)?;
        let offset = effect.parameter::<Vec4>("offset")?;
        each(count, move |device, i| {
            effect.set(offset, nudge(i));
            effect.apply(device, 0)?;
            draw(device)
        })
    }),
    by_call("parameter by name", 20_000, |device, count| {
        let mut effect = effect(device)?;
        each(count, move |device, i| {
            effect.set_value("offset", nudge(i))?;
            effect.apply(device, 0)?;
            draw(device)
        })
    }),
    by_call("pixel parameter", 20_000, |device, count| {
        let mut effect = effect(device)?;
        let tint = effect.parameter::<Vec4>("tint")?;
        each(count, move |device, i| {
            effect.set(tint, nudge(i));
            effect.apply(device, 0)?;
            draw(device)
        })
    }),
    by_call("begin and end for each object", 20_000, |device, count| {
        let mut effect = effect(device)?;
        let offset = effect.parameter::<Vec4>("offset")?;
        each(count, move |device, i| {
            effect.set(offset, nudge(i));
            effect.begin(device)?;
            effect.begin_pass(device, 0)?;
            draw(device)?;
            effect.end_pass(device)?;
            effect.end(device)
        })
    }),
    by_call("set_light", 20_000, |device, count| {
        device.set_render_state(RenderState::Lighting(true));
        device.light_enable(0, true);
        each(count, |device, i| {
            device.set_light(0, &Light { ambient: nudge(i), ..Default::default() });
            draw(device)
        })
    }),
    by_call("set_scissor_rect", 20_000, |device, count| {
        device.set_render_state(RenderState::ScissorTestEnable(true));
        each(count, |device, i| {
            device.set_scissor_rect(corner(i));
            draw(device)
        })
    }),
    by_call("triangle fan from user memory", 20_000, |_, count| {
        each(count, |device, _| device.draw_primitive_up(Primitive::TriangleFan, 1, &VERTICES))
    }),
    by_call("capture and apply all states", 2000, |device, count| {
        let mut block = device.create_state_block(StateBlockType::All);
        each(count, move |device, _| {
            device.capture_state_block(&mut block);
            device.set_render_state(RenderState::AlphaBlendEnable(true));
            device.apply_state_block(&block);
            draw(device)
        })
    }),
    by_call("apply a recorded state block", 20_000, |device, count| {
        device.begin_state_block()?;
        device.set_render_state(RenderState::AlphaBlendEnable(true));
        device.set_render_state(RenderState::ZWriteEnable(false));
        let block = device.end_state_block()?;
        each(count, move |device, _| {
            device.apply_state_block(&block);
            draw(device)
        })
    }),
    by_call("render-target switch", 1000, |device, count| {
        let targets = [device.create_render_target(triangle::SIZE, Format::A8R8G8B8, 1)?, device.back_buffer()];
        each(count, move |device, i| {
            device.set_render_target(0, &targets[i as usize % 2])?;
            draw(device)
        })
    }),
    by_call("clear a rectangle", 2000, |_, count| {
        each(count, |device, i| device.clear_rects(Clear::target(Color::RED), &[corner(i)]))
    }),
    by_call("occlusion query", 1000, |device, count| {
        let queries =
            (0..count).map(|_| device.create_query(QueryType::Occlusion)).collect::<relume::Result<Vec<_>>>()?;
        each(count, move |device, i| {
            device.begin_query(&queries[i as usize])?;
            draw(device)?;
            device.end_query(&queries[i as usize])
        })
    }),
    by_call("small write, static buffer", 2000, |device, count| {
        let buffer = device.create_vertex_buffer(&VERTICES.repeat(count as usize), Pool::Managed)?;
        device.set_stream_source(0, &buffer);
        each(count, move |device, i| {
            device.write_vertex_buffer(&buffer, i * TRIANGLE_BYTES, &VERTICES, WriteMode::Plain)?;
            device.draw_primitive(Primitive::TriangleList, 3 * i, 1)
        })
    }),
    by_call("small lock, discarding", 2000, |device, count| {
        let buffer = device.create_empty_vertex_buffer(&BufferDesc::dynamic(count * TRIANGLE_BYTES))?;
        device.set_stream_source(0, &buffer);
        each(count, move |device, _| {
            let bytes = bytemuck::bytes_of(&VERTICES);
            device.lock_vertex_buffer(&buffer, 0..TRIANGLE_BYTES, LockMode::Discard)?.copy_from_slice(bytes);
            draw(device)
        })
    }),
    by_call("small write, texture", 1000, |device, count| {
        let desc = TextureDesc { size: [count; 2], format: Format::A8R8G8B8, ..Default::default() };
        let texture = device.create_texture(&desc)?;
        let surface = texture.surface(0)?;
        device.set_texture(0, &texture);
        each(count, move |device, i| {
            device.write_surface(&surface, Some(Rect::new(i as i32, 0, i as i32 + 1, 1)), &[255; 4])?;
            draw(device)
        })
    }),
    by_call("create and drop a buffer", 10_000, |_, count| {
        each(count, |device, _| {
            device.set_stream_source(0, &device.create_vertex_buffer(&VERTICES, Pool::Managed)?);
            draw(device)
        })
    }),
];

fn effect(device: &Device) -> relume::Result<Effect> {
    Effect::from_source(device, &triangle::effect(1, &["CullMode = None; AlphaBlendEnable = true;".to_owned()]))
}

fn nudge(i: u32) -> Vec4 {
    Vec4::X * (i % 64) as f32 / 64.0
}

fn corner(i: u32) -> Rect {
    Rect::new(0, 0, 1 + i as i32 % 8, 8)
}

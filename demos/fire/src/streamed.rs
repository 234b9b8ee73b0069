//! The same fire wholly on the GPU. Each frame streams the living from one buffer to the other, adds the newborn
//! behind them, and draws the result. The program never learns how many there are.

use relume::{
    BufferDesc, DeclType, Device, Effect, Pool, Primitive, StreamOffset, VertexBuffer, VertexDeclaration, VertexElement,
};
use relume_app::Result;

use crate::particles::Emitter;

/// The passes of the technique `StreamOutput`.
const SURVIVE: u32 = 0;
const BE_BORN: u32 = 1;
const GLOW: u32 = 2;

/// The living particles. They are in the default pool, so a lost device takes them.
pub struct StreamedParticles {
    living: VertexBuffer,
    spare: VertexBuffer,
    declaration: VertexDeclaration,
    time: Option<f32>,
}

impl StreamedParticles {
    pub fn new(device: &Device, emitter: &Emitter) -> Result<Self> {
        let declaration = VertexDeclaration::new([
            VertexElement::named(0, 0, DeclType::Float4, "POSITION"),
            VertexElement::named(0, 16, DeclType::Float4, "TEXCOORD0"),
            VertexElement::named(0, 32, DeclType::Float2, "TEXCOORD1"),
        ])?;
        let size = emitter.capacity * declaration.vertex_size(0);
        let desc = BufferDesc { label: "streamed particles", size, pool: Pool::Default, dynamic: false };
        let buffer = || device.create_empty_vertex_buffer(&desc);
        Ok(Self { living: buffer()?, spare: buffer()?, declaration, time: None })
    }

    /// Brings the fire up to a time, and draws it.
    pub fn draw(&mut self, device: &mut Device, effect: &mut Effect, emitter: &Emitter, time: f32) -> Result {
        let since = self.time.replace(time);
        let births = emitter.births(since, time);
        effect.set_value("interval", emitter.interval as f32)?;
        effect.set_value("first_high", (births.start >> 16) as i32)?;
        effect.set_value("first_low", (births.start & 0xFFFF) as i32)?;
        effect.set_technique("StreamOutput")?;
        effect.begin(device)?;
        device.set_vertex_declaration(&self.declaration);
        device.set_primitive_topology(Primitive::PointList);

        device.set_stream_source(0, &self.living);
        device.set_stream_output_target(0, &self.spare, StreamOffset::At(0))?;
        if since.is_some() {
            in_pass(device, effect, SURVIVE, Device::draw_auto)?;
        }
        in_pass(device, effect, BE_BORN, |device| device.draw(births.count() as u32, 0))?;
        device.set_stream_output_target(0, None, StreamOffset::At(0))?;
        std::mem::swap(&mut self.living, &mut self.spare);

        device.set_stream_source(0, &self.living);
        in_pass(device, effect, GLOW, Device::draw_auto)?;
        Ok(effect.end(device)?)
    }
}

fn in_pass(
    device: &mut Device,
    effect: &mut Effect,
    pass: u32,
    draw: impl FnOnce(&mut Device) -> relume::Result<()>,
) -> Result {
    effect.begin_pass(device, pass)?;
    draw(device)?;
    Ok(effect.end_pass(device)?)
}

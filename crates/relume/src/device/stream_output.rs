//! Stream output: the buffers that a geometry stage writes, and drawing what it wrote.

use crate::error::{invalid, unsupported};
use crate::resource::Id;
use crate::state::Dirty;
use crate::variant::geometry::STREAM_TARGETS;
use crate::{Device, Error, Pool, Result, Tier, VertexBuffer};

/// Where in its buffer stream output starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StreamOffset {
    /// At this byte, which is a multiple of 4.
    At(u32),
    /// Where the last output to the buffer ended. Direct3D writes this as an offset of -1.
    Append,
}

impl Device {
    /// Sets one of the four buffers that a shader made with `ConstructGSWithSO` writes, or with `None` removes it.
    ///
    /// Each draw goes on where the last ended, and a primitive that does not fit is left out. The vertices stay on the
    /// GPU; locking the buffer waits for them.
    ///
    /// ```
    /// use relume::*;
    ///
    /// let mut device = Device::new(&DeviceDesc::headless(1, 1))?;
    /// let mut effect = Effect::from_source(&device, r#"
    ///     float square(uint id : SV_VertexID) : VALUE { return id * id; }
    ///     VertexShader squares = CompileShader(vs_4_0, square());
    ///     technique10 Squares { pass {
    ///         SetVertexShader(squares);
    ///         SetGeometryShader(ConstructGSWithSO(squares, "VALUE.x"));
    ///         SetPixelShader(NULL);
    ///     } }
    /// "#)?;
    /// let values = device.create_vertex_buffer(&[0.0_f32; 4], Pool::Default)?;
    ///
    /// device.set_stream_output_target(0, &values, StreamOffset::At(0))?;
    /// device.set_primitive_topology(Primitive::PointList);
    /// effect.apply(&mut device, 0)?;
    /// device.draw(4, 0)?;
    /// assert_eq!(*device.lock_vertex_buffer(&values, 12..16, LockMode::Read)?, 9.0_f32.to_ne_bytes());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the buffer is not in the default pool, the slot or the offset is wrong, or the tier is `uniform`.
    #[doc(alias = "SOSetTargets")]
    pub fn set_stream_output_target<'a>(
        &mut self,
        slot: u32,
        buffer: impl Into<Option<&'a VertexBuffer>>,
        offset: StreamOffset,
    ) -> Result<()> {
        if slot as usize >= STREAM_TARGETS {
            return Err(invalid!("there is no stream-output target {slot}; the last is {}", STREAM_TARGETS - 1));
        }
        let id = buffer.into().map_or(Ok(Id::NONE), |buffer| self.open_stream_target(buffer, offset))?;
        self.state.stream_targets[slot as usize] = id;
        self.state.dirty |= Dirty::TARGETS;
        Ok(())
    }

    /// A buffer that stream output writes.
    #[doc(alias = "SOGetTargets")]
    pub fn get_stream_output_target(&self, slot: u32) -> Option<VertexBuffer> {
        self.resources.buffers.handle(*self.state.stream_targets.get(slot as usize)?).map(VertexBuffer)
    }

    /// Draws the vertices that stream output has written to stream 0's buffer. Their number stays on the GPU.
    ///
    /// # Errors
    /// If that buffer has never been a target of stream output, or as for [`Self::draw`].
    #[doc(alias = "DrawAuto")]
    pub fn draw_auto(&mut self) -> Result<()> {
        self.record(|device| device.recorder.draw_auto(&mut device.state, &mut device.resources))
    }

    fn open_stream_target(&mut self, buffer: &VertexBuffer, offset: StreamOffset) -> Result<Id> {
        let (name, size) = (buffer.0.name(), buffer.size());
        if self.tier() == Tier::Uniform {
            return Err(unsupported!("stream output on the `uniform` tier"));
        } else if buffer.pool() != Pool::Default {
            return Err(invalid!("{name} must be in `Pool::Default` for stream output, which a reset cannot restore"));
        }
        let start = match offset {
            StreamOffset::Append => None,
            StreamOffset::At(byte) if byte > size => {
                let resource = format!("{name}, which has {size} bytes");
                return Err(Error::OutOfRange { what: format!("stream output from byte {byte}"), resource });
            }
            StreamOffset::At(byte) if byte.is_multiple_of(4) => Some(byte / 4),
            StreamOffset::At(byte) => {
                return Err(invalid!("stream output starts at a multiple of 4, not at byte {byte}"));
            }
        };
        let id = self.id_of(|all| &mut all.buffers, &buffer.0)?;
        self.on_gpu(|device| device.recorder.open_stream_target(&mut device.resources, id, start))?;
        Ok(id)
    }

    /// As in Direct3D 9, a lock succeeds on a lost device, whose vertices are gone.
    #[cold]
    pub(super) fn fetch_streamed(&mut self, id: Id) -> Result<()> {
        match self.on_gpu(|device| device.recorder.fetch_streamed(&mut device.resources, id)) {
            Err(Error::DeviceLost) => Ok(()),
            outcome => outcome,
        }
    }
}

//! The calls that draw. Each tries the recorder's shortcut in line, and takes the general way out of line.

use bytemuck::Pod;
use relume_types::Primitive;

use crate::record::{Draw, Elements};
use crate::resource::{Id, Indices};
use crate::state::{Change, Stream, Stride};
use crate::{Device, Error, Index, Result, StreamFrequency};

/// The bytes of two triangles whose vertices have a position, two colours and coordinates.
const LARGEST_QUAD: usize = 6 * 32;

/// Direct3D 9's draws. They count primitives.
///
/// Each fails with [`Error::OutOfRange`] if it would read past a buffer's end, with [`Error::NotBound`] if it lacks
/// one, or with the error of a wrong setter before it. While the device is lost, each succeeds and does nothing.
impl Device {
    /// Draws from the streams, from a vertex on.
    #[doc(alias = "DrawPrimitive")]
    #[inline(always)]
    pub fn draw_primitive(&mut self, primitive: Primitive, start_vertex: u32, primitives: u32) -> Result<()> {
        let count = primitive.vertex_count(primitives);
        if self.recorder.join_vertices(&mut self.state, &mut self.resources, primitive, [start_vertex, count]) {
            return Ok(());
        }
        self.draw_generally(Draw::new(primitive, count, Elements::Vertices { first: start_vertex }))
    }

    /// Draws from the streams through the index buffer, from an index on. `base_vertex` is added to each index.
    #[doc(alias = "DrawIndexedPrimitive")]
    #[inline(always)]
    pub fn draw_indexed_primitive(
        &mut self,
        primitive: Primitive,
        base_vertex: i32,
        start_index: u32,
        primitives: u32,
    ) -> Result<()> {
        let count = primitive.vertex_count(primitives);
        if self.recorder.join_indexed(
            &mut self.state,
            &mut self.resources,
            primitive,
            [start_index, count],
            base_vertex,
        ) {
            return Ok(());
        }
        self.draw_generally(Draw::new(primitive, count, Elements::Indices { first: start_index, base_vertex }))
    }

    /// Draws vertices from memory, and leaves stream 0 unbound.
    #[doc(alias = "DrawPrimitiveUP")]
    #[inline(always)]
    pub fn draw_primitive_up<V: Pod>(&mut self, primitive: Primitive, primitives: u32, vertices: &[V]) -> Result<()> {
        self.draw_primitive_up_bytes(primitive, primitives, bytemuck::cast_slice(vertices), size_of::<V>() as u32)
    }

    /// As [`Self::draw_primitive_up`], for vertices that have no type.
    #[inline(always)]
    pub fn draw_primitive_up_bytes(
        &mut self,
        primitive: Primitive,
        primitives: u32,
        vertices: &[u8],
        stride: u32,
    ) -> Result<()> {
        self.lend_stream(stride);
        let count = primitive.vertex_count(primitives);
        if let Some(bytes) = vertices.get(..(count as usize).saturating_mul(stride as usize))
            && self.recorder.join_user(&mut self.state, &mut self.resources, primitive, count, None, bytes)
        {
            return Ok(());
        }
        // If only a copy leaves this function, a quad that the caller has just made goes from registers to the chunk.
        let mut copy = [0; LARGEST_QUAD];
        let vertices = copy.get_mut(..vertices.len()).map_or(vertices, |copy| {
            copy.copy_from_slice(vertices);
            copy
        });
        self.draw_generally(Draw {
            user_vertices: Some(vertices),
            ..Draw::new(primitive, count, Elements::Vertices { first: 0 })
        })
    }

    /// Draws vertices through indices, both from memory, and leaves stream 0 and the index buffer unbound.
    #[doc(alias = "DrawIndexedPrimitiveUP")]
    #[inline]
    pub fn draw_indexed_primitive_up<I: Index, V: Pod>(
        &mut self,
        primitive: Primitive,
        primitives: u32,
        indices: &[I],
        vertices: &[V],
    ) -> Result<()> {
        self.lend_stream(size_of::<V>() as u32);
        self.state.indices = Id::NONE;
        let count = primitive.vertex_count(primitives);
        let Some(used) = indices.get(..count as usize) else {
            let (what, resource) =
                (format!("a draw of {count} indices"), format!("the {} that were given", indices.len()));
            return self.record(|_| Err(Error::OutOfRange { what, resource }));
        };
        let indices = Indices::new(I::FORMAT, bytemuck::cast_slice(used));
        // The shortcut copies from the first vertex on, which must not be far more than the draw reads.
        if let Some([_, most]) = indices.bounds(false)
            && most < count.min(I::FORMAT.cut())
            && let Some(vertices) = vertices.get(..=most as usize)
            && self.state.frequencies[0] == StreamFrequency::PerVertex
            && self.recorder.join_user(
                &mut self.state,
                &mut self.resources,
                primitive,
                count,
                Some(indices),
                bytemuck::cast_slice(vertices),
            )
        {
            return Ok(());
        }
        let user_vertices = Some(bytemuck::cast_slice(vertices));
        self.draw_generally(Draw { user_vertices, ..Draw::new(primitive, count, Elements::UserIndices(indices)) })
    }

    #[inline(always)]
    fn lend_stream(&mut self, stride: u32) {
        self.state.apply(&Change::Stream(0, Stream { buffer: Id::NONE, offset: 0, stride: Stride::exactly(stride) }));
    }

    #[inline(never)]
    fn draw_generally(&mut self, mut draw: Draw) -> Result<()> {
        if let StreamFrequency::IndexedData(instances) = self.state.frequencies[0]
            && draw.is_indexed()
        {
            draw.instances = draw.instances.saturating_mul(instances.max(1));
        }
        self.record(|device| device.recorder.draw(&mut device.state, &mut device.resources, &draw))
    }

    pub(crate) fn prepare_pipeline(&mut self, primitive: Primitive) -> Result<()> {
        self.record(|device| device.recorder.prepare(&mut device.state, &mut device.resources, primitive))
    }
}

/// Direct3D 10's draws. They count vertices, and fail as Direct3D 9's do.
impl Device {
    /// Sets what these draws make. It starts as a triangle list.
    #[doc(alias = "IASetPrimitiveTopology")]
    pub fn set_primitive_topology(&mut self, primitive: Primitive) {
        self.state.topology = primitive;
    }

    /// What these draws make.
    #[doc(alias = "IAGetPrimitiveTopology")]
    pub fn get_primitive_topology(&self) -> Primitive {
        self.state.topology
    }

    /// Draws from the streams.
    #[doc(alias = "Draw")]
    #[inline]
    pub fn draw(&mut self, vertices: u32, start_vertex: u32) -> Result<()> {
        let primitive = self.state.topology;
        self.draw_primitive(primitive, start_vertex, primitive.primitive_count(vertices))
    }

    /// Draws from the streams through the index buffer.
    #[doc(alias = "DrawIndexed")]
    #[inline]
    pub fn draw_indexed(&mut self, indices: u32, start_index: u32, base_vertex: i32) -> Result<()> {
        match self.state.topology {
            Primitive::TriangleStripAdj => self.draw_indexed_instanced(indices, 1, start_index, base_vertex, 0),
            primitive => {
                self.draw_indexed_primitive(primitive, base_vertex, start_index, primitive.primitive_count(indices))
            }
        }
    }

    /// As [`Self::draw`], for each instance. Streams that step by instance start at element `start_instance`.
    #[doc(alias = "DrawInstanced")]
    pub fn draw_instanced(
        &mut self,
        vertices: u32,
        instances: u32,
        start_vertex: u32,
        start_instance: u32,
    ) -> Result<()> {
        self.draw_instances(vertices, Elements::Vertices { first: start_vertex }, instances, start_instance)
    }

    /// As [`Self::draw_indexed`], for each instance.
    #[doc(alias = "DrawIndexedInstanced")]
    pub fn draw_indexed_instanced(
        &mut self,
        indices: u32,
        instances: u32,
        start_index: u32,
        base_vertex: i32,
        start_instance: u32,
    ) -> Result<()> {
        self.draw_instances(indices, Elements::Indices { first: start_index, base_vertex }, instances, start_instance)
    }

    fn draw_instances(&mut self, count: u32, elements: Elements, instances: u32, first_instance: u32) -> Result<()> {
        let primitive = self.state.topology;
        let count = match (primitive.primitive_count(count), primitive, elements) {
            // These take indices in pairs, but after a cut an odd one at the end may be needed.
            (1.., Primitive::TriangleStripAdj, Elements::Indices { .. }) => count,
            (primitives, ..) => primitive.vertex_count(primitives),
        };
        self.draw_generally(Draw { instances, first_instance, ..Draw::new(primitive, count, elements) })
    }
}

//! Any primitive type as a list, for what wgpu cannot draw as it is and for draws that join end to end.

use relume_types::Primitive;

/// The vertices of one primitive of a type, without adjacent ones.
#[inline(always)]
pub(super) const fn corner_count(primitive: Primitive) -> usize {
    use Primitive::*;
    match primitive {
        PointList => 1,
        LineList | LineStrip | LineListAdj | LineStripAdj => 2,
        TriangleList | TriangleStrip | TriangleFan | TriangleListAdj | TriangleStripAdj => 3,
    }
}

/// The places of primitive `n`'s vertices, in its winding, starting with the one that flat shading takes.
#[inline(always)]
const fn corners(primitive: Primitive, n: u32) -> [u32; 3] {
    use Primitive::*;
    let odd = n & 1;
    match primitive {
        PointList => [n, 0, 0],
        LineList => [2 * n, 2 * n + 1, 0],
        LineStrip => [n, n + 1, 0],
        LineListAdj => [4 * n + 1, 4 * n + 2, 0],
        LineStripAdj => [n + 1, n + 2, 0],
        TriangleList => [3 * n, 3 * n + 1, 3 * n + 2],
        TriangleStrip => [n, n + 1 + odd, n + 2 - odd],
        TriangleFan => [n + 1, n + 2, 0],
        TriangleListAdj => [6 * n, 6 * n + 2, 6 * n + 4],
        TriangleStripAdj => [2 * n, 2 * n + 2 + 2 * odd, 2 * n + 4 - 2 * odd],
    }
}

/// Appends the list for `count` vertices, of which `vertex` gives the number at each place.
#[inline(always)]
pub(super) fn append_list(list: &mut Vec<u32>, primitive: Primitive, count: u32, vertex: impl Fn(u32) -> u32) {
    let size = corner_count(primitive);
    match (primitive.primitive_count(count), size) {
        // Interface code draws little but quads.
        (2, 3) => {
            let ([a, b, c], [d, e, f]) = (corners(primitive, 0), corners(primitive, 1));
            list.extend_from_slice(&[vertex(a), vertex(b), vertex(c), vertex(d), vertex(e), vertex(f)]);
        }
        (primitives, 3) => list.extend((0..primitives).flat_map(|n| corners(primitive, n).map(&vertex))),
        (primitives, _) => {
            (0..primitives).for_each(|n| list.extend(corners(primitive, n)[..size].iter().map(|&place| vertex(place))))
        }
    }
}

pub(super) const fn is_strip(primitive: Primitive) -> bool {
    use Primitive::*;
    matches!(primitive, LineStrip | TriangleStrip | LineStripAdj | TriangleStripAdj)
}

/// wgpu's topology for a type that it has.
#[inline]
pub(super) const fn native(primitive: Primitive) -> Option<wgpu::PrimitiveTopology> {
    Some(match primitive {
        Primitive::PointList => wgpu::PrimitiveTopology::PointList,
        Primitive::LineList => wgpu::PrimitiveTopology::LineList,
        Primitive::LineStrip => wgpu::PrimitiveTopology::LineStrip,
        Primitive::TriangleList => wgpu::PrimitiveTopology::TriangleList,
        Primitive::TriangleStrip => wgpu::PrimitiveTopology::TriangleStrip,
        _ => return None,
    })
}

#[inline]
pub(super) const fn list_of(corners: usize) -> wgpu::PrimitiveTopology {
    match corners {
        1 => wgpu::PrimitiveTopology::PointList,
        2 => wgpu::PrimitiveTopology::LineList,
        _ => wgpu::PrimitiveTopology::TriangleList,
    }
}

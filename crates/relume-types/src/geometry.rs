//! Primitives, rectangles, viewports and the faces of a cube.

named_enum! {
    /// How vertices join up. The four kinds with adjacency are Direct3D 10's.
    #[doc(alias = "D3DPRIMITIVETYPE", alias = "D3D10_PRIMITIVE_TOPOLOGY")]
    Primitive "D3DPT_" {
        PointList = 1 "POINTLIST",
        LineList = 2 "LINELIST",
        LineStrip = 3 "LINESTRIP",
        TriangleList = 4 "TRIANGLELIST",
        TriangleStrip = 5 "TRIANGLESTRIP",
        TriangleFan = 6 "TRIANGLEFAN",
        LineListAdj = 10 "LINELIST_ADJ",
        LineStripAdj = 11 "LINESTRIP_ADJ",
        TriangleListAdj = 12 "TRIANGLELIST_ADJ",
        TriangleStripAdj = 13 "TRIANGLESTRIP_ADJ",
    }
}

impl Primitive {
    /// The vertices that each primitive adds, and those that the first needs besides.
    #[inline(always)]
    const fn step_and_lead(self) -> (u32, u32) {
        match self {
            Self::PointList => (1, 0),
            Self::LineList => (2, 0),
            Self::LineStrip => (1, 1),
            Self::TriangleList => (3, 0),
            Self::TriangleStrip | Self::TriangleFan => (1, 2),
            Self::LineListAdj => (4, 0),
            Self::LineStripAdj => (1, 3),
            Self::TriangleListAdj => (6, 0),
            Self::TriangleStripAdj => (2, 4),
        }
    }

    /// The vertices that `primitives` primitives take, or `u32::MAX` if that is less.
    #[inline(always)]
    pub const fn vertex_count(self, primitives: u32) -> u32 {
        let (step, lead) = self.step_and_lead();
        if primitives == 0 { 0 } else { primitives.saturating_mul(step).saturating_add(lead) }
    }

    /// The whole primitives that `vertices` vertices make.
    #[inline]
    pub const fn primitive_count(self, vertices: u32) -> u32 {
        let (step, lead) = self.step_and_lead();
        vertices.saturating_sub(lead) / step
    }
}

named_enum! {
    /// A face of a cube texture.
    #[doc(alias = "D3DCUBEMAP_FACES")]
    CubeFace "D3DCUBEMAP_FACE_" {
        PositiveX = 0 "POSITIVE_X",
        NegativeX = 1 "NEGATIVE_X",
        PositiveY = 2 "POSITIVE_Y",
        NegativeY = 3 "NEGATIVE_Y",
        PositiveZ = 4 "POSITIVE_Z",
        NegativeZ = 5 "NEGATIVE_Z",
    }
}

/// A rectangle of pixels. The right and bottom edges lie just outside it.
#[doc(alias = "RECT", alias = "D3DRECT")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The first column.
    pub left: i32,
    /// The first row.
    pub top: i32,
    /// The column after the last.
    pub right: i32,
    /// The row after the last.
    pub bottom: i32,
}

impl Rect {
    /// A rectangle from its edges.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// The whole of a surface of this width and height.
    pub const fn of_size([width, height]: [u32; 2]) -> Self {
        Self::new(0, 0, 0i32.saturating_add_unsigned(width), 0i32.saturating_add_unsigned(height))
    }

    /// The number of columns, which is zero if the edges cross.
    pub const fn width(self) -> u32 {
        if self.right > self.left { self.right.abs_diff(self.left) } else { 0 }
    }

    /// The number of rows, which is zero if the edges cross.
    pub const fn height(self) -> u32 {
        if self.bottom > self.top { self.bottom.abs_diff(self.top) } else { 0 }
    }

    /// The width and the height.
    pub const fn size(self) -> [u32; 2] {
        [self.width(), self.height()]
    }

    /// Whether it holds no pixel.
    pub const fn is_empty(self) -> bool {
        self.right <= self.left || self.bottom <= self.top
    }

    /// The pixels that lie in both.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self::new(left, top, self.right.min(other.right).max(left), self.bottom.min(other.bottom).max(top))
    }
}

/// The part of the render target, and the range of depths, that clip space maps to.
#[doc(alias = "D3DVIEWPORT9")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The depth of the near plane.
    pub min_z: f32,
    /// The depth of the far plane.
    pub max_z: f32,
}

impl Viewport {
    /// The whole of a target of this width and height, with depths from 0 to 1.
    pub const fn of_size([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height, min_z: 0.0, max_z: 1.0 }
    }

    /// The pixels that it covers.
    pub const fn rect(&self) -> Rect {
        let start = Rect::of_size([self.x, self.y]);
        let end = Rect::of_size([self.x.saturating_add(self.width), self.y.saturating_add(self.height)]);
        Rect::new(start.right, start.bottom, end.right, end.bottom)
    }
}

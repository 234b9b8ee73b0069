//! The shapes that effects are shown on. Their vertices answer to every usual semantic.

use std::f32::consts::{PI, TAU};

use relume::glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};
use relume::{
    DeclType, DeclUsage, Device, Factory, IndexBuffer, Pool, Primitive, VertexBuffer, VertexDeclaration, VertexElement,
};
use relume_app::Result;
use relume_kit::{MeshData, shapes};

use super::RADIUS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shape {
    Sphere,
    Teapot,
    Torus,
    Plane,
    /// A rectangle that fills the picture, as for a post-processing effect
    Screen,
}

/// The semantics of each of a vertex's 4-vectors.
const SEMANTICS: [&[&str]; 7] = [
    &["POSITION", "POS", "SV_POSITION"],
    &["NORMAL", "NORM"],
    &["TEXCOORD0", "TEXCOORD1", "TEX", "TEXTURE", "UV"],
    &["TANGENT"],
    &["BINORMAL", "BITANGENT"],
    &["COLOR", "SIZE"],
    &["BLENDWEIGHT", "WEIGHTS"],
];

pub struct Stock {
    declaration: VertexDeclaration,
    vertices: VertexBuffer,
    vertex_count: u32,
    indices: IndexBuffer,
    with_adjacency: IndexBuffer,
    triangles: u32,
}

impl Stock {
    pub fn new(factory: &Factory, shape: Shape) -> Result<Self> {
        let mut mesh = shape.mesh()?;
        mesh.compute_tangents(0)?;
        let usages =
            [DeclUsage::Position, DeclUsage::Normal, DeclUsage::TexCoord, DeclUsage::Tangent, DeclUsage::Binormal];
        let columns = usages.iter().map(|&usage| mesh.read(usage, 0)).collect::<Result<Vec<_>, _>>()?;
        let pale_color = |index: usize| (0.8 + 0.2 * columns[1][index]).with_w(1.0);
        let vertex = |index: usize| columns.iter().map(move |column| column[index]).chain([pale_color(index), Vec4::X]);
        let vertices: Vec<Vec4> = (0..mesh.vertex_count() as usize).flat_map(vertex).collect();
        let elements = (0..).zip(SEMANTICS).flat_map(|(field, names)| {
            let decl_type = if names[0] == "TEXCOORD0" { DeclType::Float2 } else { DeclType::Float4 };
            names.iter().map(move |name| VertexElement::named(0, 16 * field, decl_type, name))
        });
        Ok(Self {
            declaration: VertexDeclaration::new(elements.collect::<Vec<_>>())?,
            vertices: factory.create_vertex_buffer(&vertices, Pool::Managed)?,
            vertex_count: mesh.vertex_count(),
            indices: factory.create_index_buffer(mesh.indices(), Pool::Managed)?,
            with_adjacency: factory.create_index_buffer(&mesh.indices_with_adjacency(1e-4), Pool::Managed)?,
            triangles: mesh.triangle_count(),
        })
    }

    /// Draws it as primitives of so many vertices, which is what a geometry shader asks for.
    pub fn draw(&self, device: &mut Device, corners: u32) -> relume::Result<()> {
        device.set_vertex_declaration(&self.declaration);
        device.set_stream_source_at(0, &self.vertices, 0, self.declaration.vertex_size(0));
        device.set_indices(if corners == 6 { &self.with_adjacency } else { &self.indices });
        match corners {
            1 => device.draw_primitive(Primitive::PointList, 0, self.vertex_count),
            2 => device.draw_primitive(Primitive::LineList, 0, self.vertex_count / 2),
            4 => device.draw_primitive(Primitive::LineListAdj, 0, self.vertex_count / 4),
            6 => device.draw_indexed_primitive(Primitive::TriangleListAdj, 0, 0, self.triangles),
            _ => device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, self.triangles),
        }
    }
}

impl Shape {
    fn mesh(self) -> Result<MeshData> {
        let ring = |turn: f32| vec3((turn * TAU).cos(), 0.0, (turn * TAU).sin());
        match self {
            Self::Sphere => sheet(49, |uv| {
                let normal = ring(uv.x) * (uv.y * PI).sin() + Vec3::Y * (uv.y * PI).cos();
                (0.85 * RADIUS * normal, normal)
            }),
            Self::Torus => sheet(49, |uv| {
                let normal = ring(uv.x) * (uv.y * TAU).sin() + Vec3::Y * (uv.y * TAU).cos();
                (RADIUS * (0.7 * ring(uv.x) + 0.3 * normal), normal)
            }),
            Self::Plane => sheet(49, |uv| (RADIUS * vec3(2.0 * uv.x - 1.0, 0.0, 1.0 - 2.0 * uv.y), Vec3::Y)),
            Self::Screen => sheet(2, |uv| (vec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.5), Vec3::NEG_Z)),
            Self::Teapot => {
                let mut teapot = shapes::teapot()?;
                let seen_from_the_front =
                    |position: Vec3| (0.5 + vec2(position.x, -position.y) / 3.0).extend(0.0).extend(1.0);
                let coordinates: Vec<Vec4> = teapot.positions().map(seen_from_the_front).collect();
                teapot.add_element(DeclType::Float2, DeclUsage::TexCoord, 0)?;
                teapot.write(DeclUsage::TexCoord, 0, &coordinates)?;
                teapot.transform(Mat4::from_scale(Vec3::splat(0.7 * RADIUS)));
                Ok(teapot)
            }
        }
    }
}

/// A square grid, bent by a function from texture coordinates to a position and a normal.
fn sheet(side: u32, bend: impl Fn(Vec2) -> (Vec3, Vec3)) -> Result<MeshData> {
    let mut mesh = shapes::grid(side, side, 1.0)?;
    for vertex in mesh.vertices_mut::<shapes::TexturedVertex>()? {
        (vertex.position, vertex.normal) = bend(vertex.tex_coord);
    }
    Ok(mesh)
}

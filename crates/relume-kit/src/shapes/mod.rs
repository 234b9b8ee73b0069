//! D3DX's shapes, with its vertices in its order, and a grid.
//!
//! Each is centred on the origin, and has a position and a normal for each vertex ([`Vertex`]).
//!
//! ```
//! let ball = relume_kit::shapes::sphere(1.0, 20, 20)?;
//! assert_eq!((ball.vertex_count(), ball.triangle_count()), (382, 760));
//! # Ok::<(), relume_kit::Error>(())
//! ```

mod teapot;

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2, vec3};
use relume::Fvf;

pub use self::teapot::teapot;
use crate::error::{Result, require};
use crate::mesh::{MAX_VERTICES, MeshData};

/// The vertex of every shape but the grid: `Fvf::XYZ | Fvf::NORMAL`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
}

/// The vertex of [`grid`]: `Fvf::XYZ | Fvf::NORMAL | Fvf::TEX1`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct TexturedVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub tex_coord: Vec2,
}

/// A flat grid of `rows` by `columns` vertices in the xz plane, facing up.
///
/// Rows run from +z to -z and columns from -x to +x. Texture coordinates go from 0 to 1 across the whole.
///
/// # Errors
/// If there are fewer than two rows or columns, or too many vertices for a mesh.
pub fn grid(rows: u32, columns: u32, spacing: f32) -> Result<MeshData> {
    check_divisions("a grid", ("rows", rows, 2), ("columns", columns, 2))?;
    let cells = vec2((columns - 1) as f32, (rows - 1) as f32);
    let vertex = |(row, column): (u32, u32)| {
        let (cell, half) = (vec2(column as f32, row as f32), cells * spacing / 2.0);
        let position = vec3(cell.x * spacing - half.x, 0.0, half.y - cell.y * spacing);
        TexturedVertex { position, normal: Vec3::Y, tex_coord: cell / cells }
    };
    let vertices: Vec<_> = lattice(rows, columns).map(vertex).collect();
    let triangles = lattice(rows - 1, columns - 1).flat_map(|(row, column)| {
        let (here, below) = (row * columns + column, (row + 1) * columns + column);
        [[here, here + 1, below], [below, here + 1, below + 1]]
    });
    MeshData::new((Fvf::XYZ | Fvf::NORMAL | Fvf::TEX1).declaration()?, &vertices, triangles.collect())
}

/// A box with four vertices for each side.
///
/// # Errors
/// If a size is negative.
#[doc(alias = "D3DXCreateBox", alias = "box")]
pub fn cuboid(width: f32, height: f32, depth: f32) -> Result<MeshData> {
    // Each side's normal and corners. Bits 2, 1 and 0 of a corner say whether its x, y and z are positive.
    const SIDES: [(Vec3, [u8; 4]); 6] = [
        (Vec3::NEG_X, [0b000, 0b001, 0b011, 0b010]),
        (Vec3::Y, [0b010, 0b011, 0b111, 0b110]),
        (Vec3::X, [0b110, 0b111, 0b101, 0b100]),
        (Vec3::NEG_Y, [0b001, 0b000, 0b100, 0b101]),
        (Vec3::Z, [0b001, 0b101, 0b111, 0b011]),
        (Vec3::NEG_Z, [0b000, 0b010, 0b110, 0b100]),
    ];
    check_lengths("a box", &[width, height, depth])?;
    let position =
        |bits: u8| Vec3::from([2, 1, 0].map(|bit| f32::from(bits >> bit & 1) - 0.5)) * vec3(width, height, depth);
    let vertices =
        SIDES.iter().flat_map(|&(normal, corners)| corners.map(|bits| Vertex { position: position(bits), normal }));
    shape(vertices, (0..24).step_by(4).flat_map(|first| [[first, first + 1, first + 2], [first + 2, first + 3, first]]))
}

/// A sphere with its poles on the z axis.
///
/// # Errors
/// If the radius is negative, or there are fewer than two slices or stacks.
#[doc(alias = "D3DXCreateSphere")]
pub fn sphere(radius: f32, slices: u32, stacks: u32) -> Result<MeshData> {
    check_lengths("a sphere", &[radius])?;
    check_divisions("a sphere", ("slices", slices, 2), ("stacks", stacks, 2))?;
    let between_poles = lattice(stacks - 1, slices).map(|(ring, slice)| {
        let (sin, cos) = (PI * (ring + 1) as f32 / stacks as f32).sin_cos();
        (around_z(slice, slices) * sin).extend(cos)
    });
    let normals = [Vec3::Z].into_iter().chain(between_poles).chain([Vec3::NEG_Z]);

    let edge = |ring, slice| ring_edge(1 + ring * slices, slice, slices);
    let top = (0..slices).map(|slice| edge(0, slice)).map(|[a, b]| [0, b, a]);
    let belts = lattice(stacks - 2, slices).flat_map(|(ring, slice)| {
        let ([a, b], [c, d]) = (edge(ring, slice), edge(ring + 1, slice));
        [[a, b, c], [b, d, c]]
    });
    let bottom = (0..slices).map(|slice| edge(stacks - 2, slice)).map(|[a, b]| [a, b, 1 + (stacks - 1) * slices]);
    shape(normals.map(|normal| Vertex { position: normal * radius, normal }), top.chain(belts).chain(bottom))
}

/// A capped cylinder or cone along the z axis, with `radius1` at its negative end.
///
/// # Errors
/// If a size is negative, or there are fewer than two slices or no stacks.
#[doc(alias = "D3DXCreateCylinder")]
pub fn cylinder(radius1: f32, radius2: f32, length: f32, slices: u32, stacks: u32) -> Result<MeshData> {
    check_lengths("a cylinder", &[radius1, radius2, length])?;
    check_divisions("a cylinder", ("slices", slices, 2), ("stacks", stacks, 1))?;
    let on_side = |stack: u32, slice| {
        let along = stack as f32 / stacks as f32;
        (around_z(slice, slices) * (radius1 + (radius2 - radius1) * along)).extend((along - 0.5) * length)
    };
    let rim = |stack, normal| (0..slices).map(move |slice| Vertex { position: on_side(stack, slice), normal });
    let center = |normal: Vec3| [Vertex { position: normal * length / 2.0, normal }];
    let slope = if length > 0.0 { (radius1 - radius2) / length } else { 0.0 };
    let side = lattice(stacks + 1, slices).map(|(stack, slice)| Vertex {
        position: on_side(stack, slice),
        normal: around_z(slice, slices).extend(slope).normalize(),
    });
    let low_cap = center(Vec3::NEG_Z).into_iter().chain(rim(0, Vec3::NEG_Z));
    let vertices = low_cap.chain(side).chain(rim(stacks, Vec3::Z)).chain(center(Vec3::Z));

    let edge = |ring, slice| ring_edge(1 + ring * slices, slice, slices);
    let low = (0..slices).map(|slice| edge(0, slice)).map(|[a, b]| [0, a, b]);
    let belts = lattice(stacks, slices).flat_map(|(stack, slice)| {
        let ([a, b], [c, d]) = (edge(stack + 1, slice), edge(stack + 2, slice));
        [[a, c, b], [b, c, d]]
    });
    let high = (0..slices).map(|slice| edge(stacks + 2, slice)).map(|[a, b]| [a, 1 + (stacks + 3) * slices, b]);
    shape(vertices, low.chain(belts).chain(high))
}

/// A ring around the z axis. `inner_radius` is that of the tube, and `outer_radius` that of the circle that it follows.
///
/// # Errors
/// If a radius is negative, or there are fewer than three sides or rings.
#[doc(alias = "D3DXCreateTorus")]
pub fn torus(inner_radius: f32, outer_radius: f32, sides: u32, rings: u32) -> Result<MeshData> {
    check_lengths("a torus", &[inner_radius, outer_radius])?;
    check_divisions("a torus", ("sides", sides, 3), ("rings", rings, 3))?;
    let vertices = lattice(rings, sides).map(|(ring, side)| {
        let outward = Vec2::from_angle(-TAU * ring as f32 / rings as f32);
        let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
        let normal = (outward * cos).extend(sin);
        Vertex { position: outward.extend(0.0) * outer_radius + normal * inner_radius, normal }
    });
    let triangles = lattice(rings, sides).flat_map(|(ring, side)| {
        let [[a, b], [c, d]] = [ring, (ring + 1) % rings].map(|ring| ring_edge(ring * sides, side, sides));
        [[a, b, c], [c, b, d]]
    });
    shape(vertices, triangles)
}

/// A regular polygon in the xy plane, facing +z, with edges of this length.
///
/// # Errors
/// If the length is negative, or there are fewer than three sides.
#[doc(alias = "D3DXCreatePolygon")]
pub fn polygon(length: f32, sides: u32) -> Result<MeshData> {
    check_lengths("a polygon", &[length])?;
    check_divisions("a polygon", ("sides", sides, 3), ("rings", 1, 1))?;
    let radius = length / 2.0 / (PI / sides as f32).sin();
    let corners = (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32) * radius);
    let vertices =
        [Vec2::ZERO].into_iter().chain(corners).map(|xy| Vertex { position: xy.extend(0.0), normal: Vec3::Z });
    shape(vertices, (0..sides).map(|side| ring_edge(1, side, sides)).map(|[a, b]| [0, a, b]))
}

fn shape(vertices: impl Iterator<Item = Vertex>, triangles: impl Iterator<Item = [u32; 3]>) -> Result<MeshData> {
    MeshData::new((Fvf::XYZ | Fvf::NORMAL).declaration()?, &vertices.collect::<Vec<_>>(), triangles.collect())
}

fn lattice(rows: u32, columns: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

/// D3DX's slices start at +y and turn towards +x.
fn around_z(slice: u32, slices: u32) -> Vec2 {
    (TAU * slice as f32 / slices as f32).sin_cos().into()
}

/// The ends of an edge in a closed ring of `count` vertices that starts at index `first`.
fn ring_edge(first: u32, edge: u32, count: u32) -> [u32; 2] {
    [first + edge, first + (edge + 1) % count]
}

fn check_lengths(shape: &str, lengths: &[f32]) -> Result<()> {
    require!(lengths.iter().all(|&length| length >= 0.0), "the sizes of {shape} cannot be negative: {lengths:?}");
    Ok(())
}

/// Each division is its name, its count, and the least that the count may be.
fn check_divisions(shape: &str, first: (&str, u32, u32), second: (&str, u32, u32)) -> Result<()> {
    for (name, count, least) in [first, second] {
        require!(count >= least, "{shape} needs at least {least} {name}, and was given {count}");
    }
    let vertices = u64::from(first.1) * u64::from(second.1);
    require!(vertices <= MAX_VERTICES.into(), "{shape} of {vertices} vertices is past the limit of {MAX_VERTICES}");
    Ok(())
}

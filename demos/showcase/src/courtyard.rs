//! What stands in the courtyard, made from D3DX's shapes.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Mat4, Vec3, Vec4, vec3, vec4};
use relume::Device;
use relume_app::Result;
use relume_kit::{Mesh, MeshData, shapes};

pub const POOL_RADIUS: f32 = 9.0;
pub const WATER_LEVEL: f32 = 0.05;
const COLONNADE_RADIUS: f32 = 12.5;
const COLUMNS: u32 = 11;
/// The turn from one column to the next.
const BAY: f32 = PI / 10.0;

const STONE: Vec4 = vec4(0.72, 0.66, 0.58, 0.0);
const GOLD: Vec4 = vec4(1.0, 0.68, 0.22, 1.0);

/// A mesh in its place.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub mesh: &'a Mesh,
    pub world: Mat4,
    /// Its colour, and in alpha how metallic it is.
    pub color: Vec4,
}

impl<'a> Object<'a> {
    pub fn stone(mesh: &'a Mesh, world: Mat4) -> Self {
        Self { mesh, world, color: STONE }
    }
}

pub struct Courtyard {
    floor: Mesh,
    rim: Mesh,
    pedestal: Mesh,
    teapot: Mesh,
    column: Mesh,
    beam: Mesh,
}

impl Courtyard {
    pub fn new(device: &Device) -> Result<Self> {
        let slab =
            |width, bottom: f32, height: f32| raised(shapes::cuboid(width, height, width)?, bottom + height / 2.0);
        let column = [
            slab(1.5, 0.0, 0.35)?,
            drum([0.68, 0.56], 0.35, 0.25)?,
            drum([0.52, 0.42], 0.6, 5.6)?,
            drum([0.44, 0.66], 6.2, 0.3)?,
            slab(1.4, 6.5, 0.25)?,
        ];
        let beam = [raised(shapes::cuboid(1.1, 0.7, 4.1)?, 7.1)?, raised(shapes::cuboid(1.6, 0.22, 4.2)?, 7.56)?];
        let pedestal = [drum([2.0, 1.9], WATER_LEVEL, 0.25)?, drum([1.1, 0.8], 0.3, 1.2)?, drum([0.9, 1.5], 1.5, 0.3)?];
        let mut rim = shapes::torus(0.3, POOL_RADIUS + 0.2, 12, 96)?;
        rim.transform(Mat4::from_translation(0.12 * Vec3::Y) * Mat4::from_rotation_x(FRAC_PI_2));

        let joined = |parts: &[MeshData]| Mesh::new(device, &MeshData::concatenate(parts)?);
        Ok(Self {
            floor: Mesh::new(device, &shapes::grid(21, 21, 100.0)?)?,
            rim: Mesh::new(device, &rim)?,
            pedestal: joined(&pedestal)?,
            teapot: Mesh::new(device, &shapes::teapot()?)?,
            column: joined(&column)?,
            beam: joined(&beam)?,
        })
    }

    pub fn floor(&self) -> Object<'_> {
        Object::stone(&self.floor, Mat4::IDENTITY)
    }

    /// Everything but the floor.
    pub fn objects(&self, time: f32) -> impl Iterator<Item = Object<'_>> {
        let on_circle =
            |bay: f32| Mat4::from_rotation_y(0.2 - bay * BAY) * Mat4::from_translation(COLONNADE_RADIUS * Vec3::X);
        let columns = (0..COLUMNS).map(move |bay| Object::stone(&self.column, on_circle(bay as f32)));
        // Two beams have fallen.
        let spanned = (0..COLUMNS - 1).filter(|bay| ![3, 8].contains(bay));
        let beams = spanned.map(move |bay| Object::stone(&self.beam, on_circle(bay as f32 + 0.5)));

        let turn = glam::Quat::from_rotation_y(0.25 * time);
        let world = Mat4::from_scale_rotation_translation(Vec3::splat(1.6), turn, vec3(0.0, 3.19, 0.0));
        let middle = [&self.rim, &self.pedestal].map(|mesh| Object::stone(mesh, Mat4::IDENTITY));
        middle.into_iter().chain([Object { mesh: &self.teapot, world, color: GOLD }]).chain(columns).chain(beams)
    }
}

/// An upright cylinder, with the radii of its foot and its top.
pub fn drum([foot, top]: [f32; 2], bottom: f32, height: f32) -> Result<MeshData> {
    let mut drum = shapes::cylinder(foot, top, height, 32, 1)?;
    drum.transform(Mat4::from_rotation_x(-FRAC_PI_2));
    raised(drum, bottom + height / 2.0)
}

fn raised(mut mesh: MeshData, height: f32) -> Result<MeshData> {
    mesh.transform(Mat4::from_translation(height * Vec3::Y));
    Ok(mesh)
}

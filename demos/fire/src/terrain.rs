//! A valley at dusk: three textures mixed by a blend map, and lit by the fire.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};
use relume::{Device, Effect};
use relume_app::{Frame, FreeCamera, Result};
use relume_demo_common::noise::{fractal, paint, ridges, smoothstep};
use relume_demo_common::{HeightMap, Settings};
use relume_kit::Mesh;

use crate::{BACKGROUND, RING};

const SIDE: u32 = 257;
/// The terrain's width, with vertices two units apart.
const EXTENT: f32 = 512.0;
/// The direction to the last of the daylight.
const SUN: Vec3 = vec3(-0.85, 0.42, -0.3);

pub struct Terrain {
    mesh: Mesh,
    effect: Effect,
}

impl Terrain {
    pub fn new(device: &Device, settings: &Settings) -> Result<Self> {
        let heights = HeightMap::new(SIDE, height);
        let mut effect = settings.effect(device, relume_shaders::TERRAIN)?;
        let layers: [(&str, &dyn Fn(Vec2) -> Vec4); 4] =
            [("grass", &grass), ("earth", &earth), ("rock", &rock), ("blend", &|place| blend(&heights, place))];
        for (name, color) in layers {
            effect.set_texture(effect.texture_parameter(name)?, &paint(device, name, 256, color)?);
        }
        effect.set_value("sun", SUN)?;
        effect.set_value("fire", RING)?;
        effect.set_value("haze", Vec4::from(BACKGROUND).truncate())?;
        Ok(Self { mesh: Mesh::new(device, &heights.mesh(spread)?)?, effect })
    }

    pub fn draw(&mut self, device: &mut Device, camera: &FreeCamera, frame: &Frame) -> Result {
        let flicker = 1.0 + 0.08 * (11.0 * frame.time).sin() + 0.06 * (17.3 * frame.time).sin();
        self.effect.set_value("view_projection", camera.view_projection(frame.aspect()))?;
        self.effect.set_value("eye", camera.eye)?;
        self.effect.set_value("flicker", flicker)?;
        for pass in 0..self.effect.begin(device)? {
            self.effect.begin_pass(device, pass)?;
            self.mesh.draw(device)?;
            self.effect.end_pass(device)?;
        }
        Ok(self.effect.end(device)?)
    }
}

/// The world's x and z at a place of the height map.
fn spread(place: Vec2) -> Vec2 {
    vec2(place.x - 0.5, 0.5 - place.y) * EXTENT
}

/// Mountains that rise with the distance from the fire.
fn height(place: Vec2) -> f32 {
    let distance = spread(place).distance(RING.xz());
    let mountains = smoothstep(20.0, 200.0, distance) * (46.0 + 66.0 * ridges(place + 0.13, 4, 6, 14));
    24.0 + 7.0 * fractal(place, 16, 4, 2) + mountains
}

/// The weights of grass, earth and rock, and in alpha the daylight that the mountains let by.
fn blend(heights: &HeightMap, place: Vec2) -> Vec4 {
    let rise = |step: Vec2| heights.height(place + vec2(step.x, -step.y) / EXTENT) - heights.height(place);
    let slope = vec2(rise(Vec2::X), rise(Vec2::Y)).length();
    let patches = fractal(place, 32, 3, 8);
    let rock = smoothstep(0.65, 1.05, slope + 0.5 * patches + (heights.height(place) - 75.0) / 110.0);
    let earth = (1.0 - rock) * smoothstep(0.2, 0.5, patches + 0.4 * slope);
    let clearance = |step: u32| {
        let distance = 4.0 * step as f32;
        (SUN.y * distance - rise(SUN.xz() * distance)) / distance
    };
    let daylight = smoothstep(-0.08, 0.12, (1..32).map(clearance).fold(1.0, f32::min));
    Vec4::new(1.0 - rock - earth, earth, rock, daylight)
}

fn grass(at: Vec2) -> Vec4 {
    let color = vec3(0.16, 0.25, 0.13).lerp(vec3(0.32, 0.36, 0.17), 0.5 + fractal(at, 4, 3, 20));
    (color * (1.0 + 0.4 * fractal(at, 32, 3, 24))).extend(1.0)
}

fn earth(at: Vec2) -> Vec4 {
    let pebbles = smoothstep(0.25, 0.4, fractal(at, 32, 2, 34));
    (vec3(0.42, 0.33, 0.23) * (1.0 + 0.6 * fractal(at, 8, 5, 30)) + 0.12 * pebbles).extend(1.0)
}

fn rock(at: Vec2) -> Vec4 {
    let cracks = ridges(at, 4, 5, 40);
    (vec3(0.52, 0.52, 0.55) * (1.3 - 0.85 * cracks + 0.3 * fractal(at, 32, 3, 46))).extend(1.0)
}

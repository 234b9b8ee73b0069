//! Births and deaths. Particle n is born at n times an interval, with traits that depend on n alone, so the fire
//! at any moment is the same whatever frames led there.

use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4, vec3};
use relume::{DeclType, DeclUsage, DeclarationError, Device, Texture, VertexDeclaration, VertexElement};
use relume_demo_common::noise::{self, Random, fractal, smoothstep};

const LONGEST_LIFE: f32 = 4.0;

/// One vertex. A million go to the GPU in each frame, so what can be is packed in 16 bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Particle {
    /// The start point and the size, in sixteenths.
    start: [i16; 4],
    /// The velocity, and the mass less one.
    motion: [i16; 4],
    birth: f32,
    life: f32,
}

impl Particle {
    pub fn declaration() -> Result<VertexDeclaration, DeclarationError> {
        VertexDeclaration::new([
            VertexElement::new(0, 0, DeclType::Short4N, DeclUsage::Position, 0),
            VertexElement::new(0, 8, DeclType::Short4N, DeclUsage::TexCoord, 0),
            VertexElement::new(0, 16, DeclType::Float2, DeclUsage::TexCoord, 1),
        ])
    }

    /// `give_birth` in `fire.wgsl` draws the same random numbers in the same order.
    fn new(number: i64, birth: f32) -> Self {
        let mut random = Random(number as u32);
        let on_circle = Vec2::from_angle(random.between(0.0, TAU)) * random.between(10.0, 14.0);
        let start = on_circle.extend(random.between(-1.0, 1.0)).extend(random.between(10.0, 15.0));
        let motion = random.direction().extend(random.between(0.0, 1.0));
        let pack = |values: Vec4| (values * f32::from(i16::MAX)).to_array().map(|value| value as i16);
        Self { start: pack(start / 16.0), motion: pack(motion), birth, life: random.between(2.0, LONGEST_LIFE) }
    }

    fn is_alive(&self, time: f32) -> bool {
        time - self.birth < self.life
    }
}

/// How many particles there may be, and how fast they are born.
#[derive(Clone, Copy)]
pub struct Emitter {
    pub capacity: u32,
    /// The seconds from one birth to the next.
    pub interval: f64,
}

impl Emitter {
    /// The classic scene has room for so many, and 400 are born in a second.
    pub const CLASSIC_COUNT: u32 = 1500;

    pub fn new(capacity: u32) -> Self {
        Self { capacity, interval: f64::from(Self::CLASSIC_COUNT) / (400.0 * f64::from(capacity)) }
    }

    /// Shrinks the particles of a larger fire, so that together they cover as many pixels as the classic one's. At
    /// full size a million would blend each pixel ten thousand times, to a flat white.
    pub fn size_scale(&self) -> f32 {
        (Self::CLASSIC_COUNT as f32 / self.capacity as f32).sqrt().min(1.0)
    }

    /// The numbers of the particles that are born after the time `since` and may be alive at `time`.
    pub fn births(&self, since: Option<f32>, time: f32) -> Range<i64> {
        let next_after = |time: f32| (f64::from(time) / self.interval).floor() as i64 + 1;
        next_after(since.unwrap_or(f32::MIN).max(time - LONGEST_LIFE))..next_after(time)
    }
}

/// The living particles, kept on the CPU.
#[derive(Default)]
pub struct Particles {
    living: Vec<Particle>,
    time: Option<f32>,
}

impl Particles {
    /// Brings the fire up to a time, and returns the living.
    pub fn advance(&mut self, emitter: &Emitter, time: f32) -> &[Particle] {
        // Added light has no order, so the last particle can fill a gap, and the others need not move.
        let mut index = 0;
        while let Some(particle) = self.living.get(index) {
            if particle.is_alive(time) {
                index += 1;
            } else {
                self.living.swap_remove(index);
            }
        }
        let births = emitter.births(self.time.replace(time), time);
        let born = births.map(|number| Particle::new(number, (number as f64 * emitter.interval) as f32));
        let room = emitter.capacity as usize - self.living.len();
        self.living.extend(born.filter(|particle| particle.is_alive(time)).take(room));
        &self.living
    }
}

/// A dim tongue of flame in a glow. Where few overlap the fire is red, and where many do its channels fill up to yellow and white.
pub fn flame_texture(device: &Device) -> relume::Result<Texture> {
    noise::paint(device, "flame", 64, |at| {
        // The tongue is widest low down, and curls more the higher it reaches.
        let rise = 1.0 - at.y;
        let across = at.x - 0.5 + 0.07 * rise * (9.0 * rise).sin() + 0.16 * rise * fractal(at, 4, 3, 1);
        let width = 0.42 * (1.0 - rise).powf(0.9) * (3.2 * rise).min(1.0).sqrt();
        let tongue =
            smoothstep(1.0, 0.1, across.abs() / width) * smoothstep(0.0, 0.35, rise) * smoothstep(1.0, 0.6, rise);
        let heat = tongue * (0.8 + 0.8 * fractal(at * Vec2::new(1.0, 0.5), 8, 2, 9));
        let glow = smoothstep(0.5, 0.0, at.distance(Vec2::splat(0.5)));
        (vec3(0.62, 0.16, 0.02) * heat + vec3(0.0, 0.09, 0.05) * heat * heat + vec3(0.16, 0.025, 0.0) * glow)
            .extend(1.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn births_of(particles: &[Particle]) -> Vec<f32> {
        let mut births: Vec<_> = particles.iter().map(|particle| particle.birth).collect();
        births.sort_by(f32::total_cmp);
        births
    }

    #[test]
    fn the_fire_at_a_time_is_the_same_whatever_frames_led_there() {
        let emitter = Emitter::new(Emitter::CLASSIC_COUNT);
        let mut stepped = Particles::default();
        for frame in 0..600 {
            stepped.advance(&emitter, frame as f32 / 60.0);
        }
        let at_once = births_of(Particles::default().advance(&emitter, 10.0));
        assert_eq!(births_of(stepped.advance(&emitter, 10.0)), at_once);
        // 400 a second live for three seconds on average.
        assert!((1150..1250).contains(&at_once.len()), "{}", at_once.len());
    }

    #[test]
    fn a_small_fire_keeps_to_its_capacity() {
        let (emitter, mut particles) = (Emitter::new(1), Particles::default());
        assert!((0..2000).all(|step| particles.advance(&emitter, step as f32 / 10.0).len() <= 1));
    }
}

//! Curves through floats, vectors and rotations.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3};

/// The curve from `start` at `t` = 0 to `end` at 1, with a given velocity at each.
#[doc(alias = "D3DXVec2Hermite", alias = "D3DXVec3Hermite", alias = "D3DXVec4Hermite")]
pub fn hermite<V>(start: V, start_tangent: V, end: V, end_tangent: V, t: f32) -> V
where
    V: Add<Output = V> + Mul<f32, Output = V>,
{
    let (s, to_end) = (1.0 - t, t * t * (3.0 - 2.0 * t));
    start * (1.0 - to_end) + end * to_end + start_tangent * (t * s * s) + end_tangent * (-t * t * s)
}

/// The smooth curve through four points, from the second at `t` = 0 to the third at 1.
///
/// ```
/// assert_eq!(relume_kit::math::catmull_rom([0.0, 1.0, 4.0, 9.0], 0.5), 2.25);
/// ```
#[doc(alias = "D3DXVec2CatmullRom", alias = "D3DXVec3CatmullRom", alias = "D3DXVec4CatmullRom")]
pub fn catmull_rom<V>([before, start, end, after]: [V; 4], t: f32) -> V
where
    V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>,
{
    hermite(start, (end - before) * 0.5, end, (after - start) * 0.5, t)
}

/// The point `a + u * (b - a) + v * (c - a)`, such as the texture coordinates under a [`TriangleHit`](super::TriangleHit).
#[doc(alias = "D3DXVec2BaryCentric", alias = "D3DXVec3BaryCentric", alias = "D3DXVec4BaryCentric")]
pub fn barycentric<V>([a, b, c]: [V; 3], u: f32, v: f32) -> V
where
    V: Add<Output = V> + Mul<f32, Output = V>,
{
    a * (1.0 - u - v) + b * u + c * v
}

/// The smooth turn from the first rotation at `t` = 0 to the last at 1, steered by the two between.
#[must_use]
#[doc(alias = "D3DXQuaternionSquad")]
pub fn squad([start, leaving, arriving, end]: [Quat; 4], t: f32) -> Quat {
    start.slerp(end, t).slerp(leaving.slerp(arriving, t), 2.0 * t * (1.0 - t))
}

/// The argument for [`squad`] that turns from the second of four keys to the third.
#[must_use]
#[doc(alias = "D3DXQuaternionSquadSetup")]
pub fn squad_setup([before, start, end, after]: [Quat; 4]) -> [Quat; 4] {
    let steer = |key: Quat, neighbours: [Quat; 2]| {
        let towards =
            |other: Quat| (key.inverse() * if key.dot(other) < 0.0 { -other } else { other }).to_scaled_axis();
        key * Quat::from_scaled_axis(neighbours.map(towards).iter().sum::<Vec3>() / -4.0)
    };
    [start, steer(start, [before, end]), steer(end, [start, after]), end]
}

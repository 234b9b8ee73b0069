//! Left-handed cameras that the keyboard and the mouse move.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::camera::lh::{proj::directx, view};
use glam::{Mat4, Vec3, vec3};

use crate::{Frame, Key};

/// Radians of turn for each logical pixel of a drag.
const TURN_PER_PIXEL: f32 = 1.0 / 100.0;

/// A perspective projection. By default it sees π/4 from top to bottom, and from 1 to 5000 ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The angle from the top of the picture to its bottom, in radians.
    pub field_of_view: f32,
    /// The distance to the near plane.
    pub near: f32,
    /// The distance to the far plane.
    pub far: f32,
}

impl Default for Lens {
    fn default() -> Self {
        Self { field_of_view: FRAC_PI_4, near: 1.0, far: 5000.0 }
    }
}

impl Lens {
    /// The projection for a picture whose width over its height is `aspect`.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        directx::perspective(self.field_of_view, aspect, self.near, self.far)
    }
}

/// A camera that circles a point. W and S raise and lower it, a drag turns it, and a drag or the wheel moves it in.
///
/// ```
/// let camera = relume_app::OrbitCamera { angle: 0.0, ..relume_app::OrbitCamera::new(25.0, 15.0) };
/// assert_eq!(camera.eye(), glam::vec3(25.0, 15.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrbitCamera {
    /// The point that it looks at.
    pub target: Vec3,
    /// Its distance from the upright line through the target. Input keeps it at 5 or more.
    pub radius: f32,
    /// Its height above the target.
    pub height: f32,
    /// Its place on the circle, in radians from x towards z.
    pub angle: f32,
    /// Its projection.
    pub lens: Lens,
}

impl OrbitCamera {
    /// What the user can do with it, for [`Application::help`](crate::Application::help).
    pub const HELP: &str = "Drag: orbit    W, S: height";

    /// A camera that looks at the origin from an angle of 1.2π.
    pub fn new(radius: f32, height: f32) -> Self {
        Self { target: Vec3::ZERO, radius, height, angle: 1.2 * PI, lens: Lens::default() }
    }

    /// Moves by the frame's input.
    pub fn update(&mut self, frame: &Frame) {
        let input = frame.input;
        self.height += 25.0 * frame.delta * input.axis(Key::KeyS, Key::KeyW);
        self.angle += input.drag().x * TURN_PER_PIXEL;
        self.radius = (self.radius * 0.9f32.powf(input.wheel()) + input.drag().y / 25.0).max(5.0);
    }

    /// Where it is.
    pub fn eye(&self) -> Vec3 {
        self.target + vec3(self.radius * self.angle.cos(), self.height, self.radius * self.angle.sin())
    }

    /// From the world to the camera.
    pub fn view(&self) -> Mat4 {
        view::look_at_mat4(self.eye(), self.target, Vec3::Y)
    }

    /// From the world to clip space.
    pub fn view_projection(&self, aspect: f32) -> Mat4 {
        self.lens.projection(aspect) * self.view()
    }
}

/// A camera that flies. W, A, S and D move it, faster with Shift, and a drag turns it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeCamera {
    /// Where it is.
    pub eye: Vec3,
    /// Its turn to the right from +z, in radians.
    pub yaw: f32,
    /// Its tilt upwards, in radians.
    pub pitch: f32,
    /// The distance that it flies in a second.
    pub speed: f32,
    /// Its projection.
    pub lens: Lens,
}

impl FreeCamera {
    /// What the user can do with it, for [`Application::help`](crate::Application::help).
    pub const HELP: &str = "Drag: look    W, A, S, D: fly";

    /// A camera that looks along +z.
    pub fn new(eye: Vec3) -> Self {
        Self { eye, yaw: 0.0, pitch: 0.0, speed: 25.0, lens: Lens::default() }
    }

    /// Moves by the frame's input.
    pub fn update(&mut self, frame: &Frame) {
        // Straight up or down, no direction is to the right.
        const STEEPEST: f32 = FRAC_PI_2 - 0.01;
        let input = frame.input;
        let turn = input.drag() * TURN_PER_PIXEL / 2.0;
        self.yaw += turn.x;
        self.pitch = (self.pitch - turn.y).clamp(-STEEPEST, STEEPEST);

        let right = Vec3::Y.cross(self.forward()).normalize();
        let way = self.forward() * input.axis(Key::KeyS, Key::KeyW) + right * input.axis(Key::KeyA, Key::KeyD);
        let haste = if input.is_down(Key::ShiftLeft) || input.is_down(Key::ShiftRight) { 4.0 } else { 1.0 };
        self.eye += way.normalize_or_zero() * self.speed * haste * frame.delta;
    }

    /// The direction in which it looks.
    pub fn forward(&self) -> Vec3 {
        vec3(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos())
    }

    /// From the world to the camera.
    pub fn view(&self) -> Mat4 {
        view::look_to_mat4(self.eye, self.forward(), Vec3::Y)
    }

    /// From the world to clip space.
    pub fn view_projection(&self, aspect: f32) -> Mat4 {
        self.lens.projection(aspect) * self.view()
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;
    use crate::{Input, MouseButton};

    fn a_second_of(input: &Input) -> Frame<'_> {
        Frame { time: 0.0, delta: 1.0, size: [800, 600], input }
    }

    #[test]
    fn the_orbit_follows_keys_and_drags_and_keeps_its_distance() {
        let mut input = Input::default();
        input.set_key(Key::KeyW, true);
        input.set_button(MouseButton::Left, true);
        input.move_mouse(Vec2::ZERO, 1.0);
        input.move_mouse(vec2(100.0, -1000.0), 1.0);
        let mut camera = OrbitCamera::new(25.0, 15.0);
        camera.update(&a_second_of(&input));
        assert_eq!((camera.height, camera.angle, camera.radius), (40.0, 1.2 * PI + 1.0, 5.0));
    }

    #[test]
    fn right_is_positive_x_for_a_free_camera_that_looks_along_z() {
        let mut input = Input::default();
        input.set_key(Key::KeyD, true);
        let mut camera = FreeCamera::new(Vec3::ZERO);
        camera.update(&a_second_of(&input));
        assert_eq!(camera.eye, vec3(25.0, 0.0, 0.0));
    }
}

//! The keyboard and the mouse, polled.

use std::collections::HashSet;

use glam::Vec2;
pub use winit::event::MouseButton;
/// A key, named by its place on a US keyboard, so that W, A, S and D lie together on every layout.
pub use winit::keyboard::KeyCode as Key;

/// The keyboard and the mouse as they are in one frame. The window feeds it, and so can a test.
///
/// ```
/// use relume_app::{Input, Key};
///
/// let mut input = Input::default();
/// input.set_key(Key::KeyW, true);
/// assert_eq!(input.axis(Key::KeyS, Key::KeyW), 1.0);
/// ```
#[doc(alias = "DirectInput")]
#[derive(Clone, Debug, Default)]
pub struct Input {
    held: HashSet<Switch>,
    pressed: HashSet<Switch>,
    position: Option<Vec2>,
    motion: Vec2,
    drag: Vec2,
    wheel: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Switch {
    Key(Key),
    Button(MouseButton),
}

impl Input {
    /// Whether a key is held. A tap shorter than a frame counts for that frame.
    pub fn is_down(&self, key: Key) -> bool {
        self.is_on(Switch::Key(key))
    }

    /// Whether a key went down since the frame before.
    pub fn was_pressed(&self, key: Key) -> bool {
        self.pressed.contains(&Switch::Key(key))
    }

    /// -1, 0 or 1, by which of two keys are held.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.is_down(positive)) - f32::from(self.is_down(negative))
    }

    /// Whether a mouse button is held.
    pub fn is_button_down(&self, button: MouseButton) -> bool {
        self.is_on(Switch::Button(button))
    }

    /// Whether a mouse button went down since the frame before.
    pub fn was_clicked(&self, button: MouseButton) -> bool {
        self.pressed.contains(&Switch::Button(button))
    }

    /// Where the pointer was last seen, in the back buffer's pixels.
    pub fn mouse_position(&self) -> Option<Vec2> {
        self.position
    }

    /// How far the pointer moved since the frame before. The units are logical pixels, so that the same move of
    /// the hand does the same on a display of any density.
    pub fn mouse_motion(&self) -> Vec2 {
        self.motion
    }

    /// The part of [`mouse_motion`](Self::mouse_motion) that was made with a button held.
    pub fn drag(&self) -> Vec2 {
        self.drag
    }

    /// The notches that the wheel turned away from the user since the frame before.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    /// Presses or releases a key.
    pub fn set_key(&mut self, key: Key, down: bool) {
        self.set(Switch::Key(key), down);
    }

    /// Presses or releases a mouse button.
    pub fn set_button(&mut self, button: MouseButton, down: bool) {
        self.set(Switch::Button(button), down);
    }

    /// Moves the pointer to a pixel, on a display with `scale` pixels to a logical one.
    pub fn move_mouse(&mut self, position: Vec2, scale: f32) {
        let step = self.position.replace(position).map_or(Vec2::ZERO, |before| (position - before) / scale);
        self.motion += step;
        if self.held.iter().any(|switch| matches!(switch, Switch::Button(_))) {
            self.drag += step;
        }
    }

    /// Turns the wheel.
    pub fn turn_wheel(&mut self, notches: f32) {
        self.wheel += notches;
    }

    /// For a window that loses the focus, and so will not hear of releases.
    pub(crate) fn release_all(&mut self) {
        self.held.clear();
    }

    pub(crate) fn end_frame(&mut self) {
        self.pressed.clear();
        (self.motion, self.drag, self.wheel) = (Vec2::ZERO, Vec2::ZERO, 0.0);
    }

    fn is_on(&self, switch: Switch) -> bool {
        self.held.contains(&switch) || self.pressed.contains(&switch)
    }

    fn set(&mut self, switch: Switch, down: bool) {
        if !down {
            self.held.remove(&switch);
        } else if self.held.insert(switch) {
            self.pressed.insert(switch);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_tap_within_a_frame_is_seen_once() {
        let mut input = Input::default();
        input.set_key(Key::KeyT, true);
        input.set_key(Key::KeyT, false);
        assert!(input.was_pressed(Key::KeyT) && input.is_down(Key::KeyT));
        input.end_frame();
        assert!(!input.was_pressed(Key::KeyT) && !input.is_down(Key::KeyT));
    }

    #[test]
    fn a_repeating_key_is_pressed_once() {
        let mut input = Input::default();
        input.set_key(Key::KeyT, true);
        input.end_frame();
        input.set_key(Key::KeyT, true);
        assert!(!input.was_pressed(Key::KeyT) && input.is_down(Key::KeyT));
    }

    #[test]
    fn a_drag_is_the_motion_with_a_button_held_in_logical_pixels() {
        let mut input = Input::default();
        input.move_mouse(vec2(100.0, 100.0), 2.0);
        input.move_mouse(vec2(120.0, 100.0), 2.0);
        input.set_button(MouseButton::Left, true);
        input.move_mouse(vec2(120.0, 140.0), 2.0);
        assert_eq!((input.mouse_motion(), input.drag()), (vec2(10.0, 20.0), vec2(0.0, 20.0)));
    }
}

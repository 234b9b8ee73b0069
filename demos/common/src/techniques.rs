//! The choice between a demo's techniques.

use std::fmt;

use relume_app::{Frame, Key};

use crate::Settings;

/// A demo's techniques, and the one that `--technique` or the T key has chosen. Shown, it is a line of help.
#[derive(Clone, Debug)]
pub struct Techniques {
    names: &'static [&'static str],
    chosen: usize,
}

impl Techniques {
    /// Starts at the technique that the settings name, or else at the first.
    pub fn new(names: &'static [&'static str], settings: &Settings) -> Self {
        let wanted = settings.technique.as_deref().unwrap_or_default();
        Self { names, chosen: names.iter().position(|name| name.eq_ignore_ascii_case(wanted)).unwrap_or(0) }
    }

    /// Goes to the next technique if T was pressed.
    pub fn update(&mut self, frame: &Frame) {
        if frame.input.was_pressed(Key::KeyT) {
            self.chosen = (self.chosen + 1) % self.names.len();
        }
    }

    /// The chosen technique's name.
    pub fn current(&self) -> &'static str {
        self.names[self.chosen]
    }
}

impl fmt::Display for Techniques {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "T: technique ({})", self.current())
    }
}

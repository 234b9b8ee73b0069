//! The choice between a demo's techniques.

use std::fmt;

use relume::Effect;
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

    /// If T was pressed, goes to the next of the effect's techniques that the device can run.
    pub fn update(&mut self, frame: &Frame, effect: &Effect) {
        if frame.input.was_pressed(Key::KeyT) {
            let mut others = (1..self.names.len()).map(|step| (self.chosen + step) % self.names.len());
            self.chosen =
                others.find(|&next| effect.validate_technique(self.names[next]).is_ok()).unwrap_or(self.chosen);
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

//! An application frame for relume: the loop, input, cameras, statistics and headless runs.
//!
//! Implement [`Application`], and hand a function that makes it to [`main`] or [`run`]. The frame opens the
//! window, presents, and resets the device after a resize or a loss. Without a display, or when asked, it runs
//! the same application on a fixed clock and saves a picture.
//!
//! ```no_run
//! use relume::{Clear, Color, Device};
//! use relume_app::{Application, Frame, Result};
//!
//! struct Blue;
//!
//! impl Application for Blue {
//!     fn draw(&mut self, device: &mut Device, _: &Frame) -> Result {
//!         Ok(device.clear(Clear::all(Color::rgb(0, 40, 100)))?)
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     relume_app::main("blue", |_| Ok(Blue))
//! }
//! ```

mod application;
mod camera;
mod headless;
mod input;
mod options;
mod overlay;
mod picture;
mod program;
mod runner;
mod statistics;
pub mod testing;
mod window;

pub use application::{Application, Frame};
pub use camera::{FreeCamera, Lens, OrbitCamera};
pub use input::{Input, Key, MouseButton};
pub use options::Options;
pub use picture::Picture;
pub use program::{WrongCall, main, report, run};
pub use runner::Runner;

/// Any error, so that `?` works on whatever an application calls. The device's own downcast to [`relume::Error`].
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of an application's methods, and of the frame's.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

//! Frame hierarchies, keyframes, a controller that blends them, and skinning.
//!
//! A [`Model`] is what a `.x` file holds, on the device. An [`AnimationController`] turns time into a [`Pose`], and
//! the model is drawn in that pose. Many characters share one model, with a controller each.
//!
//! ```no_run
//! # use relume::{Device, DeviceDesc, glam::Mat4};
//! # let mut device = Device::new(&DeviceDesc::headless(64, 64))?;
//! let model = relume_kit::Model::from_x_file(&device, "soldier.x")?;
//! let mut controller = model.controller();
//! controller.cross_fade(controller.find_set("Walk")?, 0.25);
//!
//! controller.advance_time(1.0 / 60.0);
//! model.draw(&mut device, &controller.pose(), Mat4::IDENTITY)?;
//! # Ok::<(), relume_kit::Error>(())
//! ```

mod controller;
mod hierarchy;
mod keys;
mod model;
mod palette;
mod skin;
mod track;

pub use relume_assets::x::{Animation, AnimationSet, Bone, Frame, Key};

pub use self::controller::AnimationController;
pub use self::hierarchy::{Hierarchy, Pose};
pub use self::model::{Batch, Model, ModelOptions};
pub use self::palette::{BlendedMesh, MAX_PALETTE};
pub use self::skin::SkinInfo;
pub use self::track::{Playback, Priority, Track};

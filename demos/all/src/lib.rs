//! The table of relume's demos. A line here gives a demo its place in `relume demo`, and the tests of this crate.

pub use relume_demo_common::{Demo, Settings};

/// Every demo. The first is what `relume` shows when it is given no name.
pub const DEMOS: &[Demo] = &[
    relume_demo_waves::DEMO,
    relume_demo_meshes::DEMO,
    relume_demo_trees::DEMO,
    relume_demo_fire::DEMO,
    relume_demo_hello::DEMO,
    relume_demo_envmap::DEMO,
    relume_demo_pipeline::DEMO,
    relume_demo_skinning::DEMO,
    relume_demo_showcase::DEMO,
];

/// The demo of this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Demo> {
    DEMOS.iter().find(|demo| demo.name.eq_ignore_ascii_case(name))
}

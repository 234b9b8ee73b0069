//! Headless runs of every demo in the table, with each of its techniques.

mod geometry;
mod losses;
mod pictures;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use relume::{AdapterKind, Backend, DeviceDesc};
use relume_app::{Application, Options, Picture, Runner};
use relume_demos::{DEMOS, Demo, Settings};

#[cfg(all(unix, not(target_vendor = "apple")))]
const BACKENDS: &[Backend] = &[Backend::Vulkan, Backend::Gl];
#[cfg(windows)]
const BACKENDS: &[Backend] = &[Backend::Dx12];
#[cfg(target_vendor = "apple")]
const BACKENDS: &[Backend] = &[Backend::Metal];

/// Small, since software renderers draw these tests.
const SIZE: [u32; 2] = [240, 180];
const TIME: f32 = 1.5;
const STEP: f32 = 1.0 / 60.0;

/// The times of a run's frames, which end at [`TIME`]. `RELUME_LOSSES` gives it more, each with a loss of its own.
fn times() -> impl Iterator<Item = f32> {
    let frames = std::env::var("RELUME_LOSSES").map_or(8, |count| count.parse::<u32>().unwrap().max(8));
    (0..frames).rev().map(|left| TIME - left as f32 * STEP)
}

/// A demo with its settings.
struct Scene {
    demo: &'static Demo,
    settings: Settings,
}

impl Scene {
    fn new(demo: &str, technique: Option<&str>) -> Self {
        let settings = Settings { technique: technique.map(Into::into), ..Settings::default() };
        Self { demo: relume_demos::find(demo).unwrap(), settings }
    }

    fn all() -> impl Iterator<Item = Self> {
        DEMOS.iter().flat_map(|demo| {
            let others = demo.techniques.iter().skip(1).map(|&technique| Some(technique));
            [None].into_iter().chain(others).map(|technique| Self::new(demo.name, technique))
        })
    }

    fn name(&self) -> String {
        let name = self.demo.name;
        self.settings.technique.as_ref().map_or(name.into(), |technique| format!("{name}-{}", technique.to_lowercase()))
    }

    fn desc(&self, backend: Backend, size: [u32; 2]) -> DeviceDesc {
        let options =
            Options { backend: Some(backend), size, conventions: self.demo.conventions, ..Options::default() };
        // The references were drawn in software, and GPUs filter textures differently.
        let adapter_kind = (backend != Backend::Metal).then_some(AdapterKind::Software);
        DeviceDesc { adapter_kind, ..options.device_desc() }
    }

    fn start_on(&self, desc: DeviceDesc) -> Runner<Box<dyn Application>> {
        Runner::new(desc, |device| (self.demo.create)(device, &self.settings))
            .unwrap_or_else(|error| panic!("{}: {error}", self.name()))
    }

    fn start(&self, backend: Backend) -> Runner<Box<dyn Application>> {
        self.start_on(self.desc(backend, SIZE))
    }

    /// The frames of a run that nothing disturbs. The tests share them.
    fn calm_run(&self, backend: Backend) -> Vec<Picture> {
        type Runs = HashMap<(String, Backend), Arc<OnceLock<Vec<Picture>>>>;
        static RUNS: LazyLock<Mutex<Runs>> = LazyLock::new(Mutex::default);
        let run = RUNS.lock().unwrap().entry((self.name(), backend)).or_default().clone();
        let draw = || {
            let mut runner = self.start(backend);
            times().map(|time| picture_at(&mut runner, time)).collect()
        };
        run.get_or_init(draw).clone()
    }

    /// Its picture at [`TIME`].
    fn picture(&self, backend: Backend) -> Picture {
        self.calm_run(backend).pop().unwrap()
    }
}

/// Runs one frame, and reads it.
fn picture_at(runner: &mut Runner<impl Application>, time: f32) -> Picture {
    runner.frame(time, STEP).and_then(|()| runner.picture()).unwrap_or_else(|error| panic!("{error}"))
}

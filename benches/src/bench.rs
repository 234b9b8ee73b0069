//! One adapter, on which workloads and demos are measured.

use std::path::{Path, PathBuf};
use std::time::Duration;

use relume::{AdapterKind, Caps, Conventions, Device, DeviceDesc, Format, Pixels};

use crate::baseline::gpu::Gpu;
use crate::direct3d::WorkloadScene;
use crate::measure::{self, Rounds};
use crate::scene::Relume;
use crate::workload::SIZE;
use crate::{Demo, Error, Renderer, Result, Row, Summary, Workload, baseline};

/// A relume device and a plain wgpu device on the same adapter.
#[derive(Debug)]
pub struct Bench {
    device: Device,
    gpu: Gpu,
    pictures: Option<PathBuf>,
}

impl Bench {
    /// Opens the adapter, tier and merging that `desc` picks. The size and the formats are the workloads'.
    pub fn new(desc: DeviceDesc) -> Result<Self> {
        let device = Device::new(&workload_desc(desc))?;
        Ok(Self { gpu: Gpu::new(device.caps().backend, &device.caps().adapter)?, device, pictures: None })
    }

    /// Also writes the picture of each row into that folder.
    pub fn save_pictures_in(&mut self, folder: PathBuf) {
        self.pictures = Some(folder);
    }

    /// What the adapter is and can do.
    pub fn caps(&self) -> Caps {
        self.device.caps().clone()
    }

    /// The workload through relume alone.
    pub fn relume(&mut self, workload: Workload, draws: u32) -> Result<impl Renderer> {
        Ok(Relume(Box::new(WorkloadScene::new(&mut self.device, workload, draws)?)))
    }

    /// The workload's implementations: relume, then the baselines that the adapter can run.
    pub fn renderers(&mut self, workload: Workload, draws: u32) -> Result<Vec<Box<dyn Renderer + '_>>> {
        let (draws, tier) = (draws.max(1), self.caps().tier);
        let relume = Relume(Box::new(WorkloadScene::new(&mut self.device, workload, draws)?));
        let mut renderers = baseline::all(&self.gpu, tier, workload, draws);
        renderers.insert(0, Box::new(relume));
        Ok(renderers)
    }

    /// Times each implementation of a workload. Frames that are slow stretch the budget.
    pub fn measure_workload(&mut self, workload: Workload, draws: u32, budget: Duration) -> Result<Vec<Row>> {
        let (blank, pictures) = (self.blank_row(workload.name(), draws), self.pictures.clone());
        rows(&mut self.renderers(workload, draws)?, &blank, budget, pictures)
    }

    /// Times a demo with `count` objects, on a device of its own: at 1920×1080, or small on a software adapter.
    pub fn measure_demo(&mut self, demo: &Demo, count: u32, budget: Duration) -> Result<Vec<Row>> {
        let blank = self.blank_row(&demo.name, count);
        let size = if blank.software { [320, 180] } else { [1920, 1080] };
        let DeviceDesc { backend, adapter, adapter_kind, tier, merging, .. } = self.device.desc().clone();
        let desc = DeviceDesc { size, backend, adapter, adapter_kind, tier, merging, ..DeviceDesc::default() };
        let relume = Relume((demo.open)(desc, count)?);
        rows(&mut [Box::new(relume)], &blank, budget, self.pictures.clone())
    }

    fn blank_row(&self, workload: &str, count: u32) -> Row {
        let caps = self.device.caps();
        Row {
            workload: workload.to_owned(),
            backend: caps.backend.to_string(),
            adapter: caps.adapter.clone(),
            driver: caps.driver.clone(),
            software: caps.kind == AdapterKind::Software,
            tier: self.device.tier().to_string(),
            count: Some(count),
            ..Row::default()
        }
    }
}

/// `desc`, with the target that the baselines draw into. wgpu's pixel centres are those of Direct3D 10.
fn workload_desc(desc: DeviceDesc) -> DeviceDesc {
    DeviceDesc {
        size: SIZE,
        format: Format::A8B8G8R8,
        depth_format: Some(Format::D24S8),
        samples: 1,
        conventions: Conventions::Direct3D10,
        ..desc
    }
}

fn rows(
    renderers: &mut [Box<dyn Renderer + '_>],
    blank: &Row,
    budget: Duration,
    pictures: Option<PathBuf>,
) -> Result<Vec<Row>> {
    let times = measure::in_turns(renderers, budget)?;
    let mut rows = Vec::new();
    for (renderer, times) in renderers.iter_mut().zip(times) {
        let picture = renderer.picture()?;
        let row = filled(blank, renderer.as_mut(), &times, &picture);
        if let Some(folder) = &pictures {
            let name = format!("{}-{}-{}-{}.png", row.workload, row.size(), row.backend, row.implementation);
            save_picture(&folder.join(name), &picture)?;
        }
        rows.push(row);
    }
    crate::report::mark_void(&mut rows);
    Ok(rows)
}

fn filled(blank: &Row, renderer: &mut dyn Renderer, times: &Rounds, picture: &Pixels) -> Row {
    let (draws, draws_sent) = renderer.draws();
    // A frame's own time says little when another is in flight, so only the tail comes from single frames.
    let frame = Summary::of(&times.means).zip(Summary::of(&times.frames));
    let frame_ms = frame.map(|(rounds, frames)| Summary { p99: frames.p99.max(rounds.p99), ..rounds });
    let cpu_ms = Summary::of(&times.cpu);
    let per_draw = |time: Option<Summary>| time.map_or(0.0, |time| time.median * 1e6 / draws.max(1) as f64);
    Row {
        implementation: renderer.name().to_owned(),
        draws,
        draws_sent: Some(draws_sent),
        frame_ns_per_draw: per_draw(frame_ms),
        cpu_ns_per_draw: per_draw(cpu_ms),
        picture: format!("{:016x}", fnv1a(&picture.rgba)),
        frame_ms,
        cpu_ms,
        gpu_ms: Summary::of(&times.gpu),
        ..blank.clone()
    }
}

fn save_picture(path: &Path, picture: &Pixels) -> Result<()> {
    image::save_buffer(path, &picture.rgba, picture.width, picture.height, image::ColorType::Rgba8)
        .map_err(|cause| Error::file(path, cause))
}

/// A hash that is the same in every release and on every machine, as the JSON file needs.
fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

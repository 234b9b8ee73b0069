//! The cases and the demos, on a device that has only what wgpu's weakest Metal and DX12 adapters both have.

use std::sync::Mutex;

use relume::wgpu::{self, Features};
use relume::{Backend, Device, DeviceDesc, Tier};
use relume_app::Runner;
use relume_conformance::{Options, find_cases, run};
use relume_demos::{DEMOS, Settings};

use crate::writers::{self, Language};
use crate::{BACKENDS, failed_pictures, in_package};

/// Older Apple GPUs lack block compression, filters for 32-bit floats, binding arrays and timestamps.
const FEATURES: Features = Features::POLYGON_MODE_LINE
    .union(Features::INDIRECT_FIRST_INSTANCE)
    .union(Features::DEPTH32FLOAT_STENCIL8)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM);

/// From wgpu-hal's `metal/adapter.rs` and `dx12/adapter.rs`. Both backends exceed WebGPU's defaults in the rest.
fn limits(storage_buffers: u32) -> wgpu::Limits {
    wgpu::Limits {
        max_samplers_per_shader_stage: 16,
        max_sampled_textures_per_shader_stage: 23,
        max_inter_stage_shader_variables: 15,
        max_color_attachment_bytes_per_sample: 32,
        max_vertex_buffers: 16,
        max_vertex_attributes: 30,
        max_vertex_buffer_array_stride: 2048,
        max_uniform_buffer_binding_size: 64 << 10,
        min_uniform_buffer_offset_alignment: 256,
        max_storage_buffers_per_shader_stage: storage_buffers,
        max_storage_buffers_in_vertex_stage: storage_buffers,
        max_storage_buffers_in_fragment_stage: storage_buffers,
        ..wgpu::Limits::defaults()
    }
}

fn held_device(desc: &DeviceDesc, storage_buffers: u32) -> relume::Result<Device> {
    let backends = wgpu::Backends::PRIMARY;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_limits = limits(storage_buffers).or_worse_values_from(&adapter.limits());
    let request = wgpu::DeviceDescriptor { required_features: FEATURES, required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&request)).unwrap();
    Device::on_wgpu(&adapter, &device, &queue, desc)
}

#[test]
fn cases_pass_within_the_least_limits() {
    let cases =
        find_cases(&["core", "output", "textures", "rules"].map(|topic| in_package("cases").join(topic))).unwrap();
    // DX12 has two storage buffers a stage at feature level 11.0 with binding tier 1.
    let options = Options { open: |desc| held_device(desc, 2), out: failed_pictures("limits"), ..Options::default() };
    let device = (options.open)(&DeviceDesc::headless(1, 1)).unwrap();
    assert_eq!((device.tier(), device.caps().block_compression), (Tier::Storage, false));
    assert_eq!(run(&cases, &options, |failure| println!("{failure}")).unwrap(), 0);
}

struct Shaders(Mutex<Vec<String>>);

impl log::Log for Shaders {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        // The other tests' devices have other tiers.
        metadata.target() == writers::LOG_TARGET && std::thread::current().name() == Some("demos")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// Draws a frame of each demo with each of its techniques. Without geometry shaders, the first must do.
fn draw_demos(open: impl Fn(&DeviceDesc) -> relume::Result<Device>, has_geometry_shaders: bool) {
    for demo in DEMOS.iter().filter(|demo| has_geometry_shaders || demo.name != "pipeline") {
        let desc = DeviceDesc { conventions: demo.conventions, ..DeviceDesc::headless(32, 24) };
        let others = demo.techniques.iter().skip(1).filter(|_| has_geometry_shaders).map(|&name| Some(name.to_owned()));
        for technique in [None].into_iter().chain(others) {
            let count = demo.count.as_ref().map(|(_, range)| 20.clamp(*range.start(), *range.end()));
            let settings = Settings { technique, count, ..Settings::default() };
            let runner = Runner::on(open(&desc).unwrap(), |device| (demo.create)(device, &settings));
            let drawn = runner.and_then(|mut runner| runner.frame(1.0, 0.1).and_then(|()| runner.picture()));
            drawn.unwrap_or_else(|error| panic!("{} with {:?}: {error}", demo.name, settings.technique));
        }
    }
}

#[test]
fn demos_draw_within_the_limits_and_every_writer_takes_their_shaders() {
    static SHADERS: Shaders = Shaders(Mutex::new(Vec::new()));
    log::set_logger(&SHADERS).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let logged = || std::mem::take(&mut *SHADERS.0.lock().unwrap());
    let work = move || {
        // Geometry shaders need more storage buffers. Metal has nine at least, and any other DX12 adapter sixteen.
        draw_demos(|desc| held_device(desc, 9), true);
        writers::write_all(logged(), Language::MslAndHlsl);
        if BACKENDS.contains(&Backend::Gl) {
            let (backend, tier) = (Some(Backend::Gl), Some(Tier::Uniform));
            draw_demos(|desc| Device::new(&DeviceDesc { backend, tier, ..desc.clone() }), false);
            writers::write_all(logged(), Language::Glsl330);
        }
    };
    std::thread::Builder::new().name("demos".into()).spawn(work).unwrap().join().unwrap();
}

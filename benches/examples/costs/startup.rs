//! From the start of a process to its first frame.
//!
//! Both processes open the same adapter, draw one small frame without a window, save it and end.

use std::path::Path;
use std::process::Command;

use relume::{Backend, DeviceDesc};
use relume_bench::Gpu;

use crate::{Result, adapter_of, compare, milliseconds, triangle};

pub fn measure(desc: &DeviceDesc, relume: &Path) -> Result {
    let folder = tempfile::tempdir()?;
    let out = folder.path().join("frame.png");
    let (backend, adapter) = adapter_of(desc);
    let (backend, [width, height]) = (backend.to_string(), desc.size);

    let mut waves = Command::new(relume);
    waves.args(["demo", "waves", "--headless", "--no-stats", "--size", &format!("{width}x{height}")]);
    waves.args(["--backend", &backend, "--adapter", adapter, "--out"]).arg(&out);
    waves.args(desc.tier.map(|tier| format!("--tier={tier}")));
    let mut bare = Command::new(std::env::current_exe()?);
    bare.args(["triangle", &backend, adapter]).arg(&out);
    compare(["relume demo waves", "a bare wgpu triangle"], || time(&mut waves), || time(&mut bare))
}

fn time(command: &mut Command) -> Result<f64> {
    milliseconds(|| {
        let output = command.output().map_err(|cause| format!("{}: {cause}", command.get_program().display()))?;
        if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    })
}

pub fn triangle(backend: Backend, adapter: &str, out: &Path) -> Result {
    let gpu = Gpu::new(backend, adapter)?;
    let picture = gpu.read_pixels(triangle::bare(&gpu).texture())?;
    Ok(image::save_buffer(out, &picture.rgba, picture.width, picture.height, image::ColorType::Rgba8)?)
}

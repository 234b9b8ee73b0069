//! Every case, on each backend and each tier that its adapter has.

use std::path::Path;

use relume::{Backend, Device, DeviceDesc, Tier};
use relume_conformance::{Options, find_cases, run};

fn play_all(backend: Backend) {
    let cases = find_cases(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")]).unwrap();
    let desc = DeviceDesc { backend: Some(backend), ..DeviceDesc::headless(1, 1) };
    let best = Device::new(&desc).unwrap().tier();
    let mut failed = 0;
    for &tier in Tier::ALL.iter().filter(|&&tier| tier <= best) {
        let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{backend}-{tier}"));
        let options = Options { device: DeviceDesc { tier: Some(tier), ..desc.clone() }, corpus: None, out };
        failed += run(&cases, &options, |failure| println!("{tier}: {failure}")).unwrap();
    }
    assert_eq!(failed, 0);
}

#[test]
#[cfg(target_os = "linux")]
fn every_case_passes_on_vulkan() {
    play_all(Backend::Vulkan);
}

#[test]
#[cfg(target_os = "linux")]
fn every_case_passes_on_opengl() {
    play_all(Backend::Gl);
}

#[test]
#[cfg(windows)]
fn every_case_passes_on_dx12() {
    play_all(Backend::Dx12);
}

#[test]
#[cfg(target_os = "macos")]
fn every_case_passes_on_metal() {
    play_all(Backend::Metal);
}

use std::collections::HashSet;

use relume::{Backend, DeviceDesc};
use relume_bench::{Bench, Workload};

fn every_implementation_draws_the_same(backend: Backend) {
    let mut bench = Bench::new(DeviceDesc { backend: Some(backend), ..DeviceDesc::default() }).unwrap();
    let mut distinct = HashSet::new();
    for workload in Workload::ALL {
        let draws = match workload {
            Workload::Fill => 2,
            Workload::Scene => 48,
            _ => 500,
        };
        let mut renderers = bench.renderers(workload, draws).unwrap();
        assert!(renderers.len() >= 2, "{workload:?} has no baseline");
        let expected = renderers[1].picture().unwrap().rgba;
        let drawn = expected.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count();
        assert!(drawn >= draws as usize, "{workload:?} drew only {drawn} pixels");
        for renderer in &mut renderers {
            let picture = renderer.picture().unwrap().rgba;
            let wrong = picture.chunks(4).zip(expected.chunks(4)).filter(|(ours, theirs)| ours != theirs).count();
            assert_eq!(wrong, 0, "pixels of {workload:?} differ in {}", renderer.name());
            assert_eq!(renderer.draws().0, u64::from(draws));
        }
        distinct.insert(expected);
    }
    // `up` and `dynamic` draw the same quads. Whatever else sets a workload apart must show in its picture.
    assert_eq!(distinct.len(), Workload::ALL.len() - 1);
}

#[test]
#[cfg(not(target_vendor = "apple"))]
fn on_vulkan() {
    every_implementation_draws_the_same(Backend::Vulkan);
}

#[test]
#[cfg(target_os = "linux")]
fn on_opengl() {
    every_implementation_draws_the_same(Backend::Gl);
}

#[test]
#[cfg(target_vendor = "apple")]
fn on_metal() {
    every_implementation_draws_the_same(Backend::Metal);
}

//! Every case, on each backend and each tier that its adapter has.

use std::process::Command;

use relume::{Backend, Device, DeviceDesc, Tier};

use crate::writers::{self, Language};
use crate::{BACKENDS, failed_pictures, in_package};

/// Cases whose pictures contradict Microsoft's documentation, as `docs/conformance.md` explains. Each must fail.
const EXPECTED_FAILURES: [&str; 1] = ["stages-1-035.json"];

/// Plays the cases with the runner's program, and gives the WGSL that it logged.
fn play_all(backend: Backend, tier: Tier) -> Vec<String> {
    let output = Command::new(env!("CARGO_BIN_EXE_relume-conformance"))
        .args(["--backend", &backend.to_string(), "--tier", &tier.to_string(), "--out"])
        .args([failed_pictures(&format!("{backend}-{tier}")), in_package("cases")])
        .env("RUST_LOG", format!("{}=trace", writers::LOG_TARGET))
        // Otherwise Mesa spends half of the time optimising shaders that draw a few pixels each.
        .env("GALLIVM_PERF", "nopt")
        .output()
        .unwrap();
    let [report, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let header = format!("[TRACE {}]", writers::LOG_TARGET);
    let mut records = log.split(&header);
    let context = format!("{backend} with the {tier} tier:\n{report}{}", records.next().unwrap_or_default());
    assert!(report.ends_with(&format!(" passed, {} failed\n", EXPECTED_FAILURES.len())), "{context}");
    for name in EXPECTED_FAILURES {
        let differs = |line: &str| line.contains(name) && line.contains("pixels are off");
        assert!(report.lines().any(differs), "{name} was expected to differ on {context}");
    }
    // Drivers print too, after a module's last brace.
    records.map(|record| record.trim_end_matches(|character| character != '}').to_owned()).collect()
}

#[test]
fn every_case_passes_on_every_backend_and_tier() {
    for &backend in BACKENDS {
        let best = Device::new(&DeviceDesc { backend: Some(backend), ..DeviceDesc::headless(1, 1) }).unwrap().tier();
        for &tier in Tier::ALL.iter().filter(|&&tier| tier <= best) {
            let shaders = play_all(backend, tier);
            // The run itself put them through the writers of SPIR-V and of the driver's own GLSL.
            match backend {
                Backend::Gl if tier == Tier::Uniform => writers::write_all(shaders, Language::Glsl330),
                Backend::Vulkan if tier == best => writers::write_all(shaders, Language::MslAndHlsl),
                _ => {}
            }
        }
    }
}

struct Job {
    first_run: u32,
    runs: u32,
    primitives: u32,
    first_index: u32,
    layer: u32,
    layers: u32,
    start: u32,
    capacity: u32,
    streams: array<vec4u, 16>,
    drawn: vec4u,
}

@group(3) @binding(0) var<uniform> job: Job;

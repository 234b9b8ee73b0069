//! Direct3D's programming model as a safe Rust library on wgpu.

//! Tests of the device through its public API, on every backend that has an adapter.

mod direct3d10;
mod effects;
mod errors;
mod interop;
mod loss;
mod merging;
mod queries;
mod random;
mod rig;
mod states;
mod transfers;

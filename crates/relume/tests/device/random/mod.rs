//! Random calls of every kind, valid or not, with losses mixed in. None may panic or reach wgpu's validation.
//!
//! `RELUME_RANDOM_CALLS` sets the number of calls and `RELUME_RANDOM_SEED` the first seed. Each round of calls has
//! its own seed and device, so a failure names a seed that repeats it in one round.

mod draws;
mod resources;
mod states;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use relume::*;

use crate::rig::*;

const ROUND: u64 = 2_000;

/// What a program might hold. Each list stays short, so that resources are dropped while they are in use.
#[derive(Default)]
struct Held {
    vertices: Vec<VertexBuffer>,
    indices: Vec<IndexBuffer>,
    textures: Vec<Texture>,
    surfaces: Vec<Surface>,
    queries: Vec<Query>,
    blocks: Vec<StateBlock>,
}

struct Monkey {
    random: Rng,
    device: Device,
    effect: Effect,
    held: Held,
    backends: Vec<Backend>,
    draws_accepted: u64,
}

impl Monkey {
    fn new(seed: u64, backends: &[Backend]) -> Self {
        let backend = backends[seed as usize % backends.len()];
        let device = Device::new(&DeviceDesc { backend: Some(backend), ..DeviceDesc::headless(16, 16) }).unwrap();
        let effect = Effect::from_source(&device, include_str!("effect.fx")).unwrap();
        Self {
            random: Rng::with_seed(seed),
            device,
            effect,
            held: Held::default(),
            backends: backends.into(),
            draws_accepted: 0,
        }
    }

    fn call(&mut self) -> Result<()> {
        match self.random.u32(..1000) {
            0..120 => self.create(),
            120..300 => self.transfer(),
            300..450 => self.set_state(),
            450..600 => self.bind(),
            600..640 => self.use_block(),
            640..700 => self.use_query(),
            700..790 => self.use_effect(),
            790..890 => self.draw(),
            890..920 => self.tidy(),
            920..960 => self.clear(),
            960..975 => self.device.present(),
            975..985 => self.device.flush(),
            985..987 => self.device.wait_idle(),
            987..990 => self.lose(),
            _ => self.recover(),
        }
    }

    fn lose(&mut self) -> Result<()> {
        match self.random.u32(..5) {
            0 => self.device.simulate_loss(),
            1 => self.device.simulate_loss_at(self.random.u32(..20).into()),
            2 => self.device.destroy_gpu_device(),
            3 => self.device.request_reset(),
            _ => return self.reset(),
        }
        Ok(())
    }

    fn recover(&mut self) -> Result<()> {
        while self.device.poll_event().is_some() {}
        if self.device.test_cooperative_level() == CooperativeLevel::Operational {
            return Ok(());
        }
        let Held { vertices, indices, textures, .. } = std::mem::take(&mut self.held);
        self.held.vertices.extend(vertices.into_iter().filter(|buffer| buffer.pool() != Pool::Default));
        self.held.indices.extend(indices.into_iter().filter(|buffer| buffer.pool() != Pool::Default));
        self.held.textures.extend(textures.into_iter().filter(|texture| texture.pool() != Pool::Default));
        self.reset().or_else(|error| tolerate(Err(error)).and_then(|()| reset(&mut self.device)))
    }

    fn reset(&mut self) -> Result<()> {
        let desc = DeviceDesc {
            size: self.size(),
            format: self.format(),
            depth_format: self.pick(&[
                None,
                Some(Format::D16),
                Some(Format::D24S8),
                Some(Format::D24S8),
                Some(Format::L8),
            ]),
            samples: self.samples(),
            backend: self.random.choice(self.backends.clone()),
            tier: self.pick(&[None, None, Some(Tier::Uniform), Some(Tier::Storage), Some(Tier::Bindless)]),
            merging: self.usually(),
            conventions: self.pick(&[Conventions::Direct3D9, Conventions::Direct3D10]),
            ..DeviceDesc::default()
        };
        self.device.reset(&desc)
    }
}

/// Any error is a fair answer to a random call, except one from wgpu's validation.
fn tolerate(outcome: Result<()>) -> Result<()> {
    match outcome {
        Err(error @ Error::Gpu { .. }) => Err(error),
        _ => Ok(()),
    }
}

#[test]
fn no_call_panics_or_reaches_a_validation_error() {
    let (calls, first_seed) = (setting("RELUME_RANDOM_CALLS", 6 * ROUND), setting("RELUME_RANDOM_SEED", 0));
    let (backends, mut draws, mut failures) = (backends(), 0, Vec::new());
    for seed in first_seed..first_seed + calls.div_ceil(ROUND) {
        let round = catch_unwind(AssertUnwindSafe(|| {
            let mut monkey = Monkey::new(seed, &backends);
            for call in 0..ROUND {
                tolerate(monkey.call()).unwrap_or_else(|error| panic!("seed {seed}, call {call}: {error}"));
            }
            tolerate(monkey.device.wait_idle()).unwrap();
            monkey.draws_accepted
        }));
        round.map_or_else(|_| failures.push(seed), |accepted| draws += accepted);
    }
    println!("{calls} calls, of which {draws} were draws that a working device accepted");
    assert!(failures.is_empty(), "rounds failed with RELUME_RANDOM_SEED in {failures:?}");
    assert!(draws > calls / 500, "only {draws} draws were accepted, so the calls test little");
}
